/* A reduction always runs, even where it stands in an arm or in a loop's body. What it needs of the
 * statements there is computed once more, in the outermost block. */
#include "check/checker.h"
#include "ir/needs.h"

typedef struct Copier {
    Checker *checker;
    int first_variable;
    Variable **copies; /* by number, from that one on */
    bool uses_outer_counter;
} Copier;

static Variable *copy_of(const Copier *copier, Variable *variable)
{
    const int at = variable->number - copier->first_variable;
    return at >= 0 && copier->copies[at] ? copier->copies[at] : variable;
}

static const Value *copied(Copier *copier, const Value *value)
{
    if (!value)
        return NULL;
    Checker *const checker = copier->checker;
    spend(checker);
    Value *const copy = copy_value(checker->arena, value);
    if (value->kind == VALUE_VARIABLE)
        copy->variable = copy_of(copier, value->variable);
    if (value->kind == VALUE_READ)
        copy->access = new_access(checker, value->access->array);
    copier->uses_outer_counter |= is_counter(value) && value->variable->loop->is_open;
    for (int k = 0; k < MOST_OPERANDS; k++)
        copy->operands[k] = copied(copier, value->operands[k]);
    return copy;
}

static Variable *declare_copy(Copier *copier, const Variable *variable, const Value *value)
{
    Checker *const checker = copier->checker;
    Variable *const copy = add_variable(
        checker->program,
        (Variable){variable->role, variable->name, variable->channel, .type = variable->type,
                   .value = variable->role <= ROLE_STORED ? value : variable->value});
    if (variable->loop) {
        copy->loop = memcpy(NEW(checker->arena, Loop), variable->loop, sizeof(Loop));
        copy->loop->counter = copy;
    }
    return copier->copies[variable->number - copier->first_variable] = copy;
}

static void copy_block(Copier *copier, Block *into, Block block)
{
    FOR_EACH (Statement, statement, block) {
        const StatementKind kind = statement->kind;
        Statement own = *statement;
        own.value = copied(copier, statement->value);
        own.last = copied(copier, statement->last);
        if (kind == STATEMENT_LET || (kind >= STATEMENT_LOOP && kind <= STATEMENT_SCOPE))
            own.variable = declare_copy(copier, statement->variable, own.value);
        else if (kind < STATEMENT_IF)
            own.variable = copy_of(copier, statement->variable);
        own.body = own.otherwise = (Block){0};
        copy_block(copier, &own.body, statement->body);
        copy_block(copier, &own.otherwise, statement->otherwise);
        add_statement(copier->checker->arena, into, own);
    }
}

/* Returns the outermost of them. */
static const OpenBlock *list_open(Checker *checker, const OpenBlock *block, Block *statements)
{
    const OpenBlock *const outermost =
        block->outer == checker->top ? block : list_open(checker, block->outer, statements);
    FOR_EACH (Statement, statement, block->statements)
        PUSH(checker->arena, *statements, statement);
    return outermost;
}

bool hoist_feed(Checker *checker, Statement feed)
{
    Block open = {0};
    const OpenBlock *const outermost =
        checker->block == checker->top ? NULL : list_open(checker, checker->block, &open);
    if (!outermost || !open.count) {
        emit(checker, checker->top, feed);
        return !feed.value->outermost_loop;
    }
    feed.source = checker->statement;
    add_statement(checker->arena, &open, feed);
    Copier copier = {checker, outermost->first_variable, .uses_outer_counter = false};
    copier.copies = NEW_ARRAY(checker->arena, Variable *,
                              checker->program->variables.count - copier.first_variable);
    copy_block(&copier, &checker->top->statements,
               needed_part(checker->program, open, NULL, NULL, NULL));
    return !copier.uses_outer_counter;
}
