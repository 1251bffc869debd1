"""Row structures."""

import ctypes
import itertools
import threading
from functools import lru_cache
from typing import Any, ClassVar, TypeVar

from . import pytorch
from .declared import Declared
from .library import CPU, CUDA, TYPES, Error, Library
from .memory import MOST_LAYOUTS, Array, Layout, memory_of
from .params import c_scalar
from .streams import Joined, Stream, current_stream_finder, handle_of, join
from .views import matrix_of, type_code

_Self = TypeVar("_Self", bound="Offsets")
_serials = itertools.count()


@lru_cache(MOST_LAYOUTS)
def _entries_of(name: str, layout: Layout) -> tuple[int, int]:
    """The type's code and the rows, of offsets or lengths."""
    is_vector = len(layout.shape) == 1
    rows = matrix_of(Declared(name, "", 1, (1, "entries")), layout)[1] - (name == "offsets")
    if layout.scalar not in ("int32", "int64", "uint32", "uint64") or not is_vector or rows < 0:
        count = "rows + 1 values" if name == "offsets" else "values"
        raise Error(f"{name} must be a vector of {count} of int32 or int64, or uint32 or uint64")
    return TYPES.index(layout.scalar), rows


class Offsets:
    """The row structure of jagged arrays, from rows + 1 offsets of 32-bit or 64-bit integers.

    An op builds one when it is given plain offsets, and waits for that. Build it once instead, if
    there are many calls, or use `Offsets.reserve` if the rows change. It serves values on the
    offsets' own device, or on that of the array `like`.
    """

    _library: ClassVar[Library]  # which each module's subclass sets
    _structure = ctypes.c_void_p()

    @pytorch.outside_compiled_graphs
    def __init__(self, offsets: Array, like: Array = None, stream: Stream = None) -> None:
        handle = join(self._library, stream, [offsets]).handle
        self._start(
            offsets if like is None else like, "offsets" if like is None else "like", handle
        )
        self._fix(offsets, handle, "Offsets")

    def _start(self, like: Array, name: str, handle: int) -> None:
        self._structure = ctypes.c_void_p()
        self._device = CPU if like is None else memory_of(name, like, handle)[1].device
        self._current_stream = current_stream_finder(like)
        self._stream: Stream = None  # that was named when it was last set
        self._is_reserved = False
        self._serial = next(_serials)  # which no other has, even after this is gone

    def _fix(self, offsets: Array, handle: int, caller: str) -> None:
        address, layout, _owner = memory_of("offsets", offsets, handle)
        result, end = ctypes.byref(self._structure), ctypes.c_int64()
        entries = (address, *_entries_of("offsets", layout))
        status = self._library.c2d_offsets_renew(
            result, *entries, self._device, handle, ctypes.byref(end)
        )
        self._library.check(status, caller)
        self._end = end.value

    @classmethod
    @pytorch.outside_compiled_graphs
    def reserve(cls: type[_Self], most_rows: int, most_values: int, like: Array = None) -> _Self:
        """A structure that `update` or a filter can set again and again, without waiting.

        It starts as `most_rows` empty rows, on the device of the array `like`, or else on the CPU.
        Its arrays need room for `most_values`.
        """
        limits = {"most_rows": most_rows, "most_values": most_values}
        sizes = [c_scalar("Offsets.reserve", name, "int64", size) for name, size in limits.items()]
        self = cls.__new__(cls)
        self._start(like, "like", 0)
        status = cls._library.c2d_offsets_reserve(
            ctypes.byref(self._structure), *sizes, self._device
        )
        cls._library.check(status, "Offsets.reserve")
        self._is_reserved, self._end = True, sizes[1].value
        return self

    def _count_rows(self) -> int:
        return int(self._library.c2d_offsets_view(self._structure).words[2]) - 1

    def _join(self, stream: Stream, array: Array) -> Joined:
        joined = join(self._library, stream, [array])
        if joined.handle or stream is not None:
            return joined
        return joined._replace(handle=self._current_stream())

    def _set(self, call: Any, name: str, entries: Array, stream: Stream) -> None:
        if not self._is_reserved:
            raise Error("these Offsets never change; make others with Offsets.reserve")
        joined = self._join(stream, entries)
        address, layout, _owner = memory_of(name, entries, joined.handle)
        status = call(self._structure, address, *_entries_of(name, layout), joined.handle)
        self._library.check(status, f"'{name}'")
        self._stream = stream
        joined.release(self._library)

    @pytorch.outside_compiled_graphs
    def update(self, offsets: Array, stream: Stream = None) -> None:
        """Sets the rows. Bad offsets raise: at once, or from a GPU in the next call that waits."""
        self._set(self._library.c2d_offsets_set_csr, "offsets", offsets, stream)

    @pytorch.outside_compiled_graphs
    def update_lengths(self, lengths: Array, stream: Stream = None) -> None:
        """The same from each row's length."""
        self._set(self._library.c2d_offsets_set_lengths, "lengths", lengths, stream)

    @pytorch.outside_compiled_graphs
    def sync(self, stream: Stream = None) -> int:
        """Waits, and returns the number of values. It raises if a setting was bad."""
        stream = self._stream if stream is None else stream
        handle = self._current_stream() if stream is None else handle_of(stream)
        self._library.check(self._library.c2d_offsets_sync(self._structure, handle))
        return int(self._library.c2d_offsets_total(self._structure))

    @pytorch.outside_compiled_graphs
    def copy_to(self, array: Array, stream: Stream = None) -> None:
        """Copies the rows + 1 offsets to the start of a vector of int64."""
        library, joined = (
            self._library,
            self._join(self._stream if stream is None else stream, array),
        )
        address, layout, _owner = memory_of("array", array, joined.handle)
        source = library.c2d_offsets_view(self._structure)
        declared, count = Declared("array", "int64", 1, (1, "entries")), self._count_rows() + 1
        code, (rows, room, _) = type_code(declared, layout, True), matrix_of(declared, layout)
        if rows != 1 or room < count:
            raise Error(f"'array' must be a vector of at least {count} elements", "C2D_ERROR_SHAPE")
        target = library.c2d_wrap(address, code, 1, count, 0, layout.device)
        pytorch.note_written(array)
        library.check(library.c2d_copy(target, source, joined.handle))
        if layout.device != self._device:  # pinned memory would arrive later
            library.check(library.c2d_sync(joined.handle))
        joined.release(library)

    def __del__(self) -> None:
        try:
            self._library.check(self._library.c2d_offsets_free(self._structure))
        except Error as error:
            # Python prints a bad setting that no call has reported. The rest come from its exit.
            if error.status in ("C2D_ERROR_ARGUMENT", "C2D_ERROR_SHAPE"):
                raise

    def __copy__(self) -> "Offsets":
        if self._is_reserved:
            raise TypeError("reserved Offsets cannot be copied; reserve others, and update those")
        return self  # which never changes

    def __deepcopy__(self, copies: object) -> "Offsets":
        return self.__copy__()

    def __reduce__(self) -> str:
        raise TypeError("Offsets cannot leave their process; pickle the array of offsets instead")


# A GPU's memory takes far longer to allocate than to fill. So the structure for a plain pair is
# kept, and made anew in the same memory by the next call on the same stream.
_kept_for_pairs: dict[tuple[type, int, int, int, int], Offsets] = {}
_MOST_KEPT = 8


def for_one_call(
    kind: type[Offsets], offsets: Array, device: int, handle: int, nth: int
) -> Offsets:
    context = kind._library.c2d_context() if device == CUDA else 0
    key = (kind, context, threading.get_ident(), handle, nth)
    structure = _kept_for_pairs.pop(key, None)
    if structure is None:
        structure = kind.__new__(kind)
        structure._start(None, "", handle)
        structure._device = device
    structure._fix(offsets, handle, "")
    if context:
        for oldest in list(_kept_for_pairs)[:-_MOST_KEPT]:
            _kept_for_pairs.pop(oldest, None)
        _kept_for_pairs[key] = structure
    return structure
