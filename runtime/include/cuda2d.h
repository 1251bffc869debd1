/* The cuda2d runtime: 2D arrays on a GPU or the CPU. docs/api.md is the manual.
 *
 * This header needs no CUDA header and compiles as C11, C++17 and CUDA. */
#ifndef C2D_CUDA2D_H
#define C2D_CUDA2D_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "cuda2d/config.h"

#ifdef __cplusplus
#define C2D_STATIC_ASSERT static_assert
extern "C" {
#else
#define C2D_STATIC_ASSERT _Static_assert
#endif

#ifdef __CUDACC__
#define C2D_FUNCTION static __host__ __device__ __forceinline__ __attribute__((unused))
#else
#define C2D_FUNCTION static inline __attribute__((always_inline, unused))
#endif

#pragma GCC visibility push(default)

/* ---- Errors ---- */

typedef enum c2d_status {
    C2D_OK = 0,
    C2D_ERROR_ARGUMENT,  /* null data, or a wrong type, device, pitch, size or offset */
    C2D_ERROR_SHAPE,     /* sizes or row lengths that do not agree */
    C2D_ERROR_OVERLAP,   /* an output shares memory with another view */
    C2D_ERROR_MEMORY,    /* an allocation failed */
    C2D_ERROR_NO_DEVICE, /* C2D_CUDA was asked for, and no GPU works */
    C2D_ERROR_CUDA       /* any other failure that CUDA reported */
} c2d_status;

/* The message of this thread's last failure, or "" before the first. */
const char *c2d_last_error(void);
const char *c2d_status_name(c2d_status status);

/* What the two macros below call. Nothing else in the runtime prints or exits. */
void c2d_exit_with(const char *file, int line, const char *text) __attribute__((noreturn));

#define C2D_CHECK(...)                                                                             \
    do {                                                                                           \
        if ((__VA_ARGS__) != C2D_OK)                                                               \
            c2d_exit_with(__FILE__, __LINE__, c2d_last_error());                                   \
    } while (0)

/* For the user's own CUDA calls, in a file that includes CUDA's header. */
#define C2D_CUDA_CHECK(...)                                                                        \
    do {                                                                                           \
        const cudaError_t c2d_result = (__VA_ARGS__);                                              \
        if (c2d_result != cudaSuccess)                                                             \
            c2d_exit_with(__FILE__, __LINE__, cudaGetErrorString(c2d_result));                     \
    } while (0)

/* ---- Devices and streams ---- */

typedef enum c2d_device {
    C2D_CPU,
    C2D_CUDA, /* the thread's current GPU; never falls back */
    C2D_AUTO  /* the GPU if one works, else the CPU; CUDA2D_DEVICE=cpu or cuda overrides that */
} c2d_device;

/* The same type as cudaStream_t. NULL is the legacy stream, and the CPU ignores it. */
typedef struct CUstream_st *c2d_stream;

/* Turns C2D_AUTO into C2D_CPU or C2D_CUDA, and checks that a GPU works where one is needed. */
c2d_status c2d_resolve_device(c2d_device *resolved, c2d_device device);

/* "CPU" or the current GPU's name. The text lasts until this thread's next call of it. */
const char *c2d_device_name(c2d_device device);

/* Waits for the stream, and reports a fault in earlier work. */
c2d_status c2d_sync(c2d_stream stream);

/* Holds later work on `stream` back until the work that is on `other` now is done. The host does
 * not wait. It does nothing if only one of the two is being captured. */
c2d_status c2d_await(c2d_stream stream, c2d_stream other);

/* ---- Element types ---- */

typedef enum c2d_type {
    C2D_NO_TYPE, /* what a zeroed view holds */
    C2D_BOOL,
    C2D_INT8,
    C2D_INT16,
    C2D_INT32,
    C2D_INT64,
    C2D_UINT8,
    C2D_UINT16,
    C2D_UINT32,
    C2D_UINT64,
    C2D_FLOAT16,
    C2D_BFLOAT16,
    C2D_FLOAT32,
    C2D_FLOAT64,
    C2D_FLOAT8_E4M3, /* these two are uint8_t bits on the host */
    C2D_FLOAT8_E5M2,
    C2D_TYPE_RANGE = 0x7fffffff /* makes every C2D_CHANNELS value a valid c2d_type in C++ */
} c2d_type;

/* `count` (1 to 4) interleaved components of a scalar type. */
#define C2D_CHANNELS(type, count) ((c2d_type)((int)(type) + 256 * ((count)-1)))

C2D_FUNCTION c2d_type c2d_scalar_type(c2d_type type) { return (c2d_type)((int)type & 255); }
C2D_FUNCTION int c2d_channel_count(c2d_type type) { return ((int)type >> 8) + 1; }

/* Bytes in one element, all channels together. */
C2D_FUNCTION size_t c2d_type_size(c2d_type type)
{
    /* One hex digit for each scalar type, with C2D_NO_TYPE's on the right. */
    const uint64_t scalar_sizes = 0x1184228421842110;
    return (size_t)(scalar_sizes >> 4 * ((int)type & 15) & 15) * (size_t)c2d_channel_count(type);
}

/* ---- Views ---- */

/* The row structure of jagged arrays. */
typedef struct c2d_offsets c2d_offsets;

enum {
    C2D_OWNS_PADDING = 1, /* kernels may write between the rows */
    C2D_PINNED = 2,       /* page-locked host memory from c2d_alloc_pinned */
    C2D_READ_ONLY = 4     /* refused as the output of an op or a copy */
};

/* A view of an array, passed by value. The layout is frozen. */
typedef struct c2d_array {
    void *data;
    int64_t rows;
    int64_t cols; /* jagged: the longest row's length, or a reserved structure's room */
    size_t pitch; /* bytes from one row to the next; jagged: 0 */
    c2d_type type;
    c2d_device device;
    uint64_t flags;
    const int64_t *offsets; /* jagged: rows + 1 indices into data, on the array's device */
    c2d_offsets *structure; /* jagged: what `offsets` belongs to */
    void *allocation;       /* private: what c2d_free releases */
    uint64_t seal;          /* private: lets `flags` lapse when data, cols or pitch is edited */
    int64_t reserved[6];    /* private: planes and strides. Zeros mean one plane, and no stride. */
} c2d_array;

C2D_STATIC_ASSERT(sizeof(c2d_array) == 128, "cuda2d needs a 64-bit target with int-sized enums");

/* A view of the user's memory. The pitch is in bytes, and 0 means dense. Mistakes are reported
 * by the call that uses the view. */
c2d_array c2d_wrap(const void *data, c2d_type type, int64_t rows, int64_t cols, size_t pitch,
                   c2d_device device);

/* A view of the user's packed values, on the structure's device. */
c2d_array c2d_wrap_jagged(const void *values, c2d_type type, const c2d_offsets *structure);

/* A stack of planes. The pitches are in bytes, and 0 means dense. */
c2d_array c2d_wrap_planes(const void *data, c2d_type type, int64_t planes, int64_t rows,
                          int64_t cols, size_t plane_pitch, size_t pitch, c2d_device device);

/* Planes that each have their own number of rows, as one matrix of all their rows. */
c2d_array c2d_wrap_jagged_planes(const void *values, c2d_type type, const c2d_offsets *structure,
                                 int64_t cols, size_t pitch);

/* Both lists go planes, rows, cols. The strides are in bytes, and may have any order and sign.
 * `data` is element [0][0][0]. */
c2d_array c2d_wrap_strided(const void *data, c2d_type type, const int64_t sizes[3],
                           const int64_t strides[3], c2d_device device);

/* `count` planes of a rectangular view, from `first` on. */
c2d_status c2d_planes(c2d_array *view, c2d_array array, int64_t first, int64_t count);

/* The rows x cols rectangle of `array` whose corner is at [row][col], in each of its planes. */
c2d_status c2d_window(c2d_array *view, c2d_array array, int64_t row, int64_t col, int64_t rows,
                      int64_t cols);

/* Private: what the reserved words hold, and the forms that the first of them can name. */
enum { C2D_FORM_WORD, C2D_PLANES_WORD, C2D_PLANE_PITCH_WORD, C2D_STEP_WORD };
enum { C2D_PLAIN, C2D_STACKED = 0xc2d1, C2D_STRIDED, C2D_JAGGED_PLANES };

C2D_FUNCTION int64_t c2d_plane_count(c2d_array array)
{
    return array.reserved[C2D_FORM_WORD] == C2D_PLAIN ? 1 : array.reserved[C2D_PLANES_WORD];
}

C2D_FUNCTION void *c2d_plane_row_start(c2d_array array, int64_t plane, int64_t row)
{
    const int64_t pitch = (int64_t)array.pitch;
    const int64_t offset = !array.offsets
                               ? plane * array.reserved[C2D_PLANE_PITCH_WORD] + row * pitch
                           : array.reserved[C2D_FORM_WORD] == C2D_JAGGED_PLANES
                               ? (array.offsets[plane] + row) * pitch
                               : array.offsets[row] * (int64_t)c2d_type_size(array.type);
    return array.data ? (char *)array.data + offset : NULL;
}

C2D_FUNCTION void *c2d_row_start(c2d_array array, int64_t row)
{
    return c2d_plane_row_start(array, 0, row);
}

C2D_FUNCTION int64_t c2d_row_length(c2d_array array, int64_t row)
{
    return array.offsets && array.reserved[C2D_FORM_WORD] == C2D_PLAIN
               ? array.offsets[row + 1] - array.offsets[row]
               : array.cols;
}

/* Row `i` of any layout: in a kernel for GPU arrays, in host code for CPU arrays. */
#define C2D_ROW(T, array, i) ((T *)c2d_row_start(array, i))
#define C2D_PLANE_ROW(T, array, plane, i) ((T *)c2d_plane_row_start(array, plane, i))
#define C2D_ROW_LENGTH(array, i) c2d_row_length(array, i)

/* ---- Row structures ---- */

/* The input is of 32-bit or 64-bit integers, in host or device memory, and is copied. These two
 * wait for it, and make a structure that never changes. */
c2d_status c2d_offsets_from_lengths(c2d_offsets **structure, const void *lengths, c2d_type type,
                                    int64_t rows, c2d_device device, c2d_stream stream);

/* The same from rows + 1 offsets, which index the values and need not start at 0. */
c2d_status c2d_offsets_from_csr(c2d_offsets **structure, const void *offsets, c2d_type type,
                                int64_t rows, c2d_device device, c2d_stream stream);

/* A structure that can be set again and again. It starts as `most_rows` empty rows, and its arrays
 * have room for `most_values`. */
c2d_status c2d_offsets_reserve(c2d_offsets **structure, int64_t most_rows, int64_t most_values,
                               c2d_device device);
/* From device memory these neither allocate nor wait, and can be captured. Bad input leaves every
 * row empty. The call fails for it, unless only the GPU reads it: then the next call that waits
 * does. */
c2d_status c2d_offsets_set_csr(c2d_offsets *structure, const void *offsets, c2d_type type,
                               int64_t rows, c2d_stream stream);
c2d_status c2d_offsets_set_lengths(c2d_offsets *structure, const void *lengths, c2d_type type,
                                   int64_t rows, c2d_stream stream);
/* Waits for the stream, and fails if the last setting was bad, or an unreported earlier one. */
c2d_status c2d_offsets_sync(c2d_offsets *structure, c2d_stream stream);

/* The rows + 1 offsets, as one row of int64 to read or copy from. */
c2d_array c2d_offsets_view(const c2d_offsets *structure);
/* The structure must outlive its arrays. NULL is no error. */
c2d_status c2d_offsets_free(c2d_offsets *structure);

/* The number of values in all rows together. For a reserved structure, it is what the last
 * c2d_offsets_sync, upload or download saw. */
int64_t c2d_offsets_total(const c2d_offsets *structure);

/* ---- Allocation ---- */

typedef enum c2d_layout { C2D_PITCHED, C2D_DENSE } c2d_layout;

/* Each gives zeroed memory that is ready for any stream, or a zeroed view on failure. */
c2d_status c2d_alloc(c2d_array *array, c2d_type type, int64_t rows, int64_t cols, c2d_layout layout,
                     c2d_device device);
c2d_status c2d_alloc_jagged(c2d_array *array, c2d_type type, const c2d_offsets *structure);
c2d_status c2d_alloc_planes(c2d_array *array, c2d_type type, int64_t planes, int64_t rows,
                            int64_t cols, c2d_layout layout, c2d_device device);
c2d_status c2d_alloc_jagged_planes(c2d_array *array, c2d_type type, const c2d_offsets *structure,
                                   int64_t cols);

/* Dense host memory: page-locked where a GPU works, and ordinary elsewhere. */
c2d_status c2d_alloc_pinned(c2d_array *array, c2d_type type, int64_t rows, int64_t cols);

/* Releases what c2d_alloc* gave, and zeroes the view. A zeroed view is no error. */
c2d_status c2d_free(c2d_array *array);

/* A table of row pointers on the array's device, for kernels that index data[i][j]. It lists every
 * plane's rows in turn. */
c2d_status c2d_row_pointers(void ***table, c2d_array array, c2d_stream stream);
c2d_status c2d_row_pointers_free(void **table, c2d_device device);

/* ---- Copies ---- */

/* Between views of one shape and type. Asynchronous and capturable when one is device memory and
 * the other is device or pinned memory. */
c2d_status c2d_copy(c2d_array dst, c2d_array src, c2d_stream stream);

/* How many threads (1 to 16) move a large pageable copy. 0 restores the default, which is
 * CUDA2D_COPY_THREADS from the environment, or else the number of cores, up to 8. */
c2d_status c2d_set_copy_threads(int threads);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
