"""The forms in which a jagged array can be given."""

import sys
from functools import lru_cache
from typing import Any

from . import pytorch
from .declared import Declared
from .library import ADDRESS_BYTES, Error
from .memory import MOST_LAYOUTS, Array, Layout, library_of
from .offsets import Offsets
from .views import matrix_of, type_code

# A pair (values, offsets), a nested tensor, a list array of Arrow or Awkward, or a CSR matrix.
Jagged = Any


def _refuse_nulls(name: str, has_nulls: bool, remedy: str) -> None:
    if has_nulls:
        raise Error(f"'{name}' has nulls, and ops know none; use {remedy} first")


def _arrow_bytes(name: str, strings: Array, is_large: bool) -> tuple[Array, Array]:
    arrow = sys.modules["pyarrow"]
    _refuse_nulls(name, strings.null_count > 0, "fill_null or drop_null")
    _, offsets, data = strings.buffers()
    kind, data = arrow.int64() if is_large else arrow.int32(), data or arrow.py_buffer(b"")
    return (
        arrow.Array.from_buffers(arrow.uint8(), data.size, [None, data]),
        arrow.Array.from_buffers(kind, len(strings) + 1, [None, offsets], 0, strings.offset),
    )


def _nested_pair(name: str, nested: Array) -> tuple[Array, Array]:
    is_jagged = nested.layout == sys.modules["torch"].jagged
    if not is_jagged or nested.lengths() is not None or nested._ragged_idx != 1:
        raise Error(
            f"'{name}' must have layout=torch.jagged, be contiguous, and vary in dimension 1"
        )
    return nested.values(), nested.offsets()


def _arrow_pair(name: str, lists: Array) -> tuple[Array, Array]:
    if hasattr(lists, "chunks"):
        if lists.num_chunks != 1:
            raise Error(f"'{name}' is in {lists.num_chunks} chunks; use combine_chunks() first")
        lists = lists.chunk(0)
    # Other layouts have `offsets` and `values` too, which mean something else there.
    types = sys.modules["pyarrow"].types
    is_large = types.is_large_string(lists.type) or types.is_large_binary(lists.type)
    if is_large or types.is_string(lists.type) or types.is_binary(lists.type):
        return _arrow_bytes(name, lists, is_large)
    if not (types.is_list(lists.type) or types.is_large_list(lists.type)):
        raise TypeError(f"'{name}' must be a list or large_list array, not one of {lists.type}")
    values, sizes = lists.values, []
    while types.is_fixed_size_list(values.type):
        sizes.append(values.type.list_size)
        values = values.values.slice(values.offset * sizes[-1], len(values) * sizes[-1])
    if not (types.is_integer(values.type) or types.is_floating(values.type)):
        raise TypeError(f"'{name}' has items of {values.type}, which are no array of numbers")
    levels = [lists]
    for _ in range(len(sizes) + 1):
        levels.append(levels[-1].flatten())
    _refuse_nulls(name, any(level.null_count for level in levels), "fill_null or drop_null")
    # Nulls that no row reaches would stop the export.
    values = type(values).from_buffers(
        values.type, len(values), [None, values.buffers()[1]], 0, values.offset
    )
    return values.to_numpy().reshape(-1, *sizes) if sizes else values, lists.offsets


def _awkward_pair(name: str, array: Array) -> tuple[Array, Array]:
    def without_option(node: Array) -> Array:
        is_unmasked = type(node).__name__ == "UnmaskedArray"
        _refuse_nulls(name, node.is_option and not is_unmasked, "ak.fill_none or ak.drop_none")
        return node.content if is_unmasked else node

    def numbers_of(node: Array) -> Array:
        node = without_option(node)
        if node.is_numpy:
            return node.data
        if node.is_indexed:
            raise Error(f"'{name}' must be lists of numbers, packed as by ak.to_packed")
        if node.is_list and not node.is_regular:
            cure = "use ak.flatten, or ak.to_regular if the inner lists have one length"
            raise Error(f"'{name}' has lists within its lists, and ops take one level; {cure}")
        if not node.is_regular:
            raise Error(f"'{name}' has items of {node.form.type}, which are no array of numbers")
        items = numbers_of(node.content)[: node.length * node.size]
        return items.reshape(node.length, node.size, *items.shape[1:])

    lists = without_option(array.layout)
    if lists.is_regular or (lists.is_numpy and lists.data.ndim > 1):
        raise Error(f"'{name}' has lists of one length, without offsets; use ak.from_regular")
    if not (lists.is_list or lists.is_indexed):
        raise Error(f"'{name}' must be lists of numbers, not {lists.form.type}")
    if type(lists).__name__ != "ListOffsetArray":
        raise Error(f"'{name}' must be lists of any length, packed as by ak.to_packed")
    return numbers_of(lists.content), lists.offsets.data


def as_pair(declared: Declared, given: Array) -> tuple[Array, Array]:
    """The values, and the offsets or None."""
    is_pair = isinstance(given, tuple) and len(given) == 2
    if is_pair and given[1] is not None and not isinstance(given[1], (list, tuple)):
        return given[0], given[1]
    if not declared.needs_offsets:
        return given[0] if is_pair and given[1] is None else given, None
    if pytorch.is_tensor(given) and given.is_nested:
        return _nested_pair(declared.name, given)
    library = library_of(given)
    if library == "pyarrow":
        return _arrow_pair(declared.name, given)
    if library == "awkward":
        return _awkward_pair(declared.name, given)
    if hasattr(given, "tocsr"):
        if given.format != "csr":
            raise Error(f"'{declared.name}' is a {given.format} matrix; use tocsr() first")
        return given.data, given.indptr
    need = f"'{declared.name}' is jagged, and takes a tuple (values, offsets) of arrays"
    if is_pair:
        raise TypeError(f"{need}, but its offsets are a {type(given[1]).__name__}")
    if isinstance(given, (list, tuple)):
        raise TypeError(f"{need}, but this is a {type(given).__name__} of {len(given)}")
    raise Error(f"{need}, but this has no offsets", "C2D_ERROR_SHAPE")


@lru_cache(MOST_LAYOUTS)
def _values_of(declared: Declared, layout: Layout, is_written: bool) -> tuple[int, ...]:
    """The type's code, how many items the offsets can count, and a plane's columns and pitch."""
    code = type_code(declared, layout, is_written)
    if len(declared.sizes) == 3:
        return code, *matrix_of(declared._replace(sizes=("rows", declared.sizes[2])), layout)
    rows, count, _ = matrix_of(declared._replace(sizes=(1, "values")), layout)
    return code, count if rows == 1 else -1


def jagged_view(declared: Declared, layout: Layout, offsets: Offsets, is_written: bool) -> bytes:
    """A c2d_array without its first field."""
    name, library = declared.name, offsets._library
    code, count, *row = _values_of(declared, layout, is_written)
    if count < offsets._end:
        need = "have at least {} rows" if row else "be a vector of at least {} elements"
        raise Error(f"the values of '{name}' must {need.format(offsets._end)}", "C2D_ERROR_SHAPE")
    if layout.device != offsets._device:
        raise Error(f"the values of '{name}' and their Offsets are on different devices")
    wrap = library.c2d_wrap_jagged_planes if row else library.c2d_wrap_jagged
    return bytes(wrap(None, code, offsets._structure, *row))[ADDRESS_BYTES:]
