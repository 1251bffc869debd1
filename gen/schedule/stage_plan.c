/* What a stage reads, and the cheapest way to reach each of those things. */
#include "schedule/stage_plan.h"

#include <stdlib.h>

#include "schedule/halos.h"
#include "schedule/jam.h"
#include "schedule/regions.h"

typedef struct Finder {
    Arena *arena;
    StagePlan *plan;
    bool is_in_body; /* and not in a slice's origin or a jammed loop */
} Finder;

static InputKind kind_of_own_element(Domain domain, Domain shape)
{
    const bool has_cols = shape.cols == domain.cols;
    if (shape.rows == domain.rows)
        return has_cols ? INPUT_ELEMENT : INPUT_PER_ROW;
    return has_cols && !is_one(shape.cols) ? INPUT_PER_COLUMN : INPUT_SINGLE;
}

static InputKind kind_of_result(Domain domain, const Reduction *reduction)
{
    if (results_vary_along(reduction, ROWS))
        return INPUT_PER_ROW;
    return results_vary_along(reduction, COLS) && !is_one(domain.cols) ? INPUT_PER_COLUMN
                                                                       : INPUT_SINGLE;
}

/* For a value that no patch or slice holds. */
static Input input_wanted_by(Domain domain, const Value *value)
{
    switch (value->kind) {
    case VALUE_PARAM:
        return (Input){INPUT_PARAM, .param = value->param};
    case VALUE_AXIS:
        return (Input){INPUT_AXIS, .dimension = value->dimension};
    case VALUE_VARIABLE:
        return (Input){INPUT_LOOP, .variable = value->variable};
    case VALUE_RESULT:
        return (Input){kind_of_result(domain, value->reduction), .reduction = value->reduction};
    case VALUE_SIZE:
        return is_lengths(size_in(value->array, value->dimension))
                   ? (Input){INPUT_VIEW, .array = value->array}
                   : (Input){INPUT_SIZE, .array = value->array, .dimension = value->dimension};
    default:
        return (Input){is_own_element(value->access, domain)
                           ? kind_of_own_element(domain, domain_of(value->access->array))
                           : INPUT_VIEW,
                       .array = value->access->array};
    }
}

static Input *find_like(const StagePlan *plan, Input wanted)
{
    FOR_EACH (Input, input, plan->inputs) {
        if (input->kind != wanted.kind)
            continue;
        if (wanted.kind == INPUT_SIZE
                ? size_in(input->array, input->dimension) == size_in(wanted.array, wanted.dimension)
                : input->array == wanted.array && input->reduction == wanted.reduction &&
                      input->variable == wanted.variable && input->param == wanted.param &&
                      input->dimension == wanted.dimension)
            return input;
    }
    return NULL;
}

const Input *find_input(const StagePlan *plan, InputKind kind, const Array *array)
{
    return find_like(plan, (Input){kind, .array = array});
}

const Input *input_for(Arena *arena, const StagePlan *plan, const Value *value)
{
    const Input *const region = value->kind == VALUE_READ ? region_for(arena, plan, value) : NULL;
    return region ? region : find_like(plan, input_wanted_by(plan->stage->domain, value));
}

static void need(Finder *finder, Input wanted)
{
    Input *input = find_like(finder->plan, wanted);
    if (!input) {
        input = memcpy(NEW(finder->arena, Input), &wanted, sizeof wanted);
        PUSH(finder->arena, finder->plan->inputs, input);
    }
    input->is_argument |= finder->is_in_body;
}

static void note_gather(StagePlan *plan, const Value *read)
{
    const Value *const row = read->operands[ROWS];
    const Value *const col = read->operands[COLS];
    plan->has_gather |= row->varies_along[COLS] || col->varies_along[COLS];
    FOR_EACH_DIMENSION (d) {
        const Index *const index = &read->access->indices[d];
        plan->is_guarded |=
            is_bare_axis(index) && index->axis == COLS && stays_inside(read, plan->stage->domain);
    }
    plan->transposes |= row->uses_axis[COLS] && col->uses_axis[ROWS];
}

