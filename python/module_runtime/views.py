"""From an array's layout to the runtime's view of it."""

import ctypes
from functools import lru_cache

from .declared import Declared, group_axes
from .library import ADDRESS_BYTES, TYPES, Error, Library
from .memory import MOST_LAYOUTS, Layout

_Box = tuple[list[int], list[int]]  # the sizes and the strides in bytes


def _merged(declared: Declared, sizes: list[int], strides: list[int]) -> tuple[int, int]:
    """The size and the stride of one dimension that has all those axes."""
    total, step = 1, 0
    for size, stride in zip(reversed(sizes), reversed(strides)):
        step = stride if total == 1 else step
        if size != 1 and stride != total * step and 0 not in sizes:
            raise Error(
                f"the leading dimensions of '{declared.name}' cannot be taken as one, because of "
                "their strides; pass a contiguous copy",
                "C2D_ERROR_SHAPE",
            )
        total *= size
    return total, step


def _box_of(declared: Declared, layout: Layout, may_fold: bool) -> _Box:
    shape, strides = list(layout.shape), list(layout.strides)
    if not strides:
        step = layout.item_bytes
        for size in reversed(shape):
            strides.insert(0, step)
            step *= size
    groups = group_axes(declared, shape, may_fold)
    if declared.channels > 1 and strides[-1] != layout.item_bytes and 0 not in shape[:-1]:
        raise Error(f"the channels of '{declared.name}' must lie side by side")
    merged = [
        _merged(declared, [shape[axis] for axis in axes], [strides[axis] for axis in axes])
        for axes in groups
    ]
    return [size for size, _ in merged], [stride for _, stride in merged]


def matrix_of(declared: Declared, layout: Layout) -> tuple[int, int, int]:
    """The rows, columns and pitch of jagged values or of offsets, which take no other strides."""
    (rows, cols), (pitch, step) = _box_of(declared, layout, may_fold=False)
    element_bytes = layout.item_bytes * declared.channels
    if (
        rows
        and cols
        and ((cols > 1 and step != element_bytes) or (rows > 1 and pitch < cols * element_bytes))
    ):
        raise Error(f"'{declared.name}' has a stride, which jagged values and offsets cannot have")
    return rows, cols, pitch if rows > 1 and cols else 0


def type_code(declared: Declared, layout: Layout, is_written: bool) -> int:
    name = declared.name
    if layout.scalar not in (declared.choices or (declared.scalar,)):
        wanted = " or ".join(declared.choices) or declared.scalar
        raise Error(f"'{name}' has type {layout.scalar} but is declared {wanted}")
    if is_written and layout.is_read_only:
        raise Error(f"'{name}' is an output, but the array is read-only")
    return TYPES.index(layout.scalar) + 256 * (declared.channels - 1)


@lru_cache(MOST_LAYOUTS)
def view_after_address(
    library: Library, declared: Declared, layout: Layout, is_written: bool
) -> bytes:
    """A c2d_array without its first field."""
    code = type_code(declared, layout, is_written)
    box = _box_of(declared, layout, may_fold=True)
    sizes, strides = [(ctypes.c_int64 * 3)(*[1, *numbers][-3:]) for numbers in box]
    (planes, rows, cols), (_, pitch, step) = sizes, strides
    pitch = pitch if rows > 1 else cols * step
    if planes == 1 and step == layout.item_bytes * declared.channels and pitch >= cols * step:
        view = library.c2d_wrap(None, code, rows, cols, pitch, layout.device)  # quicker to check
    else:
        view = library.c2d_wrap_strided(None, code, sizes, strides, layout.device)
    return bytes(view)[ADDRESS_BYTES:]
