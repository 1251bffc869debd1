#include "emit/chains.h"

#include "emit/constants.h"
#include "emit/links.h"

typedef struct ChainPrinter {
    Arena *arena;
    SpecBuilder *spec;
    const Chain *chain;
    const char *fields[MOST_FIELDS], *links[MOST_LINKS]; /* their names in the kernel */
    Text summary;                                        /* which tells it from any other */
} ChainPrinter;

static const char *truth(bool is_true) { return is_true ? "true" : "false"; }

static void add_noted(ChainPrinter *printer, Data *list, const char *text)
{
    append_string(list, text);
    text_printf(&printer->summary, "%s\n", text);
}

static const char *param_field(const ChainPrinter *printer, VaryingParam varying)
{
    Namer *const names =
        map_get(&printer->spec->part_names,
                link_symbol(&printer->spec->file, printer->chain->links[varying.link].part));
    return name_for(names, varying.param->name, "");
}

static const char *args_type(const ChainPrinter *printer, int link)
{
    return op_symbol(&printer->spec->file, printer->chain->links[link].part, "args", 0, 1);
}

/* ---- The table ---- */

static void add_table(ChainPrinter *printer, Data *record)
{
    Arena *const arena = printer->arena;
    const Chain *const chain = printer->chain;
    Data *const axes = add_list(record, "axes");
    for (int k = 0; k < AXES; k++) {
        const Dimension d = inwards[k];
        add_noted(printer, axes,
                  format(arena, "{.cells = %d, .low = %d, .high = %d, .depth = %d%s}, /* %s */",
                         chain->cells[d], chain->spoiled[d].low, chain->spoiled[d].high,
                         chain->depths[d], chain->wraps[d] ? ", .wraps = true" : "", size_name(d)));
    }
    Data *const fields = add_list(record, "field_entries");
    FOR_EACH_FIELD (field, chain)
        add_noted(printer, fields,
                  format(arena,
                         "{.is_loaded = %s, .is_stored = %s, .shortfall = {%d, %d, %d}}, /* %s */",
                         truth(field->is_loaded), truth(field->is_stored),
                         shortfall_of(chain, field, PLANES), shortfall_of(chain, field, ROWS),
                         shortfall_of(chain, field, COLS), printer->fields[field - chain->fields]));
    Data *const numbers = add_list(record, "field_of");
    FOR_EACH_LINK (link, chain)
        for (int k = 0; k < link->part->arrays.count; k++)
            add_noted(printer, numbers, wide_text(arena, link->fields[k]));
    Data *const varying = add_list(record, "varying");
    for (const VaryingParam *own = chain->varying; own < chain->varying + chain->varying_count;
         own++)
        add_noted(printer, varying,
                  format(arena, "{%d, offsetof(%s, %s), sizeof(%s)},", own->link,
                         args_type(printer, own->link), param_field(printer, *own),
                         param_c_type(own->param)));
    set_format(record, "field_count", "%d", chain->field_count);
    set_format(record, "varying_count", "%d", chain->varying_count);
    set_format(record, "room_bytes", "%d", chain->room_bytes);
    set_format(record, "cost", "%d", chain->cost);
    set_format(record, "exchanges", "%d", chain->exchanges << !chain->has_two_halves);
    set_format(record, "bytes_apart", "%d", chain->bytes_apart);
}

/* ---- The kernel ---- */

static const char *rim_type(const ChainPrinter *printer, const ChainField *field, Dimension d)
{
    const Rim rim = field->rims[d];
    const int shortfall = shortfall_of(printer->chain, field, d);
    if (!rim.low && !rim.high && !shortfall)
        return "c2d_no_rim";
    return format(printer->arena, "c2d_rim<%d, %d, %s%s>", rim.low, rim.high,
                  border_constant(border_of(printer->chain, field, d)),
                  shortfall ? format(printer->arena, ", /*shortfall=*/%d", shortfall) : "");
}

static void add_fields(ChainPrinter *printer, Data *record)
{
    Arena *const arena = printer->arena;
    Data *const fields = add_list(record, "fields");
    FOR_EACH_FIELD (field, printer->chain) {
        Data *const item = append_record(fields);
        const int number = (int)(field - printer->chain->fields);
        set_string(item, "name", printer->fields[number]);
        set_format(item, "number", "%d", number);
        set_bool(item, "is_loaded", field->is_loaded);
        set_bool(item, "is_stored", field->is_stored);
        Data *const traits = add_list(item, "traits");
        add_noted(printer, traits, stored_type(field->array->type)->c_name);
        add_noted(printer, traits, format(arena, "/*channels=*/%d", field->array->channels));
        int axes = AXES;
        while (axes > 0 && equal(rim_type(printer, field, inwards[axes - 1]), "c2d_no_rim"))
            axes--;
        for (int k = 0; k < (field->has_corners ? AXES : axes); k++)
            add_noted(printer, traits, rim_type(printer, field, inwards[k]));
        if (field->has_corners)
            add_noted(printer, traits, "/*has_corners=*/true");
    }
}

