"""Projects outside the checkout, in each way that a build can take cuda2dgen in."""

import os
import re
import unittest
from pathlib import Path

from projects import FIND, LIBRARY, MAIN, SPEC, WITHOUT_CUDA, Projects
from support import BUILD, CMAKE, GENERATOR, NVCC, SOURCE, Case, needs, needs_nvcc, write

CLANG = os.environ.get("CUDA2D_CLANG")


class FindPackage(Projects, Case):
    def test_make_from_a_c_project(self):
        self.write_project("find_package(cuda2dgen 0.1 REQUIRED)", LIBRARY % "")
        self.check_builds(f"-DCMAKE_PREFIX_PATH={self.install()}", "-GUnix Makefiles")
        self.check_rebuilds()
        os.remove("out/kernels_generated/one.c")
        self.assertIn("Generating", self.build())

    @needs("ninja")
    def test_ninja_with_a_shared_library_from_a_cxx_project(self):
        self.write_project(FIND, LIBRARY % "SHARED", languages="CXX", main="main.cpp")
        self.check_builds(f"-DCMAKE_PREFIX_PATH={self.install()}", "-GNinja")
        self.assertTrue(Path("out/libkernels.so").exists())
        self.check_rebuilds()

    @needs("ninja")
    def test_ninja_multi_config_with_a_self_test(self):
        self.write_project(
            FIND,
            LIBRARY % "",
            "enable_testing()",
            'cuda2d_add_test(proof SPECS "my specs/one.yaml")',
        )
        self.check_builds(
            f"-DCMAKE_PREFIX_PATH={self.install()}", "-GNinja Multi-Config", program="out/Debug/app"
        )
        self.assertIn(
            "proof",
            self.run_program(
                Path(CMAKE).with_name("ctest"), "--test-dir", "out", "-C", "Debug"
            ).stdout,
        )
        self.assertRegex(
            self.run_program("out/Debug/proof", "--bench").stdout, r"GB/s +of a copy\none_set "
        )

    @needs_nvcc
    def test_a_cuda_project(self):
        self.write_project(FIND, LIBRARY % "", languages="CUDA", main="main.cu")
        self.check_builds(f"-DCMAKE_PREFIX_PATH={self.install()}", f"-DCMAKE_CUDA_COMPILER={NVCC}")
        self.assertFalse(Path("out/kernels_nvcc").exists())

    @unittest.skipUnless(NVCC and CLANG, "CUDA2D_CLANG names no Clang that knows this CUDA")
    def test_clang_as_the_cuda_compiler(self):
        specs = " ".join(f'"{SOURCE}/specs/{name}.yaml"' for name in ("layer_norm", "dimuon"))
        self.write_project(
            FIND,
            f'cuda2d_add_library(kernels SPECS "my specs/one.yaml" {specs})',
            languages="C CUDA",
        )
        self.check_builds(
            f"-DCMAKE_PREFIX_PATH={self.install()}",
            f"-DCMAKE_CUDA_COMPILER={CLANG}",
            f"-DCUDAToolkit_ROOT={Path(NVCC).parent.parent}",
            "-DCMAKE_CUDA_FLAGS=-Wall -Werror -Wno-unknown-cuda-version",
            "-DCMAKE_CUDA_ARCHITECTURES=90",
        )

    def test_build_testing_turns_tests_off(self):
        self.write_project(
            FIND,
            LIBRARY % "CPU_ONLY",
            "enable_testing()",
            'cuda2d_add_test(proof SPECS "my specs/one.yaml")',
        )
        self.check_builds(f"-DCMAKE_PREFIX_PATH={self.install()}", "-DBUILD_TESTING=OFF")
        self.assertFalse(Path("out/proof").exists())
        self.assertNotIn("add_test", Path("out/CTestTestfile.cmake").read_text())
        self.run_program(
            CMAKE,
            "-S",
            SOURCE,
            "-B",
            "own",
            WITHOUT_CUDA,
            "-DBUILD_TESTING=OFF",
            "-DCUDA2D_EXAMPLES=OFF",
        )
        self.assertFalse(Path("own/tests").exists())

    @needs_nvcc
    def test_no_architectures_are_added_when_they_are_off(self):
        self.write_project(FIND, LIBRARY % "")
        options = [f"-DCMAKE_PREFIX_PATH={self.install()}", "-DCMAKE_CUDA_ARCHITECTURES=OFF"]
        self.run_program(CMAKE, "-S", "app", "-B", "out", "-GUnix Makefiles", *options)
        rules = Path("out/CMakeFiles/kernels.dir/build.make").read_text()
        (command,) = [line for line in rules.splitlines() if "-std=c++17" in line]
        self.assertNotIn("arch=", command)

    @needs_nvcc
    def test_an_architecture_below_sm_75_is_raised_to_it(self):
        self.write_project(FIND, LIBRARY % "")
        options = [f"-DCMAKE_PREFIX_PATH={self.install()}", "-DCMAKE_CUDA_ARCHITECTURES=52;86"]
        self.run_program(CMAKE, "-S", "app", "-B", "out", "-GUnix Makefiles", *options)
        rules = Path("out/CMakeFiles/kernels.dir/build.make").read_text()
        self.assertEqual(set(re.findall(r"sm_(\d+)", rules)), {"75", "86"})

    def test_a_specs_file_name_stays_text(self):
        self.write_project(FIND, "cuda2d_add_library(kernels SPECS one.yaml [[${x}.yaml]])")
        write("app/one.yaml", SPEC % 41)
        write("app/${x}.yaml", "name: two\n" + SPEC % 2)
        self.check_builds(f"-DCMAKE_PREFIX_PATH={self.install()}")
        self.assertIn("two_set", self.run_program("nm", "out/libkernels.a").stdout)

    def test_a_hand_written_custom_command(self):
        spec = '"${CMAKE_SOURCE_DIR}/my specs/one.yaml"'
        self.write_project(
            FIND,
            f"add_custom_command(OUTPUT one.h one.c one.cu DEPENDS {spec}",
            f"  COMMAND cuda2dgen::cuda2dgen -o . {spec} VERBATIM)",
            f"add_library(kernels one.c {'one.cu' * bool(NVCC)})",
            'target_include_directories(kernels PUBLIC "${CMAKE_BINARY_DIR}")',
            "target_link_libraries(kernels PUBLIC cuda2dgen::runtime)",
            languages="C CUDA" if NVCC else "C",
        )
        self.check_builds(f"-DCMAKE_PREFIX_PATH={self.install()}", f"-DCMAKE_CUDA_COMPILER={NVCC}")


