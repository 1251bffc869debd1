/* Chooses how a GPU orders lines, and cuts them into pieces. */
#include "op/order_on_gpu.h"

#include "base/error.h"

enum { WARP = 32, BLOCK = 256, QUAD = 4 };

#ifndef C2D_PIECES_TO_FILL_A_GPU /* the tests' stand-in has small ones */
#define C2D_PIECES_TO_FILL_A_GPU 512
#define C2D_LEAST_RADIX_LENGTH (1 << 22)
#endif

static int64_t power_from(int64_t least)
{
    int64_t power = 1;
    while (power < least)
        power *= 2;
    return power;
}

/* ---- The arrays ---- */

static bool has_aligned_quads(const c2d_line_layout *array)
{
    const int64_t offsets = (int64_t)(uintptr_t)array->data | array->group_step | array->line_step;
    return !array->data ||
           (array->step == array->bytes && offsets % c2d_min_i32(QUAD * array->bytes, 16) == 0);
}

static bool do_lines_adjoin(const c2d_order_job *job, const c2d_line_layout *array)
{
    const int64_t line_bytes = job->length * array->bytes;
    if (!array->data || array->step != array->bytes)
        return !array->data;
    if (job->span)
        return job->span == 1 && job->lines_in_group == 1 && array->group_step == line_bytes;
    return !job->packed_planes && (job->lines_in_group == 1 || array->line_step == line_bytes) &&
           (job->lines_in_group == job->lines ||
            array->group_step == job->lines_in_group * line_bytes);
}

static void look_at_arrays(c2d_order_plan *plan, const c2d_order_job *job)
{
    const c2d_line_layout *const keys = &job->arrays[C2D_ORDER_KEYS];
    const c2d_line_layout *const values = &job->arrays[C2D_ORDER_VALUES];
    const c2d_line_layout *const places = &job->arrays[C2D_ORDER_PLACES];
    const bool has_ranks = job->arrays[C2D_ORDER_RANKS].data;
    plan->has_tags = job->form == C2D_TOP || places->data || has_ranks;
    plan->are_columns = !job->span && keys->step != keys->bytes;
    plan->loads_quads =
        !job->span && job->length % QUAD == 0 && keys->bytes == 4 && has_aligned_quads(keys);
    plan->stores_quads = !job->span && c2d_min_i64(job->length, job->wanted) % QUAD == 0 &&
                         has_aligned_quads(values) && has_aligned_quads(places);
    plan->results_adjoin = job->form == C2D_SORT && !has_ranks && do_lines_adjoin(job, values) &&
                           do_lines_adjoin(job, places);
}

/* ---- Pieces ---- */

static int word_bytes_for(const c2d_order_job *job, bool has_tags)
{
    if (!has_tags)
        return c2d_max_i32(job->keys.bytes, 4);
    return job->keys.bytes <= 2 && job->longest <= INT16_MAX   ? 4
           : job->keys.bytes <= 4 && job->longest <= INT32_MAX ? 8
                                                               : 16;
}

static int64_t lanes_to_select(int64_t wanted) { return power_from(c2d_max_i64(2 * wanted, 4)); }

bool c2d_selects(int64_t length, int64_t wanted, int key_bytes)
{
    return wanted <= C2D_MOST_SELECTING_THREADS / (key_bytes == 8 ? 4 : 2) &&
           length >= c2d_max_i64(QUAD * lanes_to_select(wanted), 32);
}

/* Pieces from `least` to `most` long, of which there are about `wanted` if they can. Those of one
 * length are even. */
static int64_t span_for(const c2d_order_job *job, int64_t wanted, int64_t least, int64_t most)
{
    const int64_t span = c2d_clamp_i64(job->total / wanted, least, most);
    const int64_t pieces = c2d_max_i64(job->longest / span, 1);
    return job->span ? span : c2d_ceil_div(job->longest, pieces * QUAD) * QUAD;
}

static void plan_selection(c2d_order_plan *plan, const c2d_order_job *job)
{
    enum { QUADS_OF_THREAD = 32 };
    const int64_t lanes = lanes_to_select(job->wanted);
    /* The pieces' results must not be most of the work. */
    const int64_t least = c2d_max_i64(8 * QUAD * c2d_max_i64(lanes, WARP),
                                      (int64_t)sqrt((double)job->longest * (double)job->wanted));
    plan->span = span_for(job, C2D_PIECES_TO_FILL_A_GPU, c2d_min_i64(least, 1 << 28),
                          job->span ? c2d_max_i64(least, 1 << 15) : 1 << 28);
    const int64_t few_lines_lanes =
        c2d_min_i64(plan->span / QUAD / 4, BLOCK * C2D_PIECES_TO_FILL_A_GPU / job->lines);
    const int64_t useful =
        job->span ? BLOCK / 2 : c2d_max_i64(plan->span / QUAD / QUADS_OF_THREAD, few_lines_lanes);
    plan->lanes = (int)c2d_max_i64(lanes, power_from(c2d_min_i64(useful, BLOCK) + 1) / 2);
    plan->merging_lanes = (int)c2d_max_i64(
        lanes, c2d_min_i64(power_from(job->longest / plan->span * job->wanted / 8), BLOCK));
    plan->kept = job->wanted;
}

