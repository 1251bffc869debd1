"""Random ops with branches, loops and functions, some of which are recurrences."""

import random as random_module
from dataclasses import replace
from functools import partial

import folds
import numpy as np
from expressions import Expr, IllTyped, literal
from extras import ExtraGrower
from grower import Context
from movers import Filter, IndexedStore
from nests import Nest
from ops import Op
from orderings import Ordering
from places import FULL, PER_COLUMN, PER_ROW, SINGLE, Places, read
from routines import Routine
from scalars import convert
from stacks import STACKED, Stacking
from statements import Code, Run, Writer, held, in_turn


class Program(Op):
    grower_class = ExtraGrower

    def _grow(self):
        random, grower = self.random, self.grower
        self.targets = [
            self.declarations.arrays[0],
            *[self._add_target(FULL) for _ in range(random.randrange(2))],
        ]
        self._prepare()
        grower.reductions_left = 0
        for target in self.targets:
            grower.named[target.name] = (
                held(target.name, self._held_type(target), target.channels),
                FULL,
            )
        named = grower.named
        self.code = None
        while not self.code:
            grower.named = dict(named)
            try:
                self.code = self._body(Writer(grower, Context(FULL, 2, self.channels)))
            except IllTyped:
                continue
        self.statements += self.code.lines

    def _held_type(self, target):
        return target.type

    def _prepare(self):
        """A reduction cannot stand in a body, but its result can."""
        try:
            value = self.grower.reduction(self._context(FULL, self.channels))
        except IllTyped:
            return
        self.statements.append(f"let whole = {value.text}")
        self.grower.named["whole"] = value.named("whole"), FULL

    def _store(self, writer, target, value=None):
        old = self.grower.named[target.name][0]
        if value and value.channels in (1, target.channels):
            value = self.grower.rules.storable(value, old.type)
            text, new = f"= {value.text}", self.grower.rules.convert(value, old.type)
        else:
            text, new = self._right_side(old, replace(writer.context, channels=target.channels))
        return Code([f"{target.name} {text}"], lambda run: run.assign(target.name, run.value(new)))

    def _body(self, writer):
        writer.stores = [partial(self._store, writer, target) for target in self.targets]
        code, value = writer.with_cells(2)
        last = self._store(writer, self.targets[0], value)
        return in_turn([code, writer._if(0, last) if self.random.random() < 0.4 else last])

    def _run(self, places, rows):
        """The targets' new values at the places, which are these rows of the case's values."""
        run = Run.at(places)
        run.places.counters |= {
            target.name: places.case.values[target][rows] for target in self.targets
        }
        self.code.run(run)
        return {target: run.places.counters[target.name] for target in self.targets}

    def expected(self, case, array):
        if not self.writes(array):
            return case.values[array]
        return self._run(Places.over(case, FULL), slice(None))[array]


class Recurrence(Program):
    def _grow(self):
        super()._grow()
        # The evaluator takes a line's elements one by one, and a loop's trips too.
        self.declarations.longest_side = 18 if self.mentions("(for|while)") else 140

    def _prepare(self):
        self.along = self.random.choice(["j", "-j", "i", "-i"])
        self.keys["along"] = self.along
        self.grower.calls_left = 1
        target = self.targets[0]
        object.__setattr__(target, "border", 1)
        for distance in self._distances():
            offset = distance if "-" in self.along else -distance
            down, right = (offset, 0) if "i" in self.along else (0, offset)

            def compute(places, down=down, right=right):
                return read(places.counters["so far"], target, places.i + down, places.j + right)

            text = f"{target.name}[i + {down}][j + {right}]"
            self.earlier = Expr(text, self._held_type(target), compute, target.channels)
            self.grower.named[text] = self.earlier, FULL
        self.statements.append(f"let before = {self.earlier.text}")

    def _distances(self):
        return self.random.sample([1, 1, 2, 3, 8], 2)

    def _held_type(self, target):
        """A narrow real that is read back is rounded only on its way to memory."""
        is_history = target is self.targets[0] and target.type.is_real
        return target.type.promoted if is_history else target.type

    def _store(self, writer, target, value=None):
        mixed = value and self.grower.rules.binary(self.random.choice("+-"), value, self.earlier)
        return super()._store(writer, target, mixed)

    def expected(self, case, array):
        if not self.writes(array):
            return case.values[array]
        places = Places.over(case, FULL)
        so_far = replace(
            case, values={target: case.values[target].copy() for target in self.targets}
        )
        turns = (places.i if "i" in self.along else places.j)[:, 0] * (
            -1 if "-" in self.along else 1
        )
        for turn in np.unique(turns):
            rows = turns == turn
            line = Places(case, places.i[rows], places.j[rows], {"so far": so_far})
            for target, values in self._run(line, rows).items():
                so_far.values[target][rows] = values
        return convert(so_far.values[array], array.type)


