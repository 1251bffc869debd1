#include "schedule/cpu_boxes.h"

#include "ir/walks.h"
#include "schedule/boxes.h"

enum { MOST_FORMS = 2 };

TileSet set_of_tile(const Nest *nest, const NestTile *tile)
{
    TileSet set = 0;
    for (int k = 0; k < nest->tiles.count; k++)
        set |= (TileSet)(nest->tiles.items[k] == tile) << k;
    return set;
}

static const NestTile *tile_read_by(const Value *value)
{
    return value->kind == VALUE_READ ? value->access->tile : NULL;
}

/* ---- Whether lanes can take it ---- */

/* All lanes must go the same way through its loops, those without a line too. */
static bool goes_in_step(Arena *arena, Block block, bool is_in_branch)
{
    FOR_EACH (Statement, statement, block) {
        const bool is_loop = statement->kind == STATEMENT_LOOP;
        const bool is_plain = statement->kind == STATEMENT_LET ||
                              statement->kind == STATEMENT_ASSIGN ||
                              statement->kind == STATEMENT_IF;
        const bool needs_all_lanes =
            is_loop || statement->kind == STATEMENT_FEED || statement->kind == STATEMENT_STORE;
        if (!(is_plain || (needs_all_lanes && !is_in_branch)) ||
            (is_loop && statement->value &&
             !(on_host(arena, statement->value) && on_host(arena, statement->last))) ||
            !goes_in_step(arena, statement->body, !is_loop) ||
            !goes_in_step(arena, statement->otherwise, true))
            return false;
    }
    return true;
}

static bool suits_lanes(const Nest *nest)
{
    bool does = !nest->gathers && !nest->only_broadcasts &&
                (!nest->layers || nest->layers->counter) &&
                nest->program->op->along == ALONG_NOTHING &&
                goes_in_step(nest->program->arena, nest->body, false);
    FOR_EACH_AXIS (d)
        does &= !uses_axis(nest->body, d);
    FOR_EACH (NestTile, tile, nest->tiles)
        does &= tile->array->channels == 1;
    return does;
}

/* A bool is not, since any byte but 0 is stored as 1. */
static bool only_copies(const Nest *nest)
{
    const Block body = nest->body.count == 1 ? nest->body.items[0]->body : (Block){0};
    const Statement *const store = body.count == 1 ? body.items[0] : NULL;
    const NestTile *const source = store ? tile_read_by(store->value) : NULL;
    return source && source == nest->tiles.items[0] && !has_windows(source) &&
           source->array->type->class != CLASS_BOOL;
}

/* ---- Tiles of float16 ---- */

static bool widens_tile(const Value *value)
{
    return value->kind == VALUE_CONVERT && value->type == &types[TYPE_FLOAT32] &&
           value->operands[0]->type == &types[TYPE_FLOAT16] && tile_read_by(value->operands[0]);
}

static bool narrows(const Value *value)
{
    return value->kind == VALUE_CONVERT && value->type == &types[TYPE_FLOAT16] &&
           value->operands[0]->type == &types[TYPE_FLOAT32];
}

static bool note_bare_read(void *context, const Value *value)
{
    CpuBoxPlan *const boxes = context;
    boxes->widened &= ~set_of_tile(boxes->nest, tile_read_by(value));
    return !widens_tile(value);
}

static void note_bare_stores(CpuBoxPlan *boxes, Block block)
{
    FOR_EACH (Statement, statement, block) {
        if (statement->kind == STATEMENT_STORE && !narrows(statement->value))
            boxes->widened &=
                ~set_of_tile(boxes->nest, tile_of_target(boxes->nest, statement->target));
        note_bare_stores(boxes, statement->body);
    }
}

const Value *without_widening(const CpuBoxPlan *boxes, const Value *value)
{
    return widens_tile(value) &&
                   boxes->widened & set_of_tile(boxes->nest, tile_read_by(value->operands[0]))
               ? value->operands[0]
               : value;
}

const Value *stored_value(const CpuBoxPlan *boxes, const Statement *store)
{
    return boxes->widened & set_of_tile(boxes->nest, tile_of_target(boxes->nest, store->target))
               ? store->value->operands[0]
               : store->value;
}

/* ---- Forms ---- */

static bool is_swept(const Nest *nest, Block block, const NestTile *tile)
{
    FOR_EACH (Statement, statement, block) {
        if (is_walk(statement) ? statement->variable->loop->walk->is_sweep &&
                                     uses_tile(nest, statement->body, tile)
                               : is_swept(nest, statement->body, tile))
            return true;
    }
    return false;
}

