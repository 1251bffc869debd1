/* Row structures that are set again and again, and the ops and filters that follow them. */
#include "batches.h"

#include <string.h>

#include "arrays.h"

enum { MOST_ROWS = 3000, MOST_VALUES = 60000, UNTOUCHED = -1 };

/* Its memory ends with the last value that there is room for. */
static c2d_array values_for(const c2d_offsets *structure, int64_t room, const int32_t *values)
{
    const c2d_array flat = guarded(C2D_INT32, 1, room, (size_t)room * 4, 4, values);
    return c2d_wrap_jagged(flat.data, C2D_INT32, structure);
}

static int32_t *untouched(int64_t count)
{
    return memset(host_memory(count, 4), 255, (size_t)count * 4);
}

static int32_t *all_values(c2d_array array)
{
    return fetch(c2d_wrap(array.data, C2D_INT32, 1, array.cols, 0, device));
}

static int32_t *small_numbers(int64_t count)
{
    int32_t *const numbers = host_memory(count, sizeof *numbers);
    for (int64_t k = 0; k < count; k++)
        numbers[k] = (int32_t)random_below(100);
    return numbers;
}

/* Row 5 is `long_row` values long. */
static int64_t *random_offsets(int64_t rows, int64_t first, uint32_t longest, int64_t long_row)
{
    int64_t *const offsets = host_memory(rows + 1, sizeof *offsets);
    offsets[0] = first;
    for (int64_t i = 0; i < rows; i++)
        offsets[i + 1] = offsets[i] + (i == 5 ? long_row : random_below(longest + 1));
    return offsets;
}

static const void *on_device(const int64_t *entries, int64_t count, c2d_type type)
{
    int32_t *const narrow = host_memory(count, sizeof *narrow);
    for (int64_t k = 0; k < count; k++)
        narrow[k] = (int32_t)entries[k];
    return pitched(type, 1, count, c2d_type_size(type) == 4 ? (void *)narrow : entries).data;
}

static void expect_values(c2d_array array, const int32_t *expected)
{
    const int32_t *const found = all_values(array);
    for (int64_t k = 0; k < array.cols; k++)
        EXPECT_EQUAL(found[k], expected[k]);
}

static void expect_offsets(const c2d_offsets *structure, const int64_t *expected, int64_t rows)
{
    EXPECT_EQUAL(c2d_offsets_view(structure).cols, rows + 1);
    EXPECT(memcmp(fetch(c2d_offsets_view(structure)), expected, (size_t)(rows + 1) * 8) == 0);
}

static void expect_filter(batches_arrays *m, const int32_t *x, const int64_t *offsets, int64_t rows)
{
    c2d_offsets *const kept = reserved_rows(MOST_ROWS, MOST_VALUES);
    int32_t *const good = untouched(MOST_VALUES), *const from = untouched(MOST_VALUES);
    int64_t *const starts = host_memory(rows + 1, sizeof *starts), count = 0;
    m->good = values_for(kept, MOST_VALUES, good);
    m->from = values_for(kept, MOST_VALUES, from);
    C2D_CHECK(batches_select(m, 40, NULL));
    for (int64_t i = 0; i < rows; starts[++i] = count) {
        for (int64_t k = offsets[i]; k < offsets[i + 1]; k++) {
            if (x[k] > 40) {
                good[count] = x[k];
                from[count++] = (int32_t)(k - offsets[i]);
            }
        }
    }
    expect_values(m->good, good);
    expect_values(m->from, from);
    expect_offsets(kept, starts, rows);
}

