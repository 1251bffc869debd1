/* A jammed loop runs outside the loop over a thread's elements, and not inside the element
 * function. Each trip then serves all the elements: what they share is loaded or computed once, a
 * GPU needs few registers, and a CPU's vectors go across the elements. Its bounds must be uniform,
 * which means the same for all elements. */
#ifndef SCHEDULE_JAM_H
#define SCHEDULE_JAM_H

#include "schedule/stage_plan.h"

/* Fills in plan->facts, apart from what jam_loops decides. */
void find_facts(StagePlan *plan);

bool is_uniform(const StagePlan *plan, const Value *value);

/* Whether it is a read for whose sake a loop is jammed, though the plan has no tiles. */
bool gains_without_tiles(const void *plan, const Value *value);

/* Moves the loops that read tiles or trips' sheets from plan->body to plan->jammed, and sets
 * plan->cost. */
void jam_loops(StagePlan *plan);

/* How many trips of a jammed loop one pass over the elements does, while so many are left. A CPU
 * then makes fewer passes, and a GPU has more sheets' loads in flight. */
int trips_in_a_pass(const StagePlan *plan, const Statement *loop);

/* Whether a statement in plan->jammed is a loop that runs once for all elements. */
static inline bool is_jammed_loop(const StagePlan *plan, const Statement *statement)
{
    return statement->kind == STATEMENT_LOOP && plan->facts[statement->variable->number].is_uniform;
}

/* The same for a loop or a declaration. */
static inline bool runs_once(const StagePlan *plan, const Statement *statement)
{
    return (statement->kind == STATEMENT_LET || statement->kind == STATEMENT_LOOP) &&
           plan->facts[statement->variable->number].is_uniform;
}

/* Whether it is the outer loop of a window that c2d_fold_window computes. Channels share their
 * counters, so the mark is on the state that the loop's last statement assigns. */
static inline bool is_separated(const StagePlan *plan, const Statement *statement)
{
    return statement->kind == STATEMENT_LOOP && statement->variable->loop->start &&
           plan->facts[statement->body.items[statement->body.count - 1]->variable->number]
               .is_separated;
}

#endif
