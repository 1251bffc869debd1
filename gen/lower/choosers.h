/* The loops whose counter chooses a plane, or an offset from a table of constants, as in
 * u[plane + k][i][j] and a[i + down[k]][j]. */
#ifndef LOWER_CHOOSERS_H
#define LOWER_CHOOSERS_H

#include "ir/program.h"

/* Marks their counters, by the variables' numbers. */
bool *find_choosers(const Program *program);

#endif
