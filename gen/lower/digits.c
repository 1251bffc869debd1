#include "lower/digits.h"

#include "ir/ranges.h"
#include "ir/walks.h"

enum { MOST_NODES = 256 }; /* of an index, with its variables spelt out */

static const Product unit = {.constant = 1};

/* ---- Products and sums ---- */

bool multiply(Product *product, Product by)
{
    if (product->count + by.count > MOST_FACTORS)
        return false;
    for (int k = 0; k < by.count; k++)
        product->factors[product->count++] = by.factors[k];
    return !__builtin_mul_overflow(product->constant, by.constant, &product->constant);
}

bool divide_exactly(Product *product, Product by)
{
    if (by.constant < 1 || product->constant % by.constant)
        return false;
    product->constant /= by.constant;
    for (int k = 0; k < by.count; k++) {
        int at = 0;
        while (at < product->count && !same_value(product->factors[at], by.factors[k]))
            at++;
        if (at == product->count)
            return false;
        product->factors[at] = product->factors[--product->count];
    }
    return true;
}

static bool divides(Product divisor, Product product) { return divide_exactly(&product, divisor); }

static bool have_same_factors(Product a, Product b)
{
    a.constant = b.constant = 1;
    return a.count == b.count && divides(a, b);
}

bool same_product(Product a, Product b)
{
    return a.constant == b.constant && have_same_factors(a, b);
}

static int place_of_like(const Affine *sum, const Summand *summand)
{
    int at = 0;
    while (at < sum->count && (sum->summands[at].axis != summand->axis ||
                               sum->summands[at].counter != summand->counter ||
                               !have_same_factors(sum->summands[at].factor, summand->factor)))
        at++;
    return at;
}

bool add_summand(Affine *sum, Summand summand)
{
    const int at = place_of_like(sum, &summand);
    if (at == MOST_NEST_SUMMANDS)
        return false;
    if (at < sum->count &&
        __builtin_add_overflow(summand.factor.constant, sum->summands[at].factor.constant,
                               &summand.factor.constant))
        return false;
    sum->summands[at] = summand;
    sum->count += at == sum->count;
    if (!summand.factor.constant)
        memmove(sum->summands + at, sum->summands + at + 1,
                (size_t)(--sum->count - at) * sizeof summand);
    return true;
}

bool same_affine(const Affine *a, const Affine *b)
{
    bool is_same = a->count == b->count;
    for (const Summand *own = a->summands; is_same && own < a->summands + a->count; own++) {
        const int at = place_of_like(b, own);
        is_same = at < b->count && b->summands[at].factor.constant == own->factor.constant;
    }
    return is_same;
}

/* ---- From values ---- */

typedef struct Parser {
    Digits *digits;
    int nodes_left;
} Parser;

/* Without the variables and conversions that change nothing. */
static const Value *bare(const Value *value)
{
    for (;;) {
        value = behind_variables(value);
        const Value *const operand = value->operands[0];
        if (value->kind != VALUE_CONVERT || is_real(operand->type) ||
            !fits_type(operand->range, value->type))
            return value;
        value = operand;
    }
}

static bool is_operation(const Value *value, OperatorId id)
{
    return value->kind == VALUE_OPERATOR && value->op->id == id && acts_as_int64(value);
}

static bool multiply_by_host(Parser *parser, Product *product, const Value *value)
{
    value = bare(value);
    if (--parser->nodes_left < 0)
        return false;
    if (value->kind == VALUE_CONSTANT)
        return value->range.low <= INT64_MAX &&
               multiply(product, (Product){.constant = (int64_t)value->range.low});
    if (is_operation(value, OP_MUL))
        return multiply_by_host(parser, product, value->operands[0]) &&
               multiply_by_host(parser, product, value->operands[1]);
    const Value *const known = on_host(parser->digits->arena, value);
    return known && multiply(product, (Product){1, 1, {known}});
}

/* What a shift multiplies by, or a mask takes the remainder of. It is 0 for any other. */
static Product power_of_2_in(const Value *operation)
{
    const Value *const right = bare(operation->operands[1]);
    const Wide number = right->range.low;
    if (right->kind != VALUE_CONSTANT || number < 0 || number > INT32_MAX)
        return (Product){0};
    if (operation->op->id == OP_BIT_AND)
        return (Product){.constant = number & (number + 1) ? 0 : (int64_t)number + 1};
    return (Product){.constant = number > 30 ? 0 : INT64_C(1) << number};
}

/* axis % high / low, or without a remainder if `high` is 0. */
typedef struct DigitRange {
    Dimension axis;
    Product low, high;
} DigitRange;

static bool find_range(Parser *parser, const Value *value, DigitRange *range)
{
    value = bare(value);
    if (value->kind == VALUE_AXIS) {
        *range = (DigitRange){value->dimension, .low = unit};
        return true;
    }
    const bool is_quotient = is_operation(value, OP_DIV) || is_operation(value, OP_SHR);
    if ((!is_quotient && !is_operation(value, OP_REM) && !is_operation(value, OP_BIT_AND)) ||
        --parser->nodes_left < 0 || !find_range(parser, value->operands[0], range))
        return false;
    Product place = range->low;
    const bool is_known = value->op->class == ARITHMETIC
                              ? multiply_by_host(parser, &place, value->operands[1])
                              : multiply(&place, power_of_2_in(value));
    if (!is_known || place.constant < 1 || (range->high.constant && !divides(place, range->high)))
        return false;
    *(is_quotient ? &range->low : &range->high) = place;
    return true;
}

