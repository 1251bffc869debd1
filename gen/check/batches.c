/* Python folds a batch's dimensions into an array's first one. That is wrong for an op that reaches
 * from one row or plane to another, so each part lists the arrays for which it does. */
#include "check/checker.h"

static Dimension first_dimension(const Array *array)
{
    return array->declares_planes ? PLANES : ROWS;
}

static bool goes_over_all(const Value *index, const Size *size)
{
    const Loop *const loop = is_counter(index) ? index->variable->loop : NULL;
    if (!loop || !is_integer_constant(loop->low) || loop->low->range.low != 0)
        return false;
    const Value *const high = behind_variables(loop->high);
    const Value *const end = high->kind == VALUE_OPERATOR && high->op->id == OP_SUB
                                 ? behind_variables(high->operands[0])
                                 : NULL;
    return end && end->kind == VALUE_SIZE && size_in(end->array, end->dimension) == size;
}

void note_reach(Checker *checker, const Array *array, const Value *const *indices)
{
    const Dimension first = first_dimension(array);
    const Index form = normal_form(checker->arena, indices[first], first);
    if (!is_one(size_in(array, first)) && !(is_bare_axis(&form) && form.axis == first) &&
        !goes_over_all(indices[first], size_in(array, first)))
        add_once(checker->arena, &checker->program->crossed, array);
}

void note_order(Checker *checker, Domain domain, Dimension dimension)
{
    FOR_EACH (const Array, array, checker->program->arrays) {
        if (first_dimension(array) == dimension &&
            size_in(array, dimension) == size_along(domain, dimension))
            add_once(checker->arena, &checker->program->crossed, array);
    }
}
