/* From an index's expression to its normal form, which access.h describes. Sums and products may
 * be regrouped freely, since int64 wraps; divisions only where ranges show that nothing does. */
#include "ir/access.h"
#include "ir/ranges.h"

enum { MOST_SUMMANDS = 8, DEEPEST = 1024, LARGEST_DIVISOR = 1 << 30 };

typedef struct Normaliser {
    Arena *arena;
    Dimension dimension;
    int depth; /* a chain of locals can be of any length */
} Normaliser;

/* While a form is built, its axis is among the terms of its offset. */
static Index linear(Sum sum) { return (Index){.offset = sum, .divisor = 1}; }

static Sum one_term(Normaliser *normaliser, const Value *value)
{
    Term *const term = NEW(normaliser->arena, Term);
    *term = (Term){1, make_conversion(normaliser->arena, value, &types[TYPE_INT64])};
    return (Sum){.count = 1, .terms = term};
}

static int64_t multiply_add(int64_t a, int64_t factor, int64_t b)
{
    return (int64_t)((uint64_t)a + (uint64_t)factor * (uint64_t)b);
}

/* a + factor * b */
static Sum add_sums(Arena *arena, Sum a, int64_t factor, Sum b)
{
    Sum sum = {multiply_add(a.constant, factor, b.constant), a.count, a.terms};
    if (!b.count)
        return sum;
    Term *const terms = arena_alloc(arena, (size_t)(a.count + b.count) * sizeof *terms);
    for (int k = 0; k < a.count; k++)
        terms[k] = a.terms[k];
    for (const Term *added = b.terms; added < b.terms + b.count; added++) {
        int at = 0;
        while (at < sum.count && !same_value(terms[at].value, added->value))
            at++;
        if (at == sum.count)
            terms[sum.count++] = (Term){0, added->value};
        terms[at].factor = multiply_add(terms[at].factor, factor, added->factor);
        if (!terms[at].factor)
            memmove(terms + at, terms + at + 1, (size_t)(--sum.count - at) * sizeof *terms);
    }
    sum.terms = terms;
    return sum;
}

static Index with_axis_apart(const Normaliser *normaliser, Index form)
{
    const Term *axis = NULL;
    for (int k = 0; k < form.offset.count; k++) {
        const Value *const value = form.offset.terms[k].value;
        const bool is_axis = /* within a plane, its number is like a param */
            value->kind == VALUE_AXIS &&
            (value->dimension == PLANES) == (normaliser->dimension == PLANES);
        if (is_axis && (!axis || value->dimension == normaliser->dimension))
            axis = &form.offset.terms[k];
    }
    form.axis = axis ? axis->value->dimension : normaliser->dimension;
    if (axis) {
        form.scale = axis->factor;
        form.offset = add_sums(normaliser->arena, form.offset, -1, (Sum){0, 1, axis});
    }
    return form;
}

static bool is_natural(const Normaliser *normaliser, Index form)
{
    form = with_axis_apart(normaliser, form);
    return dividend_is_natural(&form);
}

static bool is_power_of_2(Wide number) { return number > 0 && !(number & (number - 1)); }

static bool moves_along(Index form, Dimension dimension)
{
    return sum_varies_along(form.offset, dimension);
}

/* a + factor * b. One quotient at most stays apart: the one that moves with the index's axis. */
static Index add_forms(Normaliser *normaliser, const Value *const *values, Index *forms,
                       int64_t factor)
{
    const Dimension dimension = normaliser->dimension;
    const int moving = moves_along(forms[0], dimension) + moves_along(forms[1], dimension);
    for (int k = 0; k < 2; k++)
        if (!is_linear(&forms[k]) &&
            (moving != 1 || !moves_along(forms[k], dimension) || (k == 1 && factor != 1)))
            forms[k] = linear(one_term(normaliser, values[k]));
    Index form = forms[!is_linear(&forms[1])];
    Sum *const sum = is_linear(&form) ? &form.offset : &form.base;
    *sum = add_sums(normaliser->arena, *sum, factor, forms[is_linear(&forms[1])].offset);
    return form;
}

static bool divides(int64_t divisor, Sum sum)
{
    bool is_exact = sum.constant % divisor == 0;
    for (int k = 0; k < sum.count; k++)
        is_exact &= sum.terms[k].factor % divisor == 0;
    return is_exact;
}

static Sum exact_quotient(Arena *arena, Sum sum, int64_t divisor)
{
    Term *const terms = arena_alloc(arena, (size_t)sum.count * sizeof *terms + 1);
    for (int k = 0; k < sum.count; k++)
        terms[k] = (Term){sum.terms[k].factor / divisor, sum.terms[k].value};
    return (Sum){sum.constant / divisor, sum.count, terms};
}

