#include "emit/part_data.h"

#include "emit/boxes.h"
#include "emit/buffered_loops.h"
#include "emit/constants.h"
#include "emit/cpu_loops.h"
#include "emit/lanes.h"
#include "emit/links.h"
#include "emit/nests.h"
#include "emit/params.h"
#include "emit/planes.h"
#include "emit/selections.h"
#include "emit/strands.h"
#include "ir/routine.h"
#include "ir/uses.h"
#include "loops/loops.h"

/* File-scope names come first, so that no local of the op hides one. */
static void choose_file_names(Namer *file, const Plan *plan, Data *record)
{
    static const char *const roles[] = {"args",   "op",         "operands",
                                        "stages", "reductions", "temporaries"};
    const Program *const program = plan->program;
    for (int k = 0; k < COUNT_OF(roles); k++)
        set_string(record, format(file->arena, "%s_symbol", roles[k]),
                   op_symbol(file, program, roles[k], 0, 1));
    for (int k = 0; k < program->stages.count; k++) {
        op_symbol(file, program, "element", k, program->stages.count);
        for (int level = 0; level < program->stages.items[k]->scans.count; level++) {
            terms_symbol(file, program, k, level);
            op_symbol(file, program, "totals", k, program->stages.count);
            op_symbol(file, program, "first_totals", k, program->stages.count);
        }
        if (plan->stages[ON_CPU].items[k]->otherwise || plan->stages[ON_GPU].items[k]->otherwise) {
            op_symbol(file, program, "untiled_element", k, program->stages.count);
            op_symbol(file, program, "untiled_loop", k, program->stages.count);
        }
    }
    for (int k = 0; k < program->kernels.count; k++) {
        op_symbol(file, program, "row", k, program->kernels.count);
        entry_symbol(file, program, k);
    }
    op_symbol(file, program, "boxes", 0, 1);
    op_symbol(file, program, "strands", 0, 1);
    link_symbol(file, program);
    for (int k = 0; program->shared && k < count_computed_stages(program->shared); k++)
        computed_symbol(file, program,
                        program->shared->stages.items[k]->targets.items[0]->access->array);
    FOR_EACH (const Table, table, program->tables) {
        table_name(file, table, table->read_as ? table->read_as : &types[TYPE_FLOAT32]);
        table_name(file, table, table->read_as ? table->read_as : &types[TYPE_FLOAT64]);
    }
    FOR_EACH (const Array, array, program->arrays) {
        for (AccessorKind kind = READ_ANYWHERE; kind < ACCESSOR_KINDS; kind++)
            accessor_name(file, array, kind);
    }
}

static void add_operands(SpecBuilder *spec, OpBuilder *builder, Data *record)
{
    const Program *const program = builder->plan->program;
    int uses[MOST_ARRAYS];
    find_uses(program, uses);
    Data *const operands = add_list(record, "operands");
    for (int k = 0; k < program->arrays.count; k++) {
        const Array *const array = program->arrays.items[k];
        Data *const item = add_operand(spec, operands, array, uses[k]);
        set_string(item, "name", name_for(&builder->names, array->name, ""));
        const int additions = additions_to_totals(program, array);
        const int reach =
            uses[k] & USE_GATHERS ? rows_reached(program, array, FARTHEST_NEAR_ROW) : -1;
        set_string(item, "traits",
                   additions == MANY_ADDITIONS ? ".additions = C2D_MANY_ADDITIONS"
                   : additions  ? format(builder->arena, ".additions = %d", additions)
                   : reach >= 0 ? format(builder->arena, ".near_rows = %d", reach + 1)
                                : "");
    }
}

static void add_reduction(OpBuilder *builder, Data *reductions, const Reduction *reduction)
{
    Data *const record = append_record(reductions);
    set_string(record, "name", reduction_name(&builder->names, reduction, ""));
    set_string(record, "fold", need_fold(&builder->accessors[ON_CPU], reduction));
    set_string(record, "result_type", reduction->result_type->constant);
    set_string(record, "on_chip", builder->plan->kept & set_of(reduction) ? "false" : "true");
}

const char *axis_constant(Scope scope)
{
    static const char *const names[] = {[SCOPE_EACH_ROW] = "C2D_EACH_ROW",
                                        [SCOPE_EACH_COLUMN] = "C2D_EACH_COLUMN",
                                        [SCOPE_EACH_PLANE] = "C2D_EACH_PLANE",
                                        [SCOPE_ALL] = "C2D_ALL"};
    return names[scope];
}

