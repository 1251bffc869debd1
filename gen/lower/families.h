/* A call such as blur(i + 1, j - k) is made again by the neighbouring elements. The calls of one
 * function that differ only in their offsets from i and j are a family. */
#ifndef LOWER_FAMILIES_H
#define LOWER_FAMILIES_H

#include "ir/program.h"

typedef struct Family {
    const Statement *model; /* one of its calls */
    int parameters[RANK];   /* that follow i and j, or -1 */
    Range offsets[RANK];
    double taps, work;
    bool is_tied;       /* to the caller's element, and not just to its arguments */
    const Array *array; /* for its results, once it has one */
} Family;

/* For a program as it was checked. By each call's number, its family if that saves enough by
 * computing each result once. NULL if none does. */
Family **find_families(const Program *program);

#endif
