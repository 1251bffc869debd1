/* The command line. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include "generate.h"

typedef enum Mode {
    MODE_WRITE = 256, /* above the letters of short flags */
    MODE_CHECK,
    MODE_VERIFY,
    MODE_EXPLAIN,
    MODE_DUMP_IR,
    MODE_SCHEMA,
    MODE_HELP,
    MODE_VERSION
} Mode;

typedef enum Warnings { WARNINGS_SHOWN, WARNINGS_HIDDEN, WARNINGS_FAIL } Warnings;

typedef struct Options {
    Mode mode;
    const char *directory;
    Warnings warnings;
    Extras extras;
    Defines defines;
    LIST(const char) specs;
} Options;

/* Says on stderr what is wrong with bad usage. */
bool parse_options(Arena *arena, int argc, char *const *argv, Options *options);

#endif
