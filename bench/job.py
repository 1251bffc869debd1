"""A workload on PyTorch's tensors, with the ways in which it can be done."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias, TypeVar

import torch
from timing import Call
from torch import Tensor

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
Tensors: TypeAlias = Tensor | tuple[Tensor, ...]
Made = TypeVar("Made")


def as_tuple(tensors: Tensors) -> tuple[Tensor, ...]:
    return tensors if isinstance(tensors, tuple) else (tensors,)


def capture(call: Callable[[], Made]) -> tuple[torch.cuda.CUDAGraph, Made]:
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        made = call()
    time.sleep(0.1)  # That has freed PyTorch's cache, after which kernels are slower for a while.
    return graph, made


@dataclass
class Job:
    inputs: list[Tensor]
    out: Tensors
    formula: Callable[..., Tensors]  # of the inputs; run eagerly, it gives the expected result
    eager: Callable[..., object] | None = None  # a better eager form, which takes out=
    is_compiled: bool = True
    is_only_reference: bool = False  # nobody would run the formula, so it is not timed
    free_inputs: list[Tensor] = field(default_factory=list)  # not counted as traffic
    extra_bytes: int = 0
    # Ours, unless bench_gpu times that, and libraries. Each fills `out`, or returns its result.
    others: dict[str, Call] = field(default_factory=dict)
    differing: list[str] = field(default_factory=list)  # those that work by other rules, unchecked
    error: float = 0  # that a result may have, beyond its type's rounding
    strays: float = 0  # the share of the results that may be off by more

    def needed_bytes(self) -> int:
        moved = [*self.inputs, *as_tuple(self.out)]
        return sum(int(t.numel() * t.element_size()) for t in moved) + self.extra_bytes
