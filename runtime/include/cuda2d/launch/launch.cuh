// Launches. Every kernel takes a schedule and the op's arguments, and calls
// c2d_await_earlier_kernels() before it touches memory.
//
// Each shared library has a CUDA runtime of its own, which knows only that library's kernels. So
// whatever hands a kernel to CUDA is here and static, and cannot be bound to another's copy.
#ifndef C2D_LAUNCH_CUH
#define C2D_LAUNCH_CUH

#include "cuda2d/launch/planes.cuh"

static inline void c2d_note_result(c2d_call *call, cudaError_t result)
{
    if (result == cudaSuccess)
        return;
    cudaGetLastError();
    c2d_call_failed(call, result);
}

struct c2d_kernel_facts {
    bool awaits; // it was compiled to wait for the kernel before it
    bool has_clusters;
    int most_threads;      // in a block, as a power of two, for which its registers suffice
    int most_shared_bytes; // that a launch can ask for
    int registers;         // of a thread
    int multiprocessors;
    int cache_bytes; // of the second level
};

static inline cudaError_t c2d_find_facts(c2d_kernel_facts *facts, const void *kernel, int ordinal)
{
    cudaFuncAttributes attributes;
    int shared_bytes = 0, has_clusters = 0, multiprocessors = 0, cache_bytes = 0;
    cudaError_t result = cudaFuncGetAttributes(&attributes, kernel);
    if (result == cudaSuccess)
        result =
            cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, ordinal);
    if (result == cudaSuccess)
        result = cudaDeviceGetAttribute(&has_clusters, cudaDevAttrClusterLaunch, ordinal);
    if (result == cudaSuccess)
        result = cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, ordinal);
    if (result == cudaSuccess)
        result = cudaDeviceGetAttribute(&cache_bytes, cudaDevAttrL2CacheSize, ordinal);
    if (result != cudaSuccess)
        return result;
    // The GPU's generation does not settle this: it may run an older architecture's PTX.
    const bool is_for_sm_90 = attributes.ptxVersion >= 90;
    *facts = {is_for_sm_90,
              is_for_sm_90 && has_clusters,
              1 << (31 - __builtin_clz((unsigned)attributes.maxThreadsPerBlock)),
              shared_bytes - (int)attributes.sharedSizeBytes,
              attributes.numRegs,
              multiprocessors,
              cache_bytes};
    return cudaSuccess;
}

C2D_COMPILED_ONCE cudaError_t c2d_recall_facts(c2d_kernel_facts *facts, const void *kernel)
{
    constexpr int remembered = 31;
    static thread_local struct {
        const void *kernel;
        int ordinal;
        c2d_kernel_facts facts;
    } answers[remembered];

    int ordinal = 0;
    auto &answer = answers[(uintptr_t)kernel % remembered];
    cudaError_t result = cudaGetDevice(&ordinal);
    if (result == cudaSuccess && (answer.kernel != kernel || answer.ordinal != ordinal)) {
        result = c2d_find_facts(&answer.facts, kernel, ordinal);
        answer.kernel = result == cudaSuccess ? kernel : nullptr;
        answer.ordinal = ordinal;
    }
    *facts = result == cudaSuccess ? answer.facts
                                   : c2d_kernel_facts{false, false, C2D_THREADS, 0, 0, 1, 0};
    return result;
}

static inline c2d_kernel_facts c2d_facts_of(c2d_call *call, const void *kernel)
{
    c2d_kernel_facts facts;
    c2d_note_result(call, c2d_recall_facts(&facts, kernel));
    return facts;
}

// Where the host knows only a bound for a kernel's units of work, each block takes every
// gridDim.x-th unit. Blocks that find none still take time, so there are not too many.
static inline int64_t c2d_blocks_for(int64_t units, const c2d_extent &extent,
                                     const c2d_kernel_facts &facts,
                                     int for_each_multiprocessor = 128)
{
    return extent.latest
               ? c2d_min_i64(units, (int64_t)facts.multiprocessors * for_each_multiprocessor)
               : units;
}

template <class Schedule, class Args> using c2d_kernel = void (*)(Schedule, Args);

