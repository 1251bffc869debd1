#include "copy/views.h"

#include <stdlib.h>

#include "array/overlap.h"
#include "array/view.h"
#include "base/error.h"
#include "copy/rectangles.h"
#include "driver/gpu.h"
#include "rows/offsets.h"
#include "rows/on_gpu.h"
#include "spec/fields.h"

/* The facts by which a view's rows, or its planes, are compared with another's. */
static c2d_status describe_rows(c2d_row_facts *facts, const c2d_array *view, bool of_planes,
                                c2d_stream stream)
{
    const int64_t length = of_planes ? view->rows : view->cols;
    *facts = view->structure
                 ? view->structure->facts
                 : (c2d_row_facts){
                       .counts = {of_planes ? c2d_planes_in(view) : view->rows, .longest = length},
                       .shortest = length};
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
    C2D_TRY(c2d_check_plan(dst->structure, stream));
    return c2d_gpu_copy_values(dst->data, src->data, c2d_item_pitch(dst),
                               &dst->structure->for_kernels.extent, stream);
}

/* A jagged view's values as a rectangle like the other view, if that is one. */
static c2d_array as_copied(const c2d_array *view, c2d_row_counts counts, const c2d_array *other,
                           const c2d_row_counts *others)
{
    if (!view->structure)
        return *view;
    counts.longest = others->longest;
    return other->structure ? c2d_values_of(view, &counts) : c2d_as_rectangle(view, &counts);
}

static c2d_status report_shapes(const c2d_array *dst, const c2d_array *src)
{
    return C2D_FAIL(C2D_ERROR_SHAPE, "'dst' is %s but 'src' is %s", c2d_describe_shape(dst).text,
                    c2d_describe_shape(src).text);
}

static bool is_dense(const c2d_array *jagged)
{
    return !c2d_has_jagged_planes(jagged) || (int64_t)jagged->pitch == c2d_row_bytes(jagged);
}

static c2d_status copy_jagged(const c2d_array *dst, const c2d_array *src, c2d_stream stream)
{
    const bool of_planes = c2d_has_jagged_planes(dst) || c2d_has_jagged_planes(src);
    if (of_planes ? dst->cols != src->cols ||
                        (dst->structure && src->structure && c2d_form_of(dst) != c2d_form_of(src))
                  : c2d_planes_in(dst) != c2d_planes_in(src))
        return report_shapes(dst, src);
    const c2d_offsets *const shared = dst->structure == src->structure ? dst->structure : NULL;
    const bool is_unknown = shared && shared->is_reserved && shared->device == C2D_CUDA;
    if (is_unknown && is_dense(dst) && is_dense(src))
        return copy_without_waiting(dst, src, stream);
    c2d_row_facts facts[2];
    if (shared && !is_unknown) {
        facts[0] = facts[1] = shared->facts;
    } else {
        C2D_TRY(describe_rows(&facts[0], dst, of_planes, stream));
        C2D_TRY(describe_rows(&facts[1], src, of_planes, stream));
        C2D_TRY(check_same_shape(dst, &facts[0], src, &facts[1]));
    }
    const c2d_array to = as_copied(dst, facts[0].counts, src, &facts[1].counts);
    const c2d_array from = as_copied(src, facts[1].counts, dst, &facts[0].counts);
    return c2d_copy_rectangles(&to, "dst", &from, "src", stream, C2D_WAIT_NOT);
}

c2d_status c2d_check_and_copy(const c2d_array *dst, const c2d_array *src, c2d_stream stream)
{
    C2D_TRY(c2d_check_view(dst, "dst"));
    C2D_TRY(c2d_check_view(src, "src"));
    if (dst->type != src->type)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "'dst' is %s but 'src' is %s",
                        c2d_describe_type(dst->type).text, c2d_describe_type(src->type).text);
    if (dst->structure || src->structure)
        return copy_jagged(dst, src, stream);
    if (c2d_planes_in(dst) != c2d_planes_in(src) || dst->rows != src->rows ||
        dst->cols != src->cols)
        return report_shapes(dst, src);
    return c2d_copy_rectangles(dst, "dst", src, "src", stream, C2D_WAIT_NOT);
}
