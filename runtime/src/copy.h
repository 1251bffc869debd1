#ifndef C2D_SRC_COPY_H
#define C2D_SRC_COPY_H

enum { C2D_MOST_COPY_THREADS = 16 };

/* The setting that c2d_set_copy_threads describes. */
int c2d_copy_threads(void);

#endif
