"""Several types, targets that a call makes, and folded dimensions, beside NumPy."""

import made
import numpy as np
from devices import library
from numpy.testing import assert_array_equal
from support import Case


class Made(Case):
    def setUp(self):
        self.x = np.arange(24, dtype=np.float32).reshape(6, 4) % 7
        self.label = np.array([0, 3, 3, 1, 0, 3])

    def test_the_arrays_types_choose(self):
        for dtype in (np.float32, np.uint8, np.float16):
            x = self.x.astype(dtype)
            y = made.shift(x=x, offset=2.5)
            self.assertEqual(y.dtype, dtype)
            assert_array_equal(y, x + dtype(2.5))
            assert_array_equal(made.weigh(x=x, taps=(2, 1.5)), 2 * x + dtype(1.5))
            for index in (np.int32, np.int64):
                picked = made.pick(x=x, label=self.label.astype(index))
                assert_array_equal(picked, x[range(6), self.label][:, None])

    def test_other_types_are_refused_by_name(self):
        with self.assertRaisesRegex(made.Error, "'x' has type int8 .* float32 or uint8 or float16"):
            made.shift(x=self.x.astype(np.int8), offset=1)
        with self.assertRaisesRegex(made.Error, "'y' has type uint8 but is declared float32"):
            made.shift(x=self.x, y=self.x.astype(np.uint8), offset=1)

    def test_a_conversion_takes_its_type_from_an_array_that_is_only_measured(self):
        sums = np.float32([1.5, 300])
        made.rounded(x=np.zeros((0, 0), np.uint8), sums=sums)
        assert_array_equal(sums, [1, 255])

    def test_a_call_of_ops_has_its_callers_types(self):
        sums = np.ones(6, np.float32)
        assert_array_equal(
            made.twice(x=self.x.astype(np.uint8), sums=sums, offset=1), 2 * self.x + 2
        )
        assert_array_equal(sums, 2)

    def test_what_was_made_is_returned(self):
        sums, totals = results = made.both(x=self.x)
        self.assertEqual(results._fields, ("sums", "totals"))
        assert_array_equal(sums, self.x.sum(1, keepdims=True), strict=True)
        assert_array_equal(totals, self.x.sum(0, keepdims=True), strict=True)
        self.assertEqual(made.both(x=self.x, sums=sums).shape, (1, 4))
        self.assertIsNone(made.both(x=self.x, sums=sums, totals=totals))
        assert_array_equal(made.halve(x=self.x[:5]), self.x[:5:2])

    def test_what_is_not_stored_is_zero(self):
        assert_array_equal(made.positive(x=self.x), np.where(self.x > 2, self.x, 0))
        assert_array_equal(made.count(label=self.label), [[2, 1, 0, 3]])

    def test_some_targets_must_be_passed(self):
        with self.assertRaisesRegex(TypeError, "'y'"):
            made.accumulate(x=self.x)
        with self.assertRaisesRegex(TypeError, "the sizes of 'other' do not follow"):
            made.unrelated()

    def test_leading_dimensions_fold(self):
        x = self.x.reshape(2, 3, 4)
        sums, totals = made.both(x=x)
        assert_array_equal(sums, x.sum(2, keepdims=True), strict=True)
        assert_array_equal(totals, self.x.sum(0, keepdims=True), strict=True)
        assert_array_equal(made.shift(x=x[..., ::2], offset=1), x[..., ::2] + 1, strict=True)
        picked = made.pick(x=x, label=self.label.reshape(2, 3))
        assert_array_equal(picked, self.x[range(6), self.label].reshape(2, 3, 1), strict=True)
        with self.assertRaisesRegex(made.Error, "cannot be taken as one"):
            made.shift(x=x[:, :2], offset=1)

    def test_an_op_cannot_reach_across_the_batch(self):
        for op in (made.differences, made.running, made.halve):
            with self.assertRaisesRegex(made.Error, "across the batch; declare 'planes'"):
                op(x=self.x.reshape(2, 3, 4))

    def test_jagged_targets_come_back_as_pairs(self):
        text = np.frombuffer(b"abcad", np.uint8), np.array([0, 3, 3, 5])
        (upper, offsets), lengths = made.shout(text=text)[::-1]
        self.assertEqual((bytes(upper), offsets.tolist()), (b"ABCAD", [0, 3, 3, 5]))
        assert_array_equal(lengths, [[3], [0], [2]])
        places, offsets = made.letters(text=text)
        self.assertEqual((places.tolist(), offsets.tolist()), ([2, 1], [0, 1, 1, 2]))

    def test_arrows_strings_are_bytes(self):
        arrow = library("pyarrow")
        for kind in (arrow.string(), arrow.large_string(), arrow.binary()):
            places, offsets = made.letters(text=arrow.array(["zz", "abc", "", "ad"], kind)[1:])
            self.assertEqual((places.tolist(), offsets.tolist()), ([2, 1], [0, 1, 1, 2]))

    def test_the_docstring_says_what_happens_to_each_array(self):
        self.assertIn("counts (added to): int32, 1 x 4", made.count.__doc__)
        self.assertIn("y (read and written): T, N x D", made.accumulate.__doc__)
