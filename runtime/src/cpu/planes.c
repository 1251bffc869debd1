/* Takes each stage through its planes. Many planes are shared among threads, and a few large ones
 * are each shared in turn. Only indexed sums of reals may depend on the number of threads. */
#include "cpu/planes.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/starts.h"
#include "base/threads.h"
#include "cpu/filters.h"
#include "cpu/lines.h"
#include "cpu/own_sums.h"
#include "cpu/slabs.h"
#include "cpu/tiles.h"
#include "rows/offsets.h"

enum { PLANES_WORTH_SHARING = 64, TASKS_WORTH_SHARING = 4 };

typedef struct task_result {
    c2d_status status;
    c2d_accumulator totals[];
} task_result;

typedef struct stage_work {
    c2d_plane_work first;  /* as it is for any plane, but for its views and rows */
    const int64_t *starts; /* of jagged planes */
    int64_t all_rows;
    int64_t tasks;
    char *memory; /* for each task: its task_result, and then its own arguments */
    size_t result_bytes, task_bytes;
} stage_work;

static task_result *result_of(const stage_work *work, int64_t task)
{
    return (task_result *)(work->memory + (size_t)task * work->task_bytes);
}

static int64_t first_plane_of(const stage_work *work, int64_t task)
{
    const int64_t planes = work->first.domain.planes;
    return work->starts && task > 0 && task < work->tasks
               ? c2d_row_holding(work->starts, planes,
                                 work->starts[0] +
                                     c2d_share_start(task, work->tasks, work->all_rows))
               : c2d_share_start(task, work->tasks, planes);
}

static void run_task(const void *argument, int64_t task)
{
    const stage_work *const work = argument;
    task_result *const result = result_of(work, task);
    c2d_plane_work own = work->first;
    void *const args = (char *)result + work->result_bytes;
    own.args = memcpy(args, own.args, own.op->args_bytes);
    if (work->tasks > 1) {
        c2d_enter_sums(own.sums, task, args);
        own.sums = NULL;
    }
    own.totals = own.stage->axis == C2D_ALL ? result->totals : NULL;
    for (int k = 0; own.totals && k < own.stage->reduction_count; k++)
        own.op->reductions[own.stage->first_reduction + k].fold->clear(&own.totals[k], 1);
    const int64_t end = first_plane_of(work, task + 1);
    const int64_t begin = first_plane_of(work, task);
    const int64_t count = work->starts ? 1 : end - begin; /* of one shape */
    for (own.plane = begin; own.plane < end && result->status == C2D_OK; own.plane += count) {
        const int64_t rows_before =
            work->starts ? work->starts[own.plane] - work->starts[0] : own.plane * own.domain.rows;
        if (work->starts)
            own.domain.rows = work->starts[own.plane + 1] - work->starts[own.plane];
        own.elements_before = own.totals ? rows_before * own.domain.cols : 0;
        result->status = c2d_run_in_planes(&own, count);
    }
}

static void finish_totals(const stage_work *work, int64_t elements)
{
    const c2d_op *const op = work->first.op;
    const c2d_stage *const stage = work->first.stage;
    for (int k = 0; k < stage->reduction_count; k++) {
        const c2d_cpu_fold *const fold = op->reductions[stage->first_reduction + k].fold;
        const c2d_view *const results = (const c2d_view *)work->first.args + op->operand_count;
        c2d_accumulator total = result_of(work, 0)->totals[k];
        for (int64_t task = 1; task < work->tasks; task++)
            fold->merge(&total, &result_of(work, task)->totals[k]);
        fold->finish(&total, elements, results[stage->first_reduction + k].data, 0);
    }
}

static size_t in_cache_lines(size_t bytes) { return (bytes + 63) / 64 * 64; }

