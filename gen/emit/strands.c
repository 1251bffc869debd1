#include "emit/strands.h"

#include "ir/routine.h"
#include "ir/strands.h"

static const char *element_in(Printer *printer, const Array *array, const char *view, int channel)
{
    return format(printer->arena, "c2d_element_in<%s, %d>(%s, %s, %s, %s)[%d]",
                  stored_type(array->type)->c_name, array->channels, view,
                  has_planes(domain_of(array)) ? "plane" : "0", is_one(array->rows) ? "0" : "i",
                  is_one(array->cols) ? "0" : "j", channel);
}

void print_result_in_strand(Printer *printer, const Statement *statement)
{
    Arena *const arena = printer->arena;
    const char *const value = print_expression(printer, statement->value);
    if (statement->kind == STATEMENT_FEED) {
        const char *const so_far = reduction_name(printer->names, statement->reduction, "_so_far");
        add_line(printer, "%s.merge(%s.of%s);", so_far, so_far,
                 print_list(arena, "(", (const char *[]){value, "nth", NULL}, ")"));
        return;
    }
    const Array *const array = whole_array(statement->target->access->array);
    const char *const place =
        element_in(printer, array, view_in_arguments(printer->names, array), statement->channel);
    if (place_of(printer->plan->program->strands->kept, array) < 0)
        add_line(printer, "%s = %s;", place, value);
    else
        add_line(printer, GROUP "%s =" GAP "%s =" GAP "%s;" END_GROUP, place,
                 element_in(printer, array, name_for(printer->names, array->name, "_now"),
                            statement->channel),
                 value);
}

static const char *size_of_axis(OpBuilder *builder, const Strands *strands, Dimension d)
{
    const Program *const part = strands->program;
    const Array *const first = part->targets.items[0]->access->array;
    const Size *const size =
        d == part->sliced ? size_in(whole_array(first), d) : size_along(strands->domain, d);
    FOR_EACH (const Array, array, part->arrays) {
        FOR_EACH_AXIS (own)
            if (size_in(array, own) == size && size->kind != SIZE_FIXED)
                return format(builder->arena, "%s.%s", view_in_arguments(&builder->names, array),
                              size_name(own));
    }
    return wide_text(builder->arena, size->value);
}

static void add_stage(OpBuilder *builder, Data *record, const Strands *strands, const Stage *stage)
{
    Data *const reductions = add_list(record, "reductions");
    FOR_EACH (const Reduction, reduction, stage->reductions) {
        Data *const item = append_record(reductions);
        set_string(item, "reducer", reducer_of(builder->arena, reduction));
        set_string(item, "so_far", reduction_name(&builder->names, reduction, "_so_far"));
        set_string(item, "name", reduction_name(&builder->names, reduction, ""));
        set_string(item, "type", reduction->result_type->c_name);
    }
    set_string(record, "walk",
               same_domain(stage->domain, strands->domain) ? "for_each_element" : "once");
    set_bool(record, "stores", stage->targets.count);
    Printer printer = printer_for(builder, plan_stage_of_strands(strands, stage));
    printer.spell = spell_from_arguments;
    set_string(record, "body", print_body(&printer));
}

void add_strands(OpBuilder *builder, Data *op)
{
    const Program *const part = builder->plan->program;
    const Strands *const strands = part->strands;
    Data *const list = add_list(op, "strands");
    if (!strands)
        return;
    Data *const record = append_record(list);
    set_string(record, "symbol", op_symbol(builder->file, part, "strand_kernel", 0, 1));
    set_string(record, "type", op_symbol(builder->file, part, "strands", 0, 1));
    set_string(record, "slice", name_for(&builder->names, part->slice->name, ""));
    Data *const axes = add_list(record, "axes");
    for (int k = 0; k < AXES; k++) {
        const Dimension d = inwards[k];
        Data *const axis = append_record(axes);
        set_string(axis, "name", size_name(d));
        set_string(axis, "size", size_of_axis(builder, strands, d));
        set_string(axis, "role",
                   d == part->sliced ? part->slices_go_backward ? "C2D_BACKWARD" : "C2D_FORWARD"
                   : runs_along(strands->within, d) ? "C2D_WITHIN_STRAND"
                                                    : "C2D_ACROSS_STRANDS");
    }
    Data *const fetched = add_list(record, "fetched");
    FOR_EACH (const Array, array, strands->fetched)
        append_string(fetched, view_in_arguments(&builder->names, array));
    Data *const kept = add_list(record, "kept");
    int bytes = 0;
    FOR_EACH (const Array, array, strands->kept) {
        Data *const item = append_record(kept);
        set_string(item, "view", view_in_arguments(&builder->names, array));
        set_string(item, "now", name_for(&builder->names, array->name, "_now"));
        set_string(item, "before", name_for(&builder->names, array->name, "_last"));
        set_format(item, "bytes", "%d", element_bytes(array));
        set_format(item, "skipped", "%d", bytes);
        bytes += element_bytes(array);
    }
    set_format(record, "kept_bytes", "%d", bytes);
    Data *const stages = add_list(record, "stages");
    FOR_EACH (Stage, stage, strands->program->stages)
        add_stage(builder, append_record(stages), strands, stage);
}