static bool note_input(void *context, const Value *value)
{
    Finder *const finder = context;
    StagePlan *const plan = finder->plan;
    if (value->kind == VALUE_READ) {
        Input *const region = region_for(finder->arena, plan, value);
        if (region) {
            if (!region->is_listed)
                PUSH(finder->arena, plan->inputs, region);
            region->is_listed = true;
            region->is_argument |= finder->is_in_body;
            if (region->kind == INPUT_TILE) {
                FOR_EACH_DIMENSION (d)
                    walk_value(shift_in_tile(finder->arena, value, d), note_input, finder);
            }
            return false;
        }
    } else if (value->kind == VALUE_VARIABLE) {
        if (!finder->is_in_body || !plan->facts ||
            !plan->facts[value->variable->number].is_jam_result)
            return true;
    } else if (value->kind != VALUE_PARAM && value->kind != VALUE_AXIS &&
               value->kind != VALUE_SIZE && value->kind != VALUE_RESULT) {
        return true;
    }
    const Input wanted = input_wanted_by(plan->stage->domain, value);
    need(finder, wanted);
    if (value->kind == VALUE_SIZE && value->varies_along[ROWS])
        need(finder, (Input){INPUT_AXIS, .dimension = ROWS});
    if (value->kind == VALUE_READ && wanted.kind == INPUT_VIEW)
        note_gather(plan, value);
    return wanted.kind == INPUT_VIEW;
}

/* Bounds that are computed from what lies in the padding could be anything. */
static bool may_run_away(const StagePlan *plan, Block block)
{
    FOR_EACH (Statement, statement, block) {
        const bool has_own_bounds =
            statement->kind == STATEMENT_LOOP &&
            (statement->value->kind != VALUE_CONSTANT || statement->last->kind != VALUE_CONSTANT) &&
            !(plan->facts && is_jammed_loop(plan, statement));
        if (has_own_bounds || may_run_away(plan, statement->body) ||
            may_run_away(plan, statement->otherwise))
            return true;
    }
    return false;
}

static int64_t rank_of(const Input *input)
{
    const int64_t group = input->kind <= INPUT_SINGLE ? input->reduction != NULL : input->kind;
    const int64_t index = input->array       ? input->array->index
                          : input->reduction ? input->reduction->number
                          : input->param     ? input->param->index
                          : input->variable  ? input->variable->number
                                             : 0;
    return group << 48 | index << 8 | input->ordinal << 1 | input->dimension;
}

static int by_rank(const void *a, const void *b)
{
    const int64_t difference = rank_of(*(Input *const *)a) - rank_of(*(Input *const *)b);
    return (difference > 0) - (difference < 0);
}

static void find_inputs(const Program *program, StagePlan *plan)
{
    const Stage *const stage = plan->stage;
    find_regions(program->arena, plan);
    Finder finder = {program->arena, plan, false};
    plan->jammed = without_dead_locals(program, plan->jammed, note_input, &finder);
    finder.is_in_body = true;
    plan->body = without_dead_locals(program, plan->body, note_input, &finder);
    plan->is_guarded |= may_run_away(plan, stage->body);
    plan->is_flat = stage->scope == SCOPE_NONE || stage->scope == SCOPE_ALL;
    FOR_EACH (const Target, target, stage->targets) {
        if (!scatters(target))
            continue;
        need(&finder, (Input){INPUT_VIEW, .array = target->access->array});
        plan->is_guarded = true;
        plan->is_flat = false;
    }
    finder.is_in_body = false;
    FOR_EACH (Input, region, plan->regions) {
        for (Dimension d = ROWS; region->is_listed && d < RANK; d++)
            walk_value(region->source[d], note_input, &finder);
    }

    if (plan->inputs.count)
        qsort(plan->inputs.items, (size_t)plan->inputs.count, sizeof(void *), by_rank);
    FOR_EACH (Input, input, plan->inputs) {
        plan->has_patch |= input->kind == INPUT_PATCH;
        plan->is_flat &= !needs_position(input);
    }
}

StagePlan *plan_stage(const Program *program, const Stage *stage, Device device, bool may_stack)
{
    StagePlan *const plain = NEW(program->arena, StagePlan);
    *plain = (StagePlan){.stage = stage,
                         .device = device,
                         .body = stage->body,
                         .may_stack = may_stack,
                         .cost = stage->cost};
    StagePlan tiled = *plain;
    find_inputs(program, plain);
    if (!may_stack || is_jagged(stage->domain) || is_one(stage->domain.cols))
        return plain;
    find_facts(program, &tiled);
    find_tiles(program->arena, &tiled);
    if (!tiled.tiles.count)
        return plain;
    jam_loops(program, &tiled);
    find_inputs(program, &tiled);
    tiled.otherwise = plain;
    return memcpy(NEW(program->arena, StagePlan), &tiled, sizeof tiled);
}
