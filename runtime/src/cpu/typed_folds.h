/* The loops of fold.c for one type T, whose functions end in SUFFIX. Its sums are made in TOTAL,
 * and its order is that of RANK. fold.c includes this once for each type. */
#define TYPED(name) JOIN(name, SUFFIX)

static inline void TYPED(offer)(c2d_accumulator *best, c2d_fold fold, T value, int64_t index)
{
    const bool greatest = seeks_greatest(fold);
    if (best->index == C2D_NO_INDEX ||
        (gives_index(fold) && TYPED(c2d_wins)(greatest, value, index, best->SUFFIX, best->index))) {
        best->SUFFIX = value;
        best->index = index;
    } else if (!gives_index(fold)) {
        best->SUFFIX = TYPED(c2d_extreme)(greatest, best->SUFFIX, value);
    }
}

/* Of at least one value. Reals go by their ranks, since only integers' loops vectorise well. NaNs
 * rank beyond either end. */
C2D_FUNCTION T TYPED(extreme_of)(bool greatest, const T *values, int count)
{
    RANK least = rank_of(values[0]);
    RANK most = least;
    for (int k = 0; k < count; k++) {
        const RANK rank = rank_of(values[k]);
        least = rank < least ? rank : least;
        most = rank > most ? rank : most;
    }
    return TYPED(c2d_extreme)(greatest, of_rank(T, least), of_rank(T, most));
}

/* Where the best of the values first stands. */
C2D_FUNCTION int TYPED(place_of)(bool greatest, T best, const T *values, int count)
{
    int first = count;
    for (int k = 0; k < count; k++) {
        const int place = TYPED(c2d_beats)(greatest, best, values[k]) ? count : k;
        first = place < first ? place : first;
    }
    return first;
}

C2D_FUNCTION TOTAL TYPED(sum_of)(const T *values, int count)
{
    TOTAL sum = 0;
    int done = 0;
    if (count >= 2 * LANES) {
        TOTAL lanes[LANES] = {0};
        for (; done + LANES <= count; done += LANES)
            for (int lane = 0; lane < LANES; lane++)
                lanes[lane] += values[done + lane];
        for (int lane = 0; lane < LANES; lane++)
            sum += lanes[lane];
    }
    for (; done < count; done++)
        sum += values[done];
    return sum;
}

C2D_FUNCTION void TYPED(fold_some)(c2d_accumulator *into, c2d_fold fold, const T *values, int count,
                                   int64_t first_index)
{
    const bool greatest = seeks_greatest(fold);
    if (is_sum(fold)) {
        ADD(into, TYPED(sum_of)(values, count));
    } else if (count > 0) {
        const T best = TYPED(extreme_of)(greatest, values, count);
        /* Where it stands matters only if it is the best so far. */
        const bool is_sought =
            gives_index(fold) &&
            (into->index == C2D_NO_INDEX || TYPED(c2d_beats)(greatest, best, into->SUFFIX));
        const int k = !is_sought ? 0
                      : greatest ? TYPED(place_of)(true, best, values, count)
                                 : TYPED(place_of)(false, best, values, count);
        TYPED(offer)(into, fold, best, first_index + k);
    }
}

static inline void TYPED(finish)(const c2d_accumulator *from, const c2d_reduction *reduction,
                                 int64_t count, void *results, int64_t position)
{
    const bool has_best = from->index != C2D_NO_INDEX;
    if (is_sum(reduction->fold) || gives_index(reduction->fold) || !has_best)
        write_without_best(from, reduction, count, results, position);
    else if (c2d_type_size(reduction->result) == sizeof(T))
        ((T *)results)[position] = from->SUFFIX;
    else
        write_integer(reduction, (uint64_t)(int64_t)from->SUFFIX, results, position);
}

C2D_WIDE_CPU_LOOP void TYPED(fold_run)(c2d_accumulator *into, c2d_fold fold, const void *values,
                                       int count, int64_t first_index)
{
    TYPED(fold_some)(into, fold, values, count, first_index);
}

