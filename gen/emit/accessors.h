/* The small functions that read or write an array, or read a constant, at any index.
 * A file has those that it calls. */
#ifndef EMIT_ACCESSORS_H
#define EMIT_ACCESSORS_H

#include "emit/naming.h"
#include "support/data.h"

typedef enum AccessorKind {
    READ_ANYWHERE,
    READ_BY_INT32, /* the same, for indices that fit in that type */
    READ_INSIDE,
    WRITE_ANYWHERE,
    FIND_INSIDE, /* gives a pointer to an element that exists */
    ACCESSOR_KINDS
} AccessorKind;

typedef struct Accessors {
    Namer *file;
    Data *list; /* of what the file defines before its ops */
    Map listed;
} Accessors;

/* What it takes to read an array's elements. The array may be a temporary. */
Data *element_data(Arena *arena, const Array *array);

const char *accessor_name(Namer *file, const Array *array, AccessorKind kind);

/* Lists it, and returns its name. */
const char *need_accessor(Accessors *accessors, const Array *array, AccessorKind kind);

/* The same for the function that reads a constant's entries. */
const char *need_table(Accessors *accessors, const Table *table, const Type *type);

/* The same for a reduction's loops on the CPU. */
const char *need_fold(Accessors *accessors, const Reduction *reduction);

#endif
