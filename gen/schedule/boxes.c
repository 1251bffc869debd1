#include "schedule/boxes.h"

#include "ir/walks.h"
#include "schedule/schedules.h"

/* The dimension of a window that moves along the line, or AXES. */
static Dimension sliding_dimension(const Nest *nest)
{
    FOR_EACH (NestTile, tile, nest->tiles) {
        FOR_EACH_AXIS (d) {
            if (tile->has_window[d] && has_role(&tile->indices[d], NEST_SERIAL))
                return d;
        }
    }
    return AXES;
}

/* Whether they only sweep, and need each element only at its turn. */
static bool can_take_pieces(const Nest *nest)
{
    bool can = true;
    FOR_EACH (NestWalk, walk, nest->walks)
        can &= walk->is_sweep;
    FOR_EACH (NestTile, tile, nest->tiles)
        can &= tile->is_walked || !tile_moves_along_line(nest, tile);
    return can;
}

static bool walks_once(const Nest *nest)
{
    bool does = false;
    FOR_EACH (Statement, statement, nest->body)
        does |= goes_over_layers(statement) || is_walk(statement);
    return does && nest->walks.count == 1;
}

typedef struct Tally {
    bool is_fast;
    int cost;
} Tally;

static bool add_cost(void *context, const Value *value)
{
    Tally *const tally = context;
    tally->cost += value->kind == VALUE_READ ? 1 : own_cost(value, tally->is_fast);
    return true;
}

/* Of its code, so that a loop counts as often as it is unrolled. */
static int cost_of_block(Block block, bool is_fast)
{
    Tally tally = {is_fast, 0};
    FOR_EACH (Statement, statement, block) {
        const bool is_unrolled = statement->kind == STATEMENT_LOOP &&
                                 statement->variable->loop->is_unrolled && !is_walk(statement);
        walk_value(statement->value, add_cost, &tally);
        tally.cost += cost_of_block(statement->otherwise, is_fast) +
                      cost_of_block(statement->body, is_fast) *
                          (is_unrolled ? (int)constant_trips(statement) : 1);
    }
    return tally.cost;
}

int cost_of_walk(const Nest *nest)
{
    int cost = 1;
    FOR_EACH (Statement, statement, nest->body)
        cost = larger(cost, cost_of_block(statement->body, nest->program->op->is_fast));
    return cost;
}

/* A line keeps its own values in registers, and a large window its weights. */
static bool needs_many_registers(const BoxPlan *boxes)
{
    int bytes = 0;
    FOR_EACH (Statement, statement, boxes->nest->body)
        bytes += statement->kind == STATEMENT_LET ? statement->variable->type->bytes : 0;
    return bytes > MOST_PLAIN_LINE_BYTES ||
           (boxes->slides && cost_of_walk(boxes->nest) > MOST_PLAIN_WINDOW_COST);
}

static int step_for(const BoxPlan *boxes)
{
    const Nest *const nest = boxes->nest;
    if (boxes->slides) /* lanes that are an odd step apart along a row meet in no bank */
        return sliding_dimension(nest) == COLS ? SLIDING_STEP - 1 : SLIDING_STEP;
    int narrowest = PACK_BYTES;
    FOR_EACH (NestTile, tile, nest->tiles) {
        if (tile->is_walked)
            narrowest = smaller(narrowest, tile->array->type->bytes);
    }
    const int cost = cost_of_walk(nest);
    int step = larger(smaller(PACK_BYTES / narrowest, LONGEST_BOX_STEP), 4);
    while (step > 1 && step * cost > MOST_BOX_STEP_COST)
        step /= 2;
    return step;
}

/* Of a line, or 0 if only a call knows it. */
static int fixed_length(const Nest *nest)
{
    int count = 0;
    int64_t length = 0;
    FOR_EACH (NestAxis, axis, nest->axes) {
        count += axis->role == NEST_SERIAL;
        if (axis->role == NEST_SERIAL && !axis->extent.count && !axis->is_first_digit)
            length = axis->extent.constant;
    }
    return count == 1 && length <= INT16_MAX ? (int)length : 0;
}

