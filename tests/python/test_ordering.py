"""ordering.yaml beside NumPy."""

import itertools
import unittest
import warnings

import numpy as np
import ordering
from devices import call_on_cpu, call_on_gpu, torch
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose, assert_array_equal
from support import Case

B, H, W, K = 3, 21, 37, 4


def order_of(values, axis=-1):
    return np.argsort(values, axis, kind="stable")


def top_places(values, count):
    """Greatest first, and the earlier of equal ones. Short rows are filled with -1."""
    places = (len(values) - 1 - order_of(values[::-1])[::-1])[:count]
    return np.concatenate([places, np.full(count - len(places), -1)])


def windows_of(picture, radius, mode):
    padded = np.pad(picture, [(radius, radius)] * 2 + [(0, 0)] * (picture.ndim - 2), mode)
    return sliding_window_view(padded, (2 * radius + 1,) * 2, (0, 1))


class Ordering:
    def setUp(self):
        warnings.simplefilter("ignore", RuntimeWarning)  # of NumPy, for NaN and empty rows
        random = self.random = np.random.default_rng(5)
        self.x = random.standard_normal((H, W), np.float32).round(1)
        self.odd = self.x.copy()
        self.odd[::3, ::5] = random.choice([np.nan, np.inf, -np.inf, 0.0, -0.0], (7, 8))
        self.w = random.integers(-4, 9, (H, W), np.int16)
        self.y, self.each = np.zeros((H, W), np.float32), np.zeros(H, np.float32)
        self.place, self.rank = np.zeros((H, W), np.int64), np.zeros((H, W), np.int32)
        self.best, self.where = np.zeros((H, K), np.float32), np.zeros((H, K), np.int32)
        self.rgb = random.integers(256, size=(H, W, 3), dtype=np.uint8)
        self.offsets = np.cumsum([2, 0, 1, *random.integers(12, size=H - 3), 0])
        self.pt = random.random(self.offsets[-1]).round(1)
        self.rows = [slice(*ends) for ends in itertools.pairwise(self.offsets)]

    def run_op(self, name, **given):
        op = getattr(ordering, name)
        own = [key for key in op.__annotations__ if hasattr(self, key)]
        self.call(op, **{key: getattr(self, key) for key in own} | given)

    def test_rows_are_sorted_stably_with_nan_last(self):
        self.run_op("sort_rows", x=self.odd)
        order = order_of(self.odd)
        expected = np.take_along_axis(self.odd, order, 1)
        assert_array_equal(self.y.view(np.int32), expected.view(np.int32))
        assert_array_equal(self.place, order)
        assert_array_equal(self.rank, order_of(order))

    def test_columns(self):
        self.run_op("sort_columns")
        assert_array_equal(self.y, np.sort(self.x, 0))
        assert_array_equal(self.place, order_of(-self.x, 0))
        assert_array_equal(self.rank, order_of(order_of(self.w, 0), 0))

    def test_in_place_and_with_strides(self):
        for view in (np.s_[:], np.s_[::-2, 3:], np.s_[:, ::3]):
            x = self.x.copy()
            self.run_op("sort_in_place", x=x[view])
            expected = self.x.copy()
            expected[view] = np.sort(expected[view])
            assert_array_equal(x, expected)

    def test_an_order_carries_other_arrays_along_without_a_border(self):
        order, moved, first = order_of(self.x), np.zeros_like(self.w), np.sort(self.x)
        self.run_op("carry_along", moved=moved)
        assert_array_equal(moved, np.take_along_axis(self.w, order, 1))
        assert_array_equal(self.x, first)
        assert_array_equal(self.y, np.take_along_axis(first, order, 1))

    def test_keys_see_earlier_stores(self):
        squares = self.x * self.x
        self.run_op("after_a_store")
        assert_array_equal(self.y, squares)
        assert_array_equal(self.x, np.sort(squares) + 1)

    def test_top(self):
        for count in (1, K, W + 3):
            best, where = np.zeros((H, count), np.float32), np.zeros((H, count), np.int32)
            self.run_op("top", x=self.odd, best=best, where=where)
            assert_array_equal(where, [top_places(row, count) for row in self.odd])
            assert_array_equal(
                best, np.where(where < 0, -np.inf, np.take_along_axis(self.odd, where, 1))
            )

    def test_work_goes_on_at_the_new_shape(self):
        self.run_op("top_softmax")
        weights = np.exp(np.sort(self.x)[:, : -K - 1 : -1])
        assert_allclose(self.best, weights / weights.sum(1, keepdims=True), rtol=1e-5)

    def test_top_of_columns_and_of_all(self):
        down, few = np.zeros((K, W), np.float32), np.zeros(K, np.int64)
        self.run_op("other_tops", down=down, few=few)
        assert_array_equal(down, np.sort(self.x, 0)[: -K - 1 : -1])
        assert_array_equal(few, top_places(self.w.ravel(), K))

    def test_medians(self):
        for rows, cols in [(H, W), (H - 1, W - 1)]:
            x, w, rgb = (array[:rows, :cols] for array in (self.odd, self.w, self.rgb))
            each, across, colour = self.each[:rows], np.zeros(cols), np.zeros((rows, 3))
            self.run_op("medians", x=x, w=w, rgb=rgb, each=each, across=across, colour=colour)
            assert_array_equal(each, np.median(x, 1))
            assert_array_equal(across, np.median(w, 0))
            assert_array_equal(colour, np.median(rgb, 1))

    def test_quantiles(self):
        level, across = np.linspace(-0.2, 1.2, H, dtype=np.float32), np.zeros(W)
        self.run_op("quantiles", level=level, across=across, q=0.375)
        expected = [
            np.quantile(np.float64(row), float(q))
            for row, q in zip(self.x, level.clip(0, 1), strict=True)
        ]
        assert_array_equal(self.each, np.float32(expected))
        assert_array_equal(across, np.quantile(self.w, 0.375, 0))

    def test_in_a_function_in_a_choice(self):
        ordered = np.sort((self.x + 1) * 2)
        self.run_op("in_a_choice", flag=True)
        assert_array_equal(self.each, ordered[:, -1] - ordered[:, -2])
        self.run_op("in_a_choice", flag=False)
        assert_array_equal(self.each, -1)

    def test_in_the_condition_of_a_break(self):
        expected = self.x.copy()
        while np.median(abs(expected)) >= 0.01:
            expected /= 2
        self.run_op("until_small")
        assert_array_equal(self.x, expected)

    def test_planes(self):
        stack = self.random.standard_normal((B, H, W)).astype(np.float16)
        ordered, leading = np.zeros_like(stack), np.zeros((B, K), np.float16)
        middle, whole = np.zeros(B, np.float32), np.zeros(1)
        self.run_op(
            "planes", stack=stack, sorted=ordered, leading=leading, middle=middle, whole=whole
        )
        assert_array_equal(ordered, np.sort(stack, 1))
        assert_array_equal(leading, np.sort(stack.reshape(B, -1))[:, : -K - 1 : -1])
        assert_array_equal(middle, np.median(stack, (1, 2)))
        assert_allclose(whole, np.quantile(np.float64(stack), 0.25), rtol=1e-7)

    def test_jagged_rows(self):
        pt, whole = self.pt, np.zeros(1)
        jets, tag = np.zeros_like(pt), np.arange(len(pt), dtype=np.int32)
        jagged = {"pt": pt, "jets": jets, "tag": tag}
        self.run_op("jagged", whole=whole, **{k: (v, self.offsets) for k, v in jagged.items()})
        for i, row in enumerate(self.rows):
            places = top_places(pt[row], K)
            assert_array_equal(jets[row], np.sort(pt[row]))
            assert_array_equal(tag[row], row.start + order_of(-pt[row]))
            assert_array_equal(self.where[i], places)
            assert_array_equal(self.best[i], np.float32([*pt[row], -np.inf])[places])
            assert_array_equal(self.each[i], np.float32(np.median(pt[row])))
        assert_array_equal(whole, np.median(pt[self.offsets[0] :]))

    def test_jagged_planes(self):
        offsets = np.array([1, 6, 6, 14])
        frames = self.random.integers(256, size=(14, W), dtype=np.uint8)
        ordered, middle, typical = np.zeros_like(frames), np.zeros(B, np.float32), np.zeros((B, W))
        given = {"frames": (frames, offsets), "ordered": (ordered, offsets)}
        planes = [slice(*ends) for ends in itertools.pairwise(offsets)]
        self.run_op("jagged_rows_of_planes", middle=middle, **given)
        assert_array_equal(ordered[1:], np.sort(frames[1:]))
        assert_array_equal(middle, [np.median(frames[rows]) for rows in planes])
        self.run_op("jagged_columns", typical=typical, **given)
        for plane, rows in enumerate(planes):
            assert_array_equal(ordered[rows], np.sort(frames[rows], 0))
            assert_array_equal(typical[plane], np.median(frames[rows], 0))

    def kept_by(self, name, target, rows, dtype=np.int32, room=B * H * W, **given):
        """A list for each row of the target."""
        values, starts = self.place_on_device(np.zeros(room, dtype)), np.zeros(rows + 1, np.int64)
        kept = ordering.Offsets.reserve(rows, room, like=values)
        self.run_op(name, **{target: (values, kept)}, **given)
        kept.sync()
        kept.copy_to(starts)
        return [values[start:end].tolist() for start, end in itertools.pairwise(starts)]

    def test_in_a_filter(self):
        found = self.kept_by("leading_two", "hard", H, np.float64, pt=(self.pt, self.offsets))
        rows = [self.pt[row] for row in self.rows]
        self.assertEqual(found, [row[np.sort(order_of(-row)[:2])].tolist() for row in rows])

    def test_a_filter_into_one_row(self):
        self.assertEqual(
            self.kept_by("list_rectangle", "flat", 1), [np.flatnonzero(self.x > 0).tolist()]
        )
        rows = [np.flatnonzero(self.pt[row] > 0.3) + 100 * i for i, row in enumerate(self.rows)]
        for limit in (-1, 0, 7, 10**6):
            room = min(max(limit, 1), len(self.pt))
            found = self.kept_by(
                "list_jagged", "flat", 1, room=room, pt=(self.pt, self.offsets), limit=limit
            )
            self.assertEqual(found, [np.concatenate(rows)[: max(limit, 0)].tolist()])

    def test_a_filter_of_planes(self):
        for shape in [(B, H, W), (B, 70, 131), (B, 0, W), (1, 2, 3)]:
            stack = self.random.integers(-1, 2, shape).astype(np.float16)
            stack[1:2] = 0
            given = {"stack": stack, "room": stack.size + 1}
            found = self.kept_by("list_planes", "flat", 1, **given)
            self.assertEqual(found, [np.flatnonzero(stack > 0)[:500].tolist()])
            found = self.kept_by("list_each_plane", "found", len(stack), **given)
            self.assertEqual(found, [np.flatnonzero(plane > 0).tolist() for plane in stack])
            found = self.kept_by("first_of_each_plane", "found", len(stack), limit=60, **given)
            expected = [np.flatnonzero(plane > np.float64(plane).mean())[:60] for plane in stack]
            self.assertEqual(found, [places.tolist() for places in expected])

    def test_a_filter_keeps_the_first_of_each_row(self):
        found = self.kept_by(
            "first_of_each_row", "hard", H, np.float64, 2 * H, pt=(self.pt, self.offsets)
        )
        self.assertEqual(
            found, [self.pt[row][self.pt[row] > 0.3][:2].tolist() for row in self.rows]
        )

    def test_search(self):
        for edges in ([], [0], [-np.inf, -1, 0, 0, 0.5, 2, np.nan]):
            self.run_op("find", x=self.odd, edges=np.float32(edges))
            assert_array_equal(self.rank, np.searchsorted(np.float32(edges), self.odd, "right"))
        pt, y = np.sort(self.pt), np.sort(self.x)
        self.run_op("find_in_rows", pt=(pt, self.offsets), y=y)
        for i, row in enumerate(self.rows):
            assert_array_equal(self.place[i], np.searchsorted(pt[row], self.x[i], "right"))
            assert_array_equal(self.rank[i], np.searchsorted(y[i], self.x[i], "right"))

    def test_loops_with_several_counters(self):
        self.run_op("windows")
        assert_allclose(self.y, windows_of(self.x, 1, "edge").mean((2, 3)), atol=1e-6)
        assert_array_equal(self.place, sum(u * v for u in range(4) for v in range(u + 1)) + 2)
        assert_allclose(self.each, np.mean([1, 1, 2, 1, 2, 3]))

    def test_the_counter_at_the_winner(self):
        self.run_op("winners", x=self.odd)
        padded = np.pad(self.odd, [(0, 0), (2, 3)], "edge")
        assert_array_equal(self.rank, sliding_window_view(padded, 5, 1)[:, :W].argmin(2) - 2)
        for j in range(W):
            expected = 1 + padded[:, j + 3 : j + 3 + j % 4].argmax(1) if j % 4 else 0
            assert_array_equal(self.place[:, j], expected)

    def test_median_filters(self):
        clean, x = np.zeros_like(self.rgb), self.x.copy()
        x[2, 3], x[15, 30], x[16, 28], x[10, 20] = np.nan, np.inf, -np.inf, 3e38
        self.run_op("median_3", clean=clean)
        assert_array_equal(clean, np.median(windows_of(self.rgb, 1, "reflect"), (3, 4)))
        self.run_op("median_5", x=x)
        assert_array_equal(self.y, np.median(windows_of(x, 2, "edge"), (2, 3)))
        self.run_op("median_9", x=x, clean=clean)
        assert_array_equal(clean, np.median(windows_of(self.rgb, 4, "reflect"), (3, 4)))
        assert_array_equal(self.y, np.median(windows_of(x, 4, "edge"), (2, 3)))

    def test_local_arrays(self):
        self.run_op("third_least")
        assert_array_equal(self.each, np.sort(self.x)[:, 2])
        self.run_op("vote")
        asked = (np.arange(W) - 1).clip(0, 4)
        votes = sum(0.5 * k * ((self.w + k).clip(0, 4) == asked) for k in range(4))
        assert_array_equal(self.y, votes + 100 * (asked == 0))


class OrderingOnCpu(Ordering, Case):
    call = staticmethod(call_on_cpu)
    place_on_device = staticmethod(np.asarray)


@unittest.skipUnless(torch, "needs PyTorch with a GPU")
class OrderingOnGpu(Ordering, Case):
    call = staticmethod(call_on_gpu)
    place_on_device = staticmethod(lambda array: torch.tensor(array, device="cuda"))

    def test_top_of_enough_rows_that_a_block_selects_from_long_pieces(self):
        x = torch.randn(300, 128256, device="cuda").round(decimals=2)
        x[1], x[2] = torch.arange(128256), 7
        best = torch.zeros(300, 50, device="cuda")
        where = torch.zeros(300, 50, device="cuda", dtype=torch.int32)
        ordering.top(x=x, best=best, where=where)
        expected = x.sort(dim=1, descending=True, stable=True)
        self.assertTrue(torch.equal(best, expected.values[:, :50]))
        self.assertTrue(torch.equal(where.long(), expected.indices[:, :50]))
