/* Users' words, made safe for generated comments and strings. */
#ifndef EMIT_COMMENTS_H
#define EMIT_COMMENTS_H

#include "support/text.h"

/* Any text as one line that is safe inside a C comment, a C string or a Python docstring. */
const char *harmless_line(Arena *arena, const char *text);

/* The inside of a C block comment: safe, filled to the margin, with " * " after each line break. */
const char *comment_text(Arena *arena, const char *text);

#endif
