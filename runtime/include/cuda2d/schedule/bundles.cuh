// Row reductions of a jagged array's short rows. A block takes a bundle of whole rows, moves its
// values through shared memory in wide accesses, and gives each row a few lanes, or a whole warp
// if it is much longer than the bundle's others.
#ifndef C2D_BUNDLES_CUH
#define C2D_BUNDLES_CUH

#include "cuda2d/schedule/rows.cuh"
#include "cuda2d/thread/shared.cuh"

enum { C2D_BUNDLE_THREADS = 128 };

// The `end` of a buffer that is only read, where running past a row costs less than testing for it.
constexpr intptr_t c2d_may_overread = -1;

// A few elements of a row, `stride` apart. Its views have been moved so that the bundle's first
// value is at 0.
template <int Size, bool MayOverread> struct c2d_place_in_bundle : c2d_place<Size, 1> {
    using c2d_place<Size, 1>::size, c2d_place<Size, 1>::has;
    int index, stride;

    template <class T, int Channels, class Offset>
    C2D_DEVICE auto load(const c2d_view &view, const Offset &offset) const
    {
        const T *const first = (const T *)(view.data + c2d_offset_of(offset, 0, index));
        c2d_repeated<T, Channels, size, 1> inputs = {};
        C2D_UNROLL
        for (int k = 0; k < size * Channels; k++)
            if ((MayOverread && view.end == c2d_may_overread) || has(k / Channels))
                inputs.values[k / Channels].channels[k % Channels] =
                    first[k / Channels * stride * Channels + k % Channels];
        return inputs;
    }

    template <class T, int Channels, class Offset>
    C2D_DEVICE void store(const c2d_view &view, const Offset &offset,
                          const c2d_outputs<T, Channels, size> &results) const
    {
        T *const first = (T *)(view.data + c2d_offset_of(offset, 0, index));
        C2D_UNROLL
        for (int k = 0; k < size * Channels; k++)
            if (has(k / Channels))
                first[k / Channels * stride * Channels + k % Channels] = results.values[k];
    }
};

using c2d_bundle_place = c2d_place_in_bundle<4, true>;
// A scan's elements are consecutive. An odd number keeps a team's threads in different banks.
using c2d_bundle_scan_place = c2d_place_in_bundle<5, false>;

// Shared memory for one array's part of a bundle, with room to match its alignment in memory
// and for a place that runs past the end.
template <class T, int Channels = 1> struct c2d_bundle_buffer {
    static constexpr int element_bytes = Channels * sizeof(T);
    uint4 units[(C2D_BUNDLE_VALUES + C2D_WARP * c2d_bundle_place::size) * element_bytes / 16 + 1];
};

struct c2d_bundle_team : c2d_team_row {
    c2d_bundle bundle;
    const uint16_t *starts; // the low bits of those of the bundle's rows
    int start;              // of the current row
    int usual_lanes;
    int round;        // the first row that this warp took last
    unsigned put_off; // lanes whose row was too long for `usual_lanes`

    // Gives this thread its next row, which has length 0 and no leader if there are too few.
    C2D_DEVICE bool next()
    {
        const int shift = 31 - __clz(usual_lanes);
        const int warp_lane = (int)(threadIdx.x % C2D_WARP);
        int r;
        if (put_off) {
            r = round + ((__ffs((int)put_off) - 1) >> shift);
            put_off &= put_off - 1;
            lanes = C2D_WARP;
        } else {
            round += C2D_BUNDLE_THREADS >> shift;
            if (round >= bundle.rows)
                return false;
            r = round + (warp_lane >> shift);
            lanes = usual_lanes;
        }
        bool is_mine = r < bundle.rows;
        r = is_mine ? r : 0;
        lane = warp_lane & (lanes - 1);
        start = (uint16_t)(starts[r] - (uint16_t)bundle.first_value);
        const int values = (uint16_t)(starts[r + 1] - starts[r]);
        if (lanes < C2D_WARP) {
            const bool is_long =
                is_mine && values > 16 * lanes && values * bundle.rows > 3 * bundle.values;
            put_off = __ballot_sync(c2d_whole_warp, is_long && lane == 0);
            is_mine = is_mine && !is_long;
        }
        row = bundle.first_row + r;
        length = is_mine ? values : 0;
        leads = is_mine && lane == 0;
        return true;
    }

    C2D_DEVICE int steps(int) const
    {
        const int at_once = lanes * c2d_bundle_place::size;
        return ((int)length + at_once - 1) >> (31 - __clz(at_once));
    }

