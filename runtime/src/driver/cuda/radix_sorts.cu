// A very long line goes to CUB's radix sort, whose passes do not grow in number with its length.
#include <cub/device/device_radix_sort.cuh>

#include "cuda2d/call/order_job.h"
#include "cuda2d/thread/words.cuh"
#include "driver/cuda/own_launch.cuh"

namespace {

enum { KEYS_OF_THREAD = 8, KEYS_OF_BLOCK = KEYS_OF_THREAD * C2D_THREADS };

// Calls visit(k, position) for the thread's share of a line.
template <class Visit> C2D_DEVICE void for_own_keys(int64_t length, const Visit &visit)
{
    C2D_UNROLL
    for (int k = 0; k < KEYS_OF_THREAD; k++) {
        const int64_t position =
            (int64_t)blockIdx.x * KEYS_OF_BLOCK + k * C2D_THREADS + threadIdx.x;
        if (position < length)
            visit(k, position);
    }
}

template <class Key>
using tagged = c2d_tagged<std::conditional_t<sizeof(Key) == 8, c2d_wide_word, int64_t>>;

// Without tags, a real keeps the form of a float, whose zeros CUB takes as equal.
template <class Key> C2D_DEVICE Key as_cub_takes(const c2d_key_form &form, Key key)
{
    return form.flips ? c2d_bits_of_key(form, key) : key;
}

template <class Key>
__global__ void __launch_bounds__(C2D_THREADS)
    c2d_make_keys(const c2d_order_job job, const int64_t number, Key *const keys,
                  uint32_t *const tags)
{
    c2d_await_earlier_kernels();
    const c2d_line line = c2d_line_at(&job, number);
    Key bits[KEYS_OF_THREAD] = {};
    for_own_keys(job.length, [&](int k, int64_t position) {
        const char *const element = c2d_in_line(&job, &line, C2D_ORDER_KEYS, position);
        bits[k] = (Key)(c2d_load_bits(element, job.keys.bytes) >> (64 - 8 * sizeof(Key)));
    });
    for_own_keys(job.length, [&](int k, int64_t position) {
        if (!tags) {
            keys[position] = as_cub_takes(job.keys, c2d_plain_key(job.keys, bits[k]));
            return;
        }
        const auto word = tagged<Key>::of_element(job.keys, bits[k], (uint32_t)position);
        keys[position] = tagged<Key>::key_of(word);
        tags[position] = (uint32_t)tagged<Key>::tag_of(word);
    });
}

template <class Key>
__global__ void __launch_bounds__(C2D_THREADS)
    c2d_put_sorted(const c2d_order_job job, const int64_t number, Key *const keys,
                   uint32_t *const tags)
{
    c2d_await_earlier_kernels();
    const c2d_line line = c2d_line_at(&job, number);
    Key own_keys[KEYS_OF_THREAD] = {};
    uint32_t own_tags[KEYS_OF_THREAD] = {};
    const int64_t length = c2d_is_as_planned(&job) ? job.length : 0;
    for_own_keys(length, [&](int k, int64_t rank) {
        own_keys[k] = keys[rank], own_tags[k] = tags ? tags[rank] : 0;
    });
    for_own_keys(length, [&](int k, int64_t rank) {
        const Key key = tags ? own_keys[k] : as_cub_takes(job.keys, own_keys[k]);
        c2d_put_word(&job, &line, C2D_ORDER_VALUES, rank,
                     tagged<Key>::bits_of(job.keys, tagged<Key>::word(key, own_tags[k])));
        c2d_put_word(&job, &line, C2D_ORDER_PLACES, rank, own_tags[k] / 2);
        c2d_put_word(&job, &line, C2D_ORDER_RANKS, own_tags[k] / 2, (uint64_t)rank);
    });
}

template <class T> cub::DoubleBuffer<T> halves_of(char *run, int64_t length)
{
    return {(T *)run, run ? (T *)run + c2d_half_of_radix_run(length) : nullptr};
}

// Without `room`, it only says how many bytes that needs. `half` is where the results are.
template <class Key>
c2d_status run_cub(const c2d_order_job *job, const c2d_order_plan *plan, char *room, size_t *bytes,
                   int *half, cudaStream_t stream)
{
    constexpr int bits = 8 * sizeof(Key);
    const int count = (int)job->length, unused_bits = bits - 8 * job->keys.bytes;
    auto keys = halves_of<Key>(plan->runs[0], count);
    auto reals = halves_of<float>(plan->runs[0], count);
    auto tags = halves_of<uint32_t>(plan->runs[1], count);
    cudaError_t result = cudaSuccess;
    if (plan->has_tags)
        result = cub::DeviceRadixSort::SortPairs(room, *bytes, keys, tags, count, unused_bits, bits,
                                                 stream);
    else if (job->keys.flips)
        result =
            cub::DeviceRadixSort::SortKeys(room, *bytes, reals, count, unused_bits, bits, stream);
    else if constexpr (bits == 32)
        result =
            cub::DeviceRadixSort::SortKeys(room, *bytes, keys, count, unused_bits, bits, stream);
    *half = keys.selector | reals.selector;
    return c2d_gpu_launch_status(result);
}

template <class Key>
c2d_status sort_line(const c2d_order_job *job, const c2d_order_plan *plan, int64_t number,
                     c2d_stream stream)
{
    const auto launch = [&](auto kernel, int half) {
        return c2d_launch_own(kernel, {c2d_ceil_div(job->length, KEYS_OF_BLOCK), C2D_THREADS},
                              nullptr, stream, *job, number,
                              halves_of<Key>(plan->runs[0], job->length).d_buffers[half],
                              halves_of<uint32_t>(plan->runs[1], job->length).d_buffers[half]);
    };
    size_t bytes = plan->radix_bytes;
    int half = 0;
    C2D_TRY(launch(c2d_make_keys<Key>, half));
    C2D_TRY(run_cub<Key>(job, plan, plan->radix_room, &bytes, &half, c2d_cuda_stream(stream)));
    return launch(c2d_put_sorted<Key>, half);
}

} // namespace

c2d_status c2d_gpu_measure_radix_sort(const c2d_order_job *job, c2d_order_plan *plan)
{
    int half = 0;
    return (job->keys.bytes == 8 ? run_cub<int64_t> : run_cub<int32_t>)(job, plan, nullptr,
                                                                        &plan->radix_bytes, &half,
                                                                        nullptr);
}

c2d_status c2d_gpu_sort_by_radix(const c2d_order_job *job, const c2d_order_plan *plan,
                                 c2d_stream stream)
{
    for (int64_t number = 0; number < job->lines; number++)
        C2D_TRY((job->keys.bytes == 8 ? sort_line<int64_t> : sort_line<int32_t>)(job, plan, number,
                                                                                 stream));
    return C2D_OK;
}
