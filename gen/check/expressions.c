/* From an expression's syntax to its values, one for each channel. */
#include <math.h>

#include "check/advice.h"
#include "check/checker.h"
#include "read/names.h"

static const Vector failed = {0};

int broadcast_channels(Checker *checker, Vector *vectors, int count, Span span)
{
    int channels = 1;
    for (int k = 0; k < count; k++) {
        if (vectors[k].channels == 0)
            return 0;
        if (vectors[k].channels > 1 && channels > 1 && vectors[k].channels != channels) {
            report(checker->diagnostics, span, "a value of %d channels meets one of %d", channels,
                   vectors[k].channels);
            advise(checker->diagnostics,
                   "pick channels with .r, .g, .b and .a, and join them with vec(...)");
            return 0;
        }
        channels = vectors[k].channels > channels ? vectors[k].channels : channels;
    }
    for (int k = 0; k < count; k++)
        for (int c = vectors[k].channels; c < channels; c++)
            vectors[k].at[c] = vectors[k].at[0];
    return channels;
}

bool declare_local(Checker *checker, const Expr *name, Vector value)
{
    if (map_get(&checker->spec->symbol_by_name, name->text) ||
        map_get(&checker->locals, name->text)) {
        const bool is_local = map_get(&checker->locals, name->text) != NULL;
        report(checker->diagnostics, name->span, "'%s' is already %s", name->text,
               is_local ? "a local of this op" : "declared in the spec");
        advise(checker->diagnostics,
               "a local cannot be assigned again or hide another name: choose a new one");
        return false;
    }
    const bool is_valid =
        check_name(checker->diagnostics, checker->spec->reserved, name->text, name->span);
    Vector *const local = NEW(checker->arena, Vector);
    *local = is_valid ? value : failed;
    map_put(&checker->locals, name->text, local);
    return is_valid;
}

void report_unknown_name(Checker *checker, const Expr *name)
{
    Diagnostics *const diagnostics = checker->diagnostics;
    report(diagnostics, name->span, "unknown name '%s'", name->text);
    if (!takes_advice(diagnostics))
        return;
    Suggestion suggestion = {.word = name->text};
    FOR_EACH (Local, local, checker->program->locals)
        suggestion_offer(&suggestion, local->name);
    FOR_EACH (Symbol, symbol, checker->spec->symbols)
        suggestion_offer(&suggestion, symbol->name);
    if (find_function(name->text))
        advise(diagnostics, "'%s' is a function: write %s(...)", name->text, name->text);
    else if (is_one_of(name->text, "m_pi pi"))
        advise(diagnostics, "did you mean 'pi'?");
    else if (!advise_suggestion(diagnostics, &suggestion))
        advise(
            diagnostics,
            "declare it under 'arrays' or 'params', or with 'let'; the row and column are i and j");
}

static Vector check_symbol(Checker *checker, const Symbol *symbol, Span span)
{
    if (symbol->array)
        return read_bare(checker, symbol->array, span);
    if (symbol->size)
        return scalar(read_named_size(checker, symbol->size, span));
    if (!symbol->param)
        return failed;
    const Type *const type = symbol->param->type;
    Value *const value = new_value(checker, VALUE_PARAM, is_half(type) ? promoted(type) : type);
    value->param = symbol->param;
    return scalar(convert(checker, value, type)); /* a half arrives as a float, and is rounded */
}

static Vector check_name_use(Checker *checker, const Expr *name)
{
    const char *const text = name->text;
    if (equal(text, "i") || equal(text, "j"))
        return scalar(read_axis(checker, *text == 'i' ? ROWS : COLS, name->span));
    const Vector *const local = map_get(&checker->locals, text);
    if (local)
        return *local;
    const Symbol *const symbol = map_get(&checker->spec->symbol_by_name, text);
    if (symbol)
        return check_symbol(checker, symbol, name->span);
    if (equal(text, "true") || equal(text, "false"))
        return scalar(integer_constant(checker, &types[TYPE_BOOL], *text == 't'));
    if (equal(text, "pi") || equal(text, "inf") || equal(text, "nan"))
        return scalar(real_literal(checker, *text == 'p'   ? 3.14159265358979323846
                                            : *text == 'i' ? INFINITY
                                                           : NAN));
    report_unknown_name(checker, name);
    return failed;
}

