/* The loop `median`, in three ways, by the number and the type of its terms. */
#include "check/term_walks.h"

enum {
    MOST_NETWORK_TERMS = 49, /* beyond 7 x 7, a network would take long to compile */
    MOST_MEDIAN_TERMS = 1 << 20
};

static const Vector failed = {0};
static const Type *const int64 = &types[TYPE_INT64];

/* ---- The median of a few terms: a sorting network, without what the middle does not need ---- */

typedef struct Terms {
    Vector **items;
    int count;
    int row_length; /* the trips of the innermost loop */
} Terms;

/* The bounds are known to be constants. */
static bool write_out_terms(Checker *checker, const Expr *call, int first_argument, Terms *terms)
{
    const Expr *const next = call->operands.items[first_argument];
    if (first_argument + 1 == call->operands.count) {
        Vector *const term = NEW(checker->arena, Vector);
        *term = named(checker, "term", check_expression(checker, next), 0);
        PUSH(checker->arena, *terms, term);
        return term->channels > 0;
    }
    const Value *bounds[2];
    bool is_sound = check_loop_head(checker, call, first_argument, bounds);
    terms->row_length = is_sound ? (int)(bounds[1]->range.low - bounds[0]->range.low + 1) : 1;
    const int kept = checker->frame->in_scope.count;
    for (Wide k = is_sound ? bounds[0]->range.low : 0; is_sound && k <= bounds[1]->range.low; k++) {
        add_binding(checker, (Binding){BOUND_BY_LOOP, next->text,
                                       .value = scalar(integer_constant(checker, int64, k))});
        is_sound = write_out_terms(checker, call, first_argument + LOOP_ARGUMENTS, terms);
        end_scope(checker, kept);
    }
    return is_sound;
}

typedef struct Comparator {
    int low, high;
    bool needs_low, needs_high;
} Comparator;

typedef LIST(Comparator) Network;

/* The places of some terms, from the least to the greatest. */
typedef struct Wires {
    int count, at[MOST_NETWORK_TERMS];
} Wires;

static void add_in_order(Arena *arena, Network *network, Wires *wires, int low, int high)
{
    Comparator *const comparator = NEW(arena, Comparator);
    *comparator = (Comparator){.low = low, .high = high};
    PUSH(arena, *network, comparator);
    wires->at[wires->count++] = low;
    wires->at[wires->count++] = high;
}

static Wires every_second(Wires all, int first)
{
    Wires own = {0};
    for (int k = first; k < all.count; k += 2)
        own.at[own.count++] = all.at[k];
    return own;
}

/* Batcher's odd-even merge. */
static Wires merged(Arena *arena, Network *network, Wires a, Wires b)
{
    Wires all = {0};
    if (!a.count || !b.count)
        return a.count ? a : b;
    if (a.count == 1 && b.count == 1) {
        add_in_order(arena, network, &all, a.at[0], b.at[0]);
        return all;
    }
    const Wires even = merged(arena, network, every_second(a, 0), every_second(b, 0));
    const Wires odd = merged(arena, network, every_second(a, 1), every_second(b, 1));
    for (int k = 0; k < even.count || k <= odd.count; k++) {
        if (k > 0 && k < even.count && k <= odd.count)
            add_in_order(arena, network, &all, odd.at[k - 1], even.at[k]);
        else
            all.at[all.count++] = k < even.count ? even.at[k] : odd.at[k - 1];
    }
    return all;
}

/* Sorts each row of a window, and merges the rows in pairs, fours and so on. So the windows that
 * lie one above the other have most steps in common, which a GPU's compiler finds. */
static Wires sorted(Arena *arena, Network *network, int first, int count, int row_length)
{
    if (count == 1)
        return (Wires){1, {first}};
    int half = count > row_length ? row_length : 1;
    while (2 * half < count)
        half *= 2;
    half = count > row_length ? half : (count + 1) / 2;
    const Wires low = sorted(arena, network, first, half, row_length);
    return merged(arena, network, low,
                  sorted(arena, network, first + half, count - half, row_length));
}

