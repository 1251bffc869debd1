/* Transposed reads of narrow types, which a thread turns in its registers. */
#include "schedule/schedules.h"
#include "schedule/slices.h"

static bool choose(const Work *work, KernelPlan *kernel)
{
    bool has_turned = false;
    FOR_EACH (Input, input, work->first->inputs)
        has_turned |= input->kind == INPUT_SLICE && is_turned(input->region);
    if (!has_turned)
        return false;
    const int width = smaller(work->width, LARGEST_TURNED_SIDE);
    int height = LARGEST_TURNED_SIDE;
    while (height > 1 && (height * width * larger(work->loaded, work->stored) > MOST_TURNED_BYTES ||
                          height * width * work->cost > MOST_THREAD_COST))
        height /= 2;
    kernel->tiling = (Tiling){&turns_schedule, height, width};
    kernel->fallback = (Tiling){&squares_schedule, 2, smaller(width, WIDEST_TRANSPOSE)};
    return true;
}

const Schedule turns_schedule = {"turns",
                                 "turns",
                                 "elements",
                                 "squares that are transposed in registers",
                                 "it transposes elements that are too small to be read one by one",
                                 .choose = choose};
