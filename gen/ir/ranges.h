/* What values an integer expression can take. Where that rules out overflow, division by zero or
 * a read outside an array, the generated code is plain C. */
#ifndef IR_RANGES_H
#define IR_RANGES_H

#include "ir/value.h"

#define LARGEST_SIZE ((Wide)1 << 60)
/* No sum has more terms than this, as far as an overflow of 64 bits is concerned. */
#define LIKELY_TERMS ((Wide)1 << 31)

Range full_range(const Type *type);
Range range_of_axis(Dimension dimension);
Range hull_of_ranges(Range a, Range b);
/* Or the first, if they have nothing in common, as only a value that is never reached can. */
Range common_range(Range a, Range b);
bool fits_type(Range range, const Type *type);
Wide magnitude_of(Range range);

/* The result of an operator on integers that are `bits` wide, before it is wrapped to a type. */
Wide fold_integers(const Operator *op, Wide a, Wide b, int bits);

/* Sets the range and `is_plain` of an operator or call. Returns false if it can wrap. */
bool infer_range(Value *value);

/* These two are as if nothing wrapped. The second is of a sum of up to that many terms. */
Range range_of_addition(Range a, Range b);
Range range_of_total(Range term, Wide most_terms);
/* Sets the range and `is_plain` of a VALUE_LOOP. */
void infer_loop_range(Value *folded);

/* For any value whose operands' ranges have shrunk. What was known of it still holds. */
void refresh_range(Value *value);

#endif
