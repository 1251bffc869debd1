/* For foo.c from cuda2dgen 0.1. */
#ifndef C2D_COMPAT_CPU_H
#define C2D_COMPAT_CPU_H

#include "cuda2d/cpu/loops.h"

#include "cuda2d/version_1.h"

/* A pointer to scalar `col` of a row. A jagged view's pitch is 0, and its `col` is a position. */
#define C2D_ADDRESS(T, view, row, col) ((T *)((view).data + (row) * (view).pitch) + (col))

C2D_FUNCTION c2d_near c2d_step_down(c2d_near near, int64_t rows)
{
    near.centre += rows * near.step;
    return near;
}

C2D_FUNCTION c2d_near c2d_step_right(c2d_near near, int64_t scalars)
{
    near.centre += scalars;
    return near;
}

C2D_FUNCTION void c2d_store_column(c2d_view view, int64_t row, int64_t col, const void *element,
                                   size_t element_bytes)
{
    char *const target = c2d_column_element(view, row, col, (int64_t)element_bytes);
    if (target)
        memcpy(target, element, element_bytes);
}

typedef struct c2d_version_1_reduction {
    c2d_fold fold;
    c2d_type type;
    bool on_chip;
} c2d_version_1_reduction;

typedef struct c2d_version_1_op {
    const char *name;
    const c2d_operand *operands;
    int operand_count;
    const c2d_version_1_reduction *reductions;
    int reduction_count;
    const c2d_stage *stages;
    int stage_count;
    void (*launch)(c2d_call *call, const void *args);
    bool takes_several_rows; /* in a run, which the very first files do not */
} c2d_version_1_op;

static inline c2d_status c2d_run_version_1_op(const c2d_version_1_op *op, const void *arrays,
                                              void *args, c2d_stream stream)
{
    c2d_reduction reductions[C2D_MAX_REDUCTIONS];
    for (int k = 0; k < op->reduction_count; k++) {
        const c2d_version_1_reduction old = op->reductions[k];
        const c2d_type result = old.fold >= C2D_ARGMIN                           ? C2D_INT64
                                : old.fold == C2D_MEAN && old.type < C2D_FLOAT32 ? C2D_FLOAT64
                                                                                 : old.type;
        reductions[k] = (c2d_reduction){old.fold, old.type, result, old.on_chip};
    }
    c2d_stage stages[C2D_MAX_REDUCTIONS + 4]; /* and one for each shape of target */
    for (int k = 0; k < op->stage_count; k++) {
        stages[k] = op->stages[k];
        stages[k].most_rows = op->takes_several_rows ? 0 : 1;
    }
    const c2d_op today = {
        op->name, op->operands,    op->operand_count, reductions, op->reduction_count,
        stages,   op->stage_count, op->launch,        NULL,       0,
        true};
    return c2d_run_op(&today, arrays, args, stream);
}

#define c2d_reduction c2d_version_1_reduction
#define c2d_op c2d_version_1_op
#define c2d_run_op c2d_run_version_1_op

#endif
