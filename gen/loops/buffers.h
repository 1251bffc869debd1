/* A buffered loop, which is how the CPU runs most stages over rectangles. The runtime's
 * cpu/buffers.h describes it.
 *
 * Each value is computed as seldom as it can be: once, or for each line, column or element, and
 * outside the jammed loops whose counters it does not need. */
#ifndef LOOPS_BUFFERS_H
#define LOOPS_BUFFERS_H

#include "loops/variation.h"

typedef enum TaskKind {
    TASK_STATEMENT, /* once for all elements */
    TASK_ROOM,      /* declares `buffer` */
    TASK_PASS,      /* runs `block` for each line, column or element */
    TASK_FETCH,     /* `buffer` gets what `fetch` says */
    TASK_MOVE,      /* the same, in the room of `source`, which is open for a target */
    TASK_TRIP,      /* the same as a part of `source`, which is fetched for so many `trips` of
                       `statement` */
    TASK_SPREAD,    /* `buffer` gets a value of `source` for each element */
    TASK_WIDEN,     /* `buffer` gets the halves of `source` as singles */
    TASK_NARROW,    /* and the other way */
    TASK_TERMS,     /* `buffer` is for those of `reduction` */
    TASK_OPEN,      /* `buffer` is for the elements of `array` */
    TASK_CLOSE,     /* `array` gets them */
    TASK_ADD,       /* `array` has the lines of `buffer` added to the rows that `source` names */
    TASK_LOOP       /* the head of `statement`, around `tasks` */
} TaskKind;

typedef LIST(struct Task) Tasks;

typedef struct Task {
    TaskKind kind;
    Variation variation; /* of the buffer or the pass, or of what is spread */
    const Statement *statement;
    const Variable *buffer, *source;
    const Fetch *fetch; /* whose tables are uses of buffers */
    const Array *array;
    int trips;
    int reduction; /* its number in the stage */
    Block block;
    Tasks tasks;
} Task;

typedef struct Buffering {
    Tasks tasks;
    int room[VARIATIONS]; /* the most lines, columns and elements of a run */
    bool spans_planes;
    bool lists[AXES];   /* a pass over the lines needs their i, or their plane */
    bool wants[AXES];   /* a read goes along memory as that axis grows */
    bool wants_turning; /* all columns read the same trips */
    bool picks_rows;    /* a read takes whole rows, by an index that each line works out */
    int gathers;        /* of reads by index */
    const Value *trips; /* roughly those of an element's jammed loops, as the host knows them */
} Buffering;

/* NULL if it cannot be done, as with too many buffers for the stack. It marks the variables that
 * get room. */
Buffering *buffer_stage(const StagePlan *plan, bool *has_room);

#endif
