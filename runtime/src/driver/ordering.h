/* What sorts, selections and quantiles have in common on both devices.
 *
 * A line is what gets ordered: a row, a column, a plane or a whole array. Each of its elements
 * becomes an item, whose key orders as an unsigned integer, and whose tag says where it came from.
 * No two items of a line are equal, so any way to sort them keeps equal elements in order. */
#ifndef C2D_SRC_ORDERING_H
#define C2D_SRC_ORDERING_H

#include "cuda2d/call/ordering.h"

/* ---- Keys ---- */

#define C2D_TOP_BIT (UINT64_C(1) << 63)

/* An element's bits are kept at the top of 64, so that one set of rules serves all types. */
typedef struct c2d_key_form {
    c2d_type type;
    int bytes;
    bool is_real;
    uint64_t sign;     /* C2D_TOP_BIT, or 0 for an unsigned type */
    uint64_t largest;  /* of a real: the greatest magnitude that is no NaN. Or else 0. */
    uint64_t nan;      /* that stands for all of them */
    uint64_t reversal; /* all ones if the greatest comes first */
} c2d_key_form;

typedef struct c2d_item {
    uint64_t key;
    uint64_t tag; /* twice its place in the line, plus 1 for a -0, whose key is that of 0 */
} c2d_item;

C2D_FUNCTION uint64_t c2d_load_bits(const char *element, int bytes)
{
    return bytes == 4   ? (uint64_t) * (const uint32_t *)element << 32
           : bytes == 2 ? (uint64_t) * (const uint16_t *)element << 48
           : bytes == 1 ? (uint64_t) * (const uint8_t *)element << 56
                        : *(const uint64_t *)element;
}

/* Truncates, as a conversion of an integer does. */
C2D_FUNCTION void c2d_store_word(char *element, int bytes, uint64_t word)
{
    if (bytes == 4)
        *(uint32_t *)element = (uint32_t)word;
    else if (bytes == 8)
        *(uint64_t *)element = word;
    else if (bytes == 2)
        *(uint16_t *)element = (uint16_t)word;
    else
        *(uint8_t *)element = (uint8_t)word;
}

C2D_FUNCTION c2d_item c2d_item_of(const c2d_key_form *form, uint64_t bits, int64_t place)
{
    c2d_item item = {bits ^ form->sign, 2 * (uint64_t)place};
    if (form->is_real) {
        item.tag += bits == C2D_TOP_BIT;
        item.key = (bits & ~C2D_TOP_BIT) > form->largest ? form->nan | C2D_TOP_BIT
                   : bits > C2D_TOP_BIT                  ? ~bits
                                                         : bits | C2D_TOP_BIT;
    }
    item.key ^= form->reversal;
    return item;
}

/* The element's bits, at the bottom. */
C2D_FUNCTION uint64_t c2d_word_of(const c2d_key_form *form, c2d_item item)
{
    const uint64_t key = item.key ^ form->reversal;
    const uint64_t bits =
        form->is_real && key < C2D_TOP_BIT ? ~key : (key ^ form->sign) | item.tag << 63;
    return bits >> (64 - 8 * form->bytes);
}

C2D_FUNCTION double c2d_number_of(const c2d_key_form *form, c2d_item item)
{
    const uint64_t word = c2d_word_of(form, item);
    const int unused_bits = 64 - 8 * form->bytes;
    switch (form->type) {
    case C2D_FLOAT64:
        return c2d_from_bits_f64(word);
    case C2D_FLOAT32:
        return c2d_from_bits_f32((uint32_t)word);
    case C2D_FLOAT16:
        return c2d_f16_to_f32((uint16_t)word);
    case C2D_BFLOAT16:
        return c2d_bf16_to_f32((uint16_t)word);
    case C2D_FLOAT8_E4M3:
        return c2d_e4m3_to_f32((uint8_t)word);
    case C2D_FLOAT8_E5M2:
        return c2d_e5m2_to_f32((uint8_t)word);
    default:
        return form->sign ? (double)((int64_t)(word << unused_bits) >> unused_bits) : (double)word;
    }
}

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
    int64_t wanted;    /* of a line's first items: K, or else INT64_MAX */
    int64_t longest, total; /* at most */
    c2d_extent extent;      /* of the keys' structure, if they have one */
} c2d_order_job;

typedef struct c2d_line {
    char *arrays[C2D_ORDER_ROLES];
    int64_t length; /* or -1 if there is no such line */
} c2d_line;