static Vector check_number(Checker *checker, const Number *number)
{
    if (!number->is_real)
        return scalar(integer_literal(checker, number->integer, number->has_suffix));
    return scalar(number->has_suffix ? real_constant(checker, &types[TYPE_FLOAT32], number->real)
                                     : real_literal(checker, number->real));
}

/* An operator, a condition, or a call of `function`, channel by channel. */
static Vector check_channelwise(Checker *checker, const Expr *expr, const Function *function)
{
    Vector operands[3] = {0};
    for (int k = 0; k < expr->operands.count; k++)
        operands[k] = check_expression(checker, expr->operands.items[k]);
    Vector result = {.channels =
                         broadcast_channels(checker, operands, expr->operands.count, expr->head)};
    for (int c = 0; c < result.channels; c++) {
        const Value *const values[] = {operands[0].at[c], operands[1].at[c], operands[2].at[c]};
        if (function)
            result.at[c] = apply_function(checker, function, values, expr->head);
        else if (expr->kind == EXPR_UNARY)
            result.at[c] = apply_unary(checker, expr->op, values[0], expr->head);
        else if (expr->kind == EXPR_BINARY)
            result.at[c] = apply_binary(checker, expr->op, values[0], values[1], expr->head);
        else
            result.at[c] = apply_select(checker, values, expr->head);
        if (!result.at[c])
            return failed;
    }
    return result;
}

static Vector check_binary(Checker *checker, const Expr *expr)
{
    const Expr *const left = expr->operands.items[0];
    if (expr->op->class != ORDERING || left->kind != EXPR_BINARY || left->op->class != ORDERING ||
        left->is_parenthesised)
        return check_channelwise(checker, expr, NULL);
    report(checker->diagnostics, expr->head,
           "comparisons do not chain: this one would compare a bool");
    if (takes_advice(checker->diagnostics))
        advise(checker->diagnostics, "write %s && %s %s %s", expression_text(checker->arena, left),
               expression_text(checker->arena, left->operands.items[1]), expr->op->symbol,
               expression_text(checker->arena, expr->operands.items[1]));
    return failed;
}

static bool expect_arguments(Checker *checker, const Expr *call, int count)
{
    if (call->operands.count == count)
        return true;
    report(checker->diagnostics, call->head, "'%s' takes %d argument%s, but has %d", call->text,
           count, count == 1 ? "" : "s", call->operands.count);
    if (is_one_of(call->text, "sum min max"))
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
        result.at[c] = convert(checker, vectors[1].at[c], type);
    return result;
}

static Vector check_vec(Checker *checker, const Expr *call)
{
    Vector result = {.channels = call->operands.count};
    if (result.channels < 2 || result.channels > MOST_CHANNELS) {
        report(checker->diagnostics, call->head, "'vec' takes 2, 3 or 4 arguments, but has %d",
               result.channels);
        return failed;
    }
    bool is_whole = true;
    bool needs_one_type = false;
    for (int c = 0; c < result.channels; c++) {
        const Vector part = check_expression(checker, call->operands.items[c]);
        if (part.channels > 1)
            report(checker->diagnostics, call->operands.items[c]->span,
                   "'vec' takes scalars, but this has %d channels", part.channels);
        result.at[c] = part.at[0];
        is_whole &= part.channels == 1;
    }
    for (int c = 1; is_whole && c < result.channels; c++) {
        const Value *const first = result.at[0];
        const Value *const value = result.at[c];
        needs_one_type |= value->is_literal != first->is_literal ||
                          (!value->is_literal && value->type != first->type);
    }
    if (!is_whole ||
        (needs_one_type && !unify(checker, result.at, result.channels, false, call->head)))
        return failed;
    /* Literals stay open, and are all real if one is. */
    for (int c = 0; c < result.channels; c++)
        for (int other = 0; other < result.channels; other++)
            if (is_real(result.at[other]->type) && !is_real(result.at[c]->type))
                result.at[c] = real_literal(checker, (double)result.at[c]->range.low);
    return result;
}

