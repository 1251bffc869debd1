/* Folds, which make one value of many, and reductions, which fold over a domain. */
#ifndef IR_REDUCTIONS_H
#define IR_REDUCTIONS_H

#include "ir/domain.h"

enum { MOST_REDUCTIONS = 64 };

typedef enum Fold {
    FOLD_SUM,
    FOLD_MEAN,
    FOLD_MIN,
    FOLD_MAX,
    FOLD_ARGMIN,
    FOLD_ARGMAX,
    FOLD_SUM_EXP, /* of exp(x - max), which only lower/exponentials.c makes */
    FOLDS
} Fold;

/* What a reduction has one result for. */
typedef enum Scope { SCOPE_NONE, SCOPE_EACH_ROW, SCOPE_EACH_COLUMN, SCOPE_ALL } Scope;

extern const char *const fold_names[FOLDS];
extern const char *const scope_names[SCOPE_ALL + 1];

typedef struct Reduction {
    Scope scope;
    Fold fold;
    int number; /* in the program's list */
    Domain domain;
    const Type *term_type, *result_type;
} Reduction;

/* A bit for each of a program's reductions. */
typedef uint64_t ReductionSet;

static inline ReductionSet set_of(const Reduction *reduction)
{
    return (ReductionSet)1 << reduction->number;
}

/* Whether `name` is a reduction such as row_sum. */
bool find_reduction(const char *name, Scope *scope, Fold *fold);
const char *reduction_text(Arena *arena, const Reduction *reduction);

const Type *result_type_of(Fold fold, const Type *term_type);

/* Whether there is a result for each index of that dimension, and more than one. */
bool results_vary_along(const Reduction *reduction, Dimension dimension);

#endif
