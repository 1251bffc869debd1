/* Indices as sums of multiples of digits. An axis is cut into digits wherever an index divides it,
 * so that x[j / D][i][j % D] has three axes and no division. */
#ifndef LOWER_DIGITS_H
#define LOWER_DIGITS_H

#include "ir/nest.h"

/* Where one of a domain's axes is cut. Each divides the next. */
typedef struct Cuts {
    int count;
    Product places[MOST_BOX_AXES];
    NestAxis *digits[MOST_BOX_AXES + 1]; /* from the lowest up, once they are made */
} Cuts;

typedef struct Digits {
    Arena *arena;
    Cuts cuts[AXES];
    bool are_made;
} Digits;

/* Returns false if the index is no such sum. Until the digits are made, it only notes its cuts. */
bool add_index(Digits *digits, Affine *sum, const Value *index, int64_t factor);

/* Gives the nest its digits and `numbers`. Returns false if it has too many, or lacks a size. */
bool make_digits(Digits *digits, Nest *nest);

/* Returns false if the sum has no room for it. */
bool add_summand(Affine *sum, Summand summand);

bool multiply(Product *product, Product by);
/* Returns false unless it is exact, whatever the factors' values. */
bool divide_exactly(Product *product, Product by);
bool same_product(Product a, Product b);
bool same_affine(const Affine *a, const Affine *b);

#endif
