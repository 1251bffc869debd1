/* The templater. A template looks like its output, with these tags in it:
 *
 *   {{op.name}}                                         a string
 *   {% if x %} {% elif not y %} {% else %} {% end %}    a boolean, or a string or list not empty
 *   {% for a in op.arrays separator ", " %} {% end %}   the separator is optional, and knows \n
 *   {% include name %}                                  another template, which sees the same names
 *   {% include $kernel.template %}                      the one that a string names
 *   f({<a, b>})                                         a list that may break after its commas
 *   {# a comment #}
 *
 * A line that holds only a directive or comment vanishes. Values and includes of several lines
 * take the indentation of their tag's line, and an include in mid-line drops its last newline.
 * There is no arithmetic: decisions are made in C. Lists, and the groups that values bring
 * with them, are laid out as layout.h says. */
#ifndef SUPPORT_TEMPLATE_H
#define SUPPORT_TEMPLATE_H

#include "support/data.h"
#include "support/diagnostics.h"
#include "support/map.h"

typedef struct NamedText {
    const char *name, *text;
} NamedText;

typedef struct Templates {
    Arena *arena;
    const NamedText *sources; /* ends with a null name */
    Map parsed;
    const char *error; /* the first one, with its position */
} Templates;

/* NULL after an error. */
const char *render_template(Templates *templates, const char *name, const Data *root);

/* NULL if there is no such text. */
const char *find_named_text(const NamedText *texts, const char *name);

#endif
