/* Makes the plans of stages, and of the other forms of a part. */
#include "schedule/stage_plan.h"

#include "ir/stencil.h"
#include "ir/strands.h"
#include "ir/walks.h"
#include "schedule/boxes.h"
#include "schedule/cpu_boxes.h"
#include "schedule/cpu_jam.h"
#include "schedule/halos.h"
#include "schedule/inputs.h"
#include "schedule/jam.h"
#include "schedule/masks.h"
#include "schedule/window_sums.h"

static StagePlan *new_plan(const Program *program, const Stage *stage, Device device,
                           Freedom freedom)
{
    StagePlan *const plan = NEW(program->arena, StagePlan);
    *plan = (StagePlan){program,
                        stage,
                        device,
                        stage->body,
                        .freedom = freedom,
                        .cost = stage->cost,
                        .jammed_channels = 1};
    return plan;
}

static bool may_have_tiles(const StagePlan *plan)
{
    return plan->freedom >= MAY_HAVE_TILES && !is_jagged(plan->stage->domain) &&
           !is_one(plan->stage->domain.cols);
}

static StagePlan *finish_tiled(StagePlan *tiled, StagePlan *otherwise)
{
    hoist_out_of_masks(tiled);
    find_facts(tiled);
    jam_loops(tiled);
    narrow_window_sums(tiled);
    find_inputs(tiled);
    if (tiled->device == ON_CPU)
        merge_jammed_channels(tiled);
    tiled->otherwise = otherwise;
    return tiled;
}

StagePlan *plan_stage(const Program *program, const Stage *stage, Device device, Freedom freedom)
{
    StagePlan *const plain = new_plan(program, stage, device, freedom);
    find_inputs(plain);
    if (!may_have_tiles(plain))
        return plain;
    StagePlan *const tiled = new_plan(program, stage, device, freedom);
    find_facts(tiled);
    find_tiles(program->arena, tiled);
    if (tiled->tiles.count)
        return finish_tiled(tiled, plain);
    return freedom == MAY_STACK_PACKS && any_in_block(tiled->body, gains_without_tiles, tiled) &&
                   finish_tiled(tiled, NULL)->jammed.count
               ? tiled
               : plain;
}

StagePlan *plan_buffered_body(const StagePlan *by_rows, Block body)
{
    StagePlan *const plan = new_plan(by_rows->program, by_rows->stage, ON_CPU, ONLY_PACKS);
    plan->is_buffered = true;
    plan->body = body;
    find_inputs(plan);
    plan->is_flat &= by_rows->is_flat;
    return plan;
}

StagePlan *plan_value(const Program *program, const Value *value, Domain domain, Device device)
{
    Stage *const stage = NEW(program->arena, Stage);
    stage->domain = domain;
    add_statement(program->arena, &stage->body, (Statement){STATEMENT_KEEP, .value = value});
    return plan_stage(program, stage, device, ONLY_PACKS);
}

static StagePlan *plan_without_places(StagePlan model, Domain domain, Block prelude)
{
    Arena *const arena = model.program->arena;
    Stage *const stage = NEW(arena, Stage);
    *stage = (Stage){domain, .body = model.body};
    StagePlan *const plan =
        new_plan(model.program, stage, model.form ? ON_CPU : ON_GPU, ONLY_PACKS);
    plan->form = model.form;
    plan->boxes = model.boxes;
    plan->stencil = model.stencil;
    find_inputs_without_places(plan, prelude);
    return plan;
}

StagePlan *plan_nest(const BoxPlan *boxes)
{
    const Nest *const nest = boxes->nest;
    return plan_without_places((StagePlan){nest->program, .body = nest->body, .boxes = boxes},
                               nest->domain, (Block){0});
}

StagePlan *plan_lanes(const LaneForm *form)
{
    const Nest *const nest = form->boxes->nest;
    return plan_without_places((StagePlan){nest->program, .body = nest->body, .form = form},
                               nest->domain, (Block){0});
}

StagePlan *plan_stencil(const Stencil *stencil)
{
    return plan_without_places(
        (StagePlan){stencil->program, .body = stencil->body, .stencil = stencil}, stencil->domain,
        stencil->prelude);
}

StagePlan *plan_key_form(const Program *form)
{
    return plan_without_places((StagePlan){form, .body = form->body},
                               form->targets.items[0]->domain, (Block){0});
}

StagePlan *plan_stage_of_strands(const Strands *strands, const Stage *stage)
{
    StagePlan *const plan = plan_without_places((StagePlan){strands->program, .body = stage->body},
                                                stage->domain, (Block){0});
    plan->is_in_strands = true;
    return plan;
}

static bool has_tiles_for_all_computed(const StagePlan *plan)
{
    FOR_EACH (Input, input, plan->inputs) {
        if (input->array && input->array->is_computed && input->kind != INPUT_TILE)
            return false;
    }
    return true;
}

StagePlan *plan_shared_stage(const Program *shared, const Stage *stage, Device device,
                             StagePlan *otherwise)
{
    StagePlan *const plan = new_plan(shared, stage, device, otherwise->freedom);
    bool is_possible = may_have_tiles(plan);
    for (int k = 0; is_possible && k < count_computed_stages(shared); k++) {
        StagePlan *const computed = new_plan(shared, shared->stages.items[k], device, ONLY_PACKS);
        find_facts(computed);
        find_tiles(shared->arena, computed);
        find_inputs(computed);
        is_possible =
            has_tiles_for_all_computed(computed) && may_run_in_vain(computed, computed->body);
        PUSH(shared->arena, plan->computed, computed);
    }
    if (!is_possible)
        return NULL;
    find_facts(plan);
    find_tiles(shared->arena, plan);
    if (!add_halos_of_computed(shared->arena, plan) || !plan->computed.count)
        return NULL;
    return has_tiles_for_all_computed(finish_tiled(plan, otherwise)) ? plan : NULL;
}
