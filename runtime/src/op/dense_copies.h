/* Views whose strides an op's loops or kernel do not take are replaced by dense copies. */
#ifndef C2D_SRC_OP_DENSE_COPIES_H
#define C2D_SRC_OP_DENSE_COPIES_H

#include "call/call.h"

/* Returns a bit for each operand that it has replaced in the call's binding. */
uint64_t c2d_make_dense_copies(c2d_call *call);

/* `arrays` is the struct that the call was given. */
void c2d_return_dense_copies(c2d_call *call, uint64_t replaced, const c2d_array *const *given);

#endif
