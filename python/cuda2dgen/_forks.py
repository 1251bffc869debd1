"""Makes a fork wait for the loads that other threads have begun.

A child that was forked in the middle of one would keep its pipes open, so that the load never ends,
would wait for ever on its imports, and would remove its temporary directories at exit.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# Hooks run from the last to the first, and a load needs the locks that these two take in theirs.
import concurrent.futures.thread  # noqa: F401  # isort: skip
import filelock  # noqa: F401  # isort: skip

_changed = threading.Condition(threading.Lock())
_loads = 0


@contextmanager
def held_off() -> Iterator[None]:
    global _loads
    with _changed:
        _loads += 1
    try:
        yield
    finally:
        with _changed:
            _loads -= 1
            _changed.notify_all()


def _await_loads() -> None:
    _changed.acquire()
    _changed.wait_for(lambda: not _loads)


os.register_at_fork(
    before=_await_loads, after_in_parent=_changed.release, after_in_child=_changed.release
)
