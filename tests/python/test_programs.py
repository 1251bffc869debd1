"""The specs that need loops, functions or an order, beside plain NumPy in float64."""

import itertools
import math
import unittest

import black_scholes
import deriche
import filters
import mandelbrot
import numpy as np
import tridiagonal
import triples
from devices import call_on_cpu, call_on_gpu, torch
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose, assert_array_equal
from support import Case


def windows(picture, side):
    return sliding_window_view(picture, (side, side), axis=(0, 1))


def correlated(picture, kernel):
    return (windows(picture, len(kernel)) * kernel).sum((-2, -1))


class Programs:
    def setUp(self):
        self.random = np.random.default_rng(5)
        self.grey = self.random.random((70, 301), np.float32)

    def test_mandelbrot(self):
        steps = np.zeros((48, 64), np.int32)
        self.call(mandelbrot.draw, steps=steps, corner=(-2, -1.125), spacing=3 / 64, limit=40)

        def count(c):
            orbit = itertools.accumulate(
                range(39), lambda z, _: z * z + c if abs(z) < 2 else z, initial=0
            )
            return sum(abs(z) < 2 for z in orbit)

        expected = [
            [count(complex(-2 + 3 * j / 64, -1.125 + 3 * i / 64)) for j in range(64)]
            for i in range(48)
        ]
        self.assertLess((steps != expected).mean(), 0.003)  # float32 may escape a step apart
        self.assertEqual((steps[24, 42], steps[0, 0]), (40, 1))

    def test_bilateral(self):
        result = np.zeros_like(self.grey)
        self.call(filters.bilateral, grey=self.grey, result=result, sigma_space=2, sigma_range=0.2)
        near = windows(np.pad(self.grey.astype(float), 3, "edge"), 7)
        distances = (np.mgrid[-3:4, -3:4] ** 2).sum(0)
        weights = np.exp(-distances / 8 - (near - self.grey[..., None, None]) ** 2 / 0.08)
        assert_allclose(result, (weights * near).sum((2, 3)) / weights.sum((2, 3)), 1e-5)

    def test_harris(self):
        result = np.zeros_like(self.grey)
        self.call(filters.harris, grey=self.grey, result=result)
        sobel, wide = (
            np.outer([1, 2, 1], [-1, 0, 1]) / 8,
            np.pad(self.grey.astype(float), 2, "edge"),
        )
        slopes = np.stack([correlated(wide, sobel), correlated(wide, sobel.T)], -1)
        moments = correlated(slopes[..., None] * slopes[..., None, :], np.ones((3, 3)))
        expected = np.linalg.det(moments) - 0.04 * np.trace(moments, axis1=2, axis2=3) ** 2
        assert_allclose(result, expected, 1e-4, 1e-7)

    def test_unsharp_mask(self):
        photo = self.random.integers(0, 256, (45, 270, 3), np.uint8)
        sharp = np.zeros_like(photo)
        self.call(filters.unsharp, photo=photo, sharp=sharp, amount=0.5)
        taps = [math.comb(6, k) / 64 for k in range(7)]
        blur = correlated(np.pad(photo, [(3, 3), (3, 3), (0, 0)], "reflect"), np.outer(taps, taps))
        assert_array_equal(sharp, np.rint(1.5 * photo - 0.5 * blur).clip(0, 255))

    def test_deriche_convolves_with_its_impulse_response(self):
        alpha = 0.5
        e = math.exp(-alpha)
        k = (1 - e) ** 2 / (1 + 2 * alpha * e - e * e)
        weights = {
            "a": [k, k * e * (alpha - 1), k * e * (alpha + 1), -k * e * e],
            "b": [2 * e, -e * e],
        }

        def smoothing(size):
            distance = alpha * abs(np.subtract.outer(range(size), range(size)))
            return k * (distance + 1) * np.exp(-distance)

        causal, rest, across, y = np.zeros((4, *self.grey.shape), np.float32)
        self.call(deriche.rightward, x=self.grey, causal=causal, **weights)
        self.call(deriche.leftward, x=self.grey, causal=causal, rest=rest, y=across, **weights)
        self.call(deriche.downward, x=across, causal=causal, **weights)
        self.call(deriche.upward, x=across, causal=causal, rest=rest, y=y, **weights)
        assert_allclose(y, smoothing(70) @ self.grey @ smoothing(301), 1e-5)

    def test_tridiagonal(self):
        below, middle, above, given = self.random.random((4, 75, 300))
        middle += 2
        x, factor = given.copy(), np.zeros_like(given)
        self.call(
            tridiagonal.eliminate, below=below, middle=middle, above=above, factor=factor, x=x
        )
        self.call(tridiagonal.substitute, factor=factor, x=x)
        for j in range(300):
            matrix = np.diag(below[1:, j], -1) + np.diag(middle[:, j]) + np.diag(above[:-1, j], 1)
            assert_allclose(x[:, j], np.linalg.solve(matrix, given[:, j]), 1e-9, 1e-13)

    def test_black_scholes_is_the_discounted_mean_payoff(self):
        spot, strike, years = 1 + self.random.random((3, 50), np.float32)
        years[::7] = 0
        call, put = np.zeros((2, 50), np.float32)
        options = {"spot": spot, "strike": strike, "years": years, "call": call, "put": put}
        self.call(black_scholes.price, **options, rate=0.02, volatility=0.3)
        z = np.linspace(-9, 9, 20001)[:, None]
        weights = np.exp(-z * z / 2) / np.exp(-z * z / 2).sum() * np.exp(-0.02 * years)
        gain = spot * np.exp((0.02 - 0.045) * years + 0.3 * np.sqrt(years) * z) - strike
        assert_allclose(call, (weights * gain.clip(0)).sum(0), atol=1e-5)
        assert_allclose(put, (weights * (-gain).clip(0)).sum(0), atol=1e-5)

    def test_best_triple(self):
        offsets = np.cumsum([0, *self.random.integers(0, 12, 90)])
        x = self.random.integers(0, 1000, offsets[-1]).astype(np.float32)
        chosen, miss = np.zeros((90, 3), np.int32), np.zeros(90, np.float32)
        self.call(triples.find, x=(x, offsets), chosen=chosen, miss=miss, aim=1200)
        for i, row in enumerate(np.split(x, offsets[1:-1])):
            tried = [
                (abs(row[list(at)].sum() - 1200), at)
                for at in itertools.combinations(range(len(row)), 3)
            ]
            self.assertEqual(
                (miss[i], tuple(chosen[i])), min(tried, default=(math.inf, (-1, -1, -1)))
            )


class ProgramsOnCpu(Programs, Case):
    call = staticmethod(call_on_cpu)


@unittest.skipUnless(torch, "needs PyTorch and a GPU")
class ProgramsOnGpu(Programs, Case):
    call = staticmethod(call_on_gpu)
