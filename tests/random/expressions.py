"""Expressions: each has its text, its type by the language's rules, and a way to compute it."""

from dataclasses import dataclass, replace
from enum import Flag, auto
from functools import partial

import numpy as np
import operations
from scalars import BOOL, F32, F64, I32, I64, U64, UNBOUNDED, WIDE, clamp_to, convert

SELECT, UNARY, PRIMARY = 0, 11, 12
_LEVELS = ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"]
LEVEL_OF = {symbol: n + 1 for n, symbols in enumerate(_LEVELS) for symbol in symbols.split()}
LEVEL_OF |= {"or": LEVEL_OF["||"], "and": LEVEL_OF["&&"]}


class IllTyped(Exception):
    """The language refuses this form, or its value depends on what the generator can prove."""


class Trait(Flag):
    MAY_WRAP = auto()  # somewhere on the way here
    ROUNDS_INTEGER = auto()  # a float32 has taken an integer that it may not hold
    ROUNDS_UNASKED = auto()  # the same, though nothing had asked for float32
    IS_DATA = auto()  # an array's element as it is
    IS_CAST = auto()


PLAIN, ROUNDS = Trait(0), Trait.ROUNDS_INTEGER | Trait.ROUNDS_UNASKED
MOST_UNBOUNDED_BITS = 126


@dataclass(frozen=True, eq=False)
class Expr:
    text: str
    type: object  # None for a real literal, whose type is still open
    compute: object  # from Places to values, as elements x channels or what broadcasts to that
    channels: int = 1
    level: int = PRIMARY
    literal: object = None
    exact: object = None  # the integer that a rounded integer, or arithmetic on one, stands for
    traits: Trait = PLAIN
    unwrapped: object = None  # the same in UNBOUNDED, if it may wrap and that is known
    bits: int = 0  # that an UNBOUNDED one may need

    def at(self, places):
        if self not in places.known:
            places.known[self] = self.compute(places)
            assert places.known[self].dtype == self.type.dtype, self.text
        return places.known[self]

    def within(self, level):
        return self.text if self.level >= level else f"({self.text})"

    def named(self, name):
        return replace(self, text=name, level=PRIMARY, traits=self.traits & ~Trait.IS_CAST)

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

    traits = inherited(scalar, operands)
    return Expr(text, scalar, compute, max(channels, default=1), level, traits=traits)


def inherited(scalar, operands):
    traits = PLAIN
    for x in operands:
        traits |= x.traits & (Trait.MAY_WRAP | ROUNDS if scalar.is_real else Trait.MAY_WRAP)
    return traits


def unbounded(x):
    """An integer as Python's, of which nothing has wrapped. None if that is not known."""
    if Trait.MAY_WRAP in x.traits:
        return x.unwrapped
    as_objects = combine("", UNBOUNDED, lambda v: v.astype(object) * 1, [x])
    return replace(as_objects, bits=8 * x.type.size)


_UNBOUNDED = {"+": np.add, "-": np.subtract, "*": np.multiply, "negate": np.negative}
_UNBOUNDED |= {"abs": np.abs, "min": np.minimum, "max": np.maximum}
_WRAPPING = {"+", "-", "*", "/", "<<", "negate", "abs"}


def arithmetic(text, name, function, operands, level=PRIMARY):
    """An operator or a function whose result has the type of its operands."""
    scalar = operands[0].type
    if scalar.is_real or scalar is BOOL:
        return combine(text, scalar, function, operands, level)
    if scalar is I32 and name in _WRAPPING - {"<<"}:
        result = combine(
            text, WIDE, lambda *xs: function(*(x.astype(np.int64) for x in xs)), operands, level
        )
    else:
        result = combine(text, scalar, function, operands, level)
        if name in _WRAPPING:
            result = replace(result, traits=Trait.MAY_WRAP)
    parts = [unbounded(x) for x in operands]
    if name not in _UNBOUNDED or not all(parts):
        return result
    bits = sum(x.bits for x in parts) if name == "*" else max(x.bits for x in parts) + 1
    unwrapped = replace(combine("", UNBOUNDED, _UNBOUNDED[name], parts), bits=bits)
    return replace(result, unwrapped=unwrapped) if bits <= MOST_UNBOUNDED_BITS else result


def standing_for(real, exact):
    if exact and not unbounded(exact):
        raise IllTyped
    return replace(real, exact=exact)


def saturated(x, target):
    whole = unbounded(x)
    if not whole:
        raise IllTyped
    return replace(combine(x.text, target, lambda v: clamp_to(v, target), [whole]), level=x.level)