static Vector report_unknown_function(Checker *checker, const Expr *call)
{
    Diagnostics *const diagnostics = checker->diagnostics;
    const Symbol *const symbol = map_get(&checker->spec->symbol_by_name, call->text);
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
        advise_on_unknown_function(diagnostics, call);
    return failed;
}

static Vector check_call(Checker *checker, const Expr *call)
{
    const char *const name = call->text;
    if (equal(name, "sum") ||
        (call->operands.count == 4 && (equal(name, "min") || equal(name, "max"))))
        return expect_arguments(checker, call, 4) ? check_loop(checker, call,
                                                               *name == 's'         ? FOLD_SUM
                                                               : equal(name, "min") ? FOLD_MIN
                                                                                    : FOLD_MAX)
                                                  : failed;
    const Function *const function = find_function(name);
    if (function || equal(name, "where"))
        return expect_arguments(checker, call, function ? function->arity : 3)
                   ? check_channelwise(checker, call, function)
                   : failed;
    if (equal(name, "vec"))
        return check_vec(checker, call);
    Scope scope = SCOPE_NONE;
    Fold fold = FOLD_SUM;
    if (find_reduction(name, &scope, &fold))
        return expect_arguments(checker, call, 1) ? check_reduction(checker, call, scope, fold)
                                                  : failed;
    int channels = 1;
    const Type *const type = find_type(name, &channels);
    if (type)
        return expect_arguments(checker, call, 1) ? check_conversion(checker, call, type, channels)
                                                  : failed;
    return report_unknown_function(checker, call);
}

int find_channel(Checker *checker, const Expr *member, int channels)
{
    static const char names[] = "rgbaxyzw";
    const char *const found = member->text[1] ? NULL : strchr(names, *member->text);
    const int channel = found ? (int)(found - names) % MOST_CHANNELS : -1;
    if (!found) {
        report(checker->diagnostics, member->head, "unknown member '%s'", member->text);
        advise(checker->diagnostics,
               "an array has .rows and .cols, and channels are .r .g .b .a or .x .y .z .w");
    } else if (channels == 1) {
        report(checker->diagnostics, member->head, "this value is a scalar, and has no channels");
        advise(checker->diagnostics,
               "declare the array with 'channels: 3', or with a type such as uchar3");
    } else if (channel >= channels) {
        report(checker->diagnostics, member->head,
               "'.%s' is channel %d, but this value has only %d", member->text, channel, channels);
    } else {
        return channel;
    }
    return -1;
}

static Vector check_member(Checker *checker, const Expr *member)
{
    const Expr *const owner = member->operands.items[0];
    if (equal(member->text, "rows") || equal(member->text, "cols")) {
        const Array *const array = expect_array(checker, owner);
        return array ? scalar(read_size_of(checker, array, *member->text == 'r' ? ROWS : COLS,
                                           member->span))
                     : failed;
    }
    const Vector vector = check_expression(checker, owner);
    const int channel = vector.channels ? find_channel(checker, member, vector.channels) : -1;
    return channel < 0 ? failed : scalar(vector.at[channel]);
}

static Vector check_form(Checker *checker, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_NUMBER:
        return check_number(checker, &expr->number);
    case EXPR_NAME:
        return check_name_use(checker, expr);
    case EXPR_BINARY:
        return check_binary(checker, expr);
    case EXPR_CALL:
        return check_call(checker, expr);
    case EXPR_INDEX:
        return read_axised(checker, expr);
    case EXPR_MEMBER:
        return check_member(checker, expr);
    default:
        return check_channelwise(checker, expr, NULL);
    }
}

Vector check_expression(Checker *checker, const Expr *expr)
{
    Operands *const siblings = checker->operands_so_far;
    Operands operands = {0};
    checker->operands_so_far = &operands;
    Vector result = check_form(checker, expr);
    checker->operands_so_far = siblings;
    if (result.channels && !checker->diagnostics->error_count)
        result.suspects = find_suspects(checker, expr, &operands, &result);
    if (siblings && siblings->count < COUNT_OF(siblings->at))
        siblings->at[siblings->count++] = result;
    return result;
}

const char *text_of(Checker *checker, const Expr *expr)
{
    return takes_advice(checker->diagnostics) ? expression_text(checker->arena, expr) : "";
}
