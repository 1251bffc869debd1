/* Declarations and assignments. */
#include "check/checker.h"

static void list_local(Checker *checker, const Stmt *statement, const Vector *vector)
{
    if (checker->frame->definition)
        return;
    Local *const local = NEW(checker->arena, Local);
    *local = (Local){statement->target->text, vector->at[0], vector->channels};
    PUSH(checker->arena, checker->program->locals, local);
}

static Vector first_value(Checker *checker, const Stmt *statement)
{
    return statement->value ? check_expression(checker, statement->value) : (Vector){0};
}

static void check_let(Checker *checker, const Stmt *statement)
{
    const Vector vector =
        named(checker, statement->target->text, first_value(checker, statement), 0);
    declare_local(checker, statement->target, (Binding){BOUND_BY_LET, .value = vector});
    list_local(checker, statement, &vector);
}

static void check_var(Checker *checker, const Stmt *statement)
{
    Vector vector = first_value(checker, statement);
    if (statement->step) {
        declare_local_array(checker, statement, vector);
        return;
    }
    Cell *const cell =
        vector.channels ? declare_var(checker, statement, statement->target->text, &vector) : NULL;
    declare_local(checker, statement->target, (Binding){BOUND_BY_VAR, .cell = cell});
    list_local(checker, statement, &vector);
}

/* ---- Assignments ---- */

static Cell *find_var(Checker *checker, const Expr *element, const Binding *binding)
{
    static const char *const kinds[] = {"local", "", "counter", "parameter"};
    Diagnostics *const diagnostics = checker->diagnostics;
    if (binding->kind == BOUND_BY_VAR && element->kind == EXPR_NAME)
        return binding->cell;
    if (binding->kind == BOUND_BY_VAR && !binding->cell) /* its declaration has had an error */
        return NULL;
    if (element->kind != EXPR_NAME) {
        expect_array(checker, name_in_target(element));
        return NULL;
    }
    report(diagnostics, element->span, "the %s '%s' cannot be assigned%s", kinds[binding->kind],
           binding->name, binding->kind == BOUND_BY_LET ? " again" : "");
    advise(diagnostics, "%s",
           binding->kind == BOUND_BY_LET
               ? "declare it with 'var', or name the new value with another 'let'"
           : binding->kind == BOUND_BY_LOOP ? "use 'break' or 'continue', or a 'while' with a 'var'"
                                            : "copy it to a 'var'");
    return NULL;
}

static const Array *array_in_target(const Checker *checker, const Expr *target)
{
    const Expr *const name = name_in_target(target);
    const Symbol *const symbol = name->kind == EXPR_NAME ? find_symbol(checker, name->text) : NULL;
    return symbol ? symbol->array : NULL;
}

static bool find_destination(Checker *checker, const Expr *target, Destination *destination)
{
    const Expr *const element = element_in_target(target);
    const Expr *const name = name_in_target(target);
    const Binding *const binding =
        name->kind == EXPR_NAME ? find_binding(checker, name->text) : NULL;
    const bool is_local = binding && (!binding->symbol || element == name);
    *destination = (Destination){.channels = {0, 1, 2, 3}};
    Store *const store =
        is_local ? NULL : check_target(checker, element, target->span, destination->indices);
    Cell *const cell = find_local_array(checker, name)
                           ? open_local_element(checker, binding, element, destination)
                       : is_local ? find_var(checker, element, binding)
                       : store    ? &store->cell
                                  : NULL;
    if (!cell)
        return false;
    destination->cell = cell;
    destination->count = cell->channels > 1 || !destination->indices[ROWS].channels
                             ? cell->channels
                             : destination->indices[ROWS].channels;
    if (target == element)
        return true;
    if (is_one_of(target->text, "planes rows cols")) {
        report(checker->diagnostics, target->span, "a size cannot be assigned");
        return false;
    }
    destination->count = find_channels(checker, target, cell->channels, destination->channels);
    int seen = 0;
    for (int k = 0; k < destination->count; k++)
        seen |= 1 << destination->channels[k];
    if (__builtin_popcount((unsigned)seen) == destination->count)
        return destination->count > 0;
    report(checker->diagnostics, target->head, "'.%s' assigns one channel twice", target->text);
    return false;
}

