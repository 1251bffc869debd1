#include "schedule/chains.h"

#include "ir/uses.h"
#include "schedule/stage_plan.h"

enum { MOST_FOLLOWED_ACTIONS = 8 * MOST_LINKS };

/* What a routine's arrays and params stand for in the chain's own routine. */
typedef struct Callee {
    const Routine *routine;
    const Array *arrays[MOST_ARRAYS];
    bool varies[MOST_PARAMS];
} Callee;

typedef struct Linker {
    Chain chain;
    const Array *gathered[MOST_ARRAYS];
    const Array *varying_holders[MOST_FOLLOWED_ACTIONS];
    int gathered_count, holder_count, followed;
} Linker;

/* In these three, a NULL callee is the chain's own routine. */
static const Array *array_meant(const Callee *callee, const Array *array)
{
    const int place = callee ? place_of(callee->routine->arrays, declared_array(array)) : -1;
    return place < 0 ? declared_array(array) : callee->arrays[place];
}

static bool param_varies(const Linker *linker, const Callee *callee, const Param *param)
{
    for (int k = 0; callee && k < callee->routine->params.count; k++)
        if (callee->routine->params.items[k] == param)
            return callee->varies[k];
    return linker->chain.repeat && param == linker->chain.repeat->counter;
}

static bool value_varies(const Linker *linker, const Callee *callee, HostValue value)
{
    for (int k = 0; k < linker->holder_count; k++)
        if (linker->varying_holders[k] == value.holder)
            return true;
    const Param *const param = value.table ? value.table->param
                               : value.plain && value.plain->kind == VALUE_PARAM
                                   ? value.plain->param
                                   : NULL;
    return param && param_varies(linker, callee, param);
}

/* ---- Links ---- */

static int field_number(const Chain *chain, const Array *array)
{
    int number = chain->field_count - 1;
    while (number >= 0 && chain->fields[number].array != array)
        number--;
    return number;
}

static bool same_edges(const Array *a, const Array *b)
{
    const Edge *const numbers[] = {innermost_number(a), innermost_number(b)};
    bool is_same = true;
    FOR_EACH_AXIS (d)
        is_same &= a->edges[d].border == b->edges[d].border;
    return is_same && (!numbers[0] || same_border_number(numbers[0], numbers[1]) || a == b);
}

/* Whether some cell reads the array beyond its own. A larger target has cells where it has none. */
static bool reads_rim(const Stencil *stencil, const Touch *touch)
{
    bool does = false;
    FOR_EACH_AXIS (d) {
        does |= touch->rims[d].low + touch->rims[d].high > 0;
        FOR_EACH (Touch, target, stencil->touches)
            does |= target->is_stored && split_size(size_in(target->array, d)).excess >
                                             split_size(size_in(touch->array, d)).excess;
    }
    return does && touch->is_read_near;
}

static bool add_to_field(Chain *chain, Link *link, const Touch *touch, int number)
{
    ChainField *const field = &chain->fields[number];
    const bool is_new = number == chain->field_count;
    chain->field_count += is_new;
    field->first_link = is_new ? chain->link_count : field->first_link;
    field->last_link = chain->link_count;
    field->is_loaded |= !field->is_changed && (touch->is_read_near || !touch->is_covered);
    field->has_corners |= touch->has_corners;
    bool suits = true;
    FOR_EACH_AXIS (d) {
        const int excess = split_size(size_in(touch->array, d)).excess;
        suits &= is_new || excess == field->excess[d];
        field->excess[d] = excess;
        field->rims[d] = (Rim){larger(field->rims[d].low, touch->rims[d].low),
                               larger(field->rims[d].high, touch->rims[d].high)};
    }
    if (!reads_rim(link->part->stencil, touch))
        return suits;
    link->rims_read |= set_of_field(number);
    field->bordered = field->bordered ? field->bordered : declared_array(touch->array);
    return suits && same_edges(field->bordered, declared_array(touch->array));
}

