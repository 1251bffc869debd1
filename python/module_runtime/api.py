"""The names that a generated module uses."""

from .calls import READ, WRITTEN, Op
from .jagged import Jagged
from .library import Error, Library
from .memory import Array
from .offsets import Offsets
from .params import Param
from .streams import Stream
from .views import Declared

__all__ = [
    "READ",
    "WRITTEN",
    "Array",
    "Declared",
    "Error",
    "Jagged",
    "Library",
    "Offsets",
    "Op",
    "Param",
    "Stream",
]
