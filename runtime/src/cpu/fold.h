/* Reductions on the CPU. Generated loops hand over runs of values, which are folded here. */
#ifndef C2D_SRC_FOLD_H
#define C2D_SRC_FOLD_H

#include "cuda2d/call/tables.h"
#include "cuda2d/element/reductions.h"

typedef struct c2d_accumulator {
    union {
        struct {
            double sum, lost; /* of reals, with what rounding has taken from it */
        };
        c2d_int128 total; /* of integers */
        c2d_exponentials exponentials;
        int32_t i32; /* or else the best value so far */
        int64_t i64;
        uint32_t u32;
        uint64_t u64;
        float f32;
        double f64;
    };
    int64_t index; /* of that value */
} c2d_accumulator;

#define C2D_EMPTY_ACCUMULATOR ((c2d_accumulator){.total = 0, .index = C2D_NO_INDEX})

enum { C2D_FOLDED_AT_ONCE = 4 * C2D_SHORT_RUN }; /* values, at most */

static inline int64_t c2d_run_elements(const c2d_run *run)
{
    return run->starts && run->rows > 1 ? run->starts[run->i + run->rows] - run->position
                                        : run->rows * run->count;
}

/* Folds `count` values whose indices start at `first_index`. */
void c2d_fold_run(c2d_accumulator *accumulator, const c2d_reduction *reduction, const void *values,
                  int count, int64_t first_index);

/* Folds each of a run's whole rows, and writes its result. */
void c2d_fold_rows(const c2d_reduction *reduction, const void *values, c2d_run run, void *results);

/* Folds column k of a run, whose rows are `step` values apart, into accumulator k. */
void c2d_fold_columns(c2d_accumulator *accumulators, const c2d_reduction *reduction,
                      const void *values, int64_t step, c2d_run run);

/* `later` must hold values that come after those in `accumulator`. */
void c2d_fold_merge(c2d_accumulator *accumulator, const c2d_reduction *reduction,
                    const c2d_accumulator *later);

/* Writes the result for `count` values as element `position` of `results`. */
void c2d_fold_finish(const c2d_accumulator *accumulator, const c2d_reduction *reduction,
                     int64_t count, void *results, int64_t position);

#endif
