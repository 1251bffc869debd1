#include "emit/actions.h"

#include "emit/chains.h"
#include "emit/comments.h"
#include "emit/constants.h"
#include "emit/elements.h"
#include "emit/part_data.h"
#include "ir/uses.h"

typedef struct Writer {
    Arena *arena;
    SpecBuilder *spec;
    const Routine *routine;
    Data *orderings, *chains;
    Namer names;
    Namer *part_names; /* of the next part, and of those after it */
    Map used_params;
    Text text;
    int indent;
    const char *trips_left; /* of the latest repeat */
} Writer;

const char *routine_symbol(Namer *file, const Routine *routine, const char *suffix)
{
    return name_for(file, format(file->arena, "%s_%s", file->spec->name, routine->op->name),
                    suffix);
}

static void PRINTF_LIKE(2) write_line(Writer *writer, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    text_printf(&writer->text, "%s%*s%s", writer->text.length ? "\n" : "", writer->indent, "",
                format_list(writer->arena, pattern, arguments));
    va_end(arguments);
}

static void write_comment(Writer *writer, const Stmt *statement)
{
    write_line(writer, "/* %s */",
               comment_text(writer->arena, statement_text(writer->arena, statement)));
}

static const char *slot_name(Writer *writer, const Array *array)
{
    return name_for(&writer->names, declared_array(array)->name, "");
}

static const char *param_name(Writer *writer, const Param *param)
{
    map_put(&writer->used_params, param->name, param);
    return name_for(&writer->names, param->name, "");
}

static void add_argument(Text *arguments, const char *argument)
{
    text_add_item(arguments, "," GAP, argument);
}

/* ---- Values ---- */

static const char *number_text(Arena *arena, const Type *type, bool is_real_number, double real,
                               Wide integer)
{
    return is_real(type)
               ? print_real(arena, promoted(type), is_real_number ? real : (double)integer)
               : print_integer(arena, type, wrap_to(type, integer), true);
}

static const char *table_text(Writer *writer, const Table *table, const Param *param)
{
    if (table->param)
        return param_name(writer, table->param);
    Text scalars = {.arena = writer->arena};
    for (const Literal *next = table->scalars; next < table->scalars + scalar_count(table); next++)
        add_argument(&scalars, number_text(writer->arena, param->type, is_real(next->type),
                                           next->real, next->integer));
    return format(writer->arena, "(const %s[]){" GROUP "%s" END_GROUP "}", param_c_type(param),
                  text_string(&scalars));
}

/* Of one that is no table. */
static const char *value_text(Writer *writer, HostValue value)
{
    if (value.plain && value.plain->kind == VALUE_PARAM)
        return param_name(writer, value.plain->param);
    if (value.plain)
        return number_text(writer->arena, value.plain->type, true, value.plain->real,
                           value.plain->range.low);
    const Array *const holder = value.holder;
    const char *const name = name_for(&writer->names, holder->name, "_value");
    const bool is_list = holder->channels > 1;
    write_line(writer, "%s %s%s;", holder->type->c_name, name,
               is_list ? format(writer->arena, "[%d]", holder->channels) : "");
    write_line(writer, "c2d_fetch_value(routine, %s, %s%s, sizeof %s);", slot_name(writer, holder),
               is_list ? "" : "&", name, name);
    return name;
}

/* ---- Actions ---- */

static void write_run(Writer *writer, const char *op, Text *slots, const char *args)
{
    write_line(writer,
               "c2d_run_part(" GROUP "routine," GAP "&%s," GAP "(c2d_slot *[]){" GROUP
               "%s" END_GROUP "}," GAP "&%s" END_GROUP ");",
               op, text_string(slots), args);
}

static void write_part(Writer *writer, const Program *part)
{
    Namer *const fields = writer->part_names++;
    const char *const op = op_symbol(&writer->spec->file, part, "op", 0, 1);
    Text slots = {.arena = writer->arena};
    FOR_EACH (const Array, array, part->arrays)
        add_argument(&slots, slot_name(writer, array));
    Text scalars = {.arena = writer->arena};
    FOR_EACH (const Param, param, part->params) {
        if (!param->table)
            add_argument(&scalars,
                         format(writer->arena, ".%s = %s", name_for(fields, param->name, ""),
                                param_name(writer, param)));
    }
    const char *const args = name_for(&writer->names, part->name, "_args");
    write_line(writer, "%s %s = {" GROUP "%s" END_GROUP "};",
               op_symbol(&writer->spec->file, part, "args", 0, 1), args,
               scalars.length ? text_string(&scalars) : "0");
    FOR_EACH (const Param, param, part->params) {
        const char *const field =
            format(writer->arena, "%s.%s", args, name_for(fields, param->name, ""));
        if (param->table)
            write_line(writer,
                       "c2d_copy_param(" GROUP "routine," GAP "\"%s\"," GAP "%s," GAP "%s," GAP
                       "sizeof %s" END_GROUP ");",
                       param->name, field, param_name(writer, param), field);
    }
    write_run(writer, op, &slots, args);
}

