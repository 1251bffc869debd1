/* What the files of the check stage share. A function that returns a value gives NULL, or a
 * vector without channels, after an error, and passes one on without a second report. */
#ifndef CHECK_CHECKER_H
#define CHECK_CHECKER_H

#include "check/check.h"
#include "check/surprises.h"
#include "ir/ranges.h"

/* A size that a value needs of one dimension, and the text that needs it. */
typedef struct Claim {
    const Size *size;
    const char *subject; /* for messages: "'a' is H x W" */
    Span span;
    const Array *unbordered; /* the array of a read that relies on the claim to stay inside */
} Claim;

/* The first claim, and the first that differs from it. */
typedef struct Claims {
    const Claim *first, *rival;
} Claims;

/* What a value needs of the domain that it is evaluated over. All are by dimension. */
typedef struct Shape {
    const Claim *extent[RANK]; /* from bare arrays; NULL where they broadcast */
    Claims hints[RANK];        /* from indexed reads, for a reduction that nothing else settles */
    Claims limits[RANK];       /* the size that i, or j, must range over */
    const Span *index_use[RANK];
    bool has_array;
} Shape;

typedef struct Vector {
    int channels;
    const Value *at[MOST_CHANNELS];
    Suspects suspects;
} Vector;

static inline const Type *type_of(const Vector *vector) { return vector->at[0]->type; }

/* The values of an expression's operands, in the order in which they were checked. */
typedef struct Operands {
    int count;
    Vector at[MOST_CHANNELS];
} Operands;

static inline Vector scalar(const Value *value)
{
    return (Vector){.channels = value != NULL, .at = {value}};
}

/* How the op uses an array. */
typedef struct Operand {
    const Array *array;
    bool is_written, is_written_by_column;
    Access *own_element; /* which all its bare reads share */
} Operand;

/* What the statements so far have assigned to a whole array, or to one column of it. */
typedef struct Store {
    const Array *array;
    int64_t column; /* or -1 for every element */
    Domain domain;
    Span span;
    const Value *channels[MOST_CHANNELS]; /* variables, or NULL where nothing was assigned */
    const Stmt *sources[MOST_CHANNELS];
} Store;

/* A read of an array that the op writes by column, which must turn out to be a written column. */
typedef struct ColumnRead {
    const Array *array;
    int64_t column;
    Span span;
} ColumnRead;

/* A read of an array that the op writes, at another element. */
typedef struct Hazard {
    const Array *array;
    Span span;
    Wide offset[RANK]; /* from [i][j], where that is constant */
} Hazard;

typedef struct Checker {
    Diagnostics *diagnostics;
    Arena *arena;
    const Spec *spec;
    Program *program;
    const Stmt *statement;
    Map operands; /* by name */
    Map locals;   /* Vectors, by name: lets and loop counters */
    Map stores;   /* by store_key */
    LIST(Store) store_list;
    const Value *axes[RANK], *zero; /* for the indices that bare reads leave out */
    LIST(ColumnRead) column_reads;
    const Type *default_real; /* of a real literal that meets only integers */
    int column_targets;       /* statements of the form a[i][7] = ... */
    int named_arrays;         /* the first of the program's; the others only lend a size */
    const Stmt *last_in_float64;
    int loop_depth;
    Operands *operands_so_far; /* of the expression that is being checked */
    LIST(Hazard) hazards;
} Checker;

/* ---- shapes.c ---- */

extern const Shape shapeless;

const Shape *merge_shapes(Checker *checker, const Shape *a, const Shape *b);
const Shape *shape_of_domain(Checker *checker, Domain domain, const char *name, Span span);
Shape *copy_shape(Checker *checker, const Shape *shape);
const Claim *new_claim(Checker *checker, const Array *array, Dimension dimension, Span span,
                       bool is_unbordered);
void add_claim(Claims *claims, const Claim *claim);

/* That a value can be evaluated over `domain`, which `subject` describes. */
bool check_fits(Checker *checker, const Shape *shape, Domain domain, const char *subject);
const char *describe_shape(Arena *arena, const char *name, Domain domain);

/* ---- values.c ---- */

Value *new_value(Checker *checker, ValueKind kind, const Type *type);

