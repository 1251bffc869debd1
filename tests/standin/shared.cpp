// The shared memory that a launch asks for, and asynchronous copies into any shared memory.
#include <sanitizer/asan_interface.h>

#include <cstring>
#include <vector>

#include "cuda_pipeline_primitives.h"
#include "standin.h"

namespace {

struct Copy {
    void *target;
    size_t bytes;
    char data[16];
};

alignas(16) char memories[most_cluster_blocks][most_shared_bytes];
std::vector<Copy> pending[most_cluster_blocks][most_threads];

} // namespace

void give_shared_memory(unsigned rank, size_t bytes)
{
    ASAN_POISON_MEMORY_REGION(memories[rank], most_shared_bytes);
    ASAN_UNPOISON_MEMORY_REGION(memories[rank], bytes);
    memset(memories[rank], 0xa5, bytes);
}

char *standin_shared_memory() { return memories[rank_in_cluster()]; }

void *__cluster_map_shared_rank(const void *own, unsigned rank)
{
    require_running_block(rank);
    return memories[rank] + ((const char *)own - standin_shared_memory());
}

void __pipeline_memcpy_async(void *shared, const void *global, size_t bytes)
{
    standin_check_access(shared, (int)bytes);
    standin_check_access(global, (int)bytes);
    Copy copy = {shared, bytes, {}};
    memcpy(copy.data, global, bytes);
    memset(shared, 0xa5, bytes);
    pending[rank_in_cluster()][threadIdx.x].push_back(copy);
}

void __pipeline_wait_prior(size_t newest_to_leave)
{
    if (newest_to_leave != 0)
        fault("the stand-in knows only waits for all copies");
    std::vector<Copy> &copies = pending[rank_in_cluster()][threadIdx.x];
    for (const Copy &copy : copies)
        memcpy(copy.target, copy.data, copy.bytes);
    copies.clear();
}
