#include "schedule/draws.h"

enum { MOST_DRAWS = 4 };

Input *draw_for(const StagePlan *plan, const Value *call)
{
    FOR_EACH (Input, input, plan->inputs) {
        if (input->kind == INPUT_DRAW && same_value(input->call, call))
            return input;
    }
    return NULL;
}

Input *need_draw(Arena *arena, StagePlan *plan, const Value *call)
{
    const Domain domain = plan->stage->domain;
    if (!(call->function->traits & DRAWS) || plan->device != ON_GPU || is_jagged(domain) ||
        is_one(domain.cols) || computed_by(plan))
        return NULL;
    Input *const known = draw_for(plan, call);
    if (known)
        return known;
    Input draw = {INPUT_DRAW, .call = call,
                  .source = {without_variables(arena, call->operands[0]),
                             without_variables(arena, call->operands[1])}};
    FOR_EACH (Input, input, plan->inputs)
        draw.ordinal += input->kind == INPUT_DRAW;
    const Index counter = normal_form(arena, call->operands[1], COLS);
    if (!draw.source[0] || !draw.source[1] || draw.ordinal == MOST_DRAWS ||
        draw.source[0]->varies_along[COLS] || !follows_axis(&counter, COLS) ||
        sum_varies_along(counter.offset, COLS))
        return NULL;
    Input *const added = memcpy(NEW(arena, Input), &draw, sizeof draw);
    PUSH(arena, plan->inputs, added);
    return added;
}
