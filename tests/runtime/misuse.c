/* Each check of the API, with its status and message. */
#include <stdlib.h>
#include <string.h>

#include "arrays.h"
#include "cases.h"
#include "nv12.h"
#include "routines.h"

static c2d_array bytes(int64_t rows, int64_t cols) { return pitched(C2D_UINT8, rows, cols, NULL); }

static c2d_status increment(c2d_array a, c2d_array c)
{
    return cases_increment(&(cases_arrays){.a = a, .c = c}, NULL);
}

static c2d_status locate(c2d_array x, c2d_array y)
{
    return cases_locate(&(cases_arrays){.x = x, .y = y}, NULL);
}

TEST(missing_arrays)
{
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "cases_increment: the arrays struct is null",
                   cases_increment(NULL, NULL));
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "cases_increment: 'c' is not set",
                   increment(bytes(2, 3), (c2d_array){0}));
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "'a' has null data",
                   increment(c2d_wrap(NULL, C2D_UINT8, 2, 3, 0, device), bytes(2, 3)));
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "cases_upload_a: 'host' has null data",
                   cases_upload_a(&(cases_arrays){.a = bytes(2, 3)}, NULL, 0, NULL));
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "the pointer to row 1 is null",
                   cases_upload_rows_a(&(cases_arrays){.a = bytes(2, 3)},
                                       (uint8_t *[]){random_bytes(3), NULL}, NULL));
}

TEST(a_call_that_has_passed_is_checked_again_after_any_edit)
{
    const c2d_array a = bytes(2, 3);
    const c2d_array c = bytes(2, 3);
    c2d_array edited[] = {a, a, a, a, a, a, a, a};
    edited[0].data = NULL;
    edited[1].rows = 1;
    edited[2].cols = 2;
    edited[3].pitch = 2;
    edited[4].type = C2D_INT8;
    edited[5].device = C2D_AUTO;
    edited[6].offsets = (int64_t[]){0, 3, 6};
    edited[7].reserved[5] = 1;
    for (int k = 0; k < COUNT(edited); k++) {
        C2D_CHECK(increment(a, c));
        EXPECT(increment(edited[k], c) != C2D_OK);
        EXPECT(increment(edited[k], c) != C2D_OK);
    }
    /* The views of a sound call do not suit another op. */
    EXPECT(cases_add(&(cases_arrays){.f = a, .g = a, .h = c}, NULL) != C2D_OK);
}

TEST(wrong_types)
{
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "'a' has type int8 but is declared uint8",
                   increment(pitched(C2D_INT8, 2, 3, NULL), bytes(2, 3)));
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "'dst' is uint8 but 'src' is uint8 x 3",
                   c2d_copy(bytes(2, 3), pitched(C2D_CHANNELS(C2D_UINT8, 3), 2, 3, NULL), NULL));
    c2d_array array;
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "which is no c2d_type",
                   c2d_alloc(&array, C2D_CHANNELS(C2D_UINT8, 5), 1, 1, C2D_DENSE, device));
}

TEST(wrong_shapes)
{
    EXPECT_REFUSAL(C2D_ERROR_SHAPE, "cases_increment: 'c' is 480 x 640 but 'a' is 480 x 641 (W)",
                   increment(bytes(480, 641), bytes(480, 640)));
    EXPECT_REFUSAL(C2D_ERROR_SHAPE, "'total' is 1 x 2 but is declared 1 x 1",
                   cases_sum_all(&(cases_arrays){.f = pitched(C2D_FLOAT32, 2, 2, NULL),
                                                 .total = pitched(C2D_FLOAT32, 1, 2, NULL)},
                                 NULL));
    EXPECT_REFUSAL(C2D_ERROR_SHAPE, "'dst' is 2 x 3 but 'src' is 3 x 2",
                   c2d_copy(bytes(2, 3), bytes(3, 2), NULL));
    const nv12_arrays frame = {.luma = bytes(5, 4),
                               .chroma = pitched(C2D_CHANNELS(C2D_UINT8, 2), 2, 2, NULL),
                               .rgb = pitched(C2D_CHANNELS(C2D_UINT8, 3), 5, 4, NULL)};
    EXPECT_REFUSAL(C2D_ERROR_SHAPE, "'chroma' is 2 x 2 but (H + 1) / 2 is 3",
                   nv12_to_rgb(&frame, NULL));
    c2d_array view;
    EXPECT_REFUSAL(C2D_ERROR_SHAPE, "c2d_window: 2 x 3 at [1][0] does not fit in 2 x 3",
                   c2d_window(&view, bytes(2, 3), 1, 0, 2, 3));
    EXPECT_REFUSAL(C2D_ERROR_SHAPE, "at [0][-1] does not fit",
                   c2d_window(&view, bytes(2, 3), 0, -1, 1, 1));
}

