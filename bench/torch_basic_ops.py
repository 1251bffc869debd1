"""The workloads as PyTorch would best do them. Names match those of bench_gpu."""

from collections.abc import Callable
from functools import partial

import torch
from job import Job
from shapes import ADDS, COLS, ROWS, Add, pitched_stride
from torch import Tensor, float16, float32, uint8


def array(dtype: torch.dtype, rows: int, cols: int, stride: int = 0, first: int = 0) -> Tensor:
    """Random, and by default with the pitch that cuda2d gives."""
    stride = stride or pitched_stride(cols, dtype.itemsize)
    whole = torch.empty(rows, stride, dtype=dtype, device="cuda")
    whole = whole.random_() if dtype == uint8 else whole.uniform_(0.5, 1)
    return whole[:, first : first + cols]


def pixels(rows: int, cols: int, channels: int) -> Tensor:
    return array(uint8, rows, cols * channels).unflatten(1, (cols, channels))


def to_bytes(values: Tensor) -> Tensor:
    return values.clamp(0, 255).to(uint8)


def add(shape: Add) -> Job:
    dtype = getattr(torch, shape.dtype)
    a, b, out = (
        array(dtype, shape.rows, shape.cols, shape.stride, first) for first in shape.firsts
    )
    if dtype == uint8:
        return Job([a, b], out, lambda a, b: to_bytes(a.short() + b))
    return Job([a, b], out, torch.add, torch.add)


def broadcast(rows: int, cols: int) -> Job:
    inputs = [array(float32, ROWS, COLS), array(float32, rows, cols, cols)]
    return Job(inputs, array(float32, ROWS, COLS), torch.mul, torch.mul)


def gelu() -> Job:
    formula = partial(torch.nn.functional.gelu, approximate="tanh")
    eager = partial(torch.ops.aten.gelu.out, approximate="tanh")
    return Job([array(float16, ROWS, 16381)], array(float16, ROWS, 16381), formula, eager)


def shifted(a: Tensor) -> Callable[[int, int], Tensor]:
    rows, cols = (torch.arange(size, device=a.device) for size in a.shape[:2])
    return lambda u, v: a[(rows + u).clamp(0, len(rows) - 1)][:, (cols + v).clamp(0, len(cols) - 1)]


def stencil(a: Tensor) -> Tensor:
    at = shifted(a)
    return 0.2 * (a + at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1))


def sobel(a: Tensor) -> Tensor:
    at = shifted(a.short())
    across = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1)
    down = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1)
    return to_bytes(across.abs() + down.abs())


def grey(rgb: Tensor) -> Tensor:
    return to_bytes((0.299 * rgb[..., 0] + 0.587 * rgb[..., 1] + 0.114 * rgb[..., 2]).round())


def nv12(luma: Tensor, chroma: Tensor) -> Tensor:
    y = 298 * (luma.int() - 16) + 128
    u, v = (chroma.int() - 128).repeat_interleave(2, 0).repeat_interleave(2, 1).unbind(2)
    return to_bytes(torch.stack([y + 409 * v, y - 100 * u - 208 * v, y + 516 * u], 2) >> 8)


def offsets_up_to(longest: int, values: int) -> Tensor:
    """Of rows that hold about `values` values. Past 1000, their lengths follow Pareto's law."""
    draws = 1 - torch.rand(2**25 + 2**20, dtype=torch.float64, device="cuda")
    lengths = (
        (4 * draws ** (-1 / 1.1)).clamp(max=longest)
        if longest > 1000
        else (1 - draws) * (longest + 1)
    )
    offsets = torch.nn.functional.pad(lengths.long().cumsum(0), (1, 0))
    return offsets[offsets <= values]


