"""From the values of params to their C types."""

import ctypes
import math
from typing import Any, NamedTuple

from .library import Error
from .memory import Array

# The least magnitudes that round to infinity.
_TOO_LARGE = {"float16": 65520, "bfloat16": 2**128 - 2**119, "float32": 2**128 - 2**103}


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

    def plain_values(self) -> tuple[Any, Any, float, float]:
        """Its C type, and the Python type and open range of the values that surely fit that."""
        if self.shape:
            return ctypes.c_void_p, None, 0, 0
        if "float" in self.scalar:
            limit = _TOO_LARGE.get(self.scalar, math.inf) / 2
            return (
                ctypes.c_double if self.scalar == "float64" else ctypes.c_float,
                float,
                -limit,
                limit,
            )
        c_type = getattr(ctypes, f"c_{self.scalar}")
        if self.scalar == "bool":
            return c_type, bool, -1, 2
        count = 1 << 8 * ctypes.sizeof(c_type)
        return (
            (c_type, int, -1, count)
            if self.scalar[0] == "u"
            else (c_type, int, -count // 2, count // 2)
        )
