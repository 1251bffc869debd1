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


class CommandLine(Case):
    def setUp(self):
        super().setUp()
        self.generate("--test", write("matrix.yaml", SPEC))
        runtime = [BUILD / "runtime/libcuda2d_cpu.a", "-fopenmp", "-lm", "-ldl"]
        sources = ["generated/matrix.c", "generated/matrix_test.c"]
        self.run_program(
            "cc", "-O1", "-DC2D_WITH_CUDA=0", *INCLUDES, *sources, *runtime, "-o", "proof"
        )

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
