#include "ir/program.h"

#include "ir/walks.h"

static bool is_taken(const Program *program, const char *name)
{
    bool is_found = false;
    FOR_EACH (const Array, array, program->arrays) {
        is_found |= equal(array->name, name);
        FOR_EACH_AXIS (d)
            is_found |= equal(size_in(array, d)->text, name);
    }
    FOR_EACH (const Param, param, program->params)
        is_found |= equal(param->name, name);
    FOR_EACH (const Array, array, program->temporaries)
        is_found |= equal(array->name, name);
    FOR_EACH (Divisor, divisor, program->divisors)
        is_found |= equal(divisor->inverse.name, name);
    FOR_EACH (Sheet, sheet, program->sheets)
        is_found |= equal(sheet->array.name, name);
    return is_found;
}

const char *unused_name(const Program *program, const char *stem)
{
    const char *name = stem;
    for (int count = 2; is_taken(program, name); count++)
        name = format(program->arena, "%s_%d", stem, count);
    return name;
}

const Value *term_of(const Program *program, const Reduction *reduction)
{
    FOR_EACH (Statement, statement, program->body) {
        if (statement->kind == STATEMENT_FEED && statement->reduction == reduction)
            return statement->value;
    }
    return NULL;
}

bool is_shared_form(const Program *program)
{
    return program->targets.count && program->targets.items[0]->access->array->is_computed;
}

int count_computed_stages(const Program *shared)
{
    int count = 0;
    FOR_EACH (const Target, target, shared->targets)
        count += target->access->array->is_computed;
    return count;
}

static bool is_computed(const void *context, const Value *value)
{
    (void)context;
    return value->kind == VALUE_READ && value->access->array->is_computed;
}

bool reads_computed_array(Block block) { return any_in_block(block, is_computed, NULL); }

void forget_statements(Program *program)
{
    program->body = (Block){0};
    program->variables.items = NULL;
    program->variables.count = program->calls = 0;
}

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

AxisRole role_of_axis(const Program *program, const Stage *stage, Dimension dimension)
{
    const Along along = program->op->along;
    if (along != ALONG_NOTHING && dimension == dimension_of(along))
        return AXIS_SERIAL;
    if (!runs_along(grouping_of(stage), dimension))
        return AXIS_PARALLEL;
    return stage->scans.count ? AXIS_SCANNED : AXIS_FOLDED;
}

bool runs_scan(const Stage *stage, const Reduction *scan)
{
    FOR_EACH (Reductions, level, stage->scans) {
        FOR_EACH (const Reduction, own, *level) {
            if (own == scan)
                return true;
        }
    }
    return false;
}

bool has_target(const Stage *stage, TargetKind kind)
{
    FOR_EACH (const Target, target, stage->targets) {
        if (target->kind == kind)
            return true;
    }
    return false;
}

bool combines(const Stage *stage)
{
    FOR_EACH (const Target, target, stage->targets) {
        if (target->combines)
            return true;
    }
    return false;
}