@dataclass
class Rules:
    """The typing rules, for an op in which reals that meet only integers are `default_real`."""

    default_real: object = F32
    conversions_of_reals: int = 0  # to integers, so far

    def convert(self, x, target):
        to_integer = not target.is_real and target is not BOOL
        if x.exact and to_integer:
            return saturated(x.exact, target)
        if x.type is target and x.literal is None:
            return x
        if x.type is None:
            x = constant(x.text, target.promoted if target.is_real else F64, x.literal)
        if x.is_real and to_integer:
            if x.traits & ROUNDS and target.size >= 4:
                raise IllTyped  # the op would perhaps compute in float64
            self.conversions_of_reals += 1
        converted = combine(x.text, target, lambda values: convert(values, target), [x], x.level)
        if (
            x.is_real
            or not to_integer
            or not (target.holds(x.type.lowest) and target.holds(x.type.highest))
        ):
            return converted
        return replace(converted, unwrapped=x.unwrapped)

    def sealed(self, x):
        """With a written conversion that changes nothing, but settles its type and its value."""
        if x.type is WIDE:
            return self.cast("int64", I64, x, True)
        return self.cast(x.type.name, x.type, x, True)

    def storable(self, x, target):
        is_open = x.traits & ROUNDS and not target.is_real and not x.exact
        return self.sealed(x) if is_open else x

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
            if not types or not _mix(types).nominal.holds(x.literal):
                types.append(x.type)
        return _mix(types)

    def unify(self, operands, must_be_real=False):
        common = self.common_type(operands, must_be_real)
        rounding = _rounding(operands) if common is F32 else PLAIN
        converted = [self.convert(x, common) for x in operands]
        return [replace(x, traits=x.traits | rounding) if rounding else x for x in converted]

    def unary(self, symbol, x):
        text = f"{symbol}{' ' * (symbol == 'not' or x.text[0] in '+-')}{x.within(UNARY)}"
        if x.literal is not None or (symbol == "~" and (x.is_real or x.type is BOOL)):
            raise IllTyped
        if symbol in ("!", "not"):
            return combine(text, BOOL, np.logical_not, [x], UNARY)
        function = {"-": np.negative, "+": np.positive, "~": np.invert}[symbol]
        name = "negate" if symbol == "-" else "unary"
        result = arithmetic(text, name, function, [self.promote(x)], UNARY)
        if symbol == "+":
            result = replace(result, unwrapped=x.unwrapped)
        stays_exact = x.exact and (symbol == "+" or x.exact.type is I64)
        return standing_for(result, self.unary(symbol, x.exact)) if stays_exact else result

    def _exact(self, x, other):
        if x.is_real:
            return x.exact
        if (
            x.literal is None
            and other.exact
            and other.exact.type is U64
            and x.type.nominal.size < 8
        ):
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

    def _comparable(self, x, other):
        """Data compares in float64 with a real. What else counts as data is left open."""
        is_small = x.is_real or x.literal is not None or x.type.size < 4
        if is_small or other.exact or self.common_type([x, other]) is not F32:
            return x
        if Trait.IS_DATA in x.traits:
            return self.convert(x, F64)
        return self.cast("float", F32, x, True)

    def binary(self, symbol, a, b):
        level = LEVEL_OF[symbol]
        if symbol in operations.COMPARISONS:
            a, b = self._comparable(a, b), self._comparable(b, a)
        # `a < b < c` is refused, so an ordering on the left gets brackets too.
        text = f"{a.within(level + (level == LEVEL_OF['<']))} {symbol} {b.within(level + 1)}"
        if a.literal is not None and b.literal is not None:
            return _fold(text, level, symbol, a.literal, b.literal)
        if level <= LEVEL_OF["&&"]:
            function = np.logical_and if level == LEVEL_OF["&&"] else np.logical_or
            return combine(text, BOOL, function, [self.convert(x, BOOL) for x in (a, b)], level)
        exact = self._exactly(symbol, a, b)
        if symbol in operations.COMPARISONS and (a.exact or b.exact):
            is_open = exact.traits if exact else not (a.is_real and b.is_real)
            if is_open:
                raise IllTyped
        if exact and exact.type is BOOL:
            return replace(exact, text=text)
        if symbol in operations.COMPARISONS:
            return combine(text, BOOL, operations.COMPARISONS[symbol], self.unify([a, b]), level)
        if symbol not in operations.ARITHMETIC and (a.is_real or b.is_real):
            raise IllTyped
        if symbol in ("<<", ">>"):
            bits = self.convert(a, I32) if symbol == "<<" and a.type is WIDE else self.promote(a)
            operands = [bits, self.promote(b)]
            return arithmetic(text, symbol, partial(operations.shift, symbol), operands, level)
        keeps_bool = symbol in "&|^" and a.type is BOOL and b.type is BOOL
        operands = [a, b] if keeps_bool else self.unify([a, b])
        function = (operations.ARITHMETIC | operations.INTEGER)[symbol]
        return standing_for(arithmetic(text, symbol, function, operands, level), exact)

    def select(self, condition, a, b, as_call):
        if as_call:
            text = f"where({condition.text}, {a.text}, {b.text})"
        else:
            text = f"{condition.within(SELECT + 1)} ? {a.text} : {b.text}"
        choices = [a, b] if a.type is BOOL and b.type is BOOL else self.unify([a, b])
        operands = [self.convert(condition, BOOL), *choices]
        return combine(text, choices[0].type, np.where, operands, PRIMARY if as_call else SELECT)

    def cast(self, spelling, target, x, as_call):
        if target is F64 and self.default_real is F32:  # naming it would change the op's literals
            raise IllTyped
        if Trait.ROUNDS_UNASKED in x.traits and not target.is_real and not x.exact:
            x = self.sealed(x)
        text = f"{spelling}({x.text})" if as_call else f"({spelling}){x.within(UNARY)}"
        converted = self.convert(replace(x, traits=PLAIN), target)
        level = PRIMARY if as_call else UNARY
        return replace(converted, text=text, level=level, traits=Trait.IS_CAST, unwrapped=None)

    def call(self, name, arguments):
        text = f"{name}({', '.join(x.text for x in arguments)})"
        if name in ("popcount", "ldexp") and arguments[-1].is_real:
            raise IllTyped
        if name == "popcount":
            bits = self.convert(arguments[0], arguments[0].type.nominal)
            return combine(text, I32, operations.popcount, [bits])
        if name == "ldexp":
            operands = [*self.unify(arguments[:1], True), self.promote(arguments[1])]
            value = combine(text, operands[0].type, operations.ldexp, operands)
            return _grown(value, arguments)
        keeps_bool = name in ("min", "max", "clamp") and all(x.type is BOOL for x in arguments)
        is_real = name not in operations.KEEPING_TYPE
        operands = arguments if keeps_bool else self.unify(arguments, is_real)
        table = (
            operations.KEEPING_TYPE | operations.REAL | operations.PREDICATES | operations.LIBRARY
        )
        if name in operations.PREDICATES:
            return combine(text, BOOL, table[name][1], operands)
        value = arithmetic(text, name, table[name][1], operands)
        if name in operations.ROUNDING:
            return standing_for(value, self._exact(arguments[0], arguments[0]))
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
    return Expr(
        text,
        x.type,
        lambda places: x.at(places)[:, index : index + 1],
        exact=exact,
        traits=inherited(x.type, [x]),
        unwrapped=x.unwrapped and channel_of(x.unwrapped, index),
        bits=x.bits,
    )


