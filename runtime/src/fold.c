#include "cuda2d/cpu.h"

#include "fold.h"

enum { FEW_VALUES = 8 }; /* fewer are not worth setting up vector loops for */

typedef union widened {
    double reals[C2D_FOLDED_AT_ONCE];
    uint64_t integers[C2D_FOLDED_AT_ONCE];
} widened;

static bool is_real(const c2d_reduction *reduction) { return reduction->type >= C2D_FLOAT32; }

static bool is_signed(const c2d_reduction *reduction)
{
    return reduction->type >= C2D_INT8 && reduction->type <= C2D_INT64;
}

static bool is_sum(const c2d_reduction *reduction)
{
    return reduction->fold == C2D_SUM || reduction->fold == C2D_MEAN;
}

static bool seeks_greatest(const c2d_reduction *reduction)
{
    return reduction->fold == C2D_MAX || reduction->fold == C2D_ARGMAX;
}

static bool gives_index(const c2d_reduction *reduction)
{
    return reduction->fold == C2D_ARGMIN || reduction->fold == C2D_ARGMAX;
}

static uint64_t flipped_bit(const c2d_reduction *reduction)
{
    return is_signed(reduction) && !is_sum(reduction) ? UINT64_C(1) << 63 : 0;
}

c2d_type c2d_result_type(const c2d_reduction *reduction)
{
    if (gives_index(reduction))
        return C2D_INT64;
    return reduction->fold == C2D_MEAN && !is_real(reduction) ? C2D_FLOAT64 : reduction->type;
}

C2D_CPU_LOOP void widen(widened *wide, const c2d_reduction *reduction, const void *values,
                        int count)
{
    const uint64_t flip = flipped_bit(reduction);
#define WIDEN_INTEGERS(T)                                                                          \
    for (int k = 0; k < count; k++)                                                                \
        wide->integers[k] = (uint64_t)(int64_t)((const T *)values)[k] ^ flip;                      \
    break
    switch (reduction->type) {
    case C2D_FLOAT32:
        for (int k = 0; k < count; k++)
            wide->reals[k] = ((const float *)values)[k];
        break;
    case C2D_FLOAT64:
        memcpy(wide->reals, values, (size_t)count * sizeof(double));
        break;
    case C2D_INT8:
        WIDEN_INTEGERS(int8_t);
    case C2D_INT16:
        WIDEN_INTEGERS(int16_t);
    case C2D_INT32:
        WIDEN_INTEGERS(int32_t);
    case C2D_BOOL:
    case C2D_UINT8:
        WIDEN_INTEGERS(uint8_t);
    case C2D_UINT16:
        WIDEN_INTEGERS(uint16_t);
    case C2D_UINT32:
        WIDEN_INTEGERS(uint32_t);
    default:
        WIDEN_INTEGERS(uint64_t);
    }
}

/* Keeps what each addition rounds away, so the error does not grow with the count. */
static inline void add_real(c2d_accumulator *accumulator, double value)
{
    const double sum = accumulator->real + value;
    const double value_part = sum - accumulator->real;
    accumulator->lost += (accumulator->real - (sum - value_part)) + (value - value_part);
    accumulator->real = sum;
}

static inline void offer_real(c2d_accumulator *best, const c2d_reduction *reduction, double value,
                              int64_t index)
{
    const bool greatest = seeks_greatest(reduction);
    if (best->index < 0 || (greatest ? value > best->real : value < best->real) ||
        (isnan(value) && !isnan(best->real))) {
        best->real = value;
        best->index = index;
    } else if (value == 0 && best->real == 0) {
        best->real = greatest ? c2d_max_f64(best->real, value) : c2d_min_f64(best->real, value);
    }
}

static inline void offer_integer(c2d_accumulator *best, const c2d_reduction *reduction,
                                 uint64_t value, int64_t index)
{
    if (best->index < 0 ||
        (seeks_greatest(reduction) ? value > best->integer : value < best->integer)) {
        best->integer = value;
        best->index = index;
    }
}

