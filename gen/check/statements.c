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
    if (vector.channels && type_of(&vector)->class != CLASS_BOOL &&
        !unify(checker, vector.at, vector.channels, false, statement->span))
        vector.channels = 0;
    Cell *const cell = vector.channels ? NEW(checker->arena, Cell) : NULL;
    if (cell) {
        *cell = (Cell){statement->target->text, type_of(&vector), vector.channels,
                       .home = checker->block};
        assign_cell(checker, cell, (const int[]){0, 1, 2, 3}, vector);
    }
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

static bool find_destination(Checker *checker, const Expr *target, Destination *destination)
{
    const Expr *const element = target->kind == EXPR_MEMBER ? target->operands.items[0] : target;
    const Expr *const name = name_in_target(target);
    const Binding *const binding =
        name->kind == EXPR_NAME ? find_binding(checker, name->text) : NULL;
    const bool is_local = binding && (!binding->symbol || element == name);
    *destination = (Destination){.channels = {0, 1, 2, 3}};
    Store *const store =
        is_local ? NULL : check_target(checker, element, target->span, destination->indices);
    Cell *const cell = is_local ? find_var(checker, element, binding) : store ? &store->cell : NULL;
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
        if (is_number(type))
            return saturate(checker, value, type);
        report(checker->diagnostics, statement->value->head,
               "'sat' stores into an integer %s, but this one is %s", cell->store ? "array" : "var",
               type->name);
        advise(checker->diagnostics, "write clamp(x, low, high)");
        return NULL;
    }
    if (!cell->store && is_number(type) && is_real(value->type)) {
        report(checker->diagnostics, statement->value->span,
               "'%s' is %s, so it would drop this real's fraction", cell->name, type->name);
        advise(checker->diagnostics,
               "give it a real first value, as in 'var %s = 0.0', or write %s(...)", cell->name,
               type->name);
        return NULL;
    }
    const Remark *const last =
        checker->program->remarks.count
            ? checker->program->remarks.items[checker->program->remarks.count - 1]
            : NULL;
    const bool narrows =
        cell->store && !is_real(value->type) && is_number(type) && !fits_type(value->range, type);
    if (narrows && !(last && last->statement == statement && starts_with(last->text, "stores")))
        remark(checker,
               format(checker->arena, "stores %s into %s, which can wrap; sat(...) would clamp",
                      value->type->name, type->name));
    return convert(checker, value, type);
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
    old.suspects = store ? fresh_suspects(&old) : suspects_of_var(&old);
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
        warn_of_store(checker, statement->value, &vector, target->cell,
                      is_saturation(checker, statement));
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
    const bool is_compound = *sign_of(statement);
    Operands operands = {2, .at = {[1] = vector}};
    if (is_compound)
        operands.at[0] = old_values(checker, &target, statement->target->span);
    Vector result = {.channels = target.count, .suspects = vector.suspects};
    Vector stored = result;
    for (int k = 0; k < target.count; k++) {
        const Value *value = vector.at[vector.channels > 1 ? k : 0];
        if (store && !check_fits_store(checker, store, value->shape))
            return;
        if (is_compound)
            value = combined(checker, statement, operands.at[0].at[k], value);
        result.at[k] = value;
        stored.at[k] = to_stored_type(checker, statement, value, target.cell);
        if (!stored.at[k])
            return;
        if (store)
            store->sources[target.channels[k]] = checker->compound ? NULL : statement;
    }
    assign_cell(checker, target.cell, target.channels, stored);

    if (checker->diagnostics->error_count)
        return;
    if (statement->op)
        result.suspects = suspects_of_compound(checker, statement, &operands, &result);
    warn_of_store(checker, statement->value, &result, target.cell, saturates);
}

static void check_statement(Checker *checker, const Stmt *statement)
{
    switch (statement->kind) {
    case STMT_LET:
        check_let(checker, statement);
        break;
    case STMT_VAR:
        check_var(checker, statement);
        break;
    case STMT_STORE:
        check_assignment(checker, statement);
        break;
    case STMT_RETURN:
        check_return(checker, statement);
        break;
    case STMT_KEEP:
        check_keep(checker, statement);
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
