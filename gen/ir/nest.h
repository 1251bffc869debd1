/* A nest is a program's second form, in which indices are sums of multiples of a few axes. Both
 * devices take it in boxes; see the runtime's call/nest.h. lower/nests.c makes it.
 *
 * Its statements are those of one line. A loop among them that goes along the line is a walk. */
#ifndef IR_NEST_H
#define IR_NEST_H

#include "ir/program.h"

/* As in the runtime's call/nest.h. */
enum { MOST_BOX_AXES = 6, MOST_WHOLE_AXES = 2, MOST_NEST_TILES = 10, MOST_NEST_WINDOWS = 6 };
enum { MOST_FACTORS = 6, MOST_NEST_SUMMANDS = 12 };

/* A constant times some values that the host knows. */
typedef struct Product {
    int64_t constant;
    int count;
    const Value *factors[MOST_FACTORS];
} Product;

typedef enum NestRole { NEST_PARALLEL, NEST_SERIAL, NEST_WHOLE } NestRole;

/* A digit of i, j or plane, as j / 4 and j % 4 are, or else the counter of some loops. */
typedef struct NestAxis {
    const char *name;
    NestRole role;
    Product extent;
    Dimension dimension;
    Product place;           /* what a digit counts for in its dimension */
    bool is_first_digit;     /* its extent is `extent` over `place` */
    const Variable *counter; /* of a whole axis, which is this less `first` */
    const Value *first;
    int ordinal; /* 0, or a number that tells it from another of its name */
} NestAxis;

/* A multiple of an axis, of a counter that is no axis yet, or of 1. */
typedef struct Summand {
    Product factor;
    const NestAxis *axis;
    const Variable *counter;
} Summand;

typedef struct Affine {
    int count;
    Summand summands[MOST_NEST_SUMMANDS];
} Affine;

/* What a box holds of an array. Reads that differ only in small offsets share one. */
typedef struct NestTile {
    const Array *array;
    int ordinal; /* among the tiles that read its array, or 0 */
    Affine indices[AXES];
    bool has_window[AXES];
    Range reach[AXES]; /* of the offsets in those */
    bool is_target;
    bool is_walked; /* a walk hands out its elements */
} NestTile;

static inline bool has_windows(const NestTile *tile)
{
    return tile->has_window[ROWS] || tile->has_window[COLS] || tile->has_window[PLANES];
}

typedef struct NestWalk {
    bool is_sweep;         /* it is a loop of the spec's or reduces, and has no element's stores */
    bool keeps_order;      /* so one lane takes it all */
    Reductions reductions; /* that it feeds, scans too */
    const Variable *total; /* or the state that it folds into, if lanes may share it */
} NestWalk;

typedef struct Nest {
    Program *program;
    Domain domain;
    LIST(NestAxis) axes;
    LIST(NestTile) tiles;
    LIST(NestWalk) walks;
    Affine numbers[AXES]; /* i, j and plane */
    Affine places;        /* the numbers of a line's elements, as an argmax counts them */
    Block body;
    /* A whole axis that lines extend along too, as those of a tile's sum do. It is the first. */
    const NestAxis *layers;
    bool has_serial_axis; /* or else the plan of each call chooses one */
    bool has_one_lane;    /* on each line, since a walk's results cannot be merged */
    bool goes_backward;   /* along its lines, as only a recurrence may */
    const Value *start;   /* of a recurrence, if that is not 0 */
    bool gathers;         /* it reads some arrays where they lie, at indices that vary */
    bool only_broadcasts; /* and is otherwise element-wise */
} Nest;

static inline bool is_walk(const Statement *statement)
{
    return statement->kind == STATEMENT_LOOP && statement->variable->loop->walk;
}

static inline bool goes_over_layers(const Statement *statement)
{
    return statement->kind == STATEMENT_LOOP && statement->variable->loop->has_layers;
}

/* It then has no other reductions, and one walk. */
static inline bool is_scan(const Nest *nest)
{
    return nest->program->reductions.count && nest->program->reductions.items[0]->is_scan;
}

static inline bool is_unit(Product product) { return product.constant == 1 && !product.count; }

bool has_role(const Affine *sum, NestRole role);
bool has_axis(const Affine *sum, const NestAxis *axis);

/* Whether it may differ from one element of a line to the next. */
static inline bool moves_along_line(const Nest *nest, const Affine *sum)
{
    return has_role(sum, nest->has_serial_axis ? NEST_SERIAL : NEST_PARALLEL) ||
           (nest->layers && has_axis(sum, nest->layers));
}

int count_uses_of_axis(const NestTile *tile, const NestAxis *axis);
/* Whether an index falls as an axis rises. */
bool is_reversed(const NestTile *tile);
bool tile_moves_along_line(const Nest *nest, const NestTile *tile);
const NestTile *tile_of_target(const Nest *nest, const Target *target);

/* Whether the block reads the tile or stores to it. */
bool uses_tile(const Nest *nest, Block block, const NestTile *tile);
/* One whose trips are not constant, other than a walk. */
bool is_open_loop(const Statement *statement);
bool has_open_loop(Block block);
bool uses_axis(Block block, Dimension dimension);

#endif
