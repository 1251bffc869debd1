/* The CPU's loops for the folds of element/folds.h. A generated file defines those that it uses, as
 * in C2D_CPU_max(c2d_max_of_u8, uint8_t, i32), whose last argument is the suffix of the type in
 * which the terms compute. That gives a c2d_cpu_fold by that name. */
#ifndef C2D_CPU_FOLDS_H
#define C2D_CPU_FOLDS_H

#include "cuda2d/cpu/loops.h"
#include "cuda2d/element/folds.h"

#define C2D_FOLD_FUNCTIONS(Name, Term, Result, fields, start, of_one, merged, finish)              \
    typedef Result Name##_result;                                                                  \
    typedef struct __attribute__((may_alias)) {                                                    \
        C2D_UNWRAP fields                                                                          \
    } Name;                                                                                        \
    C2D_FUNCTION Name Name##_none(void) { return start; }                                          \
    C2D_FUNCTION Name Name##_of(Term value, int64_t index)                                         \
    {                                                                                              \
        (void)index;                                                                               \
        return of_one;                                                                             \
    }                                                                                              \
    C2D_FUNCTION Name Name##_merge(Name a, Name b) { return merged; }                              \
    C2D_FUNCTION Result Name##_finish(Name a, int64_t count)                                       \
    {                                                                                              \
        (void)count;                                                                               \
        return finish;                                                                             \
    }

enum { C2D_ROWS_AT_ONCE = 4 }; /* for each load and store of a column's part */

/* name##_part folds one run's terms into a `Part`, and name##_skip_rows may do a run's first rows
 * faster. A `Whole` may have more digits: name##_begin gives the part that goes on from one, and
 * name##_end takes that part back in. */
