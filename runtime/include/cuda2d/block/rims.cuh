// How a block's threads fill the rims of their bricks. Each has a room in shared memory, into which
// its neighbours write their outer layers. If a room has two halves, those take turns, which
// spares a barrier.
//
// A thread at the end of a tile fills that rim by the border's rule. This is right at the end of an
// array. Elsewhere it spoils only cells that another tile stores.
#ifndef C2D_BLOCK_RIMS_CUH
#define C2D_BLOCK_RIMS_CUH

#include "cuda2d/thread/field.cuh"
#include "cuda2d/thread/shared.cuh"

template <int Bytes, int Halves> struct c2d_room_of {
    static_assert(Bytes % 32 == 16, "or lanes would meet in the banks");
    static constexpr int bytes = Bytes, used_bytes = (Bytes - 16) / Halves;
    static constexpr bool has_halves = Halves == 2;
};

// A field, with the number that its borders may have.
template <class Field> struct c2d_bordered {
    Field &field;
    typename Field::scalar outside = 0;
};

template <class Field>
C2D_DEVICE c2d_bordered<Field> c2d_rim_of(Field &field, typename Field::scalar outside = 0)
{
    return {field, outside};
}

template <class Bricks> struct c2d_rim_exchange {
    using Room = typename Bricks::room;

    const Bricks &schedule;
    int room, turn = Room::has_halves ? Room::used_bytes : 0;
    // These go by axis, and toward its low end and its high one. An axis's last brick may have been
    // moved back, and then overlaps the one before it. That takes 4 bits.
    bool is_end[3][2];
    uint32_t overlaps = 0;

    C2D_DEVICE explicit c2d_rim_exchange(const Bricks &own_schedule)
        : schedule(own_schedule), room(c2d_start_of_shared() + (int)threadIdx.x * Room::bytes)
    {
    }

    static C2D_DEVICE int shift_for(int axis, bool is_high) { return 8 * axis + 4 * is_high; }

    template <class... Fields> C2D_DEVICE void exchange(c2d_bordered<Fields>... all)
    {
        ((fill_shortfall<2>(all), fill_shortfall<1>(all), fill_shortfall<0>(all)), ...);
        if constexpr ((Fields::has_corners || ...))
            along<2>(all...), along<1>(all...), along<0>(all...);
        else
            along<2, 1, 0>(all...);
    }

private:
    template <class Field, int... Axes>
    static constexpr int bytes_of = (Field::template rim_bytes<Axes> + ...);

    template <int... Axes, class... Fields> C2D_DEVICE void along(c2d_bordered<Fields>... all)
    {
        if constexpr (constexpr int bytes = (bytes_of<Fields, Axes...> + ...); bytes > 0) {
            static_assert(bytes <= Room::used_bytes);
            if constexpr (!Room::has_halves)
                __syncthreads();
            int written = 0, read = 0;
            (post<false, Axes...>(all, written), ...);
            if (__builtin_expect(overlaps != 0, false)) {
                int mended = 0;
                (post<true, Axes...>(all, mended), ...);
            }
            __syncthreads();
            (collect<Axes...>(all.field, read), ...);
            room += turn, turn = -turn;
        }
    }

    template <int Axis, bool IsHigh> C2D_DEVICE int to_neighbours_room() const
    {
        const int step = Axis == 2 ? Room::bytes : schedule.room_steps[Axis];
        const int up = Bricks::wraps(Axis) && is_end[Axis][IsHigh]
                           ? (1 - schedule.axes[Axis].threads) * step
                           : step;
        return IsHigh ? up : -up;
    }

    // The layer that lies so deep in the brick, from the low end or the high one.
    template <int Axis, bool IsHigh, class Field>
    static C2D_DEVICE auto layer_in(Field &field, int depth)
    {
        return field.template layer_at<Axis>(IsHigh ? Bricks::cells(Axis) - 1 - depth : depth);
    }

    // The one that the border has in its place, if `depth` is outside the field.
    template <int Axis, bool IsHigh, class Field>
    static C2D_DEVICE auto border_layer(c2d_bordered<Field> own, int depth)
    {
        using Rim = typename Field::template rim<Axis>;
        constexpr int edge = IsHigh ? Rim::shortfall : 0;
        if constexpr (Rim::border == C2D_BORDER_NUMBER)
            return own.field.template layer_of<Axis>(own.outside);
        else
            return layer_in<Axis, IsHigh>(own.field, edge + Rim::mirrored(edge - 1 - depth));
    }

    template <int Axis, class Field> C2D_DEVICE void fill_shortfall(c2d_bordered<Field> own) const
    {
        if constexpr (constexpr int count = Field::template rim<Axis>::shortfall; count > 0) {
            C2D_UNROLL
            for (int depth = 0; depth < count; depth++)
                if (is_end[Axis][1])
                    own.field.template set_layer<Axis>(Bricks::cells(Axis) - 1 - depth,
                                                       border_layer<Axis, true>(own, depth));
        }
    }

    // At `place` in a room, a field has the layers of its low rim, and then those of its high one.
    // Each rim starts with the layer next to the brick.
    template <bool MendsOverlap, int Axis, bool IsHigh, class Field>
    C2D_DEVICE void post_toward(c2d_bordered<Field> own, int place) const
    {
        using Rim = typename Field::template rim<Axis>;
        constexpr int bytes = Field::template layer_bytes<Axis>;
        constexpr int given = IsHigh ? Rim::low : Rim::high, needed = IsHigh ? Rim::high : Rim::low;
        const bool has_border = Rim::border != C2D_BORDER_WRAP && is_end[Axis][IsHigh];
        const int mine = place + (IsHigh ? Rim::low * bytes : 0);
        const int theirs =
            to_neighbours_room<Axis, IsHigh>() + place + (IsHigh ? 0 : Rim::low * bytes);
        const auto write = [&](int rim, int k, const auto &layer) {
            char *const address = c2d_shared_at(room + rim + k * bytes);
            // Vectors would tie every layer's registers together, and cost each trip their moves.
            if constexpr (MendsOverlap) {
                C2D_UNROLL
                for (int word = 0; word < layer.word_count; word++)
                    ((volatile uint32_t *)address)[word] = layer.words[word];
            } else {
                c2d_write_aligned(address, layer);
            }
        };
        c2d_for_constants<(given > needed ? given : needed)>([&](auto depth) {
            constexpr int k = decltype(depth)::value;
            if constexpr (MendsOverlap && k < given) {
                c2d_for_constants<Bricks::cells(Axis) - given>([&](auto less) {
                    if (decltype(less)::value + 1 ==
                        (int)(overlaps >> shift_for(Axis, IsHigh) & 15))
                        write(theirs, k,
                              layer_in<Axis, IsHigh>(own.field, decltype(less)::value + 1 + k));
                });
            } else if constexpr (MendsOverlap) {
                return;
                // NOLINTNEXTLINE(misc-redundant-expression): the two depths are often equal
            } else if constexpr (k < given && k < needed && Rim::border != C2D_BORDER_NUMBER &&
                                 Rim::mirrored(k) == k &&
                                 !Rim::shortfall) { // one layer serves either way
                write(has_border ? mine : theirs, k, layer_in<Axis, IsHigh>(own.field, k));
            } else {
                if (k < given && !has_border)
                    write(theirs, k, layer_in<Axis, IsHigh>(own.field, k));
                if (k < needed && has_border)
                    write(mine, k, border_layer<Axis, IsHigh>(own, -1 - k));
            }
        });
    }

    template <bool MendsOverlap, int... Axes, class Field>
    C2D_DEVICE void post(c2d_bordered<Field> own, int &place) const
    {
        ((post_toward<MendsOverlap, Axes, false>(own, place),
          post_toward<MendsOverlap, Axes, true>(own, place),
          place += Field::template rim_bytes<Axes>),
         ...);
    }

    template <int Axis, class Field> C2D_DEVICE void collect_rims(Field &field, int &place) const
    {
        using Rim = typename Field::template rim<Axis>;
        constexpr int bytes = Field::template layer_bytes<Axis>;
        C2D_UNROLL
        for (int k = 0; k < Rim::low + Rim::high; k++, place += bytes)
            field.template set_layer<Axis>(k < Rim::low ? -1 - k
                                                        : Bricks::cells(Axis) + k - Rim::low,
                                           c2d_read_aligned<bytes>(c2d_shared_at(room + place)));
    }

    template <int... Axes, class Field> C2D_DEVICE void collect(Field &field, int &place) const
    {
        (collect_rims<Axes>(field, place), ...);
    }
};

#endif
