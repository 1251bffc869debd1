/* Cuts each stage into runs, hands them to the generated loops, and folds what
 * those give back. A reduction's tasks depend on the shape alone, and so does its result. */
#include "cpu/stages.h"

#include <stddef.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/gather.h"
#include "base/starts.h"
#include "base/threads.h"
#include "cpu/columns.h"
#include "cpu/lines.h"
#include "cpu/own_sums.h"
#include "cpu/tiles.h"

enum {
    LEAST_LAYER_ROWS = 128, /* so that merging the layers costs little */
    LONGEST_TURNED_ROW = 16
};

static void share_out(value_buffers *buffers, const stage_work *work)
{
    for (int k = 0; k < work->stage->reduction_count; k++)
        buffers->of_reduction[k] = buffers->memory + k * work->capacity;
    buffers->carried = buffers->totals;
}

/* How many elements come before the row. */
static int64_t row_start(const c2d_domain *domain, int64_t row)
{
    return domain->structure ? domain->structure->starts[row] - domain->first : row * domain->cols;
}

/* As many whole rows of [i, end) as one run can have, which is none if row i is too long. */
static c2d_run whole_rows(const stage_work *work, int64_t i, int64_t end,
                          const value_buffers *buffers)
{
    const c2d_domain *const domain = &work->domain;
    c2d_run run = {.i = i,
                   .j = work->first_col,
                   .count = domain->cols,
                   .position = domain->first + work->first_col,
                   .values = buffers->of_reduction,
                   .carried = buffers->carried,
                   .plane = work->plane,
                   .planes = 1};
    if (domain->structure) {
        run.starts = domain->structure->starts;
        run.position = run.starts[i];
        run.count = run.starts[i + 1] - run.position;
    }
    if (run.count > work->longest_run)
        return run;
    if (!run.starts) {
        run.rows = c2d_min_i64(end - i, rows_that_fit(work, run.count));
        return run;
    }
    end = work->stage->buffering.elements
              ? c2d_min_i64(end, i + c2d_min_i64(work->capacity, C2D_MOST_LINES))
              : end;
    while (i + run.rows < end && run.starts[i + run.rows + 1] - run.position <= work->capacity)
        run.rows++;
    return run;
}

static void clear(const stage_work *work, c2d_accumulator *accumulators)
{
    for (int k = 0; k < work->stage->reduction_count; k++)
        fold_of(work, k)->clear(&accumulators[k], 1);
}

static void fold_into(c2d_accumulator *accumulators, const stage_work *work, const c2d_run *run,
                      value_buffers *buffers)
{
    void *const *const terms = evaluate(work, run, buffers, NULL);
    const int64_t first_index =
        run->j + (takes_whole_planes(work->stage)
                      ? work->elements_before + row_start(&work->domain, run->i)
                      : 0);
    for (int k = 0; k < work->stage->reduction_count; k++)
        fold_of(work, k)->add_run(&accumulators[k], terms[k], (int)c2d_elements_in(run),
                                  first_index);
}

/* Columns [j, end) of row i. */
static void sweep(const stage_work *work, int64_t i, int64_t j, int64_t end, value_buffers *buffers,
                  c2d_accumulator *accumulators)
{
    const int64_t origin = work->domain.first +
                           (work->domain.structure ? row_start(&work->domain, i) : work->first_col);
    while (j < end) {
        const c2d_run run = {.i = i,
                             .j = work->first_col + j,
                             .count = c2d_min_i64(end - j, work->longest_run),
                             .position = origin + j,
                             .values = buffers->of_reduction,
                             .rows = 1,
                             .carried = buffers->carried,
                             .plane = work->plane,
                             .planes = 1};
        fold_into(accumulators, work, &run, buffers);
        j += run.count;
    }
}

int64_t c2d_row_with_element(const c2d_domain *domain, int64_t element)
{
    return domain->structure
               ? c2d_row_holding(domain->structure->starts, domain->rows, domain->first + element)
               : element / domain->cols;
}

