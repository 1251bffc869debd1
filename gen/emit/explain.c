#include "emit/explain.h"

#include "ir/chain.h"
#include "ir/nest_text.h"
#include "ir/uses.h"
#include "schedule/boxes.h"
#include "schedule/cpu_boxes.h"
#include "schedule/effort.h"
#include "schedule/footprint.h"

static void add_locals(Data *record, const Plan *plan)
{
    Data *const locals = add_list(record, "locals");
    FOR_EACH (Local, local, plan->program->locals) {
        Data *const item = append_record(locals);
        set_string(item, "name", local->name);
        set_string(item, "type", local->value->type->name);
        set_bool(item, "is_literal", local->value->is_literal);
        set_bool(item, "is_real", is_real(local->value->type));
        set_string(item, "channels",
                   local->channels > 1 ? wide_text(record->arena, local->channels) : "");
    }
}

/* To two places, without the zeros at the end. */
static const char *rounded_text(Arena *arena, double number)
{
    char *const text = format(arena, "%.2f", number);
    char *end = text + strlen(text);
    while (end[-1] == '0')
        end--;
    end[end[-1] == '.' ? -1 : 0] = '\0';
    return text;
}

static void add_mapping(Data *record, const BoxPlan *boxes)
{
    Arena *const arena = record->arena;
    Data *const list = add_list(record, "boxes");
    if (!boxes)
        return;
    Data *const item = append_record(list);
    set_bool(item, "has_rival", boxes->rival != NO_RIVAL);
    set_bool(item, "has_line", boxes->nest->has_serial_axis);
    set_bool(item, "keeps_order", boxes->keeps_order);
    set_bool(item, "has_one_lane", boxes->has_one_lane || boxes->keeps_order);
    set_bool(item, "streams", boxes->streams || boxes->may_reread);
    set_bool(item, "sweeps", boxes->sweeps);
    set_bool(item, "scans", boxes->scans);
    set_bool(item, "slides", boxes->slides);
    Data *const axes = add_list(item, "axes");
    FOR_EACH (NestAxis, axis, boxes->nest->axes) {
        Data *const own = append_record(axes);
        set_string(own, "text", axis_text(arena, axis));
        set_bool(own, "is_parallel", axis->role == NEST_PARALLEL);
        set_bool(own, "has_layers", axis == boxes->nest->layers);
        set_bool(own, "is_whole", axis->role == NEST_WHOLE);
        set_bool(own, "is_around_sweep",
                 axis->role == NEST_WHOLE && axis->extent.count && boxes->sweeps &&
                     !boxes->nest->program->reductions.count);
        set_string(own, "name", axis->name);
    }
    Data *const tiles = add_list(item, "tiles");
    FOR_EACH (NestTile, tile, boxes->nest->tiles)
        append_string(tiles, tile_text(arena, tile));
}

static void add_effort(Data *pass, const Plan *plan, const KernelPlan *kernel)
{
    const Effort effort = effort_of(plan->program, kernel);
    bool has_open_loop = false;
    Data *const loops = add_list(pass, "loops");
    FOR_EACH (LoopEffort, loop, effort.loops) {
        Data *const item = append_record(loops);
        set_string(item, "counters", loop->counters);
        set_string(item, "trips", loop->trips > 0 ? rounded_text(pass->arena, loop->trips) : "");
        set_string(item, "operations", rounded_text(pass->arena, loop->operations));
        set_bool(item, "is_shared", loop->is_shared);
        has_open_loop |= loop->trips == 0;
    }
    set_string(pass, "operations", rounded_text(pass->arena, effort.operations));
    set_string(pass, "unit",
               equal(rounded_text(pass->arena, effort.operations), "1") ? "operation"
                                                                        : "operations");
    set_bool(pass, "has_open_loop", has_open_loop);
    Data *const single_reads = add_list(pass, "single_reads");
    FOR_EACH (SingleRead, read, effort.single_reads) {
        if (plan->boxes && !plan->boxes->nest->gathers)
            continue;
        Data *const item = append_record(single_reads);
        set_string(item, "array", read->array->name);
        set_string(item, "reason", read->reason);
    }
    Data *const functions = add_list(pass, "computed");
    FOR_EACH (StagePlan, computed, kernel->stages.items[0]->computed)
        append_string(functions, computed_by(computed)->rows->text);
    set_bool(pass, "may_not_fit", kernel->otherwise != NULL);
}

