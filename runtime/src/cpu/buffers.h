/* Where a run's elements lie in an array, and their way into a buffer. */
#ifndef C2D_SRC_CPU_BUFFERS_H
#define C2D_SRC_CPU_BUFFERS_H

#include "base/gather.h"
#include "cuda2d/cpu/buffers.h"

/* An element is at src + lines[its line] + columns[its column]. */
typedef struct c2d_places {
    const char *src;
    c2d_trail lines, columns;
    int64_t bytes;
    intptr_t end; /* as that of a c2d_gathering */
} c2d_places;

/* The part of the run that a buffer of that variation is for. */
static inline c2d_run c2d_part_of(c2d_run run, c2d_variation variation)
{
    if (variation == C2D_BY_LINE)
        run.count = 1, run.starts = NULL;
    if (variation == C2D_BY_COLUMN)
        run.rows = run.planes = 1;
    run.is_turned &= variation == C2D_BY_ELEMENT;
    return run;
}

/* Of lines whose planes and rows are so far apart. It uses `table` if there is no one step. */
c2d_trail c2d_trail_of_lines(const c2d_run *run, int64_t plane_step, int64_t row_step,
                             int64_t *table);

void c2d_fill_buffer(const c2d_run *run, const c2d_places *places, void *room);
/* The same unless they are a buffer already. Returns that. */
const void *c2d_as_buffer(const c2d_run *run, const c2d_places *places, void *room);

#endif
