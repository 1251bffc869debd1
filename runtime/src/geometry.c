/* Works out, for one call, the numbers that the GPU schedules run on. */
#include "geometry.h"

#include "call.h"
#include "offsets.h"
#include "view.h"

enum { SECTOR_BYTES = 32, ROWS_TO_FILL_A_GPU = 64 };

/* The tests lower this, to reach the 64-bit arithmetic with arrays that they can afford. */
#ifndef C2D_SMALL_GRID_LIMIT
#define C2D_SMALL_GRID_LIMIT (INT32_MAX - (1 << 16))
#endif

c2d_divisor c2d_make_divisor(int64_t value)
{
    __extension__ typedef unsigned __int128 uint128;
    const uint64_t divisor = value > 0 ? (uint64_t)value : 1;
    const int shift = divisor == 1 ? 0 : 64 - __builtin_clzll(divisor - 1);
    const uint64_t excess = (UINT64_C(1) << shift) - divisor;
    const uint64_t fraction = (uint64_t)(((uint128)excess << 64) / divisor);
    return (c2d_divisor){(int64_t)divisor, fraction + 1, (uint32_t)(fraction >> 32) + 1, shift};
}

static int64_t ceil_div(int64_t a, int64_t b) { return (a + b - 1) / b; }

static bool is_stored(const c2d_binding *binding, int index, const c2d_stage *stage)
{
    return c2d_is_walked(binding, index, stage) && (binding->op->operands[index].use & C2D_WRITES);
}

/* The array that packs are aligned to. Stores suffer more from misalignment than loads do. */
static const c2d_array *leading_array(const c2d_binding *binding, const c2d_stage *stage)
{
    const c2d_array *input = NULL;
    for (int index = 0; index < binding->op->operand_count; index++) {
        if (is_stored(binding, index, stage))
            return &binding->arrays[index];
        if (!input && c2d_is_walked(binding, index, stage))
            input = &binding->arrays[index];
    }
    return input;
}

/* How many elements before `bytes` the last aligned pack starts. */
static unsigned elements_past_alignment(uint64_t bytes, c2d_type type, int width)
{
    const size_t element_bytes = c2d_type_size(type);
    const unsigned inverse_of_3 = 11; /* modulo 16, and so modulo every width */
    const unsigned factor = c2d_channel_count(type) == 3 ? inverse_of_3 : 1;
    return (unsigned)(bytes >> __builtin_ctzll(element_bytes)) * factor & (unsigned)(width - 1);
}

static c2d_lead_in lead_in_of(const c2d_binding *binding, const c2d_stage *stage, c2d_domain domain,
                              int width)
{
    const c2d_array *const lead = leading_array(binding, stage);
    if (!lead)
        return (c2d_lead_in){0};
    /* Jagged rows are found by their first value's position, so their step is one element. */
    const size_t step = domain.structure  ? c2d_type_size(lead->type)
                        : domain.rows > 1 ? lead->pitch
                                          : 0;
    return (c2d_lead_in){
        elements_past_alignment((uintptr_t)c2d_first_element(lead), lead->type, width),
        elements_past_alignment(step, lead->type, width)};
}

static int64_t packs_in_row(int64_t cols, c2d_lead_in lead_in, int width)
{
    /* Lead-ins differ from row to row by multiples of the step's lowest bit. */
    const unsigned grain = lead_in.step ? lead_in.step & -lead_in.step : (unsigned)width;
    const int64_t longest = width - (int64_t)grain + (lead_in.first & (grain - 1));
    return cols ? ceil_div(cols + longest, width) : 0;
}

/* A partly written sector must first be read, so rows are filled up where the padding is ours. */
static int64_t stored_columns(const c2d_binding *binding, const c2d_stage *stage, int64_t cols,
                              int width)
{
    int64_t room = INT64_MAX;
    int64_t step = width;
    for (int index = 0; index < binding->op->operand_count; index++) {
        const c2d_array *const array = &binding->arrays[index];
        if (!is_stored(binding, index, stage))
            continue;
        if (!c2d_owns_padding(array))
            return cols;
        const size_t element_bytes = c2d_type_size(array->type);
        room = c2d_min_i64(room, (int64_t)(array->pitch / element_bytes));
        step = c2d_max_i64(step, SECTOR_BYTES >> __builtin_ctzll(element_bytes));
    }
    return room == INT64_MAX ? cols : c2d_min_i64(room, ceil_div(cols, step) * step);
}

/* Gives a row a few idle threads, if that keeps two warps from sharing one of its sectors. */
static int64_t in_whole_sectors(const c2d_array *lead, int64_t threads)
{
    if (!lead || lead->pitch % SECTOR_BYTES != 0)
        return threads;
    const int64_t step = c2d_max_i64(SECTOR_BYTES >> __builtin_ctzll(c2d_type_size(lead->type)), 1);
    const int64_t rounded = ceil_div(threads, step) * step;
    return 4 * rounded <= 5 * threads ? rounded : threads;
}

