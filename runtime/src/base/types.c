#include "base/types.h"

#include <stdio.h>

#include "base/error.h"

static bool is_type(c2d_type type)
{
    return (unsigned)type < 4 * 256 && c2d_scalar_type(type) >= C2D_BOOL &&
           c2d_scalar_type(type) <= C2D_FLOAT8_E5M2;
}

c2d_type_text c2d_describe_type(c2d_type type)
{
    static const char *const names[] = {"",        "bool",    "int8",        "int16",
                                        "int32",   "int64",   "uint8",       "uint16",
                                        "uint32",  "uint64",  "float16",     "bfloat16",
                                        "float32", "float64", "float8_e4m3", "float8_e5m2"};
    c2d_type_text result;
    if (!is_type(type))
        snprintf(result.text, sizeof result.text, "type %d", (int)type);
    else if (c2d_channel_count(type) == 1)
        snprintf(result.text, sizeof result.text, "%s", names[type]);
    else
        snprintf(result.text, sizeof result.text, "%s x %d", names[c2d_scalar_type(type)],
                 c2d_channel_count(type));
    return result;
}

const char *c2d_describe_device(c2d_device device)
{
    return device == C2D_CUDA ? "the GPU" : "the CPU";
}

bool c2d_product_fits(int64_t a, int64_t b)
{
    int64_t product;
    return !__builtin_mul_overflow(a, b, &product) && product <= C2D_LARGEST_SIZE;
}

c2d_status c2d_check_sizes(c2d_type type, int64_t rows, int64_t cols, const char *name)
{
    if (!is_type(type))
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "'%s' has type %d, which is no c2d_type", name,
                        (int)type);
    if (rows < 0 || cols < 0)
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "'%s' is %" PRId64 " x %" PRId64 ", and a size cannot be negative", name,
                        rows, cols);
    const int64_t element_bytes = (int64_t)c2d_type_size(type);
    if (rows > C2D_LARGEST_SIZE || !c2d_product_fits(cols, element_bytes) ||
        !c2d_product_fits(rows, cols * element_bytes))
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "'%s' is %" PRId64 " x %" PRId64
                        ", which is too large: its size in bytes overflows",
                        name, rows, cols);
    return C2D_OK;
}

c2d_status c2d_check_planes(int64_t planes, int64_t rows, int64_t row_bytes, const char *name)
{
    if (planes < 0)
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "'%s' has %" PRId64 " planes, and a size cannot be negative", name, planes);
    if (planes > C2D_LARGEST_SIZE || !c2d_product_fits(planes, rows) ||
        !c2d_product_fits(planes * (rows ? rows : 1), row_bytes))
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "'%s' has %" PRId64
                        " planes, which is too many: its size in bytes overflows",
                        name, planes);
    return C2D_OK;
}

const char *c2d_dimension_name(int dimension)
{
    return dimension == 0 ? "planes" : dimension == 1 ? "rows" : "cols";
}
