/* Which names a spec may use, so that what is generated from it always compiles. */
#ifndef READ_NAMES_H
#define READ_NAMES_H

#include "support/diagnostics.h"
#include "support/map.h"

/* The lists in reserved/. */
typedef struct ReservedNames {
    Map keywords, macros, symbols, headers;
} ReservedNames;

const ReservedNames *load_reserved_names(Arena *arena);

/* Reports a name that cannot be declared. */
bool check_name(Diagnostics *diagnostics, const ReservedNames *reserved, const char *name,
                Span span);

/* A file's stem as a name. Each run of other characters becomes one '_'. */
const char *identifier_from(Arena *arena, const char *stem);

/* Whether a file-scope C identifier would clash with the language or a system header. */
bool is_reserved_symbol(const ReservedNames *reserved, const char *symbol);

#endif
