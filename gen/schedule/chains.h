/* Which of a routine's actions a GPU takes in one pass, and with which bricks. */
#ifndef SCHEDULE_CHAINS_H
#define SCHEDULE_CHAINS_H

#include "ir/chain.h"

/* Gives each chain to its first action. The routine's usages must have been found. */
void find_chains(Arena *arena, Routine *routine);

/* In bricks.c. Returns false if not even the smallest brick suits. */
bool choose_brick(Chain *chain);

#endif
