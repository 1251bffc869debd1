// Scans down columns. A block takes a band of columns, and walks down it. Where the bands are too
// few to fill a GPU, the rows are cut into layers too. Each scan then takes a launch of its own,
// which finds the layers' totals for the later launches to start from.
#ifndef C2D_SCHEDULE_COLUMN_SCANS_CUH
#define C2D_SCHEDULE_COLUMN_SCANS_CUH

#include "cuda2d/block/scan.cuh"
#include "cuda2d/schedule/columns.cuh"

// How the rows and columns are cut. For a reserved structure, only the GPU can work this out.
struct c2d_bands {
    int lanes; // threads side by side: a power of two
    int64_t count, layers, layer_rows;
};

enum { C2D_ENOUGH_BANDS = 200, C2D_MOST_LAYERED_BLOCKS = 1024 };

C2D_FUNCTION c2d_bands c2d_cut_bands(int64_t rows, int64_t packs_across, int packs_down,
                                     int least_lanes, int64_t planes = 1)
{
    int lanes = 1;
    while (lanes < C2D_THREADS && lanes < packs_across &&
           (lanes < least_lanes || C2D_THREADS / (2 * lanes) * packs_down >= rows ||
            (lanes < C2D_WARP && packs_across >= 2 * lanes * C2D_MOST_LAYERED_BLOCKS)))
        lanes *= 2;
    const int64_t count = rows ? c2d_ceil_div(packs_across, lanes) : 0;
    const int64_t step_rows = C2D_THREADS / lanes * packs_down,
                  steps = c2d_ceil_div(rows, step_rows);
    const int64_t bands = c2d_min_i64(count, C2D_ENOUGH_BANDS) * planes;
    const int64_t wanted =
        bands && bands < C2D_ENOUGH_BANDS && steps > 4 ? C2D_MOST_LAYERED_BLOCKS / bands : 1;
    const int64_t layer_rows = c2d_max_i64(c2d_ceil_div(steps, wanted), 1) * step_rows;
    return {lanes, count, c2d_ceil_div(rows, layer_rows), layer_rows};
}

// One block's layer of a band. A thread's packs lie one above the other.
template <int Packs, int Width, bool IsJagged> struct c2d_band_team {
    c2d_bands bands;
    int64_t unit, layer, first_row, end_row, col, cols;
    const int64_t *starts;
    c2d_partials partials;
    int launch;

    C2D_DEVICE int lane() const { return (int)threadIdx.x & (bands.lanes - 1); }
    C2D_DEVICE int level() const { return (int)threadIdx.x >> (31 - __clz(bands.lanes)); }
    C2D_DEVICE int depth() const { return (int)blockDim.x >> (31 - __clz(bands.lanes)); }

    C2D_DEVICE bool stops_after(int sweep) const { return bands.layers > 1 && sweep == launch; }

    C2D_DEVICE int scan_steps(int) const
    {
        return (int)c2d_ceil_div(end_row - first_row, depth() * Packs);
    }

    C2D_DEVICE c2d_place<Packs, Width> scan_place(int step) const
    {
        c2d_place<Packs, Width> at = {};
        C2D_UNROLL
        for (int p = 0; p < Packs; p++) {
            const int64_t row = first_row + ((int64_t)step * depth() + level()) * Packs + p;
            const int64_t start = IsJagged && row < end_row ? starts[row] : 0;
            const int64_t length = IsJagged && row < end_row ? starts[row + 1] - start : cols;
            if (row < end_row && col < length) {
                at.spots[p] = c2d_spot_at<Width>(row, col, length, length);
                at.spots[p].position += start;
            }
        }
        return at;
    }

    template <class Reducer>
    C2D_DEVICE auto among_levels(const c2d_column_reducers<Reducer, Width> &own) const
    {
        return c2d_scan_in_block<C2D_THREADS>(own.columns, bands.lanes, (int)blockDim.x);
    }

    template <class Reducer> C2D_DEVICE Reducer &total_of(int scan, int64_t some_unit, int e) const
    {
        return partials.at<Reducer>(scan, some_unit * bands.lanes + lane(), e);
    }

    template <class Reducer> C2D_DEVICE auto start_scan(int sweep, int scan) const
    {
        auto before = c2d_columns<Packs, Width>::template start<Reducer>();
        if (bands.layers == 1 || sweep >= launch)
            return before;
        for (int64_t up = level() + 1; up <= layer; up += depth()) {
            C2D_UNROLL
            for (int e = 0; e < Width; e++)
                before.columns[e].merge(total_of<Reducer>(scan, unit - up * bands.count, e));
        }
        const auto found = among_levels(before);
        C2D_UNROLL
        for (int e = 0; e < Width; e++)
            before.columns[e] = found.all[e];
        return before;
    }

    template <class Reducer, class T>
    C2D_DEVICE auto scan(c2d_column_reducers<Reducer, Width> &so_far,
                         const c2d_place<Packs, Width> &at,
                         const c2d_outputs<T, 1, Packs * Width> &terms) const
    {
        Reducer within[Packs * Width];
        c2d_column_reducers<Reducer, Width> totals;
        C2D_UNROLL
        for (int e = 0; e < Packs * Width; e++) {
            const Reducer term =
                at.spots[e / Width].last > 0 ? Reducer::of(terms.values[e], 0) : Reducer::none();
            totals.columns[e % Width] = within[e] =
                e < Width ? term : c2d_merged(within[e - Width], term);
        }
        const auto found = among_levels(totals);
        c2d_repeated<T, 1, Packs * Width, 1> results;
        C2D_UNROLL
        for (int column = 0; column < Width; column++) {
            const Reducer before = c2d_merged(so_far.columns[column], found.before[column]);
            C2D_UNROLL
            for (int e = column; e < Packs * Width; e += Width)
                results.values[e].channels[0] = c2d_merged(before, within[e]).result(0);
            so_far.columns[column].merge(found.all[column]);
        }
        return results;
    }

    template <class Reducer>
    C2D_DEVICE void end_scan(int sweep, int scan,
                             const c2d_column_reducers<Reducer, Width> &totals) const
    {
        C2D_UNROLL
        for (int e = 0; e < Width; e++)
            if (stops_after(sweep) && level() == 0)
                total_of<Reducer>(scan, unit, e) = totals.columns[e];
    }
};

