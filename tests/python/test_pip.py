"""The wheel, from a git URL to a loaded spec and to a user's own wheel."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path
from urllib.parse import quote

import numpy as np
from projects import FIND, LIBRARY, SPEC, Projects
from support import NVCC, SOURCE, Case, needs, write

LOAD = """
import cuda2dgen, numpy
one = cuda2dgen.load("one.yaml")
assert one is cuda2dgen.load("one.yaml")
a = numpy.zeros((1, 1), numpy.int32)
one.set(a=a)
print(a.item())
"""
ON_A_GPU = """
class Elsewhere:
    __cuda_array_interface__ = {"typestr": "<i4", "shape": (1, 1), "data": (4096, False)}
one.set(a=Elsewhere())
"""
WHILE_ANOTHER_THREAD_LOADS = """
import cuda2dgen, os, sys, threading, time
moment = threading.Event()
def linger(event, arguments):
    if event == %r and %r in str(arguments) and not moment.is_set():
        moment.set()
        time.sleep(0.3)
sys.addaudithook(linger)
failures = []
threading.excepthook = failures.append
loader = threading.Thread(target=cuda2dgen.load, args=["one.yaml"])
loader.start()
moment.wait()
if os.fork():
    status = os.waitstatus_to_exitcode(os.wait()[1])
    loader.join()
    raise SystemExit(status or len(failures))
"""
# It has a temporary directory, both ends of a pipe and the cache's lock, or an import's lock.
MOMENTS = [
    ("subprocess.Popen", "--python"),
    ("subprocess.Popen", "-shared"),
    ("ctypes.dlopen", "libkernels"),
]
WITHOUT_LOCKS = """
import errno, fcntl
def flock(*arguments):
    raise OSError(errno.%s, "no locks here")
fcntl.flock = flock
"""
WITHOUT_A_HOME = """
import os, pwd
del os.environ["HOME"]
pwd.getpwuid = lambda uid: {}[uid]
"""
# Permissions do not stop root.
WITHOUT_WRITING = """
import os, sys
def refuse(event, arguments):
    writes = event in ("os.mkdir", "os.rename") or event == "open" and arguments[2] & os.O_ACCMODE
    if writes and str(arguments[0]).startswith(os.environ["CUDA2D_CACHE_DIR"]):
        raise PermissionError(arguments[0])
sys.addaudithook(refuse)
"""
UNPICKLE = """
import numpy, pickle
a = numpy.zeros((1, 1), numpy.int32)
pickle.load(open("op", "rb"))(a=a)
print(a.item())
"""
TYPED = """
import cuda2dgen, numpy, os
spec = {"types": {"T": ["int", "double"]}, "constants": {"R": 1, "taps": [1, 1]},
        "arrays": {name: {"type": "T", "rows": 1, "cols": "W"} for name in "ab"},
        "ops": {"scale": "b = R * a + taps[1]"}}
