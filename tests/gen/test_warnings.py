"""Forms that surprise get a warning, which goes away when what is meant is written."""

import os
from pathlib import Path

from support import SOURCE, SPECS, Case, write

DECLARATIONS = """arrays:
  byte:  {type: uint8, rows: H, cols: W, border: 0}
  u:     {type: uint16, rows: H, cols: W, border: 0}
  n:     {type: int, rows: H, cols: W, border: 0}
  v:     {type: uint32, rows: H, cols: W}
  k:     {type: int64, rows: H, cols: W}
  a:     {type: float, rows: H, cols: W, border: 0}
  o:     {type: float, rows: H, cols: W}
  mask:  {type: bool, rows: H, cols: W}
  rgb:   {type: ushort3, rows: H, cols: W}
  x:     {type: int, rows: N, cols: len, layout: jagged, border: 0}
  total: {type: int64, rows: N, cols: 1}
  h:     {type: int, rows: N, cols: 4}
  bands: {type: int, rows: 4, cols: W}
params: {r: int, gain: float}
ops:
  f: |
"""

# By a part of the message: each surprising op, and then ways to say what is meant.
SURPRISES = {
    "would be ill-typed": [
        ("var t = 3; t = uint64(k); k = t * n", "var t = int(3); t = uint64(k); k = t * n"),
    ],
    "drops the fraction": [
        ("o = u / 255", "o = u / 255.0", "o = float(u) / 255", "o = float(u / 255)"),
        ("o = a * (9 / 5)", "o = a * (9.0 / 5)", "o = a * (10 / 5)", "o = a * 9 / 5"),
        ("let t = j / W; o += 2 * t", "o += floor(j / W)", "o += int(j / W)"),
        ("o = (i + 0.5) * (H / W)", "o = hypot(i - H / 2, j - (W - 1) / 2)"),
        ("let t = n / 256; o = t * gain", "let t = min(n, r) + u / 256; o = t * gain"),
        ("o = sqrt(n / 2)", "n = n / 2", "o = a[i / 2][j / 2]", "o = (i / 8 + j / 8) % 2"),
    ],
    "binds more tightly": [
        ("mask = not u == 1", "mask = not (u == 1)", "mask = (not u) == 1", "mask = not u and n"),
        ("mask = !u < n", "mask = !mask == mask", "o = !mask * a"),
        ("mask = not u % 2", "mask = not (u % 2)"),
        ("mask = u & 1 == 0", "mask = (u & 1) == 0", "mask = u & (1 == 0)", "mask = u > 1 & n < 2"),
        ("mask = 0 != u | n", "mask &= u == 0", "n &= u == 0"),
        ("n = byte << 8 + u", "n = (byte << 8) + u", "n = byte << (8 + u)", "n = u + byte >> 1"),
    ],
    "gets the same value": [
        ("h = row_sum(x == j)", "h = sum(q, 0, len - 1, x[i][q] == j)", "total = row_sum(x == j)"),
        ("bands = col_sum(n == i) + 1", "bands = int(col_sum(n == i))", "o = a - row_sum(a * j)"),
        ("let t = all_max(a * j); o = t", "o = row_max(a[i][j + 1])"),
    ],
}


def spec_with(statements):
    return write("spec.yaml", f"{DECLARATIONS}    {statements}\n")


class Warnings(Case):
    def test_each_surprise_and_its_cures(self):
        for part, cases in SURPRISES.items():
            for surprising, *cured in cases:
                with self.subTest(surprising):
                    message = self.generate("--check", spec_with(surprising)).stderr
                    self.assertRegex(message, rf"\Aspec.yaml:18:\d+: warning: .*{part}")
                    self.assertRegex(message, r"\A.*\n.*\n +\| +\^~*\nhelp: .*\n\Z")
                for statements in cured:
                    with self.subTest(statements):
                        result = self.generate("--werror", "--check", spec_with(statements))
                        self.assertEqual(result.stderr, "")

    def test_what_comes_out_right_has_none(self):
        for statements in [
            "u = sat(u * u); v = sat(v - v)",
            "k = pow(k, 2); n *= gain",
            "total = sum(q, 0, len - 1, x[i][q])",
        ]:
            self.generate("--werror", "--check", spec_with(statements))

    def test_the_whole_messages(self):
        spec = Path(__file__).with_name("warnings.yaml")
        message = self.generate("--check", spec.name, cwd=spec.parent).stderr
        if os.environ.get("CUDA2D_ACCEPT"):
            write(spec.with_suffix(".txt"), message)
        self.assertEqual(message, spec.with_suffix(".txt").read_text())

    def test_files_are_written_unless_warnings_are_errors(self):
        spec = spec_with("o = u / 255")
        self.assertIn("warning:", self.generate("--werror", spec, status=1).stderr)
        self.assertFalse(Path("generated").exists())
        self.assertEqual(self.generate("--no-warnings", spec).stderr, "")
        self.assertEqual(self.generate("-o", "warned", spec).stdout, "")
        self.assertTrue(Path("warned/spec.cu").exists())

    def test_the_specs_of_the_project_have_none(self):
        for spec in [*SPECS, *SOURCE.glob("examples/*.yaml"), *SOURCE.glob("bench/**/*.yaml")]:
            self.generate("--werror", "--check", spec)
