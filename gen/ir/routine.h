/* A routine is one op as the host runs it: its parts, and the calls, repeats and branches around
 * them. A part is a program. Within it no statement needs what another element has stored, so
 * each element can go through all of them at once. Most ops are one part, and nothing else. */
#ifndef IR_ROUTINE_H
#define IR_ROUTINE_H

#include "ir/orderings.h"
#include "ir/program.h"

/* A repeat's count, a branch's condition or a call's argument. One of the fields is set. */
typedef struct HostValue {
    const Value *plain;  /* a constant or a param */
    const Table *table;  /* one of those with channels or dimensions */
    const Array *holder; /* the 1 x 1 array that the part just before stores it to */
} HostValue;

static inline bool comes_from_arrays(HostValue value)
{
    return value.holder && !value.holder->is_on_host;
}

typedef enum ActionKind {
    ACTION_PART,
    ACTION_ORDER,
    ACTION_CALL,
    ACTION_REPEAT, /* runs `body` as often as `value` says */
    ACTION_BRANCH, /* runs `body` if `value` holds, and else `otherwise` */
    ACTION_BREAK   /* ends `repeat` */
} ActionKind;

typedef LIST(struct Action) Actions;

typedef struct Action {
    ActionKind kind;
    const Stmt *source; /* unless it is a part or an ordering */
    Program *part;
    const Ordering *ordering;
    const struct Routine *callee;
    const Array **arrays; /* in the place of each of the callee's */
    HostValue *arguments; /* for each of its params */
    HostValue value;
    const Param *counter;
    bool counts_down;
    const Array *has_ended; /* of a repeat that data can end. A graph keeps its state there. */
    const struct Action *repeat;
    bool depends_on_data;      /* whether that break is reached */
    const struct Chain *chain; /* that starts with it, or NULL; see chain.h */
    Actions body, otherwise;
} Action;

/* What a routine does with one array. Its actions are numbered from 1, in the order of the text. */
typedef struct Usage {
    int uses; /* bits of Use */
    int first_store, last_use;
    bool reads_held;  /* it reads the array before it has stored anything there */
    bool is_covered;  /* its first store is sure to reach every element */
    bool is_added_to; /* by an indexed store that combines */
    bool needs_spare; /* since a part reads what it held before */
} Usage;

typedef struct Routine {
    const Op *op;
    Arrays arrays;   /* that it or its callees name, in the order declared */
    Arrays measured; /* which only give sizes to its temporaries, and so no other op passes */
    Arrays hidden;   /* temporaries that no spec has declared */
    Params params;
    Actions actions;
    Programs parts;
    bool is_called;
    Arrays crossed;      /* see check/batches.c */
    unsigned type_names; /* the bits of those that it depends on */
    const struct Routine *backward;

    /* Notes of check/. */
    Arrays stored, collected; /* the second by filters */
    Arrays unsized;           /* temporaries whose sizes the rest of `arrays` do not give */
    int depth;                /* of the calls in it */
    bool is_sound;

    /* lower/usage.c sets these. */
    Usage *usages; /* for `arrays`, and then for `hidden` */
    bool is_inexact, has_while;
} Routine;

/* Each comes after those that it calls. */
typedef LIST(Routine) Routines;

/* A line for each action, indented, with the parts by their names. */
Lines action_lines(Arena *arena, const Routine *routine);

/* Whether it is one part, on its caller's arrays alone. */
bool is_plain_op(const Routine *routine);

static inline bool runs_on_host(const Program *part)
{
    return part->targets.items[0]->access->array->is_on_host;
}

/* The array's place in the list, or -1. */
int place_of(Arrays arrays, const Array *array);
/* As they were declared. */
void sort_arrays(Arrays *arrays);
void add_once(Arena *arena, Arrays *arrays, const Array *array);

/* The array that the spec has declared, if this is what that held before a part. Or else itself. */
static inline const Array *declared_array(const Array *array)
{
    return array->before_of ? array->before_of : array;
}

#endif