TEST(wrong_devices)
{
    void *const host = host_memory(6, 1);
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "the device of 'a' must be C2D_CPU or C2D_CUDA",
                   increment(c2d_wrap(host, C2D_UINT8, 2, 3, 0, C2D_AUTO), bytes(2, 3)));
    const c2d_device other = device == C2D_CPU ? C2D_CUDA : C2D_CPU;
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "an op's arrays must share a device",
                   increment(c2d_wrap(host, C2D_UINT8, 2, 3, 0, other), bytes(2, 3)));
    if (device == C2D_CPU)
        return;
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "'a' is marked C2D_CUDA, but its data is host memory",
                   increment(c2d_wrap(host, C2D_UINT8, 2, 3, 0, C2D_CUDA), bytes(2, 3)));
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "'host' should be host memory",
                   cases_upload_a(&(cases_arrays){.a = bytes(2, 3)}, bytes(2, 3).data, 0, NULL));
}

TEST(the_environment_decides_auto)
{
    c2d_device resolved = C2D_AUTO;
    setenv("CUDA2D_DEVICE", device == C2D_CPU ? "cpu" : "cuda", 1);
    C2D_CHECK(c2d_resolve_device(&resolved, C2D_AUTO));
    EXPECT(resolved == device);
    setenv("CUDA2D_DEVICE", "tpu", 1);
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "CUDA2D_DEVICE is 'tpu', but must be cpu or cuda",
                   c2d_resolve_device(&resolved, C2D_AUTO));
    unsetenv("CUDA2D_DEVICE");
}

TEST(cuda_never_falls_back)
{
    c2d_device best = C2D_AUTO;
    C2D_CHECK(c2d_resolve_device(&best, C2D_AUTO));
    c2d_array array;
    const c2d_status status = c2d_alloc(&array, C2D_UINT8, 1, 1, C2D_DENSE, C2D_CUDA);
    EXPECT(best == C2D_CUDA ? array.device == C2D_CUDA : status == C2D_ERROR_NO_DEVICE);
    C2D_CHECK(c2d_free(&array));
}

TEST(bad_pitches_and_alignment)
{
    const c2d_array f = pitched(C2D_FLOAT32, 2, 5, NULL);
    cases_arrays m = {.f = c2d_wrap(f.data, C2D_FLOAT32, 2, 5, 5, device), .g = f, .h = f};
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "pitch is in bytes, not elements", cases_add(&m, NULL));
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "pitch is in bytes, not elements",
                   cases_upload_g(&m, random_floats(10), 5, NULL));
    m.f = c2d_wrap(f.data, C2D_FLOAT32, 2, 5, 22, device);
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "'f' is misaligned", cases_add(&m, NULL));
    m.f = c2d_wrap((char *)f.data + 2, C2D_FLOAT32, 2, 5, 0, device);
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "'f' is misaligned", cases_add(&m, NULL));
    m.f = f;
    m.f.reserved[5] = 1;
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "the reserved fields of 'f' must be zero",
                   cases_add(&m, NULL));
}

TEST(overlap_is_refused_and_changes_nothing)
{
    const uint8_t *const before = random_bytes(4 * 9);
    const c2d_array whole = pitched(C2D_UINT8, 4, 9, before);
    const c2d_array left = window(whole, 0, 0, 2, 8);
    EXPECT_REFUSAL(C2D_ERROR_OVERLAP, "the output 'c' overlaps 'a' without being the same view",
                   increment(left, window(whole, 0, 1, 2, 8)));
    EXPECT_REFUSAL(C2D_ERROR_OVERLAP, "overlaps", increment(left, window(whole, 1, 0, 2, 8)));
    EXPECT_REFUSAL(C2D_ERROR_OVERLAP, "overlaps",
                   increment(left, c2d_wrap(whole.data, C2D_UINT8, 2, 8, 32, device)));
    EXPECT_REFUSAL(C2D_ERROR_OVERLAP, "c2d_copy: 'dst' overlaps 'src'",
                   c2d_copy(left, window(whole, 0, 1, 2, 8), NULL));
    EXPECT(memcmp(fetch(whole), before, 4 * 9) == 0);
}

TEST(bad_sizes)
{
    cases_arrays m;
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "cases_create: the size W is -5, and a size cannot be",
                   cases_create(&m, &(cases_dims){.H = 1, .W = -5}, device));
    EXPECT(m.a.data == NULL && m.c2d_record == NULL);
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "its size in bytes overflows",
                   cases_create(&m, &(cases_dims){.H = 1LL << 32, .W = 1LL << 32}, device));
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "dims is null, but the size H needs it",
                   cases_create(&m, NULL, device));
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "the row lengths 'len' are null",
                   cases_create(&m, &(cases_dims){.N = 2}, device));
    const c2d_array a = bytes(2, 3);
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "a size cannot be negative",
                   increment(c2d_wrap(a.data, C2D_UINT8, -2, 3, 0, device), a));
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "which overflows",
                   increment(c2d_wrap(a.data, C2D_UINT8, 2, 3, SIZE_MAX - 15, device), a));
}

