"""Input past each limit is refused quickly, and below the limits the cost is linear."""

import os
import resource
import subprocess

from support import GENERATOR, SOURCE, Case, write

ARRAY = "arrays:\n  a: &a {type: int, rows: H, cols: W}\n"


def with_op(statements):
    return f"{ARRAY}ops:\n  f: |\n    {statements}\n"


def with_arrays(count):
    names = [f"b{k}" for k in range(count - 1)]
    return (
        ARRAY
        + "".join(f"  {name}: *a\n" for name in names)
        + f"ops:\n  f: a = {' + '.join(names)}\n"
    )


def with_ops(count):
    return ARRAY + "ops:\n" + "".join(f"  f{k}: a = sat(a * {k}.5 + i)\n" for k in range(count))


def with_functions(bodies, call="f0(a)"):
    """In each body, g is the next function."""
    lines = [f"  f{k}(x): {body.replace('g(', f'f{k + 1}(')}\n" for k, body in enumerate(bodies)]
    return f"functions:\n{''.join(lines)}{with_op(f'a = {call}')}"


def cost_of(spec, cap=None):
    """The exit status, message, processor seconds and peak kilobytes of one run."""

    def limit_memory():
        if cap:
            resource.setrlimit(resource.RLIMIT_AS, (cap, cap))

    with subprocess.Popen(
        [GENERATOR, spec], stderr=subprocess.PIPE, preexec_fn=limit_memory
    ) as process:
        message = process.stderr.read().decode(errors="replace")
        _, status, usage = os.wait4(process.pid, 0)
    return (
        os.waitstatus_to_exitcode(status),
        message,
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss,
    )


