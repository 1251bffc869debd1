/* On the CPU, each statement of a jammed loop is a pass over arrays that hold its variables for a
 * whole run. This makes those passes' vectors simpler. */
#ifndef SCHEDULE_CPU_JAM_H
#define SCHEDULE_CPU_JAM_H

#include "schedule/stage_plan.h"

/* Where plan->jammed treats all channels alike, it keeps only the first channel's statements and
 * sets plan->jammed_channels. Those then go over scalars, and no vector has to be taken apart. */
void merge_jammed_channels(StagePlan *plan);

/* The same for the element function, which then computes one scalar. */
void merge_body_channels(StagePlan *plan);

#endif
