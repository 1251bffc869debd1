/* The operators. Each is one row of the table in operators.c. */
#ifndef READ_OPERATORS_H
#define READ_OPERATORS_H

#include <stdbool.h>

typedef enum OperatorId {
    OP_MUL,
    OP_DIV,
    OP_REM,
    OP_ADD,
    OP_SUB,
    OP_SHL,
    OP_SHR,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_BIT_AND,
    OP_BIT_XOR,
    OP_BIT_OR,
    OP_AND,
    OP_OR,
    OP_NEGATE,
    OP_PLUS,
    OP_COMPLEMENT,
    OP_NOT,
    OP_COUNT
} OperatorId;

typedef enum OperatorClass {
    ARITHMETIC,
    SHIFT,
    ORDERING,
    EQUALITY,
    BITWISE,
    LOGICAL
} OperatorClass;

/* C's levels. A higher one binds tighter. */
typedef enum Precedence {
    PRECEDENCE_ANY,
    PRECEDENCE_CONDITION,
    PRECEDENCE_OR,
    PRECEDENCE_AND,
    PRECEDENCE_BIT_OR,
    PRECEDENCE_BIT_XOR,
    PRECEDENCE_BIT_AND,
    PRECEDENCE_EQUALITY,
    PRECEDENCE_ORDERING,
    PRECEDENCE_SHIFT,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
    PRECEDENCE_UNARY,
    PRECEDENCE_PRIMARY
} Precedence;

typedef struct Operator {
    OperatorId id;
    const char *symbol;
    const char *word; /* a second spelling, or NULL */
    Precedence precedence;
    OperatorClass class;
    const char *helper; /* the runtime's function for when plain C would not do, or NULL */
} Operator;

extern const Operator operators[OP_COUNT];

static inline bool is_comparison(const Operator *op)
{
    return op->class == ORDERING || op->class == EQUALITY;
}

const Operator *find_operator(const char *spelling, bool is_unary);

#endif
