/* Functions that call each other can expand without measure. These limits stop them while that
 * still takes little time, memory and stack. */
#include "check/checker.h"

enum { DEEPEST = 1000 };

/* It is shown at the outermost call, since no inner one is to blame. */
static Span outermost_call(Diagnostics *diagnostics, Span span)
{
    for (; diagnostics->call; diagnostics->call = diagnostics->call->outer)
        span = diagnostics->call->span;
    return span;
}

static void give_up(Checker *checker, Span span, const char *problem)
{
    Diagnostics *const diagnostics = checker->diagnostics;
    const CallSite *const call = diagnostics->call;
    report(diagnostics, outermost_call(diagnostics, span), "%s", problem);
    advise(diagnostics,
           "each call is pasted in: store a stage's results in an array, or write a loop");
    diagnostics->call = call;
    checker->budget->is_exceeded = true;
}

bool is_within_budget(Checker *checker, Span span)
{
    if (!checker->budget->is_exceeded && checker->budget->spent > MOST_TERMS)
        give_up(checker, span,
                format(checker->arena, "the spec expands to more than the limit of %d terms",
                       MOST_TERMS));
    return !checker->budget->is_exceeded;
}

bool enter(Checker *checker, Span span, int levels)
{
    spend(checker);
    if (!checker->budget->is_exceeded && checker->depth + levels > DEEPEST)
        give_up(checker, span,
                format(checker->arena, "this call nests more deeply than the limit of %d levels",
                       DEEPEST));
    if (!is_within_budget(checker, span))
        return false;
    checker->depth += levels;
    return true;
}
