/* The sizes of arrays: numbers, names, arithmetic on those, and row lengths. */
#include "read/names.h"
#include "read/reader.h"

#define LARGEST_SIZE (INT64_C(1) << 60)

static Size *add_size(Spec *spec, const char *key, Size size)
{
    Arena *const arena = spec->size_by_text.arena;
    Size *const added = NEW(arena, Size);
    *added = size;
    added->index = spec->sizes.count;
    PUSH(arena, spec->sizes, added);
    map_put(&spec->size_by_text, key, added);
    return added;
}

const Size *fixed_size(Spec *spec, int64_t value)
{
    const char *const text = wide_text(spec->size_by_text.arena, value);
    const Size *const known = map_get(&spec->size_by_text, text);
    return known ? known
                 : add_size(spec, text, (Size){.kind = SIZE_FIXED, .text = text, .value = value});
}

/* `rows` is null for a plain size, and otherwise the rows whose lengths the name stands for. */
static const Size *named_size(Reader *reader, const Expr *name, const Size *rows)
{
    const SizeKind kind = rows ? SIZE_NAMED_LENGTHS : SIZE_NAMED;
    const Size *const known = map_get(&reader->spec->size_by_text, name->text);
    const Symbol *const earlier = map_get(&reader->spec->symbol_by_name, name->text);
    if (earlier && earlier->constant) {
        report(reader->diagnostics, name->span,
               "the constant '%s' is no integer, so it cannot be a size", name->text);
        advise(reader->diagnostics,
               "a real can be converted where it is declared, as in int(ceil(x))");
        return NULL;
    }
    if (!known) {
        Symbol *const symbol = declare(reader, name->text, name->span);
        if (symbol)
            symbol->size = add_size(
                reader->spec, name->text,
                (Size){.kind = kind, .text = name->text, .span = name->span, .owner = rows});
        return symbol ? symbol->size : NULL;
    }
    if (known->kind != kind) {
        report(reader->diagnostics, name->span,
               "'%s' cannot be both a jagged array's row lengths and a size", name->text);
        advise(reader->diagnostics, "give one of them another name");
    } else if (known->owner != rows && rows) {
        report(reader->diagnostics, name->span,
               "'%s' holds the lengths of %s rows, but this array has %s", name->text,
               known->owner->text, rows->text);
        advise(reader->diagnostics, "give these row lengths another name");
    } else {
        return known;
    }
    return NULL;
}

static const char *derivation_of(const Expr *expr)
{
    static const char *const of_operator[OP_COUNT] = {
        [OP_ADD] = "ADD", [OP_SUB] = "SUB", [OP_MUL] = "MUL", [OP_DIV] = "DIV", [OP_REM] = "REM"};
    if (expr->kind == EXPR_BINARY)
        return of_operator[expr->op->id];
    if (expr->kind != EXPR_CALL || expr->operands.count != 2)
        return NULL;
    return equal(expr->text, "min") ? "MIN" : equal(expr->text, "max") ? "MAX" : NULL;
}

static const Size *checked_fixed_size(Reader *reader, const Expr *expr, Wide value)
{
    if (value <= LARGEST_SIZE && value >= -LARGEST_SIZE)
        return fixed_size(reader->spec, (int64_t)value);
    report(reader->diagnostics, expr->span, "this size is larger than the limit of 2^60");
    return NULL;
}

static Wide combine(const Expr *expr, Wide left, Wide right)
{
    if (expr->kind == EXPR_CALL)
        return (left < right) == equal(expr->text, "min") ? left : right;
    switch (expr->op->id) {
    case OP_ADD:
        return left + right;
    case OP_SUB:
        return left - right;
    case OP_MUL:
        return left * right;
    default:
        return right == 0 ? 0 : expr->op->id == OP_DIV ? left / right : left % right;
    }
}

static const Size *size_of(Reader *reader, const Expr *expr)
{
    if (expr->kind == EXPR_NUMBER && !expr->number.is_real)
        return checked_fixed_size(reader, expr, expr->number.integer);
    if (expr->kind == EXPR_NAME && find_integer_constant(reader, expr->text))
        return checked_fixed_size(reader, expr, find_integer_constant(reader, expr->text)->integer);
    if (expr->kind == EXPR_NAME)
        return named_size(reader, expr, NULL);
    const char *const derivation = derivation_of(expr);
    const Expr *const negated =
        expr->kind == EXPR_UNARY && expr->op->id == OP_NEGATE ? expr->operands.items[0] : NULL;
    if (negated && negated->kind == EXPR_NUMBER && !negated->number.is_real)
        return checked_fixed_size(reader, expr, -(Wide)negated->number.integer);
    if (!derivation) {
        report(reader->diagnostics, expr->span,
               "a size must be a whole number, a name, or arithmetic on those");
        advise(reader->diagnostics, "a size may use + - * / %%, min and max, as in (H + 1) / 2");
        return NULL;
    }
    const Size *const left = size_of(reader, expr->operands.items[0]);
    const Size *const right = size_of(reader, expr->operands.items[1]);
    if (!left || !right)
        return NULL;
    if (right->kind == SIZE_FIXED && right->value == 0 && is_one_of(derivation, "DIV REM")) {
        report(reader->diagnostics, expr->head, "this size divides by zero");
        return NULL;
    }
    if (left->kind == SIZE_FIXED && right->kind == SIZE_FIXED)
        return checked_fixed_size(reader, expr, combine(expr, left->value, right->value));
    const bool swaps = is_one_of(derivation, "ADD MUL MIN MAX") && left->index > right->index;
    const char *const key = format(reader->arena, "%s %d %d", derivation,
                                   (swaps ? right : left)->index, (swaps ? left : right)->index);
    const Size *const known = map_get(&reader->spec->size_by_text, key);
    if (known)
        return known;
    /* Each part of a size has its own text, which must not grow without end. */
    enum { LONGEST_TEXT = 200 };
    const char *const text = expr->span.end - expr->span.start > 4 * LONGEST_TEXT
                                 ? "a derived size"
                                 : expression_text(reader->arena, expr);
    return add_size(reader->spec, key,
                    (Size){.kind = SIZE_DERIVED,
                           .text = text,
                           .derivation = derivation,
                           .left = left,
                           .right = right});
}

