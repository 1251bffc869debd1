// Filters, in one pass. Blocks take the tiles in order, by ticket. Each publishes how many elements
// its tile keeps, and adds up what the tiles before it have published until it meets a running
// total. It also leaves a bit for each element, from which the targets' rows are then set.
#ifndef C2D_SCHEDULE_FILTER_CUH
#define C2D_SCHEDULE_FILTER_CUH

#include "cuda2d/block/scan.cuh"
#include "cuda2d/schedule/tile_loop.cuh"
#include "cuda2d/thread/shared.cuh"

enum { C2D_STAGED_BYTES = 128 }; // of one target, for each thread

// Where a thread's kept elements go.
template <int Packs, int Width> struct c2d_kept_place {
    // Registers limit how many tiles are in flight, so these two are packed.
    uint32_t passed;                  // a bit for each element
    uint32_t starts[(Packs + 1) / 2]; // in the tile, of each pack's kept elements, in half a word
    int count;                        // of the tile
    int64_t first;                    // of the tile, in the targets

    static_assert(Packs * Width <= 32);

    C2D_DEVICE uint32_t mask(int p) const { return passed >> p * Width & ((1U << Width) - 1); }
    C2D_DEVICE uint32_t before(int p) const { return (uint16_t)(starts[p / 2] >> p % 2 * 16); }

    // Through shared memory, so that a warp stores consecutive values. What has no room is dropped.
    template <class T, int Channels, class Offset>
    C2D_DEVICE void store(const c2d_view &view, const Offset &offset,
                          const c2d_outputs<T, Channels, Packs * Width> &results) const
    {
        static_assert(sizeof results <= C2D_STAGED_BYTES);
        T *const staged = (T *)C2D_LAUNCHED_SHARED_MEMORY;
        __syncthreads();
        C2D_UNROLL
        for (int p = 0; p < Packs; p++) {
            T *next = staged + before(p) * Channels;
            C2D_UNROLL
            for (int k = 0; k < Width * Channels; k++)
                if (passed >> (p * Width + k / Channels) & 1)
                    *next++ = results.values[p * Width * Channels + k];
        }
        __syncthreads();
        const int scalars = (int)c2d_clamp_i64(view.cols - first, 0, count) * Channels;
        C2D_UNROLL_BY(4)
        for (int k = (int)threadIdx.x; k < scalars; k += C2D_THREADS)
            ((T *)(view.data + offset(first)))[k] = staged[k];
    }
};

