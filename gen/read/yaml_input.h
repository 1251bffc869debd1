/* The text that libyaml is given, and the way back from its marks to that text. */
#ifndef READ_YAML_INPUT_H
#define READ_YAML_INPUT_H

#include <yaml.h>

#include "support/diagnostics.h"

enum { DEEPEST_NESTING = 32 };

/* libyaml counts characters, and spans count bytes. */
typedef struct YamlCursor {
    const char *source;
    size_t character;
    uint32_t offset; /* of that character */
} YamlCursor;

uint32_t offset_of(YamlCursor *cursor, yaml_mark_t mark);
void start_yaml_parser(yaml_parser_t *parser, const char *text);

/* The source with each %TAG directive that no tag uses made a comment, or NULL after an error.
 * libyaml compares each directive, and each tag, with all earlier directives. */
const char *without_idle_directives(Diagnostics *diagnostics);

#endif
