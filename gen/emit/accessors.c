#include "emit/accessors.h"

static const char *const verbs[ACCESSOR_KINDS] = {"read", "read_by_int32", "read_inside", "write"};

const char *accessor_name(Namer *file, const Array *array, AccessorKind kind)
{
    return name_for(file, verbs[kind], format(file->arena, "_%s", array->name));
}

const char *need_accessor(Accessors *accessors, const Array *array, AccessorKind kind)
{
    const char *const name = accessor_name(accessors->file, array, kind);
    if (map_get(&accessors->listed, name))
        return name;
    map_put(&accessors->listed, name, name);
    Data *const record = append_record(accessors->list);
    set_string(record, "name", name);
    set_format(record, "template", "%s%s.in", verbs[kind],
               is_jagged(domain_of(array)) ? "_jagged" : "");
    set_record(record, "array", accessors->arrays[array->index]);
    const bool has_channels = array->channels > 1;
    set_string(record, "channel_parameter", has_channels ? ", int channel" : "");
    set_string(record, "plus_channel", has_channels ? " + channel" : "");
    set_string(record, "times_channels",
               has_channels ? format(record->arena, "%d * ", array->channels) : "");
    return name;
}
