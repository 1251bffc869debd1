/* Which ops and sizes the command line of a generated test program asks for. */
#include <stdlib.h>

#include "base/error.h"
#include "selftest/fixture.h"
#include "spec/sizes.h"

/* With or without the spec's name before it. */
static bool names_op(const char *word, const c2d_spec *spec, const c2d_tested_op *op)
{
    return strcmp(word, op->name) == 0 || strcmp(word, op->name + strlen(spec->name) + 1) == 0;
}

static bool gives_size(const char *word, const c2d_size *name, int64_t *value)
{
    const size_t length = strlen(name->text);
    if (strncmp(word, name->text, length) != 0 || word[length] != '=')
        return false;
    char *end = NULL;
    const long long number = strtoll(word + length + 1, &end, 10);
    if (*end || number < 1 || number > 1LL << 40)
        return false;
    *value = number;
    return true;
}

static bool gives_part_of(const char *word, const c2d_size *size)
{
    int64_t unused = 0;
    if (size && c2d_is_derived(size))
        return gives_part_of(word, size->left) || gives_part_of(word, size->right);
    return size && (size->kind == C2D_SIZE_NAMED || size->kind == C2D_SIZE_NAMED_LENGTHS) &&
           gives_size(word, size, &unused);
}

c2d_status c2d_check_choices(c2d_choices choices, const c2d_spec *spec, const c2d_tested_op *ops)
{
    for (int k = 0; k < choices.count; k++) {
        const char *const word = choices.words[k];
        bool is_known = false;
        for (const c2d_tested_op *op = ops; op->name; op++) {
            is_known |= names_op(word, spec, op);
            for (int index = 0; index < op->operand_count; index++) {
                const c2d_declaration *const array = op->operands[index].array;
                is_known |= gives_part_of(word, array->planes) ||
                            gives_part_of(word, array->rows) || gives_part_of(word, array->cols);
            }
        }
        if (!is_known)
            return C2D_FAIL(
                C2D_ERROR_ARGUMENT,
                "'%s' is neither an op of %s, nor one of its sizes with a positive value", word,
                spec->name);
    }
    return C2D_OK;
}

bool c2d_is_chosen(c2d_choices choices, const c2d_spec *spec, const c2d_tested_op *op)
{
    bool names_any = false;
    for (int k = 0; k < choices.count; k++) {
        if (names_op(choices.words[k], spec, op))
            return true;
        names_any |= !strchr(choices.words[k], '=');
    }
    return !names_any;
}

bool c2d_chosen_size(c2d_choices choices, const c2d_size *name, int64_t *value)
{
    bool is_given = false;
    for (int k = 0; k < choices.count; k++)
        is_given |= gives_size(choices.words[k], name, value);
    return is_given;
}