C2D_FUNCTION c2d_line c2d_line_at(const c2d_order_job *job, int64_t number)
{
    const int64_t *const starts = job->arrays[C2D_ORDER_KEYS].starts;
    const int64_t group = job->lines_in_group == 1            ? number
                          : job->lines_in_group == job->lines ? 0
                                                              : number / job->lines_in_group;
    c2d_line line = {{NULL}, -1};
    if (number >= job->lines ||
        (job->packed_planes && number >= starts[job->packed_planes] - starts[0]))
        return line;
    line.length = job->length * (job->span ? starts[group + job->span] - starts[group] : 1);
    C2D_UNROLL
    for (int role = 0; role < C2D_ORDER_ROLES; role++) {
        const c2d_line_layout *const array = &job->arrays[role];
        if (array->data)
            line.arrays[role] = array->data +
                                (array->starts ? array->starts[group] : group) * array->group_step +
                                (number - group * job->lines_in_group) * array->line_step;
    }
    return line;
}

C2D_FUNCTION c2d_item c2d_item_at(const c2d_order_job *job, const c2d_line *line, int64_t place)
{
    const char *const element =
        line->arrays[C2D_ORDER_KEYS] + place * job->arrays[C2D_ORDER_KEYS].step;
    return c2d_item_of(&job->keys, c2d_load_bits(element, job->keys.bytes), place);
}

/* ---- Results ---- */

C2D_FUNCTION void c2d_put_word(const c2d_order_job *job, const c2d_line *line, c2d_order_role role,
                               int64_t position, uint64_t word)
{
    const c2d_line_layout *const array = &job->arrays[role];
    if (array->data)
        c2d_store_word(line->arrays[role] + position * array->step, array->bytes, word);
}

C2D_FUNCTION void c2d_put_item(const c2d_order_job *job, const c2d_line *line, int64_t rank,
                               c2d_item item)
{
    c2d_put_word(job, line, C2D_ORDER_VALUES, rank, c2d_word_of(&job->keys, item));
    c2d_put_word(job, line, C2D_ORDER_PLACES, rank, item.tag / 2);
    c2d_put_word(job, line, C2D_ORDER_RANKS, (int64_t)(item.tag / 2), (uint64_t)rank);
}

/* For the ranks that a line is too short for: the type's lowest value, and -1. */
C2D_FUNCTION void c2d_put_nothing(const c2d_order_job *job, const c2d_line *line, int64_t rank)
{
    c2d_put_word(job, line, C2D_ORDER_VALUES, rank,
                 (job->keys.sign | job->keys.largest) >> (64 - 8 * job->keys.bytes));
    c2d_put_word(job, line, C2D_ORDER_PLACES, rank, UINT64_MAX);
}

/* The ranks whose items a quantile needs: the two around it, and the last, which may be NaN. */
enum { C2D_QUANTILE_RANKS = 3 };

typedef struct c2d_quantile {
    int64_t ranks[C2D_QUANTILE_RANKS];
    double weight; /* of the second */
} c2d_quantile;

/* The line must not be empty. */
C2D_FUNCTION c2d_quantile c2d_quantile_in(const c2d_line *line)
{
    const char *const given = line->arrays[C2D_ORDER_FRACTIONS];
    const double fraction = given ? *(const double *)given : 0.5;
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

/* As NumPy rounds it. An empty line needs no `items`. */
C2D_FUNCTION void c2d_put_quantile(const c2d_order_job *job, const c2d_line *line, double weight,
                                   const c2d_item *items)
{
    double result = NAN;
    if (line->length && !isnan(weight) && !isnan(c2d_number_of(&job->keys, items[2]))) {
        const double low = c2d_number_of(&job->keys, items[0]);
        const double high = c2d_number_of(&job->keys, items[1]);
        const bool is_median = !line->arrays[C2D_ORDER_FRACTIONS];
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

/* A warp sorts lines that fit in its threads' items. A block sorts a piece of any longer line, and
 * leaves its first items as a run in scratch memory, if there are other pieces to merge with. */
typedef struct c2d_order_piece {
    int64_t line, number;
} c2d_order_piece;

typedef struct c2d_order_pieces {
    int item_bytes;      /* 8 where that holds key and tag */
    int64_t span, kept;  /* of a piece: its elements, and the items of its run */
    int64_t in_line;     /* at most */
    int64_t count;       /* at most; 0 if warps can take all lines */
    int64_t split_count; /* at most, of those whose line has others */
    char *runs[2];       /* which take turns */
    /* Where lengths differ, the warps list the pieces: those of split lines from the start, and the
     * others from the end. Each kind has a count. */
    c2d_order_piece *list;
    unsigned long long *listed;
} c2d_order_pieces;

enum { C2D_ITEM_BYTES_OF_THREAD = 128 };

#endif
