#include "schedule/inputs.h"

#include <stdlib.h>

#include "ir/needs.h"
#include "ir/walks.h"
#include "schedule/draws.h"
#include "schedule/halos.h"
#include "schedule/jam.h"
#include "schedule/regions.h"
#include "schedule/trip_sheets.h"

typedef struct Finder {
    Arena *arena;
    StagePlan *plan;
    bool is_in_body; /* and not in a slice's origin or a jammed loop */
    bool is_in_jam;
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

static InputKind kind_of_read(const StagePlan *plan, const Access *access)
{
    const Domain domain = plan->stage->domain;
    const bool is_on_gpu = plan->device == ON_GPU;
    /* A single column's stores reach memory at once, and are read there. */
    if (access->is_history && is_on_gpu && !plan->has_no_places &&
        same_domain(domain, domain_of(access->array)))
        return INPUT_HISTORY;
    return is_own_element(access, domain) && !(access->is_rare && is_on_gpu) &&
                   !computed_by(plan) && !plan->has_no_places
               ? kind_of_own_element(domain, domain_of(access->array))
               : INPUT_VIEW;
}

/* For a value that no patch or slice holds. */
static Input input_wanted_by(const StagePlan *plan, const Value *value)
{
    const Domain domain = plan->stage->domain;
    switch (value->kind) {
    case VALUE_ENTRY:
        return (Input){INPUT_PARAM, .param = value->table->param};
    case VALUE_PARAM:
        return (Input){INPUT_PARAM, .param = value->param};
    case VALUE_AXIS:
        return (Input){INPUT_AXIS, .dimension = value->dimension};
    case VALUE_VARIABLE:
        return (Input){INPUT_LOOP, .variable = value->variable};
    case VALUE_RESULT:
        if (plan->has_no_places || runs_scan(plan->stage, value->reduction))
            return (Input){INPUT_ELEMENT, .reduction = value->reduction, .is_in_register = true};
        if (value->reduction->is_scan)
            return (Input){kind_of_own_element(domain, value->reduction->domain),
                           .array = value->reduction->kept_in};
        return (Input){kind_of_result(domain, value->reduction), .reduction = value->reduction};
    case VALUE_SIZE:
        return is_lengths(size_in(value->array, value->dimension))
                   ? (Input){INPUT_VIEW, .array = value->array}
                   : (Input){INPUT_SIZE, .array = value->array, .dimension = value->dimension};
    default:
        return (Input){kind_of_read(plan, value->access), .array = value->access->array};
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
    if (value->kind == VALUE_CALL)
        return draw_for(plan, value);
    const Input *const region = value->kind == VALUE_READ ? region_for(arena, plan, value) : NULL;
    return region ? region : find_like(plan, input_wanted_by(plan, value));
}

static Input *need(Finder *finder, Input wanted)
{
    Input *input = find_like(finder->plan, wanted);
    if (!input) {
        input = memcpy(NEW(finder->arena, Input), &wanted, sizeof wanted);
        PUSH(finder->arena, finder->plan->inputs, input);
    }
    input->is_argument |= finder->is_in_body;
    return input;
}

static void note_history(Input *history, const Access *access, Along along)
{
    const Range offsets = range_of_sum(access->indices[dimension_of(along)].offset);
    const int depth = (int)(goes_backward(along) ? offsets.high : -offsets.low);
    history->depth = depth > history->depth ? depth : history->depth;
}

static void note_gather(StagePlan *plan, const Value *read)
{
    const Value *const row = read->operands[ROWS];
    const Value *const col = read->operands[COLS];
    plan->has_gather |= !read->access->is_rare && read->varies_along[COLS];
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
    if (plan->has_no_places &&
        (value->kind == VALUE_CALL ||
         (value->kind == VALUE_READ && (value->access->tile || value->access->is_near))))
        return true;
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
    } else if (value->kind == VALUE_CALL) {
        Input *const draw = need_draw(finder->arena, plan, value);
        if (draw)
            draw->is_argument |= finder->is_in_body;
        return !draw;
    } else if (value->kind == VALUE_ENTRY) {
        if (value->table->param)
            need(finder, input_wanted_by(plan, value));
        return true;
    } else if (value->kind != VALUE_PARAM && value->kind != VALUE_AXIS &&
               value->kind != VALUE_SIZE && value->kind != VALUE_RESULT) {
        return true;
    }
    const Input wanted = input_wanted_by(plan, value);
    Input *const input = need(finder, wanted);
    if (input->kind == INPUT_HISTORY)
        note_history(input, value->access, plan->program->op->along);
    if (value->kind == VALUE_SIZE && !value->operands[0] &&
        value->varies_along[owner_of(value->dimension)])
        need(finder, (Input){INPUT_AXIS, .dimension = owner_of(value->dimension)});
    if (finder->is_in_jam && is_trip_sheet(plan, value)) {
        input->has_trip_sheets = true;
        walk_value(picked_by(finder->arena, value), note_input, finder);
        return false;
    }
    if (value->kind == VALUE_READ && wanted.kind == INPUT_VIEW && !plan->has_no_places)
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
        if (has_own_bounds || statement->kind == STATEMENT_WHILE ||
            may_run_away(plan, statement->body) || may_run_away(plan, statement->otherwise))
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
    return group << 48 | index << 8 | input->ordinal << 2 | input->dimension;
}

static int by_rank(const void *a, const void *b)
{
    const Input *const first = *(Input *const *)a;
    const Input *const second = *(Input *const *)b;
    const int64_t difference = rank_of(first) - rank_of(second);
    if (!difference && first->array && second->array) /* sheets of one array */
        return strcmp(first->array->name, second->array->name);
    return (difference > 0) - (difference < 0);
}

/* Lists the tiles that only computed arrays read too, and what the halos depend on. */
static void note_tiles(Finder *finder)
{
    FOR_EACH (Input, tile, finder->plan->tiles) {
        if (!tile->is_listed)
            PUSH(finder->arena, finder->plan->inputs, tile);
        tile->is_listed = true;
        FOR_EACH_DIMENSION (d) {
            FOR_EACH (Spread, spread, tile->halo->spreads[d]) {
                for (int k = 0; k < spread->count; k++) {
                    walk_value(spread->stretches[k].first, note_input, finder);
                    walk_value(spread->stretches[k].last, note_input, finder);
                }
            }
        }
    }
}

static const bool *jam_results_of(const StagePlan *plan)
{
    const int count = plan->program->variables.count;
    bool *const results = NEW_ARRAY(plan->program->arena, bool, count);
    for (int number = 0; number < count; number++)
        results[number] = plan->facts[number].is_jam_result;
    return results;
}

static bool is_transposed(Block block)
{
    FOR_EACH (Statement, statement, block) {
        if (statement->kind == STATEMENT_AT
                ? statement->value->uses_axis[COLS] && statement->last->uses_axis[ROWS]
                : is_transposed(statement->body) || is_transposed(statement->otherwise))
            return true;
    }
    return false;
}

static void note_targets(Finder *finder)
{
    StagePlan *const plan = finder->plan;
    FOR_EACH (const Target, target, plan->stage->targets) {
        if (!scatters(target))
            continue;
        Input *const view = need(finder, (Input){INPUT_VIEW, .array = target->access->array});
        view->bins = target->combines && plan->device == ON_GPU ? target : NULL;
        plan->is_guarded = true;
        plan->is_flat &= target->kind == TARGET_INDEXED;
    }
    plan->transposes |= is_transposed(plan->body);
}

static void list_arguments(StagePlan *plan)
{
    FOR_EACH (Input, input, plan->inputs) {
        if (input->is_argument)
            PUSH(plan->program->arena, plan->arguments, input);
        input->is_argument = false;
    }
}

/* The statements that one element function of a stage with scans needs: those for a level's terms,
 * or without a level those for the stage's own stores and reductions. */
static Block part_for(StagePlan *plan, const Reductions *level)
{
    Block own = {0};
    FOR_EACH (Statement, statement, plan->body) {
        const bool feeds_scan = statement->kind == STATEMENT_FEED && statement->reduction->is_scan;
        bool is_wanted = level ? statement->kind < STATEMENT_AT : !feeds_scan;
        for (int k = 0; feeds_scan && level && k < level->count; k++)
            is_wanted |= level->items[k] == statement->reduction;
        if (is_wanted)
            PUSH(plan->program->arena, own, statement);
    }
    if (level)
        own = without_indexed_stores(plan->program->arena, own);
    return needed_part(plan->program, own, NULL, note_input,
                       &(Finder){plan->program->arena, plan, .is_in_body = true});
}

static void split_at_scans(StagePlan *plan)
{
    Arena *const arena = plan->program->arena;
    plan->arguments.count = 0;
    FOR_EACH (Reductions, level, plan->stage->scans) {
        Stage *const stage = NEW(arena, Stage);
        *stage = (Stage){plan->stage->domain, .reductions = *level, .scans = plan->stage->scans};
        StagePlan *const terms = memcpy(NEW(arena, StagePlan), plan, sizeof *plan);
        terms->stage = stage;
        terms->body = part_for(plan, level);
        terms->scan_terms.count = 0;
        terms->arguments.items = NULL;
        list_arguments(terms);
        PUSH(arena, plan->scan_terms, terms);
    }
    plan->body = part_for(plan, NULL);
    note_targets(&(Finder){arena, plan, .is_in_body = true});
    list_arguments(plan);
}

void find_inputs(StagePlan *plan)
{
    const Program *const program = plan->program;
    const Stage *const stage = plan->stage;
    if (!computed_by(plan) && !plan->is_buffered)
        find_regions(program->arena, plan);
    if (plan->jammed.count)
        plan->jammed = needed_part(program, plan->jammed, jam_results_of(plan), note_input,
                                   &(Finder){program->arena, plan, .is_in_jam = true});
    Finder finder = {program->arena, plan, .is_in_body = true};
    plan->body = needed_part(program, plan->body, NULL, note_input, &finder);
    plan->is_guarded |= may_run_away(plan, plan->jammed) || may_run_away(plan, plan->body);
    const bool ends_rows = has_target(stage, TARGET_COLLECTED) && plan->device == ON_CPU;
    plan->is_flat = (grouping_of(stage) == SCOPE_NONE || takes_whole_planes(stage->scope)) &&
                    program->op->along == ALONG_NOTHING && !ends_rows;
    note_targets(&finder);
    finder.is_in_body = false;
    FOR_EACH (Input, region, plan->regions) {
        for (Dimension d = ROWS; region->is_listed && d < RANK; d++)
            walk_value(region->source[d], note_input, &finder);
    }

    for (int k = 0; k < plan->inputs.count; k++) { /* which may grow */
        const Input *const draw = plan->inputs.items[k];
        for (int argument = 0; draw->kind == INPUT_DRAW && argument < COUNT_OF(draw->source);
             argument++)
            walk_value(draw->source[argument], note_input, &finder);
    }
    note_tiles(&finder);

    if (plan->inputs.count)
        qsort(plan->inputs.items, (size_t)plan->inputs.count, sizeof(void *), by_rank);
    FOR_EACH (Input, input, plan->inputs) {
        plan->has_patch |= input->kind == INPUT_PATCH;
        plan->is_flat &= !needs_position(input);
    }
    list_arguments(plan);
    if (stage->scans.count)
        split_at_scans(plan);
}

void find_inputs_without_places(StagePlan *plan, Block prelude)
{
    Finder finder = {plan->program->arena, plan, .is_in_body = true};
    plan->has_no_places = true;
    walk_block(prelude, note_input, &finder);
    walk_block(plan->body, note_input, &finder);
}