class LinearRecurrence(Recurrence):
    """`math: fast` makes it a scan. Its numbers are small integers, which any grouping keeps."""

    stackings = None, STACKED

    def _prepare(self):
        target = self.targets[0]
        if not target.type.is_real or target.channels > 1 or self.declarations.is_jagged:
            raise IllTyped
        super()._prepare()
        self.keys["math"] = "fast"

    def _distances(self):
        return [1]

    def _digit(self, low, high):
        """One of the two, as an array has it."""
        rules, scope = self.grower.rules, self.random.choice([FULL, FULL, *self.grower.scopes()])
        chooser = self.grower.value_of(self.declarations.add_shaped(scope, 1))
        is_high = rules.binary(">", chooser, literal("1", 1))
        return rules.select(is_high, literal(str(high), high), literal(str(low), low), False)

    def _body(self, writer):
        rules, random = self.grower.rules, self.random
        earlier = random.choice([self.earlier, self.earlier.named("before")])
        factor = self._digit(*random.choice([(0, 1), (-1, 1), (1, -1), (1, 1)]))
        product = rules.binary("*", *random.sample([factor, earlier], 2))
        term = self._digit(-3, 2)
        value = rules.binary(random.choice("+-"), *random.sample([term, product], 2))
        code = Program._store(self, writer, self.targets[0], value)
        stored = self.grower.named[self.targets[0].name][0]
        others = [Program._store(self, writer, target, stored) for target in self.targets[1:]]
        return in_turn([code, *others])


class Pipeline(Op):
    """Stencils of stencils, and a reduction of their result."""

    grower_class = ExtraGrower

    def _grow(self):
        random, grower, rules = self.random, self.grower, self.grower.rules
        if self.declarations.is_jagged:
            raise IllTyped
        target = self.declarations.arrays[0]
        value = grower.pipeline(Context(FULL, 1, target.channels))
        self.statements.append(f"let piped = {value.text}")
        value = value.named("piped")
        axis, scope = random.choice([("all", SINGLE)] * 2 + [("row", PER_ROW), ("col", PER_COLUMN)])
        term = rules.binary("-", value, grower.bare(FULL, 1))
        reduced = folds.reduction(rules, axis, random.choice(["max", "argmin"]), term, FULL)
        if random.random() < 0.3:
            value = rules.binary("-", value, reduced)
        else:
            small = self.declarations.add_shaped(scope, reduced.channels)
            self._store_value(small, reduced)
        self._store_value(target, value)


def _make_op(kind, random, number):
    while True:
        try:
            return kind(random, number)
        except IllTyped:
            continue


def make_ops(seed):
    kinds = [Op] * 4 + [Program] * 2 + [Recurrence] * 2 + [IndexedStore, Filter]
    kinds += [Pipeline, Routine, Routine, Ordering, Ordering, Op, Program, Recurrence, *kinds[-2:]]
    kinds += [Nest] * 4 + [LinearRecurrence]
    with np.errstate(all="ignore"):
        ops = [
            _make_op(kind, random_module.Random(f"{seed} {n}"), n) for n, kind in enumerate(kinds)
        ]
    for op in ops:
        op.stacking = Stacking(op.random, op)
    return ops
