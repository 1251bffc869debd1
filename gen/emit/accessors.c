#include "emit/accessors.h"

#include "emit/constants.h"
#include "support/layout.h"

static const char *const verbs[ACCESSOR_KINDS] = {"read", "read_by_int32", "read_inside", "write",
                                                  "find"};

const char *accessor_name(Namer *file, const Array *array, AccessorKind kind)
{
    /* Two ops may each make an array of their own with the same name. */
    const char *const form =
        array->kept_from || array->is_temporary
            ? format(file->arena, "_%s%s%.0d", is_jagged(domain_of(array)) ? "jagged_" : "",
                     array->type->suffix, array->channels > 1 ? array->channels : 0)
            : "";
    return name_for(file, verbs[kind], format(file->arena, "_%s%s", array->name, form));
}

Data *element_data(Arena *arena, const Array *array)
{
    Data *const record = new_record(arena);
    set_string(record, "name", array->name);
    set_string(record, "c_type", array->type->c_name);
    set_string(record, "stored_type", stored_type(array->type)->c_name);
    set_string(record, "type_constant", type_constant(arena, array));
    set_string(record, "border", print_borders(arena, array));
    set_string(record, "row_border", border_constant(array->edges[ROWS].border));
    set_string(record, "col_border", border_constant(array->edges[COLS].border));
    set_bool(record, "has_number_border", array->edges[COLS].border >= BORDER_NUMBER);
    set_string(record, "border_number", print_border_number(arena, array));
    return record;
}

/* NULL if it is listed already. */
static Data *add_once(Accessors *accessors, const char *name)
{
    if (map_get(&accessors->listed, name))
        return NULL;
    map_put(&accessors->listed, name, name);
    Data *const record = append_record(accessors->list);
    set_string(record, "name", name);
    return record;
}

const char *need_accessor(Accessors *accessors, const Array *array, AccessorKind kind)
{
    array = array->sheet_of ? array->sheet_of : array;
    const char *const name = accessor_name(accessors->file, array, kind);
    Data *const record = add_once(accessors, name);
    if (!record)
        return name;
    set_format(record, "template", "%s%s.in", verbs[kind],
               is_jagged(domain_of(array)) ? "_jagged" : "");
    set_record(record, "array", element_data(record->arena, array));
    const bool has_channels = array->channels > 1;
    set_string(record, "channel_parameter", has_channels ? ", int channel" : "");
    set_string(record, "plus_channel", has_channels ? " + channel" : "");
    set_string(record, "times_channels",
               has_channels ? format(record->arena, "%d * ", array->channels) : "");
    return name;
}

const char *need_table(Accessors *accessors, const Table *table, const Type *type)
{
    const char *const name = table_name(accessors->file, table, type);
    Data *const record = add_once(accessors, name);
    if (!record)
        return name;
    Arena *const arena = accessors->file->arena;
    Text entries = {.arena = arena};
    for (const Literal *next = table->scalars; next < table->scalars + scalar_count(table); next++)
        text_add_item(&entries, "," GAP,
                      is_real(type) ? print_real(arena, type,
                                                 type->bytes == 4 ? (float)next->real : next->real)
                                    : print_integer(arena, type, next->integer, true));
    set_string(record, "template", "read_table.in");
    set_string(record, "table", table->name);
    set_string(record, "type", type->c_name);
    set_format(record, "entries", GROUP "%s" END_GROUP, text_string(&entries));
    return name;
}

const char *need_fold(Accessors *accessors, const Reduction *reduction)
{
    const char *const fold = fold_names[reduction->fold];
    const Type *const type = reduction->term_type;
    const char *const name = format(accessors->file->arena, "c2d_%s_of_%s", fold, type->suffix);
    Data *const record = add_once(accessors, name);
    if (!record)
        return name;
    set_string(record, "template", "cpu_fold.in");
    set_string(record, "fold", fold);
    set_string(record, "type", type->c_name);
    set_string(record, "suffix", promoted(type)->suffix);
    return name;
}
