// Arrays of random data, timing, checking and reporting.
//
// Each result is a line of tab-separated fields: group, workload, contender, milliseconds, score.
// A score is the bytes that the job needs, divided by the time and by a device copy's bandwidth.
#ifndef BENCH_HARNESS_CUH
#define BENCH_HARNESS_CUH

#include <cuda_fp16.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "basic_ops.h"

// An array on the GPU, of random bytes or of reals between 0.5 and 1.
struct Array : c2d_array {
    Array(c2d_type type, int64_t rows, int64_t cols, c2d_layout layout = C2D_PITCHED);
    Array(c2d_type type, const c2d_offsets *structure);
    Array(const Array &) = delete;
    Array &operator=(const Array &) = delete;
    ~Array();

    c2d_array window(int64_t col, int64_t width) const;
    c2d_array bottom_up() const;
};

enum class Lengths { to_8, to_10, to_200, to_500, pareto, mostly_empty };

// Rows that hold about `values` values between them, the first of them at index `first`.
struct Rows {
    Rows(Lengths lengths, int64_t values, int64_t first = 0);
    Rows(const Rows &) = delete;
    Rows &operator=(const Rows &) = delete;
    ~Rows();

    c2d_offsets *structure;
    int64_t count, total;
};

// Saturating for bytes.
struct Add {
    template <class T> __device__ T operator()(T a, T b) const { return a + b; }
    __device__ uint8_t operator()(uint8_t a, uint8_t b) const { return (uint8_t)min(a + b, 255); }
};

using Action = std::function<void()>;

double median_of(std::vector<double> values);

// The median, by CUDA events, of calls made back to back.
double gpu_milliseconds(const Action &action);

void print_result(const std::string &group, const std::string &name, const std::string &contender,
                  double milliseconds, double score);

struct Workload {
    std::string group, name;
    double bytes = 0;

    // Whether the command line asks for it.
    bool is_wanted() const;
    void time(const std::string &contender, const Action &action) const;

    // Ends the program unless the two agree, to `tolerance` relative to each expected value.
    void check(c2d_array found, c2d_array expected, double tolerance = 0) const;

    // Times a peer, unless `action` is empty or leaves wrong values in `found`.
    void time_peer(const std::string &peer, const Action &action, c2d_array found,
                   c2d_array expected) const;
};

void bench_elementwise();
void bench_jagged();
void bench_images();
void bench_reductions();
void bench_scans_and_filters();
void bench_transfers();
void bench_sweep();

// The peers that are C++ templates, kept in cub.cu since they are slow to compile.
std::string cub_name(); // with its version
void cub_add(c2d_array a, c2d_array b, c2d_array sum);
Action cub_row_sums(c2d_array values, c2d_array sums);
Action cub_sum(c2d_array values, c2d_array total);
Action cub_scan_by_key(c2d_array keys, c2d_array values, c2d_array scans);
Action cub_select_below(float limit, c2d_array values, c2d_array kept, c2d_array count);
Action cub_count_bytes(c2d_array bytes, c2d_array counts);
Action cub_count_reals(float low, float high, c2d_array values, c2d_array counts);

// These are empty if NPP is not installed, or has no such function.
Action npp_add(c2d_array a, c2d_array b, c2d_array sum);
Action npp_transpose(c2d_array a, c2d_array turned);
Action npp_grey(c2d_array rgb, c2d_array grey);
Action npp_stencil(c2d_array a, c2d_array out);

#endif