static bool is_saturation(const Checker *checker, const Stmt *statement)
{
    const Expr *const value = statement->value;
    return !*sign_of(statement) && value->kind == EXPR_CALL && equal(value->text, "sat") &&
           value->operands.count == 1 && !map_get(&checker->spec->definitions, "sat");
}

static const Value *to_stored_type(Checker *checker, const Stmt *statement, const Value *value,
                                   const Cell *cell)
{
    const Type *const type = cell->type;
    if (!value)
        return NULL;
    if (is_saturation(checker, statement)) {
        keep_digits_for(checker, value, type, LACKS_DIGITS);
        if (is_number(type) && cell->store)
            return sealed(checker, saturate(checker, value, type));
        if (is_number(type))
            return as_held_by_var(
                checker, cell,
                saturate(checker, value,
                         cell->at[0]->traits & IS_WIDENED ? &types[TYPE_INT32] : type));
        report(checker->diagnostics, statement->value->head,
               "'sat' stores into an integer %s, but this one is %s", cell->store ? "array" : "var",
               type->name);
        advise(checker->diagnostics, "write clamp(x, low, high)");
        return NULL;
    }
    if (!cell->store && is_number(type) && is_real(value->type)) {
        report(checker->diagnostics, statement->value->span,
               "'%s' is %s, so it would drop this real's fraction", cell->name, type->name);
        advise(checker->diagnostics, "leave its type open, as in 'var %s = 0', or write %s(...)",
               cell->name, type->name);
        return NULL;
    }
    if (!cell->store)
        return as_held_by_var(checker, cell, value);
    if (!is_real(value->type) && is_number(type) && !fits_type(value->range, type))
        remark(checker,
               format(checker->arena, "stores %s into %s, which can wrap; sat(...) would clamp",
                      value->type->name, type->name));
    keep_digits_for(checker, value, type, LACKS_DIGITS);
    /* The terms of an indexed sum keep their digits, and only their total is rounded. */
    const bool is_term =
        cell->store->target && is_real(type) && is_one_of(sign_of(statement), "+ -");
    return sealed(checker, convert(checker, value, is_term ? promoted(type) : type));
}

/* `a += b` is looked at as `a + (b)`. */
static Suspects suspects_of_compound(Checker *checker, const Stmt *statement, Operands *operands,
                                     const Vector *result)
{
    Expr *const right = memcpy(NEW(checker->arena, Expr), statement->value, sizeof(Expr));
    right->is_parenthesised = true;
    Expr *const expr = NEW(checker->arena, Expr);
    *expr = (Expr){.kind = EXPR_BINARY,
                   .span = {statement->target->span.start, right->span.end},
                   .head = statement->op_span,
                   .text = statement->op->symbol,
                   .op = statement->op};
    PUSH(checker->arena, expr->operands, (Expr *)statement->target);
    PUSH(checker->arena, expr->operands, right);

    return find_suspects(checker, expr, operands, result);
}

static Vector old_values(Checker *checker, const Destination *target, Span span)
{
    const Store *const store = target->cell->store;
    const Vector element =
        store ? read_element(checker, store->array, store->column, span) : (Vector){0};
    Vector old = {.channels = target->count};
    for (int k = 0; k < target->count; k++)
        old.at[k] = store ? element.at[target->channels[k]]
                          : read_cell(checker, target->cell, target->channels[k]);
    return old;
}

static const Value *combined(Checker *checker, const Stmt *statement, const Value *old,
                             const Value *value)
{
    if (statement->op)
        return apply_binary(checker, statement->op, old, value, statement->op_span);
    return apply_function(checker, find_function(statement->extreme),
                          (const Value *[]){old, value, NULL}, statement->op_span);
}

