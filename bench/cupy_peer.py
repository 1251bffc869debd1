"""The element-wise workloads as CuPy's ElementwiseKernel does them, on the same views."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import cupy
from results import Result
from shapes import ADDS, COLS, ROWS, Add, pitched_stride, sweep_point
from timing import Stopwatch, leave_out


class Job(NamedTuple):
    inputs: list[cupy.ndarray]
    out: cupy.ndarray
    body: str  # on a, b and out
    formula: Callable[..., cupy.ndarray]  # of the inputs; it gives the expected result


def array(dtype: str, rows: int, cols: int, stride: int = 0, first: int = 0) -> cupy.ndarray:
    stride = stride or pitched_stride(cols, cupy.dtype(dtype).itemsize)
    draws = cupy.random.random((rows, stride), "float32")
    whole = (256 * draws if dtype == "uint8" else 0.5 + draws / 2).astype(dtype)
    return whole[:, first : first + cols]


def add(shape: Add) -> Job:
    a, b, out = (array(*shape[:4], first) for first in shape.firsts)
    if shape.dtype == "uint8":
        return Job(
            [a, b], out, "out = min(a + b, 255)", lambda a, b: (a.astype("int16") + b).clip(0, 255)
        )
    return Job([a, b], out, "out = a + b", cupy.add)


def widen() -> Job:
    inputs, out = [array("uint8", ROWS, COLS)], array("float32", ROWS, COLS)
    return Job(inputs, out, "out = a * (1.0f / 255)", lambda a: a.astype("float32") / 255)


def broadcast(rows: int, cols: int) -> Job:
    inputs = [array("float32", ROWS, COLS), array("float32", rows, cols, cols)]
    return Job(inputs, array("float32", ROWS, COLS), "out = a * b", cupy.multiply)


JOBS: dict[str, Callable[[], Job]] = {
    **{name: partial(add, shape) for name, shape in ADDS.items()},
    "uint8 to float32": widen,
    "a value for each row, 16384 x 8191": partial(broadcast, ROWS, 1),
    "a value for each column, 16384 x 8191": partial(broadcast, 1, COLS),
}


def time_job(ours: Result, job: Job, stopwatch: Stopwatch) -> Iterator[Result]:
    inputs = ", ".join(f"{name.upper()} {name}" for name in "ab"[: len(job.inputs)])
    call = partial(cupy.ElementwiseKernel(inputs, "T out", job.body), *job.inputs, job.out)
    call()
    if cupy.allclose(job.out, job.formula(*job.inputs), rtol=1e-5):
        needed = sum(a.nbytes for a in [*job.inputs, job.out])
        yield stopwatch.result(ours.group, ours.workload, "CuPy", call, needed)
    else:
        leave_out("CuPy", ours.workload, "its result is wrong")


def time_beside(
    workloads: list[Result], copy_gb_per_s: float, _words: list[str]
) -> Iterator[Result]:
    events = cupy.cuda.Event(), cupy.cuda.Event()
    stopwatch = Stopwatch(*events, cupy.cuda.get_elapsed_time, copy_gb_per_s)
    for ours in workloads:
        if ours.group == "sweep":
            yield from time_job(ours, add(sweep_point(ours.workload)), stopwatch)
        elif ours.workload in JOBS:
            yield from time_job(ours, JOBS[ours.workload](), stopwatch)
    cupy.get_default_memory_pool().free_all_blocks()
