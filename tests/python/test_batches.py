"""Rows that change, scans, indexed stores and filters, beside the libraries that users have."""

import copy
import unittest

import csr
import dimuon
import levels
import numpy as np
from devices import call_on_cpu, call_on_gpu, library, torch
from numpy.testing import assert_allclose, assert_array_equal
from support import Case


class Batches:
    def setUp(self):
        self.random = np.random.default_rng(14)

    def zeros(self, count, dtype):
        return self.there(np.zeros(count, dtype))

    def test_an_event_analysis_agrees_with_awkward(self):
        ak = library("awkward")
        types = {"pt": np.float32, "eta": np.float32, "phi": np.float32, "charge": np.int8}
        masses, spectrum = self.zeros(120, np.int32), self.zeros(100, np.float64)
        found, kept = (dimuon.Offsets.reserve(9000, 30000, like=masses) for _ in range(2))
        good = {f"good_{name}": (self.zeros(30000, types[name]), kept) for name in types}
        expected_masses, expected_spectrum = np.zeros(120), np.zeros(100)
        for events in (9000, 17, 5000):
            counts = self.random.poisson(2.5, events)
            size, weight = counts.sum(), self.random.random(events, np.float32)
            flat = {
                "pt": self.random.exponential(35, size),
                "eta": self.random.uniform(-3, 3, size),
                "phi": self.random.uniform(-np.pi, np.pi, size),
                "charge": self.random.choice([-1, 1], size),
            }
            flat = {name: flat[name].astype(types[name]) for name in types}
            found.update_lengths(self.there(counts))
            given = {name: (self.there(np.resize(flat[name], 30000)), found) for name in types}
            dimuon.select(**given, **good, least_pt=20)
            dimuon.fill_spectrum(
                good_pt=good["good_pt"], weight=self.there(weight), spectrum=spectrum
            )
            dimuon.fill_masses(**good, masses=masses)

            muons = ak.unflatten(ak.zip(flat), counts)
            muons = muons[(muons.pt > 20) & (abs(muons.eta) < np.float32(2.4))]
            self.assertEqual(kept.sync(), ak.count(muons.pt))
            assert_array_equal(self.here(good["good_phi"][0])[: kept.sync()], ak.flatten(muons.phi))
            pt, weights = map(ak.flatten, ak.broadcast_arrays(muons.pt, weight.astype(float)))
            expected_spectrum += np.histogram(pt, 100, (0, 100), weights=weights)[0].to_numpy()
            pairs = muons[(ak.num(muons) == 2) & (ak.sum(muons.charge, axis=1) == 0)]
            pairs = ak.values_astype(pairs, np.float64)
            energy, *momentum = (
                ak.sum(pairs.pt * part, axis=1).to_numpy()
                for part in (
                    np.cosh(pairs.eta),
                    np.sinh(pairs.eta),
                    np.cos(pairs.phi),
                    np.sin(pairs.phi),
                )
            )
            mass = np.sqrt(energy**2 - sum(part**2 for part in momentum))
            expected_masses += np.histogram(mass, 120, (60, 120))[0]
        assert_allclose(self.here(spectrum), expected_spectrum, 1e-12)
        self.assertGreater(expected_masses.sum(), 300)
        self.assertLessEqual(abs(self.here(masses) - expected_masses).sum(), 2)  # at a bin's edge

    def test_dense_to_csr_agrees_with_scipy(self):
        dense = self.random.random((301, 5000)) * (self.random.random((301, 5000)) < 0.02)
        dense[7], dense[8] = 0, 1
        expected = library("scipy.sparse").csr_array(dense)
        values, columns = self.zeros(40000, np.float64), self.zeros(40000, np.int32)
        rows, offsets = csr.Offsets.reserve(400, 40000, like=values), self.zeros(302, np.int64)
        csr.compress(dense=self.there(dense), values=(values, rows), columns=(columns, rows))
        rows.copy_to(offsets)
        self.assertEqual(rows.sync(), expected.nnz)
        assert_array_equal(self.here(offsets), expected.indptr)
        assert_array_equal(self.here(columns)[: expected.nnz], expected.indices)
        assert_array_equal(self.here(values)[: expected.nnz], expected.data)

    def test_a_transposed_product_agrees_with_scipy(self):
        for cols in (50, 100000):  # which a GPU does and does not keep on chip
            matrix = library("scipy.sparse").random(2000, cols, 20 / cols, "csr", None, self.random)
            x, y = self.random.random(2000), np.ones(cols)
            values, columns = (matrix.data, matrix.indptr), (matrix.indices, matrix.indptr)
            self.call(csr.add_transposed_product, values=values, columns=columns, x=x, y=y)
            assert_allclose(y, 1 + matrix.T @ x, 1e-12)

    def test_an_integral_image(self):
        grey = self.random.integers(0, 256, (301, 1001), np.uint8)
        integral = np.zeros(grey.shape, np.uint32)
        self.call(levels.integrate, grey=grey, integral=integral)
        assert_array_equal(integral, grey.cumsum(0).cumsum(1))

    def test_equalisation_agrees_with_pillow(self):
        image, operations = library("PIL.Image"), library("PIL.ImageOps")
        for spread in (15, 0):
            grey = self.random.normal(90, spread, (301, 1001)).astype(np.uint8)
            counts, table = np.zeros(256, np.int32), np.zeros(256, np.uint8)
            even = np.zeros_like(grey)
            self.call(levels.count, grey=grey, counts=counts)
            self.call(levels.tabulate, counts=counts, table=table)
            self.call(levels.equalise, grey=grey, table=table, even=even)
            assert_array_equal(even, operations.equalize(image.fromarray(grey)))

    def add_up(self, offsets):
        y, x = self.zeros(1, np.float64), self.there(np.float64([1, 10]))
        values, columns = self.there(np.arange(6.0)), self.zeros(6, np.int32)
        csr.add_transposed_product(values=(values, offsets), columns=(columns, offsets), x=x, y=y)
        return self.here(y)[0]

    def test_bad_offsets_raise_before_any_result_is_seen(self):
        bad, sound = self.there(np.int32([0, 4, 2])), self.there(np.int64([1, 3, 6]))
        with self.assertRaisesRegex(csr.Error, "row 1"):
            self.add_up(bad)
        self.assertEqual(self.add_up(sound), 1 + 2 + 30 + 40 + 50)
        rows = csr.Offsets.reserve(5, 6, like=bad)
        with self.assertRaisesRegex(csr.Error, "row 1"):  # at once on the CPU
            rows.update(bad)
            rows.update(sound)
            rows.copy_to(np.zeros(3, np.int64))
        rows.update(sound)
        self.assertEqual((self.add_up(rows), rows.sync()), (123, 5))

    def test_misuse_of_reserved_offsets(self):
        offsets = self.there(np.int64([0, 1, 2]))
        with self.assertRaisesRegex(csr.Error, "never change"):
            csr.Offsets(offsets).update(offsets)
        rows = csr.Offsets.reserve(2, 7, like=offsets)
        with self.assertRaisesRegex(csr.Error, "reserved for 2"):
            rows.update_lengths(offsets)
        with self.assertRaisesRegex(csr.Error, "'values'.* 7"):
            self.add_up(rows)
        with self.assertRaisesRegex(csr.Error, "at least 3"):
            rows.copy_to(offsets[:2])
        with self.assertRaisesRegex(TypeError, "cannot be copied"):
            copy.copy(rows)
        values, columns = self.zeros(7, np.float64), self.zeros(7, np.int32)
        dense = self.there(np.ones((2, 4)))
        with self.assertRaisesRegex(csr.Error, "reserve"):
            csr.compress(dense=dense, values=(values, offsets), columns=(columns, offsets))
        with self.assertRaisesRegex(csr.Error, "row 1 .* most_values of Offsets.reserve"):
            csr.compress(dense=dense, values=(values, rows), columns=(columns, rows))
            rows.sync()


class BatchesOnCpu(Batches, Case):
    call = staticmethod(call_on_cpu)
    there = here = staticmethod(np.asarray)


@unittest.skipUnless(torch, "needs PyTorch and a GPU")
class BatchesOnGpu(Batches, Case):
    call = staticmethod(call_on_gpu)

    def there(self, array):
        return torch.tensor(array, device="cuda")

    def here(self, tensor):
        return tensor.cpu().numpy()
