/* A user's offsets or lengths, brought to where a structure's device can read them. */
#ifndef C2D_SRC_ROWS_INPUT_H
#define C2D_SRC_ROWS_INPUT_H

#include "driver/gpu.h"

typedef struct c2d_moved_input {
    c2d_row_input input;
    c2d_stream stream;     /* that a GPU reads it on */
    c2d_row_counts likely; /* the first offset and the total, or a guess at them */
    void *host_copy;
    c2d_scratch gpu_copy;
} c2d_moved_input;

/* Everything that can be checked without reading the entries. */
c2d_status c2d_check_row_input(const c2d_row_input *input);

/* For the last two the caller waits. Only a new structure is in no use on the stream, so that input
 * in host memory needs no order there. */
typedef enum c2d_purpose { C2D_TO_SET, C2D_TO_RENEW, C2D_TO_MAKE } c2d_purpose;

/* Whatever the status, pass it on to c2d_release_row_input. */
c2d_status c2d_move_row_input(c2d_moved_input *moved, const c2d_row_input *input, c2d_device device,
                              c2d_stream stream, c2d_purpose purpose);
c2d_status c2d_release_row_input(c2d_moved_input *moved, c2d_status status);

#endif
