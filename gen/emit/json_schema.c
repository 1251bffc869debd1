#include "emit/json_schema.h"

#include "read/schema.h"
#include "read/types.h"

static void add_section(Data *sections, const Section *section)
{
    static const char *const forms[] = {[FORM_NAME] = "name",
                                        [FORM_TEXT] = "text",
                                        [FORM_TYPE] = "type",
                                        [FORM_SIZE] = "size",
                                        [FORM_SIZE_OR_LENGTHS] = "size_or_lengths",
                                        [FORM_CHOICE] = "",
                                        [FORM_FLAG] = "flag",
                                        [FORM_CHOICE_OR_NUMBER] = "number",
                                        [FORM_BORDER] = "number_or_border",
                                        [FORM_CHANNELS] = "channels",
                                        [FORM_PARAM_TYPE] = "param_type",
                                        [FORM_TYPES] = "types",
                                        [FORM_CONSTANTS] = "constants",
                                        [FORM_FUNCTIONS] = "functions",
                                        [FORM_ARRAYS] = "arrays",
                                        [FORM_PARAMS] = "params",
                                        [FORM_OPS] = "ops"};
    Data *const record = append_record(sections);
    set_string(record, "name", section->name);
    Data *const keys = add_list(record, "keys");
    Data *const required = add_list(record, "required");
    for (const Key *key = section->keys; key < section->keys + section->key_count; key++) {
        Data *const item = append_record(keys);
        set_string(item, "name", key->name);
        set_string(item, "description", key->description);
        set_string(item, "form", forms[key->form]);
        Data *const choices = add_list(item, "choices");
        for (int k = 0; key->choices && key->choices[k]; k++)
            append_string(choices, key->choices[k]);
        /* An array's keys depend on each other, which the template says. */
        if (key->is_required && section != &array_section)
            append_string(required, key->name);
    }
}

Data *json_schema_data(Arena *arena)
{
    Data *const root = new_record(arena);
    Data *const sections = add_list(root, "sections");
    add_section(sections, &spec_section);
    add_section(sections, &array_section);
    add_section(sections, &border_section);
    add_section(sections, &param_section);
    add_section(sections, &op_section);
    Data *const names = add_list(root, "types");
    for (const Type *type = types; type < types + TYPE_COUNT; type++) {
        append_string(names, type->name);
        for (int k = 0; k < MOST_SPELLINGS && type->spellings[k]; k++)
            append_string(names, type->spellings[k]);
        for (int channels = 1; type->vector_stem && channels <= MOST_CHANNELS; channels++)
            append_string(names, format(arena, "%s%d", type->vector_stem, channels));
    }
    return root;
}
