#include "emit/statements.h"

#include <stdlib.h>

#include "emit/comments.h"
#include "emit/indexed.h"
#include "emit/lanes.h"
#include "emit/links.h"
#include "emit/strands.h"
#include "emit/walks.h"
#include "loops/instructions.h"
#include "loops/loops.h"

void print_block(Printer *printer, Block block, const Stmt *quoted)
{
    FOR_EACH (Statement, statement, block) {
        quote_source(printer, statement, &quoted);
        print_statement(printer, statement);
    }
}

static void print_nested(Printer *printer, const Statement *owner, Block block)
{
    printer->indent += INDENT;
    print_block(printer, block, owner->source);
    printer->indent -= INDENT;
}

/* `k < n` reads better than `k <= n - 1`. */
static const char *print_test(Printer *printer, const Statement *loop)
{
    const Value *const last = loop->last;
    const bool rises = loop->variable->loop->step > 0;
    const bool is_before_bound = last->kind == VALUE_OPERATOR && last->is_plain &&
                                 last->op->id == (rises ? OP_SUB : OP_ADD) &&
                                 last->operands[1]->kind == VALUE_CONSTANT &&
                                 last->operands[1]->range.low == 1;
    return format(printer->arena, "%c%s %s", rises ? '<' : '>', is_before_bound ? "" : "=",
                  print_bound(printer, is_before_bound ? last->operands[0] : last));
}

void print_loop_head(Printer *printer, const Statement *statement, const char *pragma)
{
    Arena *const arena = printer->arena;
    const Loop *const loop = statement->variable->loop;
    const long long step = loop->step;
    const bool may_overflow =
        step > 0 ? loop->range.high + step > INT64_MAX : loop->range.low + step < INT64_MIN;
    const char *const counter = variable_name(printer->names, printer->plan, statement->variable);
    const char *const first = print_expression(printer, statement->value);
    const char *const last =
        may_overflow ? print_bound(printer, statement->last) : print_test(printer, statement);
    if (pragma && !may_overflow)
        add_line(printer, "%s", pragma);
    if (may_overflow)
        add_line(printer, "%s",
                 print_list(arena, step == 1 ? "C2D_FOR_RANGE(" : "C2D_FOR_STEPS(",
                            (const char *[]){counter, first, last,
                                             step == 1 ? NULL : format(arena, "%lld", step), NULL},
                            ") {"));
    else
        add_line(printer, "for (" GROUP "int64_t %s = %s;" GAP "%s %s;" GAP "%s%s" END_GROUP ") {",
                 counter, first, counter, last, counter,
                 step == 1    ? "++"
                 : step == -1 ? "--"
                              : format(arena, " %c= %lld", step > 0 ? '+' : '-', llabs(step)));
}

static void print_loop(Printer *printer, const Statement *statement)
{
    print_loop_head(printer, statement,
                    asks_to_unroll(printer->plan, statement) ? "C2D_UNROLL" : NULL);
    print_nested(printer, statement, statement->body);
    add_line(printer, "}");
}

static void print_if(Printer *printer, const Statement *statement)
{
    for (const char *before = "";; before = "} else ") {
        const bool is_negated = !statement->body.count;
        const Block otherwise = is_negated ? (Block){0} : statement->otherwise;
        add_line(printer, "%sif (%s) {", before,
                 print_condition(printer, statement->value, is_negated));
        print_nested(printer, statement, is_negated ? statement->otherwise : statement->body);
        if (otherwise.count == 1 && otherwise.items[0]->kind == STATEMENT_IF) {
            statement = otherwise.items[0];
            continue;
        }
        if (otherwise.count)
            add_line(printer, "} else {");
        print_nested(printer, statement, otherwise);
        add_line(printer, "}");
        return;
    }
}

static void print_while(Printer *printer, const Statement *statement)
{
    add_line(printer, "while (%s) {", print_condition(printer, statement->value, false));
    print_nested(printer, statement, statement->body);
    add_line(printer, "}");
}

static void print_scope(Printer *printer, const Statement *statement)
{
    add_line(printer, "{");
    print_nested(printer, statement, statement->body);
    add_line(printer, "}");
    add_line(printer, "%s:;", variable_name(printer->names, printer->plan, statement->variable));
}

static void print_at(Printer *printer, const Statement *statement)
{
    print_element_test(printer, statement);
    printer->indent += INDENT;
    print_element_search(printer, statement);
    printer->indent -= INDENT;
    print_nested(printer, statement, statement->body);
    add_line(printer, "}");
}

static void print_assignment(Printer *printer, const Statement *statement)
{
    const Value *const value = statement->value;
    const char *const name = statement->variable->role == ROLE_BUFFER
                                 ? print_in_buffer(printer, statement->variable, statement->channel)
                                 : print_variable(printer, statement->variable);
    const bool adds = value->kind == VALUE_OPERATOR && value->op->id == OP_ADD &&
                      (value->is_plain || is_real(value->type)) &&
                      value->operands[0]->kind == VALUE_VARIABLE &&
                      value->operands[0]->variable == statement->variable;
    add_line(printer, "%s %s %s;", name, adds ? "+=" : "=",
             print_expression(printer, adds ? value->operands[1] : value));
}

