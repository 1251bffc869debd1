// CUB's radix sort, as its documentation describes it: stable, by the bits from `begin_bit` on,
// with -0 equal to 0. The results end in either half of a double buffer.
#ifndef STANDIN_CUB_DEVICE_RADIX_SORT_CUH
#define STANDIN_CUB_DEVICE_RADIX_SORT_CUH

#include <cuda_runtime.h>
#include <string.h>

#include <algorithm>
#include <numeric>
#include <type_traits>
#include <vector>

namespace cub {

template <class T> struct DoubleBuffer {
    T *d_buffers[2];
    int selector = 0;

    DoubleBuffer(T *current, T *alternate) : d_buffers{current, alternate} {}
    T *Current() const { return d_buffers[selector]; }
    T *Alternate() const { return d_buffers[!selector]; }
};

struct DeviceRadixSort {
    template <class Key, class Value>
    static cudaError_t SortPairs(void *room, size_t &bytes, DoubleBuffer<Key> &keys,
                                 DoubleBuffer<Value> &values, int count, int begin_bit, int,
                                 cudaStream_t stream)
    {
        if (!room)
            return bytes = 1000, cudaSuccess;
        cudaLaunchConfig_t config = {};
        config.gridDim = config.blockDim = dim3(1, 1, 1);
        config.stream = stream;
        const cudaError_t result = cudaLaunchKernelEx(&config, sort<Key, Value>, room, bytes, keys,
                                                      values, count, begin_bit);
        keys.selector = values.selector = !keys.selector;
        return result;
    }

    template <class Key>
    static cudaError_t SortKeys(void *room, size_t &bytes, DoubleBuffer<Key> &keys, int count,
                                int begin_bit, int end_bit, cudaStream_t stream)
    {
        DoubleBuffer<Key> same = keys;
        return SortPairs(room, bytes, keys, same, count, begin_bit, end_bit, stream);
    }

private:
    template <class Key, class Value>
    static void sort(void *room, size_t bytes, DoubleBuffer<Key> keys, DoubleBuffer<Value> values,
                     int count, int begin_bit)
    {
        memset(room, 0, bytes);
        std::vector<int> order(count);
        std::iota(order.begin(), order.end(), 0);
        std::stable_sort(order.begin(), order.end(), [&](int a, int b) {
            return rank_of(keys.Current()[a]) >> begin_bit < rank_of(keys.Current()[b]) >>
                   begin_bit;
        });
        for (int k = 0; k < count; k++) {
            keys.Alternate()[k] = keys.Current()[order[k]];
            values.Alternate()[k] = values.Current()[order[k]];
        }
    }

    template <class Key> static int64_t rank_of(Key key)
    {
        if constexpr (std::is_integral_v<Key>) {
            return key;
        } else {
            int32_t bits;
            memcpy(&bits, &key, sizeof bits);
            return bits == INT32_MIN ? 0 : bits < 0 ? bits ^ INT32_MAX : bits;
        }
    }
};

} // namespace cub

#endif
