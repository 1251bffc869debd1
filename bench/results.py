"""One timing, as the benchmark's programs print it."""

from typing import NamedTuple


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
        numbers = f"{self.milliseconds:.6f}\t{self.score:.3f}"
        return f"{self.group}\t{self.workload}\t{self.contender}\t{numbers}"
