/* The serial axis of a nest. It is that of the reductions, if there are any. Or else it is the
 * counter of loops that go through a stretch of their own, as a group's sum or a product does. A
 * digit of the same extent then goes along it too, so that the group is read once. */
#include "ir/walks.h"
#include "lower/nester.h"

enum { FEWEST_INNER_TRIPS = 8 }; /* a shorter loop within another is better unrolled */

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

static bool has_axis(const Affine *sum, const NestAxis *axis)
{
    for (int k = 0; k < sum->count; k++)
        if (sum->summands[k].axis == axis)
            return true;
    return false;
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

/* The digit that no sweep reads along, or NULL. */
static NestAxis *idle_digit(const Nester *nester, int *count)
{
    NestAxis *idle = NULL;
    FOR_EACH (NestAxis, digit, nester->nest->axes) {
        bool is_idle = false;
        FOR_EACH (NestLoop, loop, nester->loops)
            is_idle |= loop->is_sweep && !reads_along(nester, loop, digit);
        idle = is_idle ? digit : idle;
        *count += is_idle;
    }
    return idle;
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
    int idle = 0;
    nester->serial = idle_digit(nester, &idle);
    if (!idle) {
        nester->serial = NEW(nester->arena, NestAxis);
        *nester->serial = (NestAxis){first->statement->variable->name, .extent = first->trips,
                                     .counter = first->statement->variable};
        PUSH(nester->arena, nester->nest->axes, nester->serial);
    }
    nester->serial->role = NEST_SERIAL;
    nester->nest->has_serial_axis = true;
    /* Along any other idle digit, every element would repeat the sweep. */
    return idle <= 1 && !nester->serial->is_first_digit &&
           same_product(nester->serial->extent, first->trips) &&
           nester->nest->axes.count <= MOST_BOX_AXES;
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
