"""Ops as PyTorch's operators, for its compiler, its traces and autograd.

An op has an operator for each set of targets that it is asked to make. That takes the other arrays
in order, with a jagged one as its values and its offsets, and then the params.
"""

import hashlib
import math
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import pytorch
from .declared import COLLECTED, MEASURED, UPDATED, WRITTEN
from .jagged import as_pair
from .library import Error
from .memory import Array

if TYPE_CHECKING:
    from .ops import Op

_Missing = tuple[int, ...]
_ops: list["Op"] = []
_libraries: dict[tuple[str, str], Any] = {}  # an operator lasts as long as its library


def enrol(op: "Op") -> int:
    _ops.append(op)
    return len(_ops) - 1


def _tensors_in(op: "Op", arrays: Sequence[Array], missing: _Missing) -> list[Array]:
    tensors: list[Array] = []
    for k, declared in enumerate(op.declared):
        if k not in missing:
            tensors += as_pair(declared, arrays[k]) if declared.needs_offsets else [arrays[k]]
    return tensors


def is_needed(torch: Any, op: "Op", arrays: Sequence[Array], missing: _Missing) -> bool:
    firsts = [array[0] if isinstance(array, tuple) and array else array for array in arrays]
    given = [array for k, array in enumerate(firsts) if k not in missing]
    if not given or COLLECTED in op.roles or not all(isinstance(a, torch.Tensor) for a in given):
        return False
    is_traced = torch.compiler.is_dynamo_compiling() or pytorch.is_tracing(torch)
    has_gradients = torch.is_grad_enabled() and any(array.requires_grad for array in given)
    return (is_traced or has_gradients or given[0].is_meta) and all(
        isinstance(tensor, torch.Tensor) for tensor in _tensors_in(op, arrays, missing)
    )


def _check_gradients(op: "Op", arrays: Sequence[Array], missing: _Missing) -> None:
    backward = op.spec.ops[op.backward] if op.backward else None
    makes_all = all(k in missing for k, role in enumerate(op.roles) if role >= UPDATED)
    for k, declared in enumerate(op.declared):
        array = arrays[k][0] if isinstance(arrays[k], tuple) else arrays[k]
        if op.roles[k] == MEASURED or not pytorch.needs_gradient(array):
            continue
        if backward is None:
            cure = "the op has no 'backward'; pass its detach(), or call under torch.no_grad()"
        elif not makes_all:
            cure = "only targets that the call makes take part in autograd; pass none"
        elif not any(own.gradient_of == declared.name for own in backward.declared):
            cure = f"'{backward.name}' stores none for it; pass its detach()"
        else:
            continue
        raise Error(f"{op.symbol}: '{declared.name}' needs gradients, but {cure}")


def _flattened(table: Any, rank: int) -> list[Any]:
    return [scalar for part in table for scalar in _flattened(part, rank - 1)] if rank else [table]


def _nested(scalars: Sequence[Any], shape: tuple[int, ...]) -> Any:
    if not shape:
        return scalars[0]
    step = math.prod(shape[1:])
    return [_nested(scalars[k : k + step], shape[1:]) for k in range(0, len(scalars), step)]


def run(
    torch: Any, op: "Op", arrays: Sequence[Array], params: Sequence[Any], missing: _Missing
) -> list[Array]:
    _check_gradients(op, arrays, missing)
    namespace, name = _register(op.key, missing)
    values = [
        _flattened(value, len(p.shape)) if p.shape else value for p, value in zip(op.params, params)
    ]
    tensors = _tensors_in(op, arrays, missing)
    results = getattr(getattr(torch.ops, namespace), name)(*tensors, *values)
    made = list(results) if len(missing) > 1 else [results] * len(missing)
    for n, k in enumerate(missing):
        if op.declared[k].needs_offsets:
            made[n] = made[n], _offsets_for(op, k, arrays, missing)
    return made


def _offsets_for(op: "Op", target: int, arrays: Sequence[Array], missing: _Missing) -> Array:
    lengths = op.declared[target].sizes[1]
    sharers = [
        k for k, own in enumerate(op.declared) if own.sizes[1] == lengths and k not in missing
    ]
    return as_pair(op.declared[sharers[0]], arrays[sharers[0]])[1]


def find(op: "Op", missing: _Missing) -> Any:
    namespace, name = _register(op.key, missing)
    return getattr(getattr(sys.modules["torch"].ops, namespace), name).default


def _schema(op: "Op", missing: _Missing) -> str:
    arguments = []
    for k, declared in enumerate(op.declared):
        if k not in missing:
            arguments.append(f"Tensor{f'(a{k}!)' * (op.roles[k] >= UPDATED)} {declared.name}_array")
            arguments += [f"Tensor {declared.name}_offsets"] * declared.needs_offsets
    for param in op.params:
        kind = (
            "float" if "float" in param.scalar else "bool" if param.scalar == "bool" else "SymInt"
        )
        arguments.append(f"{kind}{'[]' * bool(param.shape)} {param.name}_param")
    results = "Tensor" if len(missing) == 1 else f"({', '.join(['Tensor'] * len(missing))})"
    return f"({', '.join(arguments)}) -> {results}"


