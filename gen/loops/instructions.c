#include "loops/instructions.h"

#include "ir/ranges.h"
#include "ir/walks.h"
#include "schedule/halos.h"

Wide shift_into_int32(const Value *index)
{
    const Range range = index->range;
    return range.high > INT32_MAX  ? range.high - INT32_MAX
           : range.low < INT32_MIN ? range.low - INT32_MIN
                                   : 0;
}

static bool is_near_int32(const Value *index)
{
    const Wide shift = shift_into_int32(index);
    return index->range.high - index->range.low <= UINT32_MAX && shift >= INT16_MIN &&
           shift <= INT16_MAX;
}

Addressing addressing_of(const StagePlan *plan, const Value *read)
{
    if (stays_inside(read, plan->stage->domain))
        return ADDRESS_INSIDE;
    const Array *const array = read->access->array;
    bool is_small = plan->device == ON_GPU && !is_jagged(domain_of(array)) &&
                    (array->edges[ROWS].border >= BORDER_NUMBER) ==
                        (array->edges[COLS].border >= BORDER_NUMBER);
    FOR_EACH_DIMENSION (d)
        is_small &= is_near_int32(read->operands[d]);
    return is_small ? ADDRESS_BY_INT32 : ADDRESS_ANYWHERE;
}

bool tests_in_int32(const Statement *at, Dimension dimension)
{
    const Value *const index = dimension == ROWS ? at->value : at->last;
    return fits_type(index->range, &types[TYPE_INT32]) &&
           !is_lengths(size_in(at->target->access->array, dimension));
}

bool needs_test(const Statement *at, Dimension dimension)
{
    const Array *const array = at->target->access->array;
    const Size *const size = size_in(array, dimension);
    const Value *const index = dimension == ROWS ? at->value : at->last;
    /* A plane that is outside has no rows. */
    if (dimension == ROWS && at->plane && !is_within_fixed_size(at->plane, array->planes))
        return true;
    if (index->kind == VALUE_AXIS)
        return size != size_along(at->target->domain, index->dimension) || is_lengths(size);
    return !is_within_fixed_size(index, size);
}

bool reads_in_words(const StagePlan *plan, const Input *tile)
{
    return tile->array->type->bytes < 4 && !reads_singly(plan);
}

static bool may_add_in_64_bits(const Program *program)
{
    bool may = false;
    FOR_EACH (Reduction, reduction, program->reductions)
        may |= reduction->fold <= FOLD_MEAN && !is_real(reduction->term_type);
    for (int k = 0; !may && k < program->variables.count; k++) {
        const Variable *const variable = program->variables.items[k];
        may = variable->role == ROLE_STATE && variable->type == &types[TYPE_INT64];
    }
    return may;
}

bool hides_product(const StagePlan *plan, const Value *operation)
{
    bool are_bytes = operation->op->id == OP_MUL && operation->type->bytes <= 8, has_sign = false;
    FOR_EACH_OPERAND (factor, operation) {
        are_bytes &= fits_type(factor->range, &types[TYPE_INT8]);
        has_sign |=
            factor->range.low < 0 && (factor->varies_along[ROWS] || factor->varies_along[COLS]);
    }
    return plan->device == ON_GPU && are_bytes && has_sign &&
           (operation->type->bytes == 8 || may_add_in_64_bits(plan->program));
}

bool is_kept_whole(const StagePlan *plan, const Statement *let)
{
    const Value *const value = let->value;
    return let->variable->role == ROLE_LOCAL && plan->device == ON_GPU &&
           (plan->has_patch || plan->tiles.count) && value->type == &types[TYPE_INT32] &&
           value->kind == VALUE_OPERATOR && value->op->precedence == PRECEDENCE_SUM &&
           has_kind(value, VALUE_READ);
}

const Type *type_of_call(const StagePlan *plan, const Value *call)
{
    static const TypeId narrow[] = {TYPE_UINT8, TYPE_INT8, TYPE_UINT16, TYPE_INT16};
    const Value *const *const operands = call->operands;
    const bool may_narrow = plan->device == ON_CPU && operands[0]->type == &types[TYPE_INT32] &&
                            is_one_of(call->function->name, "min max");
    for (int k = 0; may_narrow && k < COUNT_OF(narrow); k++) {
        const Type *const type = &types[narrow[k]];
        if (fits_type(operands[0]->range, type) && fits_type(operands[1]->range, type))
            return type;
    }
    return operands[0]->type;
}

/* gcc warns if it is asked to unroll a loop that turns out to have one trip. */
bool asks_to_unroll(const StagePlan *plan, const Statement *loop)
{
    return loop->variable->loop->is_unrolled &&
           !(plan->device == ON_CPU && (plan->stands_by || has_jump(loop->body)));
}

/* Sums of float32 keep the digits that one long chain of additions would lose. */
const Type *running_type(const Reduction *scan)
{
    return scan->fold == FOLD_SUM && is_real(scan->term_type) ? &types[TYPE_FLOAT64]
                                                              : promoted(scan->term_type);
}

bool is_loaded_early(const StagePlan *plan, const Value *value)
{
    if (plan->device != ON_CPU || plan->stands_by)
        return false;
    if (value->kind == VALUE_READ)
        return takes_offsets(input_for(plan->program->arena, plan, value));
    return value->kind == VALUE_VARIABLE && value->variable->role == ROLE_BUFFER;
}