static inline void fold_one(c2d_accumulator *accumulator, const c2d_reduction *reduction,
                            const widened *wide, int k, int64_t index)
{
    if (is_sum(reduction) && is_real(reduction))
        add_real(accumulator, wide->reals[k]);
    else if (is_sum(reduction))
        accumulator->carry +=
            __builtin_add_overflow(accumulator->integer, wide->integers[k], &accumulator->integer) -
            (is_signed(reduction) && (int64_t)wide->integers[k] < 0);
    else if (is_real(reduction))
        offer_real(accumulator, reduction, wide->reals[k], index);
    else
        offer_integer(accumulator, reduction, wide->integers[k], index);
}

/* Adds the later half of the rows to the earlier until `most` or fewer are left, and says how many.
 */
static inline int halve_rows(double *values, int rows, int width, int most)
{
    for (; rows > most; rows -= rows / 2)
        for (int k = 0; k < rows / 2 * width; k++)
            values[k] += values[(rows - rows / 2) * width + k];
    return rows;
}

static inline double sum_as_tree(double *values, int count)
{
    const int left = halve_rows(values, count, 1, FEW_VALUES);
    double sum = 0;
    for (int k = 0; k < left; k++)
        sum += values[k];
    return sum;
}

/* Finds the best value in loops that vectorise. Fails if there is a NaN or an infinity, or if the
 * best is a zero, whose sign the processor's own minimum and maximum ignore. */
static bool find_plain_best(const double *values, int count, bool greatest, double *best)
{
    const double sign = greatest ? 1 : -1;
    double bests[FEW_VALUES];
    double flaws[FEW_VALUES] = {0};
    for (int lane = 0; lane < FEW_VALUES; lane++)
        bests[lane] = -INFINITY;
    for (int done = 0; done < count; done += FEW_VALUES) {
        const double *const group = values + c2d_min_i32(done, count - FEW_VALUES);
        C2D_INDEPENDENT
        for (int lane = 0; lane < FEW_VALUES; lane++) {
            bests[lane] = sign * group[lane] > bests[lane] ? sign * group[lane] : bests[lane];
            flaws[lane] += 0 * group[lane];
        }
    }
    for (int lane = 1; lane < FEW_VALUES; lane++) {
        bests[0] = bests[lane] > bests[0] ? bests[lane] : bests[0];
        flaws[0] += flaws[lane];
    }
    *best = sign * bests[0];
    return flaws[0] == 0 && *best != 0;
}

/* Folds values [first, first + count), and may spoil them. */
static inline void fold_some(c2d_accumulator *accumulator, const c2d_reduction *reduction,
                             widened *wide, int first, int count, int64_t first_index)
{
    double best;
    if (is_sum(reduction) && is_real(reduction)) {
        add_real(accumulator, sum_as_tree(wide->reals + first, count));
    } else if (is_real(reduction) && count >= FEW_VALUES &&
               find_plain_best(wide->reals + first, count, seeks_greatest(reduction), &best)) {
        int k = 0;
        while (gives_index(reduction) && wide->reals[first + k] != best)
            k++;
        offer_real(accumulator, reduction, best, first_index + k);
    } else {
        /* A copy, which the compiler can keep in registers. */
        c2d_accumulator own = *accumulator;
        for (int k = 0; k < count; k++)
            fold_one(&own, reduction, wide, first + k, first_index + k);
        *accumulator = own;
    }
}

void c2d_fold_run(c2d_accumulator *accumulator, const c2d_reduction *reduction, const void *values,
                  int count, int64_t first_index)
{
    widened wide;
    widen(&wide, reduction, values, count);
    fold_some(accumulator, reduction, &wide, 0, count, first_index);
}

void c2d_fold_columns(c2d_accumulator *accumulators, const c2d_reduction *reduction,
                      const void *values, c2d_run run)
{
    const int count = (int)run.count;
    widened wide;
    widen(&wide, reduction, values, (int)run.rows * count);
    if (is_sum(reduction) && is_real(reduction)) {
        halve_rows(wide.reals, (int)run.rows, count, 1);
        for (int k = 0; k < count; k++)
            add_real(&accumulators[k], wide.reals[k]);
        return;
    }
    for (int row = 0; row < run.rows; row++)
        for (int k = 0; k < count; k++)
            fold_one(&accumulators[k], reduction, &wide, row * count + k, run.i + row);
}

