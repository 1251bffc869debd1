"""Gives a random 2D op planes, by its declarations alone. Each must then get the 2D result."""

import re

import numpy as np
from places import Shape

STACKED, JAGGED_PLANES = "stacked", "jagged planes"


class Stacking:
    def __init__(self, random, op):
        self.op, declared = op, op.declarations
        is_rectangular = all(array.layout != "jagged" for array in declared.arrays)
        has_own_rows = not declared.fixed and all(
            array.scope or declared.rows not in array.rows + array.cols for array in declared.arrays
        )
        kinds = [kind for kind in op.stackings if kind != JAGGED_PLANES or has_own_rows]
        self.kind = random.choice(kinds) if is_rectangular else None
        self.stacked = [
            array
            for array in [*declared.arrays, *op.temporaries] * bool(self.kind)
            if array.scope or op.writes(array) or random.random() < 0.5
        ]

    def is_jagged(self, array):
        return self.kind == JAGGED_PLANES and array.rows == self.op.declarations.rows

    def keys(self, array):
        """What the array's declaration gains."""
        planes = {"planes": f"Z{self.op.declarations.suffix}"} if array in self.stacked else {}
        return planes | ({"layout": "jagged"} if self.is_jagged(array) else {})

    def text(self, line):
        return re.sub(r"\ball_", "plane_", line) if self.kind else line

    def random_cases(self, random):
        """One for each plane."""
        cases = [first := self.op.random_case(random)]
        is_small = first.shape.starts[-1] < 300
        for _ in range(random.choice([0, 1, 2, 2 + 9 * is_small]) if self.kind else 0):
            shape = first.shape
            if self.kind == JAGGED_PLANES:
                rows = random.choice([0, 1, random.randint(0, shape.rows)])
                shape = Shape(np.full(rows, shape.cols, np.int64), shape.cols)
            cases.append(case := self.op.random_case(random, shape, first.tables))
            case.values |= {a: v for a, v in first.values.items() if a not in self.stacked}
        return random.sample(cases, len(cases))
