/* Calls of ops. The callee has been checked on its own, and the call only says what takes the place
 * of its arrays and params. */
#include "check/op_checker.h"

static const Stmt *argument_for(const Stmt *call, const char *name)
{
    FOR_EACH (Stmt, argument, call->arguments) {
        if (equal(argument->target->text, name))
            return argument;
    }
    return NULL;
}

static const Symbol *symbol_in(const OpChecker *whole, const Expr *expr)
{
    return expr->kind == EXPR_NAME ? map_get(&whole->spec->symbol_by_name, expr->text) : NULL;
}

/* NULL if the argument is no array. */
static const Array *array_for(const OpChecker *whole, const Stmt *call, const Array *own)
{
    const Stmt *const argument = argument_for(call, own->name);
    const Symbol *const symbol = argument ? symbol_in(whole, argument->value) : NULL;
    return !argument ? own : symbol ? symbol->array : NULL;
}

/* ---- The names that the caller takes ---- */

static void take_arrays(OpChecker *whole, const Stmt *call, Arrays *own, Arrays callees)
{
    FOR_EACH (const Array, array, callees) {
        if (array_for(whole, call, array))
            add_once(whole->arena, own, array_for(whole, call, array));
    }
}

static void take_param(OpChecker *whole, const Param *param)
{
    FOR_EACH (const Param, taken, whole->routine->params) {
        if (taken == param)
            return;
    }
    PUSH(whole->arena, whole->routine->params, param);
}

/* Past a limit, each further name would take longer than the one before. */
static bool has_room_for_names(const Routine *routine)
{
    return routine->arrays.count <= MOST_ARRAYS + MOST_TEMPORARIES &&
           routine->params.count <= MOST_PARAMS;
}

void take_callees_names(OpChecker *whole, Stmts statements)
{
    Routine *const routine = whole->routine;
    FOR_EACH (Stmt, statement, statements) {
        take_callees_names(whole, statement->body);
        take_callees_names(whole, statement->otherwise);
        const Routine *const callee =
            statement->kind == STMT_CALL ? map_get(whole->routines, statement->target->text) : NULL;
        if (!callee || !callee->is_sound || !has_room_for_names(routine))
            continue;
        take_arrays(whole, statement, &routine->arrays, callee->arrays);
        take_arrays(whole, statement, &routine->stored, callee->stored);
        take_arrays(whole, statement, &routine->collected, callee->collected);
        take_arrays(whole, statement, &routine->crossed, callee->crossed);
        routine->type_names |= callee->type_names;
        take_arrays(whole, statement, &routine->unsized, callee->unsized);
        FOR_EACH (const Param, param, callee->params) {
            if (!argument_for(statement, param->name))
                take_param(whole, param);
        }
    }
}

/* ---- The call ---- */

static void report_unknown_op(OpChecker *whole, const Expr *name)
{
    Diagnostics *const diagnostics = whole->diagnostics;
    report(diagnostics, name->span, "unknown op '%s'", name->text);
    Suggestion suggestion = {.word = name->text};
    for (int k = 0; takes_advice(diagnostics) && k < whole->spec->ops.count; k++)
        suggestion_offer(&suggestion, whole->spec->ops.items[k]->name);
    if (map_get(&whole->spec->definitions, name->text))
        advise(diagnostics, "'%s' is a function: store its value, as in 'c = %s(...)'", name->text,
               name->text);
    else if (equal(name->text, "repeat"))
        advise(diagnostics,
               "a repeat needs a count: repeat (10) { ... }, or repeat (t, 10) { ... }");
    else
        advise_suggestion(diagnostics, &suggestion);
}

static bool check_argument_names(OpChecker *whole, const Stmt *call, const Routine *callee)
{
    Text names = {.arena = whole->arena};
    Map unused = {.arena = whole->arena};
    FOR_EACH (const Array, array, callee->arrays) {
        text_add_item(&names, ", ", array->name);
        map_put(&unused, array->name, array);
    }
    FOR_EACH (const Param, param, callee->params) {
        text_add_item(&names, ", ", param->name);
        map_put(&unused, param->name, param);
    }
    FOR_EACH (Stmt, argument, call->arguments) {
        const char *const name = argument->target->text;
        if (map_get(&unused, name)) {
            map_put(&unused, name, NULL);
        } else if (argument_for(call, name) != argument) {
            report(whole->diagnostics, argument->span, "'%s' is given twice", name);
            return false;
        } else {
            report(whole->diagnostics, argument->span, "the op '%s' has no array or param '%s'",
                   callee->op->name, name);
            advise(whole->diagnostics, "it takes %s", text_string(&names));
            return false;
        }
    }
    return true;
}

