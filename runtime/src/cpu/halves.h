/* Many reals of 16 bits as float32, and back. `type` is C2D_FLOAT16 or C2D_BFLOAT16. */
#ifndef C2D_SRC_CPU_HALVES_H
#define C2D_SRC_CPU_HALVES_H

#include "cuda2d.h"

void c2d_widen(c2d_type type, const void *halves, int64_t count, float *singles);
void c2d_narrow(c2d_type type, const float *singles, int64_t count, void *halves);

#endif
