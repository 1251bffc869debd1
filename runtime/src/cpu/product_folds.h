/* The loops of fold.c for products in one type T, whose functions end in SUFFIX. Signed integers
 * take the unsigned ones. fold.c includes this once for each type. */
#define TYPED(name) JOIN(name, SUFFIX)

static inline void TYPED(multiply)(c2d_accumulator *into, T value)
{
    into->SUFFIX = into->index == C2D_NO_INDEX ? value : into->SUFFIX * value;
    into->index = 0;
}

static void TYPED(multiply_run)(c2d_accumulator *into, c2d_fold fold, const void *values, int count,
                                int64_t first_index)
{
    (void)fold, (void)first_index;
    T product = 1;
    for (int k = 0; k < count; k++)
        product *= ((const T *)values)[k];
    TYPED(multiply)(into, product);
}

static void TYPED(finish_product)(const c2d_accumulator *from, const c2d_reduction *reduction,
                                  int64_t count, void *results, int64_t position)
{
    (void)reduction;
    ((T *)results)[position] = count ? from->SUFFIX : 1;
}

static void TYPED(multiply_rows)(const c2d_reduction *reduction, const void *values, c2d_run run,
                                 void *results)
{
    (void)reduction;
    do {
        T product = 1;
        for (int64_t k = 0; k < run.count; k++)
            product *= ((const T *)values)[run.elements_done + k];
        ((T *)results)[run.i] = product;
    } while (c2d_next_row(&run));
}

static void TYPED(multiply_columns)(c2d_accumulator *columns, c2d_fold fold, const void *values,
                                    int64_t step, c2d_run run)
{
    (void)fold;
    for (int64_t row = 0; row < run.rows; row++)
        for (int64_t k = 0; k < run.count; k++)
            TYPED(multiply)(&columns[k], ((const T *)values)[row * step + k]);
}

static void TYPED(merge_products)(c2d_accumulator *into, c2d_fold fold,
                                  const c2d_accumulator *later)
{
    (void)fold;
    if (later->index != C2D_NO_INDEX)
        TYPED(multiply)(into, later->SUFFIX);
}

static const typed_folds TYPED(products) = {TYPED(multiply_run), TYPED(multiply_rows),
                                            TYPED(multiply_columns), TYPED(merge_products),
                                            TYPED(finish_product)};

#undef T
#undef SUFFIX
