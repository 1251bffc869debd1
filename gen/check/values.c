/* Making values, and the rules by which they get their types. */
#include "check/checker.h"

Value *new_value(Checker *checker, ValueKind kind, const Type *type)
{
    spend(checker);
    Value *const value = make_value(checker->arena, kind, type);
    value->shape = &shapeless;
    return value;
}

void remark(Checker *checker, const char *text)
{
    const int count = checker->program->remarks.count;
    for (int k = count - 1;
         k >= 0 && checker->program->remarks.items[k]->statement == checker->statement; k--)
        if (equal(checker->program->remarks.items[k]->text, text))
            return;
    Remark *const added = NEW(checker->arena, Remark);
    *added = (Remark){checker->statement, text};
    PUSH(checker->arena, checker->program->remarks, added);
}

const Value *with_traits(Checker *checker, const Value *value, unsigned traits)
{
    if (!value || value->traits == traits)
        return value;
    Value *const changed = copy_value(checker->arena, value);
    changed->traits = (Traits)traits;
    return changed;
}

bool may_be_drawn(const Value *value)
{
    return value->traits & IS_DRAWN ||
           (value->kind == VALUE_CONSTANT && is_real(value->type) && value->real <= 0.5);
}

static unsigned traits_from(ValueKind kind, const Type *type, const Value *const *operands,
                            int count)
{
    if (kind < VALUE_CONVERT)
        return kind == VALUE_READ || kind == VALUE_BITCAST ? IS_FROM_DATA : 0;
    unsigned of_any = MAY_HAVE_WRAPPED | IS_FROM_DATA;
    if (type->class != CLASS_BOOL)
        of_any |= is_real(type) ? LACKS_DIGITS | LACKS_DATAS_DIGITS : IS_BIT_PATTERN;
    unsigned traits = 0;
    for (int k = 0; k < (kind == VALUE_LOOP ? LOOP_FIRST : count); k++)
        traits |= operands[k]->traits & of_any;
    /* Operands that compute together have these two alike. */
    const Value *const typical = operands[kind == VALUE_SELECT ? 2 : 0];
    if (type == &types[TYPE_INT64] && kind >= VALUE_OPERATOR)
        traits |= typical->traits & (IS_WIDENED | IS_UNSIGNED_IN_C);
    if (kind == VALUE_SELECT && may_be_drawn(operands[1]) && may_be_drawn(operands[2]))
        traits |= (operands[1]->traits | operands[2]->traits) & IS_DRAWN;
    if (kind == VALUE_CONVERT && is_real(type))
        traits |= operands[0]->traits & IS_DRAWN;
    return traits;
}

Value *new_compound(Checker *checker, ValueKind kind, const Type *type,
                    const Value *const *operands, int count)
{
    const Shape *shape = &shapeless;
    bool was_integer = false;
    for (int k = 0; k < count; k++) {
        shape = operands[k] ? merge_shapes(checker, shape, operands[k]->shape) : NULL;
        if (!shape)
            return NULL;
        was_integer |= operands[k]->was_integer;
    }
    spend(checker);
    Value *const value = make_compound(checker->arena, kind, type, operands, count);
    value->shape = shape;
    value->was_integer = was_integer;
    value->traits = (Traits)traits_from(kind, type, operands, count);
    const bool computes = kind == VALUE_OPERATOR || kind == VALUE_CALL;
    if (computes && operands[0]->type == &types[TYPE_FLOAT64])
        remark(checker, "computes in float64, which most GPUs run far slower than float32");
    return value;
}

const Value *integer_constant(Checker *checker, const Type *type, Wide integer)
{
    Value *const value = make_integer(checker->arena, type, integer);
    value->shape = &shapeless;
    return value;
}

const Value *real_constant(Checker *checker, const Type *type, double real)
{
    Value *const value = new_value(checker, VALUE_CONSTANT, type);
    value->real = type->bytes == 4 ? (float)real : real;
    return value;
}

static bool holds(const Type *type, Wide integer)
{
    return fits_type((Range){integer, integer}, type);
}

const Value *integer_literal(Checker *checker, Wide integer, bool prefers_unsigned)
{
    const TypeId narrow = prefers_unsigned && integer >= 0 ? TYPE_UINT32 : TYPE_INT32;
    const TypeId id = holds(&types[narrow], integer)       ? narrow
                      : holds(&types[TYPE_INT64], integer) ? TYPE_INT64
                                                           : TYPE_UINT64;
    Value *const value = new_value(checker, VALUE_CONSTANT, &types[id]);
    value->range = (Range){integer, integer};
    value->is_literal = true;
    return value;
}

