"""The committed output compiles without a warning, with each compiler that is installed."""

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

GENERATED = SOURCE / "generated"


# Each of these has code that is never reached.
UNREACHED = """
arrays: {a: {type: float, rows: H, cols: W, border: 0}, b: {type: float, rows: H, cols: W}}
ops:
  exact_box: b = sum(u, -5, 5, sum(v, -5, 5, a[i + u][j + v]))
  one_trip: for (k = 0; k < 3; k++) { b += a; break }
"""


class HostCompilers(Case):
    def check(self, c, cxx):
        everything = "".join(f'#include "{GENERATED}/{spec.stem}.h"\n' for spec in SPECS) * 2
        flags = [*STRICT, "-Wpedantic", "-Wshadow", "-Wconversion", *INCLUDES]
        self.run_program(c, "-std=c11", *flags, "-fsyntax-only", write("all.c", everything))
        self.run_program(cxx, "-std=c++17", *flags, "-fsyntax-only", write("all.cpp", everything))
        self.generate(write("unreached.yaml", UNREACHED))
        sources = [*GENERATED.glob("*.c"), "generated/unreached.c"]
        self.run_program(c, "-std=c11", "-O2", *flags, "-c", *sources)

    @needs("gcc", "g++")
    def test_gcc(self):
        self.check("gcc", "g++")

    @needs("clang", "clang++")
    def test_clang(self):
        self.check("clang", "clang++")


class DefaultOfCuda12(Case):
    def test_sm_52_gets_no_newer_instruction(self):
        """CUDA 13 cannot compile for it, so this looks at what the preprocessor leaves."""
        source = write("math.c", "#include <cuda2d/element/arithmetic.h>\n")
        for architecture, has_tanh in ((520, False), (750, True)):
            code = self.run_program(
                "cc", "-E", f"-D__CUDA_ARCH__={architecture}", *INCLUDES, source
            )
            self.assertEqual("tanh.approx" in code.stdout, has_tanh)
            self.assertNotRegex(code.stdout, r"\.NaN|cvt\.rn\.bf16")


class Nvcc:
    def check(self, choose, stems, phase):
        asks_for_five_blocks = SOURCE / "bench/specs/rope.yaml"
        self.generate(write("unreached.yaml", UNREACHED), asks_for_five_blocks)
        sources = [*(GENERATED / f"{stem}.cu" for stem in stems), *Path("generated").glob("*.cu")]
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
            command = ["cc", "-xc", "-E", "-Iother", *INCLUDES, GENERATED / f"blend.{ending}"]
            self.assertIn("generate it again", self.run_program(*command, status=1).stderr)
