/* A tile's halo, as an expression for the host. */
#ifndef EMIT_HALOS_H
#define EMIT_HALOS_H

#include "emit/expressions.h"

/* Its offsets in one dimension, as a c2d_interval. */
const char *print_halo(Printer *printer, const Halo *halo, Dimension dimension);

#endif
