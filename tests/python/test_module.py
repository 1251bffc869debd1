"""The module from --python, with each array library. NumPy's own arithmetic is the reference."""

import ast
import builtins
import copy
import importlib.util
import pickle
import re
import unittest
from pathlib import Path

import callers
import jagged_rows
import numpy as np
import two_words
from devices import library_with_gpu, torch
from support import SOURCE, Case, write


def needs_package(name):
    return unittest.skipUnless(importlib.util.find_spec(name), f"needs {name}")


cupy = library_with_gpu("cupy")


class Calls:
    """Tests for any library. `place` moves a NumPy array to it, and `fetch` moves one back."""

    def setUp(self):
        self.values = np.random.default_rng(1).random((7, 33), np.float32)
        self.gain = np.arange(33, dtype=np.float32)

    def scale(self, a, out, gain=None):
        callers.scale(
            a=a, out=out, gain=self.place(self.gain) if gain is None else gain, lambda_=0.5
        )

    def test_slices_are_used_in_place(self):
        a, out = self.place(self.values), self.place(np.full((12, 40), 9, np.float32))
        self.scale(a[::2, 1:], out[1:11:3, 5:37], self.place(self.gain)[1:])
        expected = np.full((12, 40), 9, np.float32)
        expected[1:11:3, 5:37] = 0.5 * self.values[::2, 1:] * self.gain[1:]
        np.testing.assert_array_equal(self.fetch(out), expected)

    def test_channels_and_names_that_python_needs(self):
        rgb = (self.values.reshape(7, 11, 3) * 255).astype(np.uint8)
        mask = self.place(np.zeros((7, 11), bool))
        callers.tuple_(rgb=self.place(rgb), stream=mask, limit=100, stream_=None)
        np.testing.assert_array_equal(self.fetch(mask), rgb[..., 1] > 100)
        with self.assertRaisesRegex(OverflowError, "256 does not fit the type of 'limit'"):
            callers.tuple_(rgb=self.place(rgb), stream=mask, limit=256)
        with self.assertRaisesRegex(TypeError, "callers_tuple: 'limit'"):
            callers.tuple_(rgb=self.place(rgb), stream=mask, limit=1.5)

    def test_jagged_values_with_offsets(self):
        x, starts = self.place(np.array([9, 1, 3, 2, 2, 4.0])), np.array([1, 3, 3, 6], np.int32)
        for offsets in (
            self.place(starts),
            starts,
            callers.Offsets(self.place(starts.astype(np.int64))),
        ):
            y, sums = self.place(np.zeros(6)), self.place(np.ones(6))
            callers.normalise(x=(x, offsets), y=(y, offsets), sums=sums[::2])
            self.assertEqual(self.fetch(sums).tolist(), [4, 1, 0, 1, 8, 1])
            self.assertEqual(self.fetch(y).tolist(), [0, 0.25, 0.75, 0.25, 0.25, 0.5])
        with self.assertRaisesRegex(callers.Error, "'x' must be a vector of at least 6 elements"):
            callers.normalise(x=(x[:5], starts), y=(y, starts), sums=sums[:3])
        with self.assertRaisesRegex(callers.Error, "row 1 starts at 3 but ends at 2"):
            callers.Offsets(self.place(np.array([0, 3, 2])))

    def test_empty_arrays(self):
        a = self.place(self.values)
        self.scale(a[:0], a[:0])
        np.testing.assert_array_equal(self.fetch(a), self.values)

    def test_errors_carry_the_runtime_message_and_status(self):
        a = self.place(self.values)
        with self.assertRaisesRegex(
            callers.Error, r"callers_scale: 'out' is 6 x 33 but 'a' is 7 x 33 \(H\)"
        ) as caught:
            self.scale(a, self.place(self.values[1:]))
        self.assertEqual(caught.exception.status, "C2D_ERROR_SHAPE")
        with self.assertRaisesRegex(callers.Error, "overlaps"):
            self.scale(a[1:], a[:-1])

    def test_strides_and_repeated_calls(self):
        wide, turned = (self.place(np.zeros(shape, np.float32)) for shape in [(7, 66), (33, 7)])
        for times in (1, 2, 3):  # later calls take what the first has learnt of the layouts
            for out in (wide[:, ::2], turned.T):
                self.scale(self.place(times * self.values), out)
                np.testing.assert_array_equal(self.fetch(out), times * self.values / 2 * self.gain)
        self.assertFalse(self.fetch(wide)[:, 1::2].any())

    def test_unsuitable_arrays_are_refused(self):
        a = self.place(self.values)
        for out, message in [
            (self.place(np.zeros((7, 33))), "'out' has type float64 but is declared float32"),
            (a[0], r"'out' has the shape \(33,\), but needs \(rows, cols\)"),
        ]:
            with self.assertRaisesRegex(callers.Error, message):
                self.scale(a, out)
        with self.assertRaisesRegex(TypeError, "'out' must be an array, not list"):
            self.scale(a, [[0.0]])


