/* Values with channels: how they meet, and how they are taken apart and put together. */
#include "check/checker.h"

static const Vector failed = {0};

int broadcast_channels(Checker *checker, Vector *vectors, int count, Span span)
{
    int channels = 1;
    for (int k = 0; k < count; k++) {
        if (vectors[k].channels == 0)
            return 0;
        if (vectors[k].channels > 1 && channels > 1 && vectors[k].channels != channels) {
            report(checker->diagnostics, span, "a value of %d channels meets one of %d", channels,
                   vectors[k].channels);
            advise(checker->diagnostics,
                   "pick channels with .r, .g, .b and .a, and join them with vec(...)");
            return 0;
        }
        channels = vectors[k].channels > channels ? vectors[k].channels : channels;
    }
    for (int k = 0; k < count; k++)
        for (int c = vectors[k].channels; c < channels; c++)
            vectors[k].at[c] = vectors[k].at[0];
    return channels;
}

int channels_of_indices(Checker *checker, const Expr *expr, Vector *indices, int element_channels)
{
    const int count = expr->operands.count - 1;
    bool is_whole = true;
    for (int k = 0; k < count; k++) {
        const Span span = expr->operands.items[1 + k]->span;
        if (indices[k].channels > 1 && element_channels > 1) {
            report(checker->diagnostics, span,
                   "an index with channels needs elements without, but those of '%s' have %d",
                   expr->operands.items[0]->text, element_channels);
            return 0;
        }
        for (int c = 0; c < indices[k].channels; c++) {
            indices[k].at[c] = as_index(checker, scalar(indices[k].at[c]), span, "an index");
            is_whole &= indices[k].at[c] != NULL;
        }
    }
    return is_whole ? broadcast_channels(checker, indices, count, expr->span) : 0;
}

/* Literals stay open, and are all real if one is. Any others get one type. */
static Vector with_one_type(Checker *checker, Vector vector, Span span)
{
    bool has_real = false;
    bool needs_one_type = false;
    for (int c = 0; c < vector.channels; c++) {
        const Value *const value = vector.at[c];
        has_real |= is_real(value->type);
        needs_one_type |= value->is_literal != vector.at[0]->is_literal ||
                          (!value->is_literal && value->type != type_of(&vector));
    }
    if (needs_one_type)
        return unify(checker, vector.at, vector.channels, false, span) ? vector : failed;
    for (int c = 0; has_real && c < vector.channels; c++)
        if (!is_real(vector.at[c]->type))
            vector.at[c] = real_literal(checker, (double)vector.at[c]->range.low);
    return vector;
}

Vector check_vec(Checker *checker, const Expr *call)
{
    Vector result = {0};
    int channels = 0;
    bool is_whole = true;
    FOR_EACH (Expr, argument, call->operands) {
        const Vector part = check_expression(checker, argument);
        is_whole &= part.channels > 0;
        for (int c = 0; c < part.channels; c++, channels++)
            result.at[channels % MOST_CHANNELS] = part.at[c];
    }
    if (is_whole && (channels < 2 || channels > MOST_CHANNELS))
        report(checker->diagnostics, call->head,
               "'vec' takes 2, 3 or 4 channels in all, but has %d", channels);
    result.channels = is_whole && channels >= 2 && channels <= MOST_CHANNELS ? channels : 0;
    return with_one_type(checker, result, call->head);
}

int find_channels(Checker *checker, const Expr *member, int channels, int found[MOST_CHANNELS])
{
    static const char names[] = "rgbaxyzw";
    const int count = (int)strlen(member->text);
    if (count > MOST_CHANNELS || member->text[strspn(member->text, names)]) {
        report(checker->diagnostics, member->head, "unknown member '%s'", member->text);
        advise(
            checker->diagnostics,
            "an array has .planes, .rows and .cols, and channels are .r .g .b .a or .x .y .z .w");
        return 0;
    }
    if (channels == 1) {
        report(checker->diagnostics, member->head, "this value is a scalar, and has no channels");
        advise(checker->diagnostics,
               "declare the array with 'channels: 3', or with a type such as uchar3");
        return 0;
    }
    for (int k = 0; k < count; k++) {
        found[k] = (int)(strchr(names, member->text[k]) - names) % MOST_CHANNELS;
        if (found[k] >= channels) {
            report(checker->diagnostics, member->head,
                   "'.%c' is channel %d, but this value has only %d", member->text[k], found[k],
                   channels);
            return 0;
        }
    }
    return count;
}

Vector check_member(Checker *checker, const Expr *member)
{
    const Expr *const owner = member->operands.items[0];
    FOR_EACH_AXIS (d) {
        if (!equal(member->text, size_name(d)))
            continue;
        const Array *const array = expect_array(checker, owner);
        return array ? scalar(read_size_of(checker, array, d, member->span)) : failed;
    }
    const Vector vector = check_expression(checker, owner);
    int channels[MOST_CHANNELS];
    Vector result = {.channels = vector.channels
                                     ? find_channels(checker, member, vector.channels, channels)
                                     : 0};
    for (int k = 0; k < result.channels; k++)
        result.at[k] = vector.at[channels[k]];
    return result;
}

