/* Each op as a whole, after those that it calls. */
#include "check/op_checker.h"

enum { MOST_TRIALS = 2 * MOST_ARRAYS, DEEPEST_CALLS = 64 };

static Findings *new_findings(Arena *arena)
{
    Findings *const findings = NEW(arena, Findings);
    findings->arena = arena;
    findings->parts.arena = findings->indexed.arena = findings->other_shapes.arena = arena;
    findings->capacities.arena = findings->keepings.arena = arena;
    return findings;
}

static bool are_names_within_limits(const OpChecker *whole)
{
    const Routine *const routine = whole->routine;
    int temporaries = 0;
    FOR_EACH (const Array, array, routine->arrays)
        temporaries += array->is_temporary;
    return is_within_limit(whole->diagnostics, routine->op,
                           routine->arrays.count - temporaries + routine->measured.count,
                           MOST_ARRAYS, "arrays") &&
           is_within_limit(whole->diagnostics, routine->op, temporaries, MOST_TEMPORARIES,
                           "temporaries") &&
           are_params_within_limits(whole->diagnostics, routine->op, routine->params);
}

/* Returns false after an error. */
static bool gather_names(OpChecker *whole)
{
    Routine *const routine = whole->routine;
    const int earlier_errors = whole->diagnostics->error_count;
    Checker survey;
    survey_part(whole, &survey, routine->op->statements, NULL);
    whole->default_real =
        whole->findings->keeps_digits ? &types[TYPE_FLOAT64] : survey.default_real;
    routine->type_names = survey.type_names;
    routine->arrays = survey.program->arrays;
    routine->params = survey.program->params;
    FOR_EACH (const Array, array, routine->arrays) {
        const Operand *const operand = use_array(&survey, array);
        PUSH(whole->arena, routine->unsized, array);
        if (operand->is_written)
            PUSH(whole->arena, routine->stored, array);
        if (operand->is_written && routine->op->filters)
            PUSH(whole->arena, routine->collected, array);
    }
    take_callees_names(whole, routine->op->statements);
    return whole->diagnostics->error_count == earlier_errors && are_names_within_limits(whole);
}

static void name_parts(const OpChecker *whole)
{
    const Routine *const routine = whole->routine;
    for (int k = 0; routine->parts.count > 1 && k < routine->parts.count; k++) {
        const char *name = format(whole->arena, "%s_part_%d", routine->op->name, k + 1);
        while (map_get(&whole->spec->op_by_name, name))
            name = format(whole->arena, "%s_too", name);
        routine->parts.items[k]->name = name;
    }
}

static void note_type_names(Routine *routine)
{
    for (int k = 0; k < routine->arrays.count + routine->measured.count; k++) {
        const Array *const array = k < routine->arrays.count
                                       ? routine->arrays.items[k]
                                       : routine->measured.items[k - routine->arrays.count];
        routine->type_names |= array->type_name ? array->type_name->bit : 0;
    }
    FOR_EACH (const Param, param, routine->params)
        routine->type_names |= param->type_name ? param->type_name->bit : 0;
}

/* `model` has the fields up to `routines`. */
static Routine *build_routine(OpChecker model, const Op *op)
{
    OpChecker *const whole = &model;
    Arena *const arena = whole->arena = whole->diagnostics->arena;
    Routine *const routine = whole->routine = NEW(arena, Routine);
    routine->op = op;
    whole->actions = &routine->actions;
    whole->local_by_name.arena = whole->hidden_names.arena = arena;
    const int earlier_errors = whole->diagnostics->error_count;
    if (!gather_names(whole))
        return routine;
    whole->findings->goes_by_slices |= op->along == ALONG_PLANE || op->along == BACK_ALONG_PLANE;
    if (whole->findings->goes_by_slices && routine->stored.count)
        check_slices(whole);
    else
        check_actions(whole, op->statements);
    if (!whole->stores && !whole->diagnostics->error_count) {
        report(whole->diagnostics, op->span, "the op '%s' stores nothing", op->name);
        advise(whole->diagnostics, "assign to an array, as in 'c = a + b'");
    }
    if (whole->diagnostics->error_count > earlier_errors)
        return routine;
    find_measured_arrays(whole);
    sort_as_declared(&routine->arrays, &routine->params);
    name_parts(whole);
    note_type_names(routine);
    routine->is_sound = are_names_within_limits(whole);
    return routine;
}

/* ---- Trials ---- */

