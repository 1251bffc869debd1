#include "harness.h"

#include <stdlib.h>

#include "emit/explain.h"
#include "generate.h"
#include "read/names.h"
#include "support/embedded.h"

void generate_in_memory(const char *prefix, const uint8_t *bytes, size_t count)
{
    static Arena lasting;
    static const ReservedNames *reserved;
    if (!reserved)
        reserved = load_reserved_names(&lasting);

    Arena arena = {0};
    Text source = {.arena = &arena};
    text_add(&source, prefix);
    text_add_bytes(&source, (const char *)bytes, count);
    Diagnostics diagnostics = {.arena = &arena, .path = "fuzzed.yaml"};
    Compiled compiled;
    if (compile_spec(&diagnostics, (SpecInput){&source, .reserved = reserved}, &compiled,
                     &(Text){.arena = &arena})) {
        Templates templates = {.arena = &arena, .sources = embedded_files};
        OutputFiles files = {0};
        if (!render_files(&templates, &compiled, (Extras){.test = true, .python = true}, ".",
                          &files) ||
            !render_template(&templates, "explain.txt.in", explanation_data(&arena, &compiled)))
            abort();
    } else if (!*render_diagnostics(&diagnostics, false)) {
        abort(); /* a refusal without a message */
    }
    arena_release(&arena);
}
