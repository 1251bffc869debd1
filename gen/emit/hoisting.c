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

static const char *print_sheet_on_cpu(Printer *outer, const Value *read)
{
    Arena *const arena = outer->arena;
    const Input *const input = input_for(arena, outer->plan, read);
    const Pixel pixel = pixel_of_input(input);
    const char *const arguments[] = {outer->spell(outer->names, outer->plan, input),
                                     "run",
                                     size_text(arena, pixel),
                                     print_expression(outer, read->operands[PLANES]),
                                     border_constant(input->array->edges[PLANES].border),
                                     NULL};
    const char *const name = declare_once(outer, format(arena, "%s *const", pixel.type->c_name),
                                          format(arena, "%s_sheet", input->array->name),
                                          print_list(arena, "c2d_sheet_run(", arguments, ")"));
    return pixel.channels > 1
               ? format(arena, "%s[%d * nth + %d]", name, pixel.channels, read->channel)
               : format(arena, "%s[nth]", name);
}

/* As a function of the trip within the pass. */
static const char *print_for_any_trip(Printer printer, const Value *value)
{
    Jam jam = *printer.jam;
    jam.trips_ahead = name_for(printer.names, "later", "_trips");
    printer.jam = &jam;
    printer.statements = NULL;
    return print_lambda(printer.arena, "&", format(printer.arena, "int %s", jam.trips_ahead),
                        print_expression(&printer, value));
}

static const char *print_sheet_on_gpu(Printer *outer, const Value *read)
{
    Arena *const arena = outer->arena;
    const Input *const input = input_for(arena, outer->plan, read);
    const Pixel pixel = pixel_of_input(input);
    const bool is_single = outer->jam->trips == 1;
    const Value *const plane = read->operands[PLANES];
    const char *const arguments[] = {"at",
                                     outer->spell(outer->names, outer->plan, input),
                                     offset_name(outer->names, input),
                                     is_single ? print_expression(outer, plane)
                                               : print_for_any_trip(*outer, plane),
                                     border_constant(input->array->edges[PLANES].border),
                                     NULL};
    const char *const loader = is_single
                                   ? format(arena, "c2d_load_sheet<%s>(", pixel_text(arena, pixel))
                                   : format(arena, "c2d_load_sheets<%d, %s>(", outer->jam->trips,
                                            pixel_text(arena, pixel));
    const char *const name = declare_once(
        outer, "auto", format(arena, "%s_sheet%s", input->array->name, is_single ? "" : "s"),
        print_list(arena, loader, arguments, ")"));
    const char *const element = is_single ? format(arena, "%s[nth]", name)
                                          : format(arena, "%s[%d][nth]", name, outer->jam->trip);
    return pixel.channels > 1 ? format(arena, "%s[%d]", element, read->channel) : element;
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
    if (!is_trip_sheet(outer.plan, value))
        return NULL;
    return outer.plan->device == ON_CPU ? print_sheet_on_cpu(&outer, value)
                                        : print_sheet_on_gpu(&outer, value);
}
