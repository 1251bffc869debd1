#include "read/operators.h"

#include "support/text.h"

// clang-format off
const Operator operators[OP_COUNT] = {
    {OP_MUL,           "*",  NULL,  PRECEDENCE_PRODUCT,  ARITHMETIC, "mul"},
    {OP_DIV,           "/",  NULL,  PRECEDENCE_PRODUCT,  ARITHMETIC, "div"},
    {OP_REM,           "%",  NULL,  PRECEDENCE_PRODUCT,  ARITHMETIC, "rem"},
    {OP_ADD,           "+",  NULL,  PRECEDENCE_SUM,      ARITHMETIC, "add"},
    {OP_SUB,           "-",  NULL,  PRECEDENCE_SUM,      ARITHMETIC, "sub"},
    {OP_SHL,           "<<", NULL,  PRECEDENCE_SHIFT,    SHIFT,      "shl"},
    {OP_SHR,           ">>", NULL,  PRECEDENCE_SHIFT,    SHIFT,      "shr"},
    {OP_LESS,          "<",  NULL,  PRECEDENCE_ORDERING, ORDERING,   NULL},
    {OP_LESS_EQUAL,    "<=", NULL,  PRECEDENCE_ORDERING, ORDERING,   NULL},
    {OP_GREATER,       ">",  NULL,  PRECEDENCE_ORDERING, ORDERING,   NULL},
    {OP_GREATER_EQUAL, ">=", NULL,  PRECEDENCE_ORDERING, ORDERING,   NULL},
    {OP_EQUAL,         "==", NULL,  PRECEDENCE_EQUALITY, EQUALITY,   NULL},
    {OP_NOT_EQUAL,     "!=", NULL,  PRECEDENCE_EQUALITY, EQUALITY,   NULL},
    {OP_BIT_AND,       "&",  NULL,  PRECEDENCE_BIT_AND,  BITWISE,    NULL},
    {OP_BIT_XOR,       "^",  NULL,  PRECEDENCE_BIT_XOR,  BITWISE,    NULL},
    {OP_BIT_OR,        "|",  NULL,  PRECEDENCE_BIT_OR,   BITWISE,    NULL},
    {OP_AND,           "&&", "and", PRECEDENCE_AND,      LOGICAL,    NULL},
    {OP_OR,            "||", "or",  PRECEDENCE_OR,       LOGICAL,    NULL},
    {OP_NEGATE,        "-",  NULL,  PRECEDENCE_UNARY,    ARITHMETIC, "neg"},
    {OP_PLUS,          "+",  NULL,  PRECEDENCE_UNARY,    ARITHMETIC, NULL},
    {OP_COMPLEMENT,    "~",  NULL,  PRECEDENCE_UNARY,    BITWISE,    NULL},
    {OP_NOT,           "!",  "not", PRECEDENCE_UNARY,    LOGICAL,    NULL},
};
// clang-format on

const Operator *find_operator(const char *spelling, bool is_unary)
{
    for (const Operator *op = operators; op < operators + OP_COUNT; op++)
        if ((op->precedence == PRECEDENCE_UNARY) == is_unary &&
            (equal(spelling, op->symbol) || (op->word && equal(spelling, op->word))))
            return op;
    return NULL;
}
