#include "emit/boxes.h"

#include "emit/constants.h"
#include "emit/walks.h"

/* ---- The launcher ---- */

/* The factors, apart from a constant of 1. */
static const char **factors_of(OpBuilder *builder, Product product)
{
    const char **const texts = NEW_ARRAY(builder->arena, const char *, MOST_FACTORS + 1);
    int count = 0;
    if (product.constant != 1)
        texts[count++] = print_integer(builder->arena, &types[TYPE_INT64], product.constant, true);
    for (int k = 0; k < product.count; k++) {
        const Nest *const nest = builder->plan->boxes->nest;
        const Value *const factor = product.factors[k];
        Printer printer =
            printer_for(builder, plan_value(nest->program, factor, nest->domain, ON_GPU));
        printer.spell = spell_from_arguments;
        texts[count++] =
            format(builder->arena, "%s%s", factor->type == &types[TYPE_UINT64] ? "(int64_t)" : "",
                   print_operand(&printer, factor));
    }
    return texts;
}

static const char *checked_product(OpBuilder *builder, Product product)
{
    const char **const factors = factors_of(builder, product);
    return !factors[0]   ? "1"
           : !factors[1] ? factors[0]
                         : print_list(builder->arena, "nest.product({", factors, "})");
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

static const char *sum_text(OpBuilder *builder, const Affine *sum)
{
    Text text = {.arena = builder->arena};
    for (const Summand *own = sum->summands; own < sum->summands + sum->count; own++) {
        const char **factor = factors_of(builder, own->factor);
        text_add_item(&text, " +" GAP,
                      own->axis    ? axis_variable(builder, own->axis)
                      : !factor[0] ? "1"
                      : !factor[1] && sum->count == 1
                          ? *factor++
                          : format(builder->arena, "c2d_sum_of_axes(%s)", *factor++));
        for (; *factor; factor++)
            text_printf(&text, " * %s", *factor);
    }
    return sum->count ? format(builder->arena, GROUP "%s" END_GROUP, text_string(&text)) : "0";
}

static void add_axes(OpBuilder *builder, Data *lines, const Nest *nest)
{
    static const char *const roles[] = {"C2D_PARALLEL", "C2D_SERIAL", "C2D_WHOLE"};
    Arena *const arena = builder->arena;
    FOR_EACH (NestAxis, axis, nest->axes) {
        const char *extent = checked_product(builder, axis->extent);
        if (axis->is_first_digit)
            extent = print_list(arena, format(arena, "nest.quotient(%s, {", extent),
                                factors_of(builder, axis->place), "})");
        append_string(lines,
                      format(arena, "const auto %s = nest.axis%s", axis_variable(builder, axis),
                             print_list(arena, "(",
                                        (const char *[]){roles[axis->role], extent, NULL}, ");")));
    }
}

static const char *tile_pixel(Arena *arena, const NestTile *tile)
{
    const Type *const type = tile->array->type;
    return pixel_text(arena,
                      (Pixel){tile->is_target ? type : stored_type(type), tile->array->channels});
}

static const char *view_of(OpBuilder *builder, const Array *array)
{
    return format(builder->arena, "args.%s", name_for(&builder->names, array->name, ""));
}

static const char *description_of(OpBuilder *builder, const NestTile *tile)
{
    Arena *const arena = builder->arena;
    const char *indices[AXES + 1] = {0};
    for (int k = 0; k < AXES; k++) {
        const Dimension d = inwards[k];
        const char *const index = sum_text(builder, &tile->indices[d]);
        indices[k] = tile->has_window[d] ? format(arena, "{%s, %d, %d, %s}", index,
                                                  (int)tile->reach[d].low, (int)tile->reach[d].high,
                                                  border_constant(tile->array->edges[d].border))
                                         : format(arena, "{%s}", index);
    }
    return print_list(
        arena,
        format(arena, "nest.%s<%s>(", tile->is_target ? "writes" : "reads",
               tile_pixel(arena, tile)),
        (const char *[]){view_of(builder, tile->array),
                         tile->is_walked ? "/*is_walked=*/true" : "/*is_walked=*/false",
                         print_list(arena, "{", indices, "}"), NULL},
        ");");
}

static const char *traits_of(Arena *arena, const BoxPlan *boxes)
{
    const struct {
        bool holds;
        const char *name;
    } traits[] = {{boxes->sweeps, "C2D_SWEEPS"},           {boxes->streams, "C2D_STREAMS"},
                  {boxes->keeps_order, "C2D_KEEPS_ORDER"}, {boxes->has_one_lane, "C2D_ONE_LANE"},
                  {boxes->adds_reals, "C2D_ADDS_REALS"},   {boxes->slides, "C2D_SHARES_READS"},
                  {boxes->nest->gathers, "C2D_HOISTS"}};
    Text text = {.arena = arena};
    for (int k = 0; k < COUNT_OF(traits); k++)
        if (traits[k].holds)
            text_add_item(&text, " | ", traits[k].name);
    return text.length ? text_string(&text) : "/*traits=*/0";
}

static void add_description(OpBuilder *builder, Data *record, const BoxPlan *boxes)
{
    static const char *const rivals[] = {"C2D_NO_RIVAL",        "C2D_RIVAL_ROWS",
                                         "C2D_RIVAL_BUSY_ROWS", "C2D_RIVAL_COLUMNS",
                                         "C2D_RIVAL_PLANES",    "C2D_RIVAL_PACKS"};
    Arena *const arena = builder->arena;
    set_string(record, "traits", traits_of(arena, boxes));
    set_string(record, "rival", rivals[boxes->rival]);
    Data *const lines = add_list(record, "description");
    add_axes(builder, lines, boxes->nest);
    FOR_EACH (NestTile, tile, boxes->nest->tiles) {
        append_string(lines, description_of(builder, tile));
        if (is_reversed(tile))
            append_string(lines, "nest.reverses();");
    }
    FOR_EACH (Input, input, boxes->stage->inputs) {
        if (input->kind == INPUT_VIEW)
            append_string(lines, format(arena, "nest.gathers<%s>(%s);",
                                        pixel_text(arena, pixel_of_input(input)),
                                        view_of(builder, input->array)));
    }
    const Numbers numbers = numbers_of(boxes->nest);
    for (int k = 0; k < numbers.count; k++)
        append_string(lines, format(arena, "nest.counts(%s);", sum_text(builder, numbers.sums[k])));
}

/* ---- The kernel ---- */

static int scale_along_line(const Affine *index)
{
    for (const Summand *own = index->summands; own < index->summands + index->count; own++)
        if (own->axis && own->axis->role == NEST_SERIAL)
            return (int)own->factor.constant;
    return 0;
}

/* `windows` counts those of the tiles before it. */
static void set_tile(OpBuilder *builder, Data *record, const NestTile *tile, int number,
                     int *windows)
{
    Arena *const arena = builder->arena;
    const char *const name = tile_name(&builder->names, tile, "_tile");
    Text numbers = {.arena = arena}, kinds = {.arena = arena};
    bool has_number = false;
    for (int k = 0; k < AXES; k++) {
        const Dimension d = inwards[k];
        if (!tile->has_window[d])
            continue;
        has_number |= tile->array->edges[d].border >= BORDER_NUMBER;
        text_printf(&numbers, ", %s%d", numbers.length ? "" : "/*windows=*/", *windows);
        text_printf(&kinds, "," GAP "c2d_offsets_from<%d, /*low=*/%d, /*scale=*/%d>", (*windows)++,
                    (int)tile->reach[d].low, scale_along_line(&tile->indices[d]));
    }
    set_string(record, "name", name);
    set_bool(record, "is_target", tile->is_target);
    set_format(record, "made", "box.%s<%s%s%s>(" GROUP "%d, %s%s%s" END_GROUP ")",
               tile->is_target     ? "room_for"
               : is_reversed(tile) ? "copy_in_reversed"
                                   : "copy_in",
               tile_pixel(arena, tile),
               numbers.length && tile->array->channels == 1 ? ", /*channels=*/1" : "",
               text_string(&numbers), number, view_of(builder, tile->array),
               has_number ? "," GAP "/*outside=*/" : "",
               has_number ? print_border_number(arena, tile->array) : "");
    set_string(record, "line", tile_name(&builder->names, tile, "_line"));
    set_string(record, "found",
               kinds.length ? format(arena,
                                     "c2d_through_windows<" GROUP "/*has_number=*/%s%s" END_GROUP
                                     ">(line, %s)",
                                     has_number ? "true" : "false", text_string(&kinds), name)
                            : format(arena, "line.in(%s)", name));
}

void add_boxes(OpBuilder *builder, Data *op)
{
    const BoxPlan *const boxes = builder->plan->boxes;
    Data *const list = add_list(op, "boxes");
    if (!boxes)
        return;
    const Nest *const nest = boxes->nest;
    Data *const record = append_record(list);
    set_string(record, "symbol",
               op_symbol(builder->file, builder->plan->program, "box_kernel", 0, 1));
    set_string(record, "type", op_symbol(builder->file, builder->plan->program, "boxes", 0, 1));
    set_string(record, "domain", domain_text(builder->arena, nest->domain));
    set_format(record, "least_blocks", "%d", boxes->least_blocks);
    add_description(builder, record, boxes);
    Data *const tiles = add_list(record, "tiles");
    int windows = 0, axes = nest->has_serial_axis;
    for (int k = 0; k < nest->tiles.count; k++)
        set_tile(builder, append_record(tiles), nest->tiles.items[k], k, &windows);
    FOR_EACH (NestAxis, axis, nest->axes)
        axes += axis->role == NEST_PARALLEL;
    set_format(record, "arguments",
               GROUP "/*axes=*/%d," GAP "/*step=*/%d," GAP "/*tiles=*/%d," GAP "/*windows=*/%d," GAP
                     "/*numbers=*/%d," GAP "%s" END_GROUP,
               axes, boxes->step, nest->tiles.count, windows, numbers_of(nest).count,
               boxes->has_one_lane && !boxes->streams ? "C2D_ALONE"
               : boxes->sweeps ? format(builder->arena, "C2D_EITHER," GAP "/*reducer_bytes=*/%d",
                                        boxes->reducer_bytes)
                               : "C2D_TEAMS");
    Printer printer = printer_for(builder, boxes->stage);
    printer.spell = spell_from_arguments;
    set_string(record, "body", print_line(&printer));
}
