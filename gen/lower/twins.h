/* A pass may need a second form of a value, such as the same without wrapping. Where the value uses
 * a variable, that needs a twin: another variable that is set just where the first one is. */
#ifndef LOWER_TWINS_H
#define LOWER_TWINS_H

#include "ir/program.h"

typedef struct Twins {
    Program *program;
    const char *suffix; /* of their names */
    /* The second form of what a wanted variable is set to. It has one type for each variable. */
    const Value *(*form_of)(struct Twins *twins, const Value *value);
    /* Adds a statement to the block, after the twins that it needs. */
    void (*add)(struct Twins *twins, Block *block, Statement *statement);
    /* These two go by the first variable's number. */
    bool *is_wanted;
    Variable **of;
} Twins;

Twins no_twins(Program *program, const char *suffix);

/* Rebuilds the program's body with the twins that turn out to be used. */
void add_twins(Twins *twins);

#endif
