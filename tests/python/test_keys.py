"""Sorts and selections of each kind of key, beside NumPy's stable order."""

import unittest

import keys
import numpy as np
from devices import call_on_cpu, call_on_gpu, torch
from numpy.testing import assert_array_equal
from support import Case

TYPES = np.int8, np.uint16, np.float16, np.uint32, np.float64, np.int64, np.uint64


def rows_of(dtype, length):
    """Any bits; a few values; and clusters that differ only in their lowest bits."""
    random, bits = np.random.default_rng(length), np.dtype(f"u{np.dtype(dtype).itemsize}")
    scattered = random.integers(0, np.iinfo(bits).max, length, bits, endpoint=True)
    top = bits.type(1 << (8 * bits.itemsize - 1))
    few = random.choice(np.array([0, top, 1, top + 1, top - 1, ~bits.type(0)], bits), length)
    close = random.choice(scattered[:3], length) ^ random.integers(0, 100, length, bits)
    rows = np.stack([scattered, few, close, np.full(length, top), np.sort(scattered)]).view(dtype)
    return np.where(np.isnan(rows), dtype(np.nan), rows) if rows.dtype.kind == "f" else rows


def assert_same_bits(found, expected):
    assert_array_equal(found.view(np.uint8), np.ascontiguousarray(expected).view(np.uint8))


class Keys:
    def test_sorts(self):
        for dtype in TYPES:
            for length in 1, 9, 130, 5000:
                x = rows_of(dtype, length)
                order = np.argsort(x, kind="stable")
                y, place = np.zeros_like(x), np.zeros(x.shape, np.int32)
                self.call(keys.sort, x=x, y=y)
                assert_same_bits(y, np.take_along_axis(x, order, 1))
                y[:] = 0
                self.call(keys.order, x=x, y=y, place=place)
                assert_array_equal(place, order)
                assert_same_bits(y, np.take_along_axis(x, order, 1))

    def test_selections(self):
        for dtype in TYPES:
            for length, count in (32, 8), (130, 1), (5000, 70), (100_001, 20):
                x = rows_of(dtype, length)
                order = length - 1 - np.argsort(x[:, ::-1], kind="stable")[:, : -count - 1 : -1]
                best, where = np.zeros(order.shape, dtype), np.zeros(order.shape, np.int32)
                self.call(keys.top, x=x, best=best, where=where)
                assert_array_equal(where, order)
                assert_same_bits(best, np.take_along_axis(x, order, 1))


class KeysOnCpu(Keys, Case):
    call = staticmethod(call_on_cpu)


@unittest.skipUnless(torch, "needs PyTorch and a GPU")
class KeysOnGpu(Keys, Case):
    call = staticmethod(call_on_gpu)
