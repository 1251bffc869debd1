/* What a lowered program does with each of its arrays. */
#ifndef IR_USES_H
#define IR_USES_H

#include "ir/orderings.h"
#include "ir/program.h"

typedef enum Use {
    USE_READS = 1,   /* each element's own, or the one that is broadcast to it */
    USE_GATHERS = 2, /* at any other index */
    USE_WRITES = 4,
    USE_SCATTERS = 8,
    USE_COLLECTS = 16,
    USE_VARIES = 32, /* with the order of its stores, by more than a rounding */
    USE_STORES = USE_WRITES | USE_SCATTERS | USE_COLLECTS
} Use;

static inline Use use_for(OrderRole role) { return role < ORDER_INPUTS ? USE_READS : USE_WRITES; }

/* Gives uses[k] the Use bits of program->arrays.items[k]. None means that only sizes are used. */
void find_uses(const Program *program, int uses[MOST_ARRAYS]);

/* How far from row i the program reads the array, if that is at most `limit`. Or else -1. */
int rows_reached(const Program *program, const Array *array, int limit);

enum { MANY_ADDITIONS = -1 };

/* How many terms one element adds to the array's totals, at most. */
int additions_to_totals(const Program *program, const Array *array);

#endif
