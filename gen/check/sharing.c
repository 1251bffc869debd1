/* Calls such as blur(i + 1, j - k) are made again by the neighbouring elements. The first check of
 * an op counts them. The second gives each function that is worth it a computed array, which holds
 * its results at [i][j], and turns its calls into reads of that. */
#include "check/checker.h"

enum {
    LEAST_TAPS = 3,
    LEAST_WORK = 10,       /* of one call */
    LEAST_SAVED_WORK = 80, /* for one element */
    LIKELY_TAPS = 5,       /* along an axis, where a param sets them */
    FAR = 1 << 20
};

/* The calls of one function that differ only in their offsets from i and j. */
typedef struct Family {
    Range offsets[RANK];
    double taps, work;
    bool is_tied; /* to the caller's element, and not just to its arguments */
    const Array *array;
    Traits traits[MOST_CHANNELS]; /* of its results */
} Family;

typedef struct Shift {
    const char *key;     /* of the family */
    int arguments[RANK]; /* that follow i and j, or -1 */
    Range offsets[RANK];
    bool is_zero;
} Shift;

static bool follows_an_axis(Checker *checker, const Value *value, int argument, Shift *shift)
{
    if (value->type != &types[TYPE_INT64])
        return false;
    const Index form = normal_form(checker->arena, value, ROWS);
    if (!follows_axis(&form, form.axis) || shift->arguments[form.axis] >= 0 ||
        sum_varies_along(form.offset, ROWS) || sum_varies_along(form.offset, COLS))
        return false;
    const Range range = range_of_sum(form.offset);
    shift->arguments[form.axis] = argument;
    shift->offsets[form.axis] =
        range.low > -FAR && range.high < FAR ? range : (Range){1, LIKELY_TAPS};
    shift->is_zero &= is_bare_axis(&form);
    return true;
}

/* Its part of the key, if it is the same for all elements and calls. Or else NULL. */
static const char *fixed_argument(Arena *arena, const Binding *parameter)
{
    const Value *const value = parameter->value.at[0];
    if (parameter->symbol)
        return parameter->symbol->name;
    if (parameter->value.channels > 1 ||
        (value->kind != VALUE_PARAM && value->kind != VALUE_CONSTANT))
        return NULL;
    return value->kind == VALUE_PARAM
               ? value->param->name
               : format(arena, "%s:%d:%a:%s", value->type->name, value->is_literal,
                        is_real(value->type) ? value->real : 0, wide_text(arena, value->range.low));
}

static bool find_shift(Checker *checker, const Expr *call, const Binding *parameters, Shift *shift)
{
    *shift = (Shift){.arguments = {-1, -1}, .is_zero = true};
    Text key = {.arena = checker->arena};
    text_add(&key, call->text);
    for (int k = 0; k < call->operands.count; k++) {
        const char *part = fixed_argument(checker->arena, &parameters[k]);
        if (!part && parameters[k].value.channels == 1 &&
            follows_an_axis(checker, parameters[k].value.at[0], k, shift))
            part = shift->arguments[ROWS] == k ? "i" : "j";
        if (!part)
            return false;
        text_add_item(&key, " ", part);
    }
    shift->key = text_string(&key);
    return shift->arguments[ROWS] >= 0 || shift->arguments[COLS] >= 0;
}

static double area_of(const Range offsets[RANK])
{
    return (double)((offsets[ROWS].high - offsets[ROWS].low + 1) *
                    (offsets[COLS].high - offsets[COLS].low + 1));
}

static Vector count_call(Checker *checker, const Expr *call, const Definition *definition,
                         const Binding *parameters, const Shift *shift)
{
    const double earlier_work = checker->work;
    const int earlier_uses[RANK] = {checker->own_axis_uses[ROWS], checker->own_axis_uses[COLS]};
    const Vector result = paste_call(checker, call, definition, parameters);
    Family *family = map_get(checker->shifted_calls, shift->key);
    if (!family) {
        family = NEW(checker->arena, Family);
        memcpy(family->offsets, shift->offsets, sizeof family->offsets);
        map_put(checker->shifted_calls, shift->key, family);
    }
    FOR_EACH_DIMENSION (d) {
        family->offsets[d] = hull_of_ranges(family->offsets[d], shift->offsets[d]);
        family->is_tied |= shift->arguments[d] >= 0 && checker->own_axis_uses[d] > earlier_uses[d];
    }
    for (int c = 0; c < result.channels; c++) /* which an array would not keep as they are */
        family->is_tied |= result.at[c]->is_literal || result.at[c]->exact ||
                           result.at[c]->was_integer || result.at[c]->kind == VALUE_CONSTANT ||
                           result.at[c]->type != type_of(&result);
    family->taps += area_of(shift->offsets);
    family->work = greater(family->work, checker->work - earlier_work);
    return result;
}

