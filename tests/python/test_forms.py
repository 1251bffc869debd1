"""The ops of forms.yaml. Each expected value is worked out here from the manual's rules."""

import importlib.util
import math
import unittest

import forms
import numpy as np
from devices import call_on_cpu, call_on_gpu, torch
from numpy.testing import assert_allclose, assert_array_equal
from support import Case

SHAPE = 37, 45
ROW, COLUMN = np.indices(SHAPE)


class Forms:
    def setUp(self):
        self.random = np.random.default_rng(3)
        self.x = self.random.integers(1, 5, SHAPE).astype(np.float32)
        self.y, self.total = np.zeros_like(self.x), np.zeros(SHAPE[0], np.float32)
        self.n = self.random.integers(-2, 9, SHAPE)

    def test_a_reduction_sees_every_element_wherever_its_call_stands(self):
        self.call(forms.reductions_in_calls, x=self.x, y=self.y)
        share = self.x / self.x.sum(1, keepdims=True)
        assert_allclose(
            self.y, share * (COLUMN > 0) + 3 * share + np.where(self.x < 2, -1, share), 1e-5
        )

    def test_a_var_changes_between_reductions(self):
        self.x[::2] = self.x[::2].clip(0, 2)
        self.call(forms.var_between_reductions, x=self.x, total=self.total)
        doubled = {1: 0, 2: 4 / 3, 3: 4 / 3, 4: 1}  # 0, 1/3, 2/3 and 1, until they reach 1
        expected = [sum(doubled[v] for v in row) if row.max() == 4 else len(row) for row in self.x]
        assert_allclose(self.total, expected, 1e-5)

    def test_no_loop_runs_in_an_arm_that_is_not_taken(self):
        m, n = np.zeros_like(self.n), self.n
        self.call(forms.arms_not_taken, n=n, m=m)
        halvings = np.log2(n.clip(1)).astype(int)
        assert_array_equal(m, np.where(n > 0, 101 * halvings + 10 * (halvings > 1), 9))

    def test_an_array_argument_is_bare_only_where_the_body_says(self):
        self.x[5] = 0
        self.call(forms.search, x=self.x, total=self.total)
        assert_array_equal(self.total, np.where((self.x > 3).any(1), (self.x > 3).argmax(1), -1))

    def test_parameters_locals_and_functions_hide_other_names(self):
        self.call(forms.hiding, x=self.x, y=self.y, n=self.n)  # which takes no `gain`
        nested = (COLUMN % 3 + 1) ** 2
        assert_allclose(self.y, 3 * self.x + self.n + 100 + nested + math.pi + math.sqrt(2), 1e-6)

    def test_reads_that_are_plainly_inside_need_no_border(self):
        x, inner = self.x, np.zeros((35, 43), np.float32)
        self.call(forms.unbordered, x=x, inner=inner)
        assert_array_equal(inner, x[2:, 2:] - (x[:-2] + x[1:-1] + x[2:] - x[:1:-1])[:, :-2])

    def test_columns_in_a_recurrence_and_under_an_if(self):
        tally, self.total[::3] = np.full((37, 3), 5, np.int32), 1
        self.call(forms.columns, tally=tally, total=self.total)
        counted = 8 + np.arange(37)
        assert_array_equal(tally.T, [counted, [5] * 37, 5 + counted * self.total])

    def test_channels_and_params_with_dimensions(self):
        rgb, lut = (self.random.integers(0, 200, size, np.uint8) for size in [(*SHAPE, 3), 256])
        rgba, looked_up = np.zeros((*SHAPE, 4), np.uint8), lut[rgb]
        mix = [[1, 2, 3], [4, 5, 6], [7, 8, 90]]
        self.call(forms.channels, rgb=rgb, rgba=rgba, lut=lut, mix=mix, shift=(10, 20, -30))
        r, g, b = looked_up.transpose(2, 0, 1)
        entry = COLUMN.clip(0, 2)
        assert_array_equal(rgba, np.dstack([r, b + 10 * (entry + 1), g + entry + 1, r * 0 + 255]))
        assert_array_equal(
            rgb, np.dstack([entry * 0, entry * 0 + 32, np.choose(entry, [13, 25, 255])])
        )

    def test_a_counter_does_not_overflow(self):
        low, high = -(2**63), 2**63 - 1
        for first, last in [
            (0, 7),
            (3, 3),
            (4, 3),
            (low, low),
            (low, low + 4),
            (high - 4, high),
            (high, low),
        ]:
            self.call(forms.counting, n=self.n, first=first, last=last)
            trips = len(range(first, last, 3)) + 100 * len(range(last, first - 1, -1))
            assert_array_equal(self.n, trips, f"from {first} to {last}")

    def test_limits_of_types_tables_and_windows(self):
        self.call(forms.limits, x=self.x, y=self.y, first=-1)
        wide = np.pad(self.x, [(0, 0), (1, 1)])
        assert_array_equal(self.y, -448 + 3 + wide[:, :-2] + self.x + wide[:, 2:])

    def test_random_is_philox(self):
        self.call(forms.draws, y=self.y, first=0, last=0)
        known = [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]  # Random123's answer for zeros
        assert_array_equal(self.y[0, :4], [(word >> 8) / 2**24 for word in known])
        later = np.zeros_like(self.y)
        self.call(forms.draws, y=later, first=0, last=-3)
        assert_array_equal(later.ravel()[3:], self.y.ravel()[:-3])

    @unittest.skipUnless(importlib.util.find_spec("ml_dtypes"), "needs ml_dtypes")
    def test_float8_rounds_as_ml_dtypes_does(self):
        types = importlib.import_module("ml_dtypes")
        x = np.arange(2**16, dtype=np.uint16).view(np.float16).astype(np.float32).reshape(256, 256)
        small, wide, y = (
            np.zeros(x.shape, t) for t in (types.float8_e4m3fn, types.float8_e5m2, "f")
        )
        self.call(forms.narrowing, x=x, small=small, wide=wide, y=y)
        with np.errstate(invalid="ignore"):
            for found, greatest in [(small, 448), (wide, 57344)]:
                stays = np.isinf(x) & (found is wide)
                expected = np.where(stays, x, x.clip(-greatest, greatest)).astype(found.dtype)
                assert_array_equal(found.astype("f"), expected.astype("f"))
            assert_array_equal(y, small.astype("f") + wide.view(np.uint8))


class FormsOnCpu(Forms, Case):
    call = staticmethod(call_on_cpu)

    def test_a_param_with_dimensions_is_checked(self):
        arrays = {"rgb": (2, 2, 3), "rgba": (2, 2, 4), "lut": 256}
        arrays = {name: np.zeros(shape, np.uint8) for name, shape in arrays.items()}
        forms.channels(**arrays, mix=np.eye(3), shift=np.arange(3))
        with self.assertRaisesRegex(forms.Error, r"'mix' needs the shape \(3, 3\)"):
            forms.channels(**arrays, mix=np.eye(2), shift=(0, 0, 0))
        with self.assertRaisesRegex(OverflowError, "does not fit the type of 'shift'"):
            forms.channels(**arrays, mix=np.eye(3), shift=(0, 0, 2**31))
        status = forms._library.forms_channels(bytes(16 * 128), None, None, None)
        self.assertEqual(forms._library.c2d_status_name(status), b"C2D_ERROR_ARGUMENT")
        self.assertEqual(
            forms._library.c2d_last_error(), b"forms_channels: the param 'mix' is NULL"
        )


@unittest.skipUnless(torch, "needs PyTorch and a GPU")
class FormsOnGpu(Forms, Case):
    call = staticmethod(call_on_gpu)
