#include "emit/hoisting.h"

#include "emit/constants.h"
#include "emit/elements.h"
#include "schedule/jam.h"
#include "schedule/trip_sheets.h"

static const char *declare_once(Printer *outer, const char *type, const char *stem,
                                const char *text)
{
    const char *name = map_get(outer->jam->declared, text);
    if (!name) {
        name = fresh_name(outer->names, stem);
        map_put(outer->jam->declared, text, name);
        add_line(outer, "const %s %s = %s;", type, name, text);
    }
    return name;
}

static const char *print_trip_sheet(Printer *outer, const Value *read)
{
    Arena *const arena = outer->arena;
    const Array *const array = read->access->array;
    const Input *const input = input_for(arena, outer->plan, read);
    const Pixel pixel = pixel_of_input(input);
    const char *const stem = format(arena, "%s_sheet", array->name);
    const char *const view = outer->spell(outer->names, outer->plan, input);
    const char *const plane = print_expression(outer, read->operands[PLANES]);
    const char *const border = border_constant(array->edges[PLANES].border);
    if (outer->plan->device == ON_CPU) {
        const char *const arguments[] = {view, "run", size_text(arena, pixel), plane, border, NULL};
        const char *const name =
            declare_once(outer, format(arena, "%s *const", pixel.type->c_name), stem,
                         print_list(arena, "c2d_sheet_run(", arguments, ")"));
        return pixel.channels > 1
                   ? format(arena, "%s[%d * nth + %d]", name, pixel.channels, read->channel)
                   : format(arena, "%s[nth]", name);
    }
    const char *const arguments[] = {"at",  view,   offset_name(outer->names, input),
                                     plane, border, NULL};
    const char *const loader = format(arena, "c2d_load_sheet<%s>(", pixel_text(arena, pixel));
    const char *const name =
        declare_once(outer, "auto", stem, print_list(arena, loader, arguments, ")"));
    return pixel.channels > 1 ? format(arena, "%s[nth][%d]", name, read->channel)
                              : format(arena, "%s[nth]", name);
}

const char *print_hoisted(Printer *printer, const Value *value)
{
    Jam jam = *printer->jam;
    Printer outer = *printer;
    outer.statements = jam.before;
    outer.indent = jam.indent;
    outer.jam = &jam;
    jam.hoist = NULL;
    if ((value->kind == VALUE_READ || value->kind == VALUE_CALL) && is_uniform(outer.plan, value))
        return declare_once(&outer, value->type->c_name, "common", print_expression(&outer, value));
    return is_trip_sheet(outer.plan, value) ? print_trip_sheet(&outer, value) : NULL;
}
