/* Memory for what an op's stages hand to each other. */
#ifndef C2D_SRC_OP_RESULTS_H
#define C2D_SRC_OP_RESULTS_H

#include "call/call.h"

/* Gives each reduction an array for its results, and each temporary one, in one piece of scratch
 * memory. */
void c2d_place_results(c2d_call *call, c2d_view *results);

#endif
