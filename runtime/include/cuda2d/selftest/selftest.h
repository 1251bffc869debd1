/* What the program from `cuda2dgen --test` runs. */
#ifndef C2D_SELFTEST_SELFTEST_H
#define C2D_SELFTEST_SELFTEST_H

#include "cuda2d/call/tables.h"

typedef struct c2d_tested_op {
    const char *name;
    const c2d_operand *operands;
    int operand_count;
    bool is_inexact;  /* GPU and CPU may differ in rounding */
    bool may_not_end; /* it has a `while` */
    c2d_status (*call)(const void *arrays, c2d_stream stream);
} c2d_tested_op;

/* `ops` ends with a null name. Returns the program's exit status. */
int c2d_selftest(int argc, char **argv, const c2d_spec *spec, const c2d_tested_op *ops)
    C2D_OF_THIS_RELEASE(c2d_selftest);

#endif
