/* Lines of a readable length, from text whose writer has marked its structure.
 *
 * A group is a list of arguments, say, or a chain of operators. Its gaps are spaces that may become
 * line breaks, after which the text lines up with the group's start. */
#ifndef SUPPORT_LAYOUT_H
#define SUPPORT_LAYOUT_H

#include "support/text.h"

#define GROUP "\001"
#define GAP "\002"
#define END_GROUP "\003"

/* The text without its marks. A group cannot hold a newline. */
const char *lay_out(Arena *arena, const char *marked);

#endif
