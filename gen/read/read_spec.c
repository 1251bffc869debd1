/* The top level of a spec: its name, its sections and its ops, and the C symbols that they claim.
 */
#include "read/encoding.h"
#include "read/names.h"
#include "read/parser.h"
#include "read/reader.h"
#include "support/embedded.h"

static const Key *key_at(int index) { return &spec_section.keys[index]; }

const char *describe_symbol(const Symbol *symbol)
{
    return symbol->size        ? "a size"
           : symbol->param     ? "a param"
           : symbol->type_name ? "a type"
           : symbol->constant  ? "a constant"
                               : "an array";
}

Symbol *declare(Reader *reader, const char *name, Span span)
{
    Spec *const spec = reader->spec;
    const Symbol *const earlier = map_get(&spec->symbol_by_name, name);
    if (earlier && check_name(reader->diagnostics, spec->reserved, name, span)) {
        report(reader->diagnostics, span, "'%s' is already the name of %s", name,
               describe_symbol(earlier));
        advise(reader->diagnostics,
               "arrays, sizes, constants and params need names of their own; a "
               "size can be used in any op without being a param");
    }
    if (earlier)
        return NULL;
    Symbol *const symbol = NEW(reader->arena, Symbol);
    symbol->name = name;
    map_put(&spec->symbol_by_name, name, symbol);
    if (!check_name(reader->diagnostics, spec->reserved, name, span))
        return NULL;
    PUSH(reader->arena, spec->symbols, symbol);
    return symbol;
}

static bool claim_symbol(Reader *reader, const char *suffix, const char *owner, Span span)
{
    Spec *const spec = reader->spec;
    if (!spec->name)
        return true;
    const char *const symbol = format(reader->arena, "%s_%s", spec->name, suffix);
    const char *const rival = is_reserved_symbol(spec->reserved, symbol)
                                  ? "C, its library or CUDA"
                                  : map_get(&spec->c_symbols, symbol);
    if (rival) {
        report(reader->diagnostics, span, "%s needs the symbol '%s', which belongs to %s", owner,
               symbol, rival);
        advise(reader->diagnostics, "choose another name");
    }
    map_put(&spec->c_symbols, symbol, owner);
    PUSH(reader->arena, spec->c_symbol_list, symbol);
    return !rival;
}

static void read_name(Reader *reader, const Node *node, Span top)
{
    static const char *const own_symbols[] = {"dims", "arrays", "create", "destroy"};
    Spec *const spec = reader->spec;
    if (!node)
        spec->name = identifier_from(reader->arena, spec->file_stem);
    else if (expect_scalar(reader, node, key_at(SPEC_NAME)) &&
             check_name(reader->diagnostics, spec->reserved, node->text, node->span))
        spec->name = node->text;
    for (int k = 0; spec->name && k < COUNT_OF(own_symbols); k++) {
        if (claim_symbol(reader, own_symbols[k], format(reader->arena, "the spec '%s'", spec->name),
                         node ? node->span : top))
            continue;
        if (!node)
            advise(reader->diagnostics,
                   "the name comes from the file's; give another with 'name: ...'");
        spec->name = NULL;
    }
    if (map_get(&spec->reserved->headers, spec->file_stem)) {
        report(reader->diagnostics, top,
               "the generated '%s.h' would hide the system's header of that name", spec->file_stem);
        advise(reader->diagnostics, "rename the spec's file");
    }
}

static void read_arrays(Reader *reader, const Node *node)
{
    static const char *const copies[] = {"upload", "download", "upload_rows", "download_rows"};
    const int earlier_errors = reader->diagnostics->error_count;
    const Entries entries = read_named_entries(reader, node, key_at(SPEC_ARRAYS));
    if (!entries.count && reader->diagnostics->error_count == earlier_errors) {
        report(reader->diagnostics, node->span, "a spec needs at least one array");
        advise(reader->diagnostics, "write it like this:\n    %s", key_at(SPEC_ARRAYS)->example);
    }
    FOR_EACH (Entry, entry, entries) {
        const char *const name = entry->key->text;
        Symbol *const symbol = declare(reader, name, entry->key->span);
        const char *const owner = format(reader->arena, "the array '%s'", name);
        for (int k = 0; symbol && k < COUNT_OF(copies); k++)
            if (!claim_symbol(reader, format(reader->arena, "%s_%s", copies[k], name), owner,
                              entry->key->span))
                break;
        read_array(reader, entries, entry, symbol);
    }
    if (reader->diagnostics->error_count > earlier_errors)
        return;
    check_derived_sizes(reader);
    check_type_names(reader);
    FOR_EACH (Array, array, reader->spec->arrays) {
        if (!array->is_temporary)
            return;
    }
    report(reader->diagnostics, node->span, "a spec needs at least one array that is no temporary");
}

