/* YAML as a tree with source spans. Aliases share their anchor's node. */
#ifndef READ_YAML_TREE_H
#define READ_YAML_TREE_H

#include "support/diagnostics.h"

typedef enum NodeKind { NODE_SCALAR, NODE_SEQUENCE, NODE_MAPPING } NodeKind;

typedef struct Node {
    NodeKind kind;
    Span span;
    char style; /* a scalar's quote, '|' or '>', or 0 if plain; '{' for a collection in brackets */
    bool has_anchor;
    const char *text;           /* of a scalar */
    LIST(struct Node) children; /* of a mapping: each key, which is a scalar, and then its value */
    uint32_t nodes, bytes;      /* within it, with aliases expanded */
    int height;
} Node;

/* Parses diagnostics->source. NULL after an error. */
const Node *parse_yaml(Diagnostics *diagnostics);

/* Whether nothing, `~` or `null` was written. */
bool is_null_node(const Node *node);

/* For each byte of a scalar's text and for its end, the offset in the source that it came from. */
const uint32_t *map_scalar(Diagnostics *diagnostics, const Node *scalar);

/* Explains one of libyaml's errors in a user's terms. */
void report_yaml_error(Diagnostics *diagnostics, const char *problem, uint32_t offset,
                       const char *context, uint32_t context_offset);

#define BLOCK_ADVICE                                                                               \
    "put the statements in a | block, where YAML leaves them alone:\n"                             \
    "    my_op: |\n"                                                                               \
    "      c = a > 0 ? a : min(a, b)"

#endif
