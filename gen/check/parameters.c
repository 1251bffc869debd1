/* What a function's body sees of its arguments.
 *
 * A parameter that follows i or j gets a range with a margin, so that the body is right wherever
 * its caller's neighbours call it too. A proof that a read stays inside is about the call at hand,
 * and so looks through that margin. */
#include "check/checker.h"

Range range_as_called(const Value *value)
{
    Value own = *value;
    if (is_real(value->type))
        return own.range;
    if (value->kind == VALUE_AXIS)
        return range_of_axis(value->dimension);
    Value operands[MOST_OPERANDS];
    for (int k = 0; value->kind >= VALUE_CONVERT && k < MOST_OPERANDS && value->operands[k]; k++) {
        operands[k] = *value->operands[k];
        operands[k].range = range_as_called(value->operands[k]);
        own.operands[k] = &operands[k];
    }
    if (value->kind == VALUE_VARIABLE)
        own.range = value->variable->range_as_called;
    else
        refresh_range(&own);
    return common_range(value->range, own.range);
}

Range range_of_parameter(Checker *checker, const Value *argument)
{
    if (argument->type != &types[TYPE_INT64])
        return argument->range;
    const Index form = normal_form(checker->arena, argument, ROWS);
    if (!follows_axis(&form, form.axis))
        return argument->range;
    /* Small offsets all get one range, so that their calls may stand for each other. */
    const Range near = hull_of_ranges(
        range_as_called(argument),
        (Range){-PARAMETER_MARGIN, range_of_axis(form.axis).high + PARAMETER_MARGIN});
    const Range range = {near.low - PARAMETER_MARGIN, near.high + PARAMETER_MARGIN};
    return fits_type(range, argument->type) ? range : full_range(argument->type);
}

static Value *stand_in_for(Checker *checker, Role role, const char *name, int channel,
                           const Value *argument)
{
    Variable *const variable =
        add_variable(checker->program, (Variable){role, name, channel, .type = argument->type,
                                                  .value = argument, .origin = ORIGIN_ARGUMENT,
                                                  .range_as_called = range_as_called(argument)});
    /* An axis must stay itself to work wherever it would. */
    Value *const use = argument->kind == VALUE_AXIS ? copy_value(checker->arena, argument)
                                                    : make_use(checker->arena, variable);
    use->variable = variable;
    use->range = range_of_parameter(checker, argument);
    use->shape = argument->shape;
    use->traits = argument->traits;
    use->was_integer = argument->was_integer;
    return use;
}

Vector parameter_for(Checker *checker, const char *name, Vector argument)
{
    for (int c = 0; c < argument.channels; c++) {
        const Value *const value = argument.at[c];
        if (value->kind == VALUE_CONSTANT || value->kind == VALUE_PARAM || value->is_literal)
            continue;
        const int channel = argument.channels > 1 ? c : -1;
        Value *const use = stand_in_for(checker, ROLE_LOCAL, name, channel, value);
        if (value->exact)
            use->exact = stand_in_for(checker, ROLE_STORED, name, channel, value->exact);
        argument.at[c] = use;
    }
    return argument;
}
