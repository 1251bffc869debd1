/* A program is one op, from its checking on: statements over values.
 *
 * check/ gives it one block. No variable in that is assigned twice: an assignment to an array makes
 * a variable that later statements read, and only each target's last one is stored. The passes in
 * lower/ then cut the block into stages, and group the stages into kernels. */
#ifndef IR_PROGRAM_H
#define IR_PROGRAM_H

#include "ir/access.h"

enum { MOST_ARRAYS = 64, MOST_PARAMS = 256 }; /* in an op */

/* Where an op stores. */
typedef struct Target {
    Access *access;
    const Value *indices[RANK];
    Domain domain; /* that the store ranges over */
} Target;

/* Whether elements store anywhere but to their own place in the array. */
static inline bool scatters(const Target *target)
{
    return !is_own_element(target->access, target->domain);
}

typedef enum StatementKind {
    STATEMENT_LET,    /* declares `variable`, as `value` */
    STATEMENT_ASSIGN, /* gives it another */
    STATEMENT_IF,     /* runs `body` if `value` holds, and else `otherwise` */
    STATEMENT_LOOP,   /* runs `body` with the counter `variable` from `value` to `last` */
    STATEMENT_FEED,   /* `value` is the element's term of `reduction` */
    STATEMENT_STORE   /* `value` goes to one `channel` of `target` */
} StatementKind;

typedef LIST(struct Statement) Block;

typedef struct Statement {
    StatementKind kind;
    int channel;
    const Stmt *source; /* what the spec says, or NULL */
    const Value *value, *last;
    union {
        Variable *variable;
        const Reduction *reduction;
        const Target *target;
    };
    Block body, otherwise;
    int cost; /* roughly, in instructions; lower/unroll.c sets it */
} Statement;

/* Statements that run once for each element of a domain, in any order of the elements. They store,
 * or feed reductions of one scope, or both. */
typedef struct Stage {
    Domain domain;
    Scope scope;
    LIST(const Reduction) reductions;
    LIST(const Target) targets;
    Block body;
    int cost; /* of one element */
} Stage;

/* Consecutive stages that a GPU runs in one pass over memory. */
typedef struct Kernel {
    LIST(Stage) stages;
} Kernel;

/* A `let`, for `--explain`. */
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

typedef struct Program {
    Arena *arena;
    const Op *op;
    LIST(const Array) arrays; /* in the order declared, like `params` */
    LIST(const Param) params;
    LIST(Variable) variables;
    LIST(Reduction) reductions;
    LIST(const Target) targets;
    Block body;
    LIST(Stage) stages;
    LIST(Kernel) kernels;

    LIST(Local) locals;
    LIST(Remark) remarks;
    bool is_inexact; /* GPU and CPU may differ in the last bits */
} Program;

Variable *add_variable(Program *program, Variable model);
Statement *add_statement(Arena *arena, Block *block, Statement model);

/* Returns whether to go on into the value's operands. */
typedef bool Visitor(void *context, const Value *value);

void walk_value(const Value *value, Visitor *visit, void *context);
void walk_statement(const Statement *statement, Visitor *visit, void *context);
void walk_block(Block block, Visitor *visit, void *context);

/* The block without the locals that nothing in it needs. `visit`, if it is given, sees the values
 * that are left, and what it does not go into needs nothing. */
Block without_dead_locals(const Program *program, Block block, Visitor *visit, void *context);

#endif
