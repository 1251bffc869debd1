// Indexed stores that combine their values, such as +=. A block gathers them in shared memory over
// many tiles, and merges them into the target at its end. Each bin there has several copies, so
// that the threads of a warp do not wait for each other when their indices are equal.
//
// A target that is too large for that has bins for its first scalars, if those are most of it, and
// a small cache for the others. Each bin of the cache goes to the first index that asks for it,
// which is likely to be a frequent one. All others go straight to memory.
//
// A cache would hold too few whole rows. So where those go to a large target, there are
// no bins, and a thread gathers only its successive stores to one scalar, as sorted indices give.
// A target that the GPU's cache cannot hold is then taken a band of columns at a time.
#ifndef C2D_SCHEDULE_BINS_CUH
#define C2D_SCHEDULE_BINS_CUH

#include "cuda2d/schedule/tile_loop.cuh"
#include "cuda2d/thread/atomic.cuh"
#include "cuda2d/thread/shared.cuh"

// Which of the targets' scalars have bins. Each case has a kernel, without the code for the others.
enum c2d_fit { C2D_ALL_FIT, C2D_SOME_FIT, C2D_NONE_FIT };

// One target's part of the shared memory.
struct c2d_bin_layout {
    int start;                 // in bytes
    int fixed, cached, copies; // bins that have a scalar from the start, and that are taken later
    c2d_fit fit;
    bool has_rows;     // several, of several elements
    c2d_totals totals; // if it has them

    __host__ C2D_DEVICE int bins() const { return fixed + cached; }
};

constexpr float c2d_least_atomic_term = 0x1p-100f; // a float32 atomic takes subnormals for 0

template <class Stored>
C2D_DEVICE void c2d_add_through_total(const c2d_totals &totals, Stored *place, double term,
                                      bool needs_total = false)
{
    const uint64_t chance =
        needs_total || !totals.tags
            ? 0
            : (uint64_t)clock64() << 32 | (blockIdx.x * blockDim.x + threadIdx.x);
    if (double *const total =
            c2d_find_total(&totals, place - (Stored *)totals.target, blockIdx.x, chance))
        atomicAdd(total, term);
    else if (fabs(term) < c2d_least_atomic_term)
        c2d_swap_in(place, c2d_sum<float>{(float)term});
    else
        c2d_merge_atomically</*is_shared=*/false>(place, c2d_sum<float>{(float)term});
}

// Now and then, what a float32 target has gathered moves on to its total, if it has outgrown the
// terms. Were this inlined for each element, its registers would leave room for fewer threads.
template <class Stored>
static __device__ __attribute__((noinline)) void c2d_add_apart(const c2d_totals totals,
                                                               Stored *place, float term)
{
    constexpr float many_terms = 16;
    if (!(fabsf(term) >= c2d_least_atomic_term))
        c2d_add_through_total(totals, place, term);
    else if (fabsf(atomicAdd(place, term)) > many_terms * fabsf(term))
        c2d_add_through_total(totals, place, atomicExch(place, -0.0f), /*needs_total=*/true);
}

// `Stored` is the target's scalar, and `Reducer` combines values of the type that it computes in.
//
// A sum in float32 loses digits as it grows. So now and then an update moves its copy on into the
// bin's float64, which goes to the target by way of its totals. Copies in float64 would be slower.
template <class Reducer, class Stored, int Channels = 1, bool IsJagged = false>
struct c2d_bins : c2d_view {
    using Value = decltype(Reducer::none().result(0));
    using Tag = unsigned long long; // 1 + the offset that has a cache's bin, or 0
    static constexpr bool has_totals = std::is_same_v<Reducer, c2d_sum<float>>;
    using Total = std::conditional_t<has_totals, c2d_sum<double>, Reducer>;
    static constexpr int scalar_bytes = sizeof(Stored),
                         moved_bytes = has_totals ? sizeof(double) : 0;
    c2d_bin_layout layout;
    mutable uint32_t draw;            // random, so that no pattern of indices escapes the moves
    mutable int32_t held_scalar = -1; // where there are no bins
    mutable Reducer held = {};

