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
    EXPR_CALL,  /* `text` is the function or type; a C cast is one too */
    EXPR_INDEX, /* operands: the array's name, the row and the column */
    EXPR_MEMBER /* `text` is what follows the dot */
} ExprKind;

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

typedef enum StmtKind { STMT_STORE, STMT_LET } StmtKind;

typedef struct Stmt {
    StmtKind kind;
    const Expr *target;
    const Operator *op; /* of `+=` and its kin */
    Span op_span;
    const Expr *value; /* NULL if it could not be parsed */
} Stmt;

typedef LIST(Stmt) Stmts;

/* One line in the spec's own language, the same however it was spaced. */
const char *expression_text(Arena *arena, const Expr *expr);
const char *statement_text(Arena *arena, const Stmt *statement);

#endif
