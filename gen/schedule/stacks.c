/* Stencils: packs one above the other share their patches. */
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

static bool choose(const Work *work, KernelPlan *kernel)
{
    if (!work->has_patch || has_jagged_planes(work->domain))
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
                                  "stacked packs, with neighbours in registers",
                                  "it reads a few neighbours, which fit in a thread's registers",
                                  .choose = choose};
