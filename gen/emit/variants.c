#include "emit/variants.h"

#include "emit/elements.h"
#include "support/layout.h"

const char *choices_text(Arena *arena, const Spec *variant)
{
    Text text = {.arena = arena};
    FOR_EACH (TypeName, name, variant->type_names)
        text_add_item(&text, ", ", format(arena, "%s = %s", name->name, name->chosen->name));
    return text_string(&text);
}

void add_type_names(Namer *file, Data *root)
{
    Data *const names = add_list(root, "type_names");
    FOR_EACH (TypeName, name, file->spec->type_names) {
        Data *const record = append_record(names);
        set_string(record, "name", name->name);
        set_format(record, "number", "%d", __builtin_ctz(name->bit));
        set_format(record, "stride", "%d", name->stride);
        Data *const choices = add_list(record, "choices");
        FOR_EACH (const Type, type, name->choices) {
            Data *const choice = append_record(choices);
            set_string(choice, "name", type->name);
            set_string(choice, "constant", type->constant);
        }
    }
}

const Array *chooser_for(const TypeName *name, Arrays arrays)
{
    FOR_EACH (const Array, array, arrays) {
        if (array->type_name == name && !array->is_temporary)
            return array;
    }
    return name->first_user;
}

const char *name_in_variant(SpecBuilder *builder, const char *name)
{
    const Spec *const spec = builder->spec;
    FOR_EACH (TypeName, type_name, spec->type_names)
        name = format(builder->arena, "%s_%s", name, type_name->chosen->name);
    while (map_get(&spec->op_by_name, name) || map_get(&builder->variant_names, name))
        name = format(builder->arena, "%s_too", name);
    map_put(&builder->variant_names, name, name);
    return name;
}

/* From the double or the int64_t that the caller has passed. */
static const char *narrowed(Arena *arena, const Param *param, const char *given)
{
    const Type *const type = param->type;
    if (is_narrow_real(type)) /* so that it is rounded once */
        return format(arena, "c2d_f64_to_odd_f32(%s)", given);
    if (is_number(type) && is_real(param->type_name->passed_as))
        return format(arena, "c2d_f64_to_%s(%s)", type->suffix, given);
    return type == &types[TYPE_FLOAT32] ? format(arena, "c2d_f64_to_f32(%s)", given)
                                        : format(arena, "(%s)%s", type->c_name, given);
}

static const char *argument_for(Arena *arena, const Param *param, const char *name)
{
    if (!param->type_name || param->type == param->type_name->passed_as)
        return name;
    if (!param->table)
        return narrowed(arena, param, name);
    Text scalars = {.arena = arena};
    for (int k = 0; k < scalar_count(param->table); k++)
        text_add_item(&scalars, "," GAP, narrowed(arena, param, format(arena, "%s[%d]", name, k)));
    return format(arena, "%s ? (const %s[]){" GROUP "%s" END_GROUP "} : NULL", name,
                  param_c_type(param), text_string(&scalars));
}

void add_case(SpecBuilder *builder, Data *cases, const Routine *routine, const char *symbol)
{
    Data *const record = append_record(cases);
    set_format(record, "number", "%d", builder->spec->variant);
    set_string(record, "symbol", symbol);
    Data *const arguments = add_list(record, "arguments");
    Namer prototype = file_namer(builder->arena, builder->spec);
    prototype.is_for_prototype = true;
    FOR_EACH (const Param, param, routine->params)
        append_string(arguments,
                      argument_for(builder->arena, param, fresh_name(&prototype, param->name)));
}
