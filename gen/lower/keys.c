/* Gives a part that stores a selection's keys a form in which the selection computes them. */
#include "ir/walks.h"
#include "lower/forms.h"
#include "lower/passes.h"

enum { MOST_KEY_COST = 120 }; /* beyond it, a pass to store them counts for little */

static bool note_plane(void *domain, const Value *value)
{
    if (value->kind != VALUE_READ)
        return true;
    value->access->is_inside = is_own_element(value->access, *(const Domain *)domain);
    find_plane_for_each_read(value, *(const Domain *)domain);
    return true;
}

void find_key_form(Program *program)
{
    bool may = program->feeds_selection && !program->reductions.count && !is_shared_form(program);
    FOR_EACH (const Array, array, program->arrays)
        may &= is_rectangular(domain_of(array));
    Program *const copy = may ? expanded_copy(program, MOST_KEY_COST) : NULL;
    if (!copy)
        return;
    Domain domain = program->targets.items[0]->domain;
    copy->body = needed_part(copy, copy->body, NULL, NULL, NULL);
    walk_block(copy->body, note_plane, &domain);
    program->key_form = copy;
}
