/* Reading files, and replacing a set of them so that a failure leaves the old ones as they were. */
#ifndef SUPPORT_FILES_H
#define SUPPORT_FILES_H

#include "support/text.h"

/* Stops soon after `limit` bytes. Returns 0, or an errno value. */
int read_file(Text *contents, const char *path, size_t limit);

typedef struct OutputFile {
    const char *path, *text;
} OutputFile;

typedef LIST(OutputFile) OutputFiles;

bool file_matches(Arena *arena, const OutputFile *file);

/* The files are all in or under `directory`. Directories are made if need be. Says why on stderr if
 * it fails. */
bool replace_files(Arena *arena, const char *directory, const OutputFiles *files);

#endif
