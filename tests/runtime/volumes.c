#include "volumes.h"

#include <cuda2d/element/convert.h>

static double load(c2d_type type, const void *memory, int64_t at)
{
    return type == C2D_FLOAT32    ? ((const float *)memory)[at]
           : type == C2D_FLOAT16  ? c2d_f16_to_f32(((const uint16_t *)memory)[at])
           : type == C2D_BFLOAT16 ? c2d_bf16_to_f32(((const uint16_t *)memory)[at])
           : type == C2D_INT32    ? (double)((const int32_t *)memory)[at]
           : type == C2D_INT16    ? ((const int16_t *)memory)[at]
                                  : ((const uint8_t *)memory)[at];
}

static void store(c2d_type type, void *memory, int64_t at, double value)
{
    if (type == C2D_FLOAT32)
        ((float *)memory)[at] = (float)value;
    else if (type == C2D_FLOAT16)
        ((uint16_t *)memory)[at] = c2d_f32_to_f16((float)value);
    else if (type == C2D_BFLOAT16)
        ((uint16_t *)memory)[at] = c2d_f32_to_bf16((float)value);
    else if (type == C2D_INT32)
        ((int32_t *)memory)[at] = (int32_t)value;
    else if (type == C2D_INT16)
        ((int16_t *)memory)[at] = (int16_t)value;
    else
        ((uint8_t *)memory)[at] = (uint8_t)value;
}

Volume volume_in(c2d_type type, int64_t planes, int64_t rows, int64_t cols, LayoutKind kind,
                 double unit)
{
    const int64_t step = kind == WITH_GAPS ? 3 : 1;
    const int64_t pitch = kind == PADDED ? (cols | 15) + 17 : cols * step;
    Volume v = {
        .sizes = {planes, rows, cols},
        .steps = {rows * pitch, kind == TRANSPOSED ? 1 : pitch, kind == TRANSPOSED ? rows : step},
        .first = kind == SKEWED ? 1 + random_below(7) : 0};
    int64_t count = v.first + 1;
    for (int d = 0; d < 3; d++)
        count += (v.sizes[d] - 1) * v.steps[d];
    v.before = host_memory(count, c2d_type_size(type));
    for (int64_t at = 0; at < count; at++)
        store(type, v.before, at, unit * random_below(200));
    v.memory = guarded(type, 1, count, (size_t)count * c2d_type_size(type), 0, v.before);
    v.view = strided(v.memory, v.first, v.sizes, v.steps);
    return v;
}

LayoutKind layout;

Volume volume(c2d_type type, int64_t planes, int64_t rows, int64_t cols)
{
    return volume_in(type, planes, rows, cols, layout, 1);
}

static int64_t place_in(const Volume *v, int64_t p, int64_t i, int64_t j)
{
    return v->first + p * v->steps[0] + i * v->steps[1] + j * v->steps[2];
}

double at(const Volume *v, int64_t p, int64_t i, int64_t j)
{
    return load(v->view.type, v->before, place_in(v, p, i, j));
}

void want(const Volume *v, int64_t p, int64_t i, int64_t j, double value)
{
    store(v->view.type, v->before, place_in(v, p, i, j), value);
}

void expect_wanted(const Volume *v)
{
    const void *const found = fetch(v->memory);
    for (int64_t k = 0; k < v->memory.cols; k++)
        EXPECT_EQUAL(load(v->view.type, found, k), load(v->view.type, v->before, k));
}

void for_shapes(void (*check)(int64_t, int64_t, int64_t), const int64_t (*shapes)[3], int count)
{
    for (int k = 0; k < 2 * count; k++) {
        layout = k < count ? DENSE : (LayoutKind)(1 + random_below(LAYOUTS - 1));
        check(shapes[k % count][0], shapes[k % count][1], shapes[k % count][2]);
        release_test_arrays();
    }
}
