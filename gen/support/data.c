#include "support/data.h"

#include <string.h>

Data *new_record(Arena *arena)
{
    Data *const data = NEW(arena, Data);
    data->arena = arena;
    return data;
}

static Field *add_field(Data *data, const char *key, DataKind kind)
{
    Field *const field = NEW(data->arena, Field);
    field->key = key;
    field->kind = kind;
    *(data->last ? &data->last->next : &data->first) = field;
    data->last = field;
    return field;
}

void set_string(Data *record, const char *key, const char *string)
{
    add_field(record, key, DATA_STRING)->string = string;
}

void set_format(Data *record, const char *key, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    set_string(record, key, format_list(record->arena, pattern, arguments));
    va_end(arguments);
}

void set_bool(Data *record, const char *key, bool truth)
{
    add_field(record, key, DATA_BOOL)->truth = truth;
}

void set_record(Data *record, const char *key, const Data *value)
{
    add_field(record, key, DATA_RECORD)->data = value;
}

Data *add_list(Data *record, const char *key)
{
    Data *const list = new_record(record->arena);
    add_field(record, key, DATA_LIST)->data = list;
    return list;
}

Data *append_record(Data *list)
{
    Data *const record = new_record(list->arena);
    append_existing(list, record);
    return record;
}

void append_existing(Data *list, const Data *record) { set_record(list, NULL, record); }

void append_string(Data *list, const char *string) { set_string(list, NULL, string); }

const Field *find_field(const Data *record, const char *key, size_t key_length)
{
    for (const Field *field = record->first; field; field = field->next)
        if (strncmp(field->key, key, key_length) == 0 && field->key[key_length] == '\0')
            return field;
    return NULL;
}
