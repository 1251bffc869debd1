/* The memory of one run, released all at once. */
#ifndef SUPPORT_ARENA_H
#define SUPPORT_ARENA_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define COUNT_OF(table) ((int)(sizeof(table) / sizeof(table)[0]))

typedef struct Arena {
    struct ArenaBlock *blocks;
    char *next;
    size_t left;
} Arena;

/* Zeroed memory. Ends the program if there is none, which is safe because no file is written
 * until all of them are complete in memory. */
void *arena_alloc(Arena *arena, size_t bytes) __attribute__((returns_nonnull));
void arena_release(Arena *arena);
_Noreturn void exit_out_of_memory(void);

#define NEW(arena, T) ((T *)arena_alloc(arena, sizeof(T)))
#define NEW_ARRAY(arena, T, count) ((T *)arena_alloc(arena, ((size_t)(count) + 1) * sizeof(T)))

char *arena_copy(Arena *arena, const char *bytes, size_t length);
char *format(Arena *arena, const char *pattern, ...) PRINTF_LIKE(2);
char *format_list(Arena *arena, const char *pattern, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* A growing list of pointers. */
#define LIST(T)                                                                                    \
    struct {                                                                                       \
        T **items;                                                                                 \
        int count;                                                                                 \
    }

void *list_with_room(Arena *arena, void *items, int count);

#define PUSH(arena, list, item)                                                                    \
    ((list).items = list_with_room(arena, (void *)(list).items, (list).count),                     \
     (list).items[(list).count] = (item), (void)(list).count++)

/* Runs the statement after it with `name` set to each item. Items are never null. */
#define FOR_EACH(T, name, list)                                                                    \
    for (T *const *name##_at = (list).items, *name = NULL;                                         \
         name##_at && name##_at < (list).items + (list).count && (name = *name##_at); name##_at++)

#endif