    // `budget` is in bytes, and is exceeded up to `most` if that holds much of the target.
    static c2d_bin_layout plan(const c2d_view &view, int budget, int most, int64_t elements)
    {
        // Reals are added by comparing and swapping, which a frequent bin with few copies cannot
        // bear.
        constexpr int least_copies = c2d_is_real<Value> ? 4 : 1, most_cached = 256,
                      each = least_copies * (int)sizeof(Value) + moved_bytes;
        const int64_t later_planes = c2d_max_i64(view.planes - 1, 0) * view.plane_pitch;
        const int64_t scalars =
            c2d_max_i64((view.end - view.begin - later_planes) / (int64_t)sizeof(Stored), 1);
        const bool is_worth_more = elements >= 256 * scalars && scalars * each <= 3 * most / 2;
        c2d_bin_layout layout = {};
        layout.copies = C2D_WARP;
        layout.fit = scalars * each > (is_worth_more ? c2d_max_i32(most, budget) : budget)
                         ? C2D_SOME_FIT
                         : C2D_ALL_FIT;
        layout.has_rows = view.rows > 1 && view.cols > 1;
        layout.totals = has_totals ? *view.totals : c2d_totals{};
        if (layout.fit == C2D_ALL_FIT) {
            layout.fixed = (int)scalars;
        } else if (is_worth_more) {
            layout.cached = most_cached;
            layout.fixed = c2d_max_i32((most - most_cached * (each + (int)sizeof(Tag))) / each, 0);
        } else {
            // Each block clears and merges its own, which in a small op is most of the work.
            budget = (int)c2d_min_i64(c2d_max_i64(elements / 256, 4096), budget);
            layout.cached = c2d_lanes_for(budget / 128, most_cached);
        }
        while (layout.copies > (layout.fixed ? least_copies : 1) && bytes_of(layout) > budget)
            layout.copies /= 2;
        return layout;
    }

    static int bytes_of(const c2d_bin_layout &layout)
    {
        const int each = layout.copies * (int)sizeof(Value) + moved_bytes;
        return (layout.bins() * each + layout.cached * (int)sizeof(Tag) + 15) / 16 * 16;
    }

    // Adding -0 changes no real, not even -0.
    template <class Gatherer = Reducer> static C2D_DEVICE Gatherer nothing()
    {
        return std::is_same_v<Reducer, c2d_sum<Value>> ? Gatherer::of(-(Value)0, 0)
                                                       : Gatherer::none();
    }

    C2D_DEVICE Tag *tags() const { return (Tag *)(C2D_LAUNCHED_SHARED_MEMORY + layout.start); }
    C2D_DEVICE double *moved() const { return (double *)(tags() + layout.cached); }
    C2D_DEVICE Value *values() const
    {
        return (Value *)(moved() + (has_totals ? layout.bins() : 0));
    }

    C2D_DEVICE void clear() const
    {
        for (int k = (int)threadIdx.x; k < layout.bins() * layout.copies; k += (int)blockDim.x)
            values()[k] = nothing().result(0);
        for (int bin = (int)threadIdx.x; bin < layout.bins(); bin += (int)blockDim.x) {
            if (bin < layout.cached)
                tags()[bin] = 0;
            if (has_totals)
                moved()[bin] = -0.0;
        }
    }

    // The number of an element's first scalar. The element must exist.
    C2D_DEVICE int64_t find(int64_t row, int64_t col) const
    {
        return (IsJagged ? starts[row] * Channels : row * (pitch / (int64_t)sizeof(Stored))) +
               col * Channels;
    }

    // The same in one of the target's planes.
    C2D_DEVICE int64_t find(const c2d_view &plane, int64_t row, int64_t col) const
    {
        return (plane.data - data) / (int64_t)sizeof(Stored) + find(row, col);
    }

