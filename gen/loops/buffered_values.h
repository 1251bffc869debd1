/* Gives each value of a buffered loop the fetches and passes that it needs. */
#ifndef LOOPS_BUFFERED_VALUES_H
#define LOOPS_BUFFERED_VALUES_H

#include "loops/buffers.h"

typedef struct Known {
    const Value *value;
    TaskKind made_by;
    Variable *variable;
} Known;

/* The function's body, or that of a jammed loop. */
typedef struct Level {
    struct Level *outer;
    int depth;
    const Statement *head; /* of the loop */
    Tasks tasks;
    LIST(Known) known;
    Block pending; /* for the next pass over the elements */
} Level;

typedef struct Builder {
    Arena *arena;
    Variations all;
    Buffering *result;
    Level *level;
    const Stmt *source; /* of the statement at hand */
    int buffers;        /* that have been made */
    int passes;         /* over the elements, that are complete */
    int *pass_of;       /* by the number of a variable that one declares */
    bool *has_room;
    int bytes[VARIATIONS]; /* of all buffers, for each of their values */
    bool is_impossible;    /* something has turned up that no buffer can hold */
    bool has_column_work;  /* that the lines of a run should share */
    int column_tables;     /* of fetches, each of which a run works out anew */
} Builder;

Task *add_task(Builder *builder, Tasks *tasks, Task model);
Variable *new_variable(Builder *builder, Role role, const char *name, const Type *type);
Variable *new_buffer(Builder *builder, const char *name, const Type *type, int channels,
                     Variation variation);

/* Gives the variable room for each element, if an earlier pass has declared it. */
void note_use(Builder *builder, const Variable *variable);

/* A buffer, or a plain variable for a value that is the same for all. */
Variable *buffer_of(Builder *builder, const Value *value);

/* The value as a pass of that variation computes it. */
const Value *in_pass(Builder *builder, const Value *value, Variation pass);

static inline bool is_half(const Value *value) { return value->type == &types[TYPE_FLOAT16]; }

#endif
