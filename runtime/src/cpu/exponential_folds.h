/* The loops of fold.c for C2D_SUM_EXP. An accumulator's index says only whether it has values. */

static c2d_exponentials exponentials_in(const c2d_accumulator *from)
{
    return from->index == C2D_NO_INDEX ? c2d_no_exponentials() : from->exponentials;
}

static void merge_exponentials(c2d_accumulator *into, c2d_fold fold, const c2d_accumulator *later)
{
    (void)fold;
    into->exponentials = c2d_merge_exponentials(exponentials_in(into), exponentials_in(later));
    into->index = 0;
}

static void finish_exponentials(const c2d_accumulator *from, const c2d_reduction *reduction,
                                int64_t count, void *results, int64_t position)
{
    (void)reduction;
    ((float *)results)[position] = c2d_total_of_exponentials(exponentials_in(from), count);
}

C2D_WIDE_CPU_LOOP void fold_exponentials(c2d_accumulator *into, c2d_fold fold, const void *values,
                                         int count, int64_t first_index)
{
    if (count == 0)
        return;
    const float *const exponents = values;
    const float top =
        c2d_fmax_f32(extreme_of_f32(true, exponents, count), exponentials_in(into).top);
    float powers[C2D_FOLDED_AT_ONCE];
    for (int k = 0; k < count; k++)
        powers[k] = expf(exponents[k] - top);
    const c2d_accumulator run = {.exponentials = {top, (float)sum_of_f32(powers, count)},
                                 .index = first_index};
    merge_exponentials(into, fold, &run);
}

static void fold_rows_of_exponentials(const c2d_reduction *reduction, const void *values,
                                      c2d_run run, void *results)
{
    do {
        c2d_accumulator row = C2D_EMPTY_ACCUMULATOR;
        fold_exponentials(&row, reduction->fold, (const float *)values + run.elements_done,
                          (int)run.count, 0);
        finish_exponentials(&row, reduction, run.count, results, run.i);
    } while (c2d_next_row(&run));
}

static const typed_folds folds_of_exponentials = {.run = fold_exponentials,
                                                  .rows = fold_rows_of_exponentials,
                                                  .merge = merge_exponentials,
                                                  .finish = finish_exponentials};
