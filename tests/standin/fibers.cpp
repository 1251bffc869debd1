// Launches. A thread runs on a fiber until it ends or meets its warp or its block.
#include <sanitizer/common_interface_defs.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "standin.h"

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace {

constexpr unsigned warp_size = 32, most_threads = 1024;
constexpr size_t stack_bytes = 1 << 20;

enum class State { ready, at_warp, at_block, done };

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
Fiber fibers[most_threads];
Fiber *idle[most_threads];
unsigned fiber_count, idle_count;
Thread threads[most_threads];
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
    Thread &thread = threads[threadIdx.x];
    if (!thread.fiber)
        fault("a kernel that synchronises cannot run under ThreadSanitizer");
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
    threadIdx.x = index;
#ifdef STANDIN_TSAN
    thread_body(thread_closure);
    thread.state = State::done;
    return;
#endif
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

// Runs a warp until each of its threads has ended or reached a block barrier.
void run_warp(unsigned first)
{
    for (;;) {
        unsigned waiting = 0;
        for (unsigned step = 0; step < warp_size; step++) {
            const unsigned index = first + in_order(step, warp_size);
            if (threads[index].state == State::ready)
                resume(index);
            waiting += threads[index].state == State::at_warp;
        }
        if (waiting == 0)
            return;
        if (waiting != warp_size)
            fault("only part of a warp reached a shuffle");
        for (unsigned lane = 0; lane < warp_size; lane++) {
            exchanged[lane] = threads[first + lane].word;
            threads[first + lane].state = State::ready;
        }
    }
}

void run_block()
{
    const unsigned count = blockDim.x;
    for (unsigned index = 0; index < count; index++)
        threads[index] = {nullptr, State::ready, 0};
    for (;;) {
        for (unsigned step = 0; step < count / warp_size; step++)
            run_warp(in_order(step, count / warp_size) * warp_size);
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

} // namespace

const uint32_t *standin_exchange(unsigned mask, uint32_t word)
{
    if (mask != ~0U)
        fault("the stand-in knows only whole-warp shuffles");
    threads[threadIdx.x].word = word;
    wait_as(State::at_warp);
    return exchanged;
}

void __syncthreads() { wait_as(State::at_block); }

long standin_launch_count() { return launch_count; }

cudaError_t standin_launch(const cudaLaunchConfig_t &config, void (*thread)(const void *),
                           const void *closure)
{
    ApiCall call;
    if (call.fails())
        return call.result();
    if (!config.stream)
        fault("a launch on stream 0, whose meaning depends on nvcc's flags");
    const unsigned blocks = config.gridDim.x;
    blockDim = config.blockDim;
    gridDim = config.gridDim;
    if (blocks == 0 || blocks > INT32_MAX || blockDim.x == 0 || blockDim.x > most_threads ||
        blockDim.x % warp_size != 0)
        return call.refuse(cudaErrorInvalidConfiguration);
    const DeviceAccess access;
    thread_body = thread;
    thread_closure = closure;
    const bool takes_blocks_backwards = launch_count++ % 2 != 0;
    for (unsigned step = 0; step < blocks; step++) {
        blockIdx.x = takes_blocks_backwards ? blocks - 1 - step : step;
        is_backwards = (step + launch_count / 2) % 2 != 0;
        run_block();
    }
    return cudaSuccess;
}
