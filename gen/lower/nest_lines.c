/* The serial axis of a nest. It is that of the reductions, if there are any. Or else it is the
 * counter of loops that go through a stretch of their own, as a group's sum or a product does. A
 * digit of the same extent then goes along it too, so that the group is read once. Where two loops
 * make one fold, as over a tile, the outer one counts the line's layers. */
#include "ir/walks.h"
#include "lower/nester.h"

enum {
    FEWEST_INNER_TRIPS = 8,    /* a shorter loop within another is better unrolled */
    FEWEST_LAYERED_TRIPS = 256 /* one thread is enough for fewer */
};

static bool is_a_stretch(const Affine *index, const NestLoop *loop, bool *has_counter)
{
    Product span = {0};
    for (const Summand *own = index->summands; own < index->summands + index->count; own++)
        if (own->counter == loop->statement->variable)
            span = own->factor;
    if (!span.constant)
        return true;
    *has_counter = true;
    bool is = multiply(&span, loop->trips);
    for (const Summand *own = index->summands; own < index->summands + index->count; own++) {
        Product factor = own->factor;
        is &= !own->axis || divide_exactly(&factor, span);
    }
    return is && span.constant > 0;
}

/* Whether no two elements' trips overlap, as those of a window would. */
static bool may_sweep(const Nester *nester, const NestLoop *loop)
{
    bool may = loop->is_innermost &&
               (!loop->outer || loop->trips.count || loop->trips.constant >= FEWEST_INNER_TRIPS ||
                !constant_trips(loop->outer->statement));
    bool reads_array = false;
    FOR_EACH (NestRead, read, nester->reads) {
        bool has_counter = false, has_axis = false;
        for (Dimension d = ROWS; read->loop == loop && d < AXES; d++) {
            may &= read->is_affine && is_a_stretch(&read->indices[d], loop, &has_counter);
            has_axis |= has_role(&read->indices[d], NEST_PARALLEL);
        }
        reads_array |= has_counter && has_axis;
    }
    return may && reads_array;
}

static bool reads_along(const Nester *nester, const NestLoop *loop, const NestAxis *digit)
{
    bool does = false;
    FOR_EACH (NestRead, read, nester->reads) {
        for (Dimension d = ROWS; read->loop == loop && d < AXES; d++)
            does |= has_axis(&read->indices[d], digit);
    }
    return does;
}

/* Of the digits that some sweep does not read along, by rising place. */
typedef struct IdleDigits {
    int count;
    NestAxis *digits[MOST_BOX_AXES];
    bool are_used; /* by another sweep, which so differs from one element to the next */
} IdleDigits;

static IdleDigits idle_digits(const Nester *nester)
{
    IdleDigits idle = {0};
    for (int k = nester->nest->axes.count - 1; k >= 0; k--) {
        NestAxis *const digit = nester->nest->axes.items[k];
        bool is_idle = false, is_used = false;
        FOR_EACH (NestLoop, loop, nester->loops) {
            if (loop->is_sweep)
                *(reads_along(nester, loop, digit) ? &is_used : &is_idle) = true;
        }
        if (is_idle)
            idle.digits[idle.count++] = digit;
        idle.are_used |= is_idle && is_used;
    }
    return idle;
}

/* The digit takes the role, if its extent is the loop's trips. Without one, the counter does. */
static NestAxis *axis_for(Nester *nester, const NestLoop *loop, NestAxis *digit, NestRole role)
{
    if (digit) {
        digit->role = role;
        return !digit->is_first_digit && same_product(digit->extent, loop->trips) ? digit : NULL;
    }
    NestAxis *const axis = NEW(nester->arena, NestAxis);
    *axis = (NestAxis){loop->statement->variable->name, role, loop->trips,
                       .counter = loop->statement->variable, .first = loop->statement->value};
    PUSH(nester->arena, nester->nest->axes, axis);
    return axis;
}

/* ---- Layers ---- */

static bool has_counter(const NestRead *read, const NestLoop *loop)
{
    bool has = false;
    FOR_EACH_AXIS (d) {
        for (int k = 0; k < read->indices[d].count; k++)
            has |= read->indices[d].summands[k].counter == loop->statement->variable;
    }
    return has;
}

