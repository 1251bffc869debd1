/* A program is one part of an op (see routine.h), from its checking on: statements over values.
 *
 * check/ gives it one block. An assignment there makes a new variable that later statements read,
 * and only each target's last one is stored. What a branch or a loop assigns is a state, which is
 * declared before that statement and changes nowhere else. The passes in lower/ then inline the
 * calls, cut the block into stages, and group the stages into kernels. */
#ifndef IR_PROGRAM_H
#define IR_PROGRAM_H

#include "ir/access.h"

enum { MOST_ARRAYS = 64, MOST_PARAMS = 256 }; /* in an op */
enum { GREATEST_COST = 1 << 20 };             /* at which estimates stop, so that none overflows */

typedef enum TargetKind {
    TARGET_ORDINARY, /* each element stores once, to its own place or to a constant column */
    TARGET_INDEXED,  /* each of its stores has indices of its own */
    TARGET_COLLECTED /* by a filter */
} TargetKind;

/* Where an op stores. */
typedef struct Target {
    Access *access;
    const Value *indices[AXES]; /* of an ordinary one */
    Domain domain;              /* that the store ranges over */
    TargetKind kind;
    bool combines; /* an indexed store folds its value into what is there */
    Fold fold;
} Target;

static inline bool adds_reals(const Target *target)
{
    return target->combines && target->fold == FOLD_SUM && is_real(target->access->array->type);
}

/* Whether its terms gather in float64 first; see the runtime's element/totals.h. */
static inline bool has_totals(const Target *target)
{
    return adds_reals(target) && target->access->array->type->bytes < 8;
}

/* Whether its stores go through the view, and so reach memory at once. */
static inline bool scatters(const Target *target)
{
    return target->kind == TARGET_ORDINARY ? !is_own_element(target->access, target->domain)
                                           : target->kind == TARGET_INDEXED;
}

typedef enum StatementKind {
    STATEMENT_LET,    /* declares `variable`, as `value` */
    STATEMENT_ASSIGN, /* gives it another */
    STATEMENT_BREAK,  /* these three jump, and `variable` is that of a statement around them */
    STATEMENT_CONTINUE,
    STATEMENT_LEAVE,
    STATEMENT_IF,    /* runs `body` if `value` holds, and else `otherwise` */
    STATEMENT_LOOP,  /* runs `body` with the counter `variable` from `value` to `last` */
    STATEMENT_WHILE, /* runs `body` as long as `value` holds */
    STATEMENT_SCOPE, /* runs `body`, which a LEAVE may end */
    STATEMENT_CALL,  /* runs `body`, which declares the parameters, and then that of `call` */
    STATEMENT_AT,   /* runs `body`, which stores there, if `target` has the element [value][last] */
    STATEMENT_FEED, /* `value` is the element's term of `reduction`, and `last` any factor */
    STATEMENT_KEEP, /* `value` says whether a filter keeps the element */
    STATEMENT_STORE /* `value` goes to one `channel` of `target` */
} StatementKind;

typedef LIST(struct Statement) Block;

/* A function of the spec's, as it was checked for some arguments. Its variables stay in scope after
 * it, so a later call with the same arguments has the same results. */
typedef struct Call {
    const char *name;
    int number; /* among the program's calls */
    /* The name and the arguments that the body has in the place of parameters: arrays, tables,
     * params and constants. It is NULL if there is another kind among those. */
    const char *signature;
    Block body;
    int channels;
    const Value *results[MOST_CHANNELS];
} Call;

/* A parameter that follows i or j has a range that goes at least so far beyond the domain. The body
 * is then right for the halo around it too. */
enum { PARAMETER_MARGIN = 1 << 21 };

typedef struct Statement {
    StatementKind kind;
    int channel;
    const Stmt *source; /* what the spec says, or NULL */
    const Value *value, *last;
    const Value *plane; /* of an AT whose target has planes, unless it is sure to be the own one */
    union {
        Variable *variable;
        const Reduction *reduction;
        const Target *target;
        const Call *call;
    };
    bool is_repeat; /* of a CALL whose `call` has been made before */
    Block body, otherwise;
    int cost;                  /* roughly, in instructions; lower/costs.c sets it */
    const struct Shape *shape; /* a note of check/: what an AT ranges over */
} Statement;

static inline bool is_jump(const Statement *statement)
{
    return statement->kind >= STATEMENT_BREAK && statement->kind <= STATEMENT_LEAVE;
}

typedef LIST(const Reduction) Reductions;

/* Statements that run once for each element of a domain. They store, or feed reductions of one
 * scope, or both. They may also feed scans of one scope, and go on with those results. */
