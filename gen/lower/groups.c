#include "lower/groups.h"

#include "ir/ranges.h"
#include "ir/walks.h"
#include "lower/rewriting.h"

enum {
    SMALLEST_GROUP = 3,
    MOST_REGROUPED_NODES = 512,
    MOST_GROUP_SIZES = 8 /* as in the runtime's call/tables.h */
};

typedef struct Regrouper {
    Arena *arena;
    Dimension axis;
    const Value *size; /* is at least 1, and cuts the axis as the first divisor does */
    int nodes_left;
} Regrouper;

/* What the value divides the axis by, or NULL. */
static const Value *divisor_in(Arena *arena, const Value *value, Dimension axis)
{
    if (value->kind != VALUE_OPERATOR || !value->operands[1] ||
        !is_axis(behind_variables(value->operands[0]), axis))
        return NULL;
    const Value *const by = value->operands[1];
    if (value->op->id == OP_SHR && by->kind == VALUE_CONSTANT && by->range.low >= 0 &&
        by->range.low < 60)
        return make_int64(arena, (Wide)1 << by->range.low);
    return value->op->id == OP_DIV ? on_host(arena, by) : NULL;
}

/* An axis is below LARGEST_SIZE, so any greater divisor has the same quotients as that. */
static const Value *size_for(Arena *arena, const Value *divisor)
{
    if (divisor->range.low < -LARGEST_SIZE)
        divisor = make_call(arena, "max", divisor, make_int64(arena, -LARGEST_SIZE));
    if (divisor->range.low < 0)
        divisor = make_call(arena, "abs", divisor, NULL);
    return divisor->range.low < 1 ? make_call(arena, "max", divisor, make_int64(arena, 1))
                                  : divisor;
}

static const Value *as_group_number(Regrouper *regrouper, const Value *divisor)
{
    Arena *const arena = regrouper->arena;
    if (!regrouper->size)
        regrouper->size = size_for(arena, divisor);
    const Value *const group = make_axis(arena, regrouper->axis);
    if (same_value(divisor, regrouper->size))
        return group;
    return same_value(size_for(arena, divisor), regrouper->size)
               ? make_binary(arena, OP_MUL, make_call(arena, "sign", divisor, NULL), group)
               : NULL;
}

/* NULL if it needs the axis in any other way. */
static const Value *regrouped(Regrouper *regrouper, const Value *value)
{
    if (!value->varies_along[regrouper->axis])
        return value;
    const Value *const divisor = divisor_in(regrouper->arena, value, regrouper->axis);
    if (divisor)
        return as_group_number(regrouper, divisor);
    if (--regrouper->nodes_left < 0 || runs_along_domain(value))
        return NULL;
    if (is_named_value(value))
        return regrouped(regrouper, value->variable->value);
    const Value *operands[MOST_OPERANDS] = {0};
    for (int k = 0; k < MOST_OPERANDS && value->operands[k]; k++)
        if (!(operands[k] = regrouped(regrouper, value->operands[k])))
            return NULL;
    return operands[0] ? remade(regrouper->arena, value, operands) : NULL;
}

/* NULL if the program has too many. */
static const Size *size_of_groups(Groupings *known, const Size *whole, const Value *size)
{
    Program *const program = known->program;
    Arena *const arena = program->arena;
    FOR_EACH (const Size, groups, known->sizes) {
        if (groups->left == whole && same_value(program->group_sizes.items[groups->value], size))
            return groups;
    }
    if (known->sizes.count == MOST_GROUP_SIZES)
        return NULL;
    Size *const groups = NEW(arena, Size);
    *groups = (Size){SIZE_GROUPS, format(arena, "groups of %s", whole->text),
                     .value = known->sizes.count, .left = whole};
    PUSH(arena, known->sizes, groups);
    PUSH(arena, program->group_sizes, size);
    return groups;
}

bool find_groups(Groupings *known, const Value *value, Dimension axis, const Size *whole,
                 Grouping *found)
{
    Arena *const arena = known->program->arena;
    Regrouper regrouper = {arena, axis, .nodes_left = MOST_REGROUPED_NODES};
    found->value = regrouped(&regrouper, value);
    if (!found->value || !regrouper.size || regrouper.size->range.high < SMALLEST_GROUP)
        return false;
    found->group_of = make_binary(arena, OP_DIV, make_axis(arena, axis), regrouper.size);
    found->groups = size_of_groups(known, whole, regrouper.size);
    return found->groups != NULL;
}
