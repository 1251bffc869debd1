#include "schedule/regions.h"

#include <stdlib.h>

#include "ir/walks.h"
#include "schedule/halos.h"
#include "schedule/slices.h"
#include "schedule/tuning.h"

enum { FARTHEST_SHIFT = 1 << 20, MOST_CANDIDATES = 1024 };

/* A GPU keeps a region in registers, which only constants can index. */
static bool is_shift(const Term *term, const StagePlan *plan)
{
    if (!is_counter(term->value))
        return false;
    const Variable *const counter = term->value->variable;
    return plan->device == ON_CPU ||
           (counter->loop->is_unrolled && !(plan->facts && plan->facts[counter->number].is_rolled));
}

static Sum select_terms(Arena *arena, Sum sum, const StagePlan *plan, bool takes_shifts)
{
    Sum part = {.constant = takes_shifts ? sum.constant : 0};
    Term *const terms = sum.count ? arena_alloc(arena, (size_t)sum.count * sizeof *terms) : NULL;
    for (int k = 0; k < sum.count; k++)
        if (is_shift(&sum.terms[k], plan) == takes_shifts)
            terms[part.count++] = sum.terms[k];
    part.terms = terms;
    return part;
}

/* A recurrence's own array changes under it. Only the CPU's rows above or below are complete. */
static bool may_be_in_region(const StagePlan *plan, const Access *access)
{
    FOR_EACH (const Target, target, plan->stage->targets) {
        if (target->access->array == access->array)
            return access->is_history && plan->device == ON_CPU &&
                   dimension_of(plan->program->op->along) == ROWS && !scatters(target);
    }
    return true;
}

bool place_read(Arena *arena, const StagePlan *plan, const Value *read, Placement *placement)
{
    const Domain domain = plan->stage->domain;
    Region *const region = &placement->region;
    *placement = (Placement){.region.array = read->access->array};
    FOR_EACH_DIMENSION (d) {
        Index *const origin = &region->origin[d];
        *origin = read->access->indices[d];
        if (is_linear(origin)) {
            placement->shift[d] = select_terms(arena, origin->offset, plan, true);
            origin->offset = select_terms(arena, origin->offset, plan, false);
        }
        const Range shifts = range_of_sum(placement->shift[d]);
        if (shifts.low < -FARTHEST_SHIFT || shifts.high > FARTHEST_SHIFT)
            return false;
        region->reach[d] = (Reach){(int)shifts.low, (int)shifts.high};
    }
    if (is_one(domain.rows) && is_constant_index(&region->origin[ROWS]))
        region->origin[ROWS] = (Index){ROWS, .scale = 1, .divisor = 1}; /* since i is 0 */
    return !read->access->crosses_planes && !is_jagged(domain) &&
           !is_jagged(domain_of(region->array)) && may_be_in_region(plan, read->access);
}

static bool share_origin(const Region *a, const Region *b)
{
    return a->array == b->array && same_index(&a->origin[ROWS], &b->origin[ROWS]) &&
           same_index(&a->origin[COLS], &b->origin[COLS]);
}

static bool holds(const Region *outer, const Region *inner)
{
    FOR_EACH_DIMENSION (d) {
        if (inner->reach[d].low < outer->reach[d].low ||
            inner->reach[d].high > outer->reach[d].high)
            return false;
    }
    return share_origin(outer, inner);
}

static bool is_around_own_element(const Region *region)
{
    FOR_EACH_DIMENSION (d) {
        if (!is_bare_axis(&region->origin[d]) || region->origin[d].axis != d)
            return false;
    }
    return true;
}

/* On a GPU, a patch needs packs that lie one above the other. */
static bool fits_patch(const StagePlan *plan, const Region *region)
{
    const bool goes_along_j =
        plan->device == ON_GPU && dimension_of(plan->program->op->along) == COLS;
    return !goes_along_j && is_around_own_element(region) &&
           fits_patch_limits(region->array, extent_of(region->reach[ROWS]),
                             extent_of(region->reach[COLS]));
}

static bool fits(const StagePlan *plan, const Region *region)
{
    return fits_patch(plan, region) || (plan->device == ON_GPU && fits_slice(plan, region));
}

typedef struct Candidate {
    Region region;
    bool is_needed; /* and not just the own element, which any stage can load by itself */
} Candidate;

typedef struct Finder {
    Arena *arena;
    StagePlan *plan;
    LIST(Candidate) candidates;
} Finder;

