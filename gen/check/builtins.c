/* Calls of what the language has built in. */
#include "check/advice.h"
#include "check/checker.h"

enum { SMALL_PRODUCT = 8 };

static const Vector failed = {0};

bool expect_arguments(Checker *checker, const Expr *call, int count)
{
    if (call->operands.count == count)
        return true;
    const Definition *const definition = find_definition(checker, call->text);
    const bool takes_more = !definition && is_one_of(call->text, "min max");
    report(checker->diagnostics, call->head, "'%s' takes %d argument%s%s, but has %d", call->text,
           count, count == 1 ? "" : "s", takes_more ? " or more" : "", call->operands.count);
    if (definition)
        advise(checker->diagnostics, "it is declared as %s", text_of(checker, definition->head));
    else if (is_one_of(call->text, "sum prod min max any all mean median argmin argmax"))
        advise(checker->diagnostics,
               "loop with %s(k, lo, hi, expr), or reduce an array with row_%s, col_%s or all_%s",
               call->text, call->text, call->text, call->text);
    return false;
}

static Vector check_conversion(Checker *checker, const Expr *call, const Type *type, int channels)
{
    Vector vectors[] = {{.channels = channels}, check_expression(checker, call->operands.items[0])};
    Vector result = {.channels = broadcast_channels(checker, vectors, 2, call->head)};
    for (int c = 0; c < result.channels; c++)
        result.at[c] = convert_as_written(checker, vectors[1].at[c], type);
    return result;
}

static Vector check_bitcast(Checker *checker, const Expr *call)
{
    const Expr *const name = call->operands.items[0];
    int channels = 1;
    const Type *const type =
        name->kind == EXPR_NAME ? type_in(checker->spec, name->text, &channels) : NULL;
    Vector result = check_expression(checker, call->operands.items[1]);
    if (!type || channels > 1 || type->class == CLASS_BOOL) {
        report(checker->diagnostics, name->span,
               "expected the name of an integer or real type, without channels");
        advise(checker->diagnostics, "the form is bitcast(uint32, x)");
        return failed;
    }
    for (int c = 0; c < result.channels; c++) {
        const Value *const value = in_nominal_width(checker, settle(checker, result.at[c]));
        if (value->type->bytes != type->bytes || value->type->class == CLASS_BOOL) {
            report(checker->diagnostics, call->head,
                   "'bitcast' needs a number of %d bits for %s, but this is %s", 8 * type->bytes,
                   type->name, value->type->name);
            advise(checker->diagnostics, "convert it first, as in bitcast(%s, %s(x))", type->name,
                   unsigned_of_size(type->bytes)->name);
            return failed;
        }
        result.at[c] = is_number(type) && is_number(value->type)
                           ? sealed(checker, convert(checker, value, type))
                           : new_compound(checker, VALUE_BITCAST, type, &value, 1);
    }
    return above_suspicion(checker, result);
}

static Vector check_dot(Checker *checker, const Expr *call)
{
    Vector factors[2];
    for (int k = 0; k < COUNT_OF(factors); k++)
        factors[k] = check_expression(checker, call->operands.items[k]);
    const int channels = broadcast_channels(checker, factors, COUNT_OF(factors), call->head);
    const Value *total = NULL;
    for (int c = 0; c < channels && (c == 0 || total); c++) {
        const Value *const product = apply_binary(checker, &operators[OP_MUL], factors[0].at[c],
                                                  factors[1].at[c], call->head);
        total = c == 0 ? product
                       : apply_binary(checker, &operators[OP_ADD], total, product, call->head);
    }
    /* The channels may share their parts, which nested calls would multiply. */
    return named(checker, "dot", scalar(total), SMALL_PRODUCT * MOST_CHANNELS);
}

/* As a tree, which stays shallow for any number of arguments. */
static const Value *extreme_of(Checker *checker, const Expr *call, const Value *const *values,
                               int count)
{
    if (count == 1)
        return values[0];
    const int half = (count + 1) / 2;
    const Value *const pair[MOST_OPERANDS] = {
        extreme_of(checker, call, values, half),
        extreme_of(checker, call, values + half, count - half)};
    return apply_function(checker, find_function(call->text), pair, call->head);
}

static Vector check_extreme(Checker *checker, const Expr *call)
{
    const int count = call->operands.count;
    Vector *const arguments = NEW_ARRAY(checker->arena, Vector, count);
    const Value **const values = NEW_ARRAY(checker->arena, const Value *, count);
    for (int k = 0; k < count; k++)
        arguments[k] = check_expression(checker, call->operands.items[k]);
    Vector result = {.channels = broadcast_channels(checker, arguments, count, call->head)};
    for (int c = 0; c < result.channels; c++) {
        bool are_bools = true;
        for (int k = 0; k < count; k++) {
            values[k] = arguments[k].at[c];
            are_bools &= values[k]->type->class == CLASS_BOOL;
        }
        result.at[c] = are_bools || unify(checker, values, count, false, call->head)
                           ? extreme_of(checker, call, values, count)
                           : NULL;
        if (!result.at[c])
            return failed;
    }
    return above_suspicion(checker, result);
}

static Vector check_draw(Checker *checker, const Expr *call)
{
    Vector result = check_expression(checker, call->operands.items[0]);
    const Value *const number = number_of_element(checker, call->span);
    for (int c = 0; c < result.channels; c++) {
        result.at[c] =
            number ? apply_function(checker, find_function("random"),
                                    (const Value *[]){result.at[c], number, NULL}, call->head)
                   : NULL;
        if (!result.at[c])
            return failed;
    }
    return result;
}