    template <class Place> C2D_DEVICE Place place_from(int first, int stride) const
    {
        Place at;
        at.index = start + first;
        at.stride = stride;
        C2D_UNROLL
        for (int p = 0; p < at.packs; p++) {
            const int j = first + p * stride;
            at.spots[p] = {row, j, j, 0, j < (int)length, 0};
        }
        return at;
    }

    C2D_DEVICE c2d_bundle_place place(int step) const
    {
        return place_from<c2d_bundle_place>(step * c2d_bundle_place::size * lanes + lane, lanes);
    }

    template <class Reducer> C2D_DEVICE auto finish(int, int, Reducer reducer) const
    {
        c2d_merge_in_warp(reducer, lanes);
        return reducer.result(length);
    }

    C2D_DEVICE bool stops_after(int) const { return false; }

    // ---- Scans, in which a warp's teams must take the same steps if they shuffle ----

    C2D_DEVICE int scan_steps(int) const
    {
        c2d_max<int32_t> longest = {(int)length};
        for (int bit = lanes; bit < C2D_WARP && lanes > 1; bit *= 2)
            longest.merge(c2d_exchange(longest, bit));
        constexpr int size = c2d_bundle_scan_place::size;
        return (((longest.best + lanes - 1) >> (31 - __clz(lanes))) + size - 1) / size;
    }

    C2D_DEVICE c2d_bundle_scan_place scan_place(int step) const
    {
        return place_from<c2d_bundle_scan_place>(
            (step * lanes + lane) * c2d_bundle_scan_place::size, 1);
    }

    template <class Reducer> C2D_DEVICE Reducer start_scan(int, int) const
    {
        return Reducer::none();
    }

    template <class Reducer, class Terms>
    C2D_DEVICE auto scan(Reducer &so_far, const c2d_bundle_scan_place &at, const Terms &terms) const
    {
        return c2d_scan_runs<1>(so_far, at, terms, [&](const auto &total) {
            return c2d_scan_in_warp(total, 1, lanes);
        });
    }

    template <class Reducer> C2D_DEVICE void end_scan(int, int, Reducer) const {}

    // ---- The block's work before and after its rows ----

    // For an array that is used where it is.
    template <class T, int Channels = 1> C2D_DEVICE c2d_view in_memory(c2d_view view) const
    {
        view.data += bundle.first_value * (int64_t)(Channels * sizeof(T));
        return view;
    }

    template <class Buffer>
    C2D_DEVICE c2d_view in_buffer(c2d_view view, Buffer &buffer, bool is_written) const
    {
        view.end = is_written ? 0 : c2d_may_overread;
        view.data = c2d_shared_address_in_a_register((char *)buffer.units + skew<Buffer>(view));
        return view;
    }

    // The values have arrived after share_starts.
    template <bool ThroughCache = true, class T, int Channels>
    C2D_DEVICE void fill(c2d_bundle_buffer<T, Channels> &buffer, const c2d_view &view) const
    {
        using Buffer = c2d_bundle_buffer<T, Channels>;
        const int bytes = skew<Buffer>(view) + bundle.values * Buffer::element_bytes;
        const int64_t origin = bundle.first_value * Buffer::element_bytes - skew<Buffer>(view);
        c2d_slot<16> *const slots = (c2d_slot<16> *)buffer.units;
        if (c2d_holds(view, origin, bytes + 16)) {
            constexpr int most = C2D_BUNDLE_VALUES * Buffer::element_bytes / 16 + 1;
            const char *const own = view.data + origin + threadIdx.x * 16;
            const int left = bytes - (int)threadIdx.x * 16;
            C2D_UNROLL
            for (int first = 0; first < most; first += C2D_BUNDLE_THREADS)
                if (first * 16 < left)
                    c2d_start_unit_copy<ThroughCache>(slots + threadIdx.x + first,
                                                      own + first * 16);
            return;
        }
        C2D_DO_NOT_UNROLL
        for (int unit = (int)threadIdx.x; unit * 16 < bytes; unit += C2D_BUNDLE_THREADS)
            slots[unit].bytes = c2d_read<T, 16 / sizeof(T)>(view, origin + unit * 16);
    }

    template <class T, int Channels>
    C2D_DEVICE void drain(const c2d_bundle_buffer<T, Channels> &buffer, const c2d_view &view) const
    {
        using Buffer = c2d_bundle_buffer<T, Channels>;
        constexpr int per_unit = 16 / sizeof(T);
        const int first = skew<Buffer>(view) / (int)sizeof(T);
        const int last = first + bundle.values * Channels;
        const int64_t origin = bundle.first_value * Buffer::element_bytes - skew<Buffer>(view);
        __syncthreads();
        for (int unit = (int)threadIdx.x; unit * per_unit < last; unit += C2D_BUNDLE_THREADS) {
            const int at = unit * per_unit;
            char *const target = view.data + (origin + unit * 16);
            if (at >= first && at + per_unit <= last) {
                C2D_CHECK_ACCESS(target, 16);
                *(uint4 *)target = buffer.units[unit];
                continue;
            }
            for (int k = c2d_max_i32(first - at, 0); k < c2d_min_i32(last - at, per_unit); k++)
                ((T *)target)[k] = ((const T *)&buffer.units[unit])[k];
        }
    }