/* Adds as a tree, in T itself. It reads up to LANES values too many, since a loop over just the
 * last few would end in a mispredicted branch. */
C2D_FUNCTION T TYPED(overreading_sum_of)(const T *values, int64_t count)
{
    typedef T four __attribute__((vector_size(4 * sizeof(T)), aligned(sizeof(T)), may_alias));
    typedef RANK bits __attribute__((vector_size(sizeof(four)), aligned(sizeof(T)), may_alias));
    static const RANK masks[2 * LANES] = {EIGHT((RANK)-1), EIGHT((RANK)-1)};
    const int64_t whole = count & -LANES;
    four sums[LANES / 4];
    C2D_UNROLL
    for (int k = 0; k < LANES / 4; k++)
        sums[k] = (four)(((const bits *)(values + whole))[k] &
                         ((const bits *)(masks + LANES - (count - whole)))[k]);
    for (int64_t done = 0; done < whole; done += LANES) {
        C2D_UNROLL
        for (int k = 0; k < LANES / 4; k++)
            sums[k] += ((const four *)(values + done))[k];
    }
    const four sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

/* Sums a run's jagged rows of reals up to the last few, and returns the run of those. */
C2D_FUNCTION c2d_run TYPED(sum_jagged_rows)(const T *values, c2d_run run, T *results)
{
    const int64_t *const starts = run.starts;
    const int64_t first = run.position;
    const int64_t end = first + c2d_run_elements(&run);
    int64_t i = run.i;
    for (; starts[i + 1] + LANES <= end; i++)
        results[i] =
            TYPED(overreading_sum_of)(values + (starts[i] - first), starts[i + 1] - starts[i]);
    run.rows_done = i - run.i;
    run.elements_done = starts[i] - first;
    run.count = starts[i + 1] - starts[i];
    run.i = i;
    return run;
}

C2D_WIDE_CPU_LOOP void TYPED(fold_rows)(const c2d_reduction *reduction, const void *values,
                                        c2d_run run, void *results)
{
    const c2d_reduction own = *reduction; /* which no store can change, so its tests are hoisted */
    if (run.starts && own.fold == C2D_SUM && is_real(own.type))
        run = TYPED(sum_jagged_rows)(values, run, results);
    do {
        c2d_accumulator row = C2D_EMPTY_ACCUMULATOR;
        TYPED(fold_some)(&row, own.fold, (const T *)values + run.elements_done, (int)run.count, 0);
        TYPED(finish)(&row, &own, run.count, results, run.i);
    } while (c2d_next_row(&run));
}

C2D_WIDE_CPU_LOOP void TYPED(fold_columns)(c2d_accumulator *columns, c2d_fold fold,
                                           const void *values, int64_t step, c2d_run run)
{
    const T *const rows = values;
    if (!is_sum(fold)) {
        for (int64_t row = 0; row < run.rows; row++)
            for (int64_t k = 0; k < run.count; k++)
                TYPED(offer)(&columns[k], fold, rows[row * step + k], run.i + row);
        return;
    }
    TOTAL sums[C2D_FOLDED_AT_ONCE];
    for (int64_t k = 0; k < run.count; k++)
        sums[k] = rows[k];
    for (int64_t row = 1; row < run.rows; row++)
        for (int64_t k = 0; k < run.count; k++)
            sums[k] += rows[row * step + k];
    for (int64_t k = 0; k < run.count; k++) {
        if (_Generic((T)0, float
                     : true, default
                     : false)) /* a double has digits to spare for these */
            columns[k].sum += (double)sums[k];
        else
            ADD(&columns[k], sums[k]);
    }
}

static void TYPED(merge)(c2d_accumulator *into, c2d_fold fold, const c2d_accumulator *later)
{
    if (later->index != C2D_NO_INDEX)
        TYPED(offer)(into, fold, later->SUFFIX, later->index);
}

static const typed_folds TYPED(folds) = {TYPED(fold_run), TYPED(fold_rows), TYPED(fold_columns),
                                         TYPED(merge), TYPED(finish)};

#undef T
#undef SUFFIX
#undef TOTAL
#undef RANK
