/* Statements. After an error, parsing resumes at the next one. */
#include "read/parsing.h"
#include "read/types.h"

enum { DEEPEST_STATEMENT = 100 };

static Token token_after(const Parser *parser)
{
    Lexer ahead = parser->lexer;
    return next_token(&ahead);
}

static bool is_statement_end(const Parser *parser)
{
    return parser->token.kind == TOKEN_END || is(parser, ";") || is(parser, "}") ||
           is_on_new_line(parser) || (parser->token.follows_fold && parser->brackets == 0);
}

static bool expect_end(Parser *parser, const char *what)
{
    if (is_statement_end(parser) || (parser->nesting > 0 && is(parser, "else")))
        return true;
    expected(parser, what);
    if (is(parser, ","))
        advise(parser->diagnostics, "separate statements with ';' or a new line");
    return false;
}

/* ---- Assignments ---- */

static bool parse_assignment_sign(Parser *parser, Stmt *statement)
{
    const char *const text = parser->token.text;
    const size_t length = strlen(text);
    statement->op_span = parser->token.span;
    if (parser->token.kind == TOKEN_SYMBOL && length > 1 && text[length - 1] == '=' &&
        !find_operator(text, false) && statement->kind == STMT_STORE)
        statement->op = find_operator(arena_copy(parser->arena, text, length - 1), false);
    if (statement->kind == STMT_STORE && (is(parser, "min") || is(parser, "max")) &&
        equal(token_after(parser).text, "="))
        statement->extreme = advance(parser).text;
    if (accept(parser, statement->op ? text : "="))
        return true;
    const Expr *const target = statement->target;
    const bool declares =
        target->kind == EXPR_NAME && parser->token.kind == TOKEN_NAME &&
        (find_type(target->text, &(int){0}) || is_one_of(target->text, "auto const"));
    expected(parser, "'='");
    if (declares)
        advise(parser->diagnostics,
               "a local has no declared type: write 'let %s = ...', or 'var' for one that changes",
               parser->token.text);
    else if (statement->kind == STMT_VAR)
        advise(parser->diagnostics,
               "a var takes its type from its first value, as in 'var %s = 0.0'", target->text);
    else if (is_one_of(target->text, "elif elseif"))
        advise(parser->diagnostics, "write 'else if'");
    else if (parser->token.kind != TOKEN_BAD)
        advise(parser->diagnostics, "a statement stores to an array, as in 'c = a + b', or names a "
                                    "value, as in 'let t = a + b'");
    return false;
}

/* Takes "++" or "--" as `+= 1` or `-= 1`. */
static bool accept_step(Parser *parser, Stmt *statement)
{
    const Token token = parser->token;
    if (!accept(parser, "++") && !accept(parser, "--"))
        return false;
    Expr *const one = new_expr(parser, EXPR_NUMBER, &(Token){.text = "1", .span = token.span});
    one->number.integer = 1;
    statement->op = find_operator(token.text + 1, false);
    statement->op_span = token.span;
    statement->value = one;
    return true;
}

/* assignment = postfix (sign expression | "++" | "--") | ("++" | "--") postfix */
static bool parse_assignment(Parser *parser, Stmt *statement)
{
    const bool has_stepped = accept_step(parser, statement);
    if (parser->token.kind != TOKEN_NAME)
        return expected(parser, has_stepped ? "a name" : "a statement");
    statement->target = parse_postfix(parser);
    if (statement->target && statement->target->kind == EXPR_CALL && is_statement_end(parser)) {
        report(parser->diagnostics, statement->target->span, "this value is stored nowhere");
        advise(parser->diagnostics, "store it, as in 'c = f(a)'. An op's arguments go by name, as "
                                    "in 'step(rate = 0.1)'");
        return false;
    }
    if (!statement->target || has_stepped || accept_step(parser, statement))
        return statement->target != NULL;
    statement->value = parse_assignment_sign(parser, statement) ? parse_expression(parser) : NULL;
    return statement->value != NULL;
}

