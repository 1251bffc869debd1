#include "emit/links.h"

#include "emit/indexed.h"
#include "ir/stencil.h"

const char *link_symbol(Namer *file, const Program *part)
{
    return op_symbol(file, part, "link", 0, 1);
}

const char *print_near_read(Printer *printer, const Value *read)
{
    const Array *const array = read->access->array;
    const char *arguments[AXES + 3] = {"at"};
    for (int k = 0; k < AXES; k++)
        arguments[k + 1] = print_expression(printer, read->operands[inwards[k]]);
    if (array->channels > 1)
        arguments[AXES + 1] = wide_text(printer->arena, read->channel);
    return print_list(printer->arena,
                      format(printer->arena, "%s(", name_for(printer->names, array->name, "")),
                      arguments, ")");
}

void print_store_to_cell(Printer *printer, const Statement *store)
{
    const Array *const array = store->target->access->array;
    const char *const name = output_name(printer->names, array);
    print_update(printer, store,
                 array->channels > 1 ? format(printer->arena, "%s(at, %d)", name, store->channel)
                                     : format(printer->arena, "%s(at)", name));
}

static const char *block_text(Printer printer, Block block)
{
    Text text = {.arena = printer.arena};
    printer.statements = &text;
    print_block(&printer, block, NULL);
    return text.length ? arena_copy(printer.arena, text.bytes, text.length - 1) : "";
}

static void add_field(OpBuilder *builder, Data *fields, const char *name, bool is_target)
{
    Data *const field = append_record(fields);
    set_string(field, "name", name);
    set_string(field, "type",
               fresh_name(&builder->names, format(builder->arena, "Cells_of_%s", name)));
    set_bool(field, "is_target", is_target);
}

void add_link(OpBuilder *builder, Data *op)
{
    const Program *const part = builder->plan->program;
    const Stencil *const stencil = part->stencil;
    Data *const list = add_list(op, "link");
    if (!stencil || !stencil->is_linked)
        return;
    Data *const record = append_record(list);
    set_string(record, "symbol", link_symbol(builder->file, part));
    Data *const fields = add_list(record, "fields");
    FOR_EACH (const Array, array, part->arrays) {
        const Touch *const touch = touch_of(stencil, array);
        if (touch && touch->is_read_near)
            add_field(builder, fields, name_for(&builder->names, array->name, ""), false);
        if (touch && touch->is_stored)
            add_field(builder, fields, output_name(&builder->names, array), true);
    }
    Printer printer = printer_for(builder, plan_stencil(stencil));
    printer.spell = spell_from_arguments;
    Data *const axes = add_list(record, "axes");
    FOR_EACH (Input, input, printer.plan->inputs) {
        if (input->kind == INPUT_AXIS)
            append_string(axes, axis_name(input->dimension));
    }
    set_string(record, "prelude", block_text(printer, stencil->prelude));
    set_string(record, "body", block_text(printer, stencil->body));
}
