/* What a stage reads, and the cheapest way to reach each of those things. */
#include <stdlib.h>

#include "emit/plan.h"

/* A patch lives in registers on a GPU, and near an edge on the CPU's stack. */
enum {
    LARGEST_PATCH_BYTES = 512,
    MOST_PATCH_SCALARS = 128,
    MOST_PATCH_ROWS = 17,
    MOST_PATCHES = 8,
    FARTHEST_OFFSET = 1 << 20
};

typedef struct Finder {
    Arena *arena;
    Stage *stage;
} Finder;

static Access broadcast_access(const Stage *stage, Domain shape)
{
    const bool has_rows = shape.rows == stage->domain.rows;
    const bool has_cols = shape.cols == stage->domain.cols;
    return has_rows                          ? has_cols ? ACCESS_ELEMENT : ACCESS_PER_ROW
           : has_cols && !is_one(shape.cols) ? ACCESS_PER_COLUMN
                                             : ACCESS_SINGLE;
}

static Access result_access(const Stage *stage, const Reduction *reduction)
{
    if (reduction->axis == AXIS_EACH_ROW && !is_one(reduction->domain.rows))
        return ACCESS_PER_ROW;
    return reduction->axis == AXIS_EACH_COLUMN && !is_one(reduction->domain.cols) &&
                   !is_one(stage->domain.cols)
               ? ACCESS_PER_COLUMN
               : ACCESS_SINGLE;
}

/* Made of constants and the counters of unrolled loops, so a constant once those are unrolled. */
static bool is_compile_time(const Value *value)
{
    if (value->kind == VALUE_OPERATOR)
        return is_compile_time(value->operands[0]) &&
               (!value->operands[1] || is_compile_time(value->operands[1]));
    return value->kind == VALUE_CONSTANT ||
           (value->kind == VALUE_COUNTER && value->loop->is_unrolled);
}

/* The offsets, if `index` is i (or j) plus something that is constant at compile time. */
static bool offsets_of(const Value *index, Dimension dimension, Range *offsets)
{
    if (index->kind == VALUE_INDEX) {
        *offsets = (Range){0, 0};
        return index->dimension == dimension;
    }
    if (index->kind != VALUE_OPERATOR || (index->op->id != OP_ADD && index->op->id != OP_SUB))
        return false;
    const int fixed = is_compile_time(index->operands[1]) ? 1 : 0;
    if ((fixed == 0 && (index->op->id == OP_SUB || !is_compile_time(index->operands[0]))) ||
        !offsets_of(index->operands[!fixed], dimension, offsets))
        return false;
    const Range step = index->operands[fixed]->range;
    *offsets = index->op->id == OP_ADD
                   ? (Range){offsets->low + step.low, offsets->high + step.high}
                   : (Range){offsets->low - step.high, offsets->high - step.low};
    return offsets->low >= -FARTHEST_OFFSET && offsets->high <= FARTHEST_OFFSET;
}

/* The patch that holds both `patch` (if any) and this read, unless it would be too large. */
static bool widen_patch(const Stage *stage, const Value *gather, const Input *patch, Reach *reach)
{
    const Array *const array = gather->array;
    if (is_lengths(array->cols) || is_lengths(stage->domain.cols))
        return false;
    int64_t scalars = array->channels;
    for (Dimension d = ROWS; d <= COLS; d++) {
        Range offsets;
        if (!offsets_of(gather->operands[d], d, &offsets))
            return false;
        reach[d] = (Reach){(int)offsets.low, (int)offsets.high};
        if (patch && patch->reach[d].low < reach[d].low)
            reach[d].low = patch->reach[d].low;
        if (patch && patch->reach[d].high > reach[d].high)
            reach[d].high = patch->reach[d].high;
        scalars *= reach[d].high - reach[d].low + 1;
    }
    return scalars <= MOST_PATCH_SCALARS && scalars * array->type->bytes <= LARGEST_PATCH_BYTES &&
           reach[ROWS].high - reach[ROWS].low < MOST_PATCH_ROWS;
}

/* The n of an index that is i (or j) divided by 2^n, or -1. */
static int shift_of(const Value *index, Dimension dimension)
{
    enum { LARGEST_SHIFT = 4 };
    const bool is_scaled = index->kind == VALUE_OPERATOR &&
                           (index->op->id == OP_DIV || index->op->id == OP_SHR) &&
                           index->operands[1]->kind == VALUE_CONSTANT;
    const Value *const base = is_scaled ? index->operands[0] : index;
    if (base->kind != VALUE_INDEX || base->dimension != dimension)
        return -1;
    for (int shift = 0; is_scaled && shift <= LARGEST_SHIFT; shift++)
        if (index->operands[1]->range.low == (index->op->id == OP_DIV ? 1 << shift : shift))
            return shift;
    return is_scaled ? -1 : 0;
}

