/* Arrays with planes in every kind of layout, each beside a copy on the host with what it should
 * have. */
#ifndef VOLUMES_H
#define VOLUMES_H

#include "arrays.h"

typedef enum { DENSE, SKEWED, PADDED, TRANSPOSED, WITH_GAPS, LAYOUTS } LayoutKind;

typedef struct {
    c2d_array view, memory;
    int64_t sizes[3], steps[3], first;
    void *before; /* all of the memory */
} Volume;

#define EACH_OF(v, p, i, j)                                                                        \
    for (int64_t p = 0; (p) < (v).sizes[0]; (p)++)                                                 \
        EACH_ELEMENT (i, j, (v).sizes[1], (v).sizes[2])

extern LayoutKind layout; /* that `volume` gives */

/* Its values are multiples of `unit`. */
Volume volume_in(c2d_type type, int64_t planes, int64_t rows, int64_t cols, LayoutKind kind,
                 double unit);
Volume volume(c2d_type type, int64_t planes, int64_t rows, int64_t cols);
double at(const Volume *v, int64_t p, int64_t i, int64_t j);
void want(const Volume *v, int64_t p, int64_t i, int64_t j, double value);
/* Also of what lies between its elements. */
void expect_wanted(const Volume *v);
/* Calls `check` with each of the shapes, and the layouts in turn. */
void for_shapes(void (*check)(int64_t, int64_t, int64_t), const int64_t (*shapes)[3], int count);

#define FOR_SHAPES(check, ...)                                                                     \
    for_shapes(check, (const int64_t[][3]){__VA_ARGS__}, COUNT(((const int64_t[][3]){__VA_ARGS__})))

#endif