static c2d_status run_planes(stage_work *work)
{
    const c2d_stage *const stage = work->first.stage;
    const c2d_domain domain = work->first.domain;
    work->starts = domain.plane_structure ? domain.plane_structure->starts : NULL;
    work->all_rows =
        work->starts ? work->starts[domain.planes] - work->starts[0] : domain.planes * domain.rows;
    const int64_t elements = c2d_mul_i64(work->all_rows, domain.cols);
    if (elements == 0 && stage->axis == C2D_NO_AXIS)
        return C2D_OK;
    const int64_t tasks = c2d_tasks_for(stage->weight, (double)elements, work->first.most_tasks);
    /* Lines give the same results however they are shared, and bands of them are slow. */
    const bool has_lines = stage->order != C2D_ANY_ORDER || stage->scan_axis == C2D_EACH_COLUMN;
    const bool shares_planes = domain.planes >= PLANES_WORTH_SHARING ||
                               (has_lines && !work->starts &&
                                (domain.planes >= 2 * c2d_thread_count() ||
                                 c2d_line_shares(stage, domain) < domain.planes)) ||
                               elements / C2D_TASK_ELEMENTS < TASKS_WORTH_SHARING * domain.planes;
    work->tasks = shares_planes ? c2d_clamp_i64(domain.planes, 1, tasks) : 1;
    work->first.most_tasks = work->tasks > 1 ? 1 : work->first.most_tasks;
    work->result_bytes = in_cache_lines(sizeof(task_result) +
                                        (size_t)stage->reduction_count * sizeof(c2d_accumulator));
    work->task_bytes = work->result_bytes + in_cache_lines(work->first.op->args_bytes);
    C2D_TRY(c2d_host_alloc(&work->memory, work->tasks, work->task_bytes));
    c2d_run_tasks(run_task, work, work->tasks);
    bool has_failed = false;
    for (int64_t task = 0; task < work->tasks; task++)
        has_failed |= result_of(work, task)->status != C2D_OK;
    if (stage->axis == C2D_ALL && !has_failed)
        finish_totals(work, elements);
    free(work->memory);
    /* A task's own message stays with its thread. */
    return has_failed
               ? C2D_FAIL(C2D_ERROR_MEMORY, "there is no memory for a plane's partial results")
               : C2D_OK;
}

static c2d_status run_stage(stage_work *work)
{
    const c2d_plane_work *const first = &work->first;
    if (!first->stage->enter)
        return c2d_run_in_planes(first, 1);
    return c2d_goes_in_tiles(first) && !first->domain.plane_structure
               ? c2d_run_in_tiles(first, first->domain.planes)
               : run_planes(work);
}

/* Its threads get slabs or copies of the targets, whichever there can be more of. */
static c2d_status run_colliding(const c2d_binding *binding, stage_work work)
{
    const c2d_slabs slabs = c2d_cut_slabs(&work.first);
    c2d_own_sums sums = c2d_plan_sums(binding, &work.first);
    if (slabs.count > 1 && slabs.count >= sums.tasks) {
        c2d_run_slabs(&slabs);
        return C2D_OK;
    }
    c2d_open_sums(&sums);
    work.first.most_tasks = sums.tasks;
    work.first.sums = sums.tasks > 1 ? &sums : NULL;
    const c2d_status status = run_stage(&work);
    c2d_close_sums(&sums);
    return status;
}

c2d_status c2d_run_on_cpu(const c2d_binding *binding, void *args)
{
    const c2d_op *const op = binding->op;
    for (const c2d_stage *stage = op->stages; stage < op->stages + op->stage_count; stage++) {
        stage_work work = {.first = {op, stage, args, c2d_flattened_domain(binding, stage, false),
                                     .most_tasks = stage->is_serial ? 1 : C2D_MOST_TASKS}};
        C2D_TRY(stage->filters     ? c2d_run_filter(binding, &work.first)
                : stage->is_serial ? run_colliding(binding, work)
                                   : run_stage(&work));
    }
    return C2D_OK;
}
