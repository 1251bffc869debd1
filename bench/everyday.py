"""Everyday workloads: a spec in specs/, written as a user would, and the same in PyTorch.

To add one, save its spec with an op called `run`, and give a function that returns `beside(...)`
the decorator `@workload`, in everyday_F.py for one F of FAMILIES.
"""

import importlib
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar

import torch
from job import Job, Tensors, as_tuple, capture
from results import SMALL
from timing import Call
from torch import Tensor

FAMILIES = ["networks", "images", "science", "programs", "planes", "steps", "sorts", "training"]

Maker = TypeVar("Maker", bound=Callable[..., Job])


class Workload(NamedTuple):
    group: str
    name: str
    make: Callable[[], Job]


_WORKLOADS: list[Workload] = []


def workload(group: str, name: str, *sizes: int) -> Callable[[Maker], Maker]:
    """The function is called with `sizes`, which also fill the {} in the name."""

    def register(make: Maker) -> Maker:
        _WORKLOADS.append(Workload(group, name.format(*sizes), partial(make, *sizes)))
        return make

    return register


def all_workloads() -> list[Workload]:
    for family in FAMILIES:
        importlib.import_module(f"everyday_{family}")
    return sorted(_WORKLOADS, key=lambda work: work.group == SMALL)


def normal(dtype: torch.dtype, *shape: int) -> Tensor:
    return torch.randn(shape, dtype=dtype, device="cuda")


def below(limit: int, dtype: torch.dtype, *shape: int) -> Tensor:
    return torch.randint(limit, shape, dtype=dtype, device="cuda")


def random_offsets(count: int, longest: int) -> Tensor:
    """Of `count` rows or planes, whose lengths are from 0 to `longest`."""
    return torch.nn.functional.pad(below(longest + 1, torch.int64, count).cumsum(0), (1, 0))


def captured(call: Callable[[], Tensors]) -> Call:
    """Replays it as a CUDA graph, which its first use captures."""

    @cache
    def capture_once() -> tuple[Any, Tensors]:
        call()
        return capture(call)

    def replay() -> Tensors:
        graph, results = capture_once()
        graph.replay()
        return results

    return replay


def beside_op(
    op: Callable[..., object],
    formula: Callable[..., Tensors],
    inputs: dict[str, Tensor],
    outputs: str,
    error: float = 0,
    **arguments: object,
) -> Job:
    """`outputs` names the formula's results. One that is an input too is updated in a copy.

    `arguments` are the op's params, and the arrays that it takes in another form than the formula.
    """
    results = zip(outputs.split(), as_tuple(formula(*inputs.values())), strict=True)
    out = {
        name: inputs[name].clone() if name in inputs else result.new_zeros(result.shape)
        for name, result in results
    }
    ours = partial(op, **(inputs | out | arguments))
    return Job([*inputs.values()], (*out.values(),), formula, others={"ours": ours}, error=error)


def beside(spec: str, *others: Any, **arguments: Any) -> Job:
    """As `beside_op`. `spec` may have the op's name after a dot, if that is not `run`."""
    module, _, op = spec.partition(".")
    return beside_op(getattr(importlib.import_module(module), op or "run"), *others, **arguments)
