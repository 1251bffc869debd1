/* Template data for a spec's sizes and arrays. */
#include <ctype.h>

#include "emit/layout.h"
#include "emit/print.h"
#include "emit/python_names.h"
#include "emit/template_data.h"
#include "read/schema.h"

static const char *upper_case(Arena *arena, const char *text)
{
    char *const copy = format(arena, "%s", text);
    for (char *c = copy; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    return copy;
}

const char *size_symbol(SpecBuilder *builder, const Size *size)
{
    if (builder->size_symbols[size->index])
        return builder->size_symbols[size->index];
    Arena *const arena = builder->arena;
    const char *const left = size->left ? size_symbol(builder, size->left) : "";
    const char *const right = size->right ? size_symbol(builder, size->right) : "";
    const bool is_named = size->kind == SIZE_NAMED || size->kind == SIZE_NAMED_LENGTHS;
    const bool is_spelt = is_named || (size->kind == SIZE_FIXED && size->value >= 0);
    const char *const symbol = fresh_name(&builder->file, format(arena, "size_%s",
                                                                 is_spelt        ? size->text
                                                                 : size->lengths ? "listed"
                                                                                 : "derived"));
    builder->size_symbols[size->index] = symbol;

    Data *const record = append_record(builder->sizes);
    set_string(record, "symbol", symbol);
    set_string(record, "text", size->text);
    set_bool(record, "is_fixed", size->kind == SIZE_FIXED);
    set_bool(record, "is_named", is_named);
    set_bool(record, "is_lengths", is_lengths(size));
    set_format(record, "value", "%lld", (long long)size->value);
    set_string(record, "derivation", size->derivation ? size->derivation : "");
    set_string(record, "left", left);
    set_string(record, "right", right);
    Data *const lengths = add_list(record, "lengths");
    for (int64_t row = 0; size->lengths && row < size->value; row++)
        append_string(lengths, wide_text(arena, size->lengths[row]));
    return symbol;
}

void need_reader(SpecBuilder *builder, const Array *array)
{
    if (builder->has_reader[array->index])
        return;
    builder->has_reader[array->index] = true;
    set_string(builder->arrays[array->index], "reader", reader_name(&builder->file, array));
    append_existing(builder->readers, builder->arrays[array->index]);
}

void set_element_type(Data *record, const Type *type, int channels)
{
    static const char *const digits[] = {"0", "1", "2", "3", "4"};
    set_string(record, "c_type", type->c_name);
    set_bool(record, "has_channels", channels > 1);
    set_string(record, "channels", digits[channels]);
    set_string(record, "element",
               channels > 1 ? format(record->arena, "%s, %d", type->c_name, channels)
                            : type->c_name);
    if (channels == 1)
        return;
    Data *const numbers = add_list(record, "channel_numbers");
    for (int c = 0; c < channels; c++)
        append_string(numbers, digits[c]);
}

const char *param_c_type(const Param *param)
{
    return is_half(param->type) ? "float" : param->type->c_name;
}

static const char *describe_array(Arena *arena, const Array *array, const char *layout,
                                  const char *border)
{
    Text text = {.arena = arena};
    text_add(&text, array->type->name);
    if (array->channels > 1)
        text_printf(&text, " with %d channels", array->channels);
    text_printf(&text, ", %s x %s, %s", array->rows->text, array->cols->text, layout);
    if (array->border < BORDER_NUMBER)
        text_printf(&text, ", border %s", border);
    else if (array->border == BORDER_NUMBER)
        text_printf(&text, ", border %s",
                    is_real(array->type) ? format(arena, "%g", array->border_real)
                                         : wide_text(arena, array->border_integer));
    if (*array->doc)
        text_printf(&text, ". %s", array->doc);
    return text_string(&text);
}

static Data *array_data(SpecBuilder *builder, const Array *array)
{
    Arena *const arena = builder->arena;
    const char *const layout = array_section.keys[ARRAY_LAYOUT].choices[array->layout];
    const char *const border = array->border < BORDER_NUMBER
                                   ? array_section.keys[ARRAY_BORDER].choices[array->border]
                                   : "number";
    Data *const record = new_record(arena);
    set_string(record, "name", array->name);
    set_string(record, "python_name", python_argument(arena, builder->spec, array->name));
    set_format(record, "index", "%d", array->index);
    const char *const summary = describe_array(arena, array, layout, border);
    set_string(record, "summary", comment_text(arena, summary));
    set_string(record, "summary_line", harmless_line(arena, summary));
    set_element_type(record, array->type, array->channels);
    set_string(record, "stored_type", stored_type(array->type)->c_name);
    set_string(record, "type_name", array->type->name);
    set_string(record, "type_constant",
               array->channels > 1
                   ? format(arena, "C2D_CHANNELS(%s, %d)", array->type->constant, array->channels)
                   : array->type->constant);
    set_string(record, "rows", size_symbol(builder, array->rows));
    set_string(record, "cols", size_symbol(builder, array->cols));
    set_bool(record, "is_one_row", is_one(array->rows));
    set_bool(record, "is_one_column", is_one(array->cols));
    set_string(record, "storage", upper_case(arena, layout));
    set_bool(record, "has_pitch", array->layout != LAYOUT_JAGGED);
    set_bool(record, "is_jagged", is_lengths(array->cols));
    set_string(record, "border", upper_case(arena, border));
    set_string(record, "border_number", print_border_number(arena, array));
    return record;
}

static void add_dims(Data *root, const Spec *spec)
{
    Data *const dims = add_list(root, "dims");
    FOR_EACH (Size, size, spec->sizes) {
        if (size->kind != SIZE_NAMED && size->kind != SIZE_NAMED_LENGTHS)
            continue;
        Data *const record = append_record(dims);
        set_string(record, "name", size->text);
        set_string(record, "rows", size->rows ? size->rows->text : "");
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
    SpecBuilder builder = {
        .arena = arena,
        .spec = spec,
        .file = file_namer(arena, spec),
        .size_symbols = arena_alloc(arena, (size_t)spec->sizes.count * sizeof(char *)),
        .arrays = arena_alloc(arena, (size_t)spec->arrays.count * sizeof(Data *)),
        .has_reader = arena_alloc(arena, (size_t)spec->arrays.count)};
    set_string(root, "name", spec->name);
    set_string(root, "file_name", harmless_line(arena, spec->file_name));
    set_string(root, "stem", harmless_line(arena, spec->file_stem));
    set_bool(root, "is_includable", is_includable(arena, spec->file_stem));
    set_string(root, "doc", comment_text(arena, spec->doc));
    set_string(root, "doc_line", harmless_line(arena, spec->doc));
    set_string(root, "declarations", name_for(&builder.file, spec->name, "_declarations"));
    set_string(root, "table", name_for(&builder.file, spec->name, "_spec"));
    set_string(root, "python_stream", python_stream(arena, spec));
    add_dims(root, spec);
    builder.sizes = add_list(root, "sizes");
    builder.readers = add_list(root, "readers");

    Data *const arrays = add_list(root, "arrays");
    FOR_EACH (Array, array, spec->arrays) {
        builder.arrays[array->index] = array_data(&builder, array);
        append_existing(arrays, builder.arrays[array->index]);
    }
    Data *const ops = add_list(root, "ops");
    FOR_EACH (Plan, plan, *plans)
        fill_op_data(&builder, append_record(ops), plan);
    return root;
}
