/* What a kernel does for each element of its domain, which is all that schedules are chosen by. */
#ifndef SCHEDULE_WORK_H
#define SCHEDULE_WORK_H

#include "schedule/plan.h"
#include "schedule/tuning.h"

struct Work {
    const Program *program;
    const StagePlan *first; /* stage */
    Domain domain;
    Scope scope;                    /* of its reductions or its scans */
    int loaded, stored, per_column; /* bytes */
    int cost;
    int sweeps; /* stages over the whole domain */
    int width;  /* the most elements that a pack should have */
    bool has_patch, has_slice, has_gather, transposes, uses_j, stores_triples, has_scans;
    bool has_costly_columns; /* a costly value is the same in all rows */
};

/* A pack of three channels is stored in three parts, each of which fills sectors only in part.
 * Where stores are most of the traffic, the cache keeps up only with small bursts of those. */
static inline bool is_bound_by_split_stores(const Work *work)
{
    return work->stores_triples && work->stored > 2 * work->loaded;
}

Work work_of(const Program *program, const KernelPlan *kernel);

/* One that goes along a row, as y[at][j] does, or else one that does not. */
bool has_indexed_store(Block block, bool along_row);

/* The most packs, up to `most`, that keep `bytes_wanted` or less in flight for a thread. */
int packs_for(const Work *work, int width, int bytes_wanted, int most);

/* Whether packs of that width have enough arithmetic on j to deserve a kernel for aligned views. */
static inline bool gains_from_alignment(const Work *work, int width)
{
    /* That form also has one plane in a block, whose addresses then take no thread's time. */
    const bool gains_in_planes =
        has_planes(work->domain) && (work->has_gather || work->cost >= LEAST_BUSY_COST);
    return (work->uses_j || gains_in_planes) && width > 1 && work->scope == SCOPE_NONE &&
           !is_jagged(work->domain) && !has_jagged_planes(work->domain);
}

#endif
