/* Borders that differ by dimension. Within a plane, the back ends take a mode for each dimension,
 * but only one number. Any other number becomes a choice around the read. */
#include <math.h>

#include "check/checker.h"

static bool same_number(const Edge *a, const Edge *b)
{
    return a->integer == b->integer && !signbit(a->real) == !signbit(b->real) &&
           (a->real == b->real || (isnan(a->real) && isnan(b->real)));
}

/* A neighbouring plane is read fastest if it is clamped, and so always has a choice. */
static bool needs_choice(const Checker *checker, const Array *array, const Value *const *indices,
                         Dimension dimension)
{
    const Edge *const edge = &array->edges[dimension];
    if (edge->border != BORDER_NUMBER || indices[dimension] == checker->axes[dimension] ||
        is_plainly_inside(indices[dimension], size_in(array, dimension)))
        return false;
    const bool is_clamped = dimension == PLANES &&
                            !(indices[PLANES]->kind == VALUE_AXIS && has_planes(domain_of(array)));
    return is_clamped || !same_number(edge, innermost_number(array));
}

/* Of jagged planes, this is the length of the plane that is read, which may be any. */
static const Value *size_at(Checker *checker, const Array *array, const Value *const *indices,
                            Dimension dimension, Span span)
{
    if (!is_lengths(size_in(array, dimension)))
        return read_size_of(checker, array, dimension, span);
    Value *const length =
        new_compound(checker, VALUE_SIZE, &types[TYPE_INT64], &indices[PLANES], 1);
    length->array = array;
    length->dimension = dimension;
    length->range = (Range){0, LARGEST_SIZE};
    return length;
}

static const Value *is_inside(Checker *checker, const Value *index, const Value *size, Span span)
{
    return apply_binary(
        checker, &operators[OP_AND],
        apply_binary(checker, &operators[OP_LESS_EQUAL], checker->zero, index, span),
        apply_binary(checker, &operators[OP_LESS], index, size, span), span);
}

static const Value *number_of(Checker *checker, const Array *array, Dimension dimension)
{
    const Edge *const edge = &array->edges[dimension];
    return is_real(array->type)
               ? convert(checker, real_constant(checker, promoted(array->type), edge->real),
                         array->type)
               : integer_constant(checker, array->type, edge->integer);
}

Vector read_through_border(Checker *checker, Access *access, const Value *const *indices,
                           const Shape *own, Span span)
{
    const Array *const array = access->array;
    const Value *used[AXES] = {indices[ROWS], indices[COLS], indices[PLANES]};
    static const Dimension outwards[] = {ROWS, PLANES};
    for (int k = 0; k < COUNT_OF(outwards); k++) {
        if (needs_choice(checker, array, indices, outwards[k]))
            used[outwards[k]] = named(checker, k ? "read_plane" : "read_row",
                                      scalar(indices[outwards[k]]), REPEATABLE_NODES)
                                    .at[0];
    }
    Vector result = read_access(checker, access, used, own);
    for (int k = 0; result.channels && k < COUNT_OF(outwards); k++) {
        const Dimension d = outwards[k];
        if (!needs_choice(checker, array, indices, d))
            continue;
        const Value *const inside =
            is_inside(checker, used[d], size_at(checker, array, used, d, span), span);
        for (int c = 0; c < result.channels; c++)
            result.at[c] = new_compound(
                checker, VALUE_SELECT, array->type,
                (const Value *[]){inside, result.at[c], number_of(checker, array, d)}, 3);
    }
    return result;
}
