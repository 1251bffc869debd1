/* Writes a short loop out trip by trip, if its counter chooses where to read; see choosers.h. Each
 * read then has a place that is known before any element is computed. Any other loop stays one. */
#include "ir/walks.h"
#include "lower/choosers.h"
#include "lower/copying.h"
#include "lower/passes.h"

enum {
    MOST_TRIPS = 32,       /* of all the loops that are written out around a statement */
    MOST_NEW_TERMS = 20000 /* for one op */
};

typedef struct Unroller {
    Copier copier; /* first, so that its functions can find the rest */
    const bool *chooses;
    int trips_around, terms_left;
} Unroller;

static bool count_term(void *terms, const Value *value)
{
    (void)value;
    ++*(int *)terms;
    return true;
}

/* 0 if the loop stays one. */
static int trips_to_write(Unroller *unroller, const Statement *loop)
{
    const int64_t trips = constant_trips(loop);
    if (!unroller->chooses[loop->variable->number] || trips * unroller->trips_around > MOST_TRIPS ||
        is_cut_short(loop))
        return 0;
    int terms = 0;
    walk_block(loop->body, count_term, &terms);
    if (terms * trips > unroller->terms_left)
        return 0;
    unroller->terms_left -= terms * (int)trips;
    return (int)trips;
}

static void start_trip(Copier *copier, const Statement *loop, int trip)
{
    copier->round = ++copier->rounds;
    copier->copies.values[loop->variable->number] =
        make_integer(copier->program->arena, loop->variable->type,
                     loop->value->range.low + (Wide)trip * loop->variable->loop->step);
}

/* Its bounds may be constant only in this copy. */
static Statement with_bounds_copied(Unroller *unroller, Statement loop)
{
    if (!has_kind(loop.value, VALUE_LOOP) && !has_kind(loop.last, VALUE_LOOP)) {
        loop.value = copied(&unroller->copier, loop.value);
        loop.last = copied(&unroller->copier, loop.last);
    }
    return loop;
}

/* Written out, it would read all planes again for each. As a loop it gets a nest, or is kept. */
static bool is_shared_by_planes(const Program *program, const Value *folded, int64_t trips)
{
    bool is = trips >= LEAST_TRIPS_FOR_PLANES && !folded->varies_along[PLANES] &&
              !folded->outermost_loop && program->op->along == ALONG_NOTHING;
    FOR_EACH (const Target, target, program->targets)
        is &= has_planes(target->domain);
    return is && (folded->varies_along[ROWS] || folded->varies_along[COLS]);
}

static const Value *written_out(Copier *copier, const Value *folded)
{
    Unroller *const unroller = (Unroller *)copier;
    Arena *const arena = copier->program->arena;
    if (folded->kind != VALUE_LOOP)
        return NULL;
    const Statement loop = with_bounds_copied(unroller, as_statement(arena, folded));
    const int trips = is_shared_by_planes(copier->program, folded, constant_trips(&loop))
                          ? 0
                          : trips_to_write(unroller, &loop);
    if (!trips)
        return NULL;
    const bool is_extreme = folded->loop->fold == FOLD_MIN || folded->loop->fold == FOLD_MAX;
    const Value *total =
        is_extreme ? NULL : make_conversion(arena, folded->loop->start, folded->type);
    const int round = copier->round;
    unroller->trips_around *= trips;
    for (int trip = 0; trip < trips; trip++) {
        start_trip(copier, &loop, trip);
        const Value *const term = copied(copier, folded->operands[LOOP_TERM]);
        Value *const next = total ? make_fold_step(arena, folded, total, term) : NULL;
        if (next && trip == trips - 1)
            next->range = folded->range;
        total = next ? next : term;
    }
    unroller->trips_around /= trips;
    copier->round = round;
    return total;
}

static bool write_out(Copier *copier, Block *into, const Statement *statement)
{
    Unroller *const unroller = (Unroller *)copier;
    if (statement->kind != STATEMENT_LOOP)
        return false;
    Statement loop = with_bounds_copied(unroller, *statement);
    /* `any` and `all` have the same result without it, and then no branches. */
    loop.body.count -= loop.variable->loop->ends_early && !has_while(loop.body);
    const int trips = trips_to_write(unroller, &loop);
    const int around = unroller->trips_around, round = copier->round;
    for (int trip = 0; trip < trips; trip++) {
        unroller->trips_around = around * trips;
        start_trip(copier, &loop, trip);
        copy_block(copier, into, loop.body);
    }
    unroller->trips_around = around;
    copier->round = round;
    return trips > 0;
}

void unroll_loops(Program *program)
{
    const bool *const chooses = find_choosers(program);
    if (!memchr(chooses, true, (size_t)program->variables.count))
        return;
    Unroller unroller = {new_copier(program, program), chooses, .trips_around = 1,
                         .terms_left = MOST_NEW_TERMS};
    unroller.copier.own_value = written_out;
    unroller.copier.own_statement = write_out;
    Block body = {0};
    copy_block(&unroller.copier, &body, program->body);
    program->body = body;
}
