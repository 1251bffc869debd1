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

/* The one channel that the block returns, if it does nothing but choose. Or else NULL. */
static const Value *as_choice(Checker *checker, Block block, int channel, int depth)
{
    enum { LONGEST_CHOICE = 32 };
    const Statement *const first = block.count ? block.items[0] : NULL;
    if (first && first->kind == STATEMENT_LEAVE)
        return checker->frame->results.items[first->channel]->at[channel];
    if (!first || first->kind != STATEMENT_IF || depth == LONGEST_CHOICE ||
        (first->otherwise.count && block.count > 1) || has_kind(first->value, VALUE_LOOP))
        return NULL;
    const Block rest =
        first->otherwise.count ? first->otherwise : (Block){block.items + 1, block.count - 1};
    const Value *const chosen = as_choice(checker, first->body, channel, depth + 1);
    const Value *const other = chosen ? as_choice(checker, rest, channel, depth + 1) : NULL;
    return other ? apply_select(checker, (const Value *[]){first->value, chosen, other}, (Span){0})
                 : NULL;
}

static bool find_choice_of_results(Checker *checker, Block body, Vector *result)
{
    int lets = 0;
    while (body.items[lets]->kind == STATEMENT_LET)
        lets++;
    for (int c = 0; c < result->channels; c++) {
        result->at[c] = as_choice(checker, (Block){body.items + lets, body.count - lets}, c, 0);
        if (!result->at[c])
            return false;
    }
    for (int k = 0; k < lets; k++)
        PUSH(checker->arena, checker->block->statements, body.items[k]);
    return true;
}

static Range range_of_results(const Frame *frame, int channel)
{
    Range all = frame->results.items[0]->at[channel]->range;
    FOR_EACH (Vector, result, frame->results)
        all = hull_of_ranges(all, result->at[channel]->range);
    return all;
}

static Traits traits_of_results(const Frame *frame, int channel)
{
    Traits all = 0;
    FOR_EACH (Vector, result, frame->results)
        all |= result->at[channel]->traits & (Traits)~IS_DRAWN;
    return all;
}

static Vector result_in_states(Checker *checker, Block body, Vector result)
{
    const Frame *const frame = checker->frame;
    Variable *states[MOST_CHANNELS] = {0};
    for (int c = 0; c < result.channels; c++) {
        Value *const zero = make_zero(checker->arena, type_of(frame->results.items[0]));
        zero->shape = &shapeless;
        zero->traits = traits_of_results(frame, c);
        states[c] = bind_state(checker, checker->block, frame->definition->head->text,
                               result.channels > 1 ? c : -1, zero, NULL)
                        ->variable;
    }
    Statement scope = {STATEMENT_SCOPE, .variable = frame->exit};
    scope.body = without_last_jumps(checker->arena, with_results(checker, body, states),
                                    STATEMENT_LEAVE, frame->exit);
    finish_compound(checker, scope);
    if (!has_statement(scope.body, STATEMENT_LEAVE, frame->exit)) {
        checker->block->statements.count--;
        FOR_EACH (Statement, statement, scope.body)
            PUSH(checker->arena, checker->block->statements, statement);
    }
    for (int c = 0; c < result.channels; c++) {
        Value *const use = make_use(checker->arena, states[c]);
        use->shape = states[c]->shape ? states[c]->shape : &shapeless;
        use->range = range_of_results(frame, c);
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
    open_block(checker);
    check_statements(checker, statements);
    const Block body = reachable_part(close_block(checker));
    if (checker->diagnostics->error_count > earlier_errors || checker->budget->is_exceeded)
        return failed;
    if (!never_ends(body))
        return report_no_return(checker);
    if (!unify_results(checker))
        return failed;
    Vector result = {.channels = frame->results.items[0]->channels};
    if (!find_choice_of_results(checker, body, &result))
        result = result_in_states(checker, body, result);
    return result;
}
