/* Branches, loops and jumps. */
#include "check/checker.h"

enum { LEVELS_OF_A_BODY = 5, LONGEST_ELSE_CHAIN = 32, SMALL_BOUND = 8 };

static const Type *const int64 = &types[TYPE_INT64];

/* ---- Jumps ---- */

bool never_ends(Block block)
{
    if (!block.count)
        return false;
    const Statement *const last = block.items[block.count - 1];
    if (last->kind == STATEMENT_WHILE)
        return last->value->kind == VALUE_CONSTANT && last->value->range.low &&
               !has_statement(last->body, STATEMENT_BREAK, last->variable);
    return is_jump(last) ||
           (last->kind == STATEMENT_IF && never_ends(last->body) && never_ends(last->otherwise));
}

Block reachable_part(Block block)
{
    Block part = {block.items, 0};
    while (part.count < block.count && !never_ends(part))
        part.count++;
    return part;
}

static Block tidied(Arena *arena, Block block, const Statement *jump, int chain)
{
    Block result = {0};
    block = reachable_part(block);
    for (int k = 0; k < block.count; k++) {
        Statement *const statement = block.items[k];
        const bool is_last = k == block.count - 1;
        if (is_last && statement->kind == jump->kind && statement->variable == jump->variable)
            break;
        PUSH(arena, result, statement);
        if (statement->kind != STATEMENT_IF || chain == LONGEST_ELSE_CHAIN)
            continue;
        const bool ends_in_body = never_ends(statement->body);
        const Block ending = ends_in_body ? statement->body : statement->otherwise;
        if (!is_last && !(never_ends(ending) && has_statement(ending, jump->kind, jump->variable)))
            continue;
        Block *const other = ends_in_body ? &statement->otherwise : &statement->body;
        while (++k < block.count)
            PUSH(arena, *other, block.items[k]);
        statement->body = tidied(arena, statement->body, jump, chain + 1);
        statement->otherwise = tidied(arena, statement->otherwise, jump, chain + 1);
    }
    return result;
}

Block without_last_jumps(Arena *arena, Block block, StatementKind kind, const Variable *target)
{
    return tidied(arena, block, &(Statement){kind, .variable = (Variable *)target}, 0);
}

void check_jump(Checker *checker, const Stmt *statement)
{
    const bool breaks = statement->kind == STMT_BREAK;
    if (checker->frame->loop)
        emit(checker, checker->block,
             (Statement){breaks ? STATEMENT_BREAK : STATEMENT_CONTINUE,
                         .variable = checker->frame->loop});
    else
        report(checker->diagnostics, statement->span, "%s",
               breaks ? "'break' stands only in a 'for', a 'while' or a 'repeat'"
                      : "'continue' stands only in a 'for' or a 'while'");
}

/* ---- What the statements with bodies share ---- */

static void start_all_changes(Checker *checker, const Stmt *statement)
{
    const Expr *const name =
        statement->kind == STMT_STORE ? name_in_target(statement->target) : NULL;
    if (name && name->kind == EXPR_NAME) {
        const Binding *const binding = find_binding(checker, name->text);
        Operand *const operand = map_get(&checker->operands, name->text);
        if (binding && binding->cell)
            start_changes(checker, binding->cell);
        for (int k = 0; binding && k < binding->elements.count; k++)
            start_changes(checker, binding->elements.items[k]);
        if (!binding && operand && operand->kind == TARGET_ORDINARY &&
            !checker->frame->definition) {
            operand->changed_by = checker->compound;
            checker->earlier_calls = (Map){.arena = checker->arena};
        }
    }
    FOR_EACH (Stmt, inner, statement->body)
        start_all_changes(checker, inner);
    FOR_EACH (Stmt, inner, statement->otherwise)
        start_all_changes(checker, inner);
}

static void start_body(Checker *checker, const Stmt *statement)
{
    if (!checker->bodies++ && !checker->frame->definition)
        checker->compound = statement;
    start_all_changes(checker, statement);
}

static void end_body(Checker *checker, const Stmt *statement, Statement compound)
{
    checker->bodies--;
    if (checker->compound == statement)
        checker->compound = NULL;
    finish_compound(checker, compound);
}

static Block check_arm(Checker *checker, Stmts statements)
{
    open_block(checker);
    check_statements(checker, statements);
    return reachable_part(close_block(checker));
}

/* In the current block, which it closes. */
static Block check_trip(Checker *checker, Stmts statements, Variable *loop)
{
    Variable *const outer = checker->frame->loop;
    checker->frame->loop = loop;
    check_statements(checker, statements);
    checker->frame->loop = outer;
    return without_last_jumps(checker->arena, close_block(checker), STATEMENT_CONTINUE, loop);
}

/* After an error it gives a constant, so that the bodies are checked too. */
const Value *check_condition(Checker *checker, const Expr *expr)
{
    const Vector condition = check_expression(checker, expr);
    if (condition.channels > 1) {
        report(checker->diagnostics, expr->span,
               "a condition must be a scalar, but this has %d channels", condition.channels);
        advise(checker->diagnostics, "pick a channel, or choose for each with where(c, a, b)");
    }
    return condition.channels == 1 ? convert(checker, condition.at[0], &types[TYPE_BOOL])
                                   : integer_constant(checker, &types[TYPE_BOOL], 1);
}

/* ---- if and while ---- */

