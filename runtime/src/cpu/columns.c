#include "cpu/columns.h"

/* Rows [run.i, end) of a band. Each reduction has `capacity` of the parts. */
static void add_to_parts(const stage_work *work, c2d_run run, int64_t end, c2d_accumulator *parts,
                         value_buffers *buffers)
{
    const int64_t most_rows = work->bare && run.planes == 1 ? end : rows_that_fit(work, run.count);
    for (int64_t done = 0; run.i < end; run.i += run.rows, done += run.rows) {
        run.rows = c2d_min_i64(end - run.i, most_rows);
        run.rows_done = 0;
        int64_t step = 0;
        void *const *const terms = evaluate(work, &run, buffers, &step);
        run.rows_done = done;
        for (int k = 0; k < work->stage->reduction_count; k++)
            fold_of(work, k)->add_columns(parts + k * work->capacity, terms[k], step, run);
    }
}

void c2d_reduce_short_columns(const stage_work *work, c2d_run run, value_buffers *buffers)
{
    c2d_accumulator parts[C2D_FOLDED_AT_ONCE];
    add_to_parts(work, run, work->domain.rows, parts, buffers);
    for (int k = 0; k < work->stage->reduction_count; k++)
        fold_of(work, k)->finish_columns(parts + k * work->capacity, run.planes * run.count,
                                         work->domain.rows, work->results[k].data, run.j);
}

static void reduce_band(const stage_work *work, int64_t band, int64_t layer, value_buffers *buffers)
{
    const int64_t j = band * band_width(work);
    const int64_t count = c2d_min_i64(work->domain.cols - j, band_width(work));
    c2d_run run = {.i = c2d_share_start(layer, work->layers, work->domain.rows),
                   .j = j,
                   .count = count,
                   .position = j,
                   .values = buffers->of_reduction,
                   .plane = work->plane,
                   .planes = 1};
    if (has_short_columns(work)) {
        c2d_reduce_short_columns(work, run, buffers);
        return;
    }
    const int64_t end = c2d_share_start(layer + 1, work->layers, work->domain.rows);
    c2d_accumulator accumulators[C2D_FOLDED_AT_ONCE], parts[C2D_FOLDED_AT_ONCE];
    clear(work, accumulators, count);
    for (; run.i < end; run.i += C2D_ROWS_IN_A_PART) {
        add_to_parts(work, run, c2d_min_i64(run.i + C2D_ROWS_IN_A_PART, end), parts, buffers);
        for (int k = 0; k < work->stage->reduction_count; k++)
            fold_of(work, k)->carry_columns(&accumulators[k * count], parts + k * work->capacity,
                                            count);
    }
    for (int k = 0; k < work->stage->reduction_count; k++) {
        for (int64_t col = 0; col < count; col++) {
            if (work->partials)
                *partial_at(work, layer, k, j + col) = accumulators[k * count + col];
            else
                fold_of(work, k)->finish(&accumulators[k * count + col], work->domain.rows,
                                         work->results[k].data, j + col);
        }
    }
}

void c2d_reduce_columns(const stage_work *work, int64_t task, value_buffers *buffers)
{
    const int64_t bands = band_count(work);
    const int64_t end = c2d_share_start(task + 1, work->tasks, bands * work->layers);
    for (int64_t piece = c2d_share_start(task, work->tasks, bands * work->layers); piece < end;
         piece++)
        reduce_band(work, piece % bands, piece / bands, buffers);
}
