#include "generate.h"

#include "check/check.h"
#include "emit/python_names.h"
#include "emit/variants.h"
#include "ir/dump.h"
#include "loops/dump.h"
#include "lower/lower.h"
#include "schedule/chains.h"
#include "schedule/dump.h"
#include "support/embedded.h"

static Plan *compile_part(Program *part, Text *dump)
{
    lower(part, dump);
    Plan *const plan = plan_program(part);
    build_loops(plan);
    if (dump) {
        dump_plan(dump, plan);
        dump_loops(dump, plan);
    }
    return plan;
}

static bool compile_variant(Diagnostics *diagnostics, const SpecInput *input, Compiled *compiled,
                            Text *dump)
{
    diagnostics->parsed_terms = 0;
    *compiled = (Compiled){.spec = read_spec(diagnostics, input, evaluate_constant)};
    if (!compiled->spec)
        return false;
    compiled->routines = check_ops(diagnostics, compiled->spec);
    if (diagnostics->error_count)
        return false;
    if (dump && compiled->spec->type_names.count)
        text_printf(dump, "== with %s\n", choices_text(diagnostics->arena, compiled->spec));
    FOR_EACH (Routine, routine, compiled->routines) {
        if (dump && !is_plain_op(routine))
            dump_routine(dump, routine);
        FOR_EACH (Program, part, routine->parts) {
            part->may_be_link = routine->is_called || !is_plain_op(routine);
            PUSH(diagnostics->arena, compiled->plans, compile_part(part, dump));
        }
        find_usage(diagnostics->arena, routine);
        find_chains(diagnostics->arena, routine);
        if (dump)
            dump_chains(dump, routine);
    }
    return true;
}

bool compile_spec(Diagnostics *diagnostics, SpecInput input, Compiled *compiled, Text *dump)
{
    for (input.variant = 0; compile_variant(diagnostics, &input, compiled, dump);
         compiled = compiled->next) {
        if (++input.variant == compiled->spec->variants)
            return true;
        compiled->next = NEW(diagnostics->arena, Compiled);
    }
    if (compiled->spec && compiled->spec->type_names.count)
        diagnostics->setting = choices_text(diagnostics->arena, compiled->spec);
    return false;
}

/* It names the release, so that one process can hold modules from several. */
static const char *module_runtime_name(Arena *arena)
{
    return format(arena, "_cuda2d_%d_%d", CUDA2DGEN_MAJOR, CUDA2DGEN_MINOR);
}

bool render_files(Templates *templates, const Compiled *compiled, Extras extras,
                  const char *directory, OutputFiles *files)
{
    const struct {
        const char *template, *ending;
        bool is_wanted;
    } kinds[] = {
        {"header.h.in", ".h", true},
        {"host.c.in", ".c", true},
        {"kernels.cu.in", ".cu", true},
        {"test.c.in", "_test.c", extras.test},
        {"module.py.in", ".py", extras.python},
    };
    Arena *const arena = templates->arena;
    Data *const data = spec_data(arena, compiled);
    set_bool(data, "has_module", extras.python);
    set_string(data, "library", extras.library ? python_bytes(arena, extras.library) : "");
    set_string(data, "own_library",
               python_bytes(arena, format(arena, "lib%s.so", compiled->spec->file_stem)));
    set_string(data, "module_runtime", module_runtime_name(arena));
    for (int k = 0; k < COUNT_OF(kinds); k++) {
        if (!kinds[k].is_wanted)
            continue;
        const char *const text = render_template(templates, kinds[k].template, data);
        if (!text)
            return false;
        OutputFile *const file = NEW(arena, OutputFile);
        file->path =
            format(arena, "%s/%s%s", directory, compiled->spec->file_stem, kinds[k].ending);
        file->text = text;
        PUSH(arena, *files, file);
    }
    return true;
}

static const OutputFile *find_file(const OutputFiles *files, const char *path)
{
    FOR_EACH (OutputFile, file, *files) {
        if (equal(file->path, path))
            return file;
    }
    return NULL;
}

void add_importable_module(Arena *arena, const Spec *spec, const char *directory,
                           OutputFiles *files)
{
    const char *const path = format(arena, "%s/%s.py", directory, python_module(arena, spec));
    if (find_file(files, path))
        return;
    OutputFile *const copy = NEW(arena, OutputFile);
    *copy = (OutputFile){
        path, find_file(files, format(arena, "%s/%s.py", directory, spec->file_stem))->text};
    PUSH(arena, *files, copy);
}

void add_module_runtime(Arena *arena, const char *directory, OutputFiles *files)
{
    for (const NamedText *source = embedded_files; source->name; source++) {
        if (!equal(strrchr(source->name, '.'), ".py"))
            continue;
        OutputFile *const file = NEW(arena, OutputFile);
        *file = (OutputFile){
            format(arena, "%s/%s/%s", directory, module_runtime_name(arena), source->name),
            source->text};
        PUSH(arena, *files, file);
    }
}
