/* Checks on views, shared by ops and copies. */
#ifndef C2D_SRC_VIEW_H
#define C2D_SRC_VIEW_H

#include "array/extent.h"
#include "base/types.h"
#include "driver/strip.h"

/* Everything that can be checked without knowing what the view is for. */
c2d_status c2d_check_view(const c2d_array *view, const char *name);

/* That the memory is on the device that the view says. Free for the runtime's own arrays.
 * If CUDA had to be asked, its answer goes to `found`, which may be null. */
c2d_status c2d_check_residence(const c2d_array *view, const char *name, c2d_memory *found);

/* That the current GPU can reach a GPU view, which needs asking only if there are several. */
c2d_status c2d_check_reach(const c2d_array *view, const char *name);

/* The rest take views that have passed c2d_check_view. */

/* What a jagged view holds by those counts: its values as one row, or its planes' rows as a matrix.
 */
c2d_array c2d_values_of(const c2d_array *view, const c2d_row_counts *counts);
/* The same as rows or planes that all have the length counts->longest. */
c2d_array c2d_as_rectangle(const c2d_array *view, const c2d_row_counts *counts);

#endif
