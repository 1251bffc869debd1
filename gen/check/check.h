/* Settles the ops' names, types, shapes and hazards, and builds their programs. */
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include "ir/program.h"

/* The result is of use only if no error was reported. */
Programs check_ops(Diagnostics *diagnostics, const Spec *spec);

Evaluator evaluate_constant;

#endif