static void fold_stretch(const stage_work *work, int64_t begin, int64_t end, value_buffers *buffers,
                         c2d_accumulator *accumulators)
{
    const c2d_domain *const domain = &work->domain;
    const int64_t last = begin < end ? c2d_row_with_element(domain, end - 1) : -1;
    for (int64_t i = begin < end ? c2d_row_with_element(domain, begin) : 0; i <= last;) {
        const int64_t start = row_start(domain, i);
        const c2d_run run = start >= begin ? whole_rows(work, i, last, buffers) : (c2d_run){0};
        if (run.rows > 0) {
            fold_into(accumulators, work, &run, buffers);
        } else {
            sweep(work, i, c2d_max_i64(begin - start, 0),
                  c2d_min_i64(row_start(domain, i + 1), end) - start, buffers, accumulators);
        }
        i += c2d_max_i64(run.rows, 1);
    }
}

static void run_elements(const stage_work *work, int64_t task, value_buffers *buffers)
{
    const int64_t skipped = work->first_row * work->domain.cols;
    const int64_t elements = c2d_domain_elements(work->domain);
    c2d_accumulator accumulators[C2D_MAX_REDUCTIONS];
    clear(work, accumulators);
    fold_stretch(work, skipped + c2d_share_start(task, work->tasks, elements),
                 skipped + c2d_share_start(task + 1, work->tasks, elements), buffers, accumulators);
    for (int k = 0; work->partials && k < work->stage->reduction_count; k++)
        *partial_at(work, task, k, 0) = accumulators[k];
}

static void reduce_long_row(const stage_work *work, int64_t i, int64_t length,
                            value_buffers *buffers)
{
    c2d_accumulator accumulators[C2D_MAX_REDUCTIONS];
    clear(work, accumulators);
    sweep(work, i, 0, length, buffers, accumulators);
    for (int k = 0; work->results && k < work->stage->reduction_count; k++)
        fold_of(work, k)->finish(&accumulators[k], length, work->results[k].data, i);
}

/* The first row of a task that takes whole rows. Jagged ones are shared by their values. */
static int64_t first_row_of(const stage_work *work, int64_t task)
{
    const c2d_domain *const domain = &work->domain;
    return domain->structure && task > 0 && task < work->tasks
               ? c2d_row_with_element(
                     domain, c2d_share_start(task, work->tasks, c2d_domain_elements(*domain)))
               : c2d_share_start(task, work->tasks, domain->rows);
}

/* Short rows are folded as the columns of their transpose, whose loops vectorise. */
static void finish_rows(const stage_work *work, void *const *terms, c2d_run run)
{
    const bool are_short = !run.starts && run.count > 1 && run.count <= LONGEST_TURNED_ROW &&
                           run.rows >= LONGEST_TURNED_ROW;
    for (int k = 0; work->results && k < work->stage->reduction_count; k++) {
        const c2d_cpu_fold *const fold = fold_of(work, k);
        if (!are_short) {
            fold->finish_rows(terms[k], run, work->results[k].data);
            continue;
        }
        uint64_t turned[C2D_FOLDED_AT_ONCE];
        c2d_accumulator parts[C2D_FOLDED_AT_ONCE / 2];
        const int64_t bytes = fold->term_bytes;
        c2d_gather(&(c2d_gathering){(char *)turned,
                                    run.rows * bytes,
                                    terms[k],
                                    {run.count, bytes, NULL},
                                    {run.rows, run.count * bytes, NULL},
                                    .bytes = bytes});
        fold->add_columns(parts, turned, run.rows,
                          (c2d_run){.count = run.rows, .rows = run.count, .planes = 1});
        fold->finish_columns(parts, run.rows, run.count, work->results[k].data, run.i);
    }
}

/* Whether any number of such lines, of so many terms each, can be folded where they lie. */
static bool needs_no_buffer(const stage_work *work, c2d_run run, int64_t terms)
{
    return work->bare && terms > LONGEST_TURNED_ROW &&
           lies_in_place(work->bare, &run, fold_of(work, 0)->term_bytes, false);
}

