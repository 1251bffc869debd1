"""Random statements with state. They run for all elements together, under a mask."""

from dataclasses import dataclass, field, replace

import numpy as np
from expressions import PLAIN, ROUNDS, Expr, IllTyped, Trait, inherited
from grower import COLUMN, ROW, integer
from places import FULL
from scalars import BOOL, F32, F64, I32, I64, U64, WIDE


@dataclass
class Run:
    places: object  # whose `counters` hold every local too
    is_active: np.ndarray
    jumped: dict = field(default_factory=dict)  # the elements that wait after each kind of jump

    @classmethod
    def at(cls, places):
        return cls(
            replace(places, counters=dict(places.counters)), np.ones((len(places.i), 1), bool)
        )

    def value(self, x):
        return self.places.spread(x.at(replace(self.places, known={})), x.channels)

    def assign(self, name, values, channels=slice(None)):
        updated = self.places.counters[name].copy()
        updated[:, channels] = np.where(self.is_active, values, updated[:, channels])
        self.places.counters[name] = updated

    def jump(self, kind):
        self.jumped[kind] = self.jumped.get(kind, False) | self.is_active
        self.is_active = self.is_active & False

    def repeat(self, goes_on, body, step=lambda: None):
        outer = {kind: self.jumped.pop(kind, False) for kind in ("break", "continue")}
        ended = False
        while self.is_active.any():
            passes = goes_on()
            ended, self.is_active = ended | (self.is_active & ~passes), self.is_active & passes
            body(self)
            self.is_active = self.is_active | self.jumped.pop("continue", False)
            step()
        self.is_active = self.is_active | ended | self.jumped.pop("break", False)
        self.jumped |= outer


@dataclass
class Code:
    lines: list
    run: object

    def within(self, head):
        return [f"{head} {{", *(f"    {line}" for line in self.lines), "}"]


def in_turn(codes):
    def run(state):
        for code in codes:
            code.run(state)

    return Code([line for code in codes for line in code.lines], run)


def held(name, scalar, channels, traits=PLAIN):
    return Expr(name, scalar, lambda places: places.counters[name], channels, traits=traits)


