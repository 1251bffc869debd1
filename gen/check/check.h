/* Settles the ops' names, types, shapes and order, and builds their routines. */
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include "ir/routine.h"

/* The result is of use only if no error was reported. */
Routines check_ops(Diagnostics *diagnostics, const Spec *spec);

Evaluator evaluate_constant;

#endif
