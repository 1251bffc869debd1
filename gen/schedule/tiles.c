/* Wide windows: a block's tile, with its halo, in shared memory. */
#include "schedule/halos.h"
#include "schedule/schedules.h"
#include "schedule/window_sums.h"

enum { THREADS = 256, LANES = 32 };

static bool surely_fits(const StagePlan *plan, int height, int width)
{
    int64_t bytes = 0;
    FOR_EACH (Input, tile, plan->tiles) {
        if (!is_constant_halo(tile->halo))
            return false;
        /* A copy's rows are filled up to units of 16 bytes at both ends. */
        const int filling = 2 * larger(16 / tile->array->type->bytes, 1);
        bytes += tile_bytes(tile, THREADS / LANES * height, LANES * width + filling);
    }
    return bytes <= SURE_TILE_BYTES;
}

/* Its results take a register each, and its rows' folds are most of the work. A larger place shares
 * more of those, which for bytes outweighs the conflicts among the banks. */
static bool is_one_plain_window(const StagePlan *plan)
{
    int words = 0;
    FOR_EACH (Input, input, plan->inputs)
        words +=
            input->kind == INPUT_LOOP ? larger(held_type(plan, input->variable)->bytes / 4, 1) : 0;
    return plan->is_separated_along[COLS] && words == 1;
}

static bool choose(const Work *work, KernelPlan *kernel)
{
    const StagePlan *const plan = work->first;
    if (!plan->tiles.count)
        return false;
    int width = smaller(work->width, WIDEST_TILED_PACK);
    int bytes = 0;
    FOR_EACH (Input, tile, plan->tiles) {
        bytes += element_bytes(tile->array);
        if (tile->array->channels > 1)
            width = smaller(width, WIDEST_TILED_PACK / 2);
        /* Single reads meet no conflicts among the banks only if a lane has at most a word, or
         * if the lanes may take their terms in different orders. */
        if (reads_singly(plan) && (!is_one_plain_window(plan) || plan->is_separated_along[ROWS]))
            width = smaller(width, larger(4 / tile->array->type->bytes, 1));
    }
    /* A long body without loops, such as a median's, shares most between rows, and is slow to
     * compile. */
    if (!plan->jammed.count && work->cost >= LEAST_NARROWING_COST)
        width = smaller(width, bytes == 1 ? 4 : 2);
    /* What is not in a tile stays in registers all through the window. */
    int height = is_one(work->domain.rows) ? 1 : TALLEST_TILED_STACK;
    while (height > 1 &&
           (height * width * larger(bytes, 2 * (work->loaded - bytes)) > MOST_TILED_THREAD_BYTES ||
            height * width * work->cost > MOST_TILED_THREAD_COST))
        height /= 2;
    if (height == TALLEST_TILED_STACK && bytes == 1 && work->width >= WIDEST_TILED_PACK &&
        is_one_plain_window(plan) && plan->is_separated_along[ROWS]) {
        height = SEPARATED_STACK;
        width = WIDEST_TILED_PACK;
        kernel->least_blocks = SEPARATED_BLOCKS;
    } else if (bytes == 1 && work->loaded == 1 &&
               height * width * work->cost <= BYTE_TILE_THREAD_COST) {
        kernel->least_blocks = BYTE_TILE_BLOCKS;
    }
    kernel->tiling = (Tiling){&tiles_schedule, height, width};
    kernel->always_fits = surely_fits(plan, height, width);
    return true;
}

const Schedule tiles_schedule = {
    "tiles",
    "tiles",
    "tiles",
    "tiles with a halo in shared memory",
    "it reads a window that is too wide for registers, or whose size is set at run time",
    .choose = choose};
