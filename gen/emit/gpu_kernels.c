#include "emit/gpu_kernels.h"

#include "emit/constants.h"
#include "emit/gpu_places.h"
#include "emit/planes.h"
#include "schedule/schedules.h"

static const char *tiling_text(Arena *arena, const KernelPlan *kernel, Tiling tiling)
{
    const StagePlan *const first = kernel->stages.items[0];
    const Along along = first->program->op->along;
    const char *const more =
        along != ALONG_NOTHING ? format(arena, ", %s%s", order_constant(along),
                                        is_jagged(first->stage->domain) ? ", /*jagged=*/true" : "")
        : grouping_of(first->stage) == SCOPE_EACH_COLUMN && is_jagged(first->stage->domain)
            ? ", /*jagged=*/true"
        : first->tiles.count ? format(arena, ", /*arrays=*/%d", first->tiles.count)
                             : "";
    const char *const text = format(arena, "c2d_%s</*packs=*/%d, /*width=*/%d%s>",
                                    tiling.schedule->name, tiling.packs, tiling.width, more);
    return kernel->planes == JAGGED_PLANES_BY_ROW ? format(arena, "c2d_by_rows<%s>", text) : text;
}

/* How the kernel, and the one that finishes its reductions, find their planes. */
static void set_planes(OpBuilder *builder, Data *record, const KernelPlan *kernel, int index)
{
    const Stage *const first = kernel->stages.items[0]->stage;
    static const char *const finders[] = {[PLANES_BY_GRID] = "plane",
                                          [JAGGED_PLANES_BY_GRID] = "jagged_plane",
                                          [JAGGED_PLANES_BY_ROW] = "row",
                                          [JAGGED_PLANES_BY_PIECE] = "piece"};
    for (int is_finish = 0; is_finish < 2; is_finish++) {
        const bool enters = is_planar(kernel->source) && !(is_finish && first->scope == SCOPE_ALL);
        Data *const entry = new_record(builder->arena);
        set_string(entry, "function",
                   enters ? entry_symbol(builder->file, builder->plan->program, index) : "");
        set_string(entry, "finder", finders[kernel->planes]);
        set_string(entry, "schedule", enters ? "planned" : "schedule");
        set_string(entry, "args", enters ? "whole" : "args");
        set_record(record, is_finish ? "finish_entry" : "entry", entry);
    }
}

static void add_walked_arrays(OpBuilder *builder, Data *record, const KernelPlan *kernel)
{
    Data *const buffered = add_list(record, "buffered");
    Data *const unbuffered = add_list(record, "unbuffered");
    Data *const filled = add_list(record, "filled");
    Data *const drained = add_list(record, "drained");
    FOR_EACH (Walked, walked, kernel->walked) {
        const Array *const array = walked->array;
        Data *const item = append_record(walked->is_buffered ? buffered : unbuffered);
        set_string(item, "name", name_for(&builder->names, array->name, ""));
        set_string(item, "pixel",
                   pixel_text(builder->arena, (Pixel){array->type, array->channels}));
        if (!walked->is_buffered)
            continue;
        set_string(item, "buffer", name_for(&builder->names, array->name, "_buffer"));
        set_string(item, "is_written", walked->is_written ? "true" : "false");
        if (walked->is_read)
            append_existing(filled, item);
        if (walked->is_written)
            append_existing(drained, item);
    }
}

/* What a kernel numbers as it goes through its stages. */
typedef struct Numbers {
    int sweep; /* a launch for split rows: one for each level of scans, and each stage that reduces
                */
    int slot;  /* of partial results: one for each reduction and scan */
} Numbers;

