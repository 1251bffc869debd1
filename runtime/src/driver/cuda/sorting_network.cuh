// A sorting network over the registers of a team of threads, whose number is a power of two. In the
// end thread t has the words from t * Count on. Each thread sorts its own by Batcher's merge
// exchange. Their runs are then merged as in a bitonic sort, by shuffles within a warp, and through
// shared memory beyond it.
#ifndef C2D_SRC_CUDA_SORTING_NETWORK_CUH
#define C2D_SRC_CUDA_SORTING_NETWORK_CUH

#include "cuda2d/block/merge.cuh"
#include "cuda2d/thread/constants.cuh"
#include "cuda2d/thread/words.cuh"

struct c2d_comparator {
    int low, high;
};

// Batcher's comparator number `nth`. Past the last, `low` is -1 and `high` says how many there are.
__host__ __device__ constexpr c2d_comparator c2d_comparator_of(int count, int nth)
{
    int seen = 0;
    for (int run = 1; run < count; run *= 2)
        for (int distance = run; distance > 0; distance /= 2)
            for (int low = distance % run; low + distance < count; low++)
                if ((low - distance % run) / distance % 2 == 0 &&
                    low / (2 * run) == (low + distance) / (2 * run) && seen++ == nth)
                    return {low, low + distance};
    return {-1, seen};
}

template <class Word, int Count> struct c2d_network {
    Word (&words)[Count];
    int team;     // its threads, or 0 in a warp that has nothing to sort
    Word *shared; // for Count words of each thread
    // Comparisons keep one unit busy. The later of two long words is also the sum less the earlier
    // one, which another unit can work out, if the compiler does not know these factors.
    uint32_t one = gridDim.z, minus_one = 0 - one;

    // The whole warp calls this, and the whole block if `largest` is above 32. Only in a warp can
    // teams be mixed, the larger ones first.
    template <bool AreMixed> C2D_DEVICE void sort(int largest) const
    {
        if (team)
            sort_own<0, Count>();
        C2D_DO_NOT_UNROLL
        for (int merged = 2; merged <= largest; merged *= 2) {
            const bool merges = !AreMixed || merged <= team;
            bool is_turned = false;
            exchange<AreMixed, /*IsMirrored=*/true>(merged - 1, merged / 2, merges, is_turned);
            C2D_DO_NOT_UNROLL
            for (int distance = merged / 4; distance > 0; distance /= 2)
                exchange<AreMixed, /*IsMirrored=*/false>(distance, distance, merges, is_turned);
            turn<AreMixed>(is_turned, false);
            if (team)
                merge_own<0, Count>();
        }
    }

private:
    C2D_DEVICE void put_in_order(int low, int high, bool is_by_sum) const
    {
        const Word a = words[low], b = words[high];
        words[low] = c2d_earlier(a, b), words[high] = c2d_later(a, b);
        if constexpr (sizeof(Word) == 8) {
            const auto rest = [&](int shift) {
                return (uint32_t)(words[low] >> shift) * minus_one +
                       ((uint32_t)(a >> shift) * one + (uint32_t)(b >> shift));
            };
            words[high] = is_by_sum ? (Word)((uint64_t)rest(32) << 32 | rest(0)) : words[high];
        }
    }

    template <int First, int Size> C2D_DEVICE void sort_own() const
    {
        c2d_for_constants<c2d_comparator_of(Size, -1).high>([&](auto nth) {
            constexpr c2d_comparator pair = c2d_comparator_of(Size, decltype(nth)::value);
            put_in_order(First + pair.low, First + pair.high, decltype(nth)::value % 3);
        });
    }

    // For words that rise and fall only once, if they are taken as a ring.
    template <int First, int Size> C2D_DEVICE void merge_own() const
    {
        if constexpr (Size % 2) {
            sort_own<First, Size>();
        } else {
            C2D_UNROLL
            for (int k = First; k < First + Size / 2; k++)
                put_in_order(k, k + Size / 2, (k + Size) % 3);
            merge_own<First, Size / 2>();
            merge_own<First + Size / 2, Size / 2>();
        }
    }

    // A choice between a minimum and a maximum is two instructions of the busiest unit. So a thread
    // that keeps the later words turns their order around, by a product on another unit.
    template <bool AreMixed> static constexpr bool turns = sizeof(Word) == 4 && !AreMixed;

    template <bool AreMixed> C2D_DEVICE void turn(bool &is_turned, bool is_to_be) const
    {
        if constexpr (turns<AreMixed>) {
            const uint32_t factor = c2d_in_a_register(is_turned != is_to_be ? ~0U : 1U);
            const uint32_t offset = c2d_in_a_register(is_turned != is_to_be ? ~0U : 0U);
            C2D_UNROLL
            for (Word &word : words)
                word = (Word)((uint32_t)word * factor + offset);
            is_turned = is_to_be;
        }
    }

    // With the thread whose number differs in `bits`. The one that has `side` keeps the later
    // words.
    template <bool AreMixed, bool IsMirrored>
    C2D_DEVICE void exchange(int bits, int side, bool merges, bool &is_turned) const
    {
        const int own = (int)threadIdx.x;
        const bool is_high = own & side;
        turn<AreMixed>(is_turned, is_high);
        const auto keep = [&](Word &mine, Word other) {
            if constexpr (turns<AreMixed>)
                mine = c2d_earlier(mine, (Word)((uint32_t)other * minus_one + minus_one));
            else
                mine = merges & ((other < mine) != is_high) ? other : mine;
        };
        if (!AreMixed && bits >= C2D_WARP) {
            __syncthreads();
            C2D_UNROLL
            for (int k = 0; k < Count; k++)
                if (team)
                    shared[k * C2D_WARP + own / C2D_WARP * (Count - 1) * C2D_WARP + own] = words[k];
            __syncthreads();
            const int other = own ^ bits;
            C2D_UNROLL
            for (int k = 0; k < Count; k++)
                if (team)
                    keep(words[k], shared[(IsMirrored ? Count - 1 - k : k) * C2D_WARP +
                                          other / C2D_WARP * (Count - 1) * C2D_WARP + other]);
        } else if (AreMixed || team) {
            C2D_UNROLL
            for (int k = 0; k < Count / 2; k++) {
                const Word front = c2d_exchange(words[k], bits);
                const Word back = c2d_exchange(words[Count - 1 - k], bits);
                keep(words[k], IsMirrored ? back : front);
                keep(words[Count - 1 - k], IsMirrored ? front : back);
            }
        }
    }
};

#endif
