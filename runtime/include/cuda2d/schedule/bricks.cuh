// The schedule of a chain; see call/chains.h. No brick hangs over the end of the largest field: the
// last tile of an axis is moved back to end there, and so is the last brick of an only tile. Along
// an axis that wraps, several tiles go on around the ends instead.
#ifndef C2D_SCHEDULE_BRICKS_CUH
#define C2D_SCHEDULE_BRICKS_CUH

#include "cuda2d/block/rims.cuh"
#include "cuda2d/call/chains.h"
#include "cuda2d/launch/launch.cuh"

template <int Cells, bool Wraps = false> struct c2d_cells {
    static constexpr int count = Cells;
    static constexpr bool wraps = Wraps;
};

template <class Planes, class Rows, class Cols, class Room, int Fields, int Varying = 0>
struct c2d_bricks {
    static_assert(Cols::count % C2D_BRICK_UNIT == 0);
    using room = Room;

    static constexpr __host__ C2D_DEVICE int cells(int axis)
    {
        return axis == 0 ? Planes::count : axis == 1 ? Rows::count : Cols::count;
    }

    static constexpr __host__ C2D_DEVICE bool wraps(int axis)
    {
        return axis == 0 ? Planes::wraps : axis == 1 ? Rows::wraps : Cols::wraps;
    }

    c2d_tiling axes[3];
    c2d_divisor by_threads[3], by_tiles[3];
    int room_steps[2]; // from a thread to its neighbours along the planes and the rows
    int trips, lookahead;
    c2d_field_memory sources[Fields], targets[Fields];
    uint64_t varying[Varying ? Varying : 1][Varying ? C2D_MOST_TRIPS : 1];

    explicit c2d_bricks(const c2d_chain_pass &pass) : trips(pass.trips), lookahead(pass.lookahead)
    {
        for (int axis = 0; axis < 3; axis++) {
            axes[axis] = pass.axes[axis];
            by_threads[axis] = c2d_make_divisor(axes[axis].threads);
            by_tiles[axis] = c2d_make_divisor(axes[axis].tiles);
        }
        room_steps[1] = axes[2].threads * Room::bytes;
        room_steps[0] = axes[1].threads * room_steps[1];
        memcpy(sources, pass.sources, sizeof sources);
        memcpy(targets, pass.targets, sizeof targets);
        memcpy(varying, pass.varying, sizeof varying);
    }

    // Gives a varying param its value in that trip of the pass.
    template <class T> C2D_DEVICE void update(T &param, int number, int trip) const
    {
        const uint64_t bits = varying[number][trip];
        memcpy(&param, &bits, sizeof param);
    }
};