static bool is_worth_sharing(const Family *family)
{
    const double taps = lesser(family->taps, area_of(family->offsets));
    return !family->is_tied && taps >= LEAST_TAPS && family->work >= LEAST_WORK &&
           (taps - 1) * family->work >= LEAST_SAVED_WORK;
}

static Array *new_computed_array(Checker *checker, const char *function, const Vector *results)
{
    const int number = checker->program->targets.count;
    bool is_taken = map_get(&checker->spec->symbol_by_name, function) != NULL;
    FOR_EACH (const Target, target, checker->program->targets)
        is_taken |= equal(target->access->array->name, function);
    Size *const sizes = NEW_ARRAY(checker->arena, Size, RANK);
    sizes[ROWS] = sizes[COLS] = (Size){SIZE_NAMED, .text = function};
    Array *const array = NEW(checker->arena, Array);
    *array = (Array){
        is_taken ? format(checker->arena, "%s_results_%d", function, number + 1) : function,
        .index = checker->spec->arrays.count + number,
        .type = type_of(results),
        .channels = results->channels,
        .rows = &sizes[ROWS],
        .cols = &sizes[COLS],
        .planes = checker->spec->one,
        .edges = {{.border = BORDER_NUMBER}, {.border = BORDER_NUMBER}, {.border = BORDER_NUMBER}},
        .is_computed = true};
    return array;
}

/* Adds the statements that compute the family's array to the outermost block. */
static const Array *compute_array(Checker *checker, const Expr *call, const Definition *definition,
                                  const Binding *parameters, const Shift *shift, Family *family)
{
    Binding *const at_own = NEW_ARRAY(checker->arena, Binding, call->operands.count);
    memcpy(at_own, parameters, (size_t)call->operands.count * sizeof *at_own);
    FOR_EACH_DIMENSION (d) {
        if (shift->arguments[d] >= 0)
            at_own[shift->arguments[d]].value = scalar(read_axis(checker, d, call->span));
    }
    const Checker caller = *checker;
    checker->block = checker->top;
    checker->earlier_calls = (Map){.arena = checker->arena};
    checker->bodies = checker->loop_depth = 0;
    checker->is_computing = true;
    OpenBlock *const block = open_block(checker);
    const Vector results = paste_call(checker, call, definition, at_own);
    close_block(checker);
    checker->block = caller.block;
    checker->earlier_calls = caller.earlier_calls;
    checker->bodies = caller.bodies;
    checker->loop_depth = caller.loop_depth;
    checker->is_computing = caller.is_computing;
    if (!results.channels)
        return NULL;

    const Array *const array = new_computed_array(checker, call->text, &results);
    Target *const target = NEW(checker->arena, Target);
    *target = (Target){new_access(checker, array),
                       {checker->axes[ROWS], checker->axes[COLS]},
                       .domain = domain_of(array)};
    PUSH(checker->arena, checker->program->targets, target);
    for (int c = 0; c < results.channels; c++) {
        family->traits[c] = results.at[c]->traits;
        add_statement(checker->arena, &block->statements,
                      (Statement){STATEMENT_STORE, c, .value = results.at[c], .target = target});
    }
    FOR_EACH (Statement, statement, block->statements)
        PUSH(checker->arena, checker->top->statements, statement);
    return array;
}

Vector paste_or_share(Checker *checker, const Expr *call, const Definition *definition,
                      const Binding *parameters)
{
    Shift shift;
    if (!find_shift(checker, call, parameters, &shift))
        return paste_call(checker, call, definition, parameters);
    if (!checker->is_sharing)
        return count_call(checker, call, definition, parameters, &shift);
    Family *const family = map_get(checker->shifted_calls, shift.key);
    if (family && !family->array && !shift.is_zero && is_worth_sharing(family))
        family->array = compute_array(checker, call, definition, parameters, &shift, family);
    if (!family || !family->array)
        return paste_call(checker, call, definition, parameters);
    const Value *indices[AXES] = {[PLANES] = checker->zero};
    FOR_EACH_DIMENSION (d)
        indices[d] =
            shift.arguments[d] < 0 ? checker->axes[d] : parameters[shift.arguments[d]].value.at[0];
    Vector result = read_access(checker, new_access(checker, family->array), indices, &shapeless);
    for (int c = 0; c < result.channels; c++)
        result.at[c] = with_traits(checker, result.at[c], family->traits[c]);
    return result;
}
