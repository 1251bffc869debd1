"""From the values of params to their C types."""

import ctypes
import math
import struct
from collections.abc import Sequence
from typing import Any, NamedTuple

from .library import Error
from .memory import Array

# The least magnitudes that round to infinity.
_TOO_LARGE = {"float16": 65520, "bfloat16": 2**128 - 2**119, "float32": 2**128 - 2**103}
_NOT_PLAIN, _REAL, _INTEGER, _BOOLEAN = range(4)


def c_scalar(symbol: str, name: str, scalar: str, value: Any) -> Any:
    is_real = "float" in scalar
    c_name = "double" if scalar == "float64" else "float" if is_real else scalar
    try:
        argument = getattr(ctypes, f"c_{c_name}")(value)
    except (TypeError, OverflowError) as error:
        raise type(error)(f"{symbol}: '{name}': {error}") from None
    if is_real:
        overflows = math.fabs(argument.value) >= _TOO_LARGE.get(scalar, math.inf)
        fits = not overflows or value in (math.inf, -math.inf)
    else:
        fits = argument.value == value
    if not fits:
        raise OverflowError(f"{symbol}: {value} does not fit the type of '{name}'")
    return argument


def c_table(symbol: str, name: str, scalar: str, shape: tuple[int, ...], value: Array) -> Any:
    """A param with channels or dimensions, as a C array."""
    level = [value.tolist() if hasattr(value, "tolist") else value]
    for size in shape:
        if not all(hasattr(part, "__len__") and len(part) == size for part in level):
            raise Error(f"{symbol}: '{name}' needs the shape {shape}", "C2D_ERROR_SHAPE")
        level = [item for part in level for item in part]
    scalars = [c_scalar(symbol, name, scalar, item) for item in level]
    return (type(scalars[0]) * len(scalars))(*scalars)


class Param(NamedTuple):
    name: str
    scalar: str
    shape: tuple[int, ...] = ()

    def plain_range(self) -> tuple[int, float, float]:
        """Its kind, as quick_calls.c numbers them, and an open range of values that surely fit."""
        if self.shape:
            return _NOT_PLAIN, 0, 0
        if "float" in self.scalar:
            limit = _TOO_LARGE.get(self.scalar, math.inf) / 2
            return _REAL, -limit, limit
        if self.scalar == "bool":
            return _BOOLEAN, -1, 2
        count = 1 << 8 * ctypes.sizeof(getattr(ctypes, f"c_{self.scalar}"))
        return (
            (_INTEGER, -1, count) if self.scalar[0] == "u" else (_INTEGER, -count // 2, count // 2)
        )


def packed(symbol: str, params: Sequence[Param], values: Sequence[Any]) -> tuple[bytes, list[Any]]:
    """A c2d_param_value for each, and the tables to which those point."""
    words, tables = [], []
    for (name, scalar, shape), value in zip(params, values):
        if shape:
            tables.append(c_table(symbol, name, scalar, shape, value))
            words.append(struct.pack("P", ctypes.addressof(tables[-1])))
        else:
            number = c_scalar(symbol, name, scalar, value).value
            code = "d" if "float" in scalar else "Q" if scalar == "uint64" else "q"
            words.append(struct.pack(code, number))
    return b"".join(words), tables
