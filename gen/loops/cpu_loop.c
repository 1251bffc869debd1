/* The CPU's loop over a run: its vectors, and what the runtime must know to cut runs for it. */
#include "ir/walks.h"
#include "loops/steps.h"

static bool is_library_call(const void *context, const Value *value)
{
    (void)context;
    return value->kind == VALUE_CALL && value->function->traits & INEXACT;
}

bool calls_library(Block block) { return any_in_block(block, is_library_call, NULL); }

/* See C2D_WIDE_CPU_LOOP. */
static bool wants_wide_vectors(const StagePlan *plan)
{
    const Stage *const stage = plan->stage;
    bool is_wanted = plan->loops->cuts_runs || plan->has_gather || plan->tiles.count ||
                     calls_library(stage->body);
    FOR_EACH (const Target, target, stage->targets)
        is_wanted &= target->access->array->channels == 1;
    FOR_EACH (StagePlan, computed, plan->computed)
        is_wanted &= computed_by(computed)->channels == 1;
    return is_wanted;
}

/* Whether its elements may come in any order. */
static bool is_free_of_order(const StagePlan *plan)
{
    const Stage *const stage = plan->stage;
    return !stage->reductions.count && !stage->scans.count &&
           !has_target(stage, TARGET_COLLECTED) && plan->program->op->along == ALONG_NOTHING;
}

/* Whether nothing else limits the size of its runs. */
static bool has_only_patches(const StagePlan *plan)
{
    return plan->has_patch && !plan->tiles.count && !plan->jammed.count &&
           !is_jagged(plan->stage->domain) && is_free_of_order(plan);
}

/* A patch's copy has room for few rows. */
static bool has_only_tiles(const StagePlan *plan)
{
    return plan->tiles.count && !plan->has_patch &&
           !(plan->otherwise && plan->otherwise->has_patch) &&
           is_rectangular(plan->stage->domain) && is_free_of_order(plan);
}

static Walk walk_of(const StagePlan *plan)
{
    const Stage *const stage = plan->stage;
    const Along along = plan->program->op->along;
    if (along == BACK_ALONG_J || along == ALONG_J)
        return WALK_ALONG_LINE;
    const bool is_ordered = role_of_axis(plan->program, stage, COLS) == AXIS_SCANNED ||
                            has_target(stage, TARGET_COLLECTED) ||
                            has_target(stage, TARGET_INDEXED);
    return is_ordered || plan->stands_by ? WALK_BY_NUMBER : WALK_IN_VECTORS;
}

static int margin_of(const StagePlan *plan)
{
    int widest = plan->otherwise ? margin_of(plan->otherwise) : 0;
    FOR_EACH (Input, patch, plan->regions)
        widest = larger(widest, extent_of(patch->region->reach[COLS]) - 1);
    FOR_EACH (Input, tile, plan->tiles)
        widest = larger(widest, extent_of(tile->halo->spreads[COLS].items[0]->fixed) - 1);
    return widest;
}

static const Array *bare_array(const Stage *stage)
{
    const Statement *const only = stage->body.items[0];
    const Value *const term = only->value;
    const bool is_bare = stage->body.count == 1 && only->kind == STATEMENT_FEED &&
                         term->kind == VALUE_READ && is_own_element(term->access, stage->domain) &&
                         same_domain(domain_of(term->access->array), stage->domain);
    return is_bare && term->access->array->channels == 1 ? term->access->array : NULL;
}

typedef struct Meetings {
    bool keeps[AXES]; /* every indexed store has that axis as its own index */
    bool has_any, has_totals;
} Meetings;

static void note_meetings(Meetings *meetings, Block block)
{
    FOR_EACH (Statement, statement, block) {
        note_meetings(meetings, statement->body);
        note_meetings(meetings, statement->otherwise);
        if (statement->kind != STATEMENT_AT)
            continue;
        const Array *const array = statement->target->access->array;
        meetings->has_any = true;
        meetings->has_totals |= has_totals(statement->target);
        meetings->keeps[ROWS] &= is_axis(statement->value, ROWS);
        meetings->keeps[COLS] &= is_axis(statement->last, COLS);
        meetings->keeps[PLANES] &=
            !statement->plane && has_planes(domain_of(array)) && !array->sheet_of;
    }
}

/* Elements take turns if two of them may store to the same place, or to one table of totals.
 * Threads can still share out an axis that all the stores keep. */
static void settle_turns(const StagePlan *plan)
{
    const Stage *const stage = plan->stage;
    Meetings found = {
        .keeps = {[ROWS] = true, [COLS] = true, [PLANES] = has_planes(stage->domain)}};
    note_meetings(&found, stage->body);
    const bool may_collide = found.has_any && (!found.keeps[ROWS] || !found.keeps[COLS] ||
                                               has_planes(stage->domain) || found.has_totals);
    plan->loops->is_serial = may_collide || has_target(stage, TARGET_COLLECTED);
    FOR_EACH_AXIS (d)
        plan->loops->keeps[d] = may_collide && found.keeps[d] && is_free_of_order(plan);
}

static bool only_adds(const StagePlan *plan)
{
    bool does = is_free_of_order(plan);
    FOR_EACH (const Target, target, plan->stage->targets) {
        const Array *const array = target->access->array;
        does &= target->kind == TARGET_ORDINARY ||
                (target->combines && target->fold == FOLD_SUM && !array->sheet_of &&
                 array->type->class != CLASS_BOOL &&
                 !(is_real(array->type) && array->type->bytes == 1));
    }
    return does;
}

void shape_cpu_loop(const StagePlan *plan)
{
    const Stage *const stage = plan->stage;
    StageLoops *const loops = plan->loops;
    loops->walk = walk_of(plan);
    loops->cuts_runs = loops->walk == WALK_IN_VECTORS && has_only_patches(plan);
    loops->wants_tall_runs = loops->walk == WALK_IN_VECTORS && has_only_tiles(plan);
    loops->vectors = plan->stands_by            ? VECTORS_NONE
                     : wants_wide_vectors(plan) ? VECTORS_WIDE
                                                : VECTORS_ORDINARY;
    if (plan->is_buffered) {
        loops->has_room = NEW_ARRAY(plan->program->arena, bool, plan->program->variables.count);
        loops->buffering = buffer_stage(plan, loops->has_room);
    }
    const int gathers = loops->buffering ? loops->buffering->gathers : 0;
    const int cost = loops->buffering && loops->buffering->trips ? 0 : stage->cost;
    const int scans = stage->scans.count * WEIGHT_OF_A_SCAN;
    loops->weight = smaller(1 + gathers + scans + cost / COST_OF_A_WEIGHT, GREATEST_WEIGHT);
    loops->margin = margin_of(plan);
    loops->bare = bare_array(stage);
    settle_turns(plan);
    loops->only_adds = loops->is_serial && only_adds(plan);
}