static bool computes_with(const Value *value, const Variable *counter)
{
    if (value->kind == VALUE_READ)
        return false;
    bool does = is_use_of(counter, value);
    FOR_EACH_OPERAND (operand, value)
        does |= computes_with(operand, counter);
    return does;
}

/* Whether the sweep and the loop around it fold all their terms into one total, in any order. */
static bool is_layer(const Nester *nester, const NestLoop *sweep)
{
    const NestLoop *const outer = sweep->outer;
    if (!outer || outer->outer || !outer->total || !sweep->total ||
        outer->statement->body.count != 3 || sweep->statement->body.count != 1)
        return false;
    const Fold fold = sweep->statement->variable->loop->fold;
    const Value *const step = outer->statement->body.items[2]->value;
    bool is =
        outer->statement->variable->loop->fold == fold &&
        outer->total->type == sweep->total->type && step->operands[1] &&
        is_use_of(sweep->total, step->operands[1]) &&
        (fold > FOLD_PROD || !is_real(sweep->total->type) || nester->nest->program->op->is_fast) &&
        !computes_with(sweep->statement->body.items[0]->value, outer->statement->variable);
    FOR_EACH (NestRead, read, nester->reads) {
        bool has = false;
        for (Dimension d = ROWS; read->loop == sweep && d < AXES; d++)
            is &= is_a_stretch(&read->indices[d], outer, &has);
        is &= !has || has_counter(read, sweep);
    }
    return is;
}

static bool have_layers(const Nester *nester, const NestLoop *first)
{
    bool have = is_layer(nester, first);
    FOR_EACH (NestLoop, loop, nester->loops) {
        have = have &&
               (!loop->is_sweep ||
                (is_layer(nester, loop) && same_product(loop->outer->trips, first->outer->trips) &&
                 same_value(loop->outer->statement->value, first->outer->statement->value)));
    }
    return have;
}

static bool has_few_trips(const NestLoop *sweep)
{
    Product trips = sweep->trips;
    return multiply(&trips, sweep->outer->trips) && !trips.count &&
           trips.constant < FEWEST_LAYERED_TRIPS;
}

static bool add_layers(Nester *nester, const NestLoop *first, NestAxis *digit)
{
    NestAxis *const axis = axis_for(nester, first->outer, digit, NEST_WHOLE);
    FOR_EACH (NestLoop, loop, nester->loops) {
        if (loop->is_sweep)
            loop->outer->axis = axis, loop->outer->statement->variable->loop->has_layers = true;
    }
    nester->nest->layers = axis;
    return axis != NULL;
}

static bool choose_sweeps(Nester *nester)
{
    const NestLoop *first = NULL;
    FOR_EACH (NestLoop, loop, nester->loops) {
        loop->is_sweep =
            may_sweep(nester, loop) && (!first || same_product(first->trips, loop->trips));
        first = loop->is_sweep && !first ? loop : first;
    }
    if (!first)
        return true;
    const IdleDigits idle = idle_digits(nester);
    const bool is_layered =
        have_layers(nester, first) && (idle.count == 2 || (!idle.count && !has_few_trips(first)));
    /* Along any other idle digit, every element would repeat the sweep. */
    if (idle.count > 1 + is_layered || idle.are_used)
        return false;
    nester->serial = axis_for(nester, first, idle.digits[0], NEST_SERIAL);
    nester->nest->has_serial_axis = true;
    return nester->serial && nester->nest->axes.count <= MOST_BOX_AXES &&
           (!is_layered || add_layers(nester, first, idle.digits[1]));
}

bool choose_lines(Nester *nester)
{
    Nest *const nest = nester->nest;
    if (nester->scope == SCOPE_NONE)
        return nest->axes.count && choose_sweeps(nester);
    FOR_EACH (NestAxis, digit, nest->axes) {
        digit->role = runs_along(nester->scope, digit->dimension) ? NEST_SERIAL : NEST_PARALLEL;
        nest->has_serial_axis |= digit->role == NEST_SERIAL;
    }
    return nest->has_serial_axis;
}
