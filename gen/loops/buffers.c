#include "loops/buffers.h"

#include "ir/needs.h"
#include "schedule/halos.h"

typedef struct Known {
    const Value *value;
    TaskKind made_by;
    Variable *variable;
} Known;

/* The function's body, or that of a jammed loop. */
typedef struct Level {
    struct Level *outer;
    int depth;
    Tasks tasks;
    LIST(Known) known;
    Block pending; /* for the next pass over the elements */
} Level;

typedef struct Builder {
    Arena *arena;
    Variations all;
    Buffering *result;
    Level *level;
    const Stmt *source; /* of the statement at hand */
    int buffers;        /* that have been made */
    int passes;         /* over the elements, that are complete */
    int *pass_of;       /* by the number of a variable that one declares */
    bool *has_room;
    int bytes[VARIATIONS]; /* of all buffers, for each of their values */
    bool has_column_work;  /* that the lines of a run should share */
} Builder;

static const Value *in_pass(Builder *builder, const Value *value, Variation pass);

/* ---- Tasks, and what they have made ---- */

static Level *level_for(Builder *builder, const Value *value)
{
    const int depth = dependence_of(&builder->all, value).depth;
    Level *level = builder->level;
    while (level->depth > depth)
        level = level->outer;
    return level;
}

static Task *add_task(Builder *builder, Tasks *tasks, Task model)
{
    Task *const task = memcpy(NEW(builder->arena, Task), &model, sizeof model);
    PUSH(builder->arena, *tasks, task);
    return task;
}

static Variable *new_variable(Builder *builder, Role role, const char *name, const Type *type)
{
    Variable *const variable = NEW(builder->arena, Variable);
    *variable = (Variable){role, name, -1, -++builder->buffers, type, .channels = 1};
    return variable;
}

static Variable *new_buffer(Builder *builder, const char *name, const Type *type, int channels,
                            Variation variation)
{
    Variable *const buffer = new_variable(builder, ROLE_BUFFER, name, type);
    buffer->channels = channels;
    builder->bytes[variation] += type->bytes * channels;
    return buffer;
}

static bool is_same_fetch(const Value *a, const Value *b)
{
    if (a->kind != VALUE_READ || b->kind != VALUE_READ)
        return same_value(a, b);
    bool is_same = a->access->array == b->access->array;
    FOR_EACH_AXIS (d)
        is_same = is_same && same_value(a->operands[d], b->operands[d]);
    return is_same;
}

static Variable *recall(const Level *level, TaskKind made_by, const Value *value)
{
    FOR_EACH (Known, known, level->known) {
        if (known->made_by == made_by &&
            (made_by == TASK_FETCH ? is_same_fetch : same_value)(known->value, value))
            return known->variable;
    }
    return NULL;
}

static Variable *remember(Builder *builder, Level *level, Known model)
{
    PUSH(builder->arena, level->known, memcpy(NEW(builder->arena, Known), &model, sizeof model));
    return model.variable;
}

static const Value *use_for(Builder *builder, Variable *variable, const Value *value)
{
    Value *const use = make_use(builder->arena, variable);
    use->range = value->range;
    use->channel = value->kind == VALUE_READ ? value->channel : 0;
    return use;
}

/* ---- Fetches ---- */

static Variable *buffer_of(Builder *builder, const Value *value);

static const Value *table_of(Builder *builder, const Value *value)
{
    return value ? make_use(builder->arena, buffer_of(builder, value)) : NULL;
}

static const Fetch *with_tables(Builder *builder, const Fetch *fetch)
{
    Fetch *const own = memcpy(NEW(builder->arena, Fetch), fetch, sizeof *fetch);
    FOR_EACH_AXIS (d) {
        SplitIndex *const index = &own->indices[d];
        index->first = in_pass(builder, index->first, SAME_FOR_ALL);
        FOR_EACH_AXIS (axis)
            index->by_axis[axis] = in_pass(builder, index->by_axis[axis], SAME_FOR_ALL);
        index->of_line = table_of(builder, index->of_line);
        index->of_column = table_of(builder, index->of_column);
    }
    return own;
}

