"""The benchmark's results as pictures, in SVG."""

import math
from html import escape

from results import LEVEL, Result, leads

GREY, ORANGE, BLUE = "#999999", "#d9822b", "#1f6fc5"
COLOURS = {"tutorial kernel": GREY, "best peer": ORANGE, "cuda2dgen": BLUE}
PANEL_WIDTH, PANEL_HEIGHT, MARGIN = 360, 170, 56


def _picture(width: int, height: int, shapes: list[str]) -> str:
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        'font-family="sans-serif" font-size="12">'
    )
    paper = '<rect width="100%" height="100%" fill="white"/>'
    return "\n".join([opening, paper, *shapes, "</svg>", ""])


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
            point_size, width = result.sweep_point()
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
    return _picture(2 * across + MARGIN, 2 * down + MARGIN, shapes)


def leads_plot(results: list[Result]) -> str:
    """A bar for each workload, from the worst to the best. The worst few are named."""
    width, level_y, octave, tallest = 800, 190, 46, 8
    ranked = sorted(leads(results), key=lambda lead: lead.times)
    step = (width - 2 * MARGIN) / len(ranked)

    def y_of(times: float) -> float:
        return round(level_y - octave * math.log2(min(max(times, 0.125), tallest)), 1)

    title = f"How many times as fast as the best peer, on each of {len(ranked)} workloads"
    shapes = [f'<text x="{MARGIN}" y="20" font-weight="bold">{title}</text>']
    for times in (0.125, 0.25, 0.5, 1, 2, 4, tallest):
        label, y = f"{times}{'+' * (times == tallest)}", y_of(times)
        shapes.append(f'<path d="M{MARGIN} {y}H{width - MARGIN}" stroke="#e4e4e4"/>')
        shapes.append(f'<text x="{MARGIN - 6}" y="{y + 4}" text-anchor="end">{label}</text>')
    for k, lead in enumerate(ranked):
        is_behind = lead.times < 1 / LEVEL
        colour = ORANGE if is_behind else BLUE if lead.times > LEVEL else GREY
        shapes.append(
            f'<path d="M{MARGIN + step * (k + 0.5):.1f} {level_y}V{y_of(lead.times)}" '
            f'stroke="{colour}" stroke-width="{0.6 * step:.1f}" stroke-linecap="square"/>'
        )
        if is_behind and k < 6:
            words = escape(
                f"{lead.times:.2f}: {lead.workload.partition(':')[0]}, against {lead.peer}"
            )
            shapes.append(f'<text x="{MARGIN}" y="{56 + 16 * k}" fill="{colour}">{words}</text>')
    return _picture(width, level_y + 3 * octave + 14, shapes)
