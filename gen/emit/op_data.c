#include "emit/op_data.h"

#include "emit/actions.h"
#include "emit/comments.h"
#include "emit/links.h"
#include "emit/params.h"
#include "emit/part_data.h"
#include "emit/python_names.h"
#include "emit/spec_data.h"
#include "emit/variants.h"
#include "ir/uses.h"
#include "ir/walks.h"
#include "read/schema.h"

static void add_description(const Spec *spec, Data *record, const Routine *routine)
{
    Arena *const arena = record->arena;
    const Op *const op = routine->op;
    set_string(record, "name", op->name);
    set_string(record, "python_name", python_function(arena, spec, op->name));
    set_string(record, "doc", comment_text(arena, op->doc));
    set_string(record, "doc_line", harmless_line(arena, op->doc));
    set_bool(record, "is_fast", op->is_fast);
    set_bool(record, "is_inexact", routine->is_inexact);
    set_string(record, "may_differ", routine->is_inexact ? "true" : "false");
    set_string(record, "may_not_end", routine->has_while ? "true" : "false");
    Data *const statements = add_list(record, "statements");
    Data *const lines = add_list(record, "statement_lines");
    const Lines text = statement_lines(arena, op->statements);
    FOR_EACH (const char, line, text) {
        append_string(statements, format(arena, "%.*s%s", (int)strspn(line, " "), line,
                                         comment_text(arena, line)));
        append_string(lines, line);
    }
    set_string(record, "along",
               op->along == ALONG_NOTHING ? "" : op_section.keys[OP_KEY_ALONG].choices[op->along]);
    set_string(record, "over", op->over ? op->over->text : "");
}

/* A filter sets the rows of all arrays that share its target's lengths. */
static int uses_for_caller(const Routine *routine, const Array *array)
{
    const int place = place_of(routine->arrays, array);
    int uses = place < 0 ? 0 : routine->usages[place].uses;
    FOR_EACH (const Array, target, routine->collected)
        uses |= target->cols == array->cols && uses & USE_STORES ? USE_COLLECTS : 0;
    return uses;
}

static bool is_crossed(const Routine *routine, const Array *array)
{
    FOR_EACH (const Array, crossed, routine->crossed) {
        if ((crossed->declares_planes ? crossed->planes : crossed->rows) ==
            (array->declares_planes ? array->planes : array->rows))
            return true;
    }
    return false;
}

/* What the op does with the array, as Python's runtime and its users are told. */
static void add_role(Data *operand, const Routine *routine, const Array *array)
{
    const int place = place_of(routine->arrays, array);
    const Usage usage = place < 0 ? (Usage){0} : routine->usages[place];
    const bool is_written = usage.uses & USE_STORES;
    const bool is_collected = uses_for_caller(routine, array) & USE_COLLECTS;
    set_bool(operand, "can_be_made", is_written && !usage.reads_held);
    set_string(operand, "role",
               !usage.uses        ? "MEASURED"
               : !is_written      ? "READ"
               : usage.reads_held ? "UPDATED"
               : is_collected     ? "COLLECTED"
               : usage.is_covered ? "WRITTEN"
                                  : "PARTLY_WRITTEN");
    set_string(operand, "role_text",
               !usage.uses                        ? "only measured"
               : !is_written                      ? "read"
               : usage.reads_held                 ? "read and written"
               : usage.is_covered || is_collected ? "written"
               : usage.is_added_to                ? "added to"
                                                  : "partly written");
}

/* The arrays that a caller from outside passes, in the order declared. */
static void add_operands(SpecBuilder *spec, Data *record, const Routine *routine)
{
    Data *const operands = add_list(record, "operands");
    Data *const choosers = add_list(record, "choosers");
    Data *const crossed = add_list(record, "crossed");
    int number = 0;
    Arrays passed = {0};
    FOR_EACH (const Array, array, routine->arrays)
        PUSH(spec->arena, passed, array);
    FOR_EACH (const Array, array, routine->measured)
        PUSH(spec->arena, passed, array);
    FOR_EACH (TypeName, name, spec->spec->type_names) {
        if (!(routine->type_names & name->bit))
            continue;
        append_existing(choosers, declaration_of(spec, chooser_for(name, passed)));
        add_once(spec->arena, &passed, chooser_for(name, passed));
    }
    sort_arrays(&passed);
    FOR_EACH (const Array, array, passed) {
        if (array->is_temporary)
            continue;
        Data *const operand = add_operand(spec, operands, array, uses_for_caller(routine, array));
        set_string(operand, "traits", "");
        add_role(operand, routine, array);
        if (is_crossed(routine, array))
            append_string(crossed, format(spec->arena, "%d", number));
        number++;
    }
}

/* Unless it is the op's one and public form, its code gets names of its own. */
static const char *add_symbols(SpecBuilder *spec, Data *record, const Routine *routine)
{
    const bool is_public = !routine->type_names && !spec->spec->variant;
    const char *const name =
        is_public ? routine->op->name : name_in_variant(spec, routine->op->name);
    for (int k = 0; !is_public && k < routine->parts.count; k++) {
        Program *const part = routine->parts.items[k];
        part->name = routine->parts.count == 1 ? name : name_in_variant(spec, part->name);
        if (part->shared)
            part->shared->name = part->name;
    }
    const char *const stem = format(spec->arena, "%s_%s", spec->spec->name, name);
    const char *const symbol = is_public ? stem : fresh_name(&spec->file, stem);
    set_bool(record, "is_public", is_public);
    set_bool(record, "is_entry", is_entry(spec->spec, routine));
    set_string(record, "symbol", symbol);
    set_string(record, "choices", routine->type_names ? choices_text(spec->arena, spec->spec) : "");
    return symbol;
}

const char *fill_op_data(SpecBuilder *spec, Data *record, const Routine *routine, Plans plans)
{
    Arena *const arena = spec->arena;
    add_description(spec->spec, record, routine);
    const char *const symbol = add_symbols(spec, record, routine);
    set_string(record, "backward", routine->backward ? routine->backward->op->name : "");
    set_bool(record, "is_plain", is_plain_op(routine));
    set_string(record, "test_symbol", routine_symbol(&spec->file, routine, "_test"));
    set_string(record, "operands_symbol", routine_symbol(&spec->file, routine, "_operands"));
    Data *const parts = add_list(record, "parts");
    Namer *const part_names = NEW_ARRAY(arena, Namer, plans.count);
    for (int k = 0; k < plans.count; k++) {
        part_names[k] = fill_part_data(spec, append_record(parts), plans.items[k]);
        map_put(&spec->part_names, link_symbol(&spec->file, plans.items[k]->program),
                &part_names[k]);
    }
    add_operands(spec, record, routine);
    const bool has_actions = routine->is_called || !is_plain_op(routine);
    set_bool(record, "has_actions", has_actions);
    if (!has_actions)
        add_list(record, "chains");
    Namer names = has_actions ? add_actions(spec, record, routine, part_names) : part_names[0];
    add_params(&names, routine->params, record);
    return symbol;
}
