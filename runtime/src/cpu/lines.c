/* Each task has whole lines: some rows, or a band of columns that it takes row by row. */
#include "cpu/lines.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/threads.h"
#include "rows/structure.h"

enum {
    BAND_GRAIN = 256, /* columns, so that a run is worth its call and tasks share few cache lines */
    GAP_BYTES = 4096  /* between tasks' totals, or each would fetch ahead into the next one's */
};

typedef struct line_work {
    const c2d_stage *stage;
    c2d_domain domain;
    const void *args;
    int64_t share;      /* of the lines, for each task */
    char *totals;       /* of each column's scans */
    char *fresh_totals; /* what each share starts from */
} line_work;

/* Columns [begin, end) of row i, as far as it has them. */
static void run_row(const line_work *work, int64_t i, int64_t begin, int64_t end, char *totals)
{
    const int64_t *const starts = work->domain.structure ? work->domain.structure->starts : NULL;
    const int64_t longest_run = work->stage->has_patch ? C2D_SHORT_RUN : INT64_MAX;
    end = c2d_min_i64(end, starts ? starts[i + 1] - starts[i] : work->domain.cols);
    for (int64_t done = 0; done < end - begin;) {
        const int64_t count = c2d_min_i64(end - begin - done, longest_run);
        const int64_t j =
            work->stage->order == C2D_BACK_ALONG_J ? end - done - count : begin + done;
        work->stage->run(work->args,
                         (c2d_run){i, j, count, .position = (starts ? starts[i] : 0) + j, .rows = 1,
                                   .carried = totals});
        done += count;
    }
}

static void run_task(const void *argument, int64_t task)
{
    const line_work *const work = argument;
    const int64_t rows = work->domain.rows;
    const int64_t first = task * work->share;
    char *const totals = work->totals ? work->totals + task * GAP_BYTES : NULL;
    if (totals)
        memcpy(totals + (size_t)first * work->stage->totals_bytes, work->fresh_totals,
               (size_t)work->share * work->stage->totals_bytes);
    if (C2D_GOES_ALONG_J(work->stage->order)) {
        for (int64_t i = first; i < c2d_min_i64(first + work->share, rows); i++)
            run_row(work, i, 0, INT64_MAX, totals);
    } else if (work->totals && !work->domain.structure && !work->stage->has_patch) {
        const int64_t count = c2d_min_i64(work->domain.cols - first, work->share);
        work->stage->run(work->args,
                         (c2d_run){0, first, count, first, .rows = rows, .carried = totals});
    } else {
        for (int64_t turn = 0; turn < rows; turn++)
            run_row(work, work->stage->order == C2D_BACK_ALONG_I ? rows - 1 - turn : turn, first,
                    first + work->share, totals);
    }
}

static int64_t lines_of(const c2d_stage *stage, c2d_domain domain)
{
    return C2D_GOES_ALONG_J(stage->order) ? domain.rows
           : domain.structure             ? domain.structure->facts.counts.longest
                                          : domain.cols;
}

static int64_t grain_of(const c2d_stage *stage)
{
    return C2D_GOES_ALONG_J(stage->order) ? 1 : BAND_GRAIN;
}

int64_t c2d_line_shares(const c2d_stage *stage, c2d_domain domain)
{
    return c2d_ceil_div(lines_of(stage, domain), grain_of(stage));
}

c2d_status c2d_run_lines(const c2d_plane_work *first, int64_t planes)
{
    const c2d_stage *const stage = first->stage;
    const c2d_domain domain = first->domain;
    if (c2d_domain_elements(domain) == 0)
        return C2D_OK;
    const int64_t most_tasks =
        c2d_tasks_for(stage->weight, (double)c2d_domain_elements(domain), first->most_tasks);
    const int64_t lines = lines_of(stage, domain), grain = grain_of(stage);

    /* A scan does so little that the processor must be able to fetch ahead along a wide band. */
    const int64_t tasks =
        stage->scan_axis ? c2d_min_i64(most_tasks, c2d_thread_count()) : most_tasks;
    line_work work = {
        stage, domain, first->args,
        .share = c2d_min_i64(c2d_ceil_div(c2d_ceil_div(lines, tasks), grain) * grain, lines)};
    const int64_t count = c2d_ceil_div(lines, work.share);
    const size_t bytes = (size_t)work.share * stage->totals_bytes;
    if (bytes) {
        C2D_TRY(c2d_host_alloc(&work.fresh_totals, count + 1, bytes + GAP_BYTES));
        work.totals = work.fresh_totals + bytes;
    }
    for (size_t at = 0; at < bytes; at += stage->totals_bytes)
        memcpy(work.fresh_totals + at, stage->first_totals, stage->totals_bytes);
    for (int64_t plane = first->plane; plane < first->plane + planes; plane++) {
        if (stage->enter)
            stage->enter(first->args, plane);
        if (count == 1)
            run_task(&work, 0);
        else
            c2d_run_tasks(run_task, &work, count);
    }
    free(work.fresh_totals);
    return C2D_OK;
}
