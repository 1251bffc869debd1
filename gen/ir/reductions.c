#include "ir/reductions.h"

const char *const fold_names[] = {"sum", "mean", "min", "max", "argmin", "argmax", "sum_exp"};
const char *const scope_names[] = {"", "row", "col", "all"};

static bool exists(Scope scope, Fold fold) { return scope != SCOPE_ALL || fold < FOLD_ARGMIN; }

bool find_reduction(const char *name, Scope *scope, Fold *fold)
{
    for (*scope = SCOPE_EACH_ROW; *scope <= SCOPE_ALL; ++*scope)
        for (*fold = FOLD_SUM; starts_with(name, scope_names[*scope]) && *fold <= FOLD_ARGMAX;
             ++*fold)
            if (name[3] == '_' && equal(name + 4, fold_names[*fold]) && exists(*scope, *fold))
                return true;
    return false;
}

const char *reduction_text(Arena *arena, const Reduction *reduction)
{
    return format(arena, "%s_%s", scope_names[reduction->scope], fold_names[reduction->fold]);
}

const Type *result_type_of(Fold fold, const Type *term_type)
{
    if (fold >= FOLD_ARGMIN)
        return &types[TYPE_INT64];
    return fold == FOLD_MEAN && !is_real(term_type) ? &types[TYPE_FLOAT64] : term_type;
}

bool results_vary_along(const Reduction *reduction, Dimension dimension)
{
    return reduction->scope == (dimension == ROWS ? SCOPE_EACH_ROW : SCOPE_EACH_COLUMN) &&
           !is_one(size_along(reduction->domain, dimension));
}
