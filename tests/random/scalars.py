"""The element types and their conversions, in NumPy.

This directory evaluates the language from its manual, and shares no code with the product.
"""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Type:
    name: str
    code: int  # its c2d_type
    dtype: type  # narrower reals are held as float32
    size: int
    spellings: tuple

    @property
    def is_real(self):
        return "float" in self.name

    @property
    def is_signed(self):
        return self.name.startswith("int")

    @property
    def lowest(self):
        return -np.inf if self.is_real else -(2 ** (8 * self.size - 1)) * self.is_signed

    @property
    def highest(self):
        if self.is_real:
            return np.inf
        return 1 if self is BOOL else 2 ** (8 * self.size - self.is_signed) - 1

    @property
    def promoted(self):
        return self if self.size >= 4 else F32 if self.is_real else I32

    @property
    def nominal(self):
        """The type where the width shows."""
        return I32 if self is WIDE else self

    def holds(self, integer):
        return self.lowest <= integer <= self.highest


TYPES = BOOL, I8, I16, I32, I64, U8, U16, U32, U64, F16, BF16, E4M3, E5M2, F32, F64 = (
    Type("bool", 1, np.bool_, 1, ("bool",)),
    Type("int8", 2, np.int8, 1, ("int8", "i8", "int8_t")),
    Type("int16", 3, np.int16, 2, ("int16", "short")),
    Type("int32", 4, np.int32, 4, ("int32", "int", "i32")),
    Type("int64", 5, np.int64, 8, ("int64", "int64_t")),
    Type("uint8", 6, np.uint8, 1, ("uint8", "uchar", "u8")),
    Type("uint16", 7, np.uint16, 2, ("uint16", "uint16_t")),
    Type("uint32", 8, np.uint32, 4, ("uint32", "u32")),
    Type("uint64", 9, np.uint64, 8, ("uint64", "size_t")),
    Type("float16", 10, np.float32, 2, ("float16", "half")),
    Type("bfloat16", 11, np.float32, 2, ("bfloat16", "bf16")),
    Type("float8_e4m3", 14, np.float32, 1, ("float8_e4m3",)),
    Type("float8_e5m2", 15, np.float32, 1, ("float8_e5m2",)),
    Type("float32", 12, np.float32, 4, ("float32", "float")),
    Type("float64", 13, np.float64, 8, ("float64", "double")),
)
# No array has these. Arithmetic on int32 gives the first, and `sat` takes the second.
WIDE = Type("int64", 0, np.int64, 8, ("int",))
UNBOUNDED = Type("integer", 0, object, 16, ())

# A long double holds every value of every type, so one rounding leads from it to any other.
assert np.finfo(np.longdouble).nmant >= 63


def _rounded(exact, digits, least_exponent):
    step = np.ldexp(np.longdouble(1), np.maximum(np.frexp(exact)[1], least_exponent) - digits)
    return np.rint(exact / step) * step


def _round_to_narrow(exact, target):
    if target.size == 1:
        digits, least_exponent, greatest = (4, -5, 448) if target is E4M3 else (3, -13, 57344)
        rounded = _rounded(exact.clip(-greatest, greatest), digits, least_exponent)
        return np.where(np.isinf(exact) & (target is E5M2), exact, rounded).astype(np.float32)
    digits, least_exponent, greatest = (
        (11, -13, 65504) if target is F16 else (8, -125, 255 * 2**120)
    )
    rounded = _rounded(exact, digits, least_exponent)
    return np.where(abs(rounded) > float(greatest), rounded * np.inf, rounded).astype(np.float32)


def _all_float8(scalar):
    """The value of each of the 256 codes."""
    codes = np.arange(128)
    if scalar is E5M2:
        values = (codes << 8).astype(np.uint16).view(np.float16)
    else:
        exponent, fraction = codes >> 3, codes & 7
        values = np.ldexp(fraction + 8.0 * (exponent > 0), np.maximum(exponent, 1) - 10)
        values[127] = np.nan
    return np.concatenate([values, -values]).astype(np.float32)


def convert(values, target):
    if target is BOOL:
        return values != 0
    if not target.is_real and values.dtype.kind != "f":
        return values.astype(target.dtype)
    exact = values.astype(np.longdouble)
    if target.is_real:
        return _round_to_narrow(exact, target) if target.size < 4 else exact.astype(target.dtype)
    return clamp_to(np.trunc(exact), target)


def clamp_to(values, target):
    if values.dtype == object:
        return values.clip(target.lowest, target.highest).astype(target.dtype)
    low, high = np.array([target.lowest, target.highest], target.dtype).astype(np.longdouble)
    exact = values.astype(np.longdouble)
    return np.where(np.isnan(exact), 0, np.clip(exact, low, high)).astype(target.dtype)


def to_memory(values, scalar):
    if scalar in (E4M3, E5M2):
        codes = np.searchsorted(_all_float8(scalar)[:128], abs(values)) + 128 * np.signbit(values)
        return np.where(np.isnan(values), 127, codes).astype(np.uint8).tobytes()
    if scalar is BF16:
        quiet = np.where(np.isnan(values), np.float32("nan"), values)
        return (np.ascontiguousarray(quiet).view(np.uint32) >> 16).astype(np.uint16).tobytes()
    return values.astype(np.float16 if scalar is F16 else scalar.dtype).tobytes()


def from_memory(memory, scalar):
    if scalar in (E4M3, E5M2):
        return _all_float8(scalar)[np.frombuffer(memory, np.uint8)]
    if scalar is BF16:
        return (np.frombuffer(memory, np.uint16).astype(np.uint32) << 16).view(np.float32)
    if scalar is F16:
        return np.frombuffer(memory, np.float16).astype(np.float32)
    return np.frombuffer(memory, np.uint8 if scalar is BOOL else scalar.dtype)


def random_values(random, scalar, shape):
    """A mixture of small numbers, edge values and arbitrary bits."""
    count = int(np.prod(shape))
    if scalar is BOOL:
        return random.random(shape) < 0.5
    if scalar.is_real:
        small = convert(random.integers(-2000, 2000, count) / random.choice([2, 7, 256]), scalar)
        edges = [np.nan, np.inf, 0, 0.5, 1, 2.5, 255.5, 65504, 65520, 2**31, 2**32, 2**63, 2**64]
        edges = np.array([*edges, 6e-8, 1e-40, 1e-45, 5e-324, 3.4e38, 1.7e308], np.float64)
        edges = convert(np.concatenate([edges, -edges]), scalar)
    else:
        small = random.integers(-9 * scalar.is_signed, 70, count).astype(scalar.dtype)
        edges = [scalar.lowest, scalar.lowest + 1, scalar.highest, scalar.highest - 1]
        edges = np.array([*edges, 0, 1, -scalar.is_signed, 31, 32, 64], scalar.dtype)
    bits = from_memory(random.bytes(count * scalar.size), scalar)
    share = random.choice([0.001, 0.15, 0.4])
    draw = random.random(count)
    special = np.where(draw < share, random.choice(edges, count), bits)
    return np.where(draw < 2 * share, special, small).reshape(shape)
