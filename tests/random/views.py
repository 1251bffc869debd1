"""Lays an array's values out in memory, at a random alignment and pitch, between guard bytes."""

from typing import NamedTuple

import numpy as np
from scalars import BOOL, from_memory, to_memory

WRAPPED, ALLOCATED, SAME_AS, JAGGED, RESERVED, KEPT = range(6)  # as in driver.c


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
        self.memory = np.frombuffer(bytearray(random.randbytes(end + tail)), np.uint8)
        self.memory[self.positions] = np.frombuffer(
            to_memory(case.values[array], array.type), np.uint8
        )
        if array.type is BOOL:  # any byte but 0 is true
            self.memory[self.positions] *= np.uint8(random.choice([1, 2, 128, 255]))

    def request(self):
        element_type = self.array.type.code + 256 * (self.array.channels - 1)
        header = words(
            self.kind,
            element_type,
            self.shape.rows,
            self.shape.cols or self.spare,
            self.pitch,
            self.lead,
            len(self.memory),
        )
        offsets = (self.shape.starts + self.first).tobytes() if self.kind >= JAGGED else b""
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
