#include "emit/gpu_places.h"

#include "emit/constants.h"
#include "emit/halos.h"
#include "emit/jammed_loops.h"
#include "loops/loops.h"
#include "schedule/halos.h"
#include "schedule/slices.h"

typedef struct PlaceBuilder {
    OpBuilder *op;
    Arena *arena;
    const KernelPlan *kernel;
    const StagePlan *plan;
    Offsets *offsets;
} PlaceBuilder;

static const char *need_offset(PlaceBuilder *builder, const Input *input)
{
    Namer *const names = &builder->op->names;
    const char *const field = field_name(names, input);
    const char *const name = offset_name(names, input);
    if (map_get(&builder->offsets->listed, name))
        return name;
    map_put(&builder->offsets->listed, name, name);
    const char *const size = size_text(builder->arena, pixel_of_input(input));
    const bool has_lengths = input->array && is_jagged(domain_of(input->array));
    Data *const record = append_record(builder->offsets->list);
    set_string(record, "name", name);
    set_string(
        record, "function",
        has_lengths
            ? print_lambda(builder->arena, "&", "int64_t k", format(builder->arena, "k * %s", size))
            : print_lambda(builder->arena, "&", "int64_t i, int64_t j",
                           format(builder->arena, "i * args.%s.pitch + j * %s", field, size)));
    return name;
}

static const char *view_of(PlaceBuilder *builder, const Input *input)
{
    const bool is_walked =
        builder->kernel->walked.count && input->array && is_jagged(domain_of(input->array));
    return format(builder->arena, "%s.%s", is_walked ? "walked" : "args",
                  field_name(&builder->op->names, input));
}

static const char *held_name(PlaceBuilder *builder, const Array *array)
{
    return name_for(&builder->op->names, array->name, "_row");
}

/* What a load is given: a view, or the row that the team holds. */
static const char *origin_of(PlaceBuilder *builder, const Input *input)
{
    FOR_EACH (const Input, held, builder->kernel->held) {
        if (input->array && input->kind == held->kind && input->array == held->array)
            return held_name(builder, held->array);
    }
    return view_of(builder, input);
}

static const char *argument_on_host(Namer *names, const StagePlan *plan, const Input *input)
{
    (void)plan;
    return uniform_argument(names, input);
}

static const char *argument_for(Namer *names, const StagePlan *plan, const Input *input)
{
    /* Indexing a plane's own copy of the arguments would move all of it to local memory. */
    if (input->param && input->param->table && plan->stage->is_planar)
        return format(names->arena, "whole.%s", field_name(names, input));
    if (input->kind == INPUT_AXIS && input->dimension != PLANES)
        return input->dimension == ROWS ? "at.i(nth)" : "at.j(nth)";
    if (input->kind >= INPUT_VIEW && !input->bins)
        return uniform_argument(names, input);
    const char *const name = input_name(names, plan, input);
    return input->bins || (input->is_in_register && !input->reduction->is_scan)
               ? name
               : format(names->arena, "%s[nth]", name);
}

static const char *source_function(PlaceBuilder *builder, const Input *slice)
{
    Printer printer = printer_for(builder->op, builder->plan);
    printer.spell = argument_for;
    const char *const row = print_expression(&printer, slice->source[ROWS]);
    const char *const col = print_expression(&printer, slice->source[COLS]);
    const char *const dividend =
        slice->dividend
            ? format(builder->arena, "/*dividend=*/%s", print_expression(&printer, slice->dividend))
            : NULL;
    return print_lambda(
        builder->arena, "&", "int nth, int64_t i, int64_t j",
        print_list(builder->arena, "c2d_source{", (const char *[]){row, col, dividend, NULL}, "}"));
}

static const char *reach_text(Arena *arena, const Input *input)
{
    const Reach *const reach = input->region->reach;
    return format(arena, "c2d_within<c2d_down<%d, %d>, c2d_right<%d, %d>>", reach[ROWS].low,
                  reach[ROWS].high, reach[COLS].low, reach[COLS].high);
}

/* The loading function, with its template arguments. */
static const char *loader_for(Arena *arena, const StagePlan *plan, const Input *input)
{
    static const char *const names[INPUT_KINDS] = {"load", "load_per_column", "load_per_row",
                                                   "load_single"};
    const Pixel pixel = pixel_of_input(input);
    if (input->kind == INPUT_TILE)
        return format(arena, "c2d_copy_tile<%s>", around_type(arena, plan, input));
    if (!input->region)
        return format(arena, "c2d_%s<%s>", names[input->kind], pixel_text(arena, pixel));
    const char *const element =
        format(arena, "%s, /*channels=*/%d", pixel.type->c_name, pixel.channels);
    const Index *const col = &input->region->origin[COLS];
    if (input->kind == INPUT_PATCH)
        return format(arena, "c2d_load_patch<" GROUP "%s," GAP "%s" END_GROUP ">", element,
                      reach_text(arena, input));
    if (input->dividend)
        return format(arena, "c2d_load_coarse<%s, /*divisor=*/%d>", element, (int)col->divisor);
    return format(arena, "c2d_load_slice<" GROUP "%s, /*scale=*/%d%s%s" END_GROUP ">", element,
                  (int)col->scale, takes_offsets(input) ? "," GAP : "",
                  takes_offsets(input) ? reach_text(arena, input) : "");
}

