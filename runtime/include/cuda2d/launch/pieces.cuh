// Jagged planes in pieces, so that a long plane is shared among many threads.
//
// The rows of all planes are one matrix, which has a cut after every 2^piece_shift rows. A plane's
// first piece ends at the first cut that is at least that far from its start, so a usual plane is
// one piece. Each later cut within a plane starts a further piece. A launch has a "plane" for each
// cut, which may find nothing to do, and then one for each plane's first piece.
#ifndef C2D_LAUNCH_PIECES_CUH
#define C2D_LAUNCH_PIECES_CUH

#include "cuda2d/launch/planes.cuh"

// How many the launch counts, which is no fewer than there are.
__host__ C2D_DEVICE int64_t c2d_further_pieces(const c2d_plane_set &planes)
{
    return planes.piece_shift ? (planes.extent.bounds.total >> planes.piece_shift) + 1 : 0;
}

static inline void c2d_cut_into_pieces(c2d_shape &shape, int piece_shift)
{
    shape.planes.piece_shift = piece_shift;
    shape.planes.count += c2d_further_pieces(shape.planes);
    if (piece_shift)
        shape.planes.index = c2d_call_row_index(shape.call, shape.plane_structure);
}

struct c2d_piece : c2d_plane {
    int64_t rows;               // of its plane
    int64_t first_row, end_row; // its own among those
    // Each piece leaves a layer of partial results, and those of a plane are consecutive.
    int64_t first_layer, layers, own_layer;
};

// The kernel that merges a plane's layers runs once for each plane that was cut. Its launch has the
// cuts or the planes, whichever are fewer, and among the cuts a plane goes by its second piece.
template <class Schedule, class = void> constexpr bool c2d_merges_pieces = false;
template <class Schedule>
constexpr bool c2d_merges_pieces<Schedule, decltype((void)Schedule::merges_pieces)> = true;

template <class Schedule>
C2D_DEVICE c2d_piece c2d_own_piece(const Schedule &schedule, const c2d_plane_set &planes)
{
    c2d_piece piece = {c2d_own_plane(schedule, planes), 0, 0, 0, 0, 1, 0};
    c2d_await_earlier_kernels();
    const c2d_row_counts counts = c2d_counts_of(&planes.extent);
    const int shift = planes.piece_shift;
    const int64_t cut = piece.in_launch;
    int64_t further = c2d_further_pieces(planes);
    if (c2d_merges_pieces<Schedule> && planes.count < further)
        further = 0;
    const bool is_first = cut >= further;
    piece.exists &= is_first ? cut - further < counts.rows : cut << shift < counts.total;
    if (!piece.exists)
        return piece;
    piece.number = is_first ? cut - further : c2d_plane_with_row(planes, cut << shift);
    const int64_t start = planes.starts[piece.number] - counts.first;
    piece.end_row = piece.rows = planes.starts[piece.number + 1] - counts.first - start;
    piece.first_layer = piece.number;
    if (!shift)
        return piece;

    const int64_t second = ((start - 1) >> shift) + 2; // the cut that would start its second piece
    piece.first_layer += second - 1;
    piece.layers += c2d_max_i64(((start + piece.rows - 1) >> shift) + 1 - second, 0);
    piece.own_layer = is_first ? 0 : cut - second + 1;
    piece.first_row = is_first ? 0 : (cut << shift) - start;
    piece.end_row = c2d_min_i64(((second + piece.own_layer) << shift) - start, piece.rows);
    if constexpr (c2d_merges_pieces<Schedule>)
        piece.exists = is_first ? piece.layers > 1 : cut == second;
    else
        piece.exists = is_first || cut >= second;
    return piece;
}

#endif
