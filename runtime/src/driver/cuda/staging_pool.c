
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "driver/cuda/staging_pool.h"

enum { PAIR_BYTES = 2 * C2D_STAGING_BUFFER_BYTES };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t returned = PTHREAD_COND_INITIALIZER;
static bool is_taken[C2D_MOST_COPY_THREADS];
static char *memory_of[C2D_MOST_COPY_THREADS];

/* Of the first `among` pairs, with the lock held. Returns how many. */
static int take_free(int *pairs, int wanted, int among)
{
    int count = 0;
    for (int pair = 0; pair < among && count < wanted; pair++) {
        if (!is_taken[pair]) {
            is_taken[pair] = true;
            pairs[count++] = pair;
        }
    }
    return count;
}

int c2d_staging_take(int *pairs, int wanted)
{
    int count;
    pthread_mutex_lock(&lock);
    while ((count = take_free(pairs, wanted, C2D_MOST_COPY_THREADS)) == 0)
        pthread_cond_wait(&returned, &lock);
    pthread_mutex_unlock(&lock);
    return count;
}

int c2d_staging_try_take(void)
{
    int pair = -1;
    pthread_mutex_lock(&lock);
    take_free(&pair, 1, C2D_MOST_COPY_THREADS / 2);
    pthread_mutex_unlock(&lock);
    return pair;
}

void c2d_staging_return(int pair)
{
    pthread_mutex_lock(&lock);
    is_taken[pair] = false;
    pthread_cond_signal(&returned);
    pthread_mutex_unlock(&lock);
}

static cudaError_t pin(char *memory)
{
    return C2D_BESIDE_CAPTURES(
        cudaHostRegister(memory, PAIR_BYTES, cudaHostRegisterPortable | cudaHostRegisterMapped));
}

/* The memory is ours and only registered with CUDA, so it survives cudaDeviceReset. */
c2d_status c2d_staging_memory(int pair, char **memory)
{
    if (!memory_of[pair]) {
        memory_of[pair] = aligned_alloc(C2D_STAGING_BUFFER_BYTES, PAIR_BYTES);
        if (!memory_of[pair])
            return C2D_FAIL(C2D_ERROR_MEMORY, "out of host memory for a staging buffer");
#ifdef MADV_HUGEPAGE
        madvise(memory_of[pair], PAIR_BYTES, MADV_HUGEPAGE);
#endif
        if (pin(memory_of[pair]) != cudaSuccess)
            cudaGetLastError();
    }
    *memory = memory_of[pair];
    return C2D_OK;
}

c2d_status c2d_staging_pin_again(char *memory)
{
    c2d_memory kind;
    C2D_TRY(c2d_gpu_classify(memory, &kind, NULL));
    return kind == C2D_MEMORY_PINNED ? C2D_OK
                                     : c2d_cuda_status(pin(memory), "pinning a staging buffer");
}

/* So that a plug-in which is loaded again and again does not pin ever more memory. */
__attribute__((destructor)) static void free_idle_buffers(void)
{
    if (pthread_mutex_trylock(&lock) != 0) /* a forked process may have inherited it held */
        return;
    for (int pair = 0; pair < C2D_MOST_COPY_THREADS; pair++) {
        char *const memory = is_taken[pair] ? NULL : memory_of[pair];
        c2d_memory kind = C2D_MEMORY_UNKNOWN;
        if (!memory || c2d_gpu_classify(memory, &kind, NULL) != C2D_OK)
            continue;
        if (kind == C2D_MEMORY_PAGEABLE ||
            (c2d_gpu_context_id() &&
             C2D_BESIDE_CAPTURES(cudaHostUnregister(memory)) == cudaSuccess)) {
            free(memory);
            memory_of[pair] = NULL;
        }
    }
    pthread_mutex_unlock(&lock);
}
