#include "emit/cpu_loops.h"

#include "emit/buffered_loops.h"
#include "emit/constants.h"
#include "emit/halos.h"
#include "emit/indexed.h"
#include "emit/jammed_loops.h"
#include "loops/instructions.h"
#include "loops/loops.h"
#include "schedule/halos.h"

/* To the run's first element in the input's view. */
static void add_pointer(OpBuilder *builder, Data *pointers, const char *qualifier, const char *name,
                        Pixel pixel, const Input *input)
{
    Arena *const arena = builder->arena;
    const char *const field = field_name(&builder->names, input);
    const char *const type = format(arena, "%s%s", qualifier, pixel.type->c_name);
    const bool has_lengths = input->array && is_jagged(domain_of(input->array));
    Text address = {.arena = arena};
    if (!has_lengths && (input->kind == INPUT_ELEMENT || input->kind == INPUT_PER_ROW))
        text_printf(&address, "(%s *)(args.%s.data + run.i * args.%s.pitch)", type, field, field);
    else
        text_printf(&address, "(%s *)args.%s.data", type, field);
    if (input->kind == INPUT_ELEMENT || input->kind == INPUT_PER_COLUMN)
        text_printf(&address, " + %s",
                    in_scalars(arena, pixel.channels, has_lengths ? "run.position" : "run.j"));
    Data *const record = append_record(pointers);
    set_string(record, "name", name);
    set_string(record, "type", type);
    set_format(record, "address", GROUP "%s" END_GROUP, text_string(&address));
}

static Data *add_neighbours(OpBuilder *builder, Data *list, const Input *input, const char *name)
{
    Data *const record = append_record(list);
    set_string(record, "name", name);
    set_string(record, "field", field_name(&builder->names, input));
    set_record(record, "array", element_data(builder->arena, input->array));
    set_string(record, "reach", name_for(&builder->names, name, "_reach"));
    return record;
}

static void add_patch(OpBuilder *builder, Data *patches, const Input *input, const char *name)
{
    const Reach *const reach = input->region->reach;
    Data *const record = add_neighbours(builder, patches, input, name);
    set_format(record, "offsets",
               ".top = %d," GAP ".bottom = %d," GAP ".left = %d," GAP ".right = %d",
               reach[ROWS].low, reach[ROWS].high, reach[COLS].low, reach[COLS].high);
    set_string(record, "spare", name_for(&builder->names, name, "_spare"));
    set_format(record, "spare_size", "%d * (C2D_SHORT_RUN + %d)",
               extent_of(reach[ROWS]) * input->array->channels, extent_of(reach[COLS]) - 1);
}

/* A copy, since the output may be the same pixel. */
static const char *copy_of_pixel(Arena *arena, Pixel pixel, const char *name)
{
    const char *channels[MOST_CHANNELS + 1] = {0};
    for (int c = 0; c < pixel.channels; c++)
        channels[c] = format(arena, "%s[%d * nth + %d]", name, pixel.channels, c);
    return print_list(arena, format(arena, "(const %s[]){", pixel.type->c_name), channels, "}");
}

static const char *neighbours_at(Arena *arena, const char *name, int scalars_a_step)
{
    return format(arena, "c2d_step(%s, run.rows_done, %s)", name,
                  in_scalars(arena, scalars_a_step, "nth"));
}

static const char *merged_result(Namer *names, const StagePlan *plan, const Variable *variable)
{
    const VariableFacts *const facts = &plan->facts[variable->number];
    return format(names->arena, "%s[%d * nth + %d]",
                  variable_name(names, plan, facts->first_channel), plan->jammed_channels,
                  facts->channel);
}

static const char *argument_for(Namer *names, const Input *input, const char *name)
{
    Arena *const arena = names->arena;
    if (input->kind == INPUT_AXIS && input->dimension != PLANES)
        return input->dimension == ROWS ? "run.i" : "run.j + nth";
    if (input->kind >= INPUT_VIEW)
        return uniform_argument(names, input);
    if (input->is_in_register)
        return name;
    const Pixel pixel = pixel_of_input(input);
    if (takes_offsets(input))
        return neighbours_at(arena, name, pixel.channels);
    if (input->kind == INPUT_PER_ROW || input->kind == INPUT_SINGLE)
        return pixel.channels > 1 ? name : format(arena, "*%s", name);
    return pixel.channels > 1 ? copy_of_pixel(arena, pixel, name) : format(arena, "%s[nth]", name);
}

static const char *spelling_in_jam(Namer *names, const StagePlan *plan, const Input *input)
{
    const char *const name = input_name(names, plan, input);
    if (takes_offsets(input))
        return name; /* which is a macro */
    if (input->kind <= INPUT_PER_COLUMN && pixel_of_input(input).channels > 1)
        return format(names->arena, "(%s + %d * nth)", name, input->array->channels);
    return argument_for(names, input, name);
}