TEST(a_refused_allocation_leaves_the_device_working)
{
    cases_arrays m;
    EXPECT_REFUSAL(C2D_ERROR_MEMORY, "cases_create: 'a' (16777216 x 16777216)",
                   cases_create(&m, &(cases_dims){.H = 1 << 24, .W = 1 << 24}, device));
    const c2d_array c = bytes(1, 1);
    C2D_CHECK(increment(bytes(1, 1), c));
    EXPECT_EQUAL(*(uint8_t *)fetch(c), 1);
}

TEST(bad_offsets)
{
    c2d_offsets *structure = NULL;
    EXPECT_REFUSAL(
        C2D_ERROR_ARGUMENT, "row 1 starts at 3 but ends at 2",
        c2d_offsets_from_csr(&structure, (int64_t[]){0, 3, 2}, C2D_INT64, 2, device, NULL));
    EXPECT_REFUSAL(
        C2D_ERROR_ARGUMENT, "row 0 starts at -1",
        c2d_offsets_from_csr(&structure, (int32_t[]){-1, 3}, C2D_INT32, 1, device, NULL));
    EXPECT_REFUSAL(
        C2D_ERROR_ARGUMENT, "row 1 has the negative length -4",
        c2d_offsets_from_lengths(&structure, (int32_t[]){1, -4}, C2D_INT32, 2, device, NULL));
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "the number of values overflows at row 1",
                   c2d_offsets_from_lengths(&structure, (int64_t[]){1, INT64_MAX}, C2D_INT64, 2,
                                            device, NULL));
    EXPECT_REFUSAL(
        C2D_ERROR_ARGUMENT, "'lengths' is float32, but must be int32 or int64",
        c2d_offsets_from_lengths(&structure, (float[]){1}, C2D_FLOAT32, 1, device, NULL));
    EXPECT(structure == NULL);
}

TEST(wrong_row_structures)
{
    c2d_array x = jagged(C2D_FLOAT32, rows_at((int64_t[]){0, 2, 3}, 2), NULL);
    const c2d_array y = jagged(C2D_FLOAT32, rows_at((int64_t[]){0, 1, 3}, 2), NULL);
    EXPECT_REFUSAL(C2D_ERROR_SHAPE, "'y' and 'x' have different row lengths (len)", locate(x, y));
    EXPECT_REFUSAL(C2D_ERROR_SHAPE, "different row lengths", c2d_copy(x, y, NULL));
    EXPECT_REFUSAL(C2D_ERROR_SHAPE, "'x' is 2 x 2 but is declared N x len, jagged",
                   locate(pitched(C2D_FLOAT32, 2, 2, NULL), y));
    c2d_array view;
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "a jagged array has no windows",
                   c2d_window(&view, x, 0, 0, 1, 1));
    x.rows = 1;
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "'x' no longer agrees with its row structure", locate(x, y));
}

TEST(only_an_allocation_can_be_freed)
{
    c2d_array view = window(bytes(2, 3), 0, 0, 2, 3);
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "does not hold its memory", c2d_free(&view));
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "17 is not from 0 to 16", c2d_set_copy_threads(17));
}

TEST(a_copied_struct_is_destroyed_once)
{
    const cases_dims dims = {.H = 2, .W = 2, .N = 1, .len = (int64_t[]){3}};
    cases_arrays m;
    C2D_CHECK(cases_create(&m, &dims, device));
    cases_arrays early = m;
    cases_arrays late = m;
    cases_destroy(&m);
    cases_destroy(&early);
    C2D_CHECK(cases_create(&m, &dims, device));
    cases_destroy(&late); /* which must not take the new arrays for its own */
    C2D_CHECK(cases_bump(&m, NULL));
    EXPECT_EQUAL(*(uint8_t *)fetch(m.a), 1);
    cases_destroy(&m);
}

TEST(a_call_without_its_scratch_memory_changes_nothing)
{
    const routines_arrays m = {.u = pitched(C2D_FLOAT32, 1, 4, NULL),
                               .rounds = pitched(C2D_INT32, 1, 1, NULL)};
    EXPECT_REFUSAL(C2D_ERROR_MEMORY, "scratch memory for 'huge'", routines_too_large(&m, NULL));
    EXPECT_EQUAL(*(float *)fetch(m.u), 0);
}
