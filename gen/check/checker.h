/* What the files of the check stage share. A function that returns a value gives NULL, or a
 * vector without channels, after an error, and passes one on without a second report. */
#ifndef CHECK_CHECKER_H
#define CHECK_CHECKER_H

#include "check/check.h"
#include "check/surprises.h"
#include "ir/ranges.h"
#include "ir/walks.h"

/* A size that a value needs of one dimension, and the text that needs it. */
typedef struct Claim {
    const Size *size;
    const char *subject; /* for messages: "'a' is H x W" */
    Span span;
    const CallSite *call;
    /* Of a read that relies on the claim to stay inside. Any size then does that leaves room. */
    const Array *unbordered;
    const struct Room *room;
} Claim;

/* The first claim, and the first that differs from it. */
typedef struct Claims {
    const Claim *first, *rival;
} Claims;

/* What a value needs of the domain that it is evaluated over. All are by dimension. */
typedef struct Shape {
    const Claim *extent[AXES]; /* from bare arrays; NULL where they broadcast */
    Claims hints[AXES];        /* from indexed reads, for a reduction that nothing else settles */
    Claims limits[AXES];       /* the size that i, or j, must range over */
    Claims lone[AXES];         /* of the dimensions that i, or j, is the whole index of */
    const Span *index_use[AXES];
    const Loop *loop;     /* the outermost one whose counter it uses, if that is still open */
    uint64_t open_locals; /* those that take sizes from where they are used; see carried.c */
    bool has_array;
} Shape;

static inline double lesser(double a, double b) { return a < b ? a : b; }
static inline double greater(double a, double b) { return a > b ? a : b; }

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
    bool are_spent; /* the result has its suspects already */
} Operands;

static inline Vector scalar(const Value *value)
{
    return (Vector){.channels = value != NULL, .at = {value}};
}

/* A block that statements are being added to. Its own statement is added once it is closed. */
typedef struct OpenBlock {
    Block statements;
    struct OpenBlock *outer;
    bool is_closed;
    bool is_call;               /* whose variables last as long as the outer block's */
    LIST(struct Cell) changing; /* the cells that its latest statement assigns */
} OpenBlock;

/* What can be assigned: a `var`, or an element of a target. An assignment in its home block gives
 * it a new variable. While a branch or a loop there assigns it, it is a state. */
typedef struct Cell {
    const char *name;
    const Type *type;
    int channels;
    OpenBlock *home;
    struct Store *store;            /* or NULL for a `var` */
    struct Capacity *capacity;      /* of a `var` */
    const Value *at[MOST_CHANNELS]; /* variables, or NULL where nothing was assigned */
    bool is_unread[MOST_CHANNELS];
    bool is_changing;
} Cell;

typedef enum BindingKind { BOUND_BY_LET, BOUND_BY_VAR, BOUND_BY_LOOP, BOUND_BY_CALL } BindingKind;

/* What a local name means: a value, cells, or another name for an array or a table. */
typedef struct Binding {
    BindingKind kind;
    const char *name;
    Vector value;
    Cell *cell;
    const Symbol *symbol;
    LIST(Cell) elements; /* of a local array */
} Binding;

/* The op's own statements, or those of one call. */
typedef struct Frame {
    const Definition *definition; /* NULL for the op */
    Map bindings;
    LIST(Binding) in_scope; /* in the order declared */
    Variable *loop;         /* that `break` and `continue` mean, or NULL */
    Variable *exit;         /* that `return` leaves, if one comes before the end */
    bool may_be_left;       /* it or a caller has such a `return` */
    LIST(Vector) results;
    const Binding *parameters;
} Frame;

/* How the part uses an array. */
typedef struct Operand {
    const Array *array;
    bool is_written, is_written_by_column;
    TargetKind kind;        /* if it is written */
    const Stmt *changed_by; /* the latest branch or loop of the op's that stores to it */
    Access *own_element;    /* which all its bare reads share */
    const Array *history;   /* in float32, if a recurrence reads back a narrower real */
    const Array *source;    /* that reads go to: the array, or what it held before the part */
    /* The first store to it, and the outermost statement around that. */
    const Stmt *first_store, *first_storer;
    int last_storer; /* a note of survey.c */
} Operand;

