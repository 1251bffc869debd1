#include "ir/ranges.h"

static Wide least(Wide a, Wide b) { return a < b ? a : b; }
static Wide greatest(Wide a, Wide b) { return a > b ? a : b; }
static bool contains(Range range, Wide value) { return range.low <= value && value <= range.high; }

Range full_range(const Type *type)
{
    return is_real(type) ? (Range){0, 0} : (Range){lowest_of(type), highest_of(type)};
}

Wide magnitude_of(Range range) { return greatest(-range.low, range.high); }

Range hull_of_ranges(Range a, Range b)
{
    return (Range){least(a.low, b.low), greatest(a.high, b.high)};
}

Range common_range(Range a, Range b)
{
    const Range both = {greatest(a.low, b.low), least(a.high, b.high)};
    return both.low <= both.high ? both : a;
}

Range range_of_axis(Dimension dimension)
{
    return (Range){dimension == COLS ? -OVERHANG : 0, 2 * LARGEST_SIZE};
}

bool fits_type(Range range, const Type *type)
{
    return range.low >= lowest_of(type) && range.high <= highest_of(type);
}

/* A product too large for a Wide keeps its low 64 bits, and stays outside every type's range. */
static Wide multiply(Wide a, Wide b)
{
    Wide product = 0;
    if (!__builtin_mul_overflow(a, b, &product))
        return product;
    const Wide far = (Wide)1 << 100;
    return ((a < 0) == (b < 0) ? far : -far) + (Wide)((uint64_t)a * (uint64_t)b);
}

Wide fold_integers(const Operator *op, Wide a, Wide b, int bits)
{
    const bool shifts_too_far = b < 0 || b >= bits;
    // clang-format off
    switch (op->id) {
    case OP_MUL:           return multiply(a, b);
    case OP_DIV:           return b ? a / b : 0;
    case OP_REM:           return b ? a % b : 0;
    case OP_ADD:           return a + b;
    case OP_SUB:           return a - b;
    case OP_SHL:           return shifts_too_far ? 0 : multiply(a, (Wide)1 << b);
    case OP_SHR:           return shifts_too_far ? -(a < 0) : a >> b;
    case OP_LESS:          return a < b;
    case OP_LESS_EQUAL:    return a <= b;
    case OP_GREATER:       return a > b;
    case OP_GREATER_EQUAL: return a >= b;
    case OP_EQUAL:         return a == b;
    case OP_NOT_EQUAL:     return a != b;
    case OP_BIT_AND:       return a & b;
    case OP_BIT_XOR:       return a ^ b;
    case OP_BIT_OR:        return a | b;
    case OP_AND:           return a && b;
    case OP_OR:            return a || b;
    case OP_NEGATE:        return -a;
    case OP_COMPLEMENT:    return ~a;
    case OP_NOT:           return !a;
    default:               return a;
    }
    // clang-format on
}

/* As fold_integers, but a result that is too large for a Wide stops at its limit. */
static Wide fold_within_wide(const Operator *op, Wide a, Wide b, int bits)
{
    Wide result = 0;
    const bool multiplies = op->id == OP_MUL || op->id == OP_SHL;
    if (op->id == OP_SHL)
        b = b < 127 ? (Wide)1 << b : WIDEST;
    else if (op->id == OP_SUB)
        b = -b;
    else if (op->id != OP_MUL && op->id != OP_ADD)
        return fold_integers(op, a, b, bits);
    if (multiplies ? __builtin_mul_overflow(a, b, &result) : __builtin_add_overflow(a, b, &result))
        return (multiplies ? (a < 0) != (b < 0) : a < 0) ? -WIDEST : WIDEST;
    return greatest(result, -WIDEST);
}

/* For an operator whose extremes lie at the ends of its operands' ranges. */
static Range corners(const Operator *op, Range a, Range b, int bits)
{
    const Wide results[] = {
        fold_within_wide(op, a.low, b.low, bits), fold_within_wide(op, a.low, b.high, bits),
        fold_within_wide(op, a.high, b.low, bits), fold_within_wide(op, a.high, b.high, bits)};
    Range range = {results[0], results[0]};
    for (int k = 1; k < COUNT_OF(results); k++)
        range = (Range){least(range.low, results[k]), greatest(range.high, results[k])};
    return range;
}

static Range bitwise_range(const Value *value, Range a, Range b)
{
    if (value->op->id == OP_BIT_AND && (a.low >= 0 || b.low >= 0))
        return (Range){0, least(a.low >= 0 ? a.high : b.high, b.low >= 0 ? b.high : a.high)};
    const Range both = hull_of_ranges(a, b);
    Wide ones = 0;
    while (ones < greatest(both.high, -both.low - 1))
        ones = 2 * ones + 1;
    return (Range){both.low < 0 ? -ones - 1 : 0, ones};
}

