/* The sizes that an op's arrays have in a trial. */
#include "base/hash.h"
#include "selftest/fixture.h"
#include "spec/fields.h"
#include "spec/sizes.h"

enum { LONG_ROW = 70001 }; /* more than a block's share */

typedef struct trial_sizes {
    const c2d_tested_op *op;
    const c2d_trial *trial;
} trial_sizes;

static bool mentions(const c2d_size *size, const c2d_size *name)
{
    return size == name ||
           (c2d_is_derived(size) && (mentions(size->left, name) || mentions(size->right, name)));
}

static bool choose_size(const void *context, const c2d_size *name, int64_t *value)
{
    const trial_sizes *const sizes = context;
    *value = sizes->trial->cols;
    bool counts_planes = false;
    for (int index = 0; index < sizes->op->operand_count; index++) {
        const c2d_declaration *const declared = sizes->op->operands[index].array;
        if (c2d_owner_of_lengths(declared) == name &&
            c2d_lengths_of(declared)->kind == C2D_SIZE_FIXED_LENGTHS) {
            *value = c2d_lengths_of(declared)->value;
            return true;
        }
        counts_planes |= declared->planes && mentions(declared->planes, name);
        if (mentions(declared->rows, name))
            *value = sizes->trial->rows;
    }
    *value = counts_planes ? sizes->trial->planes : *value;
    c2d_chosen_size(sizes->trial->choices, name, value);
    return true;
}

int64_t c2d_size_in_trial(const c2d_size *size, const c2d_tested_op *op, const c2d_trial *trial)
{
    int64_t value = 0;
    if (!size) /* the planes of an array without any */
        return 1;
    return c2d_evaluate_size(size, choose_size, &(trial_sizes){op, trial}, &value) == C2D_SIZE_KNOWN
               ? value
               : -1;
}

int64_t c2d_trial_row_length(const c2d_size *cols, const c2d_trial *trial, int64_t row,
                             int64_t rows)
{
    if (cols->kind == C2D_SIZE_FIXED_LENGTHS)
        return cols->lengths[row];
    const int64_t random = (int64_t)(c2d_mix(c2d_mix((uint64_t)row, cols->field), 0) >> 1);
    int64_t mean = 0;
    if (c2d_chosen_size(trial->choices, cols, &mean))
        return random % (2 * mean + 1);
    switch (trial->lengths) {
    case C2D_MIXED_ROWS:
        return random % 201;
    case C2D_MOSTLY_EMPTY_ROWS:
        return random % 50 == 0 ? random % 37 : 0;
    default:
        return trial->lengths == C2D_ONE_LONG_ROW && row == rows / 2 ? LONG_ROW : random % 9;
    }
}

static double own_elements(const c2d_declaration *declared, const c2d_tested_op *op,
                           const c2d_trial *trial)
{
    const c2d_size *const lengths = c2d_lengths_of(declared);
    const int64_t count = c2d_size_in_trial(c2d_owner_of_lengths(declared), op, trial);
    const double each = declared->planes ? (double)c2d_size_in_trial(declared->cols, op, trial) : 1;
    if (!c2d_is_lengths(lengths))
        return (double)count * (double)c2d_size_in_trial(lengths, op, trial) * each;
    double total = 0;
    for (int64_t k = 0; k < count; k++)
        total += (double)c2d_trial_row_length(lengths, trial, k, count);
    return total * each;
}

/* A filter's target has room for its largest source. */
double c2d_trial_elements(const c2d_operand *operand, const c2d_tested_op *op,
                          const c2d_trial *trial)
{
    if (!(operand->use & C2D_COLLECTS))
        return own_elements(operand->array, op, trial);
    double most = 1;
    for (const c2d_filter_source *source = operand->array->cols->sources; source->cols; source++) {
        const c2d_declaration like = {
            .rows = source->rows, .cols = source->cols, .planes = source->planes};
        most = fmax(most, own_elements(&like, op, trial));
    }
    return most;
}

bool c2d_trial_suits(const c2d_tested_op *op, const c2d_trial *trial, double most_bytes)
{
    double bytes = 0;
    for (int index = 0; index < op->operand_count; index++) {
        const c2d_declaration *const declared = op->operands[index].array;
        const c2d_size *const sizes[] = {declared->rows, declared->cols, declared->planes};
        for (int k = 0; k < (declared->planes ? 3 : 2); k++) {
            const int64_t size =
                c2d_is_lengths(sizes[k]) ? 0 : c2d_size_in_trial(sizes[k], op, trial);
            if (size < 0 || (double)size > most_bytes)
                return false;
        }
        bytes += c2d_trial_elements(&op->operands[index], op, trial) *
                 (double)c2d_type_size(declared->type);
    }
    return bytes <= most_bytes;
}

double c2d_trial_bytes(const c2d_tested_op *op, const c2d_trial *trial)
{
    double bytes = 0;
    for (int index = 0; index < op->operand_count; index++) {
        const c2d_operand *const operand = &op->operands[index];
        const double element_bytes = (double)c2d_type_size(operand->array->type);
        const int passes = ((operand->use & (C2D_READS | C2D_GATHERS)) != 0) +
                           ((operand->use & (C2D_WRITES | C2D_COLLECTS)) != 0);
        bytes += passes * c2d_trial_elements(operand, op, trial) * element_bytes;
        if (operand->use & C2D_SCATTERS && !c2d_is_lengths(operand->array->rows))
            bytes += (double)c2d_size_in_trial(operand->array->rows, op, trial) * element_bytes;
    }
    return bytes;
}
