/* One part of an op: a first look at what it names, then its statements, then what only the whole
 * part shows. */
#include <stdlib.h>

#include "check/op_checker.h"

enum {
    MOST_PARAM_BYTES = 16 << 10, /* which leaves a kernel room for its views */
    MOST_PARTS = 1000,
    /* After an op's first part, so that a long op is not surveyed again for each of its parts. */
    LONGEST_LATER_PART = 64
};

bool is_within_limit(Diagnostics *diagnostics, const Op *op, int count, int limit,
                     const char *things)
{
    if (count > limit) {
        report(diagnostics, op->span, "the op '%s' uses more than the limit of %d %s", op->name,
               limit, things);
        advise(diagnostics, "split it into several ops");
    }
    return count <= limit;
}

bool are_params_within_limits(Diagnostics *diagnostics, const Op *op, Params params)
{
    int bytes = 0;
    FOR_EACH (const Param, param, params) {
        if (param->table && bytes <= MOST_PARAM_BYTES)
            bytes +=
                scalar_count(param->table) * (is_narrow_real(param->type) ? 4 : param->type->bytes);
    }
    return is_within_limit(diagnostics, op, params.count, MOST_PARAMS, "params") &&
           is_within_limit(diagnostics, op, bytes, MOST_PARAM_BYTES, "bytes of params");
}

static int by_param_index(const void *a, const void *b)
{
    return (*(const Param *const *)a)->index - (*(const Param *const *)b)->index;
}

void sort_as_declared(Arrays *arrays, Params *params)
{
    sort_arrays(arrays);
    if (params->count)
        qsort((void *)params->items, (size_t)params->count, sizeof(void *), by_param_index);
}

/* ---- Findings ---- */

static PartFindings no_findings(Arena *arena)
{
    return (PartFindings){
        .indexed.arena = arena, .read_back.arena = arena, .in_place.arena = arena};
}

static PartFindings *findings_for(Findings *all, const void *start)
{
    const char *const key = format(all->arena, "%p", start);
    PartFindings *findings = map_get(&all->parts, key);
    if (!findings) {
        findings = NEW(all->arena, PartFindings);
        *findings = no_findings(all->arena);
        map_put(&all->parts, key, findings);
    }
    return findings;
}

void note_finding(Checker *checker, Map *map, const Array *array)
{
    checker->part->count += !map_get(map, array->name);
    map_put(map, array->name, array);
}

void end_part_after(Checker *checker, int length)
{
    PartFindings *const part = checker->part;
    if (part->length && part->length <= length)
        return;
    part->length = length;
    part->count++;
}

/* ---- Checking ---- */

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
                         .findings = NEW(arena, Findings),
                         .part = NEW(arena, PartFindings),
                         .kept_shape = &shapeless,
                         .default_real = &types[TYPE_FLOAT32]};
    *checker->program = (Program){arena, op, op->name, spec->one, .is_inexact = op->is_fast};
    checker->operands.arena = checker->stores.arena = checker->earlier_calls.arena = arena;
    checker->frame->bindings.arena = checker->own_reads.arena = checker->reserved_names.arena =
        arena;
    *checker->findings = (Findings){arena, .capacities.arena = arena};
    *checker->part = no_findings(arena);
    checker->top = open_block(checker);
    checker->zero = integer_constant(checker, &types[TYPE_INT64], 0);
    FOR_EACH_AXIS (d) {
        Value *const axis = make_axis(arena, d);
        axis->shape = &shapeless;
        checker->axes[d] = axis;
    }
}

static void start_part(OpChecker *whole, Checker *checker, Stmts statements)
{
    Op *const op = memcpy(NEW(whole->arena, Op), whole->routine->op, sizeof *op);
    op->statements = statements;
    if (!statements.count || statements.items[0]->kind == STMT_RETURN) { /* it is for a value */
        op->over = NULL;
        op->along = ALONG_NOTHING;
    }
    start_checker(checker, whole->diagnostics, whole->spec, op, whole->budget);
    checker->whole = whole;
    checker->findings = whole->findings;
}