/* ---- Channels by index ---- */

static bool uses_axis(const Checker *locals, const Expr *expr, Dimension dimension)
{
    const Binding *const local =
        locals && expr->kind == EXPR_NAME ? find_binding(locals, expr->text) : NULL;
    if (local)
        return local->value.channels && local->value.at[0]->uses_axis[dimension];
    bool does = expr->kind == EXPR_NAME && equal(expr->text, axis_name(dimension));
    FOR_EACH (Expr, operand, expr->operands)
        does |= expr->kind != EXPR_INDEX && uses_axis(locals, operand, dimension);
    return does;
}

const Expr *channel_index_of(const Checker *locals, const Expr *element, const Array *array)
{
    if (element->kind == EXPR_CHANNEL)
        return element->operands.items[1];
    if (!array || array->channels == 1 || element->kind != EXPR_INDEX)
        return NULL;
    if (element->operands.count == 2)
        return element->operands.items[1];
    if (array->declares_planes || element->operands.count != 1 + AXES)
        return NULL;
    Expr *const *const indices = element->operands.items + 1;
    const bool ends_in_column =
        (indices[2]->kind == EXPR_NAME && equal(indices[2]->text, "j")) ||
        (uses_axis(locals, indices[2], COLS) && !uses_axis(locals, indices[1], COLS) &&
         !uses_axis(locals, indices[0], COLS)) ||
        (indices[0]->kind == EXPR_NUMBER && indices[2]->kind == EXPR_NUMBER &&
         indices[2]->number.integer >= (uint64_t)array->channels);
    return ends_in_column || uses_axis(locals, indices[0], PLANES) ? NULL : indices[2];
}

const Expr *without_channel_index(Checker *checker, const Expr *element)
{
    if (element->operands.count == 2)
        return element->operands.items[0];
    Expr *const shorter = memcpy(NEW(checker->arena, Expr), element, sizeof *element);
    shorter->operands.count--;
    return shorter;
}

int find_channel(Checker *checker, const Value *index, const Expr *owner, int channels, Span span)
{
    if (index->range.low >= 0 && index->range.low < channels)
        return (int)index->range.low;
    report(checker->diagnostics, span, "there is no channel %s: '%s' has %d",
           wide_text(checker->arena, index->range.low),
           expression_text(checker->arena,
                           owner->kind == EXPR_INDEX ? owner->operands.items[0] : owner),
           channels);
    return -1;
}

bool ends_in_channel(const Checker *checker, const Expr *element)
{
    const char *const name = element->operands.items[0]->text;
    const int indices = element->operands.count - 1;
    const Binding *const local = find_binding(checker, name);
    if (local && !local->symbol)
        return indices == 1 && (local->cell ? local->cell->channels : local->value.channels) > 1;
    const Symbol *const symbol = find_symbol(checker, name);
    const Table *const table = table_of(symbol);
    return table ? table->channels > 1 && indices == table->rank + 1
                 : symbol && channel_index_of(checker, element, symbol->array);
}

/* An index that is no constant is clamped, as a table's is. */
Vector read_channel(Checker *checker, const Expr *element)
{
    const Expr *const spelt = element->operands.items[element->operands.count - 1];
    const Expr *const owner = without_channel_index(checker, element);
    Vector pixel = check_expression(checker, owner);
    const Value *index =
        as_index(checker, check_expression(checker, spelt), spelt->span, "a channel's index");
    if (pixel.channels == 1) {
        report(checker->diagnostics, owner->span, "this value is a scalar, and takes no index");
        advise(checker->diagnostics,
               "an array has three indices at most, and then one for a channel");
    }
    if (pixel.channels < 2 || !index)
        return failed;
    if (index->kind == VALUE_CONSTANT) {
        const int channel = find_channel(checker, index, owner, pixel.channels, spelt->span);
        return channel < 0 ? failed : scalar(pixel.at[channel]);
    }
    if (pixel.at[0]->is_literal && !unify(checker, pixel.at, pixel.channels, false, owner->span))
        return failed;
    index = named(checker, "channel", scalar(index), 1).at[0];
    const Value *chosen = pixel.at[pixel.channels - 1];
    for (int c = pixel.channels - 2; c >= 0; c--) {
        const Value *const is_here = apply_binary(checker, &operators[OP_LESS_EQUAL], index,
                                                  integer_literal(checker, c, false), spelt->span);
        Value *const choice = new_compound(checker, VALUE_SELECT, chosen->type,
                                           (const Value *[]){is_here, pixel.at[c], chosen}, 3);
        if (!choice)
            return failed;
        chosen = choice;
    }
    return scalar(chosen);
}
