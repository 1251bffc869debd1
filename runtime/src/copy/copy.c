/* c2d_copy, and the uploads and downloads that generated code forwards here. */
#include <stdlib.h>

#include "array/view.h"
#include "base/shared.h"
#include "driver/gpu.h"
#include "rows/offsets.h"
#include "spec/fields.h"

c2d_status c2d_set_copy_threads(int threads)
{
    if (threads < 0 || threads > C2D_MOST_COPY_THREADS)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "%s: %d is not from 0 to %d", __func__, threads,
                        C2D_MOST_COPY_THREADS);
    c2d_shared_copy_threads = threads;
    return C2D_OK;
}

/* Of a rectangle. */
static c2d_strip view_strip(const c2d_array *view)
{
    const int64_t row_bytes = c2d_row_bytes(view);
    c2d_strip strip = c2d_flat_strip(view->data, view->rows * row_bytes, view->device);
    if (view->rows > 1 && (int64_t)view->pitch != row_bytes) {
        strip.row_bytes = row_bytes;
        strip.pitch = (int64_t)view->pitch;
    }
    return strip;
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

/* Of two rectangles that have passed c2d_check_view, and have the same type and number of elements.
 */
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

/* The facts by which a view's rows are compared with another's. */
static c2d_status describe_rows(c2d_row_facts *facts, const c2d_array *view, c2d_stream stream)
{
    *facts = view->structure ? view->structure->facts
                             : (c2d_row_facts){.counts = {view->rows, .longest = view->cols},
                                               .shortest = view->cols};
    if (!view->structure || !view->structure->is_reserved)
        return C2D_OK;
    int64_t *starts = NULL;
    const c2d_status status = c2d_fetch_rows(view->structure, facts, &starts, stream);
    if (status == C2D_OK)
        c2d_describe_rows(facts, starts);
    free(starts);
    return status;
}

static c2d_status check_same_shape(const c2d_array *dst, const c2d_row_facts *to,
                                   const c2d_array *src, const c2d_row_facts *from)
{
    const bool has_same_rows = to->counts.rows == from->counts.rows;
    if (dst->structure && src->structure)
        return has_same_rows && c2d_same_hash(to->hash, from->hash)
                   ? C2D_OK
                   : C2D_FAIL(C2D_ERROR_SHAPE, "'dst' and 'src' have different row lengths");
    if (to->shortest != to->counts.longest || from->shortest != from->counts.longest)
        return C2D_FAIL(C2D_ERROR_SHAPE,
                        "'%s' has rows of different lengths, but '%s' is a rectangle",
                        dst->structure ? "dst" : "src", dst->structure ? "src" : "dst");
    const bool has_no_width = (dst->structure || src->structure) && to->counts.rows == 0;
    if (!has_same_rows || (to->shortest != from->shortest && !has_no_width))
        return C2D_FAIL(C2D_ERROR_SHAPE,
                        "'dst' is %" PRId64 " x %" PRId64 " but 'src' is %" PRId64 " x %" PRId64,
                        to->counts.rows, to->shortest, from->counts.rows, from->shortest);
    return C2D_OK;
}

/* Between arrays of one reserved structure on a GPU, whose values only that GPU can count. */
static c2d_status copy_without_waiting(const c2d_array *dst, const c2d_array *src,
                                       c2d_stream stream)
{
    C2D_TRY(c2d_check_residence(dst, "dst", NULL));
    C2D_TRY(c2d_check_residence(src, "src", NULL));
    C2D_TRY(c2d_check_reach(dst, "dst"));
    C2D_TRY(c2d_check_reach(src, "src"));
    if (dst->data == src->data || c2d_is_empty(dst))
        return C2D_OK;
    if (c2d_overlap(dst, src))
        return C2D_FAIL(C2D_ERROR_OVERLAP, "'dst' overlaps 'src'");
    return c2d_gpu_copy_values(dst->data, src->data, (int64_t)c2d_type_size(dst->type),
                               &dst->structure->for_kernels.extent, stream);
}

/* A jagged view's values as a rectangle like the other view, if that is one. */
static c2d_array as_copied(const c2d_array *view, const c2d_row_facts *facts,
                           const c2d_array *other)
{
    if (!view->structure)
        return *view;
    const c2d_array values = c2d_values_of(view, facts);
    return other->structure ? values : c2d_as_rectangle(&values, other->rows, other->cols);
}

static c2d_status check_and_copy(const c2d_array *dst, const c2d_array *src, c2d_stream stream)
{
    C2D_TRY(c2d_check_view(dst, "dst"));
    C2D_TRY(c2d_check_view(src, "src"));
    if (dst->type != src->type)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "'dst' is %s but 'src' is %s",
                        c2d_describe_type(dst->type).text, c2d_describe_type(src->type).text);
    const c2d_offsets *const shared = dst->structure == src->structure ? dst->structure : NULL;
    if (shared && shared->is_reserved && shared->device == C2D_CUDA)
        return copy_without_waiting(dst, src, stream);
    c2d_row_facts facts[2];
    if (shared) {
        facts[0] = facts[1] = shared->facts;
    } else {
        C2D_TRY(describe_rows(&facts[0], dst, stream));
        C2D_TRY(describe_rows(&facts[1], src, stream));
        C2D_TRY(check_same_shape(dst, &facts[0], src, &facts[1]));
    }
    const c2d_array to = as_copied(dst, &facts[0], src);
    const c2d_array from = as_copied(src, &facts[1], dst);
    return copy_views(&to, "dst", &from, "src", stream, C2D_WAIT_NOT);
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
    if (array.structure) { /* its rows lie back to back on both sides */
        c2d_row_facts facts;
        C2D_TRY(c2d_await_rows(array.structure, &facts, stream));
        array = c2d_values_of(&array, &facts);
    }
    const c2d_array on_host =
        c2d_wrap(host, array.type, array.rows, array.cols, host_pitch, C2D_CPU);
    C2D_TRY(c2d_check_view(&on_host, "host"));
    return way == UP
               ? copy_views(&array, declared->name, &on_host, "host", stream, C2D_WAIT_FOR_HOST)
               : copy_views(&on_host, "host", &array, declared->name, stream, C2D_WAIT_FOR_HOST);
}

