/* The spec's functions, and what can be said of their calls before any types are known. */
#include "read/names.h"
#include "read/parser.h"
#include "read/reader.h"

enum { DEEPEST_CALLS = 64, MOST_PARAMETERS = 32 };

static bool check_parameters(Reader *reader, const Expr *head)
{
    if (head->operands.count > MOST_PARAMETERS) {
        report(reader->diagnostics, head->head, "'%s' has more than the limit of %d parameters",
               head->text, MOST_PARAMETERS);
        return false;
    }
    Map seen = {.arena = reader->arena};
    FOR_EACH (Expr, parameter, head->operands) {
        const char *const name = parameter->text;
        if (parameter->kind != EXPR_NAME || map_get(&seen, name)) {
            report(reader->diagnostics, parameter->span, "each parameter needs a name of its own");
            return false;
        }
        if (!equal(name, "i") && !equal(name, "j") &&
            !check_name(reader->diagnostics, reader->spec->reserved, name, parameter->span))
            return false;
        map_put(&seen, name, parameter);
    }
    return true;
}

static void read_function(Reader *reader, const Entry *entry)
{
    Diagnostics *const diagnostics = reader->diagnostics;
    const int earlier_errors = diagnostics->error_count;
    const Expr *const head = read_expression(reader, entry->key);
    if (head && head->kind != EXPR_CALL)
        report(diagnostics, entry->key->span, "a function's key is its name and its parameters");
    if (!head || head->kind != EXPR_CALL)
        advise(diagnostics,
               "write it like this, without types:\n    lerp3(a, b, t): a + t * (b - a)");
    if (!head || (head->kind != EXPR_CALL && head->kind != EXPR_NAME))
        return;
    if (map_get(&reader->spec->definitions, head->text)) {
        report(diagnostics, head->head, "there is already a function '%s'", head->text);
        return;
    }
    Definition *const definition = NEW(reader->arena, Definition);
    definition->head = head;
    map_put(&reader->spec->definitions, head->text, definition);
    PUSH(reader->arena, reader->spec->definition_list, definition);
    if (check_name(diagnostics, reader->spec->reserved, head->text, head->head) &&
        check_parameters(reader, head) &&
        expect_statements(reader, entry->value,
                          format(reader->arena, "the function '%s'", head->text)))
        definition->statements =
            parse_function(diagnostics, entry->value, &reader->spec->symbol_by_name, head);
    definition->is_sound = diagnostics->error_count == earlier_errors;
}

/* ---- Calls among the functions ---- */

typedef struct Tracer {
    Reader *reader;
    Definition *path[DEEPEST_CALLS]; /* each calls the next */
    int depth;
    Map heights; /* of the functions that are done: the longest chain of calls from each */
    int *height; /* of the one at hand */
} Tracer;

static void report_cycle(const Tracer *tracer, int first, const Expr *call)
{
    Text cycle = {.arena = tracer->reader->arena};
    for (int k = first; k < tracer->depth; k++)
        text_printf(&cycle, "%s -> ", tracer->path[k]->head->text);
    report(tracer->reader->diagnostics, call->head, "a function cannot recurse: %s%s",
           text_string(&cycle), call->text);
    advise(tracer->reader->diagnostics,
           "write a loop. If a built-in function is meant, the spec's own hides it: rename that");
}

static int trace(Tracer *tracer, Definition *definition);

static void trace_call(void *context, const Expr *call)
{
    Tracer *const tracer = context;
    Definition *const caller = tracer->path[tracer->depth - 1];
    Definition *const callee =
        call->kind == EXPR_CALL ? map_get(&tracer->reader->spec->definitions, call->text) : NULL;
    if (!callee || !caller->is_sound)
        return;
    for (int k = 0; k < tracer->depth; k++) {
        if (tracer->path[k] == callee) {
            report_cycle(tracer, k, call);
            caller->is_sound = false;
            return;
        }
    }
    const int height = tracer->depth == DEEPEST_CALLS ? DEEPEST_CALLS : trace(tracer, callee);
    if (height == DEEPEST_CALLS && callee->is_sound) {
        report(tracer->reader->diagnostics, call->head,
               "functions call each other more deeply than the limit of %d", DEEPEST_CALLS);
        callee->is_sound = false;
    }
    caller->is_sound = callee->is_sound;
    *tracer->height = height >= *tracer->height ? height + 1 : *tracer->height;
}

static int trace(Tracer *tracer, Definition *definition)
{
    int *height = map_get(&tracer->heights, definition->head->text);
    if (height)
        return *height;
    int *const callers = tracer->height;
    tracer->height = height = NEW(tracer->reader->arena, int);
    *height = 1;
    tracer->path[tracer->depth++] = definition;
    walk_syntax(definition->statements, trace_call, tracer);
    tracer->depth--;
    tracer->height = callers;
    map_put(&tracer->heights, definition->head->text, height);
    return *height;
}

void read_functions(Reader *reader, Entries entries)
{
    FOR_EACH (Entry, entry, entries)
        read_function(reader, entry);
    Tracer tracer = {.reader = reader, .heights = {.arena = reader->arena}};
    FOR_EACH (Definition, definition, reader->spec->definition_list)
        trace(&tracer, definition);
}
