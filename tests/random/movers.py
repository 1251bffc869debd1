"""Random ops whose values land elsewhere than at [i][j]: indexed stores and filters."""

import re

import numpy as np
from expressions import IllTyped
from folds import reduce_values
from grower import COLUMN, ROW, Context, integer
from ops import Op
from places import FULL, Places, Shape
from scalars import F64, I32, I64, convert

_UPDATES = {"+=": np.add, "-=": np.subtract, "|=": np.bitwise_or, "&=": np.bitwise_and}
_UPDATES |= {"^=": np.bitwise_xor}


class Mover(Op):
    def _add_target(self, scope):
        """The first array is the source, which gives the range."""
        return self.declarations.add_shaped(scope, 1, has_border=True)

    def _condition(self):
        """It has the source's shape, unless the op is `over` that."""
        source, grower = self.declarations.arrays[0], self.grower
        if self.random.random() < 0.3:
            self.keys["over"] = source.name
        while True:
            try:
                left = grower.any_index(Context(FULL, 2)) if self.keys else grower.value_of(source)
                right = grower.any(self._context(FULL, 1))
                return grower.rules.binary(self.random.choice(["<", "!=", ">="]), left, right)
            except IllTyped:
                continue

    def passes(self, places):
        return places.spread(self.condition.at(places), 1)[:, 0]


class IndexedStore(Mover):
    def _grow(self):
        random, grower, rules = self.random, self.grower, self.grower.rules
        self.condition = self._condition()
        self.converted = []  # the reals that the indices come from
        row, col = (self._index(axis) for axis in random.sample([ROW, COLUMN], 2))
        value = grower.any(self._context(FULL, self.channels))
        is_large = not self.declarations.is_jagged and random.random() < 0.4
        self.target = target = (
            self.declarations.add_wider(self.channels, 2)
            if is_large
            else self.declarations.add_table(self.channels)
        )
        self.operator = random.choice(self._operators_for(target.type))
        if self.operator == "=":  # whichever element wins
            value = self.declarations.add_param()
        elif target.type.is_real and self.operator in _UPDATES:
            value = grower.quarters(value)
        value = rules.storable(value, target.type)
        row, col, value = map(self._before_the_if, ("down", "across", "moved"), (row, col, value))
        store = f"{target.name}[{row.text}][{col.text}] {self.operator} {value.text}"
        self.statements.append(f"if ({self.condition.text}) {store}")
        self.row, self.col = rules.convert(row, I64), rules.convert(col, I64)
        self.value = rules.convert(value, F64 if self._adds_reals() else target.type)

    def _before_the_if(self, name, value):
        """A reduction or a scan cannot stand in its body."""
        if not re.search(r"\b(row|col|all)_", value.text):
            return value
        self.statements.append(f"let {name} = {value.text}")
        return value.named(name)

    def _index(self, axis):
        grower, rules = self.grower, self.grower.rules
        while True:
            try:
                earlier = rules.conversions_of_reals
                index = source = grower.typed(Context(FULL, 1))
                if rules.conversions_of_reals > earlier or source.exact:
                    continue  # a NaN's way to the index is followed only from the top
                if source.is_real:
                    index = rules.cast("int", I32, source, True)
                if self.random.random() < 0.7:
                    index = rules.binary("%", index, integer(11))
                other = self.random.choice([axis, integer(1)])
                index = rules.binary(self.random.choice("+-"), other, index)
            except IllTyped:
                continue
            self.converted += [source] * source.is_real
            return index

    def _adds_reals(self):
        return self.target.type.is_real and self.operator in _UPDATES

    def _operators_for(self, scalar):
        if scalar.size == 1:
            return ["="]
        exact = list(_UPDATES) if not scalar.is_real else ["+=", "-="]
        return ["=", "min=", "max=", *exact, *exact[:2]]

    def writes(self, array):
        return array is self.target

    def writes_all_of(self, array):
        return False

    def random_case(self, random, *sizes):
        case = super().random_case(random, *sizes)
        if self._adds_reals():
            case.values[self.target] = np.ones_like(case.values[self.target])
        return case

    def expected(self, case, array):
        result = case.values[array].copy()
        if array is not self.target:
            return result
        places, shape = Places.over(case, FULL), array.shape_in(case)
        row, col = (places.spread(index.at(places), 1)[:, 0] for index in (self.row, self.col))
        row = np.where((row >= 0) & (row < shape.rows), row, shape.rows)
        lands = self.passes(places) & (col >= 0) & (col < np.append(shape.lengths, 0)[row])
        for real in self.converted:
            lands &= ~np.isnan(places.spread(real.at(places), 1)[:, 0])
        at = (shape.starts[row] + col)[lands]
        values = places.spread(self.value.at(places), array.channels)[lands]
        if self.operator == "=":
            result[at] = values
        elif self.operator in _UPDATES:
            totals = result.astype(values.dtype)
            _UPDATES[self.operator].at(totals, at, values)
            result = convert(totals, array.type)
        else:
            for place in np.unique(at):
                met = np.vstack([result[place], values[at == place]]).T
                fold, scalar = self.operator[:3], array.type
                result[place] = [reduce_values(fold, each, scalar, scalar) for each in met]
        return result


class Filter(Mover):
    def _grow(self):
        self.condition = self._condition()
        self.keys["keep"] = self.condition.text
        count = self.random.choice([1, 1, 2, 3])
        values = [self.grower.any(self._context(FULL, self.channels)) for _ in range(count)]
        sizes = self.declarations.rows, f"kept{self.declarations.suffix}"
        self.stored = {}
        for value in values:  # the targets come last, as their shape needs the inputs' values
            target = self.declarations.add(self.channels, sizes, self._kept_shape, "jagged")
            stored = self.grower.rules.storable(value, target.type)
            self.statements.append(f"{target.name} = {stored.text}")
            self.stored[target] = self.grower.rules.convert(stored, target.type)

    def _kept_shape(self, case):
        places = Places.over(case, FULL)
        return Shape(np.bincount(places.i[self.passes(places), 0], None, case.shape.rows), None)

    def expected(self, case, array):
        if array not in self.stored:
            return case.values[array]
        places = Places.over(case, FULL)
        return places.spread(self.stored[array].at(places), array.channels)[self.passes(places)]
