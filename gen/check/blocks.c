/* Where statements go. A call makes statements in the middle of an expression, so the arm of a
 * choice and the body of a `sum` have blocks too. */
#include "check/checker.h"

OpenBlock *open_block(Checker *checker)
{
    OpenBlock *const block = NEW(checker->arena, OpenBlock);
    block->outer = checker->block;
    return checker->block = block;
}

Block close_block(Checker *checker)
{
    OpenBlock *const block = checker->block;
    block->is_closed = true;
    checker->block = block->outer;
    return block->statements;
}

Statement *emit(Checker *checker, OpenBlock *block, Statement statement)
{
    spend(checker);
    statement.source = checker->statement;
    return add_statement(checker->arena, &block->statements, statement);
}

static Value *declare(Checker *checker, OpenBlock *block, Variable model, const Value *first)
{
    model.range_as_called = model.value ? range_as_called(model.value) : full_range(model.type);
    Variable *const variable = add_variable(checker->program, model);
    emit(checker, block, (Statement){STATEMENT_LET, .value = first, .variable = variable});
    Value *const use = make_use(checker->arena, variable);
    use->shape = (model.value ? model.value : first)->shape;
    use->was_integer = (model.value ? model.value : first)->was_integer;
    use->traits = (model.value ? model.value : first)->traits;
    return use;
}

Value *bind(Checker *checker, Role role, const char *name, int channel, const Value *value)
{
    return declare(checker, checker->block,
                   (Variable){role, name, channel, .type = value->type, .value = value}, value);
}

Value *bind_state(Checker *checker, OpenBlock *block, const char *name, int channel,
                  const Value *first, const Value *summary)
{
    return declare(checker, block,
                   (Variable){ROLE_STATE, name, channel, .type = first->type, .value = summary},
                   first);
}

Vector named(Checker *checker, const char *name, Vector vector, int most_nodes)
{
    for (int c = 0; c < vector.channels; c++) {
        const Value *const value = vector.at[c];
        if (has_few_nodes(value, most_nodes) || value->kind == VALUE_CONSTANT ||
            value->kind == VALUE_AXIS || value->is_literal)
            continue;
        const int channel = vector.channels > 1 ? c : -1;
        Value *const use = bind(checker, ROLE_LOCAL, name, channel, value);
        if (value->exact)
            use->exact = bind(checker, ROLE_STORED, name, channel, value->exact);
        vector.at[c] = use;
    }
    return vector;
}

Vector named_as(Checker *checker, Origin origin, const char *name, Vector vector)
{
    const int first = checker->program->variables.count;
    vector = named(checker, name, vector, 0);
    for (int k = first; k < checker->program->variables.count; k++)
        checker->program->variables.items[k]->origin = origin;
    return vector;
}

/* ---- An arm with statements ---- */

static Value *carried_out(Checker *checker, OpenBlock *arm, int channel, const Value *value)
{
    Value *const zero = make_zero(checker->arena, value->type);
    zero->shape = &shapeless;
    Value *const use = bind_state(checker, checker->block, "arm", channel, zero, value);
    use->variable->origin = ORIGIN_ARM;
    emit(checker, arm, (Statement){STATEMENT_ASSIGN, .value = value, .variable = use->variable});
    return use;
}

Vector guarded(Checker *checker, OpenBlock *arm, Vector vector, const Value *is_taken)
{
    for (int c = 0; c < vector.channels; c++) {
        if (vector.at[c]->kind == VALUE_CONSTANT)
            continue;
        const int channel = vector.channels > 1 ? c : -1;
        const Value *const value = vector.at[c];
        if (value->is_literal) { /* an entry of a table, which has no type until it meets one */
            const Value *const number = carried_out(checker, arm, channel, value->operands[0]);
            vector.at[c] = with_operands(checker->arena, value, (const Value *[]){number, 0, 0});
            continue;
        }
        Value *const use = carried_out(checker, arm, channel, value);
        use->exact = value->exact ? carried_out(checker, arm, channel, value->exact) : NULL;
        vector.at[c] = use;
    }
    emit(checker, checker->block,
         (Statement){STATEMENT_IF, .value = is_taken, .body = arm->statements});
    return vector;
}
