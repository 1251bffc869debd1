#include "emit/naming.h"

#include "read/names.h"

/* What the templates call their own variables and types inside an op's functions. */
static const char *const template_names[] = {
    "Fit",         "args",        "arguments", "at",       "blockDim", "blockIdx", "call",
    "m",           "nth",         "partials",  "run",      "schedule", "Schedule", "starts",
    "step",        "stream",      "room",      "team",     "Team",     "teams",    "threadIdx",
    "top_nth",     "turn",        "walked",    "bundle",   "group",    "kept",     "piece",
    "segment",     "step_count",  "tile",      "totals",   "plane",    "planned",  "whole",
    "all_planes",  "routine",     "lines",     "elements", "box",      "line",     "nest",
    "brick",       "Brick",       "strand",    "lane",     "at_hand",  "share",    "prepared",
    "group_sizes", "scan_element"};

Namer file_namer(Arena *arena, const Spec *spec)
{
    return (Namer){
        .arena = arena, .spec = spec, .taken = {.arena = arena}, .chosen = {.arena = arena}};
}

static bool is_free(const Namer *namer, const char *name)
{
    if (namer->is_for_prototype)
        return !is_one_of(name, "m stream") && !map_get(&namer->taken, name);
    for (int k = 0; k < COUNT_OF(template_names); k++)
        if (equal(name, template_names[k]))
            return false;
    const Function *const function = find_function(name);
    return !map_get(&namer->taken, name) &&
           !(namer->outer && map_get(&namer->outer->taken, name)) &&
           !(function && !(function->traits & IN_RUNTIME)) &&
           !map_get(&namer->spec->c_symbols, name) &&
           !is_reserved_symbol(namer->spec->reserved, name);
}

static int *count_for(Namer *namer, const char *key)
{
    int *count = map_get(&namer->chosen, key);
    if (!count) {
        count = NEW(namer->arena, int);
        map_put(&namer->chosen, key, count);
    }
    return count;
}

const char *fresh_name(Namer *namer, const char *stem)
{
    /* No suffix can free a name that has the runtime's prefix, as `c2d` with `_out` has. */
    if (starts_with(stem, "c2d_") || starts_with(stem, "C2D_"))
        stem = format(namer->arena, "my_%s", stem);
    const char *name = stem;
    if (!is_free(namer, name)) {
        int *const count = count_for(namer, format(namer->arena, "#%s", stem));
        do
            name = format(namer->arena, "%s%s%d", stem, equal_ignoring_case(stem, "c2d") ? "" : "_",
                          ++*count + 1);
        while (!is_free(namer, name));
    }
    map_put(&namer->taken, name, name);
    return name;
}

static const char *name_by_key(Namer *namer, const char *key, const char *stem, const char *suffix)
{
    const char *name = map_get(&namer->chosen, key);
    if (!name) {
        name = fresh_name(namer, *suffix ? format(namer->arena, "%s%s", stem, suffix) : stem);
        map_put(&namer->chosen, key, name);
    }
    return name;
}

const char *name_for(Namer *namer, const char *stem, const char *suffix)
{
    return name_by_key(namer, *suffix ? format(namer->arena, "%s %s", stem, suffix) : stem, stem,
                       suffix);
}

/* Each of a plan's variables has a name of its own. The first `x` of every plan has the same. */
static const char *nth_name(Namer *namer, int nth, const char *stem, const char *suffix)
{
    return name_by_key(namer, format(namer->arena, "%d %s%s variable", nth, stem, suffix), stem,
                       suffix);
}

Namer op_namer(const Namer *file, const Program *program)
{
    Namer namer = file_namer(file->arena, file->spec);
    namer.outer = file;
    FOR_EACH (const Param, param, program->params)
        name_for(&namer, param->name, "");
    FOR_EACH (const Array, array, program->arrays)
        name_for(&namer, array->name, "");
    FOR_EACH (Variable, variable, program->variables) {
        if (variable->role == ROLE_LOCAL && variable->origin == ORIGIN_STATEMENT &&
            variable->channel < 0)
            nth_name(&namer, 1, variable->name, "");
    }
    return namer;
}

