/* The functions that work on single values. Each is one row of the table in functions.c. */
#ifndef IR_FUNCTIONS_H
#define IR_FUNCTIONS_H

#include "support/text.h"

typedef enum Signature {
    REALS_TO_REAL,
    REAL_TO_BOOL,
    REAL_AND_INTEGER, /* gives a real */
    KEEPS_TYPE,
    INTEGER_BITS,
    WORDS_TO_REAL /* integers as 64 bits, to a float32 */
} Signature;

enum {
    IN_RUNTIME = 1, /* c2d_NAME_TYPE, and not math.h's function */
    INEXACT = 2,    /* GPU and CPU may differ in the last bits */
    HAS_FAST = 4,   /* c2d_fast_NAME, for float32 */
    ROUNDS = 8,     /* to a whole number */
    CHOOSES = 16,   /* one of its arguments */
    FUSES = 32,     /* c2d_fast_NAME may fuse a product into a sum */
    DRAWS = 64,     /* a random number, which consecutive counters compute together */
    GROWS = 128,    /* so fast that a small integer can give more digits than a float32 holds */
    DIVIDES = 256   /* its first argument by its second */
};

typedef struct Function {
    const char *name;
    int arity;
    Signature signature;
    int traits;
} Function;

/* What `pow` of two integers is in float64. Specs cannot name it. */
extern const Function whole_pow;

/* Knows the names with C's `f` suffix too. */
const Function *find_function(const char *name);
void suggest_functions(Suggestion *suggestion);

#endif