void survey_part(OpChecker *whole, Checker *checker, Stmts statements, PartFindings *findings)
{
    start_part(whole, checker, statements);
    checker->part = findings ? findings : checker->part;
    survey_op(checker);
    checker->named_arrays = checker->program->arrays.count;
}

static bool has_room_for_arrays(Checker *checker)
{
    return is_within_limit(checker->diagnostics, checker->program->op,
                           checker->program->arrays.count, MOST_ARRAYS, "arrays");
}

/* Their names stay in scope. It stops where the part turns out to end. */
static void check_outermost_statements(Checker *checker, Stmts statements)
{
    const Op *const op = checker->program->op;
    const bool is_one_statement = op->filters || op->along != ALONG_NOTHING;
    const int length = checker->part->length;
    bool are_all_stores = true; /* since a local would have to be kept for the next part */
    for (int k = 0; k < statements.count && !checker->budget->is_exceeded &&
                    checker->part->length == length && !has_met_fed_request(checker);
         k++) {
        const int earlier_stores = checker->stores_met, earlier_reductions = checker->reductions;
        const Block earlier = checker->top->statements;
        checker->statement = statements.items[k];
        checker->outermost = statements.items[is_one_statement ? 0 : k];
        check_statement(checker, statements.items[k]);
        if (are_all_stores && checker->stored_length && !earlier_reductions &&
            checker->reductions && has_long_product(earlier))
            end_part_after(checker, checker->stored_length);
        are_all_stores &= statements.items[k]->kind == STMT_STORE;
        if (checker->stores_met > earlier_stores && !is_one_statement)
            checker->stored_length = k + 1;
    }
    checker->statement = NULL;
}

static void finish_program(Checker *checker)
{
    Program *const program = checker->program;
    check_column_reads(checker);
    if (program->op->filters) {
        finish_filter(checker);
    } else {
        finish_indexed_stores(checker);
        finish_stores(checker);
    }
    program->body = close_block(checker);
    sort_as_declared(&program->arrays, &program->params);
}

/* Returns the locals that the part declares. */
static CarriedLocals build_program(Checker *checker, const Wanted *wanted)
{
    const Stmts statements = checker->program->op->statements;
    const int earlier_errors = checker->diagnostics->error_count;
    const int earlier_findings = checker->findings->count + checker->part->count;
    checker->default_real = checker->whole->default_real;
    if (!has_room_for_arrays(checker))
        return (CarriedLocals){0};
    const CarriedLocals brought = bring_in_locals(checker);
    if (wanted)
        check_host_value(checker, wanted);
    else
        check_outermost_statements(checker, statements);
    const CarriedLocals declared = carry_out_locals(checker, brought, statements);
    if (has_room_for_arrays(checker) && /* sizes may have added some */
        checker->diagnostics->error_count == earlier_errors && checker->store_list.count &&
        checker->findings->count + checker->part->count == earlier_findings)
        finish_program(checker);
    return declared;
}

static void list_array(OpChecker *whole, const Array *array)
{
    if (array->index < whole->spec->arrays.count)
        add_once(whole->arena, &whole->routine->arrays, array);
    else if (!array->before_of)
        list_hidden_array(whole, array);
}

static void add_program(OpChecker *whole, Program *program)
{
    FOR_EACH (const Array, array, program->arrays)
        list_array(whole, array);
    PUSH(whole->arena, whole->routine->parts, program);
    add_action(whole, (Action){ACTION_PART, .part = program});
}

/* Checks the statements again, up to that request. They have had their say, and so are not heard.
 */