    C2D_DEVICE void merge_in_memory(int64_t scalar, Total value) const
    {
        Stored *const place = (Stored *)data + scalar;
        if constexpr (has_totals)
            c2d_add_through_total(layout.totals, place, value.total);
        else
            c2d_merge_atomically</*is_shared=*/false>(place, value);
    }

    // Along rows, atomics of float64 have a quarter of the speed, and a hash table is slow too.
    // There a float32 target gathers some terms itself, and now and then moves them on into its
    // total.
    C2D_DEVICE void update_in_memory(int64_t scalar, Value value,
                                     [[maybe_unused]] bool is_drawn) const
    {
        if constexpr (has_totals && std::is_same_v<Stored, float>) {
            float *const place = (float *)data + scalar;
            if (!layout.totals.tags && !layout.has_rows)
                return (void)atomicAdd(c2d_find_total(&layout.totals,
                                                      place - (float *)layout.totals.target,
                                                      blockIdx.x, 0),
                                       (double)value);
            if (is_drawn || !(fabsf(value) >= c2d_least_atomic_term))
                c2d_add_apart(layout.totals, place, value);
            else
                atomicAdd(place, value);
        } else {
            merge_in_memory(scalar, Total::of(value, 0));
        }
    }

    C2D_DEVICE bool wins_draw(uint32_t odds) const
    {
        return __umulhi(draw = draw * 1664525 + 1013904223, odds) == 0;
    }

    C2D_DEVICE bool claims(unsigned in_cache, Tag tag) const
    {
        Tag owner = *(const volatile Tag *)(tags() + in_cache);
        if (owner == 0)
            owner = atomicCAS(tags() + in_cache, (Tag)0, tag);
        return owner == 0 || owner == tag;
    }

    C2D_DEVICE void release_held(bool is_drawn) const
    {
        if (held_scalar >= 0)
            update_in_memory((uint32_t)held_scalar, held.result(0), is_drawn);
    }

    C2D_DEVICE bool is_drawn() const { return has_totals && wins_draw(layout.totals.odds + 1); }

    C2D_DEVICE void update(int64_t scalar, Value value) const
    {
        if (layout.fit == C2D_NONE_FIT) {
            const bool wins = is_drawn();
            if ((int32_t)scalar == held_scalar && !wins)
                return held.merge(Reducer::of(value, 0));
            release_held(wins);
            held_scalar = (int32_t)scalar, held = Reducer::of(value, 0);
            return;
        }
        unsigned bin = (unsigned)scalar;
        if (layout.fit == C2D_SOME_FIT && scalar >= layout.fixed) {
            bin = __umulhi(bin * 0x9e3779b1, (unsigned)layout.cached);
            if (!claims(bin, (Tag)scalar + 1))
                return update_in_memory(scalar, value, is_drawn());
            bin += (unsigned)layout.fixed;
        }
        Value *const copy = values() + (threadIdx.x & (unsigned)(layout.copies - 1)) +
                            bin * (unsigned)layout.copies;
        if constexpr (has_totals) {
            if (wins_draw(64))
                return (void)atomicAdd(moved() + bin, (double)atomicExch(copy, value));
        }
        c2d_merge_atomically</*is_shared=*/true>(copy, Reducer::of(value, 0));
    }

    // The whole block calls this. Bins where nothing has landed, as those of padding, are left
    // alone.
    C2D_DEVICE void merge_into_target() const
    {
        if (layout.fit == C2D_NONE_FIT)
            return release_held(is_drawn());
        __syncthreads();
        for (int bin = (int)threadIdx.x; bin < layout.bins(); bin += (int)blockDim.x) {
            using Word = c2d_word_for<decltype(Total::none().result(0))>;
            Reducer copies = nothing();
            for (int k = 0; k < layout.copies; k++) // from different banks
                copies.merge(Reducer::of(
                    values()[bin * layout.copies + ((k + bin) & (layout.copies - 1))], 0));
            Total total = Total::of(copies.result(0), 0);
            if constexpr (has_totals)
                total.merge({moved()[bin]});
            if (c2d_same_bits<Word>(total) != c2d_same_bits<Word>(nothing<Total>()))
                merge_in_memory(bin < layout.fixed ? bin : (int64_t)tags()[bin - layout.fixed] - 1,
                                total);
        }
    }
};

