/* Each thread has a band of rows. A stage leaves out as many rows at both of its ends as it lags,
 * so no band needs another. Those rows, around the seams, follow when all bands are done. The first
 * and the last row meet in a seam too, which serves a border that wraps. */
#include "cpu/waves.h"

#include <stddef.h>

#include "base/error.h"
#include "base/threads.h"
#include "base/types.h"
#include "cpu/stages.h"
#include "cuda2d/cpu/boxes.h"

enum {
    MOST_STAGES = 64,
    ARGUMENT_BYTES = 64 << 10,  /* of all parts in a wave */
    CACHED_BYTES = 768 << 10,   /* that a thread can count on */
    LEAST_DEPTH = 16,           /* in rows, which a wave may have even if they exceed that */
    WIDEST_ROW_BYTES = 1 << 18, /* in all of a part's arrays and planes */
    NARROWEST_ROW = 32,
    ELEMENTS_AT_ONCE = 8192 /* of one stage, so that its turn is worth the call */
};

typedef struct queued_stage {
    c2d_plane_work work;
    int64_t lag; /* in rows, behind the first stage */
} queued_stage;

typedef struct touched_array {
    const void *data;
    bool is_stored, is_read_anywhere;
} touched_array;

/* What a wave, or a part, asks of the caches and the bands. */
typedef struct demand {
    int64_t row_bytes;
    int64_t lag;        /* of the last stage */
    int64_t last_reach; /* the rows that it reads above or below its own */
    int64_t most_reach; /* of any stage */
} demand;

typedef struct contents {
    int stage_count, array_count;
    size_t argument_words;
    int64_t rows;
    demand demand;
} contents;

struct c2d_wave {
    contents has;
    int64_t bands;
    queued_stage stages[MOST_STAGES];
    touched_array arrays[C2D_MAX_OPERANDS];
    max_align_t arguments[ARGUMENT_BYTES / sizeof(max_align_t)];
};

c2d_status c2d_make_wave(c2d_wave **wave) { return c2d_host_alloc(wave, 1, sizeof **wave); }

/* ---- Running ---- */

static void run_rows(const queued_stage *queued, int64_t first, int64_t end)
{
    if (first >= end)
        return;
    c2d_plane_work work = queued->work;
    max_align_t own_args[c2d_words_of_arguments(work.op)];
    if (work.stage->enter)
        work.args = memcpy(own_args, work.args, work.op->args_bytes);
    work.first_row = first;
    work.domain.rows = end - first;
    /* Only reductions and scans can fail. */
    (void)c2d_run_in_planes(&work, work.stage->enter ? work.domain.planes : 1);
}

static void run_band(const void *argument, int64_t band)
{
    const c2d_wave *const wave = argument;
    const int64_t top = c2d_share_start(band, wave->bands, wave->has.rows);
    const int64_t bottom = c2d_share_start(band + 1, wave->bands, wave->has.rows);
    const int64_t stride = c2d_ceil_div(ELEMENTS_AT_ONCE, wave->stages[0].work.domain.cols);
    for (int64_t front = top; front < bottom; front += stride) {
        for (int k = 0; k < wave->has.stage_count; k++) {
            const int64_t lag = wave->stages[k].lag;
            run_rows(&wave->stages[k], c2d_max_i64(front - lag, top + lag),
                     c2d_min_i64(front + stride, bottom) - lag);
        }
    }
}

static void run_seam(const void *argument, int64_t band)
{
    const c2d_wave *const wave = argument;
    const int64_t below = c2d_share_start(band, wave->bands, wave->has.rows);
    const int64_t above = band ? below : wave->has.rows;
    for (int k = 0; k < wave->has.stage_count; k++) {
        run_rows(&wave->stages[k], above - wave->stages[k].lag, above);
        run_rows(&wave->stages[k], below, below + wave->stages[k].lag);
    }
}

void c2d_finish_wave(c2d_wave *wave)
{
    if (!wave || !wave->has.stage_count)
        return;
    c2d_run_tasks(run_band, wave, wave->bands);
    if (wave->has.demand.lag)
        c2d_run_tasks(run_seam, wave, wave->bands);
    wave->has = (contents){0};
}

/* ---- Joining ---- */

static c2d_domain domain_of(const c2d_binding *binding, const c2d_stage *stage)
{
    return c2d_domain_of(binding, stage->planes, stage->rows, stage->cols);
}

static bool is_read_anywhere(const c2d_operand *operand)
{
    return operand->use & C2D_GATHERS && !operand->near_rows;
}

static int64_t row_bytes_of(const c2d_binding *binding, int index, int64_t rows)
{
    const c2d_array *const array = &binding->arrays[index];
    return array->rows == rows && !array->structure && binding->op->operands[index].use
               ? c2d_planes_in(array) * array->cols * (int64_t)c2d_type_size(array->type)
               : 0;
}

