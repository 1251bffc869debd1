/* Writes a short loop out trip by trip, if its counter chooses where to read; see choosers.h. Each
 * read then has a place that is known before any element is computed. Any other loop stays one. */
#include "lower/choosers.h"
#include "lower/passes.h"
#include "lower/rewriting.h"

enum {
    MOST_TRIPS = 32,       /* of all the loops that are written out around a statement */
    MOST_NEW_TERMS = 20000 /* for one op */
};

typedef struct Unroller {
    Program *program;
    const bool *chooses;
    Replacements copies; /* a counter's number, or a use of the variable that this trip declares */
    int trips_around, terms_left;
} Unroller;

static bool count_term(void *terms, const Value *value)
{
    (void)value;
    ++*(int *)terms;
    return true;
}

/* 0 if the loop stays one. */
static int trips_to_write(Unroller *unroller, const Statement *loop)
{
    const int64_t trips = constant_trips(loop);
    if (!unroller->chooses[loop->variable->number] || trips * unroller->trips_around > MOST_TRIPS ||
        is_cut_short(loop))
        return 0;
    int terms = 0;
    walk_block(loop->body, count_term, &terms);
    if (terms * trips > unroller->terms_left)
        return 0;
    unroller->terms_left -= terms * (int)trips;
    return (int)trips;
}

static void start_trip(Unroller *unroller, const Statement *loop, int trip)
{
    unroller->copies.values[loop->variable->number] =
        make_integer(unroller->program->arena, loop->variable->type,
                     loop->value->range.low + (Wide)trip * loop->variable->loop->step);
}

/* Whatever a trip declares is another variable than in the last one. */
static Variable *declared(Unroller *unroller, Variable *variable, const Value *value)
{
    Program *const program = unroller->program;
    unroller->copies.values[variable->number] = NULL;
    if (unroller->trips_around == 1)
        return variable;
    Variable *const copy = add_variable(program, *variable);
    copy->value = variable->role <= ROLE_STORED ? value : variable->value;
    if (variable->loop) {
        copy->loop = memcpy(NEW(program->arena, Loop), variable->loop, sizeof(Loop));
        copy->loop->counter = copy;
    }
    Value *const use = NEW(program->arena, Value);
    *use = (Value){VALUE_VARIABLE, .variable = copy};
    unroller->copies.values[variable->number] = use;
    return copy;
}

/* ---- Values ---- */

static const Value *copied(Unroller *unroller, const Value *value);

static const Value *written_out(Unroller *unroller, const Value *folded, const Statement *loop,
                                int trips)
{
    Arena *const arena = unroller->program->arena;
    const bool is_extreme = folded->loop->fold == FOLD_MIN || folded->loop->fold == FOLD_MAX;
    const Value *total =
        is_extreme ? NULL : make_conversion(arena, folded->loop->start, folded->type);
    unroller->trips_around *= trips;
    for (int trip = 0; trip < trips; trip++) {
        start_trip(unroller, loop, trip);
        const Value *const term = copied(unroller, folded->operands[2]);
        Value *const next = total ? make_fold_step(arena, folded, total, term) : NULL;
        if (next && trip == trips - 1)
            next->range = folded->range;
        total = next ? next : term;
    }
    unroller->trips_around /= trips;
    return total;
}

static const Value *copied_fold(Unroller *unroller, const Value *folded)
{
    const Value *operands[] = {copied(unroller, folded->operands[0]),
                               copied(unroller, folded->operands[1]), NULL};
    Statement term = {STATEMENT_KEEP, .value = folded->operands[2]};
    const Statement loop = {STATEMENT_LOOP, .value = operands[0], .last = operands[1],
                            .variable = folded->loop->counter, .body = {(Statement *[]){&term}, 1}};
    const int trips = trips_to_write(unroller, &loop);
    if (trips)
        return written_out(unroller, folded, &loop, trips);
    Value own = *folded;
    own.loop = declared(unroller, loop.variable, NULL)->loop;
    operands[2] = copied(unroller, folded->operands[2]);
    return with_other_operands(unroller->program->arena, &own, operands);
}

static const Value *copied(Unroller *unroller, const Value *value)
{
    Arena *const arena = unroller->program->arena;
    if (!value || value->kind == VALUE_LOOP)
        return value ? copied_fold(unroller, value) : NULL;
    const Value *const copy = replacement_for(&unroller->copies, value);
    if (copy)
        return copy->kind == VALUE_CONSTANT ? copy : use_instead(arena, copy->variable, value);
    if (is_state(value) && unroller->trips_around > 1)
        return copy_value(arena, value); /* or it would pass for the same as in the last trip */
    const Value *operands[MOST_OPERANDS];
    for (int k = 0; k < MOST_OPERANDS; k++)
        operands[k] = copied(unroller, value->operands[k]);
    return remade(arena, value, operands);
}

/* ---- Statements ---- */

static void copy_block(Unroller *unroller, Block *into, Block block);

static bool write_out(Unroller *unroller, Block *into, Statement loop)
{
    /* `any` and `all` have the same result without it, and then no branches. */
    loop.body.count -= loop.variable->loop->ends_early && !has_while(loop.body);
    const int trips = trips_to_write(unroller, &loop);
    const int around = unroller->trips_around;
    for (int trip = 0; trip < trips; trip++) {
        unroller->trips_around = around * trips;
        start_trip(unroller, &loop, trip);
        copy_block(unroller, into, loop.body);
    }
    unroller->trips_around = around;
    return trips > 0;
}

static void copy_statement(Unroller *unroller, Block *into, const Statement *statement)
{
    Statement own = *statement;
    own.value = copied(unroller, own.value);
    own.last = copied(unroller, own.last);
    own.plane = copied(unroller, own.plane);
    if (own.kind == STATEMENT_LOOP && write_out(unroller, into, own))
        return;
    if (own.kind == STATEMENT_LET || (own.kind >= STATEMENT_LOOP && own.kind <= STATEMENT_SCOPE))
        own.variable = declared(unroller, own.variable, own.value);
    else if (own.kind <= STATEMENT_LEAVE && unroller->copies.values[own.variable->number])
        own.variable = unroller->copies.values[own.variable->number]->variable;
    own.body = own.otherwise = (Block){0};
    copy_block(unroller, &own.body, statement->body);
    copy_block(unroller, &own.otherwise, statement->otherwise);
    add_statement(unroller->program->arena, into, own);
}

static void copy_block(Unroller *unroller, Block *into, Block block)
{
    FOR_EACH (Statement, statement, block)
        copy_statement(unroller, into, statement);
}

void unroll_loops(Program *program)
{
    Unroller unroller = {program, find_choosers(program), no_replacements(program),
                         .trips_around = 1, .terms_left = MOST_NEW_TERMS};
    if (!memchr(unroller.chooses, true, (size_t)program->variables.count))
        return;
    Block body = {0};
    copy_block(&unroller, &body, program->body);
    program->body = body;
    refresh_named_values(program);
}
