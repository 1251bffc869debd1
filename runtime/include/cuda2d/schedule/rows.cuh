// Row reductions. A team of threads sweeps a row once for each level of reductions, and once more
// to store. Only the first sweep goes to memory: the later ones find the row in the cache.
//
// A row too long for that is split among several blocks. It then takes a launch for each sweep,
// and each block merges the partial results that the earlier launches left. A scan counts as a
// sweep of its own there: one launch finds each part's total, and the next starts from those
// before.
#ifndef C2D_ROWS_CUH
#define C2D_ROWS_CUH

#include "cuda2d/block/scan.cuh"
#include "cuda2d/launch/partials.cuh"
#include "cuda2d/schedule/grid.cuh"

// A row's element of a rows x 1 array, which has been loaded already.
template <class T, int Channels> struct c2d_held_value {
    c2d_pixel<T, Channels> pixel;
};

template <class T, int Channels = 1, class Place, class Offset>
C2D_DEVICE auto c2d_load_per_row(const Place &, const c2d_held_value<T, Channels> &held,
                                 const Offset &)
{
    return c2d_repeated<T, Channels, 1, Place::size>{{held.pixel}};
}

// What both kinds of team have in common.
struct c2d_team_row {
    int64_t row, length;
    int lane, lanes;
    bool leads; // exactly one thread for each row

    // The place of the row's element in a rows x 1 array.
    C2D_DEVICE c2d_place<1, 1> row_place() const { return {{c2d_spot_at<1, int>(row, 0, 1, 1)}}; }

    template <class T, int Channels = 1, class Offset>
    C2D_DEVICE c2d_held_value<T, Channels> hold_value(const c2d_view &view,
                                                      const Offset &offset) const
    {
        return {c2d_first_in_row<T, Channels>(view, offset, row)};
    }

    template <class T> C2D_DEVICE void keep(const c2d_view &results, T value) const
    {
        if (leads)
            ((T *)results.data)[row] = value;
    }
};

template <int Packs, int Width> struct c2d_team : c2d_team_row {
    int64_t start;   // of the row among a jagged array's values
    int64_t first_j; // of the first pack in this team's part of the row
    int lead_in;     // elements of that pack that come before the row
    int count;       // elements from first_j to the part's end
    int most_count;  // among the teams of a block
    int part, parts;
    int launch;
    int slot; // of the row's first partial result
    c2d_partials partials;

    // This team leaves its row in memory.
    template <class T, int Channels = 1, class Offset>
    C2D_DEVICE c2d_view hold(const c2d_view &view, const Offset &) const
    {
        return view;
    }
    C2D_DEVICE void await_held() const {}

    C2D_DEVICE int steps(int sweep) const
    {
        const int at_once = lanes * Packs * Width;
        return parts > 1 && sweep != launch ? 0 : (count + at_once - 1) >> (31 - __clz(at_once));
    }

    C2D_DEVICE c2d_strided_place<Packs, Width> place(int step) const
    {
        c2d_strided_place<Packs, Width> at;
        at.stride = lanes * Width;
        C2D_UNROLL
        for (int p = 0; p < Packs; p++) {
            const int offset = ((step * Packs + p) * lanes + lane) * Width;
            const int last = c2d_min_i32(count - offset, Width);
            at.spots[p] = {row,
                           first_j + offset,
                           start + first_j + offset,
                           p == 0 ? c2d_max_i32(lead_in - offset, 0) : 0,
                           last,
                           last};
        }
        return at;
    }

    // The row's result. For a split row it is there only in the launches after `sweep`.
    template <class Reducer> C2D_DEVICE auto finish(int sweep, int reduction, Reducer reducer) const
    {
        if (parts > 1 && sweep < launch) {
            C2D_DO_NOT_UNROLL
            for (int p = lane; p < parts; p += lanes)
                reducer.merge(partials.at<Reducer>(reduction, slot + p, 0));
        }
        c2d_merge_lanes</*is_unrolled=*/false>(reducer, lanes);
        if (parts > 1 && sweep == launch && lane == 0)
            partials.at<Reducer>(reduction, slot + part, 0) = reducer;
        return reducer.result(length);
    }

    C2D_DEVICE bool stops_after(int sweep) const { return parts > 1 && sweep == launch; }

    // ---- Scans, in which all of a block's threads must take the same steps ----

    C2D_DEVICE int scan_steps(int last_sweep) const
    {
        const int at_once = lanes * Packs * Width;
        return parts > 1 && last_sweep < launch
                   ? 0
                   : (most_count + at_once - 1) >> (31 - __clz(at_once));
    }

    C2D_DEVICE auto scan_place(int step) const { return place(step); }

    template <class Reducer> C2D_DEVICE Reducer start_scan(int sweep, int scan) const
    {
        Reducer before = Reducer::none();
        if (parts > 1 && sweep < launch) {
            C2D_DO_NOT_UNROLL
            for (int p = lane; p < part; p += lanes)
                before.merge(partials.at<Reducer>(scan, slot + p, 0));
            c2d_merge_lanes</*is_unrolled=*/false>(before, lanes);
        }
        return before;
    }

    template <class Reducer, class Terms>
    C2D_DEVICE auto scan(Reducer &so_far, const c2d_strided_place<Packs, Width> &at,
                         const Terms &terms) const
    {
        return c2d_scan_runs<Packs>(so_far, at, terms, [&](const auto &totals) {
            return c2d_scan_in_block<C2D_WARP>(totals, 1, lanes);
        });
    }

    template <class Reducer> C2D_DEVICE void end_scan(int sweep, int scan, Reducer total) const
    {
        if (stops_after(sweep) && lane == 0)
            partials.at<Reducer>(scan, slot + part, 0) = total;
    }
};

