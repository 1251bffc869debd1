/* Borders that differ by dimension. Within a plane, the back ends take a mode for each dimension,
 * but only one number. Any other number, and one for each channel, become a choice around the read.
 */
#include "check/checker.h"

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
    return is_clamped || !same_border_number(edge, innermost_number(array));
}

/* Of lengths, this is that of the plane or row that is read, which may be any. */
static const Value *size_at(Checker *checker, const Array *array, const Value *const *indices,
                            Dimension dimension, Span span)
{
    if (!is_lengths(size_in(array, dimension)))
        return read_size_of(checker, array, dimension, span);
    Value *const length =
        new_compound(checker, VALUE_SIZE, &types[TYPE_INT64], &indices[owner_of(dimension)], 1);
    length->array = array;
    length->dimension = dimension;
    length->range = (Range){0, LARGEST_SIZE};
    return length;
}

const Value *index_within_period(Checker *checker, const Array *array, const Value *const *indices,
                                 Dimension dimension, Span span)
{
    const Value *const index = indices[dimension];
    const Value *const held = index->kind == VALUE_CONVERT ? index->operands[0] : NULL;
    const Border border = array->edges[dimension].border;
    const bool is_held = held && held->traits & IS_HELD_INDEX;
    if (!is_held || border == BORDER_CLAMP || border >= BORDER_NUMBER ||
        refuses_lengths(checker, size_in(array, dimension), span))
        return index;
    const Value *period = size_at(checker, array, indices, dimension, span);
    if (border != BORDER_WRAP)
        period = apply_binary(checker, &operators[OP_MUL], period,
                              integer_literal(checker, 2, false), span);
    if (border == BORDER_MIRROR)
        period = bounded(checker, "max",
                         apply_binary(checker, &operators[OP_SUB], period,
                                      integer_literal(checker, 2, false), span),
                         0);
    const Value *const phase = apply_binary(checker, &operators[OP_REM], held->operands[0],
                                            convert(checker, period, held->type), span);
    return phase ? convert(checker, phase, index->type) : index;
}

static const Value *is_inside(Checker *checker, const Value *index, const Value *size, Span span)
{
    return apply_binary(
        checker, &operators[OP_AND],
        apply_binary(checker, &operators[OP_LESS_EQUAL], checker->zero, index, span),
        apply_binary(checker, &operators[OP_LESS], index, size, span), span);
}

static const Value *number_of(Checker *checker, const Array *array, Dimension dimension,
                              int channel)
{
    const Edge *const all = &array->edges[dimension];
    const Edge *const edge = all->channels ? &all->channels[channel] : all;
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
    static const Dimension outwards[] = {COLS, ROWS, PLANES};
    static const char *const names[] = {"read_col", "read_row", "read_plane"};
    for (int k = 0; k < COUNT_OF(outwards); k++) {
        if (needs_choice(checker, array, indices, outwards[k]))
            used[outwards[k]] =
                named(checker, names[k], scalar(indices[outwards[k]]), REPEATABLE_NODES).at[0];
    }
    Vector result = read_access(checker, access, used, own);
    for (int k = 0; result.channels && k < COUNT_OF(outwards); k++) {
        const Dimension d = outwards[k];
        if (!needs_choice(checker, array, indices, d))
            continue;
        const Value *const inside =
            is_inside(checker, used[d], size_at(checker, array, used, d, span), span);
        for (int c = 0; c < result.channels; c++) {
            Value *const choice = new_compound(
                checker, VALUE_SELECT, array->type,
                (const Value *[]){inside, result.at[c], number_of(checker, array, d, c)}, 3);
            choice->is_planes_border =
                d == PLANES && same_border_number(&array->edges[d], innermost_number(array));
            result.at[c] = choice;
        }
    }
    return result;
}
