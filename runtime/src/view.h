/* Checks on views, shared by ops and copies. */
#ifndef C2D_SRC_VIEW_H
#define C2D_SRC_VIEW_H

#include "cuda2d.h"

/* No size or byte count may pass this. Generated code relies on it to add indices plainly. */
#define C2D_LARGEST_SIZE (INT64_C(1) << 60)

typedef struct c2d_type_text {
    char text[32];
} c2d_type_text;

c2d_type_text c2d_describe_type(c2d_type type);
const char *c2d_describe_device(c2d_device device);

/* `name` is how messages call the thing, without quotes. */
c2d_status c2d_check_type(c2d_type type, const char *name);
c2d_status c2d_check_sizes(c2d_type type, int64_t rows, int64_t cols, const char *name);

/* Everything that can be checked without knowing what the view is for. */
c2d_status c2d_check_view(const c2d_array *view, const char *name);

/* That the memory is on the device that the view says. Free for the runtime's own arrays. */
c2d_status c2d_check_residence(const c2d_array *view, const char *name);

/* Marks an array as the runtime's own, until its data, cols or pitch change. */
void c2d_seal(c2d_array *array);
bool c2d_owns_padding(const c2d_array *array);

/* The rest take views that have passed c2d_check_view. */
bool c2d_is_empty(const c2d_array *view);
int64_t c2d_row_bytes(const c2d_array *view);
char *c2d_first_element(const c2d_array *view);

/* Bytes from the first element to the end of the last, or of the padding that the array owns. */
int64_t c2d_span(const c2d_array *view);

/* A jagged view's values as a dense rectangle. */
c2d_array c2d_as_rectangle(const c2d_array *view, int64_t rows, int64_t cols);

bool c2d_same_view(const c2d_array *a, const c2d_array *b);
bool c2d_overlap(const c2d_array *a, const c2d_array *b);

#endif
