#include "emit/planes.h"

#include "ir/walks.h"

const char *entry_symbol(Namer *file, const Program *program, int index)
{
    return op_symbol(file, program, "enter", index, program->kernels.count);
}

static const char *through_pointer(Namer *names, const StagePlan *plan, const Input *input)
{
    (void)plan;
    return input->kind == INPUT_AXIS
               ? "plane"
               : format(names->arena, "args->%s", strchr(uniform_argument(names, input), '.') + 1);
}

static const char *sheet_view(OpBuilder *builder, const Sheet *sheet, Domain domain, Device device)
{
    Arena *const arena = builder->arena;
    Printer printer =
        printer_for(builder, plan_value(builder->plan->program, sheet->index, domain, device));
    printer.spell = through_pointer;
    const Array *const array = sheet->array.sheet_of;
    return print_plane_of(&printer, array,
                          format(arena, "args->%s", name_for(&builder->names, array->name, "")),
                          sheet->index, sheet->border);
}

static void add_view(Data *views, const char *name, const char *view)
{
    Data *const record = append_record(views);
    set_string(record, "name", name);
    set_string(record, "view", view);
}

static void add_own_plane(Data *views, const char *name, bool is_jagged)
{
    add_view(
        views, name,
        format(views->arena, "c2d_%splane_of(args->%s, plane)", is_jagged ? "jagged_" : "", name));
}

static void add_entry(OpBuilder *builder, Data *entries, int index, Device device)
{
    const Program *const program = builder->plan->program;
    const Kernel *const kernel = program->kernels.items[index];
    Data *const record = append_record(entries);
    set_string(record, "name", entry_symbol(builder->file, program, index));
    set_string(record, "qualifiers", device == ON_GPU ? "static C2D_DEVICE" : "static");
    set_bool(record, "awaits",
             device == ON_GPU && builder->plan->kernels.items[index]->awaits_on_entry);
    Data *const views = add_list(record, "views");
    FOR_EACH (Sheet, sheet, program->sheets) {
        FOR_EACH (const Array, array, kernel->entered) {
            if (array == &sheet->array)
                add_view(views, name_for(&builder->names, array->name, ""),
                         sheet_view(builder, sheet, kernel->stages.items[0]->domain, device));
        }
    }
    FOR_EACH (const Array, array, kernel->entered) {
        if (!array->sheet_of)
            add_own_plane(views, name_for(&builder->names, array->name, ""),
                          has_jagged_planes(domain_of(array)));
    }
    FOR_EACH (Reduction, reduction, program->reductions) {
        const ReductionSet in_memory = device == ON_CPU ? UINT64_MAX : builder->plan->kept;
        if (kernel->entered_results & in_memory & set_of(reduction))
            add_own_plane(views, reduction_name(&builder->names, reduction, ""),
                          reduction->scope == SCOPE_EACH_ROW &&
                              has_jagged_planes(reduction->domain));
    }
}

static bool is_plane(const void *context, const Value *value)
{
    (void)context;
    return value->uses_axis[PLANES];
}

void add_entries(OpBuilder *builder, Data *op)
{
    const Program *const program = builder->plan->program;
    Data *const sheets = add_list(op, "sheets");
    FOR_EACH (Sheet, sheet, program->sheets)
        append_string(sheets, name_for(&builder->names, sheet->array.name, ""));
    bool needs_plane = false;
    for (Device device = ON_CPU; device < DEVICES; device++) {
        Data *const entries = add_list(op, device == ON_CPU ? "cpu_entries" : "gpu_entries");
        for (int k = 0; k < program->kernels.count; k++)
            if (is_planar(program->kernels.items[k]))
                add_entry(builder, entries, k, device);
        FOR_EACH (StagePlan, plan, builder->plan->stages[device]) {
            needs_plane |= any_in_block(plan->stage->body, is_plane, NULL);
        }
        needs_plane |= entries->first != NULL;
    }
    set_bool(op, "needs_plane", needs_plane);
}
