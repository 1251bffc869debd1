/* Where a call finds the sizes of its temporaries. */
#include "check/op_checker.h"

static bool has_size(const Array *array, const Size *size)
{
    return array->planes == size || array->rows == size || array->cols == size;
}

static bool is_collected(const Routine *routine, const Size *size)
{
    FOR_EACH (const Array, array, routine->collected) {
        if (array->cols == size)
            return true;
    }
    return false;
}

static bool is_given(Arrays arrays, const Size *size)
{
    FOR_EACH (const Array, array, arrays) {
        if (!array->is_temporary && has_size(array, size))
            return true;
    }
    return false;
}

/* Returns whether the routine's own arrays give the size. If not, it takes some that do. */
static bool measure(Arena *arena, Routine *routine, const Size *size)
{
    if (size->kind == SIZE_FIXED || is_given(routine->arrays, size) || is_collected(routine, size))
        return true;
    if (size->kind == SIZE_DERIVED) {
        const bool has_left = measure(arena, routine, size->left);
        return measure(arena, routine, size->right) && has_left;
    }
    if (size->first_user && !is_given(routine->measured, size))
        PUSH(arena, routine->measured, size->first_user);
    return false;
}

void find_measured_arrays(OpChecker *whole)
{
    Routine *const routine = whole->routine;
    const Arrays named = routine->unsized;
    routine->unsized = (Arrays){0};
    FOR_EACH (const Array, array, named) {
        bool is_sized = true;
        for (Dimension d = ROWS; array->is_temporary && d < AXES; d++)
            is_sized &= measure(whole->arena, routine, size_in(array, d));
        if (!is_sized)
            PUSH(whole->arena, routine->unsized, array);
    }
}

void check_jagged_temporaries(Diagnostics *diagnostics, const Spec *spec, Routines routines)
{
    bool *const is_set = NEW_ARRAY(diagnostics->arena, bool, spec->sizes.count);
    FOR_EACH (Routine, routine, routines) {
        FOR_EACH (const Array, array, routine->collected)
            is_set[array->cols->index] |= routine->op->filters;
    }
    FOR_EACH (Array, array, spec->arrays) {
        const Size *const lengths = array->declares_planes ? array->rows : array->cols;
        if (!is_lengths(lengths) || lengths->first_user || is_set[lengths->index])
            continue;
        report(diagnostics, array->span, "nothing gives the temporary '%s' its lengths",
               array->name);
        advise(diagnostics,
               "share those of an array that callers pass, or make it a filter's target");
    }
}
