"""Repeats calls in C; see the runtime's src/python/.

A call's signature has all about its arrays but their addresses and their values. The first call
with a signature takes the slow way, which leaves a recipe for the later ones.
"""

import ctypes
import struct
import sys
from collections.abc import Sequence
from functools import partial
from typing import Any, Callable, NamedTuple, Optional, Union

from . import pytorch
from .library import Library
from .memory import MOST_LAYOUTS, Array, capsule_pointer
from .offsets import Offsets
from .outputs import maker_of
from .params import Param
from .streams import Stream, handle_of

# Takes the arrays, the params and the stream. The params may be packed. Returns the targets that it
# has made, or else the signature if it has no recipe, which is empty if there can be none.
Caller = Callable[[tuple[Array, ...], Union[tuple[Any, ...], bytes], Stream], Any]


class Done(NamedTuple):
    """A call that the slow way has made."""

    function: Any
    struct: bytes
    fields: bytes
    values: list[Array]  # of each operand
    written: list[int]


class Recipe(NamedTuple):
    function: int  # the address of a c2d_packed_op
    struct: bytes  # of the arrays
    fields: bytes  # where that has each operand's address
    guards: tuple[Callable[[], Any], ...]  # the recipe does not hold while any of them is true
    makers: tuple[tuple[int, Callable[[], Array]], ...]  # of targets, each after its place
    written: tuple[int, ...]  # the places of the tensors whose versions must rise
    note_written: Any
    find_stream: Optional[Callable[[], int]]  # which gives 0 for the legacy stream
    check: Callable[[int], None]


# How an array of each type is described: None for the buffer protocol, the address of DLPack's
# dltensor_from_py_object_no_sync, or a function of it and the stream. That gives the address and
# the rest of its signature as bytes, or none of them.
_describers: dict[type, Any] = {}


def _describe_offsets(offsets: Offsets, stream: Stream) -> bytes:
    return struct.pack("PQ", 0, offsets._serial) if stream is offsets._stream else b""


def _describe_tensor(tensor: Array, stream: Stream) -> bytes:
    """For a PyTorch that lacks DLPack's exchange API."""
    if tensor.is_neg() or not (tensor.is_cpu or tensor.is_cuda):
        return b""
    form = id(tensor.dtype), tensor.get_device(), tensor.requires_grad
    numbers = (*form, *tensor.shape, *tensor.stride())
    return struct.pack(f"P{len(numbers)}q", tensor.data_ptr(), *numbers)


class _ExchangeApi(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("others", ctypes.c_void_p * 4),
        ("describe", ctypes.c_void_p),
    )


def _describer_of_tensors(kind: type) -> Any:
    capsule = getattr(kind, "__dlpack_c_exchange_api__", None)
    api = capsule and _ExchangeApi.from_address(capsule_pointer(capsule, b"dlpack_exchange_api"))
    return api.describe if api and api.version[0] == 1 and api.describe else _describe_tensor


def learn_types(arrays: Sequence[Array]) -> None:
    """Each library comes in when a call has its arrays, so that none is imported for us."""
    torch, numpy = sys.modules.get("torch"), sys.modules.get("numpy")
    for array in arrays:
        for kind in map(type, array if type(array) is tuple else [array]):
            if kind in _describers:
                continue
            if torch and kind in (torch.Tensor, torch.nn.Parameter):
                _describers[kind] = _describer_of_tensors(kind)
            elif numpy and kind is numpy.ndarray:
                _describers[kind] = None
            elif issubclass(kind, Offsets):
                _describers[kind] = _describe_offsets


def _can_be_described(made: Array) -> bool:
    """The buffer protocol has no code for the types of ml_dtypes."""
    return type(made) in _describers and getattr(made.dtype, "isbuiltin", 1) == 1


class Repeater:
    def __init__(self, library: Library, spec_name: str, params: Sequence[Param]) -> None:
        self._recipes: dict[bytes, Recipe] = {}
        ranges = b"".join(struct.pack("idd", *param.plain_range()) for param in params)
        state = _describers, self._recipes, ranges, handle_of, "requires_grad", "is_neg"
        prototype = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object)
        self.call: Caller = prototype((f"{spec_name}_c2d_quick_caller", library))(state)

    def remember(
        self,
        signature: bytes,
        done: Done,
        given: Sequence[Array],
        zeroed: dict[int, bool],
    ) -> None:
        """`given` lacks the targets that the call has made, which are the keys of `zeroed`."""
        places = [k for k, array in enumerate(given) if array is not None]
        tensors = {k: done.values[k] for k in places if pytorch.is_tensor(done.values[k])}
        if zeroed and not (places and all(_can_be_described(done.values[k]) for k in zeroed)):
            return
        gpus = [tensor.get_device() for tensor in tensors.values() if tensor.is_cuda]
        if len(set(gpus)) > 1:  # whose streams only the slow way orders
            return
        if len(self._recipes) >= MOST_LAYOUTS:
            self._recipes.clear()
        torch, guards = sys.modules.get("torch"), pytorch.guards_for(list(tensors.values()))
        if torch and gpus and zeroed:
            guards = (*guards, lambda: torch._C._cuda_getDevice() != gpus[0])
        self._recipes[signature] = Recipe(
            ctypes.cast(done.function, ctypes.c_void_p).value or 0,
            done.struct,
            done.fields,
            guards,
            tuple((k, maker_of(done.values[k], zeroed[k])) for k in zeroed),
            tuple(k for k in done.written if k in tensors),
            torch._C._increment_version if torch and tensors else None,
            partial(torch._C._cuda_getCurrentRawStream, gpus[0]) if torch and gpus else None,
            done.function.library.check,
        )
