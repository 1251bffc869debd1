/* Errors and warnings about one source file, shown as a compiler shows them and in the order of the
 * text. */
#ifndef SUPPORT_DIAGNOSTICS_H
#define SUPPORT_DIAGNOSTICS_H

#include "support/text.h"

/* Bytes [start, end) of the source text. */
typedef struct Span {
    uint32_t start, end;
} Span;

/* A call of one of the spec's functions, within the calls that led to it. */
typedef struct CallSite {
    Span span;
    const char *name;
    const struct CallSite *outer;
    bool is_built_in; /* what is reported within it is shown at the call */
} CallSite;

typedef LIST(struct Diagnostic) DiagnosticList;

typedef struct Diagnostics {
    Arena *arena;
    const char *path;
    const char *source; /* UTF-8 with \n line ends */
    DiagnosticList errors, warnings;
    struct Diagnostic *latest; /* NULL if the last one was not kept */
    int error_count;
    int parsed_terms;     /* of the source, whose aliases can repeat a text many times */
    const CallSite *call; /* that reports are shown with, or NULL */
    const char *setting;  /* the choice of types that the errors are for, or NULL */
} Diagnostics;

void report(Diagnostics *diagnostics, Span span, const char *pattern, ...) PRINTF_LIKE(3);

/* Warnings are shown only if there is no error. */
void warn(Diagnostics *diagnostics, Span span, const char *pattern, ...) PRINTF_LIKE(3);

/* Adds advice to the error or warning just reported. */
void advise(Diagnostics *diagnostics, const char *pattern, ...) PRINTF_LIKE(2);

/* Whether advice would be shown, and so is worth a search. */
static inline bool takes_advice(const Diagnostics *diagnostics)
{
    return diagnostics->latest != NULL;
}

/* "did you mean ...?" if there is a suggestion. Returns whether there was. */
bool advise_suggestion(Diagnostics *diagnostics, const Suggestion *suggestion);

const char *render_diagnostics(Diagnostics *diagnostics, bool in_colour);

#endif
