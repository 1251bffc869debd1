#ifndef READ_PARSER_H
#define READ_PARSER_H

#include "read/syntax.h"
#include "read/yaml_tree.h"
#include "support/map.h"

static inline bool has_too_many_terms(const Diagnostics *diagnostics)
{
    return diagnostics->parsed_terms > MOST_TERMS;
}

/* `declared` holds the spec's names, which settle whether `(half) - 1` is a cast. A statement
 * with an error is left out, except that a `let` or `var` stays without its value. */
Stmts parse_statements(Diagnostics *diagnostics, const Node *scalar, const Map *declared);

/* The same for a function with the parameters of `head`. A lone expression becomes a `return`. */
Stmts parse_function(Diagnostics *diagnostics, const Node *scalar, const Map *declared,
                     const Expr *head);

/* NULL after an error. */
const Expr *parse_lone_expression(Diagnostics *diagnostics, const Node *scalar,
                                  const Map *declared);

#endif
