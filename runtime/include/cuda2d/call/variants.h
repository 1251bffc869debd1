/* A spec with `types` has a variant for each choice of them, and each call picks one. */
#ifndef C2D_CALL_VARIANTS_H
#define C2D_CALL_VARIANTS_H

#include "cuda2d/call/tables.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct c2d_type_name {
    const char *name;
    const c2d_type *choices; /* scalar types, and then C2D_NO_TYPE */
    int stride;              /* from one choice to the next, among the variants' numbers */
} c2d_type_name;

/* Where a caller's struct says which type a name stands for. */
typedef struct c2d_type_field {
    const c2d_type_name *type;
    const char *name;
    size_t offset;
} c2d_type_field;

/* Returns the variant's number, or -1 after an error. The last of the fields has no type. */
int c2d_choose_variant(const char *caller, const void *given, const c2d_type_field *fields)
    C2D_OF_THIS_RELEASE(c2d_choose_variant);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
