#include "cuda2d/cpu/loops.h"

#include "cpu/words.h"

/* Calls an inlined function with the size of an element as a constant, and with the step between
 * elements as one too if they adjoin, so that its loop vectorises. */
#define WITH_BYTES(function, bytes, step, ...)                                                     \
    ((step) == (bytes) ? function(bytes, bytes, __VA_ARGS__) : function(bytes, step, __VA_ARGS__))
#define FOR_ELEMENTS(function, bytes, step, ...)                                                   \
    ((bytes) == 4   ? WITH_BYTES(function, 4, step, __VA_ARGS__)                                   \
     : (bytes) == 8 ? WITH_BYTES(function, 8, step, __VA_ARGS__)                                   \
     : (bytes) == 2 ? WITH_BYTES(function, 2, step, __VA_ARGS__)                                   \
                    : WITH_BYTES(function, 1, step, __VA_ARGS__))

c2d_coding c2d_coding_of(const c2d_order_job *job)
{
    return (c2d_coding){job->keys, job->keys.bytes == 8 ? 8 : 4,
                        .tag_bits = 64 - __builtin_clzll((uint64_t)job->longest | 1),
                        .step = job->arrays[C2D_ORDER_KEYS].step};
}

/* ---- Plain words ---- */

C2D_FUNCTION int32_t narrow_word_at(c2d_coding coding, const char *element, int bytes)
{
    const uint32_t bits = bytes == 4   ? *(const uint32_t *)element
                          : bytes == 2 ? (uint32_t) * (const uint16_t *)element << 16
                                       : (uint32_t) * (const uint8_t *)element << 24;
    return c2d_plain_key_32(&coding.form, (int32_t)bits);
}

C2D_FUNCTION void encode(int bytes, int64_t step, c2d_coding coding, const char *restrict keys,
                         int64_t count, void *restrict words)
{
    for (int64_t k = 0; bytes == 8 && k < count; k++)
        ((int64_t *)words)[k] =
            c2d_plain_key_64(&coding.form, *(const int64_t *)(keys + k * step)) ^
            coding.form.reversal;
    for (int64_t k = 0; bytes < 8 && k < count; k++)
        ((int32_t *)words)[k] =
            narrow_word_at(coding, keys + k * step, bytes) ^ (int32_t)coding.form.reversal;
}

C2D_WIDE_CPU_LOOP void encode_any(const c2d_coding *coding, const char *keys, int64_t count,
                                  void *words)
{
    FOR_ELEMENTS(encode, coding->form.bytes, coding->step, *coding, keys, count, words);
}

void c2d_encode(const c2d_coding *coding, const char *keys, int64_t count, void *words)
{
    encode_any(coding, keys, count, words);
}

C2D_FUNCTION void decode(int bytes, int64_t step, c2d_coding coding, const void *restrict words,
                         int64_t count, char *restrict values)
{
    for (int64_t k = 0; bytes == 8 && k < count; k++)
        *(int64_t *)(values + k * step) =
            c2d_bits_of_key_64(&coding.form, ((const int64_t *)words)[k]);
    for (int64_t k = 0; bytes < 8 && k < count; k++) {
        const int32_t bits = c2d_bits_of_key_32(&coding.form, ((const int32_t *)words)[k]);
        c2d_store_word(values + k * step, bytes, (uint32_t)bits >> (32 - 8 * (bytes & 7)));
    }
}

C2D_WIDE_CPU_LOOP void decode_any(const c2d_coding *coding, const void *words, int64_t count,
                                  char *values, int64_t step)
{
    FOR_ELEMENTS(decode, coding->form.bytes, step, *coding, words, count, values);
}

void c2d_decode(const c2d_coding *coding, const void *words, int64_t count, char *values,
                int64_t step)
{
    decode_any(coding, words, count, values, step);
}

static int64_t plain_word(const c2d_coding *coding, const void *words, int64_t k)
{
    return coding->word_bytes == 4 ? ((const int32_t *)words)[k] : ((const int64_t *)words)[k];
}

void c2d_restore_zeros(const c2d_coding *coding, const char *keys, int64_t count, void *words)
{
    if (!coding->form.flips || count < 2)
        return;
    int64_t first = 0; /* of the zeros, if there are any */
    for (int64_t left = count; left > 1; left -= left / 2)
        first += left / 2 & -(int64_t)(plain_word(coding, words, first + left / 2 - 1) < -1);
    if (plain_word(coding, words, first) != -1)
        return;
    for (int64_t k = 0; k < count; k++) {
        const uint64_t bits = c2d_load_bits(keys + k * coding->step, coding->form.bytes);
        if (!(bits << 1))
            c2d_store_word((char *)words + first++ * coding->word_bytes, coding->word_bytes,
                           bits ? UINT64_MAX : 0);
    }
}

