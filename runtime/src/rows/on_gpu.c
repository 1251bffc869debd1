#include "rows/on_gpu.h"

#include "base/error.h"
#include "driver/device.h"
#include "driver/gpu.h"
#include "rows/index.h"

#ifndef C2D_MOST_UNSPLIT_VALUES /* tests lower it */
#define C2D_MOST_UNSPLIT_VALUES (1 << 21)
#endif

enum { TABLE_ALIGNMENT = 256 };

/* Every op on a reserved structure that may have split rows pays for more launches and for scratch
 * memory. In a small batch that would take longer than the work. */
static bool splits_rows(const c2d_offsets *structure)
{
    return !structure->is_reserved || structure->most_values > C2D_MOST_UNSPLIT_VALUES;
}

static int64_t most_chunks(int64_t rows)
{
    return c2d_max_i64(rows / C2D_ROWS_IN_A_CHUNK,
                       c2d_min_i64(rows, C2D_FEW_ROWS) / C2D_ROWS_IN_A_SMALL_CHUNK) +
           1;
}

/* The most groups that rows with so many values can make. A bundle ends with a share, with its last
 * possible row, or where its values and the next row's overfill it. */
static c2d_row_counts room_for(const c2d_offsets *structure, int64_t rows, int64_t values)
{
    const int64_t fills = values / C2D_BUNDLE_VALUES + 1;
    const int64_t shares = most_chunks(rows) + fills / C2D_LEAST_BUNDLES_IN_A_SHARE;
    const bool may_split = splits_rows(structure) && c2d_parts_of_row(values, C2D_PART_VALUES) > 1;
    return (c2d_row_counts){
        .rows = rows,
        .total = values,
        .longest = values,
        .bundles = c2d_min_i64(rows, shares + rows / C2D_BUNDLE_ROWS + 2 * fills),
        .parts = may_split ? c2d_min_i64(values / C2D_PART_VALUES * 5 / 4 + 2, 1024 * rows) : 0,
        .long_rows = c2d_min_i64(rows, values / (C2D_BUNDLE_VALUES + 1))};
}

static void *add_table(char *memory, size_t *used, int64_t count, size_t item_bytes)
{
    void *const table = memory ? memory + *used : NULL;
    *used += ((size_t)count * item_bytes + TABLE_ALIGNMENT - 1) / TABLE_ALIGNMENT * TABLE_ALIGNMENT;
    return table;
}

/* Returns the bytes that they take. A fixed structure keeps its offsets only if they differ from
 * its starts, which room.first says. */
static size_t lay_out(c2d_row_tables *tables, char *memory, bool is_reserved)
{
    const c2d_row_counts room = tables->room;
    size_t used = 0;
    tables->tally = add_table(memory, &used, 1, sizeof *tables->tally);
    tables->facts = add_table(memory, &used, 1, sizeof *tables->facts);
    tables->offsets =
        is_reserved || room.first ? add_table(memory, &used, room.rows + 1, sizeof(int64_t)) : NULL;
    tables->starts = is_reserved ? NULL : add_table(memory, &used, room.rows + 1, sizeof(int64_t));
    tables->low_starts = add_table(memory, &used, room.rows + 1, sizeof(uint16_t));
    tables->chunk_starts = add_table(memory, &used, most_chunks(room.rows) + 1, sizeof(int64_t));
    tables->bundles = add_table(memory, &used, room.bundles, sizeof(c2d_bundle));
    tables->parts = add_table(memory, &used, room.parts, sizeof(c2d_segment));
    tables->long_rows = add_table(memory, &used, room.long_rows, sizeof(c2d_segment));
    return used;
}

static c2d_status make_room(c2d_offsets *structure, c2d_row_counts room, c2d_stream stream)
{
    if (room.rows > INT32_MAX)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "a jagged array on a GPU has fewer than 2^31 rows");
    void *const outgrown = structure->allocation;
    structure->allocation = NULL;
    C2D_TRY(c2d_release(outgrown, C2D_CUDA));
    c2d_row_tables *const tables = &structure->tables;
    *tables = (c2d_row_tables){
        .room = room, .most_values = structure->most_values, .splits_rows = splits_rows(structure)};
    C2D_TRY(
        c2d_gpu_alloc_raw(&structure->allocation, lay_out(tables, NULL, structure->is_reserved)));
    lay_out(tables, structure->allocation, structure->is_reserved);
    return c2d_gpu_clear(tables->tally, sizeof *tables->tally, stream);
}

static void show_to_kernels(c2d_offsets *structure, c2d_extent extent)
{
    const c2d_row_tables *const tables = &structure->tables;
    structure->starts = tables->starts ? tables->starts : tables->offsets;
    structure->offsets = tables->offsets ? tables->offsets : tables->starts;
    structure->for_kernels =
        (c2d_jagged_rows){extent,          structure->starts, tables->low_starts,
                          tables->bundles, tables->parts,     tables->long_rows};
}

