/* A pass over the elements first reads or calls what is the same for all of them, and loads the
 * sheets of its trips. */
#include "ir/walks.h"
#include "loops/steps.h"
#include "schedule/jam.h"
#include "schedule/trip_sheets.h"

static bool is_same_sheet(const Value *a, const Value *b)
{
    return a->access->array == b->access->array &&
           same_value(a->operands[PLANES], b->operands[PLANES]) &&
           (a->access->crosses_planes || same_value(a->operands[ROWS], b->operands[ROWS]));
}

/* `model` is for all the pass's trips if it has that many. */
static Variable *variable_for(Hoister *hoister, Step model, const char *name, const Value *value)
{
    Arena *const arena = hoister->plan->program->arena;
    const bool is_sheet = model.kind == STEP_SHEET;
    const bool moves =
        any_in_value(is_sheet ? picked_by(arena, value) : value, is_use_of, hoister->counter);
    model.trip = model.trips == 1 && moves ? hoister->trip : 0;
    for (int k = hoister->first; k < hoister->before->count; k++) {
        const Step *const known = hoister->before->items[k];
        if (known->kind == model.kind && known->trip == model.trip &&
            (is_sheet ? is_same_sheet : same_value)(known->variable->value, value))
            return known->statement->variable;
    }
    Variable *const variable = NEW(arena, Variable);
    *variable = (Variable){is_sheet ? ROLE_BUFFER : ROLE_LOCAL,
                           name,
                           -1,
                           -++*hoister->variables,
                           value->type,
                           .value = value,
                           .channels = is_sheet ? value->access->array->channels : 0};
    Statement *const let = NEW(arena, Statement);
    *let = (Statement){STATEMENT_LET, .value = value, .variable = variable};
    model.statement = let;
    model.variable = variable;
    add_step(arena, hoister->before, model);
    return variable;
}

/* A GPU has the loads of all trips in flight together. */
static const Value *from_sheet(Hoister *hoister, const Value *read)
{
    Arena *const arena = hoister->plan->program->arena;
    const int trips = hoister->plan->device == ON_GPU ? hoister->trips : 1;
    const char *const name =
        format(arena, "%s_%s%s", read->access->array->name,
               read->access->crosses_planes ? "sheet" : "row", trips > 1 ? "s" : "");
    Value *const use =
        make_use(arena, variable_for(hoister, (Step){STEP_SHEET, .trips = trips}, name, read));
    use->channel = read->channel;
    use->operands[0] = trips > 1 ? make_integer(arena, &types[TYPE_INT32], hoister->trip) : NULL;
    return use;
}

/* Whether its operands are computed where it is. */
static bool has_own_operands(const StagePlan *plan, const Value *value)
{
    const bool may_be_input =
        value->kind == VALUE_READ || (value->kind == VALUE_CALL && value->function->traits & DRAWS);
    const Input *const input = may_be_input ? input_for(plan->program->arena, plan, value) : NULL;
    return !input || input->kind == INPUT_VIEW;
}

static const Value *hoisted(Hoister *hoister, const Value *value)
{
    const StagePlan *const plan = hoister->plan;
    Arena *const arena = plan->program->arena;
    if (!value)
        return NULL;
    if ((value->kind == VALUE_READ || value->kind == VALUE_CALL) && is_uniform(plan, value))
        return make_use(arena,
                        variable_for(hoister, (Step){STEP_STATEMENT, .trips = 1}, "common", value));
    if (!has_own_operands(plan, value))
        return value;
    if (is_trip_sheet(plan, value))
        return from_sheet(hoister, value);
    const Value *operands[MOST_OPERANDS];
    for (int k = 0; k < MOST_OPERANDS; k++)
        operands[k] = hoisted(hoister, value->operands[k]);
    return with_operands(arena, value, operands);
}

Block with_common_parts_hoisted(Hoister *hoister, Block block)
{
    Block result = {0};
    FOR_EACH (Statement, statement, block) {
        Statement *const own = add_statement(hoister->plan->program->arena, &result, *statement);
        own->value = hoisted(hoister, own->value);
        own->last = hoisted(hoister, own->last);
        own->body = with_common_parts_hoisted(hoister, own->body);
        own->otherwise = with_common_parts_hoisted(hoister, own->otherwise);
    }
    return result;
}
