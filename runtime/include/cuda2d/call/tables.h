/* The tables in which generated code describes a spec, and the runtime calls that act on them.
 * This is the generator's side of the runtime, and may change with each release. */
#ifndef C2D_TABLES_H
#define C2D_TABLES_H

#include "cuda2d/call/jagged_rows.h"
#include "cuda2d/call/nest.h"
#include "cuda2d/element/planes.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define C2D_COUNT(table) ((int)(sizeof(table) / sizeof(table)[0]))

enum { C2D_MAX_OPERANDS = 64, C2D_MAX_REDUCTIONS = 64, C2D_MAX_GROUP_SIZES = 8 };

/* ---- Sizes and arrays ---- */

typedef enum c2d_size_kind {
    C2D_SIZE_FIXED,
    C2D_SIZE_NAMED,
    C2D_SIZE_NAMED_LENGTHS,
    C2D_SIZE_FIXED_LENGTHS,
    C2D_SIZE_GROUPS, /* that `left` is cut into by the op's group size number `value` */
    /* Derived from `left` and `right`: */
    C2D_SIZE_ADD,
    C2D_SIZE_SUB,
    C2D_SIZE_MUL,
    C2D_SIZE_DIV,
    C2D_SIZE_REM,
    C2D_SIZE_MIN,
    C2D_SIZE_MAX
} c2d_size_kind;

/* Arrays that must agree in a dimension point to the same c2d_size. */
typedef struct c2d_size {
    const char *text;
    c2d_size_kind kind;
    int64_t value; /* the fixed size, or the number of fixed lengths */
    size_t field;  /* a name's offset in the dims struct */
    const int64_t *lengths;
    const struct c2d_size *left, *right;
    const struct c2d_filter_source
        *sources; /* of lengths that filters set. The last has no sizes. */
    int64_t most; /* that those keep in a row, or -1 */
} c2d_size;

typedef struct c2d_filter_source {
    const c2d_size *rows, *cols;
    const c2d_size *planes; /* or NULL */
} c2d_filter_source;

typedef enum c2d_storage { C2D_STORE_PITCHED, C2D_STORE_DENSE, C2D_STORE_JAGGED } c2d_storage;

typedef struct c2d_declaration {
    const char *name;
    c2d_type type;
    const c2d_size *rows, *cols;
    c2d_storage storage;
    size_t field;           /* its offset in the arrays struct */
    const c2d_size *planes; /* or NULL, here and below */
    bool is_temporary;      /* it has no field, and lasts for one call; see routine.h */
    bool is_on_host;        /* such a one, of 1 x 1, whatever the call's device */
} c2d_declaration;

typedef struct c2d_spec {
    const char *name;
    const c2d_declaration *arrays;
    int array_count;     /* of those that are no temporaries, which come first */
    size_t arrays_bytes; /* the arrays struct's size */
    size_t record_field; /* where that struct points to the record of its allocations */
    size_t serial_field; /* and where it has the record's serial number */
} c2d_spec;

c2d_status c2d_create(const c2d_spec *spec, void *arrays, const void *dims, c2d_device device)
    C2D_OF_THIS_RELEASE(c2d_create);
void c2d_destroy(const c2d_spec *spec, void *arrays) C2D_OF_THIS_RELEASE(c2d_destroy);

/* `array` indexes spec->arrays. */
c2d_status c2d_upload(const c2d_spec *spec, int array, const void *arrays, const void *host,
                      size_t host_pitch, c2d_stream stream) C2D_OF_THIS_RELEASE(c2d_upload);
c2d_status c2d_download(const c2d_spec *spec, int array, const void *arrays, void *host,
                        size_t host_pitch, c2d_stream stream) C2D_OF_THIS_RELEASE(c2d_download);
c2d_status c2d_upload_rows(const c2d_spec *spec, int array, const void *arrays, const void *rows,
                           c2d_stream stream) C2D_OF_THIS_RELEASE(c2d_upload_rows);
c2d_status c2d_download_rows(const c2d_spec *spec, int array, const void *arrays, const void *rows,
                             c2d_stream stream) C2D_OF_THIS_RELEASE(c2d_download_rows);

/* For Python's (values, offsets) pairs. It does as c2d_offsets_from_csr, but in the memory of
 * *structure, if there is one. That must have been used on this stream alone. */
c2d_status c2d_offsets_renew(c2d_offsets **structure, const void *offsets, c2d_type type,
                             int64_t rows, c2d_device device, c2d_stream stream, int64_t *end);
/* A number for the thread's CUDA context, which no other has, or 0. */
int64_t c2d_context(void);

/* ---- Ops ---- */

