#include "schedule/halos.h"

#include "ir/walks.h"
#include "schedule/jam.h"
#include "schedule/tuning.h"

enum { LARGEST_FACTOR = 1 << 10, LONGEST_STEP = 4, MOST_SPREADS = 8 };

static bool is_near(Range range, int farthest)
{
    return range.low >= -farthest && range.high <= farthest;
}

/* How a read lies around [i][j]. */
typedef struct Window {
    Spread spreads[RANK];
    bool has_loop;
    int64_t taps; /* of its constant loops */
} Window;

static bool add_term(Arena *arena, const StagePlan *plan, Window *window, Spread *spread, Term term)
{
    if (term.factor < -LARGEST_FACTOR || term.factor > LARGEST_FACTOR)
        return false;
    const Statement *const loop =
        is_counter(term.value) ? plan->facts[term.value->variable->number].loop : NULL;
    const bool falls = loop && loop->variable->loop->step < 0;
    const Stretch stretch = {term.factor,
                             on_host(arena, !loop   ? term.value
                                            : falls ? loop->last
                                                    : loop->value),
                             on_host(arena, !loop   ? term.value
                                            : falls ? loop->value
                                                    : loop->last)};
    const bool is_known = stretch.first && stretch.last;
    window->has_loop |= loop != NULL;
    if (is_known &&
        (stretch.first->kind != VALUE_CONSTANT || stretch.last->kind != VALUE_CONSTANT)) {
        if (spread->count == MOST_STRETCHES ||
            (loop && !is_near((Range){term.factor, term.factor}, LONGEST_STEP)))
            return false;
        spread->stretches[spread->count++] = stretch;
        return true;
    }
    const Range range = range_of_sum((Sum){.count = 1, .terms = &term});
    if (!loop || !is_near(range, WIDEST_HALO) || range.low > range.high)
        return false;
    spread->fixed.low += (int)range.low;
    spread->fixed.high += (int)range.high;
    if (window->taps < WIDEST_HALO * WIDEST_HALO)
        window->taps *= (int64_t)(term.value->range.high - term.value->range.low + 1);
    return true;
}

static bool find_window(Arena *arena, const StagePlan *plan, const Value *read, Window *window)
{
    *window = (Window){.taps = 1};
    if (read->access->crosses_planes)
        return false;
    FOR_EACH_DIMENSION (d) {
        const Index *const index = &read->access->indices[d];
        const int64_t constant = index->offset.constant;
        const bool is_only_row =
            d == ROWS && is_one(plan->stage->domain.rows) && is_constant_index(index);
        if ((!follows_axis(index, d) && !is_only_row) ||
            !is_near((Range){constant, constant}, WIDEST_HALO))
            return false;
        window->spreads[d].fixed = (Reach){(int)constant, (int)constant};
        for (int k = 0; k < index->offset.count; k++)
            if (!add_term(arena, plan, window, &window->spreads[d], index->offset.terms[k]))
                return false;
    }
    int64_t area = 1;
    FOR_EACH_DIMENSION (d) {
        const Spread *const spread = &window->spreads[d];
        if (!is_near((Range){spread->fixed.low, spread->fixed.high},
                     window->has_loop ? WIDEST_HALO : FARTHEST_LONE_READ) ||
            (spread->count && !window->has_loop))
            return false;
        area *= extent_of(spread->fixed);
    }
    return area <= SPARSEST_WINDOW * window->taps && !is_jagged(domain_of(read->access->array));
}

static bool have_same_stretches(const Spread *a, const Spread *b)
{
    bool are_same = a->count == b->count;
    for (int k = 0; are_same && k < a->count; k++)
        are_same = a->stretches[k].factor == b->stretches[k].factor &&
                   same_value(a->stretches[k].first, b->stretches[k].first) &&
                   same_value(a->stretches[k].last, b->stretches[k].last);
    return are_same;
}

static void widen(Arena *arena, Halo *halo, Dimension d, const Spread *spread)
{
    FOR_EACH (Spread, known, halo->spreads[d]) {
        if (have_same_stretches(known, spread)) {
            known->fixed = hull_of(known->fixed, spread->fixed);
            return;
        }
    }
    if (halo->spreads[d].count <= MOST_SPREADS)
        PUSH(arena, halo->spreads[d], memcpy(NEW(arena, Spread), spread, sizeof *spread));
}

