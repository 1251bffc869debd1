"""Draws the manual's plots from its two data files, and prints the tables that sum those up.
Each file is a results.tsv that run.py has left: docs/drawn.tsv with a seed, and docs/tuned.tsv
without one.
"""

from pathlib import Path

from plots import leads_plot, sweep_plot
from report import families
from results import Result

DOCS = Path(__file__).parent.parent / "docs"


def published(name: str) -> list[Result]:
    return [Result.parse(line) for line in (DOCS / name).read_text().splitlines()]


def outputs() -> tuple[dict[str, str], list[str]]:
    """The plots by their files' names, and the tables."""
    drawn, tuned = published("drawn.tsv"), published("tuned.tsv")
    by_form = [result._replace(group=result.workload.split()[0]) for result in drawn[1:]]
    plots = {"leads.svg": leads_plot(drawn), "sweep.svg": sweep_plot(tuned)}
    return plots, [families(by_form), families(tuned)]


if __name__ == "__main__":
    pictures, tables = outputs()
    for file, picture in pictures.items():
        (DOCS / file).write_text(picture)
    print(*tables, sep="\n")
