/* Copies between rectangular views of one shape and type, which have passed c2d_check_view. */
#ifndef C2D_SRC_COPY_RECTANGLES_H
#define C2D_SRC_COPY_RECTANGLES_H

#include "driver/gpu.h"

c2d_status c2d_copy_rectangles(const c2d_array *dst, const char *dst_name, const c2d_array *src,
                               const char *src_name, c2d_stream stream, c2d_wait wait);

/* The same without checks or waits, for views on one device. */
c2d_status c2d_copy_elements(const c2d_array *dst, const c2d_array *src, c2d_stream stream);

/* Returns false unless all of the view's rows are equally far apart, and in order. */
bool c2d_as_strip(c2d_strip *strip, const c2d_array *view);
c2d_status c2d_copy_strips(c2d_strip dst, c2d_strip src, c2d_stream stream, c2d_wait wait);

c2d_array c2d_dense_like(const c2d_array *view, void *data, c2d_device device);

#endif
