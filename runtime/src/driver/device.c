/* Choosing a device, and waiting for it. */
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/error.h"
#include "driver/device.h"
#include "driver/gpu.h"
#include "driver/row_faults.h"

static c2d_status device_from_environment(c2d_device *device)
{
    const char *const setting = getenv("CUDA2D_DEVICE");
    if (!setting || !*setting || strcasecmp(setting, "auto") == 0)
        *device = C2D_AUTO;
    else if (strcasecmp(setting, "cpu") == 0)
        *device = C2D_CPU;
    else if (strcasecmp(setting, "cuda") == 0)
        *device = C2D_CUDA;
    else
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "CUDA2D_DEVICE is '%.40s', but must be cpu or cuda",
                        setting);
    return C2D_OK;
}

/* Finding no GPU is no failure here, so the thread's last message stays. */
static c2d_status choose_device(c2d_device *device)
{
    char earlier[C2D_MESSAGE_BYTES];
    snprintf(earlier, sizeof earlier, "%s", c2d_last_error());
    const c2d_status status = c2d_gpu_probe();
    if (status != C2D_OK && status != C2D_ERROR_NO_DEVICE)
        return status;
    *device = status == C2D_OK ? C2D_CUDA : C2D_CPU;
    c2d_set_message("%s", earlier);
    return C2D_OK;
}

c2d_status c2d_device_at_hand(c2d_device *device)
{
    const char *const setting = getenv("CUDA2D_DEVICE");
    *device = C2D_CPU;
    return setting && strcasecmp(setting, "cpu") == 0 && !c2d_gpu_is_started()
               ? C2D_OK
               : choose_device(device);
}

c2d_status c2d_settle_device(c2d_device *device)
{
    if (*device == C2D_AUTO)
        C2D_TRY(device_from_environment(device));
    switch (*device) {
    case C2D_AUTO:
        return choose_device(device);
    case C2D_CUDA:
        return c2d_gpu_probe();
    case C2D_CPU:
        return C2D_OK;
    }
    return C2D_FAIL(C2D_ERROR_ARGUMENT, "device %d is not C2D_CPU, C2D_CUDA or C2D_AUTO",
                    (int)*device);
}

c2d_status c2d_resolve_device(c2d_device *resolved, c2d_device device)
{
    if (!resolved)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "%s: the result pointer is null", __func__);
    C2D_TRY(c2d_blame(c2d_settle_device(&device), "%s", __func__));
    *resolved = device;
    return C2D_OK;
}

const char *c2d_device_name(c2d_device device)
{
    static _Thread_local char name[256];
    if (c2d_settle_device(&device) != C2D_OK)
        return "no device";
    if (device == C2D_CPU)
        return "CPU";
    c2d_gpu_name(name, sizeof name);
    return name;
}

c2d_status c2d_wait_for(c2d_stream stream)
{
    C2D_TRY(c2d_gpu_sync(stream));
    return c2d_report_notices(stream);
}

c2d_status c2d_sync(c2d_stream stream)
{
    /* A stream may be of a GPU that this thread has never used. */
    const bool may_have_work =
        c2d_gpu_is_started() || (stream && c2d_gpu_was_met() && c2d_gpu_probe() == C2D_OK);
    return may_have_work ? c2d_blame(c2d_wait_for(stream), "%s", __func__) : C2D_OK;
}

c2d_status c2d_await(c2d_stream stream, c2d_stream other)
{
    return c2d_blame(c2d_gpu_await(stream, other), "%s", __func__);
}

c2d_status c2d_release(void *allocation, c2d_device device)
{
    if (allocation && device == C2D_CUDA)
        return c2d_gpu_free(allocation);
    free(allocation);
    return C2D_OK;
}

c2d_status c2d_check_gpu_of(const void *pointer, const char *name)
{
    c2d_memory memory;
    int ordinal = 0;
    C2D_TRY(c2d_gpu_classify(pointer, &memory, &ordinal));
    return memory == C2D_MEMORY_DEVICE ? c2d_gpu_check_reach(pointer, ordinal, name) : C2D_OK;
}
