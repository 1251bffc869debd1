"""A name either works or is refused where it stands.

Every identifier of the generated code and the runtime's headers is tried, and a sample of those
of the C library and CUDA. CUDA2D_ALL_NAMES=1 takes all of those too, which needs many minutes.
"""

import os
import random
import re
import shutil
from pathlib import Path

from support import INCLUDES, NVCC, NVCC_STRICT, SOURCE, STRICT, Case, write

MUST_WORK = "data in m x y n on min sum y1 gamma norm stream pitch rows cols pi inf lambda".split()
MUST_WORK += "assert offsetof isnan defined".split()  # a patch is called like a function
MUST_NOT = "i j let and or not class NULL I linux c2d_x _x errno".split()
HEADERS = """assert complex ctype errno fenv float inttypes limits locale math pthread signal stdarg
             stdio stdlib string time unistd wchar""".split()
DEVICE_HEADERS = sorted((SOURCE / "runtime/include").rglob("*.cuh"))
PRELUDE = "#define _GNU_SOURCE\n" + "".join(f"#include <{name}.h>\n" for name in HEADERS)
RECTANGLE = "{type: float, rows: zH, cols: zW, border: clamp}"
JAGGED = "{type: float, rows: zN, cols: zL, layout: jagged, border: 0}"
AT_ONCE = 40


def identifiers(text):
    return set(re.findall(r"\b[A-Za-z]\w*", text))


def spec_of(arrays=(), params=(), ops=()):
    """Each line of the arguments has one name, so that a refusal's line tells which."""
    arrays = [f"za: {RECTANGLE}", f"zb: {RECTANGLE}", f"zx: {JAGGED}", f"zy: {JAGGED}", *arrays]
    sections = {"arrays": arrays, "params": params, "ops": ops}
    return "name: zz\n" + "".join(
        f"{key}:\n" + "".join(f"  {line}\n" for line in lines) for key, lines in sections.items()
    )


def used_everywhere(terms, prefix=""):
    """Ops that bring the terms into each kind of kernel."""
    total = " + ".join(terms)
    return [
        f"zflat: {prefix}zb = sqrt(za[i][j + 1]) * ({total}) + za[i / 2][j / 2] + za[i][2 * j]",
        f"zrows: {prefix}zy = zx[i][j + 1] * ({total}) / row_sum(zx * ({total}))",
        f"zwide: {prefix}zb = sum(zk, 0, za.rows, za[i + zk][j] * ({total}))",
        f"zall: {prefix}zb = col_max(za * ({total})) + all_sum(za)",
    ]


def as_arrays(names):
    reads = (
        f"zread: zb = {' + '.join(f'{name} * {name}[i][j + 1] + {name}[j][0]' for name in names)}"
    )
    writes = f"zwrite: {'; '.join(f'{name} += row_sum(za)' for name in names)}"
    return spec_of([f"{name}: {RECTANGLE}" for name in names], ops=[reads, writes])


def as_jagged_arrays(names):
    writes = f"zwrite: {'; '.join(f'{name} += row_sum(zx)' for name in names)}"
    return spec_of([f"{name}: {JAGGED}" for name in names], ops=[writes])


def as_params(names):
    return spec_of(params=[f"{name}: float" for name in names], ops=used_everywhere(names))


def as_sizes(names):
    arrays = [f"z{k}: {{type: int, rows: {name}, cols: 2}}" for k, name in enumerate(names)]
    return spec_of(arrays, ops=used_everywhere(names))


def as_locals(names):
    lets = "".join(f"let {name} = zW * {k}.5; " for k, name in enumerate(names))
    loops = f"zloops: zb = {' + '.join(f'sum({name}, 0, zW, za[i][{name}])' for name in names)}"
    return spec_of(ops=[*used_everywhere(names, lets), loops])


def as_ops(names):
    return spec_of(ops=[f"{name}: za = 1" for name in names])


