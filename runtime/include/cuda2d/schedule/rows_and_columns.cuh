// Column reductions that follow row reductions, in the same pass. A team holds one row after the
// other, so each of its threads always has the same columns, and keeps their reducers beside them.
#ifndef C2D_SCHEDULE_ROWS_AND_COLUMNS_CUH
#define C2D_SCHEDULE_ROWS_AND_COLUMNS_CUH

#include <initializer_list>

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

// The launch has checked that all packs are whole and aligned.
template <int Width> struct c2d_aligned_place : c2d_held_place<Width> {
    template <class T, int Channels, class Offset>
    C2D_DEVICE c2d_inputs<T, Channels, 1, Width> load(const c2d_view &view,
                                                      const Offset &offset) const
    {
        if constexpr (c2d_moves_wide<T, Width * Channels>)
            return {{c2d_read_aligned<Width * Channels * sizeof(T)>(view.data +
                                                                    this->offset_of(0, offset))}};
        else
            return c2d_held_place<Width>::template load<T, Channels>(view, offset);
    }

    template <class T, int Channels, class Offset>
    C2D_DEVICE void store(const c2d_view &view, const Offset &offset,
                          const c2d_outputs<T, Channels, Width> &results) const
    {
        if constexpr (c2d_moves_wide<T, Width * Channels>)
            c2d_write_aligned(view.data + this->offset_of(0, offset),
                              c2d_pack_up<T, Width * Channels>(results.values));
        else
            c2d_held_place<Width>::store(view, offset, results);
    }
};

template <int Width> struct c2d_aligned_team : c2d_held_team<Width> {
    C2D_DEVICE c2d_aligned_place<Width> place(int step) const
    {
        const uint32_t j = this->first_j + step * this->lanes * Width;
        return {{{{{this->row, j, j, 0, Width, Width}}}, step}};
    }

    template <class T, int Channels = 1, class Offset>
    C2D_DEVICE auto hold(const c2d_view &view, const Offset &offset)
    {
        constexpr int bytes = Width * Channels * sizeof(T), unit = c2d_bytes<bytes>::unit;
        if constexpr (unit < 4) {
            return c2d_held_team<Width>::template hold<T, Channels>(view, offset);
        } else {
            const c2d_held<bytes> held = this->template take_room<bytes>();
            for (int step = 0; step < this->own_steps; step++)
                c2d_start_copy_in_units<unit>(held.slots + step * (int)blockDim.x,
                                              view.data + place(step).offset_of(0, offset));
            return held;
        }
    }
};

template <int Packs, int Width> struct c2d_rows_and_columns : c2d_held_rows<Packs, Width> {
    using c2d_held_rows<Packs, Width>::c2d_held_rows;
    int turns = 0;
    int reducers_start = 0; // in shared memory, after the rows
    c2d_partials partials = {};

    C2D_DEVICE auto team_in(int turn) const
    {
        if (this->lanes > C2D_WARP) // for the merges' buffer
            __syncthreads();
        c2d_aligned_team<Width> team = {this->team((int64_t)turn * gridDim.x + blockIdx.x)};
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
static bool c2d_launch_rows_and_columns(c2d_call *call, int stage, int pack_bytes,
                                        std::initializer_list<c2d_view> packed, const Args &args,
                                        c2d_kernel<c2d_rows_and_columns<Packs, Width>, Args> kernel,
                                        c2d_kernel<c2d_finish, Args> finish)
{
    constexpr int least_turns = 3, most_turns = 256; // a sum's error grows with them
    constexpr int reducer_bytes = (0 + ... + c2d_held_reducers<Reducers, Width>::pack_bytes);
    constexpr int registers = 1 << 16,
                  reserved_bytes = 2048; // of a multiprocessor, and for a block
    const c2d_kernel_facts facts = c2d_facts_of(call, (const void *)kernel);
    c2d_shape shape = c2d_call_shape(call, stage);
    shape.lead_type = C2D_NO_TYPE; // packs start with the rows, however a later pass's target lies
    c2d_rows_and_columns<Packs, Width> schedule(shape, 0, pack_bytes, facts, /*most_blocks=*/1);
    const int64_t bytes = schedule.shared_bytes / pack_bytes * (pack_bytes + reducer_bytes) + 16;
    const int64_t at_once = c2d_min_i64(
        facts.most_shared_bytes / (bytes + reserved_bytes),
        registers / (c2d_max_i32((facts.registers + 7) / 8 * 8, 32) * schedule.threads));
    const int64_t groups = c2d_ceil_div(shape.rows * schedule.lanes, schedule.threads);
    const int64_t running = c2d_min_i64(at_once * facts.multiprocessors, C2D_THREADS_TO_FILL_A_GPU);
    bool is_aligned = shape.cols > 0 && shape.cols % Width == 0;
    for (const c2d_view &view : packed)
        is_aligned &= ((uintptr_t)view.data | (view.rows > 1 ? view.pitch : 0)) % 16 == 0;
    if (at_once == 0 || !is_aligned || groups < least_turns * running)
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
