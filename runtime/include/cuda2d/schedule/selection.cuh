// The first K elements of each piece of a line, in one pass. A team has at least 2 K threads, and
// each notes its two best quads. K of the threads' best elements are as good as some bound, which
// few others pass. So only those quads are read again, and a thread's others only if its third
// best passes too. What passes is ranked by counting.
//
// The results of a line with several pieces go to scratch memory, where they are a shorter line.
#ifndef C2D_SCHEDULE_SELECTION_CUH
#define C2D_SCHEDULE_SELECTION_CUH

#include "cuda2d/call/order_job.h"
#include "cuda2d/launch/launch.cuh"
#include "cuda2d/thread/shared.cuh"
#include "cuda2d/thread/stretch.cuh"

struct c2d_selection {
    c2d_order_job job;
    c2d_order_plan plan;
};

template <class T>
using c2d_selected_word = std::conditional_t<sizeof(T) == 8, c2d_wide_word, int64_t>;

// A team's shared memory.
template <class Word> struct c2d_selection_room {
    static constexpr int passed_by_thread = 4;
    static constexpr int bytes_of_thread = (passed_by_thread + 1) * sizeof(Word) + 16;

    Word *passed, *leaders, *bounds; // a leader for each thread, and a bound for 32 of those
    int *counts;                     // of those that have passed, and of `busy`
    short *busy;                     // threads whose quads must all be read again

    C2D_DEVICE c2d_selection_room(int team, int lanes)
        : passed((Word *)(C2D_LAUNCHED_SHARED_MEMORY + team * (lanes * bytes_of_thread + 16))),
          leaders(passed + passed_by_thread * lanes), bounds(leaders + lanes),
          counts((int *)(bounds + (lanes + C2D_WARP - 1) / C2D_WARP)), busy((short *)(counts + 2))
    {
    }
};

template <class Word>
C2D_DEVICE int c2d_count_earlier(const Word *all, int count, Word own, int step = 1)
{
    int earlier = 0;
    C2D_UNROLL_BY(8)
    for (int k = 0; k < count; k++)
        earlier += all[k * step] < own;
    return earlier;
}

