"""Calls cub_sorts.cu on PyTorch's tensors. Its library lies in a directory on Python's path."""

import ctypes
import functools
import sys
from ctypes import byref, c_size_t, c_void_p
from pathlib import Path

import torch
from timing import Call
from torch import Tensor


@functools.cache
def _library() -> ctypes.CDLL | None:
    paths = (Path(folder, "libbench_cub_sorts.so") for folder in sys.path)
    return next((ctypes.CDLL(str(path)) for path in paths if path.exists()), None)


def _call(library: ctypes.CDLL, form: int, keys: Tensor, target: Tensor, offsets: Tensor) -> Call:
    room = c_size_t()

    def run(scratch: Tensor | None) -> None:
        stream = c_void_p(torch.cuda.current_stream().cuda_stream)
        memory, *arrays = (
            t if t is None else c_void_p(t.data_ptr()) for t in (scratch, keys, target, offsets)
        )
        sizes = len(offsets) - 1, keys.numel()
        if status := library.bench_cub_sort(form, memory, byref(room), *arrays, *sizes, stream):
            raise RuntimeError(f"CUB gave status {status}")

    run(None)
    return functools.partial(run, keys.new_empty(room.value + 1, dtype=torch.uint8))


def contenders(keys: Tensor, target: Tensor, offsets: Tensor) -> dict[str, Call]:
    """Each of CUB's forms that is meant for such rows."""
    library, rows = _library(), len(offsets) - 1
    if not library:
        return {}
    version = library.bench_cub_version()
    name = f"CUB {version // 100000}.{version // 100 % 1000}"
    forms = {name: 2} if rows == 1 else {name: 0}
    if rows > 1 and keys.numel() >= 500 * rows:
        forms[f"{name}, by radix"] = 1
    return {key: _call(library, form, keys, target, offsets.int()) for key, form in forms.items()}
