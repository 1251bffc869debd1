
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/shared.h"

void c2d_set_message(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(c2d_shared_message, sizeof c2d_shared_message, format, arguments);
    va_end(arguments);
}

c2d_status c2d_blame(c2d_status status, const char *format, ...)
{
    if (status == C2D_OK)
        return status;
    char culprit[C2D_MESSAGE_BYTES / 3];
    char cause[C2D_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(culprit, sizeof culprit, format, arguments);
    va_end(arguments);
    memcpy(cause, c2d_shared_message, sizeof cause);
    return C2D_FAIL(status, "%s: %s", culprit, cause);
}

const char *c2d_last_error(void) { return c2d_shared_message; }

const char *c2d_status_name(c2d_status status)
{
    static const char *const names[] = {
        "C2D_OK",           "C2D_ERROR_ARGUMENT",  "C2D_ERROR_SHAPE", "C2D_ERROR_OVERLAP",
        "C2D_ERROR_MEMORY", "C2D_ERROR_NO_DEVICE", "C2D_ERROR_CUDA"};
    return (unsigned)status <= C2D_ERROR_CUDA ? names[status] : "an unknown status";
}

void c2d_exit_with(const char *file, int line, const char *text)
{
    fprintf(stderr, "%s:%d: %s\n", file, line, text);
    exit(EXIT_FAILURE);
}

c2d_status c2d_host_alloc(void *result_pointer, int64_t count, size_t item_bytes)
{
    void *const memory = calloc(count > 0 ? (size_t)count : 1, item_bytes);
    memcpy(result_pointer, &memory, sizeof memory);
    if (!memory)
        return C2D_FAIL(C2D_ERROR_MEMORY, "out of host memory for %.0f bytes",
                        (double)count * (double)item_bytes);
    return C2D_OK;
}
