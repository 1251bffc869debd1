/* A name is suggested only for a likely misspelling, or for what other languages call it. */
#include "check/advice.h"

#include "check/check.h"

typedef struct Synonym {
    const char *names, *advice;
} Synonym;

static const Synonym functions[] = {
    {"mix interp", "write lerp(a, b, t)"},
    {"relu", "write max(x, 0)"},
    {"clip", "write clamp(x, low, high)"},
    {"saturate", "write clamp(x, 0, 1), or sat(x) to store into an integer array"},
    {"select ifelse iif if", "write where(c, a, b)"},
    {"minimum", "write min(a, b)"},
    {"maximum", "write max(a, b)"},
    {"absolute", "write abs(x)"},
    {"power", "write pow(x, y)"},
    {"square", "write x * x"},
    {"sqr", "write x * x for a square, or sqrt(x) for a root"},
    {"ln", "write log(x)"},
    {"__expf __logf __log2f __sinf __cosf __tanf __powf __fdividef",
     "write the plain function or operator, and give the op 'math: fast'"},
    {"atomicAdd atomicMin atomicMax", "store by index, as in counts[0][x] += 1, min= or max="},
    {"mod modulo", "write a % b for integers, or fmod(a, b) for reals"},
    {"frac fract", "write x - floor(x)"},
    {"step", "write x >= edge"},
    {"expit logistic", "write sigmoid(x)"},
    {"silu swish", "write x * sigmoid(x)"},
    {"inversesqrt", "write rsqrt(x)"},
    {"sgn signum", "write sign(x)"},
    {"popc bitcount", "write popcount(x)"},
    {"softmax row_softmax", "write let e = exp(x - row_max(x)), and then e / row_sum(e)"},
    {"rand uniform", "write random(seed, n), with an n for each element such as i * W + j"},
    {"as_uint as_int as_float float_as_int int_as_float reinterpret_cast bit_cast",
     "write bitcast(type, x)"},
    {"searchsorted bucketize digitize upper_bound", "write search(edges, x)"},
    {"len length", "write a.cols, which of a jagged array is the length of row i"},
};

/* For what follows row_, col_ or all_. Each @ stands for that prefix. */
static const Synonym reductions[] = {
    {"sum total add", "write @sum(x)"},
    {"mean avg average", "write @mean(x)"},
    {"min minimum amin", "write @min(x)"},
    {"max maximum amax", "write @max(x)"},
    {"count count_nonzero nnz", "write @sum(c), which counts where c is true"},
    {"any some", "write @any(c)"},
    {"all every", "write @all(c)"},
    {"var variance", "write @var(x)"},
    {"std stddev stdev", "write @std(x)"},
    {"norm", "write sqrt(@sum(x * x))"},
    {"sort sorted argsort rank",
     "a sort goes along rows or columns: write row_sort(x), col_argsort(x) and so on"},
    {"top topk top_k", "write @top(x, K), and @argtop(x, K) for the indices"},
    {"quantile percentile", "write @quantile(x, q), with q from 0 to 1"},
    {"prod product", "write @prod(x)"},
    {"argmin", "write @argmin(x)"},
    {"argmax", "write @argmax(x)"},
    {"cumsum cumprod cummin cummax scan prefix_sum",
     "a scan goes along rows or columns: write row_cumsum(x), col_cummax(x) and so on"},
    {"histogram bincount hist", "count with an indexed store, as in counts[0][x] += 1"},
};

static const char *advice_for(const char *name, const Synonym *synonyms, int count)
{
    for (int k = 0; k < count; k++)
        if (is_one_of(name, synonyms[k].names))
            return synonyms[k].advice;
    return NULL;
}

static const char *with_prefix(Arena *arena, const char *advice, Scope scope)
{
    Text text = {.arena = arena};
    for (const char *c = advice; *c; c++) {
        if (*c == '@')
            text_printf(&text, "%s_", scope_names[scope]);
        else
            text_add_char(&text, *c);
    }
    return text_string(&text);
}

/* A name without a prefix is taken as NumPy would, for the whole array. */
static bool advise_on_reduction(Diagnostics *diagnostics, const char *name)
{
    Scope scope = SCOPE_EACH_ROW;
    const char *const underscore = strchr(name, '_');
    const char *const prefix =
        arena_copy(diagnostics->arena, name, underscore ? (size_t)(underscore - name) : 0);
    const bool has_prefix = is_one_of(prefix, "row rows col cols column plane all");
    if (!has_prefix || !is_one_of(prefix, "row rows"))
        scope = is_one_of(prefix, "col cols column") ? SCOPE_EACH_COLUMN
                : equal(prefix, "plane")             ? SCOPE_EACH_PLANE
                                                     : SCOPE_ALL;
    const char *const fold = has_prefix ? underscore + 1 : name;
    const char *advice = advice_for(fold, reductions, COUNT_OF(reductions));
    Suggestion suggestion = {.word = fold};
    for (const ReductionKind *kind = reduction_kinds; kind->name; kind++)
        if (has_scope(kind, scope))
            suggestion_offer(&suggestion, kind->name);
    for (const OrderKind *kind = order_kinds; kind->name; kind++)
        if (orders_scope(kind, scope))
            suggestion_offer(&suggestion, kind->name);
    if (!advice && suggestion.best && has_prefix)
        advice = format(diagnostics->arena, "did you mean '@%s'?", suggestion.best);
    if (advice)
        advise(diagnostics, "%s%s", with_prefix(diagnostics->arena, advice, scope),
               has_prefix || !strchr(advice, '@')
                   ? ""
                   : "; with row_ or col_ in place of all_, it is for each row or column");
    return advice || has_prefix;
}

void advise_on_unknown_function(Diagnostics *diagnostics, const Spec *spec, const Expr *call)
{
    Arena *const arena = diagnostics->arena;
    const char *const advice = advice_for(call->text, functions, COUNT_OF(functions));
    if (advice)
        advise(diagnostics, "%s", advice);
    if (advice || advise_on_reduction(diagnostics, call->text))
        return;
    Suggestion suggestion = {.word = call->text};
    suggest_functions(&suggestion);
    FOR_EACH (Definition, definition, spec->definition_list)
        suggestion_offer(&suggestion, definition->head->text);
    suggestion_offer(&suggestion, "where");
    suggestion_offer(&suggestion, "bitcast");
    for (const Scope *scope = named_scopes; *scope; scope++)
        for (const ReductionKind *kind = reduction_kinds; kind->name; kind++)
            if (has_scope(kind, *scope))
                suggestion_offer(&suggestion,
                                 format(arena, "%s_%s", scope_names[*scope], kind->name));
    advise_suggestion(diagnostics, &suggestion);
}
