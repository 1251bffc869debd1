/* No code may join these: a compiler may bind a file's own variables to it directly. */
#include "base/shared.h"

_Thread_local char c2d_shared_message[C2D_MESSAGE_BYTES];
atomic_int c2d_shared_copy_threads;
atomic_bool c2d_shared_gpu_was_met;
struct c2d_watch_list *_Atomic c2d_shared_watches;
