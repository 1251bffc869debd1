"""Generates, builds and imports the kernels of a spec: `blend = cuda2dgen.load("blend.yaml")`."""

import os
import tempfile
import warnings
from pathlib import Path
from types import ModuleType
from typing import Union

from . import _cache
from ._toolchain import CMAKE_DIR, GENERATOR, LIBRARY, BuildError, Toolchain, installed_files, run

__all__ = ["CMAKE_DIR", "BuildError", "SpecError", "load"]


class SpecError(ValueError):
    """The generator has refused a spec. The text is its message."""


def load(spec: Union[str, "os.PathLike[str]"]) -> ModuleType:
    """The spec's module. It is compiled only if the cache holds no build of the same content."""
    path, toolchain = Path(spec).absolute(), Toolchain.find()
    sources = _generate(path)
    # As a package, the module can be imported by name, which pickle needs.
    setting = f"_library.why_no_gpu = {toolchain.why_no_gpu!a}\n"
    sources["__init__.py"] = sources.pop(f"{path.stem}.py") + setting.encode()
    # nvcc hands file names to a shell, so it gets none that a user chose.
    for ending in (".c", ".cu"):
        sources[f"kernels{ending}"] = sources.pop(path.stem + ending)
    key = _cache.digest(
        {"toolchain": repr(toolchain).encode()},
        sources,
        installed_files(),
    )
    return _cache.module(key, sources, toolchain.build)


def _generate(spec: Path) -> _cache.Files:
    with tempfile.TemporaryDirectory() as directory:
        said = run([GENERATOR, "--python", "--library", LIBRARY, "-o", directory, spec], SpecError)
        files = _cache.read_files(Path(directory))
    if said:
        warnings.warn(said, stacklevel=3)
    return files