/* declaration = name ["[" expression "]"] "=" expression */
static bool parse_declaration(Parser *parser, Stmt *statement)
{
    if (parser->token.kind != TOKEN_NAME)
        return expected(parser, "a name");
    const Token name = advance(parser);
    statement->target = new_expr(parser, EXPR_NAME, &name);
    map_put(&parser->locals, name.text, statement);
    if (statement->kind == STMT_VAR && accept(parser, "[")) {
        statement->step = parse_expression(parser);
        if (!statement->step || !expect(parser, "]"))
            return false;
    }
    statement->value = parse_assignment_sign(parser, statement) ? parse_expression(parser) : NULL;
    return statement->value != NULL;
}

/* call = name "(" [name "=" expression ("," name "=" expression)*] ")" */
static bool parse_call_of_op(Parser *parser, Stmt *call)
{
    const Token op = advance(parser);
    call->target = new_expr(parser, EXPR_NAME, &op);
    advance(parser);
    for (bool has_more = !is(parser, ")"); has_more; has_more = accept(parser, ",")) {
        if (parser->token.kind != TOKEN_NAME || !equal(token_after(parser).text, "=")) {
            report(parser->diagnostics, parser->token.span, "an op's arguments go by name");
            advise(parser->diagnostics, "write it like this: %s(u = coarse, rate = 0.1)", op.text);
            return false;
        }
        const Token name = advance(parser);
        Stmt *const argument = NEW(parser->arena, Stmt);
        *argument = (Stmt){STMT_STORE, name.span, .target = new_expr(parser, EXPR_NAME, &name)};
        advance(parser);
        argument->value = parse_expression(parser);
        if (!argument->value)
            return false;
        PUSH(parser->arena, call->arguments, argument);
    }
    return expect(parser, ")") && expect_end(parser, "the end of the statement");
}

/* ---- Statements with bodies ---- */

static void parse_into(Parser *parser, Stmts *statements);

/* Up to the end of the text, or of the braces that are open. */
static void parse_sequence(Parser *parser, Stmts *statements)
{
    while (parser->token.kind != TOKEN_END && !(parser->nesting > 0 && is(parser, "}")) &&
           !has_too_many_terms(parser->diagnostics)) {
        if (is(parser, ";"))
            advance(parser);
        else
            parse_into(parser, statements);
    }
}

/* body = "{" statement* "}" | statement */
static bool parse_body(Parser *parser, Stmts *body)
{
    if (parser->nesting == DEEPEST_STATEMENT) {
        report(parser->diagnostics, parser->token.span,
               "these statements nest deeper than the limit of %d", DEEPEST_STATEMENT);
        advise(parser->diagnostics,
               "each 'else if' counts as a level; a table may do in their place");
        return false;
    }
    const Token opening = parser->token;
    const bool has_braces = is(parser, "{");
    parser->nesting++;
    if (has_braces) {
        advance(parser);
        parse_sequence(parser, body);
    } else {
        parse_into(parser, body);
    }
    parser->nesting--;
    if (has_braces && !is(parser, "}"))
        report(parser->diagnostics, opening.span, "this '{' is never closed");
    else if (has_braces)
        advance(parser);
    return true;
}

static bool expect_bracket(Parser *parser, const char *example)
{
    if (expect(parser, "("))
        return true;
    advise(parser->diagnostics, "the form is C's: %s", example);
    return false;
}

/* conditional = "(" expression ")" body */
static bool parse_conditional(Parser *parser, Stmt *statement, const char *example)
{
    statement->value = expect_bracket(parser, example) ? parse_expression(parser) : NULL;
    return statement->value && expect(parser, ")") && parse_body(parser, &statement->body);
}

/* if = "if" conditional [[";"] "else" body] */
static bool parse_if(Parser *parser, Stmt *statement)
{
    if (!parse_conditional(parser, statement, "if (a > 0) { ... } else { ... }"))
        return false;
    if (is(parser, ";") && equal(token_after(parser).text, "else"))
        advance(parser);
    if (!is(parser, "else"))
        return true;
    advance(parser);
    return parse_body(parser, &statement->otherwise);
}