/* Marks what the median needs of each comparator, and returns its place. */
static int build_network(Arena *arena, Network *network, int count, int row_length)
{
    const int middle = sorted(arena, network, 0, count, row_length).at[count / 2];
    bool is_needed[MOST_NETWORK_TERMS] = {0};
    is_needed[middle] = true;
    for (int k = network->count - 1; k >= 0; k--) {
        Comparator *const comparator = network->items[k];
        comparator->needs_low = is_needed[comparator->low];
        comparator->needs_high = is_needed[comparator->high];
        is_needed[comparator->low] = is_needed[comparator->high] =
            comparator->needs_low || comparator->needs_high;
    }
    return middle;
}

static Vector extremes_of(Checker *checker, const char *name, Vector a, Vector b)
{
    for (int c = 0; c < a.channels && b.channels; c++) {
        a.at[c] = extreme(checker, name, a.at[c], b.at[c]);
        if (!a.at[c])
            return failed;
    }
    return b.channels ? named(checker, equal(name, "min") ? "lesser" : "greater", a, 0) : failed;
}

static Vector median_by_network(Checker *checker, const Expr *call)
{
    Terms terms = {0};
    if (!write_out_terms(checker, call, 0, &terms) || !terms.count)
        return failed;
    Network network = {0};
    const int middle = build_network(checker->arena, &network, terms.count, terms.row_length);
    FOR_EACH (Comparator, comparator, network) {
        Vector *const low = terms.items[comparator->low], *const high =
                                                              terms.items[comparator->high];
        const Vector lesser =
            comparator->needs_low ? extremes_of(checker, "min", *low, *high) : *low;
        *high = comparator->needs_high ? extremes_of(checker, "max", *low, *high) : *high;
        *low = lesser;
    }
    return *terms.items[middle];
}

/* ---- The median of many terms: their range is halved, and cut back to the terms in it ---- */

/* At least `low`, and below `high` unless they are equal. */
static const Value *pivot_between(Checker *checker, Variable *low, Variable *high)
{
    if (!is_real(low->type))
        return binary(
            checker, binary(checker, use(checker, low), OP_BIT_AND, use(checker, high)), OP_ADD,
            binary(checker, binary(checker, use(checker, low), OP_BIT_XOR, use(checker, high)),
                   OP_SHR, integer_literal(checker, 1, false)));
    const Value *const half = real_literal(checker, 0.5);
    const Value *const middle =
        named(checker, "middle",
              scalar(binary(checker, binary(checker, use(checker, low), OP_MUL, half), OP_ADD,
                            binary(checker, use(checker, high), OP_MUL, half))),
              0)
            .at[0];
    return choice(checker, binary(checker, middle, OP_LESS, use(checker, high)),
                  extreme(checker, "max", middle, use(checker, low)), use(checker, low));
}

static void take_beside_pivot(Checker *checker, Walk *walk, int channel, const Value *term)
{
    Variable *const below = walk->greatest.at[channel], *const above = walk->least.at[channel];
    term = convert(checker, term, below->type);
    const Value *const is_below =
        named(checker, "is_below",
              scalar(binary(checker, term, OP_LESS_EQUAL, walk->pivots.at[channel])), 0)
            .at[0];
    assign(checker, walk->counts.at[channel],
           binary(checker, use(checker, walk->counts.at[channel]), OP_ADD, is_below));
    assign(checker, below,
           choice(checker, is_below, extreme(checker, "max", use(checker, below), term),
                  use(checker, below)));
    assign(checker, above,
           choice(checker, is_below, use(checker, above),
                  extreme(checker, "min", use(checker, above), term)));
}

