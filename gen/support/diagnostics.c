#include "support/diagnostics.h"

#include <stdlib.h>

enum {
    MOST_REPORTS = 100,
    MOST_CALLS_SHOWN = 4,
    LONGEST_MESSAGE = 600, /* it may quote text of any length */
    CONTEXT_BYTES = 100    /* of a long line, on each side of the error's start */
};

typedef struct Position {
    size_t offset, line_start;
    int line, column;
} Position;

typedef struct Diagnostic {
    Span span;
    int order;
    const char *message, *advice;
    const CallSite *call;
    DiagnosticList notes; /* these two are set for rendering */
    Position position;
} Diagnostic;

typedef struct Palette {
    const char *bold, *error, *warning, *caret, *help, *plain;
} Palette;

/* Keeps a message on one line, and a terminal's control codes out of it. */
static const char *tidy(Arena *arena, char *message, bool keep_newlines)
{
    for (char *c = message; *c; c++)
        if (((unsigned char)*c < ' ' && !(keep_newlines && *c == '\n')) || *c == 0x7f)
            *c = ' ';
    if (strlen(message) <= LONGEST_MESSAGE)
        return message;
    int length = LONGEST_MESSAGE;
    while (is_utf8_continuation(message[length]))
        length--;
    return format(arena, "%.*s...", length, message);
}

static void __attribute__((format(printf, 4, 0)))
add_report(Diagnostics *diagnostics, DiagnosticList *list, Span span, const char *pattern,
           va_list arguments)
{
    diagnostics->latest = NULL;
    if (list->count == MOST_REPORTS)
        return;
    const CallSite *call = diagnostics->call;
    for (; call && call->is_built_in; call = call->outer)
        span = call->span;
    const char *const message =
        tidy(diagnostics->arena, format_list(diagnostics->arena, pattern, arguments), false);
    /* Aliases and channels make the same text be checked several times. */
    FOR_EACH (Diagnostic, earlier, *list) {
        if (earlier->span.start == span.start && equal(earlier->message, message))
            return;
    }
    diagnostics->latest = NEW(diagnostics->arena, Diagnostic);
    *diagnostics->latest = (Diagnostic){span, list->count, message, .call = call};
    PUSH(diagnostics->arena, *list, diagnostics->latest);
}

void report(Diagnostics *diagnostics, Span span, const char *pattern, ...)
{
    diagnostics->error_count++;
    va_list arguments;
    va_start(arguments, pattern);
    add_report(diagnostics, &diagnostics->errors, span, pattern, arguments);
    va_end(arguments);
}

void warn(Diagnostics *diagnostics, Span span, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    add_report(diagnostics, &diagnostics->warnings, span, pattern, arguments);
    va_end(arguments);
}

void advise(Diagnostics *diagnostics, const char *pattern, ...)
{
    if (!diagnostics->latest)
        return;
    va_list arguments;
    va_start(arguments, pattern);
    diagnostics->latest->advice =
        tidy(diagnostics->arena, format_list(diagnostics->arena, pattern, arguments), true);
    va_end(arguments);
}

bool advise_suggestion(Diagnostics *diagnostics, const Suggestion *suggestion)
{
    if (suggestion->best)
        advise(diagnostics, "did you mean '%s'?", suggestion->best);
    return suggestion->best != NULL;
}

static int by_position(const void *a, const void *b)
{
    const Diagnostic *const first = *(Diagnostic *const *)a;
    const Diagnostic *const second = *(Diagnostic *const *)b;
    if (first->span.start != second->span.start)
        return first->span.start < second->span.start ? -1 : 1;
    return first->order - second->order;
}

static void move_to(Position *position, const char *source, size_t offset)
{
    for (; position->offset < offset && source[position->offset]; position->offset++) {
        if (source[position->offset] == '\n') {
            position->line++;
            position->column = 1;
            position->line_start = position->offset + 1;
        } else if (!is_utf8_continuation(source[position->offset])) {
            position->column++;
        }
    }
}

/* Characters of East Asian scripts take two cells of a terminal. */
static size_t cells_of(const char *character)
{
    uint32_t code = 0;
    if (!utf8_decode(character, &code))
        return 0;
    const bool is_wide =
        (code >= 0x2e80 && code <= 0xd7a3) || (code >= 0xff01 && code <= 0xff60) || code >= 0x1f300;
    return is_wide ? 2 : 1;
}