static bool may_cross_lanes(const CpuBoxPlan *boxes, const NestAxis *axis)
{
    return axis->role == NEST_PARALLEL || (axis->role == NEST_SERIAL && !boxes->walks);
}

/* Whether each lane would need many of its elements. */
static bool is_costly_to_spread(const Nest *nest, const NestTile *tile)
{
    bool is = is_swept(nest, nest->body, tile);
    FOR_EACH (NestAxis, axis, nest->axes)
        is |= axis->role == NEST_WHOLE && count_uses_of_axis(tile, axis);
    return is;
}

/* The tiles that are the same in all lanes if those go along the axis, or without one, anyhow. */
static TileSet common_along(const CpuBoxPlan *boxes, const NestAxis *axis)
{
    const Nest *const nest = boxes->nest;
    TileSet set = 0;
    FOR_EACH (NestTile, tile, nest->tiles) {
        bool moves = tile->is_target || has_windows(tile);
        FOR_EACH (NestAxis, other, nest->axes)
            moves |= may_cross_lanes(boxes, other) && count_uses_of_axis(tile, other) &&
                     (!axis || other == axis || !is_costly_to_spread(nest, tile));
        set |= moves ? 0 : set_of_tile(nest, tile);
    }
    return set;
}

static void add_form(CpuBoxPlan *boxes, TileSet common)
{
    Arena *const arena = boxes->nest->program->arena;
    FOR_EACH (LaneForm, form, boxes->forms) {
        if (form->common == common)
            return;
    }
    LaneForm *const form = NEW(arena, LaneForm);
    *form = (LaneForm){boxes, common, NULL};
    form->stage = plan_lanes(form);
    PUSH(arena, boxes->forms, form);
}

static void add_forms(CpuBoxPlan *boxes)
{
    const TileSet always = common_along(boxes, NULL);
    FOR_EACH (NestAxis, axis, boxes->nest->axes) {
        const TileSet common = common_along(boxes, axis);
        if (may_cross_lanes(boxes, axis) && common != always && boxes->forms.count < MOST_FORMS)
            add_form(boxes, common);
    }
    if (!boxes->forms.count)
        add_form(boxes, always);
}

/* ---- The whole ---- */

/* Each fold costs a pass over a run, and one that wants a column's order cannot fill the vectors
 * with narrow rows. */
static bool has_slow_folds(const Stage *stage)
{
    bool has = stage->reductions.count > 2;
    FOR_EACH (const Reduction, reduction, stage->reductions)
        has |= stage->scope == SCOPE_EACH_COLUMN && finds_place(reduction->fold);
    return has;
}

static CpuRival rival_of(const Plan *plan)
{
    const Program *const program = plan->program;
    const StagePlan *const first = plan->stages[ON_CPU].items[0];
    if (program->reductions.count && first->stage->scans.count)
        return RIVAL_SCANS;
    if (first->stage->scope != SCOPE_NONE)
        return has_slow_folds(first->stage) ? RIVAL_SLOW_FOLDS : RIVAL_FOLDS;
    return !first->is_buffered && (first->has_patch || first->tiles.count) ? RIVAL_PATCHES
                                                                           : NO_CPU_RIVAL;
}

CpuBoxPlan *plan_cpu_boxes(const Plan *plan)
{
    const Nest *const nest = plan->program->nest;
    if (!nest || !suits_lanes(nest))
        return NULL;
    CpuBoxPlan *const boxes = NEW(plan->program->arena, CpuBoxPlan);
    *boxes = (CpuBoxPlan){nest, .weight = 1, .rival = rival_of(plan)};
    FOR_EACH (NestWalk, walk, nest->walks)
        boxes->walks = walk->is_sweep || walk->reductions.count ? nest->walks.count : boxes->walks;
    boxes->group = boxes->walks ? LANES_OF_LINES : LANES_OF_ELEMENTS;
    if (!boxes->walks && only_copies(nest))
        return boxes;
    /* Compilers vectorise the conversions of bfloat16, but not those of float16. */
    FOR_EACH (NestTile, tile, nest->tiles)
        boxes->widened |= tile->array->type == &types[TYPE_FLOAT16] ? set_of_tile(nest, tile) : 0;
    walk_block(nest->body, note_bare_read, boxes);
    note_bare_stores(boxes, nest->body);
    boxes->weight = smaller(1 + cost_of_walk(nest) / COST_OF_A_WEIGHT, GREATEST_WEIGHT);
    add_forms(boxes);
    return boxes;
}
