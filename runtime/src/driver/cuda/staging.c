/* Pageable copies. One thread cannot fill the link, so several each pack chunks of the host's
 * bytes into two pinned buffers in turn, while the other buffer crosses. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/shared.h"
#include "cuda2d/element/arithmetic.h"
#include "driver/cuda/staging_pool.h"

enum { SMALLEST_CHUNK_BYTES = 512 << 10 };

typedef struct staged_copy {
    const c2d_strip *host, *gpu;
    bool is_upload;
    void *context; /* the caller's, which need not be its GPU's primary one */
    int64_t chunk_bytes;
    _Atomic int64_t next_offset;
} staged_copy;

typedef struct chunk {
    int64_t offset, bytes; /* no bytes: the buffer is idle */
    char *buffer;
    cudaStream_t stream;
} chunk;

typedef struct worker {
    staged_copy *copy;
    pthread_t thread;
    int pair;
    c2d_status status;
    char message[C2D_MESSAGE_BYTES];
} worker;

/* A chunk is whole rows of the GPU's side, or else a piece of one or two very long rows. */
static c2d_status start_crossing(const staged_copy *copy, const chunk *piece)
{
    const c2d_strip *const gpu = copy->gpu;
    for (int64_t done = 0; done < piece->bytes;) {
        const int64_t left = piece->bytes - done;
        const int64_t byte = (piece->offset + done) % gpu->row_bytes;
        const int64_t row_bytes = c2d_min_i64(gpu->row_bytes - byte, left);
        const int64_t rows = row_bytes == gpu->row_bytes ? left / row_bytes : 1;
        char *const on_gpu =
            gpu->data + (piece->offset + done) / gpu->row_bytes * gpu->pitch + byte;
        char *const packed = piece->buffer + done;
        C2D_TRY(c2d_cuda_copy_block(
            copy->is_upload
                ? (c2d_block_copy){on_gpu, gpu->pitch, packed, row_bytes, row_bytes, rows}
                : (c2d_block_copy){packed, row_bytes, on_gpu, gpu->pitch, row_bytes, rows},
            piece->stream));
        done += rows * row_bytes;
    }
    return C2D_OK;
}

static c2d_status start_next(staged_copy *copy, chunk *piece)
{
    piece->offset = atomic_fetch_add(&copy->next_offset, copy->chunk_bytes);
    piece->bytes = c2d_clamp_i64(copy->host->bytes - piece->offset, 0, copy->chunk_bytes);
    if (piece->bytes && copy->is_upload)
        c2d_gather_strip(piece->buffer, copy->host, piece->offset, piece->bytes);
    return start_crossing(copy, piece);
}

static c2d_status finish(const staged_copy *copy, const chunk *piece)
{
    if (!piece->bytes)
        return C2D_OK;
    C2D_TRY(c2d_gpu_sync(piece->stream));
    if (!copy->is_upload)
        c2d_scatter_strip(copy->host, piece->buffer, piece->offset, piece->bytes);
    return C2D_OK;
}

static c2d_status move_chunks(const worker *self, chunk pieces[2])
{
    char *memory = NULL;
    C2D_TRY(c2d_cuda_set_context(self->copy->context));
    C2D_TRY(c2d_staging_memory(self->pair, &memory));
    C2D_TRY(c2d_staging_pin_again(memory));
    for (int k = 0; k < 2; k++) {
        pieces[k].buffer = memory + (size_t)k * C2D_STAGING_BUFFER_BYTES;
        C2D_TRY(C2D_CUDA_CALL(cudaStreamCreateWithFlags, &pieces[k].stream, cudaStreamNonBlocking));
    }
    int turn = 0;
    do {
        C2D_TRY(finish(self->copy, &pieces[turn]));
        C2D_TRY(start_next(self->copy, &pieces[turn]));
        turn = !turn;
    } while (pieces[0].bytes || pieces[1].bytes);
    return C2D_OK;
}

