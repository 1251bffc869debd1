/* `random`, which is Philox4x32-10 (Salmon, Moraes, Dror and Shaw, SC11, 2011). */
#ifndef C2D_ELEMENT_RANDOM_H
#define C2D_ELEMENT_RANDOM_H

#include "cuda2d.h"
#include "cuda2d/element/unroll.h"

typedef struct c2d_random_block {
    uint32_t x, y, z, w;
} c2d_random_block;

C2D_FUNCTION uint64_t c2d_wide_product(uint32_t a, uint32_t b)
{
#ifdef __CUDA_ARCH__ /* nvcc would multiply the upper halves too */
    uint64_t product;
    asm("mul.wide.u32 %0, %1, %2;" : "=l"(product) : "r"(a), "r"(b));
    return product;
#else
    return (uint64_t)a * b;
#endif
}

C2D_FUNCTION c2d_random_block c2d_philox_round(c2d_random_block in, uint64_t key, uint32_t round)
{
    const uint64_t first = c2d_wide_product(in.x, 0xd2511f53);
    const uint64_t second = c2d_wide_product(in.z, 0xcd9e8d57);
    const c2d_random_block out = {
        (uint32_t)(second >> 32) ^ in.y ^ ((uint32_t)key + round * 0x9e3779b9), (uint32_t)second,
        (uint32_t)(first >> 32) ^ in.w ^ ((uint32_t)(key >> 32) + round * 0xbb67ae85),
        (uint32_t)first};
    return out;
}

C2D_FUNCTION c2d_random_block c2d_philox(uint64_t key, uint64_t counter)
{
    c2d_random_block block = {(uint32_t)counter, (uint32_t)(counter >> 32), 0, 0};
    C2D_UNROLL
    for (uint32_t round = 0; round < 10; round++)
        block = c2d_philox_round(block, key, round);
    return block;
}

C2D_FUNCTION float c2d_fraction_of(uint32_t word) { return (float)(int32_t)(word >> 8) * 0x1p-24f; }

C2D_FUNCTION float c2d_random(int64_t seed, int64_t n)
{
    const c2d_random_block block = c2d_philox((uint64_t)seed, (uint64_t)n >> 2);
    return c2d_fraction_of(n & 2 ? (n & 1 ? block.w : block.z) : n & 1 ? block.y : block.x);
}

#endif
