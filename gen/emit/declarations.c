#include "emit/declarations.h"

#include <ctype.h>

#include "emit/comments.h"
#include "emit/python_names.h"
#include "ir/routine.h"
#include "ir/uses.h"
#include "read/schema.h"
#include "support/layout.h"

static const char *upper_case(Arena *arena, const char *text)
{
    char *const copy = format(arena, "%s", text);
    for (char *c = copy; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    return copy;
}

static const char *describe_edge(Arena *arena, const Array *array, Dimension dimension)
{
    const Edge *const edge = &array->edges[dimension];
    if (edge->border != BORDER_NUMBER)
        return edge->border == BORDER_NONE ? ""
                                           : array_section.keys[ARRAY_BORDER].choices[edge->border];
    Text numbers = {.arena = arena};
    for (int c = 0; c < (edge->channels ? array->channels : 1); c++) {
        const Edge *const own = edge->channels ? &edge->channels[c] : edge;
        text_add_item(&numbers, ", ",
                      is_real(array->type) ? format(arena, "%g", own->real)
                                           : wide_text(arena, own->integer));
    }
    return format(arena, edge->channels ? "vec(%s)" : "%s", text_string(&numbers));
}

static void describe_border(Text *text, const Array *array)
{
    const char *const rows = describe_edge(text->arena, array, ROWS);
    bool is_uniform = true;
    FOR_EACH_AXIS (d)
        is_uniform &= equal(describe_edge(text->arena, array, d), rows);
    if (is_uniform && *rows)
        text_printf(text, ", border %s", rows);
    for (int k = 0; !is_uniform && k < AXES; k++) {
        const char *const edge = describe_edge(text->arena, array, inwards[k]);
        if (*edge)
            text_printf(text, ", border %s for %s", edge, size_name(inwards[k]));
    }
}

static const char *describe_array(Arena *arena, const Array *array, const char *layout)
{
    Text text = {.arena = arena};
    text_add(&text, array->type_name ? array->type_name->name : array->type->name);
    if (array->channels > 1)
        text_printf(&text, " with %d channels", array->channels);
    text_printf(&text, ", %s, %s", domain_text(arena, domain_of(array)), layout);
    describe_border(&text, array);
    if (*array->doc)
        text_printf(&text, ". %s", array->doc);
    return text_string(&text);
}

static Data *array_data(SpecBuilder *builder, const Array *array)
{
    Arena *const arena = builder->arena;
    const char *const layout = array_section.keys[ARRAY_LAYOUT].choices[array->layout];
    Data *const record = element_data(arena, array);
    set_string(record, "python_name", python_argument(arena, builder->spec, array->name));
    set_format(record, "field", "offsetof(%s_arrays, %s)", builder->spec->name, array->name);
    set_format(record, "index", "%zu", builder->declaration_by_array.count);
    set_bool(record, "is_temporary", array->is_temporary);
    set_bool(record, "is_on_host", array->is_on_host);
    const char *const summary = describe_array(arena, array, layout);
    set_string(record, "summary", comment_text(arena, summary));
    set_string(record, "summary_line", harmless_line(arena, summary));
    set_format(record, "channels", "%d", array->channels);
    const char *const keyword = python_argument(arena, builder->spec, array->name);
    set_string(record, "python_keyword", equal(keyword, array->name) ? "" : keyword);
    set_string(record, "table", builder->table);
    set_string(record, "type_name", array->type_name ? array->type_name->name : array->type->name);
    set_bool(record, "has_type_name", array->type_name);
    set_format(record, "type_number", "%d",
               array->type_name ? __builtin_ctz(array->type_name->bit) : 0);
    set_string(record, "host_type", array->type_name ? "void" : array->type->c_name);
    set_string(record, "rows_type",
               array->type_name ? "const void *"
                                : format(arena, "%s *const *", array->type->c_name));
    set_string(record, "gradient_of", array->gradient_of ? array->gradient_of : "");
    set_string(record, "python_sizes",
               python_sizes(arena, domain_of(array), array->declares_planes));
    set_string(record, "rows", size_symbol(&builder->sizes, array->rows));
    set_string(record, "cols", size_symbol(&builder->sizes, array->cols));
    set_string(record, "planes",
               array->declares_planes ? size_symbol(&builder->sizes, array->planes) : "");
    set_string(record, "storage", upper_case(arena, layout));
    const bool has_pitch = array->layout != LAYOUT_JAGGED || array->declares_planes;
    set_string(record, "pitch_parameter", has_pitch ? "size_t host_pitch," GAP : "");
    set_string(record, "pitch_argument", has_pitch ? "host_pitch" : "0");
    set_bool(record, "is_jagged", is_lengths(array->cols) || is_lengths(array->rows));
    return record;
}

Data *declaration_of(SpecBuilder *builder, const Array *array)
{
    const char *const key = format(builder->arena, "%p", (const void *)array);
    Data *record = map_get(&builder->declaration_by_array, key);
    if (!record) {
        record = array_data(builder, array);
        map_put(&builder->declaration_by_array, key, record);
        append_existing(builder->declarations, record);
    }
    return record;
}

Data *add_operand(SpecBuilder *builder, Data *operands, const Array *array, int uses)
{
    static const char *const use_names[] = {"READS",    "GATHERS",  "WRITES",
                                            "SCATTERS", "COLLECTS", "VARIES"};
    Text text = {.arena = builder->arena};
    text_add(&text, array->before_of ? "C2D_AS_IT_WAS" : uses ? "" : "C2D_MEASURES");
    for (int bit = 0; bit < COUNT_OF(use_names); bit++)
        if (uses >> bit & 1)
            text_add_item(&text, " | ", format(builder->arena, "C2D_%s", use_names[bit]));
    Data *const item = append_record(operands);
    set_record(item, "array", declaration_of(builder, declared_array(array)));
    set_bool(item, "is_written", uses & USE_STORES);
    set_string(item, "uses", text_string(&text));
    return item;
}
