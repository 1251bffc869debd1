/* The views in an arrays struct, and whether each fits its own declaration. */
#ifndef C2D_SRC_SPEC_FIELDS_H
#define C2D_SRC_SPEC_FIELDS_H

#include "cuda2d/call/tables.h"

static inline c2d_array *c2d_field_of(const c2d_declaration *declared, const void *arrays)
{
    return (c2d_array *)((const char *)arrays + declared->field);
}

/* Of a jagged array: what its structure's lengths stand for, and how many there are. */
static inline const c2d_size *c2d_lengths_of(const c2d_declaration *declared)
{
    return declared->planes ? declared->rows : declared->cols;
}

static inline const c2d_size *c2d_owner_of_lengths(const c2d_declaration *declared)
{
    return declared->planes ? declared->planes : declared->rows;
}

c2d_status c2d_check_struct(const void *arrays);

/* A view, checked against its own declaration. Equally long jagged rows come back as a rectangle.
 */
c2d_status c2d_take_field(c2d_array *array, const c2d_declaration *declared,
                          const c2d_array *given);

/* The same whatever its shape. */
c2d_status c2d_take_view(c2d_array *array, const c2d_declaration *declared, const c2d_array *given);

typedef struct c2d_shape_text {
    char text[112];
} c2d_shape_text;

c2d_shape_text c2d_describe_shape(const c2d_array *array);

#endif
