/* Copies statements, with new variables for those that they declare. */
#ifndef LOWER_COPYING_H
#define LOWER_COPYING_H

#include "lower/rewriting.h"

typedef struct Copier {
    Program *program; /* which gets the new variables */
    /* Either may be NULL. They return NULL or false for what is copied as it is. */
    const Value *(*own_value)(struct Copier *copier, const Value *value);
    bool (*own_statement)(struct Copier *copier, Block *into, const Statement *statement);
    Replacements copies; /* a constant, or a use of the latest copy */
    /* A value's channels share their loop. It is copied again once `round` is another. */
    int round, rounds, *round_of_counter;
    int loop_depth;
} Copier;

/* For statements that have the variables of `from`. */
Copier new_copier(Program *program, const Program *from);

const Value *copied(Copier *copier, const Value *value);
void copy_statement_as_it_is(Copier *copier, Block *into, const Statement *statement);
void copy_block(Copier *copier, Block *into, Block block);

/* Adds a copy of the LET with another value. */
void declare_copy(Copier *copier, Block *into, const Statement *let, const Value *value);

#endif
