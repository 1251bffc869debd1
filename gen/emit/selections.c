#include "emit/selections.h"

void add_selection(OpBuilder *builder, Data *op)
{
    const Program *const part = builder->plan->program;
    Data *const list = add_list(op, "selection");
    if (!part->key_form)
        return;
    const Array *const keys = part->targets.items[0]->access->array;
    Data *const record = append_record(list);
    set_string(record, "symbol", op_symbol(builder->file, part, "selection_kernel", 0, 1));
    set_string(record, "type", keys->type->c_name);
    set_string(record, "key", output_name(&builder->names, keys));
    Printer printer = printer_for(builder, plan_key_form(part->key_form));
    printer.spell = spell_from_arguments;
    set_string(record, "body", print_body(&printer));
}
