/* The main function of a generated test program. It is a program's own output, and so the one
 * part of this library that prints. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "selftest/fixture.h"

enum { PATIENCE_SECONDS = 5 }; /* for one trial of an op that may not end */

/* The last number is the planes, which only some arrays have. */
static const int64_t shapes[][3] = {{0, 5, 2},    {5, 0, 2},     {1, 1, 1},     {1, 4099, 3},
                                    {3001, 1, 2}, {2, 3, 101},   {7, 17, 37},   {64, 64, 3},
                                    {33, 257, 2}, {1025, 31, 2}, {3, 70001, 2}, {4, 4, 0}};

static const char *const placements[] = {"as allocated", "in windows", "packed at odd addresses",
                                         "bottom-up", "transposed"};

static bool has_planes(const c2d_tested_op *op)
{
    bool has_any = false;
    for (int index = 0; index < op->operand_count; index++)
        has_any |= op->operands[index].array->planes != NULL;
    return has_any;
}

/* Returns whether every trial that suits the op passed, and at least one did. A rehearsal prints
 * nothing, and ends its process if a trial takes too long. */
static bool test_op(const c2d_spec *spec, const c2d_tested_op *op, c2d_device device,
                    bool is_rehearsal)
{
    const double most_bytes = 0x1p31;
    int passed = 0;
    for (int shape = 0; shape < C2D_COUNT(shapes); shape++) {
        for (int placement = 0; placement < C2D_COUNT(placements); placement++) {
            const c2d_trial trial = {shapes[shape][0], shapes[shape][1], (c2d_placement)placement,
                                     (c2d_lengths)((shape + placement) % (C2D_ONE_LONG_ROW + 1)),
                                     .planes = shapes[shape][2]};
            /* Names that stand for both rows and cols would make a long row a huge square. */
            const c2d_trial smallest = {1, 1, trial.placement, .lengths = C2D_SHORT_ROWS,
                                        .planes = 1};
            const double usual_bytes = placement >= C2D_BOTTOM_UP ? 0x1p17
                                       : has_planes(op)           ? 0x1p21
                                                                  : 0x1p26;
            if (!c2d_trial_suits(
                    op, &trial, fmin(most_bytes, usual_bytes + 4 * c2d_trial_bytes(op, &smallest))))
                continue;
            if (is_rehearsal) {
                alarm(PATIENCE_SECONDS);
                c2d_compare_op(spec, op, &trial, device);
                continue;
            }
            if (c2d_compare_op(spec, op, &trial, device) != C2D_OK) {
                printf("%s: FAILED on %" PRId64 " x %" PRId64 " in %" PRId64 " planes, %s: %s\n",
                       op->name, trial.rows, trial.cols, trial.planes, placements[placement],
                       c2d_last_error());
                return false;
            }
            passed++;
        }
    }
    if (is_rehearsal)
        return true;
    if (passed)
        printf("%s: ok on %d shapes\n", op->name, passed);
    else
        printf("%s: FAILED, since no test shape suits its sizes\n", op->name);
    return passed > 0;
}

/* Random data can keep a loop going for ever, as one that follows links does in a cycle. Nothing
 * stops a kernel, so a child process tries the op on the CPU first. */
static bool ends_on_random_data(const c2d_spec *spec, const c2d_tested_op *op)
{
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGALRM, SIG_DFL);
        test_op(spec, op, C2D_CPU, /*is_rehearsal=*/true);
        _exit(0);
    }
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child &&
           !(WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM);
}

/* Gives the chosen ops that can be tested, and a null name. Returns how many others there are. */
static int choose_ops(c2d_tested_op *chosen, const c2d_spec *spec, const c2d_tested_op *ops,
                      c2d_choices choices)
{
    int endless = 0;
    for (const c2d_tested_op *op = ops; op->name; op++) {
        if (!c2d_is_chosen(choices, spec, op))
            continue;
        if (!op->may_not_end || ends_on_random_data(spec, op)) {
            *chosen++ = *op;
            continue;
        }
        printf("%s: NOT TESTED, since its 'while' did not end within %d s on random data\n",
               op->name, PATIENCE_SECONDS);
        endless++;
    }
    *chosen = (c2d_tested_op){0};
    return endless;
}

int c2d_selftest(int argc, char **argv, const c2d_spec *spec, const c2d_tested_op *ops)
{
    const bool wants_benchmark = argc > 1 && strcmp(argv[1], "--bench") == 0;
    const c2d_choices choices = {argc - 1 - wants_benchmark, argv + 1 + wants_benchmark};
    if (c2d_check_choices(choices, spec, ops) != C2D_OK) {
        fprintf(stderr, "%s\nusage: %s [--bench] [OP...] [SIZE=VALUE...]\n", c2d_last_error(),
                argv[0]);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    int64_t count = 0;
    while (ops[count].name)
        count++;
    c2d_tested_op *chosen;
    C2D_CHECK(c2d_host_alloc(&chosen, count + 1, sizeof *chosen));
    const int endless = choose_ops(chosen, spec, ops, choices);
    c2d_device device = C2D_CPU;
    C2D_CHECK(c2d_resolve_device(&device, C2D_AUTO));
    int failures = 0;
    for (const c2d_tested_op *op = chosen; op->name; op++)
        failures += !test_op(spec, op, device, /*is_rehearsal=*/false);
    if (wants_benchmark && !failures)
        C2D_CHECK(c2d_benchmark_ops(spec, chosen, choices, device));
    free(chosen);
    if (failures)
        return 1;
    if (device == C2D_CUDA)
        printf("%s agrees with the CPU, and guard bytes are intact\n", c2d_device_name(device));
    else
        printf("guard bytes are intact on the CPU; the comparison was skipped: no GPU\n");
    if (endless)
        printf(
            "%d of the ops skipped: no end on random data; call such an op with data of your own\n",
            endless);
    return 0;
}