/* What the statements so far have assigned to a whole array, or to one column of it. */
typedef struct Store {
    const Array *array;
    int64_t column; /* or -1 for every element */
    Domain domain;
    Span span;
    Cell cell;
    bool is_assigned;
    bool has_indices, has_column; /* as it is spelt */
    const Stmt *sources[MOST_CHANNELS];
    Target *target; /* unless it is ordinary. Its range is then settled last. */
} Store;

/* The left side of an assignment. */
typedef struct Destination {
    Cell *cell;
    int count, channels[MOST_CHANNELS];
    Vector indices[AXES]; /* of an indexed store. If they have channels, each value has its own. */
    /* If `cell` stands in for an element of a local array: */
    const Binding *local_array;
    const Value *element;
} Destination;

/* One statement's store at an index. */
typedef struct IndexedStore {
    Statement *at;
    const Value *indices[AXES];
    Span span;
    const Stmt *storer; /* the outermost statement around it */
    int earlier_length; /* of a part that ends before that */
} IndexedStore;

/* A read of one column of an array that the part writes by column. */
typedef struct ColumnRead {
    const Array *array;
    int64_t column;
    Span span;
    const CallSite *call;
    int earlier_length; /* of a part that ends before it, if an earlier statement stores there */
} ColumnRead;

/* How far calls have expanded a spec, in expressions, statements and values. */
typedef struct Budget {
    int64_t spent;
    bool is_exceeded;
} Budget;

/* What an op shows only after the place where it matters. So the op is checked on trial, until no
 * more turns up. */
typedef struct Findings {
    Arena *arena; /* which outlasts the trials */
    int count, trials;
    Map parts;           /* their PartFindings, by their first statement */
    Map indexed;         /* the arrays that any part stores to by index, by name */
    Map other_shapes;    /* reads of a target at [i][j] from another shape, by their place */
    Map capacities;      /* of the vars; see vars.c */
    Map keepings;        /* of the locals that outlast a part; see carried.c */
    bool keeps_digits;   /* an integer goes through a real, and back to an integer */
    bool goes_by_slices; /* a recurrence needs more than the elements just before on its line */
    bool has_errors;     /* in the latest trial */
    /* If set, vars keep their first types, since the op is ill-typed with these wider ones. */
    const Map *refused_capacities;
} Findings;

/* The same for one part, which is checked again at once. The maps have arrays, by name. */
typedef struct PartFindings {
    int count;
    int length;    /* in statements, or 0 while nothing ends the part */
    Map indexed;   /* whose stores are */
    Map read_back; /* of narrow reals, by a recurrence */
    Map in_place;  /* that are both stored to, and read at other elements */
} PartFindings;

/* An ordering that a part asks for. */
typedef struct OrderRequest {
    Ordering ordering;
    Domain domain, results;
    const Value *inputs[ORDER_INPUTS]; /* those that no array holds as they are, or NULL */
    const Value *keys;
} OrderRequest;

typedef LIST(OrderRequest) OrderRequests;