class Names:
    def candidates(self):
        def preprocessed(*command):
            return identifiers(self.run_program(*command, *INCLUDES).stdout)

        ours = set()
        for path in [
            *(SOURCE / "templates").rglob("*.in"),
            *(SOURCE / "generated").glob("dimuon.*"),
        ]:
            ours |= identifiers(
                re.sub(
                    r"/\*.*?\*/|//[^\n]*|\{[{%#].*?[}%#]\}", "", path.read_text(), flags=re.DOTALL
                )
            )
        ours |= identifiers((SOURCE / "runtime/include/cuda2d.h").read_text())
        theirs = preprocessed(
            "cc", "-E", "-P", "-dD", write("all.c", PRELUDE + "#include <cuda2d/cpu/loops.h>\n")
        )
        if NVCC:
            theirs |= preprocessed(
                NVCC,
                "-std=c++17",
                "-E",
                "-Xcompiler=-P,-dD",
                write("all.cu", "".join(f'#include "{path}"\n' for path in DEVICE_HEADERS)),
            )
        if not os.environ.get("CUDA2D_ALL_NAMES"):
            ours = ours & self.in_kernels() | set(random.Random(1).sample(sorted(ours), 30))
            theirs = set(random.Random(1).sample(sorted(theirs), 30))
        return sorted(
            name
            for name in ours | theirs | {*MUST_WORK, *MUST_NOT}
            if not re.fullmatch(r"z[a-zA-Z]|z\d+|zflat|zrows|zall", name)
        )

    @staticmethod
    def in_kernels():
        """The variables that the templates declare around the user's names."""
        paths = [*SOURCE.glob("templates/c/*.in"), *SOURCE.glob("templates/gpu/[!a]*.in")]
        text = "".join(path.read_text() for path in paths)
        code = re.sub(r"/\*.*?\*/|//[^\n]*|\{[{%#].*?[}%#]\}", "", text, flags=re.DOTALL)
        return identifiers(code)

    def accepted(self, names, spec_for):
        refused = set()
        for start in range(0, len(names), 1000):
            batch = {
                write(f"one/{k}.yaml", spec_for([name])): name
                for k, name in enumerate(names[start : start + 1000])
            }
            message = self.generate("--check", *batch, status=None).stderr
            places = {}
            for path, line, column in re.findall(
                r"^(one/\d+\.yaml):(\d+):(\d+): error", message, re.MULTILINE
            ):
                places.setdefault(Path(path), []).append(
                    Path(path).read_text().splitlines()[int(line) - 1][int(column) - 1 :]
                )
            for path, texts in places.items():
                self.assertTrue(
                    any(text.startswith(batch[path]) for text in texts), (batch[path], texts)
                )
                refused.add(batch[path])
        return [name for name in names if name not in refused]

    def compile_outputs(self, host_files, kernel_files, headers):
        user = PRELUDE + "".join(f'#include "{header}"\n' for header in headers)
        for compiler in filter(shutil.which, ("gcc", "clang")):
            self.run_program(
                compiler, "-fsyntax-only", *STRICT, *INCLUDES, write("user.c", user), *host_files
            )
        self.run_program(
            "c++", "-fsyntax-only", *STRICT, *INCLUDES, write("user.cpp", user.partition("\n")[2])
        )
        if NVCC:
            syntax_only = ["--fdevice-syntax-only", "-Xcompiler=-fsyntax-only"]
            self.run_program(NVCC, *NVCC_STRICT, *INCLUDES, *syntax_only, "-c", *kernel_files)

    def check(self, spec_for, at_once=AT_ONCE):
        names = self.accepted(self.candidates(), spec_for)
        self.assertEqual([name for name in MUST_WORK if name not in names], [])
        self.assertEqual([name for name in MUST_NOT if name in names], [])
        for start in range(0, len(names), at_once):
            with self.subTest(names[start]):
                self.generate(
                    "--python", "--test", write("zz.yaml", spec_for(names[start : start + at_once]))
                )
                self.compile_outputs(
                    ["generated/zz.c", "generated/zz_test.c"],
                    ["generated/zz.cu"],
                    ["generated/zz.h"],
                )
                compile(Path("generated/zz.py").read_text(), "zz.py", "exec")


class ArrayNames(Names, Case):
    def test_rectangles(self):
        self.check(as_arrays)

    def test_jagged(self):
        self.check(as_jagged_arrays)


class ScalarNames(Names, Case):
    def test_params(self):
        self.check(as_params, 120)

    def test_sizes(self):
        self.check(as_sizes, 60)

    def test_locals_and_counters(self):
        self.check(as_locals, 120)


class SymbolNames(Names, Case):
    def test_ops(self):
        self.check(as_ops, 400)

    def test_specs(self):
        """Each identifier as a spec's name, and split into the names of a spec and its op."""

        def spec_for(name, ops):
            arrays = "arrays: {za: {type: int, rows: 1, cols: 1}}"
            return f"{arrays}\nname: {name}\nops:\n" + "".join(f"  {op}: za = 1\n" for op in ops)

        whole = self.candidates()
        halves = [name.split("_", 1) for name in whole if re.match(r"[A-Za-z0-9]+_[A-Za-z]", name)]
        pairs = [*([name, "zop"] for name in [*whole, "timer"]), *halves]
        ops_of = {}
        for start in range(0, len(pairs), 1000):
            batch = pairs[start : start + 1000]
            paths = [
                write(f"one/{k}.yaml", spec_for(name, [op])) for k, (name, op) in enumerate(batch)
            ]
            message = self.generate("--check", *paths, status=None).stderr
            refused = set(re.findall(r"^one/(\d+)\.yaml:(?:2:7|4:3): error", message, re.MULTILINE))
            for k, (name, op) in enumerate(batch):
                if str(k) not in refused:
                    ops_of.setdefault(name, []).append(op)
        self.assertNotIn("timer", ops_of)
        specs = [
            write(f"specs/s{k}.yaml", spec_for(*item)) for k, item in enumerate(ops_of.items())
        ]
        for start in range(0, len(specs), 300):
            stems = [path.stem for path in specs[start : start + 300]]
            self.generate(*specs[start : start + 300])
            part = '#define size_1 size_1_{0}\n#include "generated/{0}.{1}"\n#undef size_1\n'
            host, kernels = (
                write(f"joined.{ending}", "".join(part.format(stem, ending) for stem in stems))
                for ending in ("c", "cu")
            )
            with self.subTest(stems[0]):
                self.compile_outputs([host], [kernels], [f"generated/{stem}.h" for stem in stems])
