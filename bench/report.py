"""The benchmark's results as Markdown tables, and its sweep as a picture."""

import math

from results import Result

COLOURS = {"tutorial kernel": "#999999", "best peer": "#d9822b", "cuda2dgen": "#1f6fc5"}
PANEL_WIDTH, PANEL_HEIGHT, MARGIN = 360, 170, 56


def _markdown(rows: list[list[str]]) -> str:
    header, *body = rows
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *body])


def _scores(results: list[Result]) -> str:
    """A row for each workload. A score that beats ours by more than the noise is bold."""
    contenders = list(dict.fromkeys(result.contender for result in results))
    rows = [["workload", *contenders]]
    for workload in dict.fromkeys(result.workload for result in results):
        scores = {r.contender: r.score for r in results if r.workload == workload}
        cells = {name: f"{s:.2f}" if s >= 0.01 else f"{s:.3f}" for name, s in scores.items()}
        cells |= {
            name: f"**{cells[name]}**" for name in cells if scores[name] > scores["ours"] + 0.015
        }
        rows.append([workload, *(cells.get(name, "") for name in contenders)])
    return _markdown(rows)


def _races(results: list[Result]) -> str:
    rows = [["workload", "ours, ms", "the usual way", "its ms", "times as fast"]]
    for ours in (result for result in results if result.contender == "ours"):
        usual = next(r for r in results if r.workload == ours.workload and r is not ours)
        times = [f"{r.milliseconds:.3g}" for r in (ours, usual)]
        rows.append([ours.workload, times[0], usual.contender, times[1], f"{ours.score:.2f}"])
    return _markdown(rows)


def _sweep_point(result: Result) -> tuple[int, int]:
    """The bytes in an element, and the width."""
    size, width = result.workload.split()
    return int(size), int(width)


def _sweep_floor(results: list[Result]) -> str:
    ours = [(r.score, *_sweep_point(r)) for r in results if r.contender == "ours"]
    score, size, width = min(point for point in ours if point[1] * point[2] >= 256)
    return f"Where rows hold 256 bytes or more, the least is {score:.2f}: {width} x {size} bytes.\n"


def tables(results: list[Result]) -> str:
    sections = []
    for group in dict.fromkeys(result.group for result in results):
        own = [result for result in results if result.group == group]
        if group == "device":
            sections.append(f"{own[0].workload}: a device copy moves {own[0].score:.0f} GB/s.\n")
        else:
            form = {"sweep": _sweep_floor, "transfers": _races, "cpu": _races}.get(group, _scores)
            sections.append(f"### {group}\n\n{form(own)}")
    return "\n".join(sections)


def _panel(size: int, results: list[Result]) -> list[str]:
    def x_of(width: int) -> float:
        return round(math.log2(width) / 16 * PANEL_WIDTH, 1)

    def y_of(score: float) -> float:
        return round(PANEL_HEIGHT * (1 - score / 1.1), 1)

    shapes = [f'<text y="-8" font-weight="bold">{size}-byte elements</text>']
    for score in (0, 0.25, 0.5, 0.75, 1):
        shapes.append(f'<path d="M0 {y_of(score)}h{PANEL_WIDTH}" stroke="#e4e4e4"/>')
        shapes.append(f'<text x="-6" y="{y_of(score) + 4}" text-anchor="end">{score}</text>')
    for width in (1, 16, 256, 4096, 65536):
        shapes.append(
            f'<text x="{x_of(width)}" y="{PANEL_HEIGHT + 16}" text-anchor="middle">{width}</text>'
        )
    for line, colour in COLOURS.items():
        best: dict[int, float] = {}
        for result in results:
            drawn_as = {"ours": "cuda2dgen", "tutorial": "tutorial kernel"}.get(
                result.contender, "best peer"
            )
            point_size, width = _sweep_point(result)
            if (point_size, drawn_as) == (size, line):
                best[width] = max(best.get(width, 0), result.score)
        points = " ".join(f"{x_of(width)},{y_of(best[width])}" for width in sorted(best))
        shapes.append(
            f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="1.8"/>'
        )
    return shapes


def sweep_plot(results: list[Result]) -> str:
    sweep = [result for result in results if result.group == "sweep"]
    across, down = PANEL_WIDTH + MARGIN, PANEL_HEIGHT + MARGIN
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{2 * across + MARGIN}" '
        f'height="{2 * down + MARGIN}" font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{MARGIN}" y="20">c = a + b: share of a device copy, by elements in a row</text>',
    ]
    for k, (line, colour) in enumerate(reversed(COLOURS.items())):
        x = across + MARGIN + 110 * k
        shapes.append(f'<text x="{x}" y="20" fill="{colour}" font-weight="bold">{line}</text>')
    for k, size in enumerate((1, 2, 4, 8)):
        shapes.append(
            f'<g transform="translate({MARGIN + k % 2 * across} {MARGIN + k // 2 * down})">'
        )
        shapes += [*_panel(size, sweep), "</g>"]
    return "\n".join([*shapes, "</svg>", ""])
