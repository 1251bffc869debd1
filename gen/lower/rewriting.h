/* What the passes share that put some values in the place of others. */
#ifndef LOWER_REWRITING_H
#define LOWER_REWRITING_H

#include "ir/program.h"

/* Gets a value whose operands are rewritten already, and gives that or one that is equal to it. */
typedef const Value *Rule(void *context, const Value *value);

typedef struct Rewriting {
    Arena *arena;
    Rule *rule;
    void *context;
} Rewriting;

/* The value with equal operands, of which more may be known. If any is another, it gets its range,
 * its dependences and its access anew. */
const Value *remade(Arena *arena, const Value *value, const Value *const *operands);

/* From the leaves up. */
const Value *rewritten(const Rewriting *rewriting, const Value *value);

/* A copy of the statement with its own values rewritten, and with empty bodies. */
Statement rewritten_head(const Rewriting *rewriting, const Statement *statement);

/* A use of `variable` in the place of `use`, whose range still holds. */
const Value *use_instead(Arena *arena, Variable *variable, const Value *use);

/* What a pass has put in the place of variables, by their numbers. Later ones have nothing. */
typedef struct Replacements {
    int count;
    const Value **values;
} Replacements;

Replacements no_replacements(const Program *program);

/* NULL unless the value is a use of a variable that has one. */
const Value *replacement_for(const Replacements *replacements, const Value *value);

#endif
