"""Arrays with their values, and the sets of elements that expressions are computed at."""

from dataclasses import dataclass, field, replace

import numpy as np


@dataclass(frozen=True)
class Scope:
    """Which of the op's two dimensions a shape has. The others are 1."""

    rows: bool
    cols: bool

    def covers(self, other):
        return self.rows >= other.rows and self.cols >= other.cols


FULL, PER_ROW, PER_COLUMN, SINGLE = (
    Scope(True, True),
    Scope(True, False),
    Scope(False, True),
    Scope(False, False),
)


@dataclass(frozen=True)
class Shape:
    lengths: np.ndarray  # of each row
    cols: object  # None if jagged

    @classmethod
    def rectangle(cls, rows, cols):
        return cls(np.full(rows, cols, np.int64), cols)

    @property
    def rows(self):
        return len(self.lengths)

    @property
    def starts(self):
        return np.concatenate([[0], np.cumsum(self.lengths)]).astype(np.int64)

    def within(self, scope):
        if scope == FULL:
            return self
        return Shape.rectangle(self.rows if scope.rows else 1, self.cols if scope.cols else 1)


@dataclass(frozen=True, eq=False)
class Array:
    name: str
    type: object
    channels: int
    rows: str
    cols: str
    shape_in: object  # from a Case to a Shape
    scope: object = None  # None for an array that is only read by index
    layout: str = "pitched"
    border: object = None


@dataclass
class Case:
    """The sizes and values of one call."""

    shape: Shape
    tables: dict  # the Shapes of look-up tables, by whether they are jagged
    values: dict = field(default_factory=dict)  # by Array, as elements x channels


@dataclass
class Places:
    case: Case
    i: np.ndarray
    j: np.ndarray
    counters: dict = field(default_factory=dict)
    known: dict = field(default_factory=dict)

    @classmethod
    def over(cls, case, scope):
        shape = case.shape.within(scope)
        i = np.repeat(np.arange(shape.rows), shape.lengths)
        return cls(case, i[:, None], (np.arange(len(i)) - shape.starts[i])[:, None])

    def counting(self, name, values):
        return replace(self, counters=self.counters | {name: values}, known={})

    def spread(self, values, channels):
        return np.broadcast_to(values, (len(self.i), channels))


def _fold_index(index, size, border):
    """Where each index lands, and whether it lands anywhere."""
    safe = np.maximum(size, 1)
    if index.dtype == np.uint64:
        period = {"wrap": safe, "reflect": 2 * safe, "mirror": np.maximum(2 * safe - 2, 1)}
        index = index % np.uint64(period[border]) if border in period else index.clip(0, 2**62)
        index = index.astype(np.int64)
    if border == "clamp":
        return np.clip(index, 0, safe - 1), size > 0
    if border == "wrap":
        return index % safe, size > 0
    if border == "reflect":
        phase = index % (2 * safe)
        return np.minimum(phase, 2 * safe - 1 - phase), size > 0
    if border == "mirror":
        phase = index % np.maximum(2 * safe - 2, 1)
        return np.minimum(phase, 2 * safe - 2 - phase), size > 0
    return index, (index >= 0) & (index < size)


def read(case, array, row, col):
    shape = array.shape_in(case)
    row, col = (index[:, 0] for index in np.broadcast_arrays(row, col))
    row, has_row = _fold_index(row, shape.rows, array.border)
    row = np.where(has_row, row, shape.rows)
    col, has_col = _fold_index(col, np.append(shape.lengths, 0)[row], array.border)
    assert array.border is not None or has_col.all()
    number = array.border if isinstance(array.border, (int, float)) else 0
    outside = np.full((1, array.channels), number, array.type.dtype)
    return np.vstack([case.values[array], outside])[np.where(has_col, shape.starts[row] + col, -1)]