static void add_passes(Data *record, const Plan *plan)
{
    Arena *const arena = record->arena;
    Data *const passes = add_list(record, "passes");
    FOR_EACH (KernelPlan, kernel, plan->kernels) {
        const Domain domain = kernel->stages.items[0]->stage->domain;
        Data *const pass = append_record(passes);
        set_string(pass, "shape", domain_text(arena, domain));
        const Footprint footprint = footprint_of(plan->program, kernel);
        set_string(pass, "bytes", rounded_text(arena, footprint.bytes));
        Data *const open_reads = add_list(pass, "open_reads");
        FOR_EACH (const Array, array, footprint.open_reads)
            append_string(open_reads, array->name);
        set_string(pass, "schedule", kernel->schedule->summary);
        set_string(pass, "reason", kernel->schedule->reason);
        set_bool(pass, "has_joint", kernel->joint);
        add_effort(pass, plan, kernel);
        set_format(pass, "elements", "%d", kernel->tiling.packs * kernel->tiling.width);
        Data *const reductions = add_list(pass, "reductions");
        FOR_EACH (StagePlan, stage, kernel->stages) {
            FOR_EACH (Reductions, level, stage->stage->scans) {
                FOR_EACH (const Reduction, scan, *level)
                    append_string(reductions, reduction_text(arena, scan));
            }
            FOR_EACH (const Reduction, reduction, stage->stage->reductions)
                append_string(reductions, reduction_text(arena, reduction));
        }
    }
    set_format(record, "pass_count", "%d", plan->kernels.count);
}

static void add_part(Data *record, const Plan *plan)
{
    Arena *const arena = record->arena;
    const Program *const program = plan->program;
    set_string(record, "name", program->name);
    set_bool(record, "is_on_host", runs_on_host(program));
    Data *const statements = add_list(record, "statements");
    FOR_EACH (Stmt, statement, program->op->statements)
        append_string(statements, statement->kind == STMT_RETURN
                                      ? expression_text(arena, statement->value)
                                      : statement_text(arena, statement));
    add_locals(record, plan);
    add_mapping(record, plan->boxes);
    set_bool(record, "is_exact_recurrence",
             dimension_of(program->op->along) < PLANES && program->op->along != ALONG_NOTHING &&
                 !program->op->is_fast && !program->slice);
    const CpuBoxPlan *const on_cpu = plan->cpu_boxes;
    set_string(record, "cpu_boxes",
               !on_cpu                ? ""
               : !on_cpu->forms.count ? "boxes are copied from array to array"
               : on_cpu->walks        ? "each lane of a vector walks one line of a box"
                                      : "each lane of a vector takes one element of a box");
    set_bool(record, "has_strands", program->strands);
    set_bool(record, "has_key_form", program->key_form);
    add_passes(record, plan);
    Data *const kept_scans = add_list(record, "kept_scans");
    FOR_EACH (Reduction, scan, program->reductions) {
        if (!scan->kept_in)
            continue;
        Data *const item = append_record(kept_scans);
        set_format(item, "text", "%s, as %s of %s", reduction_text(arena, scan),
                   domain_text(arena, scan->domain), scan->result_type->name);
        set_bool(item, "is_scan", scan->scope != SCOPE_NONE);
    }
    Data *const remarks = add_list(record, "remarks");
    FOR_EACH (Remark, remark, program->remarks) {
        Data *const item = append_record(remarks);
        set_string(item, "statement", statement_text(arena, remark->statement));
        set_string(item, "text", remark->text);
    }
}

