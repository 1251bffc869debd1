/* A part's form for a chain (see chain.h): statements that run once for each cell of a brick.
 *
 * A read is near if it has the cell's own indices, plus small constants. Its operands are then
 * those offsets. A store to one row, column or element has become a store under a test of the
 * indices. */
#ifndef IR_STENCIL_H
#define IR_STENCIL_H

#include "ir/program.h"

/* Cells before an element and after it. */
typedef struct Rim {
    int low, high;
} Rim;

/* What the statements do with one array. */
typedef struct Touch {
    const Array *array;
    bool is_read_near, is_gathered;
    bool is_stored, is_covered; /* the second if all of its cells are */
    Rim rims[AXES];
    bool has_corners; /* a read has offsets along several axes */
} Touch;

typedef struct Stencil {
    Program *program; /* a copy of the part */
    Domain domain;    /* of its first target. Those of the others differ by constants at most. */
    Block prelude;    /* has the costly values that are the same for all cells */
    Block body;
    LIST(Touch) touches;
    int cost;       /* of a cell */
    bool is_linked; /* by some chain */
} Stencil;

static inline Touch *touch_of(const Stencil *stencil, const Array *array)
{
    FOR_EACH (Touch, touch, stencil->touches) {
        if (touch->array == array)
            return touch;
    }
    return NULL;
}

/* A size as another one plus a constant. */
typedef struct SplitSize {
    const Size *base;
    int excess;
} SplitSize;

static inline SplitSize split_size(const Size *size)
{
    enum { LARGEST_EXCESS = 2 };
    if (size->kind != SIZE_DERIVED || !is_one_of(size->derivation, "ADD SUB"))
        return (SplitSize){size, 0};
    const bool adds = equal(size->derivation, "ADD");
    const bool is_turned = adds && size->left->kind == SIZE_FIXED;
    const Size *const number = is_turned ? size->left : size->right;
    if (number->kind != SIZE_FIXED || number->value > LARGEST_EXCESS)
        return (SplitSize){size, 0};
    return (SplitSize){is_turned ? size->right : size->left,
                       (int)(adds ? number->value : -number->value)};
}

/* Whether two domains differ only by small constants, as those of a staggered grid do. */
static inline bool are_one_grid(Domain a, Domain b)
{
    bool are = true;
    FOR_EACH_AXIS (d)
        are &= split_size(size_along(a, d)).base == split_size(size_along(b, d)).base;
    return are;
}

#endif
