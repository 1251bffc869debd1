/* Arranges a nest's statements for one line. Those that are the same all along it run once. The
 * others go into a walk for each level of reductions, and into a last one that stores. */
#include "ir/needs.h"
#include "ir/ranges.h"
#include "ir/walks.h"
#include "lower/nester.h"
#include "lower/passes.h"

/* What a statement of the outermost block needs, or else a variable. */
typedef struct Need {
    bool moves; /* along the line */
    int level;  /* of reductions, that must be finished */
    bool follows_scan;
} Need;

typedef struct Walker {
    Nester *nester;
    Nest *nest;
    Need *of_variables, of_results[MOST_REDUCTIONS];
    Need need;     /* of the statement at hand */
    bool in_sweep; /* where the serial axis is a counter */
} Walker;

static void join(Need *need, Need other)
{
    need->moves |= other.moves;
    need->follows_scan |= other.follows_scan;
    need->level = other.level > need->level ? other.level : need->level;
}

static bool note_need(void *context, const Value *value)
{
    Walker *const walker = context;
    const Nest *const nest = walker->nest;
    if (value->kind == VALUE_VARIABLE)
        join(&walker->need, walker->of_variables[value->variable->number]);
    if (value->kind == VALUE_RESULT)
        join(&walker->need, walker->of_results[value->reduction->number]);
    if (value->kind == VALUE_AXIS)
        walker->need.moves |= moves_along_line(nest, &nest->numbers[value->dimension]);
    if (value->kind == VALUE_READ && value->access->tile && !walker->in_sweep)
        walker->need.moves |= tile_moves_along_line(nest, value->access->tile);
    return true;
}

static bool is_sweep(const Walker *walker, const Statement *statement)
{
    return statement->kind == STATEMENT_LOOP &&
           loop_of_counter(walker->nester, statement->variable)->is_sweep;
}

static void note_statement(Walker *walker, const Statement *statement)
{
    Statement head = *statement;
    head.body = head.otherwise = (Block){0};
    walk_statement(&head, note_need, walker);
    if (statement->kind <= STATEMENT_ASSIGN)
        join(&walker->need, walker->of_variables[statement->variable->number]);
    if (statement->kind == STATEMENT_STORE)
        walker->need.moves |=
            tile_moves_along_line(walker->nest, tile_of_target(walker->nest, statement->target));
    const bool was_in_sweep = walker->in_sweep;
    walker->in_sweep |= is_sweep(walker, statement);
    FOR_EACH (Statement, inner, statement->body)
        note_statement(walker, inner);
    walker->in_sweep = was_in_sweep;
    FOR_EACH (Statement, inner, statement->otherwise)
        note_statement(walker, inner);
}

static void pass_on(Walker *walker, const Statement *statement)
{
    if (statement->kind <= STATEMENT_ASSIGN)
        join(&walker->of_variables[statement->variable->number], walker->need);
    FOR_EACH (Statement, inner, statement->body)
        pass_on(walker, inner);
    FOR_EACH (Statement, inner, statement->otherwise)
        pass_on(walker, inner);
}

/* The second round gives a state's declaration the needs of the statement that changes it. */
static Need *find_needs(Walker *walker, Block body)
{
    Need *const needs = NEW_ARRAY(walker->nester->arena, Need, body.count);
    walker->of_variables =
        NEW_ARRAY(walker->nester->arena, Need, walker->nest->program->variables.count);
    for (int k = 0; k < 2 * body.count; k++) {
        const Statement *const statement = body.items[k % body.count];
        walker->need = (Need){.moves = statement->kind == STATEMENT_FEED};
        note_statement(walker, statement);
        pass_on(walker, statement);
        if (statement->kind == STATEMENT_FEED)
            walker->of_results[statement->reduction->number] =
                statement->reduction->is_scan ? (Need){true, walker->need.level, true}
                                              : (Need){.level = walker->need.level + 1};
        needs[k % body.count] = walker->need;
    }
    return needs;
}

/* ---- Values that are the same all along a line ---- */

