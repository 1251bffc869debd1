"""The targets that a call makes: their shapes and types from those of the other arrays."""

import importlib
import math
import sys
from collections.abc import Sequence
from functools import partial
from typing import Any, Callable, NamedTuple, Optional

from . import pytorch
from .declared import Declared, Size, group_axes
from .library import CPU, TYPES
from .memory import Array, library_of, memory_of
from .offsets import Offsets

_Shape = tuple[Any, ...]  # of numbers, or of PyTorch's symbolic sizes
Pair = tuple[Array, Array]  # the values, and the offsets or None


def _derive(operation: str, left: Any, right: Any) -> Any:
    if operation in ("DIV", "REM"):  # as in C
        if right == 0:
            return 0
        quotient = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
        return quotient if operation == "DIV" else left - quotient * right
    if operation in ("MIN", "MAX"):
        return min(left, right) if operation == "MIN" else max(left, right)
    return (
        left + right if operation == "ADD" else left - right if operation == "SUB" else left * right
    )


def _shape_of(name: str, array: Array) -> _Shape:
    return tuple(array.shape) if hasattr(array, "shape") else memory_of(name, array, 0)[1].shape


class Rows(NamedTuple):
    offsets: Array
    items: Any  # that the values have room for


class Sizes:
    """What the given arrays say."""

    def __init__(self, given: Sequence[tuple[Declared, Pair]]) -> None:
        self._given = {declared.name: pair[0] for declared, pair in given}
        self._values: dict[Size, Any] = {}
        self._leading: dict[Size, _Shape] = {}
        self._typed: dict[str, Array] = {}
        self.rows: dict[Size, Rows] = {}
        for declared, (values, offsets) in reversed(given):
            self._typed[declared.scalar] = values
            shape = _shape_of(declared.name, values)
            if offsets is None:
                self._note_rectangle(declared, shape)
            else:
                self._note_jagged(declared, shape, offsets)

    def _note_rectangle(self, declared: Declared, shape: _Shape) -> None:
        for size, axes in zip(declared.sizes, group_axes(declared, shape, True)):
            self._values[size] = math.prod(shape[axis] for axis in axes)
            if len(axes) > 1:
                self._leading[size] = shape[: len(axes)]

    def _note_jagged(self, declared: Declared, shape: _Shape, offsets: Array) -> None:
        has_planes = len(declared.sizes) == 3
        is_made = isinstance(offsets, Offsets)
        count = offsets._count_rows() if is_made else _shape_of("offsets", offsets)[0] - 1
        scalars = shape[: len(shape) - (declared.channels > 1)]
        self._values[declared.sizes[0]] = count
        self.rows[declared.sizes[1]] = Rows(
            offsets, scalars[0] if has_planes else math.prod(scalars)
        )
        if has_planes:
            self._values[declared.sizes[2]] = math.prod(scalars[1:])

    def value(self, size: Size) -> Optional[Any]:
        if isinstance(size, int) or size in self._values:
            return size if isinstance(size, int) else self._values[size]
        parts = [None] if isinstance(size, str) else [self.value(part) for part in size[1:]]
        return None if any(part is None for part in parts) else _derive(size[0], *parts)

    def needed(self, declared: Declared, size: Size) -> Any:
        value = self.value(size)
        if value is None or value < 0:
            raise TypeError(
                f"the sizes of '{declared.name}' do not follow from the others; pass it"
            )
        return value

    def shape(self, declared: Declared) -> _Shape:
        channels = (declared.channels,) * (declared.channels > 1)
        first, second, *rest = declared.sizes
        if declared.needs_offsets:
            items = (
                self.rows[second].items if second in self.rows else self.needed(declared, second)
            )
            return (items, *[self.needed(declared, size) for size in rest], *channels)
        if declared.gradient_of in self._given:
            return _shape_of(declared.gradient_of, self._given[declared.gradient_of])
        leading = self._leading.get(first) or (self.needed(declared, first),)
        return (*leading, *[self.needed(declared, size) for size in (second, *rest)], *channels)

    def scalar(self, declared: Declared) -> str:
        if not declared.choices:
            return declared.scalar
        if declared.scalar not in self._typed:
            raise TypeError(
                f"the type of '{declared.name}' does not follow from the others; pass it"
            )
        model = self._typed[declared.scalar]
        name = str(getattr(model, "dtype", "")).rpartition(".")[2].removesuffix("fn")
        return name if name in TYPES else memory_of(declared.name, model, 0)[1].scalar

    def most_kept(self, lengths: Size, sources: Sequence[tuple[str, tuple[Size, ...]]]) -> int:
        """The elements of the largest source of those filters that set the lengths."""
        most, later = 0, [source for source in sources if source[0] != lengths]
        for sizes in [sizes for own, sizes in sources if own == lengths]:
            values = [self.value(size) for size in sizes]
            if sizes[-1] in self.rows:
                most = max(most, self.rows[sizes[-1]].items)
            elif None in values:  # another filter may set its rows
                most = max(most, self.most_kept(sizes[-1], later))
            else:
                most = max(most, math.prod(value or 0 for value in values))
        return most


def allocate(
    name: str, like: Sequence[Array], shape: _Shape, scalar: str, is_zeroed: bool
) -> Array:
    """By the library of those arrays, and on their device."""
    function, dtype = "zeros" if is_zeroed else "empty", scalar.replace("e4m3", "e4m3fn")
    for array in like:
        if pytorch.is_tensor(array):
            torch = sys.modules["torch"]
            return getattr(torch, function)(shape, dtype=getattr(torch, dtype), device=array.device)
        if library_of(array) == "cupy":
            with array.device:
                return getattr(sys.modules["cupy"], function)(shape, dtype)
    if any(
        memory_of(name, array, 0)[1].device != CPU for array in like if library_of(array) != "numpy"
    ):
        raise TypeError(f"on a GPU, only PyTorch and CuPy can make '{name}'; pass it")
    if scalar == "bfloat16" or scalar.startswith("float8"):
        dtype = getattr(importlib.import_module("ml_dtypes"), dtype)
    return getattr(importlib.import_module("numpy"), function)(shape, dtype)


def maker_of(made: Array, is_zeroed: bool) -> Callable[[], Array]:
    """A function that makes another such array. On a GPU, that must be the current one."""
    if not pytorch.is_tensor(made):
        new = getattr(sys.modules["numpy"], "zeros" if is_zeroed else "empty")
        return partial(new, made.shape, made.dtype)
    torch = sys.modules["torch"]
    if is_zeroed:
        return partial(torch.zeros, made.shape, dtype=made.dtype, device=made.device)
    # As the code of torch.compile does, in half the time of torch.empty.
    new = getattr(torch._C._dynamo.guards, f"_empty_strided_{made.device.type}")
    return partial(new, tuple(made.shape), made.stride(), made.dtype)
