/* Calls of the spec's own functions. Each is checked with the types, shapes and ranges of its own
 * arguments. One that repeats an earlier call is not checked again, or the stages of a stencil's
 * pipeline would multiply. */
#include "check/checker.h"

enum { CALLS_COMPARED = 8 };

static const Vector failed = {0};

typedef struct EarlierCall {
    const Binding *arguments, *parameters;
    const Index *forms; /* of the scalar integers among the arguments */
    const OpenBlock *block;
    const Call *call;
    Vector result;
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

static bool is_same_argument(Checker *checker, const EarlierCall *later, const EarlierCall *earlier,
                             int k)
{
    const Binding *const first = &later->arguments[k];
    const Binding *const second = &earlier->arguments[k];
    bool is_same =
        first->symbol == second->symbol && first->value.channels == second->value.channels;
    for (int c = 0; is_same && c < first->value.channels; c++) {
        const Value *const one = first->value.at[c];
        const Value *const other = second->value.at[c];
        const Range wanted = range_of_parameter(checker, one);
        const Range known = earlier->parameters[k].value.at[c]->range;
        is_same = one->type == other->type && one->is_literal == other->is_literal &&
                  one->traits == other->traits && !one->exact == !other->exact &&
                  (one->kind == VALUE_CONSTANT) == (other->kind == VALUE_CONSTANT) &&
                  wanted.low >= known.low && wanted.high <= known.high &&
                  (has_form(first) ? same_index(&later->forms[k], &earlier->forms[k])
                                   : same_value(one, other));
    }
    return is_same;
}

static bool is_in_scope(const OpenBlock *block)
{
    while (block->is_closed && block->is_call)
        block = block->outer;
    return !block->is_closed;
}

static const EarlierCall *find_same_call(Checker *checker, const EarlierCall *call, int count)
{
    const EarlierCall *earlier = call->previous;
    for (int tried = 0; earlier && tried < CALLS_COMPARED; tried++, earlier = earlier->previous) {
        int same = 0;
        while (same < count && is_same_argument(checker, call, earlier, same))
            same++;
        if (same == count && is_in_scope(earlier->block))
            return earlier;
    }
    return NULL;
}

/* Sets the call's forms. Calls that are the same have the same key. */
static const char *key_for(Checker *checker, const Expr *expr, EarlierCall *call)
{
    Index *const forms = NEW_ARRAY(checker->arena, Index, expr->operands.count);
    Text key = {.arena = checker->arena};
    text_printf(&key, "%p", (const void *)find_definition(checker, expr->text));
    for (int k = 0; k < expr->operands.count; k++) {
        if (!has_form(&call->arguments[k]))
            continue;
        forms[k] = normal_form(checker->arena, call->arguments[k].value.at[0], ROWS);
        text_printf(&key, " %lld", (long long)forms[k].offset.constant);
    }
    call->forms = forms;
    return text_string(&key);
}

static const char *signature_of(Arena *arena, const char *name, const Expr *expr,
                                const Binding *arguments)
{
    Text text = {.arena = arena};
    text_add(&text, name);
    for (int k = 0; k < expr->operands.count; k++) {
        text_printf(&text, ", %s", arguments[k].symbol ? arguments[k].symbol->name : "");
        for (int c = 0; c < arguments[k].value.channels; c++) {
            const Value *const value = arguments[k].value.at[c];
            if (value->kind == VALUE_CONSTANT)
                text_printf(&text, " %s:%d:%a:%s", value->type->name, value->is_literal,
                            is_real(value->type) ? value->real : 0,
                            wide_text(arena, value->range.low));
            else if (value->is_literal)
                return NULL;
            else
                text_printf(&text, " %s", value->kind == VALUE_PARAM ? value->param->name : "_");
        }
    }
    return text_string(&text);
}

/* Fills in the rest of `made`. */
static void check_anew(Checker *checker, const Expr *expr, const Definition *definition,
                       EarlierCall *made)
{
    Frame *const caller = checker->frame;
    CallSite *const site = NEW(checker->arena, CallSite);
    *site = (CallSite){expr->span, expr->text, checker->diagnostics->call, definition->is_built_in};
    Frame frame = {definition, .bindings.arena = checker->arena, .may_be_left = caller->may_be_left,
                   .parameters = made->arguments};
    const int earlier_orderings = checker->orderings_met;
    checker->frame = &frame;
    checker->diagnostics->call = site;
    Binding *const parameters = NEW_ARRAY(checker->arena, Binding, expr->operands.count);
    for (int k = 0; k < expr->operands.count; k++) {
        parameters[k] = made->arguments[k];
        parameters[k].value = parameter_for(checker, parameters[k].name, parameters[k].value);
        add_binding(checker, parameters[k]);
        spend(checker);
    }
    open_block(checker)->is_call = true;
    made->result = named_as(checker, ORIGIN_RESULT, expr->text, check_function_body(checker));
    Call *const call = NEW(checker->arena, Call);
    *call = (Call){expr->text, checker->program->calls++,
                   signature_of(checker->arena,
                                definition->is_built_in
                                    ? format(checker->arena, "built-in %s", expr->text)
                                    : expr->text,
                                expr, made->arguments),
                   close_block(checker), .channels = made->result.channels};
    if (checker->orderings_met > earlier_orderings) /* whose keys may be among its variables */
        call->signature = NULL;
    memcpy(call->results, made->result.at, sizeof call->results);
    made->call = call;
    made->parameters = parameters;
    checker->diagnostics->call = site->outer;
    checker->frame = caller;
}

static void pass(Checker *checker, Statement *call, const Value *parameter, const Value *argument)
{
    add_statement(checker->arena, &call->body,
                  (Statement){STATEMENT_LET, .source = call->source, .value = argument,
                              .variable = parameter->variable});
}

static void add_call(Checker *checker, const EarlierCall *made, const Binding *arguments, int count)
{
    Statement *const call =
        add_statement(checker->arena, &checker->block->statements,
                      (Statement){STATEMENT_CALL, .source = checker->statement, .call = made->call,
                                  .is_repeat = arguments != made->arguments});
    for (int k = 0; k < count; k++) {
        for (int c = 0; c < arguments[k].value.channels; c++) {
            const Value *const parameter = made->parameters[k].value.at[c];
            if (parameter == made->arguments[k].value.at[c])
                continue;
            pass(checker, call, parameter, arguments[k].value.at[c]);
            if (parameter->exact)
                pass(checker, call, parameter->exact, arguments[k].value.at[c]->exact);
        }
    }
}

static Vector result_of(Checker *checker, const Expr *expr, const Definition *definition,
                        const Binding *arguments)
{
    EarlierCall call = {arguments, .block = checker->block};
    const char *const key = key_for(checker, expr, &call);
    call.previous = map_get(&checker->earlier_calls, key);
    const EarlierCall *made = find_same_call(checker, &call, expr->operands.count);
    if (!made) {
        const int earlier_reductions =
            checker->reductions + checker->orderings_met + checker->draws;
        check_anew(checker, expr, definition, &call);
        made = memcpy(NEW(checker->arena, EarlierCall), &call, sizeof call);
        /* A reduction is not allowed everywhere, and random(seed) depends on where it stands. */
        if (call.result.channels &&
            checker->reductions + checker->orderings_met + checker->draws == earlier_reductions)
            map_put(&checker->earlier_calls, key, made);
    }
    add_call(checker, made, arguments, expr->operands.count);
    return made->result;
}

Vector check_call(Checker *checker, const Expr *call, const Definition *definition)
{
    const int count = call->operands.count;
    if (!definition->is_sound || !expect_arguments(checker, call, definition->head->operands.count))
        return failed;
    Operands *const operands = checker->operands_so_far;
    operands->are_spent = true;
    checker->operands_so_far = NULL;
    Binding *const arguments = NEW_ARRAY(checker->arena, Binding, count);
    bool is_whole = true;
    for (int k = 0; k < count; k++) {
        arguments[k] =
            check_argument(checker, definition->head->operands.items[k], call->operands.items[k]);
        is_whole &= arguments[k].symbol || arguments[k].value.channels;
    }
    const Vector result = is_whole ? result_of(checker, call, definition, arguments) : failed;
    checker->operands_so_far = operands;
    return result;
}