/* repeat = "repeat" "(" [name ","] expression ")" body */
static bool parse_repeat(Parser *parser, Stmt *statement)
{
    advance(parser);
    advance(parser);
    if (parser->token.kind == TOKEN_NAME && equal(token_after(parser).text, ",")) {
        const Token counter = advance(parser);
        statement->target = new_expr(parser, EXPR_NAME, &counter);
        map_put(&parser->locals, counter.text, statement);
        advance(parser);
    }
    statement->value = parse_expression(parser);
    return statement->value && expect(parser, ")") && parse_body(parser, &statement->body);
}

static bool is_name(const Expr *expr, const char *name)
{
    return expr->kind == EXPR_NAME && equal(expr->text, name);
}

static bool check_loop_head(Parser *parser, const Stmt *loop, const Stmt *step)
{
    const char *const counter = loop->target->text;
    const Expr *const test = loop->test;
    if (test->kind != EXPR_BINARY || test->op->class != ORDERING ||
        !is_name(test->operands.items[0], counter)) {
        report(parser->diagnostics, test->span, "a 'for' compares its counter with a bound");
        advise(parser->diagnostics,
               "write '%s < n', or use <=, > or >=; to stop for another reason, use 'break'",
               counter);
        return false;
    }
    const bool goes_up = *test->op->symbol == '<';
    if (is_name(step->target, counter) && step->op == &operators[goes_up ? OP_ADD : OP_SUB])
        return true;
    report(parser->diagnostics, (Span){step->target->span.start, step->value->span.end},
           "this does not step '%s' %s to its bound", counter, goes_up ? "up" : "down");
    advise(parser->diagnostics, "write '%s%s' or '%s %c= 2'; for other steps, use 'while'", counter,
           goes_up ? "++" : "--", counter, goes_up ? '+' : '-');
    return false;
}

/* for = "for" "(" ["int" | "var"] declaration ";" expression ";" assignment ")" body */
static bool parse_for(Parser *parser, Stmt *loop)
{
    if (!expect_bracket(parser, "for (k = 0; k < n; k++) { ... }"))
        return false;
    if (is_one_of(parser->token.text, "int var let int64 int64_t") &&
        token_after(parser).kind == TOKEN_NAME)
        advance(parser);
    if (!parse_declaration(parser, loop) || !expect(parser, ";"))
        return false;
    loop->test = parse_expression(parser);
    Stmt step = {.kind = STMT_STORE};
    if (!loop->test || !expect(parser, ";") || !parse_assignment(parser, &step) ||
        !expect(parser, ")") || !check_loop_head(parser, loop, &step))
        return false;
    loop->op = step.op;
    loop->step = step.value;
    return parse_body(parser, &loop->body);
}

/* ---- Any statement ---- */

/* An op may be called `repeat`, so its arguments tell the two apart. */
static StmtKind kind_of_named(const Parser *parser)
{
    Lexer ahead = parser->lexer;
    const Token bracket = next_token(&ahead);
    if (parser->token.kind != TOKEN_NAME || !equal(bracket.text, "(") || bracket.follows_newline)
        return STMT_STORE;
    const Token first = next_token(&ahead);
    if (equal(first.text, ")") || (first.kind == TOKEN_NAME && equal(next_token(&ahead).text, "=")))
        return STMT_CALL;
    return is(parser, "repeat") ? STMT_REPEAT : STMT_STORE;
}

/* Takes the word that says which it is, if it has one. */
static StmtKind parse_kind(Parser *parser)
{
    static const char *const words[] = {[STMT_LET] = "let",     [STMT_RETURN] = "return",
                                        [STMT_BREAK] = "break", [STMT_CONTINUE] = "continue",
                                        [STMT_IF] = "if",       [STMT_WHILE] = "while",
                                        [STMT_FOR] = "for"};
    for (int kind = 0; kind < COUNT_OF(words); kind++)
        if (words[kind] && accept(parser, words[kind]))
            return (StmtKind)kind;
    /* An array may be called `var`. */
    if (is(parser, "var") && token_after(parser).kind == TOKEN_NAME && accept(parser, "var"))
        return STMT_VAR;
    return is(parser, "{") ? STMT_BLOCK : kind_of_named(parser);
}