/* It checks one part. */
typedef struct Checker {
    Diagnostics *diagnostics;
    Arena *arena;
    const Spec *spec;
    Program *program;
    Budget *budget;
    const Stmt *statement; /* the op's innermost one */
    Frame *frame;
    OpenBlock *block, *top;
    const Stmt *compound; /* the op's outermost branch or loop, while its body is checked */
    int bodies, bounds;   /* of branches and loops, around the text at hand */
    int loop_depth, depth;
    Map operands; /* by name */
    Map stores;   /* by store_key */
    LIST(Store) store_list;
    Findings *findings; /* a check that adds to these two is in vain */
    PartFindings *part;
    struct OpChecker *whole; /* or NULL outside an op */
    const Stmt *outermost;   /* the statement at hand, as the rule of order counts them */
    int stored_length;       /* of the part's statements, up to the last earlier one that stores */
    int stores_met, reads_met, draws; /* the last of the form random(seed) */
    Map own_reads;                    /* of targets, with indices, by their place */
    LIST(struct CarriedUse) carried_uses;
    int reductions;
    OrderRequests requests;
    int orderings_met;
    Map reserved_names;                  /* for their arrays */
    const OrderRequests *known_requests; /* if the check is only for the inputs of one of these: */
    int fed_request;
    LIST(IndexedStore) indexed_stores;
    const Array *over;
    const Shape *kept_shape;        /* of all that a filter has looked at */
    const Value *axes[AXES], *zero; /* for the indices that bare reads leave out */
    LIST(ColumnRead) column_reads;
    const Type *default_real;  /* of a real literal that meets only integers */
    int named_arrays;          /* the first of the program's; the others only lend a size */
    Operands *operands_so_far; /* of the expression that is being checked */
    bool names_reduction;
    unsigned type_names; /* the bits of those that its conversions use */
    Map earlier_calls;   /* whose results may serve again; see calls.c */
} Checker;

/* ---- parts.c, survey.c and order.c ---- */

/* Sets up a checker for a new program. */
void start_checker(Checker *checker, Diagnostics *diagnostics, const Spec *spec, const Op *op,
                   Budget *budget);
/* Adds an array to one of the part's findings. */
void note_finding(Checker *checker, Map *map, const Array *array);
/* Notes that the part must end after so many of its statements. */
void end_part_after(Checker *checker, int length);
/* Notes the arrays, params and targets that the op names, itself or through its functions. */
void survey_op(Checker *checker);
/* The same for one more statement. */
void survey_let(Checker *checker, const Stmt *let);

/* Each of these three returns false if the part must end before the statement at hand. */
bool may_store_here(Checker *checker, Operand *operand);
bool may_read_as_it_was(Checker *checker, const Operand *operand);
bool may_join_indexed_stores(Checker *checker, const IndexedStore *store);
/* Whether the claim is that of a read such as a[i][j] of a target, which need not have its shape.
 * The op must then be checked again. */
bool gives_way(Checker *checker, const Claim *claim);
/* Whether such a read has given way. */
bool is_from_other_shape(Checker *checker, Span read);
/* An array of its own for what `array` held before the part. */
const Array *add_array_before(Checker *checker, const Array *array);
/* A name for an array that the spec has not declared. */
const char *unused_array_name(Checker *checker, const char *stem, const char *suffix);

/* Reports unknown names and stores, which are wrong in a function that nothing calls too. */
void survey_functions(Checker *checker);
/* The a[i][j] and the name in a target such as a[i][j].g. */
const Expr *element_in_target(const Expr *target);
const Expr *name_in_target(const Expr *target);

/* ---- limits.c ---- */

/* Counts one more level of nesting, or reports a limit and returns false. */
bool enter(Checker *checker, Span span, int levels);
static inline void leave(Checker *checker, int levels) { checker->depth -= levels; }
/* Counts a term, if it is pasted in. The parser has counted the others. */
static inline void spend(Checker *checker)
{
    checker->budget->spent += checker->diagnostics->call != NULL;
}
bool is_within_budget(Checker *checker, Span span);

/* ---- scopes.c ---- */

const Binding *find_binding(const Checker *checker, const char *name);
/* What of the spec's a name stands for here, or NULL. */
const Symbol *find_symbol(const Checker *checker, const char *name);
/* The spec's or the prelude's function of that name, or NULL. */
const Definition *find_definition(const Checker *checker, const char *name);
void add_binding(Checker *checker, Binding binding);
bool declare_local(Checker *checker, const Expr *name, Binding binding);
/* Forgets all but the frame's first `kept` names. */
void end_scope(Checker *checker, int kept);
void report_unknown_name(Checker *checker, const Expr *name);

/* ---- blocks.c ---- */