/* An array has one coarse input at most, and its other coarse reads go through its view. */
static bool is_coarse(const Stage *stage, const Value *gather)
{
    const int rows = shift_of(gather->operands[ROWS], ROWS);
    const int cols = shift_of(gather->operands[COLS], COLS);
    const Input *const earlier = find_input(stage, ACCESS_COARSE, gather->array);
    return rows >= 0 && cols >= 0 && rows + cols > 0 && !is_lengths(gather->array->cols) &&
           !is_lengths(stage->domain.cols) &&
           (!earlier || (earlier->shift[ROWS] == rows && earlier->shift[COLS] == cols));
}

static bool is_same_element(const Stage *stage, const Value *gather)
{
    for (Dimension d = ROWS; d <= COLS; d++) {
        const Value *const index = gather->operands[d];
        const Size *const size = size_in(gather->array, d);
        const bool is_own = index->kind == VALUE_INDEX
                                ? index->dimension == d
                                : is_one(size) && index->kind == VALUE_CONSTANT;
        if (!is_own || !is_always_inside(index, size, stage->domain))
            return false;
    }
    return true;
}

const Input *find_input(const Stage *stage, Access access, const Array *array)
{
    FOR_EACH (Input, input, stage->inputs) {
        if (input->access == access && input->array == array)
            return input;
    }
    return NULL;
}

Access access_of(const Stage *stage, const Value *read)
{
    if (read->kind == VALUE_REDUCTION)
        return result_access(stage, read->reduction);
    if (read->kind == VALUE_LOAD || is_same_element(stage, read))
        return broadcast_access(stage, (Domain){read->array->rows, read->array->cols});
    if (is_coarse(stage, read))
        return ACCESS_COARSE;
    const Input *const patch = find_input(stage, ACCESS_PATCH, read->array);
    int patches = 0;
    FOR_EACH (Input, input, stage->inputs)
        patches += input->access == ACCESS_PATCH;
    Reach reach[2];
    return (patch || patches < MOST_PATCHES) && widen_patch(stage, read, patch, reach)
               ? ACCESS_PATCH
               : ACCESS_VIEW;
}

bool stays_inside(const Stage *stage, const Value *gather)
{
    const Array *const array = gather->array;
    return !is_lengths(array->cols) &&
           is_always_inside(gather->operands[ROWS], array->rows, stage->domain) &&
           is_always_inside(gather->operands[COLS], array->cols, stage->domain);
}

bool comes_from_patch(const Stage *stage, const Input *input)
{
    const Input *const patch = input->access == ACCESS_ELEMENT && input->array
                                   ? find_input(stage, ACCESS_PATCH, input->array)
                                   : NULL;
    return patch && input->array->channels == 1 && patch->reach[ROWS].low <= 0 &&
           patch->reach[ROWS].high >= 0 && patch->reach[COLS].low <= 0 &&
           patch->reach[COLS].high >= 0;
}

const Value *inlined_store(const Value *stored)
{
    return stored->kind == VALUE_BINDING && !stored->binding->is_read ? stored->binding->value
                                                                      : stored;
}

static Input *need(Finder *finder, Input wanted)
{
    FOR_EACH (Input, input, finder->stage->inputs) {
        const bool is_same_size =
            wanted.access == ACCESS_SIZE && input->access == ACCESS_SIZE &&
            size_in(input->array, input->dimension) == size_in(wanted.array, wanted.dimension);
        if (is_same_size || (input->access == wanted.access && input->array == wanted.array &&
                             input->reduction == wanted.reduction && input->param == wanted.param &&
                             input->dimension == wanted.dimension))
            return input;
    }
    Input *const added = memcpy(NEW(finder->arena, Input), &wanted, sizeof wanted);
    PUSH(finder->arena, finder->stage->inputs, added);
    return added;
}

static void visit(Finder *finder, const Value *value);

