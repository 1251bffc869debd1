/* Names in the Python module. One that Python or the module needs gets a trailing '_'. */
#ifndef EMIT_PYTHON_NAMES_H
#define EMIT_PYTHON_NAMES_H

#include "ir/domain.h"

/* A name for the module that `import` can spell: the file's stem, if that is one. */
const char *python_module(Arena *arena, const Spec *spec);

/* For an array or a param. */
const char *python_argument(Arena *arena, const Spec *spec, const char *name);

/* For an op. */
const char *python_function(Arena *arena, const Spec *spec, const char *name);

/* The stream's keyword, which gives way to the spec's own names. */
const char *python_stream(Arena *arena, const Spec *spec);

/* A literal that holds any bytes, such as those of a file's name. */
const char *python_bytes(Arena *arena, const char *text);

/* A tuple of sizes for module_runtime/declared.py. */
const char *python_sizes(Arena *arena, Domain domain, bool with_planes);

#endif
