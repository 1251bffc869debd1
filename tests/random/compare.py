"""usage: compare.py SEED DEVICE=PROGRAM...

Calls each op of that seed's spec through each PROGRAM, on its DEVICE (cpu or cuda), and compares
the results with the evaluator's. That takes most of the time, so the programs share its results.
"""

import random as random_module
import sys
from contextlib import ExitStack
from subprocess import PIPE, Popen, run

import numpy as np
from operations import ULPS
from programs import make_ops
from views import SAME_AS, JaggedPlanesView, Room, StridedView, View, words
from write_spec import spec_text

CALLS_PER_OP = 6
EXIT_SKIPPED = 77


def differences(found, expected, is_inexact):
    if expected.dtype.kind != "f":
        return found != expected
    same = (found == expected) & (np.signbit(found) == np.signbit(expected))
    if is_inexact:
        limits = np.finfo(expected.dtype)
        found, expected = (x.clip(-limits.max, limits.max) for x in (found, expected))
        step = abs(expected) - np.nextafter(abs(expected), np.zeros_like(expected))
        same |= abs(found - expected) <= np.maximum(ULPS * step, limits.tiny)
    return ~(same | (np.isnan(found) & np.isnan(expected)))


def choose_in_place(random, op):
    """Maps an input to the output whose view it shares, for some calls."""
    arrays = op.declarations.arrays
    pairs = [
        (source, target)
        for source in arrays
        for target in arrays
        if op.writes(target) and target not in op.columns and not op.writes(source)
        if source not in op.grower.indexed and target.scope
        if (source.type, source.channels, source.scope)
        == (target.type, target.channels, target.scope)
        if (source.layout == "jagged") == (target.layout == "jagged")
    ]
    return dict([random.choice(pairs)]) if pairs and random.random() < 0.3 else {}


def view_of(random, op, cases, array, style, room):
    if op.stacking.is_jagged(array):
        return JaggedPlanesView(random, cases, array, style, room)
    if array in op.stacking.stacked:
        return StridedView(random, cases, array, style)
    if array.layout != "jagged" and style in ("strided", "mixed") and random.random() < 0.5:
        return StridedView(random, cases[:1], array, style)
    return View(random, cases[0], array, style, room)


def read_reply(driver, number, op, views):
    memories = {array: driver.stdout.read(len(view.memory)) for array, view in views.items()}
    if driver.stdout.read(8) != words(number):
        sys.exit(f"{spec_text([op])}ended {driver.args}, on {next(iter(views.values()))}")
    return memories


def check_array(op, first_case, view, memory, expected):
    array, found = view.array, view.values_in(memory)
    if expected.dtype == bool and not op.writes_all_of(array):
        found = found != 0  # only what an op stores is sure to be 0 or 1
    wrong = np.argwhere(differences(found, expected, array in op.inexact))
    if len(wrong):
        at = tuple(wrong[0])
        inputs = {a.name: v[at[0]] for a, v in first_case.values.items() if len(v) == len(found)}
        raise AssertionError(
            f"{array.name} ({view}) has {len(wrong)} wrong; at {at} it is {found[at]!r}, "
            f"not {expected[at]!r}\ninputs there: {inputs}"
        )


def check_call(drivers, random, number, op):
    arrays = op.declarations.arrays
    cases, shared = op.stacking.random_cases(random), choose_in_place(random, op)
    for case in cases:
        case.values |= {source: case.values[target] for source, target in shared.items()}
    style = random.choice(["allocated", "dense", "window", "mixed", "strided"])
    may_change = not op.declarations.fixed and random.random() < 0.5
    room = Room(random.choice([0, 1, 5]), random.choice([0, 3000])) if may_change else None
    views = {a: view_of(random, op, cases, a, style, room) for a in arrays if a not in shared}
    requests = [
        views[a].request() if a in views else words(SAME_AS, arrays.index(shared[a]))
        for a in arrays
    ]
    request = words(number, len(arrays)) + b"".join(requests)
    for driver in drivers:
        driver.stdin.write(request)
        driver.stdin.flush()
    expected = {}
    for array in views:
        planes = cases if array in op.stacking.stacked else cases[:1]
        expected[array] = np.concatenate([op.expected(case, array) for case in planes])
    replies = [read_reply(driver, number, op, views) for driver in drivers]
    for driver, reply in zip(drivers, replies, strict=True):
        try:
            for array, view in views.items():
                check_array(op, cases[0], view, reply[array], expected[array])
        except AssertionError as error:
            in_place = [array.name for array in shared]
            raise AssertionError(f"{driver.args}: {error}\nin place: {in_place}") from error


def main(seed, *back_ends):
    commands = [back_end.split("=", 1)[::-1] for back_end in back_ends]
    for command in commands:
        if run(command, input=b"", check=False).returncode == EXIT_SKIPPED:
            return EXIT_SKIPPED
    ops, failures = make_ops(int(seed)), 0
    with ExitStack() as stack:
        drivers = [stack.enter_context(Popen(c, stdin=PIPE, stdout=PIPE)) for c in commands]
        for number, op in enumerate(ops):
            random = random_module.Random(f"{seed} {number} calls")
            try:
                for _ in range(CALLS_PER_OP):
                    check_call(drivers, random, number, op)
            except AssertionError as error:
                print(f"{spec_text([op])}{error}\n")
                failures += 1
    print(f"{len(ops) - failures} of {len(ops)} ops agree")
    return 1 if failures or any(driver.returncode for driver in drivers) else 0


if __name__ == "__main__":
    np.seterr(all="ignore")
    sys.exit(main(*sys.argv[1:]))