template <int Packs, int Width, bool IsJagged = false> struct c2d_column_scans {
    static_assert(!IsJagged || Width == 1);
    c2d_extent extent; // of a rectangle too, with its cols for the longest row
    const int64_t *starts;
    c2d_bands planned;
    int least_lanes; // that cover a cache line
    c2d_partials partials;
    int launch = 0, last_launch;

    c2d_column_scans(c2d_call *call, const c2d_shape &shape, int last_sweep, int scans)
        : extent(IsJagged
                     ? shape.jagged->extent
                     : c2d_extent{{shape.rows, 0, shape.elements, shape.cols, 0, 0, 0}, nullptr}),
          starts(IsJagged ? shape.jagged->starts : nullptr), last_launch(last_sweep)
    {
        const int pack_bytes =
            shape.lead_type == C2D_NO_TYPE ? 16 : Width * (int)c2d_type_size(shape.lead_type);
        least_lanes = c2d_lanes_for(128 / pack_bytes, C2D_WARP);
        // A jagged plane is one layer, however long.
        planned = c2d_cut_bands(
            shape.usual_rows, c2d_ceil_div(extent.bounds.longest, Width), Packs, least_lanes,
            shape.planes.starts ? (int64_t)C2D_ENOUGH_BANDS : shape.planes.count);
        const int64_t threads = extent.latest ? C2D_MOST_LAYERED_BLOCKS * C2D_WARP
                                : planned.layers > 1
                                    ? planned.count * planned.layers * planned.lanes
                                    : 0;
        partials = {nullptr, threads, Width, 0};
        partials.allocate(call, scans, shape.planes.count);
        launch = threads ? 0 : last_launch;
    }

    template <class Plane> C2D_DEVICE void enter(const Plane &plane)
    {
        partials.enter(plane.number);
        if constexpr (Plane::is_jagged)
            extent.bounds.rows = planned.layer_rows = plane.rows;
    }

    static bool suits(const c2d_shape &shape)
    {
        return c2d_columns<Packs, Width>::suits(shape) && shape.cols >= Width;
    }

    c2d_blocks blocks(const c2d_shape &shape) const
    {
        // Jagged planes take different numbers of steps, and so cannot share a warp.
        const int64_t levels = c2d_clamp_i64(
            c2d_ceil_div(c2d_is_lopsided(shape) ? shape.rows : shape.usual_rows, Packs), 1,
            C2D_THREADS);
        c2d_blocks all = c2d_blocks_of_teams(
            shape, c2d_max_i64(levels * planned.lanes, shape.planes.starts ? C2D_WARP : 1));
        all.count =
            extent.latest ? (int64_t)C2D_MOST_LAYERED_BLOCKS : planned.count * planned.layers;
        return all;
    }

    C2D_DEVICE c2d_bands bands() const
    {
        if (!IsJagged || !extent.latest)
            return planned;
        const c2d_row_counts counts = c2d_counts_of(&extent);
        return c2d_cut_bands(counts.rows, counts.longest, Packs, least_lanes);
    }

    // A block takes every gridDim.x-th of this many.
    C2D_DEVICE int64_t units() const
    {
        const c2d_bands cut = bands();
        return cut.layers > 1 || launch == last_launch ? cut.count * cut.layers : 0;
    }

    C2D_DEVICE c2d_band_team<Packs, Width, IsJagged> team(int64_t unit) const
    {
        const c2d_bands cut = bands();
        const int64_t layer = cut.layers > 1 ? (int)unit / (int)cut.count : 0,
                      first_row = layer * cut.layer_rows;
        const int64_t pack =
            (unit - layer * cut.count) * cut.lanes + ((int)threadIdx.x & (cut.lanes - 1));
        return {cut,
                unit,
                layer,
                first_row,
                c2d_min_i64(first_row + cut.layer_rows, extent.bounds.rows),
                pack * Width,
                extent.bounds.longest,
                starts,
                partials,
                launch};
    }
};

// It runs the first of the kernels whose schedule suits the views, or else the last.
template <class Schedule, class... Others, class Args>
static void c2d_launch_column_scans(c2d_call *call, int stage, int last_sweep, int scans,
                                    const Args &args, c2d_kernel<Schedule, Args> kernel,
                                    c2d_kernel<Others, Args>... others)
{
    const c2d_shape shape = c2d_call_shape(call, stage);
    if constexpr (sizeof...(Others) > 0) {
        if (!Schedule::suits(shape))
            return c2d_launch_column_scans(call, stage, last_sweep, scans, args, others...);
    }
    for (Schedule schedule(call, shape, last_sweep, scans); schedule.launch <= last_sweep;
         schedule.launch++)
        c2d_launch_blocks(call, kernel, schedule.blocks(shape), schedule, args);
}

#endif
