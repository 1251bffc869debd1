/* A spec as it was declared. Its ops are parsed, but not yet checked. */
#ifndef READ_SPEC_H
#define READ_SPEC_H

#include <math.h>

#include "read/syntax.h"
#include "support/map.h"

/* An array has three dimensions. Schedules work within one plane, and so on the first RANK. */
typedef enum Dimension { ROWS, COLS, PLANES, AXES, RANK = PLANES } Dimension;

#define FOR_EACH_AXIS(d) for (Dimension d = ROWS; d < AXES; d++)

/* The axes in the order of a spec's indices. */
static const Dimension inwards[AXES] = {PLANES, ROWS, COLS};
#define FOR_EACH_DIMENSION(d) for (Dimension d = ROWS; d < RANK; d++)

typedef enum SizeKind {
    SIZE_FIXED,
    SIZE_NAMED,
    SIZE_NAMED_LENGTHS,
    SIZE_FIXED_LENGTHS,
    SIZE_DERIVED,
    SIZE_GROUPS /* that `left` is cut into by a program's group size number `value` */
} SizeKind;

/* Sizes are shared: two dimensions must agree exactly when they point to the same one. */
typedef struct Size {
    SizeKind kind;
    const char *text;
    Span span;
    int index;     /* in spec->sizes */
    int64_t value; /* the fixed size, or the number of fixed lengths */
    const int64_t *lengths;
    const struct Size *owner;       /* of lengths: the rows or planes that each have one */
    const struct Array *first_user; /* that has it as a whole dimension, and is no temporary */
    const char *derivation;         /* the runtime's name for how `left` and `right` combine */
    const struct Size *left, *right;
} Size;

static inline bool is_lengths(const Size *size)
{
    return size->kind == SIZE_NAMED_LENGTHS || size->kind == SIZE_FIXED_LENGTHS;
}
static inline bool is_one(const Size *size) { return size->kind == SIZE_FIXED && size->value == 1; }

enum { MOST_VARIANTS = 64, MOST_TYPE_NAMES = 16 };

/* A name under `types`. A spec is read once for each variant, which chooses a type for each. */
typedef struct TypeName {
    const char *name;
    Span span;
    unsigned bit;
    LIST(const Type) choices;
    int channels;
    int stride; /* from one of its choices to the next, among the variants' numbers */
    const Type *chosen;
    const Type *passed_as;          /* a param of it */
    const struct Array *first_user; /* that is no temporary */
} TypeName;

typedef enum Layout { LAYOUT_PITCHED, LAYOUT_DENSE, LAYOUT_JAGGED } Layout;
typedef enum Border {
    BORDER_CLAMP,
    BORDER_WRAP,
    BORDER_MIRROR,
    BORDER_REFLECT,
    BORDER_NUMBER,
    BORDER_NONE
} Border;

/* What a read gives that is outside in one dimension. */
typedef struct Edge {
    Border border;
    Wide integer;                /* the number, for an integer or bool array */
    double real;                 /* the number, for a real array */
    const struct Edge *channels; /* if each has its own number. Those above are the first's. */
} Edge;

static inline bool same_border_number(const Edge *a, const Edge *b)
{
    return !a->channels && !b->channels && a->integer == b->integer &&
           !signbit(a->real) == !signbit(b->real) &&
           (a->real == b->real || (isnan(a->real) && isnan(b->real)));
}

typedef struct Array {
    const char *name, *doc;
    Span span;
    int index; /* in spec->arrays */
    int channels;
    const Type *type;
    const Size *rows, *cols, *planes;
    const TypeName *type_name; /* or NULL */
    const char *gradient_of;   /* an array's name, or NULL */
    Edge edges[AXES];
    Layout layout;
    bool declares_planes; /* even if they are 1 */
    bool is_temporary;    /* no caller passes it */
    bool is_on_host;      /* whatever device the op runs on; see HostValue in ir/routine.h */

    /* An array that no spec has declared may hold: */
    bool is_computed;                  /* a function's results; see ir/program.h */
    const struct Array *before_of;     /* what that held before a part */
    const struct Reduction *kept_from; /* that one's results */
    const struct Array *sheet_of;      /* one plane of that; see lower/planes.c */
} Array;

/* The number that the back ends know. check/ sees to those of other dimensions. */
static inline const Edge *innermost_number(const Array *array)
{
    static const Dimension order[] = {COLS, ROWS, PLANES};
    for (int k = 0; k < AXES; k++)
        if (array->edges[order[k]].border == BORDER_NUMBER)
            return &array->edges[order[k]];
    return NULL;
}