static inline void c2d_describe_launch(cudaLaunchConfig_t &config,
                                       cudaLaunchAttribute (&attributes)[2],
                                       const c2d_kernel_facts &facts, const c2d_blocks &blocks,
                                       c2d_stream stream)
{
    constexpr int64_t tallest_grid = 65535;
    const int64_t depth = c2d_ceil_div(blocks.plane_groups(), tallest_grid);
    config.gridDim = dim3((unsigned)blocks.count,
                          (unsigned)c2d_ceil_div(blocks.plane_groups(), depth), (unsigned)depth);
    config.blockDim = dim3((unsigned)blocks.threads, (unsigned)blocks.planes_in_block);
    config.dynamicSmemBytes = (size_t)blocks.shared_bytes;
    config.stream = c2d_cuda_stream(stream);
    config.attrs = attributes;
    if (facts.awaits && !blocks.is_one_wave) {
        attributes[config.numAttrs].id = cudaLaunchAttributeProgrammaticStreamSerialization;
        attributes[config.numAttrs++].val.programmaticStreamSerializationAllowed = 1;
    }
    if (blocks.per_cluster > 1) {
        attributes[config.numAttrs].id = cudaLaunchAttributeClusterDimension;
        attributes[config.numAttrs++].val.clusterDim = {(unsigned)blocks.per_cluster, 1, 1};
    }
}

// Returns whether the launch is to go ahead.
C2D_COMPILED_ONCE bool c2d_configure_launch(cudaLaunchConfig_t &config,
                                            cudaLaunchAttribute (&attributes)[2], c2d_call *call,
                                            const void *kernel, const c2d_blocks &blocks)
{
    if (!c2d_call_may_launch(call, c2d_min_i64(blocks.count, UINT32_MAX) * blocks.plane_groups()))
        return false;
    const c2d_kernel_facts facts = c2d_facts_of(call, kernel);
    c2d_describe_launch(config, attributes, facts, blocks, c2d_call_stream(call));
    // More than 48 KB in all needs leave. That lasts only as long as the context, so it is asked
    // for each time.
    if (blocks.shared_bytes > 32 << 10)
        c2d_note_result(call,
                        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                             facts.most_shared_bytes));
    return c2d_call_status(call) == C2D_OK;
}

// It also says yes where there will be no launch.
C2D_COMPILED_ONCE bool c2d_cluster_fits(c2d_call *call, const void *kernel, c2d_blocks blocks)
{
    const int wanted = blocks.per_cluster;
    int most = wanted;
    cudaLaunchAttribute attributes[2] = {};
    cudaLaunchConfig_t config = {};
    blocks.per_cluster = 1;
    if (c2d_configure_launch(config, attributes, call, kernel, blocks))
        c2d_note_result(call, cudaOccupancyMaxPotentialClusterSize(&most, kernel, &config));
    return wanted <= most;
}

template <class Args, class = decltype(Args::all_planes)>
static Args c2d_for_planes(Args args, const c2d_plane_set &planes)
{
    args.all_planes = planes;
    return args;
}

template <class Args, class... Unused>
static const Args &c2d_for_planes(const Args &args, const Unused &...)
{
    return args;
}

template <class Schedule, class Args>
static void c2d_launch_blocks(c2d_call *call, c2d_kernel<Schedule, Args> kernel,
                              const c2d_blocks &blocks, const Schedule &schedule, const Args &args)
{
    cudaLaunchAttribute attributes[2] = {};
    cudaLaunchConfig_t config = {};
    if (c2d_configure_launch(config, attributes, call, (const void *)kernel, blocks))
        c2d_note_result(call, cudaLaunchKernelEx(&config, kernel, schedule,
                                                 c2d_for_planes(args, blocks.planes)));
}

// The stage's shape, as the schedule takes it.
template <class Schedule> struct c2d_shape_for : c2d_shape {
    c2d_shape_for(c2d_call *own_call, int stage) : c2d_shape(c2d_call_shape(own_call, stage)) {}
};

// Spares ordinary calls the planning of a schedule that is only for views with column strides.
template <class Schedule> constexpr bool c2d_is_for_strides = false;

template <class Schedule, class... Others, class Args>
static void c2d_launch_suitable(const c2d_shape &shape, const Args &args,
                                c2d_kernel<Schedule, Args> kernel,
                                c2d_kernel<Others, Args>... others)
{
    if (!c2d_is_for_strides<Schedule> || shape.is_strided) {
        const Schedule schedule(shape);
        if (sizeof...(Others) == 0 || schedule.suits())
            return c2d_launch_blocks(
                shape.call, kernel,
                c2d_blocks_of_threads(shape, schedule.threads(), c2d_takes_whole_blocks<Schedule>),
                schedule, args);
    }
    if constexpr (sizeof...(Others) > 0)
        c2d_launch_suitable(shape, args, others...);
}

// An element-wise stage, with a block for each tile. It runs the first of the kernels whose
// schedule suits the views, or else the last.
template <class Schedule, class... Others, class Args>
static void c2d_launch(c2d_call *call, int stage, const Args &args,
                       c2d_kernel<Schedule, Args> kernel, c2d_kernel<Others, Args>... others)
{
    c2d_launch_suitable(c2d_shape_for<Schedule>(call, stage), args, kernel, others...);
}

#endif
