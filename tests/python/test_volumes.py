"""Real programs on batches, volumes and sequences, against NumPy in float64."""

import unittest

import flow
import heat_volume
import letterbox
import numpy as np
import sequences
from devices import torch
from numpy.testing import assert_allclose, assert_array_equal
from support import Case

RIGHT, DOWN = [0, 1, 0, -1, 0, 1, -1, -1, 1], [0, 0, 1, 0, -1, 1, 1, -1, -1]
DIRECTIONS = np.array([RIGHT, DOWN]).T
WEIGHTS = np.array([16, 4, 4, 4, 4, 1, 1, 1, 1])[:, None, None] / 36


def equilibrium(density, u):
    along = np.tensordot(DIRECTIONS, u, 1)
    return WEIGHTS * density * (1 + 3 * along + 4.5 * along**2 - 1.5 * (u**2).sum(0))


def resampling(source, side, scale):
    """The matrix that interpolates one axis, and which of its results are within the picture."""
    centres = (np.arange(side) + 0.5 - side / 2) * scale + source / 2
    matrix = [np.interp(centres - 0.5, np.arange(source), unit) for unit in np.eye(source)]
    return np.array(matrix).T, (centres >= 0) & (centres < source)


class Volumes:
    def setUp(self):
        self.random = np.random.default_rng(16)

    def zeros(self, *shape, dtype=np.float32):
        return self.there(np.zeros(shape, dtype))

    def test_letterbox(self):
        for height, width in (45, 80), (100, 37):
            pictures = self.random.integers(0, 256, (3, height, width, 3), np.uint8)
            tensor = self.zeros(3, 3, 64, 64, dtype=np.float16)
            channels = {"red": tensor[:, 0], "green": tensor[:, 1], "blue": tensor[:, 2]}
            letterbox.fit(pictures=self.there(pictures), **channels)
            scale = max(height, width) / 64
            (down, has_row), (across, has_col) = (resampling(n, 64, scale) for n in (height, width))
            colour = np.einsum("ih,nhwc,jw->nijc", down, pictures, across, optimize=True)
            colour = np.where(np.outer(has_row, has_col)[..., None], colour, 114)
            expected = (colour / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
            assert_allclose(self.here(tensor), expected.transpose(0, 3, 1, 2), atol=2e-3)

    def test_heat_in_a_block(self):
        expected = self.random.random((19, 21, 70))
        u, spare = self.there(expected.astype(np.float32)), self.zeros(*expected.shape)
        for _ in range(20):
            heat_volume.step(u=u, next=spare, rate=0.125)
            u, spare = spare, u
            padded = np.pad(expected, 1, "edge")
            curvature = sum(np.roll(padded, k, axis) - padded for axis in range(3) for k in (-1, 1))
            expected += curvature[1:-1, 1:-1, 1:-1] / 8
        assert_allclose(self.here(u), expected, atol=1e-5)

    def test_flow_past_a_block(self):
        solid = np.zeros((24, 50), bool)
        solid[9:14, 12:15] = True
        inflow = equilibrium(1, np.stack([np.full(solid.shape, 0.1), np.zeros(solid.shape)]))
        f, spare, expected = self.zeros(*inflow.shape), self.zeros(*inflow.shape), inflow
        flow.start(next=f, wind=0.1)
        for _ in range(40):
            flow.step(f=f, next=spare, solid=self.there(solid), wind=0.1, relaxation=1.5)
            f, spare = spare, f
            padded = np.pad(expected, [(0, 0), (0, 0), (1, 1)], "edge")
            moved = [
                np.roll(part, shift[::-1], (0, 1))
                for part, shift in zip(padded, DIRECTIONS, strict=True)
            ]
            arriving = np.array(moved)[..., 1:-1]
            density = arriving.sum(0)
            u = np.tensordot(DIRECTIONS.T, arriving, 1) / density
            expected = arriving + 1.5 * (equilibrium(density, u) - arriving)
            expected[..., 0] = inflow[..., 0]
            expected[:, solid] = arriving[[0, 3, 4, 1, 2, 7, 8, 5, 6]][:, solid]
        assert_allclose(self.here(f), expected, atol=1e-5)

    def test_sequences_that_change_with_each_batch(self):
        table = self.random.standard_normal((50, 24), np.float32)
        structure = sequences.Offsets.reserve(40, 600, like=self.zeros(1))
        for count in 40, 7:
            lengths = self.random.integers(0, 15, count)
            structure.update_lengths(self.there(lengths))
            total, bag = lengths.sum(), np.repeat(np.arange(count), lengths)
            ids = self.random.integers(0, 50, 600, np.int32)
            bags, gradient = self.zeros(count, 24), self.zeros(50, 24)
            sequences.embed(ids=(self.there(ids), structure), table=self.there(table), bags=bags)
            membership = np.zeros((count, 50))
            np.add.at(membership, (bag, ids[:total]), 1)
            assert_allclose(self.here(bags), membership @ table, atol=1e-5)
            sequences.embed_backward(
                ids=(self.there(ids), structure), bags=bags, table_gradient=gradient
            )
            assert_allclose(self.here(gradient), membership.T @ membership @ table, atol=1e-3)

            tokens = self.random.standard_normal((600, 24), np.float32)
            padded, back = self.there(np.ones((count, 14, 24), np.float32)), self.zeros(600, 24)
            sequences.pad(tokens=(self.there(tokens), structure), padded=padded)
            expected = np.zeros((count, 14, 24), np.float32)
            expected[np.arange(14) < lengths[:, None]] = tokens[:total]
            assert_array_equal(self.here(padded), expected)
            sequences.unpad(tokens=(back, structure), padded=padded)
            assert_array_equal(
                self.here(back), np.where(np.arange(600)[:, None] < total, tokens, 0)
            )

    def test_an_edge_softmax(self):
        degrees = np.minimum(self.random.pareto(1.2, 500) * 4, 3000).astype(int)
        offsets = np.concatenate([[0], degrees.cumsum()])
        scores = 30 * self.random.standard_normal((offsets[-1], 8), np.float32)
        attention, rows = self.zeros(*scores.shape), self.there(offsets)
        sequences.edge_softmax(scores=(self.there(scores), rows), attention=(attention, rows))
        parts = [np.exp(part) for part in np.split(scores.astype(float), offsets[1:-1])]
        expected = np.concatenate([part / part.sum(0) for part in parts])
        assert_allclose(self.here(attention), expected, atol=1e-5)


class VolumesOnCpu(Volumes, Case):
    there = here = staticmethod(np.asarray)


@unittest.skipUnless(torch, "needs PyTorch and a GPU")
class VolumesOnGpu(Volumes, Case):
    def there(self, array):
        return torch.tensor(array, device="cuda")

    def here(self, tensor):
        return tensor.cpu().numpy()
