#include "support/template_tree.h"

enum { DEEPEST_NESTING = 64, MOST_WORDS = 6 };

typedef struct Tag {
    char kind; /* the character after its first brace, or 0 at the end of the template */
    Span span;
    size_t indent;
    bool shares_line;
    const char *words[MOST_WORDS];
    int word_count;
} Tag;

typedef struct TemplateParser {
    Diagnostics *diagnostics;
    const char *source;
    size_t at;
    size_t line_start, scanned; /* the start of the line that holds `scanned` */
    int depth;
    Tag tag; /* the one that ended the last run of pieces */
} TemplateParser;

static bool fail(TemplateParser *parser, Span span, const char *message)
{
    if (!parser->diagnostics->error_count)
        report(parser->diagnostics, span, "%s", message);
    parser->tag.kind = 0;
    return false;
}

/* In `{{{x}}` and `{{<x>}}`, the first brace is text. */
static size_t find_tag(const char *source, size_t at)
{
    for (; source[at]; at++) {
        if (source[at] != '{')
            continue;
        const char next = source[at + 1];
        if (next == '%' || next == '#' ||
            (next == '{' && !(source[at + 2] && strchr("{%#<", source[at + 2]))))
            break;
    }
    return at;
}

static bool split_words(TemplateParser *parser, size_t at, size_t end)
{
    const char *const source = parser->source;
    Tag *const tag = &parser->tag;
    while (at < end) {
        if (is_blank(source[at])) {
            at++;
            continue;
        }
        if (tag->word_count == MOST_WORDS)
            return fail(parser, tag->span, "too many words in this tag");
        const bool is_quoted = source[at] == '"';
        Text word = {.arena = parser->diagnostics->arena};
        for (at += is_quoted; at < end && (is_quoted ? source[at] != '"' : !is_blank(source[at]));
             at++) {
            const bool is_newline = is_quoted && source[at] == '\\' && source[at + 1] == 'n';
            text_add_char(&word, (char)(is_newline ? '\n' : source[at]));
            at += is_newline;
        }
        if (is_quoted && at++ == end)
            return fail(parser, tag->span, "this tag has an unclosed quote");
        tag->words[tag->word_count++] = text_string(&word);
    }
    return true;
}

/* Reads the next tag, and returns the text before it. */
static const char *read_tag(TemplateParser *parser)
{
    const char *const source = parser->source;
    const size_t text_start = parser->at;
    const size_t start = find_tag(source, text_start);
    size_t text_end = start;
    for (; parser->scanned < start; parser->scanned++)
        if (source[parser->scanned] == '\n')
            parser->line_start = parser->scanned + 1;
    parser->tag = (Tag){.span = {(uint32_t)start, (uint32_t)start + 2},
                        .indent = strspn(source + parser->line_start, " ")};
    parser->at = start;
    if (source[start]) {
        const char kind = source[start + 1];
        const char *const close = strstr(source + start + 2, kind == '{'   ? "}}"
                                                             : kind == '%' ? "%}"
                                                                           : "#}");
        if (!close) {
            fail(parser, parser->tag.span, "this tag is never closed");
            return "";
        }
        parser->tag.kind = kind;
        parser->at = (size_t)(close - source) + 2;
        parser->tag.span.end = (uint32_t)parser->at;
        if (kind != '#')
            split_words(parser, start + 2, parser->at - 2);
        const bool ends_line = source[parser->at] == '\n' || !source[parser->at];
        parser->tag.shares_line = !ends_line || parser->line_start + parser->tag.indent != start;
        if (kind != '{' && !parser->tag.shares_line) {
            text_end = parser->line_start;
            parser->at += source[parser->at] == '\n';
        }
    }
    return arena_copy(parser->diagnostics->arena, source + text_start, text_end - text_start);
}

static bool tag_is(const Tag *tag, const char *word)
{
    return tag->kind == '%' && tag->word_count > 0 && equal(tag->words[0], word);
}

