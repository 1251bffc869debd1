"""Sorts, selections, medians and search."""

import ctypes
import importlib
from functools import partial
from typing import Any

import cub_sorts
import npp
import torch
from everyday import below, beside, normal, random_offsets, workload
from everyday_programs import padded, window
from job import Job, Tensors, as_tuple
from results import SMALL
from torch import Tensor, bfloat16, float32, uint8

GROUP, ELEMENTS, VOCABULARY = "orders", 1 << 26, 128256


def rows_of(length: int, dtype: torch.dtype = float32) -> Tensor:
    return normal(dtype, ELEMENTS // length, length)


def eagerly(job: Job, **others: Any) -> Job:
    """torch.compile only hands a sort on to the eager op."""
    job.is_compiled = False
    job.others |= others
    return job


def sort(length: int) -> Job:
    x = rows_of(length)
    job = beside("orders.sort", lambda x: x.sort().values, {"x": x}, "y")
    offsets = torch.arange(len(x) + 1, device="cuda") * length
    return eagerly(job, **cub_sorts.contenders(x, as_tuple(job.out)[0], offsets))


def sort_halves(length: int) -> Job:
    halves = rows_of(length, bfloat16)
    return eagerly(
        beside("orders.sort_halves", lambda x: x.sort().values, {"halves": halves}, "sorted")
    )


def argsort(length: int) -> Job:
    formula = partial(torch.argsort, stable=True)
    return eagerly(beside("orders.argsort", formula, {"x": rows_of(length)}, "places"))


def sort_jagged(offsets: Tensor) -> Job:
    values = normal(float32, int(offsets[-1]))
    row = torch.repeat_interleave(offsets.diff())

    def formula(values: Tensor) -> Tensor:
        by_value, order = values.sort()
        return by_value[row[order].argsort(stable=True)]

    job = beside("orders.sort_jagged", formula, {"pt": values}, "jets")
    jets = as_tuple(job.out)[0]
    ours: Any = job.others["ours"]
    rows = importlib.import_module("orders").Offsets(offsets)
    job.others["ours"] = partial(ours.func, pt=(values, rows), jets=(jets, rows))
    job.extra_bytes, job.is_only_reference = offsets.nbytes, True
    return eagerly(job, **cub_sorts.contenders(values, jets, offsets))


def pareto_offsets(count: int) -> Tensor:
    lengths = (torch.rand(count, device="cuda") ** (-1 / 1.1)).clamp(max=1e6).long()
    return torch.nn.functional.pad(lengths.cumsum(0), (1, 0))


def top(count: int, rows: int, length: int) -> Job:
    def formula(x: Tensor) -> Tensors:
        best, where = x.sort(descending=True, stable=True)
        return best[:, :count], where[:, :count]

    x = normal(float32, rows, length)
    job = beside("orders.top", formula, {"x": x}, "best where")
    job.is_only_reference, job.differing = True, ["PyTorch"]  # which breaks ties otherwise
    return eagerly(job, PyTorch=partial(torch.topk, x, count))


def sampling(rows: int) -> Job:
    def formula(logits: Tensor, chance: Tensor) -> Tensor:
        best, tokens = (logits / 0.8).topk(50)
        odds = best.softmax(1)
        running = odds.where(odds.cumsum(1) - odds < 0.9, 0).cumsum(1)
        return tokens.gather(1, (running <= chance * running[:, -1:]).sum(1, keepdim=True))

    inputs = {"logits": 3 * normal(float32, rows, VOCABULARY)}
    inputs["chance"] = torch.rand(rows, 1, device="cuda")
    job = beside("plain_sampling", formula, inputs, "token", temperature=0.8, p=0.9)
    job.strays = 0.02  # draws that fall on the edge between two tokens
    return job


def median(length: int) -> Job:
    def formula(x: Tensor) -> Tensor:
        return x.sort().values[:, [(length - 1) // 2, length // 2]].mean(1, keepdim=True)

    x = rows_of(length)
    job = beside("orders.medians", formula, {"x": x}, "middle", 1e-6)
    job.is_only_reference, job.differing = True, ["PyTorch"]  # which takes the lower of two
    return eagerly(job, PyTorch=lambda: x.median(1, keepdim=True).values)


def median_filter(op: str, names: tuple[str, str], kind: str, picture: Tensor) -> Job:
    def formula(x: Tensor) -> Tensor:
        terms = window(padded(x.float(), 2, "replicate"), 5)
        return torch.stack(terms).median(0).values.to(x.dtype)

    job = beside(f"median_filters.{op}", formula, {names[0]: picture}, names[1])
    inner, target = picture[2:-2, 2:-2], as_tuple(job.out)[0][2:-2, 2:-2]
    sizes = npp.size(target), npp.Pair(5, 5), npp.Pair(2, 2), ctypes.c_void_p()
    job.is_only_reference, job.differing = True, ["NPP"]  # which leaves out the border
    return eagerly(job, NPP=npp.call("f", f"FilterMedian_{kind}_C1R", inner, target, *sizes))


for length in 32, 128, 256, 600, 1000, 2048, 8192, 65536, ELEMENTS:
    workload(GROUP, "sort, float32 rows of {}", length)(sort)
for length in 32, 256, 1000, 8192, ELEMENTS:
    workload(GROUP, "argsort, float32 rows of {}", length)(argsort)
workload(GROUP, "sort, bfloat16 rows of {}", 1000)(sort_halves)
for longest in 10, 200:
    workload(GROUP, "sort, jagged rows of 0 to {}", longest)(
        lambda longest: sort_jagged(random_offsets(2 * ELEMENTS // longest, longest))
    )
workload(GROUP, "sort, jagged rows of Pareto 1.1")(lambda: sort_jagged(pareto_offsets(1 << 23)))
for sizes in (4, 1 << 20, 64), (8, 1 << 18, 256), (32, 1 << 16, 1024), (50, 2000, VOCABULARY):
    workload(GROUP, "top {} with indices, float32 {} x {}", *sizes)(top)
for rows in 1, 64:
    workload(SMALL, "top {} with indices, float32 {} x {}", 50, rows, VOCABULARY)(top)
for rows in 1, 64, 256:
    workload(SMALL, f"sampling by top 50 and top-p, float32 {{}} x {VOCABULARY}", rows)(sampling)
for length in 101, 4096, 10**6:
    workload(GROUP, "medians, float32 rows of {}", length)(median)


@workload(GROUP, "median filter of 5 x 5, uint8 {} x {}", 6000, 8000)
def median_of_bytes(*shape: int) -> Job:
    return median_filter("of_bytes", ("noisy", "clean"), "8u", below(256, uint8, *shape))


@workload(GROUP, "median filter of 5 x 5, float32 {} x {}", 6000, 8000)
def median_of_reals(*shape: int) -> Job:
    return median_filter("of_reals", ("x", "y"), "32f", normal(float32, *shape))


@workload(GROUP, "search in {} edges, float32", 1000)
def search(count: int) -> Job:
    def formula(x: Tensor, edges: Tensor) -> Tensor:
        return torch.bucketize(x, edges[0], out_int32=True, right=True)

    inputs = {"x": rows_of(4096), "edges": normal(float32, 1, count).sort().values}
    return beside("orders.find", formula, inputs, "bin")
