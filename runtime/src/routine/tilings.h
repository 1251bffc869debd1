/* Chooses the tiles of a chain, and how many trips a pass makes. */
#ifndef C2D_SRC_ROUTINE_TILINGS_H
#define C2D_SRC_ROUTINE_TILINGS_H

#include "cuda2d/call/chains.h"
#include "driver/gpu.h"

/* It has no padding, since it is compared as bytes. */
typedef struct c2d_chain_job {
    const c2d_chain *chain;
    int64_t trips;
    int sizes[3];
    int loaded_bytes, stored_bytes; /* of a cell */
    int back_bytes[2];              /* to copy in the end, after an even or odd number of passes */
    int16_t link_count, unaligned_bytes; /* the second among those loaded and stored */
    c2d_gpu_limits gpu;
} c2d_chain_job;

typedef struct c2d_chain_plan {
    int64_t passes; /* or 0, if the links are to run one by one */
    c2d_tiling axes[3];
    int lookahead;
    bool is_in_place; /* no tile needs another's cells */
} c2d_chain_plan;

c2d_chain_plan c2d_plan_chain(const c2d_chain_job *job);

#endif
