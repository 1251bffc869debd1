#include "loops/lanes.h"

#include "ir/walks.h"

/* The group's body, or that of a loop. */
typedef struct Level {
    LaneSteps steps;
    Block pending;
} Level;

typedef struct Layer {
    Arena *arena;
    const LaneForm *form;
    Level *level;
    int variables; /* that it has made */
    int passes;    /* that are complete */
    /* By the numbers of the program's variables. */
    int *pass_of;
    bool *is_common, *has_room;
} Layer;

static LaneStep *add_lane_step(Layer *layer, LaneStep model)
{
    LaneStep *const step = memcpy(NEW(layer->arena, LaneStep), &model, sizeof model);
    PUSH(layer->arena, layer->level->steps, step);
    return step;
}

static void add_once(Layer *layer, Statement model)
{
    add_lane_step(layer, (LaneStep){LANES_ONCE, .statement = memcpy(NEW(layer->arena, Statement),
                                                                    &model, sizeof model)});
}

static Variable *make_variable(Layer *layer, Role role, const char *name, const Type *type)
{
    Variable *const variable = NEW(layer->arena, Variable);
    *variable = (Variable){role, name, -1, -++layer->variables, type, .channels = 1};
    return variable;
}

static const Value *use_for(Layer *layer, const Variable *variable, const Value *value)
{
    Value *const use = make_use(layer->arena, (Variable *)variable);
    use->range = value->range;
    return use;
}

static bool is_common_tile(const Layer *layer, const NestTile *tile)
{
    return layer->form->common & set_of_tile(layer->form->boxes->nest, tile);
}

static bool differs_by_lane(const void *context, const Value *value)
{
    const Layer *const layer = context;
    if (value->kind == VALUE_VARIABLE)
        return value->variable->role != ROLE_COUNTER && !layer->is_common[value->variable->number];
    return value->kind == VALUE_RESULT || (value->kind == VALUE_READ && value->access->tile &&
                                           !is_common_tile(layer, value->access->tile));
}

static bool is_same_read(const Value *a, const Value *b)
{
    bool is = true;
    for (int k = 0; k < MOST_OPERANDS; k++)
        is = is && same_value(a->operands[k], b->operands[k]);
    return is;
}

static const Variable *found(Layer *layer, const NestTile *tile, const Value *read,
                             const Type *type)
{
    const LaneSteps steps = layer->level->steps;
    for (int k = 0; read && k < steps.count; k++)
        if (steps.items[k]->tile == tile && is_same_read(steps.items[k]->read, read))
            return steps.items[k]->variable;
    const char *const name = format(layer->arena, "%s_%s", tile->array->name,
                                    tile->is_target               ? "results"
                                    : is_common_tile(layer, tile) ? "value"
                                                                  : "values");
    const Variable *const variable =
        make_variable(layer, is_common_tile(layer, tile) ? ROLE_LOCAL : ROLE_BUFFER, name, type);
    add_lane_step(layer, (LaneStep){LANES_FIND, .variable = variable, .tile = tile, .read = read});
    return variable;
}

static void note_use(Layer *layer, const Variable *variable)
{
    if (variable->role != ROLE_COUNTER && !layer->is_common[variable->number])
        layer->has_room[variable->number] |= layer->pass_of[variable->number] != layer->passes;
}

/* A read through a view has branches, which would keep the lanes' loop from vectorising. */
static bool is_worth_naming(const Value *value)
{
    return value->kind == VALUE_READ || value->kind == VALUE_ENTRY || value->kind == VALUE_CALL;
}

static const Value *in_lanes(Layer *layer, const Value *value, bool is_in_pass)
{
    if (!value)
        return NULL;
    const Value *const read = without_widening(layer->form->boxes, value);
    if (read->kind == VALUE_READ && read->access->tile)
        return use_for(layer, found(layer, read->access->tile, read, value->type), value);
    if (value->kind == VALUE_VARIABLE)
        note_use(layer, value->variable);
    const bool comes_before =
        is_in_pass && is_worth_naming(value) && !any_in_value(value, differs_by_lane, layer);
    const Value *operands[MOST_OPERANDS];
    for (int k = 0; k < MOST_OPERANDS; k++)
        operands[k] = in_lanes(layer, value->operands[k], is_in_pass && !comes_before);
    const Value *const own = with_operands(layer->arena, value, operands);
    if (!comes_before)
        return own;
    Variable *const common = make_variable(layer, ROLE_LOCAL, "common", value->type);
    add_once(layer, (Statement){STATEMENT_LET, .value = own, .variable = common});
    return use_for(layer, common, value);
}

static void add_to_pass(Layer *layer, Block *pass, const Statement *statement)
{
    const CpuBoxPlan *const boxes = layer->form->boxes;
    Statement own = *statement;
    if (own.kind == STATEMENT_LET && own.variable->role != ROLE_STATE &&
        !any_in_value(own.value, differs_by_lane, layer)) {
        layer->is_common[own.variable->number] = true;
        own.value = in_lanes(layer, own.value, false);
        add_once(layer, own);
        return;
    }
    own.value = in_lanes(
        layer, own.kind == STATEMENT_STORE ? stored_value(boxes, statement) : own.value, true);
    own.body = own.otherwise = (Block){0};
    if (own.kind == STATEMENT_LET)
        layer->pass_of[own.variable->number] = layer->passes;
    if (own.kind == STATEMENT_ASSIGN)
        note_use(layer, own.variable);
    if (own.kind == STATEMENT_STORE) {
        own.kind = STATEMENT_ASSIGN;
        own.variable = (Variable *)found(layer, tile_of_target(boxes->nest, statement->target),
                                         NULL, own.value->type);
    }
    FOR_EACH (Statement, inner, statement->body)
        add_to_pass(layer, &own.body, inner);
    FOR_EACH (Statement, inner, statement->otherwise)
        add_to_pass(layer, &own.otherwise, inner);
    add_statement(layer->arena, pass, own);
}

static void end_pass(Layer *layer)
{
    if (layer->level->pending.count)
        add_lane_step(layer, (LaneStep){LANES_PASS, .block = layer->level->pending});
    layer->level->pending = (Block){0};
    layer->passes++;
}

static void add_block(Layer *layer, Block block)
{
    FOR_EACH (Statement, statement, block) {
        if (statement->kind != STATEMENT_LOOP) {
            add_to_pass(layer, &layer->level->pending, statement);
            continue;
        }
        if (is_walk(statement) && !layer->form->boxes->walks) {
            add_block(layer, statement->body);
            continue;
        }
        end_pass(layer);
        Level inner = {0}, *const outer = layer->level;
        layer->level = &inner;
        add_block(layer, statement->body);
        end_pass(layer);
        layer->level = outer;
        add_lane_step(layer, (LaneStep){LANES_LOOP, statement, .steps = inner.steps});
    }
}

LaneSteps lay_out_lanes(const LaneForm *form, bool *has_room)
{
    const Nest *const nest = form->boxes->nest;
    Arena *const arena = nest->program->arena;
    const int count = nest->program->variables.count;
    Level top = {0};
    Layer layer = {arena,
                   form,
                   &top,
                   .pass_of = NEW_ARRAY(arena, int, count),
                   .is_common = NEW_ARRAY(arena, bool, count),
                   .has_room = has_room};
    add_block(&layer, nest->body);
    end_pass(&layer);
    return top.steps;
}
