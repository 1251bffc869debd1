/* Gives a nest's reads and targets their tiles. A read without one stays a read of the array. */
#include <stdlib.h>

#include "ir/ranges.h"
#include "ir/walks.h"
#include "lower/forms.h"
#include "lower/nester.h"
#include "lower/passes.h"

enum { WIDEST_WINDOW = 64, LARGEST_WINDOW_SCALE = 16 };

/* A read, as a tile and its own offsets in that. */
typedef struct Placed {
    const Value *read;
    const NestLoop *loop; /* the innermost around it */
    NestTile model;
    const Value *offsets[AXES]; /* or NULL for 0 */
    NestTile *tile;
} Placed;

typedef struct Tiler {
    Nester *nester;
    LIST(Placed) placed;
} Tiler;

/* ---- One index ---- */

static bool is_small(Product product, int64_t most)
{
    return !product.count && product.constant >= -most && product.constant <= most;
}

static bool is_short(const Summand *own)
{
    const NestAxis *const digit = own->axis;
    return is_small(own->factor, WIDEST_WINDOW) && !digit->is_first_digit && !digit->place.count &&
           is_small(digit->extent, WIDEST_WINDOW / llabs(own->factor.constant));
}

/* Whether it is a short digit of another dimension, in an index that starts outside its array, as
 * j + i % 3 - 1 does. A plain tile is faster for one that stays inside. */
static bool is_offset_digit(const Affine *index, const Summand *own, const NestAxis *sliding)
{
    bool starts_outside = false;
    for (const Summand *any = index->summands; any < index->summands + index->count; any++)
        starts_outside |= any->factor.constant < 0;
    return starts_outside && is_short(own) && own->axis->dimension != sliding->dimension;
}

/* The digit that a window slides along. The index is a multiple of that, plus offsets within a
 * constant reach. NULL if it is no such sum. */
static const NestAxis *axis_of_window(const Nester *nester, const Affine *index)
{
    const Summand *const end = index->summands + index->count, *longest = NULL;
    for (const Summand *own = index->summands; own < end; own++)
        if (own->axis && (!longest || !is_short(own)))
            longest = own;
    bool may =
        longest && longest->factor.constant > 0 && is_small(longest->factor, LARGEST_WINDOW_SCALE);
    for (const Summand *own = index->summands; may && own < end; own++) {
        const NestLoop *const loop = own->counter ? loop_of_counter(nester, own->counter) : NULL;
        if (own->axis)
            may = own->axis->role == NEST_PARALLEL &&
                  (own == longest || is_offset_digit(index, own, longest->axis));
        else if (loop)
            may = !loop->is_sweep && !own->counter->loop->has_layers &&
                  constant_trips(loop->statement) && is_small(own->factor, WIDEST_WINDOW) &&
                  magnitude_of(own->counter->loop->range) <= WIDEST_WINDOW;
    }
    return may ? longest->axis : NULL;
}

static const Value *value_of_digit(Arena *arena, const NestAxis *digit)
{
    Value *const axis = make_axis(arena, digit->dimension);
    axis->range.low = 0; /* a nest has no overhang */
    const Value *const place = make_int64(arena, digit->place.constant);
    return make_binary(arena, OP_REM,
                       is_unit(digit->place) ? axis : make_binary(arena, OP_DIV, axis, place),
                       make_int64(arena, digit->extent.constant));
}

static void take_offset(Arena *arena, Placed *placed, Dimension d, const Summand *summand)
{
    const Value *offset = make_int64(arena, summand->factor.constant);
    if (summand->counter || summand->axis) {
        const Value *const count = summand->axis ? value_of_digit(arena, summand->axis)
                                                 : make_use(arena, (Variable *)summand->counter);
        offset = is_unit(summand->factor) ? count : make_binary(arena, OP_MUL, offset, count);
    }
    placed->offsets[d] =
        placed->offsets[d] ? make_binary(arena, OP_ADD, placed->offsets[d], offset) : offset;
}

static NestAxis *axis_of_loop(Nester *nester, NestLoop *loop)
{
    if (loop->is_sweep)
        return nester->serial;
    if (!loop->axis) {
        loop->axis = NEW(nester->arena, NestAxis);
        *loop->axis =
            (NestAxis){loop->statement->variable->name, NEST_WHOLE, loop->trips,
                       .counter = loop->statement->variable, .first = loop->statement->value};
        FOR_EACH (NestLoop, other, nester->loops)
            loop->axis->ordinal += other != loop && (other->axis || other->is_sweep) &&
                                   equal(other->statement->variable->name, loop->axis->name);
    }
    return loop->axis;
}