/* An op of each schedule must see these rows, and touch no other value. */
static void expect_rows(const c2d_offsets *structure, const int64_t *offsets, int64_t rows)
{
    c2d_status (*const ops[])(const batches_arrays *, c2d_stream) = {batches_negate, batches_place,
                                                                     batches_scan, batches_recur};
    const int32_t *const x = small_numbers(MOST_VALUES);
    batches_arrays m = {.x = values_for(structure, MOST_VALUES, x),
                        .s = pitched(C2D_INT32, rows, 1, untouched(rows)),
                        .total = pitched(C2D_INT32, 1, 1, untouched(1)),
                        .bins = pitched(C2D_INT32, 1, 100, NULL)};
    for (int op = 0; op < COUNT(ops); op++) {
        int32_t *const y = untouched(MOST_VALUES);
        m.y = values_for(structure, MOST_VALUES, y);
        C2D_CHECK(ops[op](&m, NULL));
        for (int64_t i = 0; i < rows; i++) {
            for (int64_t j = 0, k = offsets[i]; k < offsets[i + 1]; j++, k++) {
                const int32_t before = j > 0 ? y[k - 1] : 0;
                y[k] = (int32_t[]){-x[k], (int32_t)(x[k] + 1000 * j + i), x[k] + before,
                                   x[k] - before}[op];
            }
        }
        expect_values(m.y, y);
    }
    C2D_CHECK(batches_sum_rows(&m, NULL));
    C2D_CHECK(batches_sum_all(&m, NULL));
    C2D_CHECK(batches_count(&m, NULL));
    int32_t *const sums = fetch(m.s), counts[100] = {0}, total = 0;
    for (int64_t i = 0; i < rows; i++) {
        const int32_t before = total;
        for (int64_t k = offsets[i]; k < offsets[i + 1]; k++) {
            total += x[k];
            counts[x[k]]++;
        }
        EXPECT_EQUAL(sums[i], total - before);
    }
    EXPECT_EQUAL(*(int32_t *)fetch(m.total), total);
    expect_values(m.bins, counts);
    expect_filter(&m, x, offsets, rows);
    expect_offsets(structure, offsets, rows);
}

TEST(ops_follow_each_setting)
{
    const struct {
        int64_t rows, first, longest, long_row;
        c2d_type type;
    } batches[] = {{MOST_ROWS, 0, 10, 3, C2D_INT32},
                   {200, 1001, 200, 30000, C2D_UINT64},
                   {0, 7, 0, 0, C2D_INT64},
                   {2000, 0, 0, 2049, C2D_UINT32},
                   {6, 0, 0, MOST_VALUES, C2D_INT64}};
    c2d_offsets *const structure = reserved_rows(MOST_ROWS, MOST_VALUES);
    const int64_t *const address = c2d_offsets_view(structure).data;
    expect_rows(structure, host_memory(MOST_ROWS + 1, 8), MOST_ROWS);
    for (int k = 0; k < COUNT(batches); k++) {
        const int64_t rows = batches[k].rows;
        const int64_t *const offsets = random_offsets(
            rows, batches[k].first, (uint32_t)batches[k].longest, batches[k].long_row);
        C2D_CHECK(c2d_offsets_set_csr(structure, on_device(offsets, rows + 1, batches[k].type),
                                      batches[k].type, rows, NULL));
        expect_rows(structure, offsets, rows);
        C2D_CHECK(c2d_offsets_sync(structure, NULL));
        EXPECT_EQUAL(c2d_offsets_total(structure), offsets[rows] - offsets[0]);
        EXPECT(c2d_offsets_view(structure).data == address);
    }
}

TEST(lengths_may_be_on_either_side)
{
    c2d_offsets *const structure = reserved_rows(MOST_ROWS, MOST_VALUES);
    for (int is_on_host = 0; is_on_host < 2; is_on_host++) {
        const int64_t *const offsets = random_offsets(MOST_ROWS, 0, 20, 5000);
        int64_t *const lengths = host_memory(MOST_ROWS, sizeof *lengths);
        for (int i = 0; i < MOST_ROWS; i++)
            lengths[i] = offsets[i + 1] - offsets[i];
        const c2d_type type = is_on_host ? C2D_INT64 : C2D_UINT32;
        C2D_CHECK(c2d_offsets_set_lengths(
            structure, is_on_host ? lengths : on_device(lengths, MOST_ROWS, type), type, MOST_ROWS,
            NULL));
        expect_rows(structure, offsets, MOST_ROWS);
    }
}

/* A call on the CPU fails for what it is given. On a GPU, the next call that waits does. */
static c2d_status outcome_of(c2d_status queued)
{
    return device == C2D_CPU || queued != C2D_OK ? queued : c2d_sync(NULL);
}