static void note_layout(Builder *builder, const Value *read, const Fetch *fetch)
{
    const Index *const col = &read->access->indices[COLS];
    const bool has_own_column = is_bare_axis(col) && col->axis == COLS;
    const bool is_scattered = !follows_axis(col, COLS) || read->operands[ROWS]->varies_along[COLS];
    Buffering *const result = builder->result;
    result->gathers++;
    result->has_trips |= fetch->loop != NULL;
    builder->has_column_work |= !has_own_column && !fetch->loop;
    if (fetch->loop || fetch->dependence.variation != BY_ELEMENT || !is_scattered)
        return;
    result->wants[ROWS] |= read->operands[COLS]->varies_along[ROWS];
    result->wants[PLANES] |= read->operands[COLS]->varies_along[PLANES] && !result->wants[ROWS];
}

/* Enough for a cache line. */
static int trips_together(const Fetch *fetch)
{
    const int64_t trips = constant_trips(fetch->loop);
    const int most = larger(smaller(CACHE_LINE_BYTES / (int)element_bytes(fetch->input->array),
                                    MOST_TRIPS_FETCHED),
                            2);
    return trips && trips < most ? (int)trips : most;
}

static Variable *fetched(Builder *builder, const Value *value, const Fetch *fetch)
{
    Level *const level = level_for(builder, value);
    Variable *buffer = recall(level, TASK_FETCH, value);
    if (buffer)
        return buffer;
    Arena *const arena = builder->arena;
    const Array *const array = fetch->input->array;
    const char *const stem = array ? array->name : reduction_text(arena, value->reduction);
    const int channels = array ? array->channels : 1;
    Task task = {fetch->loop ? TASK_TRIP : TASK_FETCH, fetch->dependence.variation, .fetch = with_tables(builder, fetch),
                 .trips = fetch->loop ? trips_together(fetch) : 1};
    if (fetch->input->kind == INPUT_VIEW)
        note_layout(builder, value, fetch);
    buffer = new_buffer(builder, format(arena, "%s_values", stem), value->type, channels,
                        task.variation);
    buffer->value = value;
    task.buffer = buffer;
    if (fetch->loop) {
                task.source = new_buffer(builder, format(arena, "%s_trips", stem), value->type,
                                 channels * task.trips, BY_ELEMENT);
        builder->bytes[BY_ELEMENT] -= value->type->bytes * channels;
        add_task(builder, &level->outer->tasks, (Task){TASK_ROOM, BY_ELEMENT, .buffer = task.source});
}
    add_task(builder, &level->tasks, task);
    return remember(builder, level, (Known){value, TASK_FETCH, buffer});
}

static bool is_half(const Value *value) { return value->type == &types[TYPE_FLOAT16]; }

/* The fetch of halves that the value converts to singles, or NULL. */
static const Fetch *halves_in(Builder *builder, const Value *value)
{
    const Fetch *const fetch = value->kind == VALUE_CONVERT && is_half(value->operands[0]) &&
                                       value->type == &types[TYPE_FLOAT32]
                                   ? fetch_of(&builder->all, value->operands[0])
                                   : NULL;
    return fetch && fetch->dependence.variation == BY_ELEMENT && fetch->input->array &&
                   fetch->input->array->channels == 1
               ? fetch
               : NULL;
}

/* From another buffer, by a call of the runtime. */
static Variable *derived(Builder *builder, const Value *value, TaskKind kind, const char *suffix)
{
    Level *const level = level_for(builder, value);
    Variable *buffer = recall(level, kind, value);
    if (buffer)
        return buffer;
    const Variable *const source = buffer_of(builder, kind == TASK_WIDEN ? value->operands[0] : value);
    buffer = new_buffer(builder, format(builder->arena, "%s_%s", source->name, suffix), value->type, 1, BY_ELEMENT);
    add_task(builder, &level->tasks,
             (Task){kind, dependence_of(&builder->all, value).variation, .buffer = buffer, .source = source});
    return remember(builder, level, (Known){value, kind, buffer});
}

/* ---- Values that several elements share ---- */

/* The last one, unless what has come since could be needed. */
static Task *pass_for(Builder *builder, Level *level, Variation variation)
{
    for (int k = level->tasks.count - 1; k >= 0; k--) {
        Task *const task = level->tasks.items[k];
        if (task->kind == TASK_PASS && task->variation == variation)
            return task;
        if (task->kind == TASK_STATEMENT || task->kind == TASK_LOOP ||
            (task->kind == TASK_FETCH && task->variation == variation))
            break;
    }
    return add_task(builder, &level->tasks, (Task){TASK_PASS, .variation = variation});
}