static void add_computed_tile(OpBuilder *builder, Data *list, Printer *printer,
                              const StagePlan *computed)
{
    Arena *const arena = builder->arena;
    Namer *const names = &builder->names;
    const StagePlan *const plan = printer->plan;
    const Array *const array = computed_by(computed);
    const Input *const tile = tile_of(plan, array);
    const char *const name = input_name(names, plan, tile);
    const char *const owner = name_for(names, array->name, "_window");
    const char *const down = name_for(names, "rows", "_down");
    Data *const record = append_record(list);
    set_string(record, "name", name);
    set_string(record, "owner", owner);
    set_string(record, "counter", down);
    set_string(record, "down", print_halo(printer, tile->halo, ROWS));
    set_string(record, "right", print_halo(printer, tile->halo, COLS));
    set_string(record, "type", stored_type(array->type)->c_name);
    set_format(record, "channels", "%d", array->channels);
    set_string(record, "element", stage_symbol(builder, computed, "element", 0));
    Data *const arguments = add_list(record, "arguments");
    FOR_EACH (Input, input, computed->arguments) {
        if (input->kind == INPUT_TILE)
            append_string(arguments,
                          format(arena, "c2d_step(%s, %s, %s)",
                                 input_name(names, plan, tile_of(plan, input->array)), down,
                                 in_scalars(arena, input->array->channels, "nth")));
        else
            append_string(arguments, input->kind == INPUT_AXIS && input->dimension == ROWS
                                         ? format(arena, "run.i + %s", down)
                                         : argument_for(names, input, NULL));
    }
    append_string(arguments, format(arena, "(%s *)%s.copy + c2d_step(%s, %s, %s).centre",
                                    stored_type(array->type)->c_name, owner, name, down,
                                    in_scalars(arena, array->channels, "nth")));
}

static void set_tiles(OpBuilder *builder, Data *record, const StagePlan *plan, int stage_index)
{
    Printer printer = printer_for(builder, plan);
    printer.spell = spelling_in_jam;
    Data *const tiles = add_list(record, "tiles");
    FOR_EACH (Input, tile, plan->tiles) {
        if (tile->array->is_computed)
            continue;
        Data *const item =
            add_neighbours(builder, tiles, tile, input_name(&builder->names, plan, tile));
        set_string(item, "down", print_halo(&printer, tile->halo, ROWS));
        set_string(item, "right", print_halo(&printer, tile->halo, COLS));
        set_string(item, "owner", name_for(&builder->names, tile->array->name, "_window"));
    }
    Data *const computed_tiles = add_list(record, "computed_tiles");
    FOR_EACH (StagePlan, computed, plan->computed)
        add_computed_tile(builder, computed_tiles, &printer, computed);
    set_string(record, "otherwise",
               plan->otherwise ? stage_symbol(builder, plan->otherwise, "loop", stage_index) : "");
    set_string(record, "jammed", print_jammed_loops(&printer));
    Data *const macros = add_list(record, "jam_macros");
    FOR_EACH (Input, input, plan->inputs) {
        if (!takes_offsets(input))
            continue;
        const char *const name = input_name(&builder->names, plan, input);
        const int step = plan->jammed_channels > 1 ? 1 : pixel_of_input(input).channels;
        add_macro(macros, input, name, neighbours_at(builder->arena, name, step));
    }
}

/* Where the element function takes each channel for the first. */
static const char *one_scalar_of(Arena *arena, const Input *input, const char *name)
{
    return takes_offsets(input)
               ? neighbours_at(arena, name, 1)
               : format(arena, "(const %s[]){%s[nth]}", pixel_of_input(input).type->c_name, name);
}

static Data *add_arguments(OpBuilder *builder, Data *record, const StagePlan *plan)
{
    Data *const arguments = add_list(record, "arguments");
    FOR_EACH (Input, input, plan->arguments) {
        const char *const name = input_name(&builder->names, plan, input);
        const bool is_one_scalar = plan->body_channels && input->array &&
                                   input->kind != INPUT_VIEW && input->kind != INPUT_SIZE;
        append_string(arguments, input->variable && plan->jammed_channels > 1
                                     ? merged_result(&builder->names, plan, input->variable)
                                 : is_one_scalar ? one_scalar_of(builder->arena, input, name)
                                                 : argument_for(&builder->names, input, name));
    }
    return arguments;
}

const char *print_start_of_scan(Arena *arena, const Reduction *scan)
{
    const Type *const type = running_type(scan);
    const bool is_least = scan->fold == FOLD_MIN;
    if (scan->fold <= FOLD_PROD)
        return scan->fold == FOLD_PROD ? "1" : "0";
    return is_real(type)
               ? (is_least ? "INFINITY" : "-INFINITY")
               : print_integer(arena, type, is_least ? highest_of(type) : lowest_of(type), true);
}

static void add_scan(OpBuilder *builder, Data *record, const Reduction *scan)
{
    Arena *const arena = builder->arena;
    const Type *const type = running_type(scan);
    const char *const name = reduction_name(&builder->names, scan, "");
    const char *const term = reduction_name(&builder->names, scan, "_term");
    const char *const total =
        format(arena, scan->scope == SCOPE_EACH_ROW ? "totals.%s" : "totals[nth].%s", name);
    set_string(record, "name", name);
    set_string(record, "term", term);
    set_string(record, "type", scan->term_type->c_name);
    set_string(record, "total", total);
    set_string(record, "total_type", type->c_name);
    set_format(record, "result", "%s%s",
               type == scan->term_type ? "" : format(arena, "(%s)", scan->term_type->c_name),
               total);
    set_string(record, "next", print_fold(arena, scan->fold, type, total, term));
    set_string(record, "first", print_start_of_scan(arena, scan));
}

