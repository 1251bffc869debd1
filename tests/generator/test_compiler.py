"""The compiler's middle, as `--dump-ir` shows it."""

import os
import re
from pathlib import Path

from support import Case, write

DUMPS = Path(__file__).parent / "dumps"
ARRAYS = """arrays:
  a: {type: float, rows: H, cols: W, border: clamp}
  b: {type: float, rows: H, cols: W}
  ids: {type: int, rows: H, cols: 1}
params: {r: int}
constants: {R: 3, taps: [1, 2, 1]}
functions:
  cross(u): u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]
  square(y, x): let v = a[y][x]; return v * v
  across(y, x): sum(k, -9, 9, a[y][x + k])
  bell(y, x): sum(k, -9, 9, exp(-k * k) * a[y][x + k])
  at_most(x, top): if (x > top) return top; return x
"""

# Each group means the same, and has the input that its first line names.
SPELLINGS = [
    [
        "patch a {i} -1..1 {j} 0..0",
        "b = a[i - 1][j] + a[i + 1][j]",
        "let up = i - 1; let down = up + 2; b = a[up][j] + a[down][j]",
        "b = a[-1 + i][j + 0] + a[1 + i][j * 1]",
        "b = a[-(1 - i)][2 * j - j] + a[(2 * i + 2) / 2][j / 1]",
        "b = a[i + r - 1 - r][j] + a[i - (2 - 3)][(j << 1) >> 1]",
    ],
    [
        "patch a {i} -1..1 {j} -1..1",
        "b = a[i + 40][j] + a[i - 1][j - 1] + a[i + 1][j + 1]",
        "b = a[i - 1][j - 1] + a[i + 1][j + 1] + a[i + 40][j]",
    ],
    [
        "slice a {(i + 1) div 2} 0..0 {(j) div 4} 0..0",
        "b = a[(i + 1) / 2][j / 4]",
        "b = a[(1 + i) >> 1][j / 2 / 2]",
        "let half = j >> 1; b = a[(i + 1) / 2][half / 2]",
    ],
    [
        "slice a {2 * i} 0..1 {2 * j} 0..1",
        "b = a[2 * i][2 * j] + a[2 * i + 1][2 * j + 1]",
        "b = a[(i + 1) * 2 - 1][1 + (j << 1)] + a[i + i][j * 2]",
        "b = sum(k, 0, 1, a[2 * i + k][k + 2 * j])",
    ],
    [
        "slice a {i} 0..0 {-1 * j + a.cols} -1..-1",
        "b = a[i][W - 1 - j]",
        "let last = W - 1; b = a[i][-j + last]",
        "b = a[i][W - (j + 1)]",
    ],
    [
        "slice a {i} 0..0 {(j) div 2 mod 64} 0..0",
        "b = a[i][j / 2 % 64]",
        "b = a[i][j % 128 / 2]",
        "b = a[i][(j & 127) >> 1]",
    ],
    ["per_row ids", "b = a[ids][j]", "let id = ids[i][0]; b = a[id + 0][j]"],
    ["element a", "b = a", "b = a[i][j]", "let k = j + 1; b = a[i + 0][k - 1]"],
]


class Dumps(Case):
    def test_each_spec_gives_the_dump_beside_it(self):
        specs = sorted(DUMPS.glob("*.yaml"))
        self.assertGreater(len(specs), 2)
        for spec in specs:
            text = self.generate("--dump-ir", spec).stdout
            if os.environ.get("CUDA2D_ACCEPT"):
                write(spec.with_suffix(".txt"), text)
            self.assertEqual(text, spec.with_suffix(".txt").read_text(), "run ./dev golden")
        self.assertEqual(os.listdir(), [])


class Spellings(Case):
    def plan_of(self, statements):
        spec = write("a.yaml", f"{ARRAYS}ops:\n  f: {statements}\n")
        return self.generate("--dump-ir", spec).stdout.partition(", scheduled\n")[2]

    def test_every_spelling_of_an_index_gets_the_same_schedule(self):
        for expected, first, *others in SPELLINGS:
            on_gpu = self.plan_of(first).partition("cpu\n")[0]
            self.assertIn(f"    {expected}\n", on_gpu)
            for other in others:
                self.assertEqual(self.plan_of(other).partition("cpu\n")[0], on_gpu, other)

    def test_an_index_that_can_wrap_is_not_taken_apart(self):
        for statements in ("b = a[i][int(j) + 1]", "b = a[i][j * 4611686018427387904 / 4]"):
            self.assertIn("view a", self.plan_of(statements).partition("cpu\n")[0])

    def test_a_call_gets_the_schedule_of_its_body(self):
        box = "sum(u, -r, r, sum(v, -r, r, {}))".format
        for called, pasted in {
            "b = cross(a)": "b = a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]",
            f"b = {box('square(i + u, j + v)')}": f"b = {box('a[i + u][j + v] * a[i + u][j + v]')}",
            "b = sum(k, -9, 9, across(i + k, j))": (
                "b = sum(u, -9, 9, sum(k, -9, 9, a[i + u][j + k]))"
            ),
            "b = a[at_most(ids, R)][j]": "b = a[where(ids > 3, 3, ids)][j]",
            "b = sum(k, 0, 2, taps[k] * a[i][j + k])": "b = a + 2 * a[i][j + 1] + a[i][j + 2]",
        }.items():
            plans = [self.plan_of(op).partition("cpu\n")[0] for op in (called, pasted)]
            self.assertEqual(*(re.sub(r"sum_over_\w", "", plan) for plan in plans), called)

    def test_neighbours_share_a_costly_call(self):
        plan = self.plan_of("b = sum(k, -r, r, k * bell(i + k, j))")
        self.assertEqual(plan.count("with bell computed first"), 2)  # on both devices

    def test_a_mask_keeps_the_schedule_and_spares_the_old_value(self):
        for value in ("cross(a)", "sum(u, -R, R, sum(v, -r, r, u * v * a[i + u][j + v]))"):
            bare, masked = (
                self.plan_of(f"{mask}b = {value}").partition("cpu\n")[0].partition("  or,")[0]
                for mask in ("", "if (i > 0 && j < W - 1) ")
            )
            self.assertEqual(*(re.findall(r"\w+ \d x \d", plan)[0] for plan in (bare, masked)))
            self.assertEqual(*(plan.count("    loop ") for plan in (bare, masked)))
            self.assertNotIn("element b", masked)
        self.assertNotIn("element b", self.plan_of("if (a > 0) b = 1 else b = 2"))
        self.assertIn("element b", self.plan_of("if (a > 0) b = 1"))
