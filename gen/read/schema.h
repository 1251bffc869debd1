/* The keys of a spec and their values. The reader and `--schema` both work from these tables. */
#ifndef READ_SCHEMA_H
#define READ_SCHEMA_H

#include <stdbool.h>

typedef enum ValueForm {
    FORM_NAME,
    FORM_TEXT,
    FORM_TYPE,
    FORM_SIZE,
    FORM_SIZE_OR_LENGTHS,
    FORM_CHOICE,
    FORM_FLAG,
    FORM_CHOICE_OR_NUMBER,
    FORM_BORDER,
    FORM_CHANNELS,
    FORM_PARAM_TYPE,
    FORM_TYPES,
    FORM_CONSTANTS,
    FORM_FUNCTIONS,
    FORM_ARRAYS,
    FORM_PARAMS,
    FORM_OPS
} ValueForm;

typedef struct Key {
    const char *name;
    ValueForm form;
    bool is_required;
    const char *description;
    const char *example;
    const char *guesses;        /* what people write for it, separated by spaces */
    const char *const *choices; /* ends with NULL */
} Key;

typedef struct Section {
    const char *name, *title, *example;
    const Key *keys;
    int key_count;
} Section;

enum {
    SPEC_NAME,
    SPEC_DOC,
    SPEC_TYPES,
    SPEC_CONSTANTS,
    SPEC_ARRAYS,
    SPEC_PARAMS,
    SPEC_FUNCTIONS,
    SPEC_OPS,
    SPEC_MATH,
    SPEC_KEYS
};
enum {
    ARRAY_TYPE,
    ARRAY_PLANES,
    ARRAY_ROWS,
    ARRAY_COLS,
    ARRAY_LAYOUT,
    ARRAY_BORDER,
    ARRAY_CHANNELS,
    ARRAY_TEMPORARY,
    ARRAY_GRADIENT,
    ARRAY_DOC,
    ARRAY_KEYS
};
enum { PARAM_TYPE, PARAM_CHANNELS, PARAM_DOC, PARAM_KEYS };
enum {
    OP_KEY_DO,
    OP_KEY_ALONG,
    OP_KEY_KEEP,
    OP_KEY_MOST,
    OP_KEY_OVER,
    OP_KEY_BACKWARD,
    OP_KEY_DOC,
    OP_KEY_MATH,
    OP_KEYS
};
enum { MATH_EXACT, MATH_FAST };

/* What other tools call one of a key's choices, separated by spaces. */
const char *synonyms_of_choice(const char *choice);

extern const Section spec_section, array_section, border_section, param_section, op_section;

#endif
