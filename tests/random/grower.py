"""Grows random, well-typed expressions."""

import math
from dataclasses import dataclass, replace

import folds
import numpy as np
import operations
from expressions import LEVEL_OF, Expr, IllTyped, Rules, Trait, channel_of, constant, literal
from places import FULL, PER_COLUMN, PER_ROW, SINGLE, read
from scalars import BOOL, F32, F64, I8, I32, I64, TYPES, U64

INTEGERS = [0, 1, -1, 2, 3, 7, -8, 31, 32, 64, 255, 256, 65535, 16777217, 2**31 - 1, -(2**31)]
INTEGERS += [2**31, 2**32 - 1, 2**32, 2**63 - 1, -(2**63), 2**64 - 1]
REALS = [0.0, -0.0, 0.1, 0.5, 1.0, -2.5, 255.0, 1e-40, 1e10, 3e38]
RARE_FOLDS = ["prod", "any", "all", "var", "std"]
NAMED_REALS = {"pi": math.pi, "inf": math.inf, "-inf": -math.inf, "nan": math.nan}
ROW, COLUMN = Expr("i", I64, lambda places: places.i), Expr("j", I64, lambda places: places.j)


def integer(value):
    return literal(str(value), value)


@dataclass(frozen=True)
class Context:
    scope: object
    depth: int
    channels: int = 1  # that a value may have, besides 1
    counters: tuple = ()

    def deeper(self, **changes):
        return replace(self, depth=self.depth - 1, **changes)


