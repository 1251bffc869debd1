/* Gives a value a stage of its own, which keeps it in scratch memory, where that saves much work.
 *
 * A long loop that does not depend on an axis runs once for all the elements along it, and one that
 * is the same for a group of elements runs once for each group. And the term
 * of a row's or a column's reduction leaves that kernel if it is made of shared calls, since only
 * tiles can hold those. */
#include "ir/walks.h"
#include "lower/groups.h"
#include "lower/lifting.h"
#include "lower/passes.h"
#include "lower/rewriting.h"
#include "lower/stage_bodies.h"

enum {
    LEAST_KEPT_TRIPS = 64, /* where a thread's own elements would share much of the work */
    LEAST_TRIPS_FOR_GROUPS = 3
};

static const Value *kept(Arena *arena, const Value *value, Domain domain, const char *name)
{
    Value *const result = make_reduction(
        arena, (Reduction){SCOPE_NONE, FOLD_MAX, .domain = domain, .name = name, .is_scan = true},
        value);
    result->range = value->range;
    return result;
}

/* ---- Loops ---- */

typedef struct Keeper {
    Program *program;
    int reductions;
    Groupings groupings;
    Block body; /* so far */
    const Statement *at_hand;
} Keeper;

static int64_t trips_of(Arena *arena, const Value *folded)
{
    const Statement loop = as_statement(arena, folded);
    return constant_trips(&loop);
}

static bool varies(const Value *value)
{
    return value->varies_along[ROWS] || value->varies_along[COLS] || value->varies_along[PLANES];
}

static bool varies_with_same_bounds(const void *loop, const Value *value)
{
    const Value *const *const bounds = ((const Value *)loop)->operands;
    return value->kind == VALUE_LOOP && value->loop->counter && varies(value) &&
           same_value(value->operands[LOOP_FIRST], bounds[LOOP_FIRST]) &&
           same_value(value->operands[LOOP_LAST], bounds[LOOP_LAST]);
}

/* A param's trips may be any number. But if each element makes the same ones anyway, as a window
 * does beside the sum of its weights, a launch would save little. */
static bool may_run_long(const void *context, const Value *value)
{
    const Program *const program = context;
    return value->kind == VALUE_LOOP && value->loop->counter && !trips_of(program->arena, value) &&
           !any_in_block(program->body, varies_with_same_bounds, value);
}

static bool is_long(const Program *program, const Value *folded, int least_trips)
{
    const Value *const last = without_variables(program->arena, folded->operands[LOOP_LAST]);
    const int64_t trips = trips_of(program->arena, folded);
    return trips >= least_trips || has_kind(last, VALUE_SIZE) || has_kind(last, VALUE_READ) ||
           (!trips && varies(folded)) || any_in_value(folded, may_run_long, program);
}

static bool has_sizes_of(Domain user, Domain own)
{
    FOR_EACH_AXIS (d) {
        if (!is_one(size_along(own, d)) && size_along(own, d) != size_along(user, d))
            return false;
    }
    return true;
}

/* Returns false unless all that may use the value has the same sizes where it varies. */
static bool find_own_domain(const Program *program, const Value *value, Domain *own)
{
    const Domain first = program->targets.items[0]->domain;
    const bool has_rows = value->varies_along[ROWS], has_cols = value->varies_along[COLS];
    const bool has_own_planes = value->varies_along[PLANES] || (has_rows && is_lengths(first.rows));
    *own = (Domain){has_rows ? first.rows : program->one, has_cols ? first.cols : program->one,
                    has_own_planes ? first.planes : program->one};
    bool fits = !is_jagged(*own);
    FOR_EACH_AXIS (d)
        fits &= !value->varies_along[d] || !is_one(size_along(first, d));
    FOR_EACH (const Target, target, program->targets)
        fits &= has_sizes_of(target->domain, *own);
    FOR_EACH (Reduction, reduction, program->reductions)
        fits &= reduction->kept_in || has_sizes_of(reduction->domain, *own);
    return fits;
}

