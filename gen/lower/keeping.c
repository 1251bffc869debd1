/* Gives a value a stage of its own, which keeps it in scratch memory, where that saves much work.
 *
 * A long loop that does not depend on an axis runs once for all the elements along it. And the term
 * of a row's or a column's reduction leaves that kernel if it is made of shared calls, since only
 * tiles can hold those. */
#include "lower/passes.h"
#include "lower/rewriting.h"

enum { LEAST_KEPT_TRIPS = 64 };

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
    const Program *program;
    int reductions;
} Keeper;

/* Trips that a param sets are those of a window, and so are likely to be few. */
static bool is_long(Arena *arena, const Value *folded)
{
    const Statement loop = as_statement(arena, folded);
    const Value *const last = without_variables(arena, loop.last);
    return has_kind(folded->operands[LOOP_TERM], VALUE_READ) &&
           (constant_trips(&loop) >= LEAST_KEPT_TRIPS || has_kind(last, VALUE_SIZE) ||
            has_kind(last, VALUE_READ));
}

static bool has_sizes_of(Domain user, Domain own)
{
    FOR_EACH_AXIS (d) {
        if (!is_one(size_along(own, d)) && size_along(own, d) != size_along(user, d))
            return false;
    }
    return true;
}

/* Returns false unless all that may use the value has the same sizes where it varies, and each
 * target repeats it along a row or a column. */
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
    FOR_EACH (const Target, target, program->targets) {
        const Domain user = target->domain;
        fits &= has_sizes_of(user, *own) &&
                ((!has_rows && !is_one(user.rows)) || (!has_cols && !is_one(user.cols)));
    }
    FOR_EACH (Reduction, reduction, program->reductions)
        fits &= has_sizes_of(reduction->domain, *own);
    return fits;
}

/* A loop in an arm may rely on the condition, and so stays. */
static const Value *with_loops_kept(Keeper *keeper, const Value *value)
{
    Arena *const arena = keeper->program->arena;
    if (!value || runs_along_domain(value))
        return value;
    if (value->kind == VALUE_LOOP) {
        Domain own;
        if (keeper->reductions == MOST_REDUCTIONS || value->type->bytes > 8 || uses_state(value) ||
            !is_long(arena, value) || !find_own_domain(keeper->program, value, &own))
            return value;
        keeper->reductions++;
        return kept(arena, value, own, name_of_total(arena, value->loop));
    }
    const Value *operands[MOST_OPERANDS];
    for (int k = 0; k < MOST_OPERANDS; k++)
        operands[k] = k && is_choice(value) ? value->operands[k]
                                            : with_loops_kept(keeper, value->operands[k]);
    return remade(arena, value, operands);
}

static void keep_loops(Program *program)
{
    Keeper keeper = {program, program->reductions.count};
    FOR_EACH (Statement, statement, program->body) {
        if (statement->kind != STATEMENT_WHILE)
            statement->value = with_loops_kept(&keeper, statement->value);
    }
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
