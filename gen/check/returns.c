/* A function's result. Where a `return` comes before the end, the result is a state, whose type is
 * known only once all of them are. */
#include "check/checker.h"

static const Vector failed = {0};

void check_return(Checker *checker, const Stmt *statement)
{
    Frame *const frame = checker->frame;
    if (!frame->definition) {
        report(checker->diagnostics, statement->span, "'return' stands only in a function");
        advise(checker->diagnostics, "to leave an element as it was, put its store under an 'if'");
        return;
    }
    Vector *const result = NEW(checker->arena, Vector);
    *result = statement->value ? check_expression(checker, statement->value) : failed;
    if (frame->exit) /* `channel` says for now which result it is */
        emit(checker, checker->block,
             (Statement){STATEMENT_LEAVE, frame->results.count, .variable = frame->exit});
    PUSH(checker->arena, frame->results, result);
}

static bool has_return(Stmts statements, int count)
{
    for (int k = 0; k < count; k++) {
        const Stmt *const statement = statements.items[k];
        if (statement->kind == STMT_RETURN || has_return(statement->body, statement->body.count) ||
            has_return(statement->otherwise, statement->otherwise.count))
            return true;
    }
    return false;
}

/* Gives the results one type and one number of channels, as the arms of a choice get. */
static bool unify_results(Checker *checker)
{
    const Frame *const frame = checker->frame;
    const int count = frame->results.count;
    const Span span = frame->definition->head->head;
    Vector *const results = NEW_ARRAY(checker->arena, Vector, count);
    for (int k = 0; k < count; k++)
        results[k] = *frame->results.items[k];
    const int channels = broadcast_channels(checker, results, count, span);
    const Value **const values = NEW_ARRAY(checker->arena, const Value *, count *channels);
    bool are_bools = true;
    for (int k = 0; k < count * channels; k++) {
        values[k] = results[k / channels].at[k % channels];
        are_bools &= values[k]->type->class == CLASS_BOOL;
    }
    if (!channels || (!are_bools && !unify(checker, values, count * channels, false, span)))
        return false;
    for (int k = 0; k < count * channels; k++) {
        frame->results.items[k / channels]->channels = channels;
        frame->results.items[k / channels]->at[k % channels] = values[k];
    }
    return true;
}

static Block with_results(Checker *checker, Block block, Variable *const *states)
{
    Block result = {0};
    FOR_EACH (Statement, statement, block) {
        spend(checker);
        const bool returns =
            statement->kind == STATEMENT_LEAVE && statement->variable == checker->frame->exit;
        const Vector *const vector =
            returns ? checker->frame->results.items[statement->channel] : &failed;
        for (int c = 0; c < vector->channels; c++)
            add_statement(checker->arena, &result,
                          (Statement){STATEMENT_ASSIGN, .source = statement->source,
                                      .value = vector->at[c], .variable = states[c]});
        statement->body = with_results(checker, statement->body, states);
        statement->otherwise = with_results(checker, statement->otherwise, states);
        PUSH(checker->arena, result, statement);
    }
    return result;
}

static Range own_range(const Value *value) { return value->range; }

static Range range_of_results(const Frame *frame, int channel, Range (*range_of)(const Value *))
{
    Range all = range_of(frame->results.items[0]->at[channel]);
    FOR_EACH (Vector, result, frame->results)
        all = hull_of_ranges(all, range_of(result->at[channel]));
    return all;
}

static Traits traits_of_results(const Frame *frame, int channel)
{
    Traits all = 0;
    bool are_drawn = true;
    FOR_EACH (Vector, result, frame->results) {
        all |= result->at[channel]->traits;
        are_drawn &= may_be_drawn(result->at[channel]);
    }
    return are_drawn ? all : all & (Traits)~IS_DRAWN;
}

static Vector result_in_states(Checker *checker, Block body, bool reduces)
{
    const Frame *const frame = checker->frame;
    Vector result = {.channels = frame->results.items[0]->channels};
    Variable *states[MOST_CHANNELS] = {0};
    for (int c = 0; c < result.channels; c++) {
        Value *const zero = make_zero(checker->arena, type_of(frame->results.items[0]));
        zero->shape = &shapeless;
        zero->traits = traits_of_results(frame, c);
        states[c] = bind_state(checker, checker->block, frame->definition->head->text,
                               result.channels > 1 ? c : -1, zero, NULL)
                        ->variable;
        states[c]->origin = ORIGIN_RESULT;
        states[c]->range_as_called = range_of_results(frame, c, range_as_called);
    }
    Statement scope = {STATEMENT_SCOPE, .variable = frame->exit,
                       .body = with_results(checker, body, states)};
    /* A reduction runs for the elements that have returned too, so it must not move into an arm. */
    if (!reduces)
        scope.body = without_last_jumps(checker->arena, scope.body, STATEMENT_LEAVE, frame->exit);
    finish_compound(checker, scope);
    if (!has_statement(scope.body, STATEMENT_LEAVE, frame->exit)) {
        checker->block->statements.count--;
        FOR_EACH (Statement, statement, scope.body)
            PUSH(checker->arena, checker->block->statements, statement);
    }
    for (int c = 0; c < result.channels; c++) {
        Value *const use = make_use(checker->arena, states[c]);
        use->shape = states[c]->shape ? states[c]->shape : &shapeless;
        use->range = range_of_results(frame, c, own_range);
        use->traits = traits_of_results(frame, c);
        result.at[c] = use;
    }
    return result;
}

static Vector report_no_return(Checker *checker)
{
    const Expr *const head = checker->frame->definition->head;
    report(checker->diagnostics, head->head, "'%s' can reach its end without a 'return'",
           head->text);
    advise(checker->diagnostics, "end it with one, such as 'return 0'");
    return failed;
}

Vector check_function_body(Checker *checker)
{
    Frame *const frame = checker->frame;
    const Stmts statements = frame->definition->statements;
    const int earlier_errors = checker->diagnostics->error_count;
    const bool ends_in_return =
        statements.count && statements.items[statements.count - 1]->kind == STMT_RETURN;
    if (!has_return(statements, statements.count - ends_in_return)) {
        check_statements(checker, statements);
        return checker->diagnostics->error_count > earlier_errors || checker->budget->is_exceeded
                   ? failed
               : frame->results.count ? *frame->results.items[0]
                                      : report_no_return(checker);
    }

    const char *const label = format(checker->arena, "end_of_%s", frame->definition->head->text);
    frame->exit = add_variable(checker->program, (Variable){ROLE_LABEL, label, .channel = -1});
    frame->may_be_left = true;
    const int earlier_reductions = checker->reductions;
    open_block(checker);
    check_statements(checker, statements);
    const Block body = reachable_part(close_block(checker));
    if (checker->diagnostics->error_count > earlier_errors || checker->budget->is_exceeded)
        return failed;
    if (!never_ends(body))
        return report_no_return(checker);
    return unify_results(checker)
               ? result_in_states(checker, body, checker->reductions > earlier_reductions)
               : failed;
}
