/* Under `math: fast`, a recurrence y = factor * y[i][j - 1] + term is a scan of such pairs, which
 * many threads can share. Its term is the op's own formula, with 0 for the earlier element. */
#include "ir/walks.h"
#include "lower/nester.h"

typedef struct Separator {
    Program *program;
    const Access *earlier; /* the first read of the element before */
    const Value **factors; /* by the numbers of the variables that depend on it */
    bool is_linear;
} Separator;

/* `operands` has a bit for each. The others are fixed. */
static bool is_linear_in(const Value *value, unsigned operands)
{
    if (value->kind == VALUE_CALL)
        return equal(value->function->name, "lerp")
                   ? operands < 4
                   : equal(value->function->name, "fma") && (operands & 3) != 3;
    if (value->kind != VALUE_OPERATOR)
        return value->kind == VALUE_CONVERT && is_real(value->type) && !is_narrow_real(value->type);
    const OperatorId id = value->op->id;
    return id == OP_ADD || id == OP_SUB || id == OP_NEGATE || (id == OP_MUL && operands != 3) ||
           (id == OP_DIV && operands == 1);
}

/* Those that are added, and so count as 0 in the factor unless they have one themselves. */
static bool is_added(const Value *value, int operand)
{
    if (value->kind == VALUE_CALL)
        return (operand == 2) == equal(value->function->name, "fma");
    return value->kind == VALUE_OPERATOR && (value->op->id == OP_ADD || value->op->id == OP_SUB);
}

static bool is_one_step_back(const Program *program, const Access *access)
{
    const Along along = program->op->along;
    const Domain domain = domain_of(access->array);
    bool is = is_real(access->array->type) && access->array->channels == 1;
    for (Dimension d = ROWS; d < (has_planes(domain) ? AXES : PLANES); d++) {
        const Index *const index = &access->indices[d];
        is &= d != dimension_of(along)
                  ? is_own_along(access, domain, d)
                  : follows_axis(index, d) && !index->offset.count &&
                        index->offset.constant == (goes_backward(along) ? 1 : -1);
    }
    return is;
}

static const Value *factor_of_read(Separator *separator, const Value *read)
{
    const Access *const access = read->access;
    if (!access->is_history) { /* another block may have overwritten a target's other elements */
        FOR_EACH (const Target, target, separator->program->targets)
            separator->is_linear &=
                target->access->array != access->array || is_own_element(access, target->domain);
        return NULL;
    }
    separator->earlier = separator->earlier ? separator->earlier : access;
    separator->is_linear &=
        access->array == separator->earlier->array && is_one_step_back(separator->program, access);
    Value *const one = make_zero(separator->program->arena, read->type);
    one->real = 1;
    return one;
}

static bool is_just(const Value *value, double number)
{
    return value->kind == VALUE_CONSTANT && value->real == number;
}

/* What the earlier element is multiplied by, or NULL if the value does not depend on it. */
static const Value *factor_of(Separator *separator, const Value *value)
{
    Arena *const arena = separator->program->arena;
    if (value->kind == VALUE_VARIABLE)
        return separator->factors[value->variable->number];
    const Value *operands[MOST_OPERANDS] = {0};
    unsigned dependent = 0;
    for (int k = 0; k < MOST_OPERANDS && value->operands[k]; k++) {
        const Value *const factor = factor_of(separator, value->operands[k]);
        dependent |= (unsigned)(factor != NULL) << k;
        operands[k] = factor               ? factor
                      : is_added(value, k) ? make_zero(arena, value->operands[k]->type)
                                           : value->operands[k];
    }
    if (!dependent)
        return value->kind == VALUE_READ ? factor_of_read(separator, value) : NULL;
    separator->is_linear &= is_linear_in(value, dependent);
    /* In fma(a, b, y), the product has no part. */
    if (value->kind == VALUE_CALL && dependent == 4)
        return operands[2];
    for (int k = 0; k < 2 && value->kind == VALUE_OPERATOR && operands[1]; k++)
        if ((value->op->id == OP_ADD && is_just(operands[k], 0)) ||
            (value->op->id == OP_MUL && is_just(operands[k], 1)))
            return operands[!k];
    return with_other_operands(arena, value, operands);
}

static bool refuse_factor(void *separator, const Value *value)
{
    ((Separator *)separator)->is_linear &= !factor_of(separator, value);
    return false;
}

