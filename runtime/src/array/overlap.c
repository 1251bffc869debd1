#include "array/overlap.h"

#include "base/error.h"
#include "base/types.h"

bool c2d_same_view(const c2d_array *a, const c2d_array *b)
{
    const c2d_box boxes[] = {c2d_box_of(a), c2d_box_of(b)};
    bool is_same = c2d_first_element(a) == c2d_first_element(b) && a->type == b->type;
    for (int k = 0; k < 3; k++) {
        /* A jagged plane with one row is still a pitch away from the next. */
        const bool is_taken = boxes[0].sizes[k] > 1 || (k == 1 && c2d_has_jagged_planes(a));
        is_same &= boxes[0].sizes[k] == boxes[1].sizes[k] &&
                   (!is_taken || boxes[0].strides[k] == boxes[1].strides[k]);
    }
    return is_same;
}

/* Multiples of a positive stride. */
typedef struct multiples {
    int64_t stride, least, most;
    int dimension;
} multiples;

static void sort_by_stride(multiples *list, int count)
{
    for (int k = 1; k < count; k++) {
        for (int at = k; at > 0 && list[at].stride < list[at - 1].stride; at--) {
            const multiples moved = list[at];
            list[at] = list[at - 1];
            list[at - 1] = moved;
        }
    }
}

int c2d_overlapping_dimension(const c2d_array *view)
{
    if (view->structure || c2d_form_of(view) == C2D_PLAIN || c2d_is_empty(view))
        return -1;
    const c2d_box box = c2d_box_of(view);
    multiples list[3];
    for (int k = 0; k < 3; k++)
        list[k] = (multiples){c2d_abs_i64(box.strides[2 - k]), 0, box.sizes[2 - k] - 1, 2 - k};
    sort_by_stride(list, 3);
    int64_t extent = (int64_t)c2d_type_size(view->type);
    for (int k = 0; k < 3; k++) {
        if (list[k].most > 0 && list[k].stride < extent)
            return list[k].dimension;
        extent += list[k].most * list[k].stride;
    }
    return -1;
}

c2d_status c2d_check_writable(const c2d_array *view, const char *name)
{
    if (view->flags & C2D_READ_ONLY)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "'%s' is an output, but the view is read-only", name);
    const int dimension = c2d_overlapping_dimension(view);
    if (dimension < 0)
        return C2D_OK;
    return C2D_FAIL(C2D_ERROR_OVERLAP,
                    "the output '%s' overlaps itself: its %s are only %" PRId64 " bytes apart",
                    name, c2d_dimension_name(dimension),
                    c2d_abs_i64(c2d_box_of(view).strides[dimension]));
}

static int64_t floor_of(int64_t dividend, int64_t divisor)
{
    return dividend / divisor - (dividend % divisor < 0);
}

/* Whether some sum of one multiple of each lies in [low, high]. Where the strides nest, only a few
 * multiples of the greatest can lead there. With more than that, it says yes. */
static bool can_reach(const multiples *list, int count, int64_t low, int64_t high)
{
    enum { MOST_TRIED = 8 };
    if (count == 0)
        return low <= 0 && high >= 0;
    int64_t least = 0;
    int64_t most = 0;
    for (int k = 0; k < count - 1; k++)
        least += list[k].least * list[k].stride, most += list[k].most * list[k].stride;
    const multiples own = list[count - 1];
    const int64_t first = c2d_max_i64(own.least, -floor_of(most - low, own.stride));
    const int64_t last = c2d_min_i64(own.most, floor_of(high - least, own.stride));
    for (int64_t times = first; times <= last; times++)
        if (last - first >= MOST_TRIED ||
            can_reach(list, count - 1, low - times * own.stride, high - times * own.stride))
            return true;
    return false;
}

/* Its strides are not negative, and a row without a stride counts as one item. */
static c2d_box items_of(const c2d_array *view, int64_t *item_bytes)
{
    c2d_box box = c2d_box_of(view);
    *item_bytes = (int64_t)c2d_type_size(view->type);
    if (view->structure)
        box.sizes[0] = 1, box.sizes[1] = c2d_values_covered(view->structure);
    if (c2d_abs_i64(box.strides[2]) == *item_bytes)
        box.sizes[2] = 1, *item_bytes = c2d_row_extent(view);
    for (int k = 0; k < 3; k++) {
        box.strides[k] = c2d_abs_i64(box.strides[k]);
        box.sizes[k] = box.strides[k] ? box.sizes[k] : 1;
    }
    return box;
}

bool c2d_overlap(const c2d_array *a, const c2d_array *b)
{
    if (c2d_is_empty(a) || c2d_is_empty(b))
        return false;
    const c2d_hull hulls[] = {c2d_hull_of(a), c2d_hull_of(b)};
    if (c2d_are_apart(hulls[0], hulls[1]))
        return false;
    const int64_t distance = hulls[1].begin - hulls[0].begin;
    if ((a->structure && !c2d_has_jagged_planes(a)) || (b->structure && !c2d_has_jagged_planes(b)))
        return true;

    int64_t item_bytes[2];
    const c2d_box boxes[] = {items_of(a, &item_bytes[0]), items_of(b, &item_bytes[1])};
    multiples list[3];
    int count = 0;
    for (int k = 0; k < 3; k++) {
        const int64_t sizes[] = {boxes[0].sizes[k], boxes[1].sizes[k]};
        if (sizes[0] > 1 && sizes[1] > 1 && boxes[0].strides[k] != boxes[1].strides[k])
            return true;
        if (sizes[0] > 1 || sizes[1] > 1)
            list[count++] =
                (multiples){boxes[sizes[1] > 1].strides[k], 1 - sizes[1], sizes[0] - 1, k};
    }
    sort_by_stride(list, count);
    return can_reach(list, count, distance - item_bytes[0] + 1, distance + item_bytes[1] - 1);
}
