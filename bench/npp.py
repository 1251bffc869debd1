"""NVIDIA's NPP through ctypes, on PyTorch tensors. Each function returns the call to be timed."""

import ctypes
import functools
from collections.abc import Callable

import torch
from torch import Tensor

Call = Callable[[], object]
REPLICATE_BORDER = 2


class Pair(ctypes.Structure):
    """An NppiSize or NppiPoint."""

    _fields_ = (("x", ctypes.c_int), ("y", ctypes.c_int))


class StreamContext(ctypes.Structure):
    _fields_ = (
        ("stream", ctypes.c_void_p),
        ("device", ctypes.c_int),
        ("multiprocessors", ctypes.c_int),
        ("threads_per_multiprocessor", ctypes.c_int),
        ("threads_per_block", ctypes.c_int),
        ("shared_bytes_per_block", ctypes.c_size_t),
        ("major", ctypes.c_int),
        ("minor", ctypes.c_int),
        ("stream_flags", ctypes.c_uint),
        ("reserved", ctypes.c_int),
    )


@functools.cache
def _library(name: str) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(f"lib{name}.so")
    except OSError:
        ctypes.CDLL("/usr/local/cuda/lib64/libnppc.so", ctypes.RTLD_GLOBAL)
        return ctypes.CDLL(f"/usr/local/cuda/lib64/lib{name}.so")


def _bind(library: str, name: str, *arguments: object) -> Call:
    gpu = torch.cuda.get_device_properties(0)
    counts = gpu.multi_processor_count, gpu.max_threads_per_multi_processor, 1024, 48 << 10
    context = StreamContext(None, 0, *counts, gpu.major, gpu.minor, 0, 0)
    return functools.partial(_library(library)[f"nppi{name}_Ctx"], *arguments, context)


def _address(tensor: Tensor) -> ctypes.c_void_p:
    return ctypes.c_void_p(tensor.data_ptr())


def _image(tensor: Tensor) -> tuple[ctypes.c_void_p, int]:
    return _address(tensor), tensor.stride(0) * tensor.element_size()


def _size(tensor: Tensor) -> Pair:
    return Pair(tensor.shape[1], tensor.shape[0])


def add(a: Tensor, b: Tensor, out: Tensor) -> Call:
    arguments = *_image(a), *_image(b), *_image(out), _size(out)
    if a.dtype == torch.uint8:
        return _bind("nppial", "Add_8u_C1RSfs", *arguments, 0)
    return _bind("nppial", f"Add_{8 * a.element_size()}f_C1R", *arguments)


def transpose(a: Tensor, out: Tensor) -> Call:
    return _bind("nppidei", "Transpose_32f_C1R", *_image(a), *_image(out), _size(a))


def grey(rgb: Tensor, out: Tensor) -> Call:
    return _bind("nppicc", "RGBToGray_8u_C3C1R", *_image(rgb), *_image(out), _size(out))


@functools.cache
def _cross() -> Tensor:
    return torch.tensor([0, 0.2, 0, 0.2, 0.2, 0.2, 0, 0.2, 0], device="cuda")


def stencil(a: Tensor, out: Tensor) -> Call:
    source, target = (*_image(a), _size(a), Pair(0, 0)), (*_image(out), _size(out))
    weights = _address(_cross()), Pair(3, 3), Pair(1, 1), REPLICATE_BORDER
    return _bind("nppif", "FilterBorder_32f_C1R", *source, *target, *weights)
