"""Planes, jagged planes and strides, against NumPy."""

import itertools
import unittest

import numpy as np
import planes
from devices import torch
from numpy.lib.stride_tricks import as_strided
from numpy.testing import assert_allclose, assert_array_equal
from support import Case

SHAPES = [
    (1, 1, 1),
    (5, 3, 4),
    (70, 7, 7),
    (43, 5, 16),
    (3, 33, 65),
    (2, 300, 270),
    (2, 3, 40000),
    (66000, 2, 1),
]
TAPS = [1, 2, 3, 4, 5, 4, 3, 2, 1]


def dense(shape):
    return np.zeros(shape, np.int32)


def in_a_larger_tensor(shape):
    return dense([size + 3 for size in shape])[tuple(slice(1, 1 + size) for size in shape)]


def bottom_up(shape):
    return dense(shape)[(slice(None, None, -1),) * (len(shape) - 1)]


def fortran_order(shape):
    return dense(shape[::-1]).T


def every_second_column_backwards(shape):
    return dense([*shape[:-1], 2 * shape[-1]])[..., ::-2]


LAYOUTS = [dense, in_a_larger_tensor, bottom_up, fortran_order, every_second_column_backwards]


def bordered(array, modes, reach=4):
    """Gives the array at offsets from [plane][i][j]. The outermost mode pads last."""
    for axis in reversed(range(3)):
        widths = [(reach * (axis == other),) * 2 for other in range(3)]
        mode = modes[axis]
        how = {"mode": mode} if isinstance(mode, str) else {"constant_values": mode}
        array = np.pad(array, widths, **how)

    def shifted(*offsets):
        return array[
            tuple(
                slice(reach + k, n - reach + k) for k, n in zip(offsets, array.shape, strict=True)
            )
        ]

    return shifted


def recurrence(terms, axis, order, border, extra=0):
    """The remainders are of positive numbers, where NumPy's agree with C's."""
    terms = np.moveaxis(terms + extra, axis, 0)
    results, last = np.empty_like(terms), border
    for k in range(len(terms))[::order]:
        results[k] = last = (terms[k] + 3 * last) % 11
    return np.moveaxis(results, 0, axis)