/* Once a sum has left the finite numbers, what was lost means nothing. */
static double real_total(const c2d_accumulator *accumulator)
{
    return isfinite(accumulator->lost) ? accumulator->real + accumulator->lost : accumulator->real;
}

void c2d_fold_merge(c2d_accumulator *accumulator, const c2d_reduction *reduction,
                    const c2d_accumulator *later)
{
    if (!is_sum(reduction) && later->index < 0)
        return;
    widened wide;
    if (is_real(reduction))
        wide.reals[0] = is_sum(reduction) ? real_total(later) : later->real;
    else
        wide.integers[0] = later->integer;
    accumulator->carry += later->carry + (is_signed(reduction) && (int64_t)later->integer < 0);
    fold_one(accumulator, reduction, &wide, 0, later->index);
}

static inline double real_result(const c2d_accumulator *accumulator, const c2d_reduction *reduction,
                                 int64_t count)
{
    if (!is_sum(reduction) && accumulator->index < 0)
        return seeks_greatest(reduction) ? -INFINITY : INFINITY;
    if (!is_sum(reduction))
        return accumulator->real;
    __extension__ const __int128 whole =
        accumulator->carry * ((__int128)1 << 64) + accumulator->integer;
    const double total = is_real(reduction) ? real_total(accumulator) : (double)whole;
    return reduction->fold == C2D_SUM ? total : count ? total / (double)count : NAN;
}

static uint64_t integer_result(const c2d_accumulator *accumulator, const c2d_reduction *reduction)
{
    if (gives_index(reduction))
        return (uint64_t)accumulator->index;
    if (is_sum(reduction) || accumulator->index >= 0)
        return accumulator->integer ^ flipped_bit(reduction);
    const int bits = reduction->type == C2D_BOOL ? 1 : 8 * (int)c2d_type_size(reduction->type);
    const uint64_t highest = c2d_shr_u64(UINT64_MAX, (uint64_t)(64 - bits) + is_signed(reduction));
    return !seeks_greatest(reduction) ? highest : is_signed(reduction) ? ~highest : 0;
}

static inline void write_result(const c2d_accumulator *accumulator, const c2d_reduction *reduction,
                                int64_t count, void *results, int64_t position)
{
    const c2d_type type = c2d_result_type(reduction);
    if (type == C2D_FLOAT32)
        ((float *)results)[position] = (float)real_result(accumulator, reduction, count);
    else if (type == C2D_FLOAT64)
        ((double *)results)[position] = real_result(accumulator, reduction, count);
    else if (c2d_type_size(type) == 1)
        ((uint8_t *)results)[position] = (uint8_t)integer_result(accumulator, reduction);
    else if (c2d_type_size(type) == 2)
        ((uint16_t *)results)[position] = (uint16_t)integer_result(accumulator, reduction);
    else if (c2d_type_size(type) == 4)
        ((uint32_t *)results)[position] = (uint32_t)integer_result(accumulator, reduction);
    else
        ((uint64_t *)results)[position] = integer_result(accumulator, reduction);
}

void c2d_fold_finish(const c2d_accumulator *accumulator, const c2d_reduction *reduction,
                     int64_t count, void *results, int64_t position)
{
    write_result(accumulator, reduction, count, results, position);
}

void c2d_fold_rows(const c2d_reduction *reduction, const void *values, c2d_run run, void *results)
{
    widened wide;
    widen(&wide, reduction, values, (int)c2d_run_elements(&run));
    const c2d_reduction own = *reduction; /* which no store can change, so its tests are hoisted */
    do {
        c2d_accumulator accumulator = C2D_EMPTY_ACCUMULATOR;
        fold_some(&accumulator, &own, &wide, (int)run.elements_done, (int)run.count, 0);
        write_result(&accumulator, &own, run.count, results, run.i);
    } while (c2d_next_row(&run));
}