static void write_ordering(Writer *writer, const Ordering *ordering)
{
    static const char *const forms[] = {"SORT", "TOP", "QUANTILE"};
    static const char *const roles[] = {"KEYS", "FRACTIONS", "VALUES", "PLACES", "RANKS"};
    Arena *const arena = writer->arena;
    Namer *const file = &writer->spec->file;
    const char *const stem = format(arena, "%s_%s_%s", file->spec->name, writer->routine->op->name,
                                    ordering->call->text);
    const char *const op = fresh_name(file, stem);
    Data *const record = append_record(writer->orderings);
    set_string(record, "op_symbol", op);
    set_string(record, "operands_symbol", fresh_name(file, format(arena, "%s_operands", op)));
    set_string(record, "text", comment_text(arena, expression_text(arena, ordering->call)));
    Data *const operands = add_list(record, "operands");
    Text slots = {.arena = arena}, used = {.arena = arena};
    for (OrderRole role = ORDER_KEYS; role < ORDER_ROLES; role++) {
        const Array *const array = ordering->arrays[role];
        if (!array)
            continue;
        set_string(add_operand(writer->spec, operands, array, (int)use_for(role)), "traits", "");
        add_argument(&slots, slot_name(writer, array));
        add_argument(&used, format(arena, "C2D_ORDER_%s", roles[role]));
    }
    const char *const args =
        fresh_name(&writer->names, format(arena, "%s_args", ordering->call->text));
    write_line(writer,
               "c2d_order_args %s = {.ordering = {" GROUP "C2D_%s," GAP "%s," GAP "{" GROUP
               "%s" END_GROUP "}" END_GROUP "}};",
               args, forms[ordering->form], axis_constant(ordering->scope), text_string(&used));
    write_run(writer, op, &slots, args);
}

static void write_call(Writer *writer, const Action *call)
{
    const Routine *const callee = call->callee;
    Text arguments = {.arena = writer->arena};
    add_argument(&arguments, "routine");
    for (int k = 0; k < callee->arrays.count; k++)
        add_argument(&arguments, slot_name(writer, call->arrays[k]));
    for (int k = 0; k < callee->measured.count; k++)
        add_argument(&arguments, "NULL");
    for (int k = 0; k < callee->params.count; k++)
        add_argument(&arguments,
                     call->arguments[k].table
                         ? table_text(writer, call->arguments[k].table, callee->params.items[k])
                         : value_text(writer, call->arguments[k]));
    write_line(writer, "%s(" GROUP "%s" END_GROUP ");",
               routine_symbol(&writer->spec->file, callee, "_actions"), text_string(&arguments));
}

static void write_actions(Writer *writer, Actions actions);

static void write_body(Writer *writer, Actions actions)
{
    writer->indent += 4;
    write_actions(writer, actions);
    writer->indent -= 4;
    write_line(writer, "}");
}

static void write_repeat(Writer *writer, const Action *repeat)
{
    const char *const trips = value_text(writer, repeat->value);
    const char *const counter = repeat->counter && !repeat->counts_down
                                    ? param_name(writer, repeat->counter)
                                    : fresh_name(&writer->names, "trip");
    if (repeat->has_ended)
        write_line(writer, "c2d_guard_trips(routine, %s);", slot_name(writer, repeat->has_ended));
    write_line(writer, "for (int64_t %s = 0; c2d_makes_trip(routine, %s, %s); %s++) {", counter,
               counter, trips, counter);
    if (repeat->counter && repeat->counts_down)
        write_line(writer, "    const int64_t %s = %s - 1 - %s;",
                   param_name(writer, repeat->counter), trips, counter);
    writer->trips_left = format(writer->arena, "%s - %s", trips, counter);
    write_body(writer, repeat->body);
    if (repeat->has_ended)
        write_line(writer, "c2d_end_guard(routine, %s);", slot_name(writer, repeat->has_ended));
}