OpenBlock *open_block(Checker *checker);
Block close_block(Checker *checker);
Statement *emit(Checker *checker, OpenBlock *block, Statement statement);
/* Declares a variable in the current block, and returns a use of it. */
Value *bind(Checker *checker, Role role, const char *name, int channel, const Value *value);
/* Declares a state in `block`. `summary` may be NULL; see Variable. */
Value *bind_state(Checker *checker, OpenBlock *block, const char *name, int channel,
                  const Value *first, const Value *summary);
/* Names the channels that have a loop, or more than `most_nodes` nodes. With 0 for that, it names
 * all but constants and axes, which must stay themselves to work wherever they would. */
Vector named(Checker *checker, const char *name, Vector vector, int most_nodes);
/* The same with 0, for variables that only the checking calls for. */
Vector named_as(Checker *checker, Origin origin, const char *name, Vector vector);
/* The value of an arm whose statements are `arm`, which run only if `is_taken` holds. */
Vector guarded(Checker *checker, OpenBlock *arm, Vector vector, const Value *is_taken);

/* ---- cells.c and flows.c ---- */

const Value *read_cell(Checker *checker, Cell *cell, int channel);
/* All at once: no value sees another's assignment. */
void assign_cell(Checker *checker, Cell *cell, const int *channels, Vector values);
/* Makes it a state until its home's next branch or loop is finished. */
void start_changes(Checker *checker, Cell *cell);
/* Adds that statement to the current block. */
void finish_compound(Checker *checker, Statement compound);
/* Gives each variable that the statement sets the shape of all that flows into it. */
void trace_shapes(Checker *checker, Statement *compound);

/* ---- vars.c ---- */

/* Declares the statement's `var` with its first value, which it converts to the var's type. */
Cell *declare_var(Checker *checker, const Stmt *statement, const char *name, Vector *first);
/* Widens the var, so that it holds the value. With `is_whole`, that goes for its channels too. */
void make_room_in_var(Checker *checker, Cell *cell, const Vector *value, bool is_whole);
/* A var that an earlier part has declared, with the values that it has now. */
Cell *reopen_var(Checker *checker, const Cell *earlier, Vector values);
/* The value in the var's type. */
const Value *as_held_by_var(Checker *checker, const Cell *cell, const Value *value);

/* ---- local_arrays.c ---- */

void declare_local_array(Checker *checker, const Stmt *statement, Vector first);
/* The local array that a name stands for, or NULL. */
const Binding *find_local_array(const Checker *checker, const Expr *name);
/* `element` is the name, with the index that it needs. */
Vector read_local_element(Checker *checker, const Binding *array, const Expr *element);
/* Gives the destination a cell that stands in for the element. */
Cell *open_local_element(Checker *checker, const Binding *array, const Expr *element,
                         Destination *destination);
/* Once that cell has been assigned. */
void close_local_element(Checker *checker, const Destination *destination);

/* ---- batches.c ---- */

/* Notes it if the access is to other rows or planes than the element's own, and not to all. */
void note_reach(Checker *checker, const Array *array, const Value *const *indices);
/* Notes that the part goes through that dimension in order. */
void note_order(Checker *checker, Domain domain, Dimension dimension);

/* ---- orderings.c ---- */

Vector check_ordering(Checker *checker, const Expr *call, Scope scope, const OrderKind *kind);
/* Whether the check has met the ordering whose inputs it is for. */
static inline bool has_met_fed_request(const Checker *checker)
{
    return checker->known_requests && checker->requests.count > checker->fed_request;
}
/* The size of the line that the value is the index of an element of, or NULL. */
const Size *line_of_place(const Value *value);

/* ---- carried.c ---- */

/* Notes that a value with open locals in it is evaluated over that domain. */
void note_open_locals(Checker *checker, const Shape *shape, Domain domain);

/* ---- precision.c ---- */

