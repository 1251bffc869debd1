#include "ir/walks.h"

void walk_value(const Value *value, Visitor *visit, void *context)
{
    if (!value || !visit(context, value))
        return;
    FOR_EACH_OPERAND (operand, value)
        walk_value(operand, visit, context);
}

void walk_statement(const Statement *statement, Visitor *visit, void *context)
{
    walk_value(statement->value, visit, context);
    walk_value(statement->last, visit, context);
    walk_value(statement->plane, visit, context);
    if (statement->kind == STATEMENT_STORE && scatters(statement->target)) {
        FOR_EACH_DIMENSION (d)
            walk_value(statement->target->indices[d], visit, context);
    }
    walk_block(statement->body, visit, context);
    walk_block(statement->otherwise, visit, context);
}

void walk_block(Block block, Visitor *visit, void *context)
{
    FOR_EACH (Statement, statement, block)
        walk_statement(statement, visit, context);
}

typedef struct Search {
    ValueTest *test;
    const void *context;
    bool found;
} Search;

static bool note_match(void *context, const Value *value)
{
    Search *const search = context;
    search->found = search->found || search->test(search->context, value);
    return !search->found;
}

bool any_in_value(const Value *value, ValueTest *test, const void *context)
{
    Search search = {test, context, false};
    walk_value(value, note_match, &search);
    return search.found;
}

bool any_in_statement(const Statement *statement, ValueTest *test, const void *context)
{
    Search search = {test, context, false};
    walk_statement(statement, note_match, &search);
    return search.found;
}

bool any_in_block(Block block, ValueTest *test, const void *context)
{
    Search search = {test, context, false};
    walk_block(block, note_match, &search);
    return search.found;
}

static bool count_node(void *context, const Value *value)
{
    int *const nodes_left = context;
    *nodes_left = value->kind == VALUE_LOOP ? -1 : *nodes_left - 1;
    return *nodes_left >= 0;
}

bool has_few_nodes(const Value *value, int most)
{
    walk_value(value, count_node, &most);
    return most >= 0;
}

static bool is_of_kind(const void *kind, const Value *value)
{
    return value->kind == *(const ValueKind *)kind;
}

bool has_kind(const Value *value, ValueKind kind) { return any_in_value(value, is_of_kind, &kind); }

static bool is_use_of_state(const void *context, const Value *value)
{
    (void)context;
    return is_state(value);
}

bool uses_state(const Value *value) { return any_in_value(value, is_use_of_state, NULL); }

bool is_use_of(const void *variable, const Value *value)
{
    return value->kind == VALUE_VARIABLE && value->variable == variable;
}

bool uses_variable(Block block, const Variable *variable)
{
    return any_in_block(block, is_use_of, variable);
}

bool depends_on_position_alone(Arena *arena, const Value *condition)
{
    const Value *const spelt = without_variables(arena, condition);
    return has_kind(spelt, VALUE_AXIS) && !has_kind(spelt, VALUE_READ) &&
           !has_kind(spelt, VALUE_RESULT);
}

/* Sums of reals are left out, since one compiler may fuse them where the other does not. */
static bool is_unknown_to_host(const void *context, const Value *value)
{
    (void)context;
    const bool may_differ =
        value->kind == VALUE_CALL
            ? !(value->function->traits & (ROUNDS | CHOOSES)) && is_real(value->type)
            : value->kind == VALUE_OPERATOR && is_real(value->type) && value->op->id != OP_MUL &&
                  value->operands[1];
    return may_differ || value->kind == VALUE_READ || value->kind == VALUE_RESULT ||
           value->varies_along[ROWS] || value->varies_along[COLS] || value->varies_along[PLANES] ||
           (value->kind == VALUE_SIZE && is_lengths(size_in(value->array, value->dimension)));
}

const Value *on_host(Arena *arena, const Value *value)
{
    value = without_variables(arena, value);
    return any_in_value(value, is_unknown_to_host, NULL) ? NULL : value;
}

static bool note_result(void *results, const Value *value)
{
    if (value->kind == VALUE_RESULT)
        *(ReductionSet *)results |= set_of(value->reduction);
    if (value->kind == VALUE_READ && value->access->array->kept_from)
        *(ReductionSet *)results |= set_of(value->access->array->kept_from);
    return true;
}

