/* The runtime's one hash function. */
#ifndef C2D_SRC_BASE_HASH_H
#define C2D_SRC_BASE_HASH_H

#include "cuda2d.h"

C2D_FUNCTION uint64_t c2d_mix(uint64_t a, uint64_t b)
{
    __extension__ const unsigned __int128 product =
        (unsigned __int128)(a ^ 0xd6e8feb86659fd93) * (b ^ 0x9e3779b97f4a7c15);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

#endif
