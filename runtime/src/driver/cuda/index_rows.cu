// Derives the row index, with which cuda2d/schedule/jagged.cuh finds each value's row and column.
// A thread makes one mark. Every entry is written once, with its final value, so two streams may
// derive the same index at the same time.
#include "cuda2d/block/scan.cuh"
#include "driver/cuda/own_launch.cuh"

namespace {

// A pack can run on into the next marks, so a block looks a little beyond its own.
constexpr int marks_beyond = C2D_THREADS - C2D_MARKS_IN_A_BLOCK;
static_assert(marks_beyond == 2 &&
              C2D_ROWS_SHARED_BY_BLOCKS > marks_beyond * C2D_MARKED_VALUES + 1);

// The last row that starts at or before `position`. The whole warp calls this.
C2D_DEVICE int64_t row_holding(const int64_t *starts, int64_t rows, int64_t position)
{
    int64_t low = 0;
    for (int64_t count = rows; count > 1;) {
        const int64_t leap = c2d_ceil_div(count, C2D_WARP), ahead = threadIdx.x % C2D_WARP * leap;
        const int passed = __popc(__ballot_sync(c2d_whole_warp,
                                                ahead < count && starts[low + ahead] <= position)) -
                           1;
        low += passed * leap;
        count = c2d_min_i64(leap, count - passed * leap);
    }
    return low;
}

struct index_room {
    c2d_row_marks *marks;
    uint32_t *filled_rows;
    int64_t filled_count;
};

C2D_DEVICE void index_block(int64_t block, const int64_t *starts, const c2d_row_counts &counts,
                            const index_room &room)
{
    __shared__ int64_t ends[2]; // the rows that run into this block's values, and out of them
    __shared__ uint32_t bits[2 * C2D_THREADS];
    __shared__ int ranks[C2D_THREADS + 1];
    const int thread = (int)threadIdx.x;
    const int64_t begin = counts.first + block * C2D_MARKS_IN_A_BLOCK * C2D_MARKED_VALUES;
    __syncthreads();
    if (thread < 2 * C2D_WARP) {
        const int64_t position = begin - 1 + thread / C2D_WARP * C2D_THREADS * C2D_MARKED_VALUES;
        const int64_t row =
            row_holding(starts, counts.rows,
                        c2d_clamp_i64(position, counts.first, counts.first + counts.total - 1));
        if (thread % C2D_WARP == 0)
            ends[thread / C2D_WARP] = row;
    }
    bits[2 * thread] = bits[2 * thread + 1] = 0;
    __syncthreads();

    const int64_t first_row = ends[0], last_row = ends[1];
    const auto for_each_start = [&](auto visit) {
        C2D_UNROLL_BY(4)
        for (int64_t row = first_row + 1 + thread; row <= last_row; row += C2D_THREADS)
            if (const int64_t start = starts[row]; starts[row + 1] > start)
                visit(row, (int)(start - begin));
    };
    const auto marks_at = [&](int mark) {
        return (uint64_t)bits[2 * mark + 1] << 32 | bits[2 * mark];
    };
    for_each_start([&](int64_t, int at) { atomicOr(&bits[at / 32], 1U << at % 32); });
    __syncthreads();
    const c2d_sum<int32_t> count[] = {{__popcll(marks_at(thread))}};
    const auto found = c2d_scan_in_block<C2D_THREADS / C2D_WARP>(count, 1, C2D_THREADS);
    ranks[thread] = found.before[0].total;
    if (thread == 0)
        ranks[C2D_THREADS] = found.all[0].total;
    __syncthreads();

    // The rows with values are fewer than all, so each block's list can start near its first row.
    const bool has_empty_rows = found.all[0].total != last_row - first_row;
    const int64_t list = first_row + block * C2D_ROWS_SHARED_BY_BLOCKS;
    if (has_empty_rows) {
        if (thread == 0)
            room.filled_rows[list] = (uint32_t)first_row;
        for_each_start([&](int64_t row, int at) {
            const int mark = at / C2D_MARKED_VALUES;
            room.filled_rows[list + ranks[mark] +
                             __popcll(marks_at(mark) << (63 - at % C2D_MARKED_VALUES))] =
                (uint32_t)row;
        });
        __syncthreads();
    }
    if (thread >= C2D_MARKS_IN_A_BLOCK)
        return;
    const auto row_of = [&](int rank) -> int64_t {
        return has_empty_rows ? room.filled_rows[list + rank] : first_row + rank;
    };
    const int rank = ranks[thread], last_rank = ranks[thread + marks_beyond];
    const int64_t row = row_of(rank), j = begin + thread * C2D_MARKED_VALUES - starts[row];
    const bool is_near_empty_row = row_of(last_rank) - row != last_rank - rank;
    const c2d_row_marks marks = {
        marks_at(thread), (int32_t)(is_near_empty_row ? list + rank - room.filled_count : row),
        (int32_t)c2d_min_i64(j, INT32_MAX - C2D_MARKED_VALUES)};
    room.marks[block * C2D_MARKS_IN_A_BLOCK + thread] = marks;
    if (block == 0 && thread == 0)
        room.marks[-1] = {0, marks.row, -C2D_MARKED_VALUES};
}

__global__ void __launch_bounds__(C2D_THREADS)
    c2d_index_rows(const c2d_jagged_rows rows, const index_room room)
{
    c2d_await_earlier_kernels();
    const c2d_row_counts counts = c2d_counts_of(&rows.extent);
    for (int64_t block = blockIdx.x; counts.total && block < c2d_blocks_of_marks(counts.total);
         block += gridDim.x)
        index_block(block, rows.starts, counts, room);
}

} // namespace

c2d_status c2d_gpu_index_rows(const c2d_jagged_rows *rows, const c2d_row_index *index,
                              int64_t filled_room, c2d_stream stream)
{
    const index_room room = {(c2d_row_marks *)index->marks,
                             (uint32_t *)index->filled_rows_end - filled_room, filled_room};
    return c2d_launch_own(c2d_index_rows, {c2d_blocks_of_marks(rows->extent.bounds.total)},
                          &rows->extent, stream, *rows, room);
}
