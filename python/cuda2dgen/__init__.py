"""Generates, builds and imports the kernels of a spec: `blend = cuda2dgen.load("blend.yaml")`."""

import fcntl
import hashlib
import importlib.util
import os
import sys
import tempfile
import warnings
from pathlib import Path
from types import ModuleType
from typing import Union

from ._toolchain import CMAKE_DIR, GENERATOR, BuildError, Toolchain, installed_files, run

__all__ = ["CMAKE_DIR", "BuildError", "SpecError", "load"]


class SpecError(ValueError):
    """The generator has refused a spec. The text is its message."""


def load(spec: Union[str, "os.PathLike[str]"]) -> ModuleType:
    """The spec's module. It is compiled only if the cache holds no build of the same content."""
    path, toolchain = Path(spec).absolute(), Toolchain.find()
    cache = _cache_directory()
    with tempfile.TemporaryDirectory(prefix="building-", dir=cache) as scratch:
        sources = Path(scratch, "module")
        _generate(path, sources)
        key = _digest(toolchain, [*sorted(sources.iterdir()), *installed_files()])
        built = cache / key
        if not built.exists():
            with open(cache / f"{key}.lock", "w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)  # so that others wait, and do not compile it too
                if not built.exists():
                    toolchain.build(sources, path.stem)
                    sources.rename(built)  # which appears whole or not at all
    return _import(f"cuda2dgen_{key}", built / f"{path.stem}.py", toolchain.why_no_gpu)


def _cache_directory() -> Path:
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    directory = Path(os.environ.get("CUDA2D_CACHE_DIR") or caches / "cuda2dgen").absolute()
    directory.mkdir(parents=True, exist_ok=True)
    return directory


def _generate(spec: Path, directory: Path) -> None:
    said = run([GENERATOR, "--python", "-o", directory, spec], failure=SpecError)
    if said:
        warnings.warn(said, stacklevel=3)


def _digest(toolchain: Toolchain, files: list[Path]) -> str:
    digest = hashlib.sha256(repr(toolchain).encode())
    for file in files:
        digest.update(os.fsencode(file.name) + hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()[:32]


def _import(name: str, path: Path, why_no_gpu: str) -> ModuleType:
    if name not in sys.modules:
        found = importlib.util.spec_from_file_location(name, path)
        assert found and found.loader
        module = importlib.util.module_from_spec(found)
        found.loader.exec_module(module)
        vars(module)["_why_no_gpu"] = why_no_gpu
        sys.modules.setdefault(name, module)
    return sys.modules[name]
