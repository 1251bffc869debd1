"""Random ops that sort, select and take medians."""

import itertools

import numpy as np
from expressions import Expr, IllTyped
from grower import COLUMN, ROW, Context, integer
from ops import Op
from places import FULL, PER_COLUMN, PER_ROW, SINGLE, Places, Shape
from scalars import BOOL, E4M3, F64, I64


def lines_of(axis, shape):
    """The numbers of each line's elements."""
    numbers = np.arange(shape.starts[-1])
    if axis == "row":
        return np.split(numbers, shape.starts[1:])[:-1]
    return [numbers[j :: shape.cols] for j in range(shape.cols)] if axis == "col" else [numbers]


def rising(line):
    return np.argsort(line, kind="stable")


def falling(line):
    return len(line) - 1 - rising(line[::-1])[::-1]


def median_of(line):
    if not len(line) or np.isnan(line).any():
        return np.nan
    low, high = np.float64(line[rising(line)[[(len(line) - 1) // 2, len(line) // 2]]])
    return (low if low == high else low / 2 + high / 2) + (0.0 if high == 0 else -0.0)


class Ordering(Op):
    def _grow(self):
        self.tops = {}  # the value of each target that has a line's greatest
        self.axis = self.random.choice(["row", "row", "col"][: 3 - self.declarations.is_jagged])
        self.keys_of = self._argument()
        self.random.choice([self._sort, self._sort, self._filter])(self.declarations.arrays[0])
        for form in self.random.sample([self._top, self._median, self._sort], 2):
            form(None)

    def _argument(self):
        """It is an array as it is, or is computed."""
        grower, rules = self.grower, self.grower.rules
        value = grower.bare(FULL, 1)
        if value.text == self.declarations.arrays[0].name:
            raise IllTyped
        if self.random.random() < 0.5:
            other = grower.any(Context(FULL, 1))
            scalar = self.random.choice(self.declarations.types)
            value = rules.cast(scalar.name, scalar, rules.binary("-", value, other), True)
        self.statements.append(f"let keys = {value.text}")
        return value.named("keys")

    def _lines(self, case, axis):
        places = Places.over(case, FULL)
        values = places.spread(self.keys_of.at(places), 1)[:, 0]
        return [(numbers, values[numbers]) for numbers in lines_of(axis, case.shape)]

    def _sort(self, target):
        form = self.random.choice(["sort", "argsort", "rank"])
        scalar = self.keys_of.type if form == "sort" else I64

        def compute(places):
            result = np.zeros((len(places.i), 1), scalar.dtype)
            for numbers, line in self._lines(places.case, self.axis):
                order = rising(line)
                result[numbers, 0] = {"sort": line[order], "argsort": order, "rank": rising(order)}[
                    form
                ]
            return result

        self._store_value(
            target or self._add_target(FULL), Expr(f"{self.axis}_{form}(keys)", scalar, compute)
        )

    def _top(self, _):
        random, declared, own = self.random, self.declarations, self.keys_of.type
        axis, count = (
            random.choice([self.axis, self.axis, "all"]),
            random.choice([1, 2, 8, 50, 300]),
        )
        gives_places = own in (BOOL, E4M3) or random.random() < 0.5
        scalar, filling = (I64, -1) if gives_places else (own, own.lowest)

        def shape_in(case):
            sizes = {"row": (case.shape.rows, count), "col": (count, case.shape.cols)}
            return Shape.rectangle(*sizes.get(axis, (1, count)))

        def compute(places):
            lines = self._lines(places.case, axis)
            result = np.full((len(lines), count), filling, scalar.dtype)
            for row, (_, line) in zip(result, lines, strict=True):
                order = falling(line)[:count]
                row[: len(order)] = order if gives_places else line[order]
            return (result.T if axis == "col" else result).reshape(-1, 1)

        sizes = {"row": (declared.rows, str(count)), "col": (str(count), declared.cols)}
        target = declared.add(1, sizes.get(axis, ("1", str(count))), shape_in)
        text = f"{axis}_{'arg' * gives_places}top(keys, {count})"
        value = self.grower.rules.storable(Expr(text, scalar, compute), target.type)
        self.statements.append(f"{target.name} = {value.text}")
        self.tops[target] = self.grower.rules.convert(value, target.type)

    def _median(self, _):
        axis = self.random.choice([self.axis, self.axis, "all"])
        scalar = self.keys_of.type.promoted if self.keys_of.is_real else F64

        def compute(places):
            medians = [median_of(line) for _, line in self._lines(places.case, axis)]
            return np.array(medians, scalar.dtype).reshape(-1, 1)

        target = self._add_target({"row": PER_ROW, "col": PER_COLUMN, "all": SINGLE}[axis])
        self._store_value(target, Expr(f"{axis}_median(keys)", scalar, compute))

    def _filter(self, target):
        """A median loop, of few terms or of many."""
        grower, random = self.grower, self.random
        array = grower.neighbourly(target.channels)
        down, across = random.choice([(0, 1), (1, 1), (1, 2), (3, 4), (0, 25)])
        terms = [
            grower.read(
                array,
                *(
                    grower.rules.binary("+", axis, integer(k))
                    for axis, k in ((ROW, u), (COLUMN, v))
                ),
            )
            for u, v in itertools.product(range(-down, down + 1), range(-across, across + 1))
        ]
        if array.type is BOOL:
            raise IllTyped

        def compute(places):
            window = np.stack([places.spread(term.at(places), array.channels) for term in terms])
            ordered = np.sort(window, 0)
            return np.where(np.isnan(ordered[-1]), ordered[-1], ordered[len(terms) // 2])

        text = f"median(u, {-down}, {down}, v, {-across}, {across}, {array.name}[i + u][j + v])"
        median = Expr(text, array.type, compute, array.channels)
        if array.type.is_real:  # which of two equal zeros it is, is open
            median = grower.rules.binary("+", median, integer(0))
        self._store_value(target, median)

    def expected(self, case, array):
        if array in self.tops:
            return self.tops[array].at(Places.over(case, FULL))
        return super().expected(case, array)