/* Leaves out the multiples of the earlier element. Returns NULL if the value is one. */
static const Value *without_earlier(Arena *arena, const Value *value)
{
    if (value->kind != VALUE_OPERATOR)
        return value->kind == VALUE_READ && value->access->is_history ? NULL : value;
    const OperatorId id = value->op->id;
    if (id != OP_ADD && id != OP_SUB && id != OP_MUL)
        return value;
    const Value *const a = without_earlier(arena, value->operands[0]);
    const Value *const b = without_earlier(arena, value->operands[1]);
    if (id == OP_MUL && (!a || !b))
        return NULL;
    if (!b || (!a && id == OP_ADD))
        return a ? a : b;
    return with_other_operands(arena, value,
                               (const Value *[]){a ? a : make_zero(arena, b->type), b, NULL});
}

static const Value *as_zero(const void *arena, const Value *read)
{
    return read->access->is_history ? make_zero((Arena *)arena, read->type) : NULL;
}

static bool is_stored_for_later(const Separator *separator, const Variable *variable)
{
    FOR_EACH (Statement, store, separator->program->body) {
        if (store->kind == STATEMENT_STORE &&
            store->target->access->array == separator->earlier->array)
            return is_use_of(variable, store->value);
    }
    return false;
}

/* Returns the scan's result. */
static const Value *add_feed(Program *program, Block *into, const Statement *let,
                             const Value *factor)
{
    Reduction *const scan = NEW(program->arena, Reduction);
    *scan = (Reduction){(Scope)(1 << dimension_of(program->op->along)),
                        FOLD_LINEAR,
                        .domain = program->targets.items[0]->domain,
                        .term_type = factor->type,
                        .result_type = factor->type,
                        .name = "recurrence",
                        .is_scan = true};
    PUSH(program->arena, program->reductions, scan);
    add_statement(program->arena, into,
                  (Statement){STATEMENT_FEED, .source = let->source, .value = let->value,
                              .last = factor, .reduction = scan});
    return make_result(program->arena, scan);
}

static void separate(Separator *separator, Block *into, Statement *let, const Value *factor)
{
    Program *const program = separator->program;
    Arena *const arena = program->arena;
    const Value *const term = without_earlier(arena, let->value);
    let->value = with_copied_reads(arena, term ? term : let->value, as_zero, arena);
    if (is_stored_for_later(separator, let->variable)) {
        let->value = add_feed(program, into, let, factor);
    } else {
        Variable *const named = add_variable(
            program, (Variable){ROLE_LOCAL, format(arena, "%s_factor", let->variable->name), -1,
                                .type = factor->type, .value = factor});
        add_statement(
            arena, into,
            (Statement){STATEMENT_LET, .source = let->source, .value = factor, .variable = named});
        separator->factors[let->variable->number] = make_use(arena, named);
    }
    let->variable->value = let->value;
}

static bool is_history(const Program *program, const Target *target)
{
    FOR_EACH (const Array, history, program->temporaries) {
        if (target->access->array == history)
            return true;
    }
    return false;
}

/* The scan itself keeps a narrow target's results in full. */
static void drop_histories(Program *program, Block body)
{
    const Program all = *program;
    program->targets.items = NULL, program->targets.count = 0;
    program->body = (Block){0};
    FOR_EACH (const Target, target, all.targets) {
        if (!is_history(program, target))
            PUSH(program->arena, program->targets, target);
    }
    FOR_EACH (Statement, statement, body) {
        if (statement->kind != STATEMENT_STORE || !is_history(program, statement->target))
            PUSH(program->arena, program->body, statement);
    }
}

bool make_scan_of_recurrence(Nest *nest)
{
    Program *const program = nest->program;
    Arena *const arena = program->arena;
    Separator separator = {program,
                           .factors = NEW_ARRAY(arena, const Value *, program->variables.count),
                           .is_linear = !program->reductions.count};
    Block body = {0};
    FOR_EACH (Statement, statement, program->body) {
        const bool names = statement->kind == STATEMENT_LET &&
                           statement->variable->role != ROLE_STATE && statement->value;
        const Value *const factor = names ? factor_of(&separator, statement->value) : NULL;
        if (!names)
            walk_statement(statement, refuse_factor, &separator);
        if (!separator.is_linear)
            return false;
        if (factor)
            separate(&separator, &body, statement, factor);
        PUSH(arena, body, statement);
    }
    if (!separator.earlier || !program->reductions.count)
        return false;
    drop_histories(program, body);
    const Array *const array = separator.earlier->array;
    Value *const start = make_zero(arena, array->type);
    start->real = array->edges[dimension_of(program->op->along)].real;
    start->real = array->type->bytes == 8 ? start->real : (float)start->real;
    nest->start = start->real == 0 ? NULL : start;
    nest->goes_backward = goes_backward(program->op->along);
    return true;
}
