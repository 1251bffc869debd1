"""Checks and times PyTorch, eager and compiled."""

from collections.abc import Iterator
from functools import partial

import torch
from results import Result
from shapes import sweep_point
from timing import Call, Stopwatch, leave_out
from torch_jobs import JOBS, Job, add


def with_eager(job: Job) -> Call:
    if job.eager:
        return partial(job.eager, *job.inputs, out=job.out)
    return partial(job.formula, *job.inputs, *job.free_inputs)  # spared the copy into `out`


def with_compiler(job: Job) -> Call:
    def store(out: torch.Tensor, *inputs: torch.Tensor) -> None:
        out.copy_(job.formula(*inputs))

    torch.compiler.reset()
    return partial(torch.compile(store, dynamic=False), job.out, *job.inputs, *job.free_inputs)


def is_right(job: Job, call: Call, expected: torch.Tensor) -> bool:
    job.out.zero_()
    result = call()
    found = result if isinstance(result, torch.Tensor) else job.out
    if found.dtype == torch.uint8:  # it may round differently
        return bool((found.short() - expected).abs().max() <= 1)
    return bool(torch.allclose(found, expected, rtol=2e-3 if found.element_size() == 2 else 1e-4))


def time_job(ours: Result, job: Job, stopwatch: Stopwatch) -> Iterator[Result]:
    needed = sum(t.numel() * t.element_size() for t in [*job.inputs, job.out]) + job.extra_bytes
    expected = job.formula(*job.inputs, *job.free_inputs)
    forms = {"PyTorch": with_eager}
    if job.is_compiled and ours.group != "sweep":  # it would compile for each of 200 shapes
        forms["torch.compile"] = with_compiler
    for contender, prepare in forms.items():
        try:
            call = prepare(job)
            if not is_right(job, call, expected):
                raise RuntimeError("its result is wrong")
        except RuntimeError as error:
            leave_out(contender, ours, error)
        else:
            yield stopwatch.result(ours, contender, call, needed)


def time_beside(workloads: list[Result], copy_gb_per_s: float) -> Iterator[Result]:
    if not torch.cuda.is_available():
        raise ImportError("it is built without CUDA")
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    stopwatch = Stopwatch(start, stop, torch.cuda.Event.elapsed_time, copy_gb_per_s)
    for ours in workloads:
        if ours.group == "sweep":
            yield from time_job(ours, add(sweep_point(ours.workload)), stopwatch)
        elif ours.workload in JOBS:
            yield from time_job(ours, JOBS[ours.workload](), stopwatch)
    torch.cuda.empty_cache()
