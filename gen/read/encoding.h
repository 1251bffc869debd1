/* From a file's bytes to the text that the rest of the generator sees. */
#ifndef READ_ENCODING_H
#define READ_ENCODING_H

#include "support/diagnostics.h"

enum { LARGEST_SPEC_BYTES = 4 << 20 };

/* Sets diagnostics->source to UTF-8 without a BOM and with \n line ends. */
bool decode_source(Diagnostics *diagnostics, const Text *bytes);

/* Reports the first character in the span that only looks like ASCII, if there is one. */
bool report_lookalike(Diagnostics *diagnostics, Span span);

#endif