class Writer:
    def __init__(self, grower, context):
        self.grower, self.rules, self.random = grower, grower.rules, grower.random
        self.context = context
        self.cells = []  # what can be assigned
        self.pinned = set()  # the vars whose first value names their type
        self.stores = []  # ways to make a store
        self.results = None  # in a function
        self.loops = 0

    def _context(self, channels):
        return replace(self.context, depth=self.random.choice([0, 1, 1, 2]), channels=channels)

    def _condition(self):
        random, binary = self.random, self.rules.binary
        if random.random() < 0.3:  # the mask of an edge
            return binary(
                "&&",
                binary(">", ROW, integer(0)),
                binary(">=", COLUMN, integer(random.randint(1, 3))),
            )
        a, b = self.grower.typed(self._context(1)), self.grower.any(self._context(1))
        return binary(random.choice(["<", ">=", "!="]), a, b)

    def _declare(self, word, name, first):
        later = ROUNDS if word == "var" and first.type is F32 else PLAIN
        cell = held(name, first.type, first.channels, inherited(first.type, [first]) | later)
        self.grower.named[name] = cell, FULL
        self.cells += [cell] * (word == "var")
        return Code(
            [f"{word} {name} = {first.text}"],
            lambda run: run.places.counters.update({name: run.value(first)}),
        )

    def _let(self):
        value = self.grower.typed(self._context(self.context.channels))
        if value.exact:
            raise IllTyped
        return self._declare("let", self.grower.new_name("t"), value)

    def _var(self):
        random, rules = self.random, self.rules
        name, first = (
            self.grower.new_name("v"),
            self.grower.any(self._context(self.context.channels)),
        )
        own = first.type.promoted if first.type else rules.default_real
        if Trait.IS_CAST not in first.traits and (own is U64 or random.random() < 0.3):
            first = rules.sealed(rules.convert(first, first.type or own))
        if Trait.IS_CAST in first.traits:
            self.pinned.add(name)
            return self._declare("var", name, first if first.type is BOOL else rules.promote(first))
        # It grows into the type of a param that is added to it, and holds its first value in that.
        choices = [own] if own.is_real else [I64, F32] + [WIDE] * 3 * (own.nominal is I32)
        final = random.choice(choices + [F64] * self.grower.declarations.names_float64)
        final = (
            F64
            if own is F64 or (final is F32 and rules.default_real is F64 and not first.type)
            else final
        )
        if final is I64 and first.literal is not None and not I64.holds(first.literal):
            raise IllTyped
        declaration = self._declare("var", name, rules.convert(first, final))
        cell, step = self.cells[-1], self.grower.declarations.add_param(final.nominal)
        new = rules.binary("+", cell, step)
        growth = Code([f"{name} += {step.text}"], lambda run: run.assign(name, run.value(new)))
        return in_turn([declaration, growth])

    def _held_by(self, cell, value):
        """The value in the var's type, which it must not widen."""
        is_free = cell.text not in self.pinned
        if is_free and (
            value.type is U64 or self.rules.common_type([cell, value]) is not cell.type
        ):
            raise IllTyped
        return self.rules.convert(value, cell.type)

    def _assign(self):
        if not self.cells:
            raise IllTyped
        random, cell = self.random, self.random.choice(self.cells)
        order = random.sample(
            range(cell.channels), random.choice([1, cell.channels, cell.channels])
        )
        target = cell.text + "".join([".", *("xyzw"[k] for k in order)]) * (cell.channels > 1)
        old = replace(
            cell, text=target, compute=lambda places: cell.at(places)[:, order], channels=len(order)
        )
        value, symbol = (
            self.grower.any(self._context(len(order))),
            random.choice(["", "", "+", "-", "*"]),
        )
        if value.is_real and not cell.is_real:
            value = self.rules.cast("int", I32, value, True)
        new = self._held_by(cell, self.rules.binary(symbol, old, value) if symbol else value)
        return Code(
            [f"{target} {symbol}= {value.text}"],
            lambda run: run.assign(cell.text, run.value(new), order),
        )

    def _store(self):
        if not self.stores:
            raise IllTyped
        return self.random.choice(self.stores)()

    def _if(self, depth, chosen=None):
        condition = self._condition()
        chosen = chosen or self.block(depth - 1)
        other = self.block(depth - 1) if self.random.random() < 0.4 else in_turn([])

        def run(state):
            holds, entering = state.value(condition), state.is_active
            state.is_active = entering & holds
            chosen.run(state)
            leaving, state.is_active = state.is_active, entering & ~holds
            other.run(state)
            state.is_active = state.is_active | leaving

        return Code(
            chosen.within(f"if ({condition.text})") + other.within("else") * bool(other.lines), run
        )

    def _jump(self):
        kinds = ["break", "continue"] * bool(self.loops) + ["return"] * (self.results is not None)
        if not kinds:
            raise IllTyped
        kind = self.random.choice(kinds)
        return self._if(
            0, self._return() if kind == "return" else Code([kind], lambda run: run.jump(kind))
        )

    def _return(self, value=None):
        value, results = (
            value or self.grower.any(self._context(self.context.channels)),
            self.results,
        )
        number = len(results)
        results.append(value)

        def run(state):
            state.assign("return", state.value(results[number]))
            state.jump("return")

        return Code([f"return {value.text}"], run)

    def _loop_body(self, depth, counters=(), first=()):
        outer = self.context
        self.context, self.loops = (
            replace(outer, counters=(*outer.counters, *counters)[-2:]),
            self.loops + 1,
        )
        try:
            return in_turn([*first, self.block(depth - 1)])
        finally:
            self.context, self.loops = outer, self.loops - 1

    def _bound(self, value):
        if self.random.random() < 0.2:
            return self.rules.binary("%", COLUMN, integer(value or 2))
        return self.grower._wide_bound(value)

    def _for(self, depth):
        random, name = self.random, self.grower.new_name("k")
        step = random.choice([1, 1, 1, -1, -1, 2, -3])
        sign = 1 if step > 0 else -1
        first, bound = (
            self.rules.convert(self._bound(sign * random.randint(*ends)), I64)
            for ends in [(-3, 0), (0, 3)]
        )
        test = "<>"[step < 0] + random.choice(["", "="])
        counter = held(name, I64, 1)
        body = self._loop_body(depth, [counter])
        goes_on = self.rules.binary(test, counter, bound)

        def run(state):
            values = state.places.counters
            values[name] = state.value(first)
            state.repeat(
                lambda: state.value(goes_on),
                body.run,
                lambda: values.update({name: values[name] + step}),
            )

        stepping = {1: "++", -1: "--"}.get(step, f" {'+-'[step < 0]}= {abs(step)}")
        return Code(
            body.within(f"for ({name} = {first.text}; {goes_on.text}; {name}{stepping})"), run
        )

    def _for_over_taps(self, depth):
        """Its counter is taken apart or indexes tables, so that it is split or written out."""
        name = self.grower.new_name("k")
        counter, tap = held(name, I64, 1), self.grower.new_name("t")
        trips, row, col = self.grower.offsets_by(counter)
        first = self._declare("let", tap, self.grower.read(self.grower.neighbourly(1), row, col))
        try:
            body = self._loop_body(depth, [counter], [first])
        finally:
            del self.grower.named[tap]

        def run(state):
            values = state.places.counters
            values[name] = np.zeros((len(state.places.i), 1), np.int64)
            state.repeat(
                lambda: values[name] < trips,
                body.run,
                lambda: values.update({name: values[name] + 1}),
            )

        return Code(body.within(f"for ({name} = 0; {name} < {trips}; {name}++)"), run)

    def _while(self, depth):
        name = self.grower.new_name("n")
        count = held(name, I32, 1)
        goes_on = self.rules.binary(
            "&&", self.rules.binary("<", count, integer(3)), self._condition()
        )
        step = Code([f"{name}++"], lambda run: run.assign(name, run.value(count) + np.int32(1)))
        body = self._loop_body(depth, first=[step])
        loop = Code(
            body.within(f"while ({goes_on.text})"),
            lambda run: run.repeat(lambda: run.value(goes_on), body.run),
        )
        declaration = self._declare("let", name, self.rules.promote(integer(0)))
        declaration.lines = [f"var {name} = 0"]
        return in_turn([declaration, loop])

    def _window(self):
        """Loops that add neighbours to a var, as a filter's do."""
        if not self.cells or self.loops or self.grower.declarations.is_jagged:
            raise IllTyped
        binary, cell, reach = (
            self.rules.binary,
            self.random.choice(self.cells),
            self.random.randint(1, 3),
        )
        u, v = (held(self.grower.new_name("k"), I64, 1) for _ in range(2))
        array = self.grower.neighbourly(self.random.choice([1, cell.channels]))
        tap = self.grower.read(array, binary("+", ROW, u), binary("-", COLUMN, v))
        tap = self.rules.cast("int", I32, tap, True) if tap.is_real and not cell.is_real else tap
        new, last = (
            self._held_by(cell, binary("+", cell, tap)),
            self.grower._wide_bound(reach),
        )

        def run(state):
            for offsets in np.ndindex(2 * reach + 1, 2 * reach + 1):
                state.places.counters |= {
                    k.text: np.array([[n - reach]]) for k, n in zip((u, v), offsets, strict=True)
                }
                state.assign(cell.text, state.value(new))

        heads = [f"for ({k.text} = -{reach}; {k.text} <= {last.text}; {k.text}++)" for k in (u, v)]
        return Code([*heads, f"{cell.text} += {tap.text}"], run)

    def statement(self, depth):
        simple = [
            self._let,
            self._var,
            self._assign,
            self._assign,
            self._store,
            self._jump,
            self._window,
        ]
        while True:
            earlier_results = len(self.results or [])
            try:
                if depth > 0 and self.random.random() < 0.5:
                    compound = [self._if, self._if, self._for, self._while]
                    compound += [self._for_over_taps] * (not self.loops)
                    return self.random.choice(compound)(depth)
                return self.random.choice(simple)()
            except IllTyped:
                if self.results:
                    del self.results[earlier_results:]

    def statements(self, depth):
        return [self.statement(depth) for _ in range(self.random.randint(1, 3))]

    def block(self, depth):
        named, cells = set(self.grower.named), list(self.cells)
        codes = self.statements(depth)
        arrays = {array.name for array in self.grower.declarations.arrays}
        for name in set(self.grower.named) - named - arrays:
            del self.grower.named[name]
        self.cells = cells
        return in_turn(codes)

    def with_cells(self, depth):
        """Statements after a var's declaration, and a value that depends on all such vars."""
        codes = [self._var(), *self.statements(depth)]
        value = self.cells[0]
        for cell in self.cells[1:]:
            value = self.rules.binary("+", value, cell)
        return in_turn(codes), value

    def function(self):
        """Its lines, and its result."""
        self.results = results = []
        if self.random.random() < 0.4:
            body = in_turn([self._let(), self._return()])
        else:
            body, value = self.with_cells(self.random.randint(0, 2))
            body = in_turn([body, self._return(value)])
        if len(results) == 1 and results[0].literal is not None or any(x.exact for x in results):
            raise IllTyped
        if len(results) > 1 and not all(x.type is BOOL for x in results):
            results[:] = self.rules.unify(results)
        scalar, channels = results[0].type, max(x.channels for x in results)

        def compute(places):
            run = Run.at(places)
            run.places.counters["return"] = np.zeros((len(places.i), channels), scalar.dtype)
            body.run(run)
            return run.places.counters["return"]

        return body.lines, Expr("", scalar, compute, channels, traits=inherited(scalar, results))
