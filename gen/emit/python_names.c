#include "emit/python_names.h"

#include "read/names.h"

static const char keywords[] =
    " False None True and as assert async await break class continue def del elif else except "
    "finally for from global if import in is lambda nonlocal not or pass raise return try while "
    "with yield ";

/* What a module defines, and the built-ins that `from module import *` must not hide. */
static const char module_names[] =
    " Error Offsets RuntimeError TypeError OverflowError bytes getattr "
    "hasattr isinstance len list object range reversed str super tuple type ";

static bool is_listed(Arena *arena, const char *list, const char *name)
{
    return strstr(list, format(arena, " %s ", name)) != NULL;
}

static const char *past_the_symbols(Arena *arena, const Spec *spec, const char *name)
{
    while (map_get(&spec->symbol_by_name, name))
        name = format(arena, "%s_", name);
    return name;
}

const char *python_module(Arena *arena, const Spec *spec)
{
    const char *const stem = spec->file_stem;
    bool is_identifier = !is_digit(*stem);
    for (const char *c = stem; *c; c++)
        is_identifier &= is_name_char(*c) || (unsigned char)*c >= 0x80; /* Python takes letters */
    const char *const name = is_identifier ? stem : identifier_from(arena, stem);
    return is_listed(arena, keywords, name) ? format(arena, "%s_", name) : name;
}

const char *python_argument(Arena *arena, const Spec *spec, const char *name)
{
    return is_listed(arena, keywords, name) ? past_the_symbols(arena, spec, name) : name;
}

const char *python_function(Arena *arena, const Spec *spec, const char *name)
{
    if (is_listed(arena, keywords, name) || is_listed(arena, module_names, name))
        while (map_get(&spec->c_symbols, format(arena, "%s_%s", spec->name, name)))
            name = format(arena, "%s_", name);
    return name;
}

const char *python_stream(Arena *arena, const Spec *spec)
{
    return past_the_symbols(arena, spec, "stream");
}

const char *python_bytes(Arena *arena, const char *text)
{
    Text out = {.arena = arena};
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        const bool is_plain = *c >= ' ' && *c < 0x7f && *c != '"' && *c != '\\';
        text_add(&out, is_plain ? format(arena, "%c", *c) : format(arena, "\\x%02x", *c));
    }
    return format(arena, "b\"%s\"", text_string(&out));
}

static const char *python_size(Arena *arena, const Size *size)
{
    if (size->kind == SIZE_DERIVED)
        return format(arena, "(\"%s\", %s, %s)", size->derivation, python_size(arena, size->left),
                      python_size(arena, size->right));
    return size->kind == SIZE_FIXED           ? size->text
           : size->kind == SIZE_FIXED_LENGTHS ? format(arena, "\"lengths %d\"", size->index)
                                              : format(arena, "\"%s\"", size->text);
}

const char *python_sizes(Arena *arena, Domain domain, bool with_planes)
{
    return format(arena, "(%s%s%s, %s)", with_planes ? python_size(arena, domain.planes) : "",
                  with_planes ? ", " : "", python_size(arena, domain.rows),
                  python_size(arena, domain.cols));
}