template <class Schedule> struct c2d_filter : c2d_tile_loop<Schedule> {
    enum : uint64_t { has_own_count = 1, has_running_total = 2 }; // a tally's flags
    c2d_kept_slots kept;
    unsigned long long *tickets;
    int64_t all_tiles; // of all planes, one after the other

    c2d_filter(c2d_call *call, const c2d_shape &shape, bool is_planar)
        : c2d_tile_loop<Schedule>(shape)
    {
        using Place = decltype(this->place(0));
        constexpr int tile_slots = C2D_THREADS * Place::size;
        const int64_t tiles = all_tiles = c2d_mul_i64(this->most_tiles, shape.planes.count),
                      tally_bytes = (tiles + 1) * (int64_t)sizeof *tickets;
        char *const memory = (char *)c2d_call_scratch(
            call, tally_bytes + tiles * (tile_slots / 32) * (int64_t)sizeof(c2d_kept_word));
        c2d_call_clear(call, memory, tally_bytes);
        tickets = (unsigned long long *)memory;
        kept = {memory ? (c2d_kept_word *)(memory + tally_bytes) : nullptr,
                memory ? (uint64_t *)memory + 1 : nullptr,
                __builtin_ctz(tile_slots),
                0,
                nullptr,
                0,
                0,
                Place::width,
                is_planar ? shape.planes.count : shape.rows,
                0};
        if constexpr (c2d_is_jagged<Schedule>) {
            kept.starts = shape.jagged->starts;
            kept.lead_in = this->lead_in.first, kept.step = this->lead_in.step;
        } else if (tiles) {
            kept.per_row =
                is_planar ? this->most_tiles * tile_slots : this->grid.per_row.value * Place::width;
        }
    }

    // The whole block calls these.
    C2D_DEVICE bool take_tile(int64_t &tile) const
    {
        __shared__ int64_t ticket;
        if (threadIdx.x == 0)
            ticket = (int64_t)atomicAdd(tickets, 1ULL);
        __syncthreads();
        tile = ticket;
        return tile < (c2d_is_jagged<Schedule> ? this->tile_count() : all_tiles);
    }

    C2D_DEVICE int64_t plane_of(int64_t tile) const { return tile / this->most_tiles; }

    template <class Place>
    C2D_DEVICE auto keep(int64_t tile, const Place &at,
                         const c2d_outputs<bool, 1, Place::size> &passes) const
    {
        constexpr int packs = Place::packs, width = Place::width, packs_in_word = 32 / width;
        c2d_kept_place<packs, width> place = {};
        c2d_sum<uint32_t> counts[(packs + 1) / 2] = {}; // two packs share each scan
        C2D_UNROLL
        for (int p = 0; p < packs; p++) {
            unsigned mask = 0;
            C2D_UNROLL
            for (int e = 0; e < width; e++)
                mask |= (unsigned)passes.values[p * width + e] << e;
            const int last = c2d_max_i32(at.spots[p].last, 0);
            mask &= ((1U << last) - 1) & ~0U << at.spots[p].first;
            place.passed |= mask << p * width;
            counts[p / 2].total |= (uint32_t)__popc(mask) << p % 2 * 16;
        }
        const auto found = c2d_scan_in_block<C2D_THREADS / C2D_WARP>(counts, 1, C2D_THREADS);
        C2D_UNROLL
        for (int pair = 0; pair < (packs + 1) / 2; pair++) {
            const uint32_t all = found.all[pair].total;
            place.starts[pair] =
                found.before[pair].total + (uint32_t)place.count * 0x10001 + (all << 16);
            place.count += (int)(all % 0x10000 + all / 0x10000);
        }
        if (threadIdx.x == 0)
            publish(tile, place.count, tile == 0 ? has_running_total : has_own_count);

        C2D_UNROLL
        for (int p = 0; p < packs; p++) {
            uint32_t bits = place.mask(p) << threadIdx.x % packs_in_word * width;
            C2D_UNROLL
            for (int bit = 1; bit < packs_in_word; bit *= 2)
                bits |= __shfl_xor_sync(c2d_whole_warp, bits, bit);
            if (threadIdx.x % packs_in_word == 0)
                kept.words[((tile * packs + p) * C2D_THREADS + threadIdx.x) / packs_in_word] = {
                    bits, place.before(p)};
        }
        place.first = kept_before(tile, place.count);
        return place;
    }

private:
    C2D_DEVICE void publish(int64_t tile, int64_t count, uint64_t flag) const
    {
        *(volatile uint64_t *)(kept.tallies + tile) = (uint64_t)count << C2D_TALLY_FLAG_BITS | flag;
    }

    // The tiles that this waits for have earlier tickets, and so are running.
    C2D_DEVICE int64_t kept_before(int64_t tile, int own) const
    {
        __shared__ int64_t shared;
        if (threadIdx.x < C2D_WARP) {
            c2d_sum<int64_t> before = {0};
            for (int64_t seen = tile - 1 - threadIdx.x;;) {
                const uint64_t tally = seen < 0 ? has_running_total
                                                : *(const volatile uint64_t *)(kept.tallies + seen);
                const unsigned totals = __ballot_sync(c2d_whole_warp, tally & has_running_total);
                const unsigned needed = totals ^ (totals - 1); // the lanes up to the nearest total
                if (__ballot_sync(c2d_whole_warp, tally == 0) & needed)
                    continue;
                before.total +=
                    needed >> threadIdx.x & 1 ? (int64_t)(tally >> C2D_TALLY_FLAG_BITS) : 0;
                seen -= C2D_WARP;
                if (totals)
                    break;
            }
            c2d_merge_in_warp(before, C2D_WARP);
            if (threadIdx.x == 0) {
                publish(tile, before.total + own, has_running_total);
                shared = before.total;
            }
        }
        __syncthreads();
        return shared;
    }
};

// `staged_bytes` is for a thread's elements of the widest target.
template <class Schedule, class Args>
static void c2d_launch_filter(c2d_call *call, int stage, bool is_planar, int staged_bytes,
                              const Args &args, c2d_kernel<Schedule, Args> kernel)
{
    const Schedule schedule(call, c2d_call_shape(call, stage), is_planar);
    const int64_t busy_blocks = 8 * c2d_facts_of(call, (const void *)kernel).multiprocessors;
    c2d_launch_blocks(
        call, kernel,
        {c2d_min_i64(schedule.all_tiles, busy_blocks), C2D_THREADS, C2D_THREADS * staged_bytes},
        schedule, args);
    c2d_call_set_kept_rows(call, &schedule.kept);
}

#endif