typedef struct Hoister {
    Walker *walker;
    bool *is_settled; /* by the numbers of the variables that `walker` knows */
    int variables;
    Block body;
    const Stmt *source;
} Hoister;

static bool is_unsettled(const void *context, const Value *value)
{
    const Hoister *const hoister = context;
    return value->kind == VALUE_VARIABLE && (value->variable->number >= hoister->variables ||
                                             !hoister->is_settled[value->variable->number]);
}

static bool is_costly(const void *context, const Value *value)
{
    (void)context;
    return value->kind == VALUE_READ || value->kind == VALUE_CALL ||
           (value->kind == VALUE_OPERATOR && (value->op->id == OP_DIV || value->op->id == OP_REM));
}

static bool stays_the_same(Hoister *hoister, const Value *value)
{
    if (any_in_value(value, is_unsettled, hoister))
        return false;
    hoister->walker->need = (Need){0};
    walk_value(value, note_need, hoister->walker);
    return !hoister->walker->need.moves;
}

static const Value *named_before(Hoister *hoister, const char *name, const Value *value)
{
    Program *const program = hoister->walker->nest->program;
    Variable *const variable = add_variable(
        program, (Variable){ROLE_LOCAL, name, -1, .type = value->type, .value = value});
    add_statement(program->arena, &hoister->body,
                  (Statement){STATEMENT_LET, .source = hoister->source, .value = value,
                              .variable = variable});
    return make_use(program->arena, variable);
}

/* NULL unless the read has the serial axis as it is in one dimension, and in no other. */
static const Value *in_two_halves(Hoister *hoister, const Value *read)
{
    const Nest *const nest = hoister->walker->nest;
    Arena *const arena = nest->program->arena;
    const Dimension along = moves_along_line(nest, &nest->numbers[PLANES]) ? PLANES : ROWS;
    if (read->access->tile || !is_axis(read->operands[along], along) ||
        !moves_along_line(nest, &nest->numbers[along]) || nest->numbers[along].count > 1 ||
        !is_own_along(read->access, nest->domain, along) ||
        (read->operands[PLANES] && !read->access->has_its_plane))
        return NULL;
    const Value *indices[AXES] = {read->operands[0], read->operands[1], read->operands[2]};
    indices[along] = make_int64(arena, 0);
    Value *const address = with_other_operands(arena, read, indices);
    if (!stays_the_same(hoister, address))
        return NULL;
    address->type = &types[TYPE_INT64];
    address->range = full_range(address->type);
    address->access = memcpy(NEW(arena, Access), read->access, sizeof(Access));
    address->access->half = FINDS_ADDRESS, address->access->along = along;
    const char *const name = format(arena, "%s_address", read->access->array->name);
    Value *const element = with_other_operands(
        arena, read,
        (const Value *[]){named_before(hoister, name, address), read->operands[along], NULL});
    element->access = memcpy(NEW(arena, Access), address->access, sizeof(Access));
    element->access->half = FOLLOWS_ADDRESS;
    return element;
}

/* nvcc leaves an exact quotient or root in a loop. An arm may rely on its condition, and stays. */
static const Value *hoisted(Hoister *hoister, const Value *value)
{
    Arena *const arena = hoister->walker->nester->arena;
    if (!value || !any_in_value(value, is_costly, NULL))
        return value;
    if (!is_narrow_real(value->type) && stays_the_same(hoister, value))
        return named_before(hoister, "of_line", value);
    const Value *const halved = value->kind == VALUE_READ ? in_two_halves(hoister, value) : NULL;
    if (halved)
        return halved;
    if (is_float32_quotient(value) && !hoister->walker->nest->program->op->is_fast &&
        stays_the_same(hoister, value->operands[1]))
        value = with_shared_reciprocal(arena, value);
    const Value *operands[MOST_OPERANDS];
    for (int k = 0; k < MOST_OPERANDS; k++)
        operands[k] =
            k && is_choice(value) ? value->operands[k] : hoisted(hoister, value->operands[k]);
    return without_needless_digits(arena, with_operands(arena, value, operands));
}