static const Value *with_own_operands(Builder *builder, const Value *value, Variation pass)
{
    const StagePlan *const plan = builder->all.plan;
    if (value->kind == VALUE_READ && input_for(builder->arena, plan, value)->kind != INPUT_VIEW)
        return value;
    if (pass == BY_LINE && (value->kind == VALUE_AXIS || (value->kind == VALUE_SIZE && !value->operands[0])))
        builder->result->lists[value->kind == VALUE_AXIS ? value->dimension : owner_of(value->dimension)] = true;
    const Value *operands[MOST_OPERANDS];
    for (int k = 0; k < MOST_OPERANDS; k++)
        operands[k] = in_pass(builder, value->operands[k], pass);
    return with_operands(builder->arena, value, operands);
}

/* A buffer, or a plain variable for a value that is the same for all. */
static Variable *buffer_of(Builder *builder, const Value *value)
{
    const Fetch *const fetch = fetch_of(&builder->all, value);
    if (fetch && (value->kind != VALUE_READ || value->access->array->channels == 1))
        return fetched(builder, value, fetch);
    Level *const level = level_for(builder, value);
    Variable *variable = recall(level, TASK_PASS, value);
    if (variable)
        return variable;
    const Variation variation = dependence_of(&builder->all, value).variation;
    const Statement *const let = is_named_value(value) ? declaring(&builder->all, value->variable) : NULL;
    Statement statement = {variation ? STATEMENT_ASSIGN : STATEMENT_LET,
                           .source = let ? let->source : builder->source,
                           .value = let     ? in_pass(builder, let->value, variation)
                                    : fetch ? in_pass(builder, value, variation)
                                            : with_own_operands(builder, value, variation)};
    variable = variation ? new_buffer(builder, variation == BY_LINE ? "of_line" : "of_column",
                                      value->type, 1, variation)
                         : new_variable(builder, ROLE_LOCAL, "common", value->type);
    if (let) {
        variable->name = let->variable->name;
        variable->number = let->variable->number;
        variable->channel = let->variable->channel;
    }
    statement.variable = variable;
    builder->has_column_work |= variation == BY_COLUMN;
    if (variation)
        add_statement(builder->arena, &pass_for(builder, level, variation)->block, statement);
    else
        add_task(builder, &level->tasks,
                 (Task){TASK_STATEMENT, .statement = memcpy(NEW(builder->arena, Statement),
                                                            &statement, sizeof statement)});
    return remember(builder, level, (Known){value, TASK_PASS, variable});
}

static void note_use(Builder *builder, const Variable *variable)
{
    if (variable->role != ROLE_COUNTER && !builder->has_room[variable->number] &&
        builder->pass_of[variable->number] != builder->passes) {
        builder->has_room[variable->number] = true;
        builder->bytes[BY_ELEMENT] += variable->type->bytes;
    }
}

/* The value as a pass of that variation computes it. */
static const Value *in_pass(Builder *builder, const Value *value, Variation pass)
{
    if (!value || builder->buffers > MOST_BUFFERS)
        return value;
    const Variation own = dependence_of(&builder->all, value).variation;
    const Fetch *const fetch = fetch_of(&builder->all, value);
    const bool is_costly =
        value->kind == VALUE_READ || value->kind == VALUE_RESULT || value->kind == VALUE_CALL;
    if (own != pass && own != SAME_FOR_ALL) {
        Value *const use = make_use(builder->arena, derived(builder, value, TASK_SPREAD, "spread"));
        use->range = value->range;
        return use;
    }
    if (fetch)
        return use_for(builder, fetched(builder, value, fetch), value);
    if (halves_in(builder, value))
        return use_for(builder, derived(builder, value, TASK_WIDEN, "widened"), value);
    if (own != BY_ELEMENT && (is_named_value(value) || (own != pass && is_costly)))
        return use_for(builder, buffer_of(builder, value), value);
    if (value->kind == VALUE_VARIABLE)
        note_use(builder, value->variable);
    return with_own_operands(builder, value, own ? pass : pass ? BY_ELEMENT : SAME_FOR_ALL);
}

/* ---- Statements ---- */

static bool is_shared(Builder *builder, const Statement *statement)
{
    return statement->kind == STATEMENT_LET && statement->variable->role != ROLE_STATE &&
           dependence_of(&builder->all, statement->value).variation != BY_ELEMENT;
}