class OwnTree(Case):
    def test_without_numpy_its_tests_are_skipped(self):
        hidden = write("hidden/numpy.py", "raise ImportError").parent.resolve()
        settings = os.environ | {"PYTHONPATH": str(hidden)}
        self.run_program(CMAKE, "-S", SOURCE, "-B", "own", WITHOUT_CUDA, env=settings)
        ctest = Path(CMAKE).with_name("ctest")
        printed = self.run_program(ctest, "--test-dir", "own", "-R", r"^selftest\.").stdout
        self.assertIn("selftest.all (Skipped)", printed)


class Refusals(Projects, Case):
    def refusal(self, prefix):
        command = [CMAKE, "-S", "app", "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}"]
        return " ".join(self.run_program(*command, status=1).stderr.split())

    def test_a_generator_expression_among_the_specs(self):
        self.write_project(FIND, "cuda2d_add_library(kernels SPECS $<$<CONFIG:Debug>:one.yaml>)")
        self.assertIn("SPECS takes no generator expressions", self.refusal(self.install()))

    def test_warnings_under_werror(self):
        self.write_project(FIND, LIBRARY % "WERROR")
        write("app/my specs/one.yaml", SPEC.replace("%d", "a & 1 == 0"))
        self.run_program(CMAKE, "-S", "app", "-B", "out", f"-DCMAKE_PREFIX_PATH={self.install()}")
        self.assertIn("--werror", self.run_program(CMAKE, "--build", "out", status=2).stderr)

    @needs_nvcc
    def test_a_package_from_another_major_version_of_cuda(self):
        prefix = self.install()
        (config,) = prefix.rglob("cuda2dgenConfig.cmake")
        header = prefix / "include/cuda2d/config.h"
        for path in (config, header):
            path.write_text(re.sub(r"(EQUAL|CUDA|CUDA_MAJOR) 1\d\b", r"\1 11", path.read_text()))
        self.write_project(FIND, LIBRARY % "")
        self.assertIn("was built with CUDA 11, but the project has found", self.refusal(prefix))
        self.generate("app/my specs/one.yaml")
        result = self.run_program(NVCC, f"-I{prefix}/include", "-E", "generated/one.cu", status=1)
        self.assertIn("built with another major version of CUDA", result.stderr)


