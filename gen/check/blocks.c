/* Where statements go. A call makes statements in the middle of an expression, so the arm of a
 * choice and the body of a `sum` have blocks too. */
#include "check/checker.h"

enum { MOST_PASTED_NODES = 256 };

OpenBlock *open_block(Checker *checker)
{
    OpenBlock *const block = NEW(checker->arena, OpenBlock);
    *block =
        (OpenBlock){.outer = checker->block, .first_variable = checker->program->variables.count};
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
    statement.source = checker->is_computing ? NULL : checker->statement;
    return add_statement(checker->arena, &block->statements, statement);
}

static Value *declare(Checker *checker, OpenBlock *block, Variable model, const Value *first)
{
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

static bool count_node(void *nodes_left, const Value *value)
{
    *(int *)nodes_left = value->kind == VALUE_LOOP ? -1 : *(int *)nodes_left - 1;
    return *(int *)nodes_left >= 0;
}

Vector named(Checker *checker, const char *name, Vector vector, int most_nodes)
{
    for (int c = 0; c < vector.channels; c++) {
        const Value *const value = vector.at[c];
        int nodes_left = most_nodes;
        walk_value(value, count_node, &nodes_left);
        if (nodes_left >= 0 || value->kind == VALUE_CONSTANT || value->kind == VALUE_AXIS ||
            value->is_literal)
            continue;
        const int channel = vector.channels > 1 ? c : -1;
        Value *const use = bind(checker, ROLE_LOCAL, name, channel, value);
        if (value->exact)
            use->exact = bind(checker, ROLE_STORED, name, channel, value->exact);
        vector.at[c] = use;
    }
    return vector;
}

/* ---- A block's locals, pasted ---- */

typedef struct Paster {
    Checker *checker;
    int first_variable, nodes_left;
    const Value *loops[MOST_PASTED_NODES * MOST_CHANNELS];
    int loop_count;
} Paster;

/* A loop that was written once must not run twice. */
static bool is_new_loop(Paster *paster, const Value *loop)
{
    for (int k = 0; k < paster->loop_count; k++)
        if (paster->loops[k] == loop)
            return false;
    paster->loops[paster->loop_count++] = loop;
    return true;
}

static const Value *pasted(Paster *paster, const Value *value)
{
    spend(paster->checker);
    if (--paster->nodes_left < 0 || (value->kind == VALUE_LOOP && !is_new_loop(paster, value)))
        return NULL;
    if (is_named_value(value) && value->variable->number >= paster->first_variable)
        return with_traits(paster->checker, pasted(paster, value->variable->value), value->traits);
    const Value *operands[MOST_OPERANDS] = {0};
    for (int k = 0; k < MOST_OPERANDS && value->operands[k]; k++) {
        operands[k] = pasted(paster, value->operands[k]);
        if (!operands[k])
            return NULL;
    }
    return with_operands(paster->checker->arena, value, operands);
}

bool paste_locals(Checker *checker, const OpenBlock *block, Vector *vector)
{
    FOR_EACH (Statement, statement, block->statements) {
        if (statement->kind != STATEMENT_LET || statement->variable->role == ROLE_STATE)
            return false;
    }
    if (!block->statements.count)
        return true;
    Paster paster = {checker, block->first_variable,
                     .nodes_left = MOST_PASTED_NODES * vector->channels};
    Vector result = *vector;
    for (int c = 0; c < vector->channels; c++) {
        const Value *const value = pasted(&paster, vector->at[c]);
        const Value *const exact =
            vector->at[c]->exact ? pasted(&paster, vector->at[c]->exact) : NULL;
        if (!value || (vector->at[c]->exact && !exact))
            return false;
        Value *const whole = copy_value(checker->arena, value);
        whole->exact = exact;
        whole->shape = vector->at[c]->shape;
        result.at[c] = whole;
    }
    *vector = result;
    return true;
}

/* ---- An arm with statements ---- */

static Value *carried_out(Checker *checker, OpenBlock *arm, int channel, const Value *value)
{
    Value *const zero = make_zero(checker->arena, value->type);
    zero->shape = &shapeless;
    Value *const use = bind_state(checker, checker->block, "arm", channel, zero, value);
    emit(checker, arm, (Statement){STATEMENT_ASSIGN, .value = value, .variable = use->variable});
    return use;
}

Vector guarded(Checker *checker, OpenBlock *arm, Vector vector, const Value *is_taken)
{
    for (int c = 0; c < vector.channels; c++) {
        if (vector.at[c]->kind == VALUE_CONSTANT)
            continue;
        const int channel = vector.channels > 1 ? c : -1;
        const Value *const value = settle(checker, vector.at[c]);
        Value *const use = carried_out(checker, arm, channel, value);
        use->exact = value->exact ? carried_out(checker, arm, channel, value->exact) : NULL;
        vector.at[c] = use;
    }
    emit(checker, checker->block,
         (Statement){STATEMENT_IF, .value = is_taken, .body = arm->statements});
    return vector;
}
