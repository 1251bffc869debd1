/* Whether a read is plainly inside its array, and so needs no border. That is so if the index's
 * least value, and the size less its greatest, are sums of sizes and constants with no negative
 * part. Where i or j takes away from such a sum, that depends on the domain, and becomes a claim.
 */
#include "check/checker.h"

enum { MOST_SIZES = 8, MOST_STEPS = 256, LARGEST_FACTOR = 1 << 30 };

/* A sum that must not be negative. */
typedef struct Room {
    Wide constant, axes[AXES];
    const Size *sizes[MOST_SIZES];
    Wide factors[MOST_SIZES];
    int steps; /* that it took. With too many, it is unknown. */
    bool is_of_bare_axis;
    Dimension lengths; /* the dimension of the domain whose lengths the array's may be, or AXES */
} Room;

static bool takes_step(Room *room, Wide factor)
{
    if (factor < -LARGEST_FACTOR || factor > LARGEST_FACTOR)
        room->steps = MOST_STEPS;
    return ++room->steps < MOST_STEPS;
}

static void add_size(Room *room, Wide factor, const Size *size)
{
    if (!takes_step(room, factor))
        return;
    const char *const how = size->kind == SIZE_DERIVED ? size->derivation : "";
    if (size->kind == SIZE_FIXED) {
        room->constant += factor * size->value;
    } else if (is_one_of(how, "add sub")) {
        add_size(room, factor, size->left);
        add_size(room, equal(how, "ADD") ? factor : -factor, size->right);
    } else if (equal(how, "MUL") && size->left->kind == SIZE_FIXED) {
        add_size(room, factor * size->left->value, size->right);
    } else if (equal(how, "MUL") && size->right->kind == SIZE_FIXED) {
        add_size(room, factor * size->right->value, size->left);
    } else {
        int at = 0;
        while (at < MOST_SIZES - 1 && room->sizes[at] && room->sizes[at] != size)
            at++;
        room->steps += room->sizes[at] && room->sizes[at] != size ? MOST_STEPS : 0;
        room->sizes[at] = size;
        room->factors[at] += factor;
    }
}

static Wide least_multiple(Wide factor, const Value *value)
{
    const Range range = range_as_called(value);
    return factor * (factor > 0 ? range.low : range.high);
}

static void add_least(Arena *arena, Room *room, Wide factor, const Value *index);

/* The argument that has a size, if the value is such as min(j + 2, W - 1). Or else NULL. */
static const Value *size_among_least(const Value *value)
{
    if (value->kind != VALUE_CALL || !equal(value->function->name, "min"))
        return NULL;
    return has_kind(value->operands[0], VALUE_SIZE)   ? value->operands[0]
           : has_kind(value->operands[1], VALUE_SIZE) ? value->operands[1]
                                                      : NULL;
}

static void add_least_term(Arena *arena, Room *room, Wide factor, const Value *term)
{
    if (!takes_step(room, factor))
        return;
    if (term->kind == VALUE_AXIS)
        room->axes[term->dimension] += factor;
    else if (term->kind == VALUE_SIZE && room->lengths != AXES &&
             term->dimension != room->lengths && is_lengths(size_in(term->array, term->dimension)))
        room->steps = MOST_STEPS;
    else if (term->kind == VALUE_SIZE)
        add_size(room, factor, size_in(term->array, term->dimension));
    else if (factor < 0 && size_among_least(term))
        add_least(arena, room, factor, size_among_least(term));
    else if (factor < 0 && term->kind == VALUE_PARAM && term->param->trips)
        add_least(arena, room, factor, term->param->trips), room->constant -= factor;
    else if (is_counter(term))
        add_least(arena, room, factor,
                  factor > 0 ? term->variable->loop->low : term->variable->loop->high);
    else
        room->constant += least_multiple(factor, term);
}