static const char *describe_element(Arena *arena, const Type *type, int channels)
{
    return channels > 1 ? format(arena, "%s with %d channels", type->name, channels) : type->name;
}

static bool can_have_sizes_of(const Array *given, const Array *own)
{
    FOR_EACH_AXIS (d) {
        const Size *const size = size_in(given, d);
        const Size *const wanted = size_in(own, d);
        if (is_lengths(size) != is_lengths(wanted) ||
            (size->kind == SIZE_FIXED && wanted->kind == SIZE_FIXED && size != wanted))
            return false;
    }
    return true;
}

static void check_array_argument(OpChecker *whole, const Stmt *argument, const Array *own,
                                 const Array *given)
{
    Arena *const arena = whole->arena;
    const Span span = argument->value->span;
    if (!given) {
        report(whole->diagnostics, span,
               "'%s' is an array, so only an array's name can take its place", own->name);
        advise(whole->diagnostics, "store the value to a temporary first");
    } else if (given->type != own->type || given->channels != own->channels) {
        report(whole->diagnostics, span, "'%s' is %s, but '%s' is %s", given->name,
               describe_element(arena, given->type, given->channels), own->name,
               describe_element(arena, own->type, own->channels));
    } else if (!can_have_sizes_of(given, own)) {
        report(whole->diagnostics, span, "%s, but %s",
               describe_shape(arena, given->name, domain_of(given)),
               describe_shape(arena, own->name, domain_of(own)));
    }
}

static const Table *check_table_argument(OpChecker *whole, const Stmt *argument, const Param *own)
{
    const Table *const table = table_of(symbol_in(whole, argument->value));
    const Table *const model = own->table;
    if (table && table->rank == model->rank && table->channels == model->channels &&
        !memcmp(table->sizes, model->sizes, (size_t)table->rank * sizeof *table->sizes) &&
        (table->param ? table->param->type == own->type
                      : is_real(own->type) || !is_real(table->scalars->type)))
        return table;
    report(whole->diagnostics, argument->value->span,
           "only a param or a constant of the same dimensions and type can take the place of '%s'",
           own->name);
    return NULL;
}

static HostValue value_for(OpChecker *whole, const Stmt *call, const Param *param)
{
    const Stmt *const argument = argument_for(call, param->name);
    HostValue value = {0};
    if (argument && param->table && param->table->rank) {
        value.table = check_table_argument(whole, argument, param);
    } else if (argument) {
        add_part_for_value(whole, &(Wanted){argument, param, .result = &value});
    } else if (param->table) {
        value.table = param->table;
    } else {
        Value *const same = make_value(whole->arena, VALUE_PARAM, param->type);
        same->param = param;
        value.plain = same;
    }
    return value;
}

void check_call_of_op(OpChecker *whole, const Stmt *call)
{
    Routine *const callee = map_get(whole->routines, call->target->text);
    whole->stores = true;
    if (!map_get(&whole->spec->op_by_name, call->target->text))
        report_unknown_op(whole, call->target);
    if (!callee || !callee->is_sound || !check_argument_names(whole, call, callee))
        return;
    Action action = {ACTION_CALL, call, .callee = callee,
                     .arrays = NEW_ARRAY(whole->arena, const Array *, callee->arrays.count),
                     .arguments = NEW_ARRAY(whole->arena, HostValue, callee->params.count)};
    for (int k = 0; k < callee->arrays.count; k++) {
        const Array *const own = callee->arrays.items[k];
        action.arrays[k] = array_for(whole, call, own);
        if (action.arrays[k] != own)
            check_array_argument(whole, argument_for(call, own->name), own, action.arrays[k]);
    }
    for (int k = 0; k < callee->params.count; k++)
        action.arguments[k] = value_for(whole, call, callee->params.items[k]);
    whole->budget->spent += callee->arrays.count + callee->params.count;
    callee->is_called = true;
    add_action(whole, action);
}
