#include "options.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

/* A flag that chooses a mode has that mode as its value. */
enum {
    FLAG_TEST = MODE_VERSION + 1,
    FLAG_PYTHON,
    FLAG_LIBRARY,
    FLAG_WERROR,
    FLAG_NO_WARNINGS,
    FLAG_OFFER
};

static const struct option flags[] = {
    {"check", no_argument, NULL, MODE_CHECK},
    {"verify", no_argument, NULL, MODE_VERIFY},
    {"explain", no_argument, NULL, MODE_EXPLAIN},
    {"dump-ir", no_argument, NULL, MODE_DUMP_IR},
    {"schema", no_argument, NULL, MODE_SCHEMA},
    {"help", no_argument, NULL, MODE_HELP},
    {"version", no_argument, NULL, MODE_VERSION},
    {"test", no_argument, NULL, FLAG_TEST},
    {"python", no_argument, NULL, FLAG_PYTHON},
    {"library", required_argument, NULL, FLAG_LIBRARY},
    {"offer", required_argument, NULL, FLAG_OFFER},
    {"werror", no_argument, NULL, FLAG_WERROR},
    {"no-warnings", no_argument, NULL, FLAG_NO_WARNINGS},
    {0},
};

static bool refuse(const char *problem)
{
    fprintf(
        stderr,
        "cuda2dgen: error: %s\nusage: cuda2dgen [options] SPEC...    (--help lists the options)\n",
        problem);
    return false;
}

static bool refuse_unknown(Arena *arena, const char *flag)
{
    Suggestion suggestion = {.word = flag};
    for (const struct option *known = flags; known->name; known++)
        suggestion_offer(&suggestion, format(arena, "--%s", known->name));
    return refuse(
        format(arena, "unknown option '%s'%s", flag,
               suggestion.best ? format(arena, "; did you mean '%s'?", suggestion.best) : ""));
}

static bool choose_mode(Arena *arena, Options *options, Mode mode)
{
    if (options->mode != MODE_WRITE && options->mode != mode && mode < MODE_HELP)
        return refuse(format(arena, "--%s and --%s do not go together",
                             flags[options->mode - MODE_CHECK].name,
                             flags[mode - MODE_CHECK].name));
    options->mode = mode;
    return true;
}

static bool add_define(Arena *arena, Options *options, const char *word, bool may_be_unused)
{
    const size_t length = strcspn(word, "=");
    if (!length || !word[length] || !word[length + 1])
        return false;
    Define *const define = NEW(arena, Define);
    *define =
        (Define){arena_copy(arena, word, length), word + length + 1, .is_used = may_be_unused};
    PUSH(arena, options->defines, define);
    return true;
}

bool parse_options(Arena *arena, int argc, char *const *argv, Options *options)
{
    enum { SPEC = 1 }; /* what the leading '-' below has getopt give for a word that is no flag */
    *options = (Options){.mode = MODE_WRITE, .directory = "generated"};
    for (int at = optind, flag; options->mode < MODE_HELP &&
                                (flag = getopt_long(argc, argv, "-:ho:D:", flags, NULL)) != -1;
         at = optind) {
        if (flag == '?')
            return refuse_unknown(arena, argv[at]);
        if (flag == ':' ? optopt == 'D' || optopt == FLAG_OFFER
                        : (flag == 'D' || flag == FLAG_OFFER) &&
                              !add_define(arena, options, optarg, flag == FLAG_OFFER))
            return refuse("-D and --offer need a name and a value, as in -D R=3");
        if (flag == 'D' || flag == FLAG_OFFER)
            continue;
        if (flag == ':' ? optopt == FLAG_LIBRARY : flag == FLAG_LIBRARY && !*optarg)
            return refuse("--library needs a file's name");
        if (flag == ':' || (flag == 'o' && !*optarg))
            return refuse("-o needs a directory");
        if (flag == SPEC)
            PUSH(arena, options->specs, optarg);
        else if (flag == 'o')
            options->directory = optarg;
        else if (flag == FLAG_LIBRARY)
            options->extras.library = optarg;
        else if (flag == FLAG_TEST || flag == FLAG_PYTHON)
            *(flag == FLAG_TEST ? &options->extras.test : &options->extras.python) = true;
        else if (flag == FLAG_WERROR || flag == FLAG_NO_WARNINGS)
            options->warnings = flag == FLAG_WERROR ? WARNINGS_FAIL : WARNINGS_HIDDEN;
        else if (!choose_mode(arena, options, flag == 'h' ? MODE_HELP : (Mode)flag))
            return false;
    }
    while (optind < argc) /* those after "--" */
        PUSH(arena, options->specs, argv[optind++]);
    if (options->mode == MODE_SCHEMA && options->specs.count)
        return refuse("--schema takes no spec");
    return options->specs.count || options->mode >= MODE_SCHEMA || refuse("no spec was given");
}
