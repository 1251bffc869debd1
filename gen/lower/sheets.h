/* Single planes, as arrays of their own. */
#ifndef LOWER_SHEETS_H
#define LOWER_SHEETS_H

#include "ir/program.h"

enum { MOST_SHEETS = 96 }; /* each is a view among a kernel's arguments, whose room is limited */

/* For the access's plane, which is `index`. NULL if there is no room for another. */
const Sheet *sheet_for(Program *program, const Access *access, const Value *index);

#endif
