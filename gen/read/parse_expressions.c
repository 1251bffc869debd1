/* Expressions, by recursive descent, with precedence climbing for the binary operators. */
#include "read/parsing.h"
#include "read/spec.h"

enum { DEEPEST_EXPRESSION = 256 };

Token advance(Parser *parser)
{
    const Token token = parser->token;
    if (token.kind == TOKEN_SYMBOL && strchr("([", *token.text))
        parser->brackets++;
    else if (token.kind == TOKEN_SYMBOL && strchr(")]", *token.text) && parser->brackets > 0)
        parser->brackets--;
    parser->previous = token.span;
    parser->token = next_token(&parser->lexer);
    return token;
}

bool accept(Parser *parser, const char *text)
{
    if (!is(parser, text) || is_on_new_line(parser))
        return false;
    advance(parser);
    return true;
}

Expr *expected(Parser *parser, const char *what)
{
    const Token *const token = &parser->token;
    if (token->kind == TOKEN_BAD)
        report_bad_token(parser->diagnostics, token);
    else if (token->kind == TOKEN_END || is_on_new_line(parser))
        report(parser->diagnostics, (Span){parser->previous.end, parser->previous.end},
               "expected %s, but the %s ends", what, token->kind == TOKEN_END ? "text" : "line");
    else
        report(parser->diagnostics, token->span, "expected %s, but found '%s'", what, token->text);
    if (is(parser, "="))
        advise(parser->diagnostics, "compare with '=='; a statement has only one assignment");
    else if (is(parser, ":") && equal(what, "']'"))
        advise(
            parser->diagnostics,
            "there are no slices; mask a region, as in all_sum(i < n ? a : 0), or pass a window");
    else if (is(parser, "if") || is(parser, "else"))
        advise(parser->diagnostics,
               "inside an expression, choose with c ? a : b, or where(c, a, b)");
    return NULL;
}

bool expect(Parser *parser, const char *text)
{
    return accept(parser, text) || expected(parser, format(parser->arena, "'%s'", text));
}

static Expr *too_deep(Parser *parser, Span span)
{
    report(parser->diagnostics, span, "this expression is deeper than the limit of %d",
           DEEPEST_EXPRESSION);
    advise(parser->diagnostics, "name parts of it with 'let'");
    return NULL;
}

void count_term(Parser *parser)
{
    Diagnostics *const diagnostics = parser->diagnostics;
    if (diagnostics->parsed_terms++ == MOST_TERMS) {
        report(diagnostics, parser->token.span, "the spec has more than the limit of %d terms",
               MOST_TERMS);
        advise(diagnostics,
               "an alias counts each time that it is used; split the spec, or write a loop");
    }
}

Expr *new_expr(Parser *parser, ExprKind kind, const Token *head)
{
    Expr *const expr = NEW(parser->arena, Expr);
    count_term(parser);
    *expr = (Expr){.kind = kind, .span = head->span, .head = head->span, .text = head->text};
    return expr;
}

/* Returns `expr` with one more operand, or NULL if either is. */
static Expr *with(Parser *parser, Expr *expr, Expr *operand)
{
    if (!expr || !operand)
        return NULL;
    PUSH(parser->arena, expr->operands, operand);
    if (operand->span.start < expr->span.start)
        expr->span.start = operand->span.start;
    expr->span.end = parser->previous.end;
    if (operand->height >= expr->height)
        expr->height = (short)(operand->height + 1);
    return expr->height > DEEPEST_EXPRESSION ? too_deep(parser, expr->head) : expr;
}

static Expr *closed_by(Parser *parser, Expr *expr, const char *bracket)
{
    if (!expr || !expect(parser, bracket))
        return NULL;
    expr->span.end = parser->previous.end;
    return expr;
}

static Expr *parse_unary(Parser *parser);

/* Counts the recursion that the tree's height does not yet show. */
static Expr *nested(Parser *parser, Expr *parse(Parser *))
{
    if (parser->depth == DEEPEST_EXPRESSION)
        return too_deep(parser, parser->previous);
    parser->depth++;
    Expr *const expr = parse(parser);
    parser->depth--;
    return expr;
}