static void add_for_elements(Builder *builder, Block *block, const Statement *statement)
{
    if (is_shared(builder, statement))
        return;
    builder->source = statement->source ? statement->source : builder->source;
    Statement own = *statement;
    own.value = in_pass(builder, own.value, BY_ELEMENT);
    own.last = in_pass(builder, own.last, BY_ELEMENT);
    own.body = own.otherwise = (Block){0};
    if (own.kind == STATEMENT_LET)
        builder->pass_of[own.variable->number] = builder->passes;
    if (own.kind == STATEMENT_ASSIGN)
        note_use(builder, own.variable);
    FOR_EACH (Statement, inner, statement->body)
        add_for_elements(builder, &own.body, inner);
    FOR_EACH (Statement, inner, statement->otherwise)
        add_for_elements(builder, &own.otherwise, inner);
    add_statement(builder->arena, block, own);
}

static void end_pass(Builder *builder)
{
    Level *const level = builder->level;
    if (level->pending.count)
        add_task(builder, &level->tasks, (Task){TASK_PASS, BY_ELEMENT, .block = level->pending});
    level->pending = (Block){0};
    builder->passes++;
}

static const Value *trips_of(Builder *builder, const Statement *loop)
{
    Arena *const arena = builder->arena;
    const Type *const real = &types[TYPE_FLOAT64];
    const Value *const first = on_host(arena, loop->value), *const last = on_host(arena, loop->last);
    if (first && last && !constant_trips(loop) && loop->variable->loop->step == 1)
        return make_conversion(
            arena, first->kind == VALUE_CONSTANT ? last : make_binary(arena, OP_SUB, last, first), real);
    Value *const trips = make_zero(arena, real);
    trips->real = constant_trips(loop) ? (double)constant_trips(loop) : USUAL_TRIPS;
    return trips;
}

/* Returns the trips of its jammed loops, or NULL. */
static const Value *add_block(Builder *builder, Block block)
{
    Arena *const arena = builder->arena;
    const Value *all_trips = NULL;
    FOR_EACH (Statement, statement, block) {
        if (statement->kind >= STATEMENT_FEED)
            continue;
        if (!is_jammed(&builder->all, statement)) {
            add_for_elements(builder, &builder->level->pending, statement);
            continue;
        }
        Statement *const head = memcpy(NEW(arena, Statement), statement, sizeof *statement);
        head->value = in_pass(builder, head->value, SAME_FOR_ALL);
        head->last = in_pass(builder, head->last, SAME_FOR_ALL);
        end_pass(builder);
        Level inner = {builder->level, .depth = builder->level->depth + 1};
        builder->level = &inner;
        const Value *const inner_trips = add_block(builder, statement->body);
        end_pass(builder);
        builder->level = inner.outer;
        add_task(builder, &inner.outer->tasks, (Task){TASK_LOOP, .statement = head, .tasks = inner.tasks});
        const Value *trips = trips_of(builder, statement);
        trips = inner_trips ? make_binary(arena, OP_MUL, trips, inner_trips) : trips;
        all_trips = all_trips ? make_binary(arena, OP_ADD, all_trips, trips) : trips;
    }
    return all_trips;
}

/* ---- Stores, which come last, since an input may be the same view as a target ---- */

static bool narrows(const Statement *store)
{
    const Value *const value = store->value;
    return store->kind == STATEMENT_STORE && store->target->access->array->channels == 1 &&
           value->kind == VALUE_CONVERT && is_half(value) &&
           value->operands[0]->type == &types[TYPE_FLOAT32];
}

/* Adds to `last` what takes the buffer on from there. */
static Variable *output_for(Builder *builder, const Statement *store, Tasks *last)
{
    Arena *const arena = builder->arena;
    Tasks *const tasks = &builder->level->tasks;
    if (store->kind == STATEMENT_FEED) {
        const Reductions reductions = builder->all.plan->stage->reductions;
        Task open = {TASK_OPEN, .trips = 0};
        while (reductions.items[open.trips] != store->reduction)
            open.trips++;
        Variable *const terms =
            new_variable(builder, ROLE_BUFFER, format(arena, "%s_terms", reduction_text(arena, store->reduction)),
                         store->reduction->term_type);
        open.buffer = terms;
        add_task(builder, tasks, open);
        return terms;
    }
    const Array *const array = store->target->access->array;
    FOR_EACH (Task, task, *last) {
        if (task->array == array)
            return (Variable *)task->buffer;
    }
    Variable *const buffer =
        new_buffer(builder, format(arena, "%s_out", array->name), array->type, array->channels, BY_ELEMENT);
    add_task(builder, tasks, (Task){TASK_OPEN, BY_ELEMENT, .buffer = buffer, .array = array});
    Variable *const singles = narrows(store) ? new_buffer(builder, format(arena, "%s_singles", array->name),
                                                          &types[TYPE_FLOAT32], 1, BY_ELEMENT)
                                             : NULL;
    if (singles) {
        add_task(builder, tasks, (Task){TASK_ROOM, BY_ELEMENT, .buffer = singles});
        add_task(builder, last, (Task){TASK_NARROW, BY_ELEMENT, .buffer = buffer, .source = singles});
    }
    add_task(builder, last, (Task){TASK_CLOSE, BY_ELEMENT, .buffer = buffer, .array = array});
    return singles ? singles : buffer;
}

