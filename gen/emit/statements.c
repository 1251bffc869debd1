#include "emit/statements.h"

#include "emit/comments.h"

enum { INDENT = 4 };

static void print_block(Printer *printer, Block block);

static void print_nested(Printer *printer, Block block)
{
    printer->indent += INDENT;
    print_block(printer, block);
    printer->indent -= INDENT;
}

static void print_loop(Printer *printer, const Statement *statement)
{
    const Loop *const loop = statement->variable->loop;
    const char *const counter = variable_name(printer->names, statement->variable);
    const char *const first = print_expression(printer, statement->value);
    const char *const last = print_bound(printer, statement->last);
    if (loop->is_unrolled)
        add_line(printer, "C2D_UNROLL");
    if (loop->range.high < INT64_MAX)
        add_line(printer,
                 "for (" GROUP "int64_t %s = %s;" GAP "%s <= %s;" GAP "%s++" END_GROUP ") {",
                 counter, first, counter, last, counter);
    else
        add_line(printer, "%s",
                 print_list(printer->arena, "C2D_FOR_RANGE(",
                            (const char *[]){counter, first, last, NULL}, ") {"));
    print_nested(printer, statement->body);
    add_line(printer, "}");
}

static void print_if(Printer *printer, const Statement *statement)
{
    add_line(printer, "if (%s) {", print_expression(printer, statement->value));
    print_nested(printer, statement->body);
    if (statement->otherwise.count)
        add_line(printer, "} else {");
    print_nested(printer, statement->otherwise);
    add_line(printer, "}");
}

static void print_assignment(Printer *printer, const Statement *statement)
{
    const Value *const value = statement->value;
    const char *const name = variable_name(printer->names, statement->variable);
    const bool adds = value->kind == VALUE_OPERATOR && value->op->id == OP_ADD && value->is_plain &&
                      value->operands[0]->kind == VALUE_VARIABLE &&
                      value->operands[0]->variable == statement->variable;
    add_line(printer, "%s %s %s;", name, adds ? "+=" : "=",
             print_expression(printer, adds ? value->operands[1] : value));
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

static void print_statement(Printer *printer, const Statement *statement)
{
    switch (statement->kind) {
    case STATEMENT_LET:
        add_line(printer, "%s%s %s = %s;", statement->variable->role == ROLE_STATE ? "" : "const ",
                 statement->variable->type->c_name,
                 variable_name(printer->names, statement->variable),
                 print_expression(printer, statement->value));
        break;
    case STATEMENT_ASSIGN:
        print_assignment(printer, statement);
        break;
    case STATEMENT_IF:
        print_if(printer, statement);
        break;
    case STATEMENT_LOOP:
        print_loop(printer, statement);
        break;
    case STATEMENT_FEED:
        add_line(printer, "*%s = %s;",
                 reduction_name(printer->names, statement->reduction, "_term"),
                 print_expression(printer, statement->value));
        break;
    case STATEMENT_STORE:
        print_store(printer, statement);
        break;
    }
}

static void print_block(Printer *printer, Block block)
{
    FOR_EACH (Statement, statement, block)
        print_statement(printer, statement);
}

const char *print_body(Printer *printer)
{
    Arena *const arena = printer->arena;
    Text body = {.arena = arena};
    printer->statements = &body;
    const Stmt *quoted = NULL;
    FOR_EACH (Statement, statement, printer->plan->body) {
        if (statement->source && statement->source != quoted)
            add_line(printer, "/* %s */",
                     comment_text(arena, statement_text(arena, statement->source)));
        quoted = statement->source;
        print_statement(printer, statement);
    }
    printer->statements = NULL;
    return arena_copy(arena, body.bytes, body.length - 1);
}
