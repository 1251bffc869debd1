"""Real programs that sort and select, against PyTorch, Awkward Array and OpenCV."""

import unittest

import corners
import despeckle
import jets
import numpy as np
import routing
import sampling
from devices import call_on_cpu, call_on_gpu, library, torch
from numpy.testing import assert_allclose, assert_array_equal
from support import Case


class ChoicesOfModels:
    def setUp(self):
        self.torch, self.random = library("torch"), np.random.default_rng(28)

    def test_tokens_come_as_often_as_they_should(self):
        draws, words = 20_000, 300
        logits = 2 * self.random.standard_normal(words, np.float32)
        seen, token = self.random.integers(3, size=words, dtype=np.int16), np.zeros(draws, np.int32)
        settings = {"repetition": 1.3, "frequency": 0.2, "temperature": 0.8, "p": 0.9, "seed": 7}
        rows = {"logits": np.tile(logits, (draws, 1)), "seen": np.tile(seen, (draws, 1))}
        self.call(sampling.sample, token=token, **rows, **settings)
        x, times = self.torch.tensor(logits), self.torch.tensor(seen)
        x = self.torch.where(times > 0, self.torch.where(x > 0, x / 1.3, x * 1.3), x) - 0.2 * times
        best = (x / 0.8).topk(50)
        odds = best.values.softmax(0)
        odds[1:][odds.cumsum(0)[:-1] >= 0.9] = 0
        expected = draws * self.torch.zeros(words).scatter(0, best.indices, odds / odds.sum())
        misses = abs(np.bincount(token, minlength=words) - expected.numpy())
        self.assertTrue((misses <= 4.5 * expected.sqrt().numpy()).all())

    def test_routing(self):
        scores = self.random.standard_normal((700, 64), np.float32)
        expert, weight = np.zeros((700, 4), np.int32), np.zeros((700, 4), np.float32)
        order, place, ends = (np.zeros(size, np.int32) for size in (2800, 2800, 64))
        self.call(
            routing.route,
            scores=scores,
            expert=expert,
            weight=weight,
            order=order,
            place=place,
            ends=ends,
        )
        best = self.torch.tensor(scores).topk(4)
        expected = best.indices.flatten().argsort(stable=True)
        assert_array_equal(expert, best.indices.numpy())
        assert_allclose(weight, best.values.softmax(1).numpy(), rtol=1e-5)
        assert_array_equal(order, expected.numpy())
        assert_array_equal(place, expected.argsort().numpy())
        assert_array_equal(ends, best.indices.flatten().bincount(minlength=64).cumsum(0).numpy())


class Choices:
    def setUp(self):
        self.random = np.random.default_rng(28)

    def test_leading_jets(self):
        ak, counts = library("awkward"), self.random.poisson(4, 3000)
        ranges = {"pt": (20, 500), "eta": (-4, 4), "phi": (-3, 3)}
        flat = {
            key: np.float32(self.random.uniform(*ends, counts.sum()))
            for key, ends in ranges.items()
        }
        offsets = np.concatenate([[0], counts.cumsum()])
        leading, mass = np.zeros((3000, 2), np.int32), np.zeros(3000, np.float32)
        pairs = {key: (values, offsets) for key, values in flat.items()}
        self.call(jets.find, leading=leading, mass=mass, widest=2.5, **pairs)
        events = ak.zip(
            {key: ak.unflatten(np.float64(values), counts) for key, values in flat.items()}
        )
        events["place"] = ak.local_index(events.pt)
        central = events[abs(events.eta) < 2.5]
        two = ak.pad_none(central[ak.argsort(central.pt, ascending=False)], 2, clip=True)
        assert_array_equal(leading, ak.fill_none(two.place, -1).to_numpy())
        parts = np.cosh(two.eta), np.cos(two.phi), np.sin(two.phi), np.sinh(two.eta)
        energy, *momentum = ((two.pt * part)[:, 0] + (two.pt * part)[:, 1] for part in parts)
        expected = np.sqrt(energy**2 - sum(part**2 for part in momentum))
        assert_allclose(mass, ak.fill_none(expected, 0).to_numpy(), rtol=1e-4, atol=0.01)

    def test_strongest_corners(self):
        cv2, best = library("cv2"), 40
        noise = self.random.integers(256, size=(3, 90, 131), dtype=np.uint8)
        grey = np.stack(
            [
                cv2.blur(picture, (size, size))
                for picture, size in zip(noise, (1, 3, 4), strict=True)
            ]
        )
        where, strength = np.zeros((3, 1, best, 2), np.int32), np.zeros((3, 1, best), np.uint8)
        self.call(corners.find, grey=grey, where=where, strength=strength, threshold=25)
        for picture, [places], [strengths] in zip(grey, where, strength, strict=True):
            points = cv2.FastFeatureDetector_create(25).detect(picture)
            points = sorted(points, key=lambda point: (-point.response, *point.pt[::-1]))[:best]
            assert_array_equal(places[: len(points)], [point.pt for point in points])
            assert_array_equal(
                strengths, [point.response for point in points] + [0] * (best - len(points))
            )

    def test_median_filter(self):
        noisy = self.random.integers(256, size=(70, 333, 3), dtype=np.uint8)
        clean = np.zeros_like(noisy)
        self.call(despeckle.run, noisy=noisy, clean=clean)
        assert_array_equal(clean, library("cv2").medianBlur(noisy, 5))


class ChoicesOfModelsOnCpu(ChoicesOfModels, Case):
    call = staticmethod(call_on_cpu)


class ChoicesOnCpu(Choices, Case):
    call = staticmethod(call_on_cpu)


@unittest.skipUnless(torch, "needs PyTorch and a GPU")
class ChoicesOfModelsOnGpu(ChoicesOfModels, Case):
    call = staticmethod(call_on_gpu)


@unittest.skipUnless(torch, "needs PyTorch and a GPU")
class ChoicesOnGpu(Choices, Case):
    call = staticmethod(call_on_gpu)
