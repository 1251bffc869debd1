"""From arrays that are all there to the call of an op's C function."""

import ctypes
import struct
from collections.abc import Sequence
from typing import Any, Optional

from . import pytorch
from .declared import UPDATED, Declared, is_folded
from .jagged import as_pair, jagged_view
from .library import ADDRESS_BYTES, VIEW_BYTES, Error, Library
from .memory import MOST_LAYOUTS, Array, Layout, Memory, memory_of
from .offsets import Offsets, for_one_call
from .params import Param, c_scalar, c_table
from .streams import Stream, handle_of, join
from .views import view_after_address


class Call:
    def __init__(
        self,
        symbol: str,
        offsets_class: type[Offsets],
        arrays: list[Declared],
        operands: list[tuple[int, int]],
        params: list[Param],
        crossed: Sequence[int],
    ) -> None:
        """An operand is the index of one of the spec's `arrays`, and what the op does with it."""
        self._symbol, self._params, self._crossed = symbol, params, crossed
        self._offsets_class, self._library = offsets_class, offsets_class._library
        self._operands = [(arrays[index], role >= UPDATED) for index, role in operands]
        self._plain_values = [param.plain_values() for param in params]
        self._function = self._function_in(self._library)
        # For each name of a type, an operand that has it.
        self._choosers = {own.scalar: k for k, (own, _) in enumerate(self._operands) if own.choices}
        self._function_by_dtypes: dict[tuple[Any, ...], Any] = {}
        # The arrays struct takes an address and the rest of a view for each operand.
        rest, used = f"Q{VIEW_BYTES - ADDRESS_BYTES}s", dict(operands)
        fields = [rest if index in used else f"{VIEW_BYTES}x" for index in range(len(arrays) + 1)]
        self._pack = struct.Struct("".join(fields)).pack
        # For each operand, the views of the GPU tensors that it has had, by their layout.
        self._known: list[tuple[dict[object, bytes], bool]] = [
            ({}, is_written) for _, is_written in self._operands
        ]

    def _function_in(self, library: Library) -> Any:
        function = getattr(library, self._symbol)
        c_types = [plain[0] for plain in self._plain_values]
        function.argtypes = [ctypes.c_char_p, *c_types, ctypes.c_void_p]
        function.library = library
        return function

    def _dtypes_of(self, arrays: Sequence[Array]) -> tuple[Any, ...]:
        chosen = [arrays[k] for k in self._choosers.values()]
        return tuple((array[0] if type(array) is tuple else array).dtype for array in chosen)

    def run_if_known(
        self, torch: Any, arrays: tuple[Array, ...], params: tuple[Any, ...], stream: Stream
    ) -> bool:
        """The quick way, for tensors whose layouts the op has had before."""
        known = self._known_tensors(torch, arrays, stream)
        function = self._function
        if known and self._choosers:
            function = self._function_by_dtypes.get(self._dtypes_of(arrays))
        if not known or not function:
            return False
        fields, gpu = known
        if stream is None:
            handle = pytorch.current_stream(gpu) if gpu >= 0 else 0
        else:
            handle = handle_of(stream)
        status = function(self._pack(*fields), *(params and self._arguments(params)), handle)
        if status:
            function.library.check(status)
        return True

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
        plain_types = torch.Tensor, torch.nn.Parameter
        fields: list[Any] = []
        written = []
        for array, (views, is_written) in zip(arrays, self._known):
            if type(array) is tuple and len(array) == 2 and isinstance(array[1], Offsets):
                array, offsets = array
                if stream is not offsets._stream:
                    return None
                views = offsets._views.setdefault(id(views), {})
            if type(array) not in plain_types or not views or array.is_neg():
                return None
            if array.requires_grad and torch.is_grad_enabled():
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
        if not pytorch.is_plain(values):
            return
        views = self._known[k][0]
        if offsets is not None:
            views = offsets._views.setdefault(id(views), {})
        if len(views) >= MOST_LAYOUTS:
            views.clear()
        views[values.get_device(), values.dtype, values.shape, values.stride()] = view

    @pytorch.outside_compiled_graphs
    def run_on_any(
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
            self.refuse_folds(
                [
                    memory[1].shape if pair[1] is None else None
                    for memory, pair in zip(memories, pairs)
                ]
            )
            views = [b""] * len(pairs)
            # Plain offsets come last, since the GPU is idle from the wait for them until the call.
            for k in sorted(range(len(pairs)), key=lambda k: _is_plain(pairs[k][1])):
                views[k] = self._view_of(k, pairs[k], memories[k][1], stream, joined.handle, built)
        except Error as error:
            raise Error(f"{self._symbol}: {error}", error.status) from None
        except TypeError as error:
            raise TypeError(f"{self._symbol}: {error}") from None
        fields = [field for memory, view in zip(memories, views) for field in (memory[0], view)]
        function = self._function_for([values for values, _ in pairs], memories)
        function.library.check(function(self._pack(*fields), *arguments, joined.handle))
        joined.release(self._library)

    def _function_for(self, arrays: list[Array], memories: list[Memory]) -> Any:
        if not self._choosers:
            return self._function
        scalars = {name: memories[k][1].scalar for name, k in self._choosers.items()}
        function = self._function_in(self._library.with_types(scalars))
        if all(map(pytorch.is_tensor, arrays)):
            self._function_by_dtypes[self._dtypes_of(arrays)] = function
        return function

    def refuse_folds(self, shapes: Sequence[Optional[Sequence[Any]]]) -> None:
        for k in self._crossed:
            declared, shape = self._operands[k][0], shapes[k]
            if shape is not None and is_folded(declared, shape):
                raise Error(
                    f"'{declared.name}' has the shape {tuple(shape)}, but with its leading "
                    "dimensions taken as one, the op would reach across the batch; "
                    + ("declare 'planes'" if len(declared.sizes) == 2 else "call it for each item"),
                    "C2D_ERROR_SHAPE",
                )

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
