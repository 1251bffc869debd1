/* The calls that copy. They share a file so that a linker takes c2d_copy into any library with a
 * spec, where Python modules look for it. */
#include <stdlib.h>

#include "array/alloc.h"
#include "array/view.h"
#include "base/error.h"
#include "base/shared.h"
#include "copy/rectangles.h"
#include "copy/views.h"
#include "driver/gpu.h"
#include "rows/offsets.h"
#include "spec/fields.h"

typedef enum direction { UP, DOWN } direction;

static c2d_status transfer(direction way, const c2d_declaration *declared, const void *arrays,
                           const void *host, size_t host_pitch, c2d_stream stream)
{
    c2d_array array;
    C2D_TRY(c2d_check_struct(arrays));
    C2D_TRY(c2d_take_field(&array, declared, c2d_field_of(declared, arrays)));
    if (array.structure) { /* its rows lie back to back on both sides */
        c2d_row_facts facts;
        C2D_TRY(c2d_await_rows(array.structure, &facts, stream));
        array = c2d_values_of(&array, &facts.counts);
    }
    const c2d_array on_host = c2d_wrap_planes(host, array.type, c2d_planes_in(&array), array.rows,
                                              array.cols, 0, host_pitch, C2D_CPU);
    C2D_TRY(c2d_check_view(&on_host, "host"));
    return way == UP ? c2d_copy_rectangles(&array, declared->name, &on_host, "host", stream,
                                           C2D_WAIT_FOR_HOST)
                     : c2d_copy_rectangles(&on_host, "host", &array, declared->name, stream,
                                           C2D_WAIT_FOR_HOST);
}

static c2d_status copy_rows_through_host(direction way, const c2d_array *view, int64_t count,
                                         char *const *rows, c2d_stream stream)
{
    c2d_array dense;
    C2D_TRY(c2d_alloc_named(&dense, "rows", c2d_dense_like(view, NULL, C2D_CPU), C2D_DENSE));
    for (int64_t row = 0; way == UP && row < count; row++)
        memcpy((char *)dense.data + (size_t)row * dense.pitch, rows[row], dense.pitch);
    const c2d_status status =
        way == UP ? c2d_copy_rectangles(view, "array", &dense, "rows", stream, C2D_WAIT_FOR_HOST)
                  : c2d_copy_rectangles(&dense, "rows", view, "array", stream, C2D_WAIT_FOR_HOST);
    for (int64_t row = 0; way == DOWN && status == C2D_OK && row < count; row++)
        // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): the caller has checked each row
        memcpy(rows[row], (char *)dense.data + (size_t)row * dense.pitch, dense.pitch);
    free(dense.allocation);
    return status;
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
    c2d_strip own;
    if (!c2d_as_strip(&own, values))
        return copy_rows_through_host(way, values, count, rows, stream);
    const c2d_strip table = {.device = C2D_CPU,
                             .memory = C2D_MEMORY_PAGEABLE,
                             .bytes = own.bytes,
                             .row_bytes = c2d_row_bytes(values),
                             .table = rows,
                             .starts = starts,
                             .rows = count,
                             .element_bytes = (int64_t)c2d_type_size(values->type)};
    return way == UP ? c2d_copy_strips(own, table, stream, C2D_WAIT_FOR_HOST)
                     : c2d_copy_strips(table, own, stream, C2D_WAIT_FOR_HOST);
}

static c2d_status transfer_rows(direction way, const c2d_declaration *declared, const void *arrays,
                                const void *rows, c2d_stream stream)
{
    c2d_array array;
    C2D_TRY(c2d_check_struct(arrays));
    C2D_TRY(c2d_take_field(&array, declared, c2d_field_of(declared, arrays)));
    C2D_TRY(c2d_check_residence(&array, declared->name, NULL));
    if (!array.structure)
        return copy_rows(way, &array, NULL, c2d_planes_in(&array) * array.rows, rows, stream);
    c2d_row_facts facts;
    int64_t *starts = NULL;
    c2d_status status = c2d_fetch_rows(array.structure, &facts, &starts, stream);
    if (status == C2D_OK) {
        const c2d_array values = c2d_values_of(&array, &facts.counts);
        status = c2d_has_jagged_planes(&array)
                     ? copy_rows(way, &values, NULL, values.rows, rows, stream)
                     : copy_rows(way, &values, starts, facts.counts.rows, rows, stream);
    }
    free(starts);
    return status;
}

/* A download has waited, and so reports what earlier work on a GPU has found wrong. */
static c2d_status after_download(c2d_status status, const c2d_declaration *declared,
                                 const void *arrays, c2d_stream stream)
{
    return status == C2D_OK && c2d_field_of(declared, arrays)->device == C2D_CUDA
               ? c2d_report_notices(stream)
               : status;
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
    const c2d_declaration *const declared = &spec->arrays[array];
    const c2d_status status = transfer(DOWN, declared, arrays, host, host_pitch, stream);
    return c2d_blame(after_download(status, declared, arrays, stream), "%s_download_%s", spec->name,
                     declared->name);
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
    const c2d_declaration *const declared = &spec->arrays[array];
    const c2d_status status = transfer_rows(DOWN, declared, arrays, rows, stream);
    return c2d_blame(after_download(status, declared, arrays, stream), "%s_download_rows_%s",
                     spec->name, declared->name);
}

/* A copy to pageable memory is a download. Finding that out takes a call, and so comes last. */
static c2d_status copy(const c2d_array *dst, const c2d_array *src, c2d_stream stream)
{
    C2D_TRY(c2d_check_and_copy(dst, src, stream));
    if (src->device != C2D_CUDA || dst->device != C2D_CPU || !c2d_has_notices(stream))
        return C2D_OK;
    c2d_memory memory;
    C2D_TRY(c2d_gpu_classify(dst->data, &memory, NULL));
    return memory == C2D_MEMORY_PAGEABLE ? c2d_report_notices(stream) : C2D_OK;
}

c2d_status c2d_copy(c2d_array dst, c2d_array src, c2d_stream stream)
{
    return c2d_blame(copy(&dst, &src, stream), "%s", __func__);
}

c2d_status c2d_set_copy_threads(int threads)
{
    if (threads < 0 || threads > C2D_MOST_COPY_THREADS)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "%s: %d is not from 0 to %d", __func__, threads,
                        C2D_MOST_COPY_THREADS);
    c2d_shared_copy_threads = threads;
    return C2D_OK;
}
