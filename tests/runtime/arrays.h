/* Arrays for one test, on the device under test. All are released when the test ends. */
#ifndef ARRAYS_H
#define ARRAYS_H

#include "check.h"

#define EACH_ELEMENT(i, j, rows, cols)                                                             \
    for (int64_t i = 0; (i) < (rows); (i)++)                                                       \
        for (int64_t j = 0; (j) < (cols); (j)++)

/* Zeroed. */
void *host_memory(int64_t count, size_t item_bytes);

/* Repeatable. The floats are from -1 to 1. */
uint32_t random_below(uint32_t limit);
uint8_t *random_bytes(int64_t count);
float *random_floats(int64_t count);

/* `values` is dense host memory, or NULL for zeros. */
c2d_array pitched(c2d_type type, int64_t rows, int64_t cols, const void *values);
c2d_array jagged(c2d_type type, const c2d_offsets *structure, const void *values);

/* Wrapped memory that ends with the view's last element, and has `lead` bytes before its first.
 * When the test ends, those and the bytes between rows must be as they were. */
c2d_array guarded(c2d_type type, int64_t rows, int64_t cols, size_t pitch, size_t lead,
                  const void *values);

/* Where element [0][0][0] lies in some memory, and the steps from there, all in elements. */
typedef struct {
    int64_t first, steps[3];
} Layout;

c2d_array strided(c2d_array memory, int64_t first, const int64_t sizes[3], const int64_t steps[3]);
c2d_array window(c2d_array array, int64_t row, int64_t col, int64_t rows, int64_t cols);
c2d_offsets *rows_of(const int64_t *lengths, int64_t rows);
c2d_offsets *rows_at(const int64_t *offsets, int64_t rows);
c2d_offsets *reserved_rows(int64_t most_rows, int64_t most_values);

/* A dense copy in host memory. */
void *fetch(c2d_array array);

void release_test_arrays(void);

#endif
