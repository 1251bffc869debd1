"""Expressions that need declarations of their own: constants, tables and calls, and their kin."""

from dataclasses import replace
from functools import partial

import folds
import numpy as np
import operations
from expressions import (
    ROUNDS,
    Expr,
    IllTyped,
    Trait,
    channel_of,
    combine,
    constant,
    inherited,
    literal,
)
from grower import COLUMN, ROW, Grower, integer
from places import FULL
from scalars import (
    BF16,
    BOOL,
    E4M3,
    E5M2,
    F16,
    F32,
    F64,
    I32,
    I64,
    TYPES,
    U64,
    from_memory,
    random_values,
    to_memory,
)
from statements import Writer


class ExtraGrower(Grower):
    def __init__(self, random, declarations):
        super().__init__(random, declarations)
        self.calls_left = 4
        self.names = 0

    def new_name(self, stem):
        self.names += 1
        return f"{stem}{self.declarations.suffix}_{self.names}"

    def _branch(self, context):
        forms = [self._entry, self._param_entry, self._bitcast, self._dot, self._swizzle]
        forms += [self._extreme, self._draw, self._own_call, self._own_call, self.pipeline]
        forms += [self._loop_over_taps, self._loop_along_line, self._sum_by_hand]
        forms += [self._loop_over_group]
        if self.random.random() < 0.3:
            return self.random.choice(forms)(context.deeper())
        return super()._branch(context)

    def _looked_up_in(self, name, values, scalar, context):
        indices = [self.rules.convert(self.any_index(context), I64) for _ in values.shape]
        # A constant index must be inside, and adding i - i hides that it is one.
        text = "".join(f"[int64({index.text}) + i - i]" for index in indices)

        def entries(*at):
            return values[tuple(k.clip(0, n - 1) for k, n in zip(at, values.shape, strict=True))]

        if not context.scope.rows:
            raise IllTyped
        return combine(name + text, scalar, entries, indices)

    def _table_shape(self):
        return self.random.choice([(1,), (5,), (12,), (2, 3)])

    def _entry(self, context):
        random, name, shape = self.random, self.new_name("c"), self._table_shape()
        pool = random.choice([[1, -4, 9], [3, 2**40, -1], [0, 2**63 + 5], [0.1, -2.5, 7.0]])
        entries = np.array([random.choice(pool) for _ in range(np.prod(shape))], object).reshape(
            shape
        )
        self.declarations.constants[name] = str(entries.tolist())
        if random.random() < 0.3:
            at = tuple(random.randrange(size) for size in shape)
            return literal(name + "".join(f"[{k}]" for k in at), entries[at])
        other = self.typed(context)
        if isinstance(pool[0], float):
            scalar = self.rules.common_type([literal("", 0.5), other])
        else:
            scalar = next(t for t in (I32, I64, U64) if all(map(t.holds, entries.flat)))
        entry = self._looked_up_in(name, entries.astype(scalar.dtype), scalar, context)
        if other.exact:
            raise IllTyped
        value = self.rules.binary(random.choice("+*<"), entry, other)
        is_open = value.type is F32 and not other.is_real  # the entry is a literal
        return replace(value, traits=value.traits | ROUNDS) if is_open else value

    def _param_entry(self, context):
        scalar = self.random.choice([t for t in self.declarations.types if t is not BOOL] or [F32])
        values = np.random.default_rng(self.random.getrandbits(32))
        values = random_values(values, scalar, self._table_shape())
        return self._looked_up_in(
            self.declarations.add_table_param(scalar, values), values, scalar, context
        )

    def _bitcast(self, context):
        usable = [t for t in TYPES[1:] if t is not F64 or self.declarations.names_float64]
        source = self.random.choice(usable)
        target = self.random.choice([t for t in usable if t.size == source.size])
        x = self.typed(context)
        if source.is_real:  # a NaN's bits are not promised
            x = self.rules.cast("int", I32, x, True)
        x = self.rules.cast(source.name, source, x, True)

        def same_bits(values):
            return from_memory(to_memory(values, source), target).reshape(values.shape)

        bits = combine(f"bitcast({target.name}, {x.text})", target, same_bits, [x])
        return replace(bits, traits=Trait.IS_CAST)

    def _several(self, context):
        return self.typed(replace(context, channels=self.random.randint(2, 4)))

    def _dot(self, context):
        a = self._several(context)
        b = self.typed(replace(context, channels=a.channels))
        products = self.rules.binary("*", a, b)
        total = channel_of(products, 0)
        for channel in range(1, products.channels):
            total = self.rules.binary("+", total, channel_of(products, channel))
        return total.named(f"dot({a.text}, {b.text})")

    def _swizzle(self, context):
        x = self._several(context)
        if x.channels == 1 or context.channels == 1 or x.exact:
            raise IllTyped
        order = [self.random.randrange(x.channels) for _ in range(context.channels)]
        text = channel_of(x, 0).text[:-1] + "".join("rgba"[k] for k in order)
        traits = inherited(x.type, [x])
        return Expr(text, x.type, lambda places: x.at(places)[:, order], len(order), traits=traits)

    def _extreme(self, context):
        name = self.random.choice(["min", "max"])
        arguments = [self.typed(context)] + [
            self.any(context) for _ in range(self.random.choice([2, 4]))
        ]
        result, *others = (
            arguments if all(x.type is BOOL for x in arguments) else self.rules.unify(arguments)
        )
        for other in others:
            result = self.rules.call(name, [result, other])
        return result.named(f"{name}({', '.join(x.text for x in arguments)})")

    def _draw(self, context):
        seed, start = self.declarations.add_param(U64), self.any_index(context)
        if context.scope == FULL and self.random.random() < 0.7:
            start = self.rules.binary("+", self.rules.binary("*", ROW, self._row_offset()), COLUMN)
        words = [self.rules.convert(x, U64) for x in (seed, start)]
        drawn = combine(f"random({seed.text}, {start.text})", F32, operations.random, words)
        if self.random.random() < 0.4:  # it stays below 1
            narrow, digits = self.random.choice([(F16, 11), (BF16, 8), (E4M3, 4), (E5M2, 3)])
            below = self.rules.call("min", [drawn, constant("", F32, 1 - 2**-digits)])
            drawn = self.rules.cast(narrow.name, narrow, below.named(drawn.text), True)
        return self.rules.binary("+", drawn, integer(0))

    def _define(self, parameters, lines):
        name = self.new_name("f")
        self.declarations.definitions[name] = f"{name}({', '.join(parameters)})", lines
        return name

    def _own_call(self, context):
        """A function with statements, whose parameters are this call's arguments by other names."""
        if self.calls_left <= 0 or context.scope != FULL:
            raise IllTyped
        self.calls_left -= 1
        arguments = {self.new_name("z"): self.any(context) for _ in range(self.random.randrange(3))}
        callers, reductions = self.named, self.reductions_left
        arrays = {array.name for array in self.declarations.arrays}
        self.named = {name: known for name, known in callers.items() if name in arrays}
        self.named |= {name: (x.named(name), FULL) for name, x in arguments.items()}
        self.reductions_left = 0
        try:
            lines, result = Writer(self, replace(context, counters=())).function()
        finally:
            self.named, self.reductions_left = callers, reductions
        texts = ", ".join(x.text for x in arguments.values())
        return result.named(f"{self._define(arguments, lines)}({texts})")

    def _stencil(self, tap):
        """A few taps around [i][j], written out or in a loop."""
        random, rules = self.random, self.rules

        def near(axis):
            return rules.binary("+", axis, integer(random.randint(-2, 2)))

        if random.random() < 0.4:
            counter, indices = self._counter(), [ROW, COLUMN]
            axis = random.randrange(2)
            indices[axis] = rules.binary("-", indices[axis], counter)
            bounds = (
                self._wide_bound(random.randint(-4, -1)),
                self._wide_bound(random.randint(1, 4)),
            )
            return folds.window(
                rules, random.choice(["sum", "max"]), counter.text, *bounds, tap(*indices)
            )
        total = tap(near(ROW), near(COLUMN))
        for _ in range(random.randint(3, 5)):
            total = rules.binary(random.choice("+-"), total, tap(near(ROW), near(COLUMN)))
        return total

    def offsets_by(self, counter):
        """How many trips the counter takes from 0, and the row and column that each reads."""
        random, binary = self.random, self.rules.binary
        down, across = random.randint(2, 4), random.choice([2, 3, 4, 5])
        if random.random() < 0.5:
            steps = [binary(symbol, counter, integer(across)) for symbol in "/%"]
        else:
            steps = [self._table_by(counter, down * across) for _ in range(2)]
        return down * across, binary("+", ROW, steps[0]), binary("-", COLUMN, steps[1])

    def _table_by(self, counter, size):
        name, entries = self.new_name("c"), [self.random.randint(-3, 3) for _ in range(size)]
        self.declarations.constants[name] = str(entries)
        text = f"{name}[{counter.text}]"
        return combine(text, I32, lambda k: np.int32(entries)[k.clip(0, size - 1)], [counter])

    def _term(self, context, counter, value):
        if self.random.random() < 0.5:
            return value
        other = self.any(replace(context, depth=min(context.depth, 1), counters=(counter,)))
        return self.rules.binary(self.random.choice("*-<"), value, other)

    def _loop_over_taps(self, context):
        """One loop over a window, whose counter is taken apart or indexes tables."""
        if context.counters or context.scope != FULL:
            raise IllTyped
        counter = self._counter()
        trips, row, col = self.offsets_by(counter)
        term = self._term(
            context, counter, self.read(self.neighbourly(self._channels(context)), row, col)
        )
        fold = self.random.choice(["sum", "sum", "min", "max", "prod", "any", "all"])
        return folds.window(self.rules, fold, counter.text, integer(0), integer(trips - 1), term)

    def _loop_along_line(self, context):
        """A reduction by another name."""
        if context.counters or context.scope != FULL:
            raise IllTyped
        self.declarations.longest_side = min(self.declarations.longest_side, 140)
        counter, array = self._counter(), self.neighbourly(self._channels(context))
        rows, cols = self._indices(context)[-2:]
        is_row = self.declarations.is_jagged or self.random.random() < 0.6
        value = self.read(array, *((ROW, counter) if is_row else (counter, COLUMN)))
        last = self.rules.binary("-", cols if is_row else rows, integer(1))
        fold = self.random.choice(["sum", "min", "max"])
        return folds.window(
            self.rules, fold, counter.text, integer(0), last, self._term(context, counter, value)
        )

    def _loop_over_group(self, context):
        """A loop that is the same for some rows or columns, which lie side by side."""
        if context.counters or context.scope != FULL:
            raise IllTyped
        random, binary, counter = self.random, self.rules.binary, self._counter()
        size = integer(random.choice([3, 4, 7, 16]))
        if random.random() < 0.4:
            size = self.declarations.add_param(I32, random.choice([5, 5, 1, 0, -3, 300]))
        indices, axis = [ROW, COLUMN], random.choice([0, 1, 1])
        indices[axis] = binary("+", binary("*", binary("/", indices[axis], size), size), counter)
        term = self.read(self.neighbourly(self._channels(context)), *indices)
        fold, last = random.choice(["sum", "sum", "max"]), integer(random.choice([2, 6]))
        return folds.window(self.rules, fold, counter.text, integer(0), last, term)

    def _sum_by_hand(self, context):
        """A `for` that is a fold by another name, along a row or over a few neighbours."""
        if context.scope != FULL:
            raise IllTyped
        self.declarations.longest_side = min(self.declarations.longest_side, 140)
        rules, counter, total = self.rules, self._counter(), self.new_name("v")
        is_row = self.random.random() < 0.5
        col = counter if is_row else rules.binary("+", COLUMN, counter)
        scalar, zero = self.random.choice([(F32, "0.0f"), (I64, "int64(0)")])
        term = self.read(self.neighbourly(self._channels(context)), ROW, col)
        term = rules.cast(scalar.name, scalar, term, True)
        end = self._indices(context)[-1] if is_row else self._wide_bound(self.random.randint(0, 9))
        k = counter.text
        lines = [f"var {total} = {zero}", f"for ({k} = 0; {k} < {end.text}; {k}++)"]
        lines += [f"  {total} += {term.text}", f"return {total}"]
        last = rules.binary("-", rules.convert(end, I64), integer(1))
        value = folds.window(rules, "sum", k, integer(0), last, term)
        return replace(value.named(f"{self._define([], lines)}()"), traits=Trait.IS_DATA)

    def _shifted(self, body):
        name = self._define(["i", "j"], [body.text])

        def call(row, col):
            def compute(places):
                i, j = np.broadcast_arrays(row.at(places), col.at(places))
                return body.at(replace(places, i=i, j=j, known={}))

            text, traits = f"{name}({row.text}, {col.text})", inherited(body.type, [body])
            return Expr(text, body.type, compute, body.channels, traits=traits)

        return call

    def pipeline(self, context):
        """Stencils of stencils, whose calls neighbours share."""
        if self.calls_left <= 0 or context.scope != FULL or context.counters:
            raise IllTyped
        self.calls_left -= 2
        array = self.neighbourly(self._channels(context))
        value = self._stencil(partial(self.read, array))
        for _ in range(self.random.randint(1, 2)):
            value = self._stencil(self._shifted(value))
        return value
