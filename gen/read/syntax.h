/* Statements and expressions as they were written, before names and types mean anything. */
#ifndef READ_SYNTAX_H
#define READ_SYNTAX_H

#include "read/operators.h"
#include "read/types.h"

typedef struct Number {
    bool is_real;
    bool has_suffix; /* f or u */
    union {
        uint64_t integer;
        double real;
    };
} Number;

typedef enum ExprKind {
    EXPR_NUMBER,
    EXPR_NAME,
    EXPR_UNARY,
    EXPR_BINARY,
    EXPR_CONDITION,
    EXPR_CALL,    /* `text` is the function or type; a C cast is one too */
    EXPR_INDEX,   /* operands: the name of an array or table, and its indices */
    EXPR_CHANNEL, /* operands: a value that takes no further index, and a channel's */
    EXPR_MEMBER   /* `text` is what follows the dot */
} ExprKind;

enum {
    MOST_INDICES = 3,
    MOST_TERMS = 400000 /* that a spec's text may have, and that its calls may add */
};

typedef struct Expr {
    ExprKind kind;
    short height;
    bool is_parenthesised;
    Span span;
    Span head; /* the operator, function name or member */
    const char *text;
    union {
        Number number;
        const Operator *op;
    };
    LIST(struct Expr) operands;
} Expr;

typedef enum StmtKind {
    STMT_STORE, /* to an array or a `var` */
    STMT_LET,
    STMT_VAR,
    STMT_RETURN,
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_KEEP,  /* the op's key `keep`, which comes before its own statements */
    STMT_CALL,  /* of the op `target`, with `arguments` */
    STMT_BLOCK, /* this one and those below have a body */
    STMT_IF,
    STMT_WHILE,
    STMT_REPEAT, /* repeat (target, value), perhaps without the target */
    STMT_FOR     /* for (target = value; test; target op= step) */
} StmtKind;

typedef LIST(struct Stmt) Stmts;

typedef struct Stmt {
    StmtKind kind;
    Span span; /* of its first word */
    const Expr *target;
    const Operator *op;  /* of `+=` and its kin */
    const char *extreme; /* or else "min" or "max", of `min=` and `max=` */
    Span op_span;
    const Expr *value;       /* or the condition. It is NULL if it could not be parsed. */
    const Expr *test, *step; /* the second is also the length of a local array */
    Stmts body, otherwise;
    Stmts arguments; /* each is a store, as in `rate = 0.1` */
} Stmt;

/* What stands before the `=` of an assignment, which may be "". */
static inline const char *sign_of(const Stmt *statement)
{
    return statement->op ? statement->op->symbol : statement->extreme ? statement->extreme : "";
}

/* One line in the spec's own language, the same however it was spaced. A body is left out. */
const char *expression_text(Arena *arena, const Expr *expr);
const char *statement_text(Arena *arena, const Stmt *statement);

/* The statements with their bodies, a line each, indented. */
typedef LIST(const char) Lines;
Lines statement_lines(Arena *arena, Stmts statements);

/* Calls `visit` for each expression in the statements, the outer ones first. */
void walk_syntax(Stmts statements, void visit(void *context, const Expr *expr), void *context);

#endif
