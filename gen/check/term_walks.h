/* What the loops are built from that change states as they go through their terms. */
#ifndef CHECK_TERM_WALKS_H
#define CHECK_TERM_WALKS_H

#include "check/checker.h"

/* These three pass a NULL on. Their operands have been checked, so nothing needs a span. */
static inline const Value *binary(Checker *checker, const Value *left, OperatorId id,
                                  const Value *right)
{
    return left && right ? apply_binary(checker, &operators[id], left, right, (Span){0}) : NULL;
}

static inline const Value *extreme(Checker *checker, const char *name, const Value *a,
                                   const Value *b)
{
    return apply_function(checker, find_function(name), (const Value *[]){a, b, NULL}, (Span){0});
}

static inline const Value *choice(Checker *checker, const Value *test, const Value *yes,
                                  const Value *no)
{
    return test ? apply_select(checker, (const Value *[]){test, yes, no}, (Span){0}) : NULL;
}

/* A state for each channel. */
typedef struct States {
    Variable *at[MOST_CHANNELS];
} States;

static inline Variable *new_state(Checker *checker, OpenBlock *block, const char *name, int channel,
                                  int channels, const Value *first)
{
    return bind_state(checker, block, name, channels > 1 ? channel : -1, first, NULL)->variable;
}

static inline Value *use(Checker *checker, Variable *state)
{
    Value *const value = make_use(checker->arena, state);
    value->shape = &shapeless;
    return value;
}

static inline void assign(Checker *checker, Variable *state, const Value *value)
{
    if (value)
        emit(checker, checker->block,
             (Statement){STATEMENT_ASSIGN, .value = convert(checker, value, state->type),
                         .variable = state});
}

typedef struct Walk {
    const Expr *call;
    void (*take)(Checker *checker, struct Walk *walk, int channel, const Value *term);
    OpenBlock *home;
    const Loop *loop;      /* the innermost one */
    Vector written, terms; /* the second as they compute */
    States least, greatest, counts, places;
    Vector pivots;
} Walk;

/* Adds the call's loops as statements, which `take` adds to. Returns false after an error. */
bool walk_terms(Checker *checker, Walk *walk, int first_argument);

#endif
