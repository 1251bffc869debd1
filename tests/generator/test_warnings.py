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
    "wrap in 32 bits before 'sat'": [
        ("u = sat(u * u)", "u = sat(int64(u) * u)", "u = sat(int(u * u))"),
        ("let t = rgb * rgb; rgb = sat(t >> 16)", "let t = float3(rgb) * rgb; rgb = sat(t)"),
        ("n = sat(n + n)", "n = sat(int64(n) + n)", "byte = sat((n + 128) >> 8)"),
        ("v = sat(v - v)", "v = sat(int64(v) - v)"),
        ("u = sat((u << 16) / 3)", "u = sat((u << 8) / 3)"),
        ("u = sat(u * u * 0.5)", "u = sat(0.5 * u * u)"),
    ],
    "goes through float32": [
        ("k = pow(k, 2)", "k = k * k", "k = pow(double(k), 2)", "k = pow(float(k), 2)"),
        ("n = clamp(n, 0, 1e9)", "n = clamp(n, 0, 1000000000)", "n = int(clamp(n, 0, 1e9))"),
        ("n *= gain", "n = float(n) * gain", "byte = sat(n * gain)", "n = u * gain"),
        ("let t = mask ? n : 0.0; k = t + 1", "let t = mask ? n : 0; k = t + 1"),
        ("k = pow(u, 2)", "o = pow(u, 2)"),
    ],
    "drops the fraction": [
        ("o = u / 255", "o = u / 255.0", "o = float(u) / 255", "o = float(u / 255)"),
        ("o = a * (9 / 5)", "o = a * (9.0 / 5)", "o = a * (10 / 5)", "o = a * 9 / 5"),
        ("let t = j / W; o += 2 * t", "o += floor(j / W)", "o += int(j / W)"),
        ("o = (i + 0.5) * (H / W)", "o = hypot(i - H / 2, j - (W - 1) / 2)"),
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
    "adds in 32 bits": [
        ("total = sum(q, 0, len - 1, x[i][q])", "total = sum(q, 0, len - 1, int64(x[i][q]))"),
        ("k += sum(q, -1, 1, n[i][j + q])", "k += int64(sum(q, -1, 1, n[i][j + q]))"),
        ("k = sum(q, 0, W - 1, u[i][q])", "k = sum(p, -r, r, sum(q, -r, r, u[i + p][j + q]))"),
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