static bool has_store(Stmts statements)
{
    FOR_EACH (Stmt, statement, statements) {
        if (statement->kind == STMT_STORE || statement->kind == STMT_CALL ||
            has_store(statement->body) || has_store(statement->otherwise))
            return true;
    }
    return false;
}

/* NULL if the key is absent or wrong. */
static const Expr *read_op_expression(Reader *reader, const Node *const *values, int key)
{
    return values[key] && expect_scalar(reader, values[key], &op_section.keys[key])
               ? read_expression(reader, values[key])
               : NULL;
}

static void add_keep(Reader *reader, Op *op, const Expr *condition)
{
    Stmt *const keep = NEW(reader->arena, Stmt);
    *keep = (Stmt){STMT_KEEP, condition->span, .value = condition};
    PUSH(reader->arena, op->statements, keep);
    op->filters = true;
}

static void read_op(Reader *reader, const Entry *entry, int math)
{
    Op *const op = NEW(reader->arena, Op);
    *op = (Op){.name = entry->key->text, .span = entry->key->span};
    map_put(&reader->spec->op_by_name, op->name, op);
    const char *const owner = format(reader->arena, "the op '%s'", op->name);
    if (check_name(reader->diagnostics, reader->spec->reserved, op->name, op->span))
        claim_symbol(reader, op->name, owner, op->span);
    else if (strchr(op->name, '='))
        return;
    const Node *values[OP_KEYS] = {entry->value};
    if (entry->value->kind == NODE_MAPPING &&
        read_fields(reader, entry->value, &op_section, values) && !values[OP_KEY_DO])
        report_missing(reader, entry->key, &op_section.keys[OP_KEY_DO]);
    op->doc = read_doc(reader, values[OP_KEY_DOC]);
    op->is_fast =
        read_choice(reader, values[OP_KEY_MATH], &op_section.keys[OP_KEY_MATH], math) == MATH_FAST;
    const int along = values[OP_KEY_ALONG] ? read_choice(reader, values[OP_KEY_ALONG],
                                                         &op_section.keys[OP_KEY_ALONG], -1)
                                           : ALONG_NOTHING;
    op->along = (Along)along;
    if (along < 0 || !values[OP_KEY_DO] || !expect_statements(reader, values[OP_KEY_DO], owner))
        return;

    const int earlier_errors = reader->diagnostics->error_count;
    const Expr *const condition = read_op_expression(reader, values, OP_KEY_KEEP);
    op->over = read_op_expression(reader, values, OP_KEY_OVER);
    op->backward = read_op_expression(reader, values, OP_KEY_BACKWARD);
    op->most = read_op_expression(reader, values, OP_KEY_MOST);
    if (op->most && !values[OP_KEY_KEEP]) {
        report(reader->diagnostics, op->most->span,
               "'most' is for a filter, but this op has no 'keep'");
        advise(reader->diagnostics, "add a condition, which may be 'keep: true'");
    }
    const Node *const unordered = values[OP_KEY_KEEP] ? values[OP_KEY_KEEP] : values[OP_KEY_OVER];
    if (unordered && op->along != ALONG_NOTHING) {
        report(reader->diagnostics, unordered->span, "an op with 'along' cannot have '%s'",
               values[OP_KEY_KEEP] ? "keep" : "over");
        advise(reader->diagnostics, "split it in two");
    }
    if (reader->diagnostics->error_count > earlier_errors)
        return;
    if (condition)
        add_keep(reader, op, condition);
    const Stmts statements =
        parse_statements(reader->diagnostics, values[OP_KEY_DO], &reader->spec->symbol_by_name);
    FOR_EACH (Stmt, statement, statements)
        PUSH(reader->arena, op->statements, statement);
    if (!has_store(op->statements) && reader->diagnostics->error_count == earlier_errors) {
        report(reader->diagnostics, op->span, "the op '%s' stores nothing", op->name);
        advise(reader->diagnostics, "assign to an array, as in 'c = a + b'");
    }
    PUSH(reader->arena, reader->spec->ops, op);
}