/* A slice's load is finished in a step of its own, and has this name until then. */
static const char *unfinished_name(PlaceBuilder *builder, const Input *input)
{
    Namer *const names = &builder->op->names;
    const char *const name = input_name(names, builder->plan, input);
    return input->kind == INPUT_SLICE ? name_for(names, name, "_loading") : name;
}

static const char *load_of(PlaceBuilder *builder, const Input *input)
{
    Arena *const arena = builder->arena;
    const char *arguments[7] = {"at", origin_of(builder, input), need_offset(builder, input)};
    int count = 3;
    if (input->kind == INPUT_SLICE)
        arguments[count++] = source_function(builder, input);
    for (int k = 0; k < builder->plan->tiles.count; k++)
        if (builder->plan->tiles.items[k] == input)
            arguments[count++] = format(arena, "schedule.layouts[%d]", k);
    if (input->region || input->halo) {
        arguments[count++] = print_borders(arena, input->array);
        arguments[count] =
            format(arena, "/*outside=*/%s", print_border_number(arena, input->array));
    }
    return format(arena, "const auto %s = %s%s", unfinished_name(builder, input),
                  loader_for(arena, builder->plan, input), print_list(arena, "(", arguments, ");"));
}

static const char *draw_of(PlaceBuilder *builder, const Input *draw)
{
    Arena *const arena = builder->arena;
    Printer printer = printer_for(builder->op, builder->plan);
    printer.spell = argument_for;
    const char *const parts[] = {
        format(arena, "/*seed=*/%s", print_expression(&printer, draw->source[0])),
        format(arena, "/*counter=*/%s", print_expression(&printer, draw->source[1])), NULL};
    const char *const function = print_lambda(arena, "&", "int nth, int64_t i, int64_t j",
                                              print_list(arena, "c2d_draw_of{", parts, "}"));
    return format(arena, "const auto %s = c2d_draw%s",
                  input_name(&builder->op->names, builder->plan, draw),
                  print_list(arena, "(", (const char *[]){"at", function, NULL}, ");"));
}

static const char *computation_of(PlaceBuilder *builder, const StagePlan *computed)
{
    Arena *const arena = builder->arena;
    Namer *const names = &builder->op->names;
    const StagePlan *const plan = builder->plan;
    const Array *const array = computed_by(computed);
    const char *const point = name_for(names, "tile", "_point");
    const char **const arguments = NEW_ARRAY(arena, const char *, computed->inputs.count + 1);
    int count = 0;
    FOR_EACH (Input, input, computed->arguments) {
        arguments[count++] =
            input->kind == INPUT_TILE
                ? format(arena, "%s.around<%s>(schedule.layouts[%d])", point,
                         pixel_text(arena, pixel_of_input(input)), tile_number(plan, input->array))
            : input->kind == INPUT_AXIS && input->dimension != PLANES
                ? format(arena, "%s.%s", point, axis_name(input->dimension))
                : argument_for(names, plan, input);
    }
    arguments[count] = output_name(names, array);
    const int number = tile_number(plan, array);
    const Input *const tile = plan->tiles.items[number];
    return format(arena,
                  "const auto %s = c2d_compute_tile<%s>(\n    at, schedule.layouts[%d], [&](const "
                  "c2d_tile_point &%s, %s *%s) {\n        %s%s\n    });",
                  input_name(names, plan, tile), around_type(arena, plan, tile), number, point,
                  stored_type(array->type)->c_name, arguments[count],
                  stage_symbol(builder->op, computed, "element", 0),
                  print_list(arena, "(", arguments, ");"));
}

static const char *text_of_load(PlaceBuilder *builder, const Load *load)
{
    Arena *const arena = builder->arena;
    Namer *const names = &builder->op->names;
    const Input *const input = load->input;
    switch (load->kind) {
    case LOAD_INPUT:
        return load_of(builder, input);
    case LOAD_REST_OF_SLICE:
        return format(arena, "const auto %s = %s.finish();",
                      input_name(names, builder->plan, input), unfinished_name(builder, input));
    case LOAD_ROWS:
        return "at.find_rows(); // gives each value its i and j, while the loads are on their way";
    case LOAD_AHEAD:
        return format(arena, "at.prefetch_ahead(%s, %s);", view_of(builder, input),
                      need_offset(builder, input));
    case LOAD_SMALL_ARRAY:
        return format(arena, "c2d_prefetch_small<%s>(%s);",
                      pixel_text(arena, pixel_of_input(input)), view_of(builder, input));
    case LOAD_DRAW:
        return draw_of(builder, input);
    case LOAD_AWAIT_TILES:
        return "c2d_await_tiles();";
    case LOAD_COMPUTED_TILE:
        return computation_of(builder, load->computed);
    case LOAD_PARAM:
        return format(arena, "const auto %s = %s;", field_name(names, input),
                      uniform_argument(names, input));
    case LOAD_ENDS_IF_IDLE:
        break;
    }
    return "if (at.is_idle())\n    return;";
}

