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

_changed = threading.Condition()
_loaders: list[int] = []  # the thread of each load that has begun


@contextmanager
def held_off() -> Iterator[None]:
    with _changed:
        _loaders.append(threading.get_ident())
    try:
        yield
    finally:
        with _changed:
            _loaders.remove(threading.get_ident())
            _changed.notify_all()


def _await_loads() -> None:
    """A signal's handler may fork within its own thread's load."""
    _changed.acquire()
    _changed.wait_for(lambda: set(_loaders) <= {threading.get_ident()})


os.register_at_fork(
    before=_await_loads, after_in_parent=_changed.release, after_in_child=_changed.release
)
