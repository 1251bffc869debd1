#include "lower/families.h"

#include "ir/ranges.h"

enum {
    LEAST_TAPS = 3,
    LEAST_WORK = 10,       /* of one call */
    LEAST_SAVED_WORK = 80, /* for one element */
    LIKELY_TAPS = 5,       /* along an axis, where a param sets them */
    MOST_COUNTED_TRIPS = 16,
    FAR = 1 << 20
};

/* What a body does, the calls in it included. */
typedef struct Body {
    double work;
    bool uses_axis[RANK]; /* by its name, and not as a parameter */
    bool is_tied;         /* in any other way */
} Body;

typedef struct Finder {
    const Program *program;
    Body *bodies; /* by the call's number, like `families` */
    Family **families;
    Map by_key;
    bool *is_ops_own; /* by the variable's number */
    int calls_around;
    bool unwraps; /* a `sat` has to compute again what has wrapped, which no array would let it */
} Finder;

static double counted_trips(const Loop *loop)
{
    return most_trips_of(loop) < MOST_COUNTED_TRIPS ? (double)most_trips_of(loop)
                                                    : MOST_COUNTED_TRIPS;
}

static void note_value(Finder *finder, Body *body, const Value *value, double trips)
{
    if (!value)
        return;
    if ((value->kind == VALUE_AXIS && !value->variable) || value->kind == VALUE_SIZE) {
        FOR_EACH_DIMENSION (d)
            body->uses_axis[d] |= value->varies_along[d] && !value->operands[0];
    }
    body->is_tied |= runs_along_domain(value) ||
                     (value->kind == VALUE_VARIABLE && finder->is_ops_own[value->variable->number]);
    finder->unwraps |= has_to_unwrap(value);
    const bool calls_library = value->kind == VALUE_CALL && is_real(value->type);
    body->work += trips * (calls_library ? own_cost(value, finder->program->op->is_fast)
                                         : value->operands[0] != NULL);
    if (value->kind == VALUE_LOOP && value->loop->counter)
        trips *= counted_trips(value->loop);
    FOR_EACH_OPERAND (operand, value)
        note_value(finder, body, operand, trips);
}

/* ---- Calls ---- */

/* Fills in the parameters and offsets. Returns false unless all parameters follow i or j. */
static bool find_shift(Arena *arena, const Statement *call, Family *shift)
{
    *shift = (Family){call, .parameters = {-1, -1}};
    for (int k = 0; k < call->body.count; k++) {
        const Statement *const let = call->body.items[k];
        if (let->value->type != &types[TYPE_INT64] || let->variable->channel >= 0)
            return false;
        const Index form = normal_form(arena, let->value, ROWS);
        if (!follows_axis(&form, form.axis) || shift->parameters[form.axis] >= 0 ||
            sum_varies_along(form.offset, ROWS) || sum_varies_along(form.offset, COLS))
            return false;
        const Range range = range_of_sum(form.offset);
        shift->parameters[form.axis] = k;
        shift->offsets[form.axis] =
            range.low > -FAR && range.high < FAR ? range : (Range){1, LIKELY_TAPS};
    }
    return call->body.count && call->call->signature;
}

static bool fit_in_an_array(const Call *call)
{
    for (int c = 0; c < call->channels; c++) {
        const Value *const result = call->results[c];
        if (result->kind != VALUE_VARIABLE || result->exact ||
            result->type != call->results[0]->type)
            return false;
    }
    return true;
}

static double area_of(const Range offsets[RANK])
{
    return (double)((offsets[ROWS].high - offsets[ROWS].low + 1) *
                    (offsets[COLS].high - offsets[COLS].low + 1));
}

