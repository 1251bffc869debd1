#include "cuda2d/call/variants.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/types.h"

static int refuse(const char *caller, const c2d_type_field *field, c2d_type given)
{
    char choices[C2D_MESSAGE_BYTES] = "";
    for (const c2d_type *choice = field->type->choices; *choice; choice++)
        snprintf(choices + strlen(choices), sizeof choices - strlen(choices), "%s%s",
                 !*choices   ? ""
                 : choice[1] ? ", "
                             : " or ",
                 c2d_describe_type(*choice).text);
    c2d_set_message("%s: '%s' %s%s, but %s is %s", caller, field->name,
                    given ? "has type " : "is not set", given ? c2d_describe_type(given).text : "",
                    field->type->name, choices);
    return -1;
}

int c2d_choose_variant(const char *caller, const void *given, const c2d_type_field *fields)
{
    int variant = 0;
    for (const c2d_type_field *field = fields; field->type; field++) {
        const c2d_type type =
            given ? *(const c2d_type *)((const char *)given + field->offset) : C2D_NO_TYPE;
        const c2d_type *choice = field->type->choices;
        while (*choice && *choice != c2d_scalar_type(type))
            choice++;
        if (!*choice)
            return refuse(caller, field, type);
        variant += (int)(choice - field->type->choices) * field->type->stride;
    }
    return variant;
}
