"""Generates, builds and imports the kernels of a spec: `blend = cuda2dgen.load("blend.yaml")`."""

import ast
import json
import math
import os
import re
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, Optional, Union

from . import _cache, _forks
from ._toolchain import CMAKE_DIR, GENERATOR, LIBRARY, BuildError, Toolchain, installed_files, run

__all__ = ["CMAKE_DIR", "BuildError", "SpecError", "load"]


class SpecError(ValueError):
    """The generator has refused a spec. The text is its message."""


@_forks.held_off()
def load(
    spec: Union[str, "os.PathLike[str]", Mapping[str, Any], None] = None,
    *,
    text: Optional[str] = None,
    **defines: Any,
) -> ModuleType:
    """The module of a spec, which is a file, a dict or `text`. Other keywords set its constants.

    It is compiled only if the cache holds no build of the same content.
    """
    if (spec is None) == (text is None):
        raise TypeError("load takes a spec's file, a dict, or text=...")
    flags = [f"-D{name}={_as_yaml(value)}" for name, value in defines.items()]
    if spec is not None and not isinstance(spec, Mapping):
        return _load(Path(spec).absolute(), flags)
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "spec.yaml")
        path.write_bytes((_as_yaml(spec) if text is None else text).encode())
        return _load(path, flags)


def _as_yaml(value: Any) -> str:
    """An expression's text stays as it is. The rest is JSON, with infinities and NaN as text."""

    def plain(part: Any) -> Any:
        part = part.tolist() if hasattr(part, "tolist") else part
        if isinstance(part, Mapping):
            return {key: plain(item) for key, item in part.items()}
        if isinstance(part, (list, tuple)):
            return [plain(item) for item in part]
        return str(part) if isinstance(part, float) and not math.isfinite(part) else part

    return (
        value if isinstance(value, str) else json.dumps(plain(value), indent=1, ensure_ascii=False)
    )


def _load(path: Path, flags: list[str], warns: bool = True) -> ModuleType:
    toolchain = Toolchain.find()
    sources = _generate(path, flags, warns)
    module = (
        sources[f"{path.stem}.py"] + f"_library.why_no_gpu = {toolchain.why_no_gpu!a}\n".encode()
    )
    types = ast.literal_eval(re.findall(r"^_TYPES: .* = (.*)$", module.decode(), re.MULTILINE)[-1])
    if any(len(choices) > 1 for choices in types.values()):
        # The module has the first combination, and the spec from which to build the others.
        first = {name: choices[0] for name, choices in types.items()}
        sources = _generate(path, [*flags, *_choosing(first)], warns=False)
        sources[f"spec/{path.name}"] = path.read_bytes()
        arguments = f"_library, __file__, {flags!a}, {first!a}"
        module += f"__import__('cuda2dgen')._build_on_use({arguments})\n".encode()
    # As a package, the module can be imported by name, which pickle needs.
    del sources[f"{path.stem}.py"]
    sources["__init__.py"] = module
    # nvcc hands file names to a shell, so it gets none that a user chose.
    for ending in (".c", ".cu"):
        sources[f"kernels{ending}"] = sources.pop(path.stem + ending)
    key = _cache.digest({"toolchain": repr(toolchain).encode()}, sources, installed_files())
    return _cache.module(key, sources, toolchain.build)


def _choosing(types: Mapping[str, str]) -> list[str]:
    return [f"-D{name}={scalar}" for name, scalar in types.items()]


def _build_on_use(library: Any, file: str, flags: Sequence[str], first: dict[str, str]) -> None:
    @cache
    @_forks.held_off()
    def built(*choices: str) -> Any:
        if list(choices) == _choosing(first):
            return library
        [path] = Path(file).with_name("spec").iterdir()
        return _load(path, [*flags, *choices], warns=False)._library

    library.with_types = lambda scalars: built(*_choosing(first | scalars))


def _generate(spec: Path, flags: list[str], warns: bool) -> _cache.Files:
    with tempfile.TemporaryDirectory() as directory:
        said = run(
            [GENERATOR, "--python", "--library", LIBRARY, *flags, "-o", directory, spec], SpecError
        )
        files = _cache.read_files(Path(directory))
    if said and warns:
        warnings.warn(said, stacklevel=5)
    return files
