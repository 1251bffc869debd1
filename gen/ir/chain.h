/* A chain is a run of a routine's actions that a GPU takes in one pass over memory, and for several
 * trips if it is the whole body of a repeat. The runtime's call/chains.h says how. Its links are
 * the parts that those actions run, through calls too. */
#ifndef IR_CHAIN_H
#define IR_CHAIN_H

#include "ir/routine.h"
#include "ir/stencil.h"

enum { MOST_LINKS = 32, MOST_FIELDS = 24, MOST_VARYING = 8 };

typedef uint32_t FieldSet;

static inline FieldSet set_of_field(int number) { return (FieldSet)1 << number; }

typedef struct ChainField {
    const Array *array;    /* as the chain's routine knows it, unless it is a callee's hidden one */
    const Array *bordered; /* as the links know it that read its rim, or NULL */
    int excess[AXES];      /* of its sizes, over those of the grid */
    Rim rims[AXES];
    bool has_corners;
    bool is_loaded, is_changed, is_stored;
    int first_link, last_link;
} ChainField;

typedef struct Link {
    const Program *part;
    int8_t fields[MOST_ARRAYS]; /* for the part's arrays, or -1 */
    FieldSet rims_read;
    FieldSet exchanged; /* whose rims are filled before it */
} Link;

/* NULL unless the link's array number `k` is a field's. */
static inline const Touch *touch_at(const Link *link, int k)
{
    return link->fields[k] < 0 ? NULL : touch_of(link->part->stencil, link->part->arrays.items[k]);
}

typedef struct VaryingParam {
    int link;
    const Param *param;
} VaryingParam;

typedef struct Chain {
    const Action *repeat; /* or NULL */
    int action_count;
    Link links[MOST_LINKS];
    ChainField fields[MOST_FIELDS];
    VaryingParam varying[MOST_VARYING];
    int link_count, field_count, varying_count;
    FieldSet exchanged_once; /* before the first trip */
    int excess[AXES];        /* the greatest of the fields' */
    Rim spoiled[AXES];       /* of a tile, by a trip */
    bool wraps[AXES];

    /* schedule/bricks.c sets these. */
    int cells[AXES], depths[AXES];
    int room_bytes;
    bool has_two_halves; /* a room has */
    int cost, exchanges, bytes_apart;
} Chain;

static inline int shortfall_of(const Chain *chain, const ChainField *field, Dimension d)
{
    return chain->excess[d] - field->excess[d];
}

/* BORDER_NUMBER where it is never needed. */
static inline Border border_of(const Chain *chain, const ChainField *field, Dimension d)
{
    const bool is_needed = field->bordered && (field->rims[d].low + field->rims[d].high > 0 ||
                                               shortfall_of(chain, field, d) > 0);
    return is_needed && field->bordered->edges[d].border < BORDER_NUMBER
               ? field->bordered->edges[d].border
               : BORDER_NUMBER;
}

#define FOR_EACH_FIELD(name, chain)                                                                \
    for (const ChainField *name = (chain)->fields; name < (chain)->fields + (chain)->field_count;  \
         name++)
#define FOR_EACH_LINK(name, chain)                                                                 \
    for (const Link *name = (chain)->links; name < (chain)->links + (chain)->link_count; name++)

#endif