/* int32 for what is widened, and otherwise the value's own. */
const Type *nominal_type(const Value *value);
const Value *widened(Checker *checker, const Value *value);
const Value *no_wider_than_needed(Checker *checker, const Value *value);
const Value *in_nominal_width(Checker *checker, const Value *value);
/* The value as a store or a written conversion leaves it: nothing looks further back. */
const Value *sealed(Checker *checker, const Value *value);
/* For an operation that does not simply add up. A hash that it takes is meant to have wrapped. */
void take_as_bits(Value *result);
bool is_beyond_float32(const Value *value);
/* The traits that the operands would get from meeting in float32. */
unsigned digits_lacking(const Value *const *values, int count, bool has_chosen_real);
/* Notes that the op needs float64, if a real with that `lack` becomes a wide integer. */
void keep_digits_for(Checker *checker, const Value *value, const Type *type, Trait lack);

/* ---- shapes.c ---- */

extern const Shape shapeless;

const Shape *merge_shapes(Checker *checker, const Shape *a, const Shape *b);
const Shape *shape_of_domain(Checker *checker, Domain domain, const char *name, Span span);
Shape *copy_shape(Checker *checker, const Shape *shape);
/* The array's own domain, or with a column that is not -1, that of one column. */
Domain domain_of_element(const Checker *checker, const Array *array, int64_t column);
Domain single_element(const Checker *checker);
Claim *new_claim(Checker *checker, const Array *array, Dimension dimension, Span span);
void add_claim(Claims *claims, const Claim *claim);

/* That a value can be evaluated over `domain`, which `subject` describes. */
bool check_fits(Checker *checker, const Shape *shape, Domain domain, const char *subject);
/* That its lengths belong to its own rows or planes. `subject` is what ranges over it. */
bool check_domain(Checker *checker, Domain domain, Span span, const char *subject);
const char *describe_shape(Arena *arena, const char *name, Domain domain);

/* ---- bounds.c ---- */

/* Whether the index's range alone lies inside the size. */
bool is_plainly_inside(const Value *index, const Size *size);
/* Whether the index is inside the array's size, provided that the claims added to `shape` hold. */
bool claim_inside(Checker *checker, const Array *array, Dimension dimension,
                  const Value *const *indices, Span span, Shape *shape);
/* For an array's dimension with lengths: the dimension of a domain that could have the very length
 * that these indices meet, as j can for x[i][...]. It is AXES if there is none. */
Dimension lengths_reached(const Array *array, Dimension dimension, const Value *const *indices);
bool leaves_room(const struct Room *room, const Size *size);
/* Whether any size that leaves room for `a` does so for `b` too. */
bool is_tighter(const struct Room *a, const struct Room *b);
bool is_of_bare_axis(const struct Room *room);

/* ---- values.c ---- */

Value *new_value(Checker *checker, ValueKind kind, const Type *type);

const Value *with_traits(Checker *checker, const Value *value, unsigned traits);
/* Whether a choice of it and a random number stays below 1. */
bool may_be_drawn(const Value *value);

/* With the operands' shapes and traits merged. Operands after the first may be NULL. */
Value *new_compound(Checker *checker, ValueKind kind, const Type *type,
                    const Value *const *operands, int count);

const Value *integer_constant(Checker *checker, const Type *type, Wide integer);
const Value *real_constant(Checker *checker, const Type *type, double real);
const Value *integer_literal(Checker *checker, Wide integer, bool prefers_unsigned);
const Value *real_literal(Checker *checker, double real);

static inline bool is_open_constant(const Value *value)
{
    return value->is_literal && value->kind == VALUE_CONSTANT;
}
/* Gives a real literal that type, which is float32 or float64. */
const Value *close_real(Checker *checker, const Value *literal, const Type *type);
/* Gives a literal the type that it has when it meets nothing. */
const Value *settle(Checker *checker, const Value *value);
const Value *convert(Checker *checker, const Value *value, const Type *type);
const Value *convert_as_written(Checker *checker, const Value *value, const Type *type);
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
const Value *bounded(Checker *checker, const char *min_or_max, const Value *value, Wide bound);
const Value *saturate(Checker *checker, const Value *value, const Type *type);

/* ---- expressions.c, builtins.c, channels.c and tables.c ---- */

