/* Any rectangle. */
#include "schedule/schedules.h"

/* Packs one above the other load their columns' values once, and share what follows from those. */
static int height_for_columns(const Work *work, int width)
{
    const bool shares = (work->has_costly_columns || work->per_column > 2 * work->loaded) &&
                        work->loaded && work->scope == SCOPE_NONE && is_rectangular(work->domain) &&
                        !is_one(work->domain.rows) && !work->has_patch && !work->has_slice &&
                        !work->has_gather && !work->first->is_guarded;
    return shares ? packs_for(work, width, 2 * BYTES_IN_FLIGHT, TALLEST_STACK) : 1;
}

static bool choose(const Work *work, KernelPlan *kernel)
{
    /* Each such store takes an instruction, whose lanes should fill whole sectors. */
    if (is_rectangular(work->domain) && has_indexed_store(work->first->body, true) &&
        !work->has_patch) {
        kernel->tiling = (Tiling){&packs_schedule, packs_for(work, 1, BYTES_IN_FLIGHT, 8), 1};
        return true;
    }
    /* Slices are seldom aligned. With enough of them in flight, single words do better. */
    const bool goes_singly =
        work->has_slice && work->width <= PACK_BYTES / 4 && work->loaded > BYTES_IN_FLIGHT;
    const int width = goes_singly ? 1 : work->width;
    const bool has_large_packs = larger(work->stored, work->per_column) * width > BYTES_IN_FLIGHT ||
                                 (work->has_gather && 2 * width * work->cost > MOST_GATHERING_COST);
    const int packs = work->has_patch ? 1
                      : takes_whole_planes(work->scope)
                          ? packs_for(work, width, BYTES_IN_FLIGHT_REDUCING, 4)
                          : packs_for(work, width, BYTES_IN_FLIGHT, has_large_packs ? 1 : 2);
    kernel->tiling = (Tiling){&packs_schedule, packs, width};
    /* Only their paths for edges would want more registers. */
    const int bytes = packs * width * work->loaded;
    if (work->has_slice && width > 1 && bytes > SLICED_THREAD_BYTES / 2 &&
        bytes <= SLICED_THREAD_BYTES && width * work->cost <= SLICED_THREAD_COST)
        kernel->least_blocks = SLICED_BLOCKS;
    kernel->has_aligned_form = gains_from_alignment(work, width);
    if (height_for_columns(work, width) > 1)
        kernel->stacked = (Tiling){&stacks_schedule, height_for_columns(work, width), width};
    /* Where the padding is not ours to write, narrow rows go faster by single elements. */
    if (width > 1 && !is_jagged(work->domain) && !work->has_patch)
        kernel->fallback = (Tiling){&packs_schedule, packs_for(work, 1, BYTES_IN_FLIGHT, 4), 1};
    return true;
}

const Schedule packs_schedule = {"packs",
                                 "packs",
                                 "elements",
                                 "packs numbered across rows",
                                 "no element shares its reads with the rows around it",
                                 .choose = choose,
                                 .jagged_planes = JAGGED_PLANES_BY_ROW};
