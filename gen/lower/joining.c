/* Finds the ops for which it makes no difference where one plane ends and the next begins. Where
 * their planes lie one after the other, the runtime takes them as one, however small they are. */
#include "ir/walks.h"
#include "lower/passes.h"

typedef struct Joiner {
    const Size *planes, *rows;
    bool is_possible;
} Joiner;

static bool is_joined(const Joiner *joiner, Domain domain)
{
    return domain.planes == joiner->planes && domain.rows == joiner->rows;
}

static bool note_value(void *context, const Value *value)
{
    Joiner *const joiner = context;
    if (value->kind == VALUE_READ && has_planes(domain_of(value->access->array))) {
        const Index *const row = &value->access->indices[ROWS];
        joiner->is_possible &=
            !value->access->crosses_planes && is_bare_axis(row) && row->axis == ROWS;
        walk_value(value->operands[COLS], note_value, joiner);
        return false;
    }
    if (value->kind == VALUE_AXIS)
        joiner->is_possible &= value->dimension == COLS;
    if (value->kind == VALUE_SIZE && has_planes(domain_of(value->array)))
        joiner->is_possible &= value->dimension == COLS;
    return true;
}

static void note_stage(Joiner *joiner, const Stage *stage)
{
    const Scope grouping = grouping_of(stage);
    joiner->is_possible &= stage->is_planar == is_joined(joiner, stage->domain) &&
                           grouping != SCOPE_EACH_COLUMN && grouping != SCOPE_EACH_PLANE;
    FOR_EACH (const Target, target, stage->targets)
        joiner->is_possible &= !has_planes(domain_of(target->access->array)) || !scatters(target);
    walk_block(stage->body, note_value, joiner);
}

void join_planes(Program *program)
{
    const Along along = program->op->along;
    Joiner joiner = {.is_possible = !program->sheets.count && !program->op->filters &&
                                    !program->shared &&
                                    (along == ALONG_NOTHING || dimension_of(along) == COLS)};
    FOR_EACH (const Array, array, program->arrays) {
        if (!has_planes(domain_of(array)))
            continue;
        joiner.planes = joiner.planes ? joiner.planes : array->planes;
        joiner.rows = joiner.rows ? joiner.rows : array->rows;
        joiner.is_possible &= is_joined(&joiner, domain_of(array)) && !is_one(array->rows);
    }
    for (int k = 0; joiner.planes && k < program->stages.count; k++)
        note_stage(&joiner, program->stages.items[k]);
    program->joins_planes = joiner.planes && joiner.is_possible;
}
