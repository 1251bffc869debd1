#include "emit/halos.h"

static const char *between(Printer *printer, const char *first, const char *last)
{
    return print_list(printer->arena, "c2d_between(", (const char *[]){first, last, NULL}, ")");
}

static const char *print_spread(Printer *printer, const Spread *spread)
{
    Arena *const arena = printer->arena;
    const Reach fixed = spread->fixed;
    const bool starts_with_stretch =
        spread->count && !fixed.low && !fixed.high && spread->stretches[0].factor == 1;
    const char *text = starts_with_stretch ? NULL
                                           : between(printer, format(arena, "%d", fixed.low),
                                                     format(arena, "%d", fixed.high));
    for (const Stretch *next = spread->stretches; next < spread->stretches + spread->count;
         next++) {
        const char *const counted = between(printer, print_expression(printer, next->first),
                                            print_expression(printer, next->last));
        const char *const factor = format(arena, "/*factor=*/%d", (int)next->factor);
        text = text ? print_list(arena, "c2d_plus(", (const char *[]){text, factor, counted, NULL},
                                 ")")
                    : counted;
    }
    return text;
}

const char *print_halo(Printer *printer, const Halo *halo, Dimension dimension)
{
    const char *text = NULL;
    FOR_EACH (Spread, spread, halo->spreads[dimension]) {
        const char *const own = print_spread(printer, spread);
        text =
            text ? print_list(printer->arena, "c2d_either(", (const char *[]){text, own, NULL}, ")")
                 : own;
    }
    return text;
}
