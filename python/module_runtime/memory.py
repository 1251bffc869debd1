"""Where another library's array is, and how its elements lie there."""

import ctypes
from typing import Any, NamedTuple

from . import pytorch
from .library import CPU, CUDA, LEGACY_STREAM, Error

# Anything with __array_interface__, __cuda_array_interface__ or __dlpack__.
Array = Any
MOST_LAYOUTS = 1024  # that any cache holds

# These never let an array change, and need not say so: DLPack had no flag for it before 1.0.
_IMMUTABLE_LIBRARIES = {"jax", "jaxlib", "pyarrow", "tensorflow"}
_DL_READ_ONLY, _DL_IS_COPIED = 1, 2
_DL_HOST_DEVICES, _DL_GPU_DEVICES = (1, 3), (2, 13)  # plain and pinned; plain and managed


class Layout(NamedTuple):
    device: int
    scalar: str
    item_bytes: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in bytes; empty if dense
    is_read_only: bool


# An address, how the elements lie there, and what keeps the memory alive.
Memory = tuple[int, Layout, object]


class _DLTensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_size_t),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


class _DLVersionedTensor(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("manager", ctypes.c_void_p * 2),
        ("flags", ctypes.c_uint64),
        ("tensor", _DLTensor),
    )


def _python_function(name: str, *types: Any) -> Any:
    return ctypes.PYFUNCTYPE(*types)((name, ctypes.pythonapi))


_capsule_name = _python_function("PyCapsule_GetName", ctypes.c_char_p, ctypes.py_object)
capsule_pointer = _python_function(
    "PyCapsule_GetPointer", ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p
)
_get_buffer = _python_function(
    "PyObject_GetBuffer", ctypes.c_int, ctypes.py_object, ctypes.c_void_p, ctypes.c_int
)
_release_buffer = _python_function("PyBuffer_Release", None, ctypes.c_void_p)


def _address_of(view: memoryview) -> int:
    """ctypes' own from_buffer refuses one that is read-only."""
    py_buffer = (ctypes.c_size_t * 10)()  # which starts with the address
    _get_buffer(view, py_buffer, 0)
    address = int(py_buffer[0])
    _release_buffer(py_buffer)
    return address


def _through_dlpack(name: str, array: Array, stream: int) -> Memory:
    kind = array.__dlpack_device__()[0]
    if kind not in _DL_HOST_DEVICES + _DL_GPU_DEVICES:
        raise Error(f"'{name}' is on DLPack device type {kind}, which is neither host nor CUDA")
    device = CUDA if kind in _DL_GPU_DEVICES else CPU
    options = {"stream": stream or LEGACY_STREAM} if device == CUDA else {}
    try:
        capsule = array.__dlpack__(max_version=(1, 0), **options)
    except TypeError:  # from before DLPack 1.0
        capsule = array.__dlpack__(**options)
    is_read_only = library_of(array) in _IMMUTABLE_LIBRARIES
    label = _capsule_name(capsule)
    if label == b"dltensor_versioned":
        versioned = _DLVersionedTensor.from_address(capsule_pointer(capsule, label))
        tensor = versioned.tensor
        is_read_only |= versioned.flags & (_DL_READ_ONLY | _DL_IS_COPIED) != 0
    else:
        tensor = _DLTensor.from_address(capsule_pointer(capsule, b"dltensor"))
    family = {0: "int", 1: "uint", 2: "float", 4: "bfloat"}.get(tensor.code, "other")
    scalar, size = "bool" if tensor.code == 6 else f"{family}{tensor.bits}", tensor.bits // 8
    scalar = {10: "float8_e4m3", 12: "float8_e5m2"}.get(tensor.code, scalar)
    shape = tuple(tensor.shape[: tensor.ndim])
    strides = tuple(size * step for step in tensor.strides[: tensor.ndim]) if tensor.strides else ()
    layout = Layout(device, scalar, size, shape, strides, is_read_only)
    return tensor.data + tensor.byte_offset, layout, capsule


# The types for which the interfaces have no code, by their dtype's name.
_UNCODED = {"bfloat16": "bfloat16", "float8_e4m3fn": "float8_e4m3", "float8_e5m2": "float8_e5m2"}


def _through_interface(array: Array, dtype: str, interface: Any, device: int) -> Memory:
    code = interface["typestr"]
    family = {"i": "int", "u": "uint", "f": "float"}.get(code[1]) if code[0] != ">" else None
    size = int(code[2:]) if code[2:].isdigit() else 0
    scalar = "bool" if code == "|b1" else f"{family}{8 * size}" if family else code
    scalar = _UNCODED.get(dtype.rpartition(".")[2], scalar)
    data = interface.get("data")
    if not isinstance(data, tuple):  # a buffer, as Pillow gives
        held = memoryview(array if data is None else data)
        data = (_address_of(held) + interface.get("offset", 0), held.readonly, held)
    # A NumPy scalar shows a copy of itself, which lasts only as long as the interface's dict.
    is_read_only = data[1] or "__ref" in interface
    shape, strides = tuple(interface["shape"]), tuple(interface.get("strides") or ())
    layout = Layout(device, scalar, size, shape, strides, is_read_only)
    return data[0], layout, (array, interface, data)


def library_of(array: Array) -> str:
    return type(array).__module__.partition(".")[0]


def hides_its_stream(array: Array) -> bool:
    """Whether it is on a GPU, and only DLPack can order our work after its own, as with JAX."""
    interface = getattr(array, "__cuda_array_interface__", None)
    if "stream" in (interface or ()) or not hasattr(array, "__dlpack_device__"):
        return False
    if not interface and hasattr(array, "__array_interface__"):
        return False
    return bool(interface) or array.__dlpack_device__()[0] in _DL_GPU_DEVICES


def _through_protocols(name: str, array: Array, stream: int) -> Memory:
    dtype = str(getattr(array, "dtype", ""))
    if dtype.startswith("torch.float8"):  # whose interface raises
        return _through_dlpack(name, array, stream)
    on_gpu = getattr(array, "__cuda_array_interface__", None)
    interface = on_gpu or getattr(array, "__array_interface__", None) or {}
    masked_kinds = [kind for kind in type(array).__mro__ if kind.__name__.startswith("Masked")]
    if masked_kinds or interface.get("mask") is not None:
        raise Error(f"'{name}' is a masked array, and ops know no masks; fill it, or pass its data")
    if on_gpu and not pytorch.is_tensor(array) and hides_its_stream(array):
        return _through_dlpack(name, array, stream)
    if interface:
        return _through_interface(array, dtype, interface, CUDA if on_gpu else CPU)
    if hasattr(array, "__dlpack__"):
        return _through_dlpack(name, array, stream)
    raise TypeError(f"'{name}' must be an array, not {type(array).__name__}")


# PyTorch takes several microseconds to describe a tensor, and so is asked once for each layout.
_tensor_layouts: dict[object, Layout] = {}


def memory_of(name: str, array: Array, stream: int) -> Memory:
    if not pytorch.is_tensor(array):
        return _through_protocols(name, array, stream)
    pytorch.check_tensor(name, array)
    if not pytorch.is_plain(array):
        return _through_protocols(name, array.detach(), stream)
    key = (array.is_cuda, array.dtype, array.shape, array.stride())
    layout = _tensor_layouts.get(key)
    if layout is None:
        if len(_tensor_layouts) >= MOST_LAYOUTS:
            _tensor_layouts.clear()
        layout = _tensor_layouts[key] = _through_protocols(name, array.detach(), stream)[1]
    return array.data_ptr(), layout, array
