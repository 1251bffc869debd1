/* usage: behaviour cpu|cuda GROUP... */
#include "check.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arrays.h"

enum { MOST_TESTS = 256, EXIT_SKIPPED = 77 };

c2d_device device;

static struct {
    const char *file, *name;
    void (*run)(void);
} tests[MOST_TESTS];
static int test_count;

void register_test(const char *file, const char *name, void (*run)(void))
{
    EXPECT(test_count < MOST_TESTS);
    tests[test_count].file = strrchr(file, '/') + 1;
    tests[test_count].name = name;
    tests[test_count++].run = run;
}

void fail(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: ", file, line);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\n");
    exit(EXIT_FAILURE);
}

void expect_near(const char *file, int line, long double found, long double expected,
                 long double margin)
{
    if (!(found == expected || fabsl(found - expected) <= margin ||
          (isnan(found) && isnan(expected))))
        fail(file, line, "found %.20Lg, but expected %.20Lg", found, expected);
}

void expect_refusal(const char *file, int line, c2d_status found, c2d_status expected,
                    const char *part_of_message)
{
    if (found != expected || !strstr(c2d_last_error(), part_of_message))
        fail(file, line, "found %s \"%s\", but expected %s \"%s\"", c2d_status_name(found),
             c2d_last_error(), c2d_status_name(expected), part_of_message);
}

static void run_group(const char *group)
{
    int count = 0;
    for (int k = 0; k < test_count; k++) {
        if (strcspn(tests[k].file, ".") != strlen(group) ||
            strncmp(tests[k].file, group, strlen(group)) != 0)
            continue;
        printf("%s: %s\n", group, tests[k].name);
        fflush(stdout);
        tests[k].run();
        release_test_arrays();
        count++;
    }
    if (count == 0)
        fail(HERE, "there is no test in the group '%s'", group);
}

int main(int argc, char **argv)
{
    EXPECT(argc > 2 && (strcmp(argv[1], "cpu") == 0 || strcmp(argv[1], "cuda") == 0));
    if (c2d_resolve_device(&device, strcmp(argv[1], "cpu") == 0 ? C2D_CPU : C2D_CUDA) != C2D_OK) {
        printf("skipped: %s\n", c2d_last_error());
        return EXIT_SKIPPED;
    }
    printf("device: %s\n", c2d_device_name(device));
    for (int k = 2; k < argc; k++)
        run_group(argv[k]);
    return 0;
}
