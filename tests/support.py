"""What the tests in Python share. CTest runs each class as: support.py FILE CLASS"""

import importlib
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ["CUDA2D_BUILD"])
GENERATOR = os.environ["CUDA2DGEN"]
NVCC = os.environ["CUDA2D_NVCC"]  # empty in a build without CUDA
CMAKE = os.environ["CUDA2D_CMAKE"]
SPECS = sorted((SOURCE / "specs").glob("*.yaml"))
INCLUDES = [f"-I{SOURCE}/runtime/include", f"-I{BUILD}/runtime/include"]
STRICT = ["-Wall", "-Wextra", "-Werror"]
NVCC_STRICT = ["-std=c++17", "-Werror=all-warnings", "-Xcompiler=-Wall,-Wextra,-Werror"]

needs_nvcc = unittest.skipUnless(NVCC, "this build has no CUDA")


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return unittest.skipIf(missing, f"not installed: {missing}")


class Case(unittest.TestCase):
    """Each test starts in an empty directory of its own, which has a space in its name."""

    maxDiff = None

    def setUp(self):
        self.directory = Path(tempfile.mkdtemp(prefix="cuda2d test "))
        self.addCleanup(shutil.rmtree, self.directory)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.directory)

    def run_program(self, *command, status=0, **options):
        result = subprocess.run(
            [str(word) for word in command],
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
            **options,
        )
        if status is not None:
            self.assertEqual(
                result.returncode,
                status,
                f"{command}\n{result.stdout[-4000:]}{result.stderr[:6000]}",
            )
        return result

    def generate(self, *arguments, **options):
        return self.run_program(GENERATOR, *arguments, **options)


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def files_in(directory):
    paths = (path for path in Path(directory).rglob("*") if path.is_file())
    return {str(path.relative_to(directory)): path.read_bytes() for path in paths}


def main(script, class_name):
    sys.path.insert(0, str(Path(script).parent))
    case = getattr(importlib.import_module(Path(script).stem), class_name)
    result = unittest.TextTestRunner(verbosity=2).run(
        unittest.defaultTestLoader.loadTestsFromTestCase(case)
    )
    if result.wasSuccessful() and len(result.skipped) >= result.testsRun:
        print("all were skipped")
    return not result.wasSuccessful()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
