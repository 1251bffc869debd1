/* Template data for an op's params. */
#ifndef EMIT_PARAMS_H
#define EMIT_PARAMS_H

#include "emit/elements.h"

/* Sets `params`, `initialisers` for the scalars among them, and `copied` for the others. */
void add_params(Namer *names, Params listed, Data *op);

#endif
