// For short rows that adjoin, where packs within a row would mostly be partial. The array is cut as
// one long row, so a pack may go on into the next rows, and each element has an i and j of its own.
#ifndef C2D_SCHEDULE_FLAT_CUH
#define C2D_SCHEDULE_FLAT_CUH

#include "cuda2d/schedule/packs.cuh"

template <int Packs, int Width> struct c2d_flat_place : c2d_place<Packs, Width> {
    static constexpr int size = Packs * Width;
    unsigned rows[size], cols[size]; // within the array, for the overhang too

    C2D_DEVICE int64_t i(int e) const { return rows[e]; }
    C2D_DEVICE int64_t j(int e) const { return cols[e]; }

    template <class T, int Channels, class Offset>
    C2D_DEVICE auto load_singly(const c2d_view &view, const Offset &offset) const
    {
        c2d_repeated<T, Channels, size, 1> inputs;
        C2D_UNROLL
        for (int k = 0; k < size * Channels; k++)
            inputs.values[k / Channels].channels[k % Channels] =
                ((const T *)(view.data + offset(k / Channels)))[k % Channels];
        return inputs;
    }

    template <class T, int Channels, class Offset>
    C2D_DEVICE auto load_per_row(const c2d_view &view, const Offset &offset) const
    {
        return load_singly<T, Channels>(view, [&](int e) { return offset(i(e), 0); });
    }
};

template <class T, int Channels = 1, int Packs, int Width, class Offset>
C2D_DEVICE auto c2d_load_per_column(const c2d_flat_place<Packs, Width> &at, const c2d_view &view,
                                    const Offset &offset)
{
    return at.template load_singly<T, Channels>(view, [&](int e) { return offset(0, at.j(e)); });
}

template <int Packs, int Width> struct c2d_flat : c2d_packs<Packs, Width> {
    c2d_divisor cols;
    int64_t rows;

    static c2d_shape as_one_row(c2d_shape shape)
    {
        shape.cols *= shape.rows;
        shape.rows = 1;
        return shape;
    }

    explicit c2d_flat(const c2d_shape &shape)
        : c2d_packs<Packs, Width>(as_one_row(shape)), cols(c2d_make_divisor(shape.cols)),
          rows(shape.rows)
    {
    }
    bool suits() const { return this->grid.is_small && cols.value % Width != 0; }

    C2D_DEVICE c2d_flat_place<Packs, Width> place(int64_t tile) const
    {
        c2d_flat_place<Packs, Width> at = {this->place_in((int32_t)tile), {}, {}};
        const int length = (int)cols.value;
        C2D_UNROLL
        for (int p = 0; p < Packs; p++) {
            // The first pack may start before the array, but by less than `Width` rows.
            const int start = (int)at.spots[p].j + Width * length;
            unsigned row = (unsigned)c2d_divide(start, cols);
            unsigned col = (unsigned)start - row * (unsigned)length;
            row -= Width;
            C2D_UNROLL
            for (int e = p * Width; e < (p + 1) * Width; e++) {
                at.rows[e] = row < (unsigned)rows - 1 ? row : (unsigned)rows - 1;
                at.cols[e] = col;
                if (++col == (unsigned)length)
                    col = 0, row++;
            }
        }
        return at;
    }
};

template <int Packs, int Width> struct c2d_occasion<c2d_flat<Packs, Width>> {
    static bool is(const c2d_shape &shape) { return shape.has_short_dense_rows; }
};

#endif