template <class Schedule, int Targets, c2d_fit Fit> struct c2d_binned : c2d_tile_loop<Schedule> {
    using Tiling = Schedule;
    c2d_bin_layout layouts[Targets];
    int32_t first_col = 0; // of the band at hand

    using c2d_tile_loop<Schedule>::c2d_tile_loop;

    C2D_DEVICE auto place(int64_t tile) const
    {
        auto at = Schedule::place(tile);
        if constexpr (Fit == C2D_NONE_FIT) {
            C2D_UNROLL
            for (c2d_pack_spot &spot : at.spots)
                spot.position = spot.j += first_col;
        }
        return at;
    }

    // The block must pass a barrier before it updates them.
    template <class Bins> C2D_DEVICE Bins open(int target, const c2d_view &view) const
    {
        // The threads of a warp draw alike, and so branch together.
        const uint64_t warp = (uint64_t)blockIdx.x << 32 | threadIdx.x / C2D_WARP;
        Bins bins = {view, layouts[target], (uint32_t)c2d_scramble(warp)};
        bins.layout.fit = Fit;
        bins.layout.cached = Fit == C2D_SOME_FIT ? bins.layout.cached : 0;
        bins.layout.has_rows |= Fit == C2D_NONE_FIT;
        if (Fit != C2D_NONE_FIT)
            bins.clear();
        return bins;
    }
};

template <class Bins> struct c2d_target {
    c2d_view view;
};

// For a target whose planes are indexed too.
static inline c2d_view c2d_with_all_planes(c2d_view view)
{
    view.planes = 1;
    return view;
}

// Whether a thread has every element of its place, and so need not ask for each.
template <class Place> C2D_DEVICE bool c2d_is_whole(const Place &at)
{
    bool is_whole = true;
    C2D_UNROLL
    for (int p = 0; p < Place::packs; p++)
        is_whole &= at.is_whole(p);
    return is_whole;
}

enum { C2D_USUAL_BIN_BYTES = 32 << 10 }; // of a block

// For stores that all go along rows. Returns false if bins are to be used after all.
template <class Schedule, class Args, class... Bins>
static bool c2d_launch_without_bins(c2d_call *call, int stage, const Args &args,
                                    c2d_kernel<Schedule, Args> kernel, c2d_target<Bins>... targets)
{
    const c2d_shape shape = c2d_call_shape(call, stage);
    const c2d_kernel_facts facts = c2d_facts_of(call, (const void *)kernel);
    const c2d_bin_layout layouts[] = {Bins::plan(targets.view, C2D_USUAL_BIN_BYTES,
                                                 facts.most_shared_bytes / 2, shape.elements)...};
    constexpr int narrowest = 8; // a frequent row of fewer would queue at one sector
    const int64_t target_bytes = (0 + ... + (targets.view.end - targets.view.begin));
    bool suits =
        shape.cols >= narrowest && shape.cols <= INT32_MAX &&
        (... && ((targets.view.end - targets.view.begin) / Bins::scalar_bytes <= INT32_MAX));
    for (const c2d_bin_layout &layout : layouts)
        suits &= layout.fit != C2D_ALL_FIT;
    if (!suits)
        return false;
    const int64_t planes = c2d_max_i64(shape.planes.count, 1);
    const int64_t bands = c2d_ceil_div(c2d_min_i64(target_bytes / planes, shape.elements * 2) + 1,
                                       facts.cache_bytes / 2 + 1);
    const int64_t width = c2d_ceil_div(shape.cols, bands * C2D_WARP) * C2D_WARP;
    for (int64_t first = 0; first < shape.cols; first += width) {
        c2d_shape band = shape;
        band.cols = c2d_min_i64(width, shape.cols - first), band.padded_cols = 0;
        c2d_blocks blocks = c2d_blocks_of_teams(band, c2d_usual_threads<Schedule>(band));
        blocks.count =
            c2d_min_i64(blocks.count, c2d_max_i64(3 * 8 * facts.multiprocessors / planes, 1));
        Schedule schedule(band, blocks.threads);
        memcpy(schedule.layouts, layouts, sizeof layouts);
        schedule.first_col = (int32_t)first;
        c2d_launch_blocks(call, kernel, blocks, schedule, args);
    }
    return true;
}