static bool note_candidate(void *context, const Value *read)
{
    Finder *const finder = context;
    Placement placement;
    if (read->kind != VALUE_READ || finder->candidates.count == MOST_CANDIDATES ||
        tile_for(finder->arena, finder->plan, read) ||
        !place_read(finder->arena, finder->plan, read, &placement) ||
        !fits(finder->plan, &placement.region))
        return true;
    const bool is_needed = !is_own_element(read->access, finder->plan->stage->domain);
    FOR_EACH (Candidate, known, finder->candidates) {
        if (holds(&known->region, &placement.region) && holds(&placement.region, &known->region)) {
            known->is_needed |= is_needed;
            return true;
        }
    }
    Candidate *const candidate = NEW(finder->arena, Candidate);
    *candidate = (Candidate){placement.region, is_needed};
    PUSH(finder->arena, finder->candidates, candidate);
    return true;
}

static int distance_of(Reach reach) { return -reach.low > reach.high ? -reach.low : reach.high; }

static int nearest_first(const void *first, const void *second)
{
    const Region *const pair[] = {&(*(Candidate *const *)first)->region,
                                  &(*(Candidate *const *)second)->region};
    int keys[2][6];
    for (int k = 0; k < 2; k++) {
        const Reach rows = pair[k]->reach[ROWS];
        const Reach cols = pair[k]->reach[COLS];
        memcpy(keys[k],
               (int[]){distance_of(rows) + distance_of(cols), pair[k]->array->index, rows.low,
                       cols.low, rows.high, cols.high},
               sizeof keys[k]);
    }
    for (int key = 0; key < COUNT_OF(keys[0]); key++)
        if (keys[0][key] != keys[1][key])
            return keys[0][key] - keys[1][key];
    return 0;
}

static bool absorb(const StagePlan *plan, Candidate *cluster, const Candidate *other)
{
    Region both = cluster->region;
    FOR_EACH_DIMENSION (d)
        both.reach[d] = hull_of(both.reach[d], other->region.reach[d]);
    /* On a GPU, reads that lie far apart in a row each get wide loads of their own. */
    const int gap = extent_of(both.reach[COLS]) - extent_of(cluster->region.reach[COLS]) -
                    extent_of(other->region.reach[COLS]);
    if (!share_origin(&both, &other->region) || !fits(plan, &both) ||
        (plan->device == ON_GPU && gap > WIDEST_PATCH_GAP))
        return false;
    *cluster = (Candidate){both, cluster->is_needed || other->is_needed};
    return true;
}

static void add_region(Arena *arena, StagePlan *plan, const Region *region)
{
    int counts[INPUT_KINDS] = {0};
    Input input = {.kind = INPUT_PATCH, .array = region->array, .region = region};
    FOR_EACH (Input, other, plan->regions) {
        counts[other->kind]++;
        input.ordinal += other->array == region->array;
    }
    const bool may_be_patch = fits_patch(plan, region) && counts[INPUT_PATCH] < MOST_PATCHES;
    /* One element has no neighbours to share, which is what a patch spends its registers on. */
    if (plan->device == ON_GPU && (!may_be_patch || is_one_element(region)) &&
        counts[INPUT_SLICE] < MOST_SLICES && fits_slice(plan, region) &&
        spell_source(arena, &input))
        input.kind = INPUT_SLICE;
    else if (!may_be_patch)
        return;
    PUSH(arena, plan->regions, memcpy(NEW(arena, Input), &input, sizeof input));
}

void find_regions(Arena *arena, StagePlan *plan)
{
    Finder finder = {.arena = arena, .plan = plan};
    walk_block(plan->stage->body, note_candidate, &finder);
    if (!finder.candidates.count)
        return;
    Candidate **const candidates = finder.candidates.items;
    qsort(candidates, (size_t)finder.candidates.count, sizeof(Candidate *), nearest_first);
    int clusters = 0;
    for (int k = 0; k < finder.candidates.count; k++) {
        int at = 0;
        while (at < clusters && !absorb(plan, candidates[at], candidates[k]))
            at++;
        if (at == clusters)
            candidates[clusters++] = candidates[k];
    }
    for (int k = 0; k < clusters; k++)
        if (candidates[k]->is_needed)
            add_region(arena, plan, &candidates[k]->region);
}

Input *region_for(Arena *arena, const StagePlan *plan, const Value *read)
{
    Input *const tile = tile_for(arena, plan, read);
    Placement placement;
    if (tile || !plan->regions.count || !place_read(arena, plan, read, &placement))
        return tile;
    FOR_EACH (Input, input, plan->regions) {
        if (holds(input->region, &placement.region))
            return input;
    }
    return NULL;
}