/* Adds the least that factor * index can be. */
static void add_least(Arena *arena, Room *room, Wide factor, const Value *index)
{
    const Index form = normal_form(arena, index, ROWS);
    if (!is_linear(&form)) {
        room->constant += least_multiple(factor, index);
        return;
    }
    room->constant += factor * form.offset.constant;
    if (takes_step(room, factor * form.scale))
        room->axes[form.axis] += factor * form.scale;
    for (int k = 0; k < form.offset.count; k++)
        add_least_term(arena, room, factor * form.offset.terms[k].factor,
                       form.offset.terms[k].value);
}

static bool has_no_negative_part(const Room *room)
{
    bool has_none = room->steps < MOST_STEPS && room->constant >= 0;
    for (int k = 0; k < MOST_SIZES; k++)
        has_none &= room->factors[k] >= 0;
    return has_none;
}

/* A claim's room has one axis that takes away from it. */
static Dimension falling_axis(const Room *room)
{
    return room->axes[ROWS] < 0 ? ROWS : room->axes[PLANES] < 0 ? PLANES : COLS;
}

static Wide axis_factor(const Room *room) { return room->axes[falling_axis(room)]; }

bool leaves_room(const Room *room, const Size *size)
{
    Room left = *room;
    add_size(&left, axis_factor(room), size);
    left.constant -= axis_factor(room);
    return has_no_negative_part(&left);
}

bool is_tighter(const Room *a, const Room *b)
{
    Room difference = *b;
    difference.constant -= a->constant;
    for (int k = 0; k < MOST_SIZES && a->sizes[k]; k++)
        add_size(&difference, -a->factors[k], a->sizes[k]);
    return axis_factor(a) <= axis_factor(b) && has_no_negative_part(&difference);
}

bool is_of_bare_axis(const Room *room) { return room->is_of_bare_axis; }

static bool lies_inside(Range range, const Size *size)
{
    bool is_inside =
        range.low >= 0 &&
        (size->kind == SIZE_FIXED ? range.high < size->value : size->kind == SIZE_FIXED_LENGTHS);
    for (int64_t row = 0; size->kind == SIZE_FIXED_LENGTHS && is_inside && row < size->value; row++)
        is_inside = range.high < size->lengths[row];
    return is_inside;
}

bool is_plainly_inside(const Value *index, const Size *size)
{
    return lies_inside(index->range, size);
}

Dimension lengths_reached(const Array *array, Dimension dimension, const Value *const *indices)
{
    const Value *const owner = indices[owner_of(dimension)];
    if (owner->kind == VALUE_AXIS)
        return owner->dimension == ROWS ? COLS : owner->dimension == PLANES ? ROWS : AXES;
    return is_own_index(owner, array, owner_of(dimension)) ? dimension : AXES;
}

bool claim_inside(Checker *checker, const Array *array, Dimension dimension,
                  const Value *const *indices, Span span, Shape *shape)
{
    const Value *const index = indices[dimension];
    const Size *const size = size_in(array, dimension);
    if (lies_inside(range_as_called(index), size))
        return true;
    const Dimension lengths = is_lengths(size) ? lengths_reached(array, dimension, indices) : AXES;
    if (is_lengths(size) && lengths == AXES)
        return false;
    Room rooms[] = {{.lengths = AXES},
                    {-1, .is_of_bare_axis = index->kind == VALUE_AXIS, .lengths = lengths}};
    add_least(checker->arena, &rooms[0], 1, index);
    add_size(&rooms[1], 1, size);
    add_least(checker->arena, &rooms[1], -1, index);
    for (const Room *room = rooms; room < rooms + COUNT_OF(rooms); room++) {
        const int falling =
            (room->axes[ROWS] < 0) + (room->axes[COLS] < 0) + (room->axes[PLANES] < 0);
        if (falling == 0 ? !has_no_negative_part(room) : falling > 1)
            return false;
        if (falling == 0)
            continue;
        if (room->lengths != AXES && falling_axis(room) != room->lengths)
            return false;
        Claim *const claim = new_claim(checker, array, dimension, span);
        claim->unbordered = array;
        claim->room = memcpy(NEW(checker->arena, Room), room, sizeof *room);
        add_claim(&shape->limits[falling_axis(room)], claim);
    }
    return true;
}
