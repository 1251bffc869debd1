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
void share_repeats(Program *program);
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
void name_inverses(Program *program);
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

/* In the order of their feeds, since a result may be used only by what has a higher number. */
void renumber_reductions(Program *program);

/* Adds to the block a state and a loop that compute a VALUE_LOOP, and gives a use of the state. */
const Value *expand_loop(Program *program, Block *block, const Stmt *source, const Value *folded);

/* The statements are copied, since stages share them. */
Block with_loops_expanded(Program *program, Block block);

/* For such a copy, whose views are not moved on to any plane. */
void find_plane_for_each_read(const Value *read, Domain domain);

/* A copy whose loops are statements, after the passes that any form needs. NULL if it costs more.
 */
Program *expanded_copy(const Program *program, int most_cost);

enum { LEAST_COST_APART = 250 }; /* of calls that are worth a pass over memory to share */
enum { MOST_SHEETS = 96 }; /* each is a view among a kernel's arguments, whose room is limited */

/* For the access's plane, which is `index`. NULL if there is no room for another. */
const Sheet *sheet_for(Program *program, const Access *access, const Value *index);

/* Where a scan is kept. */
Array *array_of_results(Arena *arena, const Reduction *scan);

/* Gives a stage the statements that its reductions and targets need, and their cost. */
void fill_stage(const Program *program, Stage *stage);

/* The results that a stage without scans uses. */
ReductionSet results_for(const Program *program, const Stage *stage);

#endif