module = cuda2dgen.load(spec, R=3, taps=[0, 0.5])
builds = lambda: sum(not name.endswith(".lock") for name in os.listdir("typed"))
print(module.scale(a=numpy.int32([2])), builds(), module.scale(a=numpy.float64([2])), builds())
print(cuda2dgen.load(text=open("one.yaml").read()).set())
"""
COUNTING_COMPILER = '#!/bin/sh\necho "$*" >> "$(dirname "$0")/calls"\nexec cc "$@"\n'
PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
OFFLINE = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]

WITHOUT_NVCC = os.pathsep.join(
    path for path in os.get_exec_path() if not Path(path, "nvcc").exists()
)
HAS_NVIDIAS_WHEELS = shutil.which("g++", path=WITHOUT_NVCC) and any(
    Path(folder, "nvidia/cu13/bin/nvcc").exists() for folder in sys.path
)


@needs("git")
@unittest.skipUnless(importlib.util.find_spec("scikit_build_core"), "it needs scikit-build-core")
class Wheel(Projects, Case):
    def test_each_use(self):
        """They share one wheel, which takes long to build."""
        url = f"git+file://{quote(str(self.repository()))}"
        fast = ["-Ccmake.build-type=Debug", "-Ccmake.define.CMAKE_CUDA_ARCHITECTURES=75-virtual"]
        hidden = {"PATH": WITHOUT_NVCC} if HAS_NVIDIAS_WHEELS else {}
        self.run_program(*PIP, "wheel", *OFFLINE, *fast, url, env=os.environ | hidden)
        shutil.rmtree("repository")
        self.run_program(sys.executable, "-m", "venv", "--without-pip", "env")
        self.python = self.directory / "env/bin/python"
        self.install_wheel("cuda2dgen")
        self.environment = os.environ | {
            "PATH": f"{self.python.parent}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": str(Path(np.__file__).parent.parent),
            "CUDA2D_CACHE_DIR": str(self.directory / "cache"),
            "CUDACXX": "absent",
        }
        write("one.yaml", SPEC % 41)
        for name in sorted(name for name in vars(Wheel) if name.startswith("use_")):
            with self.subTest(name):
                getattr(self, name)()

    def install_wheel(self, name):
        wheels = Path().glob(f"{name}-*.whl")
        self.run_program(
            *PIP, "--python", self.python, "install", "--no-index", "--no-deps", *wheels
        )

    def run_python(self, code, status=0, **settings):
        return self.run_program(
            self.python, "-c", code, status=status, env=self.environment | settings, timeout=300
        )

    def use_the_command(self):
        self.run_program("env/bin/cuda2dgen", "one.yaml", env=self.environment)
        self.assertTrue(Path("generated/one.cu").exists())
        self.run_program("env/bin/cuda2dgen", "absent.yaml", status=1, env=self.environment)

    def use_the_cmake_package(self):
        self.write_project(FIND, LIBRARY % "CPU_ONLY")
        self.check_builds(f"-DCMAKE_PREFIX_PATH={self.directory}/env")

    def use_one_build_from_several_processes(self):
        write("counted/cc", COUNTING_COMPILER).chmod(0o755)
        settings = {"CC": f"'{self.directory}/counted/cc'"}
        loaders = [
            subprocess.Popen(
                [self.python, "-c", LOAD], stdout=subprocess.PIPE, env=self.environment | settings
            )
            for _ in range(4)
        ]
        self.assertEqual([loader.communicate()[0] for loader in loaders], [b"41\n"] * 4)
        self.assertEqual(self.run_python(LOAD, **settings).stdout, "41\n")
        self.assertEqual(Path("counted/calls").read_text().count("-shared"), 1)
        write("one.yaml", SPEC % 42)
        self.assertEqual(self.run_python(LOAD, **settings).stdout, "42\n")
        write("one.yaml", SPEC % 41)

    def check_loads(self, before="", **settings):
        self.assertEqual(self.run_python(before + LOAD, **settings).stdout, "41\n")

    def use_a_child_that_is_forked_during_a_load(self):
        for k, moment in enumerate(MOMENTS):
            self.check_loads(WHILE_ANOTHER_THREAD_LOADS % moment, CUDA2D_CACHE_DIR=f"forked{k}")

    def use_unusual_machines(self):
        for code in ("ENOLCK", "ENOSYS"):
            self.check_loads(WITHOUT_LOCKS % code, CUDA2D_CACHE_DIR=code)
        self.check_loads(WITHOUT_A_HOME, HOME="")
        self.check_loads(WITHOUT_WRITING)

    def use_a_damaged_cache(self):
        self.check_loads(CUDA2D_CACHE_DIR="damaged")
        (library,) = Path("damaged").glob("*/*.so")
        abandoned, busy = (write(f"damaged/building-{name}/a.o", "").parent for name in "ab")
        os.utime(abandoned, (0, 0))
        for damage in (lambda: os.truncate(library, 5000), library.unlink):
            damage()
            self.check_loads(CUDA2D_CACHE_DIR="damaged")
        self.assertEqual([abandoned.exists(), busy.exists()], [False, True])

    def use_an_op_in_another_process(self):
        self.run_python(LOAD + "import pickle; open('op', 'wb').write(pickle.dumps(one.set))")
        self.assertEqual(self.run_python(UNPICKLE).stdout, "41\n")

    def use_a_dict_with_constants_and_types_that_are_built_when_needed(self):
        said = self.run_python(TYPED, CUDA2D_CACHE_DIR="typed").stdout
        self.assertEqual(said, "[[6]] 1 [[6.5]] 2\n[[41]]\n")
        said = self.run_python("import cuda2dgen; cuda2dgen.load('one.yaml', R=1)", 1).stderr
        self.assertIn("'R' is given a value, but is no constant", said)

    def use_odd_file_names(self):
        for name in ('a"b', "a\\b", "${x}"):
            path = write(f"{name}.yaml", "name: one\n" + SPEC % 41)
            code = LOAD.replace('"one.yaml"', repr(str(path)))
            self.assertEqual(self.run_python(code).stdout, "41\n")

    def use_a_gpu_array_without_nvcc(self):
        self.assertIn("because nvcc was not found", self.run_python(LOAD + ON_A_GPU, 1).stderr)

    def use_nvcc(self):
        if NVCC:
            result = self.run_python(LOAD + ON_A_GPU, 1, CUDACXX=NVCC)
            self.assertEqual(result.stdout, "41\n")
            self.assertNotIn("without CUDA", result.stderr)

    def use_nvcc_from_nvidias_wheels(self):
        if not HAS_NVIDIAS_WHEELS:
            self.skipTest("it needs NVIDIA's wheels, and a g++ that is not beside another nvcc")
        result = self.run_python(LOAD + ON_A_GPU, 1, CUDACXX="", PATH=WITHOUT_NVCC)
        self.assertEqual(result.stdout, "41\n")
        self.assertNotIn("without CUDA", result.stderr)

    def use_a_bad_spec(self):
        write("bad.yaml", SPEC.replace("%d", "b"))
        said = self.run_python("import cuda2dgen; cuda2dgen.load('bad.yaml')", 1).stderr
        self.assertRegex(said, r"SpecError: .*bad.yaml:2:\d+: error: .*'b'")

    def use_the_manuals_calls(self):
        shutil.copy(SOURCE / "specs/blend.yaml", ".")
        write(
            "cuts.yaml",
            re.search(r"# cuts.yaml[^`]*", (SOURCE / "docs/reductions.md").read_text())[0],
        )
        blocks = re.findall(
            r"```python\n(.*?)```", (SOURCE / "docs/python.md").read_text(), re.DOTALL
        )
        said = self.run_python("".join(blocks) + "print(out.max(), values[0], values[-1])").stdout
        self.assertEqual(said, "100 8.0 64.0\n")

    def use_the_manuals_own_wheel(self):
        manual = (SOURCE / "docs/python.md").read_text()
        for name, text in re.findall(r"```(?:toml|cmake)\n# (\S+)\n(.*?)```", manual, re.DOTALL):
            write(f"own/{name}", text.replace(" PYTHON SPECS", " PYTHON CPU_ONLY SPECS"))
        write("own/brighten.yaml", SPEC % 43)
        self.run_program(*PIP, "wheel", *OFFLINE, "./own", env=self.environment)
        self.install_wheel("pictures")
        code = LOAD.partition("a = numpy")
        found = self.run_python(
            "import numpy; from pictures import brighten as one; " + "".join(code[1:])
        )
        self.assertEqual(found.stdout, "43\n")
