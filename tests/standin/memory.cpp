// Device memory, pinned memory and copies.
#include <sanitizer/asan_interface.h>
#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <map>

#include "cuda.h"
#include "standin.h"

extern "C" char etext, end; // the program's own data, which is where __shared__ variables are

namespace {

constexpr size_t capacity = size_t{2} << 30, alignment = 512, page = 4096;

using Ranges = std::map<uintptr_t, size_t>; // sizes, by start
Ranges &device = *new Ranges;               // never destroyed, so that leak checks can follow them
Ranges &pinned = *new Ranges;
std::map<uintptr_t, int> &gpu_from = *new std::map<uintptr_t, int>; // by an allocation's start
size_t registered_bytes;
long word_accesses;
size_t high_water;

char *arena()
{
    static char *const start = (char *)mmap(nullptr, capacity, PROT_NONE,
                                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start;
}

bool holds(const Ranges &ranges, const void *pointer, size_t bytes)
{
    auto range = ranges.upper_bound((uintptr_t)pointer);
    return range != ranges.begin() &&
           (--range, (uintptr_t)pointer + bytes <= range->first + range->second);
}

bool is_in_arena(const void *pointer) { return (uintptr_t)pointer - (uintptr_t)arena() < capacity; }

cudaError_t allocate(void **memory, size_t bytes, cudaStream_t stream = nullptr)
{
    UnsafeCall call(stream);
    if (call.fails())
        return call.result();
    uintptr_t start = (uintptr_t)arena() + alignment;
    for (const auto &[taken, size] : device) {
        if (bytes < capacity && start + bytes + alignment <= taken)
            break;
        start = (taken + size + 2 * alignment - 1) / alignment * alignment;
    }
    const size_t offset = start - (uintptr_t)arena();
    if (bytes > capacity - offset - page)
        return call.refuse(cudaErrorMemoryAllocation);
    high_water = std::max(high_water, (offset + bytes + alignment + page) / page * page);
    *memory = bytes ? arena() + offset : nullptr;
    if (!bytes)
        return cudaSuccess;
    const DeviceAccess access;
    ASAN_POISON_MEMORY_REGION(arena() + offset - alignment, (bytes + 2 * alignment) / 8 * 8);
    ASAN_UNPOISON_MEMORY_REGION(*memory, bytes);
    memset(*memory, 0xa5, bytes);
    device[start] = bytes;
    gpu_from[start] = gpu_of_thread();
    live_objects++;
    return cudaSuccess;
}

} // namespace

DeviceAccess::DeviceAccess() { mprotect(arena(), high_water, PROT_READ | PROT_WRITE); }
DeviceAccess::~DeviceAccess() { mprotect(arena(), high_water, PROT_NONE); }

void standin_check_access(const void *address, int bytes)
{
    if ((uintptr_t)address % (unsigned)bytes != 0)
        fault("a misaligned access");
    const bool is_shared = address >= &etext && address < &end;
    if (!is_in_arena(address) && !is_shared && !holds(pinned, address, (size_t)bytes))
        fault("a kernel touched pageable host memory");
    word_accesses += is_in_arena(address);
}

long standin_word_access_count() { return word_accesses; }

size_t standin_registered_bytes() { return registered_bytes; }

cudaError_t cudaMalloc(void **memory, size_t bytes) { return allocate(memory, bytes); }

cudaError_t cudaMallocFromPoolAsync(void **memory, size_t bytes, cudaMemPool_t, cudaStream_t stream)
{
    return standin_machine.has_pools ? allocate(memory, bytes, stream) : cudaErrorNotSupported;
}

cudaError_t cudaMallocPitch(void **memory, size_t *pitch, size_t width, size_t height)
{
    *pitch = (width + alignment - 1) / alignment * alignment;
    return allocate(memory, *pitch * height);
}

cudaError_t cudaFree(void *memory)
{
    const UnsafeCall call;
    if (!memory)
        return call.result();
    const auto range = device.find((uintptr_t)memory);
    if (range == device.end())
        fault("cudaFree of what cudaMalloc did not give");
    ASAN_POISON_MEMORY_REGION(memory, (range->second + 7) / 8 * 8);
    gpu_from.erase(range->first);
    device.erase(range);
    live_objects--;
    return call.result();
}

cudaError_t cudaFreeAsync(void *memory, cudaStream_t) { return cudaFree(memory); }

cudaError_t cudaMallocHost(void **memory, size_t bytes)
{
    UnsafeCall call;
    if (call.fails() || bytes > capacity)
        return call.fails() ? call.result() : call.refuse(cudaErrorMemoryAllocation);
    *memory = memset(malloc(bytes), 0xa5, bytes);
    pinned[(uintptr_t)*memory] = bytes;
    live_objects++;
    return cudaSuccess;
}

cudaError_t cudaFreeHost(void *memory)
{
    const UnsafeCall call;
    if (!pinned.erase((uintptr_t)memory))
        fault("cudaFreeHost of what cudaMallocHost did not give");
    free(memory);
    live_objects--;
    return call.result();
}

cudaError_t cudaHostRegister(void *memory, size_t bytes, unsigned)
{
    const UnsafeCall call;
    if (!call.fails()) {
        pinned[(uintptr_t)memory] = bytes;
        registered_bytes += bytes;
    }
    return call.result();
}

cudaError_t cudaHostUnregister(void *memory)
{
    const UnsafeCall call;
    registered_bytes -= pinned.at((uintptr_t)memory);
    pinned.erase((uintptr_t)memory);
    return call.result();
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer)
{
    const ApiCall call;
    const bool is_device = holds(device, pointer, 1);
    attributes->type = is_device                   ? cudaMemoryTypeDevice
                       : holds(pinned, pointer, 1) ? cudaMemoryTypeHost
                                                   : cudaMemoryTypeUnregistered;
    attributes->device = is_device ? (--gpu_from.upper_bound((uintptr_t)pointer))->second : 0;
    const bool is_in_reach =
        is_device ? attributes->device == gpu_of_thread() || standin_machine.are_peers
                  : attributes->type == cudaMemoryTypeHost;
    attributes->devicePointer = is_in_reach ? (void *)pointer : nullptr;
    return call.result();
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *questions, void **answers,
                                CUdeviceptr pointer)
{
    cudaPointerAttributes attributes;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes addresses as numbers
    const cudaError_t result = cudaPointerGetAttributes(&attributes, (const void *)pointer);
    for (unsigned k = 0; k < count; k++)
        *(int *)answers[k] = questions[k] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE ? attributes.type
                             : questions[k] == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL
                                 ? attributes.device
                                 : 0;
    return (CUresult)result;
}

cudaError_t cudaMemsetAsync(void *memory, int value, size_t bytes, cudaStream_t stream)
{
    ApiCall call;
    if (call.fails() || !holds(device, memory, bytes))
        return call.fails() ? call.result() : call.refuse(cudaErrorInvalidValue);
    const DeviceAccess access;
    memset(memory, value, is_skipped(stream) ? 0 : bytes);
    return cudaSuccess;
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dst_pitch, const void *src, size_t src_pitch,
                              size_t width, size_t height, int, cudaStream_t stream)
{
    ApiCall call;
    if (call.fails())
        return call.result();
    if (width > dst_pitch || width > src_pitch || dst_pitch > INT32_MAX || src_pitch > INT32_MAX)
        return call.refuse(cudaErrorInvalidPitchValue);
    const DeviceAccess access;
    for (size_t row = 0; row < height && !is_skipped(stream); row++)
        memcpy((char *)dst + row * dst_pitch, (const char *)src + row * src_pitch, width);
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t bytes, int kind, cudaStream_t stream)
{
    return cudaMemcpy2DAsync(dst, bytes, src, bytes, bytes, 1, kind, stream);
}
