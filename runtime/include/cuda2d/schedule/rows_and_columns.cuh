// Column reductions that follow row reductions, in the same pass. A team holds one row after the
// other, so each of its threads always has the same columns, and keeps their reducers beside them.
#ifndef C2D_SCHEDULE_ROWS_AND_COLUMNS_CUH
#define C2D_SCHEDULE_ROWS_AND_COLUMNS_CUH

#include "cuda2d/schedule/columns.cuh"
#include "cuda2d/schedule/held_rows.cuh"

// A thread's, in shared memory. Neighbours' pieces lie side by side, and so meet in no bank.
template <class Reducer, int Width> struct c2d_held_reducers {
    static constexpr int fitting = 16 / sizeof(Reducer),
                         in_piece = fitting < Width ? fitting : Width,
                         pieces = (Width + in_piece - 1) / in_piece;
    struct alignas(16) Piece {
        Reducer columns[in_piece];
    };
    static constexpr int pack_bytes = pieces * sizeof(Piece);
    Piece *first;

    C2D_DEVICE Piece &piece(int step, int nth) const
    {
        return first[(step * pieces + nth) * (int)blockDim.x];
    }
};

template <class Reducer, int Width, class Place, class Values>
C2D_DEVICE void c2d_accumulate(const c2d_held_reducers<Reducer, Width> &held, const Place &at,
                               const Values &values)
{
    constexpr int in_piece = c2d_held_reducers<Reducer, Width>::in_piece;
    C2D_UNROLL
    for (int first = 0; first < Width; first += in_piece) {
        auto piece = held.piece(at.step, first / in_piece);
        C2D_UNROLL
        for (int col = first; col < first + in_piece && col < Width; col++)
            piece.columns[col - first].merge(Reducer::of(values.values[col], at.i(col)));
        held.piece(at.step, first / in_piece) = piece;
    }
}

template <int Packs, int Width>
struct c2d_rows_and_columns : c2d_held_rows<Packs, Width, /*is_aligned=*/true> {
    using c2d_held_rows<Packs, Width, true>::c2d_held_rows;
    int turns = 0;
    int reducers_start = 0; // in shared memory, after the rows
    c2d_partials partials = {};

    C2D_DEVICE auto team_in(int turn) const
    {
        if (this->lanes > C2D_WARP) // for the merges' buffer
            __syncthreads();
        auto team = this->team((int64_t)turn * gridDim.x + blockIdx.x);
        team.blocks = 1;
        return team;
    }

    C2D_DEVICE char *room_for_reducers() const
    {
        return C2D_LAUNCHED_SHARED_MEMORY + reducers_start;
    }

    template <class Reducer> C2D_DEVICE c2d_held_reducers<Reducer, Width> start(char *&room) const
    {
        using Held = c2d_held_reducers<Reducer, Width>;
        const Held held = {(typename Held::Piece *)room + threadIdx.x};
        room += this->steps * (int)blockDim.x * Held::pack_bytes;
        for (int nth = 0; nth < this->steps * Held::pieces; nth++)
            for (Reducer &reducer : held.piece(0, nth).columns)
                reducer = Reducer::none();
        return held;
    }

    // Each block leaves a layer of partial results.
    template <class Reducer>
    C2D_DEVICE void publish(int reduction, c2d_held_reducers<Reducer, Width> held) const
    {
        const int lanes = this->lanes, threads = (int)blockDim.x;
        constexpr int in_piece = decltype(held)::in_piece;
        held.first -= threadIdx.x;
        __syncthreads();
        for (int j = (int)threadIdx.x; j < this->cols; j += threads) {
            const int pack = j / Width, step = pack >> (31 - __clz(lanes));
            const auto *const of_thread = &held.piece(step, j % Width / in_piece);
            Reducer total = Reducer::none();
            for (int thread = pack & (lanes - 1); thread < threads; thread += lanes)
                total.merge(of_thread[thread].columns[j % Width % in_piece]);
            partials.template at<Reducer>(reduction, blockIdx.x, j) = total;
        }
    }
};

// Returns false unless the rows are aligned, fit in a block, and are enough to give it several
// turns.
template <class... Reducers, int Packs, int Width, class Args>
static bool c2d_launch_rows_and_columns(c2d_call *call, int stage, int pack_bytes, const Args &args,
                                        c2d_kernel<c2d_rows_and_columns<Packs, Width>, Args> kernel,
                                        c2d_kernel<c2d_finish, Args> finish)
{
    constexpr int least_turns = 3, most_turns = 256; // a sum's error grows with them
    constexpr int reducer_bytes = (0 + ... + c2d_held_reducers<Reducers, Width>::pack_bytes);
    constexpr int registers = 1 << 16,
                  reserved_bytes = 2048; // of a multiprocessor, and for a block
    const c2d_kernel_facts facts = c2d_facts_of(call, (const void *)kernel);
    const c2d_shape shape = c2d_call_shape(call, stage);
    c2d_rows_and_columns<Packs, Width> schedule(shape, Width, 0, pack_bytes, facts,
                                                /*most_blocks=*/1);
    const int64_t bytes = schedule.shared_bytes / pack_bytes * (pack_bytes + reducer_bytes) + 16;
    const int64_t at_once = c2d_min_i64(
        facts.most_shared_bytes / (bytes + reserved_bytes),
        registers / (c2d_max_i32((facts.registers + 7) / 8 * 8, 32) * schedule.threads));
    const int64_t groups = c2d_ceil_div(shape.rows * schedule.lanes, schedule.threads);
    const int64_t running = c2d_min_i64(at_once * facts.multiprocessors, C2D_THREADS_TO_FILL_A_GPU);
    if (at_once == 0 || shape.cols == 0 || !schedule.is_aligned || groups < least_turns * running)
        return false;
    const int64_t waves = c2d_ceil_div(groups, running * most_turns);
    schedule.turns = (int)c2d_ceil_div(groups, running * waves);
    schedule.reducers_start = (int)c2d_ceil_div(schedule.shared_bytes, 16) * 16;
    schedule.partials = {nullptr, c2d_ceil_div(groups, schedule.turns), shape.cols, shape.rows};
    schedule.partials.allocate(call, sizeof...(Reducers), 1);
    c2d_blocks blocks = {schedule.partials.layers, schedule.threads, (int)bytes};
    blocks.is_one_wave = true;
    c2d_launch_blocks(call, kernel, blocks, schedule, args);
    c2d_launch_finish(call, schedule.partials, args, finish);
    return true;
}

#endif
