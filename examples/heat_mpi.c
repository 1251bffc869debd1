/* Heat diffusion with the plate's rows split over MPI ranks. Beside its own rows, each rank keeps
 * a halo of its neighbours'. Each step spoils one more row of that, so one exchange serves for as
 * many steps as the halo has rows. The spec is specs/heat.yaml.
 *
 *     mpirun -n 3 heat_mpi
 *
 * prints the hottest cell and a hash of the final plate, which are the same for any number of ranks
 * and either device. */
#include <inttypes.h>
#include <mpi.h>
#include <stdio.h>

#include "heat.h"

#if C2D_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

enum { ROWS = 101, COLS = 77, STEPS = 60, HALO = 6 };

static float plate[ROWS][COLS];

/* The ranks of one machine take its GPUs in turn. */
static void choose_gpu(void)
{
    MPI_Comm machine;
    int rank_here = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &rank_here);
    MPI_Comm_free(&machine);
#if C2D_WITH_CUDA
    int gpus = 0;
    if (cudaGetDeviceCount(&gpus) == cudaSuccess && gpus > 0)
        C2D_CUDA_CHECK(cudaSetDevice(rank_here % gpus));
#endif
}

static int first_row_of(int rank, int ranks) { return ROWS * rank / ranks; }

static c2d_array rows_of(c2d_array array, int64_t first, int64_t count)
{
    c2d_array window;
    C2D_CHECK(c2d_window(&window, array, first, 0, count, COLS));
    return window;
}

static c2d_array on_host(float *rows, int64_t count)
{
    return c2d_wrap(rows, C2D_FLOAT32, count, COLS, 0, C2D_CPU);
}

static void exchange(c2d_array u, int64_t edge_row, int64_t halo_row, int neighbour)
{
    float rows[HALO * COLS];
    C2D_CHECK(c2d_copy(on_host(rows, HALO), rows_of(u, edge_row, HALO), NULL));
    MPI_Sendrecv_replace(rows, HALO * COLS, MPI_FLOAT, neighbour, 0, neighbour, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
    C2D_CHECK(c2d_copy(rows_of(u, halo_row, HALO), on_host(rows, HALO), NULL));
}

/* Each rank reduces its own rows, and MPI then reduces one value from each. */
static float hottest_of_all(const heat_arrays *own)
{
    float hottest = 0;
    C2D_CHECK(heat_find_hottest(own, NULL));
    C2D_CHECK(heat_download_hottest(own, &hottest, 0, NULL));
    MPI_Allreduce(MPI_IN_PLACE, &hottest, 1, MPI_FLOAT, MPI_MAX, MPI_COMM_WORLD);
    return hottest;
}

/* Returns the hottest cell's temperature at the end. */
static float diffuse(int rank, int ranks)
{
    const int first = first_row_of(rank, ranks);
    const int count = first_row_of(rank + 1, ranks) - first;
    const int above = rank > 0 ? HALO : 0;
    const int below = rank + 1 < ranks ? HALO : 0;
    heat_arrays m;
    C2D_CHECK(heat_create(&m, &(heat_dims){.H = above + count + below, .W = COLS}, C2D_AUTO));
    const heat_arrays own = {.u = rows_of(m.u, above, count), .hottest = m.hottest};
    C2D_CHECK(c2d_copy(own.u, on_host(plate[first], count), NULL));
    for (int step = 0; step < STEPS; step += HALO) {
        if (above)
            exchange(m.u, above, 0, rank - 1);
        if (below)
            exchange(m.u, above + count - HALO, above + count, rank + 1);
        C2D_CHECK(heat_diffuse(&m, 0.2f, HALO, NULL));
    }
    C2D_CHECK(c2d_copy(on_host(plate[first], count), own.u, NULL));
    const float hottest = hottest_of_all(&own);
    heat_destroy(&m);
    return hottest;
}

static uint64_t fnv1a(const unsigned char *bytes, size_t count)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t k = 0; k < count; k++)
        hash = (hash ^ bytes[k]) * 0x100000001b3;
    return hash;
}

int main(int argc, char **argv)
{
    int rank = 0;
    int ranks = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (ranks > ROWS / HALO) {
        fprintf(stderr, "the plate has rows for %d ranks at most\n", ROWS / HALO);
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    choose_gpu();
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLS; j++)
            plate[i][j] = (float)(i * j % 97);

    const float hottest = diffuse(rank, ranks);

    for (int owner = 0; owner < ranks; owner++) {
        const int first = first_row_of(owner, ranks);
        MPI_Bcast(plate[first], (first_row_of(owner + 1, ranks) - first) * COLS, MPI_FLOAT, owner,
                  MPI_COMM_WORLD);
    }
    if (rank == 0)
        printf("device: %s\nhottest: %.9g\nhash: %016" PRIx64 "\n", c2d_device_name(C2D_AUTO),
               (double)hottest, fnv1a((const unsigned char *)plate, sizeof plate));
    MPI_Finalize();
    return 0;
}
