/* Takes several parts of a routine through memory in one pass.
 *
 * A wave is a queue of stages that have equally many rows, and read only nearby rows of what the
 * others store. Each stage follows the one before it down the rows, as closely as their reads
 * allow, and so finds its rows in the cache. The results are those of one stage after the other. */
#ifndef C2D_SRC_CPU_WAVES_H
#define C2D_SRC_CPU_WAVES_H

#include "call/binding.h"

typedef struct c2d_wave c2d_wave;

/* It is released with free(). */
c2d_status c2d_make_wave(c2d_wave **wave);

/* Whether arrays of so many bytes leave the caches between one part and the next. */
bool c2d_is_worth_a_wave(int64_t bytes);
bool c2d_suits_waves(const c2d_binding *binding);

/* For a part that suits. `args` has its views, and is copied. What is queued may run first. */
void c2d_join_wave(c2d_wave *wave, const c2d_binding *binding, const void *args);

/* Runs what is queued. `wave` may be NULL. */
void c2d_finish_wave(c2d_wave *wave);

#endif