const Value *real_literal(Checker *checker, double real)
{
    Value *const value = new_value(checker, VALUE_CONSTANT, &types[TYPE_FLOAT64]);
    value->real = real;
    value->is_literal = true;
    return value;
}

const Value *close_real(Checker *checker, const Value *literal, const Type *type)
{
    if (literal->kind == VALUE_CONSTANT)
        return real_constant(checker, type, literal->real);
    Value *const entry = copy_value(checker->arena, literal);
    entry->type = type;
    entry->is_literal = false;
    return entry;
}

const Value *settle(Checker *checker, const Value *value)
{
    if (!value || !value->is_literal)
        return value;
    return is_real(value->type) ? close_real(checker, value, checker->default_real)
                                : integer_constant(checker, value->type, value->range.low);
}

/* NULL if the conversion is left to run time. */
static const Value *convert_constant(Checker *checker, const Value *value, const Type *type)
{
    if (is_narrow_real(type) || (is_real(value->type) && !is_real(type)))
        return NULL;
    if (is_real(value->type))
        return real_constant(checker, type, value->real);
    if (!is_real(type))
        return integer_constant(checker, type, value->range.low);
    return real_constant(checker, type,
                         type->bytes == 4 ? (float)value->range.low : (double)value->range.low);
}

/* Rounding must not take a random number up to 1. */
static const Value *below_one_in(Checker *checker, const Value *drawn, const Type *narrow)
{
    const double gap = narrow == &types[TYPE_FLOAT16]       ? 0x1p-11
                       : narrow == &types[TYPE_BFLOAT16]    ? 0x1p-8
                       : narrow == &types[TYPE_FLOAT8_E4M3] ? 0x1p-4
                                                            : 0x1p-3;
    const Value *const arguments[MOST_OPERANDS] = {drawn,
                                                   real_constant(checker, drawn->type, 1 - gap)};
    return apply_function(checker, find_function("min"), arguments, (Span){0});
}

const Value *convert(Checker *checker, const Value *value, const Type *type)
{
    if (!value || (value->type == type && !value->is_literal))
        return value;
    if (value->exact && is_number(type)) /* which clamps, as the real would */
        return saturate(checker, value->exact, type);
    const Value *const folded =
        value->kind == VALUE_CONSTANT ? convert_constant(checker, value, type) : NULL;
    if (folded)
        return folded;
    if (value->is_literal && is_real(value->type)) /* an integer takes it with all its digits */
        value = close_real(checker, value, is_real(type) ? promoted(type) : value->type);
    else if (is_narrow_real(value->type) && type != promoted(value->type))
        value = promote(checker, value);
    value = settle(checker, value);
    if (value->type == type)
        return value;
    const unsigned drawn = is_real(type) ? value->traits & IS_DRAWN : 0;
    if (drawn && is_narrow_real(type))
        value = below_one_in(checker, value, type);
    Value *const converted = new_compound(checker, VALUE_CONVERT, type, &value, 1);
    converted->traits |= (Traits)drawn;
    if (!is_real(value->type) && !is_real(type) && fits_type(value->range, type))
        converted->range = value->range;
    if (!is_number(type))
        take_as_bits(converted);
    return converted;
}

const Value *convert_as_written(Checker *checker, const Value *value, const Type *type)
{
    keep_digits_for(checker, value, type, LACKS_DATAS_DIGITS);
    return sealed(checker, convert(checker, value, type));
}

const Value *as_bool_again(Checker *checker, const Value *zero_or_one)
{
    Value *const truth =
        copy_value(checker->arena, convert(checker, zero_or_one, &types[TYPE_BOOL]));
    truth->was_integer = true;
    return truth;
}

const Value *promote(Checker *checker, const Value *value)
{
    value = settle(checker, value);
    return value ? convert(checker, value, promoted(value->type)) : NULL;
}

/* The widest compute type among the reals that are no literals, or NULL if there are none. */
static const Type *common_real(const Value *const *values, int count)
{
    const Type *type = NULL;
    for (int k = 0; k < count; k++)
        if (is_real(values[k]->type) && !values[k]->is_literal &&
            (!type || values[k]->type->bytes > type->bytes))
            type = promoted(values[k]->type);
    return type;
}

typedef struct IntegerMix {
    const Type *type;
    const Type *signed_member;
} IntegerMix;

