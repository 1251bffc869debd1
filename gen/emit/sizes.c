#include "emit/sizes.h"

#include "support/layout.h"

static const char *listed_lengths(Arena *arena, const Size *size)
{
    Text text = {.arena = arena};
    for (int64_t row = 0; row < size->value; row++)
        text_add_item(&text, "," GAP, wide_text(arena, size->lengths[row]));
    return format(arena, ".lengths = (const int64_t[]){" GROUP "%s" END_GROUP "}",
                  text_string(&text));
}

/* Its c2d_size_kind, and then the fields that go with that. */
static void describe(Sizes *sizes, Data *fields, const Size *size)
{
    Arena *const arena = fields->arena;
    if (size->kind == SIZE_DERIVED) {
        append_string(fields, format(arena, "C2D_SIZE_%s", size->derivation));
        append_string(fields, format(arena, ".left = &%s", size_symbol(sizes, size->left)));
        append_string(fields, format(arena, ".right = &%s", size_symbol(sizes, size->right)));
        return;
    }
    const bool is_named = size->kind == SIZE_NAMED || size->kind == SIZE_NAMED_LENGTHS;
    append_string(fields, format(arena, "C2D_SIZE_%s%s", is_named ? "NAMED" : "FIXED",
                                 is_lengths(size) ? "_LENGTHS" : ""));
    append_string(fields, is_named ? format(arena, ".field = offsetof(%s_dims, %s)",
                                            sizes->file->spec->name, size->text)
                                   : format(arena, ".value = %lld", (long long)size->value));
    if (size->lengths && size->value)
        append_string(fields, listed_lengths(arena, size));
}

const char *size_symbol(Sizes *sizes, const Size *size)
{
    if (sizes->symbols[size->index])
        return sizes->symbols[size->index];
    Arena *const arena = sizes->file->arena;
    Data *const record = new_record(arena);
    describe(sizes, add_list(record, "fields"), size);
    const bool is_spelt = size->kind == SIZE_NAMED || size->kind == SIZE_NAMED_LENGTHS ||
                          (size->kind == SIZE_FIXED && size->value >= 0);
    const char *const symbol = fresh_name(sizes->file, format(arena, "size_%s",
                                                              is_spelt        ? size->text
                                                              : size->lengths ? "listed"
                                                                              : "derived"));
    set_string(record, "symbol", symbol);
    set_string(record, "text", size->text);
    append_existing(sizes->list, record);
    sizes->symbols[size->index] = symbol;
    return symbol;
}
