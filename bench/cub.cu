#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <cub/device/device_transform.cuh>
#include <cub/version.cuh>
#include <memory>

#include "harness.cuh"

std::string cub_name()
{
    return "CUB " + std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION);
}

template <class T> static void transform(c2d_array a, c2d_array b, c2d_array sum)
{
    C2D_CUDA_CHECK(cub::DeviceTransform::Transform(cuda::std::make_tuple((T *)a.data, (T *)b.data),
                                                   (T *)sum.data, a.rows * a.cols, Add{}));
}

// CUB knows no pitch, so it gets as many elements in one flat run. It keeps the tile size of its
// first call for each type, which is why no small call may come first.
void cub_add(c2d_array a, c2d_array b, c2d_array sum)
{
    (a.type == C2D_UINT8     ? transform<uint8_t>
     : a.type == C2D_FLOAT16 ? transform<__half>
                             : transform<float>)(a, b, sum);
}

template <class Call> static Action with_scratch(Call call)
{
    size_t bytes = 0;
    C2D_CUDA_CHECK(call(nullptr, bytes));
    const auto scratch = std::make_shared<Array>(C2D_UINT8, 1, (int64_t)bytes + 1);
    return [=]() mutable { C2D_CUDA_CHECK(call(scratch->data, bytes)); };
}

static Action plain_row_sums(c2d_array values, c2d_array sums)
{
    return with_scratch([=](void *scratch, size_t &bytes) {
        return cub::DeviceSegmentedReduce::Sum(scratch, bytes, (float *)values.data,
                                               (float *)sums.data, values.rows, values.offsets,
                                               values.offsets + 1);
    });
}

// From 3.5 on, CUB gives short rows fewer threads if it is told the longest one's length. Only its
// dispatch function takes that.
Action cub_row_sums(c2d_array values, c2d_array sums)
{
    const Action plain = plain_row_sums(values, sums);
#if CUB_VERSION >= 300500
    const Action told = with_scratch([=](void *scratch, size_t &bytes) {
        return cub::detail::segmented_reduce::dispatch(
            scratch, bytes, (float *)values.data, (float *)sums.data, values.rows, values.offsets,
            values.offsets + 1, cuda::std::plus<>{}, 0.0f, (size_t)values.cols, nullptr);
    });
    if (gpu_milliseconds(told) < gpu_milliseconds(plain))
        return told;
#endif
    return plain;
}

Action cub_sum(c2d_array values, c2d_array total)
{
    return with_scratch([=](void *scratch, size_t &bytes) {
        return cub::DeviceReduce::Sum(scratch, bytes, (float *)values.data, (float *)total.data,
                                      values.rows * values.cols);
    });
}

Action cub_scan_by_key(c2d_array keys, c2d_array values, c2d_array scans)
{
    return with_scratch([=](void *scratch, size_t &bytes) {
        return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, (int *)keys.data,
                                                  (float *)values.data, (float *)scans.data,
                                                  (int)keys.cols);
    });
}

struct IsBelow {
    float limit;
    __device__ bool operator()(float value) const { return value < limit; }
};

Action cub_select_below(float limit, c2d_array values, c2d_array kept, c2d_array count)
{
    return with_scratch([=](void *scratch, size_t &bytes) {
        return cub::DeviceSelect::If(scratch, bytes, (float *)values.data, (float *)kept.data,
                                     (int64_t *)count.data, kept.cols, IsBelow{limit});
    });
}

template <class T, class Level>
static Action count_evenly(Level low, Level high, c2d_array values, c2d_array counts)
{
    return with_scratch([=](void *scratch, size_t &bytes) {
        return cub::DeviceHistogram::HistogramEven(scratch, bytes, (T *)values.data,
                                                   (int *)counts.data, (int)counts.cols + 1, low,
                                                   high, (int)(values.rows * values.cols));
    });
}

Action cub_count_bytes(c2d_array bytes, c2d_array counts)
{
    return count_evenly<uint8_t>(0, 256, bytes, counts);
}

Action cub_count_reals(float low, float high, c2d_array values, c2d_array counts)
{
    return count_evenly<float>(low, high, values, counts);
}
