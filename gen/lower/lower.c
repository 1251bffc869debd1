#include "lower/lower.h"

#include "ir/dump.h"
#include "lower/passes.h"

static const struct {
    const char *name;
    void (*run)(Program *program);
} passes[] = {
    {"inline", inline_calls},
    {"slices", take_one_slice},
    {"pasting", paste_small_values},
    {"lifting", lift_reductions},
    {"saturation", unwrap_saturations},
    {"lost indices", drop_lost_indices},
    {"narrowing", narrow_integers},
    {"unroll", unroll_loops},
    {"constants", fold_constants},
    {"states", straighten_states},
    {"splitting", split_loops},
    {"line folds", find_line_folds},
    {"lifting", lift_reductions},
    {"common values", share_common_values},
    {"strands", find_strands},
    {"keys", find_key_form},
    {"stencil", find_stencil},
    {"nest", find_nest},
    {"keeping", keep_values},
    {"lifting", lift_reductions},
    {"plane stores", straighten_plane_stores},
    {"indices", normalise_indices},
    {"old values", spare_old_values},
    {"exponentials", fold_exponentials},
    {"simplify", simplify},
    {"quotients", share_reciprocals},
    {"inverses", name_inverses},
    {"divisors", invert_divisors},
    {"early stores", store_early},
    {"products", find_plain_products},
    {"costs", estimate_costs},
    {"stages", cut_into_stages},
    {"fuse", fuse_stages},
    {"loops", expand_loops},
};

/* Returns the program's text. */
static const char *dump_after(Text *dump, const Program *program, const char *pass,
                              const char *before)
{
    Text after = {.arena = program->arena};
    dump_program(&after, program);
    if (!equal(text_string(&after), before))
        text_printf(dump, "== %s, after %s\n%s", program->name, pass, text_string(&after));
    return text_string(&after);
}

void lower(Program *program, Text *dump)
{
    const char *text = dump ? dump_after(dump, program, "check", "") : NULL;
    if (!program->slice) /* whose neighbours along the recurrence are in other launches */
        share_calls(program);
    for (int k = 0; k < COUNT_OF(passes); k++) {
        passes[k].run(program);
        if (program->shared)
            passes[k].run(program->shared);
        if (dump)
            text = dump_after(dump, program, passes[k].name, text);
    }
    pair_stages(program);
    enter_planes(program);
    join_planes(program);
    if (dump)
        dump_after(dump, program, "planes", text);
    if (program->shared && dump)
        dump_after(dump, program->shared, "sharing", "");
}
