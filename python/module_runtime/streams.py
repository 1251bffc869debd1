"""The stream on which a call works, and its order with the streams of the arrays."""

import operator
import sys
from functools import partial
from typing import Any, Callable, NamedTuple

from . import pytorch
from .library import LEGACY_STREAM, Library
from .memory import Array, hides_its_stream, library_of

# A stream of PyTorch, CuPy or cuda.core, or a cudaStream_t as a number.
Stream = Any


def handle_of(stream: Stream) -> int:
    for attribute in ("cuda_stream", "ptr"):
        if hasattr(stream, attribute):
            return int(getattr(stream, attribute))
    if hasattr(stream, "__cuda_stream__"):
        return int(stream.__cuda_stream__()[1])
    if library_of(stream) == "torch":
        return pytorch.handle_of(stream)
    return operator.index(stream)


def current_stream_finder(like: Array) -> Callable[[], int]:
    """A function for the current stream of the array's library. It does not keep the array."""
    if pytorch.is_tensor(like) and like.is_cuda:
        return partial(pytorch.current_stream, like.get_device())
    if library_of(like) == "cupy":
        return lambda: int(sys.modules["cupy"].cuda.get_current_stream().ptr) or LEGACY_STREAM
    return lambda: 0


class Joined(NamedTuple):
    handle: int
    others: list[int]  # that must not run ahead of the call
    has_hidden: bool  # whether some of those cannot be named

    def release(self, library: Library) -> None:
        """Once the work is queued."""
        if self.has_hidden:  # or that library could read too early, or reuse an input's memory
            library.check(library.c2d_sync(self.handle))
        for other in self.others:
            library.check(library.c2d_await(other, self.handle))


def join(library: Library, stream: Stream, arrays: list[Array]) -> Joined:
    """The stream to work on, which now awaits the arrays' other streams."""
    handles: list[int] = []
    has_hidden = False
    for array in arrays:
        if pytorch.is_tensor(array):  # a given stream takes the place of PyTorch's current one
            own = stream is None and array.is_cuda and pytorch.current_stream(array.get_device())
        else:
            own = getattr(array, "__cuda_array_interface__", {}).get("stream")
            has_hidden |= not own and hides_its_stream(array)
        if own and own not in handles:
            handles.append(int(own))
    handle = handle_of(stream) if stream is not None else handles[0] if handles else 0
    others = [other for other in handles if other != (handle or LEGACY_STREAM)]
    for other in others:
        library.check(library.c2d_await(handle, other))
    # Whoever names a stream orders the later work too.
    return Joined(handle, others, has_hidden) if stream is None else Joined(handle, [], False)
