/* What the files that turn the YAML tree into a Spec share. */
#ifndef READ_READER_H
#define READ_READER_H

#include "read/schema.h"
#include "read/spec.h"
#include "read/yaml_tree.h"

typedef struct Reader {
    Diagnostics *diagnostics;
    Arena *arena;
    Spec *spec;
    Evaluator *evaluate;
    Defines defines;
} Reader;

typedef struct Entry {
    const Node *key, *value;
} Entry;

typedef LIST(Entry) Entries;

/* ---- fields.c ---- */

/* The entries of `arrays`, `params` or `ops`. */
Entries read_named_entries(Reader *reader, const Node *node, const Key *key);

/* Fills values[k] with the value of the section's key k, or NULL. Returns false if the node is no
 * mapping or has a key that is wrong, in which case a missing key is probably that one. */
bool read_fields(Reader *reader, const Node *node, const Section *section, const Node **values);

/* Reports a required key that `owner` lacks. */
void report_missing(Reader *reader, const Node *owner, const Key *key);

/* Each of these reports a value of the wrong form. */
bool expect_scalar(Reader *reader, const Node *node, const Key *key);
const char *read_doc(Reader *reader, const Node *node);
const Type *read_type(Reader *reader, const Node *node, int *channels);
void read_channels(Reader *reader, const Node *node, int *channels);
const Expr *read_expression(Reader *reader, const Node *node);

/* For the text of an op or a function. `owner` says which. */
bool expect_statements(Reader *reader, const Node *node, const char *owner);

/* The index of the choice, or -1. */
int find_choice(const Node *node, const Key *key);
int read_choice(Reader *reader, const Node *node, const Key *key, int otherwise);

/* ---- read_size.c and read_array.c ---- */

/* NULL after an error. */
const Size *read_size(Reader *reader, const Node *node, const Key *key);
const Size *read_lengths(Reader *reader, const Node *node, const Key *key, const Size *owner);

/* Once all arrays are read: that derived sizes use only names which some array has. */
void check_derived_sizes(Reader *reader);

void read_array(Reader *reader, Entries all, const Entry *entry, Symbol *symbol);

/* ---- read_types.c ---- */

/* The text that is given from outside for the name, or NULL. */
const char *take_define(const Reader *reader, const char *name);
void read_type_names(Reader *reader, Entries entries);
/* What the node's text is, if it is one of those. Or else NULL. */
TypeName *type_name_in(const Reader *reader, const Node *node);
/* Once all arrays are read: that each name is the type of one that callers pass. */
void check_type_names(Reader *reader);

/* ---- read_constant.c, read_param.c and read_functions.c ---- */

void read_constant(Reader *reader, const Entry *entry);

/* The integer constant that a name stands for, or NULL. */
const Literal *find_integer_constant(const Reader *reader, const char *name);

void read_param(Reader *reader, const Entry *entry);
void read_functions(Reader *reader, Entries entries);

/* ---- read_spec.c ---- */

/* NULL if the name is refused or taken. */
Symbol *declare(Reader *reader, const char *name, Span span);

#endif