/* A counter is its first value, plus an axis. */
static bool add_counter(Nester *nester, Affine *index, const Summand *summand)
{
    NestLoop *const loop = loop_of_counter(nester, summand->counter);
    bool fits = loop->trips.constant &&
                add_summand(index, (Summand){summand->factor, .axis = axis_of_loop(nester, loop)});
    for (int k = 0; fits && k < loop->first.count; k++) {
        Summand first = loop->first.summands[k];
        fits = multiply(&first.factor, summand->factor) && add_summand(index, first);
    }
    return fits;
}

static bool place_index(Nester *nester, Placed *placed, const Affine *index, Dimension d)
{
    const NestAxis *const sliding = axis_of_window(nester, index);
    Affine *const own = &placed->model.indices[d];
    bool fits = true;
    for (const Summand *next = index->summands; next < index->summands + index->count; next++) {
        const bool is_offset = sliding && next->axis != sliding;
        placed->model.has_window[d] |= is_offset;
        if (is_offset && is_small(next->factor, WIDEST_WINDOW))
            take_offset(nester->arena, placed, d, next);
        else if (next->counter)
            fits &= add_counter(nester, own, next);
        else
            fits &= add_summand(own, *next);
    }
    placed->model.reach[d] = placed->offsets[d] ? placed->offsets[d]->range : (Range){0};
    return fits;
}

/* ---- Tiles ---- */

static bool has_axes(const NestTile *tile, NestRole role)
{
    return has_role(&tile->indices[ROWS], role) || has_role(&tile->indices[COLS], role) ||
           has_role(&tile->indices[PLANES], role);
}

static int count_whole_axes(const Nest *nest)
{
    int count = 0;
    FOR_EACH (NestAxis, axis, nest->axes)
        count += axis->role == NEST_WHOLE;
    return count;
}

/* Lists the tile's whole axes, if the nest has room for them. */
static bool admit(Nester *nester, const NestTile *tile)
{
    Nest *const nest = nester->nest;
    const int before = nest->axes.count;
    bool fits = has_axes(tile, NEST_PARALLEL) || has_axes(tile, NEST_SERIAL);
    FOR_EACH (NestLoop, loop, nester->loops) {
        bool is_new = loop->axis && count_uses_of_axis(tile, loop->axis);
        FOR_EACH (NestAxis, axis, nest->axes)
            is_new &= axis != loop->axis;
        if (is_new)
            PUSH(nester->arena, nest->axes, loop->axis);
    }
    FOR_EACH (NestAxis, axis, nest->axes)
        fits &= count_uses_of_axis(tile, axis) <= 1;
    fits &= count_whole_axes(nest) <= MOST_WHOLE_AXES &&
            !(has_windows(tile) && (has_axes(tile, NEST_WHOLE) || is_reversed(tile)));
    nest->axes.count = fits ? nest->axes.count : before;
    return fits;
}

static NestTile *tile_like(Nester *nester, const NestTile *model)
{
    int ordinal = 0;
    FOR_EACH (NestTile, tile, nester->nest->tiles) {
        bool is_like = tile->array == model->array && tile->is_target == model->is_target;
        ordinal += is_like;
        FOR_EACH_AXIS (d)
            is_like &= same_affine(&tile->indices[d], &model->indices[d]);
        if (!is_like)
            continue;
        FOR_EACH_AXIS (d) {
            tile->has_window[d] |= model->has_window[d];
            tile->reach[d] = hull_of_ranges(tile->reach[d], model->reach[d]);
        }
        return tile;
    }
    NestTile *const tile = memcpy(NEW(nester->arena, NestTile), model, sizeof *model);
    tile->ordinal = ordinal;
    PUSH(nester->arena, nester->nest->tiles, tile);
    return tile;
}

static void place_read(Tiler *tiler, const NestRead *read)
{
    Nester *const nester = tiler->nester;
    Placed *const placed = NEW(nester->arena, Placed);
    *placed = (Placed){read->value, read->loop, .model.array = read->value->access->array};
    bool fits = read->is_affine;
    FOR_EACH_AXIS (d)
        fits = fits && place_index(nester, placed, &read->indices[d], d);
    if (fits && admit(nester, &placed->model))
        placed->tile = tile_like(nester, &placed->model);
    PUSH(nester->arena, tiler->placed, placed);
}

static void add_target(Nester *nester, const Target *target)
{
    NestTile model = {target->access->array, .is_target = true};
    FOR_EACH_AXIS (d) {
        if (!is_one(size_along(target->domain, d)))
            model.indices[d] = nester->nest->numbers[d];
    }
    tile_like(nester, &model);
}

/* ---- The body ---- */

