/* What to tell someone who has called a function that the language lacks. */
#ifndef CHECK_ADVICE_H
#define CHECK_ADVICE_H

#include "read/spec.h"

/* Advises on the error just reported, if there is anything likely to say. */
void advise_on_unknown_function(Diagnostics *diagnostics, const Spec *spec, const Expr *call);

#endif
