/* Under `math: fast`, row_sum(exp(x - row_max(x))) need not wait for the maximum. It becomes a
 * reduction of x that rescales its sum whenever it meets a greater value, which saves a sweep. */
#include "lower/passes.h"

/* The x of such a sum, or NULL. */
static const Value *exponent_of(const Program *program, const Reduction *sum, const Value *term)
{
    term = behind_variables(term);
    if (sum->fold != FOLD_SUM || sum->is_scan || sum->scope == SCOPE_EACH_COLUMN ||
        term->type != &types[TYPE_FLOAT32] || term->kind != VALUE_CALL ||
        !equal(term->function->name, "exp"))
        return NULL;
    const Value *const difference = behind_variables(term->operands[0]);
    if (difference->kind != VALUE_OPERATOR || difference->op->id != OP_SUB)
        return NULL;
    const Value *const top = behind_variables(difference->operands[1]);
    if (top->kind != VALUE_RESULT || top->reduction->fold != FOLD_MAX || top->reduction->is_scan ||
        top->reduction->scope != sum->scope || !same_domain(top->reduction->domain, sum->domain))
        return NULL;
    const Value *const x = term_of(program, top->reduction);
    return same_value(behind_variables(x), behind_variables(difference->operands[0])) ? x : NULL;
}

/* A row that is swept again for a store stays on the chip, where two plain sweeps cost less. */
static bool has_target_over(const Program *program, Domain domain)
{
    FOR_EACH (const Target, target, program->targets) {
        if (same_domain(target->domain, domain))
            return true;
    }
    return false;
}

void fold_exponentials(Program *program)
{
    FOR_EACH (Statement, statement, program->body) {
        if (!program->op->is_fast || statement->kind != STATEMENT_FEED)
            continue;
        const Reduction *const sum = statement->reduction;
        const Value *const x = exponent_of(program, sum, statement->value);
        if (x && (takes_whole_planes(sum->scope) || !has_target_over(program, sum->domain))) {
            statement->value = x;
            program->reductions.items[sum->number]->fold = FOLD_SUM_EXP;
        }
    }
}
