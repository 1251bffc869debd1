/* The CPU back end: cuts each stage into runs, hands them to the generated loops, and folds what
 * those give back. Tasks depend on the shape alone, so no result depends on the thread count. */
#include "call.h"
#include "cuda2d/geometry.h"
#include "fold.h"
#include "offsets.h"

enum {
    TASK_ELEMENTS = 1 << 15, /* less than this is not worth waking a thread for */
    MOST_TASKS = 256,
    BUFFER_VALUES = 4 * C2D_SHORT_RUN /* for all of a stage's reductions together */
};

typedef struct stage_work {
    const c2d_stage *stage;
    const c2d_reduction *reductions; /* the stage's own, like `results` */
    const c2d_view *results;
    const void *args;
    c2d_domain domain;
    int64_t longest_run;
    int64_t tasks;
    c2d_accumulator *partials; /* for C2D_ALL: a set for each task */
} stage_work;

typedef struct value_buffers {
    void *of_reduction[C2D_MAX_REDUCTIONS];
    uint64_t memory[BUFFER_VALUES];
} value_buffers;

static void share_out(value_buffers *buffers, const stage_work *work)
{
    for (int k = 0; k < work->stage->reduction_count; k++)
        buffers->of_reduction[k] = buffers->memory + k * work->longest_run;
}

static int64_t row_start(const c2d_domain *domain, int64_t row)
{
    return domain->structure ? domain->structure->host_starts[row] : row * domain->cols;
}

/* Where task `task` starts when `count` things are shared evenly. */
static int64_t task_start(const stage_work *work, int64_t task, int64_t count)
{
    return task * (count / work->tasks) + c2d_min_i64(task, count % work->tasks);
}

/* Columns [j, end) of row i. */
static void sweep(const stage_work *work, int64_t i, int64_t j, int64_t end,
                  const value_buffers *buffers, c2d_accumulator *accumulators)
{
    const int64_t origin = work->domain.structure ? row_start(&work->domain, i) : 0;
    while (j < end) {
        const c2d_run run = {i, j, c2d_min_i64(end - j, work->longest_run), origin + j,
                             buffers->of_reduction};
        work->stage->run(work->args, run);
        for (int k = 0; k < work->stage->reduction_count; k++)
            c2d_fold_run(&accumulators[k], &work->reductions[k], run.values[k], (int)run.count, j);
        j += run.count;
    }
}

static void clear(c2d_accumulator *accumulators, int64_t count)
{
    for (int64_t k = 0; k < count; k++)
        accumulators[k] = C2D_EMPTY_ACCUMULATOR;
}

static void run_elements(const stage_work *work, int64_t task, const value_buffers *buffers)
{
    const c2d_domain *const domain = &work->domain;
    const int64_t begin = task_start(work, task, c2d_domain_elements(*domain));
    const int64_t end = task_start(work, task + 1, c2d_domain_elements(*domain));
    c2d_accumulator accumulators[C2D_MAX_REDUCTIONS];
    clear(accumulators, work->stage->reduction_count);
    if (begin < end) {
        int64_t i = domain->structure
                        ? c2d_row_holding(domain->structure->host_starts, domain->rows, begin)
                        : begin / domain->cols;
        for (int64_t start = row_start(domain, i); start < end; i++) {
            const int64_t next = row_start(domain, i + 1);
            sweep(work, i, c2d_max_i64(begin - start, 0), c2d_min_i64(next, end) - start, buffers,
                  accumulators);
            start = next;
        }
    }
    for (int k = 0; work->partials && k < work->stage->reduction_count; k++)
        work->partials[task * work->stage->reduction_count + k] = accumulators[k];
}