static void add_part_for_inputs(OpChecker *whole, const Checker *asker, int request,
                                const Wanted *wanted)
{
    const OpChecker before = *whole;
    Diagnostics unseen = {.arena = whole->arena, .source = whole->diagnostics->source};
    whole->diagnostics = &unseen;
    Checker checker;
    survey_part(whole, &checker, asker->program->op->statements, asker->part);
    checker.known_requests = &asker->requests;
    checker.fed_request = request;
    checker.default_real = whole->default_real;
    bring_in_locals(&checker);
    if (wanted) {
        checker.statement = wanted->source;
        check_expression(&checker, wanted->source->value);
    } else {
        check_outermost_statements(&checker, checker.program->op->statements);
    }
    *whole = before;
    if (whole->budget->is_exceeded) {
        report(whole->diagnostics, asker->requests.items[request]->ordering.call->head,
               "the spec expands to more than the limit of %d terms", MOST_TERMS);
        return;
    }
    store_inputs_of_ordering(&checker);
    finish_stores(&checker);
    checker.program->body = close_block(&checker);
    sort_as_declared(&checker.program->arrays, &checker.program->params);
    checker.diagnostics = whole->diagnostics;
    if (has_room_for_arrays(&checker))
        add_program(whole, checker.program);
}

static void add_actions_of(OpChecker *whole, const Checker *checker, const Wanted *wanted)
{
    const bool is_finished = checker->top->is_closed;
    const bool only_orders = is_finished && let_ordering_store(checker);
    for (int k = 0; is_finished && k < checker->requests.count; k++) {
        const OrderRequest *const request = checker->requests.items[k];
        if (request->inputs[ORDER_KEYS] || request->inputs[ORDER_FRACTIONS])
            add_part_for_inputs(whole, checker, k, wanted);
        for (OrderRole role = ORDER_KEYS; role < ORDER_ROLES; role++)
            if (request->ordering.arrays[role])
                list_array(whole, request->ordering.arrays[role]);
        add_action(whole, (Action){ACTION_ORDER, .ordering = &request->ordering});
    }
    FOR_EACH (const Array, array, checker->program->crossed)
        add_once(whole->arena, &whole->routine->crossed, array);
    if (!only_orders)
        add_program(whole, checker->program);
}

/* Returns how many of the statements it has taken. */
static int check_part(OpChecker *whole, Stmts statements, const Wanted *wanted)
{
    PartFindings *const findings =
        findings_for(whole->findings, wanted ? wanted->source : statements.items[0]);
    const Budget budget = *whole->budget;
    const int earlier_errors = whole->diagnostics->error_count;
    const int open_locals = whole->open_locals.count;
    const uint64_t draws = whole->draws;
    for (;;) {
        const PartFindings known = *findings;
        statements.count = known.length ? known.length : statements.count;
        Checker checker;
        survey_part(whole, &checker, statements, findings);
        const CarriedLocals declared =
            findings->length == known.length ? build_program(&checker, wanted) : (CarriedLocals){0};
        if (findings->count == known.count || whole->budget->is_exceeded) {
            if (checker.store_list.count)
                add_actions_of(whole, &checker, wanted);
            settle_locals(&checker, declared);
            whole->stores |= checker.stores_met > 0;
            break;
        }
        *whole->budget = budget;
        whole->diagnostics->error_count = earlier_errors;
        whole->open_locals.count = open_locals;
        whole->draws = draws;
        if (findings->length != known.length) { /* the rest may have come from what is cut off */
            const int length = findings->length;
            *findings = no_findings(whole->findings->arena);
            findings->length = length;
        }
    }
    whole->budget->is_exceeded |= !is_within_limit(whole->diagnostics, whole->routine->op,
                                                   ++whole->parts_checked, MOST_PARTS, "parts");
    return statements.count;
}

int add_part(OpChecker *whole, Stmts statements)
{
    if (whole->parts_checked && whole->routine->op->along == ALONG_NOTHING &&
        statements.count > LONGEST_LATER_PART)
        statements.count = LONGEST_LATER_PART;
    return check_part(whole, statements, NULL);
}

void add_part_for_value(OpChecker *whole, const Wanted *wanted)
{
    Stmt *const holder = NEW(whole->arena, Stmt);
    *holder = (Stmt){STMT_RETURN, wanted->source->span, .value = wanted->source->value};
    Stmts statements = {0};
    PUSH(whole->arena, statements, holder);
    check_part(whole, statements, wanted);
}
