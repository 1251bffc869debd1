// cuda2d.hpp. This runs on the stand-in, which counts what is left unreleased.
#include <array>
#include <cuda2d.hpp>
#include <cuda_runtime_api.h>
#include <span>
#include <vector>

#include "stacks.h"
extern "C" {
#include "check.h"
}

static_assert(!std::is_copy_constructible_v<c2d::array> && !std::is_copy_assignable_v<c2d::array>);
static_assert(!std::is_copy_constructible_v<c2d::offsets>);
static_assert(!std::is_copy_constructible_v<c2d::arrays<stacks_arrays>>);
static_assert(!std::is_convertible_v<c2d::array, c2d_array>, "a temporary gives no view");
static_assert(c2d::type_of<const long long>() == C2D_INT64 &&
              c2d::type_of<uint16_t>() == C2D_UINT16);
static_assert(c2d::type_of<std::array<uint8_t, 3>>() == C2D_CHANNELS(C2D_UINT8, 3));
static_assert(c2d::type_of<float[2]>() == C2D_CHANNELS(C2D_FLOAT32, 2));

template <class Call> static void expect_error(c2d_status status, const char *message, Call call)
{
    try {
        call();
    } catch (const c2d::error &error) {
        EXPECT(error.status() == status &&
               std::string(error.what()).find(message) != std::string::npos);
        return;
    }
    fail(HERE, "nothing was thrown");
}

TEST(owners_release_once_however_they_are_moved)
{
    {
        const std::vector<int64_t> lengths = {2, 0, 1};
        const stacks_dims dims = {1, 2, 3, 3, lengths.data(), 4};
        c2d::arrays first(stacks_create, stacks_destroy, dims, device);
        c2d::arrays second(stacks_create, stacks_destroy, dims, device);
        second = std::move(first);
        const c2d::arrays m = std::move(second);

        std::vector<c2d::array> kept(1);
        kept[0] = c2d::array(C2D_INT32, 9, 9, device);
        kept[0] = c2d::array(C2D_INT32, 2, 3, device);
        const c2d::offsets rows = c2d::offsets::from_lengths(lengths, device);
        kept.emplace_back(C2D_INT32, rows);
        EXPECT(kept[1]->rows == 3 && c2d_offsets_total(rows) == 3);
        kept.pop_back();

        std::vector<int32_t> values = {1, 2, 3, 4, 5, 6};
        c2d::check(c2d_copy(kept[0], c2d::view(values, 2, 3), nullptr));
        stacks_arrays call = m;
        call.a = call.flat = kept[0];
        c2d::check(stacks_add(&call, nullptr));
        c2d::check(c2d_copy(c2d::view(std::span(values), 2, 3), m.b, nullptr));
        EXPECT(values == std::vector<int32_t>({2, 4, 6, 8, 10, 12}));
    }
    EXPECT_EQUAL(standin_live_objects(), 0);
}

TEST(failures_are_exceptions)
{
    expect_error(C2D_ERROR_ARGUMENT, "c2d_alloc",
                 [] { return c2d::array(C2D_INT32, -1, 1, device); });
    expect_error(C2D_ERROR_ARGUMENT, "row 1", [] {
        return c2d::offsets::from_csr(std::array{0, 2, 1}, device);
    });
    expect_error(C2D_ERROR_SHAPE, "5 elements are not 2 x 2",
                 [five = std::vector<float>(5)] { return c2d::view(five, 2, 2); });
    expect_error(C2D_ERROR_ARGUMENT, "stacks_create", [] {
        return c2d::arrays(stacks_create, stacks_destroy, {-1, 1, 1, 0, nullptr, 1}, device);
    });
    EXPECT_EQUAL(standin_live_objects(), 0);
}

// The members by which cv::cuda::GpuMat is known. examples/opencv_roi.cpp has a real cv::Mat.
struct GpuMatrix {
    int rows, cols;
    size_t step;
    unsigned char *data;
    int opencv_type;
    void *cudaPtr() const { return data; }
    int depth() const { return opencv_type & 7; }
    int channels() const { return (opencv_type >> 3) + 1; }
};

TEST(a_gpu_matrix_is_on_the_gpu)
{
    enum { CV_32FC2 = 13, CV_8UC5 = 32 };
    unsigned char bytes[1] = {};
    const c2d_array view = c2d::view(GpuMatrix{4, 5, 512, bytes, CV_32FC2});
    EXPECT(view.data == bytes && view.rows == 4 && view.cols == 5 && view.pitch == 512);
    EXPECT(view.device == C2D_CUDA && view.type == C2D_CHANNELS(C2D_FLOAT32, 2));
    expect_error(C2D_ERROR_ARGUMENT, "four channels", [&] {
        return c2d::view(GpuMatrix{4, 5, 512, bytes, CV_8UC5});
    });
}

TEST(a_constant_container_is_no_output)
{
    std::vector<int32_t> values = {1, 2};
    const std::vector<int32_t> &constant = values;
    stacks_arrays m = {};
    m.a = m.b = c2d::view(constant, 1, 2);
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "read-only", stacks_shift(&m, nullptr));
    std::vector<int32_t> other(2);
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "read-only", c2d_copy(m.b, c2d::view(other, 1, 2), nullptr));
    C2D_CHECK(c2d_copy(c2d::view(std::span(other), 1, 2), m.a, nullptr));
    EXPECT(other == values);
}
