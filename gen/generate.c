#include "generate.h"

#include "emit/layout.h"

bool compile_spec(Diagnostics *diagnostics, const struct ReservedNames *reserved, const Text *bytes,
                  Compiled *compiled)
{
    *compiled = (Compiled){.spec = read_spec(diagnostics, reserved, bytes)};
    if (!compiled->spec)
        return false;
    FOR_EACH (Op, op, compiled->spec->ops) {
        const CheckedOp *const checked = check_op(diagnostics, compiled->spec, op);
        if (!diagnostics->error_count)
            PUSH(diagnostics->arena, compiled->plans, plan_op(diagnostics->arena, checked));
    }
    return diagnostics->error_count == 0;
}

bool render_files(Templates *templates, const Compiled *compiled, Extras extras,
                  const char *directory, OutputFiles *files)
{
    const struct {
        const char *template, *ending;
        bool is_wanted, is_c;
    } kinds[] = {
        {"header.h.in", ".h", true, true},
        {"host.c.in", ".c", true, true},
        {"kernels.cu.in", ".cu", true, true},
        {"test.c.in", "_test.c", extras.test, true},
        {"module.py.in", ".py", extras.python, false},
    };
    Arena *const arena = templates->arena;
    const Data *const data = spec_data(arena, compiled->spec, &compiled->plans);
    for (int k = 0; k < COUNT_OF(kinds); k++) {
        if (!kinds[k].is_wanted)
            continue;
        const char *const text = render_template(templates, kinds[k].template, data);
        if (!text)
            return false;
        OutputFile *const file = NEW(arena, OutputFile);
        file->path =
            format(arena, "%s/%s%s", directory, compiled->spec->file_stem, kinds[k].ending);
        file->text = kinds[k].is_c ? wrap_code(arena, text) : text;
        PUSH(arena, *files, file);
    }
    return true;
}