/* For row reductions, and for scans along the rows. */
static void reduce_rows(const stage_work *work, int64_t task, value_buffers *buffers)
{
    const int64_t end = first_row_of(work, task + 1);
    for (int64_t i = first_row_of(work, task); i < end;) {
        c2d_run run = whole_rows(work, i, end, buffers);
        if (run.rows == 0) {
            reduce_long_row(work, i++, run.count, buffers);
            continue;
        }
        if (!run.starts &&
            needs_no_buffer(work, (c2d_run){.count = run.count, .rows = end - i}, run.count))
            run.rows = end - i;
        finish_rows(work, evaluate(work, &run, buffers, NULL), run);
        i += run.rows;
    }
}

static void run_task(const void *argument, int64_t task)
{
    const stage_work *const work = argument;
    value_buffers buffers;
    share_out(&buffers, work);
    if (work->stage->axis == C2D_EACH_ROW || work->stage->scan_axis == C2D_EACH_ROW)
        reduce_rows(work, task, &buffers);
    else if (!work->results || takes_whole_planes(work->stage))
        run_elements(work, task, &buffers);
    else
        c2d_reduce_columns(work, task, &buffers);
}

static void run_task_with_sums(const void *argument, int64_t task)
{
    stage_work own = *(const stage_work *)argument;
    max_align_t args[c2d_words_of_arguments(own.op)];
    own.args = memcpy(args, own.args, own.op->args_bytes);
    c2d_enter_sums(own.sums, task, args);
    run_task(&own, task);
}

static void merge_layers(const stage_work *work, c2d_accumulator *totals)
{
    const int64_t values_per_result =
        takes_whole_planes(work->stage) ? c2d_domain_elements(work->domain) : work->domain.rows;
    for (int k = 0; k < work->stage->reduction_count; k++) {
        for (int64_t j = 0; j < layer_width(work); j++) {
            c2d_accumulator own;
            fold_of(work, k)->clear(&own, 1);
            c2d_accumulator *const total = totals ? &totals[k] : &own;
            for (int64_t layer = 0; layer < work->layers; layer++)
                fold_of(work, k)->merge(total, partial_at(work, layer, k, j));
            if (!totals)
                fold_of(work, k)->finish(total, values_per_result, work->results[k].data, j);
        }
    }
}

static stage_work plan_stage(const c2d_plane_work *plane)
{
    const c2d_stage *const stage = plane->stage;
    const void *const args = plane->args;
    const c2d_view *const results = (const c2d_view *)args + plane->op->operand_count;
    stage_work work = {.stage = stage,
                       .op = plane->op,
                       .args = args,
                       .domain = plane->domain,
                       .capacity = INT64_MAX,
                       .sums = plane->sums,
                       .layers = 1,
                       .elements_before = plane->elements_before,
                       .plane = plane->plane,
                       .first_row = plane->first_row,
                       .first_col = plane->first_col};
    work.tasks =
        c2d_tasks_for(stage->weight, (double)c2d_domain_elements(work.domain), plane->most_tasks);
    if (stage->reduction_count) {
        work.results = results + stage->first_reduction;
        work.capacity = C2D_FOLDED_AT_ONCE / stage->reduction_count;
        if (stage->is_bare)
            work.bare = (const c2d_view *)args + stage->bare_operand;
    }
    if (stage->buffering.elements)
        work.capacity = c2d_min_i64(work.capacity, stage->buffering.elements);
    work.longest_run =
        c2d_min_i64(work.capacity, stage->has_patch            ? C2D_SHORT_RUN
                                   : stage->buffering.elements ? stage->buffering.cols
                                                               : INT64_MAX);
    if (takes_whole_planes(stage))
        work.layers = work.tasks;
    else if (stage->axis == C2D_EACH_COLUMN)
        work.layers = c2d_max_i64(c2d_min_i64(work.tasks / c2d_max_i64(band_count(&work), 1),
                                              work.domain.rows / LEAST_LAYER_ROWS),
                                  1);
    return work;
}

