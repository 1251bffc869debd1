/* What only the statements of a nest have: walks, and reads of tiles. */
#ifndef EMIT_WALKS_H
#define EMIT_WALKS_H

#include "emit/expressions.h"
#include "schedule/boxes.h"

/* The name of the tile's element, with "_tile" or "_line" for those. */
const char *tile_name(Namer *names, const NestTile *tile, const char *suffix);

/* The sums that the kernel computes with, in the order in which the launcher lists them. */
typedef struct Numbers {
    int count;
    const Affine *sums[AXES + 1];
    const char *names[AXES + 1];
} Numbers;

Numbers numbers_of(const Nest *nest);

/* `value` less `first`. */
const char *print_distance(Printer *printer, const Value *first, const Value *value);

/* The statements for one line. */
const char *print_line(Printer *printer);

/* Returns false, having printed nothing, unless it is a loop that a thread without a line must
 * skip. */
bool print_guarded_loop(Printer *printer, const Statement *statement);

void print_walk(Printer *printer, const Statement *loop);
void print_feed_in_walk(Printer *printer, const Statement *feed);
/* NULL for an ordinary read through a view. */
const char *print_read_in_nest(Printer *printer, const Value *read);

#endif
