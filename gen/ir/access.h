/* Accesses, and the normal form of their indices.
 *
 * Every read and write of an array is an access, with an index for each dimension that it has.
 * However an index was spelt, it has the form
 *
 *     (scale * axis + offset) / divisor % modulus + base
 *
 * where the offset and the base are sums of terms. What cannot be taken apart is a term, so any
 * index at all has this form, at worst as one term. Schedules look at nothing else. */
#ifndef IR_ACCESS_H
#define IR_ACCESS_H

#include "ir/value.h"

typedef struct Term {
    int64_t factor;
    const Value *value; /* an int64 */
} Term;

/* It wraps as int64 does. No two terms have the same value. */
typedef struct Sum {
    int64_t constant;
    int count;
    const Term *terms;
} Sum;

typedef struct Index {
    Dimension axis; /* the index's own dimension, unless it has only the other one's axis */
    int64_t scale;  /* 0 if it has no axis */
    Sum offset;
    int64_t divisor, modulus; /* 1 and 0 if there are none */
    bool floors;              /* they act as >> and & do, and not as / and % */
    Sum base;                 /* empty unless there is a divisor or a modulus */
} Index;

typedef struct Access {
    const Array *array;
    Index indices[AXES]; /* lower/indices.c sets them */
    bool crosses_planes; /* its plane differs from element to element; see lower/planes.c */
    bool is_foreign, may_lack_planes; /* notes of that file */
    bool is_history;                  /* a recurrence reads what it stored for an earlier element */
    bool is_rare;                     /* few elements make this read of their own old value */
    bool has_its_col;                 /* the prelude, which makes the read, keeps that inside */
    bool is_inside;  /* in all dimensions, as a form of the part has found; see lower/forms.c */
    unsigned tested; /* in a strand, the bits of the dimensions in which it may be outside */
    bool is_kept;    /* in a strand, it reads the last slice of a kept target */
    bool is_near;    /* see stencil.h */
    /* The rest is for a nest, where every read without a tile crosses planes. */
    const struct NestTile
        *tile; /* its operands are then windows' offsets, or whole axes' counters */
    bool has_its_plane;
    /* A gather whose line goes straight along a dimension is in two halves. The first gives the
     * address of the line's first element. The second has that as an operand, and then the axis. */
    enum { WHOLE_READ, FINDS_ADDRESS, FOLLOWS_ADDRESS } half;
    Dimension along;
} Access;

Index normal_form(Arena *arena, const Value *index, Dimension dimension);

/* An expression for the form. */
const Value *spell_sum(Arena *arena, Sum sum);
const Value *spell_dividend(Arena *arena, const Index *index);
const Value *spell_index(Arena *arena, const Index *index);

bool same_index(const Index *a, const Index *b);
bool sum_varies_along(Sum sum, Dimension dimension);

/* As if nothing wrapped. */
Range range_of_sum(Sum sum);

/* Whether the index is at least 0 before it is divided, for every element of a domain. */
bool dividend_is_natural(const Index *index);

static inline bool is_linear(const Index *index) { return index->divisor == 1 && !index->modulus; }

/* Whether the index is that axis plus any offset. */
static inline bool follows_axis(const Index *index, Dimension axis)
{
    return is_linear(index) && index->scale == 1 && index->axis == axis;
}

static inline bool is_bare_axis(const Index *index)
{
    return follows_axis(index, index->axis) && !index->offset.count && !index->offset.constant;
}

static inline bool is_constant_index(const Index *index)
{
    return is_linear(index) && !index->scale && !index->offset.count;
}

/* Whether each element of the domain accesses its own, or the one that is broadcast to it. */
bool is_own_element(const Access *access, Domain domain);
bool is_own_along(const Access *access, Domain domain, Dimension dimension);

bool is_within_fixed_size(const Value *index, const Size *size);

/* Whether a read of a rectangle can do without its border. */
bool stays_inside(const Value *read, Domain domain);

#endif
