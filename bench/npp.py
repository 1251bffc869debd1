"""Calls NVIDIA's NPP on PyTorch's tensors. It is looked for when it is first called."""

import ctypes
import functools
import os
from collections.abc import Callable
from ctypes import c_int, c_size_t, c_void_p

import torch
from timing import Call
from torch import Tensor

LINEAR, REPLICATE = 2, 2  # an interpolation, and a border


class Pair(ctypes.Structure):
    """An NppiSize or NppiPoint."""

    _fields_ = [("x", c_int), ("y", c_int)]


class Rectangle(ctypes.Structure):
    _fields_ = [("corner", Pair), ("size", Pair)]


class _StreamContext(ctypes.Structure):
    _fields_ = [
        ("stream", c_void_p),
        *((name, c_int) for name in "device multiprocessors threads block_threads".split()),
        ("block_shared_bytes", c_size_t),
        *((name, c_int) for name in "major minor stream_flags reserved".split()),
    ]


@functools.cache
def _context(stream: int) -> _StreamContext:
    device = torch.cuda.current_device()
    gpu = torch.cuda.get_device_properties(device)
    sizes = gpu.multi_processor_count, gpu.max_threads_per_multi_processor, 1024, 48 << 10
    return _StreamContext(stream, device, *sizes, gpu.major, gpu.minor)


@functools.cache
def _function(library: str, name: str) -> Callable[..., int]:
    directory = os.path.join(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "lib64")
    return ctypes.CDLL(os.path.join(directory, f"libnppi{library}.so"))[f"nppi{name}_Ctx"]


def address(tensor: Tensor) -> c_void_p:
    return c_void_p(tensor.data_ptr())


def step(picture: Tensor) -> int:
    return int(picture.stride(0) * picture.element_size())


def size(picture: Tensor) -> Pair:
    return Pair(picture.shape[1], picture.shape[0])


def whole(picture: Tensor) -> Rectangle:
    return Rectangle(Pair(0, 0), size(picture))


def call(library: str, name: str, *arguments: object) -> Call:
    """A tensor stands for two arguments: its address, and its step."""
    spread = [
        part
        for argument in arguments
        for part in (
            [address(argument), step(argument)] if torch.is_tensor(argument) else [argument]
        )
    ]

    def run() -> None:
        context = _context(torch.cuda.current_stream().cuda_stream)
        if status := _function(library, name)(*spread, context):
            raise RuntimeError(f"nppi{name} gave status {status}")

    return run


def bordered_filter(name: str, a: Tensor, b: Tensor, *arguments: object) -> Call:
    return call("f", name, a, size(a), Pair(0, 0), b, size(b), *arguments, REPLICATE)