TEST(a_bad_setting_leaves_every_row_empty_until_the_next)
{
    const struct {
        bool are_lengths;
        c2d_type type;
        int64_t at, entry;
        const char *message;
    } faults[] = {{false, C2D_INT32, 0, -1, "row 0"},
                  {false, C2D_INT64, 2900, 5, "row 2899"},
                  {false, C2D_INT64, MOST_ROWS, MOST_VALUES + 1, "row 2999"},
                  {false, C2D_UINT64, 1500, INT64_MIN, "row 1499"},
                  {true, C2D_INT32, 77, -3, "row 77"},
                  {true, C2D_INT64, 2000, INT64_MAX, "row 2000"}};
    c2d_offsets *const structure = reserved_rows(MOST_ROWS, MOST_VALUES);
    const int64_t *const offsets = random_offsets(MOST_ROWS, 0, 10, 9000);
    for (int k = 0; k < COUNT(faults); k++) {
        int64_t *const entries = host_memory(MOST_ROWS + 1, sizeof *entries);
        for (int i = 0; i <= MOST_ROWS; i++)
            entries[i] = i == faults[k].at       ? faults[k].entry
                         : faults[k].are_lengths ? 2
                                                 : offsets[i];
        C2D_CHECK(c2d_offsets_set_csr(structure, offsets, C2D_INT64, MOST_ROWS, NULL));
        const void *const there = on_device(entries, MOST_ROWS + 1, faults[k].type);
        EXPECT_REFUSAL(
            C2D_ERROR_ARGUMENT, faults[k].message,
            outcome_of((faults[k].are_lengths ? c2d_offsets_set_lengths : c2d_offsets_set_csr)(
                structure, there, faults[k].type, MOST_ROWS, NULL)));
        expect_rows(structure, host_memory(MOST_ROWS + 1, 8), MOST_ROWS);
        EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, faults[k].message, c2d_offsets_sync(structure, NULL));
        EXPECT_EQUAL(c2d_offsets_total(structure), 0);
    }
    C2D_CHECK(c2d_offsets_set_csr(structure, offsets, C2D_INT64, MOST_ROWS, NULL));
    C2D_CHECK(c2d_offsets_sync(structure, NULL));
    expect_rows(structure, offsets, MOST_ROWS);
}

TEST(a_filter_with_too_little_room_is_a_bad_setting)
{
    const int64_t *const offsets = random_offsets(MOST_ROWS, 0, 10, 9000),
                         total = offsets[MOST_ROWS];
    const c2d_array x = jagged(C2D_INT32, rows_at(offsets, MOST_ROWS), small_numbers(total));
    const int64_t rooms[] = {total, total - 1, 1};
    for (int k = 0; k < COUNT(rooms); k++) {
        c2d_offsets *const kept = reserved_rows(MOST_ROWS, rooms[k]);
        const batches_arrays m = {.x = x,
                                  .good = values_for(kept, rooms[k], NULL),
                                  .from = values_for(kept, rooms[k], NULL)};
        EXPECT_EQUAL(outcome_of(batches_select(&m, -1, NULL)), k ? C2D_ERROR_ARGUMENT : C2D_OK);
        expect_offsets(kept, k == 0 ? offsets : host_memory(MOST_ROWS + 1, 8), MOST_ROWS);
        if (k > 0)
            EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "row ", c2d_offsets_sync(kept, NULL));
        C2D_CHECK(batches_select(&m, 100, NULL));
        C2D_CHECK(c2d_offsets_sync(kept, NULL));
    }
}

TEST(a_bad_setting_from_host_memory_fails_at_once)
{
    EXPECT_REFUSAL(
        C2D_ERROR_ARGUMENT, "row 1 starts at 3 but ends at 2",
        c2d_offsets_set_csr(reserved_rows(2, 9), (int64_t[]){0, 3, 2}, C2D_INT64, 2, NULL));
}