static const Value *in_tile(const Tiler *tiler, const Placed *placed)
{
    Arena *const arena = tiler->nester->arena;
    const Value *operands[MOST_OPERANDS] = {0};
    int count = 0;
    for (int k = 0; k < AXES; k++) {
        const Dimension d = inwards[k];
        if (placed->tile->has_window[d])
            operands[count++] = placed->offsets[d] ? placed->offsets[d] : make_int64(arena, 0);
    }
    FOR_EACH (NestAxis, axis, tiler->nester->nest->axes) {
        const NestLoop *loop = placed->loop;
        while (loop && loop->axis != axis)
            loop = loop->outer;
        if (loop && count_uses_of_axis(placed->tile, axis))
            operands[count++] = make_use(arena, loop->statement->variable);
    }
    Value *const read = with_other_operands(arena, placed->read, operands);
    read->access = NEW(arena, Access);
    *read->access = (Access){placed->tile->array, .tile = placed->tile};
    return read;
}

static const Value *copy_in_tile(const void *context, const Value *read)
{
    const Tiler *const tiler = context;
    FOR_EACH (Placed, placed, tiler->placed) {
        if (placed->read == read && placed->tile)
            return in_tile(tiler, placed);
    }
    find_plane_for_each_read(read, tiler->nester->nest->domain);
    return NULL;
}

static void put_tiles_in(const Tiler *tiler, Block block)
{
    Arena *const arena = tiler->nester->arena;
    FOR_EACH (Statement, statement, block) {
        statement->value = with_copied_reads(arena, statement->value, copy_in_tile, tiler);
        statement->last = with_copied_reads(arena, statement->last, copy_in_tile, tiler);
        put_tiles_in(tiler, statement->body);
        put_tiles_in(tiler, statement->otherwise);
    }
}

/* ---- A serial axis for windows and gathers ---- */

/* The one along which the windows overlap most. Neighbours then share what they read. */
static NestAxis *axis_of_windows(const Nest *nest)
{
    const NestAxis *best = NULL;
    Wide most = 0;
    FOR_EACH (NestTile, tile, nest->tiles) {
        for (int k = AXES - 1; k >= 0; k--) {
            const Dimension d = inwards[k];
            for (int s = 0; tile->has_window[d] && s < tile->indices[d].count; s++) {
                const Summand *const own = &tile->indices[d].summands[s];
                const Wide taps = tile->reach[d].high - tile->reach[d].low + 1;
                const Wide overlap = 16 * taps / (own->axis ? own->factor.constant : 1);
                if (own->axis && overlap >= most)
                    best = own->axis, most = overlap;
            }
        }
    }
    return (NestAxis *)best;
}

/* The planes or rows, if the gathers have the same indices in all of them. */
static NestAxis *axis_of_gathers(const Tiler *tiler)
{
    const Nest *const nest = tiler->nester->nest;
    bool suits[AXES] = {[ROWS] = true, [PLANES] = true};
    FOR_EACH (Placed, placed, tiler->placed) {
        const Value *const *const indices = placed->read->operands;
        if (placed->tile)
            continue;
        suits[PLANES] &=
            !indices[ROWS]->varies_along[PLANES] && !indices[COLS]->varies_along[PLANES];
        suits[ROWS] &= is_axis(indices[ROWS], ROWS) && !indices[COLS]->varies_along[ROWS] &&
                       has_kind(without_variables(nest->program->arena, indices[COLS]), VALUE_READ);
    }
    const Dimension d = suits[PLANES] && nest->numbers[PLANES].count ? PLANES : ROWS;
    return suits[d] && nest->numbers[d].count == 1 ? (NestAxis *)nest->numbers[d].summands[0].axis
                                                   : NULL;
}

static bool are_within_limits(const Nest *nest)
{
    int windows = 0;
    bool are = nest->tiles.count <= MOST_NEST_TILES;
    FOR_EACH (NestTile, tile, nest->tiles) {
        are &= !(has_windows(tile) && (has_axes(tile, NEST_WHOLE) || is_reversed(tile)));
        FOR_EACH_AXIS (d) {
            windows += tile->has_window[d];
            are &= tile->reach[d].high - tile->reach[d].low <= WIDEST_WINDOW;
        }
    }
    return are && windows <= MOST_NEST_WINDOWS;
}

bool make_tiles(Nester *nester)
{
    Nest *const nest = nester->nest;
    Tiler tiler = {.nester = nester};
    FOR_EACH (NestRead, read, nester->reads)
        place_read(&tiler, read);
    FOR_EACH (const Target, target, nest->program->targets)
        add_target(nester, target);
    FOR_EACH (Placed, placed, tiler.placed) {
        FOR_EACH_AXIS (d)
            nest->gathers |= !placed->tile && placed->read->varies_along[d];
    }
    NestAxis *const axis = nest->has_serial_axis   ? NULL
                           : axis_of_windows(nest) ? axis_of_windows(nest)
                           : nest->gathers         ? axis_of_gathers(&tiler)
                                                   : NULL;
    if (axis) {
        axis->role = NEST_SERIAL;
        nest->has_serial_axis = true;
    }
    put_tiles_in(&tiler, nest->body);
    return are_within_limits(nest) && (nest->has_serial_axis || !nest->gathers);
}
