"""Random ops: their statements, and what each target must hold afterwards."""

import re
from dataclasses import replace

import numpy as np
import operations
from declarations import Declarations
from expressions import PLAIN, Expr, IllTyped, channel_of, combine, saturated, unbounded
from grower import Context, Grower
from places import FULL, PER_ROW, Places
from scalars import BOOL, F64, clamp_to
from stacks import JAGGED_PLANES, STACKED


class Op:
    grower_class = Grower
    temporaries = callees = ()
    stackings = None, STACKED, STACKED, JAGGED_PLANES, JAGGED_PLANES

    def __init__(self, random, number):
        self.name = f"op{number}"
        self.random = random
        self.declarations = Declarations(random, number)
        self.grower = self.grower_class(random, self.declarations)
        self.statements = ["let unused = double(0)"] * self.declarations.names_float64
        self.keys = {}  # that the op has beside `do`
        self.inexact = set()  # targets that hold a library function's value
        self.columns = {}  # for a target of which one column is assigned: that column and its value
        self.channels = random.choice([1, 1, 1, 1, 2, 3, 3, 4])
        self._add_target(FULL)  # which also gives every size a bare use
        self._grow()

    def _grow(self):
        if self.random.random() < 0.06:
            self._assign_column()
        else:
            self._add_statements()

    def _add_target(self, scope):
        array = self.declarations.add_shaped(scope, self.random.choice([1, self.channels]))
        self.grower.targets.add(array)
        return array

    def _context(self, scope, channels):
        return Context(scope, self.random.choice([0, 1, 2, 2, 3, 3]), channels)

    def _add_statements(self):
        random, grower = self.random, self.grower
        target = self.declarations.arrays[0]
        if grower.reductions_left and random.random() < 0.5:
            self._store_reduction()
            if random.random() < 0.5:
                return
        for number in range(random.choice([1, 1, 2, 3])):
            if random.random() < 0.3:
                value = grower.any(self._context(FULL, self.channels))
                self.statements.append(f"let t{number} = {value.text}")
                grower.named[f"t{number}"] = value.named(f"t{number}"), FULL
            self._assign(target)
            target = random.choice([target, self._add_target(FULL)])
        if grower.reductions_left > 0 and random.random() < 0.5:
            self._store_reduction()
        if random.random() < 0.25:
            self._store_library_call()

    def _store_reduction(self):
        target = self._add_target(
            self.random.choice([s for s in self.grower.scopes() if s != FULL])
        )
        value = None
        while value is None:
            self.grower.reductions_left = max(self.grower.reductions_left, 1)
            try:
                value = self.grower.reduction(self._context(target.scope, target.channels))
            except IllTyped:
                continue
        self._store_value(target, value)

    def _store_value(self, target, value):
        value = self.grower.rules.storable(value, target.type)
        self.statements.append(f"{target.name} = {value.text}")
        self._remember(target, self.grower.rules.convert(value, target.type))

    def _store_library_call(self):
        target = self._add_target(FULL)
        name = self.random.choice(list(operations.LIBRARY))
        context = self._context(FULL, target.channels)
        arguments = [self.grower.typed(context) for _ in range(operations.LIBRARY[name][0])]
        if name == "lgamma":  # which has no bound in ulps near its negative zeros
            arguments = [self.grower.rules.call("fabs", arguments)]
        value = self.grower.rules.call(name, arguments)
        if value.type is target.type:
            self.statements.append(f"{target.name} = {value.text}")
            self._remember(target, value)
            self.inexact.add(target)

    def _saturation(self, target, context):
        grower, rules = self.grower, self.grower.rules
        if self.random.random() < 0.5:
            value = grower.polynomial(replace(context, depth=self.random.randint(1, 2)))
        else:
            value = grower.any(context)
        if not value.exact and value.traits != PLAIN and (value.is_real or not unbounded(value)):
            value = rules.sealed(value)
        if value.exact or not value.is_real:
            return f"= sat({value.text})", saturated(value.exact or value, target)
        rounded = rules.call(
            "rint", [rules.promote(value) if value.type else rules.convert(value, F64)]
        )
        return f"= sat({value.text})", combine("", target, lambda x: clamp_to(x, target), [rounded])

    def _right_side(self, old, context):
        """The text from the '=' on, and the value that is stored."""
        rules = self.grower.rules
        while True:
            form = self.random.choice(["=", "=", "=", "sat", "compound"])
            symbol = self.random.choice(["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"])
            try:
                if form == "sat" and not old.is_real and old.type is not BOOL:
                    return self._saturation(old.type, context)
                value = rules.storable(self.grower.any(context), old.type)
                if form != "compound":
                    return f"= {value.text}", rules.convert(value, old.type)
                new = rules.convert(rules.binary(symbol, old, value), old.type)
                return f"{symbol}= {value.text}", new
            except IllTyped:
                continue

    def _assign(self, target):
        old = self.grower.value_of(target)
        if target.channels == 1 or self.random.random() < 0.75:
            text, value = self._right_side(old, self._context(FULL, target.channels))
            self.statements.append(f"{target.name}{self.random.choice(['', '', '[i][j]'])} {text}")
        else:
            channel = self.random.randrange(target.channels)
            text, part = self._right_side(channel_of(old, channel), self._context(FULL, 1))
            self.statements.append(f"{channel_of(old, channel).text} {text}")
            is_chosen = np.arange(target.channels) == channel
            value = combine("", target.type, lambda a, b: np.where(is_chosen, a, b), [part, old])
        self._remember(target, value)

    def _remember(self, target, value):
        def compute(places):
            return places.spread(value.at(places), target.channels)

        stored = Expr(target.name, target.type, compute, target.channels)
        self.grower.named[target.name] = stored, target.scope

    def _assign_column(self):
        target = self.declarations.arrays[0]
        self.grower.reductions_left = 0
        column = self.random.randrange(2 if self.declarations.fixed else 9)
        value = self.grower.any(self._context(PER_ROW, target.channels))
        value = self.grower.rules.storable(value, target.type)
        self.statements.append(f"{target.name}[i][{column}] = {value.text}")
        self.columns[target] = column, self.grower.rules.convert(value, target.type)

    def called(self):
        """The head and the lines of each function that the op calls, at whatever depth."""
        text, found = "\n".join(self.statements), []
        for name, (head, lines) in reversed(self.declarations.definitions.items()):
            if f"{name}(" in text:
                found.append((head, lines))
                text += "\n".join(["", *lines])
        return found

    def mentions(self, name):
        lines = [*self.keys.values(), *self.statements]
        lines += [line for _, body in self.called() for line in body]
        return any(re.search(rf"\b{name}\b", line) for line in lines)

    def random_case(self, random, *sizes):
        case = self.declarations.random_case(random, *sizes)
        # C leaves open what its library makes of a signalling NaN, as in pow(1, x).
        for array in case.values if self.inexact else ():
            if array.type.is_real:
                case.values[array][np.isnan(case.values[array])] = np.nan
        return case

    def writes(self, array):
        return any(re.match(rf" *{array.name}\b", statement) for statement in self.statements)

    def writes_all_of(self, array):
        return self.writes(array) and array not in self.columns

    def expected(self, case, array):
        if not self.writes(array):
            return case.values[array]
        if array not in self.columns:
            return self.grower.named[array.name][0].at(Places.over(case, array.scope))
        column, value = self.columns[array]
        places, has_column = Places.over(case, PER_ROW), case.shape.lengths > column
        result = case.values[array].copy()
        stored = places.spread(value.at(places), array.channels)[has_column]
        result[case.shape.starts[:-1][has_column] + column] = stored
        return result