ReductionSet results_in(Block block)
{
    ReductionSet results = 0;
    walk_block(block, note_result, &results);
    return results;
}

void rewrite_block(Arena *arena, Block block, Rewriter *rewrite)
{
    FOR_EACH (Statement, statement, block) {
        statement->value = statement->value ? rewrite(arena, statement->value) : NULL;
        statement->last = statement->last ? rewrite(arena, statement->last) : NULL;
        statement->plane = statement->plane ? rewrite(arena, statement->plane) : NULL;
        rewrite_block(arena, statement->body, rewrite);
        rewrite_block(arena, statement->otherwise, rewrite);
    }
}

const Value *with_copied_reads(Arena *arena, const Value *value, ReadCopier *copy_of,
                               const void *context)
{
    const Value *const copy = value && value->kind == VALUE_READ ? copy_of(context, value) : NULL;
    if (copy || !value)
        return copy;
    const Value *operands[MOST_OPERANDS];
    for (int k = 0; k < MOST_OPERANDS; k++)
        operands[k] = with_copied_reads(arena, value->operands[k], copy_of, context);
    const Value *const arm = value->is_planes_border ? operands[1] : NULL;
    const bool copy_has_border =
        arm && arm->kind == VALUE_READ && (arm->access->tile || arm->access->is_near);
    return copy_has_border ? arm : with_operands(arena, value, operands);
}

static void refresh_block(Block block)
{
    FOR_EACH (Statement, statement, block) {
        if (statement->kind == STATEMENT_LET && statement->variable->role != ROLE_STATE)
            statement->variable->value = statement->value;
        refresh_block(statement->body);
        refresh_block(statement->otherwise);
    }
}

void refresh_named_values(Program *program)
{
    refresh_block(program->body);
    FOR_EACH (Variable, variable, program->variables)
        memset(variable->forms, 0, sizeof variable->forms);
}

Block without_indexed_stores(Arena *arena, Block block)
{
    Block rest = {0};
    FOR_EACH (Statement, statement, block) {
        if (statement->kind < STATEMENT_IF || statement->kind > STATEMENT_AT) {
            PUSH(arena, rest, statement);
        } else if (statement->kind != STATEMENT_AT) {
            Statement *const copy = add_statement(arena, &rest, *statement);
            copy->body = without_indexed_stores(arena, copy->body);
            copy->otherwise = without_indexed_stores(arena, copy->otherwise);
        }
    }
    return rest;
}

bool has_statement(Block block, StatementKind kind, const Variable *variable)
{
    FOR_EACH (Statement, statement, block) {
        if ((statement->kind == kind && statement->variable == variable) ||
            has_statement(statement->body, kind, variable) ||
            has_statement(statement->otherwise, kind, variable))
            return true;
    }
    return false;
}

bool has_while(Block block)
{
    FOR_EACH (Statement, statement, block) {
        if (statement->kind == STATEMENT_WHILE || has_while(statement->body) ||
            has_while(statement->otherwise))
            return true;
    }
    return false;
}

bool has_jump(Block block)
{
    FOR_EACH (Statement, statement, block) {
        if (is_jump(statement) || has_jump(statement->body) || has_jump(statement->otherwise))
            return true;
    }
    return false;
}

bool is_cut_short(const Statement *loop)
{
    return has_statement(loop->body, STATEMENT_BREAK, loop->variable) ||
           has_statement(loop->body, STATEMENT_CONTINUE, loop->variable);
}

Statement as_statement(Arena *arena, const Value *folded)
{
    Statement loop = {STATEMENT_LOOP, .value = folded->operands[LOOP_FIRST],
                      .last = folded->operands[LOOP_LAST], .variable = folded->loop->counter};
    add_statement(arena, &loop.body,
                  (Statement){STATEMENT_KEEP, .value = folded->operands[LOOP_TERM]});
    return loop;
}

int64_t constant_trips(const Statement *loop)
{
    enum { MOST_COUNTED_TRIPS = 1 << 20 };
    if (loop->value->kind != VALUE_CONSTANT || loop->last->kind != VALUE_CONSTANT)
        return 0;
    const Wide step = loop->variable->loop->step;
    const Wide trips = (loop->last->range.low - loop->value->range.low + step) / step;
    return trips > 0 && trips <= MOST_COUNTED_TRIPS && loop->last->range.low < INT64_MAX
               ? (int64_t)trips
               : 0;
}
