/* Indexed sums of whole rows, whose totals lie side by side unless they are a hash table. */
#include "cuda2d/cpu/loops.h"

#include "cuda2d/element/totals.h"

/* Neighbours have neighbouring totals, unless others have taken some of those first. */
C2D_FUNCTION double *find_neighbours(const c2d_totals *totals, int64_t first, int64_t count)
{
    double *const sums = c2d_find_total(totals, first, 0, C2D_SURE_DRAW);
    if (!sums || sums + count > totals->sums + totals->count)
        return NULL;
    const uint64_t *const tags = totals->tags + (sums - totals->sums);
    uint64_t strangers = 0;
    for (int64_t k = 0; k < count; k++)
        strangers |= tags[k] ^ (uint64_t)(first + k + 1);
    return strangers ? NULL : sums;
}

C2D_FUNCTION void add_through_table(const c2d_totals *totals, int64_t first, const float *terms,
                                    int64_t count)
{
    for (int64_t next = 0; count > 0; first += next, terms += next, count -= next) {
        next = c2d_min_i64(C2D_NEIGHBOURING_TOTALS - first % C2D_NEIGHBOURING_TOTALS, count);
        double *const sums = find_neighbours(totals, first, next);
        for (int64_t k = 0; sums && k < next; k++)
            sums[k] += terms[k];
        for (int64_t k = 0; !sums && k < next; k++)
            c2d_add_surely(totals, first + k, terms[k]);
    }
}

/* One draw stands for those of a whole line. */
C2D_FUNCTION void add_to_singles(c2d_totals *totals, int64_t first, const float *terms,
                                 int64_t count)
{
    float *const singles = (float *)totals->target + first;
    for (int64_t k = 0; k < count; k++)
        singles[k] += terms[k];
    if (!c2d_wins_draw(totals))
        return;
    for (int64_t done = 0, next = 0; done < count; done += next) {
        float moved[8 * C2D_NEIGHBOURING_TOTALS];
        next = c2d_min_i64(count - done, C2D_COUNT(moved));
        for (int64_t k = 0; k < next; k++)
            moved[k] = singles[done + k], singles[done + k] = -0.0f;
        add_through_table(totals, first + done, moved, next);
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
        if (totals->tags && totals->type == C2D_FLOAT32)
            add_to_singles(totals, first, terms, count);
        else if (totals->tags)
            add_through_table(totals, first, terms, count);
        else
            for (int64_t k = 0; k < count; k++)
                totals->sums[first + k] += terms[k];
    }
}

void c2d_add_lines(const c2d_run *run, const c2d_view *view, const int64_t *rows,
                   const float *terms)
{
    add_lines(run, view, rows, terms);
}