enum {
    C2D_MEASURES = 0,   /* only its sizes are used */
    C2D_READS = 1,      /* at [i][j], or broadcast */
    C2D_GATHERS = 2,    /* at any other index */
    C2D_WRITES = 4,     /* at [i][j] */
    C2D_SCATTERS = 8,   /* at any other index */
    C2D_COLLECTS = 16,  /* the elements that a filter keeps */
    C2D_VARIES = 32,    /* with the order of its stores, by more than a rounding */
    C2D_AS_IT_WAS = 64, /* another operand stores to the array, and this one does not see that */
    C2D_STORES = C2D_WRITES | C2D_SCATTERS | C2D_COLLECTS
};

enum { C2D_MANY_ADDITIONS = -1 };

typedef struct c2d_operand {
    const c2d_declaration *array;
    int use;
    int additions; /* that one element makes at most, if they go to totals; see element/totals.h */
    int near_rows; /* if above 0, it gathers only from rows that are less far from i */
    int first_store, last_use; /* in a routine, by the order of its actions, from 1 */
} c2d_operand;

typedef struct c2d_reduction {
    const struct c2d_cpu_fold *fold;
    c2d_type result;
    bool on_chip; /* on a GPU, the result never leaves the kernel that computes it */
} c2d_reduction;

/* An array in scratch memory, for a scan whose results a later stage reads, or for a
 * recurrence's history. */
typedef struct c2d_temporary {
    c2d_type type;
    const c2d_size *rows, *cols, *planes;
    bool on_chip; /* as that of a reduction */
} c2d_temporary;

/* What a filter on the CPU has kept so far. `count` goes on past the targets' room. */
typedef struct c2d_kept {
    int64_t count;
    int64_t *ends;     /* takes the count after each of the source's rows */
    int64_t open_row;  /* but not from this one on */
    double dropped[4]; /* takes the stores of the elements that do not pass */
} c2d_kept;

/* Consecutive elements of a row, and of the rows below it, for the CPU. */
typedef struct c2d_run {
    int64_t i, j, count;
    int64_t position;    /* j, or where a jagged array's packed values have that element */
    void *const *values; /* a buffer for each of the stage's reductions to be handed values in */
    int64_t rows;
    const int64_t *starts; /* if the rows are jagged. Several of those are always whole. */
    int64_t rows_done, elements_done;
    /* From one run to the next: a c2d_kept, or the scans' totals for the row or for each column. */
    void *carried;
    /* The rest is for a buffered loop; see cpu/buffers.h. */
    int64_t plane, planes;
    bool planes_first; /* one line after the other is in the next plane, and not the next row */
    bool is_turned; /* one element after the other is in the next line, and not the next column */
} c2d_run;

enum { C2D_SHORT_RUN = 256, C2D_MOST_LINES = 256, C2D_MOST_BUFFERED = 2048 };

/* The runs that suit a buffered loop, or one with wide windows. */
typedef struct c2d_buffering {
    int elements, cols;            /* at most */
    bool spans_planes;             /* a run may have several */
    bool wants_rows, wants_planes; /* a read goes along memory as that axis grows */
    bool wants_turning; /* or as a loop's counter does, and is the same for all columns */
    bool picks_rows;    /* a read takes rows by index, and copies them unless a run has only one */
    double (*trips)(const void *args); /* of an element's loops, roughly, or NULL */
} c2d_buffering;

enum {
    C2D_FOLDED_AT_ONCE = 4 * C2D_SHORT_RUN, /* terms, at most */
    C2D_ROWS_IN_A_PART = 64
};

/* Room for any fold's state. */
typedef struct c2d_accumulator {
    __attribute__((aligned(16))) char bytes[16];
} c2d_accumulator;

/* One fold of one type, as cpu/folds.h defines it. Generated loops hand over runs of its terms. */
typedef struct c2d_cpu_fold {
    int term_bytes;
    bool wants_order; /* of a column's terms, since an argmax numbers them */
    void (*clear)(c2d_accumulator *all, int64_t count);
    /* Adds terms whose indices start at `first_index`. */
    void (*add_run)(c2d_accumulator *into, const void *terms, int count, int64_t first_index);
    /* Writes the result of each of a run's rows, which are whole. */
    void (*finish_rows)(const void *terms, c2d_run run, void *results);
    /* Adds each column of each plane of a run, whose rows are `step` terms apart, to its own of the
     * `parts`. Those start anew if the run has no rows done. They have fewer digits than an
     * accumulator, and so go on to one, or to their results, after C2D_ROWS_IN_A_PART. */
    void (*add_columns)(void *parts, const void *terms, int64_t step, c2d_run run);
    void (*carry_columns)(c2d_accumulator *all, const void *parts, int64_t count);
    void (*finish_columns)(const void *parts, int64_t count, int64_t rows, void *results,
                           int64_t position);
    void (*merge)(c2d_accumulator *into, const c2d_accumulator *later);
    /* Writes the result for `count` terms as element `position` of `results`. */
    void (*finish)(const c2d_accumulator *from, int64_t count, void *results, int64_t position);
} c2d_cpu_fold;

