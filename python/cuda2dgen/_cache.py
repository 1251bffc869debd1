"""The directory of built modules. Each is a subpackage of this module, named by its key."""

import hashlib
import importlib
import os
import shutil
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from types import ModuleType
from typing import Callable

import filelock
import platformdirs

Files = dict[str, bytes]  # by their relative paths

_CHECKSUM = "checksum"
_LONGEST_WAIT_SECONDS = 600
_ABANDONED_AFTER_SECONDS = 24 * 3600


def _directory() -> Path:
    if chosen := os.environ.get("CUDA2D_CACHE_DIR"):
        return Path(chosen).absolute()
    return platformdirs.user_cache_path("cuda2dgen")


# Through this, a process that unpickles an op finds its module without a call of `load`.
__path__ = [str(_directory())]


def read_files(directory: Path) -> Files:
    paths = (
        path
        for path in directory.rglob("*")
        if "__pycache__" not in path.relative_to(directory).parts
    )
    return {str(path.relative_to(directory)): path.read_bytes() for path in paths if path.is_file()}


def digest(*groups: Files) -> str:
    total = hashlib.sha256()
    for files in groups:
        for name in sorted(files):
            total.update(os.fsencode(name) + hashlib.sha256(files[name]).digest())
    return total.hexdigest()[:32]


def _is_whole(entry: Path) -> bool:
    try:
        files = read_files(entry)
    except FileNotFoundError:  # another process is replacing it
        return False
    return files.pop(_CHECKSUM, b"") == digest(files).encode()


def _remove_abandoned(cache: Path) -> None:
    """What a killed process has left."""
    for scratch in cache.glob("building-*"):
        with suppress(OSError):
            if time.time() - scratch.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                shutil.rmtree(scratch)


def _make(entry: Path, sources: Files, build: Callable[[Path], None]) -> None:
    with tempfile.TemporaryDirectory(prefix="building-", dir=entry.parent) as scratch:
        fresh = Path(scratch, "fresh")
        for name, content in sources.items():
            (fresh / name).parent.mkdir(exist_ok=True, parents=True)
            (fresh / name).write_bytes(content)
        build(fresh)
        (fresh / _CHECKSUM).write_text(digest(read_files(fresh)))
        try:
            if entry.exists() and not _is_whole(entry):
                entry.rename(Path(scratch, "damaged"))
            fresh.rename(entry)  # which appears whole or not at all
        except OSError:
            if not _is_whole(entry):
                raise


def module(key: str, sources: Files, build: Callable[[Path], None]) -> ModuleType:
    """`build` compiles the sources in their directory, unless the cache has the result."""
    cache = _directory()
    if not _is_whole(cache / key):
        cache.mkdir(parents=True, exist_ok=True)
        _remove_abandoned(cache)
        with ExitStack() as stack:
            # The lock only saves others from compiling the same, so we go on without it.
            with suppress(OSError, NotImplementedError):
                stack.enter_context(filelock.FileLock(cache / f"{key}.lock", _LONGEST_WAIT_SECONDS))
            if not _is_whole(cache / key):
                _make(cache / key, sources, build)
    __path__[:] = [str(cache)]
    importlib.invalidate_caches()
    return importlib.import_module(f"{__name__}.{key}")
