/* Places a function's results in an array that neighbouring elements share.
 *
 * That gives the op a second form, `shared`. There each family of calls has a computed array, which
 * holds the function's results at [i][j], and its calls are reads of that. The first form stays,
 * since the arrays are tiles, which may not fit, and since each device chooses for itself. */
#include "lower/calls.h"
#include "lower/families.h"
#include "lower/passes.h"

enum { MOST_COMPUTED_ARRAYS = 32 };

typedef struct Sharer {
    const Program *checked;
    Program *shared;
    Family **families;
    int arrays;
} Sharer;

static bool read_results(Inliner *inliner, Block *into, const Statement *call);

static Inliner inliner_for(Sharer *sharer)
{
    Inliner inliner = new_inliner(sharer->shared, sharer->checked);
    inliner.replace = read_results;
    inliner.context = sharer;
    return inliner;
}

static bool is_taken(const Program *program, const char *name)
{
    FOR_EACH (const Target, target, program->targets) {
        if (equal(target->access->array->name, name))
            return true;
    }
    return !equal(unused_name(program, name), name);
}

static const Target *add_computed_array(Program *program, const Call *call)
{
    Arena *const arena = program->arena;
    const int number = program->targets.count;
    Size *const sizes = NEW_ARRAY(arena, Size, RANK);
    sizes[ROWS] = sizes[COLS] = (Size){SIZE_NAMED, .text = call->name};
    Array *const array = NEW(arena, Array);
    *array = (Array){is_taken(program, call->name)
                         ? format(arena, "%s_results_%d", call->name, number + 1)
                         : call->name,
                     .index = program->arrays.items[program->arrays.count - 1]->index + 1 + number,
                     .type = call->results[0]->type,
                     .channels = call->channels,
                     .rows = &sizes[ROWS],
                     .cols = &sizes[COLS],
                     .planes = program->one,
                     .is_computed = true};
    FOR_EACH_AXIS (d)
        array->edges[d].border = BORDER_NUMBER;
    Target *const target = NEW(arena, Target);
    *target = (Target){NEW(arena, Access),
                       {make_axis(arena, ROWS), make_axis(arena, COLS)},
                       .domain = domain_of(array)};
    target->access->array = array;
    PUSH(arena, program->targets, target);
    return target;
}

/* They stand for all the statements that call the function. */
static void forget_sources(Block block)
{
    FOR_EACH (Statement, statement, block) {
        statement->source = NULL;
        forget_sources(statement->body);
        forget_sources(statement->otherwise);
    }
}

static const Array *compute_array(Sharer *sharer, const Family *family)
{
    Program *const program = sharer->shared;
    const Call *const call = family->model->call;
    Inliner inliner = inliner_for(sharer);
    Block body = {0};
    FOR_EACH_DIMENSION (d) {
        Value *const axis = make_axis(program->arena, d);
        axis->range.low = -PARAMETER_MARGIN;
        if (family->parameters[d] >= 0)
            declare_copy(&inliner.copier, &body, family->model->body.items[family->parameters[d]],
                         axis);
    }
    copy_block(&inliner.copier, &body, call->body);
    const Target *const target = add_computed_array(program, call);
    for (int c = 0; c < call->channels; c++)
        add_statement(program->arena, &body,
                      (Statement){STATEMENT_STORE, c,
                                  .value = copied(&inliner.copier, call->results[c]),
                                  .target = target});
    forget_sources(body);
    FOR_EACH (Statement, statement, body)
        PUSH(program->arena, program->body, statement);
    return target->access->array;
}

static bool read_results(Inliner *inliner, Block *into, const Statement *call)
{
    Sharer *const sharer = inliner->context;
    Arena *const arena = sharer->shared->arena;
    Family *const family = sharer->families[call->call->number];
    if (family && !family->array && sharer->arrays++ < MOST_COMPUTED_ARRAYS)
        family->array = compute_array(sharer, family);
    if (!family || !family->array)
        return false;
    const Value *indices[RANK];
    FOR_EACH_DIMENSION (d)
        indices[d] = family->parameters[d] < 0
                         ? make_axis(arena, d)
                         : copied(&inliner->copier, call->body.items[family->parameters[d]]->value);
    for (int c = 0; c < call->call->channels; c++) {
        const Value *const result = call->call->results[c];
        Value *const read =
            make_compound(arena, VALUE_READ, stored_type(result->type), indices, RANK);
        read->access = NEW(arena, Access);
        read->access->array = family->array;
        read->channel = (short)c;
        declare_copy(
            &inliner->copier, into,
            &(Statement){STATEMENT_LET, .source = call->source, .variable = result->variable},
            with_traits_of(arena, make_conversion(arena, read, result->type), result));
    }
    return true;
}

/* Later passes write to them. */
static void add_own_targets(Program *shared, const Program *checked, Block body)
{
    FOR_EACH (const Target, target, checked->targets) {
        Target *const own = memcpy(NEW(shared->arena, Target), target, sizeof *target);
        own->access = memcpy(NEW(shared->arena, Access), target->access, sizeof(Access));
        PUSH(shared->arena, shared->targets, own);
        FOR_EACH (Statement, store, body) {
            if (store->kind == STATEMENT_STORE && store->target == target)
                store->target = own;
        }
    }
}

void share_calls(Program *program)
{
    bool may_share = program->calls && program->op->along == ALONG_NOTHING;
    FOR_EACH (const Target, target, program->targets)
        may_share &= target->kind == TARGET_ORDINARY;
    Sharer sharer = {program, .families = may_share ? find_families(program) : NULL};
    if (!sharer.families)
        return;
    Program *const shared = memcpy(NEW(program->arena, Program), program, sizeof *program);
    forget_statements(shared);
    shared->targets.items = NULL;
    shared->targets.count = 0;
    sharer.shared = program->shared = shared;
    Inliner inliner = inliner_for(&sharer);
    Block body = {0};
    copy_block(&inliner.copier, &body, program->body);
    add_own_targets(shared, program, body);
    FOR_EACH (Statement, statement, body)
        PUSH(program->arena, shared->body, statement);
}