/* With the operands' shapes merged. Operands after the first may be NULL. */
Value *new_compound(Checker *checker, ValueKind kind, const Type *type,
                    const Value *const *operands, int count);

const Value *integer_constant(Checker *checker, const Type *type, Wide integer);
const Value *real_constant(Checker *checker, const Type *type, double real);
const Value *integer_literal(Checker *checker, Wide integer, bool prefers_unsigned);
const Value *real_literal(Checker *checker, double real);

/* Gives a literal the type that it has when it meets nothing. */
const Value *settle(Checker *checker, const Value *value);
const Value *convert(Checker *checker, const Value *value, const Type *type);
const Value *as_bool_again(Checker *checker, const Value *zero_or_one);
const Value *promote(Checker *checker, const Value *value);

/* Converts the values to the type that they compute in together. With `must_be_real`, integers
 * alone become reals. */
bool unify(Checker *checker, const Value **values, int count, bool must_be_real, Span span);

/* A bound or an index, as int64. */
const Value *as_index(Checker *checker, Vector vector, Span span, const char *what);

void remark(Checker *checker, const char *text);

/* ---- arithmetic.c ---- */

const Value *apply_unary(Checker *checker, const Operator *op, const Value *operand, Span span);
const Value *apply_binary(Checker *checker, const Operator *op, const Value *left,
                          const Value *right, Span span);
const Value *apply_select(Checker *checker, const Value *const *operands, Span span);
const Value *apply_function(Checker *checker, const Function *function,
                            const Value *const *arguments, Span span);
const Value *saturate(Checker *checker, const Value *value, const Type *type);

/* ---- expressions.c ---- */

Vector check_expression(Checker *checker, const Expr *expr);

/* The channels that the vectors have together, or 0. Scalars are repeated to that many. */
int broadcast_channels(Checker *checker, Vector *vectors, int count, Span span);

/* The channel that a member such as `r` names, or -1. */
int find_channel(Checker *checker, const Expr *member, int channels);

bool declare_local(Checker *checker, const Expr *name, Vector value);
void report_unknown_name(Checker *checker, const Expr *name);

/* ---- reads.c ---- */

/* The array that a name stands for, or NULL. */
const Array *expect_array(Checker *checker, const Expr *name);
Access *new_access(Checker *checker, const Array *array);
Operand *use_array(Checker *checker, const Array *array);
const char *store_key(Checker *checker, const Array *array, int64_t column);

/* The array's element at [i][j], or at [i][column], as the statements so far have left it. */
Vector read_element(Checker *checker, const Array *array, int64_t column, Span span);

/* The index that names an element's own place in that dimension: its axis, or 0. */
const Value *own_index(const Checker *checker, const Array *array, Dimension dimension);

Vector read_bare(Checker *checker, const Array *array, Span span);
Vector read_axised(Checker *checker, const Expr *expr);
const Value *read_axis(Checker *checker, Dimension dimension, Span span);
const Value *read_size_of(Checker *checker, const Array *array, Dimension dimension, Span span);
const Value *read_named_size(Checker *checker, const Size *size, Span span);

/* Whether `index` is i (or j), or else 0 against a size of 1. */
bool is_own_index(const Value *index, const Array *array, Dimension dimension);
void check_column_reads(Checker *checker);
void report_hazards(Checker *checker);

/* ---- folds.c ---- */

Vector check_reduction(Checker *checker, const Expr *call, Scope scope, Fold fold);
Vector check_loop(Checker *checker, const Expr *call, Fold fold);

/* ---- surprises.c and precedence.c ---- */

/* Warns of those that the expression makes certain, and gives the rest. */
Suspects find_suspects(Checker *checker, const Expr *expr, const Operands *operands,
                       const Vector *result);
Suspects suspects_of_counter(const Vector *first, const Vector *last);
void warn_of_store(Checker *checker, const Expr *expr, const Vector *value, const Store *store,
                   bool saturates);
void warn_of_precedence(Checker *checker, const Expr *expr, const Operands *operands);

/* For advice on what was just reported. It is empty if none would be shown. */
const char *text_of(Checker *checker, const Expr *expr);

/* ---- statements.c ---- */

void check_statement(Checker *checker, const Stmt *statement);

/* Once all statements are checked. */
void finish_stores(Checker *checker);

#endif