def jagged(kind: str, longest: int) -> Job:
    """PyTorch is handed each value's row and position, and those do not count against it."""
    offsets = offsets_up_to(longest, 2**27)
    row = torch.repeat_interleave(offsets.diff()).int()
    x, y = (array(float32, 1, len(row))[0] for _ in range(2))
    s = array(float32, 1, len(offsets) - 1)[0]

    def fold(values: Tensor, how: str) -> Tensor:
        return torch.segment_reduce(values, how, offsets=offsets, unsafe=True)

    def by_rows(x: Tensor) -> Tensor:
        powers = (x - fold(x, "max")[row]).exp()
        return powers / fold(powers, "sum")[row]

    if kind == "scale":
        j = (torch.arange(len(row), device="cuda") - offsets[row]).int()
        return Job(
            [x, s],
            y,
            lambda x, s, row, j: x * s[row] + j,
            free_inputs=[row, j],
            extra_bytes=8 * len(s),
        )
    if kind == "sum":
        return Job([x], s, partial(fold, how="sum"), is_compiled=False, extra_bytes=8 * len(s))
    return Job([x], y, by_rows, is_compiled=False, extra_bytes=8 * len(s))


def sums(rows: int, cols: int, dim: int | list[int], stride: int = 0) -> Job:
    a, formula = array(float32, rows, cols, stride), partial(torch.sum, dim=dim)
    return Job([a], formula(a), formula, formula, is_compiled=False)


def softmax(rows: int, cols: int) -> Job:
    a, out = (array(float32, rows, cols) for _ in range(2))
    return Job([a], out, partial(torch.softmax, dim=1))


def floats() -> Tensor:
    return array(float32, ROWS, COLS)


def image(cols: int = 16381) -> Tensor:
    return array(uint8, ROWS, cols)


def filtered(formula: Callable[[Tensor], Tensor], dtype: torch.dtype, rows: int, cols: int) -> Job:
    return Job([array(dtype, rows, cols)], array(dtype, rows, cols), formula)


JOBS: dict[str, Callable[[], Job]] = {
    **{name: partial(add, shape) for name, shape in ADDS.items()},
    "float32 to uint8": lambda: Job([floats()], image(COLS), lambda a: to_bytes((a * 255).round())),
    "uint8 to float32": lambda: Job([image(COLS)], floats(), lambda a: a * (1 / 255)),
    "a value for each row, 16384 x 8191": lambda: broadcast(ROWS, 1),
    "a value for each column, 16384 x 8191": lambda: broadcast(1, COLS),
    "GELU, float16, math: fast": gelu,
    "transpose, float32": lambda: Job(
        [floats()], array(float32, COLS, ROWS), torch.t, torch.t_copy
    ),
    "lengths 0..8": lambda: jagged("scale", 8),
    "lengths 0..200": lambda: jagged("scale", 200),
    "lengths Pareto 1.1": lambda: jagged("scale", 4000000),
    "5-point stencil, float32 16384 x 8192": lambda: filtered(stencil, float32, ROWS, 8192),
    "5-point stencil, windows at columns 1, 6": lambda: Job(
        [array(float32, ROWS, 8185, 8192, 1)], array(float32, ROWS, 8185, 8192, 6), stencil
    ),
    "RGB to grey, 16384 x 16381": lambda: Job([pixels(ROWS, 16381, 3)], image(), grey),
    "Sobel, uint8 16384 x 16381": lambda: filtered(sobel, uint8, ROWS, 16381),
    "Sobel, uint8 131072 x 1917": lambda: filtered(sobel, uint8, 131072, 1917),
    "NV12 to RGB, 16384 x 16380": lambda: Job(
        [image(16380), pixels(ROWS // 2, 8190, 2)], pixels(ROWS, 16380, 3), nv12
    ),
    **{
        f"row softmax, {rows} x {cols}": partial(softmax, rows, cols)
        for rows, cols in [(ROWS, COLS), (131072, 1000), (8192, 20000), (1024, 128256)]
    },
    **{
        f"jagged {title}, {name}": partial(jagged, kind, longest)
        for name, longest in [("0..8", 8), ("0..200", 200), ("Pareto 1.1", 4000000)]
        for title, kind in [("row sums", "sum"), ("softmax", "softmax")]
    },
    "col_sum, 16384 x 8191": lambda: sums(ROWS, COLS, 0),
    "all_sum, 16384 x 8191": lambda: sums(ROWS, COLS, [0, 1]),
    "row sums, 16384 x 8191": lambda: sums(ROWS, COLS, 1),
    "row sums, dense 2^24 x 8": lambda: sums(2**24, 8, 1, 8),
    "row sums, dense 8 x 2^24": lambda: sums(8, 2**24, 1),
}
