"""What a module says of its spec's arrays, and how an array's shape is read by that."""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

from .library import Error

# A number, a name, or a tuple of an operation and two sizes.
Size = Any
# For each name under `types`, its choices.
Types = dict[str, tuple[str, ...]]

# What an op does with an array. From COLLECTED on, the call can make it.
MEASURED, READ, UPDATED, COLLECTED, PARTLY_WRITTEN, WRITTEN = range(6)


class Declared(NamedTuple):
    name: str
    scalar: str  # or a name under `types`, which has `choices`
    channels: int
    sizes: tuple[Size, ...]  # the planes if it has any, the rows and the cols
    keyword: str = ""  # if Python has taken the name
    needs_offsets: bool = False
    choices: tuple[str, ...] = ()
    gradient_of: str = ""


def _with_omitted(rank: int, omitted: Sequence[int], folded: int) -> list[list[int]]:
    axes = list(range(rank))
    groups = [axes[: 1 + folded]] + [[axis] for axis in axes[1 + folded :]] if axes else []
    for dimension in sorted(omitted):
        groups.insert(dimension, [])
    return groups


def group_axes(declared: Declared, shape: Sequence[Any], may_fold: bool) -> list[list[int]]:
    """For each declared dimension, the axes that make it up. The channels' axis is left out.

    A dimension that is declared 1 may have none. The first may have several, if no other reading
    fits. The shape may hold PyTorch's symbolic sizes.
    """
    count, rank = len(declared.sizes), len(shape) - (declared.channels > 1)
    ones = [dimension for dimension in reversed(range(count)) if declared.sizes[dimension] == 1]
    readings = []
    if 0 <= rank <= count:
        for omitted in itertools.combinations(ones, count - rank):
            readings.append(_with_omitted(rank, omitted, 0))
    for missing in range(len(ones) + 1 if may_fold and 0 not in ones else 0):
        for omitted in itertools.combinations(ones, missing) if rank + missing > count else ():
            readings.append(_with_omitted(rank, omitted, rank + missing - count))
    if not readings or (declared.channels > 1 and shape[-1] != declared.channels):
        axes = ["planes", "rows", "cols"][-count:] + [str(declared.channels)] * (
            declared.channels > 1
        )
        message = f"'{declared.name}' has the shape {tuple(shape)}, but needs ({', '.join(axes)})"
        raise Error(message, "C2D_ERROR_SHAPE")
    for groups in readings:
        if all(shape[axis] == 1 for dimension in ones for axis in groups[dimension]):
            return groups
    return readings[0]  # which the runtime refuses, with the sizes


def is_folded(declared: Declared, shape: Sequence[Any]) -> bool:
    return not declared.needs_offsets and len(group_axes(declared, shape, True)[0]) > 1
