/* Where an indexed `+=` gathers its reals. A target of 32 bits or fewer would round after each
 * addition, and at last stop growing. So the terms go to totals in float64, in scratch memory, and
 * each total is added to the target once, after the op.
 *
 * A target that is not much larger than the op has a total for each scalar. For any other the
 * totals are a hash table, whose size goes by the op's. A float32 bears a few additions well, so
 * there a scalar gets its total by a draw at each of them, and the rarely visited ones mostly need
 * none.
 *
 * A float32 target may also take all the terms itself, while a draw moves its sum on into the
 * total. The CPU does that wherever it has a hash table.
 *
 * On a GPU a small target's totals come in copies, or all blocks would queue at a few addresses. */
#ifndef C2D_ELEMENT_TOTALS_H
#define C2D_ELEMENT_TOTALS_H

#include "cuda2d/element/convert.h"
#include "cuda2d/element/unroll.h"

typedef struct c2d_totals {
    double *sums;
    uint64_t *tags; /* of a hash table: 1 + the number of each sum's scalar, or 0. Or else NULL. */
    int64_t count;  /* of a hash table, a power of two */
    int copies;     /* a power of two; each has `count` sums */
    char *target;   /* its scalar with the lowest address */
    c2d_type type;  /* of a scalar */
    uint32_t odds;  /* a draw succeeds if it has none of these bits */
    uint32_t draws; /* that the CPU has won */
    int wait;       /* additions until its next */
} c2d_totals;

enum { C2D_NEIGHBOURING_TOTALS = 32, C2D_SURE_DRAW = 0 };

C2D_FUNCTION uint64_t c2d_scramble(uint64_t bits)
{
    bits *= UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return bits ^ bits >> 32;
}

/* Returns the tag that is there in the end. */
C2D_FUNCTION uint64_t c2d_claim_tag(uint64_t *place, uint64_t tag)
{
#ifdef __CUDA_ARCH__
    const uint64_t earlier = atomicCAS((unsigned long long *)place, 0, tag);
    return earlier ? earlier : tag;
#else
    return *place = tag;
#endif
}

/* The total of the scalar at that number, or NULL if this addition goes straight to the target.
 * `chance` is any number that differs from one addition to the next. Neighbouring scalars get
 * neighbouring totals, so that a row's additions stay together. */
C2D_FUNCTION double *c2d_find_total(const c2d_totals *totals, int64_t scalar, unsigned block,
                                    uint64_t chance)
{
    enum { MOST_PROBES = 64 }; /* in a table that is at most half full */
    if (!totals->tags)
        return totals->sums + (block & (unsigned)(totals->copies - 1)) * totals->count + scalar;
    const uint64_t tag = (uint64_t)scalar + 1,
                   hash = c2d_scramble((uint64_t)scalar / C2D_NEIGHBOURING_TOTALS);
    uint64_t slot = hash + (uint64_t)scalar % C2D_NEIGHBOURING_TOTALS;
    C2D_DO_NOT_UNROLL
    for (int probe = 0; probe < MOST_PROBES; probe++, slot += (hash >> 32 | hash << 32) | 1) {
        slot &= (uint64_t)totals->count - 1;
        uint64_t owner = *(const volatile uint64_t *)(totals->tags + slot);
        if (!owner && c2d_scramble(chance) & totals->odds)
            return NULL;
        if (!owner)
            owner = c2d_claim_tag(totals->tags + slot, tag);
        if (owner == tag)
            return totals->sums + slot;
    }
    return NULL;
}

/* With one rounding. No other thread may be at that scalar. */
C2D_FUNCTION void c2d_add_to_scalar(const c2d_totals *totals, int64_t scalar, double term)
{
    if (totals->type == C2D_FLOAT32) {
        float *const single = (float *)totals->target + scalar;
        *single = (float)(*single + term);
        return;
    }
    uint16_t *const half = (uint16_t *)totals->target + scalar;
    *half = totals->type == C2D_FLOAT16
                ? c2d_f32_to_f16(c2d_f64_to_odd_f32(c2d_f16_to_f32(*half) + term))
                : c2d_f32_to_bf16(c2d_f64_to_odd_f32(c2d_bf16_to_f32(*half) + term));
}

/* On the CPU, with no draw. */
C2D_FUNCTION void c2d_add_surely(const c2d_totals *totals, int64_t scalar, double term)
{
    double *const total = c2d_find_total(totals, scalar, 0, C2D_SURE_DRAW);
    if (total)
        *total += term;
    else
        c2d_add_to_scalar(totals, scalar, term);
}

/* The CPU draws how long to wait, which takes less time than a draw at each addition. */
C2D_FUNCTION bool c2d_wins_draw(c2d_totals *totals)
{
    if (__builtin_expect(--totals->wait >= 0, true))
        return false;
    totals->wait = (int)(c2d_scramble(++totals->draws) & (2 * totals->odds + 1));
    return true;
}

/* On the CPU: *place += term. */
C2D_FUNCTION void c2d_add_to_total(c2d_totals *totals, void *place, size_t scalar_bytes,
                                   double term)
{
    if (scalar_bytes == sizeof(float) && totals->tags) {
        float *const single = (float *)place;
        *single = (float)(*single + term);
        if (!c2d_wins_draw(totals))
            return;
        term = *single;
        *single = -0.0f;
    }
    c2d_add_surely(totals, (int64_t)((size_t)((char *)place - totals->target) / scalar_bytes),
                   term);
}

/* Adding -0 changes no real, not even -0. */
C2D_FUNCTION void c2d_clear_total(const c2d_totals *totals, int64_t slot)
{
    for (int copy = 0; copy < totals->copies; copy++)
        totals->sums[copy * totals->count + slot] = -0.0;
    if (totals->tags)
        totals->tags[slot] = 0;
}

/* A scalar where nothing has landed is left alone, since it may be padding. */
C2D_FUNCTION void c2d_settle_total(const c2d_totals *totals, int64_t slot)
{
    double total = -0.0;
    C2D_UNROLL_BY(8)
    for (int copy = 0; copy < totals->copies; copy++)
        total += totals->sums[copy * totals->count + slot];
    if (c2d_bits_f64(total) != c2d_bits_f64(-0.0))
        c2d_add_to_scalar(totals, totals->tags ? (int64_t)totals->tags[slot] - 1 : slot, total);
}

#endif
