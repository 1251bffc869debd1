"""The arrays and params of one random op, and the sizes that it is called with."""

import math
from functools import partial

import numpy as np
from expressions import Expr, constant
from places import FULL, Array, Case, Shape
from scalars import BOOL, F32, F64, I32, I64, TYPES, U8, U64, convert, random_values

WIDTHS = [0, 1, 2, 3, 4, 5, 7, 8, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 129, 255, 257, 513, 1025]


def _random_lengths(random):
    kind = random.choice(["short", "medium", "sparse", "long", "tiny"])
    if kind == "tiny":
        return [random.randrange(4) for _ in range(random.randrange(4))]
    if kind == "long":
        sizes = [0, 1, 63, 64, 65, 700, 2047, 2048, 2049, random.choice([4097, 9000, 20000])]
        return random.sample(sizes, 5)
    if kind == "sparse":
        return [random.randrange(150) * (random.random() < 0.02) for _ in range(1700)]
    longest, rows = (9, 900) if kind == "short" else (200, 50)
    return [random.randrange(random.random() < 0.5, longest) for _ in range(random.randrange(rows))]


def random_shape(random, is_jagged):
    if is_jagged:
        return Shape(np.array(_random_lengths(random), np.int64), None)
    if random.random() < 0.1:
        long, short = random.choice([4099, 9001, 17000]), random.randint(1, 2)
        return Shape.rectangle(*random.choice([(long, short), (short, long)]))
    cols = random.choice(WIDTHS)
    return Shape.rectangle(random.choice([n for n in WIDTHS if n * cols < 9000]), cols)


class Declarations:
    def __init__(self, random, suffix):
        self.random, self.suffix = random, suffix
        self.is_jagged = random.random() < 0.35
        self.names_float64 = random.random() < 0.3
        self.arrays, self.params, self.definitions = [], {}, {}
        self.constants = {}
        self.longest_side = math.inf
        self.types = [scalar for scalar in TYPES if scalar is not F64 or self.names_float64]
        # Few types in an op make it likelier that wide packs and in-place calls come up.
        self.types = random.sample([*self.types, F32, F32, U8, I32], random.choice([1, 2, 4, 8]))
        self.rows, self.cols = f"H{suffix}", f"{'len' if self.is_jagged else 'W'}{suffix}"
        self.fixed = None
        self.draw_shape = partial(random_shape, is_jagged=self.is_jagged)
        if random.random() < 0.12:
            lengths = [random.randrange(40) for _ in range(random.randint(2, 9))]
            self.fixed = Shape.rectangle(len(lengths), lengths[0] + 2)
            self.fixed = Shape(np.array(lengths), None) if self.is_jagged else self.fixed
            self.rows, self.cols = str(len(lengths)), str(self.fixed.cols or lengths)

    def add(self, channels, sizes, shape_in, layout=None, scope=None, has_border=False):
        random = self.random
        scalar = random.choice(self.types)
        number = (
            1 if scalar is BOOL else -1.5 if scalar.is_real else random.choice([0, scalar.highest])
        )
        border = (
            random.choice(["clamp", "wrap", "mirror", "reflect", number]) if has_border else None
        )
        name = f"{random.choice('abmxy')}{self.suffix}_{len(self.arrays)}"
        layout = layout or random.choice(["pitched", "dense"])
        self.arrays.append(Array(name, scalar, channels, *sizes, shape_in, scope, layout, border))
        return self.arrays[-1]

    def add_shaped(self, scope, channels, has_border=False):
        sizes = self.rows if scope.rows else "1", self.cols if scope.cols else "1"
        is_jagged = scope == FULL and (
            self.is_jagged or (self.fixed and self.random.random() < 0.3)
        )
        layout = "jagged" if is_jagged else None
        return self.add(channels, sizes, lambda c: c.shape.within(scope), layout, scope, has_border)

    def add_transposed(self, channels, has_border):
        def shape_in(case):
            return Shape.rectangle(case.shape.cols, case.shape.rows)

        return self.add(channels, (self.cols, self.rows), shape_in, has_border=has_border)

    def add_coarse(self, channels, down, across):
        def shape_in(case):
            return Shape.rectangle(-(-case.shape.rows // down), case.shape.cols // across)

        sizes = f"({self.rows} + {down - 1}) / {down}", f"{self.cols} / {across}"
        return self.add(channels, sizes, shape_in, has_border=True)

    def add_wider(self, channels, times):
        def shape_in(case):
            return Shape.rectangle(case.shape.rows + 1, times * case.shape.cols + 5)

        sizes = f"{self.rows} + 1", f"{times} * {self.cols} + 5"
        return self.add(channels, sizes, shape_in, has_border=True)

    def add_table(self, channels):
        jagged = self.random.random() < 0.3
        sizes = [f"{name}{self.suffix}" for name in (("R", "runs") if jagged else ("P", "Q"))]
        layout = "jagged" if jagged else None
        return self.add(channels, sizes, lambda case: case.tables[jagged], layout, has_border=True)

    def add_param(self, scalar=None, value=None):
        scalar = scalar or self.random.choice(self.types)
        if value is None:
            values = np.random.default_rng(self.random.getrandbits(32))
            value = random_values(values, F32 if scalar.promoted is F32 else scalar, 1)[0].item()
        name = f"p{self.suffix}_{len(self.params)}"
        self.params[name] = scalar.name, _c_constant(scalar, value)
        if scalar.is_real and scalar.size < 4:
            return Expr(name, scalar, lambda _: convert(np.array([[value]], np.float32), scalar))
        return constant(name, scalar, value)

    def add_table_param(self, scalar, values):
        name = f"p{self.suffix}_{len(self.params)}"
        c_type = (
            f"{scalar.name}_t" if not scalar.is_real else "double" if scalar is F64 else "float"
        )
        scalars = ", ".join(_c_constant(scalar, value.item()) for value in values.flat)
        sizes = "".join(f"[{size}]" for size in values.shape)
        self.params[name] = scalar.name + sizes, f"(const {c_type}[]){{{scalars}}}"
        return name

    def _shape(self, random):
        while True:
            shape = self.fixed or self.draw_shape(random)
            if self.fixed or shape.lengths.max(initial=shape.rows) <= self.longest_side:
                return shape

    def random_case(self, random, shape=None, tables=None):
        tables = tables or {
            False: Shape.rectangle(random.randrange(9), random.choice([0, 1, 2, 5, 33, 70])),
            True: Shape(
                np.array([random.randrange(5) for _ in range(random.randrange(7))], int), None
            ),
        }
        case = Case(shape or self._shape(random), tables)
        values = np.random.default_rng(random.getrandbits(32))
        for array in self.arrays:
            count = array.shape_in(case).starts[-1]
            case.values[array] = random_values(values, array.type, (count, array.channels))
        return case


def _c_constant(scalar, value):
    if not scalar.is_real:
        return (
            f"{int(value)}ULL"
            if scalar is U64
            else "INT64_MIN"
            if value == I64.lowest
            else str(int(value))
        )
    if math.isfinite(value):
        return value.hex()
    return "NAN" if math.isnan(value) else "INFINITY" if value > 0 else "-INFINITY"