static void join_mix(IntegerMix *mix, const Type *member)
{
    const Type *const computed = promoted(member);
    const Type *const uint64 = &types[TYPE_UINT64];
    if (member->class == CLASS_SIGNED)
        mix->signed_member = member;
    if (!mix->type || mix->type == computed)
        mix->type = computed;
    else
        mix->type = mix->type == uint64 || computed == uint64 ? uint64 : &types[TYPE_INT64];
}

static const Type *common_integer(Checker *checker, const Value *const *values, int count,
                                  Span span)
{
    IntegerMix mix = {0};
    for (int k = 0; k < count; k++)
        if (!values[k]->is_literal)
            join_mix(&mix, nominal_type(values[k]));
    /* Literals alone start from the largest, which the others then take on if they fit. */
    for (int k = 0; k < count; k++)
        if (values[k]->is_literal && values[k]->type == &types[TYPE_UINT64])
            join_mix(&mix, values[k]->type);
    for (int k = 0; k < count; k++)
        if (values[k]->is_literal && !(mix.type && holds(mix.type, values[k]->range.low)))
            join_mix(&mix, values[k]->type);
    if (mix.type == &types[TYPE_UINT64] && mix.signed_member) {
        report(checker->diagnostics, span, "uint64 cannot be mixed with the signed %s",
               mix.signed_member->name);
        advise(checker->diagnostics, "no type holds both: convert one, with int64(x) or uint64(x)");
        return NULL;
    }
    return mix.type;
}

static bool is_unsigned_in_c(const Value *const *values, int count)
{
    bool has_uint32 = false;
    for (int k = 0; k < count; k++) {
        if (values[k]->type == &types[TYPE_UINT32] || values[k]->traits & IS_UNSIGNED_IN_C)
            has_uint32 = true;
        else if (nominal_type(values[k])->bytes > 4 || values[k]->range.low < 0)
            return false;
    }
    return has_uint32;
}

static bool unify_integers(Checker *checker, const Value **values, int count, Span span)
{
    const Type *const type = common_integer(checker, values, count, span);
    bool widens = false;
    for (int k = 0; k < count; k++)
        widens |= type == &types[TYPE_INT32] && values[k]->traits & IS_WIDENED;
    const unsigned origin =
        type == &types[TYPE_INT64] && is_unsigned_in_c(values, count) ? IS_UNSIGNED_IN_C : 0;
    for (int k = 0; type && k < count; k++) {
        const Value *const value =
            widens ? widened(checker, values[k]) : convert(checker, values[k], type);
        values[k] = widens
                        ? value
                        : with_traits(checker, value,
                                      (value->traits & ~(unsigned)(IS_WIDENED | IS_UNSIGNED_IN_C)) |
                                          origin);
    }
    return type != NULL;
}

bool unify(Checker *checker, const Value **values, int count, bool must_be_real, Span span)
{
    for (int k = 0; k < count; k++) {
        if (!values[k])
            return false;
        must_be_real |= is_real(values[k]->type);
    }
    if (!must_be_real)
        return unify_integers(checker, values, count, span);
    const Type *const chosen = common_real(values, count);
    const Type *type = chosen ? chosen : checker->default_real;
    const unsigned lacking = type->bytes == 4 ? digits_lacking(values, count, chosen != NULL) : 0;
    if (lacking && checker->findings->keeps_digits)
        type = &types[TYPE_FLOAT64];
    for (int k = 0; k < count; k++) {
        values[k] = convert(checker, values[k], type);
        if (lacking && type->bytes == 4)
            values[k] = with_traits(checker, values[k], values[k]->traits | lacking);
    }
    return true;
}

const Value *as_index(Checker *checker, Vector vector, Span span, const char *what)
{
    if (vector.channels > 1) {
        report(checker->diagnostics, span, "%s must be a scalar, but this has %d channels", what,
               vector.channels);
        return NULL;
    }
    if (vector.channels && is_real(vector.at[0]->type)) {
        report(checker->diagnostics, span, "%s must be an integer, but this is %s", what,
               settle(checker, vector.at[0])->type->name);
        advise(checker->diagnostics, "convert it, as in int(floor(x))");
        return NULL;
    }
    if (!vector.channels)
        return NULL;
    const Value *index = vector.at[0];
    if (index->range.high >
        INT64_MAX) { /* which would turn negative, and be outside at the wrong end */
        Value *const held = make_call(checker->arena, "min", settle(checker, index),
                                      integer_constant(checker, index->type, INT64_MAX));
        held->shape = index->shape;
        held->traits = IS_HELD_INDEX;
        index = held;
    }
    return convert(checker, index, &types[TYPE_INT64]);
}