class Limits(Case):
    def check_refused(self, text, reason):
        status, message, seconds, _ = cost_of(write("big.yaml", text), cap=256 << 20)
        self.assertEqual(status, 1, message[:500])
        self.assertIn(reason, message[:5000])
        for _ in range(3):  # on a busy machine, one run can take twice as long as another
            seconds = seconds if seconds < 1 else cost_of("big.yaml", cap=256 << 20)[2]
        self.assertLess(seconds, 1)
        self.assertLess(len(message), 50000)

    def check_accepted(self, text):
        status, message, _, _ = cost_of(write("big.yaml", text), cap=256 << 20)
        self.assertEqual((status, message), (0, ""))

    def test_file_size(self):
        self.check_accepted(ARRAY.ljust(4 << 20, "#"))
        self.check_refused(ARRAY.ljust((4 << 20) + 1, "#"), "limit of 4 MiB")
        self.assertIn("limit of 4 MiB", cost_of("/dev/zero", cap=256 << 20)[1])

    def test_yaml_depth(self):
        self.check_refused("doc: " + "[" * 31 + "]" * 31, "'doc' takes text")
        for depth in (32, 80000):
            self.check_refused("doc: " + "[" * depth + "]" * depth, "limit of 32")

    def test_nodes(self):
        doubling = "".join(f"k{k + 1}: &k{k + 1} [*k{k}, *k{k}]\n" for k in range(30))
        self.check_refused("k0: &k0 x\n" + doubling, "1,000,000 nodes")
        self.check_refused("doc: [" + "1," * 1000001 + "]", "1,000,000 nodes")
        self.check_refused(
            "doc: &text " + "x" * 2000000 + "\nops: [" + "*text," * 1000 + "]", "16 MiB"
        )

    def test_tag_directives(self):
        directives = "".join(f"%TAG !t{k}! tag:yaml.org,2002:\n" for k in range(40000)) + "---\n"
        write("big.yaml", f"{directives}doc: !t39999!str text\n{ARRAY}")
        status, _, seconds, _ = cost_of("big.yaml")
        self.assertEqual(status, 0)
        self.assertLess(seconds, 1)
        tags = ", ".join(f"!t{k}!str x" for k in range(40000))
        self.check_refused(f"{directives}doc: [{tags}]", "limit of 100 %TAG directives")

    def test_expression_depth(self):
        self.check_accepted(with_op("a = " + "abs(" * 255 + "a" + ")" * 255))
        for count in (257, 500000):
            for opening, closing in (
                ("abs(", ")"),
                ("(", ")"),
                ("- ", ""),
                ("a?a:", ""),
                ("", "+a"),
                ("", ".r"),
            ):
                self.check_refused(
                    with_op(f"a = {opening * count}a{closing * count}"), "limit of 256"
                )

    def test_arrays_in_an_op(self):
        self.check_accepted(with_arrays(64))
        self.check_refused(with_arrays(65), "limit of 64 arrays")

    def test_reductions_in_an_op(self):
        self.check_accepted(with_op("a = 0" + " + all_sum(a)" * 64))
        self.check_refused(with_op("a = 0" + " + all_sum(a)" * 65), "limit of 64 reductions")

    def test_calls_that_multiply(self):
        self.check_accepted(with_functions(["g(x * 3) + g(x ^ 5)"] * 10 + ["x"]))
        self.check_accepted(with_functions(["g(x) + g(x)"] * 60 + ["x"]))  # which are one call
        for body in [
            "g(x * 3) + g(x ^ 5)",
            "sum(k, 0, 1, g(x + k) * g(x - k))",
            "where(x > 0, g(x * x), g(-x * x))",
            "dot(g(vec(x, a, i, j)), g(vec(x, a, j, i))) * 0 + g(x * x)".replace(
                "(x, a", "(dot(x, 1), a"
            ),
            "var t = x; while (t > 0) { if (g(t) > 1) return t; t = g(t) }; return g(t * t)",
        ]:
            self.check_refused(with_functions([body] * 40 + ["dot(x, 1)"]), "limit of 400000 terms")

    def test_aliases_that_multiply(self):
        aliases = "".join(f"  g{k}: *f\n" for k in range(300))
        self.check_refused(
            f"{ARRAY}ops:\n  f: &f {'a += 1; ' * 5000}\n{aliases}", "limit of 400000 terms"
        )

    def test_calls_that_nest(self):
        self.check_accepted(with_functions(["g(x + 1)"] * 63 + ["x"]))
        self.check_refused(with_functions(["g(x + 1)"] * 64 + ["x"]), "limit of 64")
        deep = "-(" * 100 + "g(x)" + ")" * 100
        self.check_refused(with_functions([deep] * 60 + ["x"]), "limit of 1000 levels")
        self.check_accepted(with_op("if (a) " * 100 + "a = 1"))
        self.check_refused(with_op("if (a) " * 101 + "a = 1"), "limit of 100")

    def test_a_flood_of_errors(self):
        self.check_refused(with_op("a = nothing;" * 100000), "unknown name 'nothing'")

    def test_locals_that_double_do_not_explode(self):
        lets = "".join(f"let t{k + 1} = t{k} + t{k};" for k in range(2000))
        self.check_accepted(with_op(f"let t0 = a; {lets} a = t2000"))


class Growth(Case):
    def test_time_and_memory_are_linear_in_the_ops(self):
        small, large = (cost_of(write("many.yaml", with_ops(count))) for count in (1000, 10000))
        self.assertEqual((small[0], large[0]), (0, 0))
        self.assertLess(large[2], 30 * max(small[2], 0.02))  # quadratic would be 100 times
        self.assertLess(large[3], 12 * small[3])

    def test_time_is_linear_in_the_reads_of_constant_planes(self):
        def cost(count):
            stack = "  s: {type: int, planes: P, rows: H, cols: W, border: 0}\n"
            reads = "; ".join(f"a += s[{k}][i][j]" for k in range(count))
            return cost_of(write("planes.yaml", f"{ARRAY}{stack}ops:\n  f: {reads}\n"))

        small, large = cost(1000), cost(10000)
        self.assertEqual((small[0], large[0]), (0, 0))
        self.assertLess(large[2], 30 * max(small[2], 0.02))

    def test_a_typical_spec_fits_in_10_megabytes(self):
        self.assertEqual(cost_of(SOURCE / "specs/blend.yaml", cap=10 << 20)[:2], (0, ""))