static const Size *whole_size(Reader *reader, const Expr *expr)
{
    const Size *const size = expr ? size_of(reader, expr) : NULL;
    if (!size || size->kind != SIZE_FIXED || size->value >= 0)
        return size;
    report(reader->diagnostics, expr->span, "a size cannot be negative");
    advise(reader->diagnostics, "for a size that is set at run time, write a name, such as H");
    return NULL;
}

static const Expr *parse_size(Reader *reader, const Node *node, const Key *key)
{
    if (!expect_scalar(reader, node, key)) {
        if (node->kind == NODE_SEQUENCE && key->form == FORM_SIZE_OR_LENGTHS)
            advise(reader->diagnostics, "a list of lengths needs 'layout: jagged'. It stands for "
                                        "the rows if there are planes, and else for the cols");
        return NULL;
    }
    if (equal(node->text, "not")) { /* which the parser would take for the start of something */
        check_name(reader->diagnostics, reader->spec->reserved, node->text, node->span);
        return NULL;
    }
    const Expr *const expr = read_expression(reader, node);
    if (!expr && is_digit(*node->text) && strpbrk(node->text, ",_ ") &&
        !strpbrk(node->text, "+-*/%("))
        advise(reader->diagnostics, "write a number without separators, as in 1024");
    return expr;
}

const Size *read_size(Reader *reader, const Node *node, const Key *key)
{
    return whole_size(reader, parse_size(reader, node, key));
}

static bool read_listed_length(Reader *reader, const Node *item, int64_t *length)
{
    const Expr *const expr = item->kind == NODE_SCALAR ? read_expression(reader, item) : NULL;
    if (expr && expr->kind == EXPR_NUMBER && !expr->number.is_real &&
        expr->number.integer <= LARGEST_SIZE) {
        *length = (int64_t)expr->number.integer;
        return true;
    }
    const Literal *const constant =
        expr && expr->kind == EXPR_NAME ? find_integer_constant(reader, expr->text) : NULL;
    if (constant && constant->integer >= 0 && constant->integer <= LARGEST_SIZE) {
        *length = (int64_t)constant->integer;
        return true;
    }
    if (expr || item->kind != NODE_SCALAR)
        report(reader->diagnostics, item->span,
               "a row length must be a whole number from 0 to 2^60");
    return false;
}

static const Size *listed_lengths(Reader *reader, const Node *list, const Size *rows)
{
    const int count = list->children.count;
    int64_t *const lengths = arena_alloc(reader->arena, (size_t)count * sizeof *lengths);
    Text text = {.arena = reader->arena};
    for (int k = 0; k < count; k++) {
        if (!read_listed_length(reader, list->children.items[k], &lengths[k]))
            return NULL;
        text_printf(&text, "%s%lld", k ? ", " : "", (long long)lengths[k]);
    }
    if (rows->kind == SIZE_FIXED && rows->value != count) {
        report(reader->diagnostics, list->span,
               "there are %d row lengths here, but the array has %s rows", count, rows->text);
        return NULL;
    }
    const char *const key = format(reader->arena, "[%s] of %d", text_string(&text), rows->index);
    const Size *const known = map_get(&reader->spec->size_by_text, key);
    if (known)
        return known;
    enum { LONGEST_TEXT = 40 };
    const char *const brief = text.length > LONGEST_TEXT
                                  ? format(reader->arena, "[%lld, %lld, ...]",
                                           (long long)lengths[0], (long long)lengths[1])
                                  : format(reader->arena, "[%s]", text_string(&text));
    return add_size(reader->spec, key,
                    (Size){.kind = SIZE_FIXED_LENGTHS,
                           .text = brief,
                           .value = count,
                           .lengths = lengths,
                           .owner = rows});
}

const Size *read_lengths(Reader *reader, const Node *node, const Key *key, const Size *owner)
{
    if (node->kind == NODE_SEQUENCE)
        return listed_lengths(reader, node, owner);
    const Expr *const expr = parse_size(reader, node, key);
    if (expr && expr->kind == EXPR_NAME && !find_integer_constant(reader, expr->text))
        return named_size(reader, expr, owner);
    const Size *const size = whole_size(reader, expr);
    if (!size || size->kind == SIZE_FIXED)
        return size;
    report(reader->diagnostics, node->span, "a jagged array's row lengths cannot be derived");
    advise(reader->diagnostics, "write a name, a list of lengths, or one number");
    return NULL;
}

void check_derived_sizes(Reader *reader)
{
    FOR_EACH (Size, size, reader->spec->sizes) {
        if (size->kind != SIZE_NAMED || size->first_user)
            continue;
        bool is_of_temporary = false;
        FOR_EACH (Array, array, reader->spec->arrays)
            is_of_temporary |= array->planes == size || array->rows == size || array->cols == size;
        report(reader->diagnostics, size->span,
               is_of_temporary ? "only temporaries have the size '%s', so no call says what it is"
                               : "no array has '%s' by itself as its planes, rows or cols",
               size->text);
        advise(
            reader->diagnostics, "%s",
            is_of_temporary
                ? "write a number, or the sizes of an array that callers pass"
                : "a size is derived from names that some array uses bare, and never from params");
    }
}
