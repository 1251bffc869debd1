/* The shape of generated text: comments made from users' words, and lines of a readable length. */
#ifndef EMIT_LAYOUT_H
#define EMIT_LAYOUT_H

#include "support/text.h"

/* Any text as one line that is safe inside a C comment, a C string or a Python docstring. */
const char *harmless_line(Arena *arena, const char *text);

/* The inside of a C block comment: safe, filled to the margin, with " * " after each line break. */
const char *comment_text(Arena *arena, const char *text);

/* Breaks the over-long lines of C or CUDA source. */
const char *wrap_code(Arena *arena, const char *code);

#endif