static void hoist_from(Hoister *hoister, Statement *statement)
{
    statement->value = hoisted(hoister, statement->value);
    if (statement->kind != STATEMENT_LOOP || !constant_trips(statement) || is_cut_short(statement))
        return;
    FOR_EACH (Statement, inner, statement->body)
        hoist_from(hoister, inner);
}

static Block with_values_hoisted(Walker *walker, Block body)
{
    const int count = walker->nest->program->variables.count;
    const Need *const needs = find_needs(walker, body);
    Hoister hoister = {walker, NEW_ARRAY(walker->nester->arena, bool, count), .variables = count};
    for (int k = 0; k < body.count; k++) {
        Statement *const statement = body.items[k];
        hoister.source = statement->source;
        if (needs[k].moves && statement->kind != STATEMENT_WHILE)
            hoist_from(&hoister, statement);
        if (statement->kind == STATEMENT_LET)
            hoister.is_settled[statement->variable->number] = !needs[k].moves;
        PUSH(walker->nester->arena, hoister.body, statement);
    }
    return hoister.body;
}

/* ---- Walks ---- */

static bool has_sweep(const Walker *walker, Block block)
{
    FOR_EACH (Statement, statement, block) {
        if (is_sweep(walker, statement) || has_sweep(walker, statement->body) ||
            has_sweep(walker, statement->otherwise))
            return true;
    }
    return false;
}

static NestWalk *add_walk(Nest *nest, Loop *loop)
{
    NestWalk *const walk = NEW(nest->program->arena, NestWalk);
    PUSH(nest->program->arena, nest->walks, walk);
    loop->walk = walk;
    return walk;
}

static void number_places(Nest *nest)
{
    Product place = {.constant = 1};
    for (int k = nest->axes.count - 1; k >= 0; k--) {
        const NestAxis *const axis = nest->axes.items[k];
        if (axis->role == NEST_SERIAL) {
            add_summand(&nest->places, (Summand){place, .axis = axis});
            multiply(&place, axis->extent);
        }
    }
}

static void add_new_walk(Walker *walker, Block *into, Block body)
{
    Nest *const nest = walker->nest;
    Arena *const arena = walker->nester->arena;
    Loop *const loop = NEW(arena, Loop);
    *loop =
        (Loop){add_variable(nest->program, (Variable){ROLE_COUNTER, "place", -1,
                                                      .type = &types[TYPE_INT64], .loop = loop}),
               .step = 1};
    add_statement(arena, into,
                  (Statement){STATEMENT_LOOP, .variable = loop->counter, .body = body});
    NestWalk *const walk = add_walk(nest, loop);
    FOR_EACH (Statement, feed, body) {
        if (feed->kind != STATEMENT_FEED)
            continue;
        PUSH(arena, walk->reductions, feed->reduction);
        walk->is_sweep |= !feed->reduction->is_scan;
    }
}

/* The walk that feeds the reductions of a level, or with a level of -1 the one that stores. */
static void add_level(Walker *walker, Block *into, Block body, const Need *needs, int level)
{
    Block own = {0};
    for (int k = 0; k < body.count; k++) {
        const Statement *const statement = body.items[k];
        const bool reduces = statement->kind == STATEMENT_FEED && !statement->reduction->is_scan;
        if (needs[k].moves &&
            (reduces ? needs[k].level == level : statement->kind < STATEMENT_FEED || level < 0))
            PUSH(walker->nester->arena, own, body.items[k]);
    }
    own = needed_part(walker->nest->program, own, NULL, NULL, NULL);
    if (own.count)
        add_new_walk(walker, into, own);
}

static void adopt_sweep(Walker *walker, const NestLoop *loop)
{
    Nest *const nest = walker->nest;
    NestWalk *const walk = add_walk(nest, loop->statement->variable->loop);
    *walk = (NestWalk){true, .total = loop->total};
    walk->keeps_order = loop->total && is_real(loop->total->type) && !nest->program->op->is_fast &&
                        loop->statement->variable->loop->fold <= FOLD_PROD;
    nest->has_one_lane |= !loop->total;
}