void c2d_note_rows_on_gpu(c2d_offsets *structure, int64_t rows)
{
    structure->has_changed_rows |= rows != structure->rows;
    structure->rows = rows;
    show_to_kernels(structure, (c2d_extent){room_for(structure, rows, structure->most_values),
                                            &structure->tables.facts->counts});
}

c2d_status c2d_set_on_gpu(c2d_offsets *structure, const c2d_row_input *input, c2d_stream stream)
{
    unsigned long long capture = 0;
    C2D_TRY(c2d_gpu_capture_of(stream, &capture));
    structure->index.is_derived = false;
    structure->may_change_unseen |= capture != 0;
    structure->tables.notice =
        input->is_checked ? NULL : c2d_notice_for(structure->watch, stream, capture != 0);
    C2D_TRY(c2d_gpu_set_rows(&structure->tables, input, stream));
    structure->planned_capture = capture;
    c2d_note_rows_on_gpu(structure, input->rows);
    return C2D_OK;
}

c2d_status c2d_check_plan(c2d_offsets *structure, c2d_stream stream)
{
    unsigned long long capture = 0;
    C2D_TRY(c2d_gpu_capture_of(stream, &capture));
    pthread_mutex_lock(&structure->lock);
    const bool is_sure = capture ? capture == structure->planned_capture
                                 : !structure->may_change_unseen || !structure->has_changed_rows;
    const c2d_status status =
        is_sure
            ? C2D_OK
            : c2d_gpu_check_plan(&structure->for_kernels.extent,
                                 c2d_notice_for(structure->watch, stream, capture != 0), stream);
    if (capture && status == C2D_OK)
        structure->planned_capture = capture;
    pthread_mutex_unlock(&structure->lock);
    return status;
}

c2d_status c2d_reserve_on_gpu(c2d_offsets *structure)
{
    const c2d_row_input empty_rows = {C2D_FROM_LENGTHS, structure->most_rows, .type = C2D_INT64};
    c2d_stream stream = NULL;
    C2D_TRY(c2d_start_watch(&structure->watch, structure->most_values));
    C2D_TRY(c2d_gpu_open_stream(&stream));
    c2d_status status = make_room(
        structure, room_for(structure, structure->most_rows, structure->most_values), stream);
    if (status == C2D_OK)
        status = c2d_make_room_for_index(structure, structure->most_rows, structure->most_values);
    if (status == C2D_OK)
        status = c2d_set_on_gpu(structure, &empty_rows, stream);
    const c2d_status closed = c2d_gpu_close_stream(stream);
    return status != C2D_OK ? status : closed;
}

c2d_status c2d_fetch_facts(const c2d_offsets *structure, c2d_row_facts *facts, c2d_stream stream)
{
    c2d_strip on_host = c2d_flat_strip(facts, sizeof *facts, C2D_CPU);
    on_host.memory = C2D_MEMORY_PAGEABLE;
    return c2d_gpu_copy(on_host, c2d_flat_strip(structure->tables.facts, sizeof *facts, C2D_CUDA),
                        stream, C2D_WAIT_FOR_ARRIVAL);
}

static bool has_room(const c2d_offsets *structure, const c2d_row_counts *counts)
{
    const c2d_row_counts *const room = &structure->tables.room;
    return structure->allocation && counts->rows <= room->rows && (!counts->first || room->first) &&
           counts->bundles <= room->bundles && counts->parts <= room->parts &&
           counts->long_rows <= room->long_rows;
}

/* The tables' sizes depend on what the setting finds. If the guess was too small, it runs again. */
c2d_status c2d_fix_on_gpu(c2d_offsets *structure, const c2d_row_input *input, c2d_row_counts likely,
                          c2d_stream stream)
{
    const c2d_row_counts *const found = &structure->facts.counts;
    structure->index.is_derived = false;
    likely.rows = input->rows;
    for (bool fits = has_room(structure, &likely);; fits = false) {
        c2d_row_counts room = room_for(structure, likely.rows, likely.total);
        room.first = likely.first;
        if (!fits)
            C2D_TRY(make_room(structure, room, stream));
        C2D_TRY(c2d_gpu_set_rows(&structure->tables, input, stream));
        C2D_TRY(c2d_fetch_facts(structure, &structure->facts, stream));
        C2D_TRY(c2d_report_rows(&structure->facts.fault, structure->most_values));
        if (has_room(structure, found))
            break;
        likely = *found;
    }
    c2d_extent extent = {*found, NULL};
    extent.bounds.first = 0;
    show_to_kernels(structure, extent);
    return C2D_OK;
}
