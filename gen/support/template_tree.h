/* A parsed template, as template_parse.c hands it to template.c. */
#ifndef SUPPORT_TEMPLATE_TREE_H
#define SUPPORT_TEMPLATE_TREE_H

#include "support/diagnostics.h"

typedef enum PieceKind { PIECE_TEXT, PIECE_VALUE, PIECE_IF, PIECE_FOR, PIECE_INCLUDE } PieceKind;

typedef struct Piece {
    PieceKind kind;
    Span span;
    const char *text; /* the text itself, a dotted name, or a template's name */
    const char *variable, *separator;
    size_t indent; /* of the tag's line */
    bool is_negated;
    bool shares_line; /* with other text */
    struct Piece *body, *otherwise, *next;
} Piece;

/* Parses diagnostics->source. */
Piece *parse_template(Diagnostics *diagnostics);

#endif
