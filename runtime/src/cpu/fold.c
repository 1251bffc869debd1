#include "cuda2d/cpu/loops.h"

#include "cpu/fold.h"

enum { LANES = 16 }; /* values that are folded side by side, so that the loops vectorise */

static inline bool is_sum(c2d_fold fold) { return fold == C2D_SUM || fold == C2D_MEAN; }
static inline bool seeks_greatest(c2d_fold fold) { return fold == C2D_MAX || fold == C2D_ARGMAX; }
static inline bool gives_index(c2d_fold fold) { return fold == C2D_ARGMIN || fold == C2D_ARGMAX; }
static inline bool is_real(c2d_type type) { return type >= C2D_FLOAT32; }

/* Keeps what each addition rounds away, so the error does not grow with the count. */
static inline void add_real(c2d_accumulator *into, double value)
{
    const double sum = into->sum + value;
    const double value_part = sum - into->sum;
    into->lost += (into->sum - (sum - value_part)) + (value - value_part);
    into->sum = sum;
}

static inline void add_integer(c2d_accumulator *into, c2d_int128 value) { into->total += value; }

#define ADD(into, value) _Generic(value, double : add_real, default : add_integer)(into, value)

/* Once a sum has left the finite numbers, what was lost means nothing. */
static inline double real_total(const c2d_accumulator *from)
{
    return isfinite(from->lost) ? from->sum + from->lost : from->sum;
}

static inline void write_integer(const c2d_reduction *reduction, uint64_t bits, void *results,
                                 int64_t position)
{
    const size_t bytes = c2d_type_size(reduction->result);
    if (bytes == sizeof bits)
        ((uint64_t *)results)[position] = bits;
    else /* CUDA's hosts are little-endian */
        memcpy((char *)results + (size_t)position * bytes, &bits, bytes);
}

/* A sum, a mean, an index, or an extreme of nothing. */
static inline void write_without_best(const c2d_accumulator *from, const c2d_reduction *reduction,
                                      int64_t count, void *results, int64_t position)
{
    const c2d_fold fold = reduction->fold;
    const c2d_type type = reduction->type;
    if (!is_real(reduction->result)) {
        const int bits = type == C2D_BOOL ? 1 : 8 * (int)c2d_type_size(type);
        const bool is_signed = type >= C2D_INT8 && type <= C2D_INT64;
        write_integer(reduction,
                      is_sum(fold) ? (uint64_t)from->total
                      : gives_index(fold)
                          ? (uint64_t)from->index
                          : c2d_worst_integer(seeks_greatest(fold), bits, is_signed),
                      results, position);
        return;
    }
    const double total = !is_sum(fold)   ? c2d_worst_real(seeks_greatest(fold))
                         : is_real(type) ? real_total(from)
                                         : (double)from->total;
    const double result = fold == C2D_MEAN ? C2D_MEAN_OF(double, total, count) : total;
    if (reduction->result == C2D_FLOAT32)
        ((float *)results)[position] = (float)result;
    else
        ((double *)results)[position] = result;
}

/* Turns a real's bits into an integer with the same order, or back. */
static inline int32_t ranked_32(int32_t bits) { return bits ^ (bits >> 31 & INT32_MAX); }
static inline int64_t ranked_64(int64_t bits) { return bits ^ (bits >> 63 & INT64_MAX); }

#define rank_of(x)                                                                                 \
    _Generic(x, float                                                                              \
             : ranked_32((int32_t)c2d_bits_f32((float)(x))), double                                \
             : ranked_64((int64_t)c2d_bits_f64((double)(x))), default                              \
             : (x))
#define of_rank(T, rank)                                                                           \
    _Generic((T)0, float                                                                           \
             : c2d_from_bits_f32((uint32_t)ranked_32((int32_t)(rank))), double                     \
             : c2d_from_bits_f64((uint64_t)ranked_64((int64_t)(rank))), default                    \
             : (rank))

typedef struct typed_folds {
    void (*run)(c2d_accumulator *, c2d_fold, const void *, int, int64_t);
    void (*rows)(const c2d_reduction *, const void *, c2d_run, void *);
    void (*columns)(c2d_accumulator *, c2d_fold, const void *, int64_t, c2d_run);
    void (*merge)(c2d_accumulator *, c2d_fold, const c2d_accumulator *);
    void (*finish)(const c2d_accumulator *, const c2d_reduction *, int64_t, void *, int64_t);
} typed_folds;