c2d_grid c2d_plan_grid(const c2d_call *call, int stage_index, int width, int height)
{
    const c2d_binding *const binding = &call->binding;
    const c2d_stage *const stage = &binding->op->stages[stage_index];
    const c2d_domain domain = c2d_flattened_domain(binding, stage, !stage->guarded);
    c2d_grid grid = {.rows = domain.rows, .cols = domain.cols, .stored_cols = domain.cols};
    grid.lead_in = lead_in_of(binding, stage, domain, width);
    if (domain.rows > 1)
        grid.stored_cols = stored_columns(binding, stage, domain.cols, width);
    int64_t per_row = packs_in_row(grid.stored_cols, grid.lead_in, width);
    if (width == 1 && domain.rows > 1)
        per_row = in_whole_sectors(leading_array(binding, stage), per_row);
    grid.per_row = c2d_make_divisor(per_row);
    if (__builtin_mul_overflow(ceil_div(domain.rows, height), per_row, &grid.packs) ||
        grid.packs > C2D_LARGEST_SIZE)
        grid.packs = C2D_LARGEST_SIZE; /* which the launch refuses */
    grid.is_small =
        c2d_max_i64(c2d_max_i64(grid.packs, grid.rows), grid.stored_cols) < C2D_SMALL_GRID_LIMIT;
    const bool is_ragged = per_row * width != grid.stored_cols;
    grid.ragged_and_narrow =
        is_ragged && domain.rows > 1 && domain.cols < (width <= 4 ? 16 * width : width);
    return grid;
}

c2d_row_index c2d_plan_row_index(const c2d_call *call, int stage_index, int width)
{
    const c2d_stage *const stage = &call->binding.op->stages[stage_index];
    const c2d_domain domain = c2d_stage_domain(&call->binding, stage);
    c2d_row_index index = domain.structure->index;
    index.lead_in = lead_in_of(&call->binding, stage, domain, width);
    return index;
}

static bool is_swept_again(const c2d_op *op, const c2d_stage *stage)
{
    const c2d_stage *const next = stage + 1;
    return next < op->stages + op->stage_count && next->rows == stage->rows &&
           next->cols == stage->cols;
}

/* `shares` is how many threads would take the row in one step. */
static int lanes_for_one_sweep(int64_t shares)
{
    const int lanes = c2d_lanes_for(shares, C2D_THREADS);
    return lanes == 2 * C2D_WARP ? C2D_WARP : lanes; /* a second step costs less than barriers */
}

/* How many steps, in tenths, a team of `lanes` may take before a larger one does better. Few steps
 * keep the rows of all running teams in the cache, but large teams spend time on merging, and
 * packs of many elements on idle lanes. */
static int64_t most_tenths_of_steps(int lanes, int width)
{
    if (width > 4)
        return lanes < C2D_WARP / 2 ? 10 : lanes < C2D_THREADS ? 30 : 40;
    return lanes < C2D_WARP ? 10 : lanes < C2D_THREADS ? 15 : 26;
}

static int lanes_for_several_sweeps(int64_t shares, int width, int most_lanes)
{
    int lanes = 1;
    while (lanes < most_lanes && shares > lanes * most_tenths_of_steps(lanes, width) / 10)
        lanes *= 2;
    return lanes;
}

c2d_teams c2d_plan_teams(c2d_call *call, int stage_index, int width, int packs_at_once,
                         int most_lanes)
{
    const c2d_stage *const stage = &call->binding.op->stages[stage_index];
    const c2d_domain domain = c2d_stage_domain(&call->binding, stage);
    const c2d_lead_in lead_in = lead_in_of(&call->binding, stage, domain, width);
    if (domain.structure) {
        c2d_teams teams = domain.structure->teams;
        teams.lead_in = lead_in;
        return teams;
    }
    const int64_t shares = ceil_div(packs_in_row(domain.cols, lead_in, width), packs_at_once);
    c2d_teams teams = {
        .lanes = lanes_for_one_sweep(shares), .cols = domain.cols, .lead_in = lead_in};
    teams.most_parts =
        c2d_parts_of_row(domain.cols, 2 * (int64_t)C2D_THREADS * packs_at_once * width);
    if (is_swept_again(call->binding.op, stage)) {
        const int lanes = lanes_for_several_sweeps(shares, width, most_lanes);
        if (domain.rows >= ROWS_TO_FILL_A_GPU && shares <= 4 * (int64_t)lanes)
            teams.most_parts = 1;
        if (teams.most_parts == 1)
            teams.lanes = lanes;
    }
    teams.count = domain.rows * teams.most_parts;
    teams.split_count = teams.most_parts > 1 ? teams.count : 0;
    return teams;
}

int64_t c2d_stage_elements(const c2d_call *call, int stage)
{
    return c2d_domain_elements(c2d_stage_domain(&call->binding, &call->binding.op->stages[stage]));
}
