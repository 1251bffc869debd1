/* cuda2dgen: from YAML specs to CUDA kernels and C host code. docs/architecture.md has the design.
 *
 * All specs are compiled and rendered in memory before any file is touched. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "emit/explain.h"
#include "emit/json_schema.h"
#include "options.h"
#include "read/encoding.h"
#include "read/names.h"
#include "support/embedded.h"

enum { EXIT_USAGE = 2 };

typedef LIST(Compiled) CompiledSpecs;

static bool wants_colour(void)
{
    const char *const no_colour = getenv("NO_COLOR");
    const char *const terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(no_colour && *no_colour) &&
           !(terminal && equal(terminal, "dumb"));
}

static bool compile_file(Arena *arena, const ReservedNames *reserved, const char *path,
                         const Options *options, Compiled *compiled, Text *dump)
{
    const Warnings warnings = options->warnings;
    Text bytes = {.arena = arena};
    const int error = read_file(&bytes, path, LARGEST_SPEC_BYTES);
    if (error) {
        fprintf(stderr, "cuda2dgen: error: cannot read '%s': %s\n", path, strerror(error));
        return false;
    }
    Diagnostics diagnostics = {.arena = arena, .path = path};
    const bool is_valid = compile_spec(
        &diagnostics, (SpecInput){&bytes, reserved, .defines = options->defines}, compiled, dump);
    if (!is_valid || warnings != WARNINGS_HIDDEN)
        fputs(render_diagnostics(&diagnostics, wants_colour()), stderr);
    if (!is_valid || warnings != WARNINGS_FAIL || !diagnostics.warnings.count)
        return is_valid;
    fprintf(stderr, "cuda2dgen: error: '%s' has warnings, and --werror is given\n", path);
    return false;
}

static bool print(const char *text)
{
    if (text && (fputs(text, stdout) < 0 || fflush(stdout) != 0)) {
        fprintf(stderr, "cuda2dgen: error: cannot write the output: %s\n", strerror(errno));
        return false;
    }
    return text != NULL;
}

static bool print_template(Templates *templates, const char *name, const Data *data)
{
    return print(render_template(templates, name, data));
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* A linker would take one of two definitions without a word, if they are in a library. */
static bool check_symbols(Arena *arena, const Options *options, const CompiledSpecs *specs)
{
    Map sources = {.arena = arena};
    for (int k = 0; specs->count > 1 && k < specs->count; k++) {
        const char *const path = options->specs.items[k];
        FOR_EACH (const char, symbol, specs->items[k]->spec->c_symbol_list) {
            const char *const rival = map_get(&sources, symbol);
            if (rival && !is_same_file(rival, path)) {
                fprintf(stderr,
                        "cuda2dgen: error: '%s' and '%s' would both define '%s'\n"
                        "help: give one of them another name, with 'name: ...'\n",
                        rival, path, symbol);
                return false;
            }
            map_put(&sources, symbol, path);
        }
    }
    return true;
}

static bool check_defines(const Options *options)
{
    FOR_EACH (Define, define, options->defines) {
        if (define->is_used)
            continue;
        fprintf(stderr,
                "cuda2dgen: error: '%s' is given a value, but is no constant and no type's name\n"
                "help: declare it under 'constants', with the value that it has otherwise\n",
                define->name);
        return false;
    }
    return true;
}

static bool render_all(Templates *templates, const Options *options, const CompiledSpecs *specs,
                       OutputFiles *files)
{
    Map sources = {.arena = templates->arena};
    for (int k = 0; k < specs->count; k++) {
        const char *const path = options->specs.items[k];
        const int first = files->count;
        if (!render_files(templates, specs->items[k], options->extras, options->directory, files))
            return false;
        for (int index = first; index < files->count; index++) {
            const char *const output = files->items[index]->path;
            const char *const rival = map_get(&sources, output);
            if (rival && !is_same_file(rival, path)) {
                fprintf(stderr, "cuda2dgen: error: '%s' and '%s' would both write '%s'\n", rival,
                        path, output);
                return false;
            }
            if (is_same_file(output, path)) {
                fprintf(stderr, "cuda2dgen: error: the output '%s' would replace its own spec\n",
                        output);
                return false;
            }
            map_put(&sources, output, path);
        }
    }
    for (int k = 0; options->extras.python && k < specs->count; k++)
        add_importable_module(templates->arena, specs->items[k]->spec, options->directory, files);
    if (options->extras.python)
        add_module_runtime(templates->arena, options->directory, files);
    return true;
}

static bool verify(Arena *arena, const OutputFiles *files)
{
    bool all_match = true;
    FOR_EACH (OutputFile, file, *files) {
        if (file_matches(arena, file))
            continue;
        fprintf(stderr, "cuda2dgen: error: '%s' is %s\n", file->path,
                access(file->path, F_OK) == 0 ? "out of date" : "missing");
        all_match = false;
    }
    return all_match;
}

static bool process_specs(Templates *templates, const Options *options)
{
    Arena *const arena = templates->arena;
    const ReservedNames *const reserved = load_reserved_names(arena);
    CompiledSpecs specs = {0};
    Text dump = {.arena = arena};
    bool succeeded = true;
    FOR_EACH (const char, path, options->specs) {
        Compiled *const compiled = NEW(arena, Compiled);
        succeeded &= compile_file(arena, reserved, path, options, compiled,
                                  options->mode == MODE_DUMP_IR ? &dump : NULL);
        PUSH(arena, specs, compiled);
    }
    succeeded = succeeded && check_defines(options);
    if (!succeeded || options->mode == MODE_CHECK)
        return succeeded && check_symbols(arena, options, &specs);
    if (options->mode == MODE_DUMP_IR)
        return print(text_string(&dump));
    if (options->mode == MODE_EXPLAIN) {
        FOR_EACH (Compiled, compiled, specs)
            succeeded = succeeded && print_template(templates, "explain.txt.in",
                                                    explanation_data(arena, compiled));
        return succeeded;
    }
    OutputFiles files = {0};
    if (!render_all(templates, options, &specs, &files) || !check_symbols(arena, options, &specs))
        return false;
    return options->mode == MODE_VERIFY ? verify(arena, &files)
                                        : replace_files(arena, options->directory, &files);
}

static bool run(Templates *templates, const Options *options)
{
    switch (options->mode) {
    case MODE_HELP:
        return print_template(templates, "help.txt.in", new_record(templates->arena));
    case MODE_VERSION:
        return puts("cuda2dgen " CUDA2DGEN_VERSION) >= 0;
    case MODE_SCHEMA:
        return print_template(templates, "schema.json.in", json_schema_data(templates->arena));
    default:
        return process_specs(templates, options);
    }
}

int main(int argc, char **argv)
{
    Arena arena = {0};
    Templates templates = {.arena = &arena, .sources = embedded_files};
    Options options;
    const int status = !parse_options(&arena, argc, argv, &options) ? EXIT_USAGE
                       : run(&templates, &options)                  ? EXIT_SUCCESS
                                                                    : EXIT_FAILURE;
    if (templates.error)
        fputs(templates.error, stderr);
    arena_release(&arena);
    return status;
}
