/* Binds an op's declarations to the views of one call, and checks them against each other. */
#ifndef C2D_SRC_BINDING_H
#define C2D_SRC_BINDING_H

#include "cuda2d/tables.h"

typedef struct c2d_binding {
    const c2d_op *op;
    c2d_device device;
    c2d_array arrays[C2D_MAX_OPERANDS];
} c2d_binding;

/* The shape over which a stage runs. */
typedef struct c2d_domain {
    int64_t rows, cols;
    const c2d_offsets *structure; /* if jagged */
} c2d_domain;

static inline c2d_array *c2d_field_of(const c2d_declaration *declared, const void *arrays)
{
    return (c2d_array *)((const char *)arrays + declared->field);
}

/* A field of an arrays struct, checked against its own declaration. Equally long jagged rows
 * come back as a rectangle. */
c2d_status c2d_take_field(c2d_array *array, const c2d_declaration *declared, const void *arrays);

c2d_status c2d_bind(c2d_binding *binding, const c2d_op *op, const void *arrays);

c2d_domain c2d_stage_domain(const c2d_binding *binding, const c2d_stage *stage);
int64_t c2d_domain_elements(c2d_domain domain);

/* Whether operand `index` has the stage's shape and is used element by element. */
static inline bool c2d_is_walked(const c2d_binding *binding, int index, const c2d_stage *stage)
{
    const c2d_operand *const operand = &binding->op->operands[index];
    return (operand->use & (C2D_READS | C2D_WRITES)) && operand->array->rows == stage->rows &&
           operand->array->cols == stage->cols;
}

/* The same elements as one long row, where the stage and its arrays allow. With `over_padding`,
 * that row may take in the padding between rows. */
c2d_domain c2d_flattened_domain(const c2d_binding *binding, const c2d_stage *stage,
                                bool over_padding);

#endif
