/* The kernel and the launcher of a program's nest. */
#ifndef EMIT_BOXES_H
#define EMIT_BOXES_H

#include "emit/elements.h"

/* Sets `boxes`, a list that has one record if there is a nest. */
void add_boxes(OpBuilder *builder, Data *op);

#endif