class Grower:
    def __init__(self, random, declarations):
        self.random, self.declarations = random, declarations
        self.rules = Rules(F64 if declarations.names_float64 else F32)
        self.named = {}  # each bare array's and local's present value, with its scope
        self.indexed = set()
        self.targets = set()
        self.loops = 0
        self.reductions_left = random.choice([0, 3])
        self.reads_by_index = random.random() < 0.45

    def any(self, context):
        """An expression that may be a literal."""
        while True:
            try:
                is_leaf = context.depth <= 0 or self.random.random() < 0.1
                return self._leaf(context) if is_leaf else self._branch(context)
            except IllTyped:
                continue

    def typed(self, context):
        while (x := self.any(context)).literal is not None:
            pass
        return x

    def bare(self, scope, channels):
        """An array of exactly that shape."""
        known = [a for a in self.declarations.arrays if (a.scope, a.channels) == (scope, channels)]
        if known and self.random.random() < 0.65:
            return self.value_of(self.random.choice(known))
        return self.value_of(self.declarations.add_shaped(scope, channels, has_border=True))

    def value_of(self, array):
        def compute(places):
            return read(
                places.case, array, places.i * array.scope.rows, places.j * array.scope.cols
            )

        fresh = Expr(array.name, array.type, compute, array.channels, traits=Trait.IS_DATA)
        return self.named.setdefault(array.name, (fresh, array.scope))[0]

    def _channels(self, context):
        return self.random.choice([1, context.channels, context.channels])

    def _leaf(self, context):
        random, scope = self.random, context.scope
        kind = random.choices(
            ["array", "literal", "named", "index", "param", "read"], [9, 5, 3, 2, 1, 6]
        )[0]
        if kind == "array":
            scopes = [s for s in self.scopes() if scope.covers(s)]
            return self.bare(random.choice(scopes + [scope] * 5), self._channels(context))
        if kind == "literal":
            return self._literal()
        if kind == "param":
            return self.declarations.add_param()
        if kind == "read" and self.reads_by_index:
            return self._indexed(context)
        choices = self._indices(context) if kind == "index" else []
        if kind == "named":
            choices = [
                x
                for x, s in self.named.values()
                if scope.covers(s) and x.channels in (1, context.channels)
            ]
        if not choices:
            raise IllTyped
        return random.choice(choices)

    def scopes(self):
        return [FULL, PER_ROW, SINGLE] + [PER_COLUMN] * (not self.declarations.is_jagged)

    def _literal(self):
        random = self.random
        kind = random.choices(
            ["small", "integer", "real", "named", "float", "bool"], [8, 4, 4, 1, 1, 1]
        )[0]
        if kind in ("small", "integer"):
            value = random.choice(INTEGERS[:7] if kind == "small" else INTEGERS)
            return literal(random.choice([str, hex])(value), value)
        if kind == "named":
            return literal(*random.choice(list(NAMED_REALS.items())))
        if kind == "bool":
            return constant(*random.choice([("true", BOOL, True), ("false", BOOL, False)]))
        value = random.choice(REALS)
        return (
            literal(repr(value), value) if kind == "real" else constant(f"{value!r}f", F32, value)
        )

    def _indices(self, context):
        choices = (
            [ROW] * context.scope.rows + [COLUMN] * context.scope.cols + list(context.counters)
        )
        array = self.declarations.arrays[0]

        def size(places, member):
            shape = array.shape_in(places.case)
            if member == "cols" and shape.cols is None:
                return shape.lengths[places.i]
            return np.array([[getattr(shape, member)]], np.int64)

        choices.append(Expr(f"{array.name}.rows", I64, lambda places: size(places, "rows")))
        if context.scope.rows or not self.declarations.is_jagged:
            name = array.cols if array.cols[0].isalpha() else f"{array.name}.cols"
            choices.append(Expr(name, I64, lambda places: size(places, "cols")))
        return choices

    def _near(self, index, context):
        offsets = [integer(self.random.choice([0, 1, 1, 1, 2, 3, 20])), *context.counters * 2]
        offset, binary = self.random.choice(offsets), self.rules.binary
        if self.random.random() < 0.15:
            return binary("-", binary("+", offset, binary("*", integer(2), index)), index)
        return binary(self.random.choice("+-"), index, offset)

    def _row_offset(self):
        """A number that is the same along a row, and often small."""
        random, declarations = self.random, self.declarations
        kind = random.choice(["none", "constant", "param", "param", "size", "row", "array"])
        if kind in ("none", "constant"):
            return integer(random.choice([1, -1, 3, 16, -17]) * (kind == "constant"))
        if kind == "param":
            return declarations.add_param(I64, random.choice([0, 1, -2, 5, 32, -(2**63), 2**62]))
        if kind == "array":
            value = self.rules.cast("int", I32, self.bare(PER_ROW, 1), True)
            return self.rules.binary("%", value, integer(11))
        return ROW if kind == "row" else self._indices(Context(FULL, 0))[-1]

    def _affine(self, axis, scale):
        random, binary = self.random, self.rules.binary
        index = binary("+", binary("*", axis, integer(scale)), self._row_offset())
        steps = [[]] * 5 + [[("/", 2)], [("/", 8)], [(">>", 1)], [("%", 16)], [("&", 31)]]
        steps += [[("%", 300)], [("%", 32), ("/", 2)], [("/", 4), ("%", 8)], [("/", 2), ("-", 1)]]
        steps += [[("/", 48)], [("%", 128), ("/", 32)]]
        for symbol, number in random.choice(steps):
            index = binary(symbol, index, integer(number))
        return index

    def _sliced(self, context, channels):
        """One read, or a few neighbours, at an index in normal form."""
        random = self.random
        scale = random.choice([1, 1, 1, -1, 2, 2, -2, 3, 4])
        array = self.declarations.add_wider(channels, abs(scale))
        row = random.choice([ROW, ROW, self._affine(ROW, random.choice([0, 1, -1, 2]))])
        col = self._affine(COLUMN, scale)
        value = self.read(array, row, col)
        while random.random() < 0.4:
            down = random.choice([row, self._near(row, context)])
            other = self.read(array, down, self._near(col, context))
            value = self.rules.binary("-", value, other)
        return value

    def any_index(self, context):
        x = self.typed(replace(context, depth=min(context.depth, 2) - 1, channels=1))
        x = self.rules.cast("int", I32, x, True) if x.is_real else x
        return self.rules.binary("%", x, integer(11)) if self.random.random() < 0.7 else x

    def neighbourly(self, channels):
        """An array of the op's shape that may be read around [i][j]."""
        known = [a for a in self.declarations.arrays if a.scope == FULL and a.channels == channels]
        known = [a for a in known if a not in self.targets]
        return (
            self.random.choice(known)
            if known
            else self.declarations.add_shaped(FULL, channels, True)
        )

    def _indexed(self, context):
        random, declarations, channels = self.random, self.declarations, self._channels(context)
        kind = random.choices(["near", "transposed", "coarse", "sliced", "table"], [8, 3, 1, 5, 2])[
            0
        ]
        if kind != "table" and (
            context.scope != FULL or (declarations.is_jagged and kind != "near")
        ):
            raise IllTyped
        if kind == "near":
            array = self.neighbourly(channels)
            row, col = (
                random.choice([k, self._near(k, context), self._near(k, context)])
                for k in (ROW, COLUMN)
            )
        elif kind == "transposed":
            is_plain = random.random() < 0.5
            array, row, col = declarations.add_transposed(channels, not is_plain), COLUMN, ROW
            if not is_plain:
                row, col = (self._affine(k, random.choice([1, 1, -1])) for k in (row, col))
        elif kind == "coarse":
            down, across = random.choice([1, 2, 2, 4]), random.choice([2, 2, 3, 4, 32])
            array = declarations.add_coarse(channels, down, across)
            row, col = (
                self.rules.binary("/", ROW, integer(down)),
                self.rules.binary("/", COLUMN, integer(across)),
            )
        elif kind == "sliced":
            return self._sliced(context, channels)
        else:
            row, col = self.any_index(context), self.any_index(context)
            array = declarations.add_table(channels)
        return self.read(array, row, col)

    def read(self, array, row, col):
        self.indexed.add(array)
        text = f"{array.name}[{row.text}{self.random.choice(['][', ', '])}{col.text}]"
        row, col = (k if k.type is U64 else self.rules.convert(k, I64) for k in (row, col))
        return Expr(
            text,
            array.type,
            lambda at: read(at.case, array, row.at(at), col.at(at)),
            array.channels,
        )

    def _branch(self, context):
        random, rules, inner = self.random, self.rules, context.deeper()
        weights = {"arithmetic": 10, "binary": 8, "unary": 2, "select": 2, "cast": 3, "call": 6}
        weights |= {"channels": 2, "window": 1 + self.reads_by_index, "reduction": 4, "scan": 6}
        weights |= {"wide window": 5 * self.reads_by_index}
        kind = random.choices(list(weights), list(weights.values()))[0]
        if kind in ("arithmetic", "binary"):
            symbol = random.choice("+-*/" if kind == "arithmetic" else list(LEVEL_OF))
            return rules.binary(symbol, self.any(inner), self.any(inner))
        if kind == "unary":
            return rules.unary(random.choice(["-", "-", "+", "~", "!", "not"]), self.typed(inner))
        if kind == "select":
            condition = rules.binary(
                random.choice(["<", "!="]), self.bare(context.scope, 1), self.any(inner)
            )
            return rules.select(condition, self.any(inner), self.any(inner), random.random() < 0.3)
        if kind == "cast":
            target = random.choice(TYPES if self.declarations.names_float64 else TYPES[:-1])
            return rules.cast(
                random.choice(target.spellings), target, self.any(inner), random.random() < 0.6
            )
        if kind == "call":
            return self._call(inner)
        if kind == "scan":
            return self.scan(inner)
        if kind == "wide window":
            return self._wide_window(inner)
        if kind == "channels":
            return self._with_channels(inner)
        return self._window(inner) if kind == "window" else self.reduction(inner)

    def polynomial(self, context):
        """Integer arithmetic, of which `sat` must let nothing wrap."""
        random, rules = self.random, self.rules
        if context.depth <= 0:
            x = self.bare(context.scope, self._channels(context))
            x = self._literal() if random.random() < 0.15 else x
            if not x.is_real:
                return x
            target = random.choice([scalar for scalar in TYPES if not scalar.is_real])
            return rules.cast(target.name, target, x, True)
        a, b = (self.polynomial(context.deeper()) for _ in range(2))
        name = random.choice([*"+-*+-*", "min", "max"])
        value = rules.binary(name, a, b) if len(name) == 1 else rules.call(name, [a, b])
        return rules.call("abs", [value]) if random.random() < 0.1 else value

    def _call(self, context):
        table = self.random.choice(
            [operations.KEEPING_TYPE, operations.REAL | operations.PREDICATES]
        )
        arities = {name: entry[0] for name, entry in table.items()} | {"popcount": 1, "ldexp": 2}
        name = self.random.choice(list(arities))
        arguments = [self.typed(context)] + [self.any(context) for _ in range(arities[name] - 1)]
        self.random.shuffle(arguments)
        return self.rules.call(name, arguments)

    def _with_channels(self, context):
        if context.channels > 1:
            return self.rules.vec(
                [self.any(replace(context, channels=1)) for _ in range(context.channels)]
            )
        x = self.typed(context.deeper(channels=self.random.randint(2, 4)))
        if x.channels == 1:
            return x
        return channel_of(
            x, self.random.randrange(x.channels), self.random.choice(["rgba", "xyzw"])
        )

    def _counter(self):
        self.loops += 1
        name = f"k{self.loops}"
        return Expr(name, I64, lambda places: places.counters[name])

    def _window(self, context):
        random = self.random
        if len(context.counters) == 2:
            raise IllTyped
        counter = self._counter()
        low, high = integer(random.randint(-2, 0)), integer(random.randint(-1, 2))
        if random.random() < 0.3:
            high = self.declarations.add_param(I32, high.literal)
        elif random.random() < 0.2 and context.scope.cols:
            high = self.rules.binary("%", COLUMN, integer(3))
        body = self.typed(replace(context, counters=(*context.counters, counter)))
        fold = random.choice(["sum", "sum", "min", "max"] * 2 + ["prod", "any", "all"])
        return folds.window(self.rules, fold, counter.text, low, high, body)

    def _wide_bound(self, value):
        if self.random.random() < 0.25:
            return self.declarations.add_param(self.random.choice([I32, I64]), value)
        return integer(value)

    def _wide_window(self, context):
        """One or two loops that move a read around [i][j], as a filter's do."""
        random, rules = self.random, self.rules
        if context.counters or context.scope != FULL or self.declarations.is_jagged:
            raise IllTyped
        axes = random.choice([[0], [1], [0, 1], [0, 1], [0, 1], [1, 0]])
        counters, indices = [self._counter() for _ in axes], [ROW, COLUMN]
        for axis, counter in zip(axes, counters, strict=True):
            step = rules.binary("*", counter, integer(random.choice([1] * 8 + [-1, 2])))
            indices[axis] = rules.binary("+", indices[axis], step)
        value = self.read(self.neighbourly(self._channels(context)), *indices)
        if random.random() < 0.5:
            other = self.any(
                replace(context, depth=min(context.depth, 1), counters=tuple(counters))
            )
            value = rules.binary(random.choice("*-"), value, other)
        fold, reach = random.choice(["sum", "sum", "min", "max"]), 5 if len(axes) > 1 else 14
        for counter in counters:
            low, high = (self._wide_bound(sign * random.randint(-1, reach)) for sign in (-1, 1))
            value = folds.window(rules, fold, counter.text, low, high, value)
            fold = random.choice([fold] * 5 + ["max"])
        return value

    def _looked_up(self):
        """A gather that needs neither i nor j, as in a sparse product."""
        index = self.rules.cast("int", I32, self.bare(FULL, 1), True)
        indices = [index, integer(self.random.randrange(2))]
        return self.read(self.declarations.add_table(1), *self.random.sample(indices, 2))

    def _terms(self, context, scope, fold):
        """An argument of that shape, which folds to the same bits in whatever order."""
        random, rules = self.random, self.rules
        if self.reductions_left <= 0:
            raise IllTyped
        self.reductions_left -= 1
        inner = Context(scope, min(context.depth, 2), context.channels)
        # A bare array of the argument's whole shape settles what the fold ranges over.
        argument = self.bare(scope, self._channels(context))
        if self.declarations.is_jagged and scope == FULL and random.random() < 0.3:
            argument = rules.binary("*", argument, self._looked_up())
        elif random.random() < 0.75:
            argument = rules.binary(random.choice("+-*>"), argument, self.any(inner))
        if fold == "prod" and argument.is_real:
            return rules.call("copysign", [literal("1.0", 1.0), self.quarters(argument)])
        if fold == "prod":  # an even factor would soon leave only zeros
            return rules.binary("|", argument, integer(1))
        if fold in ("var", "std") and not argument.is_real:
            return rules.cast("int8", I8, argument, True)
        is_added = argument.is_real and fold in ("sum", "mean", "var", "std")
        return self.quarters(argument) if is_added else argument

    def quarters(self, x):
        """Quarters of small integers add up exactly."""
        return self.rules.binary("*", self.rules.cast("int8", I8, x, True), literal("0.25", 0.25))

    def reduction(self, context):
        random, rules = self.random, self.rules
        axes = ["all"] + ["row"] * 3 * context.scope.rows
        axis = random.choice(
            axes + ["col"] * 2 * (context.scope.cols and not self.declarations.is_jagged)
        )
        fold = random.choice(
            ["sum", "sum", "mean", "min", "max", "argmin", "argmax"] * 2 + RARE_FOLDS
        )
        scope = random.choice([FULL] * 12 + self.scopes())
        value = folds.reduction(rules, axis, fold, self._terms(context, scope, fold), scope)
        if fold in ("var", "std"):  # whose last bits are open
            limit = random.choice([0.0123, 17.123, 70.123]) ** (1 + (fold == "var"))
            return rules.binary(">", value, literal(repr(limit), limit))
        return value

    def scan(self, context):
        axis = self.random.choice(["row", "row", "col"])
        fold = self.random.choice(["sum", "sum", "prod", "min", "max"])
        scopes = [scope for scope in self.scopes() if context.scope.covers(scope)]
        scope = self.random.choice([context.scope] * 12 + scopes)
        return folds.scan(self.rules, axis, fold, self._terms(context, scope, fold), scope)
