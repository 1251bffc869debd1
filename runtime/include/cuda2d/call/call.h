/* What a generated launcher may ask of the call in progress. After a failure these functions do
 * nothing, and the first status stays. */
#ifndef C2D_CALL_CALL_H
#define C2D_CALL_CALL_H

#include "cuda2d/call/tables.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* The elements that a stage covers in this call, as a schedule needs to know them. Where the stage
 * never asks for i or j and its arrays' pitches agree, they are one long row. */
typedef struct c2d_shape {
    int64_t rows, cols, elements;
    c2d_call *call;
    /* These two are set if the rows are jagged. The sizes above may then be only bounds. */
    c2d_offsets *structure;
    const c2d_jagged_rows *jagged;

    /* The array that packs are aligned to: the first output, or else the first input. */
    c2d_type lead_type; /* C2D_NO_TYPE if there is none */
    uintptr_t lead_address;
    size_t lead_pitch, lead_plane_pitch;

    int64_t padded_cols; /* that may be written, if all outputs own their padding; or else 0 */
    int least_output_alignment; /* of one element, in bytes, among those outputs */
    bool gathers;               /* as its c2d_stage has it */
    bool is_swept_again;        /* by the next stage */
    bool has_aligned_rows;      /* all arrays that are as wide as the stage, to 16 bytes */
    bool is_strided, is_turned; /* some view has a column stride, and one that is transposed */

    /* All of the above is of one plane. For jagged planes, `rows` is the most that any has, and
     * `elements` goes by their mean. */
    c2d_plane_set planes;
    c2d_offsets *plane_structure;
    int64_t usual_rows;
    bool spans_planes; /* its reductions have one result for all of them */
} c2d_shape;

c2d_shape c2d_call_shape(c2d_call *call, int stage) C2D_OF_THIS_RELEASE(c2d_call_shape);
/* Derives the index first, unless the structure has one that will be ready on the call's stream. */
c2d_row_index c2d_call_row_index(c2d_call *call, c2d_offsets *structure)
    C2D_OF_THIS_RELEASE(c2d_call_row_index);
/* Gives a filter's targets their rows, once its kernel has been launched. */
void c2d_call_set_kept_rows(c2d_call *call, const c2d_kept_slots *kept)
    C2D_OF_THIS_RELEASE(c2d_call_set_kept_rows);
c2d_status c2d_call_status(const c2d_call *call) C2D_OF_THIS_RELEASE(c2d_call_status);
c2d_stream c2d_call_stream(const c2d_call *call) C2D_OF_THIS_RELEASE(c2d_call_stream);

/* Memory that lasts until the op's work is done. */
void *c2d_call_scratch(c2d_call *call, int64_t bytes) C2D_OF_THIS_RELEASE(c2d_call_scratch);

void c2d_call_clear(c2d_call *call, void *memory, int64_t bytes)
    C2D_OF_THIS_RELEASE(c2d_call_clear);
/* Whether a launch of that many blocks should go ahead. */
bool c2d_call_may_launch(c2d_call *call, int64_t blocks) C2D_OF_THIS_RELEASE(c2d_call_may_launch);

void c2d_call_failed(c2d_call *call, int cuda_error) C2D_OF_THIS_RELEASE(c2d_call_failed);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
