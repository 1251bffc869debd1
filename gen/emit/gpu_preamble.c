#include "emit/gpu_preamble.h"

#include "ir/routine.h"
#include "ir/stencil.h"
#include "schedule/boxes.h"
#include "schedule/schedules.h"
#include "schedule/slices.h"

typedef struct Parts {
    Data *headers, *descriptions;
    Map listed;
} Parts;

/* What a description says only if the file has it. */
static const char *const topics[] = {"reductions",
                                     "jagged_rows",
                                     "jagged_planes",
                                     "sheets",
                                     "number_border",
                                     "held_values",
                                     "layers",
                                     "line_results",
                                     "single_totals",
                                     "untiled",
                                     "lines_along_i",
                                     "lines_along_j",
                                     "other_kernel_for_packs",
                                     "other_kernel_for_stacks",
                                     "other_kernel_for_columns",
                                     "other_kernel_for_jagged"};

static void note_topic(Parts *parts, const char *topic, bool is_there)
{
    if (is_there)
        map_put(&parts->listed, topic, topic);
}

static void need_part(Parts *parts, Data *list, const char *name)
{
    if (!map_get(&parts->listed, name))
        append_string(list, name);
    map_put(&parts->listed, name, name);
}

static bool has_line_results(const BoxPlan *boxes)
{
    bool has = false;
    FOR_EACH (NestWalk, walk, boxes->nest->walks) {
        has |= walk->total && !boxes->has_one_lane && !boxes->merges_once;
        FOR_EACH (const Reduction, reduction, walk->reductions)
            has |= !reduction->is_scan;
    }
    return has;
}

static void need_schedule(Parts *parts, const Schedule *schedule)
{
    if (!schedule || !schedule->header)
        return;
    Arena *const arena = parts->listed.arena;
    need_part(parts, parts->headers, format(arena, "schedule/%s.cuh", schedule->header));
    need_part(parts, parts->descriptions, format(arena, "about_%s.in", schedule->header));
}

static void need_parts_of_inputs(Parts *parts, const StagePlan *plan)
{
    FOR_EACH (Input, input, plan->inputs) {
        FOR_EACH_DIMENSION (d)
            note_topic(parts, "number_border",
                       (input->region || input->halo) && !input->array->is_computed &&
                           input->array->edges[d].border >= BORDER_NUMBER);
        if (input->kind == INPUT_VIEW)
            need_part(parts, parts->headers, "thread/gather.cuh");
        if (input->has_trip_sheets) {
            need_part(parts, parts->headers, "thread/trip_sheets.cuh");
            need_part(parts, parts->descriptions, "about_trip_sheets.in");
        }
        if (input->kind == INPUT_DRAW) {
            need_part(parts, parts->headers, "thread/draws.cuh");
            need_part(parts, parts->descriptions, "about_draws.in");
        }
    }
}

static void note_topics(Parts *parts, const KernelPlan *kernel)
{
    const StagePlan *const first = kernel->stages.items[0];
    const Program *const program = first->program;
    note_topic(parts, "reductions", first->stage->reductions.count);
    note_topic(parts, "jagged_rows", is_jagged(first->stage->domain));
    note_topic(parts, "jagged_planes", has_jagged_planes(first->stage->domain));
    note_topic(parts, "sheets", program->sheets.count);
    note_topic(parts, "untiled", kernel->stands_by);
    note_topic(parts, "lines_along_i", role_of_axis(program, first->stage, ROWS) == AXIS_SERIAL);
    note_topic(parts, "lines_along_j", role_of_axis(program, first->stage, COLS) == AXIS_SERIAL);
    note_topic(parts, format(program->arena, "other_kernel_for_%s", kernel->schedule->name),
               kernel->fallback.schedule);
    note_topic(parts, "other_kernel_for_stacks", kernel->stacked.schedule);
    FOR_EACH (const Input, held, kernel->held)
        note_topic(parts, "held_values", held->kind != INPUT_ELEMENT);
}