static void print_declaration(Printer *printer, const Statement *statement)
{
    const Variable *const variable = statement->variable;
    if (printer->jam && has_room(printer->plan, variable))
        print_assignment(printer, statement);
    else if (is_kept_whole(printer->plan, statement))
        add_line(printer, "const int32_t %s = c2d_kept_whole(%s);",
                 variable_name(printer->names, printer->plan, variable),
                 print_expression(printer, statement->value));
    else
        add_line(printer, "%s%s %s = %s;", variable->role == ROLE_STATE ? "" : "const ",
                 variable->type->c_name, variable_name(printer->names, printer->plan, variable),
                 print_expression(printer, statement->value));
}

static void print_store(Printer *printer, const Statement *statement)
{
    const Target *const target = statement->target;
    const Array *const array = target->access->array;
    const char *const value = print_expression(printer, statement->value);
    const char *const channel = format(printer->arena, "%d", statement->channel);
    if (scatters(target)) {
        const Input *const view = find_input(printer->plan, INPUT_VIEW, array);
        const char *const row = print_expression(printer, target->indices[ROWS]);
        const char *const col = print_expression(printer, target->indices[COLS]);
        const char *const arguments[] = {input_name(printer->names, printer->plan, view),
                                         row,
                                         col,
                                         array->channels > 1 ? channel : value,
                                         array->channels > 1 ? value : NULL,
                                         NULL};
        add_line(printer, "%s%s", need_accessor(printer->accessors, array, WRITE_ANYWHERE),
                 print_list(printer->arena, "(", arguments, ");"));
    } else if (array->channels > 1) {
        add_line(printer, "%s[%s] = %s;", output_name(printer->names, array), channel, value);
    } else {
        add_line(printer, "*%s = %s;", output_name(printer->names, array), value);
    }
}

static void print_feed(Printer *printer, const Statement *feed)
{
    add_line(printer, "*%s = %s;", reduction_name(printer->names, feed->reduction, "_term"),
             print_expression(printer, feed->value));
}

void print_statement(Printer *printer, const Statement *statement)
{
    printer->subject = statement->kind <= STATEMENT_ASSIGN  ? statement->variable->name
                       : statement->kind == STATEMENT_STORE ? statement->target->access->array->name
                                                            : NULL;
    if (printer->plan->is_in_strands && statement->kind >= STATEMENT_FEED) {
        print_result_in_strand(printer, statement);
        return;
    }
    if (print_guarded_loop(printer, statement))
        return;
    switch (statement->kind) {
    case STATEMENT_LET:
        print_declaration(printer, statement);
        break;
    case STATEMENT_ASSIGN:
        print_assignment(printer, statement);
        break;
    case STATEMENT_IF:
        print_if(printer, statement);
        break;
    case STATEMENT_LOOP:
        (is_walk(statement) ? print_walk : print_loop)(printer, statement);
        break;
    case STATEMENT_WHILE:
        print_while(printer, statement);
        break;
    case STATEMENT_SCOPE:
        print_scope(printer, statement);
        break;
    case STATEMENT_BREAK:
    case STATEMENT_CONTINUE:
        add_line(printer, "%s;", statement->kind == STATEMENT_BREAK ? "break" : "continue");
        break;
    case STATEMENT_LEAVE:
        add_line(printer, "goto %s;",
                 variable_name(printer->names, printer->plan, statement->variable));
        break;
    case STATEMENT_FEED:
        (printer->plan->boxes  ? print_feed_in_walk
         : printer->plan->form ? print_feed_in_lane
                               : print_feed)(printer, statement);
        break;
    case STATEMENT_KEEP:
        add_line(printer, "*%s = %s;", keep_name(printer->names),
                 print_expression(printer, statement->value));
        break;
    case STATEMENT_CALL: /* which lower/ has inlined */
        break;
    case STATEMENT_AT:
        print_at(printer, statement);
        break;
    case STATEMENT_STORE:
        (printer->plan->stencil                      ? print_store_to_cell
         : statement->target->kind == TARGET_INDEXED ? print_indexed_store
                                                     : print_store)(printer, statement);
        break;
    }
}

void quote_source(Printer *printer, const Statement *statement, const Stmt **quoted)
{
    Arena *const arena = printer->arena;
    if (statement->source && statement->source != *quoted)
        add_line(printer, "/* %s */",
                 comment_text(arena, statement_text(arena, statement->source)));
    *quoted = statement->source ? statement->source : *quoted;
}

const char *print_body(Printer *printer)
{
    Arena *const arena = printer->arena;
    Text body = {.arena = arena};
    printer->statements = &body;
    print_block(printer, printer->plan->body, NULL);
    printer->statements = NULL;
    return arena_copy(arena, body.bytes, body.length - 1);
}
