/* Gives a part its stencil, if it can be a link of a chain. */
#include "ir/stencil.h"
#include "ir/uses.h"
#include "ir/walks.h"
#include "lower/forms.h"
#include "lower/passes.h"

enum { WIDEST_RIM = 4, MOST_STENCIL_COST = 600 };

typedef struct Shaper {
    Arena *arena;
    Stencil *stencil;
    const Value *const *pins; /* the indices of the store at hand, where they are no axes */
    bool is_possible;
} Shaper;

static bool may_have_stencil(const Program *program)
{
    bool may = program->may_be_link && !program->key_form && program->op->along == ALONG_NOTHING &&
               !program->op->filters && !program->slice && !program->reductions.count &&
               !is_shared_form(program) && program->targets.count;
    FOR_EACH (const Array, array, program->arrays)
        may &= is_rectangular(domain_of(array)) && !array->is_on_host;
    FOR_EACH (const Target, target, program->targets) {
        const Array *const array = target->access->array;
        may &= !is_one(array->cols) &&
               are_one_grid(domain_of(array), domain_of(program->targets.items[0]->access->array));
    }
    return may;
}

static Touch *touch(const Shaper *shaper, const Array *array)
{
    Touch *known = touch_of(shaper->stencil, array);
    if (!known) {
        known = NEW(shaper->arena, Touch);
        known->array = array;
        PUSH(shaper->arena, shaper->stencil->touches, known);
    }
    return known;
}

/* ---- Reads ---- */

/* Registers take only indices that are constants once the loops are unrolled. */
static bool is_small_constant(Sum offset)
{
    const Range range = range_of_sum(offset);
    bool is = range.low >= -WIDEST_RIM && range.high <= WIDEST_RIM;
    for (int k = 0; k < offset.count; k++)
        is &= is_counter(offset.terms[k].value);
    return is;
}

/* The read's offset from the cell, or false if it has none that is small. */
static bool find_offset(const Shaper *shaper, const Value *read, Dimension d, Sum *offset)
{
    *offset = (Sum){0};
    if (!read->operands[d])
        return true;
    Index index = normal_form(shaper->arena, read->operands[d], d);
    if (shaper->pins && shaper->pins[d]) {
        const Index pin = normal_form(shaper->arena, shaper->pins[d], d);
        Sum *const own = is_linear(&index) ? &index.offset : &index.base;
        const int64_t pinned = is_linear(&pin) ? pin.offset.constant : pin.base.constant;
        if (__builtin_sub_overflow(own->constant, pinned, &offset->constant))
            return false;
        own->constant = pinned;
        return same_index(&index, &pin) && is_small_constant(*offset);
    }
    if (is_one(size_in(read->access->array, d)))
        return is_constant_index(&index) && !index.offset.constant;
    *offset = index.offset;
    return follows_axis(&index, d) && is_small_constant(*offset);
}

/* NULL unless the read is near. */
static const Value *as_near_read(const Shaper *shaper, const Value *read)
{
    Sum offsets[AXES];
    bool is_near = are_one_grid(domain_of(read->access->array), shaper->stencil->domain);
    FOR_EACH_AXIS (d)
        is_near = is_near && find_offset(shaper, read, d, &offsets[d]);
    if (!is_near)
        return NULL;
    Value *const near = copy_value(shaper->arena, read);
    near->access = NEW(shaper->arena, Access);
    *near->access = (Access){read->access->array, .is_near = true};
    FOR_EACH_AXIS (d) {
        near->operands[d] = spell_sum(shaper->arena, offsets[d]);
        near->access->indices[d] = (Index){d, 1, offsets[d], .divisor = 1};
        near->varies_along[d] = true;
    }
    return near;
}

static const Value *near_copy(const void *shaper, const Value *read)
{
    const Value *const near = as_near_read(shaper, read);
    if (!near) /* it is then tested, as cells beyond a target need */
        read->access->crosses_planes = true;
    return near;
}

static const Value *with_near_reads(const Shaper *shaper, const Value *value)
{
    return with_copied_reads(shaper->arena, value, near_copy, shaper);
}

static bool note_read(void *context, const Value *value)
{
    if (value->kind != VALUE_READ)
        return true;
    Touch *const own = touch(context, value->access->array);
    *(value->access->is_near ? &own->is_read_near : &own->is_gathered) = true;
    int shifted_axes = 0;
    for (Dimension d = ROWS; value->access->is_near && d < AXES; d++) {
        const Range range = range_of_sum(value->access->indices[d].offset);
        Rim *const rim = &own->rims[d];
        rim->low = -range.low > rim->low ? (int)-range.low : rim->low;
        rim->high = range.high > rim->high ? (int)range.high : rim->high;
        shifted_axes += range.low || range.high;
    }
    own->has_corners |= shifted_axes > 1;
    return true;
}

