"""What operators and functions compute, once their operands have one type."""

import ctypes
import ctypes.util

import numpy as np

_LIBM = ctypes.CDLL(ctypes.util.find_library("m") or "libm.so.6")


def _from_libm(name, c_type, *arguments):
    function = getattr(_LIBM, name)
    function.restype = c_type
    function.argtypes = [c_type] * len(arguments)
    return np.frompyfunc(function, len(arguments), 1)(*arguments).astype(np.float64)


def _exact_in_libm(name):
    def compute(*arguments):
        if arguments[0].dtype == np.float32:
            return _from_libm(name + "f", ctypes.c_float, *arguments).astype(np.float32)
        return _from_libm(name, ctypes.c_double, *arguments)

    return compute


def _remainder(a, b):
    trivial = (b == 0) | (b == -1) if b.dtype.kind == "i" else b == 0
    return np.fmod(a, np.where(trivial, np.ones_like(b), b))


def _divide(a, b):
    if a.dtype.kind == "f":
        return a / b
    return np.where(b == 0, np.zeros_like(a), (a - _remainder(a, b)) // (b + (b == 0)))


def shift(symbol, a, count):
    is_sound = (count >= 0) & (count < 8 * a.itemsize)
    count = np.where(is_sound, count, np.zeros_like(count)).astype(a.dtype)
    if symbol == "<<":
        return np.where(is_sound, a << count, np.zeros_like(a))
    return np.where(is_sound, a >> count, -(a < 0).astype(a.dtype))


def _is_negative(x):
    return np.signbit(x) & ~np.isnan(x)


def minimum(a, b):
    return np.where(a == b, np.where(np.signbit(a), a, b), np.minimum(a, b))


def maximum(a, b):
    return np.where(a == b, np.where(np.signbit(a), b, a), np.maximum(a, b))


def _skipping_nan(choose):
    return lambda a, b: np.where(np.isnan(a), b, np.where(np.isnan(b), a, choose(a, b)))


def ldexp(x, exponent):
    return np.ldexp(x, exponent.astype(np.float64).clip(-9999, 9999).astype(int))


def popcount(values):
    octets = np.ascontiguousarray(values)[..., None].view(np.uint8)
    return np.unpackbits(octets, axis=-1).sum(axis=-1).astype(np.int32)


def random(seed, n):
    """Philox4x32-10, from Salmon, Moraes, Dror and Shaw's paper."""
    low, half = np.uint64(2**32 - 1), np.uint64(32)
    block = n >> np.uint64(2)
    words, key = (
        [block & low, block >> half, block & ~block, block & ~block],
        [seed & low, seed >> half],
    )
    for _ in range(10):
        first, second = np.uint64(0xD2511F53) * words[0], np.uint64(0xCD9E8D57) * words[2]
        words = [
            second >> half ^ words[1] ^ key[0],
            second & low,
            first >> half ^ words[3] ^ key[1],
            first & low,
        ]
        key = [key[0] + np.uint64(0x9E3779B9) & low, key[1] + np.uint64(0xBB67AE85) & low]
    word = np.choose((n & np.uint64(3)).astype(int), words)
    return ((word >> np.uint64(8)) / 2**24).astype(np.float32)


ARITHMETIC = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": _divide}
INTEGER = {"%": _remainder, "&": np.bitwise_and, "|": np.bitwise_or, "^": np.bitwise_xor}
COMPARISONS = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}

# Each function with its number of arguments.
KEEPING_TYPE = {
    "abs": (1, np.abs),
    "sign": (1, lambda x: np.where(x == 0, x, np.sign(x))),
    "min": (2, minimum),
    "max": (2, maximum),
    "clamp": (3, lambda x, low, high: minimum(maximum(x, low), high)),
}
REAL = {
    "ceil": (1, np.ceil),
    "copysign": (2, lambda x, sign: np.where(_is_negative(sign), -abs(x), abs(x))),
    "fabs": (1, np.abs),
    "fdim": (2, lambda a, b: np.where(a <= b, np.zeros_like(a), a - b)),
    "floor": (1, np.floor),
    "fma": (3, _exact_in_libm("fma")),
    "fmax": (2, _skipping_nan(maximum)),
    "fmin": (2, _skipping_nan(minimum)),
    "fmod": (2, np.fmod),
    "lerp": (3, lambda a, b, t: a + t * (b - a)),
    "logb": (1, _exact_in_libm("logb")),
    "nearbyint": (1, np.rint),
    "nextafter": (2, _exact_in_libm("nextafter")),
    "remainder": (2, _exact_in_libm("remainder")),
    "rint": (1, np.rint),
    "round": (1, _exact_in_libm("round")),
    "rsqrt": (1, lambda x: np.ones_like(x) / np.sqrt(x)),
    "sqrt": (1, np.sqrt),
    "trunc": (1, np.trunc),
}
ROUNDING = {"ceil", "floor", "nearbyint", "rint", "round", "trunc"}
PREDICATES = {
    "isfinite": (1, np.isfinite),
    "isinf": (1, np.isinf),
    "isnan": (1, np.isnan),
    "signbit": (1, _is_negative),
}


def _in_long_double(name):
    def compute(*arguments):
        return _from_libm(name + "l", ctypes.c_longdouble, *arguments).astype(arguments[0].dtype)

    return compute


# These need only be within ULPS of the true value, or within the least normal number of it.
ULPS = 10
_UNARY = """acos acosh asin asinh atan atanh cbrt cos cosh erf erfc exp exp10 exp2 expm1 lgamma log
            log10 log1p log2 sin sinh tan tanh tgamma""".split()
LIBRARY = {name: (1, _in_long_double(name)) for name in _UNARY}
LIBRARY |= {name: (2, _in_long_double(name)) for name in ("atan2", "hypot", "pow")}
LIBRARY["sigmoid"] = (1, lambda x: (1 / (1 + np.exp(-x.astype(np.longdouble)))).astype(x.dtype))