static bool add_operands(Linker *linker, const Callee *callee, Link *link)
{
    Chain *const chain = &linker->chain;
    const int known_fields = chain->field_count;
    bool suits = true, is_on_grid = !known_fields;
    for (int k = 0; suits && k < link->part->arrays.count; k++) {
        const Touch *const touch = touch_of(link->part->stencil, link->part->arrays.items[k]);
        const Array *const array = array_meant(callee, link->part->arrays.items[k]);
        link->fields[k] = -1;
        if (touch && touch->is_gathered && (suits = linker->gathered_count < MOST_ARRAYS))
            linker->gathered[linker->gathered_count++] = array;
        if (!touch || !(touch->is_read_near || touch->is_stored))
            continue;
        int number = field_number(chain, array);
        is_on_grid |=
            (number >= 0 && number < known_fields) ||
            (known_fields && are_one_grid(domain_of(array), domain_of(chain->fields[0].array)));
        if (number < 0 && (number = chain->field_count) == MOST_FIELDS)
            return false;
        chain->fields[number].array = array;
        link->fields[k] = (int8_t)number;
        suits &= add_to_field(chain, link, touch, number);
    }
    return suits && is_on_grid;
}

static bool add_link(Linker *linker, const Callee *callee, const Program *part)
{
    Chain *const chain = &linker->chain;
    if (!part->stencil || chain->link_count == MOST_LINKS)
        return false;
    Link *const link = &chain->links[chain->link_count];
    link->part = part;
    if (!add_operands(linker, callee, link))
        return false;
    for (int k = 0; k < part->arrays.count; k++)
        if (touch_at(link, k) && touch_at(link, k)->is_stored)
            chain->fields[link->fields[k]].is_changed = true;
    FOR_EACH (const Param, param, part->params) {
        if (!param_varies(linker, callee, param))
            continue;
        if (param->table || chain->varying_count == MOST_VARYING)
            return false;
        chain->varying[chain->varying_count++] = (VaryingParam){chain->link_count, param};
    }
    chain->link_count++;
    for (int k = 0; k < linker->gathered_count; k++) {
        const int number = field_number(chain, linker->gathered[k]);
        if (number >= 0 && chain->fields[number].is_changed)
            return false;
    }
    return true;
}

static bool follow(Linker *linker, const Callee *callee, const Action *action)
{
    if (++linker->followed > MOST_FOLLOWED_ACTIONS)
        return false;
    if (action->kind == ACTION_PART && runs_on_host(action->part)) {
        bool varies = false;
        FOR_EACH (const Param, param, action->part->params)
            varies |= param_varies(linker, callee, param);
        if (varies)
            linker->varying_holders[linker->holder_count++] =
                action->part->targets.items[0]->access->array;
        return true;
    }
    if (action->kind != ACTION_CALL)
        return action->kind == ACTION_PART && add_link(linker, callee, action->part);
    Callee inner = {.routine = action->callee};
    for (int k = 0; k < action->callee->arrays.count; k++)
        inner.arrays[k] = array_meant(callee, action->arrays[k]);
    bool suits = true;
    for (int k = 0; k < action->callee->params.count; k++) {
        suits &= !comes_from_arrays(action->arguments[k]);
        inner.varies[k] = value_varies(linker, callee, action->arguments[k]);
    }
    FOR_EACH (Action, own, action->callee->actions)
        suits = suits && follow(linker, &inner, own);
    return suits;
}

/* ---- What only the whole chain shows ---- */

static bool is_read_by(const Action *action, const Array *array)
{
    for (int k = 0; action->callee && k < action->callee->arrays.count; k++)
        if (action->arrays[k] == array &&
            (action->callee->usages[k].reads_held || !action->callee->usages[k].is_covered))
            return true;
    for (OrderRole role = ORDER_KEYS; action->ordering && role < ORDER_ROLES; role++)
        if (action->ordering->arrays[role] == array)
            return true;
    for (int k = 0; action->part && k < action->part->arrays.count; k++)
        if (declared_array(action->part->arrays.items[k]) == array)
            return true;
    return false;
}

/* By any of the actions but the `count` from `first` on. */
static bool is_read_elsewhere(Actions actions, const Array *array, const Action *first, int count)
{
    for (int k = 0; k < actions.count; k++) {
        const Action *const action = actions.items[k];
        if (action == first)
            k += count - 1;
        else if (is_read_by(action, array) ||
                 is_read_elsewhere(action->body, array, first, count) ||
                 is_read_elsewhere(action->otherwise, array, first, count))
            return true;
    }
    return false;
}

static void find_stored_fields(Chain *chain, const Routine *routine, const Action *first)
{
    for (ChainField *field = chain->fields; field < chain->fields + chain->field_count; field++) {
        const bool is_callers = routine->is_called && place_of(routine->arrays, field->array) >= 0;
        field->is_stored =
            field->is_changed &&
            (!field->array->is_temporary || field->is_loaded || is_callers ||
             is_read_elsewhere(routine->actions, field->array, first, chain->action_count));
    }
}

