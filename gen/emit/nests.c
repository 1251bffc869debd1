#include "emit/nests.h"

#include "emit/comments.h"
#include "emit/constants.h"
#include "emit/fields.h"
#include "emit/walks.h"
#include "ir/nest_text.h"
#include "schedule/cpu_boxes.h"

/* `times` starts a call that multiplies two factors. */
static const char *print_product(OpBuilder *builder, Product product, const char *times)
{
    Arena *const arena = builder->arena;
    const Nest *const nest = builder->plan->program->nest;
    const char *text = product.constant != 1 || !product.count
                           ? print_integer(arena, &types[TYPE_INT64], product.constant, true)
                           : NULL;
    for (int k = 0; k < product.count; k++) {
        const Value *const factor = product.factors[k];
        Printer printer =
            printer_for(builder, plan_value(nest->program, factor, nest->domain, ON_CPU));
        printer.spell = spell_from_arguments;
        const char *const own =
            print_expression(&printer, factor->type == &types[TYPE_UINT64]
                                           ? make_conversion(arena, factor, &types[TYPE_INT64])
                                           : factor);
        text = text ? print_list(arena, times, (const char *[]){text, own, NULL}, ")") : own;
    }
    return text;
}

static const char *axis_variable(OpBuilder *builder, const NestAxis *axis)
{
    if (axis->counter)
        return name_for(&builder->names, axis->name,
                        format(builder->arena, "_axis%.0d", axis->ordinal));
    return equal(axis->name, axis_name(axis->dimension))
               ? axis->name
               : name_for(&builder->names, axis->name, "");
}

static const char *describe_axis(OpBuilder *builder, const NestAxis *axis)
{
    static const char *const roles[] = {"C2D_PARALLEL", "C2D_SERIAL", "C2D_WHOLE"};
    static const char times[] = "c2d_extent_times(nest, ";
    const char *extent = print_product(builder, axis->extent, times);
    if (axis->is_first_digit)
        extent = print_list(
            builder->arena, "c2d_extent_over(",
            (const char *[]){"nest", extent, print_product(builder, axis->place, times), NULL},
            ")");
    return print_list(builder->arena, "c2d_add_axis(",
                      (const char *[]){"nest", roles[axis->role], extent, NULL}, ");");
}

/* The sum's multiple of the axis, or of 1 without one. NULL if it has none. */
static const char *print_factor(OpBuilder *builder, const Affine *sum, const NestAxis *axis)
{
    const char *text = NULL;
    for (const Summand *own = sum->summands; own < sum->summands + sum->count; own++) {
        if (own->axis != axis)
            continue;
        const char *const next = print_product(builder, own->factor, "c2d_mul_i64(");
        text = text ? print_list(builder->arena, "c2d_add_i64(", (const char *[]){text, next, NULL},
                                 ")")
                    : next;
    }
    return text;
}

static Text fields_of_sum(OpBuilder *builder, const Affine *sum, const char *factors)
{
    Text fields = {.arena = builder->arena};
    add_field(&fields, "first", print_factor(builder, sum, NULL));
    FOR_EACH (NestAxis, axis, builder->plan->program->nest->axes)
        add_field(&fields, format(builder->arena, "%s[%s]", factors, axis_variable(builder, axis)),
                  print_factor(builder, sum, axis));
    return fields;
}

static const char *describe_tile(OpBuilder *builder, const NestTile *tile)
{
    static const char *const names[] = {[ROWS] = "row", [COLS] = "col", [PLANES] = "plane"};
    Arena *const arena = builder->arena;
    Text fields = {.arena = arena};
    add_field(&fields, "type", type_constant(arena, tile->array));
    add_field(&fields, "is_target", tile->is_target ? "true" : NULL);
    add_field(&fields, "is_walked", tile->is_walked ? "true" : NULL);
    add_field(&fields, "is_reversed", is_reversed(tile) ? "true" : NULL);
    bool has_number = false;
    for (int k = 0; k < AXES; k++) {
        const Dimension d = inwards[k];
        const Border border = tile->array->edges[d].border;
        Text index = fields_of_sum(builder, &tile->indices[d], "by");
        if (tile->has_window[d]) {
            add_field(&index, "is_window", "true");
            add_field(&index, "low", wide_text(arena, tile->reach[d].low));
            add_field(&index, "high", wide_text(arena, tile->reach[d].high));
            add_field(&index, "border", border_constant(border));
            has_number |= border >= BORDER_NUMBER;
        }
        add_field(&fields, names[d], index.length ? braced(&index) : NULL);
    }
    add_field(&fields, "outside", has_number ? print_border_address(arena, tile->array) : NULL);
    return print_list(
        arena, "c2d_add_tile(",
        (const char *[]){"nest",
                         format(arena, "&%s", view_in_arguments(&builder->names, tile->array)),
                         format(arena, "&(const c2d_tile_use)%s", braced(&fields)), NULL},
        ");");
}

void add_nest(OpBuilder *builder, Data *op)
{
    Arena *const arena = builder->arena;
    const Plan *const plan = builder->plan;
    const Nest *const nest = plan->program->nest;
    Data *const list = add_list(op, "nest");
    if (!plan->boxes && !plan->cpu_boxes)
        return;
    Data *const record = append_record(list);
    set_string(record, "symbol", op_symbol(builder->file, plan->program, "nest", 0, 1));
    Data *const axes = add_list(record, "axes"), *const lines = add_list(record, "lines");
    FOR_EACH (NestAxis, axis, nest->axes) {
        append_string(axes, axis_variable(builder, axis));
        append_string(lines, describe_axis(builder, axis));
    }
    FOR_EACH (NestTile, tile, nest->tiles) {
        append_string(lines,
                      format(arena, "/* %s */", comment_text(arena, tile_text(arena, tile))));
        append_string(lines, describe_tile(builder, tile));
    }
    const StagePlan *const stage = plan->boxes ? plan->boxes->stage
                                   : plan->cpu_boxes->forms.count
                                       ? plan->cpu_boxes->forms.items[0]->stage
                                       : NULL;
    for (int k = 0; stage && k < stage->inputs.count; k++) {
        const Input *const input = stage->inputs.items[k];
        if (input->kind == INPUT_VIEW)
            append_string(lines, format(arena, "c2d_add_gather(nest, &%s, %s);",
                                        view_in_arguments(&builder->names, input->array),
                                        type_constant(arena, input->array)));
    }
    const Numbers numbers = numbers_of(nest);
    for (int k = 0; k < numbers.count; k++) {
        const Text fields = fields_of_sum(builder, numbers.sums[k], "factors");
        append_string(lines, format(arena, "c2d_add_number(nest, &(const c2d_nest_index)%s);",
                                    fields.length ? braced(&fields) : "{0}"));
    }
}
