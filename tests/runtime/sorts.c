/* Sorts and selections of lines on both sides of each length at which a GPU goes about them
 * otherwise. The expected order comes from qsort. tests/python has the rest of the language. */
#include "sorts.h"

#include <math.h>
#include <stdlib.h>

#include "arrays.h"

typedef enum { SCATTERED, TIED, RISING, FALLING, PATTERNS } Pattern;

static float *line_of(Pattern pattern, int64_t count)
{
    static const float specials[] = {NAN, INFINITY, -INFINITY, 0.0f, -0.0f, 1, -1};
    float *const values = random_floats(count);
    for (int64_t k = 0; k < count; k++) {
        if (pattern == TIED) /* with NaN only near the start, so that later pieces differ */
            values[k] = k < 100 || k % 3 == 0 ? specials[(k > 100) + random_below(6)] : 0;
        else if (pattern != SCATTERED)
            values[k] = (float)(pattern == RISING ? k / 2 : -k);
    }
    return values;
}

static const float *compared;
static int direction;

static int by_value(const void *first, const void *second)
{
    const int32_t a = *(const int32_t *)first, b = *(const int32_t *)second;
    const float x = compared[a], y = compared[b];
    const int order = isnan(x) || isnan(y) ? !!isnan(x) - !!isnan(y) : (x > y) - (x < y);
    return order ? direction * order : a - b;
}

static const int32_t *order_of(const float *line, int64_t count, int wanted_direction)
{
    int32_t *const order = host_memory(count, sizeof *order);
    for (int32_t k = 0; k < count; k++)
        order[k] = k;
    compared = line, direction = wanted_direction;
    qsort(order, (size_t)count, sizeof *order, by_value);
    return order;
}

