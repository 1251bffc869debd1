"""A target's compiled library, and its errors."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager

CPU, CUDA = 0, 1
LEGACY_STREAM = 1
TYPES = "none bool int8 int16 int32 int64 uint8 uint16 uint32 uint64".split()
TYPES += ["float16", "bfloat16", "float32", "float64", "float8_e4m3", "float8_e5m2"]


class Error(RuntimeError):
    """A call was refused or has failed. `status` names its c2d_status."""

    def __init__(self, message: str, status: str = "C2D_ERROR_ARGUMENT") -> None:
        super().__init__(message)
        self.status = status


@contextmanager
def blaming(symbol: str) -> Iterator[None]:
    """Puts the op's name before a message."""
    try:
        yield
    except Error as error:
        raise Error(f"{symbol}: {error}", error.status) from None
    except TypeError as error:
        raise TypeError(f"{symbol}: {error}") from None


class View(ctypes.Structure):
    """A c2d_array, whose first field is the address."""

    _fields_ = (("words", ctypes.c_int64 * 16),)


VIEW_BYTES, ADDRESS_BYTES = ctypes.sizeof(View), 8

_pointer, _int32, _int64 = ctypes.c_void_p, ctypes.c_int32, ctypes.c_int64
_SETTING = [_pointer, _pointer, _int32, _int64]
# The result and the arguments of the runtime's functions. A c2d_status is an int32.
_SIGNATURES: dict[str, tuple[type, list[type]]] = {
    "await": (_int32, [_pointer, _pointer]),
    "context": (_int64, []),
    "copy": (_int32, [View, View, _pointer]),
    "last_error": (ctypes.c_char_p, []),
    "offsets_free": (_int32, [_pointer]),
    "offsets_renew": (_int32, [*_SETTING, _int32, _pointer, _pointer]),
    "offsets_reserve": (_int32, [_pointer, _int64, _int64, _int32]),
    "offsets_set_csr": (_int32, [*_SETTING, _pointer]),
    "offsets_set_lengths": (_int32, [*_SETTING, _pointer]),
    "offsets_sync": (_int32, [_pointer, _pointer]),
    "offsets_total": (_int64, [_pointer]),
    "offsets_view": (View, [_pointer]),
    "status_name": (ctypes.c_char_p, [_int32]),
    "sync": (_int32, [_pointer]),
    "wrap": (View, [_pointer, _int32, _int64, _int64, _int64, _int32]),
    "wrap_jagged": (View, [_pointer, _int32, _pointer]),
    "wrap_jagged_planes": (View, [_pointer, _int32, _pointer, _int64, _int64]),
    "wrap_strided": (View, [_pointer, _int32, _pointer, _pointer, _int32]),
}
# Where the runtime's messages give a cure in C, this is the same in Python.
_CURES = {
    "a structure from c2d_offsets_reserve": "Offsets from Offsets.reserve",
    "c2d_offsets_reserve": "Offsets.reserve",
    "there is room for only": "the most_values of Offsets.reserve allows only",
}


class Library(ctypes.CDLL):
    why_no_gpu = ""  # which cuda2dgen.load sets, if it builds for the CPU alone

    def __init__(self, directory: str, *file_names: bytes) -> None:
        """Loads the first of the files that is there."""
        paths = [os.path.join(directory, os.fsdecode(name)) for name in file_names]
        super().__init__(next(filter(os.path.exists, paths), paths[0]))
        for name, (result, arguments) in _SIGNATURES.items():
            function = getattr(self, f"c2d_{name}")
            function.restype, function.argtypes = result, arguments

    def with_types(self, scalars: dict[str, str]) -> "Library":
        """The one that has the ops for those types. cuda2dgen.load builds it on demand."""
        return self

    def check(self, status: int, caller: str = "") -> None:
        """Raises unless the status is C2D_OK. `caller` takes the place of the C function's name."""
        if not status:
            return
        message, name = (
            self.c2d_last_error().decode(errors="replace"),
            self.c2d_status_name(status).decode(),
        )
        if message.startswith("c2d_"):
            message = f"{caller}: " * bool(caller) + message.partition(": ")[2]
        for in_c, in_python in _CURES.items():
            message = message.replace(in_c, in_python)
        if self.why_no_gpu and name == "C2D_ERROR_NO_DEVICE":
            message += f", because {self.why_no_gpu}"
        raise Error(message, name)