def _register(key: int, missing: _Missing) -> tuple[str, str]:
    torch, op = sys.modules["torch"], _ops[key]
    op.named(missing)  # torch.compile cannot make a class
    if op.spec.namespace is None:
        # The compiler's caches go by this name, so it changes with the module.
        text = op.spec.file.encode(errors="replace") + Path(op.spec.file).read_bytes()
        op.spec.namespace = f"{op.spec.name}_{hashlib.sha256(text).hexdigest()[:8]}"
    passed = [
        own.name
        for k, own in enumerate(op.declared)
        if op.roles[k] >= COLLECTED and k not in missing
    ]
    namespace, name = op.spec.namespace, "_into_".join([op.name, *passed])
    if (namespace, name) not in _libraries:
        library = _libraries[namespace, name] = torch.library.Library(namespace, "FRAGMENT")
        qualified = f"{namespace}::{name}"
        library.define(name + _schema(op, missing), tags=[torch.Tag.pt2_compliant_tag])
        library.impl(name, partial(_compute, op, missing), "CompositeExplicitAutograd")
        torch.library.register_fake(qualified, partial(_describe, op, missing), lib=library)
        if op.backward and not passed and UPDATED not in op.roles:
            save = partial(_save, op, missing)
            torch.library.register_autograd(
                qualified, partial(_differentiate, op, missing), setup_context=save, lib=library
            )
    return namespace, name


# As torch.compiler.assume_constant_result would: it then runs while a graph is traced.
_register._dynamo_marked_constant = True  # type: ignore[attr-defined]


def _unpack(
    op: "Op", missing: _Missing, arguments: Sequence[Any]
) -> tuple[tuple[Array, ...], tuple[Any, ...]]:
    rest = iter(arguments)
    arrays = tuple(
        None if k in missing else (next(rest), next(rest)) if declared.needs_offsets else next(rest)
        for k, declared in enumerate(op.declared)
    )
    return arrays, tuple(
        _nested(value, p.shape) if p.shape else value for p, value in zip(op.params, rest)
    )


def _values(array: Array) -> Array:
    return array[0] if isinstance(array, tuple) else array


def _results(made: Sequence[Array]) -> Any:
    return tuple(map(_values, made)) if len(made) > 1 else _values(made[0]) if made else None


def _compute(op: "Op", missing: _Missing, *arguments: Any) -> Any:
    with sys.modules["torch"].no_grad():
        return _results(op.run_directly(*_unpack(op, missing, arguments), None, missing))


def _describe(op: "Op", missing: _Missing, *arguments: Any) -> Any:
    whole = op.make(_unpack(op, missing, arguments)[0], missing)
    op.call.refuse_folds([_values(array).shape for array in whole])
    return _results([whole[k] for k in missing])


def _save(op: "Op", missing: _Missing, ctx: Any, inputs: Sequence[Any], output: Any) -> None:
    """Keeps only the tensors that the backward op reads, and the shapes of the rest."""
    backward = op.spec.ops[op.backward]
    arrays, params = _unpack(op, missing, inputs)
    made = dict(zip(missing, output if len(missing) > 1 else [output]))
    named: dict[str, Array] = {
        own.name: made.get(k, _values(arrays[k])) for k, own in enumerate(op.declared)
    }
    offsets = {own.sizes[1]: a[1] for own, a in zip(op.declared, arrays) if isinstance(a, tuple)}
    ctx.names = [own.name for own in backward.declared if own.name in named]
    ctx.lengths, ctx.params = list(offsets), dict(zip([p.name for p in op.params], params))
    ctx.save_for_backward(*[named[name] for name in ctx.names], *offsets.values())
    ctx.forms = {
        name: (tensor.shape, tensor.dtype, tensor.device) for name, tensor in named.items()
    }
    followed = [own.gradient_of for own in backward.declared]
    ctx.mark_non_differentiable(*[made[k] for k in missing if op.declared[k].name not in followed])


def _differentiate(op: "Op", missing: _Missing, ctx: Any, *gradients: Array) -> tuple[Any, ...]:
    torch, backward = sys.modules["torch"], op.spec.ops[op.backward]
    saved = ctx.saved_tensors
    known, offsets = dict(zip(ctx.names, saved)), dict(zip(ctx.lengths, saved[len(ctx.names) :]))
    incoming = {op.declared[k].name: gradient for k, gradient in zip(missing, gradients)}
    stored: dict[str, Array] = {}
    arrays = []
    for own, role in zip(backward.declared, backward.roles):
        if role >= UPDATED:
            shape, dtype, device = ctx.forms[own.gradient_of]
            new = torch.empty if role == WRITTEN and not own.needs_offsets else torch.zeros
            values = stored[own.gradient_of] = new(shape, dtype=dtype, device=device)
        else:
            values = (
                known[own.name] if own.name in known else incoming[own.gradient_of].contiguous()
            )
        arrays.append((values, offsets[own.sizes[1]]) if own.needs_offsets else values)
    backward.run(tuple(arrays), tuple(ctx.params[p.name] for p in backward.params), None)
    results: list[Any] = []
    for k, own in enumerate(op.declared):
        if k not in missing:
            results += [stored.get(own.name)] + [None] * own.needs_offsets
    return (*results, *[None] * len(op.params))
