/* Values as C, which is CUDA C too. */
#ifndef EMIT_EXPRESSIONS_H
#define EMIT_EXPRESSIONS_H

#include "emit/accessors.h"
#include "support/layout.h"

/* How values are printed outside the element function, in a loop over `nth`. */
typedef struct Jam {
    const char *axes[RANK];
    const Variable *counter; /* of a loop whose statements are printed for a later trip */
    const char *trips_ahead; /* of that, or NULL */
} Jam;

typedef struct Printer {
    Arena *arena;
    Namer *names;
    Accessors *accessors;
    const StagePlan *plan;
    bool is_fast;
    /* How the code at hand says an input. */
    const char *(*spell)(Namer *names, const StagePlan *plan, const Input *input);
    Text *statements;    /* where parts of an over-long expression can go first, or NULL */
    size_t indent;       /* of those */
    const char *subject; /* what the statement at hand sets, after which those are named */
    int arms;            /* of choices, that the value at hand stands in */
    bool may_lack_line;  /* in a GPU's box, outside its walks */
    const Jam *jam;      /* in jammed loops, or NULL */
} Printer;

const char *in_scalars(Arena *arena, int channels, const char *elements);

/* For a place where C converts the value to its own type anyway. */
const char *print_expression(Printer *printer, const Value *value);
/* The same in brackets, unless it binds as tightly as any operator needs. */
const char *print_operand(Printer *printer, const Value *value);

/* For the right side of a comparison. */
const char *print_bound(Printer *printer, const Value *value);

/* In one piece, so that it can be evaluated again, or follow an `else`. */
const char *print_condition(Printer *printer, const Value *value, bool is_negated);
const char *print_variable(Printer *printer, const Variable *variable);
/* On the CPU: one channel of its value number `nth`. */
const char *print_in_buffer(Printer *printer, const Variable *buffer, int channel);

/* The view of one of the array's planes, or without a `plane` the view itself. */
const char *print_plane_of(Printer *printer, const Array *array, const char *view,
                           const Value *plane, Border border);

void add_line(Printer *printer, const char *pattern, ...) PRINTF_LIKE(2);

/* A call, or a list in other brackets. `arguments` ends with NULL. */
const char *print_list(Arena *arena, const char *head, const char *const *arguments,
                       const char *tail);

const char *print_lambda(Arena *arena, const char *captures, const char *parameters,
                         const char *result);

#endif
