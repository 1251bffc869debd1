"""Checks and times the jobs on PyTorch's tensors: PyTorch, eager and compiled, and the others."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import torch
import torch_basic_ops
import torch_scans_and_filters
from everyday import Workload, all_workloads
from job import DEVICE, Job, as_tuple, capture
from results import CALLS, SMALL, Result
from shapes import sweep_point
from timing import Call, HostEvent, Stopwatch, leave_out
from torch import Tensor

CALLS_IN_A_ROW = 20
JOBS = torch_basic_ops.JOBS | torch_scans_and_filters.JOBS


def with_eager(job: Job) -> Call:
    if job.eager:
        return partial(job.eager, *job.inputs, out=job.out)
    return partial(job.formula, *job.inputs, *job.free_inputs)  # spared the copy into `out`


def with_compiler(job: Job) -> Call:
    def store(out: Tensor, *inputs: Tensor) -> None:
        out.copy_(job.formula(*inputs))

    torch.compiler.reset()
    if isinstance(job.out, tuple):  # which are dense, as its own results are
        return partial(torch.compile(job.formula, dynamic=False), *job.inputs)
    return partial(torch.compile(store, dynamic=False), job.out, *job.inputs, *job.free_inputs)


def agree(found: Tensor, expected: Tensor, job: Job) -> bool:
    if expected.is_floating_point():
        kind = torch.finfo(expected.dtype)
        if kind.bits == 8:  # which has no arithmetic
            found, expected = found.half(), expected.half()
        is_near = torch.isclose(found, expected, max(2 * kind.eps, 1e-4), job.error + kind.tiny)
    else:
        margin = int(expected.element_size() == 1)  # a byte may be rounded differently
        is_near = (found.long() - expected.long()).abs() <= margin
    return bool(is_near.logical_not().sum() <= job.strays * expected.numel())


def is_right(job: Job, call: Call, expected: tuple[Tensor, ...]) -> bool:
    result = call()
    pairs = zip(as_tuple(job.out if result is None else result), expected, strict=True)
    return all(agree(found, wanted, job) for found, wanted in pairs)


def in_a_row(call: Call) -> Call:
    def repeat() -> None:
        for _ in range(CALLS_IN_A_ROW):
            call()

    return repeat


def in_a_graph(call: Call) -> Call:
    graph, _ = capture(in_a_row(call))
    return partial(graph.replay)


def time_job(group: str, name: str, job: Job, stopwatch: Stopwatch) -> Iterator[Result]:
    expected = as_tuple(job.formula(*job.inputs, *job.free_inputs))
    calls = job.others | ({} if job.is_only_reference else {"PyTorch": with_eager(job)})
    # It would compile for each of the sweep's 200 shapes.
    if job.is_compiled and not job.is_only_reference and group != "sweep":
        calls["torch.compile"] = with_compiler(job)
    for contender, call in calls.items():
        try:
            if contender != "ours":  # which comes first, and may work in place
                for out in as_tuple(job.out):
                    out.zero_()
            if not is_right(job, call, expected) and contender not in job.differing:
                raise RuntimeError("its result is wrong")
        except (RuntimeError, OSError) as error:
            if contender == "ours":
                raise RuntimeError(f"ours failed on '{name}'") from error
            leave_out(contender, name, error)
            continue
        timed, repeats = (in_a_graph(call), CALLS_IN_A_ROW) if group == SMALL else (call, 1)
        timed, repeats = (in_a_row(call), CALLS_IN_A_ROW) if group == CALLS else (timed, repeats)
        yield stopwatch.result(group, name, contender, timed, job.needed_bytes(), repeats)


def stopwatch_at(copy_gb_per_s: float) -> Stopwatch:
    event: Any = partial(torch.cuda.Event, enable_timing=True) if DEVICE == "cuda" else HostEvent
    return Stopwatch(event(), event(), lambda start, stop: start.elapsed_time(stop), copy_gb_per_s)


def time_alone(workloads: Iterable[Workload]) -> Iterator[Result]:
    """On the GPU if there is one, and without bench_gpu."""
    source, target = torch.ones(2, 1 << 29, dtype=torch.uint8, device=DEVICE)
    device = torch.cuda.get_device_name() if DEVICE == "cuda" else "CPU"
    copy = stopwatch_at(1).result("device", device, "copy", lambda: target.copy_(source), 1 << 30)
    yield copy
    for group, name, make in workloads:
        yield from time_job(group, name, make(), stopwatch_at(copy.score))


def time_beside(
    workloads: list[Result], copy_gb_per_s: float, words: list[str]
) -> Iterator[Result]:
    if not torch.cuda.is_available():
        raise ImportError("it is built without CUDA")
    torch.backends.cudnn.allow_tf32 = False  # it would keep 10 bits of each float32
    stopwatch = stopwatch_at(copy_gb_per_s)
    for group, name, make in all_workloads():
        if not words or any(word in f"{group} {name}" for word in words):
            yield from time_job(group, name, make(), stopwatch)
    for group, name, *_ in workloads:
        if group == "sweep":
            yield from time_job(group, name, torch_basic_ops.add(sweep_point(name)), stopwatch)
        elif name in JOBS:
            yield from time_job(group, name, JOBS[name](), stopwatch)
    torch.cuda.empty_cache()
