/* Everything that the rest of the runtime asks of CUDA. cuda/ implements it, and no_gpu.c takes
 * its place in a build without the toolkit. */
#ifndef C2D_SRC_GPU_H
#define C2D_SRC_GPU_H

#include "cuda2d/call/order_job.h"
#include "cuda2d/element/totals.h"
#include "driver/box_copy.h"
#include "driver/row_setting.h"
#include "driver/strip.h"

/* Starts CUDA. C2D_ERROR_NO_DEVICE unless the current GPU can run this build's kernels. */
c2d_status c2d_gpu_probe(void);

/* Whether this thread's CUDA calls would find a context. It never makes one. */
bool c2d_gpu_is_started(void);

/* Whether the runtime has had to do with a GPU. This one costs nothing to ask. */
bool c2d_gpu_was_met(void);

typedef struct c2d_gpu_limits {
    int multiprocessors, shared_bytes; /* the second of a block */
} c2d_gpu_limits;

c2d_status c2d_gpu_find_limits(c2d_gpu_limits *limits);
bool c2d_gpu_has_siblings(void);
/* No other context of the process ever has this number. It is 0 without a context. */
unsigned long long c2d_gpu_context_id(void);
void c2d_gpu_name(char *name, size_t capacity);
c2d_status c2d_gpu_sync(c2d_stream stream);

/* Holds later work on `stream` back until what is on `other` now has been done. */
c2d_status c2d_gpu_await(c2d_stream stream, c2d_stream other);

/* A number for the capture that the stream is in, or 0. */
c2d_status c2d_gpu_capture_of(c2d_stream stream, unsigned long long *capture);
/* A stream that waits for no other. Closing it waits for its work. */
c2d_status c2d_gpu_open_stream(c2d_stream *stream);
c2d_status c2d_gpu_close_stream(c2d_stream stream);

enum { C2D_MOST_GUARDS = 32 };

/* They hold if each flag, in device memory, is as wanted. */
typedef struct c2d_guards {
    int count;
    const bool *flags[C2D_MOST_GUARDS];
    bool wanted[C2D_MOST_GUARDS];
} c2d_guards;

/* What is put on `branch` between these two joins the graph that `stream` captures, and runs there
 * only if the guards hold. */
c2d_status c2d_gpu_begin_branch(c2d_stream branch, c2d_stream stream, const c2d_guards *guards);
c2d_status c2d_gpu_end_branch(c2d_stream branch);
/* Sets the flag if they hold. */
c2d_status c2d_gpu_raise_flag(bool *flag, const c2d_guards *guards, c2d_stream stream);

/* Never starts CUDA. `ordinal` may be null, and is set for device memory. */
c2d_status c2d_gpu_classify(const void *pointer, c2d_memory *memory, int *ordinal);

/* That kernels on the current GPU can reach device memory of the GPU `ordinal`. */
c2d_status c2d_gpu_check_reach(const void *pointer, int ordinal, const char *name);

/* Zeroed and ready for any stream. With `choose_pitch`, cudaMallocPitch may raise *pitch. */
c2d_status c2d_gpu_alloc(void **memory, size_t *pitch, size_t rows, bool choose_pitch);
/* Neither zeroed nor waited for. */
c2d_status c2d_gpu_alloc_raw(void **memory, size_t bytes);
c2d_status c2d_gpu_clear(void *memory, size_t bytes, c2d_stream stream);
c2d_status c2d_gpu_free(void *memory);
c2d_status c2d_gpu_alloc_pinned(void **memory, size_t bytes);
c2d_status c2d_gpu_free_pinned(void *memory);

typedef struct c2d_scratch {
    void *memory;
    bool is_pooled;
    struct c2d_graph_lease *lease; /* if it was taken during a capture */
} c2d_scratch;

/* Memory for the work that is put on the stream between these two calls. */
c2d_status c2d_gpu_take_scratch(c2d_scratch *scratch, size_t bytes, c2d_stream stream);
c2d_status c2d_gpu_return_scratch(c2d_scratch scratch, c2d_stream stream);

enum { C2D_MOST_COPY_THREADS = 16 };

typedef enum c2d_wait {
    C2D_WAIT_NOT,        /* unless pageable memory forces it */
    C2D_WAIT_FOR_HOST,   /* until the host's side may be reused or read */
    C2D_WAIT_FOR_ARRIVAL /* until the data is there for any stream */
} c2d_wait;

/* At least one of the strips is on the GPU. */
c2d_status c2d_gpu_copy(c2d_strip dst, c2d_strip src, c2d_stream stream, c2d_wait wait);

/* These are asynchronous, and take memory that the GPU can reach. */
c2d_status c2d_gpu_copy_box(const c2d_box_copy *copy, c2d_stream stream);
c2d_status c2d_gpu_set_rows(const c2d_row_tables *tables, const c2d_row_input *input,
                            c2d_stream stream);
/* Posts a fault unless the structure has the number of rows that the extent was planned for. */
c2d_status c2d_gpu_check_plan(const c2d_extent *extent, c2d_row_notice *notice, c2d_stream stream);
c2d_status c2d_gpu_index_rows(const c2d_jagged_rows *rows, const c2d_row_index *index,
                              int64_t filled_room, c2d_stream stream);
/* The values that the rows have when the copy runs. */
c2d_status c2d_gpu_copy_values(char *dst, const char *src, int64_t element_bytes,
                               const c2d_extent *extent, c2d_stream stream);
c2d_status c2d_gpu_clear_totals(const c2d_totals *totals, c2d_stream stream);
c2d_status c2d_gpu_settle_totals(const c2d_totals *totals, c2d_stream stream);
c2d_status c2d_gpu_sort_mixed_lines(const c2d_order_job *job, const c2d_order_plan *plan,
                                    c2d_stream stream);
c2d_status c2d_gpu_sort_pieces(const c2d_order_job *job, const c2d_order_plan *plan,
                               c2d_stream stream);
c2d_status c2d_gpu_merge_runs(const c2d_order_job *job, const c2d_order_plan *plan,
                              c2d_stream stream);
/* Sets the plan's radix_bytes. */
c2d_status c2d_gpu_measure_radix_sort(const c2d_order_job *job, c2d_order_plan *plan);
c2d_status c2d_gpu_sort_by_radix(const c2d_order_job *job, const c2d_order_plan *plan,
                                 c2d_stream stream);
c2d_status c2d_gpu_select(const c2d_order_job *job, const c2d_order_plan *plan, bool merges,
                          c2d_stream stream);
c2d_status c2d_gpu_find_quantiles(const c2d_order_job *job, const c2d_order_plan *plan,
                                  c2d_stream stream);

c2d_status c2d_gpu_launch_status(int cuda_error);

#endif
