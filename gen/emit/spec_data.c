#include "emit/spec_data.h"

#include "emit/comments.h"
#include "emit/gpu_parts.h"
#include "emit/op_data.h"
#include "emit/python_names.h"

static void add_dims(Data *root, const Spec *spec, const Plans *plans)
{
    Data *const dims = add_list(root, "dims");
    FOR_EACH (Size, size, spec->sizes) {
        if (size->kind != SIZE_NAMED && size->kind != SIZE_NAMED_LENGTHS)
            continue;
        Data *const record = append_record(dims);
        set_string(record, "name", size->text);
        set_string(record, "rows", size->owner ? size->owner->text : "");
        set_bool(record, "is_filtered", is_lengths(size) && is_set_by_filter(plans, size));
    }
}

/* `#include "..."` has no escapes, and compilers object to some other characters in it. */
static bool is_includable(Arena *arena, const char *stem)
{
    return equal(stem, harmless_line(arena, stem)) && !strchr(stem, '\'');
}

static void add_arrays(SpecBuilder *builder, Data *root)
{
    Data *const arrays = add_list(root, "arrays");
    bool has_jagged_arrays = false, declares_planes = false;
    FOR_EACH (Array, array, builder->spec->arrays) {
        if (array->is_temporary)
            continue;
        has_jagged_arrays |= is_jagged(domain_of(array));
        declares_planes |= array->declares_planes;
        append_existing(arrays, declaration_of(builder, array));
    }
    set_format(root, "array_count", "%zu", builder->declaration_by_array.count);
    set_bool(root, "has_jagged_arrays", has_jagged_arrays);
    set_bool(root, "has_planes", declares_planes);
}

/* `ops` has them as they were declared, and `ops_to_define` each after those that it calls. */
static void add_ops(SpecBuilder *builder, Data *root, const Compiled *compiled)
{
    Data *const to_define = add_list(root, "ops_to_define");
    Map by_name = {.arena = builder->arena};
    Plan **plans = compiled->plans.items;
    bool has_routines = false, has_folds = false;
    FOR_EACH (Routine, routine, compiled->routines) {
        Data *const record = append_record(to_define);
        fill_op_data(builder, record, routine, (Plans){plans, routine->parts.count});
        map_put(&by_name, routine->op->name, record);
        plans += routine->parts.count;
        has_routines |= !is_plain_op(routine);
    }
    Data *const ops = add_list(root, "ops");
    FOR_EACH (Op, op, compiled->spec->ops)
        append_existing(ops, map_get(&by_name, op->name));
    FOR_EACH (Plan, plan, compiled->plans)
        has_folds |= plan->program->reductions.count > 0;
    set_bool(root, "has_folds", has_folds);
    set_bool(root, "has_routines", has_routines);
}

Data *spec_data(Arena *arena, const Compiled *compiled)
{
    const Spec *const spec = compiled->spec;
    const Plans *const plans = &compiled->plans;
    Data *const root = new_record(arena);
    SpecBuilder builder = {.arena = arena,
                           .spec = spec,
                           .file = file_namer(arena, spec),
                           .declarations = add_list(root, "declared"),
                           .declaration_by_array.arena = arena};
    set_string(root, "name", spec->name);
    set_format(root, "major", "%d", CUDA2DGEN_MAJOR);
    set_format(root, "minor", "%d", CUDA2DGEN_MINOR);
    set_string(root, "file_name", harmless_line(arena, spec->file_name));
    set_string(root, "stem", harmless_line(arena, spec->file_stem));
    set_bool(root, "is_includable", is_includable(arena, spec->file_stem));
    set_string(root, "doc", comment_text(arena, spec->doc));
    set_string(root, "doc_line", harmless_line(arena, spec->doc));
    set_string(root, "declarations", name_for(&builder.file, spec->name, "_declarations"));
    set_string(root, "table", name_for(&builder.file, spec->name, "_spec"));
    set_string(root, "python_stream", python_stream(arena, spec));
    add_dims(root, spec, plans);
    builder.sizes = (Sizes){&builder.file, add_list(root, "sizes"),
                            arena_alloc(arena, (size_t)spec->sizes.count * sizeof(char *)), plans};
    for (Device device = ON_CPU; device < DEVICES; device++)
        builder.accessors[device] =
            (Accessors){&builder.file,
                        add_list(root, device == ON_CPU ? "cpu_accessors" : "gpu_accessors"),
                        {.arena = arena}};
    add_gpu_parts(root, plans);
    add_arrays(&builder, root);
    add_ops(&builder, root, compiled);
    return root;
}