static void check_if(Checker *checker, const Stmt *statement)
{
    Statement branch = {STATEMENT_IF, .value = check_condition(checker, statement->value)};
    start_body(checker, statement);
    branch.body = check_arm(checker, statement->body);
    branch.otherwise = check_arm(checker, statement->otherwise);
    end_body(checker, statement, branch);
}

static void check_while(Checker *checker, const Stmt *statement)
{
    Statement loop = {
        STATEMENT_WHILE,
        .variable = add_variable(checker->program, (Variable){ROLE_LABEL, "loop", .channel = -1})};
    start_body(checker, statement);
    OpenBlock *const trip = open_block(checker);
    loop.value = check_condition(checker, statement->value);
    if (trip->statements.count ||
        has_kind(loop.value, VALUE_LOOP)) { /* which C's head cannot hold */
        Statement *const test = emit(checker, trip, (Statement){STATEMENT_IF, .value = loop.value});
        add_statement(checker->arena, &test->otherwise,
                      (Statement){STATEMENT_BREAK, .variable = loop.variable});
        loop.value = integer_constant(checker, &types[TYPE_BOOL], 1);
    }
    loop.body = check_trip(checker, statement->body, loop.variable);
    end_body(checker, statement, loop);
}

/* ---- for ---- */

static int64_t check_step(Checker *checker, const Stmt *loop)
{
    const Vector step = check_expression(checker, loop->step);
    const bool is_valid = step.channels == 1 && is_integer_constant(step.at[0]) &&
                          step.at[0]->range.low > 0 && step.at[0]->range.low <= INT64_MAX;
    if (step.channels && !is_valid) {
        report(checker->diagnostics, loop->step->span,
               "the step of a 'for' must be a positive integer constant");
        advise(checker->diagnostics, "for other steps, use 'while'");
    }
    return (loop->op->id == OP_ADD ? 1 : -1) * (is_valid ? (int64_t)step.at[0]->range.low : 1);
}

/* After an error it gives a constant too. */
static const Value *check_bound(Checker *checker, const Expr *expr)
{
    const Value *const bound =
        as_index(checker, check_expression(checker, expr), expr->span, "a loop's bound");
    return bound ? bound : integer_constant(checker, int64, 0);
}

static Wide farthest_for(int64_t step) { return step > 0 ? INT64_MIN : INT64_MAX; }

static bool can_be_farthest(const Value *value, int64_t step)
{
    return (step > 0 ? value->range.low : value->range.high) == farthest_for(step);
}

/* The last number before a bound that is left out. */
static const Value *before_bound(Checker *checker, const Value *bound, int64_t step, Span span)
{
    const int64_t unit = step > 0 ? 1 : -1;
    if (can_be_farthest(bound, step))
        bound = apply_function(
            checker, find_function(step > 0 ? "max" : "min"),
            (const Value *[]){bound, integer_constant(checker, int64, farthest_for(step) + unit),
                              NULL},
            span);
    return apply_binary(checker, &operators[step > 0 ? OP_SUB : OP_ADD], bound,
                        integer_constant(checker, int64, 1), span);
}

static const Value *evaluated_once(Checker *checker, const char *name, const Value *bound)
{
    return named(checker, name, scalar(bound), uses_state(bound) ? 0 : SMALL_BOUND).at[0];
}

static void check_for(Checker *checker, const Stmt *statement)
{
    const Expr *const test = statement->test;
    const Value *first = check_bound(checker, statement->value);
    checker->bounds++;
    const Value *bound = check_bound(checker, test->operands.items[1]);
    const int64_t step = check_step(checker, statement);
    checker->bounds--;
    first = evaluated_once(checker, "first", first);
    bound = evaluated_once(checker, "bound", bound);

    const bool excludes_bound = test->op->id == OP_LESS || test->op->id == OP_GREATER;
    const Value *last = excludes_bound ? before_bound(checker, bound, step, test->span) : bound;
    if (first->kind == VALUE_CONSTANT && last->kind == VALUE_CONSTANT &&
        (last->range.low - first->range.low) * step > 0)
        last = integer_constant(checker, int64,
                                last->range.low - (last->range.low - first->range.low) % step);

    start_body(checker, statement);
    const int kept = checker->frame->in_scope.count;
    Loop *const loop =
        start_loop(checker, statement->target, step > 0 ? first : last, step > 0 ? last : first);
    loop->step = step;
    open_block(checker);
    Statement result = {STATEMENT_LOOP, .value = first, .last = last, .variable = loop->counter};
    result.body = check_trip(checker, statement->body, loop->counter);
    end_loop(checker, loop, kept);

    /* There is no number before the farthest. */
    const Value *const has_trips =
        excludes_bound && can_be_farthest(bound, step) && can_be_farthest(first, step)
            ? apply_binary(checker, test->op, first, bound, test->span)
            : NULL;
    Statement guard = {STATEMENT_IF, .value = has_trips};
    if (has_trips)
        add_statement(checker->arena, &guard.body, result);
    end_body(checker, statement, has_trips ? guard : result);
}

void check_compound(Checker *checker, const Stmt *statement)
{
    if (!enter(checker, statement->span, LEVELS_OF_A_BODY))
        return;
    if (statement->kind == STMT_BLOCK)
        check_statements(checker, statement->body);
    else if (statement->kind == STMT_IF)
        check_if(checker, statement);
    else if (statement->kind == STMT_WHILE)
        check_while(checker, statement);
    else
        check_for(checker, statement);
    leave(checker, LEVELS_OF_A_BODY);
}