/* Divides `form`, or takes its remainder. Returns false if the result has no form. */
static bool divide(Normaliser *normaliser, Index *form, bool takes_remainder, Wide wide_by,
                   bool floors)
{
    const int64_t by = (int64_t)wide_by;
    if (by != wide_by || by < 1 || by > LARGEST_DIVISOR / form->divisor || form->base.count ||
        form->base.constant)
        return false;
    const bool has_no_sign = is_natural(normaliser, *form);
    if (!takes_remainder && is_linear(form) &&
        (by == 1 || (has_no_sign && divides(by, form->offset)))) {
        form->offset = exact_quotient(normaliser->arena, form->offset, by);
        return true;
    }
    if ((!is_linear(form) && !has_no_sign && floors != form->floors) || form->modulus % by != 0 ||
        (!takes_remainder && form->modulus == by))
        return false;
    form->divisor *= takes_remainder ? 1 : by;
    form->modulus = takes_remainder ? by : form->modulus / by;
    form->floors = !has_no_sign ? floors
                                : is_power_of_2(form->divisor) &&
                                      (!form->modulus || is_power_of_2(form->modulus));
    return true;
}

static Index form_of(Normaliser *normaliser, const Value *value);

static bool is_constant(Index form) { return is_linear(&form) && !form.offset.count; }

static bool scale(Normaliser *normaliser, Index *form, int64_t factor)
{
    if (!is_linear(form))
        return factor == 1;
    form->offset = add_sums(normaliser->arena, (Sum){0}, factor, form->offset);
    return true;
}

/* Returns false if the operator cannot be taken apart. */
static bool form_of_operator(Normaliser *normaliser, const Value *value, Index *form)
{
    const OperatorId id = value->op->id;
    *form = form_of(normaliser, value->operands[0]);
    Index forms[2] = {*form, *form};
    if (!value->operands[1])
        return id == OP_NEGATE && scale(normaliser, form, -1);
    forms[1] = form_of(normaliser, value->operands[1]);
    if (id == OP_ADD || id == OP_SUB) {
        *form = add_forms(normaliser, value->operands, forms, id == OP_ADD ? 1 : -1);
        return form->offset.count + form->base.count <= MOST_SUMMANDS;
    }
    const bool is_swapped = (id == OP_MUL || id == OP_BIT_AND) && is_constant(forms[0]);
    const Wide by = forms[!is_swapped].offset.constant;
    *form = forms[is_swapped];
    if (!is_constant(forms[!is_swapped]) || (value->op->class == SHIFT && (by < 0 || by > 30)))
        return false;
    if (id == OP_MUL || id == OP_SHL)
        return scale(normaliser, form, id == OP_MUL ? (int64_t)by : INT64_C(1) << by);
    if (id == OP_DIV || id == OP_REM)
        return divide(normaliser, form, id == OP_REM, by, false);
    if (id == OP_SHR)
        return divide(normaliser, form, false, (Wide)1 << by, true);
    return id == OP_BIT_AND && is_power_of_2(by + 1) &&
           divide(normaliser, form, true, by + 1, true);
}

static Index form_of_variable(Normaliser *normaliser, Variable *variable)
{
    const Index **const known = &variable->forms[normaliser->dimension];
    if (!*known) {
        const Index form = form_of(normaliser, variable->value);
        *known = memcpy(NEW(normaliser->arena, Index), &form, sizeof form);
    }
    return **known;
}

static Index taken_apart(Normaliser *normaliser, const Value *value)
{
    const Value *const operand = value->operands[0];
    if (value->kind == VALUE_CONSTANT)
        return linear((Sum){.constant = (int64_t)value->range.low});
    if (is_named_value(value))
        return form_of_variable(normaliser, value->variable);
    if (value->kind == VALUE_CONVERT && !is_real(operand->type) &&
        fits_type(operand->range, value->type))
        return form_of(normaliser, operand);
    Index form;
    if (value->kind == VALUE_OPERATOR && acts_as_int64(value) &&
        form_of_operator(normaliser, value, &form))
        return form;
    return linear(one_term(normaliser, value));
}

static Index form_of(Normaliser *normaliser, const Value *value)
{
    const Index form = ++normaliser->depth < DEEPEST || value->kind == VALUE_CONSTANT
                           ? taken_apart(normaliser, value)
                           : linear(one_term(normaliser, value));
    normaliser->depth--;
    return form;
}

Index normal_form(Arena *arena, const Value *index, Dimension dimension)
{
    Normaliser normaliser = {arena, dimension, 0};
    return with_axis_apart(&normaliser, form_of(&normaliser, index));
}
