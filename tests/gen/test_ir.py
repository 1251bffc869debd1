"""The compiler's middle, as `--dump-ir` shows it."""

import os
import re
from pathlib import Path

from support import SOURCE, Case, write

DUMPS = Path(__file__).parent / "dumps"
ARRAYS = """arrays:
  a: {type: float, rows: H, cols: W, border: clamp}
  b: {type: float, rows: H, cols: W}
  ids: {type: int, rows: H, cols: 1}
  top: {type: float, rows: H, cols: 1}
  n: {type: uint8, rows: H, cols: W, border: 0}
  c: {type: float, rows: H, cols: W}
  one: {type: float, rows: 1, cols: 1}
  two: {type: float, planes: 2, rows: H, cols: W}
params: {r: int}
constants: {R: 3, taps: [1, 2, 1], dy: [-3, 0, 3, 0], dx: [0, 3, 0, -3]}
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
        dump = self.generate("--dump-ir", spec).stdout
        return dump.partition(", scheduled\n")[2].partition("== ")[0]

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

    def check_same_plans(self, *spellings):
        """Up to the names of variables, on both devices."""
        plans = [re.sub(r"loop \w+", "loop", self.plan_of(statements)) for statements in spellings]
        for plan, statements in zip(plans[1:], spellings[1:], strict=True):
            self.assertEqual(plan, plans[0], statements)

    def test_offsets_from_a_table_are_as_those_written_out(self):
        taps = ["a[i - 3][j]", "a[i][j + 3]", "a[i + 3][j]", "a[i][j - 3]"]
        tap = "a[i + dy[k]][j + dx[k]]"
        self.check_same_plans(
            f"b = {' + '.join(taps)}",
            f"b = sum(k, 0, 3, {tap})",
            f"var t = 0.0; for (k = 0; k < 4; k++) t += {tap}; b = t",
        )
        self.check_same_plans(
            f"b = {' || '.join(f'{each} > a' for each in taps)}", f"b = any(k, 0, 3, {tap} > a)"
        )

    def test_a_counter_that_is_taken_apart_is_as_two_loops(self):
        for side in (3, 5, 9):
            last, tap = side - 1, f"[i + k / {side}][j + k % {side}]"
            self.check_same_plans(
                f"b = sum(u, 0, {last}, sum(v, 0, {last}, n[i + u][j + v]))",
                f"b = sum(k, 0, {side * side - 1}, n{tap})",
            )
            self.check_same_plans(
                f"var t = 0.0; for (u = 0; u < {side}; u++) for (v = 0; v < {side}; v++) "
                "t += a[i + u][j + v]; b = t",
                f"var t = 0.0; for (k = 0; k < {side * side}; k++) t += a{tap}; b = t",
                f"b = sum(k, 0, {side * side - 1}, a{tap})",
            )

    def test_a_loop_along_a_line_is_as_the_reduction(self):
        self.check_same_plans("top = row_max(a)", "top = max(k, 0, W - 1, a[i][k])")
        self.check_same_plans(
            "ids = row_sum(n)",
            "ids = sum(k, 0, W - 1, n[i][k])",
            "var t = 0; for (k = 0; k < W; k++) t += n[i][k]; ids = t",
        )
        self.check_same_plans("b = a - col_min(a)", "b = a - min(k, 0, H - 1, a[k][j])")
        self.assertNotIn("row_sum", self.plan_of("top = sum(k, 0, W - 1, a[i][k])"))

    def test_a_store_to_a_constant_plane_is_an_ordinary_one(self):
        self.check_same_plans(
            "two[0][i][j] = a; two[1][i][j] = 2 * a",
            "for (k = 0; k < 2; k++) two[k][i][j] = (k + 1) * a",
        )
        plans = (
            self.plan_of("b = a; c = 2 * a"),
            self.plan_of("two[0][i][j] = a; two[1][i][j] = 2 * a"),
        )
        self.assertEqual(*(re.findall(r"\w+ \d x \d", plan)[0] for plan in plans))
        self.assertNotIn("view", plans[1])

    def test_a_reduction_is_made_once(self):
        self.check_same_plans(
            "let m = row_max(a); b = a - m; c = a / m", "b = a - row_max(a); c = a / row_max(a)"
        )

    def test_neighbours_share_a_costly_call(self):
        plan = self.plan_of("b = sum(k, -r, r, k * bell(i + k, j))")
        self.assertEqual(plan.count("with bell computed first"), 2)  # on both devices

    def test_a_reduction_does_not_undo_the_sharing(self):
        shared = "let v = sum(k, -R, R, k * bell(i + k, j)); b = v"
        for reduction, kernels in {
            "one = all_max(abs(v - a))": ["tiles"],
            "top = row_max(abs(v - a))": ["tiles", "rows", "tiles", "elements"],
        }.items():
            plan = self.plan_of(f"{shared}; {reduction}")
            self.assertEqual(re.findall(r"kernel of (\w+)", plan), kernels)
            self.assertEqual(plan.count("with bell computed first"), 2 * kernels.count("tiles"))

    def test_a_long_loop_runs_once_for_the_elements_that_share_it(self):
        loop = "sum(k, 0, W - 1, a[i][k] * a[i][k])"
        self.assertIn("per_row kept_sum_over_k", self.plan_of(f"b = a / {loop}"))
        self.assertNotIn("kept", self.plan_of(f"top = {loop}"))
        self.assertNotIn("kept", self.plan_of(f"b = where(a > 0, {loop}, 0)"))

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


class Comments(Case):
    def test_a_files_opening_explains_only_what_its_code_has(self):
        for spec in sorted((SOURCE / "specs").glob("*.yaml")):
            self.generate("-o", ".", spec)
            opening, _, code = Path(f"{spec.stem}.cu").read_text().partition(" */\n")
            names = re.findall(r"\b(?:c2d_|C2D_|team\.|schedule\.|kept\.)\w+", opening)
            self.assertGreater(len(names), 1)
            unused = {name for name in names if name.split(".")[-1] not in code}
            self.assertEqual(unused, set(), spec.name)
            for word, sign in {
                "eduction": "_so_far",
                "jagged": r"int64_t k\)|jagged|by_rows",
            }.items():
                self.assertTrue(word not in opening or re.search(sign, code), (spec.name, word))
