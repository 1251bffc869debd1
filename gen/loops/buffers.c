#include "loops/buffers.h"

#include "ir/needs.h"
#include "ir/walks.h"
#include "loops/buffered_values.h"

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
    const Value *const first = on_host(arena, loop->value);
    const Value *const last = on_host(arena, loop->last);
    if (first && last && !constant_trips(loop) && loop->variable->loop->step == 1)
        return make_conversion(
            arena, first->kind == VALUE_CONSTANT ? last : make_binary(arena, OP_SUB, last, first),
            real);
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
        if (statement->kind >= STATEMENT_AT)
            continue;
        if (!is_jammed(&builder->all, statement)) {
            add_for_elements(builder, &builder->level->pending, statement);
            continue;
        }
        Statement *const head = memcpy(NEW(arena, Statement), statement, sizeof *statement);
        head->value = in_pass(builder, head->value, SAME_FOR_ALL);
        head->last = in_pass(builder, head->last, SAME_FOR_ALL);
        end_pass(builder);
        Level inner = {builder->level, .depth = builder->level->depth + 1, .head = head};
        builder->level = &inner;
        const Value *const inner_trips = add_block(builder, statement->body);
        end_pass(builder);
        builder->level = inner.outer;
        add_task(builder, &inner.outer->tasks,
                 (Task){TASK_LOOP, .statement = head, .tasks = inner.tasks});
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
        Task open = {TASK_TERMS, .reduction = 0};
        while (reductions.items[open.reduction] != store->reduction)
            open.reduction++;
        Variable *const terms =
            new_variable(builder, ROLE_BUFFER,
                         format(arena, "%s_terms", reduction_text(arena, store->reduction)),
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
    Variable *const buffer = new_buffer(builder, format(arena, "%s_results", array->name),
                                        array->type, array->channels, BY_ELEMENT);
    add_task(builder, tasks, (Task){TASK_OPEN, BY_ELEMENT, .buffer = buffer, .array = array});
    Variable *const singles = narrows(store)
                                  ? new_buffer(builder, format(arena, "%s_singles", array->name),
                                               &types[TYPE_FLOAT32], 1, BY_ELEMENT)
                                  : NULL;
    if (singles) {
        add_task(builder, tasks, (Task){TASK_ROOM, BY_ELEMENT, .buffer = singles});
        add_task(builder, last,
                 (Task){TASK_NARROW, BY_ELEMENT, .buffer = buffer, .source = singles});
    }
    add_task(builder, last, (Task){TASK_CLOSE, BY_ELEMENT, .buffer = buffer, .array = array});
    return singles ? singles : buffer;
}

static Variable *computed_terms(Builder *builder, const Value *value, const Array *target)
{
    Arena *const arena = builder->arena;
    const Value *const term = in_pass(builder, value, BY_ELEMENT);
    Variable *const terms =
        new_buffer(builder, format(arena, "%s_terms", target->name), term->type, 1, BY_ELEMENT);
    add_task(builder, &builder->level->tasks, (Task){TASK_ROOM, BY_ELEMENT, .buffer = terms});
    add_statement(
        arena, &builder->level->pending,
        (Statement){STATEMENT_ASSIGN, .source = builder->source, .value = term, .variable = terms});
    return terms;
}

/* For an indexed store that schedule/buffered.c has found to add whole rows. They are added after
 * the pass, so a fetch, which may be the array itself, serves only if the pass overwrites none. */
static void add_row_sums(Builder *builder, const Statement *at, bool overwrites, Tasks *last)
{
    const Statement *const store = at->body.items[0];
    const Array *const array = at->target->access->array;
    builder->source = at->source ? at->source : store->source;
    builder->is_impossible |= dependence_of(&builder->all, at->value).variation != BY_LINE;
    if (builder->is_impossible)
        return;
    const Variable *const rows = buffer_of(builder, at->value);
    const bool is_fetched = !overwrites && fetch_of(&builder->all, store->value) &&
                            store->value->kind == VALUE_READ &&
                            store->value->access->array->channels == 1 &&
                            dependence_of(&builder->all, store->value).variation == BY_ELEMENT;
    Variable *const terms = is_fetched ? buffer_of(builder, store->value)
                                       : computed_terms(builder, store->value, array);
    add_task(builder, last,
             (Task){TASK_ADD, BY_ELEMENT, .buffer = terms, .source = rows, .array = array});
    builder->result->wants_turning = false;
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
        const Value *value =
            in_pass(builder, narrows(store) ? store->value->operands[0] : store->value, BY_ELEMENT);
        Variable *const output = output_for(builder, store, &last);
        if (count > 1) {
            Variable *const local = new_variable(
                builder, ROLE_LOCAL, format(arena, "new_%s", output->name), value->type);
            add_statement(arena, &level->pending,
                          (Statement){STATEMENT_LET, .source = store->source, .value = value,
                                      .variable = local});
            value = make_use(arena, local);
        }
        add_statement(arena, &stores,
                      (Statement){STATEMENT_ASSIGN, store->channel,
                                  count > 1 ? NULL : store->source, value, .variable = output});
    }
    FOR_EACH (Statement, statement, block) {
        if (statement->kind == STATEMENT_AT)
            add_row_sums(builder, statement, count > 0, &last);
    }
    FOR_EACH (Statement, store, stores)
        PUSH(arena, level->pending, store);
    end_pass(builder);
    FOR_EACH (Task, task, last)
        PUSH(arena, level->tasks, task);
}

