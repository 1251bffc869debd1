#include "emit/op_data.h"

#include "emit/actions.h"
#include "emit/comments.h"
#include "emit/params.h"
#include "emit/part_data.h"
#include "emit/python_names.h"
#include "ir/uses.h"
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

/* The arrays that a caller from outside passes, in the order declared. */
static void add_operands(SpecBuilder *spec, Data *record, const Routine *routine)
{
    Data *const operands = add_list(record, "operands");
    Arrays passed = {0};
    FOR_EACH (const Array, array, routine->arrays)
        PUSH(spec->arena, passed, array);
    FOR_EACH (const Array, array, routine->measured)
        PUSH(spec->arena, passed, array);
    sort_arrays(&passed);
    FOR_EACH (const Array, array, passed) {
        if (!array->is_temporary)
            set_string(add_operand(spec, operands, array, uses_for_caller(routine, array)),
                       "traits", "");
    }
}

void fill_op_data(SpecBuilder *spec, Data *record, const Routine *routine, Plans plans)
{
    Arena *const arena = spec->arena;
    add_description(spec->spec, record, routine);
    set_bool(record, "is_plain", is_plain_op(routine));
    set_string(record, "test_symbol", routine_symbol(&spec->file, routine, "_test"));
    set_string(record, "operands_symbol", routine_symbol(&spec->file, routine, "_operands"));
    Data *const parts = add_list(record, "parts");
    Namer *const part_names = NEW_ARRAY(arena, Namer, plans.count);
    for (int k = 0; k < plans.count; k++)
        part_names[k] = fill_part_data(spec, append_record(parts), plans.items[k]);
    add_operands(spec, record, routine);
    const bool has_actions = routine->is_called || !is_plain_op(routine);
    set_bool(record, "has_actions", has_actions);
    Namer names = has_actions ? add_actions(spec, record, routine, part_names) : part_names[0];
    add_params(&names, routine->params, record);
}
