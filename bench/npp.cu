// NVIDIA's NPP, which is looked for when the benchmark runs, since not every toolkit has it.
#include <dlfcn.h>

#include <algorithm>
#include <memory>

#include "harness.cuh"

namespace {

struct Pair { // an NppiSize or NppiPoint
    int x, y;
};

struct StreamContext {
    cudaStream_t stream;
    int device, multiprocessors, threads_per_multiprocessor, threads_per_block;
    size_t shared_bytes_per_block;
    int major, minor;
    unsigned stream_flags;
    int reserved;
};

StreamContext make_context()
{
    int device = 0;
    cudaDeviceProp gpu;
    C2D_CUDA_CHECK(cudaGetDevice(&device));
    C2D_CUDA_CHECK(cudaGetDeviceProperties(&gpu, device));
    return {nullptr,
            device,
            gpu.multiProcessorCount,
            gpu.maxThreadsPerMultiProcessor,
            gpu.maxThreadsPerBlock,
            gpu.sharedMemPerBlock,
            gpu.major,
            gpu.minor,
            0,
            0};
}

void *find_function(const std::string &library, const std::string &name)
{
    for (const std::string directory : {"", BENCH_TOOLKIT_LIBRARIES "/", "/usr/local/cuda/lib64/"})
        if (dlopen((directory + "libnppc.so").c_str(), RTLD_NOW | RTLD_GLOBAL))
            if (void *const handle =
                    dlopen((directory + "lib" + library + ".so").c_str(), RTLD_NOW))
                return dlsym(handle, ("nppi" + name + "_Ctx").c_str());
    return nullptr;
}

// Its status is not looked at, because its result is checked.
template <class... Arguments>
Action call_of(const std::string &library, const std::string &name, Arguments... arguments)
{
    static const StreamContext context = make_context();
    const auto function = (int (*)(Arguments..., StreamContext))find_function(library, name);
    return function ? Action([=] { function(arguments..., context); }) : Action();
}

Pair size_of(c2d_array array) { return {(int)array.cols, (int)array.rows}; }

} // namespace

Action npp_add(c2d_array a, c2d_array b, c2d_array sum)
{
    constexpr int64_t band_rows = 65535 * 8; // NPP fails on more
    std::vector<Action> bands;
    for (int64_t i = 0; i < a.rows && a.type != C2D_FLOAT64; i += band_rows) {
        const auto band = [&](const std::string &name, auto... scale) {
            return call_of("nppial", name, C2D_ROW(char, a, i), (int)a.pitch, C2D_ROW(char, b, i),
                           (int)b.pitch, C2D_ROW(char, sum, i), (int)sum.pitch,
                           Pair{(int)a.cols, (int)std::min(band_rows, a.rows - i)}, scale...);
        };
        bands.push_back(a.type == C2D_UINT8     ? band("Add_8u_C1RSfs", 0)
                        : a.type == C2D_FLOAT16 ? band("Add_16f_C1R")
                                                : band("Add_32f_C1R"));
    }
    if (bands.empty() || !bands[0])
        return {};
    return [=] {
        for (const Action &band : bands)
            band();
    };
}

Action npp_transpose(c2d_array a, c2d_array turned)
{
    return call_of("nppidei", "Transpose_32f_C1R", a.data, (int)a.pitch, turned.data,
                   (int)turned.pitch, size_of(a));
}

Action npp_grey(c2d_array rgb, c2d_array grey)
{
    return call_of("nppicc", "RGBToGray_8u_C3C1R", rgb.data, (int)rgb.pitch, grey.data,
                   (int)grey.pitch, size_of(grey));
}

Action npp_stencil(c2d_array a, c2d_array out)
{
    constexpr int replicate_border = 2;
    const float cross[] = {0, 0.2f, 0, 0.2f, 0.2f, 0.2f, 0, 0.2f, 0};
    const auto weights = std::make_shared<Array>(C2D_FLOAT32, 1, 9);
    C2D_CUDA_CHECK(cudaMemcpy(weights->data, cross, sizeof cross, cudaMemcpyHostToDevice));
    const Action filter = call_of("nppif", "FilterBorder_32f_C1R", a.data, (int)a.pitch, size_of(a),
                                  Pair{0, 0}, out.data, (int)out.pitch, size_of(out), weights->data,
                                  Pair{3, 3}, Pair{1, 1}, replicate_border);
    return filter ? Action([filter, weights] { filter(); }) : Action();
}
