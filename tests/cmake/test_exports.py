"""Libraries that are installed for others, and libraries for the CPU alone."""

import os
import sys

from projects import FIND, LIBRARY, MAIN, SPEC, Projects
from support import CMAKE, Case, needs_nvcc, write

USE_MODULE = """
import numpy, one
a = numpy.zeros((1, 1), numpy.int32)
one.set(a=a)
print(a.item())
"""


class InstalledLibraries(Projects, Case):
    def test_a_static_library(self):
        self.write_project(FIND, LIBRARY % "", "cuda2d_install(kernels EXPORT mine)")
        self.check_builds(f"-DCMAKE_PREFIX_PATH={self.install()}")
        self.check_downstream()

    def test_a_shared_library_in_an_export_that_the_project_installs_too(self):
        self.write_project(
            FIND,
            LIBRARY % "SHARED CPU_ONLY",
            "cuda2d_install(kernels EXPORT mineTargets)",
            "install(EXPORT mineTargets NAMESPACE mine:: FILE mineConfig.cmake",
            "  DESTINATION share/mine)",
        )
        self.check_builds(f"-DCMAKE_PREFIX_PATH={self.install()}")
        self.check_downstream()

    def test_a_module_imports_whatever_its_target_is_called(self):
        self.write_project(
            FIND,
            LIBRARY % "PYTHON CPU_ONLY",
            "set_target_properties(kernels PROPERTIES OUTPUT_NAME other VERSION 1.2)",
            "cuda2d_install(kernels PYTHON_DESTINATION site)",
            "install(TARGETS kernels DESTINATION plain)",
            'install(DIRECTORY "${CMAKE_BINARY_DIR}/kernels_generated/" DESTINATION plain',
            '  FILES_MATCHING PATTERN "*.py")',
        )
        self.check_builds(f"-DCMAKE_PREFIX_PATH={self.install()}")
        self.run_program(CMAKE, "--install", "out", "--prefix", "mine")
        os.rename("out", "gone")
        for directory in ("mine/site", "mine/plain"):
            found = self.run_program(sys.executable, "-c", USE_MODULE, cwd=directory)
            self.assertEqual(found.stdout, "41\n")


@needs_nvcc
class CpuOnly(Projects, Case):
    def check_has_no_cuda(self):
        self.assertNotIn("cudaMalloc", self.run_program("nm", "out/app").stdout)
        refusal = self.run_program("out/app", status=1, env={"CUDA2D_DEVICE": "cuda"}).stderr
        self.assertIn("built without CUDA", refusal)

    def test_from_an_install_that_has_cuda(self):
        self.write_project(FIND, LIBRARY % "CPU_ONLY")
        self.check_builds(f"-DCMAKE_PREFIX_PATH={self.install()}")
        self.check_has_no_cuda()

    def test_where_there_is_no_toolkit(self):
        self.write_project(FIND, LIBRARY % "")
        hidden = "-DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON"
        self.check_builds(f"-DCMAKE_PREFIX_PATH={self.install()}", hidden)
        self.check_has_no_cuda()

    def test_it_leaves_the_gpu_to_another_library(self):
        prefix = self.install()
        for kind in ("STATIC", "SHARED"):
            self.write_project(
                FIND,
                LIBRARY % "",
                f"cuda2d_add_library(modest {kind} CPU_ONLY SPECS two.yaml)",
                "link_libraries(modest)",
            )
            write("app/two.yaml", SPEC % 2)
            calls = "two_set(NULL, NULL); fputs(c2d_last_error(), stderr);"
            write(
                "app/main.c", '#include "two.h"' + MAIN.replace("int32_t a", f"{calls} int32_t a")
            )
            self.check_builds(f"-DCMAKE_PREFIX_PATH={prefix}")
            said = self.run_program("out/app", status=None, env={"CUDA2D_DEVICE": "cuda"}).stderr
            self.assertIn("two_set: the arrays struct is null", said)
            self.assertNotIn("built without CUDA", said)
