#include "support/template.h"

#include "support/layout.h"
#include "support/template_tree.h"

enum { DEEPEST_INCLUDE = 16 };

typedef struct Template {
    Diagnostics diagnostics;
    const Piece *pieces;
} Template;

typedef struct Binding {
    const char *variable;
    const Field *value;
    const struct Binding *outer;
} Binding;

typedef struct Renderer {
    Templates *templates;
    const Data *root;
    Template *current;
    Text out;
    size_t indent; /* added to each line that is not empty */
    int include_depth;
    int open_lists;
} Renderer;

const char *find_named_text(const NamedText *texts, const char *name)
{
    for (; texts->name; texts++)
        if (equal(texts->name, name))
            return texts->text;
    return NULL;
}

static void note_errors(Templates *templates, Template *template)
{
    if (template->diagnostics.error_count && !templates->error)
        templates->error = render_diagnostics(&template->diagnostics, false);
}

static Template *load(Templates *templates, const char *name)
{
    templates->parsed.arena = templates->arena;
    Template *template = map_get(&templates->parsed, name);
    const char *const source = template ? NULL : find_named_text(templates->sources, name);
    if (source) {
        template = NEW(templates->arena, Template);
        template->diagnostics =
            (Diagnostics){.arena = templates->arena, .path = name, .source = source};
        template->pieces = parse_template(&template->diagnostics);
        note_errors(templates, template);
        map_put(&templates->parsed, name, template);
    }
    return template;
}

static void fail(Renderer *renderer, const Piece *piece, const char *problem)
{
    report(&renderer->current->diagnostics, piece->span, "'%s' %s", piece->text, problem);
    note_errors(renderer->templates, renderer->current);
}

static void write_indented(Renderer *renderer, const char *text)
{
    Text *const out = &renderer->out;
    while (*text) {
        const size_t length = strcspn(text, "\n");
        if (length && (!out->length || out->bytes[out->length - 1] == '\n'))
            text_add_spaces(out, renderer->indent);
        const size_t with_newline = length + (text[length] == '\n');
        text_add_bytes(out, text, with_newline);
        text += with_newline;
    }
}

/* A template's own text, as opposed to a value. */
static void write_marked(Renderer *renderer, const char *text)
{
    while (*text) {
        const char *mark = NULL;
        size_t length = 0;
        for (; text[length] && !mark; length += !mark) {
            const char *const at = text + length;
            mark = at[0] == '{' && at[1] == '<' ? GROUP
                   : !renderer->open_lists      ? NULL
                   : starts_with(at, ">}")      ? END_GROUP
                   : starts_with(at, ", ")      ? "," GAP
                                                : NULL;
        }
        write_indented(renderer, mark ? arena_copy(renderer->out.arena, text, length) : text);
        write_indented(renderer, mark ? mark : "");
        renderer->open_lists += mark ? (*mark == *GROUP) - (*mark == *END_GROUP) : 0;
        text += length + (mark ? 2 : 0);
    }
}

static const Field *look_up(Renderer *renderer, const Piece *piece, const Binding *binding)
{
    const char *name = piece->text + (*piece->text == '$');
    size_t length = strcspn(name, ".");
    while (binding && (strncmp(binding->variable, name, length) != 0 || binding->variable[length]))
        binding = binding->outer;
    const Field *field = binding ? binding->value : find_field(renderer->root, name, length);
    while (field && name[length]) {
        name += length + 1;
        length = strcspn(name, ".");
        field = field->kind == DATA_RECORD ? find_field(field->data, name, length) : NULL;
    }
    if (!field)
        fail(renderer, piece, "is an unknown name");
    return field;
}

static void render_pieces(Renderer *renderer, const Piece *piece, const Binding *binding);

static void render_include(Renderer *renderer, const Piece *piece, const Binding *binding)
{
    Template *const including = renderer->current;
    const Field *const field = *piece->text == '$' ? look_up(renderer, piece, binding) : NULL;
    Template *const included = load(
        renderer->templates, field && field->kind == DATA_STRING ? field->string : piece->text);
    if (!included || renderer->include_depth == DEEPEST_INCLUDE) {
        fail(renderer, piece, included ? "is included too deeply" : "is an unknown template");
        return;
    }
    renderer->current = included;
    renderer->include_depth++;
    renderer->indent += piece->indent;
    Text *const out = &renderer->out;
    const size_t start = out->length;
    render_pieces(renderer, included->pieces, binding);
    if (piece->shares_line && out->length > start && out->bytes[out->length - 1] == '\n')
        out->bytes[--out->length] = '\0';
    renderer->indent -= piece->indent;
    renderer->include_depth--;
    renderer->current = including;
}

static bool is_true(const Field *field)
{
    return field->kind == DATA_BOOL     ? field->truth
           : field->kind == DATA_STRING ? *field->string != '\0'
                                        : field->data->first != NULL;
}

static void render_named(Renderer *renderer, const Piece *piece, const Field *field,
                         const Binding *binding)
{
    if (piece->kind == PIECE_IF) {
        render_pieces(renderer,
                      is_true(field) != piece->is_negated ? piece->body : piece->otherwise,
                      binding);
    } else if (piece->kind == PIECE_VALUE && field->kind == DATA_STRING) {
        renderer->indent += piece->indent;
        write_indented(renderer, field->string);
        renderer->indent -= piece->indent;
    } else if (piece->kind == PIECE_FOR && field->kind == DATA_LIST) {
        for (const Field *item = field->data->first; item; item = item->next) {
            render_pieces(renderer, piece->body, &(Binding){piece->variable, item, binding});
            if (item->next)
                write_marked(renderer, piece->separator);
        }
    } else {
        fail(renderer, piece, piece->kind == PIECE_FOR ? "is not a list" : "is not a string");
    }
}

static void render_pieces(Renderer *renderer, const Piece *piece, const Binding *binding)
{
    for (; piece && !renderer->templates->error; piece = piece->next) {
        if (piece->kind == PIECE_TEXT) {
            write_marked(renderer, piece->text);
        } else if (piece->kind == PIECE_INCLUDE) {
            render_include(renderer, piece, binding);
        } else {
            const Field *const field = look_up(renderer, piece, binding);
            if (field)
                render_named(renderer, piece, field, binding);
        }
    }
}

const char *render_template(Templates *templates, const char *name, const Data *root)
{
    Renderer renderer = {.templates = templates,
                         .root = root,
                         .current = load(templates, name),
                         .out = {.arena = templates->arena}};
    if (renderer.current)
        render_pieces(&renderer, renderer.current->pieces, NULL);
    else
        templates->error = format(templates->arena, "there is no template '%s'\n", name);
    return templates->error ? NULL : lay_out(templates->arena, text_string(&renderer.out));
}
