/* The values that steer an op: counts, conditions and arguments. Each is the same for all elements.
 * Unless it is plain, a part of its own stores it to a 1 x 1 array. */
#include "check/op_checker.h"

static const Vector failed = {0};

static Vector check_argument(Checker *checker, const Expr *expr, const Param *param)
{
    const int channels = param->table ? param->table->channels : 1;
    const Vector given = check_expression(checker, expr);
    if (given.channels > 1 && given.channels != channels) {
        report(checker->diagnostics, expr->span, "this value has %d channels, but '%s' has %d",
               given.channels, param->name, channels);
        return failed;
    }
    Vector result = {.channels = given.channels ? channels : 0};
    for (int c = 0; c < result.channels; c++) /* a half is passed as a float */
        result.at[c] = convert(checker, given.at[given.channels > 1 ? c : 0],
                               is_narrow_real(param->type) ? promoted(param->type) : param->type);
    return result;
}

static void report_variation(Checker *checker, const Wanted *wanted)
{
    const Span span = wanted->source->value->span;
    if (wanted->param) {
        report(checker->diagnostics, span, "'%s' takes one value for all elements, but this varies",
               wanted->param->name);
        advise(checker->diagnostics, "let the called op read an array, and pass one in its place");
        return;
    }
    report(checker->diagnostics, span,
           "a condition around a call, a repeat or a repeat's 'break' must be the same for all "
           "elements");
    advise(checker->diagnostics, "reduce it to 1 x 1, as in all_any(...) or all_max(...) < limit");
}

static bool is_uniform(Checker *checker, const Wanted *wanted, const Value *value)
{
    const Shape *const shape = value->shape;
    bool varies = false;
    FOR_EACH_AXIS (d)
        varies |= shape->extent[d] || shape->index_use[d];
    if (wanted->source->kind == STMT_REPEAT && (varies || checker->reads_met)) {
        report(checker->diagnostics, wanted->source->value->span,
               "a repeat's count is made of constants, params, sizes and outer counters");
        advise(checker->diagnostics, "give it the most that it can be, and end it with 'break'");
        return false;
    }
    if (varies)
        report_variation(checker, wanted);
    return !varies && check_fits(checker, shape, single_element(checker), "");
}

/* What C can be given as it is, or NULL. */
static const Value *plain_form_of(const Value *value)
{
    const Value *const source = value->kind == VALUE_CONVERT ? value->operands[0] : value;
    const bool is_exact = source == value || (is_number(source->type) && is_number(value->type) &&
                                              fits_type(full_range(source->type), value->type));
    return value->kind == VALUE_CONSTANT             ? value
           : source->kind == VALUE_PARAM && is_exact ? source
                                                     : NULL;
}

void check_host_value(Checker *checker, const Wanted *wanted)
{
    const Stmt *const source = checker->statement = wanted->source;
    const Expr *const expr = source->value;
    const Vector values =
        wanted->param ? check_argument(checker, expr, wanted->param)
        : source->kind == STMT_IF
            ? scalar(check_condition(checker, expr))
            : scalar(as_index(checker, check_expression(checker, expr), expr->span, "a count"));
    *wanted->result = (HostValue){0};
    for (int c = 0; c < values.channels; c++)
        if (!values.at[c] || !is_uniform(checker, wanted, values.at[c]))
            return;
    if (values.channels < 1)
        return;
    if (wanted->value)
        *wanted->value = values.at[0];
    wanted->result->plain = values.channels == 1 ? plain_form_of(values.at[0]) : NULL;
    if (wanted->result->plain)
        return;
    const char *const stem = wanted->param ? format(checker->arena, "given_%s", wanted->param->name)
                             : source->kind == STMT_IF ? "condition"
                                                       : "trips";
    Array *const holder =
        new_hidden_array(checker, stem, type_of(&values), values.channels, single_element(checker));
    holder->is_on_host = !checker->reads_met;
    wanted->result->holder = holder;
    store_to_hidden(checker, holder, values, source);
}