class Planes:
    def setUp(self):
        self.random = np.random.default_rng(16)

    def filled(self, layout, *shape):
        array = layout(shape)
        array[...] = self.random.integers(0, 10, shape)
        return array

    def cases(self, most=10**9):
        for k, shape in enumerate(shape for shape in SHAPES if np.prod(shape) <= most):
            for layout in LAYOUTS if np.prod(shape) < 10**4 else [dense, LAYOUTS[1 + k % 4]]:
                yield shape, lambda *sizes, layout=layout: self.filled(layout, *sizes)

    def check(self, op, inputs, **expected):
        outputs = {name: inputs.get(name) for name in expected}
        self.call(op, **inputs)
        for name, values in expected.items():
            found = outputs[name][0] if isinstance(outputs[name], tuple) else outputs[name]
            assert_allclose(found, np.broadcast_to(values, found.shape), 1e-12, err_msg=name)

    def test_broadcasts_and_indices(self):
        for (p, h, w), new in self.cases():
            a, flat = new(p, h, w), new(h, w)
            self.check(planes.add, {"a": a, "flat": flat, "b": new(p, h, w)}, b=a + a * flat)
            each, by_row, by_col = new(p, 1, 1), new(p, h, 1), new(p, 1, w)
            plane, i, j = np.indices((p, h, w))
            given = {"each": each[:, 0, 0], "by_row": by_row[..., 0], "by_col": by_col[:, 0]}
            expected = a * each + by_row - by_col + 100 * plane + 10 * i + j + p
            self.check(planes.broadcast, {"a": a, "b": new(p, h, w), **given}, b=expected)
            self.check(planes.transpose, {"a": a, "turned": new(p, w, h)}, turned=a.swapaxes(1, 2))
            self.check(planes.through, {"a": a, "flat": flat}, flat=a.sum(0))

    def test_borders_by_dimension(self):
        for shape, new in self.cases(200000):
            source, b = new(*shape), new(*shape)
            at = bordered(source, ["wrap", "edge", 7])
            expected = at(-1, 0, 0) + 2 * at(1, 0, 0) + 3 * at(0, -1, 1) + source
            self.check(planes.stencil, {"edged": source, "b": b}, b=expected)
            at = bordered(source, [1, 2, 3])
            self.check(planes.outermost, {"numbers": source, "b": b}, b=at(1, -1, 1))
            at = bordered(source, ["reflect", 5, "wrap"])
            expected = sum(at(*offsets) for offsets in itertools.product([-1, 0, 1], repeat=3))
            self.check(planes.cube, {"turning": source, "b": b}, b=expected)
            offsets = itertools.product(range(-4, 5), repeat=2)
            expected = sum(TAPS[u + 4] * at(0, u, v) for u, v in offsets)
            self.check(planes.window, {"turning": source, "b": b}, b=expected)

    def test_functions_that_neighbours_share(self):
        for shape, new in self.cases(200000):
            edged, plane = new(*shape), np.indices(shape)[0]
            at = bordered(edged, ["wrap", "edge", 7])
            expected = sum(
                at(0, u, v) * at(0, u - 1, v) % 7 + at(0, u, v + 1) // 3 + plane * at(1, u, v) % 5
                for u, v in itertools.product(range(-3, 4), repeat=2)
            )
            self.check(planes.pipeline, {"edged": edged, "b": new(*shape)}, b=expected)

    def test_planes_by_index(self):
        for (p, h, w), new in self.cases(200000):
            plane, i, j = np.indices((p, h, w))
            a, b, order = new(p, h, w), new(p, h, w), np.array([5, 6, 7])
            for count in 0, 4:
                others = new(count, h, w)
                chosen = others[np.clip(plane - 1, 0, 3), i, j] if count else 0
                arguments = {"others": others, "b": b, "shift": -1, "order": (5, 6, 7)}
                self.check(planes.choose, arguments, b=chosen + order[np.minimum(plane, 2)])
            numbers, wanted = new(p, h, w), a % 5 - 1
            expected = np.where((wanted >= 0) & (wanted < p), numbers[wanted % p, i, j], 1)
            self.check(planes.gather, {"a": a, "numbers": numbers, "b": b}, b=expected)
            flat, expected = new(h, w), b.copy()
            expected[:3] = (flat + plane)[:3]
            self.check(planes.unpack, {"flat": flat, "b": b}, b=expected)

    def test_loops_across_planes(self):
        for (p, h, w), new in self.cases(200000):
            a, numbers, edged, each = new(p, h, w), new(p, h, w), new(p, h, w), new(p, 1, 1)
            deepest = np.where(a.max(0) > 0, 100 * a.argmax(0) + a.max(0), -100)
            self.check(planes.deepest, {"a": a, "flat": new(h, w)}, flat=deepest)
            frames = self.random.integers(0, 256, (p, h, w + 1, 3), np.uint8)[:, :, 1:]
            given = {"frames": frames, "each": each, "picture": dense((h, w, 3))}
            stacked = (each[..., None] * frames[..., ::-1]).sum(0) + frames[..., 1:2].max(0)
            self.check(planes.stack_up, given, picture=stacked)
            for count, reach in (0, 1), (4, 4):
                others, expected = new(count, h, w), 0
                for t in range(-reach, reach + 1):
                    chosen = others[np.clip(np.arange(p) + t, 0, 3)] if count else 0
                    before = bordered(numbers, [1, 2, 3])(-t, 0, 0)
                    expected += 100 * chosen + before + t * np.roll(edged, -t, 0)
                given = {"others": others, "numbers": numbers, "edged": edged, "shift": reach}
                self.check(planes.in_time, given | {"b": new(p, h, w)}, b=expected)

    def test_reductions_and_scans(self):
        for (p, h, w), new in self.cases():
            a, flat, b = new(p, h, w), new(h, w), new(p, h, w)
            both = {"a": a, "b": b}
            for op, name, axis, other in [
                (planes.rows, "by_row", 2, np.max),
                (planes.cols, "by_col", 1, np.min),
            ]:
                sums = a.sum(axis, keepdims=True)
                expected = {name: sums, "b": a - other(a, axis, keepdims=True)}
                self.check(op, both | {name: new(*sums.shape)}, **expected)
            each = a.reshape(p, -1).argmax(1) + (a * flat).sum((1, 2))
            given = both | {"flat": flat, "each": new(p, 1, 1)[:, 0, 0]}
            self.check(planes.planes, given, each=each, b=a - a.max((1, 2), keepdims=True))
            total, mean = np.zeros((1, 1), np.int64), np.zeros((1, 1))
            winner = (a + np.indices(a.shape)[0]).argmax()
            given = {"a": a, "total": total}
            self.check(planes.everything, given | {"mean": mean}, total=winner, mean=a.mean())
            self.check(planes.joined_total, given, total=a.argmin() + a.max(2).sum())
            self.check(planes.scans, both, b=a.cumsum(2).cumsum(1))

    def test_planes_enough_to_take_fewer_threads_each(self):
        for p, h, w in (17000, 16, 16), (2100, 48, 40):
            a, flat, turned = (self.filled(dense, *s) for s in [(p, h, w), (h, w), (p, w, h)])
            given = {"a": a, "each": dense((p,))}
            expected = (a * turned.swapaxes(1, 2)).sum((1, 2))
            self.check(planes.turned_planes, given | {"turned": turned}, each=expected)
            expected = a.reshape(p, -1).argmax(1) + (a * flat).sum((1, 2))
            self.check(planes.planes, given | {"flat": flat, "b": dense(a.shape)}, each=expected)

    def test_recurrences(self):
        for shape, new in self.cases(200000):
            given = {"a": new(*shape), "line": new(*shape)}
            self.check(planes.right, given, line=recurrence(given["a"], 2, 1, 9))
            self.check(planes.up, given, line=recurrence(given["a"], 1, -1, 4))

    def test_indexed_stores(self):
        for (p, h, w), new in self.cases():
            a, counts, shared = new(p, h, w), new(p, 1, 8), new(1, 8)
            hits = (a[..., None] == np.arange(8)).sum((1, 2))
            expected = {"counts": counts + hits[:, None], "shared": shared + np.arange(p) @ hits}
            expected["shared"] = expected["shared"].astype(np.int32)
            self.check(planes.count, {"a": a, "counts": counts, "shared": shared}, **expected)
            wanted, j = a % 4 - 1, np.indices(a.shape)[2]
            lands, expected = (wanted >= 0) & (wanted < p) & (j < 8), counts.copy()
            np.maximum.at(expected, (wanted[lands], 0, j[lands]), a[lands])
            self.check(planes.spread, {"a": a, "counts": counts}, counts=expected)

    def jagged_cases(self):
        for lengths, cols in [
            ([0], 3),
            ([3, 0, 0, 5, 1], 1),
            (self.random.integers(0, 9, 300), 8),
            (self.random.integers(0, 200, 20), 130),
            ([2, 9000, 0, 7], 5),
            ([2, 1], 40000),
        ]:
            offsets = np.concatenate([[4], 4 + np.cumsum(lengths)])
            for layout in dense, in_a_larger_tensor:
                yield offsets, cols, lambda *sizes, layout=layout: self.filled(layout, *sizes)

    def check_sequences(self, op, offsets, inputs, formula):
        """`formula` takes a plane's number and its arrays, and gives that plane's results."""
        jagged = {"x", "y", "near", "walk", "by_item", "weights"}
        expected = {name: array.copy() for name, array in inputs.items()}
        for plane, (start, end) in enumerate(itertools.pairwise(offsets)):
            own = {name: slice(start, end) if name in jagged else plane for name in inputs}
            results = formula(plane, **{name: inputs[name][own[name]] for name in inputs})
            for name, values in results.items():
                expected[name][own[name]] = values
        pairs = {name: (inputs[name], offsets) for name in jagged & set(inputs)}
        self.check(op, inputs | pairs, **expected)

    def test_jagged_planes(self):
        def place(plane, x, y, pooled, by_item, weights):
            i, j = np.indices(x.shape)
            return {
                "y": x + pooled + by_item + 100 * plane + 10 * i + j + len(x) + weights[:, None]
            }

        def pool(plane, x, pooled, average):
            if not len(x):
                return {"pooled": -1, "average": np.nan}
            return {"pooled": x.sum(0) + x.argmax(0), "average": x.mean(0)}

        def items(plane, x, y, by_item):
            sums = x.sum(1) + np.arange(len(x))
            return {"by_item": sums[:, None], "y": x - x.max(1, keepdims=True)}

        def sequences(plane, x, y, single):
            return {"single": x.sum() + len(x), "y": x - x.max(0, initial=0)}

        for offsets, cols, new in self.jagged_cases():
            count, total = len(offsets) - 1, offsets[-1] + 2
            x, y, by_item, weights = new(total, cols), new(total, cols), new(total, 1), dense(total)
            pooled, both = new(count, cols), {"x": x, "y": y}
            weights[:] = np.arange(total)
            for op, inputs, formula in [
                (planes.twice, both, lambda _, x, y: {"y": 2 * x}),
                (
                    planes.place,
                    both | {"pooled": pooled, "by_item": by_item, "weights": weights},
                    place,
                ),
                (planes.pool, {"x": x, "pooled": pooled, "average": np.zeros((count, cols))}, pool),
                (planes.items, both | {"by_item": by_item}, items),
                (planes.sequences, both | {"single": dense(count)}, sequences),
                (planes.running, both, lambda _, x, y: {"y": x.cumsum(0) + x.cumsum(1)}),
                (
                    planes.down,
                    {"x": x, "walk": y},
                    lambda _, x, walk: {"walk": recurrence(x, 0, 1, 0)},
                ),
                (
                    planes.across,
                    {"x": x, "walk": y},
                    lambda _, x, walk: {"walk": recurrence(x, 1, -1, 0, np.indices(x.shape)[0])},
                ),
                (
                    planes.first_column,
                    {"near": x, "weights": weights},
                    lambda _, near, weights: {"weights": near[:, 0] * len(near)},
                ),
            ]:
                self.check_sequences(op, offsets, inputs, formula)

    def test_across_jagged_planes(self):
        for offsets, cols, new in self.jagged_cases():
            x, y = new(offsets[-1], cols), new(offsets[-1], cols)
            parts, used = np.split(x, offsets)[1:-1], x[offsets[0] :]

            def neighbours(plane, near, y, parts=parts, cols=cols):
                def read(source, first):
                    shifted = np.full((len(near) + len(source) + 1, cols), 6)
                    shifted[1 : 1 + len(source)] = np.pad(
                        source[:, 1:], [(0, 0), (0, 1)], constant_values=8
                    )
                    return shifted[1 + first :][: len(near)]

                return {"y": read(near, -1) + 2 * read(parts[min(plane + 1, len(parts) - 1)], 0)}

            self.check_sequences(planes.neighbours, offsets, {"near": x, "y": y}, neighbours)
            raised = np.concatenate([part + np.indices(part.shape)[0] for part in parts])
            given = {
                "x": (x, offsets),
                "total": np.zeros((1, 1), np.int64),
                "mean": np.zeros((1, 1)),
            }
            total, mean = (raised.argmax(), used.mean()) if used.size else (-1, np.nan)
            self.check(planes.all_items, given, total=total, mean=mean)
            shared, pooled = new(1, 8), new(len(parts), cols)
            self.check(
                planes.count_items,
                {"x": (x, offsets), "shared": shared, "pooled": pooled},
                shared=shared + np.bincount(used.ravel(), minlength=10)[:8],
                pooled=pooled + [part.sum(0) for part in parts],
            )

    def test_inputs_may_repeat_their_elements(self):
        row, b = self.filled(dense, 50), dense((4, 6, 9))
        for strides in (0, 0, 0), (0, 0, 4), (0, 4, 0), (8, 4, 4):
            a = as_strided(row, b.shape, strides)
            self.check(planes.add, {"a": a, "flat": a[0], "b": b}, b=a + a * a[0])
            self.check(planes.scans, {"a": a, "b": b}, b=a.cumsum(2).cumsum(1))

    def test_channels_of_one_picture_do_not_overlap(self):
        picture, flat = self.filled(dense, 2, 5, 7, 3), self.filled(dense, 5, 7)
        expected = picture.copy()
        expected[..., 2] = picture[..., 0] * (1 + flat)
        self.call(planes.add, a=picture[..., 0], flat=flat, b=picture[..., 2])
        assert_array_equal(picture, expected)

    def test_an_output_may_not_overlap(self):
        memory, flat = dense(400), dense((5, 7))
        a = memory[:70].reshape(2, 5, 7)
        for b, message in [
            (as_strided(memory[100:], a.shape, (0, 28, 4)), "'b' overlaps itself: its planes"),
            (as_strided(memory[100:], a.shape, (140, 8, 4)), "'b' overlaps itself: its rows"),
            (a[::-1], "'b' overlaps 'a'"),
            (memory[69:139].reshape(a.shape), "'b' overlaps 'a'"),
        ]:
            with self.assertRaisesRegex(planes.Error, message):
                self.call(planes.add, a=a, flat=flat, b=b)
        with self.assertRaisesRegex(planes.Error, r"'b' is 3 planes of 5 x 7 but 'a' .* \(P\)"):
            self.call(planes.add, a=a, flat=flat, b=dense((3, 5, 7)))


class PlanesOnCpu(Planes, Case):
    def call(self, op, **arguments):
        op(**arguments)


class OnGpu:
    """A NumPy array's layout, in a copy of its memory that is on the GPU."""

    def __init__(self, array, copies):
        base = array
        while getattr(base, "base", None) is not None:
            base = base.base
        if id(base) not in copies:
            copies[id(base)] = base, torch.tensor(base, device="cuda")
        address = copies[id(base)][1].data_ptr() + array.ctypes.data - base.ctypes.data
        interface = {"data": (address if array.size else 0, False), "strides": array.strides}
        self.__cuda_array_interface__ = array.__array_interface__ | interface


@unittest.skipUnless(torch, "needs PyTorch and a GPU")
class PlanesOnGpu(Planes, Case):
    def call(self, op, **arguments):
        def moved(value):
            if isinstance(value, tuple):
                return tuple(map(moved, value))
            return OnGpu(value, copies) if isinstance(value, np.ndarray) else value

        copies = {}
        op(**{name: moved(value) for name, value in arguments.items()})
        for base, tensor in copies.values():
            base[...] = tensor.cpu().numpy()
