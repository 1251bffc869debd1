/* Builds the tree from libyaml's events, so that each limit stops the parse as it is passed. */
#include "read/yaml_tree.h"

#include "read/encoding.h"
#include "read/yaml_input.h"
#include "support/map.h"

enum { MOST_NODES = 1000000, MOST_EXPANDED_BYTES = 4 * LARGEST_SPEC_BYTES };

typedef struct Builder {
    Diagnostics *diagnostics;
    Map anchors;
    Node *open[DEEPEST_NESTING];
    int depth;
    Node *root;
    uint32_t nodes, bytes;
    YamlCursor cursor;
} Builder;

static bool too_deep(Builder *builder, Span span)
{
    report(builder->diagnostics, span, "the YAML is nested deeper than the limit of %d",
           DEEPEST_NESTING);
    return false;
}

static bool count(Builder *builder, const Node *node, Span span)
{
    builder->nodes += node->nodes;
    builder->bytes += node->bytes;
    if (builder->nodes > MOST_NODES)
        report(builder->diagnostics, span,
               "the YAML has more than the limit of 1,000,000 nodes, counting what aliases repeat");
    else if (builder->bytes > MOST_EXPANDED_BYTES)
        report(builder->diagnostics, span, "aliases repeat more than the limit of 16 MiB of text");
    else
        return builder->depth + node->height <= DEEPEST_NESTING || too_deep(builder, span);
    return false;
}

/* Between braces, YAML takes anything after a comma as a key, with or without a colon. */
static void check_has_colon(Builder *builder, const Node *key, const Node *value)
{
    Diagnostics *const diagnostics = builder->diagnostics;
    const char *const after = diagnostics->source + key->span.end;
    if (value->span.end > value->span.start || after[strspn(after, " \t\n")] == ':')
        return;
    const char *const colon = strchr(key->text, ':');
    report(diagnostics, key->span, "YAML reads '%s' as a key without a value", key->text);
    if (colon)
        advise(diagnostics, "put a space after the colon: '%.*s: %s'", (int)(colon - key->text),
               key->text, colon + 1);
    else if (is_digit(key->text[0]) && !strchr(key->text, ')'))
        advise(diagnostics,
               "a comma ends a value between { }: write a number without one, as in 1024");
    else
        advise(diagnostics,
               "a comma ends a value between { }: put the value in quotes, or use a | block");
}

static bool attach(Builder *builder, Node *node, Span span)
{
    if (builder->depth == 0) {
        builder->root = node;
        return true;
    }
    Node *const parent = builder->open[builder->depth - 1];
    if (parent->kind == NODE_MAPPING && parent->children.count % 2 == 0) {
        if (node->kind != NODE_SCALAR) {
            report(builder->diagnostics, span, "a key must be a name, not a list or mapping");
            return false;
        }
        if (!strchr(node->text, '=') && report_lookalike(builder->diagnostics, node->span))
            return false;
    } else if (parent->kind == NODE_MAPPING && parent->style) {
        check_has_colon(builder, parent->children.items[parent->children.count - 1], node);
    }
    PUSH(builder->diagnostics->arena, parent->children, node);
    parent->nodes += node->nodes;
    parent->bytes += node->bytes;
    if (node->height >= parent->height)
        parent->height = node->height + 1;
    return true;
}

/* Some YAML writers put a lone '!' before what they quote, and it then means nothing. Before a
 * value without quotes, it is more likely meant as `not`. */
static Node *start_node(Builder *builder, NodeKind kind, Span span, const yaml_char_t *anchor,
                        const yaml_char_t *tag, bool may_be_negated)
{
    Diagnostics *const diagnostics = builder->diagnostics;
    if (tag && !starts_with((const char *)tag, "tag:yaml.org,2002:") &&
        (may_be_negated || !equal((const char *)tag, "!"))) {
        report(diagnostics, (Span){span.start, span.start + 1},
               "YAML takes a leading '!' as a tag, and drops it");
        advise(diagnostics, "write 'not' for '!', or " BLOCK_ADVICE);
    }
    Node *const node = NEW(diagnostics->arena, Node);
    *node = (Node){.kind = kind,
                   .span = span,
                   .has_anchor = anchor != NULL,
                   .nodes = 1,
                   .height = kind != NODE_SCALAR};
    if (anchor)
        map_put(&builder->anchors, format(diagnostics->arena, "%s", (const char *)anchor), node);
    return node;
}

