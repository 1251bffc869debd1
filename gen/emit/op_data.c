/* Template data for one op: its signature, its operands and its kernels. */
#include "emit/layout.h"
#include "emit/python_names.h"
#include "emit/template_data.h"

/* Shared memory for a bundle's values, in bytes an element. More would cost occupancy. */
enum { MOST_BUNDLE_BYTES = 20 };

const char *op_symbol(SpecBuilder *builder, const Plan *plan, const char *role, int number)
{
    Arena *const arena = builder->arena;
    return name_for(&builder->file, format(arena, "%s_%s", builder->spec->name, plan->op->op->name),
                    number ? format(arena, "_%s_%d", role, number) : format(arena, "_%s", role));
}

/* File-scope names come first, so that no local of the op hides one. */
static void choose_file_names(SpecBuilder *builder, const Plan *plan, Data *record)
{
    static const char *const roles[] = {"args", "op", "operands", "stages", "reductions", "test"};
    for (int k = 0; k < COUNT_OF(roles); k++)
        set_string(record, format(builder->arena, "%s_symbol", roles[k]),
                   op_symbol(builder, plan, roles[k], 0));
    for (int k = 0; k < plan->stages.count; k++) {
        op_symbol(builder, plan, "element", plan->stages.count > 1 ? k + 1 : 0);
        FOR_EACH (Input, input, plan->stages.items[k]->inputs) {
            if (input->needs_border || input->access == ACCESS_COARSE)
                need_reader(builder, input->array);
        }
    }
    for (int k = 0; k < plan->kernels.count; k++)
        if (plan->kernels.items[k]->tiling.schedule == SCHEDULE_ROWS)
            op_symbol(builder, plan, "row", plan->kernels.count > 1 ? k + 1 : 0);
}

static void add_signature(OpBuilder *builder, Data *record)
{
    Arena *const arena = builder->arena;
    const CheckedOp *const op = builder->plan->op;
    set_string(record, "name", op->op->name);
    set_string(record, "python_name", python_function(arena, builder->spec->spec, op->op->name));
    set_string(record, "doc", comment_text(arena, op->op->doc));
    set_string(record, "doc_line", harmless_line(arena, op->op->doc));
    set_bool(record, "is_fast", op->op->is_fast);
    set_bool(record, "is_inexact", op->is_inexact);
    Data *const statements = add_list(record, "statements");
    Data *const lines = add_list(record, "statement_lines");
    FOR_EACH (Statement, statement, op->op->statements) {
        const char *const text = statement_text(arena, statement);
        append_string(statements, comment_text(arena, text));
        append_string(lines, text);
    }
    Data *const params = add_list(record, "params");
    FOR_EACH (const Param, param, op->params) {
        Data *const item = append_record(params);
        set_string(item, "name", name_for(&builder->names, param->name, ""));
        set_string(item, "python_name", python_argument(arena, builder->spec->spec, param->name));
        set_string(item, "c_type", param_c_type(param));
        set_string(item, "type_name", param->type->name);
        set_bool(item, "is_real", is_real(param->type));
        set_bool(item, "is_bool", param->type->class == CLASS_BOOL);
        set_string(item, "doc_line", harmless_line(arena, param->doc));
        set_string(item, "doc", comment_text(arena, param->doc));
    }
}

typedef struct Use {
    bool reads, gathers, writes, writes_column;
} Use;

static Use use_of(const Plan *plan, const Array *array)
{
    Use use = {0};
    FOR_EACH (Stage, stage, plan->stages) {
        FOR_EACH (Input, input, stage->inputs) {
            use.reads |= input->array == array && input->access <= ACCESS_SINGLE;
            use.gathers |=
                input->array == array && (input->access == ACCESS_PATCH || input->reads_elements);
        }
    }
    FOR_EACH (Store, store, plan->op->stores) {
        use.writes |= store->array == array && store->column < 0;
        use.writes_column |= store->array == array && store->column >= 0;
    }
    return use;
}

static void add_operands(OpBuilder *builder, Data *record)
{
    Data *const operands = add_list(record, "operands");
    FOR_EACH (const Array, array, builder->plan->op->arrays) {
        const Use use = use_of(builder->plan, array);
        Data *const item = append_record(operands);
        set_string(item, "name", name_for(&builder->names, array->name, ""));
        set_record(item, "array", builder->spec->arrays[array->index]);
        set_bool(item, "is_written", use.writes || use.writes_column);
        const bool flags[] = {use.reads, use.gathers, use.writes, use.writes_column};
        static const char *const flag_names[] = {"READS", "GATHERS", "WRITES", "WRITES_COLUMN"};
        Data *const uses = add_list(item, "uses");
        for (int k = 0; k < COUNT_OF(flags); k++)
            if (flags[k])
                append_string(uses, flag_names[k]);
        if (!uses->first)
            append_string(uses, "MEASURES");
    }
}

