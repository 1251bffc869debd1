/* One call of an op, from its checks to the release of its scratch memory. */
#ifndef C2D_SRC_CALL_H
#define C2D_SRC_CALL_H

#include "call/binding.h"
#include "cuda2d/call/call.h"
#include "driver/gpu.h"

struct c2d_call {
    c2d_binding binding;
    c2d_stream stream;
    c2d_status status;
    /* One for dense copies, one for the results and temporaries, and one for each stage and each
     * target's totals. */
    c2d_scratch scratch[2 + C2D_MAX_REDUCTIONS + 9 + C2D_MAX_OPERANDS];
    int scratch_count;
    const c2d_offsets *indexed; /* the last structure whose index the call has had */
    c2d_row_index index;
};

void c2d_release_scratch(c2d_call *call);

#endif
