/* The copy from which a part's other forms are made. */
#ifndef LOWER_FORMS_H
#define LOWER_FORMS_H

#include "ir/program.h"

/* A copy whose loops are statements, after the passes that any form needs. NULL if it costs more.
 */
Program *expanded_copy(const Program *program, int most_cost);

/* For such a copy, whose views are not moved on to any plane. */
void find_plane_for_each_read(const Value *read, Domain domain);

#endif
