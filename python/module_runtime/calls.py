"""The slow way from arrays that are all there to the call of an op's C function."""

import ctypes
import struct
from collections.abc import Sequence
from typing import Any, Optional

from . import pytorch
from .declared import UPDATED, Declared, is_folded
from .jagged import as_pair, jagged_view
from .library import ADDRESS_BYTES, VIEW_BYTES, Error, Library, blaming
from .memory import Array, Layout, Memory, memory_of
from .offsets import Offsets, for_one_call
from .quick import Done
from .streams import Stream, join
from .views import view_after_address


class Call:
    def __init__(
        self,
        names: tuple[str, str],
        offsets_class: type[Offsets],
        arrays: list[Declared],
        operands: list[tuple[int, int]],
        crossed: Sequence[int],
    ) -> None:
        """The names are the spec's and the op's. An operand is the index of one of the spec's
        `arrays`, and what the op does with it."""
        self._symbol, self._packed_symbol = "_".join(names), "_c2d_packed_".join(names)
        self._offsets_class, self._library = offsets_class, offsets_class._library
        self._operands = [(arrays[index], role >= UPDATED) for index, role in operands]
        self._crossed = crossed
        self._function = self._function_in(self._library)
        # For each name of a type, an operand that has it.
        self._choosers = {own.scalar: k for k, (own, _) in enumerate(self._operands) if own.choices}
        # The arrays struct takes an address and the rest of a view for each operand.
        rest, used = f"Q{VIEW_BYTES - ADDRESS_BYTES}s", dict(operands)
        fields = [rest if index in used else f"{VIEW_BYTES}x" for index in range(len(arrays) + 1)]
        self._pack = struct.Struct("".join(fields)).pack
        self._fields = struct.pack(f"{len(used)}q", *[index * VIEW_BYTES for index in used])

    def _function_in(self, library: Library) -> Any:
        function = getattr(library, self._packed_symbol)
        function.argtypes = [ctypes.c_char_p, ctypes.c_char_p, ctypes.c_void_p]
        function.library = library
        return function

    def run(self, arrays: tuple[Array, ...], params: bytes, stream: Stream) -> Optional[Done]:
        """Returns None if it has had to build offsets."""
        built: dict[int, Offsets] = {}  # which last, like the memories, until the call is made
        with blaming(self._symbol):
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
        fields = [field for memory, view in zip(memories, views) for field in (memory[0], view)]
        function, packed = self._function_for(memories), self._pack(*fields)
        function.library.check(function(packed, params, joined.handle))
        joined.release(self._library)
        written = [k for k, (_, is_written) in enumerate(self._operands) if is_written]
        values = [pair[0] for pair in pairs]
        return None if built else Done(function, packed, self._fields, values, written)

    def _function_for(self, memories: list[Memory]) -> Any:
        if not self._choosers:
            return self._function
        scalars = {name: memories[k][1].scalar for name, k in self._choosers.items()}
        return self._function_in(self._library.with_types(scalars))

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
            return view_after_address(self._library, declared, layout, is_written)
        given._stream = stream if is_written else given._stream
        return jagged_view(declared, layout, given, is_written)


def _is_plain(offsets: Any) -> bool:
    """Whether they are an array, and so must be checked and copied for each call."""
    return offsets is not None and not isinstance(offsets, Offsets)
