#include "schedule/separable.h"

#include "ir/walks.h"
#include "schedule/halos.h"
#include "schedule/tuning.h"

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
    int direction;
    bool is_shared;
} Inspector;

static bool inspect(void *context, const Value *value);

static void inspect_read(Inspector *inspector, const Value *read)
{
    FOR_EACH_DIMENSION (d) {
        const Sum offset = read->access->indices[d].offset;
        bool is_shifted = false;
        for (const Term *term = offset.terms; term && term < offset.terms + offset.count; term++) {
            if (term->factor == inspector->direction && is_counter(term->value) &&
                term->value->variable == inspector->counters[d])
                is_shifted = true;
            else
                walk_value(term->value, inspect, inspector);
        }
        inspector->is_shared &= is_shifted || !inspector->counters[d];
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

static bool shares_terms(Arena *arena, const StagePlan *plan, const Separable *window)
{
    const Statement *const inner = window->nest.inner;
    Inspector inspector = {arena, plan, .direction = window->direction, .is_shared = true};
    FOR_EACH_DIMENSION (d)
        inspector.counters[d] = window->loops[d] ? window->loops[d]->variable : NULL;
    walk_value(window->nest.term, inspect, &inspector);
    walk_value(inner->value, inspect, &inspector);
    walk_value(inner->last, inspect, &inspector);
    return inspector.is_shared && plan->facts[inner->variable->number].is_uniform;
}

static bool is_long_line(const Statement *loop, WindowLoops *nest)
{
    const int64_t trips = constant_trips(loop);
    if (!loop->variable->loop->start || loop->body.count != 1 ||
        (trips && trips < LEAST_SEPARATED_LENGTH))
        return false;
    *nest = (WindowLoops){loop, loop->body.items[0], loop->body.items[0]->value->operands[1]};
    return true;
}

bool is_separable(Arena *arena, const StagePlan *plan, const Statement *loop, bool is_fast,
                  Separable *window)
{
    const bool is_lone = is_long_line(loop, &window->nest);
    if ((!is_lone && !is_nest(loop, &window->nest)) || loop->variable->loop->fold == FOLD_PROD)
        return false;
    window->keeps_order =
        is_real(window->nest.term->type) && loop->variable->loop->fold == FOLD_SUM && !is_fast;
    if (is_lone && (window->keeps_order || !plan->tiles.count))
        return false;
    for (Dimension outer = ROWS; outer <= (window->keeps_order ? ROWS : COLS); outer++) {
        window->loops[outer] = loop;
        window->loops[outer == ROWS ? COLS : ROWS] = is_lone ? NULL : window->nest.inner;
        for (window->direction = 1; window->direction >= (is_lone ? -1 : 1); window->direction -= 2)
            if (shares_terms(arena, plan, window))
                return true;
    }
    return false;
}