TEST(a_good_setting_does_not_hide_a_bad_one_from_any_call_that_waits)
{
    c2d_offsets *const structure = reserved_rows(2, 9);
    const void *const bad = on_device((int64_t[]){0, 3, 2}, 3, C2D_INT64), *const good = on_device(
                                                                               (int64_t[]){0, 1, 2},
                                                                               3, C2D_INT64);
    const c2d_array sums = pitched(C2D_INT32, 2, 1, NULL),
                    on_host = c2d_wrap(host_memory(2, 4), C2D_INT32, 2, 1, 0, C2D_CPU);
    for (int waiter = 0; waiter < 3; waiter++) {
        c2d_status status = c2d_offsets_set_csr(structure, bad, C2D_INT64, 2, NULL);
        C2D_CHECK(c2d_offsets_set_csr(structure, good, C2D_INT64, 2, NULL));
        if (device == C2D_CUDA)
            status = waiter == 0   ? c2d_sync(NULL)
                     : waiter == 1 ? c2d_offsets_sync(structure, NULL)
                                   : c2d_copy(on_host, sums, NULL);
        EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "row 1 starts at 3", status);
        C2D_CHECK(c2d_offsets_sync(structure, NULL));
    }
}

TEST(a_filter_starts_at_zero_wherever_its_source_starts)
{
    c2d_offsets *const source = reserved_rows(7, 9), *const kept = reserved_rows(7, 9);
    C2D_CHECK(c2d_offsets_set_csr(source, (int64_t[]){1, 2, 2, 7, 7, 7, 9, 9}, C2D_INT64, 7, NULL));
    const batches_arrays m = {.x = values_for(source, 9, NULL), .good = values_for(kept, 9, NULL)};
    C2D_CHECK(batches_first_two(&m, NULL));
    expect_offsets(kept, (int64_t[]){0, 1, 1, 3, 3, 3, 5, 5}, 7);
}

TEST(create_reserves_what_a_filter_needs)
{
    batches_arrays m;
    int32_t good[3] = {0};
    C2D_CHECK(batches_create(&m, &(batches_dims){.N = 2, .len = (int64_t[]){1, 3}}, device));
    C2D_CHECK(batches_upload_x(&m, (int32_t[]){5, 6, 1, 7}, NULL));
    C2D_CHECK(batches_select(&m, 4, NULL));
    C2D_CHECK(batches_download_good(&m, good, NULL));
    EXPECT(m.good.cols == 4 && c2d_offsets_total(m.good.structure) == 3);
    EXPECT(good[0] == 5 && good[1] == 6 && good[2] == 7);
    batches_destroy(&m);
}

TEST(misuse_of_structures_is_refused_at_once)
{
    const int64_t lengths[] = {1, 2, 3};
    c2d_offsets *const fixed = rows_of(lengths, 2), *const one = reserved_rows(2, 9),
                       *const other = reserved_rows(2, 9);
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "reserved for 2",
                   c2d_offsets_set_lengths(one, lengths, C2D_INT64, 3, NULL));
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "never changes",
                   c2d_offsets_set_lengths(fixed, lengths, C2D_INT64, 2, NULL));
    C2D_CHECK(c2d_offsets_set_lengths(one, lengths, C2D_INT64, 2, NULL));
    C2D_CHECK(c2d_offsets_set_lengths(other, lengths, C2D_INT64, 2, NULL));
    batches_arrays m = {.x = jagged(C2D_INT32, one, NULL),
                        .y = jagged(C2D_INT32, other, NULL),
                        .s = pitched(C2D_INT32, 3, 1, NULL),
                        .good = jagged(C2D_INT32, fixed, NULL),
                        .from = jagged(C2D_INT32, fixed, NULL)};
    EXPECT_REFUSAL(C2D_ERROR_SHAPE, "'y'", batches_negate(&m, NULL));
    EXPECT_REFUSAL(C2D_ERROR_SHAPE, "'s'", batches_sum_rows(&m, NULL));
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "reserve", batches_select(&m, 0, NULL));
    C2D_CHECK(c2d_copy(m.y, m.x, NULL)); /* which waits to compare the rows */
    m.good = jagged(C2D_INT32, one, NULL);
    m.from = jagged(C2D_INT32, one, NULL);
    EXPECT_REFUSAL(C2D_ERROR_OVERLAP, "'good'", batches_select(&m, 0, NULL));
}
