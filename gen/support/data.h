/* The values that templates are filled from: strings, booleans, lists and records. */
#ifndef SUPPORT_DATA_H
#define SUPPORT_DATA_H

#include "support/arena.h"

typedef enum DataKind { DATA_STRING, DATA_BOOL, DATA_LIST, DATA_RECORD } DataKind;

typedef struct Data Data;

typedef struct Field {
    const char *key; /* NULL in a list */
    struct Field *next;
    DataKind kind;
    bool truth;
    union {
        const char *string;
        const Data *data;
    };
} Field;

/* A list or a record. */
struct Data {
    Arena *arena;
    Field *first, *last;
};

Data *new_record(Arena *arena);

void set_string(Data *record, const char *key, const char *string);
void set_format(Data *record, const char *key, const char *pattern, ...) PRINTF_LIKE(3);
void set_bool(Data *record, const char *key, bool truth);
void set_record(Data *record, const char *key, const Data *value);

/* Each returns the new, empty list or record. */
Data *add_list(Data *record, const char *key);
Data *append_record(Data *list);

void append_existing(Data *list, const Data *record);
void append_string(Data *list, const char *string);

const Field *find_field(const Data *record, const char *key, size_t key_length);

#endif