static bool parse_statement(Parser *parser, Stmt *statement)
{
    parser->token.follows_newline = false;
    statement->span = parser->token.span;
    statement->kind = parse_kind(parser);
    bool is_whole = false;
    switch (statement->kind) {
    case STMT_BLOCK:
        return parse_body(parser, &statement->body);
    case STMT_IF:
        return parse_if(parser, statement);
    case STMT_WHILE:
        return parse_conditional(parser, statement, "while (n < 10) { ... }");
    case STMT_FOR:
        return parse_for(parser, statement);
    case STMT_REPEAT:
        return parse_repeat(parser, statement);
    case STMT_CALL:
        return parse_call_of_op(parser, statement);
    case STMT_BREAK:
    case STMT_CONTINUE:
        return expect_end(parser, "the end of the statement");
    case STMT_RETURN:
        statement->value =
            is_on_new_line(parser) ? expected(parser, "a value") : parse_expression(parser);
        is_whole = statement->value != NULL;
        break;
    case STMT_STORE:
        if (is(parser, "else"))
            report(parser->diagnostics, statement->span, "this 'else' has no 'if'");
        else
            is_whole = parse_assignment(parser, statement);
        break;
    default:
        is_whole = parse_declaration(parser, statement);
    }
    if (is_whole && expect_end(parser, "an operator or the end of the statement"))
        return true;
    statement->value = NULL;
    return false;
}

/* Passes over the rest of a statement that has an error, and over its bodies. */
static void skip_statement(Parser *parser, const Stmt *statement)
{
    for (int braces = 0; parser->token.kind != TOKEN_END; advance(parser)) {
        const bool goes_on =
            statement->kind >= STMT_IF &&
            (is(parser, "{") || is(parser, "else") || (is(parser, ";") && parser->brackets > 0));
        if (braces == 0 && is_statement_end(parser) && !goes_on)
            break;
        braces += is(parser, "{") - is(parser, "}");
    }
    parser->brackets = 0;
}

static void parse_into(Parser *parser, Stmts *statements)
{
    const size_t start = parser->lexer.at;
    Stmt *const statement = NEW(parser->arena, Stmt);
    count_term(parser);
    const bool is_whole = parse_statement(parser, statement);
    const bool declares = statement->kind == STMT_LET || statement->kind == STMT_VAR;
    if (is_whole || (declares && statement->target))
        PUSH(parser->arena, *statements, statement);
    if (is_whole)
        return;
    if (parser->lexer.at == start && !is(parser, "{") && !(parser->nesting > 0 && is(parser, "}")))
        advance(parser);
    skip_statement(parser, statement);
}

Stmts parse_statements(Diagnostics *diagnostics, const Node *scalar, const Map *declared)
{
    Parser parser = start_parser(diagnostics, scalar, declared);
    Stmts statements = {0};
    const int earlier_errors = diagnostics->error_count;
    parse_sequence(&parser, &statements);
    if (scalar->has_anchor && !statements.count && diagnostics->error_count > earlier_errors)
        advise(diagnostics, "YAML takes a leading '&' as an anchor, and drops it; " BLOCK_ADVICE);
    return statements;
}

static bool has_statements(const Parser *parser)
{
    Lexer ahead = parser->lexer;
    for (Token token = parser->token; token.kind != TOKEN_END; token = next_token(&ahead))
        if (equal(token.text, "return") || equal(token.text, "="))
            return true;
    return false;
}

Stmts parse_function(Diagnostics *diagnostics, const Node *scalar, const Map *declared,
                     const Expr *head)
{
    Parser parser = start_parser(diagnostics, scalar, declared);
    FOR_EACH (Expr, parameter, head->operands)
        map_put(&parser.locals, parameter->text, parameter);
    Stmts statements = {0};
    if (has_statements(&parser)) {
        parse_sequence(&parser, &statements);
        return statements;
    }
    parser.token.follows_newline = false;
    Stmt *const statement = NEW(parser.arena, Stmt);
    *statement = (Stmt){STMT_RETURN, .span = parser.token.span};
    statement->value = parse_expression(&parser);
    accept(&parser, ";");
    if (statement->value && parser.token.kind != TOKEN_END)
        report(diagnostics, parser.token.span, "expected an operator or the end, but found '%s'",
               parser.token.text);
    PUSH(parser.arena, statements, statement);
    return statements;
}
