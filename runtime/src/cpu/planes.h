/* Runs an op on the CPU. */
#ifndef C2D_SRC_CPU_PLANES_H
#define C2D_SRC_CPU_PLANES_H

#include "call/binding.h"

/* `args` has all its views. */
c2d_status c2d_run_on_cpu(const c2d_binding *binding, void *args);

#endif
