"""From an array's layout to the runtime's view of it."""

import ctypes
import itertools
from functools import lru_cache
from typing import NamedTuple

from .library import ADDRESS_BYTES, TYPES, Error, Library
from .memory import MOST_LAYOUTS, Layout


class Declared(NamedTuple):
    name: str
    scalar: str
    channels: int
    has_planes: bool = False
    is_one_plane: bool = False
    is_one_row: bool = False
    is_one_column: bool = False
    needs_offsets: bool = False


_Box = tuple[list[int], list[int]]  # the sizes and the strides in bytes


def _box_of(declared: Declared, layout: Layout, may_omit: list[bool]) -> _Box:
    """With a dimension for each of `may_omit`, which says whether the array may leave it out."""
    shape, strides = list(layout.shape), list(layout.strides)
    if not strides:
        step = layout.item_bytes
        for size in reversed(shape):
            strides.insert(0, step)
            step *= size
    channels, channel_step = 1, layout.item_bytes
    if declared.channels > 1 and shape:
        channels, channel_step = shape.pop(), strides.pop()
    if channels == declared.channels and channel_step != layout.item_bytes and 0 not in shape:
        raise Error(f"the channels of '{declared.name}' must lie side by side")
    optional = [axis for axis in reversed(range(len(may_omit))) if may_omit[axis]]
    boxes = []
    for omitted in itertools.combinations(optional, max(len(may_omit) - len(shape), 0)):
        sizes, steps = shape[:], strides[:]
        for axis in sorted(omitted):
            sizes.insert(axis, 1)
            steps.insert(axis, 0)
        boxes.append((sizes, steps))
    if not boxes or len(shape) > len(may_omit) or channels != declared.channels:
        axes = ["planes", "rows", "cols"][-len(may_omit) :]
        axes += [str(declared.channels)] if declared.channels > 1 else []
        message = f"'{declared.name}' has the shape {layout.shape}, but needs ({', '.join(axes)})"
        raise Error(message, "C2D_ERROR_SHAPE")
    return min(boxes, key=lambda box: [box[0][axis] != 1 for axis in optional].count(True))


def matrix_of(declared: Declared, layout: Layout) -> tuple[int, int, int]:
    """The rows, columns and pitch of jagged values or of offsets, which take no other strides."""
    may_omit = [declared.is_one_row, declared.is_one_column]
    (rows, cols), (pitch, step) = _box_of(declared, layout, may_omit)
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
    if layout.scalar != declared.scalar:
        raise Error(f"'{name}' has type {layout.scalar} but is declared {declared.scalar}")
    if is_written and layout.is_read_only:
        raise Error(f"'{name}' is an output, but the array is read-only")
    return TYPES.index(declared.scalar) + 256 * (declared.channels - 1)


@lru_cache(MOST_LAYOUTS)
def view_after_address(
    library: Library, declared: Declared, layout: Layout, is_written: bool
) -> bytes:
    """A c2d_array without its first field."""
    code = type_code(declared, layout, is_written)
    may_omit = [declared.is_one_plane] * declared.has_planes
    box = _box_of(declared, layout, [*may_omit, declared.is_one_row, declared.is_one_column])
    lists = [(ctypes.c_int64 * 3)(*[1, *numbers][-3:]) for numbers in box]
    return bytes(library.c2d_wrap_strided(None, code, *lists, layout.device))[ADDRESS_BYTES:]
