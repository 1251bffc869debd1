"""Shapes on both sides of each size at which the CPU takes another way through memory."""

from itertools import product

import numpy as np
import shapes
from numpy.testing import assert_array_equal
from support import Case

TYPES = np.uint8, np.int16, np.float32, np.float64
random = np.random.default_rng(9)


def whole_numbers(shape, dtype=np.float32):
    """Their sums are exact in any order."""
    return random.integers(0, 100, shape).astype(dtype)


def pitched(array):
    wider = np.full((*array.shape[:-1], array.shape[-1] + 3), 1000, array.dtype)
    wider[..., :-3] = array
    return wider[..., :-3]


class ShortRows(Case):
    def assert_fills(self, expected, store):
        """And writes nothing after it."""
        memory = np.full(expected.size + 64, 111, expected.dtype)
        store(memory[: expected.size].reshape(expected.shape))
        assert_array_equal(memory, np.append(expected, [111] * 64))

    def test_transposes(self):
        for dtype, rows, cols in product(TYPES, range(1, 18), (2, 4, 5, 16, 17, 33, 100, 1001)):
            x = whole_numbers((2, rows, cols), dtype)
            self.assert_fills(x.transpose(0, 2, 1), lambda y, x=x: shapes.flip(x=x, flipped=y))

    def test_a_value_for_each_row(self):
        for dtype, rows, cols in product(TYPES, (3, 16, 17, 700), range(1, 18)):
            x, each = whole_numbers((2, rows, cols), dtype), whole_numbers((1, rows, 1), dtype)
            self.assert_fills(
                np.minimum(x, each),
                lambda y, x=x, each=each: shapes.mask_rows(x=x, of_row=each, y=y),
            )


class NarrowColumns(Case):
    SHAPES = (
        *product((1, 3, 70), (65, 257, 3001), (1, 2, 3, 5, 24, 63, 65)),
        (2, 300007, 3),
        (1, 600, 1027),  # whose last band is narrow
    )

    def test_folds(self):
        for shape, layout in product(self.SHAPES, (np.asarray, pitched)):
            stack = layout(whole_numbers(shape))
            sums = stack.sum(1, np.float64, keepdims=True)
            assert_array_equal(shapes.sum_down(stack=stack), sums.astype(np.float32))
            made = shapes.fold_down(stack=stack)
            assert_array_equal(made.sums, (2 * sums / shape[1]).astype(np.float32))
            assert_array_equal(made.tops, stack.max(1, keepdims=True))
            assert_array_equal(shapes.find_down(stack=stack), stack.argmax(1, keepdims=True))

    def test_a_product_whose_neighbours_cancel_does_not_overflow(self):
        for shape in (1, 300, 64), (3, 1000, 20), (1, 5000, 4), (70, 10000, 2):
            stack = np.full(shape, 2, np.float32)
            stack[:, 0] = 0
            assert_array_equal(shapes.multiply_down(stack=stack), 0)
            stack[:, 0], stack[:, 1::2] = 2, 0.5
            assert_array_equal(shapes.multiply_down(stack=stack), 1)

    def test_scans(self):
        for shape in self.SHAPES:
            stack = whole_numbers(shape)
            expected = stack.cumsum(1, np.float64).astype(np.float32)
            assert_array_equal(shapes.scan_down(stack=stack), expected)


class LongLines(Case):
    def test_a_sum_across_planes_keeps_its_order(self):
        for planes, rows, cols in product((100, 200, 4200), (1, 9), (31, 127, 128, 130)):
            stack = random.standard_normal((planes, rows, cols), np.float32)
            for layout in np.asarray, pitched:
                assert_array_equal(shapes.sum_across(stack=layout(stack)), stack.cumsum(0)[-1])

    def test_picked_rows(self):
        for cols in 1, 7, 300, 600, 5000:
            table, ids = whole_numbers((20, cols)), random.integers(-1, 21, (50, 2), np.int32)
            bordered = np.pad(table, ((0, 2), (0, 1)))
            expected = bordered[ids[:, 0], :-1] - bordered[ids[:, 1], 1:]
            assert_array_equal(shapes.pick(table=table, ids=ids), expected)