typedef struct Candidate {
    const Array *array;
    Halo halo;
    int64_t taps;
    bool is_rolled; /* a loop that is not unrolled moves the reads, so registers cannot hold them */
} Candidate;

typedef struct Finder {
    Arena *arena;
    const StagePlan *plan;
    LIST(Candidate) candidates;
} Finder;

static Candidate *candidate_for(Finder *finder, const Array *array)
{
    FOR_EACH (Candidate, candidate, finder->candidates) {
        if (candidate->array == array)
            return candidate;
    }
    Candidate *const candidate = NEW(finder->arena, Candidate);
    candidate->array = array;
    PUSH(finder->arena, finder->candidates, candidate);
    return candidate;
}

static bool note_window(void *context, const Value *read)
{
    Finder *const finder = context;
    Window window;
    if (read->kind != VALUE_READ || !find_window(finder->arena, finder->plan, read, &window))
        return true;
    Candidate *const candidate = candidate_for(finder, read->access->array);
    candidate->taps += read->channel == 0 || window.has_loop ? window.taps : 0;
    FOR_EACH_DIMENSION (d) {
        widen(finder->arena, &candidate->halo, d, &window.spreads[d]);
        const Sum offset = read->access->indices[d].offset;
        for (int k = 0; k < offset.count; k++) {
            const Value *const term = offset.terms[k].value;
            candidate->is_rolled |= is_counter(term) && !term->variable->loop->is_unrolled;
        }
    }
    return true;
}

bool is_constant_halo(const Halo *halo)
{
    FOR_EACH_DIMENSION (d) {
        if (halo->spreads[d].count > 1 || halo->spreads[d].items[0]->count)
            return false;
    }
    return true;
}

bool reads_singly(const StagePlan *plan)
{
    FOR_EACH (Input, tile, plan->tiles) {
        FOR_EACH (Spread, spread, tile->halo->spreads[COLS]) {
            if (spread->count)
                return true;
        }
    }
    return plan->is_separated_along[COLS];
}

/* In the element function, its check would forbid vectors. A jammed loop makes that once. */
static bool is_checked_weight(const void *context, const Value *value)
{
    const StagePlan *const plan = context;
    return value->kind == VALUE_READ && value->outermost_loop && is_uniform(plan, value) &&
           !stays_inside(value, plan->stage->domain);
}

/* So would a loop there that is not unrolled. */
static bool has_rolled_loop(const Stage *stage)
{
    bool has = false;
    FOR_EACH (Statement, statement, stage->body)
        has |= statement->kind == STATEMENT_LOOP && constant_trips(statement) &&
               !statement->variable->loop->is_unrolled && !is_cut_short(statement);
    return has;
}

static bool deserves_tile(const Candidate *candidate, const StagePlan *plan)
{
    const Halo *const halo = &candidate->halo;
    if (halo->spreads[ROWS].count > MOST_SPREADS || halo->spreads[COLS].count > MOST_SPREADS)
        return false;
    if (candidate->is_rolled || !is_constant_halo(halo))
        return true;
    const int rows = extent_of(halo->spreads[ROWS].items[0]->fixed);
    const int area = rows * extent_of(halo->spreads[COLS].items[0]->fixed);
    if (area > SPARSEST_WINDOW * candidate->taps)
        return false;
    return plan->device == ON_GPU
               ? area >= (candidate->array->channels > 1 ? LEAST_TILED_PIXELS : LEAST_TILED_AREA)
               : !fits_patch_limits(candidate->array, rows, area / rows) ||
                     any_in_block(plan->stage->body, is_checked_weight, plan) ||
                     has_rolled_loop(plan->stage);
}

Input *tile_of(const StagePlan *plan, const Array *array)
{
    FOR_EACH (Input, tile, plan->tiles) {
        if (tile->array == array)
            return tile;
    }
    return NULL;
}

