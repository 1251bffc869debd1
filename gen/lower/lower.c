#include "lower/lower.h"

#include "ir/dump.h"
#include "lower/passes.h"

static const struct {
    const char *name;
    void (*run)(Program *program);
} passes[] = {
    {"saturation", unwrap_saturations},
    {"lost indices", drop_lost_indices},
    {"narrowing", narrow_integers},
    {"unroll", unroll_loops},
    {"constants", fold_constants},
    {"states", straighten_states},
    {"splitting", split_loops},
    {"line folds", lift_line_folds},
    {"repeats", share_repeats},
    {"plane stores", straighten_plane_stores},
    {"indices", normalise_indices},
    {"old values", spare_old_values},
    {"exponentials", fold_exponentials},
    {"simplify", simplify},
    {"quotients", share_reciprocals},
    {"inverses", name_inverses},
    {"inline", inline_stores},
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
        text_printf(dump, "== %s, after %s\n%s", program->op->name, pass, text_string(&after));
    return text_string(&after);
}

static const char *run_passes(Program *program, Text *dump)
{
    const char *text = dump ? dump_after(dump, program, "check", "") : NULL;
    for (int k = 0; k < COUNT_OF(passes); k++) {
        passes[k].run(program);
        if (dump)
            text = dump_after(dump, program, passes[k].name, text);
    }
    return text;
}

void lower(Program *program, Text *dump)
{
    const char *const text = run_passes(program, dump);
    if (program->shared)
        run_passes(program->shared, NULL);
    enter_planes(program);
    join_planes(program);
    if (dump)
        dump_after(dump, program, "planes", text);
    if (program->shared && dump)
        dump_after(dump, program->shared, "sharing", "");
}
