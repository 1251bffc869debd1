/* Each rule of gen/support/template.h, as a template beside its output or its error. */
#include <stdio.h>

#include "support/template.h"

#define LONG "forty_characters_of_text_in_a_single_row"

static const struct {
    const char *template, *output, *error;
} cases[] = {
    {"{{name}} and {{inner.word}}\n", .output = "a and {{deep}}\n"},
    {"{% if yes %}1{% end %}{% if no %}2{% elif not no %}3{% else %}4{% end %}", .output = "13"},
    {"{% if nothing %}1{% else %}2{% end %}{% if list %}3{% end %}", .output = "23"},
    {"{% for x in list separator \", \" %}<{{x}}>{% end %}", .output = "<p>, <q>"},
    {"(\n  {% for x in list %}\n  {# why #}\n  {{x}}\n  {% end %}\n)\n",
     .output = "(\n  p\n  q\n)\n"},
    {"  {{lines}}\n", .output = "  one\n  two\n"},
    {"    {% include part %}\n", .output = "    first a\n    second\n"},
    {"f({% include short %});\n", .output = "f(a);\n"},
    {"{% include $chosen %}\n", .output = "a\n"},
    {"f({<{{name}}, b>}), {{<c>}}", .output = "f(a, b), {c}"},
    {"  f({<{{long}}, {{long}}, {{long}}, x>});",
     .output = "  f(" LONG ", " LONG ",\n    " LONG ", x);"},
    {"{{long}}{{long}}({<{{long}}, x>})", .output = LONG LONG "(\n    " LONG ", x)"},
    {"{% include $name %}", .error = "unknown template"},
    {"\n  {{nmae}}", .error = "main:2:3: error: 'nmae' is an unknown name"},
    {"{{inner.missing}}", .error = "unknown name"},
    {"{% if yes %}", .error = "main:1:1: error"},
    {"{% end %}", .error = "main:1:1: error"},
    {"{{name", .error = "main:1:1: error"},
    {"{{list}}", .error = "main:1:1: error"},
    {"{% include absent %}", .error = "absent"},
    {"{% include main %}", .error = "main:1:1: error"},
};

static const Data *sample_data(Arena *arena)
{
    Data *const inner = new_record(arena);
    set_string(inner, "word", "{{deep}}");
    Data *const root = new_record(arena);
    set_string(root, "name", "a");
    set_string(root, "lines", "one\ntwo");
    set_string(root, "long", LONG);
    set_string(root, "chosen", "short");
    set_bool(root, "yes", true);
    set_bool(root, "no", false);
    set_record(root, "inner", inner);
    add_list(root, "nothing");
    Data *const list = add_list(root, "list");
    append_string(list, "p");
    append_string(list, "q");
    return root;
}

int main(void)
{
    int failures = 0;
    Arena arena = {0};
    for (int k = 0; k < COUNT_OF(cases); k++) {
        const NamedText sources[] = {{"main", cases[k].template},
                                     {"part", "first {{name}}\nsecond\n"},
                                     {"short", "{{name}}\n"},
                                     {NULL, NULL}};
        Templates templates = {.arena = &arena, .sources = sources};
        const char *const output = render_template(&templates, "main", sample_data(&arena));
        if (output ? cases[k].output && equal(output, cases[k].output)
                   : cases[k].error && strstr(templates.error, cases[k].error))
            continue;
        printf("%s\ngave\n%s\n", cases[k].template, output ? output : templates.error);
        failures++;
    }
    arena_release(&arena);
    return failures != 0;
}