static void need_parts(Parts *parts, const KernelPlan *kernel)
{
    Arena *const arena = parts->listed.arena;
    if (kernel->otherwise)
        need_parts(parts, kernel->otherwise);
    if (kernel->joint) {
        need_schedule(parts, &held_rows_schedule);
        need_schedule(parts, kernel->joint->schedule);
    }
    note_topics(parts, kernel);
    if (is_jagged(kernel->stages.items[0]->stage->domain))
        need_part(parts, parts->descriptions, "about_jagged_arrays.in");
    if (is_planar(kernel->source))
        need_part(parts, parts->descriptions, "about_planes.in");
    if (kernel->planes == JAGGED_PLANES_BY_PIECE)
        need_part(parts, parts->descriptions, "about_pieces.in");
    need_schedule(parts,
                  kernel->planes == JAGGED_PLANES_BY_ROW ? &(Schedule){.header = "by_rows"} : NULL);
    need_schedule(parts, kernel->fallback.schedule);
    need_schedule(parts, kernel->tiling.schedule);
    need_schedule(parts, kernel->schedule);
    need_schedule(parts, kernel->stacked.schedule);
    need_schedule(parts, kernel->strided.schedule);
    if (kernel->stages.items[0]->tiles.count && kernel->stages.items[0]->stage->reductions.count)
        need_schedule(parts, &(Schedule){.header = "whole_tiles"});
    need_schedule(parts, kernel->has_aligned_form ? &(Schedule){.header = "aligned"} : NULL);
    FOR_EACH (StagePlan, plan, kernel->stages) {
        need_parts_of_inputs(parts, plan);
        FOR_EACH (StagePlan, computed, plan->computed) {
            need_parts_of_inputs(parts, computed);
            need_part(parts, parts->headers, "block/computed.cuh");
            need_part(parts, parts->descriptions, "about_computed.in");
        }
        if (plan->scan_terms.count)
            need_part(parts, parts->descriptions, "about_scans.in");
        if (plan->is_separated_along[ROWS] || plan->is_separated_along[COLS]) {
            need_part(parts, parts->headers, "thread/window.cuh");
            need_part(parts, parts->descriptions, "about_window.in");
        }
        FOR_EACH (Input, region, plan->regions) {
            const char *const name = region->kind == INPUT_PATCH ? "patch"
                                     : region->dividend          ? "coarse"
                                                                 : "slice";
            need_part(parts, parts->headers, format(arena, "thread/%s.cuh", name));
            need_part(parts, parts->descriptions, format(arena, "about_%s.in", name));
        }
    }
}

void add_gpu_preamble(Data *root, const Plans *plans)
{
    Parts parts = {
        add_list(root, "gpu_headers"), add_list(root, "gpu_descriptions"), {.arena = root->arena}};
    FOR_EACH (Plan, plan, *plans) {
        for (int k = 0; !runs_on_host(plan->program) && k < plan->kernels.count; k++)
            need_parts(&parts, plan->kernels.items[k]);
        if (plan->program->stencil && plan->program->stencil->is_linked) {
            need_schedule(&parts, &(Schedule){.header = "bricks"});
            need_parts_of_inputs(&parts, plan_stencil(plan->program->stencil));
        }
        if (plan->program->strands) {
            need_schedule(&parts, &(Schedule){.header = "strands"});
            need_part(&parts, parts.headers, "thread/gather.cuh");
        }
        if (plan->program->key_form) {
            need_schedule(&parts, &(Schedule){.header = "selection"});
            need_parts_of_inputs(&parts, plan_key_form(plan->program->key_form));
        }
        if (plan->boxes) {
            need_schedule(&parts, &(Schedule){.header = "boxes"});
            need_schedule(&parts,
                          is_scan(plan->boxes->nest) ? &(Schedule){.header = "box_scans"} : NULL);
            need_parts_of_inputs(&parts, plan->boxes->stage);
            note_topic(&parts, "layers", plan->boxes->nest->layers);
            note_topic(&parts, "line_results", has_line_results(plan->boxes));
            note_topic(&parts, "single_totals", plan->boxes->merges_once);
        }
    }
    Data *const has = new_record(root->arena);
    for (int k = 0; k < COUNT_OF(topics); k++)
        set_bool(has, topics[k], map_get(&parts.listed, topics[k]));
    set_record(root, "has", has);
}