/* For NumPy's and PyTorch's sum(a, axis=1). The parser is at the '='. */
static Expr *refuse_keyword(Parser *parser, const Expr *call, const Expr *keyword)
{
    report(parser->diagnostics, keyword->span, "a function takes no arguments by name");
    Lexer ahead = parser->lexer;
    const char *const prefix = equal(next_token(&ahead).text, "0") ? "col" : "row";
    const char *const fold = strchr(call->text, '_') ? strchr(call->text, '_') + 1 : call->text;
    if (!is_one_of(keyword->text, "axis dim"))
        advise(parser->diagnostics, "give them in order, and compare with '=='");
    else if (is_one_of(fold, "sum mean min max argmin argmax"))
        advise(parser->diagnostics, "a reduction has its axis in its name: write %s_%s(%s)", prefix,
               fold,
               call->operands.count > 1 ? expression_text(parser->arena, call->operands.items[0])
                                        : "x");
    else
        advise(parser->diagnostics,
               "a reduction has its axis in its name, as row_sum and col_max do");
    return NULL;
}

/* call = name "(" [expression ("," expression)*] ")" */
static Expr *parse_call(Parser *parser, const Token *name)
{
    Expr *call = new_expr(parser, EXPR_CALL, name);
    for (bool has_more = !is(parser, ")"); call && has_more;
         has_more = call && accept(parser, ",")) {
        Expr *const argument = nested(parser, parse_expression);
        call = with(parser, call, argument);
        if (call && argument->kind == EXPR_NAME && is(parser, "=") &&
            !map_get(parser->declared, argument->text) &&
            !map_get(&parser->locals, argument->text) && !is_one_of(argument->text, "i j"))
            return refuse_keyword(parser, call, argument);
        if (call && call->operands.count == 1 && call->operands.items[0]->kind == EXPR_NAME &&
            equal(name->text, "sum"))
            map_put(&parser->locals, call->operands.items[0]->text, call);
    }
    return closed_by(parser, call, ")");
}

/* primary = number | name | call | "(" expression ")" */
static Expr *parse_primary(Parser *parser)
{
    if (parser->token.kind == TOKEN_NUMBER) {
        const Token token = advance(parser);
        Expr *const expr = new_expr(parser, EXPR_NUMBER, &token);
        return read_number(parser->diagnostics, &token, &expr->number) ? expr : NULL;
    }
    if (parser->token.kind == TOKEN_NAME && !is(parser, "let") && !is(parser, "else") &&
        !find_operator(parser->token.text, false)) {
        const Token name = advance(parser);
        return accept(parser, "(") ? parse_call(parser, &name) : new_expr(parser, EXPR_NAME, &name);
    }
    if (!is(parser, "("))
        return expected(parser, "a value");
    const Token bracket = advance(parser);
    Expr *const expr = closed_by(parser, nested(parser, parse_expression), ")");
    if (expr) {
        expr->span.start = bracket.span.start;
        expr->is_parenthesised = true;
    }
    return expr;
}

/* index = "[" expression [("]" "[" | ",") expression] "]" */
static Expr *parse_index(Parser *parser, Expr *array)
{
    const Token head = {.text = array->text, .span = array->span};
    if (array->kind != EXPR_NAME) {
        Expr *const channel = with(parser, new_expr(parser, EXPR_CHANNEL, &head), array);
        return closed_by(parser, with(parser, channel, nested(parser, parse_expression)), "]");
    }
    Expr *expr = with(parser, new_expr(parser, EXPR_INDEX, &head), array);
    for (int count = 1;; count++) {
        expr = with(parser, expr, nested(parser, parse_expression));
        if (expr && count < MOST_INDICES && accept(parser, ","))
            continue;
        expr = expr ? closed_by(parser, expr, "]") : NULL;
        if (!expr || count == MOST_INDICES || !accept(parser, "["))
            return expr;
    }
}

/* postfix = primary (index | "." name)* */
Expr *parse_postfix(Parser *parser)
{
    Expr *expr = parse_primary(parser);
    while (expr) {
        if (accept(parser, "[")) {
            expr = parse_index(parser, expr);
        } else if (accept(parser, ".")) {
            if (parser->token.kind != TOKEN_NAME)
                return expected(parser, "rows, cols or a channel after '.'");
            const Token member = advance(parser);
            expr = with(parser, new_expr(parser, EXPR_MEMBER, &member), expr);
        } else {
            break;
        }
    }
    return expr;
}

