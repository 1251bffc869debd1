// The schedule for jagged arrays. The packed values, not the rows, are cut into equal parts, one
// for each warp, so the work is even whatever the row lengths. The warp then marks in shared
// memory where rows start in its part, and each element finds the last mark before it.
#ifndef C2D_JAGGED_CUH
#define C2D_JAGGED_CUH

#include "schedules.cuh"

constexpr unsigned c2d_whole_warp = 0xffffffff;

template <int Packs, int Width> struct c2d_jagged_place : c2d_place<Packs, Width> {
    static constexpr int warp_values = C2D_WARP * Packs * Width;

    struct marks {
        int64_t first_j;                   // of the warp's first value
        unsigned starts[Packs * C2D_WARP]; // for each pack, a bit for each row that starts in it
        uint16_t row_at[warp_values];      // at those starts and at 0: the row, from `first_listed`
    };

    c2d_row_index index;
    int64_t origin; // the warp's first value, below 0 in a lead-in
    int64_t first_listed, last_listed;
    const marks *marked;
    unsigned starts[Packs];
    int first_mark[Packs]; // where the row of the pack's first element is marked
    int64_t first_j[Packs];

    // Comes after the values' loads, which are then in flight while the offsets arrive.
    C2D_DEVICE void find_rows()
    {
        __shared__ marks marks_of_warp[C2D_THREADS / C2D_WARP];
        marks &mine = marks_of_warp[threadIdx.x / C2D_WARP];
        const int lane = (int)(threadIdx.x % C2D_WARP);
        mark_rows(mine, lane);
        marked = &mine;

        int carried = 0; // the last mark in the warp's earlier packs
        C2D_UNROLL
        for (int p = 0; p < Packs; p++) {
            starts[p] = mine.starts[p * C2D_WARP + lane];
            const int last_mark = slot(p) + 31 - __clz((int)starts[p]);
            const unsigned lanes = __ballot_sync(c2d_whole_warp, starts[p] != 0);
            const unsigned earlier = lanes & ((1u << lane) - 1);
            const int nearest = __shfl_sync(c2d_whole_warp, last_mark, 31 - __clz((int)earlier));
            first_mark[p] = starts[p] & 1 ? slot(p) : earlier ? nearest : carried;
            first_j[p] = slot(p) - first_mark[p] + (first_mark[p] == 0 ? mine.first_j : 0);
            if (p + 1 < Packs) {
                const int latest = __shfl_sync(c2d_whole_warp, last_mark, 31 - __clz((int)lanes));
                carried = lanes ? latest : carried;
            }
        }
    }

    C2D_DEVICE int64_t i(int e) const
    {
        int mark = first_mark[e / Width];
        C2D_UNROLL
        for (int k = 1; k < Width; k++)
            if (k <= e % Width && starts[e / Width] >> k & 1)
                mark = slot(e / Width) + k;
        return row_marked_at(mark);
    }

    C2D_DEVICE int64_t j(int e) const
    {
        int64_t pack_j = first_j[e / Width];
        C2D_UNROLL
        for (int k = 1; k < Width; k++)
            if (k <= e % Width && starts[e / Width] >> k & 1)
                pack_j = -k;
        return pack_j + e % Width;
    }

    template <class T, int Channels = 1> C2D_DEVICE auto load_per_row(const c2d_view &view) const
    {
        c2d_repeated<T, Channels, Packs * Width, 1> inputs;
        C2D_UNROLL
        for (int e = 0; e < Packs * Width; e++) {
            const int p = e / Width, k = e % Width;
            if (k == 0 || starts[p] >> k & 1)
                inputs.values[e] = c2d_first_in_row<T, Channels>(
                    view, row_marked_at(k == 0 ? first_mark[p] : slot(p) + k));
            else
                inputs.values[e] = inputs.values[e - 1];
        }
        return inputs;
    }

    // Where this thread's pack `p` starts among the warp's values.
    static C2D_DEVICE int slot(int p) { return (p * C2D_WARP + (int)(threadIdx.x % C2D_WARP)) * Width; }

    C2D_DEVICE int64_t row_marked_at(int mark) const
    {
        const int64_t listed = first_listed + marked->row_at[mark];
        return index.rows ? index.rows[listed] : listed;
    }

    C2D_DEVICE void mark_rows(marks &mine, int lane) const
    {
        __syncwarp(); // an earlier tile's marks may still be in use
        C2D_UNROLL
        for (int p = 0; p < Packs; p++)
            mine.starts[p * C2D_WARP + lane] = 0;
        __syncwarp();

        // A warp past the end takes the last row as its own, so that it has one to read from.
        const int64_t first_value = c2d_clamp_i64(origin, 0, index.total - 1);
        const int count = (int)(last_listed - first_listed) + 1;
        constexpr int batch = 3;
        for (int base = lane; base < count; base += batch * C2D_WARP) {
            int64_t begin[batch] = {}, end[batch] = {};
            C2D_UNROLL
            for (int b = 0; b < batch; b++) {
                if (base + b * C2D_WARP < count) {
                    begin[b] = index.starts[first_listed + base + b * C2D_WARP];
                    end[b] = index.starts[first_listed + base + b * C2D_WARP + 1];
                }
            }
            C2D_UNROLL
            for (int b = 0; b < batch; b++) {
                if (begin[b] == end[b] || end[b] <= first_value || begin[b] >= origin + warp_values)
                    continue;
                const int mark = begin[b] <= first_value ? 0 : (int)(begin[b] - origin);
                mine.row_at[mark] = (uint16_t)(base + b * C2D_WARP);
                if (mark == 0)
                    mine.first_j = origin - begin[b];
                else
                    atomicOr(&mine.starts[mark / Width], 1u << mark % Width);
            }
        }
        __syncwarp();
    }
};

template <int Packs, int Width> struct c2d_jagged {
    using place_type = c2d_jagged_place<Packs, Width>;
    c2d_row_index index;

    c2d_jagged(const c2d_call *call, int stage) : index(c2d_plan_row_index(call, stage, Width)) {}
    int64_t tiles() const
    {
        const int64_t values = index.total + index.lead_in.first;
        return index.total ? c2d_ceil_div(values, C2D_THREADS * Packs * Width) : 0;
    }

    C2D_DEVICE place_type place(int64_t tile) const
    {
        place_type at;
        const int64_t warp = tile * (C2D_THREADS / C2D_WARP) + threadIdx.x / C2D_WARP;
        at.index = index;
        at.origin = warp * at.warp_values - index.lead_in.first;
        const uint64_t first = (uint64_t)c2d_clamp_i64(at.origin, 0, index.total - 1);
        const uint64_t end = (uint64_t)c2d_min_i64(at.origin + at.warp_values, index.total);
        at.first_listed = index.covering[first / C2D_INDEX_STEP];
        at.last_listed = index.covering[(end + C2D_INDEX_STEP - 1) / C2D_INDEX_STEP];
        C2D_UNROLL
        for (int p = 0; p < Packs; p++)
            at.spots[p] = c2d_spot_at<Width>(0, at.origin + at.slot(p), index.total, index.total);
        return at;
    }
};

#endif