class NumPy(Calls, Case):
    place = fetch = staticmethod(np.array)

    def test_read_only_arrays_are_inputs_only(self):
        out = np.zeros_like(self.values)
        self.values.flags.writeable = False
        self.scale(self.values, out)
        with self.assertRaisesRegex(
            callers.Error, "'out' is an output, but the array is read-only"
        ):
            self.scale(out, self.values)

    def test_layouts_that_only_numpy_makes(self):
        out = np.zeros((7, 33), np.float32)
        for a in (self.values[::-1], np.broadcast_to(self.gain, (7, 33))):
            self.scale(a, out)
            np.testing.assert_array_equal(out, a / 2 * self.gain)
        with self.assertRaisesRegex(callers.Error, "has type >f4"):
            self.scale(self.values.astype(">f4"), out)

    def test_offsets_serve_other_modules_too(self):
        values = np.zeros(10, np.float32)
        jagged_rows.set(data=(values, callers.Offsets(np.array([0, 1, 10]))), value=5)
        self.assertEqual(values.nonzero()[0].tolist(), [8])

    def test_dlpack_alone_is_enough(self):
        out = np.zeros((7, 40), np.float32)
        self.scale(Exported(self.values), Exported(out[:, 7:]))
        np.testing.assert_array_equal(out[:, 7:], 0.5 * self.values * self.gain)


class Exported:
    """Offers an array by DLPack alone, in the version that `export` knows."""

    def __init__(self, array, export=None):
        self.__dlpack__ = export or array.__dlpack__
        self.__dlpack_device__ = array.__dlpack_device__


