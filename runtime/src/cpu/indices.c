/* Digits are counted, since dividing would take longer than the reads that they are for. */
#include "cuda2d/cpu/loops.h"

#include "base/types.h"
#include "cpu/indices.h"

/* The same digit with a divisor and a modulus above 0. */
static c2d_digit natural(c2d_digit digit)
{
    const bool is_zero = !digit.divisor || !digit.modulus;
    return (c2d_digit){
        digit.axis,
        is_zero             ? 0
        : digit.divisor < 0 ? c2d_neg_i64(digit.factor)
                            : digit.factor,
        is_zero ? 1 : (int64_t)c2d_min_u64(c2d_distance(digit.divisor, 0), C2D_LARGEST_SIZE),
        is_zero ? 1 : (int64_t)c2d_min_u64(c2d_distance(digit.modulus, 0), C2D_LARGEST_SIZE)};
}

typedef struct stretch {
    int64_t first, count;
} stretch;

static stretch stretch_of(const c2d_run *run, int axis)
{
    return axis == C2D_ALONG_COLS   ? (stretch){run->j, run->count}
           : axis == C2D_ALONG_ROWS ? (stretch){run->i, run->rows}
                                    : (stretch){run->plane, run->planes};
}

c2d_variation c2d_variation_of(const c2d_index *index)
{
    int variation = (index->by_plane || index->by_i || index->of_line ? C2D_BY_LINE : 0) |
                    (index->by_j || index->of_column ? C2D_BY_COLUMN : 0);
    for (int k = 0; k < index->digit_count; k++)
        variation |= index->digits[k].axis == C2D_ALONG_COLS ? C2D_BY_COLUMN : C2D_BY_LINE;
    return (c2d_variation)variation;
}

static void widen(c2d_bounds *bounds, int64_t factor, int64_t low, int64_t high)
{
    bounds->low += (c2d_i128)factor * (factor < 0 ? high : low);
    bounds->high += (c2d_i128)factor * (factor < 0 ? low : high);
}

c2d_bounds c2d_bounds_of(const c2d_run *run, const c2d_index *index)
{
    c2d_bounds bounds = {index->first, index->first};
    widen(&bounds, index->by_plane, run->plane, run->plane + run->planes - 1);
    widen(&bounds, index->by_i, run->i, run->i + run->rows - 1);
    widen(&bounds, index->by_j, run->j, run->j + run->count - 1);
    for (int k = 0; k < index->digit_count; k++) {
        const c2d_digit digit = natural(index->digits[k]);
        const stretch own = stretch_of(run, digit.axis);
        const int64_t low = own.first / digit.divisor,
                      high = (own.first + own.count - 1) / digit.divisor;
        const int64_t first = low % digit.modulus;
        const bool wraps = first + (high - low) >= digit.modulus;
        widen(&bounds, digit.factor, wraps ? 0 : first,
              wraps ? digit.modulus - 1 : first + (high - low));
    }
    return bounds;
}

/* ---- Parts ---- */

C2D_FUNCTION void add_ramp(int64_t *restrict parts, int64_t count, int64_t first, int64_t step)
{
    for (int64_t k = 0; k < count; k++, first = c2d_add_i64(first, step))
        parts[k] = c2d_add_i64(parts[k], first);
}

C2D_FUNCTION void add_multiples(int64_t *restrict parts, int64_t count, const int64_t *table,
                                int64_t scale)
{
    for (int64_t k = 0; table && k < count; k++)
        parts[k] = c2d_add_i64(parts[k], c2d_mul_i64(table[k], scale));
}

C2D_CPU_LOOP void add_digit(int64_t *restrict parts, stretch own, c2d_digit digit, int64_t scale)
{
    enum { SHORT_STRETCH = 8 };
    const int64_t step = c2d_mul_i64(digit.factor, scale);
    int64_t value = own.first / digit.divisor % digit.modulus, phase = own.first % digit.divisor;
    if ((digit.divisor == 1 ? digit.modulus : digit.divisor) < SHORT_STRETCH) {
        for (int64_t k = 0; k < own.count; k++) {
            parts[k] = c2d_add_i64(parts[k], c2d_mul_i64(value, step));
            value += ++phase == digit.divisor;
            phase = phase == digit.divisor ? 0 : phase;
            value = value == digit.modulus ? 0 : value;
        }
        return;
    }
    const bool counts = digit.divisor == 1;
    for (int64_t done = 0; done < own.count; phase = 0) {
        const int64_t count =
            c2d_min_i64(counts ? digit.modulus - value : digit.divisor - phase, own.count - done);
        add_ramp(parts + done, count, c2d_mul_i64(value, step), counts ? step : 0);
        done += count;
        value = counts || value + 1 == digit.modulus ? 0 : value + 1;
    }
}

C2D_CPU_LOOP void add_along(const c2d_run *run, const c2d_index *index, int axis, int64_t factor,
                            int64_t first, int64_t scale, int64_t *parts)
{
    const stretch own = stretch_of(run, axis);
    if (factor || first)
        add_ramp(parts, own.count,
                 c2d_mul_i64(c2d_add_i64(first, c2d_mul_i64(factor, own.first)), scale),
                 c2d_mul_i64(factor, scale));
    for (int k = 0; k < index->digit_count; k++)
        if (index->digits[k].axis == axis)
            add_digit(parts, own, natural(index->digits[k]), scale);
}

void c2d_add_column_parts(const c2d_run *run, const c2d_index *index, int64_t scale, int64_t *parts)
{
    add_along(run, index, C2D_ALONG_COLS, index->by_j, 0, scale, parts);
    add_multiples(parts, run->count, index->of_column, scale);
}

C2D_CPU_LOOP void add_both(int64_t *restrict parts, const int64_t *outer, int64_t outer_count,
                           const int64_t *inner, int64_t inner_count)
{
    for (int64_t k = 0; k < outer_count; k++, parts += inner_count)
        for (int64_t nth = 0; nth < inner_count; nth++)
            parts[nth] = c2d_add_i64(parts[nth], c2d_add_i64(outer[k], inner[nth]));
}

void c2d_add_line_parts(const c2d_run *run, const c2d_index *index, int64_t scale, int64_t *parts)
{
    int64_t of_planes[C2D_MOST_LINES], of_rows[C2D_MOST_LINES];
    memset(of_planes, 0, (size_t)run->planes * sizeof *of_planes);
    add_along(run, index, C2D_ALONG_PLANES, index->by_plane, index->first, scale, of_planes);
    if (run->planes == 1) {
        add_along(run, index, C2D_ALONG_ROWS, index->by_i, 0, scale, parts);
        if (of_planes[0])
            add_ramp(parts, run->rows, of_planes[0], 0);
    } else {
        memset(of_rows, 0, (size_t)run->rows * sizeof *of_rows);
        add_along(run, index, C2D_ALONG_ROWS, index->by_i, 0, scale, of_rows);
        if (run->planes_first || run->rows == 1)
            add_both(parts, of_rows, run->rows, of_planes, run->planes);
        else
            add_both(parts, of_planes, run->planes, of_rows, run->rows);
    }
    add_multiples(parts, c2d_lines_in(run), index->of_line, scale);
}
