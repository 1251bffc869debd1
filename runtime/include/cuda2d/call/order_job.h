/* What sorts, selections and quantiles have in common on both devices. A line is what gets ordered:
 * a row, a column, a plane or a whole array. */
#ifndef C2D_CALL_ORDER_JOB_H
#define C2D_CALL_ORDER_JOB_H

#include "cuda2d/call/ordering.h"
#include "cuda2d/element/keys.h"

/* ---- Lines ---- */

/* Lines are numbered through groups, such as planes, and then within each group. */
typedef struct c2d_line_layout {
    char *data; /* NULL if the ordering has no such array */
    int bytes;  /* of an element */
    int64_t group_step, line_step, step;
    const int64_t *starts; /* if there are any, group g lies starts[g] group steps on */
} c2d_line_layout;

typedef struct c2d_order_job {
    c2d_order_form form;
    c2d_key_form keys;
    c2d_line_layout arrays[C2D_ORDER_ROLES];
    int64_t lines, lines_in_group;
    int64_t length; /* of each line. If `span` is set, for each of the starts that it covers. */
    int64_t span;   /* how many of the keys' starts a line covers, or 0 if all have one length */
    int64_t
        packed_planes; /* if the lines are the rows of so many jagged planes, and at most `lines` */
    int64_t wanted;    /* of a line's first elements: K, or else INT64_MAX */
    int64_t longest, total; /* at most */
    c2d_extent extent;      /* of the keys' structure, if they have one */
} c2d_order_job;

typedef struct c2d_line {
    int64_t group, in_group;
    int64_t length; /* or -1 if there is no such line */
} c2d_line;

C2D_FUNCTION c2d_line c2d_line_at(const c2d_order_job *job, int64_t number)
{
    const int64_t *const starts = job->arrays[C2D_ORDER_KEYS].starts;
    const int64_t group = job->lines_in_group == job->lines ? 0
                          : job->lines_in_group == 1        ? number
                                                            : number / job->lines_in_group;
    const bool exists = number < job->lines &&
                        !(job->packed_planes && number >= starts[job->packed_planes] - starts[0]);
    const c2d_line line = {exists ? group : 0, exists ? number - group * job->lines_in_group : 0,
                           !exists     ? -1
                           : job->span ? job->length * (starts[group + job->span] - starts[group])
                                       : job->length};
    return line;
}

/* The address of one of the line's elements, in an array that the ordering has. */
C2D_FUNCTION char *c2d_in_line(const c2d_order_job *job, const c2d_line *line, c2d_order_role role,
                               int64_t position)
{
    const c2d_line_layout *const array = &job->arrays[role];
    const int64_t offset =
        (array->starts ? array->starts[line->group] : line->group) * array->group_step +
        line->in_group * array->line_step + position * array->step;
#ifndef __CUDA_ARCH__
    if (!array->data) /* since it is empty */
        return NULL;
#endif
    return array->data + offset;
}

/* ---- Results ---- */

C2D_FUNCTION void c2d_put_word(const c2d_order_job *job, const c2d_line *line, c2d_order_role role,
                               int64_t position, uint64_t word)
{
    const c2d_line_layout *const array = &job->arrays[role];
    if (array->data)
        c2d_store_word(c2d_in_line(job, line, role, position), array->bytes, word);
}

/* For the ranks that a line is too short for: the type's lowest value, and -1. */
C2D_FUNCTION void c2d_put_nothing(const c2d_order_job *job, const c2d_line *line, int64_t rank)
{
    const int64_t lowest = (INT64_MIN ^ job->keys.bias) | (job->keys.largest & job->keys.flips);
    c2d_put_word(job, line, C2D_ORDER_VALUES, rank, (uint64_t)lowest >> (64 - 8 * job->keys.bytes));
    c2d_put_word(job, line, C2D_ORDER_PLACES, rank, UINT64_MAX);
}

/* The ranks whose elements a quantile needs: the two around it, and the last, which may be NaN. */
enum { C2D_QUANTILE_RANKS = 3 };

typedef struct c2d_quantile {
    int64_t ranks[C2D_QUANTILE_RANKS];
    double weight; /* of the second */
} c2d_quantile;

/* The line must not be empty. */
C2D_FUNCTION c2d_quantile c2d_quantile_in(const c2d_order_job *job, const c2d_line *line)
{
    const double fraction = job->arrays[C2D_ORDER_FRACTIONS].data
                                ? *(const double *)c2d_in_line(job, line, C2D_ORDER_FRACTIONS, 0)
                                : 0.5;
    const int64_t last = line->length - 1;
    const double position = c2d_mul_f64(fraction > 1   ? 1
                                        : fraction > 0 ? fraction
                                                       : 0,
                                        (double)last);
    const int64_t below = c2d_min_i64((int64_t)position, last);
    const c2d_quantile quantile = {
        {below, below + (position > (double)below && below < last), last},
        fraction == fraction ? position - (double)below : fraction};
    return quantile;
}

/* As NumPy rounds it. `keys` are as c2d_number_of takes them, and an empty line needs none. Since
 * zeros are equal, neither is -0. */
