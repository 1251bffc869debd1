"""The shapes that the peers in Python share with bench_gpu."""

from typing import NamedTuple

ROWS, COLS = 16384, 8191


class Add(NamedTuple):
    dtype: str
    rows: int
    cols: int
    stride: int = 0  # in elements; 0 for the one that cuda2d gives
    firsts: tuple[int, int, int] = (0, 0, 0)  # each view's first column


ADDS = {
    "float32 add, 16384 x 8191": Add("float32", ROWS, COLS),
    "uint8 saturating add, 16384 x 32765": Add("uint8", ROWS, 32765),
    "float16 add, 16384 x 16381": Add("float16", ROWS, 16381),
    "float32 add, windows at columns 1, 2, 3": Add("float32", ROWS, 8185, 8192, (1, 2, 3)),
    "uint8 add, windows at columns 1, 6, 11": Add("uint8", ROWS, 32700, 32768, (1, 6, 11)),
    "float32 add, 4,000,000 x 31, wrapped": Add("float32", 4000000, 31),
    "float32 add, dense 16384 x 8191": Add("float32", ROWS, COLS, COLS),
    "float32 add, 1 x 2^28": Add("float32", 1, 2**28),
    "float32 add, dense 2^26 x 3": Add("float32", 2**26, 3, 3),
}


def pitched_stride(cols: int, element_bytes: int) -> int:
    row_bytes = cols * element_bytes
    step = 512 if row_bytes >= 512 else min(16, 1 << (row_bytes - 1).bit_length())
    return -(-row_bytes // step) * step // element_bytes


def sweep_point(name: str) -> Add:
    size, width = map(int, name.split())
    dtype = {1: "uint8", 2: "float16", 4: "float32", 8: "float64"}[size]
    return Add(dtype, 10**9 // (3 * size * width), width)
