"""Times a peer in the way that harness.cu does ours."""

import statistics
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from results import Result

Call = Callable[[], object]


class HostEvent:
    """Stands for a CUDA event where the CPU does the work."""

    def record(self) -> None:
        self.seconds = time.perf_counter()

    def synchronize(self) -> None:
        pass

    def elapsed_time(self, later: "HostEvent") -> float:
        return 1e3 * (later.seconds - self.seconds)


class Stopwatch(NamedTuple):
    """Two CUDA events of the peer's own library, and its way to the milliseconds between them."""

    start: Any
    stop: Any
    elapsed: Callable[[Any, Any], float]
    copy_gb_per_s: float

    def milliseconds_of(self, call: Call) -> float:
        times: list[float] = []
        while len(times) < 15 and sum(times) < 6:
            call()  # keeps the GPU busy while the timed calls are queued
            self.start.record()
            call()
            call()
            self.stop.record()
            self.stop.synchronize()
            times.append(self.elapsed(self.start, self.stop) / 2)
        return statistics.median(times)

    def result(
        self, group: str, name: str, contender: str, call: Call, needed_bytes: int, repeats: int = 1
    ) -> Result:
        """`call` does the job `repeats` times."""
        milliseconds = self.milliseconds_of(call) / repeats
        score = needed_bytes / milliseconds / 1e6 / self.copy_gb_per_s
        return Result(group, name, contender, milliseconds, score)


def leave_out(contender: str, workload: str, reason: object) -> None:
    print(f"left out {contender} on '{workload}': {str(reason)[:200]}", file=sys.stderr)