/* A read that has a counter of an inner loop cannot be handed out. */
static bool is_walked(const Walker *walker, const NestTile *tile)
{
    bool is = tile_moves_along_line(walker->nest, tile) && !has_windows(tile);
    FOR_EACH (NestLoop, loop, walker->nester->loops) {
        is &= !loop->axis || !count_uses_of_axis(tile, loop->axis) ||
              has_sweep(walker, loop->statement->body);
    }
    return is;
}

static void drop_unused_tiles(Nest *nest, Block body)
{
    int kept = 0;
    FOR_EACH (NestTile, tile, nest->tiles) {
        if (uses_tile(nest, body, tile))
            nest->tiles.items[kept++] = tile;
    }
    nest->tiles.count = kept;
}

static bool gathers(const void *context, const Value *value)
{
    (void)context;
    return value->kind == VALUE_READ && !value->access->tile &&
           (value->varies_along[ROWS] || value->varies_along[COLS] || value->varies_along[PLANES]);
}

/* Lanes that share a scan first go through their elements with only part of its result, which must
 * not feed another scan or keep a loop from ending. And each box along a line would store the
 * line's own element. */
static bool needs_whole_scan(Block statement, Need need)
{
    const StatementKind kind = statement.items[0]->kind;
    return need.follows_scan ? kind == STATEMENT_FEED || has_open_loop(statement)
                             : kind == STATEMENT_STORE && !need.moves;
}

static bool counts_layers(const void *context, const Value *value)
{
    (void)context;
    return is_counter(value) && value->variable->loop->has_layers;
}

static bool reads_layer_in_memory(const void *context, const Value *value)
{
    return value->kind == VALUE_READ && !value->access->tile &&
           any_in_value(value, counts_layers, context);
}

/* The walks hand out all that has a layer, and nothing needs its number. */
static bool hides_layers(const Nest *nest, Block body)
{
    bool does = nest->layers->counter || !uses_axis(body, nest->layers->dimension);
    FOR_EACH (NestTile, tile, nest->tiles)
        does &= tile->is_walked || !count_uses_of_axis(tile, nest->layers);
    return does && !any_in_block(body, reads_layer_in_memory, NULL);
}

bool make_walks(Nester *nester)
{
    Nest *const nest = nester->nest;
    Walker walker = {nester, .nest = nest};
    const Block body =
        with_values_hoisted(&walker, needed_part(nest->program, nest->body, NULL, NULL, NULL));
    const Need *const needs = find_needs(&walker, body);
    int levels = 0;
    for (int k = 0; k < body.count; k++) {
        const Block own = {body.items + k, 1};
        /* Gathers in a sweep would leave most of the lanes' bytes unused. */
        if (needs[k].moves && (has_sweep(&walker, own) ||
                               (nester->scope != SCOPE_NONE && any_in_block(own, gathers, NULL))))
            return false;
        nest->has_one_lane |= is_scan(nest) && needs_whole_scan(own, needs[k]);
        levels = needs[k].level > levels ? needs[k].level : levels;
    }
    number_places(nest);
    drop_unused_tiles(nest, body);
    FOR_EACH (NestTile, tile, nest->tiles)
        tile->is_walked = is_walked(&walker, tile);
    FOR_EACH (NestLoop, loop, nester->loops) {
        if (loop->is_sweep && has_statement(body, STATEMENT_LOOP, loop->statement->variable))
            adopt_sweep(&walker, loop);
    }
    nest->body = (Block){0};
    for (int level = 0; level <= levels; level++) {
        for (int k = 0; k < body.count; k++)
            if (!needs[k].moves && needs[k].level == level)
                PUSH(nester->arena, nest->body, body.items[k]);
        add_level(&walker, &nest->body, body, needs, level);
    }
    add_level(&walker, &nest->body, body, needs, -1);
    return nest->walks.count > 0 && (!nest->layers || hides_layers(nest, body));
}
