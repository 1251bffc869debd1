/* The arrays for one call of a tested op, filled with the same data on any device. */
#ifndef C2D_SRC_SELFTEST_FIXTURE_H
#define C2D_SRC_SELFTEST_FIXTURE_H

#include "cuda2d/selftest/selftest.h"

typedef enum c2d_placement {
    C2D_AS_ALLOCATED,
    C2D_IN_WINDOWS,
    C2D_PACKED, /* with reserved structures */
    C2D_BOTTOM_UP,
    C2D_TURNED
} c2d_placement;
typedef enum c2d_lengths {
    C2D_SHORT_ROWS,
    C2D_MIXED_ROWS,
    C2D_MOSTLY_EMPTY_ROWS,
    C2D_ONE_LONG_ROW
} c2d_lengths;

/* The words of the command line that choose ops and sizes: "blur", "H=1080". */
typedef struct c2d_choices {
    int count;
    char *const *words;
} c2d_choices;

typedef struct c2d_trial {
    int64_t rows, cols; /* for names that stand as an array's rows, and as its cols */
    c2d_placement placement;
    c2d_lengths lengths;
    bool flips_varying;  /* the bits that targets with C2D_VARIES start with */
    int64_t planes;      /* for names that stand as an array's planes */
    c2d_choices choices; /* whose sizes come before those three */
} c2d_trial;

/* One array. Its view lies within `memory`, whose other bytes must not change. */
typedef struct c2d_tested_array {
    c2d_array memory, view;
    c2d_offsets *structure; /* unless it has an earlier array's */
} c2d_tested_array;

typedef struct c2d_fixture {
    const c2d_tested_op *op;
    void *arrays; /* the spec's struct */
    c2d_tested_array operands[C2D_MAX_OPERANDS];
} c2d_fixture;

/* Whether the op's derived sizes come out as sizes, and its arrays hold at most `most_bytes`. */
bool c2d_trial_suits(const c2d_tested_op *op, const c2d_trial *trial, double most_bytes);

/* The bytes that the op must move: each array read or written once. */
double c2d_trial_bytes(const c2d_tested_op *op, const c2d_trial *trial);

/* The value of a size that is no list of lengths, or -1 if it overflows. */
int64_t c2d_size_in_trial(const c2d_size *size, const c2d_tested_op *op, const c2d_trial *trial);

int64_t c2d_trial_row_length(const c2d_size *cols, const c2d_trial *trial, int64_t row,
                             int64_t rows);
double c2d_trial_elements(const c2d_operand *operand, const c2d_tested_op *op,
                          const c2d_trial *trial);

/* Release the fixture whatever the status. */
c2d_status c2d_fixture_make(c2d_fixture *fixture, const c2d_spec *spec, const c2d_tested_op *op,
                            const c2d_trial *trial, c2d_device device);
void c2d_fixture_release(c2d_fixture *fixture);

/* A dense host copy of a view, or of a jagged view's values as one row. */
c2d_status c2d_fetch(c2d_array *copy, c2d_array view);

/* ---- choices.c, compare.c and benchmark.c ---- */

/* Fails on a word that is neither an op nor a value for a named size. */
c2d_status c2d_check_choices(c2d_choices choices, const c2d_spec *spec, const c2d_tested_op *ops);
bool c2d_is_chosen(c2d_choices choices, const c2d_spec *spec, const c2d_tested_op *op);
/* Leaves `value` as it is, if no word gives that size. */
bool c2d_chosen_size(c2d_choices choices, const c2d_size *name, int64_t *value);

/* Runs the op on `device` and on the CPU. A difference is a failure with a message. */
c2d_status c2d_compare_op(const c2d_spec *spec, const c2d_tested_op *op, const c2d_trial *trial,
                          c2d_device device);

/* Prints a line for each op. */
c2d_status c2d_benchmark_ops(const c2d_spec *spec, const c2d_tested_op *ops, c2d_choices choices,
                             c2d_device device);

#endif