/* `values` is a rectangle, or one row that `starts` cuts into `count`. */
static c2d_status copy_rows(direction way, const c2d_array *values, const int64_t *starts,
                            int64_t count, char *const *rows, c2d_stream stream)
{
    if (c2d_is_empty(values))
        return C2D_OK;
    if (!rows)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "'rows' is null");
    for (int64_t row = 0; row < count; row++)
        if (!rows[row] && (!starts || starts[row + 1] > starts[row]))
            return C2D_FAIL(C2D_ERROR_ARGUMENT, "the pointer to row %" PRId64 " is null", row);
    const c2d_strip own = view_strip(values);
    const c2d_strip table = {.device = C2D_CPU,
                             .memory = C2D_MEMORY_PAGEABLE,
                             .bytes = own.bytes,
                             .row_bytes = c2d_row_bytes(values),
                             .table = rows,
                             .starts = starts,
                             .rows = count,
                             .element_bytes = (int64_t)c2d_type_size(values->type)};
    return way == UP ? copy_strips(own, table, stream, C2D_WAIT_FOR_HOST)
                     : copy_strips(table, own, stream, C2D_WAIT_FOR_HOST);
}

static c2d_status transfer_rows(direction way, const c2d_declaration *declared, const void *arrays,
                                const void *rows, c2d_stream stream)
{
    c2d_array array;
    C2D_TRY(c2d_take_field(&array, declared, arrays));
    C2D_TRY(c2d_check_residence(&array, declared->name, NULL));
    if (!array.structure)
        return copy_rows(way, &array, NULL, array.rows, rows, stream);
    c2d_row_facts facts;
    int64_t *starts = NULL;
    c2d_status status = c2d_fetch_rows(array.structure, &facts, &starts, stream);
    if (status == C2D_OK) {
        const c2d_array values = c2d_values_of(&array, &facts);
        status = copy_rows(way, &values, starts, facts.counts.rows, rows, stream);
    }
    free(starts);
    return status;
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