static Piece *new_piece(TemplateParser *parser, PieceKind kind, const char *text)
{
    Piece *const piece = NEW(parser->diagnostics->arena, Piece);
    *piece = (Piece){.kind = kind,
                     .span = parser->tag.span,
                     .text = text,
                     .indent = parser->tag.indent,
                     .shares_line = parser->tag.shares_line};
    return piece;
}

static Piece *parse_pieces(TemplateParser *parser);

static void expect_end(TemplateParser *parser, const Piece *opener)
{
    if (!tag_is(&parser->tag, "end"))
        fail(parser, opener->span, "this tag has no matching 'end'");
}

/* if = ("if" | "elif") ["not"] name pieces (if | "else" pieces "end" | "end") */
static Piece *parse_if(TemplateParser *parser)
{
    const Tag tag = parser->tag;
    const bool is_negated = tag.word_count == 3 && equal(tag.words[1], "not");
    Piece *const piece = new_piece(parser, PIECE_IF, tag.words[tag.word_count - 1]);
    if (tag.word_count != 2 && !is_negated) {
        fail(parser, tag.span, "expected 'if NAME' or 'if not NAME'");
        return piece;
    }
    piece->is_negated = is_negated;
    piece->body = parse_pieces(parser);
    if (tag_is(&parser->tag, "elif")) {
        parser->depth++;
        piece->otherwise = parse_if(parser);
        parser->depth--;
        return piece;
    }
    if (tag_is(&parser->tag, "else"))
        piece->otherwise = parse_pieces(parser);
    expect_end(parser, piece);
    return piece;
}

/* for = "for" variable "in" name ["separator" string] pieces "end" */
static Piece *parse_for(TemplateParser *parser)
{
    const Tag tag = parser->tag;
    const bool has_separator = tag.word_count == 6 && equal(tag.words[4], "separator");
    Piece *const piece = new_piece(parser, PIECE_FOR, tag.words[3]);
    if ((tag.word_count != 4 && !has_separator) || !equal(tag.words[2], "in")) {
        fail(parser, tag.span, "expected 'for NAME in LIST', with or without 'separator \"TEXT\"'");
        return piece;
    }
    piece->variable = tag.words[1];
    piece->separator = has_separator ? tag.words[5] : "";
    piece->body = parse_pieces(parser);
    expect_end(parser, piece);
    return piece;
}

static Piece *parse_tag(TemplateParser *parser)
{
    const Tag *const tag = &parser->tag;
    if (tag->kind == '{' && tag->word_count == 1)
        return new_piece(parser, PIECE_VALUE, tag->words[0]);
    if (tag_is(tag, "include") && tag->word_count == 2)
        return new_piece(parser, PIECE_INCLUDE, tag->words[1]);
    if (tag_is(tag, "if"))
        return parse_if(parser);
    if (tag_is(tag, "for"))
        return parse_for(parser);
    if (tag->kind != '#')
        fail(parser, tag->span, "unknown tag");
    return new_piece(parser, PIECE_TEXT, "");
}

/* Stops at "end", "else", "elif" or the end of the template. */
static Piece *parse_pieces(TemplateParser *parser)
{
    Piece *first = NULL;
    Piece **link = &first;
    if (++parser->depth > DEEPEST_NESTING)
        fail(parser, parser->tag.span, "tags are nested too deeply");
    while (!parser->diagnostics->error_count) {
        *link = new_piece(parser, PIECE_TEXT, read_tag(parser));
        link = &(*link)->next;
        const Tag *const tag = &parser->tag;
        if (!tag->kind || tag_is(tag, "end") || tag_is(tag, "else") || tag_is(tag, "elif"))
            break;
        *link = parse_tag(parser);
        link = &(*link)->next;
    }
    parser->depth--;
    return first;
}

Piece *parse_template(Diagnostics *diagnostics)
{
    TemplateParser parser = {.diagnostics = diagnostics, .source = diagnostics->source};
    Piece *const pieces = parse_pieces(&parser);
    if (parser.tag.kind)
        fail(&parser, parser.tag.span, "this tag closes nothing");
    return pieces;
}
