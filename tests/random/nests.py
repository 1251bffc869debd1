"""Random ops that a GPU may take in boxes: digits, groups, products, lines and windows."""

from dataclasses import replace

import folds
import numpy as np
from declarations import WIDTHS
from expressions import Expr, IllTyped
from grower import COLUMN, ROW, Context, integer
from ops import Op
from places import FULL, PER_COLUMN, PER_ROW, Shape
from scalars import I32, I64
from stacks import STACKED


class Nest(Op):
    stackings = None, STACKED

    def _grow(self):
        random, declarations = self.random, self.declarations
        if declarations.is_jagged or declarations.fixed:
            raise IllTyped
        self.grower.reads_by_index = False
        self.grower.reductions_left = 0
        self.binary = self.grower.rules.binary
        self.target = declarations.arrays[0]
        self.group = random.choice([2, 3, 4, 7, 8, 16, 40])
        declarations.draw_shape = self._shape
        form = random.choice(
            [
                self._digits,
                self._groups,
                self._tiles,
                self._unfolded,
                self._product,
                self._lines,
                self._window,
                self._gather,
                self._rolling,
                self._picked_rows,
            ]
        )
        value = form()
        if random.random() < 0.6:
            value = self.binary(random.choice("+-*"), value, self._anything())
        self._store_value(self.target, value)

    def _shape(self, random):
        """Mostly in whole groups."""
        groups = random.choice([n for n in WIDTHS if n * self.group < 1100])
        cols = groups * self.group + (random.random() < 0.1)
        return Shape.rectangle(random.choice([n for n in WIDTHS if n * cols < 6000]), cols)

    def _anything(self, *counters):
        return self.grower.any(Context(FULL, self.random.randrange(2), self._channels(), counters))

    def _channels(self):
        return self.random.choice([1, self.target.channels])

    def _spelt(self, value):
        is_param = self.random.random() < 0.5
        kind = self.random.choice([I32, I64])
        return self.declarations.add_param(kind, value) if is_param else integer(value)

    def _array(self, rows, cols, sizes_in):
        def shape_in(case):
            return Shape.rectangle(*sizes_in(case.shape.rows, case.shape.cols))

        return self.declarations.add(self._channels(), (rows, cols), shape_in, has_border=True)

    def _scaled(self, a, factor, b):
        return self.binary("+", self.binary("*", a, factor), b)

    def _fold(self, counter, last, term, fold=None):
        fold = fold or self.random.choice(["sum", "sum", "min", "max", "prod", "any"])
        return folds.window(self.grower.rules, fold, counter.text, integer(0), last, term)

    def _digits(self):
        declared, group, size = self.declarations, self.group, self._spelt(self.group)
        high, low = (self.binary(symbol, COLUMN, size) for symbol in "/%")
        rows, cols = f"{group} * {declared.rows}", f"{declared.cols} / {group}"
        merged = self._scaled(ROW, size, low)
        if self.random.random() < 0.3:
            width = Expr(declared.cols, I64, lambda at: np.array([[at.case.shape.cols]], np.int64))
            high = self.binary(
                "-", self.binary("-", self.binary("/", width, size), integer(1)), high
            )
        if self.random.random() < 0.5:
            array = self._array(rows, cols, lambda h, w: (group * h, w // group))
            return self.grower.read(array, merged, high)
        array = self._array(cols, rows, lambda h, w: (w // group, group * h))
        return self.grower.read(array, high, merged)

    def _groups(self):
        grower, size = self.grower, self._spelt(self.group)
        last = self.binary("-", size, integer(1))
        array = grower.neighbourly(self._channels())
        value = grower.value_of(array)
        for number in range(self.random.randint(1, 2)):
            k = grower._counter()
            term = grower.read(array, ROW, self._scaled(self.binary("/", COLUMN, size), size, k))
            if self.random.random() < 0.5:
                term = self.binary("-", term, grower.named["total0"][0] if number else k)
            elif number and self.random.random() < 0.3:
                term = self.binary("-", term, grower.value_of(array))
            total = self._fold(k, last, term)
            self.statements.append(f"let total{number} = {total.text}")
            grower.named[f"total{number}"] = total.named(f"total{number}"), FULL
            value = self.binary("-", value, grower.named[f"total{number}"][0])
        return value

    def _tiles(self):
        """Two loops that make one fold, over a tile of each element's own, or one that it is in."""
        declared, grower, random = self.declarations, self.grower, self.random
        sides = [random.choice([1, 2, 3]), self.group]
        sizes, counters = [self._spelt(side) for side in sides], [grower._counter() for _ in "ij"]
        if random.random() < 0.5:
            array = grower.neighbourly(self._channels())
            tile = [self.binary("/", *pair) for pair in zip((ROW, COLUMN), sizes, strict=True)]
        else:
            declared.longest_side = 140
            array, tile = (
                self._array(
                    f"{sides[0]} * {declared.rows}",
                    f"{sides[1]} * {declared.cols}",
                    lambda h, w: (sides[0] * h, sides[1] * w),
                ),
                (ROW, COLUMN),
            )
        value = grower.read(array, *map(self._scaled, tile, sizes, counters))
        fold = random.choice(["sum", "min", "max"])
        for k, size in zip(counters[::-1], sizes[::-1], strict=True):
            value = self._fold(k, self.binary("-", size, integer(1)), value, fold)
        return value

    def _unfolded(self):
        """A window along one axis, whose offset is a digit of the other."""
        indices, axis = [ROW, COLUMN], self.random.randrange(2)
        taps = integer(self.group if axis == 0 else self.random.choice([1, 2, 3]))
        offset = self.binary("-", self.binary("%", indices[1 - axis], taps), integer(1))
        indices[axis] = self.binary(self.random.choice("+-"), indices[axis], offset)
        indices[1 - axis] = self.binary("/", indices[1 - axis], taps)
        return self.grower.read(self.grower.neighbourly(self._channels()), *indices)

    def _product(self):
        declared, grower = self.declarations, self.grower
        length = self.random.choice([1, 3, 8, 13, 40, 150])
        self.declarations.longest_side = 140
        left = self._array(declared.rows, str(length), lambda h, _: (h, length))
        right = self._array(f"2 * {declared.cols}", str(length), lambda _, w: (2 * w, length))
        k, outer = grower._counter(), grower._counter()
        is_nested = self.random.random() < 0.4
        row = self._scaled(COLUMN, integer(2), outer) if is_nested else COLUMN
        term = self.binary("*", grower.read(left, ROW, k), grower.read(right, row, k))
        value = self._fold(k, self._spelt(length - 1), term)
        return self._fold(outer, self._spelt(1), value) if is_nested else value

    def _lines(self):
        random, grower = self.random, self.grower
        axis, scope = random.choice([("row", PER_ROW), ("col", PER_COLUMN)])
        context, value = Context(FULL, 1, self.target.channels), grower.bare(FULL, 1)
        is_scan = random.random() < 0.25
        for _ in range(random.randint(1, 3)):
            grower.reductions_left = 1
            fold = random.choice(["sum", "max"] + ["mean", "argmin", "prod"] * (not is_scan))
            term = grower._terms(replace(context, channels=self._channels()), FULL, fold)
            result = (folds.scan if is_scan else folds.reduction)(
                grower.rules, axis, fold, term, FULL
            )
            name = f"line{len(self.statements)}"
            self.statements.append(f"let {name} = {result.text}")
            grower.named[name] = result.named(name), FULL if is_scan else scope
            value = self.binary("-", value, grower.named[name][0])
        if not is_scan and random.random() < 0.5:
            self._store_value(self.declarations.add_shaped(scope, result.channels), result)
        return value

    def _window(self):
        random, grower = self.random, self.grower
        scales = [random.choice([1, 1, 2, 3]) for _ in "ij"]
        array = self._array(
            f"{scales[0]} * {self.declarations.rows} + 1",
            f"{scales[1]} * {self.declarations.cols}",
            lambda h, w: (scales[0] * h + 1, scales[1] * w),
        )
        counters = [grower._counter() for _ in "ij"]
        row, col = (
            self._scaled(
                axis, integer(scale), self.binary("-", k, self._spelt(random.randrange(4)))
            )
            for axis, scale, k in zip((ROW, COLUMN), scales, counters, strict=True)
        )
        value = grower.read(array, row, col)
        for k in counters:
            value = self._fold(k, integer(random.randrange(4)), value)
        return value

    def _rolling(self):
        """A long window along one axis, whose terms neighbours share."""
        random, grower = self.random, self.grower
        k, indices, axis = grower._counter(), [ROW, COLUMN], random.randrange(2)
        indices[axis] = self.binary(random.choice("+-"), indices[axis], k)
        term = grower.read(grower.neighbourly(self._channels()), *indices)
        return self._fold(k, self._spelt(random.choice([-2, 0, 5, 26, 41])), term)

    def _gather(self):
        grower = self.grower
        index = grower.rules.cast("int", I32, grower.bare(PER_COLUMN, 1), True)
        col = self.binary("%", index, integer(50))
        row = self.random.choice([ROW, self.binary("/", self.binary("*", ROW, ROW), integer(9))])
        return grower.read(grower.neighbourly(self._channels()), row, col)

    def _picked_rows(self):
        grower, count = self.grower, self.random.choice([1, 3, 8, 9, 66])
        picks = self._array(self.declarations.rows, str(count), lambda h, _: (h, count))
        k = grower._counter()
        pick = grower.rules.cast("int", I32, grower.read(picks, ROW, k), True)
        if pick.channels > 1:
            raise IllTyped
        row = self.binary("%", pick, self._spelt(50))
        term = grower.read(grower.neighbourly(self._channels()), row, COLUMN)
        return self._fold(k, integer(count - 1), term)
