/* Gives a recurrence that goes by slices its strands. */
#include "ir/strands.h"
#include "ir/routine.h"
#include "ir/walks.h"
#include "lower/forms.h"
#include "lower/passes.h"

enum { MOST_STRAND_COST = 1500 };

static bool is_target(const Program *program, const Array *array)
{
    FOR_EACH (const Target, target, program->targets) {
        if (whole_array(target->access->array) == array)
            return true;
    }
    return false;
}

static bool is_at_slice(const Program *program, const Value *read)
{
    const Value *const index = read->operands[program->sliced];
    return index && behind_variables(index)->kind == VALUE_PARAM &&
           behind_variables(index)->param == program->slice &&
           size_in(read->access->array, program->sliced) ==
               size_in(whole_array(program->targets.items[0]->access->array), program->sliced);
}

static bool note_read(void *context, const Value *read)
{
    Strands *const strands = context;
    const Program *const program = strands->program;
    if (read->kind != VALUE_READ)
        return true;
    const Array *const array = read->access->array;
    bool has_all = true, has_numbers = true;
    unsigned others = 0;
    FOR_EACH_AXIS (d) {
        const bool is_own_here =
            d == program->sliced
                ? is_at_slice(program, read) || (d == PLANES && !read->operands[d])
                : !read->operands[d] || is_own_along(read->access, strands->domain, d);
        others |= (unsigned)!is_own_here << d;
        has_numbers &= is_own_here || array->edges[d].border == BORDER_NUMBER;
        has_all &= d == program->sliced ? !is_one(size_in(array, d))
                                        : size_in(array, d) == size_along(strands->domain, d);
        if (d != program->sliced && !is_own_here && is_target(program, array))
            strands->within |= 1U << d;
    }
    const bool is_own = !others;
    find_plane_for_each_read(read, strands->domain);
    read->access->has_its_plane |= is_own && read->operands[PLANES];
    read->access->is_inside = is_own;
    read->access->tested = has_numbers ? others : 0;
    if (is_own && has_all)
        add_once(program->arena, &strands->fetched, array);
    return true;
}

static bool note_kept(void *context, const Value *read)
{
    Strands *const strands = context;
    const Program *const program = strands->program;
    const Index *const index =
        read->kind == VALUE_READ ? &read->access->indices[program->sliced] : NULL;
    if (!index || !(read->access->tested >> program->sliced & 1) || index->scale ||
        index->divisor != 1 || index->modulus || index->offset.count != 1 ||
        index->offset.constant != (program->slices_go_backward ? 1 : -1))
        return true;
    const Term term = index->offset.terms[0];
    const Value *const slice = behind_variables(term.value);
    FOR_EACH (const Target, target, program->targets)
        read->access->is_kept |= whole_array(target->access->array) == read->access->array &&
                                 same_domain(target->domain, strands->domain) && term.factor == 1 &&
                                 slice->kind == VALUE_PARAM && slice->param == program->slice;
    if (read->access->is_kept)
        add_once(program->arena, &strands->kept, read->access->array);
    return true;
}

/* Whether it has each element of a slice, or else one for each strand. */
static bool suits(const Strands *strands, Domain domain)
{
    bool is_one_for_each = true;
    FOR_EACH_AXIS (d)
        is_one_for_each &= runs_along(strands->within, d)
                               ? is_one(size_along(domain, d))
                               : size_along(domain, d) == size_along(strands->domain, d);
    return is_one_for_each || same_domain(domain, strands->domain);
}

static bool stores_own_elements(const Program *program, const Target *target)
{
    bool does = target->kind == TARGET_ORDINARY;
    FOR_EACH_AXIS (d)
        does &= d == program->sliced ||
                size_in(target->access->array, d) == size_along(target->domain, d);
    return does;
}

static Domain widest_of(Domain a, Domain b)
{
    return (Domain){is_one(a.rows) ? b.rows : a.rows, is_one(a.cols) ? b.cols : a.cols,
                    is_one(a.planes) ? b.planes : a.planes};
}

void find_strands(Program *program)
{
    bool may = program->is_whole_slice && program->targets.count && !program->temporaries.count;
    FOR_EACH (const Array, array, program->arrays)
        may &= is_rectangular(domain_of(array));
    Program *const copy = may ? expanded_copy(program, MOST_STRAND_COST) : NULL;
    if (!copy)
        return;
    Strands *const strands = NEW(program->arena, Strands);
    *strands = (Strands){copy, .domain = copy->targets.items[0]->domain};
    FOR_EACH (const Target, target, copy->targets)
        strands->domain = widest_of(strands->domain, target->domain);
    FOR_EACH (Reduction, reduction, copy->reductions) {
        strands->domain = widest_of(strands->domain, reduction->domain);
        strands->within |= reduction->scope & ~(1U << program->sliced);
    }
    copy->body = needed_part(copy, copy->body, NULL, NULL, NULL);
    walk_block(copy->body, note_read, strands);
    walk_block(copy->body, note_kept, strands);
    FOR_EACH (const Target, target, copy->targets)
        may &= stores_own_elements(copy, target) && suits(strands, target->domain);
    FOR_EACH (Reduction, reduction, copy->reductions) {
        may &= !reduction->is_scan && same_domain(reduction->domain, strands->domain);
        FOR_EACH_AXIS (d)
            may &= runs_along(reduction->scope, d) || !runs_along(strands->within, d) ||
                   is_one(size_along(strands->domain, d));
    }
    if (!may)
        return;
    cut_into_stages(copy);
    program->strands = copy->strands = strands;
}
