// How rows are cut into packs, for every schedule.
//
// A schedule is planned on the host by its constructor, passed to the kernel by value, and there
// turns a tile's number into the thread's place. A tile is one place for each thread of a block.
#ifndef C2D_SCHEDULE_GRID_CUH
#define C2D_SCHEDULE_GRID_CUH

#include "cuda2d/launch/launch.cuh"
#include "cuda2d/thread/place.cuh"

// The tests lower this, to reach the 64-bit arithmetic with arrays that they can afford.
#ifndef C2D_SMALL_GRID_LIMIT
#define C2D_SMALL_GRID_LIMIT (INT32_MAX - (1 << 16))
#endif

// Elements that gather. With fewer, packs leave too few threads to hide the time that that takes.
#define C2D_FEWEST_GATHERED (3 * C2D_THREADS_TO_FILL_A_GPU)

// Packs are aligned to the lead array, since stores suffer more from misalignment than loads do.
// Row i's first pack therefore starts (first + i * step) % width elements before the row does.
struct c2d_lead_in {
    unsigned first, step;
    unsigned plane_step = 0;

    __host__ C2D_DEVICE unsigned steps() const { return step | plane_step; }
    C2D_DEVICE void start_at_row(int64_t row) { first += (unsigned)row * step; }
    C2D_DEVICE void start_at_plane(int64_t plane) { first += (unsigned)plane * plane_step; }
};

template <int Width> C2D_DEVICE int c2d_lead_in_of(c2d_lead_in lead_in, int64_t row)
{
    return (int)((lead_in.first + (unsigned)row * lead_in.step) % Width);
}

// How many elements before `bytes` the last aligned pack starts.
static inline unsigned c2d_elements_past_alignment(uint64_t bytes, c2d_type type, int width)
{
    const size_t element_bytes = c2d_type_size(type);
    const unsigned inverse_of_3 = 11; // modulo 16, and so modulo every width
    const unsigned factor = c2d_channel_count(type) == 3 ? inverse_of_3 : 1;
    return (unsigned)(bytes >> __builtin_ctzll(element_bytes)) * factor & (unsigned)(width - 1);
}

// c2d_by_rows plans for one row at a time.
static inline bool c2d_has_several_rows(const c2d_shape &shape)
{
    return shape.rows > 1 || shape.planes.starts;
}

static inline c2d_lead_in c2d_plan_lead_in(const c2d_shape &shape, int width)
{
    if (shape.lead_type == C2D_NO_TYPE)
        return {0, 0};
    // Jagged rows are found by their first value's position, so their step is one element.
    const size_t step = shape.jagged                  ? c2d_type_size(shape.lead_type)
                        : c2d_has_several_rows(shape) ? shape.lead_pitch
                                                      : 0;
    return {c2d_elements_past_alignment(shape.lead_address, shape.lead_type, width),
            c2d_elements_past_alignment(step, shape.lead_type, width),
            c2d_elements_past_alignment(shape.lead_plane_pitch, shape.lead_type, width)};
}

static inline int64_t c2d_packs_in_row(int64_t cols, c2d_lead_in lead_in, int width)
{
    // Lead-ins differ from row to row by multiples of the step's lowest bit.
    const unsigned grain = lead_in.steps() ? lead_in.steps() & -lead_in.steps() : (unsigned)width;
    const int64_t longest = width - (int64_t)grain + (lead_in.first & (grain - 1));
    return cols ? c2d_ceil_div(cols + longest, width) : 0;
}

// A partly written sector must first be read, so rows are filled up where the padding is ours.
static inline int64_t c2d_stored_columns(const c2d_shape &shape, int width)
{
    if (!shape.padded_cols || shape.rows <= 1)
        return shape.cols;
    const int64_t step = c2d_max_i32(width, C2D_SECTOR_BYTES / shape.least_output_alignment);
    return c2d_min_i64(shape.padded_cols, c2d_ceil_div(shape.cols, step) * step);
}

// Gives a row a few idle threads, if that keeps two warps from sharing one of its sectors.
static inline int64_t c2d_in_whole_sectors(const c2d_shape &shape, int64_t threads)
{
    if (shape.lead_type == C2D_NO_TYPE || shape.lead_pitch % C2D_SECTOR_BYTES != 0)
        return threads;
    const int64_t step = C2D_SECTOR_BYTES >> __builtin_ctzll(c2d_type_size(shape.lead_type));
    const int64_t rounded = c2d_ceil_div(threads, step) * step;
    return 4 * rounded <= 5 * threads ? rounded : threads;
}

// A rectangle cut into packs, which are numbered across rows so that any shape fills the warps.
struct c2d_grid {
    int64_t rows, cols;
    int64_t stored_cols; // more than `cols` where the outputs own their padding
    int64_t packs;
    c2d_divisor per_row;
    c2d_lead_in lead_in;
    bool is_small;       // pack numbers and columns fit in an int32_t, with room to spare
    bool fills_blocks;   // with each plane
    bool wants_elements; // single ones, since many packs are partial, or too few gather
};

// `width` is the number of elements in a pack, and `height` the rows that a thread takes.
C2D_COMPILED_ONCE c2d_grid c2d_plan_grid(const c2d_shape &shape, int width, int height)
{
    constexpr int64_t too_many = INT64_C(1) << 60; // which the launch refuses
    c2d_grid grid = {};
    grid.rows = shape.rows, grid.cols = shape.cols;
    grid.stored_cols = c2d_stored_columns(shape, width);
    grid.lead_in = c2d_plan_lead_in(shape, width);
    int64_t per_row = c2d_packs_in_row(grid.stored_cols, grid.lead_in, width);
    if (width == 1 && grid.rows > 1)
        per_row = c2d_in_whole_sectors(shape, per_row);
    grid.per_row = c2d_make_divisor(per_row);
    const int64_t stacks = c2d_ceil_div(grid.rows, height);
    grid.packs = per_row && stacks > too_many / per_row ? too_many : stacks * per_row;
    grid.fills_blocks = c2d_fills_blocks(shape, grid.packs);
    grid.is_small =
        c2d_max_i64(c2d_max_i64(grid.packs, grid.rows), grid.stored_cols) < C2D_SMALL_GRID_LIMIT;
    grid.wants_elements =
        (per_row * width != grid.stored_cols && c2d_has_several_rows(shape) &&
         grid.cols < (width <= 4 ? 16 * width : width)) ||
        (shape.gathers &&
         shape.elements < C2D_FEWEST_GATHERED / c2d_max_i64(shape.planes.count, 1));
    return grid;
}

// Pack number `pack` of row `row`, if the grid has such a row.
template <int Width, class Index>
C2D_DEVICE c2d_pack_spot c2d_grid_spot(const c2d_grid &grid, Index row, Index pack, int lead_in)
{
    const bool exists = row < (Index)grid.rows;
    return c2d_spot_at<Width, Index>(exists ? row : 0, pack * Width - lead_in,
                                     exists ? (Index)grid.cols : -Width,
                                     exists ? (Index)grid.stored_cols : -Width);
}

#endif
