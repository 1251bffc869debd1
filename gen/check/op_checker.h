/* What the files share that check an op as a whole, around its parts. */
#ifndef CHECK_OP_CHECKER_H
#define CHECK_OP_CHECKER_H

#include "check/checker.h"

/* A local or a repeat's counter, as the parts after its own know it. */
typedef struct Carried {
    const char *name;
    const Stmt *declaration;
    int number;           /* among those in scope */
    const Param *counter; /* of a repeat */
    Binding binding;      /* at the end of its own part */
    enum { ROUTE_UNKNOWN, BY_EVALUATION, BY_MEMORY } route;
    struct Keeping *keeping;
    const Array *array; /* that holds it, if a later part needs that */
    const Shape *shape;
    const Size *wanted[AXES]; /* by its uses so far */
} Carried;

typedef LIST(Carried) CarriedLocals;

enum { MOST_TEMPORARIES = 256, MOST_OPEN_LOCALS = 64 }; /* in an op */

typedef struct OpChecker {
    Diagnostics *diagnostics;
    const Spec *spec;
    Budget *budget;
    Findings *findings;
    const Map *routines; /* by name. The op's callees are among them. */
    Arena *arena;
    Routine *routine;
    const Type *default_real;
    Actions *actions;     /* that are being added to */
    Action *repeat;       /* the innermost one */
    bool depends_on_data; /* a branch in that, around the statement at hand */
    int parts_checked, arrays_made;
    bool stores;
    CarriedLocals locals; /* in scope */
    Map local_by_name, hidden_names;
    CarriedLocals open_locals; /* by their bit in a shape */
    uint64_t draws;            /* the bits of those that stand for a random(seed) */
} OpChecker;

/* ---- parts.c ---- */

bool is_within_limit(Diagnostics *diagnostics, const Op *op, int count, int limit,
                     const char *things);
bool are_params_within_limits(Diagnostics *diagnostics, const Op *op, Params params);
void sort_as_declared(Arrays *arrays, Params *params);

/* A checker for some of the op's statements, which has surveyed them. */
void survey_part(OpChecker *whole, Checker *checker, Stmts statements, PartFindings *findings);
/* Adds a part with as many of the statements as can share one, and returns how many. */
int add_part(OpChecker *whole, Stmts statements);

/* What is asked of an expression whose value the host needs. */
typedef struct Wanted {
    const Stmt *source; /* a repeat, a branch, or else an argument */
    const Param *param; /* of that */
    HostValue *result;
    const Value **value; /* gets the first channel, unless it is NULL */
} Wanted;

/* Adds the part that works it out, unless it is plain. */
void add_part_for_value(OpChecker *whole, const Wanted *wanted);

/* ---- carried.c ---- */

/* A temporary that the spec has not declared. */
Array *new_hidden_array(Checker *checker, const char *stem, const Type *type, int channels,
                        Domain domain);
/* Once it is sure to be used. */
void list_hidden_array(OpChecker *whole, const Array *array);
/* Declares the earlier parts' locals that the statements name, and returns those. */
CarriedLocals bring_in_locals(Checker *checker);
/* Stores the locals that later parts need, and returns those that this one has declared. */
CarriedLocals carry_out_locals(Checker *checker, CarriedLocals brought, Stmts statements);
/* Once a part's check is known not to be in vain. */
void settle_locals(const Checker *checker, CarriedLocals declared);
void declare_counter(OpChecker *whole, const Stmt *repeat, const Param *counter);
/* A random(seed) is open in all dimensions. This gives the domain that it has been found to have,
 * and the shape by which it finds that. */
bool open_draw(Checker *checker, Domain *domain, const Shape **shape);
void end_locals(OpChecker *whole, int kept);

/* ---- actions.c, op_calls.c and host_values.c ---- */

Action *add_action(OpChecker *whole, Action model);
void check_actions(OpChecker *whole, Stmts statements);
/* Adds what the op's callees take to the routine's names. */
void take_callees_names(OpChecker *whole, Stmts statements);
void check_call_of_op(OpChecker *whole, const Stmt *call);
void check_host_value(Checker *checker, const Wanted *wanted);

/* ---- orderings.c ---- */

/* Drops the stores that the statements have made, and stores the fed request's inputs instead. */
void store_inputs_of_ordering(Checker *checker);
/* If the part only copies an ordering's results, gives the ordering its targets, and says so. */
bool let_ordering_store(const Checker *checker);

/* ---- products.c ---- */

bool has_long_product(Block block);

/* ---- gradients.c ---- */

void check_backward(Diagnostics *diagnostics, const Spec *spec, const Map *routines,
                    Routine *routine);

/* ---- slices.c ---- */

/* In the place of check_actions. */
void check_slices(OpChecker *whole);

/* ---- temporaries.c ---- */

/* Finds the arrays that must be measured for the sizes of the routine's temporaries. */
void find_measured_arrays(OpChecker *whole);
void check_jagged_temporaries(Diagnostics *diagnostics, const Spec *spec, Routines routines);

#endif
