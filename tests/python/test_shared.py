"""Values that groups or planes share, and indices that split an axis, against NumPy."""

import unittest

import numpy as np
import shared
from devices import call_on_cpu, call_on_gpu, library, torch
from numpy.testing import assert_array_equal
from support import Case

SHAPES = (1, 1), (40, 5), (300, 16), (19, 2500)


def read(array, *indices):
    """With a border of 0."""
    inside = True
    for index, size in zip(indices, array.shape, strict=True):
        inside = inside & (index >= 0) & (index < size)
    return np.where(inside, array[tuple(np.where(inside, index, 0) for index in indices)], 0)


def quotient(dividend, divisor):
    """As the language's, of a dividend that is not negative."""
    return np.sign(divisor) * (dividend // max(abs(divisor), 1))


class Shared:
    def values(self, *shape):
        return np.random.default_rng(3).integers(-99, 99, shape).astype(np.float32)

    def result(self, op, target, like, **arguments):
        found = np.zeros_like(like)
        self.call(op, **{target: found}, **arguments)
        return found

    def test_a_region_that_params_bound_is_summed_once(self):
        """Once for each element would take minutes."""
        x, corner = self.values(1500, 1500) % 2, np.zeros((1, 1), np.float32)
        for last in 1199, 0, -1:
            found = self.result(shared.by_region, "y", x, x=x, corner=corner, G=last)
            self.assertEqual(corner.item(), x[: last + 1, : last + 1].sum())
            assert_array_equal(found, x - corner)

    def test_windows_within_reductions(self):
        for rows in 100, 5000:
            x, (i, j) = self.values(rows, 8), np.indices((rows, 8))
            found = self.result(shared.slopes, "of_col", x[:1], x=x)
            assert_array_equal(found[0], (read(x, i, j + 1) - read(x, i, j - 1)).sum(0))

    def test_means_over_some_of_the_planes(self):
        stack = self.values(9, 20, 33)
        for last in 5, 2:
            found = self.result(shared.by_some_planes, "shares", stack, stack=stack, G=last)
            assert_array_equal(found, stack - stack[:8].mean(0) + stack[2 : last + 1].mean(0))

    def test_groups_of_any_size(self):
        for shape in SHAPES:
            x, (i, j) = self.values(*shape), np.indices(shape)
            for size in 5, 1, 64, 3000, 0, -7, -(2**31):
                first = quotient(j, size) * size
                expected = x - np.max([read(x, i, first + k) for k in range(5)], 0)
                assert_array_equal(self.result(shared.by_group, "y", x, x=x, G=size), expected)

    def test_groups_of_rows(self):
        for shape in SHAPES:
            x, (i, j) = self.values(*shape), np.indices(shape)
            expected = x + sum(read(x, i // 8 * 8 + k, j) for k in range(8))
            assert_array_equal(self.result(shared.by_shift, "y", x, x=x), expected)

    def test_planes_share_a_loop(self):
        for shape in SHAPES:
            stack = self.values(7, *shape)
            found = self.result(shared.by_planes, "shares", stack, stack=stack)
            assert_array_equal(found, stack - stack.max(0))

    def test_split_axes(self):
        for planes, rows, cols, size in (3, 12, 50, 4), (40, 70, 33, 35), (2, 9, 300, 1):
            stack = self.values(planes, rows, cols)
            expected = stack.reshape(planes, -1, size, cols).transpose(3, 1, 0, 2)
            expected = expected.reshape(cols, rows // size, -1).copy()
            found = self.result(shared.split, "turned", expected, stack=stack, G=size)
            assert_array_equal(found, expected)

    def test_windows_across_the_planes_border(self):
        for shape in SHAPES:
            stack = self.values(4, *shape)
            plane, i, j = np.indices(stack.shape)
            taps = [read(stack, plane + p, i + u, j) for p in (-1, 0, 1) for u in (-2, 0, 2)]
            found = self.result(shared.pool, "shares", stack, stack=stack)
            assert_array_equal(found, np.max(taps, 0))

    def test_rows_are_added_where_their_index_is_inside(self):
        for (rows, cols), count in zip(
            [*SHAPES, (9, 5), (2000, 70)], (3, 7, 50, 4, 40_000, 9000), strict=True
        ):
            x = self.values(rows, cols)
            ids = np.random.default_rng(4).integers(-2, 9, rows, np.int32)
            sums, small = (
                np.ones((count, cols + 3), np.float32)[::-1, 3:],
                np.ones((count, cols), np.float16),
            )
            self.call(shared.add_rows, x=x, ids=ids, sums=sums, small=small)
            for found, places, terms in (sums, ids, x), (small, ids + 1, -x / 4):
                expected, inside = np.ones(found.shape), (places >= 0) & (places < count)
                np.add.at(expected, places[inside], terms[inside])
                assert_array_equal(found, expected.astype(found.dtype))

    def test_short_rows(self):
        for cols in range(1, 19):
            x = self.values(700, cols) // 30
            x[::9, cols // 2] = np.nan
            found = self.result(shared.winner, "best", np.zeros((700, 1), np.int32), x=x)
            assert_array_equal(found[:, 0], x.argmax(1))


class SharedOnCpu(Shared, Case):
    call = staticmethod(call_on_cpu)

    def test_a_repeated_row_has_a_border_only_above_the_first(self):
        found = shared.sums_above(x=np.broadcast_to(np.float32([1, 2, 3, 4]), (10000, 4)))
        assert_array_equal(found[:, 0], [0] + [10] * 9999)

    def test_short_rows_of_float8(self):
        x = self.values(5000, 30) % 8
        found = shared.sums_of_eights(eights=x.astype(library("ml_dtypes").float8_e4m3fn))
        assert_array_equal(found[:, 0], x.sum(1))


@unittest.skipUnless(torch, "needs PyTorch and a GPU")
class SharedOnGpu(Shared, Case):
    call = staticmethod(call_on_gpu)
