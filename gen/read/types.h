/* The element types. Each is one row of the table in types.c. */
#ifndef READ_TYPES_H
#define READ_TYPES_H

#include "support/diagnostics.h"

/* Holds any value of any integer type. */
__extension__ typedef __int128 Wide;
#define WIDEST ((((Wide)1 << 126) - 1) * 2 + 1)

typedef enum TypeId {
    TYPE_BOOL,
    TYPE_INT8,
    TYPE_INT16,
    TYPE_INT32,
    TYPE_INT64,
    TYPE_UINT8,
    TYPE_UINT16,
    TYPE_UINT32,
    TYPE_UINT64,
    TYPE_FLOAT16,
    TYPE_BFLOAT16,
    TYPE_FLOAT32,
    TYPE_FLOAT64,
    TYPE_FLOAT8_E4M3,
    TYPE_FLOAT8_E5M2,
    TYPE_COUNT,              /* of those that specs can name */
    TYPE_INT128 = TYPE_COUNT /* for arithmetic on its way into `sat`, which stops at its limits */
} TypeId;

typedef enum TypeClass { CLASS_BOOL, CLASS_SIGNED, CLASS_UNSIGNED, CLASS_REAL } TypeClass;

enum { MOST_CHANNELS = 4, MOST_SPELLINGS = 10 };

typedef struct Type {
    const char *name;
    const char *c_name;   /* how it is stored */
    const char *suffix;   /* of the runtime's functions */
    const char *constant; /* its c2d_type */
    int bytes;
    TypeClass class;
    TypeId computes_as;
    const char *vector_stem; /* as in uchar3, or NULL */
    const char *spellings[MOST_SPELLINGS];
} Type;

extern const Type types[TYPE_INT128 + 1];

static inline bool is_real(const Type *type) { return type->class == CLASS_REAL; }
/* C has no such type, so it travels as its bits. */
static inline bool is_narrow_real(const Type *type) { return is_real(type) && type->bytes < 4; }
static inline bool is_number(const Type *type)
{
    return !is_real(type) && type->class != CLASS_BOOL;
}
static inline const Type *promoted(const Type *type) { return &types[type->computes_as]; }

/* What is read from an array of the type. Any byte but 0 is true, which C's bool does not allow. */
static inline const Type *stored_type(const Type *type)
{
    return type->class == CLASS_BOOL ? &types[TYPE_UINT8] : type;
}

const Type *unsigned_of_size(int bytes);

Wide lowest_of(const Type *integer);
Wide highest_of(const Type *integer);

/* The value as a conversion to the integer type leaves it. */
Wide wrap_to(const Type *integer, Wide value);

const char *wide_text(Arena *arena, Wide value);

/* NULL if `spelling` is no type. *channels is 1 unless it is a vector's name. */
const Type *find_type(const char *spelling, int *channels);

/* Whether it is a type whose meaning differs between platforms. */
bool is_ambiguous_type(const char *spelling);
void report_unknown_type(Diagnostics *diagnostics, Span span, const char *spelling);

#endif
