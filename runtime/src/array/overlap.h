/* Whether checked views share memory, with each other or with themselves. All in constant time. */
#ifndef C2D_SRC_ARRAY_OVERLAP_H
#define C2D_SRC_ARRAY_OVERLAP_H

#include "array/extent.h"

bool c2d_same_view(const c2d_array *a, const c2d_array *b);

/* It is exact for views with equal strides. Others overlap if their spans do. */
bool c2d_overlap(const c2d_array *a, const c2d_array *b);

/* The dimension whose stride does not cover the extent of the smaller ones, or -1. */
int c2d_overlapping_dimension(const c2d_array *view);

/* That no two of the view's elements share memory. */
c2d_status c2d_check_writable(const c2d_array *view, const char *name);

#endif
