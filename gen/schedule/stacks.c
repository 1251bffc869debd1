/* Packs one above the other share their patches, and what is the same for a whole column. */
#include "schedule/schedules.h"

static int patch_words(const StagePlan *plan, int height, int width)
{
    int words = 0;
    FOR_EACH (Input, input, plan->inputs) {
        if (input->kind != INPUT_PATCH)
            continue;
        const Array *const array = input->array;
        const Reach *const reach = input->region->reach;
        const int sides =
            (extent_of(reach[COLS]) - 1) * array->channels * larger(array->type->bytes / 4, 1);
        words += (height + extent_of(reach[ROWS]) - 1) * (width * element_bytes(array) / 4 + sides);
    }
    return words;
}

static bool shares_columns(const Work *work)
{
    return (work->has_costly_columns || work->per_column > 2 * work->loaded) && work->loaded &&
           work->scope == SCOPE_NONE && is_rectangular(work->domain) &&
           !is_one(work->domain.rows) && !work->has_slice && !work->has_gather &&
           !work->first->is_guarded && !combines(work->first->stage) &&
           2 * work->width * work->cost <= MOST_THREAD_COST;
}

static bool choose(const Work *work, KernelPlan *kernel)
{
    if (!(work->has_patch || shares_columns(work)) || has_jagged_planes(work->domain))
        return false;
    const int width = work->width;
    /* The rows of a slice have nothing to share, and need registers of their own. */
    int height = is_one(work->domain.rows) || work->has_slice ? 1 : TALLEST_STACK;
    if (is_bound_by_split_stores(work))
        height = smaller(height, 2);
    while (height > 1 && (patch_words(work->first, height, width) > MOST_STACK_WORDS ||
                          height * width * work->cost > MOST_THREAD_COST))
        height /= 2;
    kernel->tiling = (Tiling){&stacks_schedule, height, width};
    kernel->has_aligned_form = gains_from_alignment(work, width);
    if (height > 1)
        kernel->fallback = (Tiling){&packs_schedule, 1, width};
    return true;
}

const Schedule stacks_schedule = {"stacks",
                                  "stacks",
                                  "elements",
                                  "stacked packs, with what they share in registers",
                                  "its rows share a few neighbours, or the values of their columns",
                                  .choose = choose};