class Subproject(Projects, Case):
    UNTOUCHED = """
        if(NOT "${CMAKE_BUILD_TYPE}" STREQUAL "%s" OR CMAKE_C_FLAGS OR CMAKE_C_STANDARD
           OR TARGET behaviour OR TARGET vector_add)
          message(FATAL_ERROR "the subproject has reached into its parent")
        endif()"""

    def test_add_subdirectory(self):
        self.write_project(
            f'add_subdirectory("{SOURCE}" cuda2dgen)', self.UNTOUCHED % "Debug", LIBRARY % ""
        )
        self.check_builds(
            "-DCMAKE_BUILD_TYPE=Debug",
            "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
            f"-DCUDA2D_CUDA={bool(NVCC)}",
        )
        commands = Path("out/compile_commands.json").read_text().splitlines()
        (own,) = [line for line in commands if '"command"' in line and "app.dir" in line]
        self.assertNotRegex(own, r" -(W|O|f|std)")

    @needs("git")
    def test_fetch_content_in_a_cross_build_without_cuda(self):
        self.write_project(
            "include(FetchContent)",
            "FetchContent_Declare(cuda2dgen",
            f'  GIT_REPOSITORY "file://{self.repository()}" GIT_TAG trial)',
            "FetchContent_MakeAvailable(cuda2dgen)",
            self.UNTOUCHED % "",
            LIBRARY % "",
            "cuda2d_install(kernels EXPORT mine)",
        )
        cross = [WITHOUT_CUDA, "-DCMAKE_SYSTEM_NAME=Linux"]
        self.assertIn(
            "CUDA2D_GENERATOR",
            self.run_program(CMAKE, "-S", "app", "-B", "out", *cross, status=1).stderr,
        )
        self.check_builds(*cross, f"-DCUDA2D_GENERATOR={GENERATOR}")
        self.assertIn(
            "built without CUDA",
            self.run_program("out/app", status=1, env={"CUDA2D_DEVICE": "cuda"}).stderr,
        )
        self.check_downstream()

    @needs("aarch64-linux-gnu-gcc", "qemu-aarch64")
    def test_a_toolchain_for_arm_whose_checks_do_not_link(self):
        self.write_project(
            f'add_subdirectory("{SOURCE}" cuda2dgen)',
            LIBRARY % "",
            f'cuda2d_add_test(proof SPECS "{SOURCE}/specs/black_scholes.yaml")',
        )
        self.run_program(
            *(CMAKE, "-S", "app", "-B", "out", WITHOUT_CUDA, f"-DCUDA2D_GENERATOR={GENERATOR}"),
            *("-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc"),
            "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY",
        )
        self.build()
        said = self.run_program("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "out/app").stdout
        self.assertEqual(said, "41\n")


class Packages(Projects, Case):
    def pack(self, kind):
        self.run_program(
            Path(CMAKE).with_name("cpack"),
            "--config",
            BUILD / "CPackConfig.cmake",
            "-G",
            kind,
            "-B",
            self.directory,
        )

    def check_prefix(self, prefix):
        self.assertTrue((prefix / "share/man/man1/cuda2dgen.1").exists())
        self.write_project(FIND, LIBRARY % "")
        self.check_builds(f"-DCMAKE_PREFIX_PATH={prefix.resolve()}")

    def test_tarball(self):
        self.pack("TGZ")
        self.run_program("tar", "-xf", *Path().glob("*.tar.gz"))
        self.check_prefix(next(Path().glob("cuda2dgen-*/bin")).parent)

    @needs("dpkg-deb")
    def test_debian_package(self):
        self.pack("DEB")
        self.run_program("dpkg-deb", "--extract", *Path().glob("*.deb"), "root")
        self.check_prefix(Path("root/usr"))
        control = self.run_program("dpkg-deb", "--field", *Path().glob("*.deb")).stdout
        self.assertRegex(control, r"Depends: libc6 \(>= 2\.\d+\), .*gcc")
        self.assertIn("Built with CUDA 1" if NVCC else "Built without CUDA", control)
        for shipped in ("README.md", "docs/tutorial.md", "specs/blend.yaml"):
            self.assertTrue(Path("root/usr/share/doc/cuda2dgen", shipped).exists(), shipped)

    @needs("pkg-config", "make")
    def test_the_makefile_in_the_manual(self):
        manual = (SOURCE / "docs/cmake.md").read_text()
        write("Makefile", manual.split("```make\n")[1].split("```")[0].replace("blend", "one"))
        write("one.yaml", SPEC % 41)
        write("main.c", MAIN)
        (found,) = self.install().rglob("pkgconfig")
        path = os.pathsep.join([str(Path(NVCC).parent), os.environ["PATH"]])
        environment = os.environ | {"PKG_CONFIG_PATH": str(found), "PATH": path}
        self.run_program("make", "-j4", env=environment)
        self.assertEqual(self.run_program("./app").stdout, "41\n")
        self.run_program("make", "--question", env=environment)
