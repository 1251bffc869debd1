/* The loops whose counter chooses a plane, or an offset from a table of constants, as in
 * u[plane + k][i][j] and a[i + down[k]][j]. Those that sample planes, as in
 * a[int(y) + k][j], count too, since all planes can then share the taps' places and weights. So do
 * short ones that pick rows, as in x[at[i][k]][j], since each row can then be read in packs. */
#ifndef LOWER_CHOOSERS_H
#define LOWER_CHOOSERS_H

#include "ir/program.h"

/* Marks their counters, by the variables' numbers. */
bool *find_choosers(const Program *program);

#endif
