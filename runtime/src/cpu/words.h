/* A line's elements as the signed words that networks.h sorts.
 *
 * A plain word is a plain key, as cuda2d/element/keys.h has it, after the reversal.
 *
 * A tagged word has 8 bytes. Its low bits, the tag, are the element's place in the line, and the
 * others are as many of a tied key's as fit. */
#ifndef C2D_SRC_CPU_WORDS_H
#define C2D_SRC_CPU_WORDS_H

#include "cuda2d/call/order_job.h"

typedef struct c2d_coding {
    c2d_key_form form;
    int word_bytes; /* of a plain word */
    int tag_bits;
    int64_t step; /* from one of the line's keys to the next */
} c2d_coding;

c2d_coding c2d_coding_of(const c2d_order_job *job);

/* Plain words, and the way back. That has no reversal. */
void c2d_encode(const c2d_coding *coding, const char *keys, int64_t count, void *words);
void c2d_decode(const c2d_coding *coding, const void *words, int64_t count, char *values,
                int64_t step);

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
