/* Gives a program its nest, where boxes may do better than going along rows. */
#include "ir/walks.h"
#include "lower/copying.h"
#include "lower/forms.h"
#include "lower/nester.h"
#include "lower/passes.h"

/* The views of a nest's kernel share its arguments' room with the plan. */
enum { MOST_NEST_ARRAYS = 12, MOST_NEST_READS = 128, MOST_NEST_COST = 1500 };

static bool may_have_nest(const Program *program)
{
    const Along along = program->op->along;
    bool may =
        (along == ALONG_NOTHING || (program->op->is_fast && dimension_of(along) != PLANES)) &&
        !program->op->filters && !program->slice && !program->shared && !is_shared_form(program) &&
        program->arrays.count <= MOST_NEST_ARRAYS;
    FOR_EACH (const Array, array, program->arrays)
        may &= is_rectangular(domain_of(array)) && !array->is_on_host;
    FOR_EACH (const Param, param, program->params)
        may &= !param->table;
    FOR_EACH (const Target, target, program->targets)
        may &= target->kind == TARGET_ORDINARY;
    return may;
}

/* Whether the target has an element for each of the domain's, or for each of its lines. */
static bool lies_in(const Target *target, Domain domain, Scope scope)
{
    bool is_line = true;
    FOR_EACH_AXIS (d) {
        const Size *const size = size_along(target->domain, d);
        is_line &= runs_along(scope, d) ? is_one(size) : size == size_along(domain, d);
    }
    return (is_line || same_domain(target->domain, domain));
}

/* All reductions must go along the same lines. */
static bool find_domain(Nester *nester)
{
    const Program *const program = nester->nest->program;
    const Reduction *const first = program->reductions.count ? program->reductions.items[0] : NULL;
    const Domain domain = first ? first->domain : program->targets.items[0]->domain;
    nester->nest->domain = domain;
    nester->scope = first ? first->scope : SCOPE_NONE;
    bool is_found = !first || (first->scope != SCOPE_NONE && first->scope != SCOPE_ALL);
    FOR_EACH (Reduction, reduction, program->reductions)
        is_found &= reduction->scope == nester->scope && same_domain(reduction->domain, domain) &&
                    reduction->is_scan == program->reductions.items[0]->is_scan;
    FOR_EACH (const Target, target, program->targets)
        is_found &= lies_in(target, domain, nester->scope);
    return is_found;
}

/* ---- Its loops and reads ---- */

typedef struct Surveyor {
    Nester *nester;
    const NestLoop *loop;
} Surveyor;

static bool note_read(void *context, const Value *value)
{
    const Surveyor *const surveyor = context;
    if (value->kind != VALUE_READ || surveyor->nester->reads.count > MOST_NEST_READS)
        return true;
    NestRead *const read = NEW(surveyor->nester->arena, NestRead);
    *read = (NestRead){value, .loop = surveyor->loop};
    PUSH(surveyor->nester->arena, surveyor->nester->reads, read);
    return true;
}

static bool is_on_host(const Affine *sum)
{
    bool is = true;
    for (int k = 0; k < sum->count; k++)
        is &= !sum->summands[k].axis && !sum->summands[k].counter;
    return is;
}

static void count_trips(Nester *nester, NestLoop *loop)
{
    const Statement *const statement = loop->statement;
    Affine trips = {1, {{.factor.constant = 1}}};
    if (statement->variable->loop->step == 1 && on_host(nester->arena, statement->value) &&
        on_host(nester->arena, statement->last) &&
        add_index(&nester->digits, &loop->first, statement->value, 1) &&
        add_index(&nester->digits, &trips, statement->value, -1) &&
        add_index(&nester->digits, &trips, statement->last, 1) && is_on_host(&trips) &&
        trips.count == 1 && trips.summands[0].factor.constant > 0)
        loop->trips = trips.summands[0].factor;
}

/* The state that lower/loops.c has declared for the loop, or NULL. */
static const Variable *total_of(const Statement *before, const Statement *loop)
{
    const Variable *const state = before && before->kind == STATEMENT_LET ? before->variable : NULL;
    const Statement *const last = loop->body.count ? loop->body.items[loop->body.count - 1] : NULL;
    return state && state->role == ROLE_STATE && state->origin == ORIGIN_STATEMENT && last &&
                   last->kind == STATEMENT_ASSIGN && last->variable == state && state->value &&
                   state->value->kind == VALUE_LOOP && loop->variable->loop->start &&
                   state->type->bytes >= 4 && state->type->bytes <= 8
               ? state
               : NULL;
}

/* It `is_in_step` if all threads run the block equally often. */
static void survey(Nester *nester, Block block, NestLoop *outer, bool is_in_step)
{
    const Statement *before = NULL;
    FOR_EACH (Statement, statement, block) {
        Statement head = *statement;
        head.body = head.otherwise = (Block){0};
        walk_statement(&head, note_read, &(Surveyor){nester, outer});
        if (statement->kind == STATEMENT_LOOP) {
            NestLoop *const loop = NEW(nester->arena, NestLoop);
            *loop = (NestLoop){statement, outer,
                               .total = is_in_step ? total_of(before, statement) : NULL};
            count_trips(nester, loop);
            PUSH(nester->arena, nester->loops, loop);
            const int count = nester->loops.count;
            const bool runs_through = loop->trips.constant && !has_jump(statement->body);
            survey(nester, statement->body, loop, is_in_step && runs_through);
            loop->is_innermost = runs_through && nester->loops.count == count;
        } else {
            survey(nester, statement->body, outer, false);
            survey(nester, statement->otherwise, outer, false);
        }
        before = statement;
    }
}

