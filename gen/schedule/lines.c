/* Recurrences: a thread for each row, or for each column. */
#include "schedule/schedules.h"

static bool choose(const Work *work, KernelPlan *kernel)
{
    const Along along = work->program->op->along;
    if (along == ALONG_NOTHING)
        return false;
    const bool is_along_j = dimension_of(along) == COLS;
    const int width =
        is_along_j ? work->width : 1; /* since the columns are all the threads there are */
    int packs = is_along_j                           ? MOST_PACKS_ALONG_J
                : work->has_patch || work->has_slice ? MOST_PATCHED_PACKS
                                                     : MOST_PACKS_ALONG_I;
    while (packs > 1 &&
           (packs * width > MOST_LINE_ELEMENTS || packs * width * work->cost > MOST_THREAD_COST ||
            packs * width * larger(work->loaded, work->stored) > LINE_STEP_BYTES))
        packs /= 2;
    kernel->tiling = (Tiling){&lines_schedule, packs, width};
    return true;
}

const Schedule lines_schedule = {"lines",
                                 "lines",
                                 "lines",
                                 "a thread for each line, with its latest results in registers",
                                 "each element needs the ones before it",
                                 .choose = choose};