/* Whether it is a store or a feed that repeats such a value along one of the first so many axes. */
static bool repeats(const Statement *statement, Domain own, Dimension axes)
{
    const Domain user = statement->kind == STATEMENT_FEED  ? statement->reduction->domain
                        : statement->kind > STATEMENT_FEED ? statement->target->domain
                                                           : own;
    bool does = false;
    for (Dimension d = ROWS; d < axes; d++)
        does |= is_one(size_along(own, d)) && !is_one(size_along(user, d));
    return does;
}

/* Whether one of those needs the statement at hand, or all targets are such. */
static bool is_repeated(const Keeper *keeper, Domain own, Dimension axes)
{
    const Program *const program = keeper->program;
    bool is_by_all = true;
    FOR_EACH (const Target, target, program->targets)
        is_by_all &= repeats(&(Statement){STATEMENT_STORE, .target = target}, own, axes);
    if (is_by_all || keeper->at_hand->kind != STATEMENT_LET)
        return is_by_all || repeats(keeper->at_hand, own, axes);
    Block users = {0};
    FOR_EACH (Statement, statement, program->body) {
        if (statement->kind < STATEMENT_FEED || repeats(statement, own, axes))
            PUSH(program->arena, users, statement);
    }
    return has_statement(needed_part(program, users, NULL, NULL, NULL), STATEMENT_LET,
                         keeper->at_hand->variable);
}

/* A read of what a stage over the groups has kept, or NULL if the loop has no groups. */
static const Value *kept_in_groups(Keeper *keeper, const Value *value, const char *name, Domain own)
{
    Program *const program = keeper->program;
    Arena *const arena = program->arena;
    const Size *sizes[AXES];
    const Value *indices[AXES], *term = value;
    FOR_EACH_AXIS (d) {
        Grouping found;
        const Size *const whole = size_along(own, d);
        const bool has_groups = find_groups(&keeper->groupings, term, d, whole, &found);
        sizes[d] = has_groups ? found.groups : whole;
        indices[d] = has_groups      ? found.group_of
                     : is_one(whole) ? make_int64(arena, 0)
                                     : make_axis(arena, d);
        term = has_groups ? found.value : term;
    }
    if (term == value)
        return NULL;
    Reduction *const reduction = NEW(arena, Reduction);
    *reduction = (Reduction){SCOPE_NONE,
                             FOLD_MAX,
                             program->reductions.count,
                             {sizes[ROWS], sizes[COLS], sizes[PLANES]},
                             value->type,
                             value->type,
                             name,
                             .is_scan = true};
    reduction->kept_in = array_of_results(arena, reduction);
    PUSH(arena, program->reductions, reduction);
    add_statement(arena, &keeper->body,
                  (Statement){STATEMENT_FEED, .source = keeper->at_hand->source, .value = term,
                              .reduction = reduction});
    Value *const read =
        make_compound(arena, VALUE_READ, value->type, indices, has_planes(own) ? AXES : RANK);
    read->access = NEW(arena, Access);
    read->access->array = reduction->kept_in;
    return read;
}

/* The loop that the value is, or that it does nothing to but combine with what the host knows. */
static const Value *loop_in(Arena *arena, const Value *value)
{
    if (value->kind == VALUE_LOOP)
        return runs_along_domain(value) ? NULL : value;
    const Value *only = NULL;
    FOR_EACH_OPERAND (operand, value) {
        if (on_host(arena, operand))
            continue;
        if (only || value->kind == VALUE_READ || is_choice(value))
            return NULL;
        only = operand;
    }
    return only && value->kind != VALUE_SIZE ? loop_in(arena, only) : NULL;
}

