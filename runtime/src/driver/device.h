#ifndef C2D_SRC_DEVICE_H
#define C2D_SRC_DEVICE_H

#include "cuda2d.h"

/* Leaves C2D_CPU, or C2D_CUDA with a GPU that works. */
c2d_status c2d_settle_device(c2d_device *device);

/* C2D_CUDA if a GPU works. It does not start CUDA in a program that was told to stay on the CPU. */
c2d_status c2d_device_at_hand(c2d_device *device);

/* That the current GPU can reach the memory, if that is on a GPU. */
c2d_status c2d_check_gpu_of(const void *pointer, const char *name);

c2d_status c2d_release(void *allocation, c2d_device device);

/* Waits for a GPU's stream, and reports a fault in earlier work. */
c2d_status c2d_wait_for(c2d_stream stream);

#endif
