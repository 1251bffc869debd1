/* Checks on views, shared by ops and copies. */
#ifndef C2D_SRC_VIEW_H
#define C2D_SRC_VIEW_H

#include "extent.h"
#include "strip.h"

/* No size or byte count may pass this. Generated code relies on it to add indices plainly. */
#define C2D_LARGEST_SIZE (INT64_C(1) << 60)

typedef struct c2d_type_text {
    char text[32];
} c2d_type_text;

c2d_type_text c2d_describe_type(c2d_type type);
const char *c2d_describe_device(c2d_device device);

/* `name` is how messages call the thing, without quotes. */
c2d_status c2d_check_sizes(c2d_type type, int64_t rows, int64_t cols, const char *name);

static inline uint64_t c2d_reserved_bits(const c2d_array *view)
{
    uint64_t bits = 0;
    C2D_UNROLL
    for (int k = 0; k < C2D_COUNT(view->reserved); k++)
        bits |= (uint64_t)view->reserved[k];
    return bits;
}

/* Everything that can be checked without knowing what the view is for. */
c2d_status c2d_check_view(const c2d_array *view, const char *name);

/* That the memory is on the device that the view says. Free for the runtime's own arrays.
 * If CUDA had to be asked, its answer goes to `found`, which may be null. */
c2d_status c2d_check_residence(const c2d_array *view, const char *name, c2d_memory *found);

/* That the current GPU can reach a GPU view, which needs asking only if there are several. */
c2d_status c2d_check_reach(const c2d_array *view, const char *name);

/* The rest take views that have passed c2d_check_view. */

/* A jagged view's values as a dense rectangle. */
c2d_array c2d_as_rectangle(const c2d_array *view, int64_t rows, int64_t cols);

bool c2d_same_view(const c2d_array *a, const c2d_array *b);
bool c2d_overlap(const c2d_array *a, const c2d_array *b);

#endif
