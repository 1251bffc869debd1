"""Timings, as the benchmark's programs print them, and how ours compare."""

from typing import NamedTuple

SMALL = "small jobs"  # the group whose calls are timed in a graph, without the host's cost
CALLS = "calls from Python"  # the group that times the host's cost alone
NOT_PEERS = "ours", "ours, with new offsets", "tutorial"
LEVEL = 1.03  # times that differ by less count as the same


class Result(NamedTuple):
    group: str
    workload: str
    contender: str
    milliseconds: float
    score: float

    @classmethod
    def parse(cls, line: str) -> "Result":
        group, workload, contender, milliseconds, score = line.rstrip("\n").split("\t")
        return cls(group, workload, contender, float(milliseconds), float(score))

    def __str__(self) -> str:
        numbers = f"{self.milliseconds:.6f}\t{self.score:.4g}"
        return f"{self.group}\t{self.workload}\t{self.contender}\t{numbers}"

    def sweep_point(self) -> tuple[int, int]:
        """The bytes in an element, and the width."""
        size, width = self.workload.split()
        return int(size), int(width)


class Lead(NamedTuple):
    workload: str
    peer: str
    times: float  # as fast as that


def leads(results: list[Result]) -> list[Lead]:
    """For each kernel that a library has too, apart from the sweep's."""
    kernels = [r for r in results if r.group not in ("device", "sweep", "transfers", "cpu")]
    found = []
    for ours in (result for result in kernels if result.contender == "ours"):
        others = [result for result in kernels if result.workload == ours.workload]
        peers = [result for result in others if result.contender not in NOT_PEERS]
        if peers:
            best = max(peers, key=lambda peer: peer.score)
            found.append(Lead(ours.workload, best.contender, ours.score / best.score))
    return found
