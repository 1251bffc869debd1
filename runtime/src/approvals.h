/* Calls that this thread has lately found sound. Checking an op's views takes half of what an
 * overlapped launch saves, and programs mostly repeat a few calls. */
#ifndef C2D_SRC_APPROVALS_H
#define C2D_SRC_APPROVALS_H

#include "binding.h"

/* c2d_bind, which is skipped if the same op has passed it with the very same rectangles. */
c2d_status c2d_bind_or_recall(c2d_binding *binding, const c2d_op *op, const void *arrays);

#endif
