#include "emit/params.h"

#include "emit/comments.h"
#include "emit/python_names.h"

/* As Python has it: each size with a comma after it, and the channels last. */
static const char *python_shape(Arena *arena, const Table *table)
{
    Text text = {.arena = arena};
    for (int k = 0; k < table->rank + (table->channels > 1); k++)
        text_add_item(&text, " ",
                      format(arena, "%d,", k < table->rank ? table->sizes[k] : table->channels));
    return text_string(&text);
}

/* The type that callers pass. */
static const Type *public_type(const Param *param)
{
    return param->type_name ? param->type_name->passed_as : param->type;
}

static const char *public_c_type(const Param *param)
{
    return param_c_type(&(Param){.type = public_type(param)});
}

static const char *describe_table(Arena *arena, const Param *param)
{
    const Table *const table = param->table;
    Text text = {.arena = arena};
    for (int k = 0; k < table->rank; k++)
        text_add_item(&text, " x ", wide_text(arena, table->sizes[k]));
    if (table->channels > 1)
        text_add_item(&text, " x ", format(arena, "%d channels", table->channels));
    return format(arena, "%s of %s", text_string(&text), public_c_type(param));
}

/* What the self-test passes. */
static const char *sample_of(Arena *arena, const Param *param)
{
    const char *const scalar = is_real(param->type)               ? "0.75f"
                               : param->type->class == CLASS_BOOL ? "true"
                                                                  : "3";
    if (!param->table)
        return scalar;
    Text scalars = {.arena = arena};
    for (int k = 0; k < scalar_count(param->table); k++)
        text_add_item(&scalars, "," GAP, k % 3 ? scalar : "1");
    return format(arena, "(const %s[]){" GROUP "%s" END_GROUP "}", public_c_type(param),
                  text_string(&scalars));
}

void add_params(Namer *names, Params listed, Data *op)
{
    Arena *const arena = names->arena;
    Data *const params = add_list(op, "params");
    Data *const initialisers = add_list(op, "initialisers");
    Data *const copied = add_list(op, "copied");
    Namer prototype = file_namer(arena, names->spec);
    prototype.is_for_prototype = true;
    FOR_EACH (const Param, param, listed) {
        const Table *const table = param->table;
        const char *const name = name_for(names, param->name, "");
        const char *const c_type = param_c_type(param);
        Data *const item = append_record(params);
        if (table)
            append_existing(copied, item);
        else
            append_string(initialisers, format(arena, ".%s = %s", name, name));
        set_string(item, "name", name);
        set_string(item, "spec_name", param->name);
        set_format(item, "parameter", table ? "const %s *%s" : "%s %s", c_type, name);
        const char *const public_name = fresh_name(&prototype, param->name);
        set_string(item, "public_name", public_name);
        set_format(item, "public_parameter", table ? "const %s *%s" : "%s %s", public_c_type(param),
                   public_name);
        set_string(item, "field",
                   table ? format(arena, "%s %s[%d]", c_type, name, scalar_count(table))
                         : format(arena, "%s %s", c_type, name));
        const int place = (int)(param_at - listed.items);
        set_string(item, "unpacked",
                   table ? format(arena, "c2d_params[%d].table", place)
                         : format(arena, "(%s)c2d_params[%d].%s", public_c_type(param), place,
                                  is_real(public_type(param)) ? "real" : "integer"));
        set_string(item, "sample", sample_of(arena, param));
        set_string(item, "type_name", public_type(param)->name);
        set_string(item, "summary", table ? describe_table(arena, param) : public_c_type(param));
        set_string(item, "python_name", python_argument(arena, names->spec, param->name));
        set_string(item, "python_type",
                   table                                     ? "_api.Array"
                   : is_real(public_type(param))             ? "float"
                   : public_type(param)->class == CLASS_BOOL ? "bool"
                                                             : "int");
        set_string(item, "python_shape", table ? python_shape(arena, table) : "");
        set_string(item, "doc_line", harmless_line(arena, param->doc));
        set_string(item, "doc",
                   comment_text(arena, !table ? param->doc
                                              : format(arena, "%s, in host memory.%s%s",
                                                       describe_table(arena, param),
                                                       *param->doc ? " " : "", param->doc)));
    }
    if (!initialisers->first)
        append_string(initialisers, "0");
}
