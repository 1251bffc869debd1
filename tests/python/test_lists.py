"""Arrow's and Awkward's lists and SciPy's matrices, as jagged arrays."""

import callers
import numpy as np
import planes
from devices import library
from numpy.testing import assert_array_equal
from support import Case

ROWS = [[9.0], [1.0, 3.0], [], [2.0, 2.0, 4.0]]
SEQUENCES = [[[0, 0]], [[1, 2], [3, 4]], [], [[5, 6]]]


class Lists(Case):
    def sums_of(self, lists, rows):
        sums = np.zeros(rows)
        callers.sum_rows(x=lists, sums=sums)
        return sums.tolist()

    def pooled(self, sequences):
        """Each column's sum, plus the place of its greatest value."""
        pooled = np.zeros((3, 2), np.int32)
        planes.pool(x=sequences, pooled=pooled, average=np.zeros((3, 2)))
        return pooled.tolist()

    def check_refused(self, lists, message):
        with self.assertRaisesRegex(callers.Error, f"callers_sum_rows: 'x' {message}"):
            self.sums_of(lists, 2)

    def test_arrow(self):
        pa = library("pyarrow")
        for kind in (pa.list_, pa.large_list):
            lists = pa.array(ROWS, kind(pa.float64()))
            self.assertEqual(self.sums_of(lists, 4), [9, 4, 0, 8])
            self.assertEqual(self.sums_of(pa.chunked_array([lists[1:]]), 3), [4, 0, 8])
        self.assertEqual(self.sums_of(pa.array([[None], [1.0]])[1:], 1), [1])
        sequences = pa.array(SEQUENCES, pa.list_(pa.list_(pa.int32(), 2)))
        self.assertEqual(self.pooled(sequences[1:]), [[5, 7], [-1, -1], [5, 6]])
        self.check_refused(pa.array([[1.0], None]), "has nulls")
        self.check_refused(pa.array([[1.0], [None]]), "has nulls")
        self.check_refused(pa.chunked_array([[[1.0]], [[2.0]]]), "is in 2 chunks")
        with self.assertRaisesRegex(callers.Error, "'y' is an output, but the array is read-only"):
            callers.normalise(x=lists, y=pa.array(ROWS), sums=np.zeros(4))

    def test_arrows_other_layouts_are_refused_by_name(self):
        pa = library("pyarrow")
        lists = pa.array(ROWS)
        for other, name in [
            (pa.array(ROWS, pa.list_view(pa.float64())), "list_view"),
            (pa.array([[(1, 2.0)]], pa.map_(pa.int32(), pa.float64())), "map"),
            (pa.DictionaryArray.from_arrays(pa.array([0, 0]), lists), "dictionary"),
            (pa.ListArray.from_arrays([0, 1], pa.array([2.0]).dictionary_encode()), "dictionary"),
        ]:
            with self.assertRaisesRegex(TypeError, f"'x' .* {name}<"):
                self.sums_of(other, len(other))

    def test_awkward(self):
        ak = library("awkward")
        self.assertEqual(self.sums_of(ak.Array(ROWS), 4), [9, 4, 0, 8])
        self.assertEqual(self.sums_of(ak.Array(ROWS)[1:], 3), [4, 0, 8])
        sequences = ak.values_astype(ak.to_regular(ak.Array(SEQUENCES), 2), np.int32)
        self.assertEqual(self.pooled(sequences[1:]), [[5, 7], [-1, -1], [5, 6]])
        self.check_refused(ak.Array([[1.0], None]), "has nulls")
        self.check_refused(ak.Array([[1.0], [None]]), "has nulls")
        self.check_refused(ak.Array(ROWS)[[3, 1]], "must be lists of any length, packed")
        self.check_refused(ak.Array([[[1.0], []], [[2.0]]]), "has lists within its lists")

    def test_scipy(self):
        sparse = library("scipy.sparse")
        dense = np.array([[0, 1, 3], [0, 0, 0], [2, 0, 6.0]])
        for kind in (sparse.csr_matrix, sparse.csr_array):
            matrix, scaled = kind(dense), kind(dense)
            callers.normalise(x=matrix, y=scaled, sums=np.zeros(3))
            assert_array_equal(scaled.toarray(), dense / [[4], [1], [8]])
        self.check_refused(sparse.csc_array(dense), "is a csc matrix")