static demand with_stage(demand so_far, const c2d_op *op, bool is_first)
{
    int64_t reach = 0;
    for (int index = 0; index < op->operand_count; index++)
        reach = c2d_max_i64(reach, op->operands[index].near_rows - 1);
    so_far.lag += is_first ? 0 : c2d_max_i64(reach, so_far.last_reach);
    so_far.last_reach = reach;
    so_far.most_reach = c2d_max_i64(so_far.most_reach, reach);
    return so_far;
}

static bool can_be_met(demand all, int64_t rows, int64_t bands)
{
    const int64_t depth = all.lag + all.most_reach;
    return rows / bands >= 2 * depth + 1 &&
           (all.lag < LEAST_DEPTH || depth * all.row_bytes <= CACHED_BYTES);
}

static int find_array(const c2d_wave *wave, const void *data)
{
    int k = 0;
    while (k < wave->has.array_count && wave->arrays[k].data != data)
        k++;
    return k;
}

static touched_array with_operand(const c2d_wave *wave, const c2d_binding *binding, int index)
{
    const c2d_operand *const operand = &binding->op->operands[index];
    const void *const data = binding->arrays[index].data;
    const int place = find_array(wave, data);
    touched_array array =
        place < wave->has.array_count ? wave->arrays[place] : (touched_array){data, false, false};
    array.is_stored |= (operand->use & C2D_STORES) != 0;
    array.is_read_anywhere |= is_read_anywhere(operand);
    return array;
}

static bool has_room_for(const c2d_wave *wave, const c2d_binding *binding, int64_t rows)
{
    const c2d_op *const op = binding->op;
    bool has = rows == wave->has.rows && wave->has.stage_count + op->stage_count <= MOST_STAGES &&
               wave->has.array_count + op->operand_count <= C2D_MAX_OPERANDS &&
               wave->has.argument_words + c2d_words_of_arguments(op) <= C2D_COUNT(wave->arguments);
    demand all = wave->has.demand;
    for (int k = 0; k < op->stage_count; k++)
        all = with_stage(all, op, false);
    for (int index = 0; index < op->operand_count; index++) {
        const touched_array array = with_operand(wave, binding, index);
        has &= !(array.is_stored && array.is_read_anywhere);
        if (find_array(wave, array.data) == wave->has.array_count)
            all.row_bytes += row_bytes_of(binding, index, rows);
    }
    return has && can_be_met(all, rows, wave->bands);
}

bool c2d_is_worth_a_wave(int64_t bytes)
{
    return bytes > (int64_t)CACHED_BYTES * c2d_thread_count();
}

bool c2d_suits_waves(const c2d_binding *binding)
{
    const c2d_op *const op = binding->op;
    if (op->run || op->reduction_count || op->temporary_count ||
        op->args_bytes > ARGUMENT_BYTES / 8 || op->stage_count > MOST_STAGES)
        return false;
    if (op->cpu_boxes && op->cpu_boxes->walks) /* only those vectorise such loops */
        return false;
    const int64_t rows = domain_of(binding, op->stages).rows;
    demand all = {0};
    bool does = true;
    for (const c2d_stage *stage = op->stages; stage < op->stages + op->stage_count; stage++) {
        const c2d_domain domain = domain_of(binding, stage);
        does &= !domain.structure && !domain.plane_structure && domain.rows == rows &&
                domain.cols >= NARROWEST_ROW && !stage->order && !stage->scan_axis &&
                !stage->is_serial;
        all = with_stage(all, op, stage == op->stages);
    }
    for (int index = 0; index < op->operand_count; index++) {
        does &= !(op->operands[index].use & (C2D_SCATTERS | C2D_COLLECTS)) &&
                !c2d_has_column_stride(&binding->arrays[index]);
        all.row_bytes += row_bytes_of(binding, index, rows);
    }
    return does && all.row_bytes <= WIDEST_ROW_BYTES && c2d_is_worth_a_wave(all.row_bytes * rows) &&
           can_be_met(all, rows, c2d_thread_count());
}

void c2d_join_wave(c2d_wave *wave, const c2d_binding *binding, const void *args)
{
    const c2d_op *const op = binding->op;
    const int64_t rows = domain_of(binding, op->stages).rows;
    if (wave->has.stage_count && !has_room_for(wave, binding, rows))
        c2d_finish_wave(wave);
    contents *const has = &wave->has;
    has->rows = rows;
    wave->bands = c2d_thread_count();
    for (int index = 0; index < op->operand_count; index++) {
        const touched_array array = with_operand(wave, binding, index);
        const int place = find_array(wave, array.data);
        wave->arrays[place] = array;
        if (place == has->array_count)
            has->array_count++, has->demand.row_bytes += row_bytes_of(binding, index, rows);
    }
    void *const own_args = memcpy(wave->arguments + has->argument_words, args, op->args_bytes);
    has->argument_words += c2d_words_of_arguments(op);
    for (const c2d_stage *stage = op->stages; stage < op->stages + op->stage_count; stage++) {
        has->demand = with_stage(has->demand, op, !has->stage_count);
        wave->stages[has->stage_count++] = (queued_stage){
            {op, stage, own_args, domain_of(binding, stage), .most_tasks = 1}, has->demand.lag};
    }
}
