#include "emit/boxes.h"

#include "emit/comments.h"
#include "emit/constants.h"
#include "emit/walks.h"
#include "ir/nest_text.h"

static const char *tile_pixel(Arena *arena, const NestTile *tile)
{
    const Type *const type = tile->array->type;
    return pixel_text(arena,
                      (Pixel){tile->is_target ? type : stored_type(type), tile->array->channels});
}

static const char *traits_of(Arena *arena, const BoxPlan *boxes)
{
    const struct {
        bool holds;
        const char *name;
    } traits[] = {{boxes->sweeps && !boxes->scans, "C2D_SWEEPS"},
                  {boxes->scans, "C2D_SCANS"},
                  {boxes->nest->goes_backward, "C2D_GOES_BACKWARD"},
                  {boxes->streams, "C2D_STREAMS"},
                  {boxes->merges_once, "C2D_MERGES_ONCE"},
                  {boxes->may_reread, "C2D_MAY_REREAD"},
                  {boxes->nest->layers, "C2D_HAS_LAYERS"},
                  {boxes->keeps_order, "C2D_KEEPS_ORDER"},
                  {boxes->has_one_lane, "C2D_ONE_LANE"},
                  {boxes->adds_reals, "C2D_ADDS_REALS"},
                  {boxes->slides, "C2D_SHARES_READS"},
                  {boxes->nest->gathers, "C2D_HOISTS"}};
    Text text = {.arena = arena};
    for (int k = 0; k < COUNT_OF(traits); k++)
        if (traits[k].holds)
            text_add_item(&text, " | ", traits[k].name);
    return text.length ? text_string(&text) : "0";
}

static void add_traits(Data *record, const BoxPlan *boxes)
{
    static const char *const rivals[] = {
        "C2D_NO_RIVAL",       "C2D_RIVAL_ROWS",    "C2D_RIVAL_BUSY_ROWS",
        "C2D_RIVAL_COLUMNS",  "C2D_RIVAL_PLANES",  "C2D_RIVAL_PACKS",
        "C2D_RIVAL_ELEMENTS", "C2D_RIVAL_GATHERS", "C2D_RIVAL_BUSY_GATHERS"};
    set_string(record, "traits", traits_of(record->arena, boxes));
    set_string(record, "rival", rivals[boxes->rival]);
}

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
    set_string(record, "text", comment_text(arena, tile_text(arena, tile)));
    set_bool(record, "is_target", tile->is_target);
    set_format(record, "made", "box.%s<%s%s%s>(" GROUP "%d, %s%s%s" END_GROUP ")",
               tile->is_target     ? "room_for"
               : is_reversed(tile) ? "copy_in_reversed"
                                   : "copy_in",
               tile_pixel(arena, tile),
               numbers.length && tile->array->channels == 1 ? ", /*channels=*/1" : "",
               text_string(&numbers), number, view_in_arguments(&builder->names, tile->array),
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

/* The last arguments of c2d_boxes. */
static const char *lanes_text(Arena *arena, const BoxPlan *boxes)
{
    Text text = {.arena = arena};
    text_add(&text, boxes->has_one_lane && !boxes->streams ? "C2D_ALONE"
                    : boxes->nest->layers                  ? "C2D_LAYERS"
                    : boxes->sweeps                        ? "C2D_EITHER"
                                                           : "C2D_TEAMS");
    if (boxes->reducer_bytes || boxes->longest_unrolled)
        text_printf(&text, "," GAP "/*reducer_bytes=*/%d", boxes->reducer_bytes);
    if (boxes->longest_unrolled)
        text_printf(&text, "," GAP "/*unrolled=*/%d", boxes->longest_unrolled);
    return text_string(&text);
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
    add_traits(record, boxes);
    set_bool(record, "scans", boxes->scans);
    set_bool(record, "goes_backward", nest->goes_backward);
    Data *const axis_texts = add_list(record, "axes");
    FOR_EACH (NestAxis, axis, nest->axes)
        append_string(axis_texts, comment_text(builder->arena, axis_text(builder->arena, axis)));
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
               lanes_text(builder->arena, boxes));
    Printer printer = printer_for(builder, boxes->stage);
    printer.spell = spell_from_arguments;
    set_string(record, "body", print_line(&printer));
}
