/* What an op ranges over where no target says so, as for indexed stores and filters. */
#include "check/checker.h"

void claim_lone_axes(Checker *checker, Shape *shape, const Array *array,
                     const Value *const *indices, Span span)
{
    FOR_EACH_AXIS (d) {
        if (indices[d] && indices[d]->kind == VALUE_AXIS &&
            (!is_lengths(size_in(array, d)) ||
             lengths_reached(array, d, indices) == indices[d]->dimension))
            add_claim(&shape->lone[indices[d]->dimension], new_claim(checker, array, d, span));
    }
}

static const Size *settle_size(Checker *checker, const Shape *shape, Dimension dimension)
{
    const Claims lone = shape->lone[dimension];
    if (shape->extent[dimension])
        return shape->extent[dimension]->size;
    if (!shape->index_use[dimension])
        return checker->spec->one;
    if (lone.first && !lone.rival)
        return lone.first->size;
    if (lone.first)
        report(checker->diagnostics, lone.rival->span,
               "it is unclear what '%s' ranges over: %s, but %s", axis_name(dimension),
               lone.rival->subject, lone.first->subject);
    else
        report(checker->diagnostics, *shape->index_use[dimension],
               "nothing here says what '%s' ranges over", axis_name(dimension));
    advise(checker->diagnostics,
           "give the op the key 'over', with the name of an array of that shape");
    return NULL;
}

bool settle_range(Checker *checker, const Shape *shape, Domain *range)
{
    const Array *const over = checker->over;
    *range = over ? domain_of(over)
                  : (Domain){settle_size(checker, shape, ROWS), settle_size(checker, shape, COLS),
                             settle_size(checker, shape, PLANES)};
    if (!range->rows || !range->cols || !range->planes ||
        !check_domain(checker, *range, checker->program->op->span, "this op"))
        return false;
    return check_fits(checker, shape, *range,
                      over ? format(checker->arena, "the op is over '%s', and %s", over->name,
                                    describe_shape(checker->arena, over->name, *range))
                           : "");
}
