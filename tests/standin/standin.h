// What the stand-in's own files share.
#ifndef STANDIN_H
#define STANDIN_H

#include <mutex>

#include "cuda_runtime.h"

// One call of the API at a time. It carries an error if a test has asked for this call to fail.
class ApiCall {
public:
    ApiCall();
    cudaError_t result() const { return error; }
    bool fails() const { return error != cudaSuccess; }
    cudaError_t refuse(cudaError_t reason);

private:
    std::lock_guard<std::mutex> lock;
    cudaError_t error = cudaSuccess;
};

// One that allocates or waits, on `stream` if it has one.
struct UnsafeCall : ApiCall {
    explicit UnsafeCall(cudaStream_t stream = nullptr);
};

// Whether work on the stream is in a conditional node that does not run.
bool is_skipped(cudaStream_t stream);

// As any call of CUDA's runtime does, if the thread has no context.
void start_context();
int gpu_of_thread();

// Device memory can be touched while one of these exists.
struct DeviceAccess {
    DeviceAccess();
    ~DeviceAccess();
};

constexpr unsigned most_threads = 1024, most_cluster_blocks = 8;
constexpr size_t most_shared_bytes = 227 << 10;

unsigned rank_in_cluster();
void give_shared_memory(unsigned rank, size_t bytes);

// Ends the program unless the calling thread can know that this block of its cluster has started.
void require_running_block(unsigned rank);

// That a launch of the kernel may ask for.
size_t allowed_shared_bytes(const void *kernel);

[[noreturn]] void fault(const char *what);

extern long live_objects;

#endif
