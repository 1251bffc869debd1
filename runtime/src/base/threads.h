/* The CPU's threads. They are OpenMP's, so that they obey its settings and are shared with the
 * user's own parallel loops. */
#ifndef C2D_SRC_THREADS_H
#define C2D_SRC_THREADS_H

#include "cuda2d.h"

typedef void c2d_task(const void *work, int64_t number);

/* Runs tasks 0 to count - 1, in any order and on any threads, and returns when all are done. */
void c2d_run_tasks(c2d_task *task, const void *work, int64_t count);

int c2d_thread_count(void);

/* More tasks than these keep no more threads busy. */
int c2d_most_useful_tasks(void);

#endif
