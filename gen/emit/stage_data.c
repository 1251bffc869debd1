/* Template data for one stage: its element function, and what each back end passes to it. */
#include "emit/print.h"
#include "emit/template_data.h"

Data *reduction_data(OpBuilder *builder, const Reduction *reduction)
{
    static const char *const constants[] = {"SUM", "MEAN", "MIN", "MAX", "ARGMIN", "ARGMAX"};
    Data *const record = new_record(builder->arena);
    set_string(record, "name", reduction_name(&builder->names, reduction, ""));
    set_string(record, "term", reduction_name(&builder->names, reduction, "_term"));
    set_string(record, "reducer", reduction_name(&builder->names, reduction, "_so_far"));
    set_string(record, "fold", fold_names[reduction->fold]);
    set_string(record, "fold_constant", constants[reduction->fold]);
    set_string(record, "c_type", reduction->argument->type->c_name);
    set_string(record, "type_constant", reduction->argument->type->constant);
    set_string(record, "result_c_type", reduction->result_type->c_name);
    set_bool(record, "is_kept", builder->plan->kept_reductions >> reduction->index & 1);
    return record;
}

static void fill_patch_data(OpBuilder *builder, Data *record, const Input *input)
{
    const Reach rows = input->reach[ROWS];
    const Reach cols = input->reach[COLS];
    set_format(record, "reach", "%d, %d, %d, %d", rows.low, rows.high, cols.low, cols.high);
    set_format(record, "patch_rows", "%d", rows.high - rows.low + 1);
    set_format(record, "extra_cols", "%d", cols.high - cols.low);
    set_string(record, "spare", name_for(&builder->names, input->array->name, "_spare"));
    set_string(record, "reach_name", name_for(&builder->names, input->array->name, "_reach"));
}

static void fill_input_data(OpBuilder *builder, Data *record, const Input *input)
{
    static const char *const loaders[] = {"load", "load_per_column", "load_per_row", "load_single"};
    const Access access = input->access;
    const Array *const array = input->array;
    const char *const name = input_name(&builder->names, input);
    set_string(record, "name", name);
    set_string(record, "field", array ? name_for(&builder->names, array->name, "") : name);
    set_bool(record, "is_value", access <= ACCESS_COARSE);
    set_bool(record, "is_coarse", access == ACCESS_COARSE);
    set_bool(record, "is_patch", access == ACCESS_PATCH);
    set_bool(record, "is_view", access == ACCESS_VIEW);
    set_bool(record, "is_index", access == ACCESS_INDEX);
    set_bool(record, "is_size", access == ACCESS_SIZE);
    set_bool(record, "is_of_rows", input->dimension == ROWS);
    if (array)
        set_record(record, "array", builder->spec->arrays[array->index]);
    if (access >= ACCESS_SIZE)
        set_string(record, "c_type", input->param ? param_c_type(input->param) : "int64_t");
    else
        set_element_type(record, array ? stored_type(array->type) : input->reduction->result_type,
                         array ? array->channels : 1);
    if (array && access == ACCESS_PATCH)
        fill_patch_data(builder, record, input);
    if (access == ACCESS_COARSE) {
        set_format(record, "row_shift", "%d", input->shift[ROWS]);
        set_format(record, "col_shift", "%d", input->shift[COLS]);
    }
    set_bool(record, "is_in_register", input->is_in_register);
    if (access > ACCESS_SINGLE)
        return;
    set_string(record, "loader", loaders[access]);
    set_bool(record, "has_rows", access == ACCESS_ELEMENT || access == ACCESS_PER_ROW);
    set_bool(record, "has_cols", access == ACCESS_ELEMENT || access == ACCESS_PER_COLUMN);
}

