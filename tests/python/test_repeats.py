"""A call with a signature that the op has seen is repeated in C, and must act as the first."""

import numpy as np
import repeats
from devices import library
from numpy.testing import assert_array_equal
from support import Case

TWICE = range(2)


class Repeats(Case):
    def test_each_call_has_its_own_addresses_and_params(self):
        for k in range(4):
            x = np.full((3, 5), k, np.float32)[:, ::2]
            y = repeats.scale(
                x=x, gain=k / 2, shift=-k, flips=k > 2, lanes=2**64 - 1 if k == 1 else k
            )
            assert_array_equal(y, (k * k / 2 - k + (3 if k == 1 else k % 4)) * (-1 if k > 2 else 1))

    def test_bad_values_are_refused_after_good_ones(self):
        x, y = np.ones((2, 3, 5), np.float32)
        good = {"x": x, "y": y, "gain": 1, "shift": 0, "flips": False, "lanes": 0}
        for _ in TWICE:
            repeats.scale(**good)
        for bad in {"gain": 1e39}, {"gain": 10**400}, {"shift": 128}, {"lanes": -1}, {"flips": 2}:
            self.assertRaises(OverflowError, repeats.scale, **good | bad)
        self.assertRaises(TypeError, repeats.scale, **good | {"shift": 0.5})
        with self.assertRaisesRegex(repeats.Error, "overlap"):
            both = np.ones(20, np.float32)
            repeats.scale(**good | {"x": both[:15].reshape(3, 5), "y": both[5:].reshape(3, 5)})
        y.flags.writeable = False
        self.assertRaisesRegex(repeats.Error, "read-only", repeats.scale, **good)

    def test_made_targets_are_new_and_start_as_zeros(self):
        ml_dtypes = library("ml_dtypes")
        made = [repeats.count(x=np.float32([[1, 3, 3]])) for _ in range(3)]
        for counts, narrow in made:
            assert_array_equal(counts, [[0, 1, 0, 2]])
            assert_array_equal(narrow, np.array([[1, 3, 3]], ml_dtypes.bfloat16))
        for _ in TWICE:
            again = repeats.count(x=np.float32([[1, 3, 3]]), narrow=made[0].narrow.copy())
            assert_array_equal(again, [[0, 1, 0, 2]])

    def test_other_offsets_are_not_taken_for_freed_ones(self):
        values = np.ones(4, np.float32)
        for cut in range(5):
            rows = repeats.Offsets(np.array([0, cut, 4]))
            for pair in [(values, rows)] * 2 + [(values, np.array([0, cut, 4]))]:
                assert_array_equal(repeats.sums(values=pair), [[cut], [4 - cut]])
            del rows, pair

    def test_made_targets_follow_rows_that_change(self):
        values, rows = np.ones(6, np.float32), repeats.Offsets.reserve(4, 6)
        for lengths in [[1, 2, 0, 3], [5, 1], [2, 2, 2]] * 2:
            rows.update_lengths(np.array(lengths))
            assert_array_equal(repeats.sums(values=(values, rows))[:, 0], lengths)


class RepeatsWithPyTorch(Case):
    def setUp(self):
        self.torch = library("torch")
        self.params = {"gain": 2.0, "shift": 0, "flips": False, "lanes": 0}

    def test_gradients_are_never_dropped(self):
        x = self.torch.ones(2, 3, requires_grad=True)
        for _ in TWICE:
            with self.torch.no_grad():
                self.assertEqual(repeats.scale(x=x, **self.params).sum(), 12)
        self.assertRaisesRegex(repeats.Error, "gradients", repeats.scale, x=x, **self.params)

    def test_versions_rise_and_negated_views_are_refused(self):
        x, y = self.torch.ones(2, 3), self.torch.ones(2, 3)
        for version in range(1, 4):
            repeats.scale(x=x, y=y, **self.params)
            self.assertEqual((x._version, y._version), (0, version))
        self.assertRaisesRegex(
            repeats.Error, "negated", repeats.scale, x=x._neg_view(), y=y, **self.params
        )

    def test_a_trace_records_a_call_that_was_repeated(self):
        def double(x):
            return repeats.scale(x=x, **self.params)

        for _ in TWICE:
            double(self.torch.ones(2, 3))
        traced = library("torch.fx.experimental.proxy_tensor").make_fx(double)(
            self.torch.ones(2, 3)
        )
        self.assertEqual(traced(self.torch.full((2, 3), 5.0)).sum(), 60)
