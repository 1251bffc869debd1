"""The installed generator and runtime, and the local compilers that build a module with them."""

import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple, Optional, Union

PREFIX = Path(__file__).resolve().parent  # into which CMake has installed
GENERATOR = PREFIX / "bin/cuda2dgen"
CMAKE_DIR = PREFIX / "lib/cmake/cuda2dgen"
LIBRARY = "libkernels.so"

Command = list[Union[str, Path]]


class BuildError(RuntimeError):
    """A compiler is missing or has failed."""


def run(
    command: Command, failure: type[Exception] = BuildError, directory: Optional[Path] = None
) -> str:
    """Returns all that the program has printed."""
    try:
        result = subprocess.run(
            command,
            cwd=directory,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
    except OSError as error:
        raise BuildError(f"cannot run {command[0]}: {error.strerror}") from None
    if result.returncode:
        raise failure(result.stdout.strip() or f"{command[0]} ended with {result.returncode}")
    return result.stdout.strip()


def installed_files() -> dict[str, bytes]:
    """Those that go into a module."""
    paths = [*PREFIX.glob("include/**/*.*"), *PREFIX.glob("lib/*.a")]
    return {str(path.relative_to(PREFIX)): path.read_bytes() for path in paths}


def _locate(program: str) -> Optional[str]:
    """The compilers run in another directory."""
    found = shutil.which(program)
    return found and os.path.abspath(found)


def _nvcc_candidates() -> list[str]:
    """The one that CUDACXX names, or else the one on PATH and that of NVIDIA's wheels."""
    named = os.environ.get("CUDACXX")
    in_wheels = [os.path.join(folder, "nvidia/cu13/bin/nvcc") for folder in sys.path]
    return [nvcc for nvcc in map(_locate, [named] if named else ["nvcc", *in_wheels]) if nvcc]


def _package_variable(name: str) -> list[str]:
    lines = (PREFIX / "lib/pkgconfig/cuda2d.pc").read_text().splitlines()
    return next(line for line in lines if line.startswith(f"{name}=")).partition("=")[2].split()


def _architecture_flags(nvcc: str) -> tuple[str, ...]:
    """Code for this machine's GPUs, or else PTX, which the driver compiles for any."""
    query = ["nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"]
    try:
        present = set(run([*query]).replace(".", "").split())
    except BuildError:  # there is no driver
        present = set()
    known = set(re.findall(r"sm_(\d+)", run([nvcc, "--list-gpu-code"])))
    flags = [f"-gencode=arch=compute_{n},code=sm_{n}" for n in sorted(present & known)]
    needs_ptx = not present or not present <= known
    return (*flags, *["-gencode=arch=compute_75,code=compute_75"] * needs_ptx)


class Toolchain(NamedTuple):
    cc: tuple[str, ...]
    nvcc: tuple[str, ...]  # or nothing, for the CPU alone
    versions: str
    why_no_gpu: str = ""

    @classmethod
    def find(cls) -> "Toolchain":
        program, *options = shlex.split(os.environ.get("CC") or "cc")
        cc = (_locate(program) or program, *options)
        versions = f"{platform.machine()} {platform.libc_ver()} {run([*cc, '--version'])}"
        [major] = _package_variable("cuda_major")
        found = {nvcc: run([nvcc, "--version"]) for nvcc in _nvcc_candidates()}
        fitting = [nvcc for nvcc, version in found.items() if f"release {major}." in version]
        if not found:
            why = (
                "nvcc was not found; install cuda2dgen[cuda], put it on PATH, or name it in CUDACXX"
            )
        elif not (os.environ.get("NVCC_CCBIN") or shutil.which("g++")):
            why = "nvcc needs a C++ compiler; install g++, and then cuda2dgen again"
        elif major == "0":
            why = "cuda2dgen was installed without CUDA; install it again"
        elif not fitting:
            why = f"cuda2dgen was built with CUDA {major}, and {next(iter(found))} is not of that"
        else:
            return cls(
                cc, (fitting[0], *_architecture_flags(fitting[0])), versions + found[fitting[0]]
            )
        return cls(cc, (), versions, why)

    def build(self, directory: Path) -> None:
        """Makes LIBRARY there, from kernels.c and kernels.cu."""
        objects = ["host.o", "device.o"][: 1 + bool(self.nvcc)]
        common = ["-O2", f"-I{PREFIX}/include", f"-DC2D_WITH_CUDA={int(bool(self.nvcc))}", "-c"]
        flags = ["-fPIC", *_package_variable("c_flags"), *common]
        commands: list[Command] = [[*self.cc, *flags, "kernels.c", "-o", "host.o"]]
        libraries = _package_variable("system_libs")
        link: Command = [*self.cc, "-shared", *objects, PREFIX / "lib/libcuda2d_cpu.a", *libraries]
        if self.nvcc:
            flags = ["-Xcompiler=-fPIC", *_package_variable("nvcc_flags"), *common]
            commands.append([*self.nvcc, *flags, "kernels.cu", "-o", "device.o"])
            # nvcc knows where a toolkit's libraries are, but not those of NVIDIA's wheels.
            in_wheels = f"-L{Path(self.nvcc[0]).parent.parent}/lib"
            plain = [word for word in libraries if not word.startswith("-Wl,")]
            link = [*self.nvcc, "-shared", *objects, PREFIX / "lib/libcuda2d.a", in_wheels, *plain]
        with ThreadPoolExecutor() as pool:
            list(pool.map(partial(run, directory=directory), commands))
        run([*link, "-o", LIBRARY], directory=directory)
        for name in objects:
            (directory / name).unlink()