/* ---- Stores ---- */

static bool varies_along(const void *dimension, const Value *value)
{
    return value->varies_along[*(const Dimension *)dimension];
}

static const Value *make_test(Arena *arena, OperatorId id, const Value *left, const Value *right)
{
    Value *const test = make_binary(arena, id, left, right);
    test->type = &types[TYPE_BOOL];
    test->range = (Range){0, 1};
    return test;
}

/* Leaves in `indices` those that are no axes, and gives the test for them, or NULL if none is left.
 * `outermost` is the statement that has the store. */
static const Value *pin(Shaper *shaper, const Target *target, const Value *indices[AXES],
                        const Statement *outermost)
{
    const Value *all = NULL;
    FOR_EACH_AXIS (d) {
        const Size *const size = size_in(target->access->array, d);
        const bool is_own =
            size == size_along(target->domain, d) &&
            (!indices[d] || is_axis(behind_variables(indices[d]), d) ||
             (is_one(size) && is_integer_constant(indices[d]) && !indices[d]->range.low));
        if (is_own) {
            indices[d] = NULL;
            continue;
        }
        shaper->is_possible &= indices[d] && is_one(size_along(target->domain, d)) &&
                               !any_in_statement(outermost, varies_along, &d);
        FOR_EACH_AXIS (other)
            shaper->is_possible &= !indices[d] || !indices[d]->varies_along[other];
        if (!shaper->is_possible)
            return NULL;
        const Value *const test =
            make_test(shaper->arena, OP_EQUAL, make_axis(shaper->arena, d),
                      make_conversion(shaper->arena, indices[d], &types[TYPE_INT64]));
        all = all ? make_test(shaper->arena, OP_AND, all, test) : test;
    }
    return all;
}

static void shape_store(Shaper *shaper, Statement *store)
{
    const Array *const array = store->target->access->array;
    /* With its variables spelt out, the reads behind those are seen from the pinned element too. */
    const Value *const whole = shaper->pins ? without_variables(shaper->arena, store->value) : NULL;
    store->value = with_near_reads(shaper, whole ? whole : store->value);
    /* Later passes change the part's own. */
    store->target = memcpy(NEW(shaper->arena, Target), store->target, sizeof(Target));
    Touch *const own = touch(shaper, array);
    own->is_stored = true;
    own->is_covered |= store->target->kind == TARGET_ORDINARY && !shaper->pins;
    shaper->is_possible &= !store->target->combines || store->value->type == array->type;
}

static void shape_block(Shaper *shaper, Block block, const Statement *outermost)
{
    FOR_EACH (Statement, statement, block) {
        const Statement *const top = outermost ? outermost : statement;
        const bool is_at = statement->kind == STATEMENT_AT;
        const bool is_store = statement->kind == STATEMENT_STORE;
        const Value *indices[AXES] = {statement->value, statement->last, statement->plane};
        const Value *test = NULL;
        if (is_store && statement->target->kind == TARGET_ORDINARY)
            memcpy(indices, statement->target->indices, sizeof indices);
        if (is_at || (is_store && statement->target->kind == TARGET_ORDINARY))
            test = pin(shaper, statement->target, indices, top);
        shaper->is_possible &=
            statement->kind != STATEMENT_WHILE && (test || !is_at) &&
            (statement->kind != STATEMENT_LOOP ||
             (statement->variable->loop->is_unrolled && !has_jump(statement->body)));
        if (!shaper->is_possible)
            return;
        const Value *const *const outer_pins = shaper->pins;
        if (test) {
            Block body = statement->body;
            if (is_store)
                add_statement(shaper->arena, &body, *statement);
            *statement = (Statement){STATEMENT_IF, .source = statement->source, .body = body,
                                     .value = with_near_reads(shaper, test)};
            shaper->pins = indices;
        } else if (!is_store) {
            statement->value = with_near_reads(shaper, statement->value);
        }
        if (is_store)
            shape_store(shaper, test ? statement->body.items[0] : statement);
        else
            shape_block(shaper, statement->body, top);
        shaper->pins = outer_pins;
        shape_block(shaper, statement->otherwise, top);
    }
}

/* ---- The prelude ---- */

static bool is_costly(const void *context, const Value *value)
{
    (void)context;
    return own_cost(value, false) > 1 || value->kind == VALUE_READ;
}

