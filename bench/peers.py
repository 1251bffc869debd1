"""Checks and times the peers, in the way that harness.cu does ours."""

import importlib.util
import statistics
import sys
from collections.abc import Callable, Iterator
from functools import partial

import torch
from npp import Call
from peer_jobs import JOBS, Job, Jobs, sweep_point
from results import Result


def milliseconds_of(call: Call) -> float:
    start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    times: list[float] = []
    while len(times) < 15 and sum(times) < 6:
        call()  # keeps the GPU busy while the timed calls are queued
        start.record()
        call()
        call()
        stop.record()
        stop.synchronize()
        times.append(start.elapsed_time(stop) / 2)
    return statistics.median(times)


def with_eager(job: Job) -> Call:
    if job.eager:
        return partial(job.eager, *job.inputs, out=job.out)
    return partial(job.formula, *job.inputs, *job.free_inputs)  # spared the copy into `out`


def with_compiler(job: Job) -> Call:
    def store(out: torch.Tensor, *inputs: torch.Tensor) -> None:
        out.copy_(job.formula(*inputs))

    torch.compiler.reset()
    return partial(torch.compile(store, dynamic=False), job.out, *job.inputs, *job.free_inputs)


def with_cupy(job: Job) -> Call:
    import cupy

    inputs = ", ".join(f"{name.upper()} {name}" for name in "ab"[: len(job.inputs)])
    kernel = cupy.ElementwiseKernel(inputs, "T out", job.cupy)
    return partial(kernel, *(cupy.from_dlpack(tensor) for tensor in [*job.inputs, job.out]))


def contenders_of(job: Job) -> dict[str, Callable[[], Call]]:
    contenders: dict[str, Callable[[], Call]] = {"PyTorch": partial(with_eager, job)}
    if job.is_compiled:
        contenders["torch.compile"] = partial(with_compiler, job)
    if job.cupy and importlib.util.find_spec("cupy"):
        contenders["CuPy"] = partial(with_cupy, job)
    if job.in_npp:
        contenders["NPP"] = partial(job.in_npp, *job.inputs, job.out)
    return contenders


def is_right(job: Job, call: Call, expected: torch.Tensor) -> bool:
    job.out.zero_()
    result = call()
    found = result if isinstance(result, torch.Tensor) else job.out
    if found.dtype == torch.uint8:  # peers may round differently
        return bool((found.short() - expected).abs().max() <= 1)
    return bool(torch.allclose(found, expected, rtol=2e-3 if found.element_size() == 2 else 1e-4))


def time_job(group: str, name: str, job: Job, copy_gb_per_s: float) -> Iterator[Result]:
    needed = sum(t.numel() * t.element_size() for t in [*job.inputs, job.out]) + job.extra_bytes
    expected = job.formula(*job.inputs, *job.free_inputs)
    for contender, prepare in contenders_of(job).items():
        try:
            call = prepare()
            if not is_right(job, call, expected):
                raise RuntimeError("its result is wrong")
        except (AttributeError, OSError, RuntimeError) as error:
            print(f"left out {contender} on '{name}': {str(error)[:200]}", file=sys.stderr)
            continue
        milliseconds = milliseconds_of(call)
        yield Result(
            group, name, contender, milliseconds, needed / milliseconds / 1e6 / copy_gb_per_s
        )


def time_peers(workloads: set[str], copy_gb_per_s: float) -> Iterator[Result]:
    points = [name for name in sorted(workloads) if name.replace(" ", "").isdigit()]
    sweep: Jobs = {name: partial(sweep_point, *map(int, name.split())) for name in points}
    for group, jobs in (JOBS | {"sweep": sweep}).items():
        for name, make in jobs.items():
            if name in workloads:
                yield from time_job(group, name, make(), copy_gb_per_s)
