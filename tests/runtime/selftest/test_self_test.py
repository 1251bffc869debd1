"""The command line of the program that `cuda2dgen --test` writes."""

import re
import time

from support import BUILD, INCLUDES, Case, write

SPEC = """
arrays:
  a: {type: float, rows: M, cols: K}
  b: {type: float, rows: K, cols: N}
  c: {type: float, rows: M, cols: N}
params: {step: float, m: float}
ops:
  product: c = sum(k, 0, K - 1, a[i][k] * b[k][j])
  scale: c = c * step + m
"""


FOREST = """
arrays: {parent: {type: int, rows: 1, cols: N, border: wrap}, root: {type: int, rows: 1, cols: N}}
ops:
  find: var p = j; while (parent[0][p] != p) p = parent[0][p]; root = p
  clear: root = 0
"""


class Proof:
    def build(self, spec):
        self.generate("--test", write("matrix.yaml", spec))
        runtime = [BUILD / "runtime/libcuda2d_cpu.a", "-fopenmp", "-lm", "-ldl"]
        sources = ["generated/matrix.c", "generated/matrix_test.c"]
        self.run_program(
            "cc", "-O1", "-DC2D_WITH_CUDA=0", *INCLUDES, *sources, *runtime, "-o", "proof"
        )


class Endless(Proof, Case):
    def test_an_op_that_does_not_end_on_random_data_is_named(self):
        self.build(FOREST)
        said = self.run_program("./proof", status=None, timeout=60).stdout
        self.assertRegex(said, r"find: NOT TESTED, since its 'while' did not end")
        self.assertRegex(said, r"clear.*ok")


class CommandLine(Proof, Case):
    def setUp(self):
        super().setUp()
        self.build(SPEC)

    def test_ops_and_sizes_are_chosen_and_time_is_bounded(self):
        said = self.run_program("./proof", "--bench", "scale", "M=1000", "N=250").stdout
        self.assertRegex(said, r"matrix_scale +2\.0 .* ms on c 1000 x 250\n")
        self.assertNotIn("product", said)

        start = time.monotonic()
        said = self.run_program("./proof", "--bench", "matrix_product").stdout
        self.assertLess(float(re.search(r"(\S+) ms on a", said)[1]), 2000)
        self.assertLess(time.monotonic() - start, 60)

        for word in ("blur", "Q=3", "M=0", "M=big", "--fast"):
            self.assertIn(
                f"'{word}' is neither", self.run_program("./proof", word, status=2).stderr
            )

    def test_a_param_keeps_its_name_in_the_header(self):
        with open("generated/matrix.h") as header:
            self.assertIn("*m, float step, float m_2, c2d_stream stream)", header.read())