static void add_loads(PlaceBuilder *builder, Data *list, Loads loads)
{
    FOR_EACH (Load, load, loads)
        append_string(list, text_of_load(builder, load));
}

static void set_tiles(PlaceBuilder *builder, Data *record)
{
    Arena *const arena = builder->arena;
    Printer printer = printer_for(builder->op, builder->plan);
    printer.spell = argument_on_host;
    Data *const halos = add_list(record, "halos");
    FOR_EACH (Input, tile, builder->plan->tiles) {
        const char *const members[] = {
            size_text(arena, pixel_of_input(tile)),
            format(arena, "/*down=*/%s", print_halo(&printer, tile->halo, ROWS)),
            format(arena, "/*right=*/%s", print_halo(&printer, tile->halo, COLS)), NULL};
        append_string(halos, print_list(arena, "c2d_halo{", members, "}"));
    }
    FOR_EACH (Input, input, builder->plan->inputs) {
        if (input->has_trip_sheets)
            need_offset(builder, input);
    }
    printer.spell = argument_for;
    set_string(record, "jammed", print_jammed_loops(&printer));
}

static void set_histories(PlaceBuilder *builder, Data *record)
{
    Namer *const names = &builder->op->names;
    Data *const histories = add_list(record, "histories");
    FOR_EACH (Input, input, builder->plan->inputs) {
        if (input->kind != INPUT_HISTORY)
            continue;
        Data *const item = append_record(histories);
        set_string(item, "name", input_name(names, builder->plan, input));
        set_string(item, "output", output_name(names, input->array));
        set_string(item, "type", stored_type(input->array->type)->c_name);
        set_format(item, "channels", "%d", input->array->channels);
        set_format(item, "depth", "%d", input->depth);
        set_string(item, "outside", print_border_number(builder->arena, input->array));
    }
}

/* What one element function is called with, and leaves. */
static void set_call(PlaceBuilder *place, Data *record, const StagePlan *plan)
{
    Arena *const arena = place->arena;
    set_bool(record, "is_guarded", plan->is_guarded);
    set_bool(record, "spares_guard", plan->loops->walk == WALK_WHOLE_PLACES);
    set_bool(record, "is_ordered", plan->loops->walk == WALK_ALONG_LINE);
    set_bool(record, "goes_by_columns", plan->loops->walk == WALK_BY_COLUMNS);
    Data *const arguments = add_list(record, "arguments");
    FOR_EACH (Input, input, plan->arguments)
        append_string(arguments, is_read_early(plan, input)
                                     ? field_name(&place->op->names, input)
                                     : argument_for(&place->op->names, plan, input));

    Data *const rooms = add_list(record, "outputs");
    Data *const stores = add_list(record, "stores");
    const Outputs outputs = outputs_of(place->op, plan->stage);
    FOR_EACH (Output, output, outputs) {
        append_string(arguments, format(arena, "%s + nth", output->name));
        Data *const item = append_record(rooms);
        set_string(item, "name", output->name);
        set_string(item, "pixel", pixel_text(arena, output->pixel));
        if (!output->array || stays_in_registers(place->op->plan, output->array))
            continue;
        const Input stored = {INPUT_ELEMENT, .array = output->array};
        set_string(item, "view", view_of(place, &stored));
        set_string(item, "offset", need_offset(place, &stored));
        append_existing(stores, item);
    }
}

Data *set_gpu_place(OpBuilder *builder, Data *record, const KernelPlan *kernel,
                    const StagePlan *plan, Offsets *offsets)
{
    PlaceBuilder place = {builder, builder->arena, kernel, plan, offsets};
    add_loads(&place, add_list(record, "loads"), plan->loops->loads);
    set_tiles(&place, record);
    set_histories(&place, record);
    set_call(&place, record, plan);
    Data *const levels = add_list(record, "levels");
    FOR_EACH (StagePlan, terms, plan->scan_terms)
        set_call(&place, append_record(levels), terms);
    return levels;
}

void set_held_rows(OpBuilder *builder, Data *record, const KernelPlan *kernel, Offsets *offsets)
{
    PlaceBuilder place = {builder, builder->arena, kernel, kernel->stages.items[0], offsets};
    Data *const held = add_list(record, "held");
    int pack_bytes = 0;
    FOR_EACH (const Input, input, kernel->held) {
        Data *const item = append_record(held);
        set_string(item, "name", held_name(&place, input->array));
        set_string(item, "verb", input->kind == INPUT_ELEMENT ? "hold" : "hold_value");
        set_string(item, "pixel", pixel_text(builder->arena, pixel_of_input(input)));
        set_string(item, "view", view_of(&place, input));
        set_string(item, "offset", need_offset(&place, input));
        if (input->kind == INPUT_ELEMENT) /* in whole words */
            pack_bytes += (kernel->tiling.width * element_bytes(input->array) + 3) / 4 * 4;
    }
    add_loads(&place, add_list(record, "prefetches"), small_arrays_of(kernel));
    set_format(record, "held_pack_bytes", "%d", pack_bytes);
}
