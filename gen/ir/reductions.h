/* Folds, which make one value of many, and reductions, which fold over a domain. A scan is a
 * reduction that gives each element the result so far. One along no axis gives each element its own
 * term, which is how a value gets a stage and an array of its own. */
#ifndef IR_REDUCTIONS_H
#define IR_REDUCTIONS_H

#include "ir/domain.h"

enum { MOST_REDUCTIONS = 64 };

typedef enum Fold {
    FOLD_SUM,
    FOLD_MEAN,
    FOLD_PROD,
    FOLD_MIN,
    FOLD_MAX,
    FOLD_ARGMIN,
    FOLD_ARGMAX,
    FOLD_SUM_EXP, /* of exp(x - max), which only lower/exponentials.c makes */
    FOLD_LINEAR,  /* a scan of terms and factors, which only lower/nest_recurrences.c makes */
    FOLD_AND,     /* these three are for indexed stores */
    FOLD_OR,
    FOLD_XOR,
    FOLDS
} Fold;

static inline bool finds_place(Fold fold) { return fold == FOLD_ARGMIN || fold == FOLD_ARGMAX; }

/* The axes that a reduction runs along, with a bit for each. Its name says what it then has one
 * result for. */
typedef enum Scope {
    SCOPE_NONE = 0,
    SCOPE_EACH_ROW = 1 << COLS,
    SCOPE_EACH_COLUMN = 1 << ROWS,
    SCOPE_EACH_PLANE = SCOPE_EACH_ROW | SCOPE_EACH_COLUMN,
    SCOPE_ALL = SCOPE_EACH_PLANE | 1 << PLANES
} Scope;

static inline bool runs_along(Scope scope, Dimension dimension) { return scope >> dimension & 1; }

static inline bool takes_whole_planes(Scope scope)
{
    return runs_along(scope, ROWS) && runs_along(scope, COLS);
}

extern const char *const fold_names[FOLDS];
extern const Scope named_scopes[]; /* ends with SCOPE_NONE */
extern const char *const scope_names[SCOPE_ALL + 1];

typedef struct Reduction {
    Scope scope;
    Fold fold;
    int number; /* in the program's list */
    Domain domain;
    const Type *term_type, *result_type;
    const char *name; /* after its prefix, if that is not the fold's */
    bool is_scan;
    const Array
        *kept_in; /* where later stages find a scan that they cannot run; see lower/stages.c */
} Reduction;

/* Its state keeps the exponent apart; see the runtime's element/folds.h. */
static inline bool is_scaled_product(const Reduction *reduction)
{
    return reduction->fold == FOLD_PROD && is_real(reduction->term_type) && !reduction->is_scan;
}

/* What a function such as row_sum stands for. */
typedef enum ReductionForm { AS_FOLD, AS_SCAN, OF_TRUTHS, AS_VARIANCE, AS_DEVIATION } ReductionForm;

typedef struct ReductionKind {
    const char *name; /* after its prefix */
    Fold fold;
    ReductionForm form;
} ReductionKind;

extern const ReductionKind reduction_kinds[]; /* ends with a null name */

/* A bit for each of a program's reductions. */
typedef uint64_t ReductionSet;

static inline ReductionSet set_of(const Reduction *reduction)
{
    return (ReductionSet)1 << reduction->number;
}

static inline bool has_scope(const ReductionKind *kind, Scope scope)
{
    return kind->form != AS_SCAN || !takes_whole_planes(scope);
}

/* What follows a prefix such as "row_", or NULL if the name has none. */
const char *after_scope(const char *name, Scope *scope);
/* NULL unless `name` is a reduction such as row_sum, or a scan. */
const ReductionKind *find_reduction(const char *name, Scope *scope);
const char *reduction_text(Arena *arena, const Reduction *reduction);

const Type *result_type_of(Fold fold, const Type *term_type);

/* Whether there is a result for each index of that dimension, and more than one. */
bool results_vary_along(const Reduction *reduction, Dimension dimension);

#endif
