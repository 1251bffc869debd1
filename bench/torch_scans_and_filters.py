"""The workloads of scans_and_filters.cu as PyTorch would best do them."""

from collections.abc import Callable
from functools import partial

import torch
from job import Job
from torch import Tensor, float32, int32, uint8
from torch_basic_ops import array, offsets_up_to

PARETO = 4000000  # the longest row


def row_sums(longest: int, values: int) -> Job:
    offsets = offsets_up_to(longest, values)
    x, s = (array(float32, 1, size)[0] for size in (int(offsets[-1]), len(offsets) - 1))
    formula = partial(torch.segment_reduce, reduce="sum", offsets=offsets, unsafe=True)
    return Job([x], s, formula, is_compiled=False, extra_bytes=8 * len(s))


def keep_half(longest: int) -> Job:
    offsets = offsets_up_to(longest, 10**8)

    def formula(x: Tensor, offsets: Tensor) -> tuple[Tensor, Tensor]:
        passes = x < 0.75
        return x[passes], torch.nn.functional.pad(passes.cumsum(0, dtype=int32), (1, 0))[offsets]

    x = array(float32, 1, int(offsets[-1]))[0]
    results = formula(x, offsets)
    return Job([x, offsets], results, formula, is_compiled=False, extra_bytes=4 * len(offsets))


def scans(dim: int, rows: int, cols: int) -> Job:
    formula = partial(torch.cumsum, dim=dim)
    return Job([array(float32, rows, cols)], array(float32, rows, cols), formula, formula)


def counting(formula: Callable[..., Tensor], *inputs: Tensor) -> Job:
    """The formula is its own reference, and its sums of reals differ from run to run."""
    return Job([*inputs], formula(*inputs), formula, is_compiled=False, differing=["PyTorch"])


def count_bytes(levels: int) -> Job:
    values = torch.randint(levels, (2**29,), dtype=uint8, device="cuda")
    return counting(partial(torch.bincount, minlength=256), values)


def count_reals() -> Job:
    values = torch.randn(2**27, device="cuda")
    return counting(partial(torch.histc, bins=100, min=-4, max=4), values)


def weigh_reals() -> Job:
    def formula(values: Tensor, weights: Tensor) -> Tensor:
        return torch.bincount(((values + 4) * 12.5 + 1).clamp(0, 101).int(), weights, 102)[1:-1]

    return counting(formula, torch.randn(2**27, device="cuda"), array(float32, 1, 2**27)[0])


def scatter(hot_share: float) -> Job:
    def formula(values: Tensor, index: Tensor) -> Tensor:
        return values.new_zeros(2**20).index_add_(0, index, values)

    index = torch.randint(2**20, (2**26,), dtype=int32, device="cuda")
    index[torch.rand(2**26, device="cuda") < hot_share] = 0
    return counting(formula, array(float32, 1, 2**26)[0], index)


SUMS = "new offsets and row sums"
JOBS: dict[str, Callable[[], Job]] = {
    f"{SUMS}, 10^6 rows of 0..200": partial(row_sums, 200, 10**8),
    f"{SUMS}, 2 x 10^7 rows of 0..10": partial(row_sums, 10, 10**8),
    f"{SUMS}, Pareto 1.1": partial(row_sums, PARETO, 10**8),
    f"{SUMS}, 4096 rows of 0..500": partial(row_sums, 500, 4096 * 250),
    "keep half, rows of 0..200": partial(keep_half, 200),
    "keep half, rows of 0..10": partial(keep_half, 10),
    "keep half, Pareto 1.1": partial(keep_half, PARETO),
    **{
        f"{name}_cumsum, {rows} x {cols}": partial(scans, dim, rows, cols)
        for dim, name in enumerate(["col", "row"])
        for rows, cols in [(16384, 8192), (2160, 3840)]
    },
    "histogram of varied bytes": partial(count_bytes, 256),
    "histogram of equal bytes": partial(count_bytes, 1),
    "100 bins of normal float32": count_reals,
    "100 bins of normal float32, with weights": weigh_reals,
    "float32 += at random into 2^20 bins": partial(scatter, 0),
    "the same, with half of them into one bin": partial(scatter, 0.5),
}
