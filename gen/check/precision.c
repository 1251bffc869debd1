/* No digit is lost to a type that the spec's writer did not choose.
 *
 * Arithmetic on int32 that can overflow is widened to int64, and lower/narrowing.c takes that back
 * wherever 32 bits give the same result. What can wrap even so is marked, for `sat` to undo. And an
 * op that sends a large integer through a real, and back, is checked again with float64 for that.
 */
#include "check/checker.h"

#define EXACT_IN_FLOAT32 0x1p24

static const Type *const int32 = &types[TYPE_INT32];

const Type *nominal_type(const Value *value)
{
    return value->traits & IS_WIDENED ? int32 : value->type;
}

const Value *widened(Checker *checker, const Value *value)
{
    value = convert(checker, value, &types[TYPE_INT64]);
    return with_traits(checker, value, value->traits | IS_WIDENED);
}

const Value *no_wider_than_needed(Checker *checker, const Value *value)
{
    return value && value->traits & IS_WIDENED && fits_type(value->range, int32)
               ? convert(checker, value, int32)
               : value;
}

const Value *in_nominal_width(Checker *checker, const Value *value)
{
    if (!value || !(value->traits & IS_WIDENED))
        return value;
    const Value *const bits = convert(checker, value, int32);
    return with_traits(checker, bits, bits->traits | MAY_HAVE_WRAPPED);
}

const Value *sealed(Checker *checker, const Value *value)
{
    return value ? with_traits(checker, value, value->traits & (IS_FROM_DATA | IS_DRAWN)) : NULL;
}

void take_as_bits(Value *result)
{
    FOR_EACH_OPERAND (operand, result) {
        if (operand->traits & IS_BIT_PATTERN)
            result->traits &= (Traits) ~(MAY_HAVE_WRAPPED | IS_BIT_PATTERN);
    }
}

bool is_beyond_float32(const Value *value)
{
    return !is_real(value->type) && (double)magnitude_of(value->range) > EXACT_IN_FLOAT32;
}

unsigned digits_lacking(const Value *const *values, int count, bool has_chosen_real)
{
    double largest_literal = 1;
    for (int k = 0; k < count; k++)
        if (is_open_constant(values[k]) && is_real(values[k]->type))
            largest_literal = greater(largest_literal, greater(values[k]->real, -values[k]->real));
    unsigned lacking = 0;
    for (int k = 0; k < count; k++) {
        const Value *const value = values[k];
        if (is_real(value->type) || (value->is_literal && has_chosen_real) ||
            (double)magnitude_of(value->range) * largest_literal <= EXACT_IN_FLOAT32)
            continue;
        const bool is_data = value->traits & IS_FROM_DATA;
        lacking |= (is_data || !has_chosen_real ? LACKS_DIGITS : 0) |
                   (is_data && !has_chosen_real ? LACKS_DATAS_DIGITS : 0);
    }
    return lacking;
}

void keep_digits_for(Checker *checker, const Value *value, const Type *type, Trait lack)
{
    if (value && value->traits & lack && !value->exact && is_number(type) && type->bytes >= 4 &&
        !checker->findings->keeps_digits) {
        checker->findings->keeps_digits = true;
        checker->findings->count++;
    }
}
