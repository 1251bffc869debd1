#include "trips.h"

#include <float.h>
#include <math.h>

#include "volumes.h"

static int64_t wrapped(int64_t index, int64_t size) { return (index % size + size) % size; }

static void pick_rows(int64_t rows, int64_t trips, int64_t cols)
{
    enum { PLANES = 2, CHOICES = 150 }; /* so that the picks lie beyond both ends too */
    const Volume table = volume(C2D_FLOAT16, PLANES, CHOICES, cols);
    const Volume cycle = volume(C2D_FLOAT32, PLANES, CHOICES, cols);
    const Volume picks = volume(C2D_INT32, PLANES, rows, trips);
    const Volume y = volume(C2D_FLOAT32, PLANES, rows, cols);
    const Volume x = volume(C2D_FLOAT32, PLANES, rows, cols);
    const trips_arrays arrays = {
        .table = table.view, .cycle = cycle.view, .picks = picks.view, .y = y.view, .x = x.view};
    C2D_CHECK(trips_bag(&arrays, NULL));
    C2D_CHECK(trips_best(&arrays, NULL));
    EACH_OF (y, p, i, j) {
        double sum = 0, top = 0;
        for (int64_t k = 0; k < trips; k++) {
            const int64_t pick = (int64_t)at(&picks, p, i, k), row = pick - 20;
            sum += row >= 0 && row < CHOICES ? at(&table, p, row, j) : 7;
            top = pick % 3 ? fmax(top, at(&cycle, p, pick % CHOICES, j) - (double)k) : top;
        }
        want(&y, p, i, j, sum);
        want(&x, p, i, j, top);
    }
    expect_wanted(&y);
    expect_wanted(&x);
}

TEST(each_trip_picks_a_row)
{
    FOR_SHAPES(pick_rows, {30, 8, 64}, {17, 3, 37}, {5, 14, 301}, {200, 5, 3}, {3, 1, 1});
}

static void evaluate(int64_t rows, int64_t trips, int64_t cols)
{
    const Volume x = volume_in(C2D_FLOAT32, 2, rows, cols, layout, 0.007);
    const Volume factors = volume(C2D_FLOAT32, 1, 1, trips);
    const Volume y = volume(C2D_FLOAT32, 2, rows, cols);
    C2D_CHECK(
        trips_horner(&(trips_arrays){.x = x.view, .factors = factors.view, .y = y.view}, NULL));
    EACH_OF (y, p, i, j) {
        float total = 0;
        for (int64_t k = 0; k < trips; k++)
            total = total * (float)at(&x, p, i, j) + (float)at(&factors, 0, 0, k);
        want(&y, p, i, j, total);
    }
    expect_wanted(&y);
}

TEST(all_elements_share_a_trips_read)
{
    FOR_SHAPES(evaluate, {9, 8, 64}, {17, 1, 37}, {3, 11, 501});
}

static void roll(int64_t rows, int64_t cols, int64_t right)
{
    const int down = 1 - (int)right;
    const Volume cycle = volume(C2D_FLOAT32, 2, rows + 1, cols);
    const Volume y = volume(C2D_FLOAT32, 2, rows, cols);
    C2D_CHECK(
        trips_roll(&(trips_arrays){.cycle = cycle.view, .y = y.view}, down, (int)right, NULL));
    EACH_OF (y, p, i, j)
        want(&y, p, i, j, at(&cycle, p, wrapped(i - down, rows + 1), wrapped(j - right, cols)));
    expect_wanted(&y);
}

TEST(whole_packs_wrap_around)
{
    FOR_SHAPES(roll, {5, 256, 128}, {4, 203, -101}, {3, 64, 1000003}, {6, 3, -2000000000},
               {2, 130, 2});
}

static void place_rows(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume x = volume(C2D_FLOAT32, planes, rows, cols);
    const Volume table = volume(C2D_FLOAT16, planes, rows, cols);
    int32_t *const slots = host_memory(planes * rows, sizeof *slots);
    for (int64_t k = 0; k < planes * rows; k++)
        slots[k] = (int32_t)(rows + 1 - k % rows); /* the first two are dropped */
    const c2d_array slot = strided(pitched(C2D_INT32, 1, planes * rows, slots), 0,
                                   (int64_t[]){planes, rows, 1}, (int64_t[]){rows, 1, 1});
    C2D_CHECK(trips_place(&(trips_arrays){.x = x.view, .slot = slot, .table = table.view}, NULL));
    EACH_OF (x, p, i, j)
        if (i > 1)
            want(&table, p, rows + 1 - i, j, at(&x, p, i, j));
    expect_wanted(&table);
}

