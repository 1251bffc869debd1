/* A state's shape is that of all that is assigned to it, and of the conditions around that. In a
 * loop a use can come before those, so the shapes are spread until nothing changes. */
#include "check/checker.h"

enum { FREE_ROUNDS = 4, NODES_IN_A_TERM = 16 };

typedef struct Tracer {
    Checker *checker;
    const Shape *shape; /* of the statement at hand */
    int64_t nodes;
    bool has_changed, has_failed;
} Tracer;

static const Shape *merged(Tracer *tracer, const Shape *a, const Shape *b)
{
    if (!a || !b || tracer->has_failed)
        return a ? a : b;
    const Shape *const both = merge_shapes(tracer->checker, a, b);
    tracer->has_failed = !both;
    return both ? both : a;
}

static bool note_variable(void *context, const Value *value)
{
    Tracer *const tracer = context;
    tracer->nodes++;
    if (value->kind == VALUE_VARIABLE)
        tracer->shape = merged(tracer, tracer->shape, value->variable->shape);
    return !runs_along_domain(value);
}

static void note_value(Tracer *tracer, const Value *value)
{
    if (value)
        tracer->shape = merged(tracer, tracer->shape, value->shape);
    walk_value(value, note_variable, tracer);
}

static void trace(Tracer *tracer, Statement *statement, const Shape *around);

static void trace_block(Tracer *tracer, Block block, const Shape *around)
{
    FOR_EACH (Statement, statement, block)
        trace(tracer, statement, around);
}

static void trace(Tracer *tracer, Statement *statement, const Shape *around)
{
    if (statement->kind == STATEMENT_CALL) {
        if (!statement->is_repeat) {
            trace_block(tracer, statement->body, around);
            trace_block(tracer, statement->call->body, around);
        }
        return;
    }
    tracer->shape = around;
    note_value(tracer, statement->value);
    note_value(tracer, statement->last);
    note_value(tracer, statement->plane);
    if (statement->kind == STATEMENT_AT) {
        FOR_EACH (Statement, store, statement->body)
            note_value(tracer, store->value);
        statement->shape = merged(tracer, statement->shape, tracer->shape);
        return;
    }
    Variable *const variable = statement->variable;
    if (statement->kind < STATEMENT_IF) {
        const Shape *const before = variable->shape;
        variable->shape = merged(tracer, before, tracer->shape);
        tracer->has_changed |= variable->shape != before;
        return;
    }
    /* What a jump depends on decides which of these statements run. */
    const Shape *const inside = merged(tracer, tracer->shape, variable ? variable->shape : NULL);
    trace_block(tracer, statement->body, inside);
    trace_block(tracer, statement->otherwise, inside);
}

void trace_shapes(Checker *checker, Statement *compound)
{
    Tracer tracer = {checker, .has_changed = true};
    for (int round = 0; tracer.has_changed && !tracer.has_failed &&
                        is_within_budget(checker, checker->statement->span);
         round++) {
        tracer.has_changed = false;
        tracer.nodes = 0;
        trace(&tracer, compound, &shapeless);
        checker->budget->spent += round < FREE_ROUNDS ? 0 : tracer.nodes / NODES_IN_A_TERM;
    }
}