// How rows are shared among teams.
struct c2d_teams {
    int64_t count;
    int64_t split_count; // those that have a part of a split row, which come first
    int lanes;           // threads in a team: a power of two. A block has at least C2D_THREADS.
    int most_parts;      // above 1, a rectangle's rows are split
    int64_t cols, share; // of a rectangle's row, and of each of its parts
    c2d_lead_in lead_in;
    c2d_jagged_rows jagged; // if they are. The counts above may then be only bounds.
};

// The elements in each of a row's parts, which start at multiples of 128.
__host__ C2D_DEVICE int64_t c2d_share_of_row(int64_t elements, int parts)
{
    return parts > 1 ? c2d_ceil_div(elements, (int64_t)parts * 128) * 128 : elements;
}

// How many steps, in tenths, a team of `lanes` may take before a larger one does better. Few steps
// keep the rows of all running teams in the cache, but large teams spend time on merging, and
// packs of many elements on idle lanes.
static inline int64_t c2d_most_tenths_of_steps(int lanes, int width)
{
    if (width > 4)
        return lanes < C2D_WARP / 2 ? 10 : lanes < C2D_THREADS ? 30 : 40;
    return lanes < C2D_WARP ? 10 : lanes < C2D_THREADS ? 15 : 26;
}

static inline int c2d_lanes_for_several_sweeps(int64_t shares, int width, int most_lanes)
{
    int lanes = 1;
    while (lanes < most_lanes && shares > lanes * c2d_most_tenths_of_steps(lanes, width) / 10)
        lanes *= 2;
    return lanes;
}

// For one sweep of many rows. A team of several warps takes few steps, and so suffers if the last
// is partly idle, or if it `is_busy`: it then merges for long, with few other threads to fill in.
static inline int c2d_lanes_for_one_sweep(int64_t shares, int64_t rows, int lanes, bool is_busy)
{
    constexpr int most_steps = 32; // a sum's error grows with them
    const int64_t to_fill = c2d_ceil_div(C2D_THREADS_TO_FILL_A_GPU, c2d_max_i64(rows, 1));
    const int64_t least =
        c2d_max_i64(to_fill <= C2D_WARP / 2 ? C2D_WARP : 2 * C2D_WARP, shares / most_steps);
    const bool has_idle_lanes = 4 * shares < 3 * lanes * c2d_ceil_div(shares, lanes);
    return is_busy || has_idle_lanes ? c2d_lanes_for(c2d_max_i64(to_fill, least), lanes) : lanes;
}

static inline c2d_teams c2d_plan_teams(const c2d_shape &shape, int width, int packs, int most_lanes,
                                       bool is_busy)
{
    constexpr int rows_to_fill_a_gpu = 64, busy_blocks = 2048;
    const c2d_lead_in lead_in = c2d_plan_lead_in(shape, width);
    if (shape.jagged) {
        const c2d_row_counts &bounds = shape.jagged->extent.bounds;
        return {bounds.parts + bounds.long_rows,
                bounds.parts,
                C2D_THREADS,
                0,
                0,
                0,
                lead_in,
                *shape.jagged};
    }
    const int64_t all_rows = c2d_min_i64(shape.rows, INT32_MAX) * shape.planes.count;
    const int64_t shares = c2d_ceil_div(c2d_packs_in_row(shape.cols, lead_in, width), packs);
    int lanes = c2d_lanes_that_merge(shares, C2D_THREADS);
    int parts = c2d_parts_of_row(shape.cols, 2 * (int64_t)C2D_THREADS * packs * width);
    if (shape.is_swept_again) {
        const int unsplit_lanes = c2d_lanes_for_several_sweeps(shares, width, most_lanes);
        if (all_rows >= rows_to_fill_a_gpu && shares <= 4 * (int64_t)unsplit_lanes)
            parts = 1;
        if (parts == 1)
            lanes = unsplit_lanes;
    } else { // each part ends in a merge, so there are only as many as keep a GPU busy
        parts = (int)c2d_min_i64(parts, c2d_ceil_div(busy_blocks, c2d_max_i64(all_rows, 1)));
        if (parts <= 1)
            lanes = c2d_lanes_for_one_sweep(shares, all_rows, lanes, is_busy);
    }
    const int64_t count = shape.rows * parts;
    const int64_t padded = c2d_packs_in_row(shape.cols, lead_in, width) * width;
    return {count,      parts > 1 ? count : 0,           lanes,   parts,
            shape.cols, c2d_share_of_row(padded, parts), lead_in, {}};
}