static bool starts_with_counter(const Checker *checker, const Expr *call)
{
    const Expr *const first = has_loops_form(call) ? call->operands.items[0] : NULL;
    return first && first->kind == EXPR_NAME &&
           (call->operands.count == 1 + LOOP_ARGUMENTS ||
            !is_one_of(first->text, "pi inf nan plane")) &&
           !find_binding(checker, first->text) && !find_symbol(checker, first->text) &&
           !equal(first->text, "i") && !equal(first->text, "j") && !equal(first->text, "true") &&
           !equal(first->text, "false");
}

static Vector check_loop_call(Checker *checker, const Expr *call)
{
    const char *const name = call->text;
    if (equal(name, "mean"))
        return above_suspicion(checker, check_mean_loop(checker, call));
    if (equal(name, "median"))
        return above_suspicion(checker, check_median_loop(checker, call));
    if (starts_with(name, "arg"))
        return above_suspicion(checker, check_winner_loop(checker, call));
    Nest nest = {call,
                 equal(name, "sum")           ? FOLD_SUM
                 : equal(name, "prod")        ? FOLD_PROD
                 : is_one_of(name, "min all") ? FOLD_MIN
                                              : FOLD_MAX,
                 .of_truths = is_one_of(name, "any all")};
    const Vector result = check_nest(checker, &nest);
    return nest.of_truths ? above_suspicion(checker, result) : result;
}

/* Only for the prelude: a[i][k] or a[0][k], at a `k` that the caller keeps inside. */
static Vector check_in_row(Checker *checker, const Expr *call)
{
    const Array *const array = expect_array(checker, call->operands.items[0]);
    const Value *const col = as_index(checker, check_expression(checker, call->operands.items[1]),
                                      call->span, "an index");
    return array && col ? above_suspicion(checker, read_in_own_row(checker, array, col, call->span))
                        : failed;
}

static Vector report_unknown_function(Checker *checker, const Expr *call)
{
    Diagnostics *const diagnostics = checker->diagnostics;
    const Symbol *const symbol = find_symbol(checker, call->text);
    if (is_ambiguous_type(call->text)) {
        report_unknown_type(diagnostics, call->head, call->text);
        return failed;
    }
    if (equal(call->text, "sat")) {
        report(diagnostics, call->head,
               "'sat' must be the whole right side of a '=' into an integer array");
        advise(diagnostics, "elsewhere, write clamp(rint(x), low, high)");
        return failed;
    }
    report(diagnostics, call->head, "unknown function '%s'", call->text);
    if (!takes_advice(diagnostics))
        return failed;
    if (symbol && symbol->array)
        advise(diagnostics, "index an array with square brackets: %s[i][j]", call->text);
    else
        advise_on_unknown_function(diagnostics, checker->spec, call);
    return failed;
}

Vector check_builtin(Checker *checker, const Expr *call)
{
    const char *const name = call->text;
    const bool is_extreme = equal(name, "min") || equal(name, "max");
    if (is_one_of(name, "sum prod any all mean median argmin argmax"))
        return has_loops_form(call) || expect_arguments(checker, call, 1 + LOOP_ARGUMENTS)
                   ? check_loop_call(checker, call)
                   : failed;
    if (is_extreme && starts_with_counter(checker, call) &&
        is_one_of(call->operands.items[0]->text, "pi inf nan")) {
        warn(checker->diagnostics, call->operands.items[0]->span,
             "as the first of four arguments, this is a loop's counter");
        advise(checker->diagnostics,
               "put another argument first, or give the counter another name");
    }
    if (is_extreme && starts_with_counter(checker, call))
        return check_loop_call(checker, call);
    if (is_extreme && call->operands.count > 2)
        return check_extreme(checker, call);
    if (equal(name, "dot"))
        return expect_arguments(checker, call, 2) ? check_dot(checker, call) : failed;
    if (equal(name, "bitcast"))
        return expect_arguments(checker, call, 2) ? check_bitcast(checker, call) : failed;
    if (equal(name, "random") && call->operands.count == 1)
        return above_suspicion(checker, check_draw(checker, call));
    if (equal(name, "random"))
        return expect_arguments(checker, call, 2)
                   ? above_suspicion(checker, check_channelwise(checker, call, find_function(name)))
                   : failed;
    const Function *const function = find_function(name);
    if (function || equal(name, "where"))
        return expect_arguments(checker, call, function ? function->arity : 3)
                   ? check_channelwise(checker, call, function)
                   : failed;
    if (equal(name, "vec"))
        return check_vec(checker, call);
    Scope scope = SCOPE_NONE;
    const ReductionKind *const kind = find_reduction(name, &scope);
    if (kind)
        return expect_arguments(checker, call, 1) ? check_reduction(checker, call, scope, kind)
                                                  : failed;
    const OrderKind *const order = find_order_kind(name, &scope);
    if (order)
        return expect_arguments(checker, call, order->arguments)
                   ? above_suspicion(checker, check_ordering(checker, call, scope, order))
                   : failed;
    if (equal(name, "in_row") && checker->frame->definition &&
        checker->frame->definition->is_built_in)
        return check_in_row(checker, call);
    int channels = 1;
    const Type *const type = type_in(checker->spec, name, &channels);
    if (type && !checker->program->op->name && !find_type(name, &(int){0})) {
        report(checker->diagnostics, call->head, "a constant is the same for all types");
        advise(checker->diagnostics, "convert it where it is used");
        return failed;
    }
    if (type)
        return expect_arguments(checker, call, 1) ? check_conversion(checker, call, type, channels)
                                                  : failed;
    return report_unknown_function(checker, call);
}
