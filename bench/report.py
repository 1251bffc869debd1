"""The benchmark's results as Markdown tables."""

import statistics

from results import CALLS, LEVEL, SMALL, Result, leads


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


def _microseconds(results: list[Result]) -> str:
    contenders = list(dict.fromkeys(result.contender for result in results))
    rows = [["workload, in microseconds", *contenders]]
    for workload in dict.fromkeys(result.workload for result in results):
        own = [result for result in results if result.workload == workload]
        times = {result.contender: f"{1e3 * result.milliseconds:.3g}" for result in own}
        rows.append([workload, *(times.get(name, "") for name in contenders)])
    return _markdown(rows)


def _family(name: str, results: list[Result]) -> list[str]:
    times = [lead.times for lead in leads(results)]
    ahead, behind = sum(t > LEVEL for t in times), sum(t < 1 / LEVEL for t in times)
    counts = ahead, len(times) - ahead - behind, behind
    scores = [result.score for result in results if result.contender == "ours"]
    figures = statistics.median(times), min(times), statistics.median(scores)
    return [name.replace("_", " "), *map(str, counts), *(f"{figure:.2f}" for figure in figures)]


def families(results: list[Result]) -> str:
    """A row for each group that has peers, and one for all of those."""
    groups = {group: [r for r in results if r.group == group] for group, *_ in results}
    raced = {group: own for group, own in groups.items() if leads(own)}
    raced["all"] = [result for own in raced.values() for result in own]
    header = ["family", "ahead", "level", "behind", "median lead", "least lead", "median score"]
    return _markdown([header, *(_family(name, own) for name, own in raced.items())])


def _sweep_floor(results: list[Result]) -> str:
    ours = [(r.score, *r.sweep_point()) for r in results if r.contender == "ours"]
    score, size, width = min(point for point in ours if point[1] * point[2] >= 256)
    return f"Among rows of 256 bytes or more, those of {width * size} score least: {score:.2f}.\n"


def tables(results: list[Result]) -> str:
    forms = {"sweep": _sweep_floor, "transfers": _races, "cpu": _races}
    forms |= {SMALL: _microseconds, CALLS: _microseconds}
    sections = []
    for group in dict.fromkeys(result.group for result in results):
        own = [result for result in results if result.group == group]
        if group == "device":
            sections.append(f"{own[0].workload}: a device copy moves {own[0].score:.0f} GB/s.\n")
        else:
            sections.append(f"### {group}\n\n{forms.get(group, _scores)(own)}")
    if leads(results):
        sections.append(families(results))
    return "\n".join(sections)
