/* The input is an op's statements, over arrays of every kind. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    generate_in_memory(
        "arrays:\n"
        "  a: {type: uint8, rows: H, cols: W, border: clamp}\n"
        "  b: {type: int64, rows: H, cols: W}\n"
        "  c: {type: float, rows: H, cols: W}\n"
        "  u: {type: half, rows: H, cols: W, border: 0}\n"
        "  rgb: {type: uchar3, rows: H, cols: W, border: mirror}\n"
        "  x: {type: double, rows: H, cols: len, layout: jagged, border: wrap}\n"
        "  y: {type: int, rows: H, cols: len, layout: jagged}\n"
        "  s: {type: uint64, rows: H, cols: 1}\n"
        "  gain: {type: bool, rows: 1, cols: W}\n"
        "  t: {type: float, rows: 1, cols: 1}\n"
        "  w: {type: int, rows: 3, cols: 3}\n"
        "constants: {R: 2, taps: [1, 2.5, 1], grid: [[1, 2], [3, 4]]}\n"
        "params: {alpha: float, radius: int, tint: float3, mix: 'half[2][3]'}\n"
        "functions:\n"
        "  edge(p, y, x): p[y][x - 1] + 2 * p[y][x] * exp(p[y][x + 1])\n"
        "  share(v): let e = exp(v); return e / row_sum(e)\n"
        "  steps(v): var n = 0; while (n < 9) { if (n > v) return n; n++ } return -1\n"
        "ops:\n  f: |\n    ",
        bytes, count);
    return 0;
}
