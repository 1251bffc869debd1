/* Settles an op's names, types, shapes and hazards, and builds its program. */
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include "ir/program.h"

/* The result is of use only if no error was reported. */
Program *check_op(Diagnostics *diagnostics, const Spec *spec, const Op *op);

#endif