static bool is_same(float a, float b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static float median_of(const float *line, int64_t count)
{
    const int32_t *const order = order_of(line, count, 1);
    return !count || isnan(line[order[count - 1]])
               ? NAN
               : (float)(((double)line[order[(count - 1) / 2]] + line[order[count / 2]]) / 2);
}

static void expect_median(float found, const float *line, int64_t count)
{
    EXPECT(is_same(found + 0.0f, median_of(line, count) + 0.0f));
}

static void expect_top(const int32_t *found, int64_t wanted, const float *line, int64_t count)
{
    const int32_t *const order = order_of(line, count, -1);
    for (int64_t k = 0; k < wanted; k++)
        EXPECT_EQUAL(found[k], k < count ? order[k] : -1);
}

static sorts_arrays rectangles(const float *values, int64_t rows, int64_t cols, int64_t wanted)
{
    double *const wide = host_memory(rows * cols, sizeof *wide);
    for (int64_t k = 0; k < rows * cols; k++)
        wide[k] = values[k];
    static size_t turn; /* rows that are aligned and adjoin take turns with others */
    const size_t gap = 4 * (turn++ % 3 == 0);
    return (sorts_arrays){
        .x = guarded(C2D_FLOAT32, rows, cols, 4 * (size_t)cols + gap, gap, values),
        .y = guarded(C2D_FLOAT32, rows, cols, 4 * (size_t)cols + 2 * gap, 2 * gap, NULL),
        .places = pitched(C2D_INT32, rows, cols, NULL),
        .wide = pitched(C2D_FLOAT64, rows, cols, wide),
        .best = pitched(C2D_FLOAT32, rows, wanted, NULL),
        .where = pitched(C2D_INT32, rows, wanted, NULL),
        .middle = pitched(C2D_FLOAT32, rows, 1, NULL)};
}

static void expect_sorted(const float *values, int64_t rows, int64_t cols)
{
    const sorts_arrays m = rectangles(values, rows, cols, 1);
    C2D_CHECK(sorts_values(&m, NULL));
    C2D_CHECK(sorts_median(&m, NULL));
    C2D_CHECK(sorts_order(&m, NULL));
    const float *const sorted = fetch(m.y), *const middle = fetch(m.middle);
    const int32_t *const places = fetch(m.places);
    C2D_CHECK(sorts_wide_order(&m, NULL));
    const int32_t *const wide_places = fetch(m.places);
    for (int64_t i = 0; i < rows; i++) {
        const float *const line = values + i * cols;
        const int32_t *const order = order_of(line, cols, 1);
        for (int64_t j = 0; j < cols; j++) {
            EXPECT(is_same(sorted[i * cols + j], line[order[j]]));
            EXPECT_EQUAL(places[i * cols + j], order[j]);
            EXPECT_EQUAL(wide_places[i * cols + j], order[j]);
        }
        expect_median(middle[i], line, cols);
    }
}

TEST(rows_of_any_length_are_sorted_stably)
{
    static const int64_t shapes[][2] = {
        {3, 0},   {70, 1},  {37, 16}, {19, 17},  {40, 32},  {9, 101},  {5, 96},   {3, 256},
        {3, 257}, {2, 512}, {2, 700}, {2, 1025}, {2, 2049}, {1, 4096}, {2, 8193}, {1, 37000}};
    for (int k = 0; k < COUNT(shapes); k++)
        for (Pattern pattern = SCATTERED; pattern <= TIED; pattern++)
            expect_sorted(line_of(pattern, shapes[k][0] * shapes[k][1]), shapes[k][0],
                          shapes[k][1]);
}

#ifdef STANDIN_ASAN
enum { RADIX_LENGTH = 160001 };
#else
enum { RADIX_LENGTH = (1 << 22) + 1 };
#endif

TEST(very_long_rows_are_sorted_stably)
{
    const int64_t cols = device == C2D_CUDA ? RADIX_LENGTH : 70000;
    expect_sorted(line_of(TIED, cols), 1, cols);
    expect_sorted(line_of(SCATTERED, 2 * (cols / 3)), 2, cols / 3);
}

static void expect_tops(Pattern pattern, int64_t rows, int64_t cols, int64_t wanted)
{
    const float *const values = line_of(pattern, rows * cols);
    const sorts_arrays m = rectangles(values, rows, cols, wanted);
    C2D_CHECK(sorts_top(&m, NULL));
    const float *const best = fetch(m.best);
    const int32_t *const where = fetch(m.where);
    C2D_CHECK(sorts_computed_top(&m, NULL));
    const int32_t *const computed_where = fetch(m.where);
    C2D_CHECK(sorts_wide_top(&m, NULL));
    const int32_t *const wide_where = fetch(m.where);
    for (int64_t i = 0; i < rows; i++)
        expect_top(where + i * wanted, wanted, values + i * cols, cols);
    EACH_ELEMENT (i, j, rows, wanted) {
        const int32_t place = where[i * wanted + j];
        EXPECT(is_same(best[i * wanted + j], place < 0 ? -INFINITY : values[i * cols + place]));
        EXPECT_EQUAL(wide_where[i * wanted + j], place);
        EXPECT_EQUAL(computed_where[i * wanted + j], place);
    }
}

TEST(the_greatest_come_first_and_short_rows_are_filled)
{
    static const int64_t shapes[][3] = {{2, 0, 3},       {40, 5, 40},     {20, 64, 4},
                                        {9, 257, 8},     {5, 33, 1},      {3, 1024, 32},
                                        {1, 5001, 300},  {2, 600, 700},   {2, 9000, 50},
                                        {1, 9000, 2100}, {1, 9000, 4500}, {1, 4200, 4300}};
    for (int k = 0; k < COUNT(shapes); k++)
        for (Pattern pattern = SCATTERED; pattern < (shapes[k][2] < 1000 ? PATTERNS : RISING);
             pattern++)
            expect_tops(pattern, shapes[k][0], shapes[k][1], shapes[k][2]);
}

/* On the stand-in, which far fewer pieces fill. tests/python has the size for a GPU. */
TEST(the_pieces_of_a_long_row_are_selected_from_again)
{
    for (Pattern pattern = SCATTERED; pattern < PATTERNS; pattern++)
        expect_tops(pattern, 1, 40001, 50);
}

/* One thread has all that pass the first bound, since the others have little. */
TEST(a_selection_whose_candidates_overflow_tightens_its_bound)
{
    enum { COLS = 512, WANTED = 2 };
    float *const values = random_floats(COLS);
    for (int j = 0; j < COLS; j++)
        values[j] += j / 4 % 32 == 0 ? (float)(j % 7) + 10 : -10;
    sorts_arrays m = rectangles(values, 1, COLS, WANTED);
    m.x = pitched(C2D_FLOAT32, 1, COLS, values);
    C2D_CHECK(sorts_top(&m, NULL));
    expect_top(fetch(m.where), WANTED, values, COLS);
}

TEST(narrow_keys_share_a_word_with_their_places)
{
    const int64_t lengths[] = {7, 200, 1500, 9000, 33000, device == C2D_CUDA ? RADIX_LENGTH : 1};
    for (int k = 0; k < COUNT(lengths); k++) {
        const int64_t cols = lengths[k];
        int16_t *const shorts = host_memory(cols, sizeof *shorts);
        float *const values = host_memory(cols, sizeof *values);
        for (int64_t j = 0; j < cols; j++)
            values[j] = shorts[j] = (int16_t)(j % 3   ? (int)random_below(1 << 16) + INT16_MIN
                                              : j % 2 ? INT16_MIN
                                                      : INT16_MAX);
        sorts_arrays m = rectangles(values, 1, cols, 5);
        m.shorts = pitched(C2D_INT16, 1, cols, shorts),
        m.sorted = pitched(C2D_INT16, 1, cols, NULL);
        C2D_CHECK(sorts_short_values(&m, NULL));
        C2D_CHECK(sorts_short_order(&m, NULL));
        const int16_t *const sorted = fetch(m.sorted);
        const int32_t *const places = fetch(m.places), *const order = order_of(values, cols, 1);
        for (int64_t j = 0; j < cols; j++)
            EXPECT(places[j] == order[j] && sorted[j] == shorts[order[j]]);
        expect_top(fetch(m.where), 5, values, cols);
        expect_median(*(const float *)fetch(m.middle), values, cols);
    }
}

TEST(jagged_rows_of_mixed_lengths)
{
    enum { ROWS = 300, WANTED = 6 };
    int64_t lengths[ROWS], total = 0;
    for (int i = 0; i < ROWS; i++)
        total += lengths[i] = i == 47                 ? 66000
                              : i == 37               ? 9000
                              : i == 60               ? 4200
                              : i % 20 == 3 && i > 40 ? 300 + 10 * i
                              : i == ROWS - 1         ? 0
                                              : (int)random_below(i < 40 || i > 100 ? 12 : 200);
    c2d_offsets *const reserved = reserved_rows(ROWS + 5, total + 100);
    C2D_CHECK(c2d_offsets_set_lengths(reserved, lengths, C2D_INT64, ROWS, NULL));
    C2D_CHECK(c2d_offsets_sync(reserved, NULL)); /* for the copies of this test */
    const c2d_offsets *const structures[] = {rows_of(lengths, ROWS), reserved};
    for (int k = 0; k < 2; k++) {
        const float *const values = line_of(k ? TIED : SCATTERED, total + 100);
        const sorts_arrays m = {.pt = jagged(C2D_FLOAT32, structures[k], values),
                                .jets = jagged(C2D_FLOAT32, structures[k], NULL),
                                .ranks = jagged(C2D_INT32, structures[k], NULL),
                                .where = pitched(C2D_INT32, ROWS, WANTED, NULL),
                                .middle = pitched(C2D_FLOAT32, ROWS, 1, NULL)};
        C2D_CHECK(sorts_jagged(&m, NULL));
        C2D_CHECK(sorts_jagged_top(&m, NULL));
        C2D_CHECK(sorts_jagged_median(&m, NULL));
        const float *const sorted = fetch(m.jets), *const middle = fetch(m.middle);
        const int32_t *const ranks = fetch(m.ranks), *const where = fetch(m.where);
        C2D_CHECK(sorts_jagged_values(&m, NULL));
        C2D_CHECK(sorts_jagged_order(&m, NULL));
        const float *const untagged = fetch(m.jets);
        const int32_t *const places = fetch(m.ranks);
        for (int64_t i = 0, start = 0; i < ROWS; start += lengths[i++]) {
            const int32_t *const order = order_of(values + start, lengths[i], 1);
            for (int64_t j = 0; j < lengths[i]; j++) {
                EXPECT(is_same(sorted[start + j], values[start + order[j]]));
                EXPECT(is_same(untagged[start + j], sorted[start + j]));
                EXPECT_EQUAL(ranks[start + order[j]], j);
                EXPECT_EQUAL(places[start + j], order[j]);
            }
            expect_top(where + i * WANTED, WANTED, values + start, lengths[i]);
            expect_median(middle[i], values + start, lengths[i]);
        }
    }
}

/* The room would be cut into pieces, if it held values. */
TEST(all_of_no_rows_in_a_large_room)
{
    enum { ROOM = 200000, WANTED = 2 };
    const int64_t lengths[1] = {0};
    c2d_offsets *const reserved = reserved_rows(5, ROOM);
    C2D_CHECK(c2d_offsets_set_lengths(reserved, lengths, C2D_INT64, 0, NULL));
    const float *const values = line_of(SCATTERED, ROOM);
    const sorts_arrays m = {.pt = jagged(C2D_FLOAT32, reserved, values),
                            .first = pitched(C2D_INT32, 1, WANTED, NULL),
                            .centre = pitched(C2D_FLOAT32, 1, 1, NULL)};
    C2D_CHECK(sorts_jagged_all(&m, NULL));
    expect_top(fetch(m.first), WANTED, values, 0);
    expect_median(*(const float *)fetch(m.centre), values, 0);
}