    template <class Buffer> C2D_DEVICE int skew(const c2d_view &view) const
    {
        return (int)(((uintptr_t)view.data + (uint64_t)bundle.first_value * Buffer::element_bytes) %
                     16);
    }
};

struct c2d_bundles {
    // A block can load nothing before its bundle's entry, so that is fetched into the cache this
    // many bundles ahead, which is more than all resident blocks have.
    static constexpr int lookahead = 4096;
    c2d_jagged_rows rows;

    // A block takes every gridDim.x-th of this many.
    C2D_DEVICE int64_t count() const { return c2d_counts_of(&rows.extent).bundles; }

    C2D_DEVICE c2d_bundle_team team() const { return team(blockIdx.x); }

    // The block must pass a barrier before it calls next().
    C2D_DEVICE c2d_bundle_team team(int64_t number) const
    {
        c2d_bundle_team team;
        team.bundle = rows.bundles[number];
        if (number + lookahead < rows.extent.bounds.bundles)
            c2d_prefetch(rows.bundles + number + lookahead);
        if (number != blockIdx.x) // so that all are done with the last one's buffers
            __syncthreads();
        // As many lanes as give every thread a row, unless the rows are too short to share.
        const int shift =
            c2d_clamp_i32(__clz(team.bundle.rows - 1) - __clz(C2D_BUNDLE_THREADS - 1), 0, 5);
        team.usual_lanes = 1 << shift;
        team.round = ((int)(threadIdx.x / C2D_WARP * C2D_WARP) - C2D_BUNDLE_THREADS) >> shift;
        team.put_off = 0;
        return team;
    }

    // Starts to copy the low bits of the row starts to shared memory, and returns where they go.
    C2D_DEVICE const uint16_t *request_starts(const c2d_bundle_team &team) const
    {
        constexpr int per_unit = 16 / sizeof *rows.low_starts;
        constexpr int units = C2D_BUNDLE_ROWS / per_unit + 1;
        static_assert(units <= C2D_BUNDLE_THREADS);
        __shared__ c2d_slot<16> slots[units];
        const int early = (int)(team.bundle.first_row & (per_unit - 1));
        const int own = (int)threadIdx.x * per_unit - early;
        if (own <= team.bundle.rows)
            c2d_start_unit_copy</*through_cache=*/false>(
                slots + threadIdx.x,
                (const char *)(rows.low_starts + (team.bundle.first_row + own)));
        return (const uint16_t *)slots + early;
    }

    // Ends the block's loading.
    C2D_DEVICE void share_starts(c2d_bundle_team &team, const uint16_t *requested) const
    {
        team.starts = requested;
        c2d_await_copies();
        __syncthreads();
    }
};

static inline c2d_blocks c2d_blocks_for_bundles(c2d_call *call, const void *kernel,
                                                const c2d_jagged_rows &rows)
{
    const c2d_row_counts &bounds = rows.extent.bounds;
    const int64_t if_full = c2d_ceil_div(bounds.total, C2D_BUNDLE_VALUES * 7 / 8) +
                            c2d_ceil_div(bounds.rows, C2D_BUNDLE_ROWS);
    return {
        c2d_blocks_for(rows.extent.latest ? c2d_min_i64(bounds.bundles, if_full) : bounds.bundles,
                       rows.extent, c2d_facts_of(call, kernel)),
        C2D_BUNDLE_THREADS};
}

// Shared memory and the first-level cache divide one store between them. A kernel that `gathers`
// from another array does better with fewer blocks at a time and more cache.
template <class Args>
static void c2d_launch_bundles(c2d_call *call, int stage, const Args &args,
                               c2d_kernel<c2d_bundles, Args> kernel, bool gathers = false)
{
    constexpr int shared_percent = 57;
    const c2d_jagged_rows &rows = *c2d_call_shape(call, stage).jagged;
    if (gathers && rows.extent.bounds.bundles && c2d_call_status(call) == C2D_OK)
        c2d_note_result(call, cudaFuncSetAttribute((const void *)kernel,
                                                   cudaFuncAttributePreferredSharedMemoryCarveout,
                                                   shared_percent));
    c2d_launch_blocks(call, kernel, c2d_blocks_for_bundles(call, (const void *)kernel, rows),
                      c2d_bundles{rows}, args);
}

#endif
