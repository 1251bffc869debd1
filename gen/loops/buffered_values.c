#include "loops/buffered_values.h"

#include "ir/walks.h"

/* ---- Tasks, and what they have made ---- */

static Level *level_for(Builder *builder, const Value *value)
{
    const int depth = dependence_of(&builder->all, value).depth;
    Level *level = builder->level;
    while (level->depth > depth)
        level = level->outer;
    return level;
}

Task *add_task(Builder *builder, Tasks *tasks, Task model)
{
    Task *const task = memcpy(NEW(builder->arena, Task), &model, sizeof model);
    PUSH(builder->arena, *tasks, task);
    return task;
}

Variable *new_variable(Builder *builder, Role role, const char *name, const Type *type)
{
    Variable *const variable = NEW(builder->arena, Variable);
    *variable = (Variable){role, name, -1, -++builder->buffers, type, .channels = 1};
    return variable;
}

Variable *new_buffer(Builder *builder, const char *name, const Type *type, int channels,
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

static const Value *table_of(Builder *builder, const Value *value)
{
    return value ? make_use(builder->arena, buffer_of(builder, value)) : NULL;
}

static Digit *with_steady_parts(Builder *builder, const Digit *digit)
{
    Digit *const own = NEW(builder->arena, Digit);
    *own = (Digit){digit->axis, in_pass(builder, digit->factor, SAME_FOR_ALL),
                   .modulus = in_pass(builder, digit->modulus, SAME_FOR_ALL)};
    FOR_EACH (const Value, divisor, digit->divisors) {
        const Value *const steady = in_pass(builder, divisor, SAME_FOR_ALL);
        PUSH(builder->arena, own->divisors, steady);
    }
    return own;
}

static const Fetch *with_tables(Builder *builder, const Fetch *fetch)
{
    Fetch *const own = memcpy(NEW(builder->arena, Fetch), fetch, sizeof *fetch);
    FOR_EACH_AXIS (d) {
        SplitIndex *const index = &own->indices[d];
        index->first = in_pass(builder, index->first, SAME_FOR_ALL);
        FOR_EACH_AXIS (axis)
            index->by_axis[axis] = in_pass(builder, index->by_axis[axis], SAME_FOR_ALL);
        index->digits.items = NULL, index->digits.count = 0;
        FOR_EACH (Digit, digit, fetch->indices[d].digits)
            PUSH(builder->arena, index->digits, with_steady_parts(builder, digit));
        index->of_line = table_of(builder, index->of_line);
        index->of_column = table_of(builder, index->of_column);
    }
    return own;
}

static void note_layout(Builder *builder, const Value *read, const Fetch *fetch)
{
    const Index *const col = &read->access->indices[COLS];
    const bool is_scattered = !follows_axis(col, COLS) || read->operands[ROWS]->varies_along[COLS];
    Buffering *const result = builder->result;
    result->gathers++;
    builder->column_tables += fetch->indices[COLS].of_column != NULL;
    result->wants_turning |= fetch->loop && !read->varies_along[COLS];
    result->picks_rows |= !is_scattered && fetch->indices[ROWS].of_line;
    builder->has_column_work |= is_scattered && !fetch->loop && read->varies_along[COLS];
    if (fetch->loop || fetch->dependence.variation != BY_ELEMENT || !is_scattered)
        return;
    result->wants[ROWS] |= read->operands[COLS]->varies_along[ROWS];
    result->wants[PLANES] |= read->operands[COLS]->varies_along[PLANES] && !result->wants[ROWS];
}

/* Enough for a cache line. */
static int trips_together(const Fetch *fetch)
{
    const int64_t trips = constant_trips(fetch->loop);
    const int most = larger(
        smaller(CACHE_LINE_BYTES / (int)element_bytes(fetch->input->array), MOST_TRIPS_FETCHED), 2);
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
    Task task = {fetch->loop ? TASK_TRIP : TASK_FETCH, fetch->dependence.variation,
                 .fetch = with_tables(builder, fetch),
                 .trips = fetch->loop ? trips_together(fetch) : 1};
    if (fetch->input->kind == INPUT_VIEW)
        note_layout(builder, value, fetch);
    buffer = new_buffer(builder, format(arena, "%s_values", stem), value->type, channels,
                        task.variation);
    buffer->value = value;
    task.buffer = buffer;
    if (fetch->loop) {
        task.statement = level->head;
        task.source = new_buffer(builder, format(arena, "%s_trips", stem), value->type,
                                 channels * task.trips, BY_ELEMENT);
        builder->bytes[BY_ELEMENT] -= value->type->bytes * channels;
        add_task(builder, &level->outer->tasks,
                 (Task){TASK_ROOM, BY_ELEMENT, .buffer = task.source});
    }
    add_task(builder, &level->tasks, task);
    return remember(builder, level, (Known){value, TASK_FETCH, buffer});
}

/* Whether it converts a whole buffer of fetched halves to singles. */
static bool widens_halves(Builder *builder, const Value *value)
{
    const Fetch *const fetch = value->kind == VALUE_CONVERT && is_half(value->operands[0]) &&
                                       value->type == &types[TYPE_FLOAT32]
                                   ? fetch_of(&builder->all, value->operands[0])
                                   : NULL;
    return fetch && fetch->dependence.variation == BY_ELEMENT && fetch->input->array &&
           fetch->input->array->channels == 1;
}

/* From another buffer, by a call of the runtime. */
static Variable *derived(Builder *builder, const Value *value, TaskKind kind, const char *suffix)
{
    Level *const level = level_for(builder, value);
    Variable *buffer = recall(level, kind, value);
    if (buffer)
        return buffer;
    const Variable *const source =
        buffer_of(builder, kind == TASK_WIDEN ? value->operands[0] : value);
    buffer = new_buffer(builder, format(builder->arena, "%s_%s", source->name, suffix), value->type,
                        1, BY_ELEMENT);
    add_task(builder, &level->tasks,
             (Task){kind, dependence_of(&builder->all, value).variation, .buffer = buffer,
                    .source = source});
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
    if (pass == BY_LINE &&
        (value->kind == VALUE_AXIS || (value->kind == VALUE_SIZE && !value->operands[0])))
        builder->result
            ->lists[value->kind == VALUE_AXIS ? value->dimension : owner_of(value->dimension)] =
            true;
    const Value *operands[MOST_OPERANDS];
    for (int k = 0; k < MOST_OPERANDS; k++)
        operands[k] = in_pass(builder, value->operands[k], pass);
    return with_operands(builder->arena, value, operands);
}

Variable *buffer_of(Builder *builder, const Value *value)
{
    const Fetch *const fetch = fetch_of(&builder->all, value);
    if (fetch && (value->kind != VALUE_READ || value->access->array->channels == 1))
        return fetched(builder, value, fetch);
    Level *const level = level_for(builder, value);
    Variable *variable = recall(level, TASK_PASS, value);
    if (variable)
        return variable;
    const Variation variation = dependence_of(&builder->all, value).variation;
    const Statement *const let =
        is_named_value(value) ? declaring(&builder->all, value->variable) : NULL;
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

void note_use(Builder *builder, const Variable *variable)
{
    if (variable->role != ROLE_COUNTER && !builder->has_room[variable->number] &&
        builder->pass_of[variable->number] != builder->passes) {
        builder->has_room[variable->number] = true;
        builder->bytes[BY_ELEMENT] += variable->type->bytes;
    }
}

const Value *in_pass(Builder *builder, const Value *value, Variation pass)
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
    if (widens_halves(builder, value))
        return use_for(builder, derived(builder, value, TASK_WIDEN, "widened"), value);
    if (own != BY_ELEMENT && (is_named_value(value) || (own != pass && is_costly)))
        return use_for(builder, buffer_of(builder, value), value);
    if (value->kind == VALUE_VARIABLE)
        note_use(builder, value->variable);
    return with_own_operands(builder, value, own ? pass : pass ? BY_ELEMENT : SAME_FOR_ALL);
}
