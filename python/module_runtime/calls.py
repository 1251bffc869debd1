"""From a function's arguments to the call of an op."""

import ctypes
import struct
import sys
from typing import Any, Optional

from . import pytorch
from .jagged import as_pair, jagged_view
from .library import ADDRESS_BYTES, VIEW_BYTES, Error
from .memory import MOST_LAYOUTS, Array, Layout, memory_of
from .offsets import Offsets, for_one_call
from .params import Param, c_scalar, c_table
from .streams import Stream, handle_of, join
from .views import Declared, view_after_address

READ, WRITTEN = False, True


class Op:
    def __init__(
        self,
        symbol: str,
        offsets_class: type[Offsets],
        arrays: list[Declared],
        operands: list[tuple[int, bool]],
        params: list[Param],
    ) -> None:
        """An operand is the index of one of the spec's `arrays`, and whether it is written."""
        self._symbol, self._params = symbol, params
        self._offsets_class, self._library = offsets_class, offsets_class._library
        self._operands = [(arrays[index], is_written) for index, is_written in operands]
        self._plain_values = [param.plain_values() for param in params]
        self._function = getattr(self._library, symbol)
        c_types = [plain[0] for plain in self._plain_values]
        self._function.argtypes = [ctypes.c_char_p, *c_types, ctypes.c_void_p]
        # The arrays struct takes an address and the rest of a view for each operand.
        rest, used = f"Q{VIEW_BYTES - ADDRESS_BYTES}s", dict(operands)
        fields = [rest if index in used else f"{VIEW_BYTES}x" for index in range(len(arrays) + 1)]
        self._pack = struct.Struct("".join(fields)).pack
        # For each operand, the views of the GPU tensors that it has had, by their layout.
        self._known: list[tuple[dict[object, bytes], bool]] = [
            ({}, is_written) for _, is_written in operands
        ]

    def run(self, arrays: tuple[Array, ...], params: tuple[Any, ...], stream: Stream) -> None:
        torch = sys.modules.get("torch")
        is_quick = torch is not None and not torch.compiler.is_dynamo_compiling()
        known = self._known_tensors(torch, arrays, stream) if is_quick else None
        if known is None:
            return self._run_on_any(arrays, params, stream)
        fields, gpu = known
        handle = pytorch.current_stream(gpu) if stream is None else handle_of(stream)
        status = self._function(self._pack(*fields), *(params and self._arguments(params)), handle)
        return self._library.check(status) if status else None

    def _arguments(self, params: tuple[Any, ...]) -> list[Any]:
        arguments = list(params)
        for k, (_, kind, low, high) in enumerate(self._plain_values):
            value = params[k]
            if type(value) is not kind or not low < value < high:
                name, scalar, shape = self._params[k]
                about = (self._symbol, name, scalar)
                arguments[k] = c_table(*about, shape, value) if shape else c_scalar(*about, value)
        return arguments

    def _known_tensors(
        self, torch: Any, arrays: tuple[Array, ...], stream: Stream
    ) -> Optional[tuple[list[Any], int]]:
        """The struct's fields and the GPU, if all arrays are PyTorch's, in layouts seen before."""
        tensor_type = torch.Tensor
        fields: list[Any] = []
        written = []
        for array, (views, is_written) in zip(arrays, self._known):
            if type(array) is tuple and len(array) == 2 and isinstance(array[1], Offsets):
                array, offsets = array
                if stream is not offsets._stream:
                    return None
                views = offsets._views.setdefault(id(views), {})
            if type(array) is not tensor_type or not views or array.requires_grad or array.is_neg():
                return None
            try:
                gpu = array.get_device()
                view = views[gpu, array.dtype, array.shape, array.stride()]
            except (KeyError, RuntimeError):  # the second for tensors without strides
                return None
            fields += array.data_ptr(), view
            if is_written:
                written.append(array)
        if pytorch.is_tracing(torch):
            return None
        torch._C._increment_version(written)  # as pytorch.note_written, in half the time
        return fields, gpu

    def _remember(self, k: int, values: Array, offsets: Any, view: bytes) -> None:
        if not pytorch.is_plain_on_gpu(values):
            return
        views = self._known[k][0]
        if offsets is not None:
            views = offsets._views.setdefault(id(views), {})
        if len(views) >= MOST_LAYOUTS:
            views.clear()
        views[values.get_device(), values.dtype, values.shape, values.stride()] = view

    @pytorch.outside_compiled_graphs
    def _run_on_any(
        self, arrays: tuple[Array, ...], params: tuple[Any, ...], stream: Stream
    ) -> None:
        arguments = self._arguments(params)
        built: dict[int, Offsets] = {}  # which last, like the memories, until the call is made
        try:
            pairs = [
                as_pair(declared, given) for (declared, _), given in zip(self._operands, arrays)
            ]
            plain = [given for _, given in pairs if _is_plain(given)]
            joined = join(self._library, stream, [values for values, _ in pairs] + plain)
            memories = [
                memory_of(declared.name, values, joined.handle)
                for (declared, _), (values, _) in zip(self._operands, pairs)
            ]
            views = [b""] * len(pairs)
            # Plain offsets come last, since the GPU is idle from the wait for them until the call.
            for k in sorted(range(len(pairs)), key=lambda k: _is_plain(pairs[k][1])):
                views[k] = self._view_of(k, pairs[k], memories[k][1], stream, joined.handle, built)
        except Error as error:
            raise Error(f"{self._symbol}: {error}", error.status) from None
        except TypeError as error:
            raise TypeError(f"{self._symbol}: {error}") from None
        fields = [field for memory, view in zip(memories, views) for field in (memory[0], view)]
        self._library.check(self._function(self._pack(*fields), *arguments, joined.handle))
        joined.release(self._library)

    def _view_of(
        self,
        k: int,
        pair: tuple[Array, Array],
        layout: Layout,
        stream: Stream,
        handle: int,
        built: dict[int, Offsets],
    ) -> bytes:
        (declared, is_written), (values, given) = self._operands[k], pair
        if is_written:
            pytorch.note_written(values)
        if _is_plain(given):
            if id(given) not in built:
                offsets = for_one_call(
                    self._offsets_class, given, layout.device, handle, len(built)
                )
                built[id(given)] = offsets
            return jagged_view(declared, layout, built[id(given)], is_written)
        if given is None:
            view = view_after_address(self._library, declared, layout, is_written)
        else:
            given._stream = stream if is_written else given._stream
            view = jagged_view(declared, layout, given, is_written)
        self._remember(k, values, given, view)
        return view


def _is_plain(offsets: Any) -> bool:
    """Whether they are an array, and so must be checked and copied for each call."""
    return offsets is not None and not isinstance(offsets, Offsets)