static void join_family(Finder *finder, const Statement *call, const Body *body)
{
    Arena *const arena = finder->program->arena;
    Family shift;
    if (!find_shift(arena, call, &shift))
        return;
    const char *const key = format(arena, "%s; %d %d", call->call->signature,
                                   shift.parameters[ROWS], shift.parameters[COLS]);
    Family *family = map_get(&finder->by_key, key);
    if (!family) {
        family = memcpy(NEW(arena, Family), &shift, sizeof shift);
        map_put(&finder->by_key, key, family);
    }
    FOR_EACH_DIMENSION (d) {
        family->offsets[d] = hull_of_ranges(family->offsets[d], shift.offsets[d]);
        family->is_tied |= shift.parameters[d] >= 0 && body->uses_axis[d];
    }
    family->is_tied |= body->is_tied || !fit_in_an_array(call->call) ||
                       call->call->results[0]->type != family->model->call->results[0]->type;
    family->taps += area_of(shift.offsets);
    family->work = family->work > body->work ? family->work : body->work;
    finder->families[call->call->number] = family;
}

/* `y / 2` and `y >> 1` are the same argument within the domain, but not in a halo before it. */
static bool repeats_everywhere(Arena *arena, const Statement *call)
{
    FOR_EACH (Statement, let, call->body) {
        const Index form = is_real(let->value->type) ? (Index){.divisor = 1}
                                                     : normal_form(arena, let->value, ROWS);
        if (!is_linear(&form))
            return false;
    }
    return call->call->signature;
}

static void note_block(Finder *finder, Body *body, Block block, double trips);

static void note_call(Finder *finder, Body *caller, const Statement *call, double trips)
{
    Body *const body = &finder->bodies[call->call->number];
    if (call->is_repeat) {
        caller->is_tied |= !repeats_everywhere(finder->program->arena, call);
    } else {
        finder->calls_around++;
        note_block(finder, body, call->call->body, 1);
        finder->calls_around--;
        join_family(finder, call, body);
        caller->work += trips * body->work;
    }
    caller->is_tied |= body->is_tied;
    FOR_EACH_DIMENSION (d)
        caller->uses_axis[d] |= body->uses_axis[d];
    FOR_EACH (Statement, let, call->body)
        note_value(finder, caller, let->value, trips);
}

static void note_block(Finder *finder, Body *body, Block block, double trips)
{
    FOR_EACH (Statement, statement, block) {
        if (statement->kind == STATEMENT_CALL) {
            note_call(finder, body, statement, trips);
            continue;
        }
        if (statement->kind == STATEMENT_LET)
            finder->is_ops_own[statement->variable->number] = !finder->calls_around;
        note_value(finder, body, statement->value, trips);
        note_value(finder, body, statement->last, trips);
        note_value(finder, body, statement->plane, trips);
        const bool counts = statement->kind == STATEMENT_LOOP;
        note_block(finder, body, statement->body,
                   counts ? trips * counted_trips(statement->variable->loop) : trips);
        note_block(finder, body, statement->otherwise, trips);
    }
}

static bool is_worth_sharing(const Family *family)
{
    const double area = area_of(family->offsets);
    const double taps = family->taps < area ? family->taps : area;
    return !family->is_tied && taps >= LEAST_TAPS && family->work >= LEAST_WORK &&
           (taps - 1) * family->work >= LEAST_SAVED_WORK;
}

Family **find_families(const Program *program)
{
    Arena *const arena = program->arena;
    Finder finder = {program, NEW_ARRAY(arena, Body, program->calls),
                     NEW_ARRAY(arena, Family *, program->calls), .by_key.arena = arena,
                     .is_ops_own = NEW_ARRAY(arena, bool, program->variables.count)};
    note_block(&finder, &(Body){0}, program->body, 1);
    bool has_any = false;
    for (int k = 0; k < program->calls; k++) {
        if (finder.families[k] && !is_worth_sharing(finder.families[k]))
            finder.families[k] = NULL;
        has_any |= finder.families[k] != NULL;
    }
    return has_any && !finder.unwraps ? finder.families : NULL;
}