/* A scan may run in several of a kernel's stages, of which this is number `stage`. */
static void add_reductions(OpBuilder *builder, Data *record, Reductions list, int stage,
                           Numbers *numbers)
{
    Data *const reductions = add_list(record, "reductions");
    Data *const of_rows = add_list(record, "of_rows");
    Data *const kept = add_list(record, "kept");
    set_format(record, "sweep", "%d", numbers->sweep);
    numbers->sweep += list.count > 0;
    FOR_EACH (const Reduction, reduction, list) {
        Data *const item = append_record(reductions);
        set_string(item, "name", reduction_name(&builder->names, reduction, ""));
        set_string(item, "term", reduction_name(&builder->names, reduction, "_term"));
        set_string(item, "so_far",
                   reduction_name(&builder->names, reduction,
                                  reduction->is_scan && stage > 0
                                      ? format(builder->arena, "_so_far_%d", stage + 1)
                                      : "_so_far"));
        set_string(item, "reducer", reducer_of(builder->arena, reduction));
        set_string(item, "buffer", reduction_name(&builder->names, reduction, "_buffer"));
        set_string(item, "term_type", reduction->term_type->c_name);
        set_string(item, "result_type", reduction->result_type->c_name);
        set_format(item, "slot", "%d", numbers->slot++);
        if (reduction->scope == SCOPE_EACH_ROW)
            append_existing(of_rows, item);
        if (builder->plan->kept & set_of(reduction))
            append_existing(kept, item);
    }
}

static void add_stages(OpBuilder *builder, Data *record, const KernelPlan *kernel)
{
    const Domain domain = kernel->stages.items[0]->stage->domain;
    Offsets offsets = {add_list(record, "offsets"), {.arena = builder->arena}};
    Offsets finish_offsets = {add_list(record, "finish_offsets"), {.arena = builder->arena}};
    const bool has_finish = runs_along(kernel->stages.items[0]->stage->scope, ROWS);
    Data *const stages = add_list(record, "stages");
    Data *const own_stages = add_list(record, "own_stages"); /* whose functions it defines */
    Data *const sweeps = add_list(record, "sweeps");
    Data *const followers = add_list(record, "followers");
    set_held_rows(builder, record, kernel, &offsets);
    Numbers numbers = {0};
    bool gathers = false;
    for (int k = 0; k < kernel->stages.count; k++) {
        const StagePlan *const plan = kernel->stages.items[k];
        Data *const stage = append_record(stages);
        append_existing(same_domain(plan->stage->domain, domain) ? sweeps : followers, stage);
        if (kernel->schedule != &rows_and_columns_schedule)
            append_existing(own_stages, stage);
        if (plan->stage->scope == SCOPE_EACH_COLUMN)
            numbers.slot = 0; /* as the kernel that finishes them has it */
        if (k == kernel->stages.count - 1)
            set_record(record, "last_stage", stage);
        set_element_function(builder, stage, plan, kernel->first_stage + k);
        const Field *level = set_gpu_place(builder, stage, kernel, plan,
                                           has_finish && k > 0 ? &finish_offsets : &offsets)
                                 ->first;
        for (int n = 0; level; n++, level = level->next) {
            set_string(
                (Data *)level->data, "element",
                terms_symbol(builder->file, builder->plan->program, kernel->first_stage + k, n));
            add_reductions(builder, (Data *)level->data, *plan->stage->scans.items[n], k, &numbers);
        }
        add_reductions(builder, stage, plan->stage->reductions, k, &numbers);
        gathers |= plan->has_gather;
    }
    set_record(record, "stage", stages->first->data);
    set_bool(record, "gathers", gathers);
    set_bool(record, "is_jagged", !is_rectangular(domain));
    set_bool(record, "walks", kernel->walks);
    set_format(record, "last_sweep", "%d", numbers.sweep);
    set_format(record, "reduction_count", "%d", numbers.slot);
    set_string(record, "domain", domain_text(builder->arena, domain));
}

/* What the kernels of indexed stores and of filters need to know of their targets. */
static void add_targets(OpBuilder *builder, Data *record, const KernelPlan *kernel)
{
    const StagePlan *const plan = kernel->stages.items[0];
    Data *const list = add_list(record, "bins");
    int count = 0;
    FOR_EACH (Input, input, plan->inputs) {
        if (!input->bins)
            continue;
        Data *const item = append_record(list);
        set_string(item, "name", input_name(&builder->names, plan, input));
        set_string(item, "type", bins_type(builder->arena, input->bins));
        set_string(item, "view", uniform_argument(&builder->names, input));
        set_bool(item, "crosses_planes", input->bins->access->crosses_planes);
        set_string(item, "target", name_for(&builder->names, input->array->name, "_target"));
        set_format(item, "number", "%d", count++);
    }
    set_format(record, "bin_count", "%d", count);
    set_bool(record, "stores_rows", kernel->stores_rows);
    if (!has_target(plan->stage, TARGET_COLLECTED))
        return;
    int widest = 0;
    FOR_EACH (const Target, target, plan->stage->targets)
        widest = larger(widest, element_bytes(target->access->array));
    set_format(record, "staged_bytes", "%d", widest * kernel->tiling.packs * kernel->tiling.width);
    set_string(record, "verdict", keep_name(&builder->names));
}