/* Returns how many digits lie below the place, or -1 if the axis cannot be cut there. */
static int cut_at(Digits *digits, Dimension axis, Product place)
{
    Cuts *const cuts = &digits->cuts[axis];
    if (is_unit(place))
        return 0;
    int at = 0;
    for (; at < cuts->count && divides(cuts->places[at], place); at++)
        if (same_product(cuts->places[at], place))
            return at + 1;
    if (digits->are_made || cuts->count == MOST_BOX_AXES ||
        (at < cuts->count && !divides(place, cuts->places[at])))
        return -1;
    memmove(cuts->places + at + 1, cuts->places + at, (size_t)(cuts->count++ - at) * sizeof place);
    cuts->places[at] = place;
    return at + 1;
}

static bool add_digits(Digits *digits, Affine *sum, DigitRange range, Product factor)
{
    const Cuts *const cuts = &digits->cuts[range.axis];
    const int first = cut_at(digits, range.axis, range.low);
    const int end = range.high.constant ? cut_at(digits, range.axis, range.high) : cuts->count + 1;
    bool fits = first >= 0 && end >= 0;
    for (int k = first; fits && k < end && cuts->digits[k]; k++) {
        Summand summand = {cuts->digits[k]->place, .axis = cuts->digits[k]};
        fits = divide_exactly(&summand.factor, range.low) && multiply(&summand.factor, factor) &&
               add_summand(sum, summand);
    }
    return fits;
}

static bool add_value(Parser *parser, Affine *sum, const Value *value, Product factor)
{
    value = bare(value);
    const Value *const left = value->operands[0], *const right = value->operands[1];
    Product scaled = factor;
    DigitRange range;
    if (--parser->nodes_left < 0)
        return false;
    if (is_counter(value))
        return add_summand(sum, (Summand){factor, .counter = value->variable});
    if (is_operation(value, OP_ADD))
        return add_value(parser, sum, left, factor) && add_value(parser, sum, right, factor);
    if (is_operation(value, OP_SUB) || is_operation(value, OP_NEGATE))
        return (!right || add_value(parser, sum, left, factor)) &&
               multiply(&scaled, (Product){.constant = -1}) &&
               add_value(parser, sum, right ? right : left, scaled);
    if (is_operation(value, OP_SHL) && power_of_2_in(value).constant)
        return multiply(&scaled, power_of_2_in(value)) && add_value(parser, sum, left, scaled);
    for (int k = 0; k < 2 && is_operation(value, OP_MUL); k++) {
        scaled = factor;
        if (multiply_by_host(parser, &scaled, value->operands[!k]))
            return add_value(parser, sum, value->operands[k], scaled);
    }
    if (find_range(parser, value, &range))
        return add_digits(parser->digits, sum, range, factor);
    return multiply_by_host(parser, &factor, value) &&
           add_summand(sum, (Summand){.factor = factor});
}

bool add_index(Digits *digits, Affine *sum, const Value *index, int64_t factor)
{
    return add_value(&(Parser){digits, MOST_NODES}, sum, index, (Product){.constant = factor});
}

/* ---- The axes ---- */

/* Its constant is 0 if no array has the size. */
static Product size_as_product(const Program *program, const Size *size)
{
    if (size->kind == SIZE_FIXED)
        return (Product){.constant = size->value};
    FOR_EACH (const Array, array, program->arrays) {
        FOR_EACH_AXIS (d) {
            if (size_in(array, d) != size)
                continue;
            Value *const value = make_value(program->arena, VALUE_SIZE, &types[TYPE_INT64]);
            value->array = array, value->dimension = d;
            return (Product){1, 1, {value}};
        }
    }
    return (Product){0};
}

static void make_digits_of(Digits *digits, Nest *nest, Dimension d, Product size)
{
    Cuts *const cuts = &digits->cuts[d];
    for (int k = cuts->count; k >= 0; k--) {
        NestAxis *const digit = cuts->digits[k] = NEW(digits->arena, NestAxis);
        *digit = (NestAxis){
            cuts->count ? format(digits->arena, "%s_%d", axis_name(d), k) : axis_name(d),
            .extent = k < cuts->count ? cuts->places[k] : size, .dimension = d,
            .place = k ? cuts->places[k - 1] : unit, .is_first_digit = k > 0 && k == cuts->count};
        if (k < cuts->count)
            divide_exactly(&digit->extent, digit->place);
        add_summand(&nest->numbers[d], (Summand){digit->place, .axis = digit});
        PUSH(digits->arena, nest->axes, digit);
    }
}

bool make_digits(Digits *digits, Nest *nest)
{
    digits->are_made = true;
    for (int k = 0; k < COUNT_OF(inwards); k++) {
        const Product size = size_as_product(nest->program, size_along(nest->domain, inwards[k]));
        if (!size.constant)
            return false;
        if (!is_unit(size))
            make_digits_of(digits, nest, inwards[k], size);
    }
    return nest->axes.count <= MOST_BOX_AXES;
}
