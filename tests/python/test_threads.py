"""Filters and indexed stores that are large enough for several of the CPU's threads."""

import os

os.environ["OMP_NUM_THREADS"] = "5"  # so that the shares are uneven, on any machine

import numpy as np
import threads
from numpy.testing import assert_allclose, assert_array_equal
from support import Case

SHAPES = (701, 1123), (90001, 7), (1, 500009), (3, 200003)
STACKS = (3, 301, 1123), (40001, 3, 5), (1, 2, 300007)
random = np.random.default_rng(8)


def reals(*shape):
    return random.random(shape, np.float32)


def integers(below, *shape):
    return random.integers(-1, below + 1, shape, np.int32)


def ends_of(counts):
    return np.concatenate([[0], np.cumsum(counts)])


def added(shape, indices, terms):
    """The sums in float64. What falls outside is dropped."""
    *indices, terms = np.broadcast_arrays(*indices, terms)
    inside = np.all([(at >= 0) & (at < size) for at, size in zip(indices, shape, strict=True)], 0)
    sums = np.zeros(shape)
    np.add.at(sums, tuple(index[inside] for index in indices), terms[inside])
    return sums


class Filters(Case):
    def assert_kept(self, pair, values, counts):
        assert_array_equal(pair[0], values)
        assert_array_equal(pair[1], ends_of(counts))

    def test_rows(self):
        for shape in SHAPES:
            x = reals(*shape)
            passes = np.diff(x, prepend=x[:, :1]) > 0
            made = threads.keep_in_rows(x=x)
            self.assert_kept(made.by_row, x[passes], passes.sum(1))
            assert_array_equal(made.column[0], passes.nonzero()[1].astype(np.int16))

    def test_jagged_rows_that_are_empty_or_longer_than_a_share(self):
        lengths = random.choice([0, 0, 3, 50], 30000)
        lengths[[0, 1, 700, 701, 702, -2, -1]] = 0, 65536, 0, 400000, 0, 131072, 0
        starts, values = ends_of(lengths), reals(lengths.sum())
        made = threads.keep_in_ragged(ragged=(values, starts))
        self.assert_kept(made.by_row, values[values > 0.5], np.diff(ends_of(values > 0.5)[starts]))

    def test_planes(self):
        for shape in STACKS:
            stack = reals(*shape)
            made = threads.keep_in_planes(stack=stack)
            self.assert_kept(made, stack[stack > 0.5], (stack > 0.5).sum((1, 2)))

    def test_one_list_that_ends_early(self):
        stack = reals(*STACKS[0])
        for most in 0, 10, 100000, 400000, 10**7:
            expected = stack[stack > 0.5][:most]
            self.assert_kept(threads.keep_first(stack=stack, most=most), expected, [len(expected)])

    def test_too_little_room(self):
        stack, room = reals(*STACKS[0]), np.full(200000, 7, np.float32)
        offsets = threads.Offsets.reserve(3, 100000)
        with self.assertRaises(threads.Error):
            threads.keep_in_planes(stack=stack, by_plane=(room[:100000], offsets))
        assert_array_equal(room[100000:], 7)


class IndexedStores(Case):
    def test_whole_rows(self):
        for (height, width), count in (SHAPES[0], 3), (SHAPES[0], 900), ((3000, 2100), 400):
            x, ids = reals(height, width), integers(count, height, 1)
            expected = added((count, width), (ids, np.arange(width)), x)
            table, coarse = np.ones((count, width), np.float32), np.ones((count, width), np.float16)
            threads.add_rows(x=x, ids=ids, table=table)
            assert_allclose(table, expected + 1, 2e-6)
            threads.add_halves(x=x, ids=ids, coarse=coarse)
            assert_allclose(coarse, expected + 1, 5e-4)

    def test_whole_rows_in_planes(self):
        for planes, height, width in (3, 301, 1123), (70, 100, 33), (1, 2000, 600):
            stack, ids = reals(planes, height, width), integers(50, height, 1)
            tables = np.zeros((planes, 50, width), np.float32)
            threads.add_in_planes(stack=stack, ids=ids, tables=tables)
            indices = np.arange(planes)[:, None, None], ids, np.arange(width)
            assert_allclose(tables, added(tables.shape, indices, 2 * stack), 2e-6)

    def test_whole_rows_that_the_op_then_overwrites(self):
        x, ids = reals(300, 40), integers(7, 300, 1)
        expected, table = added((7, 40), (ids, np.arange(40)), x), np.zeros((7, 40), np.float32)
        threads.add_and_double(x=x, y=x, ids=ids, table=table)
        assert_allclose(table, expected, 2e-6)
        threads.flush_rows(x=x, ids=ids, table=table)
        assert_allclose(table, 3 * expected, 2e-6)
        assert_array_equal(x, 0)

    def test_stored_rows(self):
        x, table = reals(*SHAPES[0]), np.zeros((900, SHAPES[0][1]), np.float32)
        ids = random.permutation(900)[: len(x), None].astype(np.int32)
        expected = table.copy()
        expected[ids[:, 0]] = x
        threads.put_rows(x=x, ids=ids, table=table)
        assert_array_equal(table, expected)

    def test_within_rows(self):
        for shape, count in zip(SHAPES, (2000, 5, 100000, 70000), strict=True):
            x, bins = reals(*shape), integers(count, *shape)
            sums = np.zeros((len(x), count), np.float32)
            threads.add_in_rows(x=x, bin=bins, sums=sums)
            assert_allclose(sums, added(sums.shape, (np.arange(len(x))[:, None], bins), x), 2e-6)

    def test_within_columns(self):
        height, width = SHAPES[0]
        bins, tops = integers(90, height, width), np.full((90, width), -1, np.int32)
        expected = np.full((92, width), -1)
        np.maximum.at(expected, (bins + 1, np.arange(width)), np.arange(height)[:, None])
        threads.top_in_columns(bin=bins, tops=tops)
        assert_array_equal(tops, expected[1:-1])

    def test_within_planes(self):
        stack, tallies = reals(9, 301, 123), np.zeros((9, 1, 100000), np.int32)
        threads.count_in_planes(stack=stack, tallies=tallies)
        bins = (stack * np.float32(100000)).astype(int)
        assert_array_equal(tallies, added(tallies.shape, (np.arange(9)[:, None, None], 0, bins), 1))

    def test_a_frequent_place_in_a_large_target_goes_on_growing(self):
        x = np.full((2000, 1000), 0.1, np.float32)
        bins, line = np.full(x.shape, 77, np.int32), np.zeros((1, 10**6), np.float32)
        threads.add_anywhere(x=x, bin=bins, line=line)
        assert_allclose(line[0, 77], x.sum(dtype=np.float64), 3e-6)
        ids, table = np.full((200000, 1), 5, np.int32), np.zeros((50000, 10), np.float32)
        threads.add_rows(x=x.reshape(-1, 10), ids=ids, table=table)
        assert_allclose(table[5], x.sum(dtype=np.float64) / 10, 3e-6)
