#include "ir/ranges.h"

static Wide least(Wide a, Wide b) { return a < b ? a : b; }
static Wide greatest(Wide a, Wide b) { return a > b ? a : b; }
static Wide magnitude(Range range) { return greatest(-range.low, range.high); }
static bool contains(Range range, Wide value) { return range.low <= value && value <= range.high; }

Range full_range(const Type *type)
{
    return is_real(type) ? (Range){0, 0} : (Range){lowest_of(type), highest_of(type)};
}

Range hull_of_ranges(Range a, Range b)
{
    return (Range){least(a.low, b.low), greatest(a.high, b.high)};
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

/* For an operator whose extremes lie at the ends of its operands' ranges. */
static Range corners(const Operator *op, Range a, Range b, int bits)
{
    const Wide results[] = {
        fold_integers(op, a.low, b.low, bits), fold_integers(op, a.low, b.high, bits),
        fold_integers(op, a.high, b.low, bits), fold_integers(op, a.high, b.high, bits)};
    Range range = {results[0], results[0]};
    for (int k = 1; k < COUNT_OF(results); k++)
        range = (Range){least(range.low, results[k]), greatest(range.high, results[k])};
    return range;
}

static Range bitwise_range(const Value *value, Range a, Range b)
{
    if (value->op->id == OP_BIT_AND && (a.low >= 0 || b.low >= 0))
        return (Range){0, least(a.low >= 0 ? a.high : b.high, b.low >= 0 ? b.high : a.high)};
    if (a.low < 0 || b.low < 0)
        return full_range(value->type);
    Wide ones = 0;
    while (ones < greatest(a.high, b.high))
        ones = 2 * ones + 1;
    return (Range){0, ones};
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
        return value->is_plain ? corners(op, a, b, bits)
                               : (Range){a.low < 0 || b.low < 0 ? -magnitude(a) : 0, magnitude(a)};
    case OP_REM: {
        value->is_plain = !contains(b, 0) && !(contains(b, -1) && a.low == lowest_of(value->type));
        const Wide largest = greatest(magnitude(b) - 1, 0);
        return (Range){least(greatest(a.low, -largest), 0), greatest(least(a.high, largest), 0)};
    }
    case OP_SHL:
    case OP_SHR:
        if (b.low < 0 || b.high >= bits) {
            value->is_plain = false;
            return op->id == OP_SHL ? full_range(value->type)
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
        return (Range){0, magnitude(a)};
    if (equal(name, "sign"))
        return (Range){-(a.low < 0), 1};
    return equal(name, "popcount") ? (Range){0, 64} : full_range(value->type);
}

void infer_range(Value *value)
{
    if (is_real(value->type))
        return;
    const Range range = value->kind == VALUE_OPERATOR ? operator_range(value) : call_range(value);
    if (fits_type(range, value->type))
        value->range = range;
    else if (value->type->class == CLASS_SIGNED)
        value->is_plain = false;
}
