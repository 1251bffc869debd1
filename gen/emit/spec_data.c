#include "emit/spec_data.h"

#include "emit/comments.h"
#include "emit/gpu_preamble.h"
#include "emit/op_data.h"
#include "emit/python_names.h"
#include "emit/variants.h"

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
    set_bool(root, "has_dims", dims->first || spec->type_names.count);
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

/* For Python, which must make room for what a filter may keep. */
static void add_sources(Data *root, const Plans *plans)
{
    Data *const sources = add_list(root, "filter_sources");
    FOR_EACH (Plan, plan, *plans) {
        const Target *const target = plan->program->targets.items[0];
        if (target->kind != TARGET_COLLECTED)
            continue;
        Data *const record = append_record(sources);
        set_string(record, "lengths", target->access->array->cols->text);
        set_string(record, "sizes",
                   python_sizes(root->arena, target->domain, has_planes(target->domain)));
    }
}

bool is_entry(const Spec *variant, const Routine *routine)
{
    FOR_EACH (TypeName, name, variant->type_names) {
        if (!(routine->type_names & name->bit) && name->chosen != name->choices.items[0])
            return false;
    }
    return true;
}

static void note_callees(Map *needed, Actions actions)
{
    FOR_EACH (Action, action, actions) {
        if (action->callee)
            map_put(needed, action->callee->op->name, action);
        note_callees(needed, action->body);
        note_callees(needed, action->otherwise);
    }
}

/* The ops that the variant has code for, by name. */
static Map needed_ops(Arena *arena, const Compiled *variant)
{
    Map needed = {.arena = arena};
    for (int k = variant->routines.count - 1; k >= 0; k--) {
        Routine *const routine = variant->routines.items[k];
        routine->is_called = map_get(&needed, routine->op->name) != NULL;
        if (is_entry(variant->spec, routine))
            map_put(&needed, routine->op->name, routine);
        if (map_get(&needed, routine->op->name))
            note_callees(&needed, routine->actions);
    }
    return needed;
}

/* What all variants add to. */
typedef struct Gathered {
    Data *to_define; /* each op after those that it calls */
    LIST(Data) later_entries;
    Map first_records, cases; /* by the op's name */
    Plans plans;
    bool has_routines;
} Gathered;

static void add_ops(SpecBuilder *builder, Gathered *all, const Compiled *variant)
{
    const Map needed = needed_ops(builder->arena, variant);
    Plan **plans = variant->plans.items;
    FOR_EACH (Routine, routine, variant->routines) {
        const char *const name = routine->op->name;
        const Plans own = {plans, routine->parts.count};
        plans += own.count;
        if (!map_get(&needed, name))
            continue;
        Data *const record = append_record(all->to_define);
        const char *const symbol = fill_op_data(builder, record, routine, own);
        FOR_EACH (Plan, plan, own)
            PUSH(builder->arena, all->plans, plan);
        all->has_routines |= !is_plain_op(routine) || routine->is_called;
        if (!variant->spec->variant) {
            map_put(&all->first_records, name, record);
            map_put(&all->cases, name, add_list(record, "cases"));
        }
        if (variant->spec->variant && is_entry(variant->spec, routine))
            PUSH(builder->arena, all->later_entries, record);
        if (routine->type_names && is_entry(variant->spec, routine))
            add_case(builder, map_get(&all->cases, name), routine, symbol);
    }
}

/* Each variant has tables of its own. They share the file, and so its names. */
static void start_variant(SpecBuilder *builder, Data *record, const Compiled *variant)
{
    Arena *const arena = builder->arena;
    const Spec *const spec = builder->spec = builder->file.spec = variant->spec;
    builder->file.chosen = builder->declaration_by_array = (Map){.arena = arena};
    builder->declarations = add_list(record, "declared");
    builder->table = name_for(&builder->file, spec->name, "_declarations");
    builder->sizes =
        (Sizes){&builder->file, add_list(record, "sizes"), {.arena = arena}, &variant->plans};
    set_string(record, "declarations", builder->table);
    set_string(record, "choices", choices_text(arena, spec));
}

static void add_variants(SpecBuilder *builder, Data *root, const Compiled *first)
{
    Arena *const arena = builder->arena;
    Gathered all = {add_list(root, "ops_to_define"), .first_records.arena = arena,
                    .cases.arena = arena};
    Data *const variants = add_list(root, "variants");
    for (const Compiled *variant = first; variant; variant = variant->next) {
        Data *const record = append_record(variants);
        start_variant(builder, record, variant);
        add_arrays(builder, variant == first ? root : record);
        add_ops(builder, &all, variant);
    }
    Data *const ops = add_list(root, "ops");
    Data *const to_test = add_list(root, "ops_to_test");
    FOR_EACH (Op, op, first->spec->ops) {
        append_existing(ops, map_get(&all.first_records, op->name));
        append_existing(to_test, map_get(&all.first_records, op->name));
    }
    FOR_EACH (Data, record, all.later_entries)
        append_existing(to_test, record);
    bool has_folds = false;
    FOR_EACH (Plan, plan, all.plans)
        has_folds |= plan->program->reductions.count > 0;
    set_bool(root, "has_folds", has_folds);
    set_bool(root, "has_routines", all.has_routines);
    add_gpu_preamble(root, &all.plans);
}

Data *spec_data(Arena *arena, const Compiled *compiled)
{
    const Spec *const spec = compiled->spec;
    const Plans *const plans = &compiled->plans;
    Data *const root = new_record(arena);
    SpecBuilder builder = {arena,
                           spec,
                           file_namer(arena, spec),
                           .variant_names.arena = arena,
                           .part_names.arena = arena,
                           .chains.arena = arena};
    set_string(root, "name", spec->name);
    set_format(root, "major", "%d", CUDA2DGEN_MAJOR);
    set_format(root, "minor", "%d", CUDA2DGEN_MINOR);
    set_string(root, "file_name", harmless_line(arena, spec->file_name));
    set_string(root, "stem", harmless_line(arena, spec->file_stem));
    set_bool(root, "is_includable", is_includable(arena, spec->file_stem));
    set_string(root, "doc", comment_text(arena, spec->doc));
    set_string(root, "doc_line", harmless_line(arena, spec->doc));
    set_string(root, "types_symbol", name_for(&builder.file, spec->name, "_types"));
    set_string(root, "table", name_for(&builder.file, spec->name, "_spec"));
    set_string(root, "python_stream", python_stream(arena, spec));
    add_dims(root, spec, plans);
    add_sources(root, plans);
    add_type_names(&builder.file, root);
    for (Device device = ON_CPU; device < DEVICES; device++)
        builder.accessors[device] =
            (Accessors){&builder.file,
                        add_list(root, device == ON_CPU ? "cpu_accessors" : "gpu_accessors"),
                        {.arena = arena}};
    add_variants(&builder, root, compiled);
    return root;
}
