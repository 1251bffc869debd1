/* The command line. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include "generate.h"

typedef enum Mode {
    MODE_WRITE,
    MODE_CHECK,
    MODE_VERIFY,
    MODE_EXPLAIN,
    MODE_SCHEMA,
    MODE_HELP,
    MODE_VERSION
} Mode;

typedef struct Options {
    Mode mode;
    const char *directory;
    Extras extras;
    LIST(const char) specs;
} Options;

/* Says on stderr what is wrong with bad usage. */
bool parse_options(Arena *arena, int argc, char *const *argv, Options *options);

#endif