/* A line of a few elements spends most of its instructions on loops, and a length that is known
 * lets the walks share their reads and values. */
static int longest_unrolled_line(const Nest *nest)
{
    const int cost = cost_of_block(nest->body, nest->program->op->is_fast);
    int longest = LONGEST_UNROLLED_LINE;
    while (longest > 1 && cost * (longest * (longest + 1) / 2) > MOST_UNROLLED_LINES_COST)
        longest--;
    return longest > 1 ? longest : 0;
}

/* At most. */
static int reducer_bytes(const Reduction *reduction)
{
    if (reduction->fold == FOLD_LINEAR)
        return 2 * reduction->term_type->bytes;
    const bool is_plain = !finds_place(reduction->fold) && !is_scaled_product(reduction) &&
                          (reduction->fold != FOLD_MEAN || is_real(reduction->term_type));
    return is_plain ? larger(reduction->term_type->bytes, 4) : 16;
}

static bool has_busy_rows(const Nest *nest)
{
    Block own = {0};
    FOR_EACH (Statement, statement, nest->body) {
        if (statement->kind == STATEMENT_LET)
            PUSH(nest->program->arena, own, statement);
    }
    return nest->walks.count > MOST_PLAIN_SWEEPS ||
           nest->program->reductions.count > MOST_PLAIN_REDUCTIONS ||
           (nest->walks.count == 1 && !nest->program->op->is_fast &&
            cost_of_block(own, false) > MOST_PLAIN_ROW_COST);
}

static Rival rival_of(const Plan *plan, const BoxPlan *boxes)
{
    const StagePlan *const first = plan->kernels.items[0]->stages.items[0];
    const Scope scope = grouping_of(first->stage);
    if (boxes->nest->only_broadcasts)
        return RIVAL_ELEMENTS;
    if (plan->kernels.count > 1 || plan->program->op->along != ALONG_NOTHING ||
        (scope == SCOPE_NONE && is_one(first->stage->domain.cols)))
        return NO_RIVAL;
    if (scope == SCOPE_EACH_ROW)
        return has_busy_rows(plan->program->nest) ? RIVAL_BUSY_ROWS : RIVAL_ROWS;
    if (scope != SCOPE_NONE)
        return scope == SCOPE_EACH_COLUMN ? RIVAL_COLUMNS : RIVAL_PLANES;
    if (boxes->nest->gathers && boxes->nest->tiles.count == 1 && !plan->program->sheets.count &&
        first->cost >= LEAST_BUSY_COST && first->cost <= MOST_PLAIN_GATHER_COST)
        return plan->program->op->is_fast ? RIVAL_GATHERS : RIVAL_BUSY_GATHERS;
    if (boxes->nest->gathers && has_role(&boxes->nest->numbers[ROWS], NEST_SERIAL) &&
        !boxes->sweeps && !boxes->slides)
        return RIVAL_PACKS;
    /* Each sheet is a window of its own there. */
    const bool has_many_sheets =
        plan->program->sheets.count > (first->tiles.count || first->regions.count > 1 ? 1 : 2);
    return has_many_sheets || (first->has_gather && (!first->tiles.count || boxes->sweeps))
               ? NO_RIVAL
               : RIVAL_PACKS;
}

static bool has_rolled_loop(Block block)
{
    FOR_EACH (Statement, statement, block) {
        if ((statement->kind == STATEMENT_LOOP && !is_walk(statement) &&
             !statement->variable->loop->is_unrolled) ||
            has_rolled_loop(statement->body) || has_rolled_loop(statement->otherwise))
            return true;
    }
    return false;
}

/* A pack works it out once, and a box for each element. */
static bool is_costly_for_a_row(const void *nest, const Value *value)
{
    const bool divides = value->kind == VALUE_CALL && value->function->traits & DIVIDES;
    const Value *const shared = divides ? value->operands[1] : value;
    return value->kind != VALUE_READ &&
           own_cost(value, ((const Nest *)nest)->program->op->is_fast) > 1 &&
           !shared->varies_along[COLS] &&
           (shared->varies_along[ROWS] || shared->varies_along[PLANES]);
}

