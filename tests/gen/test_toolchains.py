"""The example specs' output compiles without a warning, with each compiler that is installed."""

import os
import re
from pathlib import Path

from support import (
    INCLUDES,
    NVCC,
    NVCC_STRICT,
    SOURCE,
    SPECS,
    STRICT,
    Case,
    needs,
    needs_nvcc,
    write,
)

# Each of these has code that is never reached.
UNREACHED = """
arrays: {a: {type: float, rows: H, cols: W, border: 0}, b: {type: float, rows: H, cols: W}}
ops:
  exact_box: b = sum(u, -5, 5, sum(v, -5, 5, a[i + u][j + v]))
  one_trip: for (k = 0; k < 3; k++) { b += a; break }
"""


# nvcc crashes on the plain form of the first three, and warns of the last.
TRYING = """
arrays: {a: &a {type: int8, rows: H, cols: W}, b: *a, s: {type: int64, rows: H, cols: 1}}
ops:
  dot: s = row_sum(a * b)
  wide_dot: s = row_sum(int64(a) * b)
  tripled: s = row_sum(a * 3)
  by_zero: a = a / 0.0
"""


class HostCompilers(Case):
    def check(self, c, cxx):
        everything = "".join(f'#include "generated/{spec.stem}.h"\n' for spec in SPECS) * 2
        self.generate(write("unreached.yaml", UNREACHED), *SPECS)
        flags = [*STRICT, "-Wpedantic", "-Wshadow", "-Wconversion", *INCLUDES]
        self.run_program(c, "-std=c11", *flags, "-fsyntax-only", write("all.c", everything))
        self.run_program(cxx, "-std=c++17", *flags, "-fsyntax-only", write("all.cpp", everything))
        sources = Path("generated").glob("*.c")
        self.run_program(c, "-std=c11", "-O2", *flags, "-c", *sources)

    @needs("gcc", "g++")
    def test_gcc(self):
        self.check("gcc", "g++")

    @needs("clang", "clang++")
    def test_clang(self):
        self.check("clang", "clang++")


class DefaultOfCuda12(Case):
    def test_sm_52_is_refused_by_name(self):
        """CUDA 13 cannot compile for it, so this asks the preprocessor."""
        source = write("kernels.cpp", "#include <cuda2d/thread/device.cuh>\n")
        command = ["cc", "-E", *INCLUDES, f"-I{SOURCE}/tests/standin/include", source]
        self.run_program(*command, "-D__CUDA_ARCH__=750")
        self.assertIn("sm_75", self.run_program(*command, "-D__CUDA_ARCH__=520", status=1).stderr)


class Views(Case):
    @needs("g++")
    def test_a_temporary_container_has_none(self):
        head = "#include <cuda2d.hpp>\n#include <vector>\nstd::vector<int> kept(4);\n"
        for container, status in (("kept", 0), ("std::vector<int>(4)", 1)):
            source = write("view.cpp", f"{head}c2d_array a = c2d::view({container}, 2, 2);\n")
            said = self.run_program(
                "g++", "-std=c++17", "-fsyntax-only", *INCLUDES, source, status=status
            )
            self.assertEqual("outlive this temporary" in said.stderr, status == 1)


class LongOps(Case):
    def test_a_median_of_400_exchanges_on_three_channels_compiles_in_seconds(self):
        lines = [f"var t{k} = a[i + {k // 7 - 3}][j + {k % 7 - 3}]" for k in range(49)]
        for n in range(400):
            low, high = f"t{n * 5 % 49}", f"t{(n * 5 + 1 + n // 49) % 49}"
            lines.append(
                f"let m{n} = min({low}, {high}); {high} = max({low}, {high}); {low} = m{n}"
            )
        arrays = "{a: &a {type: uchar3, rows: H, cols: W, border: clamp}, b: *a}"
        body = "".join(f"    {line}\n" for line in [*lines, "b = t24"])
        self.generate(write("median.yaml", f"arrays: {arrays}\nops:\n  f: |\n{body}"))
        before = os.times().children_user
        self.run_program("cc", "-O2", "-fopenmp", *INCLUDES, "-c", "generated/median.c")
        self.assertLess(os.times().children_user - before, 20)


class Nvcc:
    def check(self, choose, stems, phase):
        asks_for_five_blocks = SOURCE / "bench/specs/rope.yaml"
        specs = [spec for spec in SPECS if spec.stem in stems]
        specs += [write("unreached.yaml", UNREACHED), write("trying.yaml", TRYING)]
        self.generate(asks_for_five_blocks, *specs)
        sources = Path("generated").glob("*.cu")
        listed = re.findall(r"sm_(\d+)", self.run_program(NVCC, "--list-gpu-code").stdout)
        architecture = choose(number for number in map(int, listed) if number >= 75)
        command = [NVCC, f"-arch=sm_{architecture}", *NVCC_STRICT, *INCLUDES, phase, *sources]
        self.assertEqual(self.run_program(*command).stderr, "")


@needs_nvcc
class OldestArchitecture(Nvcc, Case):
    def test_kernels_compile(self):
        # The host's half of a file is the same for every architecture.
        self.check(min, [spec.stem for spec in SPECS], "--cubin")


@needs_nvcc
class NewestArchitecture(Nvcc, Case):
    def test_kernels_compile(self):
        # A newer GPU takes no other code than sm_90, so a few kinds of kernel are enough.
        self.check(max, ["blend", "csr", "heat_volume", "layer_norm", "levels"], "--compile")


class OtherRelease(Case):
    def test_generated_files_ask_to_be_generated_again(self):
        config = "#define C2D_CONFIG_H\n#define C2D_VERSION_MAJOR 99\n#define C2D_VERSION_MINOR 0\n"
        write("other/cuda2d/config.h", config)
        for ending in ("h", "c", "cu"):
            command = [
                "cc",
                "-xc",
                "-E",
                "-Iother",
                *INCLUDES,
                SOURCE / f"generated/blend.{ending}",
            ]
            self.assertIn("generate it again", self.run_program(*command, status=1).stderr)