typedef enum c2d_axis {
    C2D_NO_AXIS,
    C2D_EACH_ROW,
    C2D_EACH_COLUMN,
    C2D_EACH_PLANE,
    C2D_ALL
} c2d_axis;

/* In which a recurrence visits the elements of each row or column. */
typedef enum c2d_order {
    C2D_ANY_ORDER,
    C2D_ALONG_J,
    C2D_BACK_ALONG_J,
    C2D_ALONG_I,
    C2D_BACK_ALONG_I
} c2d_order;

#define C2D_GOES_ALONG_J(order) ((order) == C2D_ALONG_J || (order) == C2D_BACK_ALONG_J)
#define C2D_GOES_BACKWARD(order) ((order) == C2D_BACK_ALONG_J || (order) == C2D_BACK_ALONG_I)

/* One element function, applied over one shape. An op without reductions has one stage. */
typedef struct c2d_stage {
    const c2d_size *rows, *cols;
    void (*run)(const void *args, c2d_run run);
    bool flat;      /* it never asks where an element is, so rows may be joined into one */
    bool guarded;   /* it must not be evaluated on padding */
    bool gathers;   /* each element works out addresses of its own */
    bool has_patch; /* it reads neighbours or jams loops, so runs are at most C2D_SHORT_RUN long */
    c2d_buffering buffering; /* which has no elements if the loop takes rows one by one */
    int weight; /* on the CPU an element takes as long as so many plain ones, if that is above 1 */
    c2d_axis axis;
    int first_reduction, reduction_count;
    bool is_bare; /* all it does is to reduce the elements of operand `bare_operand` as they are */
    int bare_operand;
    int patch_margin; /* the most columns that a patch adds to a run's */
    c2d_order order;
    bool is_serial;  /* elements may store to the same place, so on the CPU they take turns */
    int kept_axes;   /* unless they differ along one of these, such as C2D_ALONG_ROWS */
    uint64_t summed; /* or all such stores add, to the operands that have a bit here */
    bool filters;
    /* If it has scans: along what, and their totals at the start of a line. */
    c2d_axis scan_axis;
    const void *first_totals;
    size_t totals_bytes;
    const c2d_size *planes;
    void (*enter)(void *args, int64_t plane); /* moves the views on, if any has planes */
} c2d_stage;

typedef struct c2d_call c2d_call;
struct c2d_order_job;
struct c2d_order_plan;

/* An op that is one part, or one part of a routine. */
typedef struct c2d_op {
    const char *name;
    const c2d_operand *operands;
    int operand_count;
    const c2d_reduction *reductions;
    int reduction_count;
    const c2d_stage *stages;
    int stage_count;
    void (*launch)(c2d_call *call, const void *args); /* NULL without CUDA */
    /* If it has a nest, each device first tries its boxes, with the views as they are. */
    void (*describe_nest)(c2d_nest_draft *draft, const void *args);
    const struct c2d_cpu_boxes *cpu_boxes;
    bool (*launch_boxes)(c2d_call *call, c2d_nest *nest, const void *args); /* whether it has run */
    /* For one slice of a recurrence. It runs all of them, or says that it has not. */
    bool (*launch_strands)(c2d_call *call, const void *args);
    /* If it stores the keys of the selection after it, this does both without storing them. */
    void (*launch_selection)(c2d_call *call, const struct c2d_order_job *job,
                             const struct c2d_order_plan *plan, const void *args);
    void (*run)(c2d_call *call, const void *args); /* or this does all, on either device */
    double (*most_kept)(const void *args);         /* by a filter into one row, if it has a limit */
    /* Works out any groups' sizes, each at least 1, and the arguments that are inverses. */
    void (*prepare)(void *args, int64_t *group_sizes);
    const c2d_temporary *temporaries;
    int temporary_count;
    size_t args_bytes;  /* if it has stages */
    bool joins_planes;  /* it does the same if all planes' rows are taken as one plane */
    bool is_on_host;    /* it works a value out from params and sizes alone */
    bool takes_strides; /* its kernel does, for the arrays that it takes element by element */
} c2d_op;

/* Two libraries may have specs of the same name, and each must launch its own kernels. */
#define C2D_HIDDEN __attribute__((visibility("hidden")))

#if C2D_WITH_CUDA
#define C2D_LAUNCHER(function) function
#else
#define C2D_LAUNCHER(function) NULL
#endif

/* Copies a param with channels or dimensions from the caller's memory to its field of `args`. */
c2d_status c2d_take_param(const c2d_op *op, const char *name, void *field, const void *given,
                          size_t bytes) C2D_OF_THIS_RELEASE(c2d_take_param);

/* Checks the arrays and runs the op where they are. `args` starts with a c2d_view for each
 * operand, each reduction's result and each temporary, in that order; this call fills them in. */
c2d_status c2d_run_op(const c2d_op *op, const void *arrays, void *args, c2d_stream stream)
    C2D_OF_THIS_RELEASE(c2d_run_op);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
