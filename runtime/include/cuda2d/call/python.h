/* What the C file of a spec has for its Python module. */
#ifndef C2D_CALL_PYTHON_H
#define C2D_CALL_PYTHON_H

#include "cuda2d/call/tables.h"

typedef union c2d_param_value {
    double real;
    int64_t integer;
    const void *table;
} c2d_param_value;

/* An op, in a form that is the same for all. */
typedef c2d_status c2d_packed_op(const void *arrays, const c2d_param_value *params,
                                 c2d_stream stream);

/* Takes and returns a PyObject; see python/module_runtime/quick.py. */
void *c2d_make_quick_caller(void *state) C2D_OF_THIS_RELEASE(c2d_make_quick_caller);

#endif
