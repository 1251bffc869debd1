"""An op as a Python function: it makes the missing targets, and takes the direct way if it can."""

import sys
from collections import namedtuple
from collections.abc import Sequence
from typing import Any, Optional

from . import operators, pytorch
from .calls import Call
from .declared import COLLECTED, WRITTEN, Declared, Size
from .jagged import as_pair
from .library import blaming
from .memory import Array
from .offsets import Offsets
from .outputs import Pair, Rows, Sizes, allocate
from .params import Param, packed
from .quick import Repeater, learn_types
from .streams import Stream, current_stream_finder, handle_of

# What a call has made: None, one array, or a named tuple of them. A jagged array is a pair.
Made = Any


class Spec:
    def __init__(
        self,
        name: str,
        file: str,
        offsets_class: type[Offsets],
        arrays: list[Declared],
        sources: list[tuple[str, tuple[Size, ...]]],
    ) -> None:
        """A source is the name of some lengths, and the sizes of a filter that sets them."""
        self.name, self.file, self.offsets_class = name, file, offsets_class
        self.arrays, self.sources = arrays, sources
        self.namespace: Optional[str] = None  # of its operators in PyTorch
        self.ops: dict[str, Op] = {}


class Op:
    def __init__(
        self,
        spec: Spec,
        name: str,
        operands: list[tuple[int, int]],
        params: list[Param],
        crossed: Sequence[int] = (),
        backward: str = "",
    ) -> None:
        self.spec, self.name, self.params, self.backward = spec, name, params, backward
        self.symbol = f"{spec.name}_{name}"
        self.declared = [spec.arrays[index] for index, _ in operands]
        self.roles = [role for _, role in operands]
        self.call = Call((spec.name, name), spec.offsets_class, spec.arrays, operands, crossed)
        self._repeater = Repeater(spec.offsets_class._library, spec.name, params)
        self._repeat = self._repeater.call
        self._makeable = [k for k, role in enumerate(self.roles) if role >= COLLECTED]
        self._tuples: dict[tuple[int, ...], Any] = {}
        self.key = operators.enrol(self)
        spec.ops[name] = self

    def run(self, arrays: tuple[Array, ...], params: tuple[Any, ...], stream: Stream) -> Made:
        torch = sys.modules.get("torch")
        made: Any = b""
        if torch is None or not torch.compiler.is_dynamo_compiling():
            made = self._repeat(arrays, params, stream)
            if type(made) is tuple and len(made) < 2:
                return made[0] if made else None
        missing = tuple([k for k in self._makeable if arrays[k] is None])
        if type(made) is tuple:
            return self.named(missing)(*made)
        return self._run_slowly(arrays, params, stream, missing)

    def _run_slowly(
        self,
        arrays: tuple[Array, ...],
        params: tuple[Any, ...],
        stream: Stream,
        missing: tuple[int, ...],
    ) -> Made:
        torch = sys.modules.get("torch")
        if torch and stream is None and operators.is_needed(torch, self, arrays, missing):
            made = operators.run(torch, self, arrays, params, missing)
        else:
            made = self.run_directly(arrays, params, stream, missing)
        return self.named(missing)(*made) if len(made) > 1 else made[0] if made else None

    def named(self, missing: tuple[int, ...]) -> Any:
        if missing not in self._tuples:
            names = [self.declared[k].keyword or self.declared[k].name for k in missing]
            self._tuples[missing] = namedtuple("Made", names)
        return self._tuples[missing]

    def operator(self, *passed: str) -> Any:
        """The op as PyTorch's operator, which makes the targets that are not named."""
        names = [declared.keyword or declared.name for declared in self.declared]
        return operators.find(self, tuple(k for k in self._makeable if names[k] not in passed))

    def make(self, arrays: Sequence[Array], missing: tuple[int, ...]) -> list[Array]:
        """All arrays, with the missing ones."""
        with blaming(self.symbol):
            given = [
                (declared, as_pair(declared, array))
                for k, (declared, array) in enumerate(zip(self.declared, arrays))
                if k not in missing
            ]
            sizes, like, whole = Sizes(given), [pair[0] for _, pair in given], list(arrays)
            for k, (declared, pair) in zip(
                [k for k in range(len(whole)) if k not in missing], given
            ):
                whole[k] = pair if declared.needs_offsets else whole[k]
            for k in missing:
                whole[k] = self._make_one(k, sizes, like)
        return whole

    def _is_zeroed(self, k: int) -> bool:
        return self.roles[k] != WRITTEN or self.declared[k].needs_offsets

    def _make_one(self, k: int, sizes: Sizes, like: list[Array]) -> Array:
        declared = self.declared[k]
        lengths = declared.sizes[1]
        if self.roles[k] == COLLECTED and lengths not in sizes.rows:
            rows, room = (
                sizes.needed(declared, declared.sizes[0]),
                sizes.most_kept(lengths, self.spec.sources),
            )
            kept = self.spec.offsets_class.reserve(rows, room, like[0] if like else None)
            sizes.rows[lengths] = Rows(kept, room)
        if declared.needs_offsets and lengths not in sizes.rows:
            raise TypeError(f"the rows of '{declared.name}' do not follow from the others; pass it")
        shape, scalar = sizes.shape(declared), sizes.scalar(declared)
        values = allocate(declared.name, like, shape, scalar, self._is_zeroed(k))
        return (values, sizes.rows[lengths].offsets) if declared.needs_offsets else values

    @pytorch.outside_compiled_graphs
    def run_directly(
        self,
        arrays: tuple[Array, ...],
        params: tuple[Any, ...],
        stream: Stream,
        missing: tuple[int, ...],
    ) -> list[Array]:
        words, _tables = packed(self.symbol, self.params, params)
        learn_types(arrays)
        if not missing or self._makes_alike(arrays, stream, missing):
            return self._call(arrays, words, stream, missing)
        arrays = tuple(self.make(arrays, missing))
        if stream is not None:
            self._await_makers(arrays[missing[0]], stream)
        self._call(arrays, words, stream, ())
        trimmed: dict[int, Pair] = {}
        return [
            self._trimmed(arrays[k], stream, trimmed) if self.roles[k] == COLLECTED else arrays[k]
            for k in missing
        ]

    def _makes_alike(
        self, arrays: tuple[Array, ...], stream: Stream, missing: tuple[int, ...]
    ) -> bool:
        """Whether each call with this signature would just allocate the same."""
        seconds = [array[-1] for array in arrays if type(array) is tuple and array]
        has_changing_rows = any(isinstance(own, Offsets) and own._is_reserved for own in seconds)
        makes_jagged = any(self.declared[k].needs_offsets for k in missing)
        return stream is None and not has_changing_rows and not makes_jagged

    def _call(
        self, given: tuple[Array, ...], params: bytes, stream: Stream, missing: tuple[int, ...]
    ) -> list[Array]:
        signature = self._repeat(given, params, stream)
        if type(signature) is tuple:
            return list(signature)
        arrays = tuple(self.make(given, missing)) if missing else given
        done = self.call.run(arrays, params, stream)
        if signature and done:
            self._repeater.remember(
                signature, done, given, {k: self._is_zeroed(k) for k in missing}
            )
        return [arrays[k] for k in missing]

    def _await_makers(self, made: Array, stream: Stream) -> None:
        """A library writes its zeros on its own current stream."""
        library = self.spec.offsets_class._library
        own = current_stream_finder(made[0] if isinstance(made, tuple) else made)()
        if own:
            library.check(library.c2d_await(handle_of(stream), own))

    def _trimmed(self, pair: Pair, stream: Stream, known: dict[int, Pair]) -> Pair:
        """A filter's values as far as they go, and their offsets as an array. This waits."""
        values, kept = pair
        if id(kept) not in known:
            offsets = allocate("offsets", [values], (kept._count_rows() + 1,), "int64", False)
            kept.copy_to(offsets, stream)
            known[id(kept)] = kept.sync(stream), offsets
        count, offsets = known[id(kept)]
        return values[:count], offsets
