// Launches. A thread runs on a fiber until it ends or meets its warp, block or cluster.
#include <sanitizer/common_interface_defs.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "standin.h"

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace {

constexpr unsigned warp_size = 32;
constexpr size_t stack_bytes = 1 << 20;

enum class State { ready, at_warp, at_block, at_cluster, done };

struct Fiber {
    void *jump[5];
    const void *stack;
    size_t stack_size;
    bool has_started;
};

struct Thread {
    Fiber *fiber;
    State state;
    uint32_t word;
};

Fiber scheduler;
Fiber fibers[most_cluster_blocks * most_threads];
Fiber *idle[most_cluster_blocks * most_threads];
unsigned fiber_count, idle_count;
Thread cluster[most_cluster_blocks][most_threads];
Thread *threads; // of the block that runs
unsigned cluster_blocks = 1, cluster_barriers_passed;
uint32_t exchanged[warp_size];
void (*thread_body)(const void *);
const void *thread_closure;
long launch_count;
bool is_backwards;

void fiber_main();

void leave_for([[maybe_unused]] void **fake_stack, [[maybe_unused]] const Fiber &to)
{
#ifdef STANDIN_ASAN
    __sanitizer_start_switch_fiber(fake_stack, to.stack, to.stack_size);
#endif
}

void arrive([[maybe_unused]] void *fake_stack, [[maybe_unused]] Fiber *from)
{
#ifdef STANDIN_ASAN
    __sanitizer_finish_switch_fiber(fake_stack, from ? &from->stack : nullptr,
                                    from ? &from->stack_size : nullptr);
#endif
}

// swapcontext would make a system call at every switch, so ucontext serves only to start a fiber.
__attribute__((noinline, no_sanitize("address", "undefined"))) void jump_to(Fiber &to)
{
    if (to.has_started)
        __builtin_longjmp(to.jump, 1);
    to.has_started = true;
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_sp = (void *)to.stack;
    context.uc_stack.ss_size = to.stack_size;
    makecontext(&context, fiber_main, 0);
    setcontext(&context);
}

__attribute__((noinline, no_sanitize("address", "undefined"))) void switch_fiber(Fiber &from,
                                                                                 Fiber &to)
{
    void *fake_stack = nullptr;
    from.has_started = true;
    leave_for(&fake_stack, to);
    if (!__builtin_setjmp(from.jump))
        jump_to(to);
    arrive(fake_stack, &to == &scheduler ? &scheduler : nullptr);
}

void wait_as(State state)
{
    Thread &thread = threads[standin_thread()];

    thread.state = state;
    switch_fiber(*thread.fiber, scheduler);
}

void fiber_main()
{
    arrive(nullptr, &scheduler);
    for (;;) {
        thread_body(thread_closure);
        wait_as(State::done);
    }
}

void resume(unsigned index)
{
    Thread &thread = threads[index];
    threadIdx = dim3(index % blockDim.x, index / blockDim.x, 0);
    if (!thread.fiber && idle_count == 0) {
        void *const stack = mmap(nullptr, stack_bytes, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        fibers[fiber_count] = {{}, stack, stack_bytes, false};
        idle[idle_count++] = &fibers[fiber_count++];
    }
    if (!thread.fiber)
        thread.fiber = idle[--idle_count];
    switch_fiber(scheduler, *thread.fiber);
    if (thread.state == State::done)
        idle[idle_count++] = thread.fiber;
}

unsigned in_order(unsigned step, unsigned count) { return is_backwards ? count - 1 - step : step; }

unsigned block_threads() { return blockDim.x * blockDim.y; }

// A plane that does not exist ends all of its threads at once. No other thread may miss a shuffle.
bool has_left_with_its_plane(unsigned index)
{
    bool have_all_left = blockDim.y > 1;
    for (unsigned x = 0; x < blockDim.x; x++)
        have_all_left &= threads[index - index % blockDim.x + x].state == State::done;
    return have_all_left;
}

// Runs a warp until each of its threads has ended or reached a block barrier.
void run_warp(unsigned first)
{
    const unsigned lanes =
        block_threads() - first < warp_size ? block_threads() - first : warp_size;
    for (;;) {
        unsigned waiting = 0;
        for (unsigned step = 0; step < lanes; step++) {
            const unsigned index = first + in_order(step, lanes);
            if (threads[index].state == State::ready)
                resume(index);
            waiting += threads[index].state == State::at_warp;
        }
        if (waiting == 0)
            return;
        for (unsigned lane = 0; lane < warp_size; lane++) {
            Thread &thread = threads[first + lane];
            if (lane >= lanes ||
                (thread.state != State::at_warp && !has_left_with_its_plane(first + lane)))
                fault("only part of a warp reached a shuffle");
            exchanged[lane] = thread.word;
            thread.state = thread.state == State::done ? State::done : State::ready;
        }
    }
}

// Runs a block until each of its threads has ended or reached a cluster barrier.
void run_block()
{
    const unsigned count = block_threads(), warps = (count + warp_size - 1) / warp_size;
    for (;;) {
        for (unsigned step = 0; step < warps; step++)
            run_warp(in_order(step, warps) * warp_size);
        unsigned waiting = 0;
        for (unsigned index = 0; index < count; index++)
            waiting += threads[index].state == State::at_block;
        if (waiting == 0)
            return;
        if (waiting != count)
            fault("only part of a block reached a barrier");
        for (unsigned index = 0; index < count; index++)
            threads[index].state = State::ready;
    }
}

void run_cluster(unsigned first_block, size_t shared_bytes)
{
    for (unsigned rank = 0; rank < cluster_blocks; rank++) {
        give_shared_memory(rank, shared_bytes);
        for (unsigned index = 0; index < block_threads(); index++)
            cluster[rank][index] = {nullptr, State::ready, 0};
    }
    for (cluster_barriers_passed = 0;; cluster_barriers_passed++) {
        unsigned waiting = 0;
        for (unsigned step = 0; step < cluster_blocks; step++) {
            blockIdx.x = first_block + in_order(step, cluster_blocks);
            threads = cluster[rank_in_cluster()];
            run_block();
            for (unsigned index = 0; index < block_threads(); index++) {
                waiting += threads[index].state == State::at_cluster;
                threads[index].state = State::ready;
            }
        }
        if (waiting == 0)
            return;
        if (waiting != cluster_blocks * block_threads())
            fault("only part of a cluster reached a barrier");
    }
}

unsigned blocks_per_cluster(const cudaLaunchConfig_t &config)
{
    for (unsigned k = 0; k < config.numAttrs; k++)
        if (config.attrs[k].id == cudaLaunchAttributeClusterDimension)
            return config.attrs[k].val.clusterDim.x;
    return 1;
}

} // namespace

unsigned rank_in_cluster() { return blockIdx.x % cluster_blocks; }

void require_running_block(unsigned rank)
{
    if (rank >= cluster_blocks || cluster_barriers_passed == 0)
        fault("an access to a block that may not be running");
}

void __cluster_barrier_wait() { wait_as(State::at_cluster); }

const uint32_t *standin_exchange(unsigned mask, uint32_t word)
{
    if (mask != ~0U)
        fault("the stand-in knows only whole-warp shuffles");
    threads[standin_thread()].word = word;
    wait_as(State::at_warp);
    return exchanged;
}

void __syncthreads() { wait_as(State::at_block); }

long standin_launch_count() { return launch_count; }

static unsigned largest_cluster()
{
    return standin_machine.is_turing ? 1 : standin_machine.is_partition ? 2 : most_cluster_blocks;
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int *blocks, const void *,
                                                 const cudaLaunchConfig_t *)
{
    *blocks = (int)largest_cluster();
    return ApiCall().result();
}

cudaError_t standin_launch(const cudaLaunchConfig_t &config, const void *kernel,
                           void (*thread)(const void *), const void *closure)
{
    ApiCall call;
    if (call.fails())
        return call.result();
    if (!config.stream)
        fault("a launch on stream 0, whose meaning depends on nvcc's flags");
    constexpr unsigned tallest_grid = 65535;
    const unsigned blocks = config.gridDim.x;
    blockDim = config.blockDim;
    gridDim = config.gridDim;
    cluster_blocks = blocks_per_cluster(config);
    if (cluster_blocks == 0 || blocks % cluster_blocks != 0 || cluster_blocks > largest_cluster() ||
        config.dynamicSmemBytes > allowed_shared_bytes(kernel))
        return call.refuse(cudaErrorInvalidValue);
    if (blocks == 0 || blocks > INT32_MAX || block_threads() == 0 ||
        block_threads() > most_threads || gridDim.y - 1 >= tallest_grid ||
        gridDim.z - 1 >= tallest_grid)
        return call.refuse(cudaErrorInvalidConfiguration);
    if (is_skipped(config.stream))
        return cudaSuccess;
    const DeviceAccess access;
    thread_body = thread;
    thread_closure = closure;
    const bool takes_blocks_backwards = launch_count++ % 2 != 0;
    const uint64_t across = blocks / cluster_blocks, clusters = across * gridDim.y * gridDim.z;
    for (uint64_t step = 0; step < clusters; step++) {
        const uint64_t number = takes_blocks_backwards ? clusters - 1 - step : step;
        is_backwards = (step + launch_count / 2) % 2 != 0;
        blockIdx.y = (unsigned)(number / across % gridDim.y);
        blockIdx.z = (unsigned)(number / across / gridDim.y);
        run_cluster((unsigned)(number % across) * cluster_blocks, config.dynamicSmemBytes);
    }
    return cudaSuccess;
}
