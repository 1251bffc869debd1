#include "options.h"

#include <stdio.h>

static const char *const mode_flags[] = {
    [MODE_CHECK] = "--check",   [MODE_VERIFY] = "--verify", [MODE_EXPLAIN] = "--explain",
    [MODE_SCHEMA] = "--schema", [MODE_HELP] = "--help",     [MODE_VERSION] = "--version",
};

static bool refuse(const char *problem)
{
    fprintf(
        stderr,
        "cuda2dgen: error: %s\nusage: cuda2dgen [options] SPEC...    (--help lists the options)\n",
        problem);
    return false;
}

static bool take_flag(Arena *arena, const char *flag, Options *options)
{
    if (equal(flag, "--test") || equal(flag, "--python")) {
        *(equal(flag, "--test") ? &options->extras.test : &options->extras.python) = true;
        return true;
    }
    Suggestion suggestion = {.word = flag};
    suggestion_offer(&suggestion, "--test");
    suggestion_offer(&suggestion, "--python");
    for (Mode mode = MODE_CHECK; mode <= MODE_VERSION; mode++) {
        suggestion_offer(&suggestion, mode_flags[mode]);
        if (!equal(flag, mode_flags[mode]) && !(mode == MODE_HELP && equal(flag, "-h")))
            continue;
        if (options->mode != MODE_WRITE && options->mode != mode && mode < MODE_HELP)
            return refuse(
                format(arena, "%s and %s do not go together", mode_flags[options->mode], flag));
        options->mode = mode;
        return true;
    }
    return refuse(
        format(arena, "unknown option '%s'%s", flag,
               suggestion.best ? format(arena, "; did you mean '%s'?", suggestion.best) : ""));
}

bool parse_options(Arena *arena, int argc, char *const *argv, Options *options)
{
    *options = (Options){.directory = "generated"};
    bool takes_flags = true;
    for (int k = 1; k < argc && options->mode < MODE_HELP; k++) {
        const char *const argument = argv[k];
        if (!takes_flags || *argument != '-') {
            PUSH(arena, options->specs, argument);
        } else if (equal(argument, "--")) {
            takes_flags = false;
        } else if (starts_with(argument, "-o")) {
            options->directory = argument[2] ? argument + 2 : argv[++k];
            if (!options->directory || !*options->directory)
                return refuse("-o needs a directory");
        } else if (!take_flag(arena, argument, options)) {
            return false;
        }
    }
    if (options->mode == MODE_SCHEMA && options->specs.count)
        return refuse("--schema takes no spec");
    return options->specs.count || options->mode >= MODE_SCHEMA || refuse("no spec was given");
}
