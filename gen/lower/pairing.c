/* Tells each stage which one does its work in the op's shared form. The passes treat both forms
 * alike, but may find more in one of them. The shared form is then dropped. */
#include "lower/passes.h"

static bool same_reductions(const Program *a, const Program *b)
{
    bool are_same = a->reductions.count == b->reductions.count;
    for (int k = 0; are_same && k < a->reductions.count; k++) {
        const Reduction *const one = a->reductions.items[k], *const other = b->reductions.items[k];
        are_same = one->fold == other->fold && one->scope == other->scope &&
                   one->term_type == other->term_type && one->kept_in == other->kept_in &&
                   same_domain(one->domain, other->domain);
    }
    return are_same;
}

static bool do_the_same(const Stage *a, const Stage *b)
{
    bool do_same = same_domain(a->domain, b->domain) && a->targets.count == b->targets.count &&
                   a->reductions.count == b->reductions.count;
    for (int k = 0; do_same && k < a->targets.count; k++)
        do_same = a->targets.items[k]->access->array == b->targets.items[k]->access->array;
    for (int k = 0; do_same && k < a->reductions.count; k++)
        do_same = a->reductions.items[k]->number == b->reductions.items[k]->number;
    return do_same;
}

void pair_stages(Program *program)
{
    const Program *const shared = program->shared;
    const int first = shared ? count_computed_stages(shared) : 0;
    bool are_paired = first && shared->stages.count == first + program->stages.count &&
                      same_reductions(program, shared);
    for (int k = 0; are_paired && k < program->stages.count; k++)
        are_paired = do_the_same(program->stages.items[k], shared->stages.items[first + k]);
    for (int k = 0; are_paired && k < program->stages.count; k++)
        if (reads_computed_array(shared->stages.items[first + k]->body))
            program->stages.items[k]->shared = shared->stages.items[first + k];
    if (!are_paired)
        program->shared = NULL;
}
