#include "ir/functions.h"

// clang-format off
static const Function functions[] = {
    {"abs",       1, KEEPS_TYPE,       IN_RUNTIME},
    {"acos",      1, REALS_TO_REAL,    INEXACT},
    {"acosh",     1, REALS_TO_REAL,    INEXACT},
    {"asin",      1, REALS_TO_REAL,    INEXACT},
    {"asinh",     1, REALS_TO_REAL,    INEXACT},
    {"atan",      1, REALS_TO_REAL,    INEXACT},
    {"atan2",     2, REALS_TO_REAL,    INEXACT},
    {"atanh",     1, REALS_TO_REAL,    INEXACT},
    {"cbrt",      1, REALS_TO_REAL,    INEXACT},
    {"ceil",      1, REALS_TO_REAL,    ROUNDS},
    {"clamp",     3, KEEPS_TYPE,       IN_RUNTIME | CHOOSES},
    {"copysign",  2, REALS_TO_REAL,    IN_RUNTIME},
    {"cos",       1, REALS_TO_REAL,    INEXACT | HAS_FAST},
    {"cosh",      1, REALS_TO_REAL,    INEXACT},
    {"erf",       1, REALS_TO_REAL,    INEXACT | IN_RUNTIME},
    {"erfc",      1, REALS_TO_REAL,    INEXACT},
    {"exp",       1, REALS_TO_REAL,    INEXACT | HAS_FAST | GROWS},
    {"exp10",     1, REALS_TO_REAL,    INEXACT | IN_RUNTIME | GROWS},
    {"exp2",      1, REALS_TO_REAL,    INEXACT | HAS_FAST | GROWS},
    {"expm1",     1, REALS_TO_REAL,    INEXACT | GROWS},
    {"fabs",      1, REALS_TO_REAL,    0},
    {"fdim",      2, REALS_TO_REAL,    0},
    {"floor",     1, REALS_TO_REAL,    ROUNDS},
    {"fma",       3, REALS_TO_REAL,    0},
    {"fmax",      2, REALS_TO_REAL,    IN_RUNTIME},
    {"fmin",      2, REALS_TO_REAL,    IN_RUNTIME},
    {"fmod",      2, REALS_TO_REAL,    0},
    {"hypot",     2, REALS_TO_REAL,    INEXACT},
    {"isfinite",  1, REAL_TO_BOOL,     IN_RUNTIME},
    {"isinf",     1, REAL_TO_BOOL,     IN_RUNTIME},
    {"isnan",     1, REAL_TO_BOOL,     IN_RUNTIME},
    {"ldexp",     2, REAL_AND_INTEGER, IN_RUNTIME | GROWS},
    {"lerp",      3, REALS_TO_REAL,    IN_RUNTIME | FUSES},
    {"lgamma",    1, REALS_TO_REAL,    INEXACT},
    {"log",       1, REALS_TO_REAL,    INEXACT | HAS_FAST},
    {"log10",     1, REALS_TO_REAL,    INEXACT},
    {"log1p",     1, REALS_TO_REAL,    INEXACT},
    {"log2",      1, REALS_TO_REAL,    INEXACT | HAS_FAST},
    {"logb",      1, REALS_TO_REAL,    0},
    {"max",       2, KEEPS_TYPE,       IN_RUNTIME | CHOOSES},
    {"min",       2, KEEPS_TYPE,       IN_RUNTIME | CHOOSES},
    {"nearbyint", 1, REALS_TO_REAL,    ROUNDS},
    {"nextafter", 2, REALS_TO_REAL,    0},
    {"popcount",  1, INTEGER_BITS,     IN_RUNTIME},
    {"pow",       2, REALS_TO_REAL,    INEXACT | GROWS},
    {"random",    2, WORDS_TO_REAL,    IN_RUNTIME | DRAWS},
    {"remainder", 2, REALS_TO_REAL,    0},
    {"rint",      1, REALS_TO_REAL,    ROUNDS},
    {"round",     1, REALS_TO_REAL,    ROUNDS},
    {"rsqrt",     1, REALS_TO_REAL,    IN_RUNTIME | HAS_FAST},
    {"sigmoid",   1, REALS_TO_REAL,    INEXACT | IN_RUNTIME | HAS_FAST},
    {"sign",      1, KEEPS_TYPE,       IN_RUNTIME},
    {"signbit",   1, REAL_TO_BOOL,     IN_RUNTIME},
    {"sin",       1, REALS_TO_REAL,    INEXACT | HAS_FAST},
    {"sinh",      1, REALS_TO_REAL,    INEXACT},
    {"sqrt",      1, REALS_TO_REAL,    HAS_FAST},
    {"tan",       1, REALS_TO_REAL,    INEXACT},
    {"tanh",      1, REALS_TO_REAL,    INEXACT | HAS_FAST},
    {"tgamma",    1, REALS_TO_REAL,    INEXACT | GROWS},
    {"trunc",     1, REALS_TO_REAL,    ROUNDS},
};
// clang-format on

const Function whole_pow = {"whole_pow", 2, REALS_TO_REAL, INEXACT | IN_RUNTIME};

const Function *find_function(const char *name)
{
    for (const Function *function = functions; function < functions + COUNT_OF(functions);
         function++) {
        if (*name != *function->name || !starts_with(name, function->name))
            continue;
        const char *const suffix = name + strlen(function->name);
        const bool is_real_only = function->signature < KEEPS_TYPE;
        if (!*suffix || (is_real_only && equal(suffix, "f")))
            return function;
    }
    return NULL;
}

void suggest_functions(Suggestion *suggestion)
{
    for (int k = 0; k < COUNT_OF(functions); k++)
        suggestion_offer(suggestion, functions[k].name);
}
