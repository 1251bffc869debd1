"""The specs that are a whole program in one call, beside OpenCV, scikit-image and SciPy."""

import unittest

import canny
import multigrid
import numpy as np
import optical_flow
import stereo
from devices import call_on_cpu, call_on_gpu, library, torch
from numpy.testing import assert_allclose, assert_array_equal
from support import Case


def path_costs(cost, slant, jump):
    """Along the first axis."""
    path = cost.astype(int)
    for step in range(1, len(path)):
        before = path[step - 1] - path[step - 1].min(-1, keepdims=True)
        padded = np.pad(before, [(0, 0), (1, 1)], constant_values=9999)
        beside = np.minimum(padded[:, :-2], padded[:, 2:]) + slant
        path[step] += np.minimum(np.minimum(before, beside), jump)
    return path


class Solvers:
    def texture(self, rows, cols, blur):
        """From 0 to 1."""
        noise = np.random.default_rng(11).random((rows, cols))
        smooth = library("scipy.ndimage").gaussian_filter(noise, blur)
        return ((smooth - smooth.min()) / np.ptp(smooth)).astype(np.float32)

    def test_canny_is_opencvs(self):
        grey = (255 * self.texture(150, 211, 4)).astype(np.uint8)
        edges = np.ones(grey.shape, bool)
        self.call(canny.find_edges, grey=grey, edges=edges, low=15, high=110)
        expected, strong = (library("cv2").Canny(grey, low, 110) > 0 for low in (15, 110))
        self.assertGreater(expected.sum(), 1.4 * strong.sum())
        assert_array_equal(edges, expected)

    def test_stereo(self):
        right = (255 * self.texture(40, 200, 0.8)).astype(np.uint8)
        truth = np.full(right.shape, 7)
        truth[10:30, 110:160] = 20
        left = np.take_along_axis(right, (np.arange(200) - truth).clip(0), 1)
        found = np.zeros_like(left)
        self.call(stereo.match, left=left, right=right, disparity=found, slant=8, jump=60)
        shifted = right[:, (np.arange(200)[:, None] - np.arange(64)).clip(0)]
        cost = abs(left[..., None].astype(int) - shifted)
        total = sum(
            path_costs(cost.swapaxes(0, axis)[::way], 8, 60)[::way].swapaxes(0, axis)
            for axis in (0, 1)
            for way in (1, -1)
        )
        assert_array_equal(found, total.argmin(-1))
        opencvs = library("cv2").StereoSGBM_create(0, 64, 3, 72, 288).compute(left, right) / 16
        self.assertGreater((abs(found - opencvs) < 1)[:, 64:].mean(), 0.9)

    def test_optical_flow(self):
        first, (y, x) = self.texture(97, 130, 2.5), np.mgrid[:97, :130]
        ndimage = library("scipy.ndimage")
        second = ndimage.map_coordinates(first, [y + 2.5, 0.98 * x - 3], mode="nearest")
        flow = np.zeros((97, 130, 2), np.float32)
        self.call(
            optical_flow.estimate, first=first, second=second, flow=flow, warps=5, iterations=30
        )
        truth = np.dstack([(x + 3) / 0.98 - x, np.full(y.shape, -2.5)])
        theirs = np.dstack(library("skimage.registration").optical_flow_tvl1(first, second)[::-1])
        for expected in (truth, theirs):
            self.assertLess(abs(flow - expected)[10:-10, 10:-10].mean(), 0.05)

    def test_multigrid(self):
        sparse, f = library("scipy.sparse"), self.texture(63, 95, 1).astype(float)
        second = (sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], (n, n)) for n in f.shape[::-1])
        expected = library("scipy.sparse.linalg").spsolve(
            sparse.kronsum(*second).tocsc(), f.ravel()
        )
        u, cycles = np.zeros_like(f), np.zeros(1, np.int32)
        self.call(multigrid.solve, u=u, f=f, cycles=cycles, tolerance=1e-9)
        assert_allclose(u.ravel(), expected, atol=1e-6)
        self.assertIn(cycles[0], range(5, 12))


class SolversOnCpu(Solvers, Case):
    call = staticmethod(call_on_cpu)


@unittest.skipUnless(torch, "needs PyTorch and a GPU")
class SolversOnGpu(Solvers, Case):
    call = staticmethod(call_on_gpu)