/* A tile goes around the ends of an axis for all fields, or for none. */
static bool settle_axis(Chain *chain, Dimension d)
{
    chain->excess[d] = chain->fields[0].excess[d];
    FOR_EACH_FIELD (field, chain)
        chain->excess[d] = larger(chain->excess[d], field->excess[d]);
    bool has_ends = false;
    FOR_EACH_FIELD (field, chain) {
        const bool wraps = border_of(chain, field, d) == BORDER_WRAP;
        chain->wraps[d] |= wraps;
        has_ends |= shortfall_of(chain, field, d) > 0 ||
                    (!wraps && field->rims[d].low + field->rims[d].high > 0);
    }
    return !(chain->wraps[d] && has_ends);
}

static Rim hull_of_rims(Rim a, Rim b)
{
    return (Rim){larger(a.low, b.low), larger(a.high, b.high)};
}

static void find_spoiled(Chain *chain, Dimension d)
{
    Rim spoiled[MOST_FIELDS] = {0};
    FOR_EACH_LINK (link, chain) {
        Rim own = {0};
        for (int k = 0; k < link->part->arrays.count; k++) {
            const Touch *const touch = touch_at(link, k);
            if (touch && (touch->is_read_near || !touch->is_covered))
                own = hull_of_rims(own, (Rim){spoiled[link->fields[k]].low + touch->rims[d].low,
                                              spoiled[link->fields[k]].high + touch->rims[d].high});
        }
        for (int k = 0; k < link->part->arrays.count; k++)
            if (touch_at(link, k) && touch_at(link, k)->is_stored)
                spoiled[link->fields[k]] = own;
        chain->spoiled[d] = hull_of_rims(chain->spoiled[d], own);
    }
}

static void place_exchanges(Chain *chain)
{
    for (int k = 0; chain->repeat && k < chain->field_count; k++)
        if (chain->fields[k].bordered && !chain->fields[k].is_changed)
            chain->exchanged_once |= set_of_field(k);
    FieldSet filled = chain->exchanged_once;
    for (Link *link = chain->links; link < chain->links + chain->link_count; link++) {
        link->exchanged = link->rims_read & ~filled;
        filled |= link->rims_read;
        for (int k = 0; k < link->part->arrays.count; k++)
            if (touch_at(link, k) && touch_at(link, k)->is_stored)
                filled &= ~set_of_field(link->fields[k]);
    }
}

static bool finish(Chain *chain, const Routine *routine, const Action *first)
{
    if (chain->link_count < (chain->repeat ? 1 : 2))
        return false;
    find_stored_fields(chain, routine, first);
    bool suits = true;
    FOR_EACH_AXIS (d) {
        suits &= settle_axis(chain, d);
        find_spoiled(chain, d);
    }
    place_exchanges(chain);
    return suits && choose_brick(chain);
}

/* ---- The search ---- */

/* Gives the first of the actions the longest chain that starts there, if any. That of a repeat must
 * have them all. */
static const Chain *find_chain(Arena *arena, const Routine *routine, Action *const *actions,
                               int count, const Action *repeat)
{
    Linker linker = {.chain.repeat = repeat};
    Chain *best = NULL;
    for (int k = 0; k < count && follow(&linker, NULL, actions[k]); k++) {
        Chain chain = linker.chain;
        chain.action_count = k + 1;
        const bool is_longer =
            repeat ? k == count - 1 : !best || chain.link_count > best->link_count;
        if (is_longer && finish(&chain, routine, actions[0]))
            *(best = best ? best : NEW(arena, Chain)) = chain;
    }
    for (int k = 0; best && k < best->link_count; k++)
        best->links[k].part->stencil->is_linked = true;
    return best ? (actions[0]->chain = best) : NULL;
}

static void find_chains_in(Arena *arena, const Routine *routine, Actions actions)
{
    for (int k = 0; k < actions.count; k++) {
        Action *const action = actions.items[k];
        if (action->kind != ACTION_REPEAT ||
            !find_chain(arena, routine, action->body.items, action->body.count, action))
            find_chains_in(arena, routine, action->body);
        find_chains_in(arena, routine, action->otherwise);
        const Chain *const chain =
            find_chain(arena, routine, actions.items + k, actions.count - k, NULL);
        k += chain ? chain->action_count - 1 : 0;
    }
}

void find_chains(Arena *arena, Routine *routine)
{
    find_chains_in(arena, routine, routine->actions);
}