static Spec *new_spec(Arena *arena, const char *path, const ReservedNames *reserved)
{
    Spec *const spec = NEW(arena, Spec);
    const char *const slash = strrchr(path, '/');
    spec->file_name = slash ? slash + 1 : path;
    const char *const dot = strrchr(spec->file_name, '.');
    spec->file_stem = dot && dot > spec->file_name
                          ? arena_copy(arena, spec->file_name, (size_t)(dot - spec->file_name))
                          : spec->file_name;
    spec->symbol_by_name.arena = spec->definitions.arena = spec->c_symbols.arena =
        spec->op_by_name.arena = spec->size_by_text.arena = arena;
    spec->reserved = reserved;
    return spec;
}

static Map read_prelude(Arena *arena, const ReservedNames *reserved)
{
    Diagnostics own = {arena, "prelude.yaml",
                       .source = find_named_text(embedded_files, "prelude.yaml")};
    Reader reader = {&own, arena, .spec = new_spec(arena, own.path, reserved)};
    read_functions(&reader, read_named_entries(&reader, parse_yaml(&own), key_at(SPEC_FUNCTIONS)));
    FOR_EACH (Definition, definition, reader.spec->definition_list)
        definition->is_built_in = true;
    return reader.spec->definitions;
}

Spec *read_spec(Diagnostics *diagnostics, const SpecInput *input, Evaluator *evaluate)
{
    const ReservedNames *const reserved = input->reserved;
    const Node *const root =
        decode_source(diagnostics, input->bytes) ? parse_yaml(diagnostics) : NULL;
    if (!root)
        return NULL;
    Arena *const arena = diagnostics->arena;
    Spec *const spec = new_spec(arena, diagnostics->path, reserved);
    Reader reader = {diagnostics, arena, spec, evaluate, input->defines};
    spec->variant = input->variant;
    spec->variants = 1;
    spec->one = fixed_size(spec, 1);
    spec->prelude = read_prelude(arena, reserved);

    const Node *values[SPEC_KEYS];
    const bool all_known = read_fields(&reader, root, &spec_section, values);
    if (all_known && !values[SPEC_ARRAYS])
        report_missing(&reader, root, key_at(SPEC_ARRAYS));
    read_name(&reader, values[SPEC_NAME], (Span){root->span.start, root->span.start});
    spec->doc = read_doc(&reader, values[SPEC_DOC]);
    const int math = read_choice(&reader, values[SPEC_MATH], key_at(SPEC_MATH), MATH_EXACT);
    const int earlier_errors = diagnostics->error_count;
    read_type_names(&reader, read_named_entries(&reader, values[SPEC_TYPES], key_at(SPEC_TYPES)));
    if (diagnostics->error_count > earlier_errors) /* or each use would be reported too */
        return NULL;
    const Entries constants =
        read_named_entries(&reader, values[SPEC_CONSTANTS], key_at(SPEC_CONSTANTS));
    FOR_EACH (Entry, entry, constants)
        read_constant(&reader, entry);
    if (values[SPEC_ARRAYS])
        read_arrays(&reader, values[SPEC_ARRAYS]);
    const Entries params = read_named_entries(&reader, values[SPEC_PARAMS], key_at(SPEC_PARAMS));
    FOR_EACH (Entry, entry, params)
        read_param(&reader, entry);
    read_functions(&reader,
                   read_named_entries(&reader, values[SPEC_FUNCTIONS], key_at(SPEC_FUNCTIONS)));
    const Entries ops = read_named_entries(&reader, values[SPEC_OPS], key_at(SPEC_OPS));
    for (int k = 0; k < ops.count && !has_too_many_terms(diagnostics); k++)
        read_op(&reader, ops.items[k], math);

    /* Without its declarations, every name in an op would be reported too. */
    bool has_names = spec->arrays.count > 0 && !has_too_many_terms(diagnostics);
    for (int key = SPEC_CONSTANTS; key <= SPEC_FUNCTIONS; key++)
        has_names &= values[key] ? values[key]->kind == NODE_MAPPING || is_null_node(values[key])
                                 : all_known || key != SPEC_PARAMS;
    return has_names ? spec : NULL;
}
