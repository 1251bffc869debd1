#include "schedule/buffered.h"

#include "ir/walks.h"

static bool stores_inside(Block block)
{
    FOR_EACH (Statement, statement, block) {
        if (statement->kind >= STATEMENT_AT || stores_inside(statement->body) ||
            stores_inside(statement->otherwise))
            return true;
    }
    return false;
}

/* As `y[token][j] += x` does. The runtime then adds a line at a time. */
static bool adds_rows(const Statement *at, Domain domain)
{
    const Array *const array = at->target->access->array;
    const Statement *const store = at->body.count == 1 ? at->body.items[0] : NULL;
    return has_totals(at->target) && array->channels == 1 && array->cols == domain.cols &&
           !is_one(domain.cols) && !is_jagged(domain) && !at->plane && !array->sheet_of &&
           is_axis(at->last, COLS) && at->value->type == &types[TYPE_INT64] &&
           !at->value->varies_along[COLS] && store && store->kind == STATEMENT_STORE &&
           store->value->type == &types[TYPE_FLOAT32];
}

static bool converts_half(const void *context, const Value *value)
{
    (void)context;
    return value->kind == VALUE_CONVERT && value->type == &types[TYPE_FLOAT32] &&
           value->operands[0]->type == &types[TYPE_FLOAT16];
}

/* A choice that is the same for all of a row's elements keeps gcc from vectorising it. */
static bool is_planes_border(const void *context, const Value *value)
{
    (void)context;
    return value->is_planes_border;
}

/* Whether it is a read that finds its plane through the border, or else has the stage's own. */
static bool minds_planes(const Value *value, Domain domain)
{
    if (value->kind != VALUE_READ)
        return false;
    const Access *const access = value->access;
    const Index *const index = &access->indices[PLANES];
    return value->operands[PLANES] ||
           (!access->array->sheet_of && access->array->planes == domain.planes &&
            is_bare_axis(index) && index->axis == PLANES);
}

/* A fetch applies the planes' border itself, and takes any plane of an array in a run's lines. */
static const Value *without_sheets(const StagePlan *plan, const Value *value)
{
    const Program *const program = plan->program;
    Arena *const arena = program->arena;
    if (!value)
        return NULL;
    const Value *operands[MOST_OPERANDS];
    for (int k = 0; k < MOST_OPERANDS; k++)
        operands[k] = without_sheets(plan, value->operands[k]);
    if (value->is_planes_border && minds_planes(operands[1], plan->stage->domain))
        return operands[1];
    FOR_EACH (Sheet, sheet, program->sheets) {
        if (value->kind != VALUE_READ || value->access->array != &sheet->array ||
            is_lengths(sheet->array.sheet_of->rows))
            continue;
        operands[PLANES] = sheet->index;
        Value *const read = with_other_operands(arena, value, operands);
        read->access = memcpy(NEW(arena, Access), value->access, sizeof(Access));
        read->access->array = sheet->array.sheet_of;
        read->access->crosses_planes = true;
        return read;
    }
    return with_operands(arena, value, operands);
}

static Block block_without_sheets(const StagePlan *plan, Block block)
{
    Block result = {0};
    FOR_EACH (Statement, statement, block) {
        Statement *const own = add_statement(plan->program->arena, &result, *statement);
        own->value = without_sheets(plan, own->value);
        own->last = without_sheets(plan, own->last);
        own->body = block_without_sheets(plan, own->body);
        own->otherwise = block_without_sheets(plan, own->otherwise);
    }
    return result;
}

static bool has_input(const StagePlan *plan, InputKind kind, Dimension dimension)
{
    bool has = false;
    FOR_EACH (Input, input, plan->inputs)
        has |= input->kind == kind && input->dimension == dimension;
    return has;
}

/* Row by row, windows are read in place, which is better unless they have halves or the planes'
 * border. A flat stage has long rows already, unless its planes are apart. Jagged rows share no
 * columns. */
StagePlan *plan_buffered_stage(const StagePlan *by_rows)
{
    const Stage *const stage = by_rows->stage;
    const bool has_halves = any_in_block(stage->body, converts_half, NULL);
    bool may = by_rows->program->op->along == ALONG_NOTHING && !stage->scans.count &&
               !(is_jagged(stage->domain) && has_input(by_rows, INPUT_AXIS, COLS)) &&
               ((!by_rows->has_patch && !by_rows->tiles.count) || has_halves ||
                any_in_block(stage->body, is_planes_border, NULL));
    bool gains = !by_rows->is_flat || has_halves || has_input(by_rows, INPUT_SINGLE, 0) ||
                 (stage->is_planar && !by_rows->program->joins_planes);
    FOR_EACH (const Target, target, stage->targets)
        may &= target->kind == TARGET_ORDINARY ? !scatters(target) : target->kind == TARGET_INDEXED;
    FOR_EACH (Statement, statement, stage->body) {
        may &= statement->kind == STATEMENT_AT
                   ? adds_rows(statement, stage->domain)
                   : !stores_inside(statement->body) && !stores_inside(statement->otherwise);
        gains |= statement->kind == STATEMENT_LOOP && !statement->variable->loop->is_unrolled &&
                 !is_cut_short(statement);
    }
    return may && gains ? plan_buffered_body(by_rows, block_without_sheets(by_rows, stage->body))
                        : NULL;
}
