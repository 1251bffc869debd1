#include "cuda2d/cpu/loops.h"

#include "cpu/networks.h"
#include "cpu/shortlists.h"

enum { SEARCHED_AT_ONCE = 16, CACHED_PIECE = 1 << 15, PIECE_FOR_EACH_WANTED = 64 };

/* The line is dealt out to groups. At least as many of its words are at most the `wanted`th of the
 * groups' least ones, and seldom many more. Of those that equal it, only the first are wanted. */
#define DEFINE_SHORTLIST(size)                                                                     \
    C2D_WIDE_CPU_LOOP int64_t shortlist_##size(int##size##_t *restrict words, int64_t count,       \
                                               int##size##_t minus_zero, int##size##_t zero,       \
                                               int64_t wanted, int64_t *restrict places)           \
    {                                                                                              \
        int##size##_t *restrict const least =                                                      \
            words + c2d_bytes_in_blocks(count, size / 8) / (size / 8);                             \
        const int64_t groups = c2d_ceil_div(2 * wanted, SEARCHED_AT_ONCE) * SEARCHED_AT_ONCE;      \
        for (int64_t k = 0; k < count; k++)                                                        \
            words[k] = words[k] == minus_zero ? zero : words[k];                                   \
        memcpy(least, words, (size_t)groups * sizeof *least);                                      \
        for (int64_t first = groups; first + groups <= count; first += groups)                     \
            for (int64_t k = 0; k < groups; k++)                                                   \
                least[k] = words[first + k] < least[k] ? words[first + k] : least[k];              \
        c2d_sort_words(least, size / 8, &groups, 1);                                               \
        const int##size##_t bound = least[wanted - 1];                                             \
        int64_t listed = 0, equal = 0;                                                             \
        for (int64_t first = 0; first < count; first += SEARCHED_AT_ONCE) {                        \
            const int##size##_t limit =                                                            \
                equal < wanted || bound == INT##size##_MIN ? bound : bound - 1;                    \
            uint32_t passes = 0;                                                                   \
            for (int k = 0; k < SEARCHED_AT_ONCE; k++)                                             \
                passes |= lane_bits[k] & -(uint32_t)(words[first + k] <= limit);                   \
            for (; passes && first + __builtin_ctz(passes) < count; passes &= passes - 1) {        \
                places[listed] = first + __builtin_ctz(passes);                                    \
                equal += words[places[listed++]] == bound;                                         \
            }                                                                                      \
        }                                                                                          \
        return listed;                                                                             \
    }

static const uint32_t lane_bits[SEARCHED_AT_ONCE] = {
    1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
DEFINE_SHORTLIST(32)
DEFINE_SHORTLIST(64)

static bool is_worth_a_shortlist(int64_t count, int64_t wanted)
{
    return wanted <= count / 4 && count >= 2 * SEARCHED_AT_ONCE;
}

c2d_excerpt c2d_shortlist(const c2d_coding *coding, const char *keys, int64_t *count,
                          int64_t wanted, int64_t *words, void *spare)
{
    const int64_t length = *count;
    if (!is_worth_a_shortlist(length, wanted))
        return c2d_encode_with_tags(coding, keys, length, words);
    const int64_t zero = coding->form.reversal, minus_zero = coding->form.flips ? ~zero : zero;
    const int64_t usual = c2d_max_i64(CACHED_PIECE, PIECE_FOR_EACH_WANTED * wanted);
    *count = 0;
    for (int64_t first = 0, piece; first < length; first += piece) {
        piece = length - first < 2 * usual ? length - first : usual;
        int64_t *const places = words + *count;
        c2d_encode(coding, keys + first * coding->step, piece, spare);
        const int64_t listed =
            coding->word_bytes == 4
                ? shortlist_32(spare, piece, (int32_t)minus_zero, (int32_t)zero, wanted, places)
                : shortlist_64(spare, piece, minus_zero, zero, wanted, places);
        for (int64_t k = 0; k < listed; k++)
            places[k] = c2d_tagged_word(coding, keys, first + places[k], c2d_from_the_top());
        *count += listed;
    }
    return c2d_from_the_top();
}