static inline int element_bytes(const Array *array) { return array->type->bytes * array->channels; }

/* One scalar of a constant. */
typedef struct Literal {
    const Type *type;
    bool is_open; /* it takes on the type of what it meets */
    Wide integer;
    double real;
} Literal;

/* A constant, or a param that is more than one scalar. Its scalars lie row after row, with each
 * entry's channels together. */
typedef struct Table {
    const char *name;
    int rank, sizes[2]; /* the rank is the number of indices that it takes: 0, 1 or 2 */
    int channels;
    const Literal *scalars;    /* of a constant. If one is real, all are. */
    const Type *read_as;       /* the first of int32, int64 and uint64 that holds those, or NULL */
    Wide least, greatest;      /* among them, if they are integers */
    const struct Param *param; /* or else */
} Table;

static inline int scalar_count(const Table *table)
{
    return (table->rank > 0 ? table->sizes[0] : 1) * (table->rank > 1 ? table->sizes[1] : 1) *
           table->channels;
}

typedef struct Param {
    const char *name, *doc;
    int index; /* in spec->params */
    const Type *type;
    const TypeName *type_name; /* or NULL */
    const Table *table;        /* NULL for a scalar */
    const struct Value *trips; /* if it is not declared, but the counter of a repeat */
} Param;

/* One of the spec's own functions, or of the prelude's. */
typedef struct Definition {
    const Expr *head; /* a call, whose operands are the parameters */
    Stmts statements;
    bool is_built_in; /* it is the prelude's, and so has no place in the spec's text */
    bool is_sound;    /* neither it nor what it calls has an error that reading shows */
} Definition;

/* The order in which a recurrence visits its elements. */
typedef enum Along {
    ALONG_J,
    BACK_ALONG_J,
    ALONG_I,
    BACK_ALONG_I,
    ALONG_PLANE,
    BACK_ALONG_PLANE,
    ALONG_NOTHING
} Along;

static inline bool goes_backward(Along along)
{
    return along == BACK_ALONG_J || along == BACK_ALONG_I || along == BACK_ALONG_PLANE;
}

typedef struct Op {
    const char *name, *doc;
    Span span;
    bool is_fast;
    Along along;
    const Expr *over; /* the name of the array whose shape it ranges over, or NULL */
    bool filters;
    const Expr *most;     /* that a filter keeps in a row, or NULL */
    const Expr *backward; /* the name of the op that gives its gradients, or NULL */
    Stmts statements;
} Op;

/* What a name means. All its meanings are null if its declaration had an error. */
typedef struct Symbol {
    const char *name;
    const Array *array;
    const Param *param;
    const Size *size;
    const Table *constant;
    const TypeName *type_name;
} Symbol;

/* For messages: "an array", and so on. */
const char *describe_symbol(const Symbol *symbol);

typedef struct Spec {
    const char *name, *doc;
    const char *file_name, *file_stem; /* without the directory */
    LIST(Array) arrays;
    LIST(Param) params;
    LIST(Op) ops;
    Map op_by_name; /* an op with an error in its keys has no statements */
    LIST(Size) sizes;
    Map size_by_text;
    LIST(Symbol) symbols;
    Map symbol_by_name;
    Map definitions; /* by name */
    LIST(Definition) definition_list;
    Map prelude;
    Map c_symbols; /* the public ones, each with a phrase for what it belongs to */
    LIST(const char) c_symbol_list;
    LIST(TypeName) type_names;
    int variant, variants;
    const Size *one;
    const struct ReservedNames *reserved;
} Spec;

/* As find_type, but it knows the spec's own names for types too. */
const Type *type_in(const Spec *spec, const char *spelling, int *channels);

/* Adds it to the spec, unless that has it. */
const Size *fixed_size(Spec *spec, int64_t value);

/* Works out an expression of literals and of the constants that the spec has so far. Returns its
 * channels, or 0 after an error. */
typedef int Evaluator(Diagnostics *diagnostics, const Spec *spec, const Expr *expr,
                      Literal channels[MOST_CHANNELS]);

/* A value from outside for a constant, or a choice for a type's name. */
typedef struct Define {
    const char *name, *value;
    bool is_used;
} Define;

typedef LIST(Define) Defines;

typedef struct SpecInput {
    const Text *bytes; /* of the file at diagnostics->path */
    const struct ReservedNames *reserved;
    Defines defines;
    int variant;
} SpecInput;

/* The result is whole only if no error was reported; otherwise it is NULL, or holds the
 * declarations that had none. */
Spec *read_spec(Diagnostics *diagnostics, const SpecInput *input, Evaluator *evaluate);

#endif
