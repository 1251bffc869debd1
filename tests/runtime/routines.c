/* Ops with temporaries, calls and repeats. The random specs try the rule of order. */
#include "routines.h"

#include "heat_steps.h"

static routines_arrays with_ramp(void)
{
    return (routines_arrays){.u = pitched(C2D_FLOAT32, 1, 4, (float[]){1, 2, 3, 4}),
                             .v = pitched(C2D_FLOAT32, 1, 4, (float[]){4, 8, 2, 6}),
                             .other = pitched(C2D_FLOAT32, 2, 1, (float[]){7, 9}),
                             .rounds = pitched(C2D_INT32, 1, 1, NULL)};
}

static void expect_row(c2d_array array, const float *expected)
{
    const float *const found = fetch(array);
    for (int64_t k = 0; k < array.rows * array.cols; k++)
        EXPECT_EQUAL(found[k], expected[k]);
}

TEST(repeated_steps_in_place_end_in_the_callers_array)
{
    enum { H = 37, W = 131 };
    const float *const first = random_floats(H * W);
    for (int steps = -1; steps < 4; steps++) {
        const routines_arrays m = {.u = guarded(C2D_FLOAT32, H, W, 4 * W + 12, 4, first)};
        C2D_CHECK(routines_diffuse(&m, steps, 0.2f, NULL));
        expect_row(m.u, after_heat_steps(first, H, W, steps, 0.2f));
    }
}

TEST(a_repeat_ends_when_its_data_say_so)
{
    enum { H = 9, W = 11 };
    const float *const first = random_floats(H * W);
    const routines_arrays m = {.u = pitched(C2D_FLOAT32, H, W, first),
                               .rounds = pitched(C2D_INT32, 1, 1, NULL)};
    const int rounds = rounds_until_settled(first, H, W, 0.004f);
    C2D_CHECK(routines_settle(&m, 100, 0.004f, NULL));
    EXPECT(rounds > 3 && rounds < 100);
    EXPECT_EQUAL(*(int32_t *)fetch(m.rounds), rounds);
    expect_row(m.u, after_heat_steps(first, H, W, 3 * rounds, 0.25f));
}

TEST(a_break_ends_the_innermost_repeat)
{
    const routines_arrays m = with_ramp();
    C2D_CHECK(routines_nested(&m, 150, NULL));
    EXPECT_EQUAL(*(int32_t *)fetch(m.rounds), 1203);
    expect_row(m.u, (float[]){3, 4, 4, 4});
}

TEST(a_temporary_starts_as_zeros_and_lasts_for_the_outermost_call)
{
    const routines_arrays m = with_ramp();
    C2D_CHECK(routines_accumulate(&m, NULL));
    expect_row(m.u, (float[]){1, 2, 3, 4});
    C2D_CHECK(routines_both_sizes(&m, NULL));
    expect_row(m.u, (float[]){2, 4, 6, 8});
    expect_row(m.other, (float[]){7, 9});
}

TEST(a_callee_gets_the_sizes_of_its_temporaries_from_its_caller)
{
    const routines_arrays m = with_ramp();
    C2D_CHECK(routines_sum_half(&m, NULL));
    EXPECT_EQUAL(*(int32_t *)fetch(m.rounds), 1 + 3);
    C2D_CHECK(routines_sum_small(&m, NULL));
    EXPECT_EQUAL(*(int32_t *)fetch(m.rounds), 0);
}

TEST(values_and_tables_take_the_place_of_params)
{
    const routines_arrays m = with_ramp();
    C2D_CHECK(routines_rate_from_data(&m, NULL));
    expect_row(m.u, (float[]){1.125f, 2, 3, 3.875f});
    C2D_CHECK(routines_filter_twice(&m, (float[]){8, 0, 0}, NULL));
    expect_row(m.u, (float[]){9, 16, 24, 24});
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "routines_filter_twice: the param 'taps' is NULL",
                   routines_filter_twice(&m, NULL, NULL));
}

TEST(later_statements_see_the_rows_that_a_filter_has_set)
{
    c2d_offsets *const rows = rows_of((int64_t[]){3, 0, 2}, 3);
    const routines_arrays m = {.pt = jagged(C2D_FLOAT32, rows, (float[]){5, 1, 3, 2, 9}),
                               .good = jagged(C2D_FLOAT32, reserved_rows(8, 5), NULL),
                               .sums = pitched(C2D_FLOAT32, 3, 1, NULL)};
    C2D_CHECK(routines_sum_picked(&m, NULL));
    expect_row(m.sums, (float[]){8, 0, 9});
    C2D_CHECK(routines_sum_passed(&m, NULL));
    expect_row(m.sums, (float[]){16, 0, 18});
}

TEST(two_names_may_be_one_view_only_if_the_input_is_not_read_after_the_store)
{
    routines_arrays m = with_ramp();
    m.v = m.u;
    C2D_CHECK(routines_input_first(&m, NULL));
    expect_row(m.u, (float[]){3, 4, 5, 5});
    EXPECT_REFUSAL(C2D_ERROR_OVERLAP, "'u' overlaps 'v', which is also written, or read after",
                   routines_input_last(&m, NULL));
    expect_row(m.u, (float[]){3, 4, 5, 5});
}

TEST(a_call_that_is_refused_changes_nothing)
{
    routines_arrays m = with_ramp();
    EXPECT_REFUSAL(C2D_ERROR_SHAPE, "routines_mismatch: routines_input_first: 'v' is 2 x 1 but",
                   routines_mismatch(&m, NULL));
    m.rounds.flags |= C2D_READ_ONLY;
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "'rounds'", routines_settle(&m, 5, 0, NULL));
    expect_row(m.u, (float[]){1, 2, 3, 4});
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "the arrays struct is null", routines_step(NULL, 0, NULL));
}