/* Returns false if the findings do not end. */
static bool gather_findings(const OpChecker *real, const Op *op, Findings *findings)
{
    for (int known = -1; known < findings->count && findings->trials <= MOST_TRIALS;
         findings->trials++) {
        Arena scratch = {0};
        Diagnostics unseen = {.arena = &scratch, .source = real->diagnostics->source};
        Budget budget = *real->budget;
        known = findings->count;
        build_routine((OpChecker){&unseen, .spec = real->spec, .budget = &budget,
                                  .findings = findings, .routines = real->routines},
                      op);
        findings->has_errors = unseen.error_count && !budget.is_exceeded;
        arena_release(&scratch);
        if (budget.is_exceeded)
            return true; /* as the real check will find */
    }
    return findings->trials <= MOST_TRIALS;
}

/* Returns false, after an error, if the findings do not end. */
static bool check_on_trial(OpChecker *real, const Op *op)
{
    Arena *const arena = real->diagnostics->arena;
    real->findings = new_findings(arena);
    const bool ends = gather_findings(real, op, real->findings);
    if (ends && real->findings->has_errors && real->findings->capacities.count) {
        Findings *const pinned = new_findings(arena);
        pinned->refused_capacities = &real->findings->capacities;
        if (gather_findings(real, op, pinned) && !pinned->has_errors)
            real->findings = pinned;
    }
    if (ends)
        return true;
    report(real->diagnostics, op->span,
           "the types of the vars in the op '%s' depend on each other too deeply", op->name);
    advise(real->diagnostics,
           "give their first values the types that they need, as in 'var t = 0.0'");
    return false;
}

/* ---- The order of the ops ---- */

typedef struct Caller {
    OpChecker model;
    Map routines;
    Routines checked;
    const Op *path[DEEPEST_CALLS]; /* each calls the next */
    int depth;
} Caller;

static bool closes_cycle(const Caller *caller, const Expr *name)
{
    Diagnostics *const diagnostics = caller->model.diagnostics;
    Text cycle = {.arena = diagnostics->arena};
    for (int k = 0; k < caller->depth; k++)
        if (cycle.length || equal(caller->path[k]->name, name->text))
            text_printf(&cycle, "%s -> ", caller->path[k]->name);
    if (!cycle.length)
        return false;
    report(diagnostics, name->span, "an op cannot call itself: %s%s", text_string(&cycle),
           name->text);
    advise(diagnostics, "use a 'repeat', or give each level an op or a call of its own");
    return true;
}

static const Routine *check_op(Caller *caller, const Op *op);

/* Returns the depth of the calls among the statements. */
static int check_callees(Caller *caller, Stmts statements)
{
    int depth = 0;
    FOR_EACH (Stmt, statement, statements) {
        const int in_body = check_callees(caller, statement->body);
        const int in_otherwise = check_callees(caller, statement->otherwise);
        depth = (int)greater(depth, greater(in_body, in_otherwise));
        const Op *const op = statement->kind == STMT_CALL
                                 ? map_get(&caller->model.spec->op_by_name, statement->target->text)
                                 : NULL;
        if (!op || !op->statements.count || closes_cycle(caller, statement->target))
            continue;
        const int own =
            caller->depth < DEEPEST_CALLS ? check_op(caller, op)->depth + 1 : DEEPEST_CALLS;
        if (own == DEEPEST_CALLS)
            report(caller->model.diagnostics, statement->span,
                   "ops call each other more deeply than the limit of %d", DEEPEST_CALLS);
        depth = (int)greater(depth, own % DEEPEST_CALLS);
    }
    return depth;
}

static const Routine *check_op(Caller *caller, const Op *op)
{
    Routine *routine = map_get(&caller->routines, op->name);
    if (routine)
        return routine;
    Arena *const arena = caller->model.diagnostics->arena;
    caller->path[caller->depth++] = op;
    const int depth = check_callees(caller, op->statements);
    caller->depth--;
    OpChecker real = caller->model;
    routine = !real.budget->is_exceeded && check_on_trial(&real, op) ? build_routine(real, op)
                                                                     : NEW(arena, Routine);
    routine->op = op;
    routine->depth = depth;
    map_put(&caller->routines, op->name, routine);
    PUSH(arena, caller->checked, routine);
    return routine;
}

Routines check_ops(Diagnostics *diagnostics, const Spec *spec)
{
    Budget budget = {0};
    Caller caller = {{diagnostics, .spec = spec, .budget = &budget, .routines = &caller.routines},
                     .routines.arena = diagnostics->arena};
    FOR_EACH (Op, op, spec->ops)
        check_op(&caller, op);
    if (!diagnostics->error_count) {
        Checker checker;
        start_checker(&checker, diagnostics, spec, &(Op){.name = ""}, &budget);
        survey_functions(&checker);
        check_jagged_temporaries(diagnostics, spec, caller.checked);
        FOR_EACH (Routine, routine, caller.checked)
            check_backward(diagnostics, spec, &caller.routines, routine);
    }
    return caller.checked;
}
