"""Simulations, statistics and sparse products."""

import importlib
from functools import partial

import torch
from everyday import below, beside, normal, random_offsets, workload
from job import Job, Tensors, as_tuple
from results import CALLS, SMALL
from timing import Call
from torch import Tensor, float32, int64
from torch_basic_ops import shifted

GROUP = "science"


@workload(SMALL, "column means and variances, {} x {}", 50000, 30)
@workload(GROUP, "column means and variances, float32 {} x {}", 8000000, 30)
def column_statistics(rows: int, cols: int) -> Job:
    def formula(x: Tensor) -> Tensors:
        mean = x.mean(0)
        return mean, (x * x).mean(0) - mean * mean

    inputs = {"x": normal(float32, rows, cols)}
    return beside("column_statistics", formula, inputs, "mean variance", 1e-6)


@workload(GROUP, "wave step of eighth order, float32 {} x {}", 8000, 10000)
def seismic(rows: int, cols: int) -> Job:
    def formula(now: Tensor, other: Tensor, speed: Tensor) -> Tensor:
        at = shifted(now)
        around = sum(
            weight * (at(-k, 0) + at(k, 0) + at(0, -k) + at(0, k))
            for k, weight in enumerate([1.6, -0.2, 0.0254, -0.00179], 1)
        )
        return 2 * now - other + speed * (around - 5.69 * now)

    inputs = {name: normal(float32, rows, cols) for name in ["now", "other", "speed"]}
    return beside("seismic", formula, inputs, "other", 1e-4)


@workload(GROUP, "D2Q9 lattice Boltzmann step, float32 {} x {}", 4000, 5000)
def lattice_boltzmann(rows: int, cols: int) -> Job:
    moves = [(0, 0), (0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1)]

    def formula(*grids: Tensor) -> Tensors:
        arrived = {move: f.roll(move, (0, 1)) for move, f in zip(moves, grids, strict=True)}
        mass = sum(arrived.values())
        down, right = (sum(move[d] * f for move, f in arrived.items()) / mass for d in (0, 1))
        rest = 1 - 1.5 * (down * down + right * right)
        relaxed = []
        for (u, v), f in arrived.items():
            along, share = u * down + v * right, 4 / 9 / 4 ** (u * u + v * v)
            relaxed.append(f.lerp(share * mass * (rest + along * (3 + 4.5 * along)), 1.2))
        return (*relaxed,)

    inputs = {f"f{k}": 1 + torch.rand(rows, cols, device="cuda") for k in range(9)}
    return beside("lattice_boltzmann", formula, inputs, " ".join(f"g{k}" for k in range(9)), 1e-5)


@workload(GROUP, "Black-Scholes, {} options", 70000000)
def black_scholes(count: int) -> Job:
    def formula(spot: Tensor, strike: Tensor, years: Tensor) -> Tensor:
        spread = 0.3 * years.sqrt()
        d = ((spot / strike).log() + 0.065 * years) / spread
        discounted = strike * (-0.02 * years).exp()
        return spot * torch.special.ndtr(d) - discounted * torch.special.ndtr(d - spread)

    inputs = {name: 1 + torch.rand(count, device="cuda") for name in ["spot", "strike", "years"]}
    return beside("black_scholes", formula, inputs, "price", 1e-5)


def sparse_product(lengths: Tensor, band: int) -> Job:
    """A square matrix, whose entries lie within `band` columns of the diagonal."""
    rows, row = len(lengths), torch.repeat_interleave(lengths)
    offsets = torch.nn.functional.pad(lengths.cumsum(0), (1, 0)).int()
    column = ((row + below(2 * band, int64, len(row)) - band) % rows).int()
    value, x, y = normal(float32, len(row)), normal(float32, rows), normal(float32, rows)
    module = importlib.import_module("sparse_product")
    structure = module.Offsets(offsets)
    matrix = torch.sparse_csr_tensor(offsets, column, value, (rows, rows))

    def formula(value: Tensor, column: Tensor, x: Tensor, offsets: Tensor) -> Tensor:
        return torch.segment_reduce(value * x[column], "sum", offsets=offsets, unsafe=True)

    others: dict[str, Call] = {
        "ours": partial(module.run, value=(value, structure), column=(column, structure), x=x, y=y),
        "cuSPARSE": partial(torch.mv, matrix, x),
    }
    inputs = [value, column, x, offsets]
    return Job(inputs, y, formula, is_compiled=False, others=others, error=1e-2)


@workload(GROUP, "sparse product, {} rows of 7", 15000000)
def short_sparse_rows(rows: int) -> Job:
    return sparse_product(torch.full((rows,), 7, device="cuda"), 300)


@workload(GROUP, "sparse product, {} rows of 40..119", 1500000)
def long_sparse_rows(rows: int) -> Job:
    return sparse_product(40 + below(80, int64, rows), 2000)


@workload(GROUP, "sparse product, {} rows of Pareto 1.2, scattered", 4000000)
def power_law_sparse_rows(rows: int) -> Job:
    lengths = 4 * (1 - torch.rand(rows, device="cuda")) ** (-1 / 1.2)
    return sparse_product(lengths.clamp(max=1000000).long(), rows // 2)


@workload(CALLS, "add, {} x {}", 64, 64)
def python_call(rows: int, cols: int) -> Job:
    job = beside("add", torch.add, {name: normal(float32, rows, cols) for name in "ab"}, "c")
    job.out, job.eager, job.is_compiled = as_tuple(job.out)[0], torch.add, False
    return job


@workload("batches", "from Python, a plain pair: {} rows of 0..{}", 4096, 500)
@workload("batches", "from Python, a plain pair: {} rows of 0..{}", 20000000, 10)
@workload("batches", "from Python, a plain pair: {} rows of 0..{}", 1000000, 200)
def sums_of_new_rows(rows: int, longest: int) -> Job:
    def formula(x: Tensor, offsets: Tensor) -> Tensor:
        return torch.segment_reduce(x, "sum", offsets=offsets, unsafe=True)

    offsets = random_offsets(rows, longest)
    x, s = normal(float32, int(offsets[-1])), normal(float32, rows)
    ours = partial(importlib.import_module("row_sums").run, x=(x, offsets), s=s)
    return Job([x, offsets], s, formula, is_compiled=False, others={"ours": ours}, error=1e-3)
