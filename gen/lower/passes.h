/* The passes, in the order in which they run. */
#ifndef LOWER_PASSES_H
#define LOWER_PASSES_H

#include "ir/needs.h"
#include "ir/program.h"

void unwrap_saturations(Program *program);
void drop_lost_indices(Program *program);
void narrow_integers(Program *program);
void normalise_indices(Program *program);
void spare_old_values(Program *program);
void fold_exponentials(Program *program);
void simplify(Program *program);
void share_reciprocals(Program *program);
void name_inverses(Program *program);
void inline_stores(Program *program);
void find_plain_products(Program *program);
void choose_unrolling(Program *program);
void cut_into_stages(Program *program);
void fuse_stages(Program *program);
void expand_loops(Program *program);
/* For a program and its shared form together. */
void enter_planes(Program *program);
void join_planes(Program *program);

/* Gives a stage the statements that its reductions and targets need, and their cost. */
void fill_stage(const Program *program, Stage *stage);

/* The results that a stage without scans uses. */
ReductionSet results_for(const Program *program, const Stage *stage);

#endif