Vector check_expression(Checker *checker, const Expr *expr);
/* An operator, a condition, or a call of `function`, channel by channel. */
Vector check_channelwise(Checker *checker, const Expr *expr, const Function *function);
/* Says that the result of the expression at hand owes no suspects to its operands. */
Vector above_suspicion(Checker *checker, Vector result);
bool expect_arguments(Checker *checker, const Expr *call, int count);
Vector check_builtin(Checker *checker, const Expr *call);

/* The channels that the vectors have together, or 0. Scalars are repeated to that many. */
int broadcast_channels(Checker *checker, Vector *vectors, int count, Span span);
/* Lists the channels that a member such as `bgr` names, and returns how many, or 0. */
int find_channels(Checker *checker, const Expr *member, int channels, int found[MOST_CHANNELS]);
/* Makes the checked indices of `expr` int64, and returns the channels that they have, or 0. Each
 * of those reads an element that has `element_channels`. */
int channels_of_indices(Checker *checker, const Expr *expr, Vector *indices, int element_channels);
Vector check_member(Checker *checker, const Expr *member);
Vector check_vec(Checker *checker, const Expr *call);
/* The last index of an `element` such as a[i][j][0], if that names a channel of the array. `locals`
 * is the checker in whose scope it stands, or NULL for a target, which goes by its spelling. */
const Expr *channel_index_of(const Checker *locals, const Expr *element, const Array *array);
/* The element without that index. */
const Expr *without_channel_index(Checker *checker, const Expr *element);
/* The channel that a constant index names, or -1 after an error. */
int find_channel(Checker *checker, const Value *index, const Expr *owner, int channels, Span span);
/* Whether the last index after a name is a channel's, whatever the name stands for. */
bool ends_in_channel(const Checker *checker, const Expr *element);
Vector read_channel(Checker *checker, const Expr *element);

/* The constant, or the param with channels or dimensions, that the symbol is. It may be NULL. */
const Table *table_of(const Symbol *symbol);
/* Into the table or local array `name`. A constant outside is an error. */
const Value *clamped_index(Checker *checker, const char *name, int size, const Value *index,
                           Span span);
/* `expr` is the table's name, or that with indices. */
Vector read_table(Checker *checker, const Table *table, const Expr *expr);

/* ---- calls.c, parameters.c and returns.c ---- */

Vector check_call(Checker *checker, const Expr *call, const Definition *definition);
/* In the function's own frame and block. */
Vector check_function_body(Checker *checker);
void check_return(Checker *checker, const Stmt *statement);

/* What the body sees of an argument. It is a variable, unless its form is part of its meaning. */
Vector parameter_for(Checker *checker, const char *name, Vector argument);
/* The range that such a variable has. */
Range range_of_parameter(Checker *checker, const Value *argument);
/* The range with the arguments at hand, which is what a proof about them may use. */
Range range_as_called(const Value *value);

/* ---- reads.c ---- */

/* The array that a name stands for, or NULL. */
const Array *expect_array(Checker *checker, const Expr *name);
Access *new_access(Checker *checker, const Array *array);
Operand *use_array(Checker *checker, const Array *array);

/* The array's element at [i][j], or at [i][column], as the statements so far have left it. */
Vector read_element(Checker *checker, const Array *array, int64_t column, Span span);

/* The same as it was before the op. */
Vector read_old_element(Checker *checker, const Array *array, int64_t column, Span span);
/* `own` is the shape that the read has beyond its indices'. */
Vector read_access(Checker *checker, Access *access, const Value *const *indices, const Shape *own);
/* The index that names an element's own place in that dimension: its axis, or 0. */
const Value *own_index(const Checker *checker, const Array *array, Dimension dimension);

/* Any element, whatever the part has stored. `source` is the array, or stands for it. */
Vector read_from(Checker *checker, const Array *array, const Array *source,
                 const Value *const *given, Span span);
