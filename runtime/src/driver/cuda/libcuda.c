#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for dl_iterate_phdr */
#include "driver/cuda/libcuda.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

static c2d_libcuda functions;
static atomic_bool is_bound;

static void bind_functions(void)
{
    void *const library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
#define BIND(field, name)                                                                          \
    (functions.field = __extension__(__typeof__(name) *) dlsym(library, #name))
    is_bound = library && BIND(get_context, cuCtxGetCurrent) &&
               BIND(set_context, cuCtxSetCurrent) && BIND(context_id, cuCtxGetId) &&
               BIND(primary_context_state, cuDevicePrimaryCtxGetState) &&
               BIND(pointer_attributes, cuPointerGetAttributes);
}

/* dlopen would search the disk for a library that is not loaded, each time that it is asked. */
static int is_libcuda(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)size, (void)unused;
    return strstr(library->dlpi_name, "libcuda.so") != NULL;
}

const c2d_libcuda *c2d_loaded_libcuda(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!is_bound && dl_iterate_phdr(is_libcuda, NULL))
        pthread_once(&once, bind_functions);
    return is_bound ? &functions : NULL;
}
