#include "arrays.h"

#include <stdlib.h>
#include <string.h>

enum { GUARD_BYTE = 0xa5 };

typedef struct held {
    struct held *next;
    void *host;
    c2d_array array;
    c2d_offsets *structure;
    c2d_array guarded; /* a view of `array` */
} held;

static held *holdings;

static held *hold(void)
{
    held *const item = calloc(1, sizeof *item);
    EXPECT(item);
    item->next = holdings;
    holdings = item;
    return item;
}

void *host_memory(int64_t count, size_t item_bytes)
{
    void *const memory = hold()->host = calloc(count ? (size_t)count : 1, item_bytes);
    EXPECT(memory);
    return memory;
}

uint32_t random_below(uint32_t limit)
{
    static uint64_t state;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((state >> 32) * limit >> 32);
}

uint8_t *random_bytes(int64_t count)
{
    uint8_t *const bytes = host_memory(count, 1);
    for (int64_t k = 0; k < count; k++)
        bytes[k] = (uint8_t)random_below(256);
    return bytes;
}

float *random_floats(int64_t count)
{
    float *const floats = host_memory(count, sizeof *floats);
    for (int64_t k = 0; k < count; k++)
        floats[k] = (float)random_below(1 << 24) * 0x1p-23f - 1;
    return floats;
}

static c2d_array as_rectangle(c2d_array array)
{
    if (!array.structure)
        return array;
    int64_t first = 0;
    C2D_CHECK(c2d_copy(c2d_wrap(&first, C2D_INT64, 1, 1, 0, C2D_CPU),
                       c2d_wrap(array.offsets, C2D_INT64, 1, 1, 0, array.device), NULL));
    const char *const data =
        array.data ? (char *)array.data + (size_t)first * c2d_type_size(array.type) : NULL;
    return c2d_wrap(data, array.type, 1, c2d_offsets_total(array.structure), 0, array.device);
}

static c2d_array filled(c2d_array array, const void *values)
{
    const c2d_array flat = as_rectangle(array);
    if (values)
        C2D_CHECK(
            c2d_copy(flat, c2d_wrap(values, flat.type, flat.rows, flat.cols, 0, C2D_CPU), NULL));
    return array;
}

c2d_array pitched(c2d_type type, int64_t rows, int64_t cols, const void *values)
{
    held *const item = hold();
    C2D_CHECK(c2d_alloc(&item->array, type, rows, cols, C2D_PITCHED, device));
    return filled(item->array, values);
}

c2d_array jagged(c2d_type type, const c2d_offsets *structure, const void *values)
{
    held *const item = hold();
    C2D_CHECK(c2d_alloc_jagged(&item->array, type, structure));
    return filled(item->array, values);
}

c2d_array guarded(c2d_type type, int64_t rows, int64_t cols, size_t pitch, size_t lead,
                  const void *values)
{
    const size_t bytes = lead + (size_t)(rows - 1) * pitch + (size_t)cols * c2d_type_size(type);
    void *const guards = memset(host_memory(1, bytes), GUARD_BYTE, bytes);
    const c2d_array whole = pitched(C2D_UINT8, 1, (int64_t)bytes, guards);
    holdings->guarded = c2d_wrap((char *)whole.data + lead, type, rows, cols, pitch, device);
    return filled(holdings->guarded, values);
}

c2d_array strided(c2d_array memory, int64_t first, const int64_t sizes[3], const int64_t steps[3])
{
    const int64_t bytes = (int64_t)c2d_type_size(memory.type);
    const int64_t strides[] = {bytes * steps[0], bytes * steps[1], bytes * steps[2]};
    return c2d_wrap_strided((char *)memory.data + bytes * first, memory.type, sizes, strides,
                            device);
}

c2d_array window(c2d_array array, int64_t row, int64_t col, int64_t rows, int64_t cols)
{
    c2d_array view;
    C2D_CHECK(c2d_window(&view, array, row, col, rows, cols));
    return view;
}

c2d_offsets *rows_of(const int64_t *lengths, int64_t rows)
{
    held *const item = hold();
    C2D_CHECK(c2d_offsets_from_lengths(&item->structure, lengths, C2D_INT64, rows, device, NULL));
    return item->structure;
}

c2d_offsets *rows_at(const int64_t *offsets, int64_t rows)
{
    held *const item = hold();
    C2D_CHECK(c2d_offsets_from_csr(&item->structure, offsets, C2D_INT64, rows, device, NULL));
    return item->structure;
}

c2d_offsets *reserved_rows(int64_t most_rows, int64_t most_values)
{
    held *const item = hold();
    C2D_CHECK(c2d_offsets_reserve(&item->structure, most_rows, most_values, device));
    return item->structure;
}

void *fetch(c2d_array array)
{
    const c2d_array flat = as_rectangle(array);
    void *const values = host_memory(flat.rows * flat.cols, c2d_type_size(flat.type));
    C2D_CHECK(c2d_copy(c2d_wrap(values, flat.type, flat.rows, flat.cols, 0, C2D_CPU), flat, NULL));
    return values;
}

static void check_guards(c2d_array whole, c2d_array view)
{
    const uint8_t *const bytes = fetch(whole);
    const int64_t lead = (char *)view.data - (char *)whole.data;
    const int64_t row_bytes = view.cols * (int64_t)c2d_type_size(view.type);
    for (int64_t k = 0; k < whole.cols; k++)
        if (k < lead || (k - lead) % (int64_t)view.pitch >= row_bytes)
            EXPECT_EQUAL(bytes[k], GUARD_BYTE);
}

void release_test_arrays(void)
{
    while (holdings) {
        held *const item = holdings;
        holdings = item->next;
        if (item->guarded.data)
            check_guards(item->array, item->guarded);
        C2D_CHECK(c2d_free(&item->array));
        C2D_CHECK(c2d_offsets_free(item->structure));
        free(item->host);
        free(item);
    }
}
