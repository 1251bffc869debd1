/* A spec as it was declared. Its ops are parsed, but not yet checked. */
#ifndef READ_SPEC_H
#define READ_SPEC_H

#include "read/syntax.h"
#include "support/map.h"

typedef enum SizeKind {
    SIZE_FIXED,
    SIZE_NAMED,
    SIZE_NAMED_LENGTHS,
    SIZE_FIXED_LENGTHS,
    SIZE_DERIVED
} SizeKind;

/* Sizes are shared: two dimensions must agree exactly when they point to the same one. */
typedef struct Size {
    SizeKind kind;
    const char *text;
    Span span;
    int index;     /* in spec->sizes */
    int64_t value; /* the fixed size, or the number of fixed lengths */
    const int64_t *lengths;
    const struct Size *rows;        /* that row lengths belong to */
    const struct Array *first_user; /* that has it as a whole dimension */
    const char *derivation;         /* the runtime's name for how `left` and `right` combine */
    const struct Size *left, *right;
} Size;

static inline bool is_lengths(const Size *size)
{
    return size->kind == SIZE_NAMED_LENGTHS || size->kind == SIZE_FIXED_LENGTHS;
}
static inline bool is_one(const Size *size) { return size->kind == SIZE_FIXED && size->value == 1; }

typedef enum Layout { LAYOUT_PITCHED, LAYOUT_DENSE, LAYOUT_JAGGED } Layout;
typedef enum Border {
    BORDER_CLAMP,
    BORDER_WRAP,
    BORDER_MIRROR,
    BORDER_REFLECT,
    BORDER_NUMBER,
    BORDER_NONE
} Border;

typedef struct Array {
    const char *name, *doc;
    Span span;
    int index; /* in spec->arrays */
    const Type *type;
    int channels;
    const Size *rows, *cols;
    Layout layout;
    Border border;
    Wide border_integer; /* the number, for an integer or bool array */
    double border_real;  /* the number, for a real array */
} Array;

static inline int element_bytes(const Array *array) { return array->type->bytes * array->channels; }

typedef struct Param {
    const char *name, *doc;
    int index; /* in spec->params */
    const Type *type;
} Param;

typedef struct Op {
    const char *name, *doc;
    Span span;
    bool is_fast;
    Stmts statements;
} Op;

/* What a name means. All three are null if its declaration had an error. */
typedef struct Symbol {
    const char *name;
    const Array *array;
    const Param *param;
    const Size *size;
} Symbol;

typedef struct Spec {
    const char *name, *doc;
    const char *file_name, *file_stem; /* without the directory */
    LIST(Array) arrays;
    LIST(Param) params;
    LIST(Op) ops;
    LIST(Size) sizes;
    LIST(Symbol) symbols;
    Map symbol_by_name;
    Map c_symbols; /* the public ones, each with a phrase for what it belongs to */
    LIST(const char) c_symbol_list;
    const Size *one;
    const struct ReservedNames *reserved;
} Spec;

/* Reads the bytes of the file at diagnostics->path. The result is whole only if no error was
 * reported; otherwise it is NULL, or holds the declarations that had none. */
Spec *read_spec(Diagnostics *diagnostics, const struct ReservedNames *reserved, const Text *bytes);

#endif
