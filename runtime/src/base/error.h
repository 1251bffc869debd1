/* This thread's error message. Inner code says what went wrong, and each public call then puts
 * its own name in front. */
#ifndef C2D_SRC_ERROR_H
#define C2D_SRC_ERROR_H

#include <inttypes.h>

#include "cuda2d.h"

enum { C2D_MESSAGE_BYTES = 768 };

void c2d_set_message(const char *format, ...) __attribute__((cold, format(printf, 1, 2)));

/* Sets the message, and has the value of `status`. */
#define C2D_FAIL(status, ...) (c2d_set_message(__VA_ARGS__), (status))

/* Returns `status`. If it is a failure, the message becomes "<formatted text>: <message>". */
c2d_status c2d_blame(c2d_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Zeroed host memory, or a failure with its message. */
c2d_status c2d_host_alloc(void *result_pointer, int64_t count, size_t item_bytes);

#define C2D_TRY(call)                                                                              \
    do {                                                                                           \
        const c2d_status tried = (call);                                                           \
        if (tried != C2D_OK)                                                                       \
            return tried;                                                                          \
    } while (0)

#endif
