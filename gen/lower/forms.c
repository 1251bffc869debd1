/* The start of a part's other forms, such as its nest or its stencil. */
#include "lower/forms.h"
#include "lower/copying.h"
#include "lower/loops.h"
#include "lower/passes.h"

static const Value *with_own_result(Copier *copier, const Value *value)
{
    if (value->kind != VALUE_RESULT)
        return NULL;
    Value *const own = copy_value(copier->program->arena, value);
    own->reduction = copier->program->reductions.items[value->reduction->number];
    return own;
}

/* With reductions of its own, since later passes change those. */
static Program *copy_of(const Program *program)
{
    Program *const copy = memcpy(NEW(program->arena, Program), program, sizeof *program);
    forget_statements(copy);
    copy->reductions.items = NULL;
    copy->reductions.count = 0;
    FOR_EACH (Reduction, reduction, program->reductions)
        PUSH(copy->arena, copy->reductions,
             memcpy(NEW(copy->arena, Reduction), reduction, sizeof *reduction));
    Copier copier = new_copier(copy, program);
    copier.own_value = with_own_result;
    copy_block(&copier, &copy->body, program->body);
    FOR_EACH (Statement, feed, copy->body) {
        if (feed->kind == STATEMENT_FEED)
            feed->reduction = copy->reductions.items[feed->reduction->number];
    }
    return copy;
}

/* It stops counting above `most`. */
static int cost_of_body(Program *program, int most)
{
    estimate_costs(program);
    int cost = 0;
    FOR_EACH (Statement, statement, program->body)
        cost += cost <= most ? statement->cost : 0;
    return cost;
}

Program *expanded_copy(const Program *program, int most_cost)
{
    Program *const expanded = copy_of(program);
    if (cost_of_body(expanded, most_cost) > most_cost)
        return NULL;
    expanded->body = with_loops_expanded(expanded, expanded->body);
    Program *const copy = copy_of(expanded); /* in which channels no longer share their loops */
    normalise_indices(copy);
    simplify(copy);
    share_reciprocals(copy);
    name_inverses(copy);
    find_plain_products(copy);
    return copy;
}

void find_plane_for_each_read(const Value *read, Domain domain)
{
    if (!read->operands[PLANES])
        return;
    read->access->has_its_plane = is_own_along(read->access, domain, PLANES);
    read->access->crosses_planes = true;
}
