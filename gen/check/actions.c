/* The statements that the host runs: repeats, calls of ops, and the branches and breaks around
 * those. All that stands between them goes into parts. */
#include "check/op_checker.h"
#include "read/names.h"

Action *add_action(OpChecker *whole, Action model)
{
    Action *const action = memcpy(NEW(whole->arena, Action), &model, sizeof model);
    PUSH(whole->arena, *whole->actions, action);
    return action;
}

static bool is_for_host(const OpChecker *whole, const Stmt *statement)
{
    const StmtKind kind = statement->kind;
    if (kind != STMT_IF && kind != STMT_BLOCK)
        return kind == STMT_CALL || kind == STMT_REPEAT || (kind == STMT_BREAK && whole->repeat);
    bool is = false;
    FOR_EACH (Stmt, inner, statement->body)
        is = is || is_for_host(whole, inner);
    FOR_EACH (Stmt, inner, statement->otherwise)
        is = is || is_for_host(whole, inner);
    return is;
}

static void check_body(OpChecker *whole, Actions *body, Stmts statements)
{
    Actions *const outer = whole->actions;
    whole->actions = body;
    check_actions(whole, statements);
    whole->actions = outer;
}

static bool check_counter_name(OpChecker *whole, const Expr *name)
{
    const bool is_declared = map_get(&whole->spec->symbol_by_name, name->text);
    if (!is_declared && !map_get(&whole->local_by_name, name->text))
        return check_name(whole->diagnostics, whole->spec->reserved, name->text, name->span);
    report(whole->diagnostics, name->span, "'%s' is already %s", name->text,
           is_declared ? "declared in the spec" : "a local of this op");
    advise(whole->diagnostics, "a counter cannot hide another name: choose a new one");
    return false;
}

static void check_repeat(OpChecker *whole, const Stmt *statement)
{
    HostValue count;
    const Value *trips = make_int64(whole->arena, 1); /* after an error */
    add_part_for_value(whole, &(Wanted){statement, .result = &count, .value = &trips});
    Action *const repeat = add_action(whole, (Action){ACTION_REPEAT, statement, .value = count});
    const int kept = whole->locals.count;
    if (statement->target && check_counter_name(whole, statement->target)) {
        Param *const counter = NEW(whole->arena, Param);
        *counter = (Param){statement->target->text, "", whole->spec->params.count + kept,
                           &types[TYPE_INT64], .trips = trips};
        repeat->counter = counter;
        declare_counter(whole, statement, counter);
    }
    Action *const outer = whole->repeat;
    const bool depends_on_data = whole->depends_on_data;
    whole->repeat = repeat;
    whole->depends_on_data = false;
    check_body(whole, &repeat->body, statement->body);
    whole->repeat = outer;
    whole->depends_on_data = depends_on_data;
    end_locals(whole, kept);
}

static void check_branch(OpChecker *whole, const Stmt *statement)
{
    HostValue condition;
    add_part_for_value(whole, &(Wanted){statement, .result = &condition});
    Action *const branch =
        add_action(whole, (Action){ACTION_BRANCH, statement, .value = condition});
    const bool depends_on_data = whole->depends_on_data;
    whole->depends_on_data |= comes_from_arrays(condition);
    check_body(whole, &branch->body, statement->body);
    check_body(whole, &branch->otherwise, statement->otherwise);
    whole->depends_on_data = depends_on_data;
}

static void check_break(OpChecker *whole, const Stmt *statement)
{
    Action *const repeat = whole->repeat;
    add_action(whole, (Action){ACTION_BREAK, statement, .repeat = repeat,
                               .depends_on_data = whole->depends_on_data});
    if (!whole->depends_on_data || repeat->has_ended)
        return;
    Checker namer;
    survey_part(whole, &namer, (Stmts){0}, NULL);
    repeat->has_ended =
        new_hidden_array(&namer, "has_ended", &types[TYPE_BOOL], 1, single_element(&namer));
    list_hidden_array(whole, repeat->has_ended);
}

static void check_action(OpChecker *whole, const Stmt *statement)
{
    if (statement->kind == STMT_BLOCK)
        check_actions(whole, statement->body);
    else if (statement->kind == STMT_CALL)
        check_call_of_op(whole, statement);
    else if (statement->kind == STMT_REPEAT)
        check_repeat(whole, statement);
    else if (statement->kind == STMT_IF)
        check_branch(whole, statement);
    else
        check_break(whole, statement);
}

void check_actions(OpChecker *whole, Stmts statements)
{
    const Op *const op = whole->routine->op;
    const bool is_one_part = op->filters || op->along != ALONG_NOTHING;
    const int kept = whole->locals.count;
    for (int next = 0; next < statements.count && !whole->budget->is_exceeded;) {
        int end = next;
        while (end < statements.count &&
               (is_one_part || !is_for_host(whole, statements.items[end])))
            end++;
        if (end == next)
            check_action(whole, statements.items[next++]);
        while (next < end && !whole->budget->is_exceeded)
            next += add_part(whole, (Stmts){statements.items + next, end - next});
    }
    end_locals(whole, kept);
}
