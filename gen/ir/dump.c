#include "ir/dump.h"

static void dump_variable(Text *out, const Variable *variable)
{
    text_printf(out, "%s%%%d", variable->name, variable->number);
}

static void dump_terms(Text *out, Sum sum, bool is_first)
{
    for (int k = 0; k < sum.count; k++, is_first = false) {
        text_add(out, is_first ? "" : " + ");
        if (sum.terms[k].factor != 1)
            text_printf(out, "%lld * ", (long long)sum.terms[k].factor);
        dump_value(out, sum.terms[k].value);
    }
    if (sum.constant || is_first)
        text_printf(out, is_first ? "%lld" : " + %lld", (long long)sum.constant);
}

void dump_index(Text *out, const Index *index)
{
    text_add(out, is_linear(index) ? "{" : "{(");
    if (index->scale && index->scale != 1)
        text_printf(out, "%lld * ", (long long)index->scale);
    text_add(out, index->scale ? axis_name(index->axis) : "");
    dump_terms(out, index->offset, !index->scale);
    text_add(out, is_linear(index) ? "" : ")");
    if (index->divisor > 1)
        text_printf(out, " %s %lld", index->floors ? "div" : "/", (long long)index->divisor);
    if (index->modulus)
        text_printf(out, " %s %lld", index->floors ? "mod" : "%", (long long)index->modulus);
    dump_terms(out, index->base, false);
    text_add(out, "}");
}

/* An index that has an axis is shown in its normal form, in braces, once it has one. */
static void dump_access(Text *out, const Access *access, const Value *const *indices, int channel)
{
    text_add(out, access->array->name);
    for (int k = !indices[PLANES]; k < AXES; k++) {
        const Dimension d = inwards[k];
        if (access->indices[d].divisor && access->indices[d].scale) {
            dump_index(out, &access->indices[d]);
            continue;
        }
        text_add(out, "[");
        dump_value(out, indices[d]);
        text_add(out, "]");
    }
    if (access->array->channels > 1)
        text_printf(out, ".%c", "xyzw"[channel]);
}

static void dump_operands(Text *out, const Value *value, const char *separator)
{
    for (int k = 0; k < MOST_OPERANDS && value->operands[k]; k++) {
        text_add(out, k ? separator : "(");
        dump_value(out, value->operands[k]);
    }
    text_add(out, ")");
}

/* The name of a value that is written as a call. */
static const char *head_of(Arena *arena, const Value *value)
{
    switch (value->kind) {
    case VALUE_CONVERT:
        return value->type->name;
    case VALUE_SATURATE:
        return format(arena, "sat_%s", value->type->name);
    case VALUE_BITCAST:
        return format(arena, "bitcast_%s", value->type->name);
    case VALUE_ENTRY:
        return format(arena, "%s_%s", value->table->name, value->type->suffix);
    case VALUE_SELECT:
        return "select";
    case VALUE_CALL:
        return value->function->name;
    default:
        if (runs_along_domain(value))
            return reduction_text(arena, value->loop->along);
        return format(arena, "%s_over_%s%%%d", fold_names[value->loop->fold],
                      value->loop->counter->name, value->loop->counter->number);
    }
}

void dump_value(Text *out, const Value *value)
{
    Arena *const arena = out->arena;
    switch (value->kind) {
    case VALUE_CONSTANT:
        text_add(out, is_real(value->type) ? format(arena, "%g", value->real)
                                           : wide_text(arena, value->range.low));
        break;
    case VALUE_PARAM:
        text_add(out, value->param->name);
        break;
    case VALUE_AXIS:
        text_add(out, axis_name(value->dimension));
        break;
    case VALUE_SIZE:
        text_printf(out, "%s.%s%s", value->array->name, size_name(value->dimension),
                    value->channel == SIZES_BEFORE ? "_before" : "");
        break;
    case VALUE_READ:
        dump_access(out, value->access, value->operands, value->channel);
        break;
    case VALUE_VARIABLE:
        dump_variable(out, value->variable);
        break;
    case VALUE_RESULT:
        text_printf(out, "%s#%d", reduction_text(arena, value->reduction),
                    value->reduction->number);
        break;
    case VALUE_OPERATOR:
        text_add(out, value->operands[1] ? "" : value->op->symbol);
        dump_operands(out, value, format(arena, " %s ", value->op->symbol));
        break;
    default:
        text_add(out, head_of(arena, value));
        dump_operands(out, value, ", ");
    }
}

static void dump_target(Text *out, const Target *target, int channel)
{
    if (target->kind == TARGET_ORDINARY)
        dump_access(out, target->access, target->indices, channel);
    else
        text_printf(out, "%s.%c%s%s", target->access->array->name, "xyzw"[channel],
                    target -> combines ? " by " : "",
                    target->combines ? fold_names[target->fold] : "");
}