class OtherPeoplesArrays(Case):
    def setUp(self):
        super().setUp()
        self.row = np.arange(2, 7, dtype=np.float32)

    def check_is_input_only(self, array):
        out = np.zeros(5, np.float32)
        two_words.stretch(a=array, low=self.row.min(), high=self.row.max(), out=out)
        self.assertEqual(out.tolist(), [0, 0.25, 0.5, 0.75, 1])
        with self.assertRaisesRegex(two_words.Error, "'out' is an output, but .* read-only"):
            two_words.stretch(a=out, low=out.min(), high=out.max(), out=array)

    def test_numpy_scalars_are_inputs_only(self):
        out = np.zeros(5, np.float32)
        two_words.stretch(a=self.row, low=self.row.min(), high=self.row.max(), out=out)
        self.assertEqual(out.tolist(), [0, 0.25, 0.5, 0.75, 1])
        with self.assertRaisesRegex(two_words.Error, "'high' is an output, but .* read-only"):
            two_words.top(a=self.row, high=np.float32(0))
        two_words.top(a=self.row, high=(high := np.zeros((), np.float32)))
        self.assertEqual(high, 6)

    @unittest.skipIf(np.lib.NumpyVersion(np.__version__) < "2.1.0", "needs DLPack 1.0 in NumPy")
    def test_dlpack_says_read_only(self):
        self.row.flags.writeable = False
        self.check_is_input_only(Exported(self.row))

    def test_an_exporter_from_before_dlpack_1_is_written_to(self):
        high = np.zeros(1, np.float32)
        two_words.top(a=self.row, high=Exported(high, lambda stream=None: high.__dlpack__()))
        self.assertEqual(high[0], 6)

    @needs_package("pyarrow")
    def test_arrow_in_memory_and_in_a_mapped_file(self):
        import pyarrow as pa

        self.check_is_input_only(pa.array(self.row))
        self.row.tofile("row")
        with pa.memory_map("row") as mapped:
            buffers = [None, mapped.read_buffer()]
            self.check_is_input_only(pa.Array.from_buffers(pa.float32(), 5, buffers))

    @needs_package("jax")
    def test_jax(self):
        import jax

        self.check_is_input_only(jax.device_put(self.row, jax.devices("cpu")[0]))

    @needs_package("PIL")
    def test_pillow_pictures_whose_true_bytes_are_255(self):
        from PIL import Image

        picture = Image.fromarray(np.uint8([[255, 0, 255]])).convert("1")
        count, inverse = np.zeros(1, np.int32), np.ones(3, bool)
        two_words.tally(mask=picture, count=count, inverse=inverse)
        self.assertEqual((count[0], inverse.view(np.uint8).tolist()), (2, [0, 1, 0]))
        with self.assertRaisesRegex(two_words.Error, "'inverse' is an output, but .* read-only"):
            two_words.tally(mask=inverse, count=count, inverse=picture)

    def test_masked_arrays_are_refused(self):
        with self.assertRaisesRegex(two_words.Error, "'a' is a masked array"):
            two_words.top(a=np.ma.masked_less(self.row, 4), high=np.zeros(1, np.float32))

    def test_real_params_must_fit(self):
        def fill(**params):
            two_words.fill(out=self.row, **{"single": 0, "narrow": 0, "wide": 0} | params)
            return self.row[0]

        for name, value in [("single", 1e300), ("narrow", -65520), ("wide", 10**400)]:
            with self.assertRaisesRegex(OverflowError, f"'{name}'"):
                fill(**{name: value})
        self.assertEqual(fill(narrow=65519), 65504)
        self.assertEqual(fill(single=-np.inf), -np.inf)
        self.assertTrue(np.isnan(fill(single=np.nan)))

    def test_offsets_can_be_copied(self):
        offsets = callers.Offsets(np.array([0, 1, 10]))
        copies = [copy.copy(offsets), copy.deepcopy(offsets)]
        del offsets
        while copies:
            values = np.zeros(10, np.float32)
            jagged_rows.set(data=(values, copies.pop()), value=5)
            self.assertEqual(values.nonzero()[0].tolist(), [8])
        with self.assertRaisesRegex(TypeError, "pickle the array of offsets"):
            pickle.dumps(callers.Offsets(np.array([0])))

    def test_a_malformed_jagged_array_is_told_its_form(self):
        values, offsets = self.row, np.array([0, 5])
        for data in (values, [values, offsets], (values, offsets, 1), (values, [0, 5]), (values,)):
            with self.assertRaisesRegex((TypeError, jagged_rows.Error), r"\(values, offsets\)"):
                jagged_rows.set(data=data, value=1)


class Module(Case):
    def test_a_file_name_that_import_cannot_spell_gives_both_modules(self):
        high = np.zeros(1, np.float32)
        importlib.import_module("two-words").top(a=np.float32([1, 3]), high=high)
        self.assertEqual(high[0], 3)
        stems = {"2d": "spec_2d", "lambda": "lambda_", "a b.c": "a_b_c", "größe": "größe"}
        for stem, module in stems.items():
            spec = write(f"{stem}.yaml", "arrays: {a: {type: int, rows: 1, cols: 1}}")
            self.generate("--python", "-o", stem, spec)
            self.assertEqual({path.stem for path in Path(stem).glob("*.py")}, {stem, module})

    def test_no_op_can_hide_a_name_that_the_module_needs(self):
        tree = ast.parse(Path(callers.__file__).read_text())
        used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        needed = {name for name in used if hasattr(builtins, name)} - {"__doc__"}
        needed |= {"Error", "Offsets"}
        listed = set(re.findall(r"\w+", (SOURCE / "gen/emit/python_names.c").read_text()))
        self.assertLessEqual(needed - listed, {"bool", "float", "int"})  # which C has reserved


