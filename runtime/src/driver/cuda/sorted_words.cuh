// From a team's sorted words to an ordering's results. They go by way of shared memory, so that
// neighbouring lanes store neighbouring elements.
#ifndef C2D_SRC_CUDA_SORTED_WORDS_CUH
#define C2D_SRC_CUDA_SORTED_WORDS_CUH

#include "cuda2d/call/order_job.h"
#include "cuda2d/thread/shared.cuh"
#include "cuda2d/thread/stretch.cuh"

// A thread's words and a gap after them, which keeps lanes in different banks.
template <class Word, int Count> struct alignas(16) c2d_staged {
    Word words[Count + 16 / sizeof(Word)];
};

// Consecutive ranks of a line, which some lanes of one warp store.
template <class Word, int Count> struct c2d_ranks {
    const c2d_order_job &job;
    const c2d_order_plan &plan;
    const Word *words;
    int gap; // after each thread's
    int64_t first;
    int count, lane, lanes;

    C2D_DEVICE const Word &operator[](int nth) const
    {
        return words[nth + (int)((unsigned)nth / Count) * gap];
    }

    C2D_DEVICE void copy_to(Word *run) const
    {
        C2D_UNROLL_BY(4)
        for (int nth = lane; nth < count; nth += lanes)
            run[first + nth] = (*this)[nth];
    }

    C2D_DEVICE void put_results(const c2d_line &line) const
    {
        using Tagged = c2d_tagged<Word>;
        const c2d_key_form form = c2d_in_registers(job.keys);
        if constexpr (sizeof(Word) < 16) {
            if (!plan.has_tags)
                return put(line, C2D_ORDER_VALUES, [&](Word key, int bytes) {
                    return (std::make_unsigned_t<Word>)c2d_bits_of_key(form, key) >>
                           8 * c2d_max_i32((int)sizeof(Word) - bytes, 0);
                });
        }
        put(line, C2D_ORDER_VALUES, [&](Word word, int) { return Tagged::bits_of(form, word); });
        put(line, C2D_ORDER_PLACES, [&](Word word, int) { return Tagged::tag_of(word) / 2; });
        for (int nth = lane; job.arrays[C2D_ORDER_RANKS].data && nth < count; nth += lanes)
            c2d_put_word(&job, &line, C2D_ORDER_RANKS, (int64_t)(Tagged::tag_of((*this)[nth]) / 2),
                         (uint64_t)(first + nth));
    }

private:
    template <class Result>
    C2D_DEVICE void put(const c2d_line &line, c2d_order_role role, const Result &result) const
    {
        const c2d_line_layout &array = job.arrays[role];
        if (!array.data || count <= 0)
            return;
        char *const target = c2d_in_line(&job, &line, role, first);
        c2d_for_bytes(array.bytes, [&](auto type) {
            using T = decltype(type);
            if (!plan.stores_quads) {
                char *next = c2d_moved_on(target, lane * array.step);
                const int64_t step = lanes * array.step;
                C2D_UNROLL_BY(2)
                for (int nth = lane; nth < count; nth += lanes, next = c2d_moved_on(next, step))
                    *(T *)next = (T)result((*this)[nth], sizeof(T));
                return;
            }
            C2D_UNROLL_BY(2)
            for (int nth = C2D_QUAD * lane; nth < count; nth += C2D_QUAD * lanes) {
                const auto quad =
                    c2d_read_aligned<C2D_QUAD * sizeof(Word)>((const char *)&(*this)[nth]);
                T results[C2D_QUAD];
                C2D_UNROLL
                for (int k = 0; k < C2D_QUAD; k++)
                    results[k] = (T)result(quad.template get<Word>(k), sizeof(T));
                c2d_write_aligned(target + nth * (int)sizeof(T), c2d_pack_up<T, C2D_QUAD>(results));
            }
        });
    }
};

// Each thread of a team has `Count` of the `count` words from the rank `first` on.
template <class Word, int Count>
C2D_DEVICE c2d_ranks<Word, Count>
c2d_stage_ranks(const c2d_order_job &job, const c2d_order_plan &plan, const Word (&words)[Count],
                int team, int64_t first, int count)
{
    auto *const own = (c2d_staged<Word, Count> *)C2D_LAUNCHED_SHARED_MEMORY + threadIdx.x;
    c2d_write_aligned((char *)own, c2d_pack_up<Word, Count>(words));
    __syncwarp();
    const int lanes = c2d_min_i32(team, C2D_WARP), lane = (int)threadIdx.x & (lanes - 1);
    const int skipped = (((int)threadIdx.x & (team - 1)) - lane) * Count;
    return {job,
            plan,
            (own - lane)->words,
            (int)(sizeof *own / sizeof(Word)) - Count,
            first + skipped,
            c2d_min_i32(count - skipped, lanes * Count),
            lane,
            lanes};
}

#endif