/* At a column that is known to be inside, in row i or the only one. */
Vector read_in_own_row(Checker *checker, const Array *array, const Value *col, Span span);
Vector read_bare(Checker *checker, const Array *array, Span span);
Vector read_indexed(Checker *checker, const Expr *expr);
/* Checks the indices of `expr`, and puts them in the order of the dimensions. With two, the plane
 * is own_index. Returns their channels, or 0. `array` may be NULL. */
int check_indices(Checker *checker, const Expr *expr, const Array *array, Vector indices[AXES]);
/* What an access that leaves out its plane asks of the domain. */
void claim_own_plane(Checker *checker, Shape *shape, const Array *array, const Value *plane,
                     Span span);
enum { REPEATABLE_NODES = 3 }; /* an index of no more is computed again, and not named */

/* The store of a target whose values land elsewhere than at [i][j]. */
Store *store_elsewhere(Checker *checker, const Array *array, TargetKind kind, Span span);

const char *lack_of_border(const Array *array);
Vector report_unbordered(Checker *checker, const Array *array, Span span);
const Value *read_axis(Checker *checker, Dimension dimension, Span span);
const Value *read_size_of(Checker *checker, const Array *array, Dimension dimension, Span span);
const Value *read_named_size(Checker *checker, const Size *size, Span span);
/* The element's number in the shape that the value ends up in. */
const Value *number_of_element(Checker *checker, Span span);

/* Whether `index` is i (or j), or else 0 against a size of 1. */
bool is_own_index(const Value *index, const Array *array, Dimension dimension);

/* ---- edges.c ---- */

/* What an index that came from a uint64 names under a border that repeats. */
const Value *index_within_period(Checker *checker, const Array *array, const Value *const *indices,
                                 Dimension dimension, Span span);
/* read_access for a read that may be outside, with the numbers that the back ends do not know. */
Vector read_through_border(Checker *checker, Access *access, const Value *const *indices,
                           const Shape *own, Span span);

/* ---- target_reads.c ---- */

/* A read of an array that the op writes. `index` is NULL for a bare one. */
Vector read_written(Checker *checker, const Operand *operand, const Value *const *index, Span span);
/* An array in scratch memory that keeps a recurrence's results in float32. */
const Array *add_history(Checker *checker, const Array *array);
void check_column_reads(Checker *checker);
/* Notes that a recurrence must finish each row, column or plane before it starts the next. */
void go_by_slices(Checker *checker);
/* That a target's or a reduction's domain suits such a recurrence, if the op is one. */
bool check_sliceable(Checker *checker, Domain domain, Span span, bool may_have_one);

/* ---- folds.c and reductions.c ---- */

Vector check_reduction(Checker *checker, const Expr *call, Scope scope, const ReductionKind *kind);
/* The sum of the truths along the model's scope, or with `is_scan` their sum so far. */
const Value *count_truths(Checker *checker, Reduction model, const Value *truth, Span span);
/* The domain that a reduction or an ordering of that shape ranges over. It is set in `reduction`.
 */
bool find_domain(Checker *checker, const Expr *call, const Shape *shape, Reduction *reduction);

/* Loops such as sum(u, -1, 1, v, -1, 1, term), with three arguments for each counter. */
typedef struct Nest {
    const Expr *call;
    Fold fold;
    bool of_truths; /* it is `any` for FOLD_MAX and `all` for FOLD_MIN */
    Vector (*term)(Checker *checker, const Expr *written); /* or NULL for check_expression */
    Wide trips; /* a result: of all loops together, or -1 unless their bounds are constants */
} Nest;

enum { LOOP_ARGUMENTS = 3 };

/* Whether the call has as many arguments as such loops. */
static inline bool has_loops_form(const Expr *call)
{
    return call->operands.count > LOOP_ARGUMENTS && call->operands.count % LOOP_ARGUMENTS == 1;
}

Vector check_nest(Checker *checker, Nest *nest);
/* Checks the loop's head that starts at that argument. */
bool check_loop_head(Checker *checker, const Expr *call, int first, const Value *bounds[2]);
/* `type` is the terms' before promotion, whose limits an empty min or max gives. */
const Value *start_of(Checker *checker, Fold fold, const Type *type);
/* A widened minimum or maximum, with the limit of int32 for its result over nothing. */
const Value *or_limit_of_int32(Checker *checker, Fold fold, const Value *extreme, const char *name,
                               Span span);
