"""What the generator writes and prints: golden files, messages, explanations and the schema."""

import json
import os
import pty
import re
import subprocess
import unittest
from pathlib import Path

from support import GENERATOR, SOURCE, SPECS, Case, files_in, write

try:
    import jsonschema
    import yaml
except ImportError:
    jsonschema = None

BAD_SPECS = Path(__file__).parent / "bad_specs"
BLEND = SOURCE / "specs/blend.yaml"


class Golden(Case):
    def test_generated_is_fresh(self):
        committed = files_in(SOURCE / "generated")
        self.generate(*(spec for spec in SPECS if f"{spec.stem}.h" in committed))
        fresh = files_in("generated")
        stale = [name for name in fresh | committed if fresh.get(name) != committed.get(name)]
        self.assertEqual(stale, [], "run ./dev golden, and read the diff")

    def test_lines_are_of_reasonable_length(self):
        self.generate("--test", *SPECS)
        for name, text in files_in("generated").items():
            self.assertLessEqual(max(map(len, text.splitlines())), 120, name)


class Messages(Case):
    def test_each_bad_spec_gives_the_message_beside_it(self):
        specs = sorted(BAD_SPECS.glob("*.yaml"))
        self.assertGreater(len(specs), 30)
        for spec in specs:
            with self.subTest(spec.name):
                result = self.generate(
                    "-o", self.directory / "out", spec.name, status=1, cwd=BAD_SPECS
                )
                if os.environ.get("CUDA2D_ACCEPT"):
                    write(spec.with_suffix(".txt"), result.stderr)
                self.assertEqual(result.stderr, spec.with_suffix(".txt").read_text("utf-8"))
                self.assertFalse(Path("out").exists())

    def on_a_terminal(self, **environment):
        ours, theirs = pty.openpty()
        command = [GENERATOR, "--check", BAD_SPECS / "unknown_names.yaml"]
        subprocess.run(command, stderr=theirs, env=environment, check=False)
        os.close(theirs)
        with open(ours, "rb", buffering=0) as terminal:
            return terminal.read(4096)

    def test_colour_is_for_terminals_that_want_it(self):
        self.assertIn(b"\033[", self.on_a_terminal(TERM="xterm"))
        self.assertNotIn(b"\033[", self.on_a_terminal(TERM="xterm", NO_COLOR="1"))
        self.assertNotIn(b"\033[", self.on_a_terminal(TERM="dumb"))


class CommandLine(Case):
    def test_success_is_silent_and_makes_the_directory(self):
        result = self.generate("-o", "a b/c", BLEND)
        self.assertEqual((result.stdout, result.stderr), ("", ""))
        self.assertEqual(sorted(files_in("a b/c")), ["blend.c", "blend.cu", "blend.h"])

    def test_check_writes_nothing(self):
        self.generate("--check", BLEND)
        self.assertEqual(os.listdir(), [])

    def test_verify_names_the_files(self):
        self.generate(BLEND)
        self.generate("--verify", BLEND)
        write("generated/blend.c", "edited")
        os.remove("generated/blend.cu")
        message = self.generate("--verify", BLEND, status=1).stderr
        self.assertEqual(
            re.findall(r"'(.*)' is (.*)", message),
            [("generated/blend.c", "out of date"), ("generated/blend.cu", "missing")],
        )
        self.assertEqual(files_in("generated")["blend.c"], b"edited")

    def test_bad_usage_exits_with_2(self):
        for arguments in ([], ["--chek", BLEND], [BLEND, "-o"], ["--check", "--verify", BLEND]):
            self.assertIn("usage:", self.generate(*arguments, status=2).stderr)

    def test_a_missing_spec_exits_with_1(self):
        self.assertIn("cannot read 'absent.yaml'", self.generate("absent.yaml", status=1).stderr)

    def test_one_bad_spec_keeps_all_from_being_written(self):
        self.generate(BLEND, BAD_SPECS / "unknown_names.yaml", status=1)
        self.assertEqual(os.listdir(), [])

    def test_two_specs_cannot_share_their_outputs(self):
        other = write("other/blend.yaml", BLEND.read_bytes())
        self.assertIn("would both write", self.generate(BLEND, other, status=1).stderr)

    def test_two_specs_cannot_share_a_symbol(self):
        arrays = "arrays: {x: {type: int, rows: 1, cols: 1}}\n"
        write("a.yaml", arrays + "ops: {b_go: x = 1}")
        for text, symbol in (("name: a", "a_dims"), ("name: a_b\nops: {go: x = 2}", "a_b_go")):
            write("b.yaml", arrays + text)
            for mode in ([], ["--check"]):
                message = self.generate(*mode, "a.yaml", "b.yaml", status=1).stderr
                self.assertIn(f"'a.yaml' and 'b.yaml' would both define '{symbol}'", message)
        self.assertFalse(Path("generated").exists())
        self.generate("a.yaml", "./a.yaml")

    def test_help_and_the_man_page_have_the_same_options(self):
        manual = (SOURCE / "docs/cuda2dgen.1").read_text().replace("\\-", "-")
        options = [
            set(re.findall(r"--\w+", text)) for text in (self.generate("--help").stdout, manual)
        ]
        self.assertEqual(*options)
        self.assertRegex(self.generate("--version").stdout, r"^cuda2dgen \d+\.\d+\.\d+\n$")


