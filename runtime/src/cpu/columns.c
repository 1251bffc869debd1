#include "cpu/columns.h"

#include "base/powers.h"

/* Narrow rows are taken several abreast, as one wide row, so that they fill the vectors. */
enum {
    WIDE_ROW = 128,      /* terms, at most */
    FEWEST_WIDE_ROWS = 8 /* or else merging their columns at the end costs more than they save */
};

/* Rows [run.i, end) of a band, so many `abreast`. Each reduction has `capacity` of the parts. */
static void add_to_parts(const stage_work *work, c2d_run run, int64_t end, int64_t abreast,
                         c2d_accumulator *parts, value_buffers *buffers)
{
    const bool has_step = abreast == 1; /* rows that go abreast must lie back to back */
    run.rows = end - run.i;
    const bool is_in_place =
        work->bare && run.planes == 1 &&
        lies_in_place(work->bare, &run, fold_of(work, 0)->term_bytes, has_step);
    const int64_t most_rows =
        is_in_place ? end : rows_that_fit(work, run.count) / abreast * abreast;
    for (int64_t done = 0; run.i < end; run.i += run.rows, done += run.rows) {
        run.rows = c2d_min_i64(end - run.i, most_rows);
        c2d_run wide = run;
        wide.count *= abreast, wide.rows /= abreast, wide.rows_done = done;
        int64_t step = wide.count;
        void *const *const terms = evaluate(work, &run, buffers, has_step ? &step : NULL);
        for (int k = 0; k < work->stage->reduction_count; k++)
            fold_of(work, k)->add_columns(parts + k * work->capacity, terms[k], step, wide);
    }
}

void c2d_reduce_short_columns(const stage_work *work, c2d_run run, value_buffers *buffers)
{
    c2d_accumulator parts[C2D_FOLDED_AT_ONCE];
    add_to_parts(work, run, work->domain.rows, 1, parts, buffers);
    for (int k = 0; k < work->stage->reduction_count; k++)
        fold_of(work, k)->finish_columns(parts + k * work->capacity, run.planes * run.count,
                                         work->domain.rows, work->results[k].data, run.j);
}

/* A power of two, which leaves no part of a vector empty. */
static int64_t rows_abreast(const stage_work *work, int64_t count, int64_t rows)
{
    for (int k = 0; k < work->stage->reduction_count; k++)
        if (fold_of(work, k)->wants_order)
            return 1;
    const int64_t most = c2d_min_i64(c2d_min_i64(WIDE_ROW / count, rows / FEWEST_WIDE_ROWS),
                                     rows_that_fit(work, count));
    return c2d_power_of_2_in(most);
}

/* Each reduction has `capacity` of the accumulators. */
static void add_rows(const stage_work *work, c2d_run run, int64_t end, int64_t abreast,
                     c2d_accumulator *accumulators, value_buffers *buffers)
{
    c2d_accumulator parts[C2D_FOLDED_AT_ONCE];
    for (const int64_t rows = abreast * C2D_ROWS_IN_A_PART; run.i < end; run.i += rows) {
        add_to_parts(work, run, c2d_min_i64(run.i + rows, end), abreast, parts, buffers);
        for (int k = 0; k < work->stage->reduction_count; k++)
            fold_of(work, k)->carry_columns(accumulators + k * work->capacity,
                                            parts + k * work->capacity, abreast * run.count);
    }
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
    const int64_t abreast = rows_abreast(work, count, end - run.i);
    const int64_t first_left_over = end - (end - run.i) % abreast;
    c2d_accumulator accumulators[C2D_FOLDED_AT_ONCE];
    for (int k = 0; k < work->stage->reduction_count; k++)
        fold_of(work, k)->clear(accumulators + k * work->capacity, abreast * count);
    add_rows(work, run, first_left_over, abreast, accumulators, buffers);
    run.i = first_left_over;
    add_rows(work, run, end, 1, accumulators, buffers);
    for (int k = 0; k < work->stage->reduction_count; k++) {
        const c2d_cpu_fold *const fold = fold_of(work, k);
        c2d_accumulator *const own = accumulators + k * work->capacity;
        /* Backwards, so that each hands on what those after it have gathered. */
        for (int64_t col = (abreast - 1) * count - 1; col >= 0; col--)
            fold->merge(&own[col], &own[col + count]);
        for (int64_t col = 0; col < count; col++) {
            if (work->partials)
                *partial_at(work, layer, k, j + col) = own[col];
            else
                fold->finish(&own[col], work->domain.rows, work->results[k].data, j + col);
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
