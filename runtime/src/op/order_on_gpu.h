#ifndef C2D_SRC_OP_ORDER_ON_GPU_H
#define C2D_SRC_OP_ORDER_ON_GPU_H

#include "call/call.h"

/* Whether a GPU finds the `wanted` first of such lines in one pass, and not by a sort. */
bool c2d_selects(int64_t length, int64_t wanted, int key_bytes);

/* `keys` is NULL unless they are computed as a selection needs them. */
void c2d_order_on_gpu(c2d_call *call, const c2d_order_job *job, const c2d_key_part *keys);

#endif