class Explain(Case):
    def explain(self, spec):
        return " ".join(self.generate("--explain", spec).stdout.split())

    def test_an_element_wise_op(self):
        text = self.explain(BLEND)
        self.assertIn(
            "c2d_status blend_mix(const blend_arrays *m, float alpha, c2d_stream stream)", text
        )
        self.assertIn(
            "reads a, b, gain writes out math exact, and GPU and CPU give the same bits "
            "local t: float32",
            text,
        )
        self.assertIn("passes 1 pass over H x W, 3 bytes an element", text)
        self.assertNotIn("note", text)
        self.assertEqual(os.listdir(), [])

    def test_a_loop_that_all_elements_or_planes_share_runs_once(self):
        head = "arrays: {x: {type: float, planes: B, rows: H, cols: W, border: 0}, "
        head += "y: {type: float, planes: B, rows: H, cols: W}}\nparams: {n: int}\n"
        window = "sum(k, 0, n, x[plane][i][j + k])"
        for text, is_kept in (
            ("x - sum(u, 0, 3, v, 0, n, x[0][u][v])", True),
            ("x - sum(k, 0, 18, x[k][i][j])", True),
            (f"{window} / sum(k, 0, n, x[0][0][k])", False),
        ):
            said = self.explain(write("a.yaml", f"{head}ops: {{f: 'y = {text}'}}"))
            self.assertEqual("saves computing it again" in said, is_kept, text)

    def test_softmax_is_one_pass_and_normalising_by_a_total_is_two(self):
        arrays = "arrays: {x: {type: float, rows: H, cols: W}}\n"
        self.assertIn(
            "passes 1",
            self.explain(
                write("a.yaml", arrays + "ops: {f: x = x / row_sum(exp(x - row_max(x)))}")
            ),
        )
        self.assertIn(
            "passes 2", self.explain(write("a.yaml", arrays + "ops: {f: x = x / all_sum(x)}"))
        )

    def test_bytes_are_those_that_cross_from_memory(self):
        arrays = """arrays:
          a: {type: uint8, rows: H, cols: W, border: clamp}
          b: {type: uint8, rows: H, cols: W}
          half: {type: uint8, rows: H / 2, cols: W / 2, border: 0}
          small: {type: uint8, rows: h, cols: w}
          lut: {type: float, rows: 1, cols: 256, border: 0}
          per_row: {type: float, rows: H, cols: 1}
          wide: {type: uint8, rows: H, cols: 2 * W, border: 0}
        """.rstrip()
        pool = "max(u, 0, 1, max(v, 0, 1, a[2 * i + u][2 * j + v]))"
        for op, expected in {
            "b = sat(lut[0][a])": "2",
            f"half = {pool}": "5",
            f"small = {pool}": "5",
            "half = a[2*i][2*j] | a[2*i][2*j+1] | a[2*i+1][2*j] | a[2*i+1][2*j+1]": "5",
            "b = sat(sum(k, -3, 3, a[i + k][j]))": "2",
            "b = half[i / 2][j / 2]": "1.25",
            "b = wide[i][j] ^ wide[i][j + W]": "3",
            "b = sat(a * per_row + per_row[i][0])": "2",
        }.items():
            text = self.explain(write("a.yaml", f"{arrays}\nops:\n  f: {op}\n"))
            self.assertIn(f", {expected} bytes an element", text, op)

    def test_the_schedule_has_a_reason_and_loops_are_counted(self):
        arrays = """arrays:
          a: {type: float, rows: H, cols: W, border: clamp}
          b: {type: float, rows: H, cols: W}
          t: {type: float, rows: 1, cols: 1}
          k: {type: int, rows: H, cols: W}
        """.rstrip()
        box = "sum(u, -{0}, {0}, sum(v, -{0}, {0}, a[i + u][j + v]))".format
        for op, expected in {
            "b = a + 1": "because no element shares its reads",
            f"b = {box(2)}": "loop over u and v: 25 trips an element",
            f"b = {box('r')}": "u and v: trips set at run time",
            "b = a[k][j]": "slow path 'a' is read one element at a time, because its index comes",
            "var x = a; while (x > 1) x /= 2; b = x": "loop over a 'while': trips set at run time",
            "b = a[i][j * j]": "because its column does not move evenly with j",
            f"b = col_max(b + {box(9)})": "because a wide window has no tile",
        }.items():
            spec = write("a.yaml", f"{arrays}\nparams: {{r: int}}\nops:\n  f: {op}\n")
            self.assertIn(expected, self.explain(spec), op)
        for op in ["b = a[i][W - 1 - j]", f"b = {box(9)}", "b = a[i][j / 128]"]:
            spec = write("a.yaml", f"{arrays}\nops:\n  f: {op}\n")
            self.assertNotIn("slow path", self.explain(spec), op)

    def test_each_axis_of_a_nest_is_mapped(self):
        arrays = "arrays: {a: &a {type: float, rows: H, cols: W, border: 0}, b: *a}\n"
        groups = "sum(k, 0, g - 1, a[i][j / g * g + k])"
        for op, expected in {
            "b = a[j][i]": ["holds a[j][i], b[i][j] in", "axis i < a.rows is shared out"],
            f"b = a / {groups}": ["< g is walked by one thread, and is held whole", "'math: fast'"],
            "b = a - row_max(a)": ["j < a.cols is walked by as many threads", "suit the sizes"],
        }.items():
            text = self.explain(write("a.yaml", f"{arrays}params: {{g: int}}\nops:\n  f: {op}\n"))
            for words in expected:
                self.assertIn(words, text, op)
            self.assertNotIn("slow path", text, op)

    def test_loops_of_unknown_length_and_strided_windows_have_no_slow_path(self):
        arrays = "arrays: {a: &a {type: float, rows: H, cols: W, border: 0}, b: *a}\n"
        for op in (
            "b = sum(k, 0, n, a[int(a[i][k])][j])",
            "b = sum(k, 0, 31, a[i][4 * j - k])",
        ):
            text = self.explain(write("a.yaml", f"{arrays}params: {{n: int}}\nops:\n  f: {op}\n"))
            self.assertNotIn("slow path", text, op)

    def test_the_advice_for_a_sum_within_a_loop_leads_to_boxes_that_walk_the_sum(self):
        arrays = """arrays:
  x: {type: float, rows: N, cols: D}
  c: {type: float, rows: M, cols: D}
  d: {type: float, rows: N, cols: M, temporary: true}
  y: {type: float, rows: N, cols: 1}
"""
        distance = "sum(k, 0, D - 1, abs(x[i][k] - c[{}][k]))"
        for op, words in {
            f"y = min(m, 0, M - 1, {distance.format('m')})": "temporary with a column for each m",
            f"d = {distance.format('j')}; y = row_min(d)": "k < x.cols is walked by one thread",
        }.items():
            self.assertIn(words, self.explain(write("a.yaml", f"{arrays}ops:\n  f: {op}\n")), op)

    def test_no_figure_or_note_is_made_up(self):
        arrays = "arrays: {a: &a {type: float, rows: H, cols: W, border: 0}, b: *a}\n"
        loop = 'params: {r: int}\nops: {f: "b = sum(k, 0, r, a[k][j * k])"}'
        self.assertNotRegex(self.explain(write("a.yaml", arrays + loop)), r"\d{4} bytes")
        self.assertNotIn("to the same place", self.explain(SOURCE / "specs/flow.yaml"))

    def test_float64_and_wrapping_are_pointed_out(self):
        arrays = (
            "arrays: {x: {type: double, rows: H, cols: W}, b: {type: uint8, rows: H, cols: W}}\n"
        )
        text = self.explain(
            write("a.yaml", arrays + "ops: {f: x = x * 2, g: b = b + 1, h: b = b / 2}")
        )
        self.assertIn("'x = x * 2' computes in float64", text)
        self.assertIn("'b = b + 1' stores int32 into uint8, which can wrap", text)
        self.assertNotIn("'b = b / 2'", text)


@unittest.skipUnless(jsonschema, "needs the Python packages jsonschema and PyYAML")
class Schema(Case):
    def setUp(self):
        super().setUp()
        schema = json.loads(self.generate("--schema").stdout)
        jsonschema.Draft7Validator.check_schema(schema)
        self.validator = jsonschema.Draft7Validator(schema)

    def test_every_spec_of_the_project_is_valid(self):
        others = [*SOURCE.glob("examples/*.yaml"), *SOURCE.glob("tests/runtime/*.yaml")]
        for spec in [*SPECS, *others, SOURCE / "bench/basic_ops.yaml"]:
            with self.subTest(spec.name):
                self.validator.validate(yaml.safe_load(spec.read_text()))

    def test_mistakes_are_not(self):
        sound = {"type": "float", "rows": 1, "cols": "W"}
        self.assertTrue(self.validator.is_valid({"arrays": {"a": sound}}))
        for change in (
            {"dtype": "f32"},
            {"type": "long"},
            {"layout": "ragged"},
            {"rows": -1},
            {"channels": 5},
        ):
            self.assertFalse(self.validator.is_valid({"arrays": {"a": sound | change}}), change)
        self.assertFalse(self.validator.is_valid({"ops": {"f": "a = 1"}}))
