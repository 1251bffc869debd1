#include "copy/rectangles.h"

#include <stdlib.h>

#include "array/overlap.h"
#include "array/view.h"
#include "base/error.h"

bool c2d_as_strip(c2d_strip *strip, const c2d_array *view)
{
    const int64_t row_bytes = c2d_row_bytes(view);
    const int64_t planes = c2d_planes_in(view);
    const int64_t pitch = view->rows > 1 ? (int64_t)view->pitch
                          : planes > 1   ? c2d_plane_pitch(view)
                                         : row_bytes;
    *strip = c2d_flat_strip(view->data, planes * view->rows * row_bytes, view->device);
    if (strip->bytes == 0)
        return true;
    if (pitch != row_bytes) {
        strip->row_bytes = row_bytes;
        strip->pitch = pitch;
    }
    return !c2d_has_column_stride(view) && pitch >= row_bytes &&
           (planes == 1 || c2d_plane_pitch(view) == view->rows * pitch);
}

c2d_status c2d_copy_strips(c2d_strip dst, c2d_strip src, c2d_stream stream, c2d_wait wait)
{
    if (src.bytes == 0)
        return C2D_OK;
    if (dst.device == C2D_CUDA || src.device == C2D_CUDA)
        return c2d_gpu_copy(dst, src, stream, wait);
    c2d_copy_on_host(&dst, &src);
    return C2D_OK;
}

c2d_array c2d_dense_like(const c2d_array *view, void *data, c2d_device device)
{
    return c2d_wrap_planes(data, view->type, c2d_planes_in(view), view->rows, view->cols, 0, 0,
                           device);
}

c2d_status c2d_copy_elements(const c2d_array *dst, const c2d_array *src, c2d_stream stream)
{
    const c2d_box to = c2d_box_of(dst);
    const c2d_box from = c2d_box_of(src);
    c2d_box_copy copy = {dst->data, src->data, .item_bytes = (int64_t)c2d_type_size(dst->type)};
    for (int k = 0; k < 3; k++)
        copy.walks[k] = (c2d_walk){to.sizes[k], to.strides[k], from.strides[k]};
    c2d_order_walks(&copy);
    if (dst->device == C2D_CUDA || src->device == C2D_CUDA)
        return c2d_gpu_copy_box(&copy, stream);
    c2d_copy_box_on_host(&copy);
    return C2D_OK;
}

/* The link takes strips, so a view that is none goes through a dense copy on its own side. */
typedef struct link_end {
    const c2d_array *view;
    c2d_strip strip;
    c2d_array dense; /* if it needs one */
    c2d_scratch scratch;
} link_end;

static c2d_status open_end(link_end *end, c2d_stream stream)
{
    const c2d_device device = end->view->device;
    if (c2d_as_strip(&end->strip, end->view))
        return C2D_OK;
    C2D_TRY(device == C2D_CUDA
                ? c2d_gpu_take_scratch(&end->scratch, (size_t)end->strip.bytes, stream)
                : c2d_host_alloc(&end->scratch.memory, end->strip.bytes, 1));
    end->dense = c2d_dense_like(end->view, end->scratch.memory, device);
    c2d_as_strip(&end->strip, &end->dense);
    return C2D_OK;
}

static c2d_status close_end(const link_end *end, c2d_stream stream, c2d_status status)
{
    if (end->dense.data && end->dense.device == C2D_CPU)
        free(end->dense.data);
    const c2d_status returned = end->dense.data && end->dense.device == C2D_CUDA
                                    ? c2d_gpu_return_scratch(end->scratch, stream)
                                    : C2D_OK;
    return status != C2D_OK ? status : returned;
}

static c2d_status cross_link(link_end *to, link_end *from, c2d_stream stream)
{
    C2D_TRY(open_end(from, stream));
    C2D_TRY(open_end(to, stream));
    if (from->dense.data)
        C2D_TRY(c2d_copy_elements(&from->dense, from->view, stream));
    C2D_TRY(c2d_gpu_copy(to->strip, from->strip, stream, C2D_WAIT_FOR_HOST));
    if (to->dense.data)
        C2D_TRY(c2d_copy_elements(to->view, &to->dense, stream));
    return to->dense.data && to->dense.device == C2D_CUDA ? c2d_gpu_sync(stream) : C2D_OK;
}

static c2d_status copy_strided(const c2d_array *dst, const c2d_array *src, c2d_stream stream,
                               c2d_wait wait)
{
    if (dst->device == src->device)
        return c2d_copy_elements(dst, src, stream);
    c2d_memory memory;
    C2D_TRY(c2d_gpu_classify((dst->device == C2D_CPU ? dst : src)->data, &memory, NULL));
    if (memory != C2D_MEMORY_PAGEABLE && wait == C2D_WAIT_NOT)
        return c2d_copy_elements(dst, src, stream);
    link_end to = {.view = dst};
    link_end from = {.view = src};
    return close_end(&to, stream, close_end(&from, stream, cross_link(&to, &from, stream)));
}

c2d_status c2d_copy_rectangles(const c2d_array *dst, const char *dst_name, const c2d_array *src,
                               const char *src_name, c2d_stream stream, c2d_wait wait)
{
    c2d_strip to;
    c2d_strip from;
    const bool are_strips[] = {c2d_as_strip(&to, dst), c2d_as_strip(&from, src)};
    C2D_TRY(c2d_check_writable(dst, dst_name));
    C2D_TRY(c2d_check_residence(dst, dst_name, &to.memory));
    C2D_TRY(c2d_check_residence(src, src_name, &from.memory));
    if (c2d_same_view(dst, src))
        return C2D_OK;
    if (c2d_overlap(dst, src))
        return C2D_FAIL(C2D_ERROR_OVERLAP, "'%s' overlaps '%s'", dst_name, src_name);
    if (are_strips[0] && are_strips[1])
        return c2d_copy_strips(to, from, stream, wait);
    if (dst->device == C2D_CUDA)
        C2D_TRY(c2d_check_reach(dst, dst_name));
    if (src->device == C2D_CUDA)
        C2D_TRY(c2d_check_reach(src, src_name));
    return copy_strided(dst, src, stream, wait);
}