static void set_scans(OpBuilder *builder, Data *record, const StagePlan *plan, int stage_index)
{
    const Program *const program = builder->plan->program;
    Data *const levels = add_list(record, "levels");
    Data *const all = add_list(record, "scans");
    for (int k = 0; k < plan->scan_terms.count; k++) {
        const StagePlan *const terms = plan->scan_terms.items[k];
        Data *const level = append_record(levels);
        set_string(level, "element", terms_symbol(builder->file, program, stage_index, k));
        Data *const arguments = add_arguments(builder, level, terms);
        Data *const scans = add_list(level, "scans");
        FOR_EACH (const Reduction, scan, terms->stage->reductions) {
            Data *const item = append_record(scans);
            add_scan(builder, item, scan);
            append_existing(all, item);
            append_string(arguments, format(builder->arena, "&%s",
                                            reduction_name(&builder->names, scan, "_term")));
        }
    }
    if (!plan->scan_terms.count)
        return;
    set_string(record, "totals_type", stage_symbol(builder, plan, "totals", stage_index));
    set_string(record, "first_totals", stage_symbol(builder, plan, "first_totals", stage_index));
}

/* A filter's outputs are locals, which the loop appends to the targets. */
static void add_collected(OpBuilder *builder, Data *list, Data *arguments, const Output *output)
{
    Data *const record = append_record(list);
    set_string(record, "name", output->name);
    set_string(record, "type", output->pixel.type->c_name);
    set_format(record, "channels", "%d", output->pixel.channels);
    set_string(record, "field",
               output->array ? name_for(&builder->names, output->array->name, "") : "");
    append_string(arguments, output->name);
}

void set_cpu_loop(OpBuilder *builder, Data *record, const StagePlan *plan, int stage_index)
{
    Arena *const arena = builder->arena;
    set_string(record, "loop", stage_symbol(builder, plan, "loop", stage_index));
    static const char *const qualifiers[] = {[VECTORS_NONE] = "C2D_SCALAR_CPU_LOOP",
                                             [VECTORS_ORDINARY] = "C2D_CPU_LOOP",
                                             [VECTORS_WIDE] = "C2D_WIDE_CPU_LOOP"};
    set_string(record, "loop_qualifiers", qualifiers[plan->loops->vectors]);
    if (plan->loops->buffering) {
        set_buffered_loop(builder, record, plan, stage_index);
        return;
    }
    set_string(record, "buffered", "");
    const bool filters = has_target(plan->stage, TARGET_COLLECTED);
    set_bool(record, "cuts_runs", plan->loops->cuts_runs);
    set_bool(record, "wants_vectors", plan->loops->walk == WALK_IN_VECTORS);
    set_bool(record, "scans_rows", role_of_axis(plan->program, plan->stage, COLS) == AXIS_SCANNED);
    set_string(record, "count", in_scalars(arena, plan->body_channels, "run.count"));
    set_bool(record, "goes_by_scalars", plan->body_channels > 0);
    set_string(record, "verdict", filters ? keep_name(&builder->names) : "");
    set_scans(builder, record, plan, stage_index);
    set_bool(record, "goes_left", plan->program->op->along == BACK_ALONG_J);
    set_tiles(builder, record, plan, stage_index);
    set_element_function(builder, record, plan, stage_index);
    Data *const patches = add_list(record, "patches");
    Data *const pointers = add_list(record, "pointers");
    Data *const terms = add_list(record, "terms");
    Data *const collected = add_list(record, "collected");
    FOR_EACH (Input, input, plan->inputs) {
        const char *const name = input_name(&builder->names, plan, input);
        if (input->kind <= INPUT_SINGLE && !input->is_in_register)
            add_pointer(builder, pointers, "const ", name, pixel_of_input(input), input);
        if (input->kind == INPUT_PATCH)
            add_patch(builder, patches, input, name);
    }
    Data *const arguments = add_arguments(builder, record, plan);
    const Outputs outputs = outputs_of(builder, plan->stage);
    for (int k = 0; k < outputs.count; k++) {
        const Output *const output = outputs.items[k];
        if (filters) {
            add_collected(builder, collected, arguments, output);
            continue;
        }
        if (output->array) {
            add_pointer(builder, pointers, "", output->name, output->pixel,
                        &(Input){INPUT_ELEMENT, .array = output->array});
        } else {
            Data *const term = append_record(terms);
            set_string(term, "name", output->name);
            set_string(term, "type", output->pixel.type->c_name);
            set_format(term, "index", "%d", k);
        }
        append_string(
            arguments,
            format(arena, "%s + %s", output->name,
                   in_scalars(arena, plan->body_channels ? 1 : output->pixel.channels, "nth")));
    }
}