static void visit_read(Finder *finder, const Value *read)
{
    Stage *const stage = finder->stage;
    const Access access = access_of(stage, read);
    Reach reach[2];
    if (access == ACCESS_PATCH)
        widen_patch(stage, read, find_input(stage, access, read->array), reach);
    Input *const input = need(finder, (Input){.access = access, .array = read->array});
    if (access == ACCESS_PATCH) {
        memcpy(input->reach, reach, sizeof reach);
        stage->has_patch = true;
    } else if (access == ACCESS_COARSE) {
        for (Dimension d = ROWS; d <= COLS; d++)
            input->shift[d] = shift_of(read->operands[d], d);
        input->reads_elements = true;
    } else if (access == ACCESS_VIEW) {
        const Value *const row = read->operands[ROWS];
        const Value *const col = read->operands[COLS];
        input->reads_elements = stage->has_gather = true;
        input->needs_border |= !stays_inside(stage, read);
        stage->is_guarded |=
            stays_inside(stage, read) && ((row->kind == VALUE_INDEX && row->dimension == COLS) ||
                                          (col->kind == VALUE_INDEX && col->dimension == COLS));
        stage->transposes |= depends_on_index(row, COLS) && depends_on_index(col, ROWS);
        visit(finder, row);
        visit(finder, col);
    }
}

static void visit_size(Finder *finder, const Value *size)
{
    if (!is_lengths(size_in(size->array, size->dimension))) {
        need(finder,
             (Input){.access = ACCESS_SIZE, .array = size->array, .dimension = size->dimension});
        return;
    }
    need(finder, (Input){.access = ACCESS_VIEW, .array = size->array});
    if (!is_one(size->array->rows))
        need(finder, (Input){.access = ACCESS_INDEX, .dimension = ROWS});
}

/* Bounds computed from what lies in the padding could be anything. */
static bool may_run_away(const Value *window)
{
    return window->operands[0]->kind != VALUE_CONSTANT ||
           window->operands[1]->kind != VALUE_CONSTANT;
}

static void visit(Finder *finder, const Value *value)
{
    switch (value->kind) {
    case VALUE_PARAM:
        need(finder, (Input){.access = ACCESS_PARAM, .param = value->param});
        break;
    case VALUE_INDEX:
        need(finder, (Input){.access = ACCESS_INDEX, .dimension = value->dimension});
        break;
    case VALUE_SIZE:
        visit_size(finder, value);
        break;
    case VALUE_LOAD:
    case VALUE_GATHER:
        visit_read(finder, value);
        break;
    case VALUE_REDUCTION:
        need(finder,
             (Input){.access = access_of(finder->stage, value), .reduction = value->reduction});
        break;
    case VALUE_BINDING:
        finder->stage->needs_binding[value->binding->index] = true;
        break;
    default:
        finder->stage->is_guarded |= value->kind == VALUE_WINDOW && may_run_away(value);
        for (int k = 0; k < COUNT_OF(value->operands) && value->operands[k]; k++)
            visit(finder, value->operands[k]);
    }
}

static void visit_root(Finder *finder, const Value *value)
{
    enum { GREATEST_COST = 1 << 24 };
    if (finder->stage->cost < GREATEST_COST)
        finder->stage->cost += value->cost + 1;
    visit(finder, value);
}

static int64_t rank_of(const Input *input)
{
    const int64_t group = input->access <= ACCESS_SINGLE ? input->reduction != NULL : input->access;
    const int64_t index = input->array       ? input->array->index
                          : input->reduction ? input->reduction->index
                          : input->param     ? input->param->index
                                             : 0;
    return group << 40 | index << 1 | input->dimension;
}

static int by_rank(const void *a, const void *b)
{
    const int64_t difference = rank_of(*(Input *const *)a) - rank_of(*(Input *const *)b);
    return (difference > 0) - (difference < 0);
}

void find_inputs(Arena *arena, const CheckedOp *op, Stage *stage)
{
    Finder finder = {arena, stage};
    stage->needs_binding = arena_alloc(arena, (size_t)op->bindings.count + 1);
    stage->cost = 0;
    stage->is_flat = stage->axis == AXIS_NONE || stage->axis == AXIS_ALL;
    FOR_EACH (const Reduction, reduction, stage->reductions)
        visit_root(&finder, reduction->argument);
    FOR_EACH (const Store, store, stage->stores) {
        stage->is_flat &= store->column < 0;
        for (int c = 0; c < store->array->channels; c++)
            visit_root(&finder, inlined_store(store->channels[c]));
    }
    /* Backwards, since a binding reads only earlier ones: a long chain needs no deep recursion. */
    for (int index = op->bindings.count - 1; index >= 0; index--)
        if (stage->needs_binding[index])
            visit_root(&finder, op->bindings.items[index]->value);

    if (stage->inputs.count)
        qsort(stage->inputs.items, (size_t)stage->inputs.count, sizeof(void *), by_rank);
    FOR_EACH (Input, input, stage->inputs) {
        const Access access = input->access;
        stage->is_flat &= access == ACCESS_ELEMENT || access == ACCESS_SINGLE ||
                          (access >= ACCESS_VIEW && access != ACCESS_INDEX);
    }
}