#define C2D_FOLD_LOOPS(name, Whole, Part, T, wants_order)                                          \
    static void name##_clear(c2d_accumulator *all, int64_t count)                                  \
    {                                                                                              \
        for (int64_t k = 0; k < count; k++)                                                        \
            *(Whole *)&all[k] = Whole##_none();                                                    \
    }                                                                                              \
    static void name##_merge(c2d_accumulator *into, const c2d_accumulator *later)                  \
    {                                                                                              \
        *(Whole *)into = Whole##_merge(*(Whole *)into, *(const Whole *)later);                     \
    }                                                                                              \
    static void name##_finish(const c2d_accumulator *from, int64_t count, void *results,           \
                              int64_t position)                                                    \
    {                                                                                              \
        ((Whole##_result *)results)[position] = Whole##_finish(*(const Whole *)from, count);       \
    }                                                                                              \
    C2D_WIDE_CPU_LOOP void name##_run(c2d_accumulator *into, const void *terms, int count,         \
                                      int64_t first_index)                                         \
    {                                                                                              \
        Whole *const whole = (Whole *)into;                                                        \
        *whole =                                                                                   \
            name##_end(*whole, Part##_merge(name##_begin(*whole),                                  \
                                            name##_part((const T *)terms, count, first_index)));   \
    }                                                                                              \
    C2D_WIDE_CPU_LOOP void name##_rows(const void *terms, c2d_run run, void *results)              \
    {                                                                                              \
        run = name##_skip_rows((const T *)terms, run, results);                                    \
        do {                                                                                       \
            const Part row = name##_part((const T *)terms + run.elements_done, (int)run.count, 0); \
            ((Part##_result *)results)[run.i] = Part##_finish(row, run.count);                     \
        } while (c2d_next_row(&run));                                                              \
    }                                                                                              \
    C2D_WIDE_CPU_LOOP void name##_columns(void *states, const void *given, int64_t step,           \
                                          c2d_run run)                                             \
    {                                                                                              \
        for (int64_t plane = 0; plane < run.planes; plane++) {                                     \
            Part *restrict const parts = (Part *)states + plane * run.count;                       \
            const T *restrict const terms = (const T *)given + plane * run.rows * step;            \
            for (int64_t k = 0; !run.rows_done && k < run.count; k++)                              \
                parts[k] = Part##_merge(Part##_none(), Part##_of(terms[k], run.i));                \
            int64_t row = !run.rows_done;                                                          \
            for (; row + C2D_ROWS_AT_ONCE <= run.rows; row += C2D_ROWS_AT_ONCE) {                  \
                for (int64_t k = 0; k < run.count; k++) {                                          \
                    Part part = parts[k];                                                          \
                    C2D_UNROLL                                                                     \
                    for (int next = 0; next < C2D_ROWS_AT_ONCE; next++)                            \
                        part = Part##_merge(                                                       \
                            part, Part##_of(terms[(row + next) * step + k], run.i + row + next));  \
                    parts[k] = part;                                                               \
                }                                                                                  \
            }                                                                                      \
            for (; row < run.rows; row++)                                                          \
                for (int64_t k = 0; k < run.count; k++)                                            \
                    parts[k] =                                                                     \
                        Part##_merge(parts[k], Part##_of(terms[row * step + k], run.i + row));     \
        }                                                                                          \
    }                                                                                              \
    static void name##_carry(c2d_accumulator *all, const void *parts, int64_t count)               \
    {                                                                                              \
        for (int64_t k = 0; k < count; k++) {                                                      \
            Whole *const whole = (Whole *)&all[k];                                                 \
            *whole =                                                                               \
                name##_end(*whole, Part##_merge(name##_begin(*whole), ((const Part *)parts)[k]));  \
        }                                                                                          \
    }                                                                                              \
    C2D_CPU_LOOP void name##_finish_parts(const void *restrict parts, int64_t count, int64_t rows, \
                                          void *restrict results, int64_t position)                \
    {                                                                                              \
        for (int64_t k = 0; k < count; k++)                                                        \
            ((Part##_result *)results)[position + k] =                                             \
                Part##_finish(((const Part *)parts)[k], rows);                                     \
    }                                                                                              \
    static const c2d_cpu_fold name = {                                                             \
        sizeof(T),      wants_order,  name##_clear,        name##_run,   name##_rows,              \
        name##_columns, name##_carry, name##_finish_parts, name##_merge, name##_finish}

#define C2D_SKIPS_NO_ROWS(name, T)                                                                 \
    C2D_FUNCTION c2d_run name##_skip_rows(const T *terms, c2d_run run, void *results)              \
    {                                                                                              \
        (void)terms, (void)results;                                                                \
        return run;                                                                                \
    }

/* For a fold whose state is the same for a run and for all. */
#define C2D_PLAIN_FOLD_LOOPS(name, T, wants_order)                                                 \
    C2D_FUNCTION name##_state name##_begin(name##_state whole) { return whole; }                   \
    C2D_FUNCTION name##_state name##_end(name##_state whole, name##_state part)                    \
    {                                                                                              \
        (void)whole;                                                                               \
        return part;                                                                               \
    }                                                                                              \
    C2D_SKIPS_NO_ROWS(name, T)                                                                     \
    C2D_FOLD_LOOPS(name, name##_state, name##_state, T, wants_order)

/* ---- Sums and products ---- */

enum { C2D_LANES = 16 }; /* terms that are folded side by side, so that the loops vectorise */

/* The last terms overlap those before them, which then count as none. The lanes merge as a tree. */
#define C2D_PART_BY_LANES(name, Part, T)                                                           \
    C2D_FUNCTION Part name##_part(const T *terms, int count, int64_t first_index)                  \
    {                                                                                              \
        Part all = Part##_none();                                                                  \
        if (count < C2D_LANES) {                                                                   \
            for (int k = 0; k < count; k++)                                                        \
                all = Part##_merge(all, Part##_of(terms[k], first_index + k));                     \
            return all;                                                                            \
        }                                                                                          \
        __typeof__(all.total) lanes[C2D_LANES];                                                    \
        const int whole = (count - 1) & -C2D_LANES, overlap = whole + C2D_LANES - count;           \
        C2D_ALL_VECTORS_AT_ONCE                                                                    \
        for (int lane = 0; lane < C2D_LANES; lane++) {                                             \
            const Part last = Part##_merge(all, Part##_of(terms[count - C2D_LANES + lane], 0));    \
            lanes[lane] = lane < overlap ? all.total : last.total;                                 \
        }                                                                                          \
        int done = 0;                                                                              \
        for (; done + 4 * C2D_LANES <= whole; done += 4 * C2D_LANES) {                             \
            C2D_ALL_VECTORS_AT_ONCE                                                                \
            for (int lane = 0; lane < C2D_LANES; lane++) {                                         \
                const T *const own = terms + done + lane;                                          \
                const Part four =                                                                  \
                    Part##_merge(Part##_merge(Part##_of(own[0], 0), Part##_of(own[C2D_LANES], 0)), \
                                 Part##_merge(Part##_of(own[2 * C2D_LANES], 0),                    \
                                              Part##_of(own[3 * C2D_LANES], 0)));                  \
                lanes[lane] = Part##_merge((Part){lanes[lane]}, four).total;                       \
            }                                                                                      \
        }                                                                                          \
        for (; done < whole; done += C2D_LANES) {                                                  \
            C2D_ALL_VECTORS_AT_ONCE                                                                \
            for (int lane = 0; lane < C2D_LANES; lane++)                                           \
                lanes[lane] =                                                                      \
                    Part##_merge((Part){lanes[lane]}, Part##_of(terms[done + lane], 0)).total;     \
        }                                                                                          \
        C2D_UNROLL                                                                                 \
        for (int half = C2D_LANES / 2; half > 0; half /= 2) {                                      \
            C2D_UNROLL                                                                             \
            for (int lane = 0; lane < half; lane++)                                                \
                lanes[lane] = Part##_merge((Part){lanes[lane]}, (Part){lanes[lane + half]}).total; \
        }                                                                                          \
        return (Part){lanes[0]};                                                                   \
    }

/* Adds up jagged rows of reals as trees, except the last few of a run. It reads up to C2D_LANES
 * terms too many, since a loop over just the last ones would end in a mispredicted branch. */
#define C2D_SKIPS_SHORT_SUMS(name, T, Bits)                                                        \
    C2D_FUNCTION c2d_run name##_skip_rows(const T *terms, c2d_run run, void *results)              \
    {                                                                                              \
        typedef T four __attribute__((vector_size(4 * sizeof(T)), aligned(sizeof(T)), may_alias)); \
        typedef Bits bits                                                                          \
            __attribute__((vector_size(sizeof(four)), aligned(sizeof(T)), may_alias));             \
        static const Bits masks[2 * C2D_LANES] = {-1, -1, -1, -1, -1, -1, -1, -1,                  \
                                                  -1, -1, -1, -1, -1, -1, -1, -1};                 \
        const int64_t end = run.starts ? run.starts[run.i + run.rows] - run.position : 0;          \
        while (run.starts && run.elements_done + run.count + C2D_LANES <= end) {                   \
            const T *const row = terms + run.elements_done;                                        \
            const int64_t whole = run.count & -C2D_LANES;                                          \
            four sums[C2D_LANES / 4];                                                              \
            C2D_UNROLL                                                                             \
            for (int k = 0; k < C2D_LANES / 4; k++)                                                \
                sums[k] = (four)(((const bits *)(row + whole))[k] &                                \
                                 ((const bits *)(masks + C2D_LANES - (run.count - whole)))[k]);    \
            for (int64_t done = 0; done < whole; done += C2D_LANES) {                              \
                C2D_UNROLL                                                                         \
                for (int k = 0; k < C2D_LANES / 4; k++)                                            \
                    sums[k] += ((const four *)(row + done))[k];                                    \
            }                                                                                      \
            const four sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);                            \
            const T total = (sum[0] + sum[2]) + (sum[1] + sum[3]);                                 \
            if (!c2d_isfinite_f64(total))                                                          \
                break;                                                                             \
            ((T *)results)[run.i] = name##_of_run_finish((name##_of_run){total}, run.count);       \
            c2d_next_row(&run);                                                                    \
        }                                                                                          \
        return run;                                                                                \
    }

/* By a term's suffix: the state for a run, and that for all runs. Those of reals have digits to
 * spare, so that the error hardly grows with the count. */
#define C2D_SUM_STATES(name, T, Total)                                                             \
    C2D_SUM_FOLD(C2D_FOLD_FUNCTIONS, name##_of_run, T, Total)                                      \
    C2D_SUM_FOLD(C2D_FOLD_FUNCTIONS, name##_state, T, Total)
#define C2D_SUMS_OF_i64(name)                                                                      \
    C2D_SUM_STATES(name, int64_t, int64_t) C2D_SKIPS_NO_ROWS(name, int64_t)
#define C2D_SUMS_OF_u64(name)                                                                      \
    C2D_SUM_STATES(name, uint64_t, uint64_t) C2D_SKIPS_NO_ROWS(name, uint64_t)
#define C2D_SUMS_OF_f32(name)                                                                      \
    C2D_SUM_STATES(name, float, double) C2D_SKIPS_SHORT_SUMS(name, float, int32_t)
#define C2D_SUMS_OF_f64(name)                                                                      \
    C2D_SUM_FOLD(C2D_FOLD_FUNCTIONS, name##_of_run, double, double)                                \
    C2D_CAREFUL_SUM_FOLD(C2D_FOLD_FUNCTIONS, name##_state, 1)                                      \
    C2D_SKIPS_SHORT_SUMS(name, double, int64_t)

#define C2D_MEAN_STATES(name, T, Total, Result)                                                    \
    C2D_MEAN_FOLD(C2D_FOLD_FUNCTIONS, name##_of_run, T, Total, Result)                             \
    C2D_MEAN_FOLD(C2D_FOLD_FUNCTIONS, name##_state, T, Total, Result)
#define C2D_MEANS_OF_i32(name)                                                                     \
    C2D_MEAN_STATES(name, int32_t, int64_t, double) C2D_SKIPS_NO_ROWS(name, int32_t)
#define C2D_MEANS_OF_i64(name)                                                                     \
    C2D_MEAN_STATES(name, int64_t, c2d_int128, double) C2D_SKIPS_NO_ROWS(name, int64_t)
#define C2D_MEANS_OF_u64(name)                                                                     \
    C2D_MEAN_STATES(name, uint64_t, c2d_int128, double) C2D_SKIPS_NO_ROWS(name, uint64_t)
#define C2D_MEANS_OF_f32(name)                                                                     \
    C2D_MEAN_STATES(name, float, double, float) C2D_SKIPS_SHORT_SUMS(name, float, int32_t)
#define C2D_MEANS_OF_f64(name)                                                                     \
    C2D_MEAN_FOLD(C2D_FOLD_FUNCTIONS, name##_of_run, double, double, double)                       \
    C2D_CAREFUL_SUM_FOLD(C2D_FOLD_FUNCTIONS, name##_state, count)                                  \
    C2D_SKIPS_SHORT_SUMS(name, double, int64_t)

/* A run of float32 is added as such, which takes half the time, unless that overflows. */
#define C2D_TOTAL_LOOPS(name, T)                                                                   \
    C2D_FUNCTION name##_of_run name##_begin(name##_state whole)                                    \
    {                                                                                              \
        (void)whole;                                                                               \
        return name##_of_run_none();                                                               \
    }                                                                                              \
    C2D_FUNCTION name##_state name##_end(name##_state whole, name##_of_run part)                   \
    {                                                                                              \
        return name##_state_merge(whole, (name##_state){.total = part.total});                     \
    }                                                                                              \
    C2D_SUM_FOLD(C2D_FOLD_FUNCTIONS, name##_narrow, T, T)                                          \
    C2D_PART_BY_LANES(name##_narrow, name##_narrow, T)                                             \
    C2D_PART_BY_LANES(name##_wide, name##_of_run, T)                                               \
    C2D_FUNCTION name##_of_run name##_part(const T *terms, int count, int64_t first_index)         \
    {                                                                                              \
        if (C2D_IS_REAL(T) && sizeof(T) < sizeof(name##_of_run)) {                                 \
            const T total = name##_narrow_part(terms, count, first_index).total;                   \
            if (c2d_isfinite_f32((float)total))                                                    \
                return (name##_of_run){total};                                                     \
        }                                                                                          \
        return name##_wide_part(terms, count, first_index);                                        \
    }                                                                                              \
    C2D_FOLD_LOOPS(name, name##_state, name##_of_run, T, false)

#define C2D_CPU_sum(name, T, suffix) C2D_SUMS_OF_##suffix(name) C2D_TOTAL_LOOPS(name, T)
#define C2D_CPU_mean(name, T, suffix) C2D_MEANS_OF_##suffix(name) C2D_TOTAL_LOOPS(name, T)

#define C2D_PRODUCTS_OF_INTEGERS(name, T, suffix)                                                  \
    C2D_PRODUCT_FOLD(C2D_FOLD_FUNCTIONS, name##_state, T) C2D_PART_BY_LANES(name, name##_state, T)

/* A lane's share of a run has too few fractions to underflow. */
#define C2D_PRODUCTS_OF_REALS(name, T, suffix)                                                     \
    C2D_SCALED_PRODUCT_FOLD(C2D_FOLD_FUNCTIONS, name##_state, T, suffix)                           \
    C2D_FUNCTION name##_state name##_part(const T *terms, int count, int64_t first_index)          \
    {                                                                                              \
        const int whole = count & -C2D_LANES;                                                      \
        name##_state all = name##_state_none();                                                    \
        T lanes[C2D_LANES];                                                                        \
        for (int lane = 0; lane < C2D_LANES; lane++)                                               \
            lanes[lane] = 1;                                                                       \
        for (int done = 0; done < whole; done += C2D_LANES) {                                      \
            C2D_ALL_VECTORS_AT_ONCE                                                                \
            for (int lane = 0; lane < C2D_LANES; lane++)                                           \
                lanes[lane] *= c2d_fraction_of_##suffix(terms[done + lane]);                       \
        }                                                                                          \
        for (int k = 0; k < whole; k++)                                                            \
            all.exponent += c2d_exponent_of_##suffix(terms[k]);                                    \
        for (int k = whole ? -C2D_LANES : 0; k < count - whole; k++)                               \
            all = name##_state_merge(                                                              \
                all,                                                                               \
                name##_state_of(k < 0 ? lanes[k + C2D_LANES] : terms[whole + k], first_index));    \
        return all;                                                                                \
    }

#define C2D_PRODUCTS_OF_i64 C2D_PRODUCTS_OF_INTEGERS
#define C2D_PRODUCTS_OF_u64 C2D_PRODUCTS_OF_INTEGERS
#define C2D_PRODUCTS_OF_f32 C2D_PRODUCTS_OF_REALS
#define C2D_PRODUCTS_OF_f64 C2D_PRODUCTS_OF_REALS
#define C2D_CPU_prod(name, T, suffix)                                                              \
    C2D_PRODUCTS_OF_##suffix(name, T, suffix) C2D_PLAIN_FOLD_LOOPS(name, T, false)

/* ---- Extremes ---- */

/* Reals go by their ranks, which are integers with the same order, since only integers' loops
 * vectorise well. NaNs rank beyond either end. Ranking a rank gives the bits back. */
C2D_FUNCTION int32_t c2d_ranked_32(int32_t bits) { return bits ^ (bits >> 31 & INT32_MAX); }
C2D_FUNCTION int64_t c2d_ranked_64(int64_t bits) { return bits ^ (bits >> 63 & INT64_MAX); }

#define C2D_RANK_OF(x)                                                                             \
    _Generic(x, float                                                                              \
             : c2d_ranked_32((int32_t)c2d_bits_f32((float)(x))), double                            \
             : c2d_ranked_64((int64_t)c2d_bits_f64((double)(x))), bool                             \
             : (uint8_t)(x), default                                                               \
             : (x))
#define C2D_OF_RANK(T, rank)                                                                       \
    (T) _Generic((T)0, float                                                                       \
                 : c2d_from_bits_f32((uint32_t)c2d_ranked_32((int32_t)(rank))), double             \
                 : c2d_from_bits_f64((uint64_t)c2d_ranked_64((int64_t)(rank))), default            \
                 : (rank))

/* The best of at least one term. */
#define C2D_BEST_BY_RANKS(name, T, suffix, greatest)                                               \
    C2D_FUNCTION T name##_best(const T *terms, int count)                                          \
    {                                                                                              \
        __typeof__(C2D_RANK_OF((T)0)) least = C2D_RANK_OF(terms[0]), most = least;                 \
        for (int k = 0; k < count; k++) {                                                          \
            const __typeof__(least) rank = C2D_RANK_OF(terms[k]);                                  \
            least = rank < least ? rank : least;                                                   \
            most = rank > most ? rank : most;                                                      \
        }                                                                                          \
        return (T)c2d_extreme_##suffix(greatest, C2D_OF_RANK(T, least), C2D_OF_RANK(T, most));     \
    }

#define C2D_CPU_EXTREME(name, T, suffix, greatest)                                                 \
    C2D_EXTREME_FOLD(C2D_FOLD_FUNCTIONS, name##_state, T, suffix, greatest)                        \
    C2D_BEST_BY_RANKS(name, T, suffix, greatest)                                                   \
    C2D_FUNCTION name##_state name##_part(const T *terms, int count, int64_t first_index)          \
    {                                                                                              \
        return count ? name##_state_of(name##_best(terms, count), first_index)                     \
                     : name##_state_none();                                                        \
    }                                                                                              \
    C2D_PLAIN_FOLD_LOOPS(name, T, false)

/* Finding the best term first, and then where it stands, spares comparing 64-bit indices. */
#define C2D_CPU_ARG_EXTREME(name, T, suffix, greatest)                                             \
    C2D_ARG_EXTREME_FOLD(C2D_FOLD_FUNCTIONS, name##_state, T, suffix, greatest)                    \
    C2D_BEST_BY_RANKS(name, T, suffix, greatest)                                                   \
    C2D_FUNCTION name##_state name##_part(const T *terms, int count, int64_t first_index)          \
    {                                                                                              \
        if (!count)                                                                                \
            return name##_state_none();                                                            \
        const T best = name##_best(terms, count);                                                  \
        int first = count;                                                                         \
        for (int k = 0; k < count; k++) {                                                          \
            const int place = c2d_beats_##suffix(greatest, best, terms[k]) ? count : k;            \
            first = place < first ? place : first;                                                 \
        }                                                                                          \
        return name##_state_of(best, first_index + first);                                         \
    }                                                                                              \
    C2D_PLAIN_FOLD_LOOPS(name, T, true)

#define C2D_CPU_min(name, T, suffix) C2D_CPU_EXTREME(name, T, suffix, false)
#define C2D_CPU_max(name, T, suffix) C2D_CPU_EXTREME(name, T, suffix, true)
#define C2D_CPU_argmin(name, T, suffix) C2D_CPU_ARG_EXTREME(name, T, suffix, false)
#define C2D_CPU_argmax(name, T, suffix) C2D_CPU_ARG_EXTREME(name, T, suffix, true)

/* ---- Exponentials ---- */

/* A run's terms share one `top`, so that their loop vectorises. */
#define C2D_CPU_sum_exp(name, T, suffix)                                                           \
    C2D_EXPONENTIALS_FOLD(C2D_FOLD_FUNCTIONS, name##_state)                                        \
    C2D_SUM_FOLD(C2D_FOLD_FUNCTIONS, name##_sum, float, double)                                    \
    C2D_PART_BY_LANES(name##_sum, name##_sum, float)                                               \
    C2D_BEST_BY_RANKS(name, float, f32, true)                                                      \
    C2D_FUNCTION name##_state name##_part(const float *terms, int count, int64_t first_index)      \
    {                                                                                              \
        float powers[C2D_FOLDED_AT_ONCE], top = c2d_no_exponentials().top;                         \
        top = count ? c2d_fmax_f32(name##_best(terms, count), top) : top;                          \
        for (int k = 0; k < count; k++)                                                            \
            powers[k] = expf(terms[k] - top);                                                      \
        return (name##_state){{top, (float)name##_sum_part(powers, count, first_index).total}};    \
    }                                                                                              \
    C2D_PLAIN_FOLD_LOOPS(name, float, false)

#endif