template <class Bricks> struct c2d_own_brick : c2d_rim_exchange<Bricks> {
    C2D_DEVICE explicit c2d_own_brick(const Bricks &own_schedule, int block = (int)blockIdx.x)
        : c2d_rim_exchange<Bricks>(own_schedule)
    {
        int thread = (int)threadIdx.x;
        C2D_UNROLL
        for (int axis = 2; axis >= 0; axis--) {
            const c2d_tiling &tiling = schedule.axes[axis];
            places[axis] = split_off(thread, schedule.by_threads[axis], axis);
            tiles[axis] = split_off(block, schedule.by_tiles[axis], axis);
            const int place = places[axis], last = tiling.threads - 1;
            const int overlap = tiling.threads * Bricks::cells(axis) - tile_extent(axis);
            C2D_UNROLL
            for (int is_high = 0; is_high < 2; is_high++) {
                this->is_end[axis][is_high] = place == (is_high ? last : 0);
                if (place == last - is_high && Bricks::cells(axis) > 1)
                    this->overlaps |= (uint32_t)overlap << this->shift_for(axis, is_high);
            }
        }
    }

    template <class Visit> C2D_DEVICE void for_each_cell(const Visit &visit) const
    {
        constexpr int rows = Bricks::cells(1), cols = Bricks::cells(2);
        C2D_UNROLL
        for (int nth = 0; nth < Bricks::cells(0) * rows * cols; nth++)
            visit(c2d_cell{nth / cols / rows, nth / cols % rows, nth % cols});
    }

    C2D_DEVICE int64_t plane(c2d_cell at) const { return (uint32_t)index(0, own(0, at)); }
    C2D_DEVICE int64_t i(c2d_cell at) const { return (uint32_t)index(1, own(1, at)); }
    C2D_DEVICE int64_t j(c2d_cell at) const { return (uint32_t)index(2, own(2, at)); }

    template <class Field> C2D_DEVICE void load(Field &field, const c2d_field_memory &memory) const
    {
        using T = typename Field::scalar;
        const char *const first_row =
            memory.data + own(0, {}) * memory.steps[0] + own(1, {}) * memory.steps[1];
        const auto address = [&](c2d_cell line, int j, int64_t step) {
            return first_row + offset_in<Field, 0>(line) * memory.steps[0] +
                   offset_in<Field, 1>(line) * memory.steps[1] + index_in<Field, 2>(j) * step;
        };
        if (takes_units<Field>(memory)) {
            for_each_cell([&](c2d_cell at) {
                if (at.col % C2D_BRICK_UNIT)
                    return;
                const auto unit = c2d_read_aligned<C2D_BRICK_UNIT * cell_bytes<Field>>(
                    address(at, own(2, at), cell_bytes<Field>));
                C2D_UNROLL
                for (int k = 0; k < C2D_BRICK_UNIT * Field::channels; k++)
                    field({at.plane, at.row, at.col + k / Field::channels}, k % Field::channels) =
                        unit.template get<T>(k);
            });
            return;
        }
        for_each_staged<Field>([&](T *staged, c2d_cell line, int j, int channel) {
            c2d_start_scalar_copy(staged, (const T *)address(line, j, memory.steps[2]) + channel);
        });
        c2d_await_tiles();
        for_own_staged(field, [](auto &held, T staged) { held = staged; });
        __syncthreads();
    }

    // Asks for the brick of a block that starts soon, so that memory is busy while
    // this one computes.
    template <class Field>
    C2D_DEVICE void prefetch(const Field &, const c2d_field_memory &memory) const
    {
        if (!schedule.lookahead || blockIdx.x + (unsigned)schedule.lookahead >= gridDim.x)
            return;
        const c2d_own_brick later(schedule, (int)blockIdx.x + schedule.lookahead);
        const char *const first =
            memory.data + later.template index_in<Field, 2>(later.own(2, {})) * memory.steps[2];
        for_each_cell([&](c2d_cell at) {
            if (at.col == 0)
                c2d_prefetch(first +
                             later.template index_in<Field, 0>(later.own(0, at)) * memory.steps[0] +
                             later.template index_in<Field, 1>(later.own(1, at)) * memory.steps[1]);
        });
    }

    template <class Field> C2D_DEVICE void store(Field &field, const c2d_field_memory &memory) const
    {
        using T = typename Field::scalar;
        const uint32_t planes = stored_cells<Field, 0>(own(0, {})),
                       rows = stored_cells<Field, 1>(own(1, {}));
        char *const first_row =
            memory.data + own(0, {}) * memory.steps[0] + own(1, {}) * memory.steps[1];
        const auto stores = [&](c2d_cell at) { return planes >> at.plane & rows >> at.row & 1; };
        const auto offset = [&](c2d_cell at) {
            return at.plane * memory.steps[0] + at.row * memory.steps[1];
        };
        // The rooms may still be read, and so may a field that is stored in place.
        __syncthreads();
        if (takes_units<Field>(memory)) {
            const uint32_t cols = stored_cells<Field, 2>(own(2, {}));
            char *const first = first_row + own(2, {}) * (int64_t)cell_bytes<Field>;
            for_each_cell([&](c2d_cell at) {
                if (at.col % C2D_BRICK_UNIT)
                    return;
                c2d_bytes<C2D_BRICK_UNIT * cell_bytes<Field>> unit;
                C2D_UNROLL
                for (int k = 0; k < C2D_BRICK_UNIT * Field::channels; k++)
                    unit.put(k, (T)field({at.plane, at.row, at.col + k / Field::channels},
                                         k % Field::channels));
                if (stores(at) & cols >> at.col)
                    c2d_write_aligned(first + offset(at) + at.col * cell_bytes<Field>, unit);
            });
            return;
        }
        for_own_staged(field, [](auto held, T &staged) { staged = (T)held; });
        __syncthreads();
        for_each_staged<Field>([&](T *staged, c2d_cell line, int j, int channel) {
            if (stores(line) & stored_cells<Field, 2>(j))
                ((T *)(first_row + j * memory.steps[2] + offset(line)))[channel] = *staged;
        });
    }

private:
    using c2d_rim_exchange<Bricks>::schedule;
    int places[3], tiles[3]; // of the thread in its tile, and of that among the others

    template <class Field>
    static constexpr int cell_bytes = Field::channels *(int)sizeof(typename Field::scalar);

    static C2D_DEVICE int split_off(int &number, const c2d_divisor &divisor, int axis)
    {
        const int whole = number;
        number = axis ? c2d_divide(whole, divisor) : 0;
        return whole - number * (int)divisor.value;
    }

    // ---- Positions, which run on beyond the ends of an axis that wraps ----

    C2D_DEVICE int tile_extent(int axis) const
    {
        return c2d_min_i32(schedule.axes[axis].threads * Bricks::cells(axis),
                           schedule.axes[axis].size);
    }

    C2D_DEVICE int tile_start(int axis) const
    {
        const c2d_tiling &tiling = schedule.axes[axis];
        return Bricks::wraps(axis)
                   ? tiles[axis] * tiling.stride - tiling.halo
                   : c2d_min_i32(tiles[axis] * tiling.stride, tiling.size - tile_extent(axis));
    }

    C2D_DEVICE int brick_start(int axis, int place) const
    {
        return tile_start(axis) +
               c2d_min_i32(place * Bricks::cells(axis), tile_extent(axis) - Bricks::cells(axis));
    }

    C2D_DEVICE int own(int axis, c2d_cell at) const
    {
        return brick_start(axis, places[axis]) + at.along(axis);
    }

    C2D_DEVICE int index(int axis, int position) const
    {
        const int size = schedule.axes[axis].size;
        return !Bricks::wraps(axis) ? position
               : position < 0       ? position + size
               : position >= size   ? position - size
                                    : position;
    }

    template <class Field, int Axis> C2D_DEVICE int index_in(int position) const
    {
        constexpr int shortfall = Field::template rim<Axis>::shortfall;
        return shortfall ? c2d_min_i32(position, schedule.axes[Axis].size - shortfall - 1)
                         : index(Axis, position);
    }

    // From the brick's first position to the cell's index, which is most often a constant.
    template <class Field, int Axis> C2D_DEVICE int offset_in(c2d_cell at) const
    {
        return Bricks::wraps(Axis) || Field::template rim<Axis>::shortfall
                   ? index_in<Field, Axis>(own(Axis, at)) - own(Axis, {})
                   : at.along(Axis);
    }

    // A bit for each of a brick's cells from `position` on, which is set if this tile stores it.
    template <class Field, int Axis> C2D_DEVICE uint32_t stored_cells(int position) const
    {
        const c2d_tiling &tiling = schedule.axes[Axis];
        const int start = tiles[Axis] * tiling.stride + (Bricks::wraps(Axis) ? 0 : tiling.halo);
        const int size = tiling.size - Field::template rim<Axis>::shortfall;
        const int end =
            tiles[Axis] == tiling.tiles - 1 ? size : c2d_min_i32(start + tiling.stride, size);
        const auto cells_before = [&](int limit) {
            return (1U << c2d_clamp_i32(limit - position, 0, Bricks::cells(Axis))) - 1;
        };
        return cells_before(end) & ~cells_before(tiles[Axis] ? start : 0);
    }

    // ---- Memory that is not aligned goes through shared memory, with lanes along its rows ----

    template <class Field> C2D_DEVICE bool takes_units(const c2d_field_memory &memory) const
    {
        constexpr int shortfall = Field::template rim<2>::shortfall;
        const int size = schedule.axes[2].size, start = tile_start(2);
        return memory.is_aligned && ((size % C2D_BRICK_UNIT == 0 && !shortfall) ||
                                     (start >= 0 && start + tile_extent(2) < size - shortfall));
    }

    template <class Field> static C2D_DEVICE auto *staged_at(int thread, c2d_cell at)
    {
        constexpr int lines = Bricks::cells(0) * Bricks::cells(1);
        constexpr int bytes = lines * Bricks::cells(2) * cell_bytes<Field> + Field::scalar_bytes;
        static_assert(bytes <= Bricks::room::bytes);
        const int cell = (at.plane * Bricks::cells(1) + at.row) + at.col * lines;
        return (typename Field::scalar *)c2d_shared_at(c2d_start_of_shared() + thread * bytes +
                                                       cell * cell_bytes<Field>);
    }

    template <class Field, class Move>
    C2D_DEVICE void for_own_staged(Field &field, const Move &move) const
    {
        auto *const first = staged_at<Field>((int)threadIdx.x, {});
        for_each_cell([&](c2d_cell at) {
            const int cell = (at.col * Bricks::cells(0) + at.plane) * Bricks::cells(1) + at.row;
            C2D_UNROLL
            for (int channel = 0; channel < Field::channels; channel++)
                move(field(at, channel), first[cell * Field::channels + channel]);
        });
    }

    // The threads that lie side by side go through the scalars of all their bricks.
    template <class Field, class Move> C2D_DEVICE void for_each_staged(const Move &move) const
    {
        constexpr int scalars = Bricks::cells(2) * Field::channels;
        const int threads = schedule.axes[2].threads;
        C2D_DO_NOT_UNROLL
        for (int scalar = places[2]; scalar < threads * scalars; scalar += threads) {
            const int place = scalar / scalars, col = scalar % scalars / Field::channels;
            const int channel = scalar % Field::channels;
            auto *const first =
                staged_at<Field>((int)threadIdx.x - places[2] + place, {0, 0, col}) + channel;
            C2D_UNROLL
            for (int line = 0; line < Bricks::cells(0) * Bricks::cells(1); line++) {
                const c2d_cell at = {line / Bricks::cells(1), line % Bricks::cells(1), 0};
                move(first + line * Field::channels, at, brick_start(2, place) + col, channel);
            }
        }
    }
};

template <class Bricks, class Args>
static void c2d_launch_chain(c2d_call *call, const c2d_chain_pass &pass, const Args &args,
                             c2d_kernel<Bricks, Args> kernel)
{
    c2d_blocks blocks = {1, 1};
    for (const c2d_tiling &tiling : pass.axes)
        blocks.count *= tiling.tiles, blocks.threads *= tiling.threads;
    blocks.shared_bytes = blocks.threads * Bricks::room::bytes;
    c2d_launch_blocks(call, kernel, blocks, Bricks(pass), args);
}

#endif
