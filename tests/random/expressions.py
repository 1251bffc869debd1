"""Expressions: each has its text, its type by the language's rules, and a way to compute it."""

from dataclasses import dataclass, replace

import numpy as np
import operations
from scalars import BOOL, F32, F64, I32, I64, U64, clamp_to, convert

SELECT, UNARY, PRIMARY = 0, 11, 12
_LEVELS = ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"]
LEVEL_OF = {symbol: n + 1 for n, symbols in enumerate(_LEVELS) for symbol in symbols.split()}
LEVEL_OF |= {"or": LEVEL_OF["||"], "and": LEVEL_OF["&&"]}


class IllTyped(Exception):
    """The language refuses this form."""


@dataclass(frozen=True, eq=False)
class Expr:
    text: str
    type: object  # None for a real literal, whose type is still open
    compute: object  # from Places to values, as elements x channels or what broadcasts to that
    channels: int = 1
    level: int = PRIMARY
    literal: object = None
    exact: object = None  # the integer that a rounded integer, or arithmetic on one, stands for

    def at(self, places):
        if self not in places.known:
            places.known[self] = self.compute(places)
            assert places.known[self].dtype == self.type.dtype, self.text
        return places.known[self]

    def within(self, level):
        return self.text if self.level >= level else f"({self.text})"

    def named(self, name):
        return replace(self, text=name, level=PRIMARY)

    @property
    def is_real(self):
        return self.type is None or self.type.is_real


def constant(text, scalar, value):
    level = UNARY if text.startswith("-") else PRIMARY
    return Expr(text, scalar, lambda _: np.array([[value]], scalar.dtype), level=level)


def literal(text, value):
    if isinstance(value, float):
        return replace(constant(text, None, value), literal=value)
    scalar = next(scalar for scalar in (I32, I64, U64) if scalar.holds(value))
    return replace(constant(text, scalar, value), literal=value)


def combine(text, scalar, function, operands, level=PRIMARY):
    channels = {operand.channels for operand in operands} - {1}
    if len(channels) > 1:
        raise IllTyped

    def compute(places):
        return function(*np.broadcast_arrays(*(operand.at(places) for operand in operands)))

    return Expr(text, scalar, compute, max(channels, default=1), level)


