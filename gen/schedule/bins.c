/* Indexed stores that combine, which blocks gather in shared memory. */
#include "schedule/schedules.h"

/* Whether an indexed store has column j, in a row that is the same for all columns. */
static bool stores_rows(Block block)
{
    FOR_EACH (Statement, statement, block) {
        if (statement->kind == STATEMENT_AT
                ? is_axis(statement->last, COLS) && !statement->value->varies_along[COLS] &&
                      statement->value->varies_along[ROWS]
                : stores_rows(statement->body) || stores_rows(statement->otherwise))
            return true;
    }
    return false;
}

static bool choose(const Work *work, KernelPlan *kernel)
{
    if (!combines(work->first->stage))
        return false;
    choose_lone_tiling(work, kernel, false);
    if (!work->has_patch && !work->transposes)
        kernel->tiling.packs = packs_for(work, kernel->tiling.width, BYTES_IN_FLIGHT_REDUCING, 4);
    /* Such targets are seldom small. A warp's atomics in memory should then fill whole sectors. */
    if (kernel->tiling.schedule == &packs_schedule && stores_rows(work->first->body))
        kernel->tiling = (Tiling){&packs_schedule, packs_for(work, 1, BYTES_IN_FLIGHT, 4), 1};
    return true;
}

const Schedule bins_schedule = {"binned",
                                "bins",
                                "bins",
                                "bins in each block's shared memory, merged at its end",
                                "it combines values at indices that many elements may share",
                                .choose = choose};