/* Computed arrays are tiles, and read tiles, however small the window. */
static bool needs_tile(const StagePlan *plan, const Array *array)
{
    bool is_needed = array->is_computed || computed_by(plan);
    FOR_EACH (StagePlan, computed, plan->computed)
        is_needed |= tile_of(computed, array) != NULL;
    return is_needed;
}

static Input *add_tile(Arena *arena, StagePlan *plan, const Array *array, Halo *halo)
{
    Input *const tile = NEW(arena, Input);
    *tile = (Input){INPUT_TILE, .array = array, .halo = halo};
    PUSH(arena, plan->tiles, tile);
    return tile;
}

void find_tiles(Arena *arena, StagePlan *plan)
{
    Finder finder = {.arena = arena, .plan = plan};
    walk_block(plan->stage->body, note_window, &finder);
    FOR_EACH (Candidate, candidate, finder.candidates) {
        if (needs_tile(plan, candidate->array) ||
            (plan->tiles.count < MOST_TILES && deserves_tile(candidate, plan)))
            add_tile(arena, plan, candidate->array, &candidate->halo);
    }
}

/* Widens `halo` by each offset of `a` plus each of `b`. */
static bool add_sums(Arena *arena, Halo *halo, const Halo *a, const Halo *b)
{
    FOR_EACH_DIMENSION (d) {
        FOR_EACH (Spread, first, a->spreads[d]) {
            FOR_EACH (Spread, second, b->spreads[d]) {
                Spread sum = *first;
                if (sum.count + second->count > MOST_STRETCHES)
                    return false;
                sum.fixed =
                    (Reach){sum.fixed.low + second->fixed.low, sum.fixed.high + second->fixed.high};
                for (int k = 0; k < second->count; k++)
                    sum.stretches[sum.count++] = second->stretches[k];
                widen(arena, halo, d, &sum);
            }
        }
        if (a->spreads[d].count > MOST_SPREADS || b->spreads[d].count > MOST_SPREADS ||
            halo->spreads[d].count > MOST_SPREADS)
            return false;
    }
    return true;
}

bool add_halos_of_computed(Arena *arena, StagePlan *plan)
{
    int first_read = plan->computed.count;
    for (int k = plan->computed.count - 1; k >= 0; k--) { /* each after all that read it */
        StagePlan *const computed = plan->computed.items[k];
        const Input *const own = tile_of(plan, computed_by(computed));
        if (!own)
            continue;
        plan->computed.items[--first_read] = computed;
        FOR_EACH (Input, source, computed->tiles) {
            Input *const known = tile_of(plan, source->array);
            Input *const tile =
                known ? known : add_tile(arena, plan, source->array, NEW(arena, Halo));
            if (!add_sums(arena, tile->halo, own->halo, source->halo))
                return false;
        }
    }
    plan->computed.items += first_read;
    plan->computed.count -= first_read;
    return plan->tiles.count <= MOST_SHARING_TILES;
}

int tile_number(const StagePlan *plan, const Array *array)
{
    int number = 0;
    while (plan->tiles.items[number]->array != array)
        number++;
    return number;
}

Input *tile_for(Arena *arena, const StagePlan *plan, const Value *read)
{
    Window window;
    FOR_EACH (Input, tile, plan->tiles) {
        if (tile->array == read->access->array && find_window(arena, plan, read, &window))
            return tile;
    }
    return NULL;
}

int64_t tile_bytes(const Input *tile, int rows, int cols)
{
    const Halo *const halo = tile->halo;
    return (int64_t)(rows + extent_of(halo->spreads[ROWS].items[0]->fixed) - 1) *
           (cols + extent_of(halo->spreads[COLS].items[0]->fixed) - 1) * element_bytes(tile->array);
}

const Value *shift_in_tile(Arena *arena, const Value *read, Dimension dimension)
{
    Sum shift = read->access->indices[dimension].offset;
    Term *const terms = arena_alloc(arena, ((size_t)shift.count + 1) * sizeof *terms);
    for (int k = 0; k < shift.count; k++) {
        const Term term = shift.terms[k];
        terms[k] = is_counter(term.value) ? term : (Term){term.factor, on_host(arena, term.value)};
    }
    shift.terms = terms;
    return spell_sum(arena, shift);
}
