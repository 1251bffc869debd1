/* Calls of the spec's own functions. Each is checked anew, with its own types, and pasted in. One
 * that repeats an earlier call takes that one's result, as the stages of a stencil's pipeline do.
 */
#include "check/checker.h"

enum { SMALL_ARGUMENT = 12, SMALL_RESULT = 4, CALLS_COMPARED = 8 };

static const Vector failed = {0};

typedef struct EarlierCall {
    const Binding *parameters;
    const Index *forms; /* of the scalar integers among them */
    const OpenBlock *block;
    Vector result;
    int own_axis_uses[AXES];
    const struct EarlierCall *previous;
} EarlierCall;

/* An array or a table is passed by its name. */
static Binding check_argument(Checker *checker, const Expr *parameter, const Expr *argument)
{
    const Symbol *const symbol =
        argument->kind == EXPR_NAME ? find_symbol(checker, argument->text) : NULL;
    const Table *const table = table_of(symbol);
    if (symbol && (symbol->array || (table && table->rank > 0)))
        return (Binding){BOUND_BY_CALL, parameter->text, .symbol = symbol};
    return (Binding){BOUND_BY_CALL, parameter->text, .value = check_expression(checker, argument)};
}

static bool has_form(const Binding *parameter)
{
    return parameter->value.channels == 1 && !is_real(type_of(&parameter->value));
}

static bool is_same_argument(const EarlierCall *a, const EarlierCall *b, int k)
{
    const Binding *const first = &a->parameters[k];
    const Binding *const second = &b->parameters[k];
    bool is_same =
        first->symbol == second->symbol && first->value.channels == second->value.channels;
    for (int c = 0; is_same && c < first->value.channels; c++) {
        const Value *const one = first->value.at[c];
        const Value *const other = second->value.at[c];
        is_same =
            one->type == other->type && one->is_literal == other->is_literal &&
            one->traits == other->traits &&
            (one->kind == VALUE_CONSTANT) == (other->kind == VALUE_CONSTANT) &&
            (has_form(first) ? same_index(&a->forms[k], &b->forms[k]) : same_value(one, other));
    }
    return is_same;
}

static const EarlierCall *find_same_call(const EarlierCall *call, int count)
{
    const EarlierCall *earlier = call->previous;
    for (int tried = 0; earlier && tried < CALLS_COMPARED; tried++, earlier = earlier->previous) {
        int same = 0;
        while (!earlier->block->is_closed && same < count && is_same_argument(call, earlier, same))
            same++;
        if (!earlier->block->is_closed && same == count)
            return earlier;
    }
    return NULL;
}

/* Sets the call's forms. Calls that are the same have the same key. */
static const char *key_for(Checker *checker, const Expr *expr, EarlierCall *call)
{
    Index *const forms = NEW_ARRAY(checker->arena, Index, expr->operands.count);
    Text key = {.arena = checker->arena};
    text_add(&key, expr->text);
    for (int k = 0; k < expr->operands.count; k++) {
        if (!has_form(&call->parameters[k]))
            continue;
        forms[k] = normal_form(checker->arena, call->parameters[k].value.at[0], ROWS);
        text_printf(&key, " %lld", (long long)forms[k].offset.constant);
    }
    call->forms = forms;
    return text_string(&key);
}

Vector paste_call(Checker *checker, const Expr *call, const Definition *definition,
                  const Binding *parameters)
{
    Frame *const caller = checker->frame;
    CallSite *const site = NEW(checker->arena, CallSite);
    *site = (CallSite){call->span, call->text, checker->diagnostics->call};
    Frame frame = {definition, .bindings = {.arena = checker->arena}, .parameters = parameters};
    checker->frame = &frame;
    checker->diagnostics->call = site;
    for (int k = 0; k < call->operands.count; k++) {
        Binding parameter = parameters[k];
        parameter.value = named(checker, parameter.name, parameter.value, SMALL_ARGUMENT);
        add_binding(checker, parameter);
        spend(checker);
    }
    const Vector result = named(checker, call->text, check_function_body(checker), SMALL_RESULT);
    checker->diagnostics->call = site->outer;
    checker->frame = caller;
    return result;
}

static Vector result_of(Checker *checker, const Expr *expr, const Definition *definition,
                        const Binding *parameters)
{
    EarlierCall call = {parameters, .block = checker->block};
    const char *const key = key_for(checker, expr, &call);
    call.previous = map_get(&checker->earlier_calls, key);
    const EarlierCall *const same = find_same_call(&call, expr->operands.count);
    FOR_EACH_AXIS (d)
        call.own_axis_uses[d] = checker->own_axis_uses[d] += same && same->own_axis_uses[d];
    if (same)
        return same->result;

    const int earlier_reductions = checker->program->reductions.count;
    call.result = paste_or_share(checker, expr, definition, parameters);
    FOR_EACH_AXIS (d)
        call.own_axis_uses[d] = checker->own_axis_uses[d] - call.own_axis_uses[d];
    /* A call that holds a reduction is not allowed everywhere. */
    if (call.result.channels && checker->program->reductions.count == earlier_reductions)
        map_put(&checker->earlier_calls, key,
                memcpy(NEW(checker->arena, EarlierCall), &call, sizeof call));
    return call.result;
}

Vector check_call(Checker *checker, const Expr *call, const Definition *definition)
{
    const int count = call->operands.count;
    if (!definition->is_sound || !expect_arguments(checker, call, definition->head->operands.count))
        return failed;
    Operands *const operands = checker->operands_so_far;
    operands->are_spent = true;
    checker->operands_so_far = NULL;
    Binding *const parameters = NEW_ARRAY(checker->arena, Binding, count);
    bool is_whole = true;
    for (int k = 0; k < count; k++) {
        parameters[k] =
            check_argument(checker, definition->head->operands.items[k], call->operands.items[k]);
        is_whole &= parameters[k].symbol || parameters[k].value.channels;
    }
    const Vector result = is_whole ? result_of(checker, call, definition, parameters) : failed;
    checker->operands_so_far = operands;
    return result;
}