static void *work(void *argument)
{
    worker *const self = argument;
    chunk pieces[2] = {0};
    self->status = move_chunks(self, pieces);
    if (self->status != C2D_OK)
        snprintf(self->message, sizeof self->message, "%s", c2d_last_error());
    for (int k = 0; k < 2 && pieces[k].stream; k++) {
        if (self->status != C2D_OK) /* nothing may still use the buffers when they go back */
            c2d_gpu_sync(pieces[k].stream);
        C2D_CUDA_CALL(cudaStreamDestroy, pieces[k].stream);
    }
    return NULL;
}

/* The setting that c2d_set_copy_threads describes. */
static int copy_threads(void)
{
    const int chosen = c2d_shared_copy_threads;
    if (chosen)
        return chosen;
    const char *const setting = getenv("CUDA2D_COPY_THREADS");
    const long wanted = setting ? strtol(setting, NULL, 10) : 0;
    if (wanted > 0)
        return (int)c2d_min_i64(wanted, C2D_MOST_COPY_THREADS);
    return (int)c2d_clamp_i64(sysconf(_SC_NPROCESSORS_ONLN), 1, 8);
}

static c2d_status copy_by_threads(staged_copy *copy, c2d_stream stream)
{
    const int64_t bytes = copy->host->bytes;
    /* This orders the workers' own streams after it, and gives a new thread its context. */
    C2D_TRY(c2d_gpu_sync(stream));
    C2D_TRY(c2d_cuda_get_context(&copy->context));

    int pairs[C2D_MOST_COPY_THREADS];
    const int count = c2d_staging_take(
        pairs, (int)c2d_clamp_i64(bytes / C2D_STAGING_BUFFER_BYTES, 1, copy_threads()));
    copy->chunk_bytes =
        c2d_clamp_i64(bytes / count / 4, SMALLEST_CHUNK_BYTES, C2D_STAGING_BUFFER_BYTES);
    if (copy->gpu->row_bytes < copy->chunk_bytes)
        copy->chunk_bytes -= copy->chunk_bytes % copy->gpu->row_bytes;

    worker workers[C2D_MOST_COPY_THREADS];
    workers[0] = (worker){.copy = copy, .pair = pairs[0]};
    int started = 1; /* if a thread cannot be had, the others do its share */
    for (; started < count; started++) {
        workers[started] = (worker){.copy = copy, .pair = pairs[started]};
        if (pthread_create(&workers[started].thread, NULL, work, &workers[started]) != 0)
            break;
    }
    work(&workers[0]);

    c2d_status status = C2D_OK;
    for (int k = 0; k < started; k++) {
        if (k > 0)
            pthread_join(workers[k].thread, NULL);
        if (workers[k].status != C2D_OK)
            status = C2D_FAIL(workers[k].status, "%s", workers[k].message);
    }
    for (int k = 0; k < count; k++)
        c2d_staging_return(pairs[k]);
    return status;
}

/* This waits for the caller's stream, and so must not keep other copies from their buffers. */
static c2d_status copy_in_one_piece(staged_copy *copy, c2d_stream stream)
{
    chunk piece = {.stream = stream};
    copy->chunk_bytes = copy->host->bytes;
    const int pair = c2d_staging_try_take();
    c2d_status status = pair >= 0 ? c2d_staging_memory(pair, &piece.buffer)
                                  : c2d_host_alloc(&piece.buffer, copy->chunk_bytes, 1);
    if (status == C2D_OK)
        status = start_next(copy, &piece);
    if (status == C2D_OK)
        status = finish(copy, &piece);
    if (pair >= 0)
        c2d_staging_return(pair);
    else
        free(piece.buffer);
    return status;
}

c2d_status c2d_cuda_copy_staged(const c2d_strip *dst, const c2d_strip *src, c2d_stream stream)
{
    const bool is_upload = dst->device == C2D_CUDA;
    staged_copy copy = {
        .host = is_upload ? src : dst, .gpu = is_upload ? dst : src, .is_upload = is_upload};
    /* Such a pitch takes a kernel, and so a buffer that is sure to be pinned. */
    return src->bytes > C2D_ONE_PIECE_BYTES || copy.gpu->pitch > INT32_MAX
               ? copy_by_threads(&copy, stream)
               : copy_in_one_piece(&copy, stream);
}
