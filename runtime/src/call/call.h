/* One call of an op, from its checks to the release of its scratch memory. */
#ifndef C2D_SRC_CALL_H
#define C2D_SRC_CALL_H

#include "call/binding.h"
#include "cuda2d/call/call.h"
#include "driver/gpu.h"

/* Scratch memory that was taken ahead, for one call after another. */
typedef struct c2d_room {
    char *memory;
    int64_t bytes;
} c2d_room;

/* A rehearsal has failed from its start, so that it does nothing but to ask for scratch memory. */
#define C2D_REHEARSING C2D_ERROR_NO_DEVICE

struct c2d_call {
    c2d_binding binding;
    c2d_stream stream;
    c2d_status status;
    c2d_room room;
    int64_t asked_bytes; /* of scratch memory, so far */
    /* Beyond the room: one for dense copies, one for the results and temporaries, and one for each
     * stage and each target's totals. */
    c2d_scratch scratch[2 + C2D_MAX_REDUCTIONS + 2 * C2D_MAX_OPERANDS];
    int scratch_count;
    const c2d_offsets *indexed; /* the last structure whose index the call has had */
    c2d_row_index index;
};

c2d_status c2d_take_scratch(c2d_scratch *scratch, int64_t bytes, c2d_device device,
                            c2d_stream stream);
c2d_status c2d_return_scratch(c2d_scratch scratch, c2d_device device, c2d_stream stream);

void c2d_release_scratch(c2d_call *call);

#endif
