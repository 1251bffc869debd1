"""usage: write_spec.py SEED DIRECTORY

Writes random_SEED.yaml, and the C file through which driver.c calls its ops.
"""

import sys
from pathlib import Path

from programs import make_ops


def declaration(op, array):
    keys = {"type": array.type.name, "rows": array.rows, "cols": array.cols, "layout": array.layout}
    keys |= {"channels": array.channels} if array.channels > 1 else {}
    keys |= {"border": array.border} if array.border is not None else {}
    keys |= {"temporary": "true"} if array in op.temporaries else {}
    keys |= op.stacking.keys(array)
    return f"  {array.name}: {{{', '.join(f'{key}: {value}' for key, value in keys.items())}}}"


def spec_text(ops):
    lines = ["name: fuzzed", "arrays:"]
    lines += [declaration(op, array) for op in ops for array in op.declarations.arrays]
    lines += [declaration(op, array) for op in ops for array in op.temporaries]
    lines.append("params:")
    lines += [f"  {name}: {p[0]}" for op in ops for name, p in op.declarations.params.items()]
    lines.append("constants:")
    lines += [f"  {name}: {text}" for op in ops for name, text in op.declarations.constants.items()]
    lines.append("functions:")
    for op in ops:
        for head, body in op.called():
            lines += [f"  {head}: |", *(f"    {op.stacking.text(line)}" for line in body)]
    lines.append("ops:")
    for op in ops:
        for own in [op, *op.callees]:
            lines.append(f"  {own.name}:")
            lines += [f"    {key}: '{text}'" for key, text in own.keys.items()] + ["    do: |"]
            lines += [f"      {op.stacking.text(statement)}" for statement in own.statements]
    return "\n".join(lines) + "\n"


def calls_text(stem, ops):
    lines = ["#include <math.h>", f'#include "{stem}.h"']
    lines += ["c2d_status call_op(int64_t op, const c2d_array *views)", "{", "    switch (op) {"]
    for number, op in enumerate(ops):
        fields = [f".{array.name} = views[{k}]" for k, array in enumerate(op.declarations.arrays)]
        params = [p[1] for name, p in op.declarations.params.items() if op.mentions(name)]
        arguments = ", ".join([f"&(fuzzed_arrays){{{', '.join(fields)}}}", *params, "NULL"])
        lines.append(f"    case {number}: return fuzzed_{op.name}({arguments});")
    return "\n".join([*lines, "    }", "    return C2D_ERROR_ARGUMENT;", "}", ""])


if __name__ == "__main__":
    stem, directory, ops = f"random_{sys.argv[1]}", Path(sys.argv[2]), make_ops(int(sys.argv[1]))
    (directory / f"{stem}.yaml").write_text(spec_text(ops))
    (directory / f"{stem}_calls.c").write_text(calls_text(stem, ops))