const char *reduction_name(Namer *namer, const Reduction *reduction, const char *suffix)
{
    const char *const stem = reduction_text(namer->arena, reduction);
    const char *const name =
        name_by_key(namer, format(namer->arena, "%d reduction", reduction->number), stem, "");
    return *suffix ? name_by_key(namer, format(namer->arena, "%d %s", reduction->number, suffix),
                                 name, suffix)
                   : name;
}

const char *variable_name(Namer *namer, const StagePlan *plan, const Variable *variable)
{
    static const char *const channels[] = {"", "_x", "_y", "_z", "_w"};
    Arena *const arena = namer->arena;
    if (variable->role == ROLE_COUNTER) /* loops side by side may share a name */
        return name_by_key(namer,
                           format(arena, "%d %s counter", variable->loop->depth, variable->name),
                           variable->name, "");
    const char *const key = format(arena, "%p %d", (const void *)plan, variable->number);
    const char *name = map_get(&namer->chosen, key);
    if (!name) {
        const char *const channel = channels[variable->channel + 1];
        const char *const suffix =
            variable->role == ROLE_STORED ? format(arena, "%s_new", channel) : channel;
        int *const count =
            count_for(namer, format(arena, "%p %s%s", (const void *)plan, variable->name, suffix));
        name = nth_name(namer, ++*count, variable->name, suffix);
        map_put(&namer->chosen, key, name);
    }
    return name;
}

const char *table_name(Namer *file, const Table *table, const Type *type)
{
    return name_for(file, table->name, format(file->arena, "_%s", type->suffix));
}

const char *field_name(Namer *namer, const Input *input)
{
    if (input->reduction)
        return reduction_name(namer, input->reduction, "");
    return name_for(namer, input->param ? input->param->name : input->array->name, "");
}

const char *offset_name(Namer *namer, const Input *input)
{
    return name_for(namer, field_name(namer, input), "_offset");
}

/* It has its array's name, unless another input is made of that array's elements too. */
static const char *region_name(Namer *namer, const StagePlan *plan, const Input *region)
{
    bool is_alone = true;
    FOR_EACH (Input, input, plan->inputs)
        is_alone &= input == region || input->array != region->array || input->kind >= INPUT_VIEW;
    return name_for(namer, region->array->name,
                    is_alone ? ""
                    : region->kind == INPUT_TILE
                        ? "_tile"
                        : format(namer->arena, "_%s_%d",
                                 region->kind == INPUT_PATCH ? "patch" : "slice",
                                 region->ordinal + 1));
}

const char *input_name(Namer *namer, const StagePlan *plan, const Input *input)
{
    if (input->region || input->halo)
        return region_name(namer, plan, input);
    if (input->variable)
        return variable_name(namer, plan, input->variable);
    if (input->kind == INPUT_HISTORY)
        return name_for(namer, input->array->name, "_before");
    if (input->kind == INPUT_DRAW)
        return name_for(namer, "random",
                        input->ordinal ? format(namer->arena, "_draw_%d", input->ordinal + 1)
                                       : "_draw");
    if (input->kind == INPUT_AXIS)
        return axis_name(input->dimension);
    if (input->kind == INPUT_VIEW)
        return name_for(namer, input->array->name, input->bins ? "_bins" : "_view");
    if (input->kind != INPUT_SIZE)
        return field_name(namer, input);
    const Size *const size = size_in(input->array, input->dimension);
    if (size->kind == SIZE_NAMED)
        return name_for(namer, size->text, "");
    return name_by_key(namer, format(namer->arena, "%d size", size->index), input->array->name,
                       format(namer->arena, "_%s", size_name(input->dimension)));
}

const char *output_name(Namer *namer, const Array *array)
{
    return name_for(namer, array->name, "_out");
}

const char *keep_name(Namer *namer) { return name_by_key(namer, "the verdict", "keep", "_out"); }

const char *view_in_arguments(Namer *namer, const Array *array)
{
    return format(namer->arena, "args.%s", name_for(namer, array->name, ""));
}