/* To a target that is not ordinary, and so has no old value to start from. */
static void check_blind_store(Checker *checker, const Stmt *statement, const Destination *target,
                              Vector vector)
{
    Vector stored = {.channels = target->count};
    for (int k = 0; k < target->count; k++) {
        stored.at[k] = to_stored_type(checker, statement, vector.at[vector.channels > 1 ? k : 0],
                                      target->cell);
        if (!stored.at[k])
            return;
    }
    if (target->cell->store->target->kind == TARGET_INDEXED)
        add_indexed_store(checker, statement, target, stored);
    else
        add_collected_store(checker, statement, target, stored);
    if (!checker->diagnostics->error_count)
        warn_of_store(checker, &vector, target->cell);
}

/* Lets a var hold the value, and the target take the channels that it has got from that. */
static void widen_destination(Checker *checker, const Stmt *statement, Destination *target,
                              const Vector *value)
{
    const bool is_whole = statement->target->kind != EXPR_MEMBER;
    if (target->cell->store || is_saturation(checker, statement))
        return;
    make_room_in_var(checker, target->cell, value, is_whole);
    target->count = is_whole ? target->cell->channels : target->count;
}

static void check_assignment(Checker *checker, const Stmt *statement)
{
    Destination target;
    const bool has_target = find_destination(checker, statement->target, &target);
    const bool saturates = is_saturation(checker, statement);
    const Vector vector = check_expression(checker, saturates ? statement->value->operands.items[0]
                                                              : statement->value);
    if (!has_target || !vector.channels)
        return;
    const bool is_compound = *sign_of(statement);
    if (!is_compound || vector.channels > target.count || type_of(&vector) == &types[TYPE_UINT64])
        widen_destination(checker, statement, &target, &vector);
    if (vector.channels > 1 && vector.channels != target.count) {
        report(checker->diagnostics, statement->value->span,
               "this value has %d channels, but the target has %d", vector.channels, target.count);
        advise(checker->diagnostics,
               "pick channels with .r, .g, .b and .a, and join them with vec(...)");
        return;
    }

    Store *const store = target.cell->store;
    if (store && store->target) {
        check_blind_store(checker, statement, &target, vector);
        return;
    }
    Operands operands = {2, .at = {[1] = vector}};
    if (is_compound)
        operands.at[0] = old_values(checker, &target, statement->target->span);
    Vector result = {.channels = target.count, .suspects = vector.suspects};
    for (int k = 0; k < target.count; k++) {
        const Value *const value = vector.at[vector.channels > 1 ? k : 0];
        if (store && !check_fits_store(checker, store, value->shape))
            return;
        result.at[k] =
            is_compound ? combined(checker, statement, operands.at[0].at[k], value) : value;
        if (!result.at[k])
            return;
    }
    if (is_compound)
        widen_destination(checker, statement, &target, &result);
    Vector stored = result;
    for (int k = 0; k < result.channels; k++) {
        stored.at[k] = to_stored_type(checker, statement, result.at[k], target.cell);
        if (!stored.at[k])
            return;
        if (store)
            store->sources[target.channels[k]] = checker->compound ? NULL : statement;
    }
    assign_cell(checker, target.cell, target.channels, stored);
    if (target.local_array)
        close_local_element(checker, &target);

    if (checker->diagnostics->error_count)
        return;
    if (statement->op)
        result.suspects = suspects_of_compound(checker, statement, &operands, &result);
    warn_of_store(checker, &result, target.cell);
}

static const Stmt *store_to_channel(Checker *checker, const Stmt *statement, int channel)
{
    Expr *const member = NEW(checker->arena, Expr);
    *member = (Expr){EXPR_MEMBER, .span = statement->target->span, .head = statement->target->span,
                     .text = (const char *[]){"x", "y", "z", "w"}[channel]};
    PUSH(checker->arena, member->operands,
         (Expr *)without_channel_index(checker, statement->target));
    Stmt *const store = memcpy(NEW(checker->arena, Stmt), statement, sizeof *store);
    store->target = member;
    return store;
}