TEST(rows_go_where_an_index_says) { FOR_SHAPES(place_rows, {1, 40, 128}, {3, 9, 37}, {2, 300, 3}); }

TEST(a_rows_divisor_gives_the_bits_of_any_division)
{
    const float special[] = {0,        -0.0f,    INFINITY, -INFINITY,       NAN,
                             FLT_MIN,  -FLT_MAX, 0x1p-40f, 0x1.fffffep-41f, 0x1p40f,
                             0x1p-80f, -0x1p80f, 3,        0x1.fffffep0f,   FLT_TRUE_MIN};
    enum { SIDE = 400 };
    float *const divisors = random_floats(SIDE), *const dividends = random_floats(SIDE * SIDE);
    EACH_ELEMENT (i, j, SIDE, SIDE) {
        float *const own = &dividends[i * SIDE + j];
        *own = j < COUNT(special) ? special[j] : ldexpf(*own, (int)random_below(280) - 150);
    }
    for (int i = 0; i < SIDE; i++)
        divisors[i] =
            i < COUNT(special) ? special[i] : ldexpf(divisors[i], (int)random_below(100) - 50);
    const trips_arrays arrays = {.x = pitched(C2D_FLOAT32, SIDE, SIDE, dividends),
                                 .of_row = pitched(C2D_FLOAT32, SIDE, 1, divisors),
                                 .y = pitched(C2D_FLOAT32, SIDE, SIDE, NULL)};
    C2D_CHECK(trips_divide(&arrays, NULL));
    const float *const found = fetch(arrays.y);
    for (int k = 0; k < SIDE * SIDE; k++) {
        const float expected = dividends[k] / divisors[k / SIDE];
        EXPECT_EQUAL(found[k], expected);
        EXPECT(isnan(expected) || !signbit(found[k]) == !signbit(expected));
    }
}

static void decimate(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume signal = volume(C2D_FLOAT32, planes, rows, cols);
    const Volume sampled = volume(C2D_FLOAT32, planes, rows, cols / 4);
    C2D_CHECK(
        trips_decimate(&(trips_arrays){.signal = signal.view, .sampled = sampled.view}, NULL));
    EACH_OF (sampled, p, i, j) {
        double sum = 0;
        for (int64_t k = 0; k <= 13; k++)
            sum += (double)(k + 1) * (4 * j >= k ? at(&signal, p, i, 4 * j - k) : 3);
        want(&sampled, p, i, j, sum);
    }
    expect_wanted(&sampled);
}

TEST(wide_windows_with_a_stride)
{
    FOR_SHAPES(decimate, {1, 2, 40000}, {1, 70, 131}, {1, 300, 9}, {1, 1, 4});
}

static void assign(int64_t rows, int64_t count, int64_t cols)
{
    const Volume signal = volume(C2D_FLOAT32, 1, rows, cols);
    const Volume centres = volume(C2D_FLOAT32, 1, count, cols);
    const Volume nearest = volume(C2D_INT32, 1, rows, 1);
    const trips_arrays arrays = {
        .signal = signal.view, .centres = centres.view, .nearest = nearest.view};
    C2D_CHECK(trips_assign(&arrays, NULL));
    for (int64_t i = 0; i < rows; i++) {
        double least = INFINITY;
        for (int64_t m = 0; m < count; m++) {
            double distance = 0;
            for (int64_t k = 0; k < cols; k++)
                distance += fabs(at(&signal, 0, i, k) - at(&centres, 0, m, k));
            if (distance < least)
                want(&nearest, 0, i, 0, (double)m);
            least = fmin(least, distance);
        }
    }
    expect_wanted(&nearest);
}

TEST(a_reduction_follows_a_stored_product)
{
    FOR_SHAPES(assign, {40, 7, 700}, {9, 70, 33}, {3, 1, 1});
}