/* It has a bit for each. */
static unsigned long long indexed_operands(const Program *program, const Stage *stage)
{
    unsigned long long set = 0;
    FOR_EACH (const Target, target, stage->targets)
        set |= (unsigned long long)(target->kind == TARGET_INDEXED)
               << place_of(program->arrays, target->access->array);
    return set;
}

/* The fields of its c2d_stage that are not 0. */
static void add_traits(OpBuilder *builder, Data *traits, int index, int first_reduction)
{
    const Plan *const plan = builder->plan;
    Arena *const arena = traits->arena;
    const StagePlan *const cpu = plan->stages[ON_CPU].items[index];
    const StagePlan *const gpu = plan->stages[ON_GPU].items[index];
    const Stage *const stage = cpu->stage;
    int kernel = 0;
    while (kernel + 1 < plan->kernels.count &&
           plan->kernels.items[kernel + 1]->first_stage <= index)
        kernel++;
    if (plan->program->stages.items[index]->is_planar)
        append_string(traits, format(arena, ".enter = %s",
                                     entry_symbol(builder->file, plan->program, kernel)));
    if (cpu->is_flat && gpu->is_flat)
        append_string(traits, ".flat = true");
    if (gpu->is_guarded || (gpu->otherwise && gpu->otherwise->is_guarded))
        append_string(traits, ".guarded = true");
    if (gpu->has_gather)
        append_string(traits, ".gathers = true");
    if ((cpu->has_patch && !cpu->loops->cuts_runs) || cpu->tiles.count || cpu->jammed.count)
        append_string(traits, format(arena, ".has_patch = true," GAP ".patch_margin = %d",
                                     cpu->loops->margin));
    if (cpu->loops->buffering)
        append_string(traits, buffering_trait(builder, cpu, index));
    if (cpu->loops->wants_tall_runs)
        append_string(traits,
                      format(arena,
                             ".buffering = {.elements = %d * C2D_SHORT_RUN, .cols = C2D_SHORT_RUN}",
                             ROWS_OF_A_TALL_RUN));
    if (cpu->loops->weight > 1)
        append_string(traits, format(arena, ".weight = %d", cpu->loops->weight));
    for (int k = 0; k < plan->program->arrays.count; k++)
        if (plan->program->arrays.items[k] == cpu->loops->bare)
            append_string(traits, format(arena, ".is_bare = true," GAP ".bare_operand = %d", k));
    if (plan->program->op->along != ALONG_NOTHING)
        append_string(traits,
                      format(arena, ".order = %s", order_constant(plan->program->op->along)));
    if (cpu->loops->is_serial)
        append_string(traits, ".is_serial = true");
    const char *const kept_axes = print_axes(arena, cpu->loops->keeps);
    if (*kept_axes)
        append_string(traits, format(arena, ".kept_axes = %s", kept_axes));
    if (cpu->loops->only_adds)
        append_string(traits,
                      format(arena, ".summed = %#llx", indexed_operands(plan->program, stage)));
    if (has_target(stage, TARGET_COLLECTED))
        append_string(traits, ".filters = true");
    if (stage->scans.count) {
        const char *const first = stage_symbol(builder, cpu, "first_totals", index);
        append_string(traits, format(arena,
                                     ".scan_axis = %s," GAP ".first_totals = &%s," GAP
                                     ".totals_bytes = sizeof %s",
                                     axis_constant(grouping_of(stage)), first, first));
    }
    if (stage->reductions.count)
        append_string(
            traits,
            format(arena, ".axis = %s," GAP ".first_reduction = %d," GAP ".reduction_count = %d",
                   axis_constant(stage->scope), first_reduction, stage->reductions.count));
}

static void add_stages(OpBuilder *builder, Sizes *sizes, Data *record)
{
    const Program *const program = builder->plan->program;
    Data *const reductions = add_list(record, "reductions");
    Data *const stages = add_list(record, "stages");
    Data *const loops = add_list(record, "loops");
    int reduction_count = 0;
    for (int k = 0; k < program->stages.count; k++) {
        const Stage *const stage = program->stages.items[k];
        FOR_EACH (const Reduction, reduction, stage->reductions)
            add_reduction(builder, reductions, reduction);
        Data *const item = append_record(stages);
        set_string(item, "rows", size_symbol(sizes, stage->domain.rows));
        set_string(item, "cols", size_symbol(sizes, stage->domain.cols));
        set_string(item, "planes", planes_symbol(sizes, stage->domain));
        add_traits(builder, add_list(item, "traits"), k, reduction_count);
        const StagePlan *const cpu = builder->plan->stages[ON_CPU].items[k];
        if (cpu->otherwise)
            set_cpu_loop(builder, append_record(loops), cpu->otherwise, k);
        set_cpu_loop(builder, item, cpu, k);
        append_existing(loops, item);
        reduction_count += stage->reductions.count;
    }
}

