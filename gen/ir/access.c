#include "ir/access.h"

#include "ir/ranges.h"

static bool same_sum(Sum a, Sum b)
{
    int shared = 0;
    for (int k = 0; k < a.count; k++)
        for (int other = 0; other < b.count; other++)
            shared += a.terms[k].factor == b.terms[other].factor &&
                      same_value(a.terms[k].value, b.terms[other].value);
    return a.constant == b.constant && shared == a.count && shared == b.count;
}

bool same_index(const Index *a, const Index *b)
{
    return a->scale == b->scale && (!a->scale || a->axis == b->axis) && a->divisor == b->divisor &&
           a->modulus == b->modulus && a->floors == b->floors && same_sum(a->offset, b->offset) &&
           same_sum(a->base, b->base);
}

bool sum_varies_along(Sum sum, Dimension dimension)
{
    bool varies = false;
    for (int k = 0; k < sum.count; k++)
        varies |= sum.terms[k].value->varies_along[dimension];
    return varies;
}

static Range add_multiple(Range total, int64_t factor, Range range)
{
    const Wide far = (Wide)1 << 100; /* so that a sum of such products cannot overflow */
    Wide ends[] = {factor * range.low, factor * range.high};
    for (int k = 0; k < COUNT_OF(ends); k++)
        ends[k] = ends[k] < -far ? -far : ends[k] > far ? far : ends[k];
    return (Range){total.low + ends[factor < 0], total.high + ends[factor >= 0]};
}

Range range_of_sum(Sum sum)
{
    Range range = {sum.constant, sum.constant};
    for (int k = 0; k < sum.count; k++)
        range = add_multiple(range, sum.terms[k].factor, sum.terms[k].value->range);
    return range;
}

bool dividend_is_natural(const Index *index)
{
    const Range range =
        add_multiple(range_of_sum(index->offset), index->scale, (Range){0, LARGEST_SIZE});
    return range.low >= 0 && range.high <= INT64_MAX;
}

/* total + factor * value, where a NULL total is 0 and a NULL value is 1. */
static const Value *spell_term(Arena *arena, const Value *total, int64_t factor, const Value *value)
{
    if (!factor)
        return total;
    const bool subtracts = total && factor < 0 && factor != INT64_MIN;
    const Value *term = make_int64(arena, subtracts ? -factor : factor);
    if (value)
        term = term->range.low == 1 ? value : make_binary(arena, OP_MUL, term, value);
    return total ? make_binary(arena, subtracts ? OP_SUB : OP_ADD, total, term) : term;
}

static const Value *spell_terms(Arena *arena, const Value *total, Sum sum)
{
    for (int k = 0; k < sum.count; k++)
        total = spell_term(arena, total, sum.terms[k].factor, sum.terms[k].value);
    return spell_term(arena, total, sum.constant, NULL);
}

static const Value *or_zero(Arena *arena, const Value *value)
{
    return value ? value : make_int64(arena, 0);
}

const Value *spell_sum(Arena *arena, Sum sum)
{
    return or_zero(arena, spell_terms(arena, NULL, sum));
}

const Value *spell_dividend(Arena *arena, const Index *index)
{
    const Value *const axis = make_axis(arena, index->axis);
    if (index->scale < 0)
        return spell_term(arena, spell_terms(arena, NULL, index->offset), index->scale, axis);
    return or_zero(arena,
                   spell_terms(arena, spell_term(arena, NULL, index->scale, axis), index->offset));
}

const Value *spell_index(Arena *arena, const Index *index)
{
    const Value *value = spell_dividend(arena, index);
    if (index->divisor > 1)
        value =
            make_binary(arena, index->floors ? OP_SHR : OP_DIV, value,
                        make_int64(arena, index->floors ? __builtin_ctzll((uint64_t)index->divisor)
                                                        : index->divisor));
    if (index->modulus)
        value = make_binary(arena, index->floors ? OP_BIT_AND : OP_REM, value,
                            make_int64(arena, index->modulus - index->floors));
    return spell_terms(arena, value, index->base);
}

static bool ranges_over(const Index *index, const Size *size, Domain domain)
{
    return is_bare_axis(index) && size == size_along(domain, index->axis);
}

bool is_own_along(const Access *access, Domain domain, Dimension dimension)
{
    const Index *const index = &access->indices[dimension];
    const Size *const size = size_in(access->array, dimension);
    const bool is_broadcast = is_one(size) && is_constant_index(index) && !index->offset.constant;
    return is_broadcast || (index->axis == dimension && ranges_over(index, size, domain));
}

bool is_own_element(const Access *access, Domain domain)
{
    return is_own_along(access, domain, ROWS) && is_own_along(access, domain, COLS) &&
           (!has_planes(domain_of(access->array)) || access->array->sheet_of ||
            (!access->crosses_planes && is_own_along(access, domain, PLANES)));
}

bool is_within_fixed_size(const Value *index, const Size *size)
{
    return size->kind == SIZE_FIXED && index->range.low >= 0 && index->range.high < size->value;
}

bool stays_inside(const Value *read, Domain domain)
{
    const Array *const array = read->access->array;
    if (read->access->is_inside)
        return true;
    FOR_EACH_DIMENSION (d) {
        const Size *const size = size_in(array, d);
        if (!ranges_over(&read->access->indices[d], size, domain) &&
            !is_within_fixed_size(read->operands[d], size) &&
            !(d == COLS && read->access->has_its_col))
            return false;
    }
    return !is_jagged(domain_of(array)) && !read->access->is_rare && !read->access->crosses_planes;
}