static void set_tiling(Data *record, const char *key, Tiling tiling)
{
    static const char *const schedules[] = {"packs",       "stacks",  "squares", "jagged",
                                            "long_jagged", "columns", "rows"};
    set_string(record, key,
               tiling.packs ? format(record->arena, "c2d_%s<%d, %d>", schedules[tiling.schedule],
                                     tiling.packs, tiling.width)
                            : "");
}

/* The arrays that a jagged row kernel goes through element by element. */
static void add_walked_arrays(OpBuilder *builder, Data *record, const Kernel *kernel)
{
    Data *const walked = add_list(record, "walked");
    int buffered_bytes = 0;
    FOR_EACH (const Array, array, builder->plan->op->arrays) {
        bool is_read = false;
        bool is_written = false;
        FOR_EACH (Stage, stage, kernel->stages) {
            is_read |= is_lengths(array->cols) && find_input(stage, ACCESS_ELEMENT, array);
            FOR_EACH (const Store, store, stage->stores)
                is_written |= store->array == array && is_lengths(store->domain.cols);
        }
        if (!is_read && !is_written)
            continue;
        const bool is_buffered = buffered_bytes + element_bytes(array) <= MOST_BUNDLE_BYTES;
        buffered_bytes += is_buffered ? element_bytes(array) : 0;
        Data *const item = append_record(walked);
        set_string(item, "name", name_for(&builder->names, array->name, ""));
        set_string(item, "buffer",
                   is_buffered ? name_for(&builder->names, array->name, "_buffer") : "");
        set_bool(item, "is_filled", is_buffered && is_read);
        set_bool(item, "is_drained", is_buffered && is_written);
        set_element_type(item, array->type, array->channels);
    }
}

static void fill_kernel_data(OpBuilder *builder, Data *record, int index, Data *all_stages)
{
    const Plan *const plan = builder->plan;
    const Kernel *const kernel = plan->kernels.items[index];
    const Stage *const first = kernel->stages.items[0];
    const int number = plan->kernels.count > 1 ? index + 1 : 0;
    set_string(record, "symbol", op_symbol(builder->spec, plan, "kernel", number));
    set_format(record, "first_stage", "%d", kernel->first_stage);
    set_tiling(record, "schedule", kernel->tiling);
    set_tiling(record, "fallback", kernel->fallback);
    set_bool(record, "is_elementwise", first->axis == AXIS_NONE);
    set_bool(record, "is_jagged",
             kernel->tiling.schedule == SCHEDULE_JAGGED ||
                 kernel->tiling.schedule == SCHEDULE_LONG_JAGGED);
    set_bool(record, "is_whole", first->axis == AXIS_ALL);
    set_bool(record, "is_by_rows", first->axis == AXIS_EACH_ROW);
    const bool has_bundles = first->axis == AXIS_EACH_ROW && is_lengths(first->domain.cols);
    set_bool(record, "has_bundles", has_bundles);
    if (first->axis == AXIS_EACH_ROW)
        set_string(record, "row_symbol", op_symbol(builder->spec, plan, "row", number));
    if (has_bundles) {
        set_string(record, "bundle_symbol",
                   op_symbol(builder->spec, plan, "bundle_kernel", number));
        add_walked_arrays(builder, record, kernel);
    }

    Data *const stages = add_list(record, "stages");
    int sweeps = 0;
    int reductions = 0;
    for (int k = 0; k < kernel->stages.count; k++) {
        const Data *const stage = stage_data(builder, kernel, k);
        append_existing(stages, stage);
        append_existing(all_stages, stage);
        sweeps += kernel->stages.items[k]->axis != AXIS_NONE;
        reductions += kernel->stages.items[k]->reductions.count;
    }
    set_format(record, "sweeps", "%d", sweeps);
    set_format(record, "reduction_count", "%d", reductions);
}

void fill_op_data(SpecBuilder *builder, Data *record, const Plan *plan)
{
    choose_file_names(builder, plan, record);
    OpBuilder op = {builder, builder->arena, plan, op_namer(&builder->file, plan->op)};
    add_signature(&op, record);
    add_operands(&op, record);
    Data *const reductions = add_list(record, "reductions");
    FOR_EACH (Stage, stage, plan->stages) {
        FOR_EACH (const Reduction, reduction, stage->reductions)
            append_existing(reductions, reduction_data(&op, reduction));
    }
    Data *const stages = add_list(record, "stages");
    Data *const kernels = add_list(record, "kernels");
    for (int k = 0; k < plan->kernels.count; k++)
        fill_kernel_data(&op, append_record(kernels), k, stages);
}
