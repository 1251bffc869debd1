"""words.yaml beside NumPy."""

import unittest

import numpy as np
import words
from devices import call_on_cpu, call_on_gpu, torch
from numpy.testing import assert_allclose, assert_array_equal
from support import Case

H, W = 23, 37


def keys_weight(distance):
    d, a = abs(distance), -0.75
    return np.where(d <= 1, (a + 2) * d**3 - (a + 3) * d**2 + 1, a * (d**3 - 5 * d**2 + 8 * d - 4))


def interpolated(picture, y, x, offsets, weight):
    total = 0
    for row in (np.floor(y) + offset for offset in offsets):
        for col in (np.floor(x) + offset for offset in offsets):
            pixel = picture[row.clip(0, H - 1).astype(int), col.clip(0, W - 1).astype(int)]
            total += weight(y - row) * weight(x - col) * pixel
    return total


class Words:
    def setUp(self):
        random = self.random = np.random.default_rng(3)
        self.rgb, self.edged = random.integers(256, size=(2, H, W, 3), dtype=np.uint8)
        self.grey, self.result = random.random((2, H, W), np.float32)
        self.ids = random.integers(9, size=(H, W), dtype=np.uint8)
        self.out = np.zeros((H, W, 3), np.int32)

    def test_channels_by_index(self):
        for pick, channel in [(1, 1), (-4, 0), (9, 2)]:
            self.call(words.channels, rgb=self.rgb, out=self.out, pick=pick)
            rgb = self.rgb.astype(int)
            expected = rgb[..., ::-1] * [1, 10, 100] + rgb[..., [channel]] + [1, 2, 1]
            assert_array_equal(self.out, expected)

    def test_a_border_for_each_channel(self):
        self.call(words.borders, rgb=self.rgb, edged=self.edged, out=self.out)
        first, second = np.zeros((2, H, W, 3), int)
        first[...], second[...], second[-1] = [10, 20, 30], 5, [1, 10, 100]
        first[1:, :-1], second[:-1, 1:] = self.rgb[:-1, 1:], self.edged[1:, :-1]
        assert_array_equal(self.out, first + 1000 * second)

    def test_reads_between_elements(self):
        y, x = self.random.uniform(-3, 40, (2, H, W)).astype(np.float32)
        for op, offsets, weight in [
            (words.linear, [0, 1], lambda distance: 1 - abs(distance)),
            (words.cubic, [-1, 0, 1, 2], keys_weight),
        ]:
            self.call(op, grey=self.grey, y=y, x=x, result=self.result)
            expected = interpolated(self.grey, y.astype(float), x.astype(float), offsets, weight)
            assert_allclose(self.result, expected, atol=1e-5)

    def test_cross(self):
        self.call(words.product, rgb=self.rgb, edged=self.edged, out=self.out)
        assert_array_equal(self.out, np.cross(self.rgb.astype(int), self.edged.astype(int)))

    def draws(self, count):
        values = np.zeros(count, np.float32)
        words.draw_by_number(hits=(values, np.array([0, count])), seed=7)
        return values

    def test_random_counts_the_elements_of_each_statement(self):
        volume, offsets = np.zeros((3, H, W), np.float32), np.array([2, 5, 5, 11])
        hits, tokens = np.zeros(11, np.float32), np.zeros((11, 4), np.float32)
        arrays = {"result": self.result, "volume": volume}
        self.call(words.draw, **arrays, hits=(hits, offsets), tokens=(tokens, offsets), seed=7)
        for array in (self.result, volume, hits[2:], tokens[2:]):
            assert_array_equal(array.ravel(), self.draws(array.size))
        self.call(words.draw_for_later, result=self.result, seed=7)
        assert_array_equal(self.result.ravel(), 4 * self.draws(H * W))

    def test_a_histogram_is_cleared_counted_and_read(self):
        hist = np.full(256, 99, np.int32)
        self.call(words.count_afresh, hist=hist, ids=self.ids)
        expected = np.bincount(self.ids.ravel(), minlength=256)
        assert_array_equal(hist, [expected[1] + expected[2], *expected[1:]])

    def test_a_let_keeps_its_value_and_its_range(self):
        hist, before = np.arange(256, dtype=np.int32) * 100, self.ids.copy()
        self.call(words.look_up_later, hist=hist, ids=self.ids, result=self.result)
        assert_array_equal(self.ids, before[:, ::-1])
        assert_array_equal(self.result, before * 101.0)

    def test_a_target_is_read_from_another_shape(self):
        inner = np.zeros((H - 2, W - 2), np.float32)
        self.call(words.crop, grey=self.grey, result=self.result, inner=inner)
        assert_array_equal(inner, 2 * self.grey[:-2, :-2] + 2 * self.grey[2:, 2:])

    def test_a_counter_stays_inside_its_size(self):
        self.call(words.by_rows, x=self.grey, result=self.result)
        assert_array_equal(self.result, self.grey * np.arange(H, dtype=np.float32)[:, None])

    def test_seams(self):
        cost, best = np.zeros((H, W), np.float32), np.zeros(H, np.int32)
        self.call(words.seams, x=self.grey, cost=cost, best=best)
        expected = self.grey.copy()
        for row in range(1, H):
            above = np.pad(expected[row - 1], 1, constant_values=np.inf)
            expected[row] += np.min([above[:-2], above[1:-1], above[2:]], 0)
        assert_array_equal(cost, expected)
        assert_array_equal(best, expected.argmin(1))

    def test_small_steps_add_up_in_a_narrow_real(self):
        slow = np.zeros((1000, 3), np.float16)
        self.call(words.creep, slow=slow)
        assert_allclose(slow[-1], 1.1, atol=1e-3)

    def test_a_recurrence_through_planes(self):
        volume = self.random.random((5, H, W), np.float32)
        expected = np.concatenate([volume, np.zeros((2, H, W), np.float32)])
        for plane in reversed(range(5)):
            below = np.roll(expected[plane + 1, [*range(1, H), H - 1]], 1, 1)
            expected[plane] += below + expected[plane + 2].max()
        self.call(words.sink, volume=volume)
        assert_array_equal(volume, expected[:5])

    def test_a_recurrence_reads_old_values_ahead(self):
        series = np.float32([[1, 2, 3, 4], [0, 10, 0, 10]])
        self.call(words.both_sides, series=series)
        assert_array_equal(series, [[2, 5, 9, 9], [10, 10, 20, 20]])


class WordsOnCpu(Words, Case):
    call = staticmethod(call_on_cpu)


@unittest.skipUnless(torch, "needs PyTorch and a GPU")
class WordsOnGpu(Words, Case):
    call = staticmethod(call_on_gpu)