/* Where all that is left is to copy a fetch to the target, the fetch goes there itself. */
static void shorten_move(Tasks *tasks)
{
    enum { FETCH, OPEN, PASS, CLOSE, COUNT };
    static const TaskKind kinds[] = {TASK_FETCH, TASK_OPEN, TASK_PASS, TASK_CLOSE};
    if (tasks->count < COUNT)
        return;
    Task **const last = tasks->items + tasks->count - COUNT;
    for (int k = 0; k < COUNT; k++)
        if (last[k]->kind != kinds[k] || last[k]->variation != BY_ELEMENT)
            return;
    Task *const fetch = last[FETCH];
    const Block copies = last[PASS]->block;
    bool is_move =
        fetch->fetch->input->kind == INPUT_VIEW && copies.count == fetch->buffer->channels &&
        copies.count == last[OPEN]->buffer->channels && !is_jagged(domain_of(last[OPEN]->array));
    FOR_EACH (Statement, copy, copies)
        is_move &= copy->kind == STATEMENT_ASSIGN && copy->variable == last[OPEN]->buffer &&
                   copy->value->kind == VALUE_VARIABLE && copy->value->variable == fetch->buffer &&
                   copy->value->channel == copy->channel;
    if (!is_move || fetch->buffer->type != last[OPEN]->buffer->type ||
        fetch->buffer->type->class == CLASS_BOOL)
        return;
    fetch->kind = TASK_MOVE;
    fetch->source = last[OPEN]->buffer;
    last[CLOSE]->buffer = fetch->buffer;
    last[FETCH] = last[OPEN], last[OPEN] = fetch, last[PASS] = last[CLOSE];
    tasks->count--;
}

/* ---- The whole ---- */

static bool needs_operands(void *all, const Value *value) { return !fetch_of(all, value); }

/* Returns whether they fit. */
static bool size_buffers(Builder *builder)
{
    int *const room = builder->result->room;
    const int fitting = BUFFERED_BYTES / larger(builder->bytes[BY_ELEMENT], 1);
    room[BY_ELEMENT] =
        smaller(larger(fitting / FEWEST_BUFFERED, 1) * FEWEST_BUFFERED, MOST_BUFFERED);
    room[BY_LINE] = smaller(room[BY_ELEMENT], MOST_LINES);
    room[BY_COLUMN] = builder->column_tables > 1 ? smaller(room[BY_LINE], TABLED_COLUMNS)
                      : builder->has_column_work ? room[BY_LINE]
                                                 : room[BY_ELEMENT];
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

/* The runtime reaches a run's later planes by a view's plane pitch alone. */
static bool may_span_planes(const StagePlan *plan)
{
    const Stage *const stage = plan->stage;
    bool may = stage->is_planar && has_planes(stage->domain) && !has_jagged_planes(stage->domain) &&
               !any_in_block(plan->body, is_read_of_sheet, NULL);
    FOR_EACH (const Target, target, stage->targets)
        may &= !target->access->array->sheet_of && target->kind != TARGET_INDEXED;
    FOR_EACH (Input, input, plan->inputs)
        may &= !input->array || !is_lengths(input->array->rows);
    return may;
}

Buffering *buffer_stage(const StagePlan *plan, bool *has_room)
{
    const Program *const program = plan->program;
    Arena *const arena = program->arena;
    Level top = {0};
    Builder builder = {arena,
                       find_variations(plan, may_span_planes(plan)),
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
    shorten_move(&top.tasks);
    builder.result->tasks = top.tasks;
    builder.result->spans_planes = builder.all.spans_planes;
    return size_buffers(&builder) && !builder.is_impossible ? builder.result : NULL;
}