/* One trip of the search, after which `low` and `high` are terms again. */
static bool halve(Checker *checker, const Expr *call, Wide count, int channels, States low,
                  States high)
{
    Walk walk = {call, take_beside_pivot, .pivots.channels = channels};
    for (int c = 0; c < channels; c++) {
        walk.pivots.at[c] =
            bind(checker, ROLE_LOCAL, "pivot", channels > 1 ? c : -1,
                 sealed(checker, convert(checker, pivot_between(checker, low.at[c], high.at[c]),
                                         low.at[c]->type)));
        walk.greatest.at[c] =
            new_state(checker, checker->block, "below", c, channels, use(checker, low.at[c]));
        walk.least.at[c] =
            new_state(checker, checker->block, "above", c, channels, use(checker, high.at[c]));
        walk.counts.at[c] = new_state(checker, checker->block, "count", c, channels,
                                      integer_constant(checker, &types[TYPE_INT32], 0));
    }
    const bool is_sound = walk_terms(checker, &walk, 0);
    for (int c = 0; c < channels; c++) {
        const Value *const is_low =
            named(checker, "is_low",
                  scalar(binary(checker, use(checker, walk.counts.at[c]), OP_GREATER,
                                integer_literal(checker, count / 2, false))),
                  0)
                .at[0];
        assign(
            checker, high.at[c],
            choice(checker, is_low, use(checker, walk.greatest.at[c]), use(checker, high.at[c])));
        assign(checker, low.at[c],
               choice(checker, is_low, use(checker, low.at[c]), use(checker, walk.least.at[c])));
    }
    return is_sound;
}

static Vector median_by_halving(Checker *checker, const Expr *call, Wide count)
{
    Vector result = check_nest(checker, &(Nest){call, .fold = FOLD_MIN});
    const Vector greatest = check_nest(checker, &(Nest){call, .fold = FOLD_MAX});
    States low = {0}, high = {0};
    const Value *is_open = NULL;
    for (int c = 0; greatest.channels && c < result.channels; c++) {
        low.at[c] = new_state(checker, checker->block, "median", c, result.channels,
                              promote(checker, result.at[c]));
        high.at[c] = new_state(checker, checker->block, "highest", c, result.channels,
                               promote(checker, greatest.at[c]));
        const Value *const own =
            binary(checker, use(checker, low.at[c]), OP_LESS, use(checker, high.at[c]));
        is_open = is_open ? binary(checker, is_open, OP_OR, own) : own;
    }
    if (!is_open)
        return failed;
    open_block(checker);
    const bool is_sound = halve(checker, call, count, result.channels, low, high);
    const Statement loop = {
        STATEMENT_WHILE, .value = is_open,
        .variable = add_variable(checker->program, (Variable){ROLE_LABEL, "loop", .channel = -1}),
        .body = close_block(checker)};
    emit(checker, checker->block, loop);
    for (int c = 0; c < result.channels; c++) {
        Value *const median = use(checker, low.at[c]);
        median->shape = result.at[c]->shape;
        median->range = result.at[c]->range;
        median->traits = result.at[c]->traits;
        result.at[c] = median;
    }
    return is_sound ? result : failed;
}

/* ---- The median of many narrow integers: its bits, one after the other ---- */

static void count_below_pivot(Checker *checker, Walk *walk, int channel, const Value *term)
{
    Variable *const count = walk->counts.at[channel];
    assign(checker, count,
           binary(checker, use(checker, count), OP_ADD,
                  binary(checker, term, OP_LESS, walk->pivots.at[channel])));
}

static Range range_of_all(const Vector *terms)
{
    Range all = terms->at[0]->range;
    for (int c = 1; c < terms->channels; c++)
        all = hull_of_ranges(all, terms->at[c]->range);
    return all;
}

static bool has_few_bits(const Vector *terms)
{
    const Range all = range_of_all(terms);
    return promoted(type_of(terms)) == &types[TYPE_INT32] && all.high - all.low <= UINT16_MAX &&
           all.high < INT32_MAX - 2 * UINT16_MAX;
}