static bool add_scalar(Builder *builder, const yaml_event_t *event, Span span)
{
    static const char styles[] = {[YAML_SINGLE_QUOTED_SCALAR_STYLE] = '\'',
                                  [YAML_DOUBLE_QUOTED_SCALAR_STYLE] = '"',
                                  [YAML_LITERAL_SCALAR_STYLE] = '|',
                                  [YAML_FOLDED_SCALAR_STYLE] = '>'};
    const Node *const parent = builder->depth ? builder->open[builder->depth - 1] : NULL;
    const bool is_key = parent && parent->kind == NODE_MAPPING && parent->children.count % 2 == 0;
    Node *const node =
        start_node(builder, NODE_SCALAR, span, event->data.scalar.anchor, event->data.scalar.tag,
                   !is_key && event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE);
    node->style = styles[event->data.scalar.style];
    node->text = arena_copy(builder->diagnostics->arena, (const char *)event->data.scalar.value,
                            event->data.scalar.length);
    node->bytes = (uint32_t)event->data.scalar.length;
    if (strlen(node->text) != node->bytes) {
        report(builder->diagnostics, span, "this text holds a NUL character");
        advise(builder->diagnostics, "remove the \\0 escape, or use single quotes");
    }
    return count(builder, node, span) && attach(builder, node, span);
}

static bool add_alias(Builder *builder, const char *name, Span span)
{
    Node *const node = map_get(&builder->anchors, name);
    if (!node) {
        report(builder->diagnostics, span, "the alias '*%s' has no anchor '&%s' before it", name,
               name);
        return false;
    }
    for (int level = 0; level < builder->depth; level++) {
        if (builder->open[level] == node) {
            report(builder->diagnostics, span,
                   "the alias '*%s' is inside its own anchor, which makes a cycle", name);
            return false;
        }
    }
    return count(builder, node, span) && attach(builder, node, span);
}

static bool open_collection(Builder *builder, Node *node, bool is_flow)
{
    node->style = is_flow ? '{' : 0;
    if (!count(builder, node, node->span))
        return false;
    builder->open[builder->depth++] = node;
    return true;
}

static bool close_collection(Builder *builder, Span end)
{
    Node *const node = builder->open[--builder->depth];
    if (node->style)
        node->span.end = end.end;
    else if (node->children.count)
        node->span.end = node->children.items[0]->span.end;
    return attach(builder, node, node->span);
}

static bool take_event(Builder *builder, const yaml_event_t *event)
{
    const uint32_t start = offset_of(&builder->cursor, event->start_mark);
    const Span span = {start, offset_of(&builder->cursor, event->end_mark)};
    /* An empty second document, as a closing `---` gives, loses nothing. */
    if (builder->root && event->type >= YAML_ALIAS_EVENT) {
        if (event->type == YAML_SCALAR_EVENT && span.start == span.end)
            return true;
        report(builder->diagnostics, span, "a second YAML document starts here");
        advise(
            builder->diagnostics,
            "a file holds one spec: remove the '---' above, or move the rest to a file of its own");
        return false;
    }
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return add_scalar(builder, event, span);
    case YAML_ALIAS_EVENT:
        return add_alias(builder, (const char *)event->data.alias.anchor, span);
    case YAML_SEQUENCE_START_EVENT:
        return open_collection(builder,
                               start_node(builder, NODE_SEQUENCE, span,
                                          event->data.sequence_start.anchor,
                                          event->data.sequence_start.tag, false),
                               event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE);
    case YAML_MAPPING_START_EVENT:
        return open_collection(builder,
                               start_node(builder, NODE_MAPPING, span,
                                          event->data.mapping_start.anchor,
                                          event->data.mapping_start.tag, false),
                               event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        return builder->depth > 0 && close_collection(builder, span);
    default:
        return event->type != YAML_STREAM_END_EVENT;
    }
}

const Node *parse_yaml(Diagnostics *diagnostics)
{
    Builder builder = {.diagnostics = diagnostics,
                       .anchors = {.arena = diagnostics->arena},
                       .cursor = {diagnostics->source, 0, 0}};
    const char *const text = without_idle_directives(diagnostics);
    if (!text)
        return NULL;
    yaml_parser_t parser;
    start_yaml_parser(&parser, text);
    for (bool goes_on = true; goes_on;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            if (parser.error == YAML_MEMORY_ERROR || !parser.problem)
                exit_out_of_memory();
            const uint32_t offset = offset_of(&builder.cursor, parser.problem_mark);
            report_yaml_error(diagnostics, parser.problem, offset, parser.context,
                              parser.context ? offset_of(&builder.cursor, parser.context_mark)
                                             : offset);
            break;
        }
        goes_on = take_event(&builder, &event);
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    if (diagnostics->error_count)
        return NULL;
    return builder.root ? builder.root : arena_alloc(diagnostics->arena, sizeof(Node));
}

bool is_null_node(const Node *node)
{
    return node->kind == NODE_SCALAR && !node->style &&
           (!node->text || !*node->text || is_one_of(node->text, "~ null"));
}
