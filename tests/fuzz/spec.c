/* The input is a whole spec. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    generate_in_memory("", bytes, count);
    return 0;
}
