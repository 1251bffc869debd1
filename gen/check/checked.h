/* An op once its names, types, shapes and hazards are settled.
 *
 * Every value is a scalar: channels have been taken apart. Every conversion is a node, so the
 * operands of an operator or function have one type. Nothing is assigned twice: a store makes a
 * binding that later statements read, and only each target's last one reaches memory. */
#ifndef CHECK_CHECKED_H
#define CHECK_CHECKED_H

#include "check/functions.h"
#include "read/spec.h"

enum { MOST_OPERANDS = 64, MOST_REDUCTIONS = 64, MOST_PARAMS = 256 };

typedef enum Dimension { ROWS, COLS } Dimension;

static inline const Size *size_in(const Array *array, Dimension dimension)
{
    return dimension == ROWS ? array->rows : array->cols;
}

/* The values that an integer can have, ends included. */
typedef struct Range {
    Wide low, high;
} Range;

typedef enum ValueKind {
    VALUE_CONSTANT,
    VALUE_PARAM,
    VALUE_INDEX,  /* i or j, by `dimension` */
    VALUE_SIZE,   /* of `array`, by `dimension`; a jagged array's cols are row i's length */
    VALUE_LOAD,   /* `array` named bare */
    VALUE_GATHER, /* array[operands[0]][operands[1]] */
    VALUE_BINDING,
    VALUE_COUNTER,   /* of `loop` */
    VALUE_REDUCTION, /* its result */
    VALUE_CONVERT,
    VALUE_SATURATE, /* a real, rounded and clamped to an integer type */
    VALUE_OPERATOR,
    VALUE_SELECT,
    VALUE_CALL,
    VALUE_WINDOW /* operands[2], folded for `loop` from operands[0] to operands[1] */
} ValueKind;

typedef struct Value {
    ValueKind kind;
    bool is_literal;  /* a constant whose type is still open; none is left in a checked op */
    bool is_plain;    /* an integer operation that cannot overflow, trap or shift too far */
    bool was_integer; /* a bool from `min` or `max` of bools, which specs may treat as an integer */
    short channel;
    Dimension dimension;
    int cost; /* roughly, in instructions, without the bindings that it reads */
    const Type *type;
    Range range; /* a constant integer is range.low */
    union {
        double real;
        const Param *param;
        const Array *array;
        struct Binding *binding;
        struct Loop *loop;
        struct Reduction *reduction;
        const Operator *op;
        const Function *function;
    };
    const struct Value *operands[3];
    const struct Shape *shape;
    /* Of a real that stands for an integer, as floor(n) does: that integer, with all its bits. */
    const struct Value *exact;
    uint64_t reductions; /* a bit for each one whose result it needs */
} Value;

typedef enum Fold { FOLD_SUM, FOLD_MEAN, FOLD_MIN, FOLD_MAX, FOLD_ARGMIN, FOLD_ARGMAX } Fold;
typedef enum Axis { AXIS_NONE, AXIS_EACH_ROW, AXIS_EACH_COLUMN, AXIS_ALL } Axis;

extern const char *const fold_names[FOLD_ARGMAX + 1];
extern const char *const axis_names[AXIS_ALL + 1];

typedef struct Loop {
    const char *name;
    Fold fold;
    const Value *start; /* the result over nothing */
    Range range;        /* of the counter */
    bool is_unrolled;   /* short, and with constant bounds */
    int depth;
} Loop;

typedef struct Binding {
    const char *name; /* of the `let`, or of the array that was stored to */
    bool is_store;
    int channel;  /* or -1 for a scalar */
    int index;    /* in op->bindings */
    bool is_read; /* by a later statement */
    const Value *value;
} Binding;

typedef struct Domain {
    const Size *rows, *cols;
} Domain;

static inline bool same_domain(Domain a, Domain b) { return a.rows == b.rows && a.cols == b.cols; }

typedef struct Reduction {
    Axis axis;
    Fold fold;
    int index; /* in op->reductions */
    Domain domain;
    const Value *argument;
    const Type *result_type;
} Reduction;

typedef struct Store {
    const Array *array;
    int64_t column; /* or -1 for every element */
    Domain domain;
    Span span;
    const Value *channels[MOST_CHANNELS];
} Store;

/* A `let`, for `--explain`. */
typedef struct Local {
    const char *name;
    const Value *value; /* of the first channel; it may be a literal */
    int channels;
} Local;

/* Something that `--explain` points out. */
typedef struct Remark {
    const Statement *statement;
    const char *text;
} Remark;

typedef struct CheckedOp {
    const Op *op;
    LIST(const Array) arrays; /* in the order declared, like `params` */
    LIST(const Param) params;
    LIST(Binding) bindings; /* each after those that it reads, like `reductions` */
    LIST(Reduction) reductions;
    LIST(Store) stores;
    LIST(Local) locals;
    LIST(Remark) remarks;
    bool is_inexact; /* GPU and CPU may differ in the last bits */
} CheckedOp;

/* The result is of use only if no error was reported. */
CheckedOp *check_op(Diagnostics *diagnostics, const Spec *spec, const Op *op);

/* Whether the value may change as i, or j, does. */
bool depends_on_index(const Value *value, Dimension dimension);

/* Whether a read at `index` always lands inside `size`, when i and j range over `domain`. */
bool is_always_inside(const Value *index, const Size *size, Domain domain);

#endif
