#include "emit/constants.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const char *print_real(Arena *arena, const Type *type, double real)
{
    const bool is_double = type->bytes == 8;
    if (!isfinite(real))
        return format(arena, "%s%s%s", real < 0 ? "-" : "", is_double ? "(double)" : "",
                      isnan(real) ? "NAN" : "INFINITY");
    char digits[32];
    for (int precision = real > -1e9 && real < 1e9 && real == (double)(int)real ? 9 : 1;
         precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, real);
        if ((is_double ? strtod(digits, NULL) : strtof(digits, NULL)) == real)
            break;
    }
    return format(arena, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", is_double ? "" : "f");
}

const char *print_integer(Arena *arena, const Type *type, Wide integer, bool may_be_int)
{
    const char *const digits = wide_text(arena, integer);
    if (type->class == CLASS_BOOL)
        return integer ? "true" : "false";
    if (type->bytes < 4)
        return digits;
    if (type->bytes > 8) /* its constants come from narrower types */
        return format(arena, "%s%s", may_be_int && integer <= INT64_MAX ? "" : "(c2d_i128)",
                      print_integer(arena, &types[integer > INT64_MAX ? TYPE_UINT64 : TYPE_INT64],
                                    integer, true));
    if (type->class == CLASS_SIGNED && integer == lowest_of(type))
        return type->bytes == 4 ? "INT32_MIN" : "INT64_MIN";
    if (type->bytes == 4 || (may_be_int && integer > INT32_MIN && integer <= INT32_MAX))
        return type->class == CLASS_UNSIGNED ? format(arena, "%su", digits) : digits;
    return format(arena, "%s%sINT64_C(%s)", integer < 0 ? "-" : "",
                  type->class == CLASS_UNSIGNED ? "U" : "", digits + (integer < 0));
}

const char *print_border_number(Arena *arena, const Array *array)
{
    const Type *const type = stored_type(array->type);
    const Edge *const edge = innermost_number(array);
    if (!edge)
        return "0";
    if (!is_real(type))
        return print_integer(arena, type, edge->integer, true);
    const char *const number =
        print_real(arena, promoted(type), type->bytes == 8 ? edge->real : (float)edge->real);
    return is_narrow_real(type) ? format(arena, "c2d_f32_to_%s(%s)", type->suffix, number) : number;
}

const char *print_border_address(Arena *arena, const Array *array)
{
    return format(arena, "&(const %s){%s}", stored_type(array->type)->c_name,
                  print_border_number(arena, array));
}

const char *type_constant(Arena *arena, const Array *array)
{
    return array->channels > 1
               ? format(arena, "C2D_CHANNELS(%s, %d)", array->type->constant, array->channels)
               : array->type->constant;
}

const char *border_constant(Border border)
{
    static const char *const constants[] = {"C2D_BORDER_CLAMP",  "C2D_BORDER_WRAP",
                                            "C2D_BORDER_MIRROR", "C2D_BORDER_REFLECT",
                                            "C2D_BORDER_NUMBER", "C2D_BORDER_NUMBER"};
    return constants[border];
}

const char *print_borders(Arena *arena, const Array *array)
{
    const char *const rows = border_constant(array->edges[ROWS].border);
    const char *const cols = border_constant(array->edges[COLS].border);
    return equal(rows, cols) ? rows : format(arena, "C2D_BORDERS(%s, %s)", rows, cols);
}

const char *order_constant(Along along)
{
    static const char *const constants[] = {"C2D_ALONG_J", "C2D_BACK_ALONG_J", "C2D_ALONG_I",
                                            "C2D_BACK_ALONG_I", [ALONG_NOTHING] = "C2D_ANY_ORDER"};
    return constants[along];
}
