#include "schedule/separable.h"

#include "schedule/halos.h"

bool is_nest(const Statement *loop, WindowLoops *nest)
{
    if (!loop->variable->loop->start || loop->body.count != 3 ||
        loop->body.items[1]->kind != STATEMENT_LOOP)
        return false;
    const Statement *const inner = loop->body.items[1];
    const Statement *const step = loop->body.items[2];
    const Value *const folded = step->value->operands[1];
    if (inner->body.count != 1 || inner->variable->loop->fold != loop->variable->loop->fold ||
        folded->kind != VALUE_VARIABLE || folded->variable != loop->body.items[0]->variable)
        return false;
    *nest = (WindowLoops){inner, step, inner->body.items[0]->value->operands[1]};
    return true;
}

typedef struct Inspector {
    Arena *arena;
    const StagePlan *plan;
    const Variable *counters[RANK];
    bool is_shared;
} Inspector;

static bool inspect(void *context, const Value *value);

static void inspect_read(Inspector *inspector, const Value *read)
{
    FOR_EACH_DIMENSION (d) {
        const Sum offset = read->access->indices[d].offset;
        bool is_shifted = false;
        for (const Term *term = offset.terms; term && term < offset.terms + offset.count; term++) {
            if (term->factor == 1 && is_counter(term->value) &&
                term->value->variable == inspector->counters[d])
                is_shifted = true;
            else
                walk_value(term->value, inspect, inspector);
        }
        inspector->is_shared &= is_shifted;
    }
}

static bool inspect(void *context, const Value *value)
{
    Inspector *const inspector = context;
    const StagePlan *const plan = inspector->plan;
    if (value->kind == VALUE_READ && tile_for(inspector->arena, plan, value)) {
        inspect_read(inspector, value);
        return false;
    }
    if (value->kind == VALUE_VARIABLE)
        inspector->is_shared &=
            !is_counter(value) && plan->facts[value->variable->number].is_uniform;
    else if (value->kind == VALUE_READ) /* from a table, whose indices are inspected next */
        inspector->is_shared &= !is_own_element(value->access, plan->stage->domain);
    else if (!value->operands[0])
        inspector->is_shared &=
            value->kind != VALUE_RESULT && !value->varies_along[ROWS] && !value->varies_along[COLS];
    return inspector->is_shared;
}

bool is_separable(Arena *arena, const StagePlan *plan, const Statement *loop, bool is_fast,
                  Separable *window)
{
    if (!is_nest(loop, &window->nest) || loop->variable->loop->fold == FOLD_PROD)
        return false;
    const Statement *const inner = window->nest.inner;
    window->keeps_order =
        is_real(window->nest.term->type) && loop->variable->loop->fold == FOLD_SUM && !is_fast;
    for (Dimension outer = ROWS; outer <= (window->keeps_order ? ROWS : COLS); outer++) {
        window->loops[outer] = loop;
        window->loops[outer == ROWS ? COLS : ROWS] = inner;
        Inspector inspector = {
            arena, plan, {window->loops[ROWS]->variable, window->loops[COLS]->variable}, true};
        walk_value(window->nest.term, inspect, &inspector);
        walk_value(inner->value, inspect, &inspector);
        walk_value(inner->last, inspect, &inspector);
        if (inspector.is_shared && plan->facts[inner->variable->number].is_uniform)
            return true;
    }
    return false;
}
