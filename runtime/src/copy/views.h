/* Copies between views of any layout. */
#ifndef C2D_SRC_COPY_VIEWS_H
#define C2D_SRC_COPY_VIEWS_H

#include "cuda2d.h"

c2d_status c2d_check_and_copy(const c2d_array *dst, const c2d_array *src, c2d_stream stream);

#endif
