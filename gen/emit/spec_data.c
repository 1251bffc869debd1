#include "emit/spec_data.h"

#include <ctype.h>

#include "emit/comments.h"
#include "emit/constants.h"
#include "emit/gpu_parts.h"
#include "emit/op_data.h"
#include "emit/python_names.h"
#include "read/schema.h"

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
    return is_real(array->type) ? format(arena, "%g", edge->real) : wide_text(arena, edge->integer);
}

static void describe_border(Text *text, const Array *array)
{
    static const Dimension order[] = {PLANES, ROWS, COLS};
    const char *const rows = describe_edge(text->arena, array, ROWS);
    bool is_uniform = true;
    FOR_EACH_AXIS (d)
        is_uniform &= equal(describe_edge(text->arena, array, d), rows);
    if (is_uniform && *rows)
        text_printf(text, ", border %s", rows);
    for (int k = 0; !is_uniform && k < AXES; k++) {
        const char *const edge = describe_edge(text->arena, array, order[k]);
        if (*edge)
            text_printf(text, ", border %s for %s", edge, size_name(order[k]));
    }
}

static const char *describe_array(Arena *arena, const Array *array, const char *layout)
{
    Text text = {.arena = arena};
    text_add(&text, array->type->name);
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
    set_format(record, "index", "%d", array->index);
    const char *const summary = describe_array(arena, array, layout);
    set_string(record, "summary", comment_text(arena, summary));
    set_string(record, "summary_line", harmless_line(arena, summary));
    set_format(record, "channels", "%d", array->channels);
    set_string(record, "type_name", array->type->name);
    set_string(record, "rows", size_symbol(&builder->sizes, array->rows));
    set_string(record, "cols", size_symbol(&builder->sizes, array->cols));
    set_string(record, "planes",
               array->declares_planes ? size_symbol(&builder->sizes, array->planes) : "");
    set_bool(record, "declares_planes", array->declares_planes);
    set_bool(record, "is_one_plane", array->declares_planes && is_one(array->planes));
    set_bool(record, "is_one_row", is_one(array->rows));
    set_bool(record, "is_one_column", is_one(array->cols));
    set_string(record, "storage", upper_case(arena, layout));
    const bool has_pitch = array->layout != LAYOUT_JAGGED || array->declares_planes;
    set_string(record, "pitch_parameter", has_pitch ? "size_t host_pitch," GAP : "");
    set_string(record, "pitch_argument", has_pitch ? "host_pitch" : "0");
    set_bool(record, "is_jagged", is_lengths(array->cols) || is_lengths(array->rows));
    return record;
}

static void add_dims(Data *root, const Spec *spec, const Plans *plans)
{
    Data *const dims = add_list(root, "dims");
    FOR_EACH (Size, size, spec->sizes) {
        if (size->kind != SIZE_NAMED && size->kind != SIZE_NAMED_LENGTHS)
            continue;
        Data *const record = append_record(dims);
        set_string(record, "name", size->text);
        set_string(record, "rows", size->owner ? size->owner->text : "");
        set_bool(record, "is_filtered", is_lengths(size) && is_set_by_filter(plans, size));
    }
}

/* `#include "..."` has no escapes, and compilers object to some other characters in it. */
static bool is_includable(Arena *arena, const char *stem)
{
    return equal(stem, harmless_line(arena, stem)) && !strchr(stem, '\'');
}

Data *spec_data(Arena *arena, const Spec *spec, const Plans *plans)
{
    Data *const root = new_record(arena);
    SpecBuilder builder = {.arena = arena,
                           .spec = spec,
                           .file = file_namer(arena, spec),
                           .arrays =
                               arena_alloc(arena, (size_t)spec->arrays.count * sizeof(Data *))};
    set_string(root, "name", spec->name);
    set_format(root, "major", "%d", CUDA2DGEN_MAJOR);
    set_format(root, "minor", "%d", CUDA2DGEN_MINOR);
    set_string(root, "file_name", harmless_line(arena, spec->file_name));
    set_string(root, "stem", harmless_line(arena, spec->file_stem));
    set_bool(root, "is_includable", is_includable(arena, spec->file_stem));
    set_string(root, "doc", comment_text(arena, spec->doc));
    set_string(root, "doc_line", harmless_line(arena, spec->doc));
    set_string(root, "declarations", name_for(&builder.file, spec->name, "_declarations"));
    set_string(root, "table", name_for(&builder.file, spec->name, "_spec"));
    set_string(root, "python_stream", python_stream(arena, spec));
    add_dims(root, spec, plans);
    builder.sizes = (Sizes){&builder.file, add_list(root, "sizes"),
                            arena_alloc(arena, (size_t)spec->sizes.count * sizeof(char *)), plans};
    for (Device device = ON_CPU; device < DEVICES; device++)
        builder.accessors[device] =
            (Accessors){&builder.file,
                        add_list(root, device == ON_CPU ? "cpu_accessors" : "gpu_accessors"),
                        {.arena = arena}};
    add_gpu_parts(root, plans);

    Data *const arrays = add_list(root, "arrays");
    bool has_jagged_arrays = false, declares_planes = false;
    FOR_EACH (Array, array, spec->arrays) {
        has_jagged_arrays |= is_jagged(domain_of(array));
        declares_planes |= array->declares_planes;
        builder.arrays[array->index] = array_data(&builder, array);
        append_existing(arrays, builder.arrays[array->index]);
    }
    set_bool(root, "has_jagged_arrays", has_jagged_arrays);
    set_bool(root, "has_planes", declares_planes);
    Data *const ops = add_list(root, "ops");
    bool has_folds = false;
    FOR_EACH (Plan, plan, *plans) {
        fill_op_data(&builder, append_record(ops), plan);
        has_folds |= plan->program->reductions.count > 0;
    }
    set_bool(root, "has_folds", has_folds);
    return root;
}
