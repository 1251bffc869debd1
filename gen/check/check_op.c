/* One op: a first look at what it names, then its statements, then what only the whole shows. */
#include <stdlib.h>

#include "check/checker.h"

enum {
    MOST_PARAM_BYTES = 16 << 10, /* which leaves a kernel room for its views */
    MOST_TRIALS = 2 * MOST_ARRAYS
};

static bool check_limit(Checker *checker, int count, int limit, const char *things)
{
    const Op *const op = checker->program->op;
    if (count > limit) {
        report(checker->diagnostics, op->span, "the op '%s' uses more than the limit of %d %s",
               op->name, limit, things);
        advise(checker->diagnostics, "split it into several ops");
    }
    return count <= limit;
}

static int by_array_index(const void *a, const void *b)
{
    return (*(const Array *const *)a)->index - (*(const Array *const *)b)->index;
}
static int by_param_index(const void *a, const void *b)
{
    return (*(const Param *const *)a)->index - (*(const Param *const *)b)->index;
}

static bool check_params(Checker *checker)
{
    int bytes = 0;
    FOR_EACH (const Param, param, checker->program->params) {
        if (param->table && bytes <= MOST_PARAM_BYTES)
            bytes +=
                scalar_count(param->table) * (is_narrow_real(param->type) ? 4 : param->type->bytes);
    }
    return check_limit(checker, checker->program->params.count, MOST_PARAMS, "params") &&
           check_limit(checker, bytes, MOST_PARAM_BYTES, "bytes of params");
}

static Findings *new_findings(Arena *arena)
{
    Findings *const findings = NEW(arena, Findings);
    *findings = (Findings){arena, .indexed.arena = arena, .read_back.arena = arena,
                           .capacities.arena = arena};
    return findings;
}

void start_checker(Checker *checker, Diagnostics *diagnostics, const Spec *spec, const Op *op,
                   Budget *budget)
{
    Arena *const arena = diagnostics->arena;
    *checker = (Checker){diagnostics,
                         arena,
                         spec,
                         NEW(arena, Program),
                         budget,
                         .frame = NEW(arena, Frame),
                         .kept_shape = &shapeless,
                         .default_real = &types[TYPE_FLOAT32]};
    *checker->program =
        (Program){.arena = arena, .op = op, .one = spec->one, .is_inexact = op->is_fast};
    checker->operands.arena = checker->stores.arena = checker->earlier_calls.arena = arena;
    checker->frame->bindings.arena = arena;
    checker->findings = new_findings(arena);
    checker->top = open_block(checker);
}

void note_finding(Checker *checker, Map *map, const Array *array)
{
    checker->findings->count += !map_get(map, array->name);
    map_put(map, array->name, array);
}

static void build_program(Checker *checker)
{
    Program *const program = checker->program;
    checker->zero = integer_constant(checker, &types[TYPE_INT64], 0);
    FOR_EACH_AXIS (d) {
        Value *const axis = make_axis(checker->arena, d);
        axis->shape = &shapeless;
        checker->axes[d] = axis;
    }
    const int earlier_errors = checker->diagnostics->error_count;
    survey_op(checker);
    if (checker->diagnostics->error_count > earlier_errors ||
        !check_limit(checker, program->arrays.count, MOST_ARRAYS, "arrays") ||
        !check_params(checker))
        return;
    checker->named_arrays = program->arrays.count;
    if (checker->findings->keeps_digits)
        checker->default_real = &types[TYPE_FLOAT64];

    const int earlier_findings = checker->findings->count;
    check_statements(checker, program->op->statements);
    check_limit(checker, program->arrays.count, MOST_ARRAYS,
                "arrays"); /* sizes may have added some */
    const bool is_whole = checker->diagnostics->error_count == earlier_errors &&
                          !checker->hazards.count && checker->findings->count == earlier_findings;
    if (is_whole)
        check_column_reads(checker);
    report_hazards(checker);
    if (is_whole && !checker->store_list.count && !earlier_errors) {
        report(checker->diagnostics, program->op->span, "the op '%s' stores nothing",
               program->op->name);
        advise(checker->diagnostics, "assign to an array, as in 'c = a + b'");
    }
    if (!is_whole || !checker->store_list.count)
        return;
    if (program->op->filters) {
        finish_filter(checker);
    } else {
        finish_indexed_stores(checker);
        finish_stores(checker);
    }
    program->body = close_block(checker);

    qsort((void *)program->arrays.items, (size_t)program->arrays.count, sizeof(void *),
          by_array_index);
    if (program->params.count)
        qsort((void *)program->params.items, (size_t)program->params.count, sizeof(void *),
              by_param_index);
}

/* Returns false if the findings do not end. */
static bool gather_findings(const Checker *real, Findings *findings)
{
    for (int known = -1; known < findings->count && findings->trials <= MOST_TRIALS;
         findings->trials++) {
        Arena scratch = {0};
        Diagnostics unseen = {.arena = &scratch, .source = real->diagnostics->source};
        Budget budget = *real->budget;
        Checker trial;
        start_checker(&trial, &unseen, real->spec, real->program->op, &budget);
        trial.findings = findings;
        known = findings->count;
        build_program(&trial);
        findings->has_errors = unseen.error_count && !budget.is_exceeded;
        arena_release(&scratch);
        if (budget.is_exceeded)
            return true; /* as the real check will find */
    }
    return findings->trials <= MOST_TRIALS;
}

/* Returns false, after an error, if the findings do not end. */
static bool check_on_trial(Checker *real)
{
    const Op *const op = real->program->op;
    const bool ends = gather_findings(real, real->findings);
    if (ends && real->findings->has_errors && real->findings->capacities.count) {
        Findings *const pinned = new_findings(real->arena);
        pinned->refused_capacities = &real->findings->capacities;
        if (gather_findings(real, pinned) && !pinned->has_errors)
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

Programs check_ops(Diagnostics *diagnostics, const Spec *spec)
{
    Programs programs = {0};
    Budget budget = {0};
    for (int k = 0; k < spec->ops.count && !budget.is_exceeded; k++) {
        Checker checker;
        start_checker(&checker, diagnostics, spec, spec->ops.items[k], &budget);
        if (check_on_trial(&checker))
            build_program(&checker);
        PUSH(checker.arena, programs, checker.program);
    }
    if (!diagnostics->error_count) {
        Checker checker;
        start_checker(&checker, diagnostics, spec, &(Op){.name = ""}, &budget);
        survey_functions(&checker);
    }
    return programs;
}