static void dump_opening(Text *out, const Statement *statement)
{
    switch (statement->kind) {
    case STATEMENT_LET:
        text_printf(out, "%s %s ", statement->variable->role == ROLE_STATE ? "var" : "let",
                    statement->variable->type->name);
        dump_variable(out, statement->variable);
        break;
    case STATEMENT_LOOP:
        text_add(out, statement->variable->loop->is_unrolled ? "unrolled for " : "for ");
        dump_variable(out, statement->variable);
        break;
    case STATEMENT_ASSIGN:
        dump_variable(out, statement->variable);
        break;
    case STATEMENT_FEED:
        text_printf(out, "feed %s#%d", reduction_text(out->arena, statement->reduction),
                    statement->reduction->number);
        break;
    case STATEMENT_STORE:
        text_add(out, "store ");
        dump_target(out, statement->target, statement->channel);
        break;
    case STATEMENT_AT:
        text_printf(out, "at %s ", statement->target->access->array->name);
        if (statement->plane) {
            dump_value(out, statement->plane);
            text_add(out, ", ");
        }
        return;
    case STATEMENT_CALL:
        text_printf(out, "call %s@%d%s", statement->call->name, statement->call->number,
                    statement->is_repeat ? " again" : "");
        return;
    case STATEMENT_KEEP:
        text_add(out, "keep ");
        return;
    case STATEMENT_IF:
        text_add(out, "if ");
        return;
    default: {
        static const char *const words[] = {[STATEMENT_BREAK] = "break",
                                            [STATEMENT_CONTINUE] = "continue",
                                            [STATEMENT_LEAVE] = "leave",
                                            [STATEMENT_WHILE] = "repeat",
                                            [STATEMENT_SCOPE] = "scope"};
        text_printf(out, "%s ", words[statement->kind]);
        dump_variable(out, statement->variable);
        text_add(out, statement->value ? " while " : "");
        return;
    }
    }
    text_add(out, " = ");
}

void dump_head(Text *out, const Statement *statement)
{
    dump_opening(out, statement);
    if (statement->value)
        dump_value(out, statement->value);
    if (statement->last) {
        text_add(out, statement->kind == STATEMENT_AT     ? ", "
                      : statement->kind == STATEMENT_FEED ? ", with the factor "
                                                          : " to ");
        dump_value(out, statement->last);
    }
    if (statement->kind == STATEMENT_LOOP && statement->variable->loop->step != 1)
        text_printf(out, " by %lld", (long long)statement->variable->loop->step);
}

void dump_block(Text *out, Block block, size_t indent)
{
    FOR_EACH (Statement, statement, block) {
        text_add_spaces(out, indent);
        dump_head(out, statement);
        text_add(out, "\n");
        dump_block(out, statement->body, indent + 2);
        if (statement->kind == STATEMENT_CALL && !statement->is_repeat)
            dump_block(out, statement->call->body, indent + 2);
        if (statement->otherwise.count)
            text_printf(out, "%*selse\n", (int)indent, "");
        dump_block(out, statement->otherwise, indent + 2);
    }
}

const char *axes_text(const Program *program, const Stage *stage)
{
    static const char *const roles[] = {[AXIS_PARALLEL] = "",
                                        [AXIS_FOLDED] = "folded ",
                                        [AXIS_SCANNED] = "scanned ",
                                        [AXIS_SERIAL] = "serial "};
    Text text = {.arena = program->arena};
    for (int k = !has_planes(stage->domain); k < AXES; k++)
        text_add_item(&text, ", ",
                      format(text.arena, "%s%s < %s",
                             roles[role_of_axis(program, stage, inwards[k])], axis_name(inwards[k]),
                             size_along(stage->domain, inwards[k])->text));
    return text_string(&text);
}

static void dump_stage(Text *out, const Program *program, const Stage *stage)
{
    text_printf(out, "  stage over %s, cost %d\n", axes_text(program, stage), stage->cost);
    dump_block(out, stage->body, 4);
}

void dump_program(Text *out, const Program *program)
{
    FOR_EACH (Kernel, kernel, program->kernels) {
        text_add(out, "kernel\n");
        FOR_EACH (Stage, stage, kernel->stages)
            dump_stage(out, program, stage);
    }
    for (int k = 0; !program->kernels.count && k < program->stages.count; k++)
        dump_stage(out, program, program->stages.items[k]);
    if (!program->stages.count)
        dump_block(out, program->body, 2);
}

void dump_routine(Text *out, const Routine *routine)
{
    const Lines lines = action_lines(out->arena, routine);
    text_printf(out, "== %s, in actions\n", routine->op->name);
    FOR_EACH (const char, line, lines)
        text_printf(out, "  %s\n", line);
}