typedef struct Stage {
    Domain domain;
    Scope scope;
    Reductions reductions;
    LIST(const Target) targets;
    LIST(Reductions) scans; /* in levels, each of which needs only those before it */
    Block body;
    int cost;             /* of one element */
    bool is_planar;       /* it runs in each plane, on its kernel's entered arrays */
    struct Stage *shared; /* the same in program->shared, if it reads computed arrays there */
} Stage;

/* What a stage's elements must be taken together for: its reductions, or else its scans. */
static inline Scope grouping_of(const Stage *stage)
{
    return stage->scope || !stage->scans.count ? stage->scope
                                               : stage->scans.items[0]->items[0]->scope;
}

bool runs_scan(const Stage *stage, const Reduction *scan);
bool has_target(const Stage *stage, TargetKind kind);
/* Whether it has an indexed store that combines. */
bool combines(const Stage *stage);

/* Consecutive stages that a GPU runs in one pass over memory. */
typedef struct Kernel {
    LIST(Stage) stages;
    /* What its planar stages see of one plane at a time; see lower/planes.c. */
    LIST(const Array) entered; /* sheets too */
    ReductionSet entered_results;
} Kernel;

static inline bool is_planar(const Kernel *kernel)
{
    return kernel->entered.count || has_planes(kernel->stages.items[0]->domain);
}

/* The plane `index` of a declared array, as an array of its own. */
typedef struct Sheet {
    Array array;
    const Value *index; /* it has no variables */
    Border border;
} Sheet;

typedef LIST(Sheet) Sheets;

/* A `let` or a `var`, for `--explain`. */
typedef struct Local {
    const char *name;
    const Value *value; /* of the first channel; it may be a literal */
    int channels;
} Local;

/* Something that `--explain` points out. */
typedef struct Remark {
    const Stmt *statement;
    const char *text;
} Remark;

/* An integer that the host knows, and the argument that has its inverse; see lower/divisors.c. */
typedef struct Divisor {
    const Value *value;
    Param inverse;
} Divisor;

typedef LIST(const Array) Arrays;
typedef LIST(const Param) Params;

typedef struct Program {
    Arena *arena;
    const Op *op;     /* with only this program's statements */
    const char *name; /* the op's, with a number if that has several parts */
    const Size *one;
    Arrays arrays; /* in the order declared, like `params` */
    Params params;
    LIST(const Array) temporaries; /* that hold scans and histories */
    LIST(const Value) group_sizes; /* which the host works out; see lower/keeping.c */
    LIST(Divisor) divisors;
    LIST(const Table) tables; /* the constants that it reads at run time */
    LIST(Variable) variables;
    int calls;
    LIST(Reduction) reductions;
    LIST(const Target) targets;
    Block body;
    LIST(Stage) stages;
    LIST(Kernel) kernels;
    Sheets sheets;
    /* Of a recurrence that runs once for each slice across this dimension; see lower/slices.c. */
    const Param *slice;
    Dimension sliced;
    bool slices_go_backward, is_whole_slice; /* the second if no other part shares them */
    const struct Strands *strands; /* the same op for one launch, or NULL; see strands.h */
    const Value *most_kept;        /* in a row by a filter: a constant or a param, or NULL */
    bool joins_planes;             /* it does the same if all planes' rows are taken as one plane */

    Arrays crossed;      /* see check/batches.c */
    Arrays read_targets; /* whose elements the spec's own text reads */

    LIST(Local) locals;
    LIST(Remark) remarks;
    struct Program *shared;   /* the same op with computed arrays, or NULL; see lower/sharing.c */
    const struct Nest *nest;  /* the same op for boxes, or NULL; see nest.h */
    struct Stencil *stencil;  /* the same op for a chain, or NULL; see stencil.h */
    struct Program *key_form; /* the same op for a selection to compute its keys, or NULL */
    bool is_inexact;          /* GPU and CPU may differ in the last bits */
    bool may_be_link;         /* its op has other parts, or is repeated or called */
    bool feeds_selection;     /* it stores the keys of a row_top */
} Program;

typedef LIST(Program) Programs;

typedef enum AxisRole {
    AXIS_PARALLEL,
    AXIS_FOLDED,
    AXIS_SCANNED,
    AXIS_SERIAL /* each element needs those before it, as in a recurrence */
} AxisRole;

AxisRole role_of_axis(const Program *program, const Stage *stage, Dimension dimension);

const Value *term_of(const Program *program, const Reduction *reduction);

/* Whether it is another program's `shared`. */
bool is_shared_form(const Program *program);
/* They are the first of its stages. */
int count_computed_stages(const Program *shared);
bool reads_computed_array(Block block);

/* The stem, or else that with a number, so that nothing in the op has the name. */
const char *unused_name(const Program *program, const char *stem);

/* With their variables and calls. */
void forget_statements(Program *program);
Variable *add_variable(Program *program, Variable model);
Statement *add_statement(Arena *arena, Block *block, Statement model);

#endif
