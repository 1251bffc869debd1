/* Where one value or statement has several forms in C, these say which a device gets. */
#ifndef LOOPS_INSTRUCTIONS_H
#define LOOPS_INSTRUCTIONS_H

#include "schedule/stage_plan.h"

/* How a read through a view finds its element. */
typedef enum Addressing {
    ADDRESS_ANYWHERE,
    ADDRESS_BY_INT32, /* the same, for indices that fit in that type after shift_into_int32 */
    ADDRESS_INSIDE    /* without a check */
} Addressing;

Addressing addressing_of(const StagePlan *plan, const Value *read);
Wide shift_into_int32(const Value *index);

/* Whether an indexed store must test that index. */
bool needs_test(const Statement *at, Dimension dimension);
/* Whether that test takes one comparison of 32 bits. */
bool tests_in_int32(const Statement *at, Dimension dimension);

/* Whether a thread takes a tile's narrow scalars from their words. */
bool reads_in_words(const StagePlan *plan, const Input *tile);

/* Whether a product of bytes must be hidden from nvcc; see c2d_mul_bytes_i32. */
bool hides_product(const StagePlan *plan, const Value *operation);

/* Whether nvcc must not take a sum apart, which a neighbouring element may need too. */
bool is_kept_whole(const StagePlan *plan, const Statement *let);

/* The type whose form of the function a call gets. */
const Type *type_of_call(const StagePlan *plan, const Value *call);

/* For a loop in an element function. */
bool asks_to_unroll(const StagePlan *plan, const Statement *loop);

/* The type of a scan's running total on the CPU. */
const Type *running_type(const Reduction *scan);

/* Whether the value is loaded before a choice in whose arm it stands. A CPU's compiler does not
 * know that the load is safe either way, and would not vectorise the loop. */
bool is_loaded_early(const StagePlan *plan, const Value *value);

#endif