/* Packs make wide accesses of some reads that a nest gathers. Tiles jam the loops of a large
 * window. Packs read a gather's channels together, and can take several fields of one record from
 * the same cache line, where boxes would copy it for each. */
static bool never_wins(const Plan *plan, const BoxPlan *boxes)
{
    const Nest *const nest = boxes->nest;
    const StagePlan *const first = plan->kernels.items[0]->stages.items[0];
    if (nest->only_broadcasts)
        return any_in_block(nest->body, is_costly_for_a_row, nest);
    if (nest->gathers && plan->kernels.count == 1 && !first->has_gather &&
        !is_one(first->stage->domain.cols))
        return true;
    bool does_not = first->tiles.count && (nest->gathers || has_rolled_loop(nest->body));
    FOR_EACH (Input, input, first->inputs)
        does_not |= nest->gathers && input->kind == INPUT_VIEW && input->array->channels > 1;
    FOR_EACH (NestTile, tile, nest->tiles)
        does_not |= tile->ordinal && has_windows(tile);
    return does_not && !boxes->sweeps;
}

BoxPlan *plan_boxes(const Plan *plan)
{
    const Nest *const nest = plan->program->nest;
    if (!nest)
        return NULL;
    BoxPlan *const boxes = NEW(plan->program->arena, BoxPlan);
    *boxes = (BoxPlan){nest, .streams = can_take_pieces(nest) && walks_once(nest)};
    boxes->stage = plan_nest(boxes);
    FOR_EACH (NestWalk, walk, nest->walks) {
        boxes->sweeps |= walk->is_sweep || walk->reductions.count;
        boxes->keeps_order |= walk->keeps_order;
        boxes->reducer_bytes =
            larger(boxes->reducer_bytes, walk->total ? walk->total->type->bytes : 0);
        FOR_EACH (const Reduction, reduction, walk->reductions) {
            boxes->adds_reals |= reduction->fold <= FOLD_MEAN && is_real(reduction->term_type);
            /* Rounded up, so that the widest is aligned. */
            boxes->reducer_bytes =
                reduction->is_scan && boxes->reducer_bytes
                    ? (boxes->reducer_bytes + reducer_bytes(reduction) + 7) / 8 * 8
                    : larger(boxes->reducer_bytes, reducer_bytes(reduction));
        }
    }
    boxes->rival = rival_of(plan, boxes);
    boxes->slides = !boxes->sweeps && sliding_dimension(nest) != AXES && !nest->gathers &&
                    !has_open_loop(nest->body);
    boxes->step = step_for(boxes);
    boxes->least_blocks = needs_many_registers(boxes) ? BOX_BLOCKS / 2 : BOX_BLOCKS;
    const int length = boxes->sweeps && !nest->layers ? fixed_length(nest) : 0;
    boxes->is_one_step =
        length && !nest->goes_backward && length <= 2 * boxes->step + 4 && boxes->step > 1;
    boxes->has_one_lane = nest->has_one_lane || boxes->is_one_step;
    if (boxes->is_one_step)
        boxes->step = length, boxes->streams = boxes->keeps_order = false;
    if (boxes->has_one_lane)
        boxes->reducer_bytes = 0;
    if (boxes->sweeps && !length && !nest->layers && !is_scan(nest))
        boxes->longest_unrolled = longest_unrolled_line(nest);
    boxes->may_reread = can_take_pieces(nest) && !walks_once(nest) && !boxes->has_one_lane &&
                        !nest->program->reductions.count;
    boxes->least_blocks += boxes->may_reread; /* whose seldom path would take registers */
    boxes->merges_once = boxes->streams && !boxes->keeps_order && !boxes->has_one_lane &&
                         !nest->program->reductions.count;
    boxes->scans = is_scan(nest) && !boxes->has_one_lane;
    return never_wins(plan, boxes) ? NULL : boxes;
}
