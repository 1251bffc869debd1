"""Lays an array's values out in memory, at a random alignment and pitch, between guard bytes."""

from typing import NamedTuple

import numpy as np
from scalars import BOOL, from_memory, to_memory

STRIDED, WRAPPED, ALLOCATED, SAME_AS, JAGGED, RESERVED, KEPT = range(7)  # as in driver.c


class Room(NamedTuple):
    """How the op's own rows lie in a reserved structure."""

    first: int
    spare: int  # values after the last row


def words(*numbers):
    return np.array(numbers, np.int64).tobytes()


class View:
    def __init__(self, random, case, array, style, room):
        """`style` makes it likely that an op's views are all of one kind, as fast paths need."""
        self.array, self.shape = array, array.shape_in(case)
        scalar = array.type.size
        element = scalar * array.channels
        style = random.choice(["allocated", "dense", "window"]) if style == "mixed" else style
        self.kind = (
            JAGGED if array.layout == "jagged" else ALLOCATED if style == "allocated" else WRAPPED
        )
        self.lead = scalar * random.randrange(20) * (style == "window")
        self.first = random.choice([0, 0, 1, 5, 16]) * (self.kind == JAGGED)
        self.spare = 0
        if array.cols.startswith("kept"):
            self.kind, self.first, self.spare = KEPT, 0, room.spare if room else 0
        elif self.kind == JAGGED and array.scope and room:
            self.kind, (self.first, self.spare) = RESERVED, room
        lengths = self.shape.lengths * element
        self.pitch = (self.shape.cols or 0) * element
        if self.kind == WRAPPED and style == "window":
            self.pitch += random.choice([scalar * random.randrange(9), -self.pitch % 64])
        starts = self.shape.starts[:-1] * element
        row_starts = (
            starts + self.first * element
            if self.kind >= JAGGED
            else np.arange(self.shape.rows) * self.pitch
        )
        self.positions = (
            self.lead + np.repeat(row_starts - starts, lengths) + np.arange(lengths.sum())
        )
        end = self.positions.max(initial=self.lead + self.first * element - 1) + 1
        # Without bytes after the end, a sanitizer sees reads past it.
        tail = random.choice([0, 0, 40]) * (self.kind != ALLOCATED) + self.spare * element
        self._fill(random, end + tail, case.values[array])

    def _fill(self, random, size, values):
        self.memory = np.frombuffer(bytearray(random.randbytes(size)), np.uint8)
        self.memory[self.positions] = np.frombuffer(to_memory(values, self.array.type), np.uint8)
        if self.array.type is BOOL:  # any byte but 0 is true
            self.memory[self.positions] *= np.uint8(random.choice([1, 2, 128, 255]))

    def _element_type(self):
        return self.array.type.code + 256 * (self.array.channels - 1)

    def request(self):
        header = words(
            self.kind,
            self._element_type(),
            self.shape.rows,
            self.shape.cols or self.spare,
            self.pitch,
            self.lead,
            len(self.memory),
        )
        offsets = words(0, *self.shape.starts + self.first) if self.kind >= JAGGED else b""
        return header + self.memory.tobytes() + offsets

    def values_in(self, memory):
        """Fails if a byte outside the view has changed."""
        changed = np.frombuffer(memory, np.uint8) != self.memory
        changed[self.positions] = False
        assert not changed.any(), f"{self.array.name}: guard byte {np.argmax(changed)} has changed"
        found = np.frombuffer(memory, np.uint8)[self.positions].tobytes()
        return from_memory(found, self.array.type).reshape(-1, self.array.channels)

    def __str__(self):
        lengths = self.shape.cols if self.shape.cols is not None else f"{self.shape.lengths[:9]}..."
        return (
            f"{self.shape.rows} x {lengths}, kind {self.kind}, pitch {self.pitch}, lead {self.lead}"
        )


class StridedView(View):
    """The rectangles of several cases, as planes. Its `style` may also be "strided"."""

    def __init__(self, random, cases, array, style):
        self.array, shape = array, array.shape_in(cases[0])
        self.sizes, self.strides = [len(cases), shape.rows, shape.cols], [0, 0, 0]
        is_strided = style == "strided" or (style == "mixed" and random.random() < 0.3)
        extent = element = array.type.size * array.channels
        for axis in random.sample(range(3), 3) if is_strided else [2, 1, 0]:
            gaps = (
                [0, extent]
                if is_strided
                else [0]
                if axis == 2 or style == "dense"
                else [-extent % 64]
            )
            gaps += [array.type.size * random.randrange(9)] * (style == "window" and axis < 2)
            stride = extent + random.choice(gaps)
            is_flipped = random.random() < 0.3 and (is_strided or (style == "window" and axis < 2))
            self.strides[axis] = -stride if is_flipped else stride
            extent = stride * max(self.sizes[axis], 1)
        steps = [
            stride * np.arange(size) for size, stride in zip(self.sizes, self.strides, strict=True)
        ]
        positions = sum(np.ix_(*steps, np.arange(element))).ravel()
        self.lead = array.type.size * random.randrange(20) * (style == "window") - positions.min(
            initial=0
        )
        self.positions = self.lead + positions
        values = np.concatenate([case.values[array] for case in cases])
        self._fill(random, self.positions.max(initial=self.lead - 1) + 1, values)

    def request(self):
        header = words(STRIDED, self._element_type(), 0, 0, 0, self.lead, len(self.memory))
        return header + self.memory.tobytes() + words(*self.sizes, *self.strides)

    def __str__(self):
        return f"sizes {self.sizes}, strides {self.strides}, lead {self.lead}"


class JaggedPlanesView(View):
    def __init__(self, random, cases, array, style, room):
        self.array, self.cols = array, array.shape_in(cases[0]).cols
        self.kind, (first, self.spare) = (
            (RESERVED, room) if room else (JAGGED, (random.choice([0, 3]), 0))
        )
        self.spare = min(self.spare, 9)
        self.offsets = np.cumsum([first, *(case.shape.rows for case in cases)])
        row_bytes = self.cols * array.type.size * array.channels
        self.pitch = row_bytes + (
            0 if style == "dense" else random.choice([array.type.size, -row_bytes % 64])
        )
        self.lead = array.type.size * random.randrange(20) * (style == "window")
        rows = np.arange(first, self.offsets[-1])
        self.positions = (self.lead + self.pitch * rows[:, None] + np.arange(row_bytes)).ravel()
        values = np.concatenate([case.values[array] for case in cases])
        self._fill(random, self.lead + self.pitch * (self.offsets[-1] + self.spare), values)

    def request(self):
        sizes = len(self.offsets) - 1, self.spare, self.pitch, self.lead, len(self.memory)
        header = words(self.kind, self._element_type(), *sizes)
        return header + self.memory.tobytes() + words(1, self.cols, *self.offsets)

    def __str__(self):
        return f"planes at {self.offsets} x {self.cols}, kind {self.kind}, pitch {self.pitch}"