#define EIGHT(x) x, x, x, x, x, x, x, x
#define JOIN(name, suffix) PASTE(name, suffix)
#define PASTE(name, suffix) name##_##suffix

#define T int32_t
#define RANK T
#define SUFFIX i32
#define TOTAL int64_t
#include "cpu/typed_folds.h"

#define T uint32_t
#define RANK T
#define SUFFIX u32
#define TOTAL int64_t
#include "cpu/typed_folds.h"

#define T int64_t
#define RANK T
#define SUFFIX i64
#define TOTAL c2d_int128
#include "cpu/typed_folds.h"

#define T uint64_t
#define RANK T
#define SUFFIX u64
#define TOTAL c2d_int128
#include "cpu/typed_folds.h"

#define T float
#define RANK int32_t
#define SUFFIX f32
#define TOTAL double
#include "cpu/typed_folds.h"

#define T double
#define RANK int64_t
#define SUFFIX f64
#define TOTAL double
#include "cpu/typed_folds.h"

#include "cpu/exponential_folds.h"

#define T uint64_t
#define SUFFIX u64
#include "cpu/product_folds.h"
#define T float
#define SUFFIX f32
#include "cpu/product_folds.h"
#define T double
#define SUFFIX f64
#include "cpu/product_folds.h"

static const typed_folds *folds_of_type(c2d_type type)
{
    static const typed_folds *const wide[] = {[C2D_UINT32] = &folds_u32,
                                              [C2D_INT64] = &folds_i64,
                                              [C2D_UINT64] = &folds_u64,
                                              [C2D_FLOAT32] = &folds_f32,
                                              [C2D_FLOAT64] = &folds_f64};
    return wide[type] ? wide[type] : &folds_i32;
}

static const typed_folds *folds_for(const c2d_reduction *reduction)
{
    if (reduction->fold == C2D_PROD)
        return reduction->type == C2D_FLOAT32   ? &products_f32
               : reduction->type == C2D_FLOAT64 ? &products_f64
                                                : &products_u64;
    return reduction->fold == C2D_SUM_EXP ? &folds_of_exponentials : folds_of_type(reduction->type);
}

/* Narrow integers are folded as int32, in `room`. */
static const void *promoted(const c2d_reduction *reduction, const void *values, int64_t count,
                            int32_t *room)
{
    const c2d_type type = reduction->type;
    if (c2d_type_size(type) >= sizeof *room)
        return values;
    for (int64_t k = 0; k < count; k++)
        room[k] = type == C2D_INT8     ? ((const int8_t *)values)[k]
                  : type == C2D_INT16  ? ((const int16_t *)values)[k]
                  : type == C2D_UINT16 ? ((const uint16_t *)values)[k]
                                       : ((const uint8_t *)values)[k];
    return room;
}

void c2d_fold_run(c2d_accumulator *accumulator, const c2d_reduction *reduction, const void *values,
                  int count, int64_t first_index)
{
    int32_t room[C2D_FOLDED_AT_ONCE];
    folds_for(reduction)->run(accumulator, reduction->fold,
                              promoted(reduction, values, count, room), count, first_index);
}

void c2d_fold_rows(const c2d_reduction *reduction, const void *values, c2d_run run, void *results)
{
    int32_t room[C2D_FOLDED_AT_ONCE];
    values = promoted(reduction, values, c2d_run_elements(&run), room);
    folds_for(reduction)->rows(reduction, values, run, results);
}

void c2d_fold_columns(c2d_accumulator *accumulators, const c2d_reduction *reduction,
                      const void *values, int64_t step, c2d_run run)
{
    int32_t room[C2D_FOLDED_AT_ONCE];
    values = promoted(reduction, values, c2d_run_elements(&run), room);
    // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): C2D_SUM_EXP is never by columns
    folds_for(reduction)->columns(accumulators, reduction->fold, values, step, run);
}

void c2d_fold_merge(c2d_accumulator *accumulator, const c2d_reduction *reduction,
                    const c2d_accumulator *later)
{
    if (!is_sum(reduction->fold))
        folds_for(reduction)->merge(accumulator, reduction->fold, later);
    else if (is_real(reduction->type))
        add_real(accumulator, real_total(later));
    else
        add_integer(accumulator, later->total);
}

void c2d_fold_finish(const c2d_accumulator *accumulator, const c2d_reduction *reduction,
                     int64_t count, void *results, int64_t position)
{
    folds_for(reduction)->finish(accumulator, reduction, count, results, position);
}
