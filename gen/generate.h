/* The whole pipeline for one spec, without any file system. */
#ifndef GENERATE_H
#define GENERATE_H

#include "emit/spec_data.h"
#include "support/files.h"
#include "support/template.h"

/* Reads, checks, lowers and plans. Returns false after reporting errors. If `dump` is not NULL, it
 * gets the text of `--dump-ir`. */
bool compile_spec(Diagnostics *diagnostics, SpecInput input, Compiled *compiled, Text *dump);

typedef struct Extras {
    bool test, python;
    const char *library; /* the file that the module loads, or NULL */
} Extras;

/* Adds the spec's files, named within `directory`. Returns false if a template has an error. */
bool render_files(Templates *templates, const Compiled *compiled, Extras extras,
                  const char *directory, OutputFiles *files);

/* Adds a copy of the spec's module under a name that `import` can spell, unless a file has that. */
void add_importable_module(Arena *arena, const Spec *spec, const char *directory,
                           OutputFiles *files);

/* The Python package that all modules in `directory` share. */
void add_module_runtime(Arena *arena, const char *directory, OutputFiles *files);

#endif
