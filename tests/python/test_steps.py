"""Repeats on grids that are too large for a CPU's caches have the bits of NumPy's single steps."""

import os
import unittest

os.environ["OMP_NUM_THREADS"] = "3"  # so that the bands are uneven, and large enough on any machine

import numpy as np
import steps
from devices import call_on_cpu, call_on_gpu, torch
from numpy.testing import assert_array_equal
from support import Case

SHAPES = (701, 523), (9000, 41), (50, 9000)


def shifted(grid, down, right, mode="edge"):
    padded = np.pad(grid, 3, mode)
    return padded[3 + down :, 3 + right :][: len(grid), : grid.shape[1]]


def step(u, rate):
    around = shifted(u, -1, 0) + shifted(u, 1, 0) + shifted(u, 0, -1) + shifted(u, 0, 1)
    return u + np.float32(rate) * (around - 4 * u)


class Steps:
    def grids(self):
        return [np.random.default_rng(5).random(shape, np.float32) for shape in SHAPES]

    def test_calls_with_changing_values(self):
        for u in self.grids():
            expected = u.copy()
            self.call(steps.cool, u=u, steps=71)
            for t in range(71):
                expected = step(expected, 0.25 / (1 + t % 2))
            assert_array_equal(u, expected)

    def test_wrapping_border(self):
        for ring in self.grids():
            expected = ring.copy()
            self.call(steps.drift, ring=ring, steps=20)
            for _ in range(20):
                expected = (shifted(expected, -3, 1, "wrap") + shifted(expected, 2, -2, "wrap")) / 2
            assert_array_equal(ring, expected)

    def test_two_fields_with_a_source(self):
        for speed in self.grids():
            e, h = speed[::-1].copy(), np.zeros_like(speed)
            found = {"e": e.copy(), "h": h.copy()}
            self.call(steps.waves, speed=speed, steps=30, **found)
            for t in range(30):
                h += (shifted(e, 1, 0, "constant") - e) / 2
                e += speed * (h - shifted(h, -1, 0, "constant"))
                e[len(e) // 2, 7] += t
            assert_array_equal(found["e"], e)
            assert_array_equal(found["h"], h)

    def test_red_black(self):
        for u in self.grids():
            expected, is_red = u.copy(), np.indices(u.shape).sum(0) % 2 == 0
            self.call(steps.red_black, u=u, steps=9)
            for _ in range(9):
                for chosen, way in (is_red, 1), (~is_red, -1):
                    mean = (shifted(expected, -way, 0) + shifted(expected, 0, way)) / 2
                    expected = np.where(chosen, mean, expected)
            assert_array_equal(u, expected)

    def test_far_reads_and_reductions_wait_for_earlier_steps(self):
        for u in self.grids():
            expected, total = u.copy(), np.zeros((1, 1), np.float32)
            self.call(steps.flip, u=u, e=np.zeros_like(u), total=total, steps=3)
            for _ in range(3):
                expected = step(expected, 0.25)
                expected = (expected + expected[::-1]) / 2
            assert_array_equal(u, expected)
            self.assertEqual(total, expected.max())

    def test_planes(self):
        halves = np.random.default_rng(6).random((5, 400, 333)).astype(np.float16)
        expected = halves.copy()
        self.call(steps.mix, halves=halves, steps=11)
        for _ in range(11):
            wide = expected.astype(np.float32)
            both = np.roll(wide, (-1, -1), (0, 1)) + np.roll(wide, (1, -1), (1, 2))
            expected = (both / 2).astype(np.float16)
        assert_array_equal(halves, expected)


class StepsOnCpu(Steps, Case):
    call = staticmethod(call_on_cpu)


@unittest.skipUnless(torch, "needs PyTorch and a GPU")
class StepsOnGpu(Steps, Case):
    call = staticmethod(call_on_gpu)
