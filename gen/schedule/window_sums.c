#include "schedule/window_sums.h"

#include "ir/ranges.h"
#include "ir/walks.h"
#include "schedule/halos.h"
#include "schedule/jam.h"

/* As in the runtime's element/intervals.h. */
enum { MOST_WINDOW_ELEMENTS = 1 << 20 };

typedef struct Window {
    const StagePlan *plan;
    const Variable *counters[RANK]; /* of the loops around the term; the second may be NULL */
} Window;

static bool moves(const Index *index, const Variable *counter)
{
    bool does = !counter;
    for (int k = 0; k < index->offset.count; k++)
        does |= is_counter(index->offset.terms[k].value) &&
                index->offset.terms[k].value->variable == counter;
    return does;
}

/* Whether each trip reads another element of a tile. */
static bool walks_a_tile(const void *context, const Value *read)
{
    const Window *const window = context;
    if (read->kind != VALUE_READ || !tile_for(window->plan->program->arena, window->plan, read))
        return false;
    const Index *const indices = read->access->indices;
    return (moves(&indices[ROWS], window->counters[0]) &&
            moves(&indices[COLS], window->counters[1])) ||
           (moves(&indices[COLS], window->counters[0]) &&
            moves(&indices[ROWS], window->counters[1]));
}

static bool is_sum_loop(const StagePlan *plan, const Statement *statement)
{
    return is_jammed_loop(plan, statement) && statement->variable->loop->start &&
           statement->variable->loop->fold == FOLD_SUM;
}

/* An inner loop comes before the step that adds up its result. */
static void find_sums(StagePlan *plan, const Statement *loop, const Variable *outer)
{
    FOR_EACH (Statement, step, loop->body) {
        if (!outer && is_sum_loop(plan, step))
            find_sums(plan, step, loop->variable);
        if (step->kind != STATEMENT_ASSIGN || step->variable->type != &types[TYPE_INT64])
            continue;
        const Value *const term = step->value->operands[1];
        const bool adds_rows = !outer && is_state(term) &&
                               plan->facts[term->variable->number].window_loop == loop->variable;
        const bool is_small =
            adds_rows ||
            (fits_type(range_of_total(term->range, MOST_WINDOW_ELEMENTS), &types[TYPE_INT32]) &&
             any_in_value(term, walks_a_tile, &(Window){plan, {loop->variable, outer}}));
        plan->facts[step->variable->number].is_held_in_int32 = is_small;
        plan->facts[step->variable->number].window_loop = is_small ? outer : NULL;
    }
}

static Block with_narrow_steps(StagePlan *plan, Block block)
{
    Arena *const arena = plan->program->arena;
    Block result = {0};
    FOR_EACH (Statement, statement, block) {
        Statement *const own = add_statement(arena, &result, *statement);
        if (own->kind == STATEMENT_ASSIGN && plan->facts[own->variable->number].is_held_in_int32) {
            Value *const sum = copy_value(arena, own->value);
            sum->type = &types[TYPE_INT32];
            sum->is_plain = true;
            if (!is_state(sum->operands[1]))
                sum->operands[1] = make_conversion(arena, sum->operands[1], sum->type);
            own->value = sum;
        }
        own->body = with_narrow_steps(plan, own->body);
    }
    return result;
}

void narrow_window_sums(StagePlan *plan)
{
    FOR_EACH (Statement, statement, plan->jammed) {
        if (is_sum_loop(plan, statement))
            find_sums(plan, statement, NULL);
    }
    plan->jammed = with_narrow_steps(plan, plan->jammed);
}
