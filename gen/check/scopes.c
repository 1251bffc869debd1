/* Local names, and what a name means where it stands. */
#include "check/checker.h"
#include "read/names.h"

const Binding *find_binding(const Checker *checker, const char *name)
{
    return map_get(&checker->frame->bindings, name);
}

const Symbol *find_symbol(const Checker *checker, const char *name)
{
    const Binding *const binding = find_binding(checker, name);
    return binding ? binding->symbol : map_get(&checker->spec->symbol_by_name, name);
}

const Definition *find_definition(const Checker *checker, const char *name)
{
    const Definition *const caller = checker->frame->definition;
    if (caller && caller->is_built_in)
        return map_get(&checker->spec->prelude, name);
    const Definition *const own = map_get(&checker->spec->definitions, name);
    return own || strchr(name, '_') ? own : map_get(&checker->spec->prelude, name);
}

void add_binding(Checker *checker, Binding binding)
{
    Binding *const kept = memcpy(NEW(checker->arena, Binding), &binding, sizeof binding);
    map_put(&checker->frame->bindings, binding.name, kept);
    PUSH(checker->arena, checker->frame->in_scope, kept);
}

bool declare_local(Checker *checker, const Expr *name, Binding binding)
{
    const Binding *const local = find_binding(checker, name->text);
    const bool is_in_function = checker->frame->definition != NULL;
    if (local || (!is_in_function && find_symbol(checker, name->text))) {
        report(checker->diagnostics, name->span, "'%s' is already %s", name->text,
               !local                         ? "declared in the spec"
               : local->kind == BOUND_BY_CALL ? "a parameter of this function"
               : is_in_function               ? "a local of this function"
                                              : "a local of this op");
        if (local && local->cell)
            advise(checker->diagnostics, "to change it, write '%s = ...'", name->text);
        else
            advise(checker->diagnostics, "a local cannot hide another name: choose a new one");
        return false;
    }
    const bool is_valid =
        check_name(checker->diagnostics, checker->spec->reserved, name->text, name->span);
    binding.name = name->text;
    add_binding(checker, is_valid ? binding : (Binding){binding.kind, .name = name->text});
    return is_valid;
}

void end_scope(Checker *checker, int kept)
{
    Frame *const frame = checker->frame;
    while (frame->in_scope.count > kept)
        map_put(&frame->bindings, frame->in_scope.items[--frame->in_scope.count]->name, NULL);
}

static bool has_ended(const Checker *checker, const char *name)
{
    FOR_EACH (Local, local, checker->program->locals) {
        if (equal(local->name, name))
            return true;
    }
    return false;
}

void report_unknown_name(Checker *checker, const Expr *name)
{
    Diagnostics *const diagnostics = checker->diagnostics;
    report(diagnostics, name->span, "unknown name '%s'", name->text);
    if (!takes_advice(diagnostics))
        return;
    Suggestion suggestion = {.word = name->text};
    FOR_EACH (Binding, binding, checker->frame->in_scope)
        suggestion_offer(&suggestion, binding->name);
    FOR_EACH (Symbol, symbol, checker->spec->symbols)
        suggestion_offer(&suggestion, symbol->name);
    if (find_function(name->text) || find_definition(checker, name->text))
        advise(diagnostics, "'%s' is a function: write %s(...)", name->text, name->text);
    else if (is_one_of(name->text, "m_pi pi"))
        advise(diagnostics, "did you mean 'pi'?");
    else if (has_ended(checker, name->text))
        advise(diagnostics, "%s",
               checker->frame->definition
                   ? "a function does not see its caller's locals: pass it as an argument"
                   : "a local ends with its braces: declare a 'var' before them");
    else if (advise_suggestion(diagnostics, &suggestion))
        return;
    else if (!checker->program->op->name)
        advise(diagnostics, "a constant is made of literals and of the constants before it");
    else
        advise(
            diagnostics,
            "declare it under 'arrays' or 'params', or with 'let'; the row and column are i and j");
}