static void add_inputs(OpBuilder *builder, Data *record, const Stage *stage)
{
    Data *const inputs = add_list(record, "inputs");
    Data *const centres = add_list(record, "centres");
    Data *const streamed = add_list(record, "streamed");
    Data *const repeated = add_list(record, "repeated");
    bool uses_args = stage->stores.count > 0;
    FOR_EACH (Input, input, stage->inputs) {
        uses_args |= input->access != ACCESS_INDEX;
        const bool is_centre = comes_from_patch(stage, input);
        Data *const item = append_record(is_centre ? centres : inputs);
        fill_input_data(builder, item, input);
        if (is_centre)
            set_string(item, "patch",
                       input_name(&builder->names, find_input(stage, ACCESS_PATCH, input->array)));
        else if (input->access <= ACCESS_SINGLE && !input->is_in_register)
            append_existing(input->access <= ACCESS_PER_COLUMN ? streamed : repeated, item);
    }
    set_bool(record, "uses_args", uses_args);
}

static void add_outputs(OpBuilder *builder, Data *record, const Stage *stage, int first_slot)
{
    Data *const outputs = add_list(record, "outputs");
    Data *const reductions = add_list(record, "reductions");
    Data *const stores = add_list(record, "stores");
    for (int k = 0; k < stage->reductions.count; k++) {
        const Reduction *const reduction = stage->reductions.items[k];
        Data *const item = reduction_data(builder, reduction);
        set_format(item, "index", "%d", k);
        set_format(item, "slot", "%d", first_slot + k);
        append_existing(reductions, item);
        Data *const output = append_record(outputs);
        set_string(output, "name", reduction_name(&builder->names, reduction, "_term"));
        set_string(output, "column", "");
        set_element_type(output, reduction->argument->type, 1);
    }
    FOR_EACH (const Store, store, stage->stores) {
        Data *const output = append_record(outputs);
        set_string(output, "name", output_name(&builder->names, store));
        set_string(output, "field", name_for(&builder->names, store->array->name, ""));
        set_string(output, "column",
                   store->column < 0 ? "" : wide_text(builder->arena, store->column));
        set_element_type(output, store->array->type, store->array->channels);
        append_existing(stores, output);
    }
}

static int reductions_before(const Plan *plan, int stage)
{
    int count = 0;
    for (int k = 0; k < stage; k++)
        count += plan->stages.items[k]->reductions.count;
    return count;
}

static int patch_margin(const Stage *stage)
{
    int widest = 0;
    FOR_EACH (Input, input, stage->inputs) {
        const int margin = input->reach[COLS].high - input->reach[COLS].low;
        if (input->access == ACCESS_PATCH && margin > widest)
            widest = margin;
    }
    return widest;
}

Data *stage_data(OpBuilder *builder, const Kernel *kernel, int stage_in_kernel)
{
    static const char *const axes[] = {"", "EACH_ROW", "EACH_COLUMN", "ALL"};
    const Plan *const plan = builder->plan;
    const Stage *const stage = kernel->stages.items[stage_in_kernel];
    const Stage *const first = kernel->stages.items[0];
    const int index = kernel->first_stage + stage_in_kernel;
    const int number = plan->stages.count > 1 ? index + 1 : 0;
    const bool is_one_a_row = !same_domain(stage->domain, first->domain);
    Data *const record = new_record(builder->arena);
    set_string(record, "element", op_symbol(builder->spec, plan, "element", number));
    set_string(record, "loop", op_symbol(builder->spec, plan, "loop", number));
    set_string(record, "rows", size_symbol(builder->spec, stage->domain.rows));
    set_string(record, "cols", size_symbol(builder->spec, stage->domain.cols));
    set_string(record, "axis", axes[stage->axis]);
    set_format(record, "sweep", "%d", stage_in_kernel);
    set_format(record, "first_reduction", "%d", reductions_before(plan, index));
    set_format(record, "reduction_count", "%d", stage->reductions.count);
    set_bool(record, "is_flat", stage->is_flat);
    set_bool(record, "is_guarded", stage->is_guarded);
    set_bool(record, "has_patch", stage->has_patch);
    set_format(record, "patch_margin", "%d", patch_margin(stage));
    set_bool(record, "is_one_a_row", is_one_a_row);
    set_string(record, "source",
               first->axis == AXIS_EACH_ROW && is_lengths(stage->domain.cols) ? "walked" : "args");
    add_inputs(builder, record, stage);
    add_outputs(builder, record, stage,
                reductions_before(plan, index) - reductions_before(plan, kernel->first_stage));
    set_string(record, "body", print_stage(&builder->spec->file, &builder->names, plan->op, stage));
    return record;
}