C2D_FUNCTION void c2d_put_quantile(const c2d_order_job *job, const c2d_line *line, double weight,
                                   const int64_t *keys)
{
    double result = NAN;
    if (line->length && !isnan(weight) && !isnan(c2d_number_of(&job->keys, keys[2]))) {
        const double low = c2d_number_of(&job->keys, keys[0]) + 0.0;
        const double high = c2d_number_of(&job->keys, keys[1]) + 0.0;
        const bool is_median = !job->arrays[C2D_ORDER_FRACTIONS].data;
        result = low == high ? low
                 : is_median || isinf(high - low)
                     ? c2d_mul_f64(low, 1 - weight) + c2d_mul_f64(high, weight)
                 : weight < 0.5 ? low + c2d_mul_f64(high - low, weight)
                                : high - c2d_mul_f64(high - low, 1 - weight);
    }
    c2d_put_word(job, line, C2D_ORDER_VALUES, 0,
                 job->arrays[C2D_ORDER_VALUES].bytes == 4 ? c2d_bits_f32(c2d_f64_to_f32(result))
                                                          : c2d_bits_f64(result));
}

/* ---- On a GPU ---- */

/* A team of threads takes a piece of a line. Where lengths differ, warps sort the short lines, and
 * list the pieces of the others. */
typedef struct c2d_order_piece {
    int64_t line, number;
} c2d_order_piece;

typedef enum c2d_order_method {
    C2D_BY_SORTING,
    C2D_BY_SELECTION,
    C2D_BY_DIGITS,
    C2D_BY_RADIX
} c2d_order_method;

typedef struct c2d_order_plan {
    c2d_order_method method;
    int word_bytes;           /* of a sort; see thread/words.cuh */
    int lanes, merging_lanes; /* of a team that selects from a piece, or from the pieces' results */
    bool has_tags, are_columns, loads_quads, stores_quads, results_adjoin;
    int64_t span, kept;  /* of a piece: its elements, and the results that it leaves in a run */
    int64_t in_line;     /* at most */
    int64_t count;       /* at most */
    int64_t split_count; /* at most, of those whose line has others */
    char *runs[2];       /* in scratch memory, as the method needs them */
    /* The pieces of split lines are listed from the start, and the others from the end. Each kind
     * has a count. */
    c2d_order_piece *list;
    unsigned long long *listed;
    char *radix_room; /* CUB's own */
    size_t radix_bytes;
} c2d_order_plan;

/* A radix sort has keys in the first run, and tags in the second. Each run has two halves. */
C2D_FUNCTION int64_t c2d_half_of_radix_run(int64_t length) { return (length + 63) / 64 * 64; }

enum {
    C2D_SORTED_BYTES_OF_THREAD = 128,
    C2D_MOST_SELECTING_THREADS = 1024,
    C2D_MOST_THREADS_FOR_COMPUTED_KEYS = 512
};
#define C2D_MIXED_WORDS_OF_THREAD(word_bytes) ((word_bytes) == 16 ? 8 : 16)

/* For keys of so many bytes. A split line has a counter for each value of each digit, and two more.
 */
#define C2D_DIGIT_BITS(bytes) ((bytes) > 2 ? 11 : 8)
#define C2D_DIGITS(bytes) ((8 * (bytes)-1) / C2D_DIGIT_BITS(bytes) + 1)
#define C2D_DIGIT_COUNTERS(bytes) ((C2D_DIGITS(bytes) << C2D_DIGIT_BITS(bytes)) + 2)

/* A graph may run when a reserved structure has other rows than it was captured with. */
C2D_FUNCTION bool c2d_is_as_planned(const c2d_order_job *job)
{
    return !job->extent.latest || job->extent.latest->rows == job->extent.bounds.rows;
}

C2D_FUNCTION int64_t c2d_count_split_pieces(const c2d_order_plan *plan)
{
    return plan->list ? (int64_t)plan->listed[0] : plan->split_count;
}

C2D_FUNCTION int64_t c2d_count_pieces(const c2d_order_job *job, const c2d_order_plan *plan)
{
    return !c2d_is_as_planned(job) ? 0
           : plan->list            ? (int64_t)(plan->listed[0] + plan->listed[1])
                                   : plan->count;
}

C2D_FUNCTION c2d_order_piece c2d_piece_at(const c2d_order_plan *plan, int64_t index)
{
    if (plan->list) {
        const int64_t whole = index - c2d_count_split_pieces(plan);
        return plan->list[whole < 0 ? index : plan->count - 1 - whole];
    }
    const int64_t line = plan->in_line == 1 ? index : index / plan->in_line;
    const c2d_order_piece piece = {line, index - line * plan->in_line};
    return piece;
}

/* Blocks go on to further pieces. Most of those for a list may find none, so they are few. */
C2D_FUNCTION int64_t c2d_blocks_for_pieces(const c2d_order_plan *plan, int64_t wanted)
{
    return c2d_min_i64(wanted, plan->list ? 2048 : INT32_MAX);
}

#endif