// The whole block calls this. It calls put(rank, word) for each of the stretch's first `wanted`.
template <class Keys, class Put>
C2D_DEVICE void c2d_select_from(const c2d_stretch<Keys> &stretch, const c2d_key_form &form,
                                int wanted, int team, int lane, int lanes, const Put &put)
{
    using Word = c2d_selected_word<typename Keys::type>;
    using Tagged = c2d_tagged<Word>;
    using Key = typename Tagged::key;
    using Tag = typename Tagged::tag;
    const c2d_selection_room<Word> room(team, lanes);

    Key best[3] = {c2d_padding<Key>(), c2d_padding<Key>(), c2d_padding<Key>()};
    const int quads = stretch.quads();
    int numbers[2] = {lane, lane + lanes}; // which are right if all keys are the last there is
    stretch.for_own_quads(lane, lanes, [&](const auto &quad, bool) {
        const Key least = c2d_tied_key(form, c2d_greatest_of(form, quad.bits));
        const bool is_first = least < best[0], is_second = least < best[1];
        numbers[1] = is_first ? numbers[0] : is_second ? quad.number : numbers[1];
        numbers[0] = is_first ? quad.number : numbers[0];
        best[2] = c2d_earlier(best[2], c2d_later(best[1], least));
        best[1] = c2d_earlier(best[1], c2d_later(best[0], least));
        best[0] = c2d_earlier(best[0], least);
    });
    numbers[1] += numbers[1] == numbers[0] ? lanes : 0;
    const auto word_at = [&](int nth, bool is_at_end) {
        const int place =
            c2d_max_i32(stretch.first_of(numbers[nth]) + is_at_end * (Keys::width - 1), 0);
        return numbers[nth] < quads ? Tagged::word(best[nth], 2 * (Tag)place + is_at_end)
                                    : c2d_padding<Word>();
    };

    // Groups of 32 threads, which take turns along the line, each vouch for a share of the wanted.
    int groups = (lanes + C2D_WARP - 1) / C2D_WARP;
    while (groups * C2D_WARP > quads && groups / 2 * C2D_WARP >= wanted)
        groups /= 2;
    const int group = lane & (groups - 1);
    const Word leader = word_at(0, true);
    room.leaders[lane] = leader;
    if (lane < groups)
        room.bounds[group] = c2d_padding<Word>();
    if (lane < 2)
        room.counts[lane] = 0;
    __syncthreads();
    if (c2d_count_earlier(room.leaders + group, c2d_min_i32(lanes, C2D_WARP), leader, groups) ==
            (wanted - 1) >> (31 - __clz(groups)) &&
        lane < c2d_min_i32(quads, groups * C2D_WARP))
        room.bounds[group] = leader;
    __syncthreads();
    Word bound = room.bounds[0];
    for (int other = 1; other < groups; other++)
        bound = c2d_later(bound, room.bounds[other]);

    const int capacity = room.passed_by_thread * lanes;
    const auto offer = [&](int number) {
        const auto quad = stretch.any_quad(number);
        C2D_UNROLL
        for (int k = 0; k < Keys::width; k++) {
            const Word word = Tagged::of_element(form, quad.bits[k], (Tag)(quad.first + k));
            if (stretch.has(quad.first + k) && !(bound < word)) {
                const int slot = atomicAdd(room.counts, 1);
                if (slot < capacity)
                    room.passed[slot] = word;
            }
        }
    };
    // If more pass than there is room for, those that were kept give a tighter bound.
    for (bool is_done = false;;) {
        const auto passes = [&](int nth) {
            return numbers[nth] < quads && !(bound < word_at(nth, false));
        };
        const int own_quads = is_done || !passes(0) ? 0 : passes(1) ? 2 : 1;
        const bool is_busy =
            own_quads == 2 && best[2] <= Tagged::key_of(bound) && lane + 2 * lanes < quads;
        if (is_busy)
            room.busy[atomicAdd(room.counts + 1, 1)] = (short)lane;
        __syncthreads();
        const int each = (quads + lanes - 1) >> (31 - __clz(lanes));
        const int listed = is_done ? 0 : room.counts[1] * each;
        C2D_DO_NOT_UNROLL
        for (int k = is_busy ? 0 : -own_quads; k * lanes + lane < listed || k < 0; k++) {
            const unsigned turn = (unsigned)(k * lanes + lane);
            const int number = k == -1   ? numbers[0]
                               : k == -2 ? numbers[1]
                                         : room.busy[turn / each] + (int)(turn % each) * lanes;
            if (number < quads)
                offer(number);
        }
        __syncthreads();
        const int count = is_done ? 0 : room.counts[0];
        for (int k = lane; k < c2d_min_i32(count, capacity); k += lanes) {
            const Word word = room.passed[k];
            const int rank = c2d_count_earlier(room.passed, c2d_min_i32(count, capacity), word);
            if (count <= capacity && rank < wanted)
                put(rank, word);
            else if (rank == wanted - 1)
                room.bounds[0] = word;
        }
        is_done = count <= capacity;
        if (!__syncthreads_or(!is_done))
            return;
        bound = room.bounds[0];
        if (lane < 2)
            room.counts[lane] = 0;
        __syncthreads();
    }
}

