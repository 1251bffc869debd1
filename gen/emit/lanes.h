/* The CPU's loops for a nest; see loops/lanes.h. */
#ifndef EMIT_LANES_H
#define EMIT_LANES_H

#include "emit/elements.h"

/* Sets `cpu_boxes`, a list that has one record if the CPU takes boxes. */
void add_cpu_boxes(OpBuilder *builder, Data *op);

void print_feed_in_lane(Printer *printer, const Statement *feed);

#endif
