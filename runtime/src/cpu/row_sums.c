/* Indexed sums of whole rows, whose totals lie side by side unless they are a hash table. */
#include "cuda2d/cpu/loops.h"

#include "cuda2d/element/totals.h"

C2D_WIDE_CPU_LOOP void add_lines(const c2d_run *run, const c2d_view *view, const int64_t *rows,
                                 const float *terms)
{
    c2d_totals *const totals = view->totals;
    const int64_t count = run->count, bytes = (int64_t)c2d_type_size(totals->type);
    for (int64_t line = 0; line < run->rows; line++, terms += count) {
        if (!c2d_is_inside(rows[line], view->rows))
            continue;
        const char *const first = view->data + rows[line] * view->pitch + run->j * bytes;
        if (totals->tags) {
            for (int64_t k = 0; k < count; k++)
                c2d_add_to_total(totals, first + k * bytes, (size_t)bytes, terms[k]);
            continue;
        }
        double *const sums =
            totals->sums + ((first - totals->target) >> __builtin_ctzll((uint64_t)bytes));
        for (int64_t k = 0; k < count; k++)
            sums[k] += terms[k];
    }
}

void c2d_add_lines(const c2d_run *run, const c2d_view *view, const int64_t *rows,
                   const float *terms)
{
    add_lines(run, view, rows, terms);
}
