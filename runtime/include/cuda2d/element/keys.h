/* The order of sorts and selections, for both devices. An element's key is a signed integer that
 * has its order. It is made from the element's bits at the top of 32, or of 64, so that one set of
 * rules serves all types. */
#ifndef C2D_ELEMENT_KEYS_H
#define C2D_ELEMENT_KEYS_H

#include "cuda2d/element/element.h"

/* The numbers are for keys of 64 bits. Their upper halves serve those of 32. */
typedef struct c2d_key_form {
    c2d_type type;
    int bytes;
    int64_t largest, nan; /* the greatest magnitude that is no NaN, and the one for all that are */
    int64_t flips;    /* the bits that count down in a negative element, which only reals have */
    int64_t bias;     /* flips the top bit of an unsigned one */
    int64_t reversal; /* all ones if the greatest comes first */
} c2d_key_form;

/* A plain key has no reversal, and that of -0 is -1. In a tied key, -0 is 0. */
#define C2D_DEFINE_KEYS(size, Key, shift)                                                          \
    C2D_FUNCTION Key c2d_flipped_##size(const c2d_key_form *form, Key bits)                        \
    {                                                                                              \
        return bits ^ (bits >> (size - 1) & (Key)(form->flips >> (shift)));                        \
    }                                                                                              \
    C2D_FUNCTION Key c2d_key_of_number_##size(const c2d_key_form *form, Key bits)                  \
    {                                                                                              \
        return c2d_flipped_##size(form, bits) ^ (Key)(form->bias >> (shift));                      \
    }                                                                                              \
    C2D_FUNCTION Key c2d_plain_key_##size(const c2d_key_form *form, Key bits)                      \
    {                                                                                              \
        const Key key = c2d_key_of_number_##size(form, bits), nan = (Key)(form->nan >> (shift));   \
        return (bits & INT##size##_MAX) > (Key)(form->largest >> (shift)) ? nan : key;             \
    }                                                                                              \
    C2D_FUNCTION Key c2d_bits_of_key_##size(const c2d_key_form *form, Key plain)                   \
    {                                                                                              \
        return c2d_flipped_##size(form, plain ^ (Key)(form->bias >> (shift)));                     \
    }                                                                                              \
    C2D_FUNCTION bool c2d_is_minus_zero_##size(const c2d_key_form *form, Key bits)                 \
    {                                                                                              \
        return (bits == INT##size##_MIN) & (form->flips != 0);                                     \
    }                                                                                              \
    C2D_FUNCTION Key c2d_tied_key_##size(const c2d_key_form *form, Key bits)                       \
    {                                                                                              \
        return (c2d_plain_key_##size(form, bits) + c2d_is_minus_zero_##size(form, bits)) ^         \
               (Key)form->reversal;                                                                \
    }
C2D_DEFINE_KEYS(32, int32_t, 32)
C2D_DEFINE_KEYS(64, int64_t, 0)

/* At the top of 64. */
C2D_FUNCTION uint64_t c2d_load_bits(const char *element, int bytes)
{
    return bytes == 4   ? (uint64_t) * (const uint32_t *)element << 32
           : bytes == 2 ? (uint64_t) * (const uint16_t *)element << 48
           : bytes == 1 ? (uint64_t) * (const uint8_t *)element << 56
                        : *(const uint64_t *)element;
}

/* Truncates, as a conversion of an integer does. */
C2D_FUNCTION void c2d_store_word(char *element, int bytes, uint64_t word)
{
    if (bytes == 4)
        *(uint32_t *)element = (uint32_t)word;
    else if (bytes == 8)
        *(uint64_t *)element = word;
    else if (bytes == 2)
        *(uint16_t *)element = (uint16_t)word;
    else
        *(uint8_t *)element = (uint8_t)word;
}

/* Of a plain key of 64 bits, or of one of 32 in its upper half. */
C2D_FUNCTION double c2d_number_of(const c2d_key_form *form, int64_t key)
{
    const int unused_bits = 64 - 8 * form->bytes;
    const int64_t bits = c2d_bits_of_key_64(form, key);
    const uint64_t word = (uint64_t)bits >> unused_bits;
    switch (form->type) {
    case C2D_FLOAT64:
        return c2d_from_bits_f64(word);
    case C2D_FLOAT32:
        return c2d_from_bits_f32((uint32_t)word);
    case C2D_FLOAT16:
        return c2d_f16_to_f32((uint16_t)word);
    case C2D_BFLOAT16:
        return c2d_bf16_to_f32((uint16_t)word);
    case C2D_FLOAT8_E4M3:
        return c2d_e4m3_to_f32((uint8_t)word);
    case C2D_FLOAT8_E5M2:
        return c2d_e5m2_to_f32((uint8_t)word);
    default:
        return form->bias ? (double)word : (double)(bits >> unused_bits);
    }
}

#endif
