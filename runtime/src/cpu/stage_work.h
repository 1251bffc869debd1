/* What the tasks of a stage share, and how they get its terms. */
#ifndef C2D_SRC_CPU_STAGE_WORK_H
#define C2D_SRC_CPU_STAGE_WORK_H

#include "cpu/stages.h"
#include "cuda2d/cpu/buffers.h"

typedef struct stage_work {
    const c2d_stage *stage;
    const c2d_op *op;
    const c2d_view *results; /* the stage's own */
    const void *args;
    const c2d_view *bare; /* the array that can be folded where it lies, or NULL */
    c2d_domain domain;
    int64_t capacity;    /* elements in a run */
    int64_t longest_run; /* and in one row of it */
    int64_t tasks;
    const struct c2d_own_sums *sums;
    int64_t layers; /* of rows, into which a column reduction is cut */
    c2d_accumulator
        *partials;           /* for each task that folds a whole plane, or each layer and column */
    int64_t elements_before; /* in other planes, that indices count */
    int64_t plane, first_row, first_col;
} stage_work;

typedef struct value_buffers {
    void *of_reduction[C2D_MAX_REDUCTIONS];
    void *in_place;
    void *carried;
    uint64_t totals[C2D_MAX_REDUCTIONS]; /* of a row's scans */
    uint64_t memory[C2D_FOLDED_AT_ONCE];
} value_buffers;

static inline bool takes_whole_planes(const c2d_stage *stage)
{
    return stage->axis >= C2D_EACH_PLANE;
}

static inline const c2d_cpu_fold *fold_of(const stage_work *work, int k)
{
    return work->op->reductions[work->stage->first_reduction + k].fold;
}

/* How many rows of `count` columns one run can have. */
static inline int64_t rows_that_fit(const stage_work *work, int64_t count)
{
    const int64_t in_buffers = work->capacity / c2d_max_i64(count, 1);
    const int64_t in_patches =
        work->stage->has_patch ? C2D_SHORT_RUN / c2d_max_i64(count + work->stage->patch_margin, 1)
        : work->stage->buffering.elements ? C2D_MOST_LINES
                                          : INT64_MAX;
    return c2d_max_i64(c2d_min_i64(in_buffers, in_patches), 1);
}

/* Whether the bare array has the run's terms as `evaluate` gives them. */
static inline bool lies_in_place(const c2d_view *bare, const c2d_run *run, int64_t bytes,
                                 bool has_step)
{
    const bool has_dense_rows = run->rows == 1 || run->starts || bare->pitch == run->count * bytes;
    return run->planes > 1 ? has_dense_rows && bare->plane_pitch == run->rows * run->count * bytes
                           : has_dense_rows || has_step;
}

/* Gives the terms of each of the stage's reductions. Their rows lie back to back, unless the caller
 * asks for the `step` from one to the next. */
static inline void *const *evaluate(const stage_work *work, const c2d_run *run,
                                    value_buffers *buffers, int64_t *step)
{
    const c2d_view *const bare = work->bare;
    const int64_t bytes = bare ? fold_of(work, 0)->term_bytes : 0;
    if (step)
        *step = run->count;
    if (c2d_elements_in(run) == 0) /* empty rows may have no memory to point into */
        return run->values;
    if (bare && lies_in_place(bare, run, bytes, step)) {
        buffers->in_place = bare->data + run->i * bare->pitch + run->position * bytes;
        if (step && run->planes == 1)
            *step = bare->pitch / bytes;
        return &buffers->in_place;
    }
    work->stage->run(work->args, *run);
    return run->values;
}

/* Each layer has this many partial results for each reduction. */
static inline int64_t layer_width(const stage_work *work)
{
    return takes_whole_planes(work->stage) ? 1 : work->domain.cols;
}

static inline c2d_accumulator *partial_at(const stage_work *work, int64_t layer, int k, int64_t j)
{
    return &work->partials[(layer * work->stage->reduction_count + k) * layer_width(work) + j];
}

#endif