template <class Fitting, class Other, class Args, class... Bins>
static void c2d_launch_bins(c2d_call *call, int stage, const Args &args,
                            c2d_kernel<Fitting, Args> if_all_fit, c2d_kernel<Other, Args> otherwise,
                            c2d_target<Bins>... targets)
{
    constexpr int count = sizeof...(Bins), most_budget = C2D_USUAL_BIN_BYTES,
                  shared_of_multiprocessor = 200 << 10;
    const c2d_shape shape = c2d_call_shape(call, stage);
    // A block stays in its plane, so bins for a small one must be quick to clear.
    const int budget =
        (c2d_is_planar(shape) ? 4 * (int)c2d_clamp_i64(shape.elements, 1024, most_budget / 4)
                              : most_budget) /
        count;
    const c2d_kernel_facts facts = c2d_facts_of(call, (const void *)otherwise);
    // Large bins leave room for few blocks on a multiprocessor, which then need more threads.
    const int most_threads =
        c2d_is_planar(shape) || c2d_is_jagged<Other> || c2d_has_fixed_tiles<typename Other::Tiling>
            ? C2D_THREADS
            : c2d_min_i32(facts.most_threads,
                          c2d_facts_of(call, (const void *)if_all_fit).most_threads);
    const int most = facts.most_shared_bytes / (most_threads > C2D_THREADS ? 1 : 2) / count - 1024;
    c2d_bin_layout layouts[] = {Bins::plan(targets.view, budget, most, shape.elements)...};
    int bytes = 0, target = 0, partials = 0, fixed = 0;
    ((layouts[target].start = bytes, bytes += Bins::bytes_of(layouts[target]),
      fixed += layouts[target].fixed, partials += layouts[target++].fit != C2D_ALL_FIT),
     ...);

    // A few waves of blocks even out the work, but each block must clear and merge all its bins.
    // That costs little beside the atomics in memory that caches leave to be done.
    const int64_t planes = c2d_max_i64(shape.planes.count, 1);
    const int sharing = c2d_clamp_i32(shared_of_multiprocessor / bytes, 1, 8);
    const int64_t at_once = facts.multiprocessors * sharing;
    const int64_t elements = shape.elements * planes, wave_bytes = at_once * bytes;
    const int64_t waves = fixed ? c2d_clamp_i64(elements / (wave_bytes * 2), 1, sharing > 1 ? 4 : 1)
                                : c2d_clamp_i64(elements / (wave_bytes / 4), 1, 16);
    const int64_t threads = c2d_usual_threads<Other>(shape);
    c2d_blocks blocks = c2d_blocks_of_teams(
        shape, threads ? c2d_max_i64(threads, 2 * C2D_WARP) : 0,
        c2d_max_i32(c2d_lanes_for(4 * C2D_THREADS / sharing, most_threads), C2D_THREADS));
    blocks.count = c2d_min_i64(blocks.count, c2d_max_i64(at_once * waves / planes, 1));
    blocks.shared_bytes = bytes;

    const auto launch = [&](auto kernel, auto schedule) {
        memcpy(schedule.layouts, layouts, sizeof layouts);
        c2d_launch_blocks(call, kernel, blocks, schedule, args);
    };
    if (partials == 0)
        launch(if_all_fit, Fitting(shape, blocks.threads));
    else
        launch(otherwise, Other(shape, blocks.threads));
}

#endif
