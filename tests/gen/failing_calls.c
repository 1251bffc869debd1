/* Preloaded into the generator. FAIL_CALLS is "memory" or "files", and the FAIL_AT'th call of that
 * kind fails. With FAIL_SIGNAL, that signal is raised there instead. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static long setting(const char *name)
{
    const char *const text = getenv(name);
    return text ? strtol(text, NULL, 10) : 0;
}

static bool fails(const char *kind, int error)
{
    static long calls;
    const char *const wanted = getenv("FAIL_CALLS");
    if (!wanted || strcmp(wanted, kind) != 0 || ++calls != setting("FAIL_AT"))
        return false;
    fputs("(injected)\n", stderr);
    if (setting("FAIL_SIGNAL"))
        return raise((int)setting("FAIL_SIGNAL")) != 0;
    errno = error;
    return true;
}

#define NEXT(name) (__extension__(__typeof__(&(name))) dlsym(RTLD_NEXT, #name))

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void *malloc(size_t bytes) { return fails("memory", ENOMEM) ? NULL : NEXT(malloc)(bytes); }

void *calloc(size_t count, size_t bytes)
{
    return fails("memory", ENOMEM) ? NULL : NEXT(calloc)(count, bytes);
}

void *realloc(void *memory, size_t bytes)
{
    return fails("memory", ENOMEM) ? NULL : NEXT(realloc)(memory, bytes);
}

int mkstemp(char *pattern) { return fails("files", EROFS) ? -1 : NEXT(mkstemp)(pattern); }

/* Short writes, so that a failure can come in the middle of a file. */
ssize_t write(int file, const void *bytes, size_t count)
{
    return fails("files", ENOSPC) ? -1 : NEXT(write)(file, bytes, count < 2000 ? count : 2000);
}

int rename(const char *from, const char *to)
{
    return fails("files", EIO) ? -1 : NEXT(rename)(from, to);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
