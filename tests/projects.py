"""A user's CMake project outside the checkout, for the tests that build one."""

import shutil
import time
from pathlib import Path

from support import BUILD, CMAKE, NVCC, SOURCE, write

SPEC = "arrays: {a: {type: int, rows: 1, cols: 1}}\nops: {set: a = %d}\n"
MAIN = r"""
#include <stdio.h>
#include "one.h"
int main(void)
{
    one_arrays m;
    int32_t a = 0;
    C2D_CHECK(one_create(&m, NULL, C2D_AUTO));
    C2D_CHECK(one_set(&m, NULL));
    C2D_CHECK(one_download_a(&m, &a, 0, NULL));
    one_destroy(&m);
    printf("%d\n", a);
    return 0;
}
"""
FIND = "find_package(cuda2dgen REQUIRED)"
LIBRARY = 'cuda2d_add_library(kernels %s SPECS "my specs/one.yaml")'
WITHOUT_CUDA = "-DCUDA2D_CUDA=OFF"


class Projects:
    def install(self):
        self.run_program(CMAKE, "--install", BUILD, "--prefix", "first place")
        return Path("first place").rename("moved prefix").resolve()

    def write_project(self, *lines, languages="C", main="main.c"):
        write("app/my specs/one.yaml", SPEC % 41)
        write(f"app/{main}", MAIN)
        opening = ["cmake_minimum_required(VERSION 3.21)", f"project(app {languages})"]
        closing = [f"add_executable(app {main})", "target_link_libraries(app PRIVATE kernels)", ""]
        write("app/CMakeLists.txt", "\n".join([*opening, *lines, *closing]))

    def build(self):
        return self.run_program(
            CMAKE, "--build", "out", "--parallel", 4, "--config", "Debug"
        ).stdout

    def check_builds(self, *options, program="out/app"):
        # GNU ld's dependency lists do not escape spaces, so with them CMake always links again.
        options = ("-DCMAKE_LINK_DEPENDS_USE_LINKER=OFF", "-DCMAKE_CUDA_ARCHITECTURES=75", *options)
        self.run_program(CMAKE, "-S", "app", "-B", "out", *options)
        self.build()
        self.assertEqual(self.run_program(program).stdout, "41\n")
        self.assertNotRegex(self.build(), "Generating|Compiling|Building|Linking")

    def check_rebuilds(self, program="out/app"):
        time.sleep(0.05)
        write("app/my specs/one.yaml", SPEC % 42)
        self.assertEqual(
            "one.cu" in self.build().partition("Generating one.h, one.c and one.cu")[2], bool(NVCC)
        )
        self.assertEqual(self.run_program(program).stdout, "42\n")

    def repository(self):
        """A git repository of the source as it stands, on the branch `trial`."""
        for name in ("cmake", "docs", "examples", "gen", "python", "runtime", "specs", "templates"):
            shutil.copytree(SOURCE / name, f"repository/{name}")
        for name in ("CMakeLists.txt", "README.md", "CHANGELOG.md", "pyproject.toml"):
            shutil.copy(SOURCE / name, "repository")
        settings = ["user.name=test", "user.email=test@example.invalid", "commit.gpgsign=false"]
        git = ["git", "-C", "repository", *(word for s in settings for word in ("-c", s))]
        for command in ("init", "checkout -b trial", "add .", "commit -m Start"):
            self.run_program(*git, *command.split())
        return Path("repository").resolve()

    def check_downstream(self):
        """Links the installed package `mine`, with its source and cuda2dgen gone."""
        self.run_program(CMAKE, "--install", "out", "--prefix", "mine")
        prefix = Path("mine").rename("mine moved").resolve()
        for gone in ("out", "app", "moved prefix", "repository"):
            shutil.rmtree(gone, ignore_errors=True)
        self.write_project(
            "find_package(mine REQUIRED)", "add_library(kernels ALIAS mine::kernels)"
        )
        self.check_builds(f"-DCMAKE_PREFIX_PATH={prefix}")
