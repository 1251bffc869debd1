#include "ir/nest_text.h"

#include "ir/dump.h"

static const char *product_text(Arena *arena, Product product, const char *last_factor)
{
    Text text = {.arena = arena};
    if (product.constant != 1 || (!product.count && !last_factor))
        text_add(&text, wide_text(arena, product.constant));
    for (int k = 0; k < product.count; k++) {
        text_add_item(&text, " * ", "");
        dump_value(&text, product.factors[k]);
    }
    if (last_factor)
        text_add_item(&text, " * ", last_factor);
    return text_string(&text);
}

const char *axis_text(Arena *arena, const NestAxis *axis)
{
    const char *const extent = product_text(arena, axis->extent, NULL);
    if (!axis->is_first_digit)
        return format(arena, "%s < %s", axis->name, extent);
    const bool is_compound = axis->place.count + (axis->place.constant != 1) > 1;
    return format(arena, is_compound ? "%s < %s / (%s)" : "%s < %s / %s", axis->name, extent,
                  product_text(arena, axis->place, NULL));
}

const char *tile_text(Arena *arena, const NestTile *tile)
{
    Text text = {.arena = arena};
    text_add(&text, tile->array->name);
    for (int k = !has_planes(domain_of(tile->array)); k < AXES; k++) {
        const Dimension d = inwards[k];
        const Affine *const sum = &tile->indices[d];
        Text index = {.arena = arena};
        for (const Summand *own = sum->summands; own < sum->summands + sum->count; own++) {
            Product factor = own->factor;
            const bool is_taken_off =
                index.length && factor.constant < 0 && factor.constant > INT64_MIN;
            factor.constant *= is_taken_off ? -1 : 1;
            text_add_item(&index, is_taken_off ? " - " : " + ",
                          product_text(arena, factor, own->axis ? own->axis->name : NULL));
        }
        if (tile->has_window[d])
            text_add_item(
                &index, " + ",
                format(arena, "(%d..%d)", (int)tile->reach[d].low, (int)tile->reach[d].high));
        text_printf(&text, "[%s]", index.length ? text_string(&index) : "0");
    }
    return text_string(&text);
}

void dump_nest(Text *out, const Nest *nest)
{
    static const char *const roles[] = {"parallel", "serial", "whole"};
    FOR_EACH (NestAxis, axis, nest->axes)
        text_printf(out, "  %s %s\n", roles[axis->role], axis_text(out->arena, axis));
    FOR_EACH (NestTile, tile, nest->tiles)
        text_printf(out, "  %s %s%s\n", tile->is_target ? "writes" : "reads",
                    tile_text(out->arena, tile), tile->is_walked ? ", walked" : "");
}
