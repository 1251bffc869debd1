/* The behaviour tests' harness. One program holds them all, and runs them on the device that its
 * command line names. Expected values come from plain C, or are written out. */
#ifndef CHECK_H
#define CHECK_H

#include <cuda2d.h>

extern c2d_device device;

/* A test's group is its file's stem. */
#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        register_test(__FILE__, #name, name);                                                      \
    }                                                                                              \
    static void name(void)

#define COUNT(table) ((int)(sizeof(table) / sizeof(table)[0]))
#define HERE __FILE__, __LINE__

/* The first failure ends the program. */
#define EXPECT(...) ((__VA_ARGS__) ? (void)0 : fail(HERE, "expected %s", #__VA_ARGS__))
#define EXPECT_NEAR(found, expected, margin) expect_near(HERE, found, expected, margin)
#define EXPECT_EQUAL(found, expected) expect_near(HERE, found, expected, 0)
#define EXPECT_REFUSAL(status, message, ...) expect_refusal(HERE, __VA_ARGS__, status, message)

void register_test(const char *file, const char *name, void (*run)(void));
void fail(const char *file, int line, const char *format, ...)
    __attribute__((noreturn, format(printf, 3, 4)));

/* NaN equals only NaN. A long double holds every int64_t. */
void expect_near(const char *file, int line, long double found, long double expected,
                 long double margin);
void expect_refusal(const char *file, int line, c2d_status found, c2d_status expected,
                    const char *part_of_message);

#endif
