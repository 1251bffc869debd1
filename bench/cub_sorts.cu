// CUB's sorts of float32 rows, for cub_sorts.py. As in CUB, a call without scratch memory only says
// how much it needs.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/version.cuh>

extern "C" int bench_cub_version() { return CUB_VERSION; }

// `form` is 0 for DeviceSegmentedSort, 1 for its radix form, and 2 for one row.
extern "C" int bench_cub_sort(int form, void *scratch, size_t *bytes, const float *keys,
                              float *sorted, const int *offsets, int rows, int count,
                              cudaStream_t stream)
{
    constexpr int bits = 32;
    if (form == 0)
        return cub::DeviceSegmentedSort::SortKeys(scratch, *bytes, keys, sorted, count, rows,
                                                  offsets, offsets + 1, stream);
    if (form == 1)
        return cub::DeviceSegmentedRadixSort::SortKeys(scratch, *bytes, keys, sorted, count, rows,
                                                       offsets, offsets + 1, 0, bits, stream);
    return cub::DeviceRadixSort::SortKeys(scratch, *bytes, keys, sorted, count, 0, bits, stream);
}
