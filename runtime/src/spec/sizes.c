#include "spec/sizes.h"

static bool combine(c2d_size_kind kind, int64_t left, int64_t right, int64_t *value)
{
    switch (kind) {
    case C2D_SIZE_ADD:
        return !__builtin_add_overflow(left, right, value);
    case C2D_SIZE_SUB:
        return !__builtin_sub_overflow(left, right, value);
    case C2D_SIZE_MUL:
        return !__builtin_mul_overflow(left, right, value);
    case C2D_SIZE_DIV:
        *value = c2d_div_i64(left, right);
        return true;
    case C2D_SIZE_REM:
        *value = c2d_rem_i64(left, right);
        return true;
    default:
        *value = kind == C2D_SIZE_MIN ? c2d_min_i64(left, right) : c2d_max_i64(left, right);
        return true;
    }
}

c2d_size_outcome c2d_evaluate_size(const c2d_size *size, c2d_size_lookup *lookup,
                                   const void *context, int64_t *value)
{
    if (size->kind == C2D_SIZE_FIXED) {
        *value = size->value;
        return C2D_SIZE_KNOWN;
    }
    if (!c2d_is_derived(size))
        return lookup(context, size, value) ? C2D_SIZE_KNOWN : C2D_SIZE_UNKNOWN;
    int64_t left = 0;
    int64_t right = 0;
    c2d_size_outcome outcome = c2d_evaluate_size(size->left, lookup, context, &left);
    if (outcome == C2D_SIZE_KNOWN)
        outcome = c2d_evaluate_size(size->right, lookup, context, &right);
    if (outcome == C2D_SIZE_KNOWN && !combine(size->kind, left, right, value))
        outcome = C2D_SIZE_OVERFLOWS;
    return outcome == C2D_SIZE_UNKNOWN && lookup(context, size, value) ? C2D_SIZE_KNOWN : outcome;
}
