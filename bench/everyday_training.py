"""An op and its backward op, through autograd as a training step runs them, in a CUDA graph."""

import importlib
from collections.abc import Callable
from functools import partial

import torch
from everyday import below, captured, normal, workload
from job import Job
from timing import Call
from torch import Tensor, bfloat16, float32, int64
from torch.nn import functional

GROUP, EPSILON = "forward and backward", 1e-5
Forward = Callable[..., Tensor]


def both_ways(forward: Forward, incoming: Tensor, *inputs: Tensor) -> tuple[Tensor, ...]:
    leaves = [tensor.detach().requires_grad_(tensor.is_floating_point()) for tensor in inputs]
    result = forward(*leaves)
    learned = [leaf for leaf in leaves if leaf.requires_grad]
    return result.detach(), *torch.autograd.grad(result, learned, incoming)


def pair(op: str, plain: Forward, inputs: dict[str, Tensor], **params: float) -> Job:
    def ours(*tensors: Tensor) -> Tensor:
        result: Tensor = call(**dict(zip(inputs, tensors, strict=True)), **params)
        return result

    def in_float32(*tensors: Tensor) -> Tensor:
        return plain(*(t.float() if t.is_floating_point() else t for t in tensors)).to(
            given[0].dtype
        )

    def step(forward: Forward) -> Call:
        return captured(partial(both_ways, forward, incoming, *given))

    call, given = getattr(importlib.import_module("transformer"), op), [*inputs.values()]
    incoming = torch.randn_like(plain(*given))
    formula = partial(both_ways, in_float32)
    job = Job(
        [incoming, *given], formula(incoming, *given), formula, is_only_reference=True, error=0.01
    )
    job.extra_bytes = sum(tensor.nbytes for tensor in given)  # which both ops read
    torch.compiler.reset()
    forwards = {
        "ours": ours,
        "PyTorch": plain,
        "torch.compile": torch.compile(plain, dynamic=False),
    }
    job.others = {name: step(forward) for name, forward in forwards.items()}
    job.differing = ["PyTorch"]  # which rounds to bfloat16 between its ops
    return job


def rms_norm(dtype: torch.dtype, rows: int, cols: int) -> Job:
    def plain(x: Tensor, weight: Tensor) -> Tensor:
        return functional.rms_norm(x, (cols,), weight[0], EPSILON)

    inputs = {"x": normal(dtype, rows, cols), "weight": normal(dtype, 1, cols)}
    return pair("rms_norm", plain, inputs, epsilon=EPSILON)


def swiglu(dtype: torch.dtype, *shape: int) -> Job:
    inputs = {"x": normal(dtype, *shape), "gate": normal(dtype, *shape)}
    return pair("swiglu", lambda x, gate: x * functional.silu(gate), inputs)


def cross_entropy(dtype: torch.dtype, rows: int, cols: int) -> Job:
    def plain(x: Tensor, label: Tensor) -> Tensor:
        return functional.cross_entropy(x, label[:, 0], reduction="none")[:, None]

    return pair(
        "cross_entropy",
        plain,
        {"x": normal(dtype, rows, cols), "label": below(cols, int64, rows, 1)},
    )


for name, dtype in ("bfloat16", bfloat16), ("float32", float32):
    workload(GROUP, f"RMS norm, {name} {{}} x {{}}", 16384, 4096)(partial(rms_norm, dtype))
    workload(GROUP, f"SwiGLU, {name} {{}} x {{}}", 8192, 11008)(partial(swiglu, dtype))
    workload(GROUP, f"cross entropy, {name} {{}} x {{}}", 4096, 50257)(
        partial(cross_entropy, dtype)
    )
