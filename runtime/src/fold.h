/* Reductions on the CPU. Generated loops hand over runs of values, which are folded here. */
#ifndef C2D_SRC_FOLD_H
#define C2D_SRC_FOLD_H

#include "cuda2d/tables.h"

/* Reals are held as doubles. Integers are held in 64 bits, with the sign bit of signed ones
 * flipped while they are being ordered, so that all compare as unsigned. */
typedef struct c2d_accumulator {
    double real, lost; /* `lost` is what rounding has taken from a sum */
    uint64_t integer;
    int64_t carry; /* what has left a sum's 64 bits */
    int64_t index; /* of the best value so far, or -1 before the first */
} c2d_accumulator;

#define C2D_EMPTY_ACCUMULATOR ((c2d_accumulator){.index = -1})

enum { C2D_FOLDED_AT_ONCE = 4 * C2D_SHORT_RUN }; /* values, at most */

static inline int64_t c2d_run_elements(const c2d_run *run)
{
    return run->starts && run->rows > 1 ? run->starts[run->i + run->rows] - run->position
                                        : run->rows * run->count;
}

c2d_type c2d_result_type(const c2d_reduction *reduction);

/* Folds `count` values whose indices start at `first_index`. */
void c2d_fold_run(c2d_accumulator *accumulator, const c2d_reduction *reduction, const void *values,
                  int count, int64_t first_index);

/* Folds each of a run's whole rows, and writes its result. */
void c2d_fold_rows(const c2d_reduction *reduction, const void *values, c2d_run run, void *results);

/* Folds column k of a run into accumulator k. */
void c2d_fold_columns(c2d_accumulator *accumulators, const c2d_reduction *reduction,
                      const void *values, c2d_run run);

/* `later` must hold values that come after those in `accumulator`. */
void c2d_fold_merge(c2d_accumulator *accumulator, const c2d_reduction *reduction,
                    const c2d_accumulator *later);

/* Writes the result for `count` values as element `position` of `results`. */
void c2d_fold_finish(const c2d_accumulator *accumulator, const c2d_reduction *reduction,
                     int64_t count, void *results, int64_t position);

#endif
