/* Recurrences, and scans down columns, on the CPU. */
#ifndef C2D_SRC_CPU_LINES_H
#define C2D_SRC_CPU_LINES_H

#include "cpu/stages.h"

/* As c2d_run_in_planes, for a recurrence or for scans down columns. */
c2d_status c2d_run_lines(const c2d_plane_work *first, int64_t planes);

/* How many tasks could share the lines of one plane. */
int64_t c2d_line_shares(const c2d_stage *stage, c2d_domain domain);

#endif