static void reduce_rows(const stage_work *work, int64_t task, const value_buffers *buffers)
{
    const int64_t end = task_start(work, task + 1, work->domain.rows);
    for (int64_t i = task_start(work, task, work->domain.rows); i < end; i++) {
        const int64_t length = row_start(&work->domain, i + 1) - row_start(&work->domain, i);
        c2d_accumulator accumulators[C2D_MAX_REDUCTIONS];
        clear(accumulators, work->stage->reduction_count);
        sweep(work, i, 0, length, buffers, accumulators);
        for (int k = 0; k < work->stage->reduction_count; k++)
            c2d_fold_finish(&accumulators[k], &work->reductions[k], length, work->results[k].data,
                            i);
    }
}

static void reduce_columns(const stage_work *work, int64_t task, const value_buffers *buffers)
{
    const int64_t width = work->longest_run;
    const int64_t bands = (work->domain.cols + width - 1) / width;
    for (int64_t band = task_start(work, task, bands); band < task_start(work, task + 1, bands);
         band++) {
        const int64_t j = band * width;
        const int count = (int)c2d_min_i64(work->domain.cols - j, width);
        c2d_accumulator accumulators[BUFFER_VALUES];
        clear(accumulators, work->stage->reduction_count * width);
        for (int64_t i = 0; i < work->domain.rows; i++) {
            const c2d_run run = {i, j, count, j, buffers->of_reduction};
            work->stage->run(work->args, run);
            for (int k = 0; k < work->stage->reduction_count; k++)
                c2d_fold_columns(&accumulators[k * width], &work->reductions[k], run.values[k],
                                 count, i);
        }
        for (int k = 0; k < work->stage->reduction_count; k++)
            for (int col = 0; col < count; col++)
                c2d_fold_finish(&accumulators[k * width + col], &work->reductions[k],
                                work->domain.rows, work->results[k].data, j + col);
    }
}

static void run_task(const stage_work *work, int64_t task)
{
    value_buffers buffers;
    share_out(&buffers, work);
    if (!work->results || work->stage->axis == C2D_ALL)
        run_elements(work, task, &buffers);
    else if (work->stage->axis == C2D_EACH_ROW)
        reduce_rows(work, task, &buffers);
    else
        reduce_columns(work, task, &buffers);
}

static void run_tasks(const stage_work *work)
{
    if (work->tasks == 1) {
        run_task(work, 0);
        return;
    }
#ifdef _OPENMP
#pragma omp parallel for schedule(static)
#endif
    for (int64_t task = 0; task < work->tasks; task++)
        run_task(work, task);
}

static void merge_tasks(const stage_work *work)
{
    const int count = work->stage->reduction_count;
    for (int k = 0; k < count; k++) {
        c2d_accumulator total = C2D_EMPTY_ACCUMULATOR;
        for (int64_t task = 0; task < work->tasks; task++)
            c2d_fold_merge(&total, &work->reductions[k], &work->partials[task * count + k]);
        c2d_fold_finish(&total, &work->reductions[k], c2d_domain_elements(work->domain),
                        work->results[k].data, 0);
    }
}

void c2d_run_on_cpu(c2d_call *call, const void *args, const c2d_view *results)
{
    const c2d_op *const op = call->binding.op;
    for (const c2d_stage *stage = op->stages; stage < op->stages + op->stage_count; stage++) {
        stage_work work = {.stage = stage,
                           .args = args,
                           .longest_run = stage->has_patch ? C2D_SHORT_RUN : INT64_MAX};
        work.domain = c2d_flattened_domain(&call->binding, stage, false);
        work.tasks = c2d_clamp_i64(c2d_domain_elements(work.domain) / TASK_ELEMENTS, 1, MOST_TASKS);
        if (stage->reduction_count) {
            work.reductions = op->reductions + stage->first_reduction;
            work.results = results + stage->first_reduction;
            work.longest_run = c2d_min_i64(C2D_SHORT_RUN, BUFFER_VALUES / stage->reduction_count);
        }
        if (stage->axis == C2D_ALL) {
            work.partials = c2d_call_scratch(call, work.tasks * stage->reduction_count *
                                                       (int64_t)sizeof *work.partials);
            if (!work.partials)
                return;
        }
        run_tasks(&work);
        if (work.partials && work.results)
            merge_tasks(&work);
    }
}
