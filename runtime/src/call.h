/* One call of an op, from its checks to the release of its scratch memory. */
#ifndef C2D_SRC_CALL_H
#define C2D_SRC_CALL_H

#include "binding.h"
#include "gpu.h"

struct c2d_call {
    c2d_binding binding;
    c2d_stream stream;
    c2d_status status;
    /* One for the reductions' results, and one for each stage's partial results. */
    c2d_scratch scratch[1 + C2D_MAX_REDUCTIONS];
    int scratch_count;
};

/* `results` are the views, within `args`, of the op's reductions. */
void c2d_run_on_cpu(c2d_call *call, const void *args, const c2d_view *results);

#endif