// keys_of(index, piece, line) gives the keys of a piece. If it `Merges`, those are the results of
// all of the line's pieces, which an earlier launch has left.
template <bool Merges, class KeysOf>
C2D_DEVICE void c2d_select(const c2d_selection &schedule, const KeysOf &keys_of)
{
    const c2d_order_job &job = schedule.job;
    const c2d_order_plan &plan = schedule.plan;
    const int lanes = Merges ? plan.merging_lanes : plan.lanes, lane_shift = 31 - __clz(lanes),
              thread = (int)threadIdx.x;
    const int teams = (int)blockDim.x >> lane_shift, wanted = (int)job.wanted;
    // Neighbouring threads go along memory.
    const int team = plan.are_columns ? thread & (teams - 1) : thread >> lane_shift;
    const int lane = plan.are_columns ? thread >> (31 - __clz(teams)) : thread & (lanes - 1);
    c2d_await_earlier_kernels();
    const int64_t count = Merges && !plan.list ? job.lines : c2d_count_pieces(&job, &plan);
    for (int64_t first = (int64_t)blockIdx.x * teams; first < count;
         first += (int64_t)gridDim.x * teams) {
        const int64_t index = (first + team) * (Merges && !plan.list ? plan.in_line : 1);
        const c2d_order_piece piece =
            first + team < count ? c2d_piece_at(&plan, index) : c2d_order_piece{job.lines, 0};
        const c2d_line line = c2d_line_at(&job, piece.line);
        const bool is_split = line.length > plan.span, is_final = Merges || !is_split;
        const bool has_work = line.length >= 0 && (!Merges || (is_split && !piece.number));
        const int64_t start = piece.number * plan.span;
        int64_t length = c2d_min_i64(line.length - start, plan.span);
        if (Merges && has_work) {
            const int64_t whole_pieces = (line.length - 1) / plan.span;
            length =
                whole_pieces * wanted + c2d_min_i64(line.length - whole_pieces * plan.span, wanted);
        }
        using Keys = decltype(keys_of(index, piece, line));
        using T = typename Keys::type;
        using Tagged = c2d_tagged<c2d_selected_word<T>>;
        const c2d_stretch<Keys> stretch = {
            keys_of(has_work ? index : 0, has_work ? piece : c2d_order_piece{}, line),
            has_work ? (int)length : 0};
        c2d_select_from(stretch, c2d_in_registers(job.keys), wanted, team, lane, lanes,
                        [&](int rank, auto word) {
                            int64_t *const places = (int64_t *)plan.runs[1] + index * wanted;
                            const int64_t own = (int64_t)(Tagged::tag_of(word) / 2);
                            const int64_t place = Merges ? places[own] : start + own;
                            const T bits = (T)Tagged::bits_of(job.keys, word);
                            if (is_final) {
                                c2d_put_word(&job, &line, C2D_ORDER_VALUES, rank, bits);
                                c2d_put_word(&job, &line, C2D_ORDER_PLACES, rank, (uint64_t)place);
                            } else {
                                ((T *)plan.runs[0])[index * wanted + rank] = bits;
                                places[rank] = place;
                            }
                        });
        for (int64_t rank = line.length + lane; has_work && rank < wanted; rank += lanes)
            c2d_put_nothing(&job, &line, rank);
    }
}

// Keys that compute(plane, i, j, &key) works out as they are needed. T is what it stores.
template <class T, class Compute> struct c2d_computed_keys {
    using type = std::conditional_t<
        sizeof(T) == 8, uint64_t,
        std::conditional_t<sizeof(T) == 4, uint32_t,
                           std::conditional_t<sizeof(T) == 2, uint16_t, uint8_t>>>;
    static constexpr int width = C2D_QUAD;
    const Compute &compute;
    int64_t plane, i, start;

    C2D_DEVICE int skew() const { return 0; }

    C2D_DEVICE type at(int64_t place) const
    {
        T key;
        compute(plane, i, start + place, &key);
        type bits;
        memcpy(&bits, &key, sizeof bits);
        return bits;
    }

    C2D_DEVICE auto quad_at(int64_t place) const { return c2d_quad_from_elements(*this, place); }
};

template <class T, class Compute>
C2D_DEVICE void c2d_select_in_rows(const c2d_selection &schedule, const Compute &compute)
{
    c2d_select</*Merges=*/false>(
        schedule, [&](int64_t, c2d_order_piece piece, const c2d_line &line) {
            return c2d_computed_keys<T, Compute>{compute, line.group, line.in_group,
                                                 piece.number * schedule.plan.span};
        });
}

template <class T, bool Merges = false>
static c2d_blocks c2d_blocks_to_select(const c2d_selection &schedule)
{
    const c2d_order_plan &plan = schedule.plan;
    const int lanes = Merges ? plan.merging_lanes : plan.lanes;
    const int threads = c2d_max_i32(lanes, plan.are_columns ? C2D_THREADS : C2D_THREADS / 2);
    const int teams = threads / lanes;
    return {c2d_blocks_for_pieces(
                &plan, c2d_ceil_div(Merges && !plan.list ? schedule.job.lines : plan.count, teams)),
            threads,
            threads * c2d_selection_room<c2d_selected_word<T>>::bytes_of_thread + teams * 16};
}

template <class T, class Args>
static void c2d_launch_selection(c2d_call *call, const c2d_order_job *job,
                                 const c2d_order_plan *plan, const Args &args,
                                 c2d_kernel<c2d_selection, Args> kernel)
{
    const c2d_selection schedule = {*job, *plan};
    c2d_launch_blocks(call, kernel, c2d_blocks_to_select<T>(schedule), schedule, args);
}

#endif