/* Declares a counter that stays within the bounds. */
Loop *start_loop(Checker *checker, const Expr *name, const Value *low, const Value *high);
/* The same for a loop whose counter no spec can name. */
Loop *start_own_loop(Checker *checker, const char *name, const Value *low, const Value *high);
/* Ends the names after the first `kept`, which include the counter. */
void end_loop(Checker *checker, Loop *loop, int kept);

/* ---- statistics.c ---- */

Vector check_mean_loop(Checker *checker, const Expr *call);
Vector check_winner_loop(Checker *checker, const Expr *call);
Vector check_median_loop(Checker *checker, const Expr *call);

/* ---- surprises.c and precedence.c ---- */

/* Warns of those that the expression makes certain, and gives the rest. */
Suspects find_suspects(Checker *checker, const Expr *expr, const Operands *operands,
                       const Vector *result);
void warn_of_store(Checker *checker, const Vector *value, const Cell *cell);
void warn_of_precedence(Checker *checker, const Expr *expr, const Operands *operands);

/* For advice on what was just reported. It is empty if none would be shown. */
const char *text_of(Checker *checker, const Expr *expr);

/* ---- statements.c, control.c and stores.c ---- */

void check_statement(Checker *checker, const Stmt *statement);
/* Their names end with them. */
void check_statements(Checker *checker, Stmts statements);
void check_compound(Checker *checker, const Stmt *statement);
void check_jump(Checker *checker, const Stmt *statement);
/* The block without jumps of that kind at its end, and with others turned into an `else`. */
Block without_last_jumps(Arena *arena, Block block, StatementKind kind, const Variable *target);
/* Whether the block's end cannot be reached. */
bool never_ends(Block block);
Block reachable_part(Block block);

const char *store_key(Checker *checker, const Array *array, int64_t column);
/* NULL if the element is still as it was before the op. */
Store *find_store(Checker *checker, const Array *array, int64_t column, Span span);
/* The store that an assignment's target means, or NULL. `element` is without its channels. */
Store *check_target(Checker *checker, const Expr *element, Span span, Vector indices[AXES]);
const Value *check_condition(Checker *checker, const Expr *expr);
void report_store_in_function(Checker *checker, Span span);
bool check_fits_store(Checker *checker, const Store *store, const Shape *shape);
/* The shape that later statements see, of a stored value that had `shape`. */
const Shape *shape_once_stored(Checker *checker, const Store *store, const Shape *shape);
/* Stores to all of an array that the spec has not declared. */
void store_to_hidden(Checker *checker, const Array *array, Vector values, const Stmt *source);
/* Once all statements are checked. */
void finish_stores(Checker *checker);

/* ---- indexed.c and filters.c ---- */

Store *check_indexed_target(Checker *checker, const Array *array, const Expr *element, Span span,
                            Vector indices[AXES]);
/* `values` have the target's type. */
void add_indexed_store(Checker *checker, const Stmt *statement, const Destination *destination,
                       Vector values);
/* The domain that a store of that shape ranges over, which is the op's `over` if it has one. */
bool settle_range(Checker *checker, const Shape *shape, Domain *range);
void finish_indexed_stores(Checker *checker);
/* Notes that a lone i or j takes its size from the array, if there is one among the indices. */
void claim_lone_axes(Checker *checker, Shape *shape, const Array *array,
                     const Value *const *indices, Span span);

void check_keep(Checker *checker, const Stmt *statement);
Store *check_collected_target(Checker *checker, const Array *array, const Expr *element, Span span);
void add_collected_store(Checker *checker, const Stmt *statement, const Destination *destination,
                         Vector values);
/* Reports it, and returns true, if the op is a filter that sets these lengths. */
bool refuses_lengths(Checker *checker, const Size *size, Span span);
void finish_filter(Checker *checker);

#endif
