/* An op's `backward` may read the op's arrays and params and its targets' gradients, and stores its
 * inputs' gradients. */
#include "check/op_checker.h"

static bool has_param(const Routine *routine, const Param *param)
{
    FOR_EACH (const Param, own, routine->params) {
        if (own == param)
            return true;
    }
    return false;
}

static bool is_fit(const Spec *spec, const Routine *forward, const Array *array, bool is_stored)
{
    const Symbol *const symbol =
        array->gradient_of ? map_get(&spec->symbol_by_name, array->gradient_of) : NULL;
    const bool is_of_own =
        symbol && !symbol->array->is_temporary && place_of(forward->arrays, symbol->array) >= 0;
    const bool is_of_target = is_of_own && place_of(forward->stored, symbol->array) >= 0;
    if (is_stored)
        return is_of_own && !is_of_target;
    return is_of_target || place_of(forward->arrays, array) >= 0 ||
           place_of(forward->measured, array) >= 0;
}

static void check_array(Diagnostics *diagnostics, const Spec *spec, const Routine *forward,
                        const Array *array)
{
    const bool is_stored = place_of(forward->backward->stored, array) >= 0;
    if (array->is_temporary || is_fit(spec, forward, array, is_stored))
        return;
    report(diagnostics, forward->op->backward->span,
           is_stored ? "'%s' stores to '%s', which is no gradient of an input of '%s'"
                     : "'%s' needs '%s', which is neither an array of '%s' nor the gradient of one "
                       "of its targets",
           forward->backward->op->name, array->name, forward->op->name);
    advise(diagnostics, "a gradient is declared as in 'dx: {gradient: x}'");
}

void check_backward(Diagnostics *diagnostics, const Spec *spec, const Map *routines,
                    Routine *routine)
{
    const Expr *const name = routine->op->backward;
    routine->backward = name && name->kind == EXPR_NAME ? map_get(routines, name->text) : NULL;
    if (name && !routine->backward)
        report(diagnostics, name->span, "'backward' takes the name of an op");
    if (!routine->backward)
        return;
    FOR_EACH (const Array, array, routine->backward->arrays)
        check_array(diagnostics, spec, routine, array);
    FOR_EACH (const Array, array, routine->backward->measured)
        check_array(diagnostics, spec, routine, array);
    FOR_EACH (const Param, param, routine->backward->params) {
        if (!has_param(routine, param))
            report(diagnostics, name->span, "'%s' needs the param '%s', which '%s' does not take",
                   name->text, param->name, routine->op->name);
    }
}
