/* A struct's initializer, field by field. */
#ifndef EMIT_FIELDS_H
#define EMIT_FIELDS_H

#include "support/layout.h"
#include "support/text.h"

/* Unless `value` is NULL. */
static inline void add_field(Text *fields, const char *name, const char *value)
{
    if (value)
        text_add_item(fields, "," GAP, format(fields->arena, ".%s = %s", name, value));
}

static inline const char *braced(const Text *fields)
{
    return format(fields->arena, "{" GROUP "%s" END_GROUP "}", text_string(fields));
}

#endif