/* Adds to `kernels` the kernel at `index`, after the one that may run in its place. */
static Data *add_kernel(OpBuilder *builder, Data *kernels, const KernelPlan *kernel, int index)
{
    Arena *const arena = builder->arena;
    const Program *const program = builder->plan->program;
    const int count = builder->plan->kernels.count;
    const bool is_joint = kernel->schedule == &rows_and_columns_schedule;
    Data *const untiled =
        kernel->otherwise ? add_kernel(builder, kernels, kernel->otherwise, index) : NULL;
    Data *const record = append_record(kernels);
    Data *const otherwise = add_list(record, "otherwise");
    if (untiled)
        append_existing(otherwise, untiled);
    set_format(record, "template", "kernel_%s.in", kernel->schedule->form);
    set_format(record, "launch", "launch_%s.in", kernel->schedule->form);
    set_bool(record, "is_joint", is_joint);
    set_bool(record, "stands_by", kernel->stands_by);
    set_string(record, "symbol",
               op_symbol(builder->file, program,
                         kernel->stands_by ? "untiled_kernel"
                         : is_joint        ? "joint_kernel"
                                           : "kernel",
                         index, count));
    if (grouping_of(kernel->stages.items[0]->stage) != SCOPE_NONE) {
        set_string(record, "row_symbol", op_symbol(builder->file, program, "row", index, count));
        set_string(record, "bundle_symbol",
                   op_symbol(builder->file, program, "bundle_kernel", index, count));
    }
    if (is_joint || runs_along(kernel->stages.items[0]->stage->scope, ROWS))
        set_string(record, "finish_symbol",
                   op_symbol(builder->file, program, "finish_kernel", index + is_joint, count));
    set_string(record, "least_blocks",
               kernel->least_blocks ? wide_text(arena, kernel->least_blocks) : "");
    set_format(record, "first_stage", "%d", kernel->first_stage);
    set_string(record, "tiling", tiling_text(arena, kernel, kernel->tiling));
    Data *const tilings = add_list(record, "tilings");
    if (kernel->strided.schedule)
        append_string(tilings, tiling_text(arena, kernel, kernel->strided));
    if (kernel->stacked.schedule)
        append_string(tilings, tiling_text(arena, kernel, kernel->stacked));
    if (kernel->has_aligned_form)
        append_string(tilings,
                      format(arena, "c2d_aligned<%s>", tiling_text(arena, kernel, kernel->tiling)));
    append_string(tilings, tiling_text(arena, kernel, kernel->tiling));
    if (kernel->fallback.schedule) {
        const char *const fallback = tiling_text(arena, kernel, kernel->fallback);
        set_string(record, "fallback", fallback);
        append_string(tilings, fallback);
    }
    set_planes(builder, record, kernel, index);
    add_walked_arrays(builder, record, kernel);
    add_stages(builder, record, kernel);
    add_targets(builder, record, kernel);
    return record;
}

void add_gpu_kernels(OpBuilder *builder, Data *op)
{
    const Plan *const plan = builder->plan;
    Data *const kernels = add_list(op, "kernels");
    Data *const launched = add_list(op, "launched");
    for (int k = 0; k < plan->kernels.count; k++) {
        const KernelPlan *const kernel = plan->kernels.items[k];
        Data *record = add_kernel(builder, kernels, kernel, k);
        if (kernel->joint) {
            Data *const rows = record, *const columns = add_kernel(
                                           builder, kernels, plan->kernels.items[k + 1], k + 1);
            record = add_kernel(builder, kernels, kernel->joint, k++);
            Data *const apart = add_list(record, "apart");
            append_existing(apart, rows);
            append_existing(apart, columns);
        }
        append_existing(launched, record);
    }
}