/* ---- Tagged words ---- */

C2D_FUNCTION int64_t tagged(c2d_coding coding, int64_t key, int64_t place, c2d_excerpt excerpt)
{
    const uint64_t part = ((uint64_t)key - (uint64_t)excerpt.base) << excerpt.skipped;
    return ((int64_t)(part ^ (UINT64_C(1) << 63)) & ~c2d_tag_mask(&coding)) | place;
}

int64_t c2d_tagged_word(const c2d_coding *coding, const char *keys, int64_t place,
                        c2d_excerpt excerpt)
{
    const int64_t bits = (int64_t)c2d_load_bits(keys + place * coding->step, coding->form.bytes);
    return tagged(*coding, c2d_tied_key_64(&coding->form, bits), place, excerpt);
}

C2D_FUNCTION c2d_excerpt encode_with_tags(int bytes, int64_t step, c2d_coding coding,
                                          const char *restrict keys, int64_t count,
                                          int64_t *restrict words)
{
    int64_t least = INT64_MAX, most = INT64_MIN;
    for (int64_t k = 0; k < count; k++) {
        const int64_t key =
            c2d_tied_key_64(&coding.form, (int64_t)c2d_load_bits(keys + k * step, bytes));
        words[k] = bytes == 8 ? key : tagged(coding, key, k, c2d_from_the_top());
        least = c2d_min_i64(least, key), most = c2d_max_i64(most, key);
    }
    if (bytes < 8)
        return c2d_from_the_top();
    const c2d_excerpt excerpt = {least, __builtin_clzll(((uint64_t)most - (uint64_t)least) | 1)};
    for (int64_t k = 0; k < count; k++)
        words[k] = tagged(coding, words[k], k, excerpt);
    return excerpt;
}

C2D_WIDE_CPU_LOOP c2d_excerpt encode_any_with_tags(const c2d_coding *coding, const char *keys,
                                                   int64_t count, int64_t *words)
{
    return FOR_ELEMENTS(encode_with_tags, coding->form.bytes, coding->step, *coding, keys, count,
                        words);
}

c2d_excerpt c2d_encode_with_tags(const c2d_coding *coding, const char *keys, int64_t count,
                                 int64_t *words)
{
    return encode_any_with_tags(coding, keys, count, words);
}

C2D_FUNCTION void put_places(int bytes, int64_t step, c2d_coding coding,
                             const int64_t *restrict words, int64_t count, char *restrict places)
{
    for (int64_t k = 0; k < count; k++)
        c2d_store_word(places + k * step, bytes, (uint64_t)c2d_place_in(&coding, words[k]));
}

C2D_WIDE_CPU_LOOP void put_any_places(const c2d_coding *coding, const int64_t *words, int64_t count,
                                      const c2d_line_layout *layout, char *places)
{
    FOR_ELEMENTS(put_places, layout->bytes, layout->step, *coding, words, count, places);
}

void c2d_put_tagged(const c2d_order_job *job, const c2d_coding *coding, const c2d_line *line,
                    const int64_t *words, int64_t count, uint64_t *spare)
{
    const bool has_values = job->arrays[C2D_ORDER_VALUES].data;
    const char *const keys = c2d_in_line(job, line, C2D_ORDER_KEYS, 0);
    const c2d_line_layout values = job->arrays[C2D_ORDER_VALUES];
    char *const first_value = c2d_in_line(job, line, C2D_ORDER_VALUES, 0);
    /* All are read before any is written, since a target may be the keys. */
    for (int64_t k = 0; has_values && k < count; k++) {
        const char *const key = keys + c2d_place_in(coding, words[k]) * coding->step;
        const uint64_t bits = c2d_load_bits(key, coding->form.bytes);
        spare[k] =
            (int64_t)(bits & INT64_MAX) > coding->form.largest ? (uint64_t)coding->form.nan : bits;
    }
    for (int64_t k = 0; has_values && k < count; k++)
        c2d_store_word(first_value + k * values.step, values.bytes,
                       spare[k] >> (64 - 8 * coding->form.bytes));
    if (job->arrays[C2D_ORDER_PLACES].data)
        put_any_places(coding, words, count, &job->arrays[C2D_ORDER_PLACES],
                       c2d_in_line(job, line, C2D_ORDER_PLACES, 0));
    for (int64_t k = 0; job->arrays[C2D_ORDER_RANKS].data && k < count; k++)
        c2d_put_word(job, line, C2D_ORDER_RANKS, c2d_place_in(coding, words[k]), (uint64_t)k);
}