static void write_arm(Writer *writer, HostValue condition, bool is_wanted, Actions actions)
{
    if (!actions.count)
        return;
    if (condition.plain) {
        write_line(writer, "if (c2d_takes_arm(routine, %s%s)) {", is_wanted ? "" : "!",
                   value_text(writer, condition));
        write_body(writer, actions);
        return;
    }
    const char *const holder = slot_name(writer, condition.holder);
    write_line(writer, "if (c2d_guard_arm(routine, %s, %s)) {", holder,
               is_wanted ? "true" : "false");
    write_body(writer, actions);
    write_line(writer, "c2d_end_guard(routine, %s);", holder);
}

static void write_actions(Writer *writer, Actions actions)
{
    int left_in_chain = 0;
    FOR_EACH (Action, action, actions) {
        if (action->chain) {
            write_line(writer, "c2d_begin_trip(routine, &%s, %s);",
                       add_chain(writer->spec, writer->chains, writer->routine, action->chain),
                       action->chain->repeat ? writer->trips_left : "1");
            left_in_chain = action->chain->action_count;
        }
        if (action->kind == ACTION_BRANCH)
            write_comment(writer, action->source);
        switch (action->kind) {
        case ACTION_PART:
            write_part(writer, action->part);
            break;
        case ACTION_ORDER:
            write_ordering(writer, action->ordering);
            break;
        case ACTION_CALL:
            write_call(writer, action);
            break;
        case ACTION_REPEAT:
            write_repeat(writer, action);
            break;
        case ACTION_BRANCH:
            write_arm(writer, action->value, true, action->body);
            write_arm(writer, action->value, false, action->otherwise);
            break;
        case ACTION_BREAK:
            write_line(writer, "if (c2d_breaks(routine, %s))",
                       action->depends_on_data ? slot_name(writer, action->repeat->has_ended)
                                               : "NULL");
            write_line(writer, "    break;");
            break;
        }
        if (--left_in_chain == 0)
            write_line(writer, "c2d_end_trip(routine);");
    }
}

/* ---- The function ---- */

static void add_slots(SpecBuilder *spec, Writer *writer, Data *slots, Arrays arrays,
                      const Usage *usages, bool is_passed)
{
    for (int k = 0; k < arrays.count; k++) {
        const Usage usage = usages ? usages[k] : (Usage){0};
        Data *const item = add_operand(spec, slots, arrays.items[k], usage.uses);
        set_string(item, "name", slot_name(writer, arrays.items[k]));
        set_bool(item, "is_passed", is_passed);
        Text traits = {.arena = spec->arena};
        if (usage.first_store && is_passed)
            add_argument(&traits, format(spec->arena, ".first_store = %d", usage.first_store));
        if (usage.last_use && is_passed)
            add_argument(&traits, format(spec->arena, ".last_use = %d", usage.last_use));
        set_string(item, "traits", text_string(&traits));
    }
}

Namer add_actions(SpecBuilder *spec, Data *record, const Routine *routine, Namer *part_names)
{
    set_string(record, "actions_symbol", routine_symbol(&spec->file, routine, "_actions"));
    set_string(record, "frame_symbol", routine_symbol(&spec->file, routine, "_frame"));
    Writer writer = {spec->arena,
                     spec,
                     routine,
                     add_list(record, "orderings"),
                     add_list(record, "chains"),
                     file_namer(spec->arena, spec->spec),
                     part_names,
                     .used_params.arena = spec->arena,
                     .text.arena = spec->arena};
    writer.names.outer = &spec->file;
    FOR_EACH (const Param, param, routine->params)
        name_for(&writer.names, param->name, "");
    Data *const slots = add_list(record, "slots");
    add_slots(spec, &writer, slots, routine->arrays, routine->usages, true);
    add_slots(spec, &writer, slots, routine->measured, NULL, true);
    add_slots(spec, &writer, slots, routine->hidden, routine->usages + routine->arrays.count,
              false);
    write_actions(&writer, routine->actions);
    set_string(record, "actions", text_string(&writer.text));
    Data *const unused = add_list(record, "unused_params");
    FOR_EACH (const Param, param, routine->params) {
        if (!map_get(&writer.used_params, param->name))
            append_string(unused, param_name(&writer, param));
    }
    return writer.names;
}
