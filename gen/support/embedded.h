/* The files that the build puts into the program, so that it works from anywhere. */
#ifndef SUPPORT_EMBEDDED_H
#define SUPPORT_EMBEDDED_H

#include "support/template.h"

/* templates/, gen/read/reserved/, the prelude and python/module_runtime/, by file name. It ends
 * with a null name. */
extern const NamedText embedded_files[];

#endif