/* NULL if it stays where it is. */
static const Value *kept_value(Keeper *keeper, const Value *value, const Value *folded)
{
    const Program *const program = keeper->program;
    Arena *const arena = program->arena;
    Domain own;
    if (keeper->reductions == MOST_REDUCTIONS || value->type->bytes > 8 || uses_state(value) ||
        !has_kind(folded->operands[LOOP_TERM], VALUE_READ) ||
        !find_own_domain(program, value, &own))
        return NULL;
    const char *const name = name_of_total(arena, folded->loop);
    const int64_t trips = trips_of(arena, folded);
    const Value *result = (!trips || trips >= LEAST_TRIPS_FOR_GROUPS) && !has_jagged_planes(own)
                              ? kept_in_groups(keeper, value, name, own)
                              : NULL;
    if (!result && is_long(program, folded, LEAST_TRIPS_FOR_PLANES) &&
        is_repeated(keeper, own, AXES) &&
        (is_long(program, folded, LEAST_KEPT_TRIPS) || !is_repeated(keeper, own, RANK)))
        result = kept(arena, value, own, name);
    if (result && !varies(value)) /* whose every line or cell would run it again */
        keeper->program->nest = NULL, keeper->program->stencil = NULL;
    keeper->reductions += result != NULL;
    return result;
}

/* A loop in an arm may rely on the condition, and so stays. */
static const Value *with_loops_kept(Keeper *keeper, const Value *value)
{
    if (!value || runs_along_domain(value))
        return value;
    const Value *const folded =
        (value->kind == VALUE_LOOP || value->type->bytes >= 4) && has_kind(value, VALUE_LOOP)
            ? loop_in(keeper->program->arena, value)
            : NULL;
    const Value *const result = folded ? kept_value(keeper, value, folded) : NULL;
    if (result || value == folded)
        return result ? result : value;
    const Value *operands[MOST_OPERANDS];
    for (int k = 0; k < MOST_OPERANDS; k++)
        operands[k] = k && is_choice(value) ? value->operands[k]
                                            : with_loops_kept(keeper, value->operands[k]);
    return remade(keeper->program->arena, value, operands);
}

static void keep_loops(Program *program)
{
    Keeper keeper = {program, program->reductions.count, .groupings.program = program};
    FOR_EACH (Statement, statement, program->body) {
        keeper.at_hand = statement;
        if (statement->kind != STATEMENT_WHILE)
            statement->value = with_loops_kept(&keeper, statement->value);
        if (statement->kind == STATEMENT_LET && statement->variable->role != ROLE_STATE)
            statement->variable->value = statement->value;
        PUSH(program->arena, keeper.body, statement);
    }
    program->body = keeper.body;
    renumber_reductions(program);
    refresh_named_values(program);
}

/* ---- Terms ---- */

static Stage stage_of_term(const Program *program, int number)
{
    Stage stage = {.reductions = {(const Reduction **)program->reductions.items + number, 1}};
    fill_stage(program, &stage);
    return stage;
}

static void keep_term(const Program *program, int number)
{
    const Reduction *const reduction = program->reductions.items[number];
    const char *const name =
        format(program->arena, "terms_of_%s", reduction_text(program->arena, reduction));
    FOR_EACH (Statement, feed, program->body) {
        if (feed->kind == STATEMENT_FEED && feed->reduction == reduction)
            feed->value = kept(program->arena, feed->value, reduction->domain, name);
    }
}

static void keep_shared_terms(Program *program)
{
    const int count = program->reductions.count;
    if (!count || 2 * count > MOST_REDUCTIONS || program->shared->reductions.count != count)
        return;
    estimate_costs(program);
    uint64_t chosen = 0;
    FOR_EACH (Reduction, reduction, program->reductions) {
        const Domain domain = reduction->domain;
        if (!takes_whole_planes(reduction->scope) && !is_jagged(domain) &&
            !has_jagged_planes(domain) && !is_one(domain.cols) &&
            reads_computed_array(stage_of_term(program->shared, reduction->number).body) &&
            stage_of_term(program, reduction->number).cost >= LEAST_COST_APART)
            chosen |= set_of(reduction);
    }
    for (int number = 0; number < count; number++) {
        if (chosen >> number & 1) {
            keep_term(program, number);
            keep_term(program->shared, number);
        }
    }
}

void keep_values(Program *program)
{
    if (program->shared)
        keep_shared_terms(program);
    else if (program->op->along == ALONG_NOTHING && !program->op->filters &&
             !is_shared_form(program))
        keep_loops(program);
}
