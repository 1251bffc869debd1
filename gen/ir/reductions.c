#include "ir/reductions.h"

const char *const fold_names[] = {"sum",    "mean",    "prod",   "min", "max", "argmin",
                                  "argmax", "sum_exp", "linear", "and", "or",  "xor"};
const Scope named_scopes[] = {SCOPE_EACH_ROW, SCOPE_EACH_COLUMN, SCOPE_EACH_PLANE, SCOPE_ALL,
                              SCOPE_NONE};
const char *const scope_names[] = {[SCOPE_EACH_ROW] = "row",
                                   [SCOPE_EACH_COLUMN] = "col",
                                   [SCOPE_EACH_PLANE] = "plane",
                                   [SCOPE_ALL] = "all"};

// clang-format off
const ReductionKind reduction_kinds[] = {
    {"sum",     FOLD_SUM,    AS_FOLD},
    {"mean",    FOLD_MEAN,   AS_FOLD},
    {"prod",    FOLD_PROD,   AS_FOLD},
    {"min",     FOLD_MIN,    AS_FOLD},
    {"max",     FOLD_MAX,    AS_FOLD},
    {"argmin",  FOLD_ARGMIN, AS_FOLD},
    {"argmax",  FOLD_ARGMAX, AS_FOLD},
    {"any",     FOLD_MAX,    OF_TRUTHS},
    {"all",     FOLD_MIN,    OF_TRUTHS},
    {"var",     FOLD_MEAN,   AS_VARIANCE},
    {"std",     FOLD_MEAN,   AS_DEVIATION},
    {"cumsum",  FOLD_SUM,    AS_SCAN},
    {"cumprod", FOLD_PROD,   AS_SCAN},
    {"cummin",  FOLD_MIN,    AS_SCAN},
    {"cummax",  FOLD_MAX,    AS_SCAN},
    {0},
};
// clang-format on

const char *after_scope(const char *name, Scope *scope)
{
    for (int k = 0; (*scope = named_scopes[k]); k++)
        if (starts_with(name, scope_names[*scope]) && name[strlen(scope_names[*scope])] == '_')
            return strchr(name, '_') + 1;
    return NULL;
}

const ReductionKind *find_reduction(const char *name, Scope *scope)
{
    const char *const rest = after_scope(name, scope);
    for (const ReductionKind *kind = reduction_kinds; rest && kind->name; kind++)
        if (equal(rest, kind->name) && has_scope(kind, *scope))
            return kind;
    return NULL;
}

const char *reduction_text(Arena *arena, const Reduction *reduction)
{
    if (reduction->scope == SCOPE_NONE)
        return reduction->name;
    return format(arena, "%s_%s", scope_names[reduction->scope],
                  reduction->name ? reduction->name : fold_names[reduction->fold]);
}

const Type *result_type_of(Fold fold, const Type *term_type)
{
    if (fold >= FOLD_ARGMIN)
        return &types[TYPE_INT64];
    return fold == FOLD_MEAN && !is_real(term_type) ? &types[TYPE_FLOAT64] : term_type;
}

bool results_vary_along(const Reduction *reduction, Dimension dimension)
{
    /* A scan varies whatever its shape, so that no load that comes before it relies on it. */
    return (reduction->is_scan && reduction->scope != SCOPE_NONE) ||
           (!runs_along(reduction->scope, dimension) &&
            !is_one(size_along(reduction->domain, dimension)));
}
