/* The loops `mean`, `argmin` and `argmax`, which are built from plainer ones. */
#include "check/term_walks.h"

static const Vector failed = {0};
static const Type *const int64 = &types[TYPE_INT64];

/* ---- mean ---- */

/* Integers are added exactly, unless they are so large that the total could wrap. */
static Vector check_addend(Checker *checker, const Expr *written)
{
    Vector term = check_expression(checker, written);
    for (int c = 0; c < term.channels; c++)
        if (!is_real(term.at[c]->type) && magnitude_of(term.at[c]->range) > UINT32_MAX)
            term.at[c] = convert(checker, term.at[c], &types[TYPE_FLOAT64]);
    return term;
}

static Vector check_one(Checker *checker, const Expr *written)
{
    (void)written;
    return scalar(integer_constant(checker, int64, 1));
}

Vector check_mean_loop(Checker *checker, const Expr *call)
{
    Nest nest = {call, FOLD_SUM, .term = check_addend};
    Vector result = check_nest(checker, &nest);
    if (!result.channels)
        return failed;
    const Value *const count =
        nest.trips >= 0 ? integer_constant(checker, int64, nest.trips)
                        : named(checker, "trips",
                                check_nest(checker, &(Nest){call, FOLD_SUM, .term = check_one}), 0)
                              .at[0];
    const Type *const type = is_real(type_of(&result)) ? type_of(&result) : &types[TYPE_FLOAT64];
    for (int c = 0; c < result.channels; c++) {
        result.at[c] = count ? binary(checker, convert(checker, result.at[c], type), OP_DIV,
                                      sealed(checker, convert(checker, count, type)))
                             : NULL;
        if (!result.at[c])
            return failed;
    }
    return result;
}

/* ---- argmin and argmax ---- */

static void take_if_it_wins(Checker *checker, Walk *walk, int channel, const Value *term)
{
    const int channels = walk->terms.channels;
    const Value *const low = walk->loop->low;
    Value *const zero = make_zero(checker->arena, term->type);
    zero->shape = &shapeless;
    const Value *const none = binary(checker, low, OP_SUB, integer_constant(checker, int64, 1));
    Variable *const best = new_state(checker, walk->home, "best", channel, channels, zero);
    Variable *const place = walk->places.at[channel] = new_state(
        checker, walk->home, walk->call->text, channel, channels, convert(checker, none, int64));
    const OperatorId beats = equal(walk->call->text, "argmin") ? OP_LESS : OP_GREATER;
    const Value *wins = binary(checker, binary(checker, use(checker, place), OP_LESS, low), OP_OR,
                               binary(checker, term, beats, use(checker, best)));
    if (is_real(term->type)) /* the first NaN wins */
        wins = binary(checker, wins, OP_OR,
                      binary(checker, binary(checker, term, OP_NOT_EQUAL, term), OP_AND,
                             binary(checker, use(checker, best), OP_EQUAL, use(checker, best))));
    Value *const counter = use(checker, walk->loop->counter);
    wins = named(checker, "wins", scalar(wins), 0).at[0];
    assign(checker, place, choice(checker, wins, counter, use(checker, place)));
    assign(checker, best, choice(checker, wins, term, use(checker, best)));
}

Vector check_winner_loop(Checker *checker, const Expr *call)
{
    Walk walk = {call, take_if_it_wins, .home = checker->block};
    if (!expect_arguments(checker, call, 1 + LOOP_ARGUMENTS) || !walk_terms(checker, &walk, 0))
        return failed;
    const Loop *const loop = walk.loop;
    Vector result = {.channels = walk.terms.channels};
    for (int c = 0; c < result.channels; c++) {
        Value *const place = use(checker, walk.places.at[c]);
        const Shape *const bounds = merge_shapes(checker, loop->low->shape, loop->high->shape);
        place->shape = bounds ? merge_shapes(checker, bounds, walk.terms.at[c]->shape) : NULL;
        if (!place->shape)
            return failed;
        const bool may_be_empty = loop->low->range.high > loop->high->range.low;
        if (loop->range.low > INT64_MIN)
            place->range =
                (Range){loop->range.low - may_be_empty, loop->range.high > loop->low->range.high
                                                            ? loop->range.high
                                                            : loop->low->range.high};
        result.at[c] = place;
    }
    return result;
}
