#include "ir/program.h"

Variable *add_variable(Program *program, Variable model)
{
    Variable *const variable = NEW(program->arena, Variable);
    *variable = model;
    variable->number = program->variables.count;
    PUSH(program->arena, program->variables, variable);
    return variable;
}

Statement *add_statement(Arena *arena, Block *block, Statement model)
{
    Statement *const statement = NEW(arena, Statement);
    *statement = model;
    PUSH(arena, *block, statement);
    return statement;
}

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
    ValueKind kind;
    bool found;
} Search;

static bool note_kind(void *context, const Value *value)
{
    Search *const search = context;
    search->found |= value->kind == search->kind;
    return !search->found;
}

bool has_kind(const Value *value, ValueKind kind)
{
    Search search = {kind, false};
    walk_value(value, note_kind, &search);
    return search.found;
}

bool depends_on_position_alone(Arena *arena, const Value *condition)
{
    const Value *const spelt = without_variables(arena, condition);
    return has_kind(spelt, VALUE_AXIS) && !has_kind(spelt, VALUE_READ) &&
           !has_kind(spelt, VALUE_RESULT);
}

static bool note_result(void *results, const Value *value)
{
    if (value->kind == VALUE_RESULT)
        *(ReductionSet *)results |= set_of(value->reduction);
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
        rewrite_block(arena, statement->body, rewrite);
        rewrite_block(arena, statement->otherwise, rewrite);
    }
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
