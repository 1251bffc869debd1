/* Takes libFuzzer's place where there is none: it runs the target once on each file named. */
#include <stdio.h>

#include "harness.h"
#include "support/files.h"

int main(int argc, char **argv)
{
    for (int k = 1; k < argc; k++) {
        Arena arena = {0};
        Text bytes = {.arena = &arena};
        puts(argv[k]);
        if (read_file(&bytes, argv[k], SIZE_MAX) != 0)
            return 1;
        LLVMFuzzerTestOneInput((const uint8_t *)text_string(&bytes), bytes.length);
        arena_release(&arena);
    }
    return argc < 2;
}
