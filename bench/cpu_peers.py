"""usage: cpu_peers.py DIRECTORY sorts|steps

Times the ops of cpu_sorts_and_steps.yaml beside NumPy, OpenCV and PyTorch. Its module is in
DIRECTORY.
"""

import importlib
import importlib.util
import statistics
import sys
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from results import Result

ELEMENTS, STEPS = 2_000_000, 96
random = np.random.default_rng(1)

Call = Callable[[], Any]


def race(workload: str, ours: Call, peer: str, theirs: Call, number: int = 1) -> None:
    """The two take turns, and must give the same."""
    if not np.array_equal(ours(), theirs()):
        sys.exit(f"{workload}: the results differ")
    rounds = [[timeit.timeit(call, number=number) for call in (ours, theirs)] for _ in range(7)]
    times = [1e3 * statistics.median(own) / number for own in zip(*rounds, strict=True)]
    for name, milliseconds in zip(("ours", peer), times, strict=True):
        print(Result("cpu", workload, name, milliseconds, times[1] / milliseconds))


def race_rows(ops: Any, length: int) -> None:
    numbers = np.arange(ELEMENTS // length * length, dtype=np.float32).reshape(-1, length)
    x, count = random.permuted(numbers, axis=1), min(length // 16, 50)
    best = np.zeros((len(x), count), np.float32)

    def our_top() -> Any:
        return ops.top(x=x, best=best)

    def numpys_top() -> Any:
        places = np.argpartition(x, -count)[:, -count:]
        order = np.argsort(-np.take_along_axis(x, places, 1))
        return np.take_along_axis(places, order, 1)

    about = f"rows of {length}, one thread"
    race(f"sort, {about}", partial(ops.sort, x=x), "NumPy", partial(np.sort, x))
    race(f"argsort, {about}", partial(ops.argsort, x=x), "NumPy", partial(np.argsort, x))
    race(f"top {count}, {about}", our_top, "NumPy", numpys_top)
    race(
        f"median, {about}",
        partial(ops.medians, x=x),
        "NumPy",
        partial(np.median, x, 1, keepdims=True),
    )


def race_sorts(ops: Any) -> None:
    for length in (100, 100_000):
        race_rows(ops, length)
    if importlib.util.find_spec("cv2"):
        cv2 = importlib.import_module("cv2")
        cv2.setNumThreads(1)
        noisy = random.integers(256, size=(1080, 1920), dtype=np.uint8)
        for side, op in ((5, ops.median_5), (9, ops.median_9)):
            workload = f"{side} x {side} median of uint8, one thread"
            race(workload, partial(op, noisy=noisy), "OpenCV", partial(cv2.medianBlur, noisy, side))


def race_steps(ops: Any) -> None:
    whole = random.random((6000, 8000), np.float32)
    single, spare = whole.copy(), whole.copy()

    def in_one_call() -> Any:
        ops.cool(x=whole, steps=STEPS)
        return whole

    def one_by_one() -> Any:
        for _ in range(STEPS // 2):
            ops.step(x=single, y=spare)
            ops.step(x=spare, y=single)
        return single

    race(f"{STEPS} heat steps, 6000 x 8000", in_one_call, "our single steps", one_by_one)
    if importlib.util.find_spec("torch"):
        x = importlib.import_module("torch").rand(64, 64)
        race("a call from Python, 64 x 64", lambda: ops.twice(x=x), "PyTorch", lambda: x + x, 2000)


if __name__ == "__main__":
    sys.path.insert(0, sys.argv[1])
    {"sorts": race_sorts, "steps": race_steps}[sys.argv[2]](
        importlib.import_module("cpu_sorts_and_steps")
    )