NestLoop *loop_of_counter(const Nester *nester, const Variable *counter)
{
    FOR_EACH (NestLoop, loop, nester->loops) {
        if (loop->statement->variable == counter)
            return loop;
    }
    return NULL;
}

/* A read that has no such indices leaves no cuts. */
static void take_reads_apart(Nester *nester)
{
    FOR_EACH (NestRead, read, nester->reads) {
        const Digits before = nester->digits;
        memset(read->indices, 0, sizeof read->indices);
        read->is_affine = true;
        for (Dimension d = ROWS; d < AXES && read->value->operands[d]; d++)
            read->is_affine &=
                add_index(&nester->digits, &read->indices[d], read->value->operands[d], 1);
        if (!read->is_affine)
            nester->digits = before;
    }
}

/* ---- Whether it is worth a kernel ---- */

enum { WIDE_WINDOW = 10 }; /* a pack can hold a narrower one */

/* Whether the index has another axis than its own, or only some of its digits. */
static bool is_rearranged(const Nest *nest, const Affine *index, Dimension d)
{
    for (int k = 0; k < index->count; k++) {
        const NestAxis *const axis = index->summands[k].axis;
        if (axis && axis->role != NEST_WHOLE &&
            (axis->dimension != d || nest->numbers[d].count > 1))
            return true;
    }
    return false;
}

/* Whether it moves along some axes, and not along another. */
static bool is_broadcast(const Nest *nest, const NestTile *tile)
{
    bool stays = false, moves = false;
    FOR_EACH_AXIS (d) {
        const bool has_axis = has_role(&tile->indices[d], NEST_PARALLEL);
        stays |= !has_axis && !is_one(size_along(nest->domain, d));
        moves |= has_axis;
    }
    return stays && moves;
}

/* Packs cannot then go on through the ends of short rows, as they do in other element-wise ops. */
static bool has_plain_broadcast(const Nest *nest)
{
    bool has = false, is_plain = !nest->gathers;
    FOR_EACH (NestAxis, axis, nest->axes)
        is_plain &= axis->role == NEST_PARALLEL;
    FOR_EACH (NestTile, tile, nest->tiles) {
        has |= is_broadcast(nest, tile);
        is_plain &= !has_windows(tile);
    }
    return has && is_plain;
}

static bool has_strided_window(const NestTile *tile)
{
    const Affine *const index = &tile->indices[COLS];
    bool has = false;
    for (int k = 0; tile->has_window[COLS] && k < index->count; k++)
        has |= index->summands[k].axis && index->summands[k].factor.constant > 1;
    return has && tile->reach[COLS].high - tile->reach[COLS].low >= WIDE_WINDOW;
}

static bool gains_from_boxes(const Nest *nest)
{
    bool does = nest->gathers && nest->has_serial_axis;
    FOR_EACH (NestWalk, walk, nest->walks)
        does |= walk->is_sweep || walk->reductions.count;
    FOR_EACH (NestTile, tile, nest->tiles) {
        does |= (has_windows(tile) && has_planes(nest->domain)) || has_strided_window(tile);
        FOR_EACH_AXIS (d)
            does |= !tile->is_target && is_rearranged(nest, &tile->indices[d], d);
    }
    return does;
}

void find_nest(Program *program)
{
    if (!may_have_nest(program))
        return;
    Arena *const arena = program->arena;
    Nester nester = {arena, NEW(arena, Nest), .digits.arena = arena};
    Nest *const nest = nester.nest;
    const bool is_recurrence = program->op->along != ALONG_NOTHING;
    nest->program = program;
    if (!is_recurrence && !find_domain(&nester))
        return;
    nest->program = expanded_copy(program, MOST_NEST_COST);
    if (!nest->program ||
        (is_recurrence && !(make_scan_of_recurrence(nest) && find_domain(&nester))))
        return;
    FOR_EACH (const Target, target, program->targets) {
        if (scatters(target))
            return;
    }
    store_early(nest->program);
    nest->body = nest->program->body;
    survey(&nester, nest->body, NULL, true);
    if (nester.reads.count > MOST_NEST_READS)
        return;
    take_reads_apart(&nester);
    if (!make_digits(&nester.digits, nest))
        return;
    take_reads_apart(&nester);
    if (!choose_lines(&nester) || !make_tiles(&nester) || !make_walks(&nester) ||
        (is_recurrence && nest->has_one_lane))
        return;
    nest->only_broadcasts = !gains_from_boxes(nest);
    if (!nest->only_broadcasts || has_plain_broadcast(nest))
        program->nest = nest;
}
