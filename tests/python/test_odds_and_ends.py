"""The recipes of specs/odds_and_ends.yaml, against NumPy."""

import numpy as np
import odds_and_ends as recipes
from numpy.testing import assert_array_equal
from support import Case


class OddsAndEnds(Case):
    def setUp(self):
        self.random = np.random.default_rng(30)
        self.strength = self.random.standard_normal((37, 50), np.float32)

    def test_keypoints(self):
        values, offsets = recipes.list_keypoints(strength=self.strength, least=1)
        assert_array_equal(values[: offsets[-1]], np.argwhere(self.strength >= 1)[:, ::-1])

    def test_edges(self):
        edges, counts = np.float32([-2, -0.5, 0, 0.1, 1.5]), np.ones(4, np.int32)
        recipes.count_between_edges(strength=self.strength, edges=edges, counts=counts)
        assert_array_equal(counts, np.histogram(self.strength, edges)[0])

    def test_raw10(self):
        pixels = self.random.integers(1024, size=(9, 7, 4), dtype=np.uint16)
        low_bits = ((pixels & 3) << np.arange(0, 8, 2)).sum(2, keepdims=True)
        packed = np.concatenate([pixels >> 2, low_bits], 2).astype(np.uint8).reshape(9, 35)
        assert_array_equal(recipes.unpack_raw10(packed=packed), pixels.reshape(9, 28))

    def test_across_planes(self):
        costs = self.random.standard_normal((6, 5, 11), np.float32)
        assert_array_equal(recipes.find_cheapest_plane(costs=costs), costs.argmin(0))

    def test_fields_of_structs(self):
        bodies = np.zeros(50, [("mass", "f4"), ("id", "i4"), ("speed", "f4"), ("energy", "f4")])
        bodies["mass"], bodies["speed"] = self.strength[:2]
        recipes.find_energy(**{name: bodies[name] for name in ("mass", "speed", "energy")})
        assert_array_equal(bodies["energy"], bodies["mass"] * bodies["speed"] * bodies["speed"] / 2)
