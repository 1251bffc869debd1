/* Layouts that are to cost nothing, by the launches and accesses that the stand-in counts. */
#include <cuda_runtime_api.h>

#include "arrays.h"
#include "chains.h"
#include "layer_norm.h"
#include "rewrites.h"
#include "stacks.h"
#include "windows.h"

enum { P = 3, H = 96, W = 512 };

static const Layout dense = {0, {H * W, W, 1}};
static const Layout bottom_up = {(H - 1) * W, {H * W, -W, 1}};
static const Layout every_second_plane = {H * W, {2 * H * W, W, 1}};
static const Layout cropped = {2 * W + 16, {(H + 2) * (W + 32), W + 32, 1}};

static c2d_array zeros(c2d_type type, int64_t planes, Layout layout)
{
    return strided(pitched(type, 1, 2 * planes * H * W, NULL), layout.first,
                   (int64_t[]){planes, H, W}, layout.steps);
}

typedef struct {
    long launches, accesses;
} Traffic;

static Traffic counts_before;

static void start_counting(void)
{
    counts_before = (Traffic){standin_launch_count(), standin_word_access_count()};
}

static Traffic counted(c2d_status status)
{
    C2D_CHECK(status);
    return (Traffic){standin_launch_count() - counts_before.launches,
                     standin_word_access_count() - counts_before.accesses};
}

static Traffic on_stacks(c2d_status (*op)(const stacks_arrays *, c2d_stream), Layout layout)
{
    const stacks_arrays m = {.a = zeros(C2D_INT32, P, layout),
                             .b = zeros(C2D_INT32, P, layout),
                             .bytes = zeros(C2D_UINT8, P, layout),
                             .flat = zeros(C2D_INT32, 1, layout),
                             .each = c2d_wrap_planes(pitched(C2D_INT32, 1, P, NULL).data, C2D_INT32,
                                                     P, 1, 1, 0, 0, device)};
    start_counting();
    return counted(op(&m, NULL));
}

static Traffic add(Layout layout) { return on_stacks(stacks_add, layout); }
static Traffic shift(Layout layout) { return on_stacks(stacks_shift, layout); }
static Traffic sum_planes(Layout layout) { return on_stacks(stacks_sum_planes, layout); }
static Traffic sum_across_planes(Layout layout) { return on_stacks(stacks_across, layout); }

static Traffic dilate(Layout layout)
{
    const windows_arrays m = {.a = zeros(C2D_UINT8, 1, layout), .c = zeros(C2D_UINT8, 1, layout)};
    start_counting();
    return counted(windows_dilate(&m, NULL));
}

static Traffic normalise(Layout layout)
{
    const c2d_array row = pitched(C2D_FLOAT32, 1, W, NULL);
    const layer_norm_arrays m = {.x = zeros(C2D_FLOAT32, 1, layout),
                                 .gamma = row,
                                 .beta = row,
                                 .y = zeros(C2D_FLOAT32, 1, layout)};
    start_counting();
    return counted(layer_norm_forward(&m, 1, NULL));
}

TEST(a_batch_is_one_launch)
{
    EXPECT_EQUAL(add(dense).launches, 1);
    EXPECT_EQUAL(shift(dense).launches, 1);
    EXPECT_EQUAL(sum_across_planes(dense).launches, 1);
    /* A second one may merge the blocks' results, for all planes together. */
    EXPECT(sum_planes(dense).launches <= 2);
}

/* A dense copy would add launches, and shifted packs accesses. Single elements are not counted,
 * so a kernel that fell back to those would show too few. */
static void expect_the_traffic_of_dense_arrays(Layout layout)
{
    /* In packs, which read the gain and the bias again for each row, or in boxes. */
    const Traffic of_norm = normalise(layout);
    EXPECT(of_norm.launches == 1 && of_norm.accesses >= 2 * H * W / 4 &&
           of_norm.accesses <= 4 * H * W / 4);
    Traffic (*const ops[])(Layout) = {add, shift, sum_planes, sum_across_planes, dilate};
    for (int k = 0; k < COUNT(ops); k++) {
        const Traffic usual = ops[k](dense), found = ops[k](layout);
        EXPECT(usual.accesses >= H * W / 16);
        EXPECT_EQUAL(found.launches, usual.launches);
        EXPECT_EQUAL(found.accesses, usual.accesses);
    }
}

TEST(bottom_up_rows_move_as_dense_ones_do) { expect_the_traffic_of_dense_arrays(bottom_up); }

TEST(slices_of_a_larger_tensor_move_as_dense_planes_do)
{
    expect_the_traffic_of_dense_arrays(every_second_plane);
    expect_the_traffic_of_dense_arrays(cropped);
}

static long launches_of(c2d_status status) { return counted(status).launches; }

TEST(a_pass_takes_several_steps_parts_or_slices)
{
    const chains_arrays m = {.u = zeros(C2D_FLOAT32, P, dense),
                             .speed = zeros(C2D_FLOAT32, P, dense),
                             .glide = zeros(C2D_FLOAT32, P, dense)};
    start_counting();
    EXPECT(launches_of(chains_cool(&m, 24, NULL)) <= 6);
    start_counting();
    EXPECT_EQUAL(launches_of(chains_bend(&m, NULL)), 1);
    start_counting();
    EXPECT_EQUAL(launches_of(chains_descend(&m, NULL)), 1);
}

TEST(rows_and_columns_are_reduced_in_one_pass)
{
    const rewrites_arrays m = {.f = pitched(C2D_FLOAT32, 900, W, NULL),
                               .g = pitched(C2D_FLOAT32, 900, W, NULL),
                               .n = pitched(C2D_INT32, 900, W, NULL),
                               .along = pitched(C2D_FLOAT32, 1, W, NULL),
                               .moments = pitched(C2D_FLOAT32, 1, W, NULL),
                               .peaks = pitched(C2D_INT32, 1, W, NULL)};
    start_counting();
    EXPECT_EQUAL(launches_of(rewrites_norm_back(&m, NULL)), 2); /* the second merges the blocks' */
}