/* Takes "(" type ")" if it is there, and gives the type's words as one token. */
static bool accept_cast(Parser *parser, Token *type)
{
    enum { MOST_WORDS = 4 };
    if (!is(parser, "("))
        return false;
    Lexer ahead = parser->lexer;
    Text spelling = {.arena = parser->arena};
    Token token = next_token(&ahead);
    *type = token;
    int words = 0;
    for (; token.kind == TOKEN_NAME && words < MOST_WORDS; token = next_token(&ahead), words++) {
        text_add_item(&spelling, " ", token.text);
        type->span.end = token.span.end;
    }
    type->text = text_string(&spelling);
    int channels = 0;
    const Symbol *const symbol = map_get(parser->declared, type->text);
    const bool is_own_type = symbol && symbol->type_name;
    if (!words || !equal(token.text, ")") ||
        !(is_own_type || find_type(type->text, &channels) || is_ambiguous_type(type->text)))
        return false;
    const Token next = next_token(&ahead);
    const bool is_hidden = (symbol && !is_own_type) || map_get(&parser->locals, type->text);
    const bool must_be_operand =
        !next.follows_newline && !next.follows_fold && !find_operator(next.text, false) &&
        (next.kind == TOKEN_NAME || next.kind == TOKEN_NUMBER || is_one_of(next.text, "( ~ !"));
    if (is_hidden && !must_be_operand)
        return false;
    for (int k = 0; k < words + 2; k++)
        advance(parser);
    return true;
}

/* unary = ("-" | "+" | "~" | "!" | "not" | "(" type ")") unary | postfix */
static Expr *parse_unary(Parser *parser)
{
    const uint32_t start = parser->token.span.start;
    const Operator *const op = find_operator(parser->token.text, true);
    Token head;
    if (op)
        head = advance(parser);
    else if (!accept_cast(parser, &head))
        return parse_postfix(parser);
    Expr *const expr = new_expr(parser, op ? EXPR_UNARY : EXPR_CALL, &head);
    expr->op = op;
    expr->span.start = start;
    return with(parser, expr, nested(parser, parse_unary));
}

/* binary = unary (operator unary)* */
static Expr *parse_binary(Parser *parser, Precedence least)
{
    Expr *left = parse_unary(parser);
    while (left) {
        const Operator *const op = find_operator(parser->token.text, false);
        if (!op || op->precedence < least)
            break;
        const Token head = advance(parser);
        Expr *const expr = with(parser, new_expr(parser, EXPR_BINARY, &head), left);
        if (!expr)
            return NULL;
        expr->op = op;
        left = with(parser, expr, parse_binary(parser, op->precedence + 1));
    }
    return left;
}

/* expression = binary ["?" expression ":" expression] */
Expr *parse_expression(Parser *parser)
{
    Expr *const condition = parse_binary(parser, PRECEDENCE_OR);
    const Token head = parser->token;
    if (!condition || !is(parser, "?"))
        return condition;
    advance(parser);
    Expr *expr = with(parser, new_expr(parser, EXPR_CONDITION, &head), condition);
    expr = expr ? with(parser, expr, nested(parser, parse_expression)) : NULL;
    parser->token.follows_newline &= !is(parser, ":"); /* it cannot start a statement */
    return expr && expect(parser, ":") ? with(parser, expr, nested(parser, parse_expression))
                                       : NULL;
}

Parser start_parser(Diagnostics *diagnostics, const Node *scalar, const Map *declared)
{
    Parser parser = {.diagnostics = diagnostics,
                     .arena = diagnostics->arena,
                     .lexer = start_lexer(diagnostics, scalar),
                     .declared = declared,
                     .locals = {.arena = diagnostics->arena}};
    parser.token = next_token(&parser.lexer);
    parser.previous = (Span){parser.token.span.start, parser.token.span.start};
    return parser;
}

const Expr *parse_lone_expression(Diagnostics *diagnostics, const Node *scalar, const Map *declared)
{
    Parser parser = start_parser(diagnostics, scalar, declared);
    parser.token.follows_newline = false;
    const Expr *const expr = parse_expression(&parser);
    return !expr || parser.token.kind == TOKEN_END ? expr
                                                   : expected(&parser, "an operator or the end");
}
