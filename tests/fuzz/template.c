/* The input is a template. */
#include <stdlib.h>

#include "harness.h"
#include "support/template.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    Arena arena = {0};
    Data *const root = new_record(&arena);
    set_string(root, "name", "a");
    set_string(root, "doc", "one\ntwo");
    set_bool(root, "dims", false);
    Data *const op = append_record(add_list(root, "ops"));
    set_string(op, "name", "f");
    append_string(add_list(op, "params"), "p");
    set_record(root, "op", op);

    const NamedText sources[] = {{"main", arena_copy(&arena, (const char *)bytes, count)},
                                 {"banner.in", "from\n  {{name}}\n"},
                                 {NULL, NULL}};
    Templates templates = {.arena = &arena, .sources = sources};
    if (!render_template(&templates, "main", root) && !templates.error)
        abort();
    arena_release(&arena);
    return 0;
}
