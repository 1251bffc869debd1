#include "schedule/dump.h"

#include "ir/chain.h"
#include "ir/dump.h"
#include "ir/nest_text.h"
#include "ir/strands.h"
#include "schedule/boxes.h"

const char *input_text(Arena *arena, const Input *input)
{
    static const char *const kinds[INPUT_KINDS] = {
        "element", "per_column", "per_row", "single", "patch", "slice", "tile",
        "history", "draw",       "loop",    "view",   "size",  "param", "axis"};
    return format(arena, "%s %s", kinds[input->kind],
                  input->array       ? input->array->name
                  : input->reduction ? reduction_text(arena, input->reduction)
                  : input->variable  ? input->variable->name
                  : input->param     ? input->param->name
                  : input->call      ? input->call->function->name
                                     : axis_name(input->dimension));
}

static void dump_input(Text *out, const Input *input)
{
    text_printf(out, "    %s", input_text(out->arena, input));
    for (Dimension d = ROWS; input->region && d < RANK; d++) {
        text_add(out, " ");
        dump_index(out, &input->region->origin[d]);
        text_printf(out, " %d..%d", input->region->reach[d].low, input->region->reach[d].high);
    }
    text_add(out, input->is_in_register ? ", in a register\n" : "\n");
}

static void dump_stage(Text *out, const StagePlan *plan)
{
    text_printf(out, "  stage%s%s\n", plan->is_flat ? ", flat" : "",
                plan->is_guarded && plan->device == ON_GPU ? ", guarded" : "");
    FOR_EACH (Input, input, plan->inputs)
        dump_input(out, input);
    FOR_EACH (StagePlan, computed, plan->computed) {
        text_printf(out, "  with %s computed first, by a\n", computed_by(computed)->name);
        dump_stage(out, computed);
    }
    if (plan->otherwise) {
        text_add(out, "  or, where the tiles do not fit:\n");
        dump_stage(out, plan->otherwise);
    }
}

static void dump_tiling(Text *out, const char *before, Tiling tiling)
{
    if (tiling.schedule)
        text_printf(out, "%s%s %d x %d", before, tiling.schedule->name, tiling.packs, tiling.width);
}

static void dump_arrays(Text *out, const char *verb, Arrays arrays)
{
    FOR_EACH (const Array, array, arrays)
        text_printf(out, "  %s %s\n", verb, array->name);
}

static void dump_strands(Text *out, const Strands *strands)
{
    text_printf(out, "strands through slices of %s\n", domain_text(out->arena, strands->domain));
    FOR_EACH_AXIS (d) {
        if (runs_along(strands->within, d))
            text_printf(out, "  each has all of %s\n", axis_name(d));
    }
    dump_arrays(out, "prefetches", strands->fetched);
    dump_arrays(out, "keeps the last slice of", strands->kept);
}

static void dump_chain(Text *out, const Routine *routine, const Chain *chain)
{
    text_printf(out, "== %s, chain\n%s, in bricks of %d x %d x %d\n", routine->op->name,
                chain->repeat ? "several trips in a pass" : "one pass", chain->cells[PLANES],
                chain->cells[ROWS], chain->cells[COLS]);
    FOR_EACH_FIELD (field, chain) {
        text_printf(out, "  field %s%s%s", field->array->name, field->is_loaded ? ", loaded" : "",
                    field->is_stored ? ", stored" : "");
        FOR_EACH_AXIS (d) {
            if (field->rims[d].low || field->rims[d].high)
                text_printf(out, ", rim of %d and %d along %s", field->rims[d].low,
                            field->rims[d].high, axis_name(d));
        }
        text_add(out, "\n");
    }
    FOR_EACH_LINK (link, chain)
        text_printf(out, "  link %s%s\n", link->part->name,
                    link->exchanged ? ", after an exchange" : "");
}

static void dump_chains_in(Text *out, const Routine *routine, Actions actions)
{
    FOR_EACH (Action, action, actions) {
        if (action->chain)
            dump_chain(out, routine, action->chain);
        dump_chains_in(out, routine, action->body);
        dump_chains_in(out, routine, action->otherwise);
    }
}

void dump_chains(Text *out, const Routine *routine)
{
    dump_chains_in(out, routine, routine->actions);
}

void dump_plan(Text *out, const Plan *plan)
{
    text_printf(out, "== %s, scheduled\n", plan->program->name);
    if (plan->program->strands)
        dump_strands(out, plan->program->strands);
    if (plan->boxes) {
        text_printf(out, "boxes, in steps of %d\n", plan->boxes->step);
        dump_nest(out, plan->boxes->nest);
    }
    FOR_EACH (KernelPlan, kernel, plan->kernels) {
        text_printf(out, "kernel of %s", kernel->schedule->form);
        dump_tiling(out, ": ", kernel->tiling);
        text_add(out, kernel->has_aligned_form ? ", aligned or not" : "");
        dump_tiling(out, ", or ", kernel->stacked);
        dump_tiling(out, ", or ", kernel->fallback);
        text_add(out, "\n");
        FOR_EACH (StagePlan, stage, kernel->stages)
            dump_stage(out, stage);
    }
    text_add(out, "cpu\n");
    FOR_EACH (StagePlan, stage, plan->stages[ON_CPU])
        dump_stage(out, stage);
}