static void add_exchange(ChainPrinter *printer, Data *lines, FieldSet fields)
{
    Arena *const arena = printer->arena;
    const char *rims[MOST_FIELDS + 1] = {0};
    for (int k = 0, count = 0; k < printer->chain->field_count; k++) {
        const Array *const bordered = printer->chain->fields[k].bordered;
        if (fields & set_of_field(k))
            rims[count++] =
                format(arena, "c2d_rim_of(%s%s)", printer->fields[k],
                       innermost_number(bordered)
                           ? format(arena, ", /*outside=*/%s", print_border_number(arena, bordered))
                           : "");
    }
    if (fields)
        add_noted(printer, lines, print_list(arena, "brick.exchange(", rims, ");"));
}

static void add_call(ChainPrinter *printer, Data *lines, int number)
{
    Arena *const arena = printer->arena;
    const Chain *const chain = printer->chain;
    const Link *const link = &chain->links[number];
    for (int k = 0; k < chain->varying_count; k++)
        if (chain->varying[k].link == number)
            add_noted(printer, lines,
                      format(arena, "schedule.update(args.%s.%s, %d, trip);",
                             printer->links[number], param_field(printer, chain->varying[k]), k));
    const char *arguments[2 * MOST_ARRAYS + 3] = {"brick",
                                                  format(arena, "args.%s", printer->links[number])};
    for (int k = 0, count = 2; k < link->part->arrays.count; k++) {
        const Touch *const touch = touch_at(link, k);
        for (int uses = touch ? touch->is_read_near + touch->is_stored : 0; uses > 0; uses--)
            arguments[count++] = printer->fields[link->fields[k]];
    }
    add_noted(printer, lines,
              print_list(arena, format(arena, "%s(", link_symbol(&printer->spec->file, link->part)),
                         arguments, ");"));
}

static void add_kernel(ChainPrinter *printer, Data *record)
{
    const Chain *const chain = printer->chain;
    Data *const traits = add_list(record, "traits");
    for (int k = 0; k < AXES; k++)
        append_string(traits, format(printer->arena, "c2d_cells<%d%s>", chain->cells[inwards[k]],
                                     chain->wraps[inwards[k]] ? ", /*wraps=*/true" : ""));
    append_string(traits, format(printer->arena, "c2d_room_of</*bytes=*/%d, /*halves=*/%d>",
                                 chain->room_bytes, 1 + chain->has_two_halves));
    append_string(traits, format(printer->arena, "/*fields=*/%d", chain->field_count));
    if (chain->varying_count)
        append_string(traits, format(printer->arena, "/*varying=*/%d", chain->varying_count));
    add_fields(printer, record);
    set_bool(record, "repeats", chain->repeat);
    text_printf(&printer->summary, "%s\n", truth(chain->repeat));
    add_exchange(printer, add_list(record, "before_trips"), chain->exchanged_once);
    Data *const lines = add_list(record, "trip");
    Data *const links = add_list(record, "links");
    for (int k = 0; k < chain->link_count; k++) {
        add_exchange(printer, lines, chain->links[k].exchanged);
        add_call(printer, lines, k);
        Data *const item = append_record(links);
        set_string(item, "name", printer->links[k]);
        set_string(item, "args_symbol", args_type(printer, k));
        set_format(item, "number", "%d", k);
    }
}

const char *add_chain(SpecBuilder *spec, Data *chains, const Routine *routine, const Chain *chain)
{
    Arena *const arena = spec->arena;
    ChainPrinter printer = {arena, spec, chain, .summary.arena = arena};
    Namer locals = file_namer(arena, spec->spec), members = file_namer(arena, spec->spec);
    locals.outer = members.outer = &spec->file;
    name_for(&locals, "trip", "");
    for (int k = 0; k < chain->field_count; k++)
        printer.fields[k] = fresh_name(&locals, chain->fields[k].array->name);
    for (int k = 0; k < chain->link_count; k++)
        printer.links[k] = fresh_name(&members, chain->links[k].part->name);
    Data *const record = new_record(arena);
    add_table(&printer, record);
    add_kernel(&printer, record);
    const char *symbol = map_get(&spec->chains, text_string(&printer.summary));
    if (symbol)
        return symbol;
    symbol =
        fresh_name(&spec->file, format(arena, "%s_%s_chain", spec->spec->name, routine->op->name));
    map_put(&spec->chains, text_string(&printer.summary), symbol);
    set_string(record, "symbol", symbol);
    set_format(record, "launcher", "%s_c2d_%s", spec->spec->name,
               symbol + strlen(spec->spec->name) + 1);
    static const char *const roles[] = {"fields", "bricks", "args", "kernel"};
    for (int k = 0; k < COUNT_OF(roles); k++) {
        const char *const stem = format(arena, "%s_%s", symbol, roles[k]);
        /* No field of the kernel's may hide it. */
        const char *name = fresh_name(&spec->file, stem);
        while (map_get(&locals.taken, name))
            name = fresh_name(&spec->file, stem);
        set_string(record, format(arena, "%s_symbol", roles[k]), name);
    }
    append_existing(chains, record);
    return symbol;
}
