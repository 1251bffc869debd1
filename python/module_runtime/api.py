"""The names that a generated module uses."""

from .declared import COLLECTED, MEASURED, PARTLY_WRITTEN, READ, UPDATED, WRITTEN, Declared, Types
from .jagged import Jagged
from .library import Error, Library
from .memory import Array
from .offsets import Offsets
from .ops import Made, Op, Spec
from .params import Param
from .streams import Stream

__all__ = [
    "COLLECTED",
    "MEASURED",
    "PARTLY_WRITTEN",
    "READ",
    "UPDATED",
    "WRITTEN",
    "Array",
    "Declared",
    "Error",
    "Jagged",
    "Library",
    "Made",
    "Offsets",
    "Op",
    "Param",
    "Spec",
    "Stream",
    "Types",
]
