/* `next[3][i][j] = x` is written as an indexed store, but each element has a place of its own. So
 * it becomes an ordinary store to that plane, which is taken as a 2D array; see planes.c. */
#include "lower/passes.h"
#include "lower/sheets.h"

enum { MOST_STORED_PLANES = 32 }; /* a thread holds its elements of each until they are stored */

typedef struct Planes {
    /* The last store to each, or NULL. */
    const Statement *stores[MOST_STORED_PLANES][MOST_CHANNELS];
    const Target *targets[MOST_STORED_PLANES];
} Planes;

static bool is_along_axis(Arena *arena, const Value *index, Dimension dimension)
{
    const Index form = normal_form(arena, index, dimension);
    return is_bare_axis(&form) && form.axis == dimension;
}

static bool stores_to(Block block, const Target *target)
{
    FOR_EACH (Statement, statement, block) {
        if ((statement->kind == STATEMENT_AT && statement->target == target) ||
            stores_to(statement->body, target) || stores_to(statement->otherwise, target))
            return true;
    }
    return false;
}

static bool has_its_range(const Target *target)
{
    const Array *const array = target->access->array;
    return target->kind == TARGET_INDEXED && !target->combines && is_one(target->domain.planes) &&
           array->rows == target->domain.rows && array->cols == target->domain.cols &&
           !is_one(array->rows) && !is_one(array->cols) && !is_lengths(array->rows);
}

/* Returns whether the target's stores all fill whole planes. */
static bool find_stores(const Program *program, const Target *target, Planes *planes)
{
    const Array *const array = target->access->array;
    FOR_EACH (Statement, at, program->body) {
        if (stores_to(at->body, target) || stores_to(at->otherwise, target))
            return false;
        if (at->kind != STATEMENT_AT || at->target != target)
            continue;
        if (!at->plane || at->plane->kind != VALUE_CONSTANT ||
            !is_within_fixed_size(at->plane, array->planes) ||
            at->plane->range.low >= MOST_STORED_PLANES ||
            !is_along_axis(program->arena, at->value, ROWS) ||
            !is_along_axis(program->arena, at->last, COLS))
            return false;
        FOR_EACH (Statement, store, at->body)
            planes->stores[at->plane->range.low][store->channel] = store;
    }
    bool is_whole = true;
    for (int plane = 0; plane < MOST_STORED_PLANES; plane++)
        for (int c = 1; c < array->channels; c++)
            is_whole &= !planes->stores[plane][c] == !planes->stores[plane][0];
    return is_whole;
}

static const Target *add_target(Program *program, const Target *indexed, int plane)
{
    Arena *const arena = program->arena;
    const Value *const number = make_int64(arena, plane);
    Target *const target = NEW(arena, Target);
    *target = (Target){NEW(arena, Access),
                       {make_axis(arena, ROWS), make_axis(arena, COLS)},
                       .domain = indexed->domain};
    Access whole = {.array = indexed->access->array};
    whole.indices[PLANES] = normal_form(arena, number, PLANES);
    target->access->array = &sheet_for(program, &whole, number)->array;
    PUSH(arena, program->targets, target);
    return target;
}

static void make_ordinary(Program *program, const Target *indexed, Planes *planes)
{
    Block body = {0};
    FOR_EACH (Statement, at, program->body) {
        if (at->kind != STATEMENT_AT || at->target != indexed) {
            PUSH(program->arena, body, at);
            continue;
        }
        const int plane = (int)at->plane->range.low;
        if (!planes->targets[plane])
            planes->targets[plane] = add_target(program, indexed, plane);
        FOR_EACH (Statement, store, at->body) {
            if (store != planes->stores[plane][store->channel])
                continue;
            store->target = planes->targets[plane];
            store->source = at->source;
            PUSH(program->arena, body, store);
        }
    }
    program->body = body;
}

void straighten_plane_stores(Program *program)
{
    const Program before = *program;
    program->targets.items = NULL;
    program->targets.count = 0;
    FOR_EACH (const Target, target, before.targets) {
        Planes planes = {0};
        if (has_its_range(target) && program->sheets.count + MOST_STORED_PLANES <= MOST_SHEETS &&
            stores_to(program->body, target) && find_stores(program, target, &planes))
            make_ordinary(program, target, &planes);
        else
            PUSH(program->arena, program->targets, target);
    }
}
