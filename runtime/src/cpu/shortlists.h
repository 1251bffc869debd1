/* Spares a selection the sort of most of its line. */
#ifndef C2D_SRC_CPU_SHORTLISTS_H
#define C2D_SRC_CPU_SHORTLISTS_H

#include "cpu/words.h"

/* Lists the tagged words of some of the `*count` elements, among which are the `wanted` first of
 * the line's order, and sets `*count` to their number. `spare` has room for two sorts of the line.
 */
c2d_excerpt c2d_shortlist(const c2d_coding *coding, const char *keys, int64_t *count,
                          int64_t wanted, int64_t *words, void *spare);

#endif