def _rounding(operands):
    """What the operands may lose when they meet in float32."""
    has_real = any(x.type and x.type.is_real for x in operands)
    factor = max([abs(x.literal) for x in operands if isinstance(x.literal, float)] + [1])
    sizes = [
        x.type.highest + 1 if x.literal is None else abs(x.literal)
        for x in operands
        if not x.is_real
    ]
    if all(size * factor <= 2**24 for size in sizes):
        return PLAIN
    return Trait.ROUNDS_INTEGER if has_real else ROUNDS


def _grown(value, arguments):
    has_real = any(x.type and x.type.is_real for x in arguments)
    return value if has_real else replace(value, traits=value.traits | ROUNDS)


def _mix(types):
    promoted = {scalar.promoted for scalar in types}
    if U64 in promoted and any(scalar.is_signed for scalar in types):
        raise IllTyped
    if promoted == {I32, WIDE}:
        return WIDE
    return promoted.pop() if len(promoted) == 1 else U64 if U64 in promoted else I64


def _fold(text, level, symbol, a, b):
    if symbol not in ("+", "-", "*"):
        raise IllTyped
    value = a + b if symbol == "+" else a - b if symbol == "-" else a * b
    if isinstance(value, int) and not I64.holds(value):
        raise IllTyped
    return replace(literal(text, value), level=level)