/* Merges of larger words cost more, so those go sooner. A tag must fit in 32 bits. */
static bool suits_radix(const c2d_order_job *job, const c2d_order_plan *plan)
{
    return job->form == C2D_SORT && !job->span && !job->packed_planes && job->length <= INT32_MAX &&
           job->length >= C2D_LEAST_RADIX_LENGTH / (plan->has_tags ? 4 : 1);
}

static c2d_order_plan plan_for(const c2d_order_job *job)
{
    c2d_order_plan plan = {.method = C2D_BY_SORTING};
    look_at_arrays(&plan, job);
    if (suits_radix(job, &plan))
        return (c2d_order_plan){C2D_BY_RADIX, .has_tags = plan.has_tags || job->keys.bytes == 8,
                                .count = job->lines};
    plan.word_bytes = word_bytes_for(job, plan.has_tags);
    const int64_t of_thread = C2D_SORTED_BYTES_OF_THREAD / plan.word_bytes;
    const int64_t of_warp =
        WARP * (job->span ? C2D_MIXED_WORDS_OF_THREAD(plan.word_bytes) : of_thread);
    if (job->form == C2D_TOP && c2d_selects(job->longest, job->wanted, job->keys.bytes)) {
        plan.method = C2D_BY_SELECTION;
        plan_selection(&plan, job);
    } else if (job->form == C2D_QUANTILE && job->longest > of_warp) {
        plan.method = C2D_BY_DIGITS;
        plan.span =
            span_for(job, 2 * C2D_PIECES_TO_FILL_A_GPU, job->span ? 1 << 16 : 1 << 13, 1 << 16);
    } else {
        plan.span = BLOCK * of_thread;
        plan.kept = c2d_min_i64(job->wanted, plan.span);
    }
    plan.in_line = c2d_max_i64(c2d_ceil_div(job->longest, plan.span), 1);
    plan.count = !job->span               ? job->lines * plan.in_line
                 : job->longest > of_warp ? job->total / of_warp
                                          : 0;
    if (plan.in_line > 1)
        plan.split_count = job->span ? 2 * job->total / plan.span : plan.count;
    return plan;
}

static void take_memory(c2d_call *call, c2d_order_plan *plan, const c2d_order_job *job)
{
    const int64_t kept = plan->split_count * plan->kept;
    if (plan->method == C2D_BY_RADIX) {
        const int64_t places = 2 * c2d_half_of_radix_run(job->length);
        if (call->status == C2D_OK)
            call->status = c2d_gpu_measure_radix_sort(job, plan);
        plan->runs[0] = c2d_call_scratch(call, places * c2d_max_i32(job->keys.bytes, 4));
        plan->runs[1] = c2d_call_scratch(call, plan->has_tags ? places * 4 : 0);
        plan->radix_room = c2d_call_scratch(call, (int64_t)plan->radix_bytes);
    } else if (plan->method == C2D_BY_DIGITS) {
        const int64_t bytes = (job->span || !plan->split_count ? plan->split_count : job->lines) *
                              C2D_DIGIT_COUNTERS(job->keys.bytes) * 8;
        plan->runs[0] = c2d_call_scratch(call, bytes);
        c2d_call_clear(call, plan->runs[0], bytes);
    } else if (plan->method == C2D_BY_SELECTION) {
        plan->runs[0] = c2d_call_scratch(call, kept * job->keys.bytes);
        plan->runs[1] = c2d_call_scratch(call, kept * (int64_t)sizeof(int64_t));
    } else {
        plan->runs[0] = c2d_call_scratch(call, kept * plan->word_bytes);
        plan->runs[1] = c2d_call_scratch(call, plan->in_line > 2 ? kept * plan->word_bytes : 0);
    }
    if (job->span && plan->count) {
        plan->list = c2d_call_scratch(call, plan->count * (int64_t)sizeof *plan->list);
        plan->listed = c2d_call_scratch(call, 2 * sizeof *plan->listed);
        c2d_call_clear(call, plan->listed, 2 * sizeof *plan->listed);
    }
}

/* ---- Launches ---- */

static c2d_status launch(c2d_call *call, const c2d_order_job *job, const c2d_order_plan *plan,
                         const c2d_key_part *keys)
{
    if (job->span)
        C2D_TRY(c2d_gpu_sort_mixed_lines(job, plan, call->stream));
    if (!plan->count)
        return C2D_OK;
    if (plan->method == C2D_BY_DIGITS)
        return c2d_gpu_find_quantiles(job, plan, call->stream);
    if (plan->method == C2D_BY_RADIX)
        return c2d_gpu_sort_by_radix(job, plan, call->stream);
    if (plan->method == C2D_BY_SORTING) {
        C2D_TRY(c2d_gpu_sort_pieces(job, plan, call->stream));
        return c2d_gpu_merge_runs(job, plan, call->stream);
    }
    if (keys)
        keys->part->launch_selection(call, job, plan, keys->args);
    C2D_TRY(keys ? call->status : c2d_gpu_select(job, plan, /*merges=*/false, call->stream));
    return plan->in_line > 1 ? c2d_gpu_select(job, plan, /*merges=*/true, call->stream) : C2D_OK;
}

void c2d_order_on_gpu(c2d_call *call, const c2d_order_job *job, const c2d_key_part *keys)
{
    c2d_order_plan plan = plan_for(job);
    take_memory(call, &plan, job);
    if (call->status == C2D_OK)
        call->status = launch(call, job, &plan, keys);
}