// The rows of a rectangle, or the long rows of a jagged array.
template <int Packs, int Width> struct c2d_rows {
    static constexpr int most_plain_registers = 56;
    c2d_teams teams;
    c2d_partials partials;
    int launch = 0;

    c2d_rows(c2d_call *call, const c2d_shape &shape, int reductions, const c2d_kernel_facts &facts)
        : teams(c2d_plan_teams(shape, Width, Packs, facts.most_threads,
                               reductions > 1 || facts.registers > most_plain_registers))
    {
        partials = {nullptr, teams.split_count, 1, 0};
        partials.allocate(call, reductions, shape.planes.count);
    }

    C2D_DEVICE void enter(const c2d_plane &plane)
    {
        partials.enter(plane.in_launch);
        teams.lead_in.start_at_plane(plane.number);
    }
    C2D_DEVICE c2d_lead_in &lead_in() { return teams.lead_in; }

    // The team that has a segment of a row, given where that row is and how it is shared.
    C2D_DEVICE c2d_team<Packs, Width> team_for(c2d_segment segment, int64_t number, int lanes,
                                               int64_t length, int lead_in, int64_t share) const
    {
        c2d_team<Packs, Width> team;
        team.row = segment.row;
        team.start = 0;
        team.length = length;
        team.lanes = lanes;
        team.lane = (int)threadIdx.x & (lanes - 1);
        team.leads = team.lane == 0 && segment.part == 0;
        team.part = segment.part;
        team.parts = segment.parts;
        team.launch = launch;
        team.slot = (int)(number - segment.part);
        team.partials = partials;
        team.first_j = segment.part * share - lead_in;
        team.lead_in = segment.part == 0 ? lead_in : 0;
        team.most_count = team.count =
            length ? (int)c2d_clamp_i64(length - team.first_j, 0, share) : 0;
        return team;
    }

    // In a rectangle.
    C2D_DEVICE c2d_team<Packs, Width> team() const
    {
        const int64_t wanted =
            ((int64_t)blockIdx.x * blockDim.x + threadIdx.x) >> (31 - __clz(teams.lanes));
        const int64_t number = c2d_min_i64(wanted, teams.count - 1);
        c2d_segment segment = {number, 0, 1};
        if (teams.most_parts > 1)
            segment = {(unsigned)number / (unsigned)teams.most_parts,
                       (int)((unsigned)number % (unsigned)teams.most_parts), teams.most_parts};
        const int lead_in = c2d_lead_in_of<Width>(teams.lead_in, segment.row);
        auto team = team_for(segment, number, teams.lanes, teams.cols, lead_in, teams.share);
        if (wanted != number)
            team.leads = false, team.count = 0;
        if (teams.lanes < (int)(blockDim.x * blockDim.y))
            team.most_count = (int)teams.share;
        return team;
    }

    // Of jagged rows, a block has one team. It takes every gridDim.x-th of this many segments.
    C2D_DEVICE int64_t segments() const
    {
        const c2d_row_counts counts = c2d_counts_of(&teams.jagged.extent);
        return counts.parts + (launch == 0 ? counts.long_rows : 0);
    }

    C2D_DEVICE c2d_team<Packs, Width> team(int64_t number) const
    {
        const c2d_jagged_rows &rows = teams.jagged;
        const int64_t parts = c2d_counts_of(&rows.extent).parts;
        const c2d_segment segment =
            *(number < parts ? rows.parts + number : rows.long_rows + (number - parts));
        const int64_t start = rows.starts[segment.row],
                      length = rows.starts[segment.row + 1] - start;
        const int lead_in = c2d_lead_in_of<Width>(teams.lead_in, start);
        auto team = team_for(segment, number, C2D_THREADS, length, lead_in,
                             c2d_share_of_row(length + lead_in, segment.parts));
        team.start = start;
        return team;
    }
};

// Split rows take a launch for each of the sweeps up to `last_sweep`.
template <class Schedule, class Args>
static void c2d_launch_rows(c2d_call *call, int stage, int last_sweep, int reductions,
                            const Args &args, c2d_kernel<Schedule, Args> kernel)
{
    const c2d_kernel_facts facts = c2d_facts_of(call, (const void *)kernel);
    const c2d_shape_for<Schedule> shape(call, stage);
    Schedule schedule(call, shape, reductions, facts);
    const int threads = c2d_max_i32(schedule.teams.lanes, C2D_THREADS);
    for (; schedule.launch <= last_sweep; schedule.launch++) {
        const int64_t teams =
            schedule.launch == 0 ? schedule.teams.count : schedule.teams.split_count;
        c2d_blocks blocks = c2d_blocks_of_teams(
            shape, c2d_min_i64(teams, INT64_C(1) << 48) * schedule.teams.lanes, threads);
        blocks.count = c2d_blocks_for(blocks.count, schedule.teams.jagged.extent, facts,
                                      /*for_each_multiprocessor=*/16);
        c2d_launch_blocks(call, kernel, blocks, schedule, args);
    }
}

#endif