static void add_stores(Builder *builder, Block block)
{
    Arena *const arena = builder->arena;
    Level *const level = builder->level;
    Block stores = {0};
    Tasks last = {0};
    int count = 0;
    FOR_EACH (Statement, statement, block)
        count += statement->kind >= STATEMENT_FEED;
    FOR_EACH (Statement, store, block) {
        if (store->kind < STATEMENT_FEED)
            continue;
        builder->source = store->source;
        const Value *value = in_pass(builder, narrows(store) ? store->value->operands[0] : store->value, BY_ELEMENT);
        Variable *const output = output_for(builder, store, &last);
        if (count > 1) {
            Variable *const local = new_variable(builder, ROLE_LOCAL, format(arena, "new_%s", output->name), value->type);
            add_statement(arena, &level->pending,
                          (Statement){STATEMENT_LET, .source = store->source, .value = value, .variable = local});
            value = make_use(arena, local);
        }
        add_statement(arena, &stores,
                      (Statement){STATEMENT_ASSIGN, store->channel, count > 1 ? NULL : store->source,
                                  value, .variable = output});
    }
    FOR_EACH (Statement, store, stores)
        PUSH(arena, level->pending, store);
    end_pass(builder);
    FOR_EACH (Task, task, last)
        PUSH(arena, level->tasks, task);
}

/* ---- The whole ---- */

static bool needs_operands(void *all, const Value *value) { return !fetch_of(all, value); }

/* Returns whether they fit. */
static bool size_buffers(Builder *builder)
{
    int *const room = builder->result->room;
    const int fitting = BUFFERED_BYTES / larger(builder->bytes[BY_ELEMENT], 1);
    room[BY_ELEMENT] = smaller(larger(fitting / FEWEST_BUFFERED, 1) * FEWEST_BUFFERED, MOST_BUFFERED);
    room[BY_LINE] = smaller(room[BY_ELEMENT], MOST_LINES);
    room[BY_COLUMN] = builder->has_column_work ? room[BY_LINE] : room[BY_ELEMENT];
    int64_t bytes = 0;
    for (Variation variation = BY_LINE; variation < VARIATIONS; variation++)
        bytes += (int64_t)builder->bytes[variation] * room[variation];
    return builder->buffers <= MOST_BUFFERS && bytes <= 2 * BUFFERED_BYTES;
}

static bool is_read_of_sheet(const void *context, const Value *value)
{
    (void)context;
    return value->kind == VALUE_READ && value->access->array->sheet_of;
}

Buffering *buffer_stage(const StagePlan *plan, bool *has_room)
{
    const Program *const program = plan->program;
    Arena *const arena = program->arena;
    const Domain domain = plan->stage->domain;
    Level top = {0};
    Builder builder = {arena,
                       find_variations(plan, plan->stage->is_planar && has_planes(domain) &&
                                                 !has_jagged_planes(domain) &&
                                                 !any_in_block(plan->body, is_read_of_sheet, NULL)),
                       NEW(arena, Buffering),
                       &top,
                       .pass_of = NEW_ARRAY(arena, int, program->variables.count),
                       .has_room = has_room};
    Block body = needed_part(program, plan->body, NULL, needs_operands, &builder.all);
    if (builder.all.needs_one_plane) {
        builder.all = find_variations(plan, false);
        body = needed_part(program, plan->body, NULL, needs_operands, &builder.all);
    }
    builder.result->trips = add_block(&builder, body);
    add_stores(&builder, body);
    builder.result->tasks = top.tasks;
    builder.result->spans_planes = builder.all.spans_planes;
    return size_buffers(&builder) ? builder.result : NULL;
}
