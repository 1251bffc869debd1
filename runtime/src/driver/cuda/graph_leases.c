/* Scratch memory for captured ops. A pool would put memory nodes into the graph, which could then
 * not be cloned, nested or be a loop's body. The memory is therefore taken during the capture, and
 * lent to the graph until that and all that was made from it are gone. Later captures reuse it. */
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

#include "driver/cuda/calls.h"

typedef struct c2d_graph_lease {
    struct c2d_graph_lease *next;
    void *memory;
    size_t bytes;
    unsigned long long context;

    /* Ops that one thread captures on one stream run in turn, and so can share a lease. */
    unsigned long long capture;
    c2d_stream stream;
    pthread_t thread;
    bool is_in_use; /* by the op that is being captured */

    sem_t is_free;
} lease;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static lease *leases;

/* CUDA calls back from a thread of its own, perhaps after this code has been unloaded. The callback
 * is therefore the C library's. */
static c2d_status lend(lease *lent, cudaGraph_t graph)
{
    const cudaHostFn_t set_free = (cudaHostFn_t)(void (*)(void))sem_post;
    cudaUserObject_t object = NULL;
    c2d_status status = C2D_CUDA_CALL(cudaUserObjectCreate, &object, &lent->is_free, set_free, 1,
                                      cudaUserObjectNoDestructorSync);
    if (status != C2D_OK) {
        sem_post(&lent->is_free);
        return status;
    }
    status = C2D_CUDA_CALL(cudaGraphRetainUserObject, graph, object, 1, cudaGraphUserObjectMove);
    if (status != C2D_OK)
        cudaUserObjectRelease(object, 1);
    return status;
}

static c2d_status make_lease(lease **made, size_t bytes)
{
    lease *const fresh = calloc(1, sizeof *fresh);
    if (!fresh)
        return C2D_FAIL(C2D_ERROR_MEMORY, "out of host memory for a graph's scratch memory");
    /* In powers of two, so that captures of slowly growing arrays do not each leave a piece. */
    for (fresh->bytes = 512; fresh->bytes < bytes;)
        fresh->bytes *= 2;
    const c2d_status status = C2D_CUDA_CALL(cudaMalloc, &fresh->memory, fresh->bytes);
    if (status != C2D_OK) {
        free(fresh);
        return status;
    }
    fresh->context = c2d_gpu_context_id();
    sem_init(&fresh->is_free, 0, 0);
    fresh->next = leases;
    *made = leases = fresh;
    return C2D_OK;
}

static c2d_status find_lease(lease **found, size_t bytes, c2d_stream stream,
                             unsigned long long capture, cudaGraph_t graph)
{
    const unsigned long long context = c2d_gpu_context_id();
    for (lease *own = leases; own; own = own->next) {
        if (own->capture == capture && own->stream == stream && !own->is_in_use &&
            pthread_equal(own->thread, pthread_self()) && own->bytes >= bytes) {
            *found = own;
            return C2D_OK;
        }
    }
    lease *idle = leases;
    while (idle && !(idle->context == context && idle->bytes >= bytes &&
                     idle->bytes / 4 <= bytes + 512 && sem_trywait(&idle->is_free) == 0))
        idle = idle->next;
    if (!idle)
        C2D_TRY(make_lease(&idle, bytes));
    C2D_TRY(lend(idle, graph));
    idle->capture = capture;
    idle->stream = stream;
    idle->thread = pthread_self();
    *found = idle;
    return C2D_OK;
}

c2d_status c2d_cuda_lease_for_graph(c2d_scratch *scratch, size_t bytes, c2d_stream stream,
                                    unsigned long long capture, cudaGraph_t graph)
{
    pthread_mutex_lock(&lock);
    const c2d_status status = find_lease(&scratch->lease, bytes, stream, capture, graph);
    if (status == C2D_OK) {
        scratch->lease->is_in_use = true;
        scratch->memory = scratch->lease->memory;
    }
    pthread_mutex_unlock(&lock);
    return status;
}

void c2d_cuda_end_use_of_lease(lease *used)
{
    pthread_mutex_lock(&lock);
    used->is_in_use = false;
    pthread_mutex_unlock(&lock);
}

__attribute__((destructor)) static void free_idle_leases(void)
{
    const unsigned long long context = leases ? c2d_gpu_context_id() : 0;
    if (!context)
        return;
    pthread_mutex_lock(&lock);
    for (lease **link = &leases; *link;) {
        lease *const idle = *link;
        if (idle->context != context || sem_trywait(&idle->is_free) != 0) {
            link = &idle->next;
            continue;
        }
        *link = idle->next;
        C2D_BESIDE_CAPTURES(cudaFree(idle->memory));
        free(idle);
    }
    pthread_mutex_unlock(&lock);
}
