/* gpu.h for a build without CUDA: there is never a GPU. */
#include "base/error.h"
#include "driver/gpu.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

/* A program that has a CPU_ONLY library beside another one gets parts of both drivers. */
#define WEAK __attribute__((weak))

WEAK c2d_status c2d_gpu_probe(void)
{
    return C2D_FAIL(C2D_ERROR_NO_DEVICE, "no GPU works: this runtime was built without CUDA");
}

WEAK bool c2d_gpu_is_started(void) { return false; }
WEAK bool c2d_gpu_was_met(void) { return false; }
WEAK c2d_status c2d_gpu_find_limits(c2d_gpu_limits *limits) { return c2d_gpu_probe(); }
WEAK bool c2d_gpu_has_siblings(void) { return false; }
WEAK unsigned long long c2d_gpu_context_id(void) { return 0; }
WEAK void c2d_gpu_name(char *name, size_t capacity) {}
WEAK c2d_status c2d_gpu_sync(c2d_stream stream) { return c2d_gpu_probe(); }
WEAK c2d_status c2d_gpu_await(c2d_stream stream, c2d_stream other) { return c2d_gpu_probe(); }
WEAK c2d_status c2d_gpu_classify(const void *pointer, c2d_memory *memory, int *ordinal)
{
    *memory = C2D_MEMORY_PAGEABLE;
    return C2D_OK;
}
WEAK c2d_status c2d_gpu_check_reach(const void *pointer, int ordinal, const char *name)
{
    return c2d_gpu_probe();
}
WEAK c2d_status c2d_gpu_alloc(void **memory, size_t *pitch, size_t rows, bool choose_pitch)
{
    return c2d_gpu_probe();
}
WEAK c2d_status c2d_gpu_free(void *memory) { return c2d_gpu_probe(); }
WEAK c2d_status c2d_gpu_alloc_pinned(void **memory, size_t bytes) { return c2d_gpu_probe(); }
WEAK c2d_status c2d_gpu_free_pinned(void *memory) { return c2d_gpu_probe(); }
WEAK c2d_status c2d_gpu_take_scratch(c2d_scratch *scratch, size_t bytes, c2d_stream stream)
{
    return c2d_gpu_probe();
}
WEAK c2d_status c2d_gpu_return_scratch(c2d_scratch scratch, c2d_stream stream)
{
    return c2d_gpu_probe();
}
WEAK c2d_status c2d_gpu_copy(c2d_strip dst, c2d_strip src, c2d_stream stream, c2d_wait wait)
{
    return c2d_gpu_probe();
}
WEAK c2d_status c2d_gpu_launch_status(int cuda_error) { return c2d_gpu_probe(); }

WEAK c2d_status c2d_gpu_alloc_raw(void **memory, size_t bytes) { return c2d_gpu_probe(); }
WEAK c2d_status c2d_gpu_clear(void *memory, size_t bytes, c2d_stream stream)
{
    return c2d_gpu_probe();
}
WEAK c2d_status c2d_gpu_capture_of(c2d_stream stream, unsigned long long *capture)
{
    return c2d_gpu_probe();
}
WEAK c2d_status c2d_gpu_open_stream(c2d_stream *stream) { return c2d_gpu_probe(); }
WEAK c2d_status c2d_gpu_close_stream(c2d_stream stream) { return c2d_gpu_probe(); }
WEAK c2d_status c2d_gpu_set_rows(const c2d_row_tables *tables, const c2d_row_input *input,
                                 c2d_stream stream)
{
    return c2d_gpu_probe();
}
WEAK c2d_status c2d_gpu_index_rows(const c2d_jagged_rows *rows, const c2d_row_index *index,
                                   int64_t filled_room, c2d_stream stream)
{
    return c2d_gpu_probe();
}
WEAK c2d_status c2d_gpu_copy_values(char *dst, const char *src, int64_t element_bytes,
                                    const c2d_extent *extent, c2d_stream stream)
{
    return c2d_gpu_probe();
}
WEAK c2d_status c2d_gpu_copy_box(const c2d_box_copy *copy, c2d_stream stream)
{
    return c2d_gpu_probe();
}
WEAK c2d_status c2d_gpu_check_plan(const c2d_extent *extent, c2d_row_notice *notice,
                                   c2d_stream stream)
{
    return c2d_gpu_probe();
}
WEAK c2d_status c2d_gpu_clear_totals(const c2d_totals *totals, c2d_stream stream)
{
    return c2d_gpu_probe();
}
WEAK c2d_status c2d_gpu_settle_totals(const c2d_totals *totals, c2d_stream stream)
{
    return c2d_gpu_probe();
}
WEAK c2d_status c2d_gpu_begin_branch(c2d_stream branch, c2d_stream stream, const c2d_guards *guards)
{
    return c2d_gpu_probe();
}
WEAK c2d_status c2d_gpu_end_branch(c2d_stream branch) { return c2d_gpu_probe(); }
WEAK c2d_status c2d_gpu_raise_flag(bool *flag, const c2d_guards *guards, c2d_stream stream)
{
    return c2d_gpu_probe();
}
WEAK c2d_status c2d_gpu_sort_mixed_lines(const c2d_order_job *job, const c2d_order_plan *plan,
                                         c2d_stream stream)
{
    return c2d_gpu_probe();
}
WEAK c2d_status c2d_gpu_sort_pieces(const c2d_order_job *job, const c2d_order_plan *plan,
                                    c2d_stream stream)
{
    return c2d_gpu_probe();
}
WEAK c2d_status c2d_gpu_merge_runs(const c2d_order_job *job, const c2d_order_plan *plan,
                                   c2d_stream stream)
{
    return c2d_gpu_probe();
}
WEAK c2d_status c2d_gpu_measure_radix_sort(const c2d_order_job *job, c2d_order_plan *plan)
{
    return c2d_gpu_probe();
}
WEAK c2d_status c2d_gpu_sort_by_radix(const c2d_order_job *job, const c2d_order_plan *plan,
                                      c2d_stream stream)
{
    return c2d_gpu_probe();
}
WEAK c2d_status c2d_gpu_select(const c2d_order_job *job, const c2d_order_plan *plan, bool merges,
                               c2d_stream stream)
{
    return c2d_gpu_probe();
}
WEAK c2d_status c2d_gpu_find_quantiles(const c2d_order_job *job, const c2d_order_plan *plan,
                                       c2d_stream stream)
{
    return c2d_gpu_probe();
}
