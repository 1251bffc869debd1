/* c2d_copy, and the uploads and downloads that generated code forwards here. */
#include "array/view.h"
#include "base/shared.h"
#include "driver/gpu.h"
#include "spec/fields.h"

c2d_status c2d_set_copy_threads(int threads)
{
    if (threads < 0 || threads > C2D_MOST_COPY_THREADS)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "%s: %d is not from 0 to %d", __func__, threads,
                        C2D_MOST_COPY_THREADS);
    c2d_shared_copy_threads = threads;
    return C2D_OK;
}

static c2d_strip view_strip(const c2d_array *view)
{
    if (view->structure)
        return c2d_flat_strip(c2d_first_element(view), c2d_span(view), view->device);
    const int64_t row_bytes = c2d_row_bytes(view);
    c2d_strip strip = c2d_flat_strip(view->data, view->rows * row_bytes, view->device);
    if (view->rows > 1 && (int64_t)view->pitch != row_bytes) {
        strip.row_bytes = row_bytes;
        strip.pitch = (int64_t)view->pitch;
    }
    return strip;
}

/* Of host rows that have the view's lengths. */
static c2d_strip table_strip(const void *table, const c2d_array *view)
{
    return (c2d_strip){.device = C2D_CPU,
                       .memory = C2D_MEMORY_PAGEABLE,
                       .bytes = view_strip(view).bytes,
                       .row_bytes = c2d_row_bytes(view),
                       .table = table,
                       .starts = view->structure ? view->structure->host.starts : NULL,
                       .rows = view->rows,
                       .element_bytes = (int64_t)c2d_type_size(view->type)};
}

static c2d_status copy_strips(c2d_strip dst, c2d_strip src, c2d_stream stream, c2d_wait wait)
{
    if (src.bytes == 0)
        return C2D_OK;
    if (dst.device == C2D_CUDA || src.device == C2D_CUDA)
        return c2d_gpu_copy(dst, src, stream, wait);
    c2d_copy_on_host(&dst, &src);
    return C2D_OK;
}

static c2d_status check_same_shape(const c2d_array *dst, const c2d_array *src)
{
    if (dst->structure && src->structure) {
        if (!c2d_same_lengths(dst->structure, src->structure))
            return C2D_FAIL(C2D_ERROR_SHAPE, "'dst' and 'src' have different row lengths");
        return C2D_OK;
    }
    const c2d_offsets *const structure = dst->structure ? dst->structure : src->structure;
    if (structure && !c2d_is_uniform(structure, structure->host.longest))
        return C2D_FAIL(C2D_ERROR_SHAPE,
                        "'%s' has rows of different lengths, but '%s' is a rectangle",
                        dst->structure ? "dst" : "src", dst->structure ? "src" : "dst");
    if (dst->rows != src->rows || (dst->cols != src->cols && !(structure && dst->rows == 0)))
        return C2D_FAIL(C2D_ERROR_SHAPE,
                        "'dst' is %" PRId64 " x %" PRId64 " but 'src' is %" PRId64 " x %" PRId64,
                        dst->rows, dst->cols, src->rows, src->cols);
    return C2D_OK;
}

/* Of two views that have passed c2d_check_view and agree in shape and type. */
static c2d_status copy_views(const c2d_array *dst, const char *dst_name, const c2d_array *src,
                             const char *src_name, c2d_stream stream, c2d_wait wait)
{
    c2d_strip to = view_strip(dst);
    c2d_strip from = view_strip(src);
    C2D_TRY(c2d_check_residence(dst, dst_name, &to.memory));
    C2D_TRY(c2d_check_residence(src, src_name, &from.memory));
    if (c2d_same_view(dst, src))
        return C2D_OK;
    if (c2d_overlap(dst, src))
        return C2D_FAIL(C2D_ERROR_OVERLAP, "'%s' overlaps '%s'", dst_name, src_name);
    return copy_strips(to, from, stream, wait);
}