@dataclass
class Rules:
    """The typing rules, for an op in which reals that meet only integers are `default_real`."""

    default_real: object = F32

    def convert(self, x, target):
        if x.exact and not target.is_real and target is not BOOL:
            return combine(x.text, target, lambda v: clamp_to(v, target), [x.exact], x.level)
        if x.type is target and x.literal is None:
            return x
        if x.type is None:
            x = constant(x.text, target.promoted if target.is_real else F64, x.literal)
        return combine(x.text, target, lambda values: convert(values, target), [x], x.level)

    def promote(self, x):
        return self.convert(x, x.type.promoted if x.type else self.default_real)

    def common_type(self, operands, must_be_real=False):
        reals = [x.type.promoted for x in operands if x.type and x.type.is_real]
        if reals:
            return max(reals, key=lambda real: real.size)
        if must_be_real or any(x.type is None for x in operands):
            return self.default_real
        types = [x.type for x in operands if x.literal is None]
        for x in sorted((x for x in operands if x.literal is not None), key=lambda x: -x.literal):
            if not types or not _mix(types).holds(x.literal):
                types.append(x.type)
        return _mix(types)

    def unify(self, operands, must_be_real=False):
        common = self.common_type(operands, must_be_real)
        return [self.convert(x, common) for x in operands]

    def unary(self, symbol, x):
        text = f"{symbol}{' ' * (symbol == 'not' or x.text[0] in '+-')}{x.within(UNARY)}"
        if x.literal is not None or (symbol == "~" and (x.is_real or x.type is BOOL)):
            raise IllTyped
        if symbol in ("!", "not"):
            return combine(text, BOOL, np.logical_not, [x], UNARY)
        function = {"-": np.negative, "+": np.positive, "~": np.invert}[symbol]
        result = combine(text, x.type.promoted, function, [self.promote(x)], UNARY)
        stays_exact = x.exact and (symbol == "+" or x.exact.type is I64)
        return replace(result, exact=self.unary(symbol, x.exact)) if stays_exact else result

    def _exact(self, x, other):
        if x.is_real:
            return x.exact
        if x.literal is None and other.exact and other.exact.type is U64 and x.type.size < 8:
            raise IllTyped  # the manual leaves that to what is known of x's sign
        is_unsigned = x.type is U64 or (
            x.type is not I64 and other.exact and other.exact.type is U64 and x.literal >= 0
        )
        return self.convert(x, U64 if is_unsigned else I64)

    def _exactly(self, symbol, a, b):
        if not (a.exact or b.exact) or symbol not in ("+", "-", "*", *operations.COMPARISONS):
            return None
        a, b = self._exact(a, b), self._exact(b, a)
        is_sound = a and b and a.type is b.type
        is_sound = is_sound and (a.type is I64 or symbol in operations.COMPARISONS)
        return self.binary(symbol, a, b) if is_sound else None

    def binary(self, symbol, a, b):
        level = LEVEL_OF[symbol]
        # `a < b < c` is refused, so an ordering on the left gets brackets too.
        text = f"{a.within(level + (level == LEVEL_OF['<']))} {symbol} {b.within(level + 1)}"
        if a.literal is not None and b.literal is not None:
            return _fold(text, level, symbol, a.literal, b.literal)
        if level <= LEVEL_OF["&&"]:
            function = np.logical_and if level == LEVEL_OF["&&"] else np.logical_or
            return combine(text, BOOL, function, [self.convert(x, BOOL) for x in (a, b)], level)
        exact = self._exactly(symbol, a, b)
        if exact and exact.type is BOOL:
            return replace(exact, text=text)
        if symbol in operations.COMPARISONS:
            return combine(text, BOOL, operations.COMPARISONS[symbol], self.unify([a, b]), level)
        if symbol not in operations.ARITHMETIC and (a.is_real or b.is_real):
            raise IllTyped
        if symbol in ("<<", ">>"):
            operands = [self.promote(a), self.promote(b)]
            return combine(
                text, a.type.promoted, lambda x, n: operations.shift(symbol, x, n), operands, level
            )
        keeps_bool = symbol in "&|^" and a.type is BOOL and b.type is BOOL
        operands = [a, b] if keeps_bool else self.unify([a, b])
        function = (operations.ARITHMETIC | operations.INTEGER)[symbol]
        return replace(combine(text, operands[0].type, function, operands, level), exact=exact)

    def select(self, condition, a, b, as_call):
        if as_call:
            text = f"where({condition.text}, {a.text}, {b.text})"
        else:
            text = f"{condition.within(SELECT + 1)} ? {a.text} : {b.text}"
        choices = [a, b] if a.type is BOOL and b.type is BOOL else self.unify([a, b])
        operands = [self.convert(condition, BOOL), *choices]
        return combine(text, choices[0].type, np.where, operands, PRIMARY if as_call else SELECT)

    def cast(self, spelling, target, x, as_call):
        text = f"{spelling}({x.text})" if as_call else f"({spelling}){x.within(UNARY)}"
        return replace(self.convert(x, target), text=text, level=PRIMARY if as_call else UNARY)

    def call(self, name, arguments):
        text = f"{name}({', '.join(x.text for x in arguments)})"
        if name in ("popcount", "ldexp") and arguments[-1].is_real:
            raise IllTyped
        if name == "popcount":
            return combine(text, I32, operations.popcount, arguments)
        if name == "ldexp":
            operands = [*self.unify(arguments[:1], True), self.convert(arguments[1], I64)]
            return combine(
                text, operands[0].type, lambda x, n: np.ldexp(x, n.clip(-9999, 9999)), operands
            )
        keeps_bool = name in ("min", "max", "clamp") and all(x.type is BOOL for x in arguments)
        is_real = name not in operations.KEEPING_TYPE
        operands = arguments if keeps_bool else self.unify(arguments, is_real)
        table = (
            operations.KEEPING_TYPE | operations.REAL | operations.PREDICATES | operations.LIBRARY
        )
        result = BOOL if name in operations.PREDICATES else operands[0].type
        value = combine(text, result, table[name][1], operands)
        if name in operations.ROUNDING:
            return replace(value, exact=self._exact(arguments[0], arguments[0]))
        return value

    def vec(self, parts):
        text = f"vec({', '.join(x.text for x in parts)})"
        if any(x.channels > 1 for x in parts) or parts[0].literal is not None:
            raise IllTyped
        if any(x.type is not parts[0].type or x.literal is not None for x in parts):
            parts = self.unify(parts)
        joined = combine(text, parts[0].type, lambda *columns: np.hstack(columns), parts)
        if any(x.exact for x in parts):
            raise IllTyped
        return replace(joined, channels=len(parts))


def channel_of(x, index, letters="rgba"):
    text = f"{x.within(PRIMARY)}.{letters[index]}"
    exact = x.exact and channel_of(x.exact, index)
    return Expr(text, x.type, lambda places: x.at(places)[:, index : index + 1], exact=exact)


def _mix(types):
    promoted = {scalar.promoted for scalar in types}
    if U64 in promoted and any(scalar.is_signed for scalar in types):
        raise IllTyped
    return promoted.pop() if len(promoted) == 1 else U64 if U64 in promoted else I64


def _fold(text, level, symbol, a, b):
    if symbol not in ("+", "-", "*"):
        raise IllTyped
    value = a + b if symbol == "+" else a - b if symbol == "-" else a * b
    if isinstance(value, int) and not I64.holds(value):
        raise IllTyped
    return replace(literal(text, value), level=level)
