#ifndef EMIT_JSON_SCHEMA_H
#define EMIT_JSON_SCHEMA_H

#include "support/data.h"

/* The data for the template of `--schema`, from the reader's own tables. */
Data *json_schema_data(Arena *arena);

#endif
