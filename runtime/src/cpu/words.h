/* A line's elements as the signed words that networks.h sorts.
 *
 * A plain word has an element's bits at its top, changed so that it has the element's order. It has
 * 4 bytes unless the element has 8. All NaNs have one word, and that of -0 is -1.
 *
 * A tagged word has 8 bytes. Its low bits, the tag, are the element's place in the line, and the
 * others are as many of a plain word's as fit, with -0 as 0. */
#ifndef C2D_SRC_CPU_WORDS_H
#define C2D_SRC_CPU_WORDS_H

#include "driver/ordering.h"

typedef struct c2d_coding {
    int bytes;      /* of an element */
    int word_bytes; /* of a plain word */
    int tag_bits;
    int64_t step; /* from one of the line's keys to the next */
    /* These are for plain words of 8 bytes, whose upper half serves those of 4. */
    int64_t largest, nan; /* magnitudes */
    int64_t flips;        /* the bits that count down in a negative element */
    int64_t bias;         /* flips the top bit of an unsigned one */
    int64_t reversal;
} c2d_coding;

c2d_coding c2d_coding_of(const c2d_order_job *job);

/* Plain words, and the way back. That has no reversal. */
void c2d_encode(const c2d_coding *coding, const char *keys, int64_t count, void *words);
void c2d_decode(const c2d_coding *coding, const void *words, int64_t count, char *values,
                int64_t step);

/* The element of one of them, as c2d_load_bits gives it. */
uint64_t c2d_bits_of_word(const c2d_coding *coding, const void *words, int64_t nth);

/* Gives the zeros among a line's sorted plain words the signs that they had, in their order. */
void c2d_restore_zeros(const c2d_coding *coding, const char *keys, int64_t count, void *words);

/* Which bits of a plain word a tagged one has: those of its distance from `base`, after the first
 * `skipped`. A line's elements are often so close that this leaves room for all that differ. */
typedef struct c2d_excerpt {
    int64_t base;
    int skipped;
} c2d_excerpt;

static inline c2d_excerpt c2d_from_the_top(void) { return (c2d_excerpt){INT64_MIN, 0}; }

c2d_excerpt c2d_encode_with_tags(const c2d_coding *coding, const char *keys, int64_t count,
                                 int64_t *words);
int64_t c2d_tagged_word(const c2d_coding *coding, const char *keys, int64_t place,
                        c2d_excerpt excerpt);

static inline int64_t c2d_tag_mask(const c2d_coding *coding)
{
    return (INT64_C(1) << coding->tag_bits) - 1;
}
static inline int64_t c2d_place_in(const c2d_coding *coding, int64_t word)
{
    return word & c2d_tag_mask(coding);
}

/* Writes the line's results for its first `count` tagged words. `spare` has room for as many. */
void c2d_put_tagged(const c2d_order_job *job, const c2d_coding *coding, const c2d_line *line,
                    const int64_t *words, int64_t count, uint64_t *spare);

#endif
