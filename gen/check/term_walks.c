#include "check/term_walks.h"

bool walk_terms(Checker *checker, Walk *walk, int first_argument)
{
    Expr *const *const arguments = walk->call->operands.items + first_argument;
    if (first_argument + 1 == walk->call->operands.count) {
        Vector terms = walk->written = check_expression(checker, arguments[0]);
        for (int c = 0; c < terms.channels; c++)
            terms.at[c] = promote(checker, settle(checker, terms.at[c]));
        walk->terms = named(checker, "term", terms, 0);
        for (int c = 0; walk->take && c < terms.channels; c++)
            walk->take(checker, walk, c, walk->terms.at[c]);
        return terms.channels > 0;
    }
    const Value *bounds[2];
    if (!check_loop_head(checker, walk->call, first_argument, bounds))
        return false;
    bounds[0] = named(checker, "first", scalar(bounds[0]), REPEATABLE_NODES).at[0];
    const int kept = checker->frame->in_scope.count;
    Loop *const loop = start_loop(checker, arguments[0], bounds[0], bounds[1]);
    walk->loop = loop;
    open_block(checker);
    const bool is_sound = checker->frame->in_scope.count > kept &&
                          walk_terms(checker, walk, first_argument + LOOP_ARGUMENTS);
    const Block body = close_block(checker);
    end_loop(checker, loop, kept);
    emit(checker, checker->block,
         (Statement){STATEMENT_LOOP, .value = bounds[0], .last = bounds[1],
                     .variable = loop->counter, .body = body});
    return is_sound;
}