static c2d_status check_and_copy(const c2d_array *dst, const c2d_array *src, c2d_stream stream)
{
    C2D_TRY(c2d_check_view(dst, "dst"));
    C2D_TRY(c2d_check_view(src, "src"));
    if (dst->type != src->type)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "'dst' is %s but 'src' is %s",
                        c2d_describe_type(dst->type).text, c2d_describe_type(src->type).text);
    C2D_TRY(check_same_shape(dst, src));
    return copy_views(dst, "dst", src, "src", stream, C2D_WAIT_NOT);
}

c2d_status c2d_copy(c2d_array dst, c2d_array src, c2d_stream stream)
{
    return c2d_blame(check_and_copy(&dst, &src, stream), "%s", __func__);
}

typedef enum direction { UP, DOWN } direction;

static c2d_status transfer(direction way, const c2d_declaration *declared, const void *arrays,
                           const void *host, size_t host_pitch, c2d_stream stream)
{
    c2d_array array;
    C2D_TRY(c2d_take_field(&array, declared, arrays));
    if (array.structure) /* its rows lie back to back on both sides */
        array = c2d_as_rectangle(&array, 1, array.structure->host.total);
    const c2d_array on_host =
        c2d_wrap(host, array.type, array.rows, array.cols, host_pitch, C2D_CPU);
    C2D_TRY(c2d_check_view(&on_host, "host"));
    return way == UP
               ? copy_views(&array, declared->name, &on_host, "host", stream, C2D_WAIT_FOR_HOST)
               : copy_views(&on_host, "host", &array, declared->name, stream, C2D_WAIT_FOR_HOST);
}

static c2d_status transfer_rows(direction way, const c2d_declaration *declared, const void *arrays,
                                const void *rows, c2d_stream stream)
{
    c2d_array array;
    C2D_TRY(c2d_take_field(&array, declared, arrays));
    C2D_TRY(c2d_check_residence(&array, declared->name, NULL));
    if (c2d_is_empty(&array))
        return C2D_OK;
    if (!rows)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "'rows' is null");
    const c2d_strip table = table_strip(rows, &array);
    for (int64_t row = 0; row < array.rows; row++)
        if (!table.table[row] && (!table.starts || table.starts[row + 1] > table.starts[row]))
            return C2D_FAIL(C2D_ERROR_ARGUMENT, "the pointer to row %" PRId64 " is null", row);
    return way == UP ? copy_strips(view_strip(&array), table, stream, C2D_WAIT_FOR_HOST)
                     : copy_strips(table, view_strip(&array), stream, C2D_WAIT_FOR_HOST);
}

c2d_status c2d_upload(const c2d_spec *spec, int array, const void *arrays, const void *host,
                      size_t host_pitch, c2d_stream stream)
{
    return c2d_blame(transfer(UP, &spec->arrays[array], arrays, host, host_pitch, stream),
                     "%s_upload_%s", spec->name, spec->arrays[array].name);
}

c2d_status c2d_download(const c2d_spec *spec, int array, const void *arrays, void *host,
                        size_t host_pitch, c2d_stream stream)
{
    return c2d_blame(transfer(DOWN, &spec->arrays[array], arrays, host, host_pitch, stream),
                     "%s_download_%s", spec->name, spec->arrays[array].name);
}

c2d_status c2d_upload_rows(const c2d_spec *spec, int array, const void *arrays, const void *rows,
                           c2d_stream stream)
{
    return c2d_blame(transfer_rows(UP, &spec->arrays[array], arrays, rows, stream),
                     "%s_upload_rows_%s", spec->name, spec->arrays[array].name);
}

c2d_status c2d_download_rows(const c2d_spec *spec, int array, const void *arrays, const void *rows,
                             c2d_stream stream)
{
    return c2d_blame(transfer_rows(DOWN, &spec->arrays[array], arrays, rows, stream),
                     "%s_download_rows_%s", spec->name, spec->arrays[array].name);
}