/* All elements make the same trips, and so can make them together. */
static Vector median_by_bits(Checker *checker, const Expr *call, Wide count, Vector terms,
                             const Shape *const *shapes)
{
    const Type *const int32 = &types[TYPE_INT32];
    const Range all = range_of_all(&terms);
    const int channels = terms.channels;
    const int bits = 64 - __builtin_clzll((uint64_t)(all.high - all.low) | 1);
    States medians = {0};
    for (int c = 0; c < channels; c++)
        medians.at[c] = new_state(checker, checker->block, "median", c, channels,
                                  integer_constant(checker, int32, all.low));
    const Value *const first = integer_constant(checker, int64, 1);
    const Value *const last = integer_constant(checker, int64, bits);
    const int kept = checker->frame->in_scope.count;
    Loop *const loop = start_own_loop(checker, "bit", first, last);
    open_block(checker);
    const Value *const weight =
        binary(checker, integer_constant(checker, int32, (Wide)1 << bits), OP_SHR,
               convert(checker, use(checker, loop->counter), int32));
    Walk walk = {call, count_below_pivot, .pivots.channels = channels};
    for (int c = 0; c < channels; c++) {
        walk.pivots.at[c] = bind(
            checker, ROLE_LOCAL, "pivot", channels > 1 ? c : -1,
            sealed(checker,
                   convert(checker, binary(checker, use(checker, medians.at[c]), OP_ADD, weight),
                           int32)));
        walk.counts.at[c] = new_state(checker, checker->block, "count", c, channels,
                                      integer_constant(checker, int32, 0));
    }
    const bool is_sound = walk_terms(checker, &walk, 0);
    for (int c = 0; c < channels; c++) {
        const Value *const is_too_high =
            binary(checker, use(checker, walk.counts.at[c]), OP_GREATER,
                   integer_literal(checker, count / 2, false));
        assign(checker, medians.at[c],
               choice(checker, is_too_high, use(checker, medians.at[c]), walk.pivots.at[c]));
    }
    const Block body = close_block(checker);
    end_loop(checker, loop, kept);
    emit(checker, checker->block,
         (Statement){STATEMENT_LOOP, .value = first, .last = last, .variable = loop->counter,
                     .body = body});
    for (int c = 0; c < channels; c++) {
        Value *const median = use(checker, medians.at[c]);
        median->shape = shapes[c];
        median->range = terms.at[c]->range;
        median->traits = terms.at[c]->traits & IS_WIDENED;
        terms.at[c] = median;
    }
    return is_sound ? terms : failed;
}

/* A first look at the loops, whose statements are dropped. Returns their trips, or 0, and gives
 * their terms and the result's shapes. */
static Wide count_median_terms(Checker *checker, const Expr *call, Vector *terms,
                               const Shape **shapes)
{
    Nest nest = {call, .fold = FOLD_MIN};
    Walk walk = {call, .take = NULL};
    open_block(checker);
    const Vector least = check_nest(checker, &nest);
    const bool is_sound = least.channels && walk_terms(checker, &walk, 0);
    close_block(checker);
    *terms = walk.written;
    for (int c = 0; c < least.channels; c++)
        shapes[c] = least.at[c]->shape;
    if (is_sound && nest.trips < 0) {
        report(checker->diagnostics, call->head, "the bounds of a 'median' loop must be constants");
        advise(checker->diagnostics, "for whole rows, write row_median(x)");
    } else if (is_sound && (nest.trips % 2 == 0 || nest.trips > MOST_MEDIAN_TERMS)) {
        report(checker->diagnostics, call->head,
               "a 'median' loop needs an odd number of trips, below 2^20, but this has %s",
               wide_text(checker->arena, nest.trips));
    } else if (is_sound) {
        return nest.trips;
    }
    return 0;
}

Vector check_median_loop(Checker *checker, const Expr *call)
{
    Vector terms;
    const Shape *shapes[MOST_CHANNELS] = {0};
    const Wide count = count_median_terms(checker, call, &terms, shapes);
    Vector result = !count                        ? failed
                    : count <= MOST_NETWORK_TERMS ? median_by_network(checker, call)
                    : has_few_bits(&terms) ? median_by_bits(checker, call, count, terms, shapes)
                                           : median_by_halving(checker, call, count);
    for (int c = 0; c < result.channels; c++)
        if (!(terms.at[c]->traits & IS_WIDENED) && !terms.at[c]->is_literal)
            result.at[c] = convert(checker, result.at[c], terms.at[c]->type);
    return result;
}