static void add_scratch(Data *scratch, const Array *array, Usage usage)
{
    Arena *const arena = scratch->arena;
    if (array->is_on_host || !usage.uses)
        return;
    const char *const shape =
        format(arena, "%s of %s%s", domain_text(arena, domain_of(array)), array->type->name,
               array->channels > 1 ? format(arena, " x %d", array->channels) : "");
    if (array->is_temporary)
        append_string(scratch, format(arena, "'%s', as %s", array->name, shape));
    if (usage.needs_spare)
        append_string(scratch, format(arena,
                                      "a second '%s', as %s, since it is stored to while "
                                      "its other elements are read",
                                      array->name, shape));
}

static void add_arrays(Data *record, const Routine *routine)
{
    Data *const reads = add_list(record, "reads");
    Data *const writes = add_list(record, "writes");
    Data *const scratch = add_list(record, "scratch");
    const Usage *usage = routine->usages;
    FOR_EACH (const Array, array, routine->arrays) {
        if (usage->uses & (USE_READS | USE_GATHERS) && !array->is_temporary)
            append_string(reads, array->name);
        if (usage->uses & USE_STORES && !array->is_temporary)
            append_string(writes, array->name);
        add_scratch(scratch, array, *usage++);
    }
    FOR_EACH (const Array, array, routine->hidden)
        add_scratch(scratch, array, *usage++);
}

static void add_chain(Data *record, const Chain *chain)
{
    set_bool(record, "is_repeated", chain->repeat);
    set_string(record, "planes",
               chain->cells[PLANES] > 1 ? wide_text(record->arena, chain->cells[PLANES]) : "");
    set_format(record, "brick", "%d x %d", chain->cells[ROWS], chain->cells[COLS]);
    Data *const links = add_list(record, "links"), *const held = add_list(record, "held");
    Data *const unstored = add_list(record, "unstored");
    FOR_EACH_LINK (link, chain)
        append_string(links, link->part->name);
    FOR_EACH_FIELD (field, chain) {
        append_string(held, field->array->name);
        if (field->is_changed && !field->is_stored)
            append_string(unstored, field->array->name);
    }
}

/* With those of the ops that it calls, each once. */
static void add_chains(Data *list, Actions actions, Map *called)
{
    for (int k = 0; k < actions.count; k++) {
        const Action *const action = actions.items[k];
        if (action->chain) {
            add_chain(append_record(list), action->chain);
            k += action->chain->action_count - 1;
        } else if (action->callee && !map_get(called, action->callee->op->name)) {
            map_put(called, action->callee->op->name, action->callee);
            add_chains(list, action->callee->actions, called);
        }
        add_chains(list, action->body, called);
        add_chains(list, action->otherwise, called);
    }
}

static void add_explanation(Data *record, const Routine *routine, Plan *const *plans)
{
    add_arrays(record, routine);
    const Lines lines = action_lines(record->arena, routine);
    Data *const order = add_list(record, "order");
    for (int k = 0; k < lines.count && (lines.count > 1 || !routine->parts.count); k++)
        append_string(order, lines.items[k]);
    add_chains(add_list(record, "chains"), routine->actions, &(Map){.arena = record->arena});
    Data *const parts = add_list(record, "parts");
    for (int k = 0; k < routine->parts.count; k++)
        add_part(append_record(parts), plans[k]);
}

Data *explanation_data(Arena *arena, const Compiled *compiled)
{
    Data *const root = spec_data(arena, compiled);
    const Field *op = find_field(root, "ops_to_define", strlen("ops_to_define"))->data->first;
    Data *const explanations = add_list(root, "explanations");
    for (; compiled; compiled = compiled->next) {
        Plan *const *plans = compiled->plans.items;
        FOR_EACH (Routine, routine, compiled->routines) {
            if (is_entry(compiled->spec, routine)) {
                Data *const record = append_record(explanations);
                set_record(record, "op", op->data);
                add_explanation(record, routine, plans);
            }
            op = is_entry(compiled->spec, routine) || routine->is_called ? op->next : op;
            plans += routine->parts.count;
        }
    }
    return root;
}