/* if (index == channel) the store to that channel, and else the same for the later ones. */
static const Stmt *store_by_cases(Checker *checker, const Stmt *statement, const Expr *index,
                                  int channel, int channels)
{
    Arena *const arena = checker->arena;
    Expr *const number = NEW(arena, Expr);
    *number = (Expr){EXPR_NUMBER, .span = index->span, .text = format(arena, "%d", channel),
                     .number.integer = (uint64_t)channel};
    Expr *const test = NEW(arena, Expr);
    *test = (Expr){EXPR_BINARY, .span = index->span, .head = index->span,
                   .text = "==", .op = &operators[OP_EQUAL]};
    PUSH(arena, test->operands, number);
    PUSH(arena, test->operands, memcpy(NEW(arena, Expr), index, sizeof *index));
    test->operands.items[1]->is_parenthesised = true;
    Stmt *const branch = NEW(arena, Stmt);
    *branch = (Stmt){STMT_IF, statement->span, .value = test};
    PUSH(arena, branch->body, (Stmt *)store_to_channel(checker, statement, channel));
    if (channel + 1 < channels)
        PUSH(arena, branch->otherwise,
             (Stmt *)store_by_cases(checker, statement, index, channel + 1, channels));
    return branch;
}

/* As in a[i][j][c] = x. Like any store, one to a channel that is not there is dropped. */
static void check_store(Checker *checker, const Stmt *statement)
{
    const Expr *const target = statement->target;
    const Expr *const name = name_in_target(target);
    const Array *const array = array_in_target(checker, target);
    const Binding *const local = name->kind == EXPR_NAME ? find_binding(checker, name->text) : NULL;
    const int channels = array ? array->channels : local && local->cell ? local->cell->channels : 1;
    const Expr *const index =
        local && channels > 1 && target->kind == EXPR_INDEX && target->operands.count == 2
            ? target->operands.items[1]
            : channel_index_of(NULL, target, array);
    if (!index) {
        check_assignment(checker, statement);
        return;
    }
    const Value *const number =
        as_index(checker, check_expression(checker, index), index->span, "a channel's index");
    if (number && number->kind != VALUE_CONSTANT)
        check_compound(checker, store_by_cases(checker, statement, index, 0, channels));
    else if (number && find_channel(checker, number, name, channels, index->span) >= 0)
        check_assignment(checker, store_to_channel(checker, statement, (int)number->range.low));
}

static void report_misplaced(Checker *checker, const Stmt *statement)
{
    const Op *const op = checker->program->op;
    const char *const subject = statement->kind == STMT_CALL ? "a call of an op" : "a repeat";
    if (checker->frame->definition) {
        report(checker->diagnostics, statement->span, "%s cannot stand in a function", subject);
        advise(checker->diagnostics, "a function computes one value; it may use 'for' and 'while'");
    } else if (op->filters || op->along != ALONG_NOTHING) {
        report(checker->diagnostics, statement->span, "%s cannot stand in an op with '%s'", subject,
               op->filters ? "keep" : "along");
        advise(checker->diagnostics, "put it into another op, which calls this one");
    } else {
        report(checker->diagnostics, statement->span, "%s cannot stand in a 'for' or a 'while'",
               subject);
        advise(checker->diagnostics, "those run within each element: write 'repeat (t, n)'");
    }
}

void check_statement(Checker *checker, const Stmt *statement)
{
    switch (statement->kind) {
    case STMT_LET:
        check_let(checker, statement);
        break;
    case STMT_VAR:
        check_var(checker, statement);
        break;
    case STMT_STORE:
        check_store(checker, statement);
        break;
    case STMT_RETURN:
        check_return(checker, statement);
        break;
    case STMT_KEEP:
        check_keep(checker, statement);
        break;
    case STMT_CALL:
    case STMT_REPEAT:
        report_misplaced(checker, statement);
        break;
    case STMT_BREAK:
    case STMT_CONTINUE:
        check_jump(checker, statement);
        break;
    default:
        check_compound(checker, statement);
    }
}

void check_statements(Checker *checker, Stmts statements)
{
    const Stmt *const outer = checker->statement;
    const int kept = checker->frame->in_scope.count;
    for (int k = 0; k < statements.count && !checker->budget->is_exceeded; k++) {
        if (!checker->frame->definition)
            checker->statement = statements.items[k];
        check_statement(checker, statements.items[k]);
    }
    end_scope(checker, kept);
    checker->statement = outer;
}
