#include "read/types.h"

#include <strings.h>

// clang-format off
const Type types[TYPE_INT128 + 1] = {
    {"bool",     "bool",     "bool", "C2D_BOOL",     1, CLASS_BOOL,     TYPE_INT32,   NULL,        {"_Bool"}},
    {"int8",     "int8_t",   "i8",   "C2D_INT8",     1, CLASS_SIGNED,   TYPE_INT32,   "char",      {"i8", "int8_t", "signed char", "schar"}},
    {"int16",    "int16_t",  "i16",  "C2D_INT16",    2, CLASS_SIGNED,   TYPE_INT32,   "short",     {"i16", "int16_t", "short", "short int", "signed short", "signed short int"}},
    {"int32",    "int32_t",  "i32",  "C2D_INT32",    4, CLASS_SIGNED,   TYPE_INT32,   "int",       {"i32", "int32_t", "int", "signed", "signed int"}},
    {"int64",    "int64_t",  "i64",  "C2D_INT64",    8, CLASS_SIGNED,   TYPE_INT64,   "longlong",  {"i64", "int64_t", "long long", "long long int", "signed long long", "signed long long int", "longlong", "ptrdiff_t", "ssize_t", "intptr_t"}},
    {"uint8",    "uint8_t",  "u8",   "C2D_UINT8",    1, CLASS_UNSIGNED, TYPE_INT32,   "uchar",     {"u8", "uint8_t", "unsigned char", "uchar"}},
    {"uint16",   "uint16_t", "u16",  "C2D_UINT16",   2, CLASS_UNSIGNED, TYPE_INT32,   "ushort",    {"u16", "uint16_t", "unsigned short", "unsigned short int", "ushort"}},
    {"uint32",   "uint32_t", "u32",  "C2D_UINT32",   4, CLASS_UNSIGNED, TYPE_UINT32,  "uint",      {"u32", "uint32_t", "unsigned", "unsigned int", "uint"}},
    {"uint64",   "uint64_t", "u64",  "C2D_UINT64",   8, CLASS_UNSIGNED, TYPE_UINT64,  "ulonglong", {"u64", "uint64_t", "unsigned long long", "unsigned long long int", "ulonglong", "size_t", "uintptr_t"}},
    {"float16",  "uint16_t", "f16",  "C2D_FLOAT16",  2, CLASS_REAL,     TYPE_FLOAT32, "half",      {"f16", "half", "__half", "_Float16", "fp16"}},
    {"bfloat16", "uint16_t", "bf16", "C2D_BFLOAT16", 2, CLASS_REAL,     TYPE_FLOAT32, "bfloat16",  {"bf16", "__nv_bfloat16", "nv_bfloat16"}},
    {"float32",  "float",    "f32",  "C2D_FLOAT32",  4, CLASS_REAL,     TYPE_FLOAT32, "float",     {"f32", "float", "fp32"}},
    {"float64",  "double",   "f64",  "C2D_FLOAT64",  8, CLASS_REAL,     TYPE_FLOAT64, "double",    {"f64", "double", "fp64"}},
    {"float8_e4m3", "uint8_t", "e4m3", "C2D_FLOAT8_E4M3", 1, CLASS_REAL, TYPE_FLOAT32, NULL,       {"e4m3", "float8_e4m3fn", "__nv_fp8_e4m3"}},
    {"float8_e5m2", "uint8_t", "e5m2", "C2D_FLOAT8_E5M2", 1, CLASS_REAL, TYPE_FLOAT32, NULL,       {"e5m2", "__nv_fp8_e5m2"}},
    {"int128",   "c2d_i128", "i128", NULL,          16, CLASS_SIGNED,   TYPE_INT128,  NULL,        {0}},
};
// clang-format on

const Type *unsigned_of_size(int bytes)
{
    return &types[TYPE_UINT8 + __builtin_ctz((unsigned)bytes)];
}

Wide lowest_of(const Type *integer)
{
    if (integer == &types[TYPE_INT128])
        return -WIDEST;
    return integer->class == CLASS_SIGNED ? -highest_of(integer) - 1 : 0;
}

Wide highest_of(const Type *integer)
{
    if (integer->class == CLASS_BOOL)
        return 1;
    if (integer == &types[TYPE_INT128])
        return WIDEST;
    return ((Wide)1 << (8 * integer->bytes - (integer->class == CLASS_SIGNED))) - 1;
}

Wide wrap_to(const Type *integer, Wide value)
{
    if (integer->class == CLASS_BOOL)
        return value != 0;
    if (integer == &types[TYPE_INT128])
        return value;
    const Wide modulus = (Wide)1 << 8 * integer->bytes;
    value &= modulus - 1;
    return value > highest_of(integer) ? value - modulus : value;
}

const char *wide_text(Arena *arena, Wide value)
{
    return format(arena, "%s%llu", value < 0 ? "-" : "",
                  (unsigned long long)(value < 0 ? -value : value));
}

/* The channel count if `spelling` is `stem` and a digit from 1 to 4, or else 0. */
static int channels_after(const char *spelling, const char *stem)
{
    const size_t length = strlen(stem);
    if (strncasecmp(spelling, stem, length) != 0 || spelling[length] < '1' ||
        spelling[length] > '4' || spelling[length + 1])
        return 0;
    return spelling[length] - '0';
}

const Type *find_type(const char *spelling, int *channels)
{
    for (const Type *type = types; type < types + TYPE_COUNT; type++) {
        *channels = 1;
        if (equal_ignoring_case(spelling, type->name))
            return type;
        for (int k = 0; k < MOST_SPELLINGS && type->spellings[k]; k++)
            if (equal_ignoring_case(spelling, type->spellings[k]))
                return type;
        *channels = type->vector_stem ? channels_after(spelling, type->vector_stem) : 0;
        if (*channels)
            return type;
    }
    return NULL;
}

static const char *choices_for(const char *spelling)
{
    if (equal_ignoring_case(spelling, "char"))
        return "int8 or uint8";
    if (is_one_of(spelling, "long long1 long2 long3 long4") ||
        equal_ignoring_case(spelling, "long int") || equal_ignoring_case(spelling, "signed long"))
        return "int32 or int64";
    if (is_one_of(spelling, "ulong ulong1 ulong2 ulong3 ulong4") ||
        equal_ignoring_case(spelling, "unsigned long") ||
        equal_ignoring_case(spelling, "unsigned long int"))
        return "uint32 or uint64";
    return NULL;
}

bool is_ambiguous_type(const char *spelling) { return choices_for(spelling) != NULL; }

void report_unknown_type(Diagnostics *diagnostics, Span span, const char *spelling)
{
    if (is_ambiguous_type(spelling)) {
        report(diagnostics, span, "'%s' differs between platforms", spelling);
        advise(diagnostics, "write %s", choices_for(spelling));
        return;
    }
    report(diagnostics, span, "unknown type '%s'", spelling);
    Suggestion suggestion = {.word = spelling};
    for (const Type *type = types; type < types + TYPE_COUNT; type++) {
        suggestion_offer(&suggestion, type->name);
        for (int k = 1; k < MOST_SPELLINGS && type->spellings[k]; k++)
            suggestion_offer(&suggestion, type->spellings[k]);
    }
    if (!advise_suggestion(diagnostics, &suggestion))
        advise(diagnostics, "the types are bool, int8 to int64, uint8 to uint64, float8_e4m3, "
                            "float8_e5m2, float16, bfloat16, float32 and float64");
}
