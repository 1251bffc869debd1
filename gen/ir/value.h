/* Values: the expressions of a program.
 *
 * Every value is a scalar, since channels have been taken apart. Every conversion is a node, so the
 * operands of an operator or function have one type. A value has no effect and is defined for any
 * input, so it may be computed early, twice, or in vain. Values are never changed once they are
 * made: a pass that wants another one builds it. */
#ifndef IR_VALUE_H
#define IR_VALUE_H

#include "ir/functions.h"
#include "ir/reductions.h"

/* The values that an integer can have, ends included. */
typedef struct Range {
    Wide low, high;
} Range;

typedef enum ValueKind {
    VALUE_CONSTANT,
    VALUE_PARAM,
    VALUE_AXIS, /* i, j or plane, by `dimension`. In a call it may be the parameter `variable`. */
    VALUE_SIZE, /* of `array`, by `dimension`; lengths are those of the own row or plane */
    VALUE_READ, /* one `channel` of `access`, whose indices are the operands */
    VALUE_VARIABLE,
    VALUE_RESULT, /* of `reduction` */
    VALUE_ENTRY,  /* the scalar of `table` whose number is the operand, which lies inside */
    VALUE_BITCAST,
    VALUE_CONVERT,
    VALUE_SATURATE, /* rounded and clamped to an integer type; only of a real, after lowering */
    VALUE_OPERATOR,
    VALUE_SELECT,
    VALUE_CALL,
    VALUE_LOOP /* its term, folded by `loop` */
} ValueKind;

enum { MOST_OPERANDS = 3 };
/* As the `channel` of a VALUE_SIZE of lengths: it is the sum of those before its operand's. */
enum { SIZES_BEFORE = 1 };
/* The operands of a VALUE_LOOP. Only one with a counter has the bounds. */
enum { LOOP_TERM, LOOP_FIRST, LOOP_LAST };

/* What a value's type does not tell of it. */
typedef enum Trait {
    /* An int64 that holds arithmetic on int32. It counts as int32 where the width shows. */
    IS_WIDENED = 1,
    /* Something has perhaps wrapped on the way here, which lower/saturation.c can undo. */
    MAY_HAVE_WRAPPED = 2,
    /* The rest mean something only in check/. */
    IS_BIT_PATTERN = 4,      /* it comes from `<<`, `^` or a product with a `u` literal */
    IS_UNSIGNED_IN_C = 8,    /* an int64 from a uint32 and narrower integers that have no sign */
    IS_FROM_DATA = 16,       /* and not just from indices, sizes and small params */
    LACKS_DIGITS = 32,       /* a float32 has taken an integer that it may not hold */
    LACKS_DATAS_DIGITS = 64, /* the same, from data, where nothing has asked for float32 */
    IS_DRAWN = 128,          /* by `random`, and so below 1 */
    IS_HELD_INDEX = 256      /* min(q, INT64_MAX), which stands for the uint64 q as an index */
} Trait;
typedef uint16_t Traits;

typedef struct Value {
    ValueKind kind;
    Dimension dimension;
    const Type *type;
    Range range; /* a constant integer is range.low */
    union {
        double real;
        const Param *param;
        const Array *array;
        const Table *table;
        struct Access *access;
        struct Variable *variable;
        struct Loop *loop;
        const Reduction *reduction;
        const Operator *op;
        const Function *function;
    };
    const struct Value *operands[MOST_OPERANDS];
    short channel;
    Traits traits;
    bool is_plain; /* C's operator means the same: it cannot overflow, trap, or be fused */

    bool is_planes_border; /* a choice between a read and the number that its borders give anyway */

    /* What it depends on, through variables too. */
    bool uses_axis[AXES];    /* as a number, and not just as an index */
    bool varies_along[AXES]; /* in any way */
    short
        outermost_loop; /* the depth of the outermost loop around it whose counter it uses, or 0 */

    /* Notes that check/ keeps while it builds. They mean nothing afterwards. */
    bool is_literal;  /* a constant, or a table's real, whose type is still open */
    bool was_integer; /* a bool from `min` or `max` of bools, which specs may treat as an integer */
    const struct Shape *shape;
    const Size *place_in;      /* it is the index of an element of a line of that size */
    const struct Value *exact; /* the integer that a real such as floor(n) stands for */
} Value;

