/* The form in which a GPU takes all slices of a recurrence in one launch; see the runtime's
 * schedule/strands.cuh. */
#ifndef IR_STRANDS_H
#define IR_STRANDS_H

#include "ir/program.h"

typedef struct Strands {
    Program *program; /* a copy of the part, cut into stages */
    Domain domain;    /* of a slice */
    Scope within;     /* the axes along which the elements of a strand lie */
    Arrays fetched;   /* which have an element for each, and so can be asked for ahead */
    Arrays kept;      /* the targets whose last slice stays in shared memory */
} Strands;

static inline const Array *whole_array(const Array *array)
{
    return array->sheet_of ? array->sheet_of : array;
}

#endif