static void add_excerpt(Text *out, const char *source, const Position *at, Span span,
                        const Palette *palette)
{
    size_t from = at->offset - at->line_start > CONTEXT_BYTES ? at->offset - CONTEXT_BYTES / 2
                                                              : at->line_start;
    size_t to = at->offset;
    while (is_utf8_continuation(source[from]))
        from++;
    while (source[to] && source[to] != '\n' &&
           (to < at->offset + CONTEXT_BYTES || is_utf8_continuation(source[to])))
        to++;
    const char *const cut_before = from > at->line_start ? "..." : "";
    text_printf(out, "%5d | %s", at->line, cut_before);
    for (size_t k = from; k < to; k++)
        text_add_char(out, (char)((unsigned char)source[k] < ' ' ? ' ' : source[k]));
    text_printf(out, "%s\n      | ", source[to] && source[to] != '\n' ? "..." : "");

    size_t indent = strlen(cut_before);
    for (size_t k = from; k < at->offset; k++)
        indent += cells_of(source + k);
    text_add_spaces(out, indent);
    text_printf(out, "%s^", palette->caret);
    for (size_t k = at->offset + 1; k < to && k < span.end; k++)
        text_add_bytes(out, "~~", cells_of(source + k));
    text_printf(out, "%s\n", palette->plain);
}

/* For the innermost calls, and for the outermost one, which is in an op. */
static void add_notes(Arena *arena, Diagnostic *diagnostic)
{
    diagnostic->notes = (DiagnosticList){0};
    for (const CallSite *call = diagnostic->call; call; call = call->outer) {
        if (diagnostic->notes.count >= MOST_CALLS_SHOWN - 1 && call->outer)
            continue;
        Diagnostic *const note = NEW(arena, Diagnostic);
        *note =
            (Diagnostic){call->span, .message = format(arena, "in this call of '%s'", call->name)};
        PUSH(arena, diagnostic->notes, note);
    }
}

/* Finds the lines and columns of the diagnostics and their notes, in one pass over the source. */
static void locate(const Diagnostics *diagnostics, DiagnosticList shown)
{
    DiagnosticList all = {0};
    FOR_EACH (Diagnostic, diagnostic, shown) {
        add_notes(diagnostics->arena, diagnostic);
        PUSH(diagnostics->arena, all, diagnostic);
        FOR_EACH (Diagnostic, note, diagnostic->notes)
            PUSH(diagnostics->arena, all, note);
    }
    if (all.count)
        qsort(all.items, (size_t)all.count, sizeof(void *), by_position);
    Position at = {.line = 1, .column = 1};
    FOR_EACH (Diagnostic, diagnostic, all) {
        move_to(&at, diagnostics->source, diagnostic->span.start);
        diagnostic->position = at;
    }
}

static void add_diagnostic(Text *out, const Diagnostics *diagnostics, const Diagnostic *diagnostic,
                           const char *label, const char *colour, const Palette *palette)
{
    const Position *const at = &diagnostic->position;
    text_printf(out, "%s%s:%d:%d: %s%s:%s%s %s%s\n", palette->bold, diagnostics->path, at->line,
                at->column, colour, label, palette->plain, palette->bold, diagnostic->message,
                palette->plain);
    if (*diagnostics->source)
        add_excerpt(out, diagnostics->source, at, diagnostic->span, palette);
    if (diagnostic->advice)
        text_printf(out, "%shelp:%s %s\n", palette->help, palette->plain, diagnostic->advice);
    FOR_EACH (Diagnostic, note, diagnostic->notes)
        add_diagnostic(out, diagnostics, note, "note", palette->help, palette);
}

const char *render_diagnostics(Diagnostics *diagnostics, bool in_colour)
{
    static const Palette colours = {"\033[1m",    "\033[1;31m", "\033[1;35m",
                                    "\033[1;32m", "\033[1;36m", "\033[0m"};
    static const Palette none = {"", "", "", "", "", ""};
    const Palette *const palette = in_colour ? &colours : &none;
    const bool has_failed = diagnostics->error_count > 0;
    const DiagnosticList shown = has_failed ? diagnostics->errors : diagnostics->warnings;
    const char *const label = has_failed ? "error" : "warning";
    if (shown.count)
        qsort(shown.items, (size_t)shown.count, sizeof(void *), by_position);

    Text out = {.arena = diagnostics->arena};
    locate(diagnostics, shown);
    FOR_EACH (Diagnostic, diagnostic, shown)
        add_diagnostic(&out, diagnostics, diagnostic, label,
                       has_failed ? palette->error : palette->warning, palette);
    if (shown.count == MOST_REPORTS && (!has_failed || diagnostics->error_count > MOST_REPORTS))
        text_printf(&out, "%s: further %ss are not shown\n", diagnostics->path, label);
    if (diagnostics->setting)
        text_printf(&out, "%s: note: this is with %s\n", diagnostics->path, diagnostics->setting);
    return text_string(&out);
}
