/* Indexed sums of whole rows, whose totals lie side by side unless they are a hash table. */
#include "cuda2d/cpu/loops.h"

#include "cuda2d/element/totals.h"

enum { SURE_DRAW = 0 };

/* Neighbours have neighbouring totals, unless others have taken some of those first. */
C2D_FUNCTION void add_neighbours(c2d_totals *totals, int64_t first, const float *terms,
                                 int64_t count)
{
    double *const sums = c2d_find_total(totals, first, 0, SURE_DRAW);
    const int64_t slot = sums ? sums - totals->sums : 0;
    uint64_t strangers = !sums || slot + count > totals->count;
    for (int64_t k = 0, end = strangers ? 0 : count; k < end; k++)
        strangers |= totals->tags[slot + k] ^ (uint64_t)(first + k + 1);
    if (sums && !strangers) {
        for (int64_t k = 0; k < count; k++)
            sums[k] += terms[k];
        return;
    }
    for (int64_t k = 0; k < count; k++) {
        double *const total = c2d_find_total(totals, first + k, 0, SURE_DRAW);
        if (total)
            *total += terms[k];
        else
            c2d_add_to_scalar(totals, first + k, terms[k]);
    }
}

/* The first scalar's draw stands for those of the others. */
C2D_FUNCTION void add_through_table(c2d_totals *totals, int64_t first, const float *terms,
                                    int64_t count)
{
    if (totals->type == C2D_FLOAT32 && !c2d_find_total(totals, first, 0, ++totals->draws)) {
        float *const singles = (float *)totals->target + first;
        for (int64_t k = 0; k < count; k++)
            singles[k] += terms[k];
        return;
    }
    for (int64_t done = 0, next = 0; done < count; done += next) {
        next = c2d_min_i64(C2D_NEIGHBOURING_TOTALS - (first + done) % C2D_NEIGHBOURING_TOTALS,
                           count - done);
        add_neighbours(totals, first + done, terms + done, next);
    }
}

C2D_WIDE_CPU_LOOP void add_lines(const c2d_run *run, const c2d_view *view, const int64_t *rows,
                                 const float *terms)
{
    c2d_totals *const totals = view->totals;
    const int64_t count = run->count, bytes = (int64_t)c2d_type_size(totals->type);
    for (int64_t line = 0; line < run->rows; line++, terms += count) {
        if (!c2d_is_inside(rows[line], view->rows))
            continue;
        const int64_t first =
            (view->data + rows[line] * view->pitch + run->j * bytes - totals->target) >>
            __builtin_ctzll((uint64_t)bytes);
        if (totals->tags) {
            add_through_table(totals, first, terms, count);
            continue;
        }
        double *const sums = totals->sums + first;
        for (int64_t k = 0; k < count; k++)
            sums[k] += terms[k];
    }
}

void c2d_add_lines(const c2d_run *run, const c2d_view *view, const int64_t *rows,
                   const float *terms)
{
    add_lines(run, view, rows, terms);
}
