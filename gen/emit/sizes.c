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

/* The op's source, if it is a filter that sets those lengths. Or else NULL. */
static const Domain *source_for(const Plan *plan, const Size *size)
{
    const Target *const target = plan->program->targets.items[0];
    return target->kind == TARGET_COLLECTED && target->access->array->cols == size ? &target->domain
                                                                                   : NULL;
}

bool is_set_by_filter(const Plans *plans, const Size *size)
{
    FOR_EACH (Plan, plan, *plans) {
        if (source_for(plan, size))
            return true;
    }
    return false;
}

/* A source that another filter sets is no larger than that one's sources. */
static void list_sources(Sizes *sizes, Text *list, const Size *size, bool *is_seen)
{
    is_seen[size->index] = true;
    FOR_EACH (Plan, plan, *sizes->plans) {
        const Domain *const source = source_for(plan, size);
        if (!source || is_seen[source->cols->index])
            continue;
        if (is_set_by_filter(sizes->plans, source->cols)) {
            list_sources(sizes, list, source->cols, is_seen);
            continue;
        }
        const char *const rows = size_symbol(sizes, source->rows);
        const char *const cols = size_symbol(sizes, source->cols);
        const char *const entry =
            format(list->arena, "{&%s, &%s, %s%s}," GAP, rows, cols,
                   has_planes(*source) ? "&" : "NULL", planes_symbol(sizes, *source));
        if (!strstr(text_string(list), entry))
            text_add(list, entry);
    }
}

static const char *listed_sources(Sizes *sizes, const Size *size)
{
    Arena *const arena = sizes->file->arena;
    Text list = {.arena = arena};
    list_sources(sizes, &list, size, NEW_ARRAY(arena, bool, sizes->file->spec->sizes.count));
    return format(arena, ".sources = (const c2d_filter_source[]){" GROUP "%s{0}" END_GROUP "}",
                  text_string(&list));
}

/* In a row, by any filter that sets the lengths, or -1. */
static Wide most_kept_in(const Plans *plans, const Size *size)
{
    Wide greatest = 0;
    FOR_EACH (Plan, plan, *plans) {
        const Value *const most = plan->program->most_kept;
        if (source_for(plan, size) && (!most || most->kind != VALUE_CONSTANT))
            return -1;
        if (source_for(plan, size) && most->range.low > greatest)
            greatest = most->range.low;
    }
    return greatest;
}

/* Its c2d_size_kind, and then the fields that go with that. */
static void describe(Sizes *sizes, Data *fields, const Size *size)
{
    Arena *const arena = fields->arena;
    if (size->kind == SIZE_GROUPS) {
        append_string(fields, "C2D_SIZE_GROUPS");
        append_string(fields, format(arena, ".value = %d", (int)size->value));
        append_string(fields, format(arena, ".left = &%s", size_symbol(sizes, size->left)));
        return;
    }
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
    if (!is_lengths(size) || !is_set_by_filter(sizes->plans, size))
        return;
    append_string(fields, listed_sources(sizes, size));
    append_string(fields,
                  format(arena, ".most = %s", wide_text(arena, most_kept_in(sizes->plans, size))));
}

const char *size_symbol(Sizes *sizes, const Size *size)
{
    Arena *const arena = sizes->file->arena;
    const char *const key = format(arena, "%p", (const void *)size);
    if (map_get(&sizes->symbols, key))
        return map_get(&sizes->symbols, key);
    Data *const record = new_record(arena);
    describe(sizes, add_list(record, "fields"), size);
    const bool is_spelt = size->kind == SIZE_NAMED || size->kind == SIZE_NAMED_LENGTHS ||
                          (size->kind == SIZE_FIXED && size->value >= 0);
    const char *const symbol =
        fresh_name(sizes->file, format(arena, "size_%s",
                                       is_spelt                    ? size->text
                                       : size->lengths             ? "listed"
                                       : size->kind == SIZE_GROUPS ? "groups"
                                                                   : "derived"));
    set_string(record, "symbol", symbol);
    set_string(record, "text", size->text);
    append_existing(sizes->list, record);
    map_put(&sizes->symbols, key, symbol);
    return symbol;
}

const char *planes_symbol(Sizes *sizes, Domain domain)
{
    return has_planes(domain) ? size_symbol(sizes, domain.planes) : "";
}