#define FOR_EACH_OPERAND(name, value)                                                              \
    for (const Value *const *name##_at = (value)->operands, *name = NULL;                          \
         name##_at < (value)->operands + MOST_OPERANDS && (name = *name##_at); name##_at++)

typedef enum Role {
    ROLE_LOCAL,   /* a `let`, an argument, a call's result, or one value of a `var` */
    ROLE_STORED,  /* what an assignment gave an array, as later statements see it */
    ROLE_COUNTER, /* of `loop` */
    ROLE_STATE,   /* the only kind that is assigned again, and only within one statement */
    ROLE_LABEL,   /* what jumps call a WHILE or a SCOPE */
    ROLE_BUFFER   /* a value for each of the elements at hand; only loops/ has these */
} Role;

/* Why there is a variable. Those that the spec has not asked for may go again; see pasting.c. */
typedef enum Origin {
    ORIGIN_STATEMENT,
    ORIGIN_ARGUMENT,
    ORIGIN_RESULT,    /* of a call or a reduction */
    ORIGIN_CONDITION, /* of a choice whose arm has statements */
    ORIGIN_ARM,       /* such an arm's value, which counts only if the arm is taken */
    ORIGIN_TOTAL      /* of a fold whose trips have statements */
} Origin;

typedef struct Variable {
    Role role;
    const char *name;
    int channel; /* or -1 for a scalar */
    int number;  /* among the program's variables */
    const Type *type;
    /* As it was checked. A state has none, or one that only tells its last value's range and what
     * that depends on. */
    const Value *value;
    struct Loop *loop;
    const struct Index *forms[AXES]; /* of `value`, kept by normal_form.c once it needs them */
    Origin origin;
    int channels; /* of a buffer */
    /* Notes of check/flows.c and check/parameters.c. */
    const struct Shape *shape;
    Range range_as_called;
} Variable;

/* It runs along an axis of its own, which is its counter, or else along axes of a domain, as
 * row_sum does. lower/lifting.c gives each of that kind a stage. */
typedef struct Loop {
    Variable *counter;
    const Reduction *along; /* if it has no counter */
    Fold fold;
    const Value *start;      /* the result over nothing, or NULL if the loop is no plain fold */
    Wide empty;              /* that of any fold of integers */
    const Value *low, *high; /* the counter's bounds, as they were checked */
    Range range;             /* of the counter */
    int64_t step;
    int depth;        /* 1 for an outermost loop */
    bool is_unrolled; /* by the C compiler */
    bool ends_early;  /* its last statement only spares the trips that would change nothing */
    const struct NestWalk *walk; /* if it goes along the lines of a nest */
    bool has_layers;             /* or over their layers, and so has only a walk and its total */
    bool is_open;                /* a note of check/, which is still in its body */
} Loop;

static inline Wide most_trips_of(const Loop *loop)
{
    return loop->range.high - loop->range.low + 1;
}

static inline const char *name_of_total(Arena *arena, const Loop *loop)
{
    return format(arena, "%s_over_%s", fold_names[loop->fold], loop->counter->name);
}

static inline bool is_integer_constant(const Value *value)
{
    return value->kind == VALUE_CONSTANT && !is_real(value->type);
}

/* Whether it can have only one value, as a constant has. */
static inline bool is_known_integer(const Value *value)
{
    return !is_real(value->type) && value->range.low == value->range.high;
}

static inline bool is_axis(const Value *value, Dimension dimension)
{
    return value && value->kind == VALUE_AXIS && value->dimension == dimension;
}

static inline bool is_counter(const Value *value)
{
    return value->kind == VALUE_VARIABLE && value->variable->role == ROLE_COUNTER;
}

static inline bool is_state(const Value *value)
{
    return value->kind == VALUE_VARIABLE && value->variable->role == ROLE_STATE;
}

static inline bool runs_along_domain(const Value *value)
{
    return value->kind == VALUE_LOOP && !value->loop->counter;
}

/* Whether it is a `sat` of something that may have wrapped. */
static inline bool has_to_unwrap(const Value *value)
{
    return value->kind == VALUE_SATURATE && value->operands[0]->traits & MAY_HAVE_WRAPPED;
}

/* Whether its first operand decides which of the others count. */
static inline bool is_choice(const Value *value)
{
    return value->kind == VALUE_SELECT ||
           (value->kind == VALUE_OPERATOR && value->op->class == LOGICAL);
}

/* Whether the operator gives what it would in int64. */
static inline bool acts_as_int64(const Value *value)
{
    return value->type == &types[TYPE_INT64] ||
           (value->type == &types[TYPE_INT32] && value->is_plain);
}

/* Whether it is a variable that its `value` could stand in for. */
static inline bool is_named_value(const Value *value)
{
    return value->kind == VALUE_VARIABLE && value->variable->role <= ROLE_STORED;
}

Value *make_value(Arena *arena, ValueKind kind, const Type *type);
Value *copy_value(Arena *arena, const Value *value);
Value *make_compound(Arena *arena, ValueKind kind, const Type *type, const Value *const *operands,
                     int count);
Value *make_integer(Arena *arena, const Type *type, Wide integer);
Value *make_int64(Arena *arena, Wide integer);
Value *make_zero(Arena *arena, const Type *type);
Value *make_axis(Arena *arena, Dimension dimension);

/* The value itself, if it has that type. An integer keeps its range, if that fits. */
const Value *make_conversion(Arena *arena, const Value *value, const Type *type);
/* With the type of its first argument. `second` may be NULL. */
Value *make_call(Arena *arena, const char *name, const Value *first, const Value *second);
/* Of two operands of the result's type. */
Value *make_binary(Arena *arena, OperatorId id, const Value *left, const Value *right);
Value *make_result(Arena *arena, const Reduction *reduction);
/* A VALUE_LOOP along the axes of the model's scope. The model needs no types and no number. */
Value *make_reduction(Arena *arena, Reduction model, const Value *term);
Value *make_use(Arena *arena, Variable *variable);
/* What one trip of the VALUE_LOOP `folded` makes of the total so far. */
Value *make_fold_step(Arena *arena, const Value *folded, const Value *total, const Value *term);

/* The value with other operands, or itself if they are the same. */
const Value *with_operands(Arena *arena, const Value *value, const Value *const *operands);

/* The same for operands that may depend on other things than the old ones. */
Value *with_other_operands(Arena *arena, const Value *value, const Value *const *operands);

const Value *with_traits_of(Arena *arena, const Value *value, const Value *other);

/* What a chain of named values ends in. */
const Value *behind_variables(const Value *value);

/* The value with each variable spelt out. NULL if that is large, or has a loop, a counter or a
 * state. */
const Value *without_variables(Arena *arena, const Value *value);
/* The same, but loops' counters stay. */
const Value *with_only_counters(Arena *arena, const Value *value);

/* Roughly a GPU's instructions for the value, without its operands. */
int own_cost(const Value *value, bool is_fast);

/* Whether two values of one kind differ in nothing but their types and operands. */
bool same_node(const Value *a, const Value *b);

/* Whether they are the same expression. Two uses of a state never are. */
bool same_value(const Value *a, const Value *b);

#endif