class OnStreams:
    """The op must wait for slow work on its stream, which the default stream would not."""

    def test_the_current_stream_and_a_given_one(self):
        for is_current in (True, False):
            a, out, gain = map(self.place, (0 * self.values, 0 * self.values, self.gain))
            self.synchronize()
            stream, context = self.new_stream()
            with context:
                self.keep_busy()
                a += 2
                if is_current:
                    self.scale(a, out, gain)
            if not is_current:
                callers.scale(a=a, out=out, gain=gain, lambda_=0.5, stream_=stream)
            stream.synchronize()
            np.testing.assert_array_equal(self.fetch(out), np.tile(self.gain, (7, 1)))

    def test_a_later_calls_offsets_wait_for_an_earlier_call(self):
        x, *sums = map(self.place, (np.arange(6.0), np.zeros(2), np.zeros(2), np.zeros(2)))
        self.synchronize()
        stream, context = self.new_stream()
        with context:
            for cut, out in enumerate(sums, 1):
                self.keep_busy()
                callers.sum_rows(x=(x, np.array([0, cut, 6])), sums=out)
        stream.synchronize()
        self.assertEqual([self.fetch(out).tolist() for out in sums], [[0, 15], [1, 14], [3, 12]])


@unittest.skipUnless(torch, "needs PyTorch and a GPU")
class PyTorch(Calls, OnStreams, Case):
    def place(self, array):
        return torch.tensor(array, device="cuda")

    def fetch(self, tensor):
        return tensor.cpu().numpy()

    def new_stream(self):
        stream = torch.cuda.Stream()
        return stream, torch.cuda.stream(stream)

    def keep_busy(self):
        torch.cuda._sleep(200_000_000)

    def synchronize(self):
        torch.cuda.synchronize()

    def test_bfloat16_on_both_devices(self):
        for device in ("cpu", "cuda"):
            narrow = torch.tensor(self.values, device=device).bfloat16()
            out = torch.zeros(7, 33, device=device)
            callers.widen(in_=narrow, out=out)
            self.assertTrue(torch.equal(out, narrow.float()))


@unittest.skipUnless(cupy, "needs CuPy and a GPU")
class CuPy(Calls, OnStreams, Case):
    def place(self, array):
        return cupy.array(array)

    def fetch(self, array):
        return array.get()

    def new_stream(self):
        stream = cupy.cuda.Stream(non_blocking=True)
        return stream, stream

    def keep_busy(self):
        loop = "for (auto t = clock64(); clock64() < t + 200000000;);"
        code = f'extern "C" __global__ void spin() {{ {loop} }}'
        cupy.RawKernel(code, "spin")((1,), (1,), ())

    def synchronize(self):
        cupy.cuda.Device().synchronize()

    def test_each_array_is_awaited_on_its_own_stream(self):
        class OnStream:  # as Numba's arrays do, it names the stream of its pending work
            def __init__(self, array, stream):
                interface = array.__cuda_array_interface__ | {"stream": stream.ptr}
                self.array, self.__cuda_array_interface__ = array, interface

        for gives_a_stream in (False, True):
            a, out, gain = map(self.place, (0 * self.values + 2, 0 * self.values, 0 * self.gain))
            self.scale(a, out, gain)
            self.synchronize()
            (first, _), (second, _) = self.new_stream(), self.new_stream()
            with second:
                self.keep_busy()
                gain += 3
            views = {"a": OnStream(a, first), "out": OnStream(out, first)}
            stream = first if gives_a_stream else None
            callers.scale(**views, gain=OnStream(gain, second), lambda_=0.5, stream_=stream)
            self.synchronize()
            np.testing.assert_array_equal(self.fetch(out), 3)
