/* The passes, in the order in which they run. */
#ifndef LOWER_PASSES_H
#define LOWER_PASSES_H

#include "ir/needs.h"
#include "ir/program.h"

void share_calls(Program *program);
void inline_calls(Program *program);
void take_one_slice(Program *program);
void paste_small_values(Program *program);
void lift_reductions(Program *program);
void unwrap_saturations(Program *program);
void drop_lost_indices(Program *program);
void narrow_integers(Program *program);
void unroll_loops(Program *program);
void fold_constants(Program *program);
void straighten_states(Program *program);
void split_loops(Program *program);
void find_line_folds(Program *program);
void share_common_values(Program *program);
void find_strands(Program *program);
void find_key_form(Program *program);
void find_stencil(Program *program);
void find_nest(Program *program);
void keep_values(Program *program);
void straighten_plane_stores(Program *program);
void normalise_indices(Program *program);
void spare_old_values(Program *program);
void fold_exponentials(Program *program);
void simplify(Program *program);
void share_reciprocals(Program *program);
bool is_float32_quotient(const Value *value);
/* For an exact one of those, whose divisor many elements share. */
const Value *with_shared_reciprocal(Arena *arena, const Value *quotient);
/* Another only if it rounds such a quotient of a library function's result to a narrow real. */
const Value *without_needless_digits(Arena *arena, const Value *value);
void name_inverses(Program *program);
void invert_divisors(Program *program);
void store_early(Program *program);
void find_plain_products(Program *program);
void estimate_costs(Program *program);
void cut_into_stages(Program *program);
void fuse_stages(Program *program);
void expand_loops(Program *program);
/* For a program and its shared form together. */
void pair_stages(Program *program);
void enter_planes(Program *program);
void join_planes(Program *program);

enum { LEAST_TRIPS_FOR_PLANES = 6 }; /* of a loop that is worth running once for all of them */
enum { LEAST_COST_APART = 250 };     /* of calls that are worth a pass over memory to share */

/* Where a scan is kept. */
Array *array_of_results(Arena *arena, const Reduction *scan);

#endif
