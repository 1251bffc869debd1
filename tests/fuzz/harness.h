/* What the fuzz targets share. */
#ifndef HARNESS_H
#define HARNESS_H

#include "support/arena.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

/* Takes a spec through the whole generator, and aborts if a template fails on a valid one. */
void generate_in_memory(const char *prefix, const uint8_t *bytes, size_t count);

#endif