/* The range as if nothing wrapped. Sets `is_plain` to whether C defines the operation for it. */
static Range operator_range(Value *value)
{
    const Operator *const op = value->op;
    const Range a = value->operands[0]->range;
    const Range b = value->operands[1] ? value->operands[1]->range : a;
    const int bits = 8 * value->type->bytes;
    value->is_plain = true;
    switch (op->id) {
    case OP_DIV:
        value->is_plain = !contains(b, 0);
        return value->is_plain
                   ? corners(op, a, b, bits)
                   : (Range){a.low < 0 || b.low < 0 ? -magnitude_of(a) : 0, magnitude_of(a)};
    case OP_REM: {
        value->is_plain = !contains(b, 0) && !(contains(b, -1) && a.low == lowest_of(value->type));
        const Wide largest = greatest(magnitude_of(b) - 1, 0);
        return (Range){least(greatest(a.low, -largest), 0), greatest(least(a.high, largest), 0)};
    }
    case OP_SHL:
    case OP_SHR:
        if (b.low < 0 || b.high >= bits) {
            value->is_plain = false;
            return op->id == OP_SHL ? (Range){-WIDEST, WIDEST}
                                    : (Range){least(a.low, 0), greatest(a.high, 0)};
        }
        value->is_plain = op->id == OP_SHR || a.low >= 0;
        return corners(op, a, b, bits);
    case OP_BIT_AND:
    case OP_BIT_OR:
    case OP_BIT_XOR:
        return bitwise_range(value, a, b);
    default:
        return op->class == ARITHMETIC || op->id == OP_COMPLEMENT ? corners(op, a, b, bits)
                                                                  : (Range){0, 1};
    }
}

static Range at_least(Range a, Range b)
{
    return (Range){greatest(a.low, b.low), greatest(a.high, b.high)};
}
static Range at_most(Range a, Range b)
{
    return (Range){least(a.low, b.low), least(a.high, b.high)};
}

static Range call_range(const Value *value)
{
    const char *const name = value->function->name;
    const Range a = value->operands[0]->range;
    if (equal(name, "min"))
        return at_most(a, value->operands[1]->range);
    if (equal(name, "max"))
        return at_least(a, value->operands[1]->range);
    if (equal(name, "clamp"))
        return at_most(at_least(a, value->operands[1]->range), value->operands[2]->range);
    if (equal(name, "abs"))
        return (Range){0, magnitude_of(a)};
    if (equal(name, "sign"))
        return (Range){-(a.low < 0), 1};
    return equal(name, "popcount") ? (Range){0, 64} : full_range(value->type);
}

/* A range that reaches the limit of 128 bits may have been cut there. */
static bool take_range(Value *value, Range range)
{
    const bool fits = fits_type(range, value->type) && magnitude_of(range) < WIDEST;
    value->range = fits_type(range, value->type) ? range : full_range(value->type);
    value->is_plain &= fits || value->type->class != CLASS_SIGNED;
    return fits;
}

bool infer_range(Value *value)
{
    if (is_real(value->type))
        return true;
    const bool fits = take_range(value, value->kind == VALUE_OPERATOR ? operator_range(value)
                                                                      : call_range(value));
    /* The runtime's function is the faster one. */
    if (value->type == &types[TYPE_INT128] && value->kind == VALUE_OPERATOR)
        value->is_plain &= value->op->id != OP_DIV && value->op->id != OP_REM;
    return fits;
}

Range range_of_addition(Range a, Range b) { return corners(&operators[OP_ADD], a, b, 128); }

Range range_of_total(Range term, Wide most_terms)
{
    return corners(&operators[OP_MUL], hull_of_ranges(term, (Range){0, 0}),
                   (Range){most_terms, most_terms}, 128);
}

void infer_loop_range(Value *folded)
{
    const Loop *const loop = folded->loop;
    const Range term = folded->operands[LOOP_TERM]->range;
    folded->is_plain = true;
    if (is_real(folded->type))
        folded->is_plain = loop->fold != FOLD_PROD;
    else if (loop->fold == FOLD_SUM)
        take_range(folded, range_of_total(term, most_trips_of(loop)));
    else if (loop->fold == FOLD_PROD)
        take_range(folded, (Range){-WIDEST, WIDEST});
    else
        take_range(folded, hull_of_ranges(term, (Range){loop->empty, loop->empty}));
}

void refresh_range(Value *value)
{
    const Value known = *value;
    const Value *const first = value->operands[0];
    if (value->kind == VALUE_OPERATOR || value->kind == VALUE_CALL)
        infer_range(value);
    else if (value->kind == VALUE_LOOP && value->loop->counter)
        infer_loop_range(value);
    else if (value->kind == VALUE_SELECT)
        value->range = hull_of_ranges(value->operands[1]->range, value->operands[2]->range);
    else if (value->kind == VALUE_CONVERT && !is_real(value->type) && !is_real(first->type) &&
             fits_type(first->range, value->type))
        value->range = first->range;
    value->range = common_range(value->range, known.range);
    value->is_plain |= known.is_plain;
}