static void add_temporaries(OpBuilder *builder, Sizes *sizes, Data *record)
{
    Data *const temporaries = add_list(record, "temporaries");
    FOR_EACH (const Array, array, builder->plan->program->temporaries) {
        Data *const item = append_record(temporaries);
        set_string(item, "name", name_for(&builder->names, array->name, ""));
        set_string(item, "type", type_constant(builder->arena, array));
        set_string(item, "on_chip", stays_in_registers(builder->plan, array) ? "true" : "false");
        set_string(item, "rows", size_symbol(sizes, array->rows));
        set_string(item, "cols", size_symbol(sizes, array->cols));
        set_string(item, "planes", planes_symbol(sizes, domain_of(array)));
    }
}

/* The checker has seen to any limit for each of several rows. */
static void add_most_kept(OpBuilder *builder, Data *record)
{
    const Program *const program = builder->plan->program;
    const Value *const most =
        is_one(program->targets.items[0]->access->array->rows) ? program->most_kept : NULL;
    const bool is_constant = most && most->kind == VALUE_CONSTANT;
    set_bool(record, "has_constant_most", is_constant);
    set_string(record, "most_symbol",
               most ? op_symbol(builder->file, program, "most_kept", 0, 1) : "");
    set_string(record, "most_kept",
               is_constant ? wide_text(builder->arena, most->range.low)
               : most      ? name_for(&builder->names, most->param->name, "")
                           : "");
}

static const char *print_on_host(OpBuilder *builder, const Value *value)
{
    const Program *const program = builder->plan->program;
    Printer printer =
        printer_for(builder, plan_value(program, value, program->stages.items[0]->domain, ON_CPU));
    printer.spell = spell_from_arguments;
    return print_expression(&printer, value);
}

/* What the host works out for each call, from the sizes and params. */
static void add_preparation(OpBuilder *builder, Data *record)
{
    Arena *const arena = builder->arena;
    const Program *const program = builder->plan->program;
    Data *const lines = add_list(record, "preparation");
    Data *const inverses = add_list(record, "inverses");
    for (int k = 0; k < program->group_sizes.count; k++)
        append_string(lines, format(arena, "group_sizes[%d] = %s;", k,
                                    print_on_host(builder, program->group_sizes.items[k])));
    FOR_EACH (Divisor, divisor, program->divisors) {
        const char *const name = name_for(&builder->names, divisor->inverse.name, "");
        append_string(inverses, name);
        append_string(lines, format(arena, "prepared->%s = c2d_inverse_of((uint64_t)(%s));", name,
                                    print_on_host(builder, divisor->value)));
    }
    set_string(record, "preparation_symbol",
               lines->first ? op_symbol(builder->file, program, "prepare", 0, 1) : "");
}

Namer fill_part_data(SpecBuilder *spec, Data *record, const Plan *plan)
{
    const Program *const program = plan->program;
    choose_file_names(&spec->file, plan, record);
    OpBuilder builder = {spec->arena, plan, &spec->file, op_namer(&spec->file, program),
                         spec->accessors};
    set_string(record, "name", program->name);
    set_bool(record, "is_on_host", runs_on_host(program));
    add_params(&builder.names, program->params, record);
    add_operands(spec, &builder, record);
    add_stages(&builder, &spec->sizes, record);
    add_temporaries(&builder, &spec->sizes, record);
    add_entries(&builder, record);
    add_most_kept(&builder, record);
    add_preparation(&builder, record);
    set_bool(record, "joins_planes", plan->program->joins_planes);
    set_bool(record, "takes_strides", plan->kernels.items[0]->strided.schedule != NULL);
    add_nest(&builder, record);
    add_cpu_boxes(&builder, record);
    add_boxes(&builder, record);
    add_link(&builder, record);
    add_strands(&builder, record);
    add_selection(&builder, record);
    if (!runs_on_host(program))
        add_gpu_kernels(&builder, record);
    return builder.names;
}
