/* What values an integer expression can take. Where that rules out overflow, division by zero or
 * a read outside an array, the generated code is plain C. */
#ifndef IR_RANGES_H
#define IR_RANGES_H

#include "ir/value.h"

#define LARGEST_SIZE ((Wide)1 << 60)

Range full_range(const Type *type);
Range hull_of_ranges(Range a, Range b);
bool fits_type(Range range, const Type *type);

/* The result of an operator on integers that are `bits` wide, before it is wrapped to a type. */
Wide fold_integers(const Operator *op, Wide a, Wide b, int bits);

/* Sets the range and `is_plain` of an integer operator or call. */
void infer_range(Value *value);

#endif