static c2d_status run_in_plane(stage_work *work, c2d_accumulator *totals)
{
    if (work->tasks == 1 && !takes_whole_planes(work->stage)) {
        run_task(work, 0);
        return C2D_OK;
    }
    c2d_accumulator few[C2D_MAX_REDUCTIONS];
    const int64_t count = work->layers * work->stage->reduction_count * layer_width(work);
    work->partials = takes_whole_planes(work->stage) || work->layers > 1 ? few : NULL;
    if (work->partials && count > C2D_COUNT(few))
        C2D_TRY(c2d_host_alloc(&work->partials, count, sizeof *work->partials));
    c2d_run_tasks(work->sums ? run_task_with_sums : run_task, work, work->tasks);
    if (work->partials && work->results)
        merge_layers(work, totals);
    if (work->partials != few)
        free(work->partials);
    work->partials = NULL;
    return C2D_OK;
}

void c2d_run_stretch(const c2d_plane_work *plane, int64_t begin, int64_t end, void *carried)
{
    const stage_work work = plan_stage(plane);
    value_buffers buffers;
    buffers.carried = carried;
    fold_stretch(&work, begin, end, &buffers, NULL);
}

/* ---- Small planes, several to a run ---- */

static int64_t planes_in_a_run(const stage_work *work, int64_t count)
{
    const c2d_domain domain = work->domain;
    const bool may_span = work->stage->buffering.spans_planes && domain.rows > 0 &&
                          domain.cols > 0 && domain.cols <= work->longest_run &&
                          (work->stage->axis != C2D_EACH_COLUMN || has_short_columns(work));
    const int64_t fitting = may_span ? rows_that_fit(work, domain.cols) / domain.rows : 1;
    const c2d_run all = {.count = domain.cols, .rows = domain.rows, .planes = count};
    const int64_t terms = domain.rows * domain.cols;
    return may_span && work->stage->axis == C2D_EACH_PLANE && terms <= work->capacity &&
                   count > 1 && needs_no_buffer(work, all, terms)
               ? count
               : c2d_max_i64(fitting, 1);
}

static void reduce_planes(const stage_work *work, int64_t count, c2d_accumulator *totals)
{
    value_buffers buffers;
    share_out(&buffers, work);
    c2d_run run = {.count = work->domain.cols,
                   .values = buffers.of_reduction,
                   .rows = work->domain.rows,
                   .plane = work->plane,
                   .planes = count};
    if (work->stage->axis == C2D_EACH_COLUMN) {
        c2d_reduce_short_columns(work, run, &buffers);
    } else if (work->stage->axis == C2D_ALL) {
        fold_into(totals, work, &run, &buffers);
    } else {
        void *const *const terms = evaluate(work, &run, &buffers, NULL);
        const int64_t rows = work->stage->axis == C2D_EACH_ROW ? run.rows : 1;
        finish_rows(work, terms,
                    (c2d_run){.count = run.count * run.rows / rows, .rows = count * rows});
    }
}

c2d_status c2d_run_in_planes(const c2d_plane_work *first, int64_t count)
{
    const c2d_stage *const stage = first->stage;
    if (stage->order != C2D_ANY_ORDER || stage->scan_axis == C2D_EACH_COLUMN)
        return c2d_run_lines(first, count);
    if (c2d_goes_in_tiles(first))
        return c2d_run_in_tiles(first, count);
    stage_work work = plan_stage(first);
    const int64_t together = count > 1 ? planes_in_a_run(&work, count) : 1;
    for (const int64_t end = first->plane + count; work.plane < end; work.plane += together) {
        if (stage->enter)
            stage->enter(first->args, work.plane);
        if (together > 1)
            reduce_planes(&work, c2d_min_i64(together, end - work.plane), first->totals);
        else
            C2D_TRY(run_in_plane(&work, first->totals));
        work.elements_before += first->totals ? together * c2d_domain_elements(work.domain) : 0;
    }
    return C2D_OK;
}
