/* What all copies of the runtime in a process have in common.
 *
 * Each shared library that has ops holds a copy of the runtime. The dynamic linker binds all of
 * them to the first definition of these variables, so an error in one library can be read through
 * another. Copies of different releases may meet here: a variable that changes needs a new name. */
#ifndef C2D_SRC_SHARED_H
#define C2D_SRC_SHARED_H

#include <stdatomic.h>

#include "base/error.h"

#pragma GCC visibility push(default)
extern _Thread_local char c2d_shared_message[C2D_MESSAGE_BYTES];
extern atomic_int c2d_shared_copy_threads;
extern atomic_bool c2d_shared_gpu_was_met;
extern struct c2d_watch_list *_Atomic c2d_shared_watches; /* see driver/row_faults.c */
#pragma GCC visibility pop

#endif