static const Value *with_prelude(const Shaper *shaper, const Value *value)
{
    if (!value || value->kind == VALUE_VARIABLE)
        return value;
    const bool is_uniform =
        !value->varies_along[ROWS] && !value->varies_along[COLS] && !value->varies_along[PLANES];
    const Value *const whole = is_uniform && any_in_value(value, is_costly, NULL)
                                   ? without_variables(shaper->arena, value)
                                   : NULL;
    if (whole) {
        Stencil *const stencil = shaper->stencil;
        Variable *const variable = add_variable(
            stencil->program, (Variable){ROLE_LOCAL, "for_all", -1, .type = value->type,
                                         .value = whole, .origin = ORIGIN_RESULT});
        add_statement(shaper->arena, &stencil->prelude,
                      (Statement){STATEMENT_LET, .value = whole, .variable = variable});
        return make_use(shaper->arena, variable);
    }
    const Value *operands[MOST_OPERANDS];
    for (int k = 0; k < MOST_OPERANDS; k++)
        operands[k] = with_prelude(shaper, value->operands[k]);
    return with_operands(shaper->arena, value, operands);
}

static void take_prelude(const Shaper *shaper, Block block)
{
    FOR_EACH (Statement, statement, block) {
        statement->value = with_prelude(shaper, statement->value);
        take_prelude(shaper, statement->body);
        take_prelude(shaper, statement->otherwise);
    }
}

static void split_off_prelude(const Shaper *shaper)
{
    Stencil *const stencil = shaper->stencil;
    take_prelude(shaper, stencil->program->body);
    stencil->body = needed_part(stencil->program, stencil->program->body, NULL, NULL, NULL);
    const Block all = stencil->prelude;
    stencil->prelude = (Block){0};
    FOR_EACH (Statement, let, all) {
        if (uses_variable(stencil->body, let->variable))
            PUSH(shaper->arena, stencil->prelude, let);
    }
}

/* ---- The whole ---- */

static bool is_product(const Value *value)
{
    return value->kind == VALUE_OPERATOR && value->op->id == OP_MUL;
}

/* The compiler works out once what a brick's cells or its rows share. */
static int cost_of_value(const Value *value, bool is_fast)
{
    if (!value || !value->varies_along[COLS] ||
        (value->kind == VALUE_READ && value->access->is_near))
        return 0;
    const bool widens = value->kind == VALUE_CONVERT && !is_real(value->type) &&
                        value->type->bytes >= value->operands[0]->type->bytes;
    const bool fuses = is_fast && value->kind == VALUE_OPERATOR &&
                       value->op->precedence == PRECEDENCE_SUM && value->operands[1] &&
                       (is_product(value->operands[0]) || is_product(value->operands[1]));
    int cost = widens || fuses
                   ? 0
                   : own_cost(value, is_fast) * (value->type == &types[TYPE_FLOAT64] ? 2 : 1);
    FOR_EACH_OPERAND (operand, value)
        cost += cost_of_value(operand, is_fast);
    return cost;
}

static int cost_of_cell(Block block, bool is_fast)
{
    int cost = 0;
    FOR_EACH (Statement, statement, block) {
        const int inside =
            cost_of_cell(statement->body, is_fast) + cost_of_cell(statement->otherwise, is_fast);
        cost += cost_of_value(statement->value, is_fast) + (statement->kind == STATEMENT_IF) +
                inside * (statement->kind == STATEMENT_LOOP ? (int)constant_trips(statement) : 1);
    }
    return cost;
}

void find_stencil(Program *program)
{
    Program *const copy =
        may_have_stencil(program) ? expanded_copy(program, MOST_STENCIL_COST) : NULL;
    if (!copy)
        return;
    Stencil *const stencil = NEW(program->arena, Stencil);
    *stencil = (Stencil){copy, .domain = domain_of(program->targets.items[0]->access->array)};
    Shaper shaper = {program->arena, stencil, .is_possible = true};
    estimate_costs(copy);
    shape_block(&shaper, copy->body, NULL);
    if (!shaper.is_possible)
        return;
    split_off_prelude(&shaper);
    walk_block(stencil->prelude, note_read, &shaper);
    walk_block(stencil->body, note_read, &shaper);
    /* One term rounds as a plain sum does, but more would gather in float64 first. */
    FOR_EACH (Touch, own, stencil->touches)
        shaper.is_possible &= additions_to_totals(program, own->array) == 0 ||
                              (additions_to_totals(program, own->array) == own->array->channels &&
                               own->array->type->bytes == 4);
    stencil->cost = cost_of_cell(stencil->body, program->op->is_fast);
    if (shaper.is_possible)
        program->stencil = stencil;
}
