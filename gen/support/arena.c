#include "support/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 64 << 10, ALIGNMENT = 16, FIRST_LIST_CAPACITY = 2 };

typedef struct ArenaBlock {
    struct ArenaBlock *previous;
    _Alignas(ALIGNMENT) char bytes[];
} ArenaBlock;

void exit_out_of_memory(void)
{
    fputs("cuda2dgen: error: out of memory\n", stderr);
    _Exit(EXIT_FAILURE);
}

static char *add_block(Arena *arena, size_t bytes)
{
    ArenaBlock *const block = calloc(1, sizeof *block + bytes);
    if (!block)
        exit_out_of_memory();
    block->previous = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

void *arena_alloc(Arena *arena, size_t bytes)
{
#ifdef ARENA_SEPARATE_BLOCKS /* so that sanitizers see each allocation's bounds */
    return add_block(arena, bytes);
#else
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (bytes > BLOCK_BYTES / 4)
        return add_block(arena, bytes);
    if (bytes >= arena->left) {
        arena->next = add_block(arena, BLOCK_BYTES);
        arena->left = BLOCK_BYTES;
    }
    char *const memory = arena->next;
    arena->next += bytes;
    arena->left -= bytes;
    return memory;
#endif
}

void arena_release(Arena *arena)
{
    while (arena->blocks) {
        ArenaBlock *const block = arena->blocks;
        arena->blocks = block->previous;
        free(block);
    }
    *arena = (Arena){0};
}

char *arena_copy(Arena *arena, const char *bytes, size_t length)
{
    char *const copy = arena_alloc(arena, length + 1);
    return length ? memcpy(copy, bytes, length) : copy;
}

char *format_list(Arena *arena, const char *pattern, va_list arguments)
{
    char brief[256];
    va_list again;
    va_copy(again, arguments);
    const size_t length = (size_t)vsnprintf(brief, sizeof brief, pattern, arguments);
    char *const result = arena_alloc(arena, length + 1);
    if (length < sizeof brief)
        memcpy(result, brief, length);
    else
        vsnprintf(result, length + 1, pattern, again);
    va_end(again);
    return result;
}

char *format(Arena *arena, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    char *const result = format_list(arena, pattern, arguments);
    va_end(arguments);
    return result;
}

/* The capacity is implied by the count: the next power of two. */
void *list_with_room(Arena *arena, void *items, int count)
{
    if (count == 0)
        return arena_alloc(arena, FIRST_LIST_CAPACITY * sizeof(void *));
    if (count < FIRST_LIST_CAPACITY || (count & (count - 1)) != 0)
        return items;
    return memcpy(arena_alloc(arena, 2 * (size_t)count * sizeof(void *)), items,
                  (size_t)count * sizeof(void *));
}
