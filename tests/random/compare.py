"""usage: compare.py SEED PROGRAM cpu|cuda

Calls each op of that seed's spec through PROGRAM, and compares the results with the evaluator's.
"""

import random as random_module
import subprocess
import sys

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


def check_call(driver, random, number, op):
    arrays = op.declarations.arrays
    cases, shared = op.stacking.random_cases(random), choose_in_place(random, op)
    for case in cases:
        case.values |= {source: case.values[target] for source, target in shared.items()}
    style = random.choice(["allocated", "dense", "window", "mixed", "strided"])
    may_change = not op.declarations.fixed and random.random() < 0.5
    room = Room(random.choice([0, 0, 5]), random.choice([0, 3000])) if may_change else None
    views = {a: view_of(random, op, cases, a, style, room) for a in arrays if a not in shared}
    requests = [
        views[a].request() if a in views else words(SAME_AS, arrays.index(shared[a]))
        for a in arrays
    ]
    driver.stdin.write(words(number, len(arrays)) + b"".join(requests))
    driver.stdin.flush()
    replies = {array: driver.stdout.read(len(view.memory)) for array, view in views.items()}
    if driver.stdout.read(8) != words(number):
        sys.exit(f"{spec_text([op])}ended the program, on {views[arrays[0]]}")
    for array, view in views.items():
        planes = cases if array in op.stacking.stacked else cases[:1]
        found = view.values_in(replies[array])
        expected = np.concatenate([op.expected(case, array) for case in planes])
        if expected.dtype == bool and (not op.writes(array) or array in op.columns):
            found = found != 0  # only what an op stores is sure to be 0 or 1
        wrong = np.argwhere(differences(found, expected, array in op.inexact))
        if len(wrong):
            at = tuple(wrong[0])
            inputs = {a.name: v[at[0]] for a, v in cases[0].values.items() if len(v) == len(found)}
            raise AssertionError(
                f"{array.name} ({view}) has {len(wrong)} wrong; at {at} it is {found[at]!r}, "
                f"not {expected[at]!r}\ninputs there: {inputs}\n"
                f"in place: {[a.name for a in shared]}"
            )


def main(seed, program, device):
    if subprocess.run([program, device], input=b"", check=False).returncode == EXIT_SKIPPED:
        return EXIT_SKIPPED
    ops, failures = make_ops(int(seed)), 0
    with subprocess.Popen(
        [program, device], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as driver:
        for number, op in enumerate(ops):
            random = random_module.Random(f"{seed} {number} calls")
            try:
                for _ in range(CALLS_PER_OP):
                    check_call(driver, random, number, op)
            except AssertionError as error:
                print(f"{spec_text([op])}{error}\n")
                failures += 1
    print(f"{len(ops) - failures} of {len(ops)} ops agree")
    return 1 if failures or driver.returncode else 0


if __name__ == "__main__":
    np.seterr(all="ignore")
    sys.exit(main(*sys.argv[1:]))
