"""Window loops, reductions and scans."""

import numpy as np
import operations
from expressions import Expr, Trait, inherited
from places import Places
from scalars import BOOL, E4M3, F64, I32, I64, U64, WIDE

_STEPS = {"sum": np.add, "min": operations.minimum, "max": operations.maximum}
_STEPS |= {"prod": np.multiply, "any": np.logical_or, "all": np.logical_and}


def _over_nothing(fold, scalar):
    if fold in ("prod", "all"):
        return 1
    if scalar is E4M3:
        return {"min": 448, "max": -448}.get(fold, 0)
    return {"min": scalar.nominal.highest, "max": scalar.nominal.lowest}.get(fold, 0)


def _folded(text, fold, scalar, compute, terms):
    traits = inherited(scalar, terms)
    if fold in ("sum", "prod", "mean") and not terms[0].is_real:
        traits |= Trait.MAY_WRAP
    return Expr(text, scalar, compute, terms[0].channels, traits=traits)


def window(rules, fold, counter, low, high, body):
    text = f"{fold}({counter}, {low.text}, {high.text}, {body.text})"
    start = _over_nothing(fold, body.type)
    low, high = rules.convert(low, I64), rules.convert(high, I64)
    body = rules.convert(body, BOOL) if fold in ("any", "all") else body
    body = body if body.type is BOOL and fold not in ("sum", "prod") else rules.promote(body)
    body = rules.convert(body, WIDE) if body.type is I32 and fold in ("sum", "prod") else body

    def compute(places):
        total = np.full((1, body.channels), start, body.type.dtype)
        k, last = low.at(places), high.at(places)
        if body.type is WIDE and fold in ("min", "max"):
            total = np.where(k <= last, _over_nothing(fold, I64), total)
        while (k <= last).any():
            terms = body.at(places.counting(counter, k))
            total = np.where(k <= last, _STEPS[fold](total, terms), total)
            k = k + 1
        return total

    return _folded(text, fold, body.type, compute, [body, low, high])


def reduce_values(fold, values, scalar, result):
    if fold in ("sum", "prod"):
        return getattr(values, fold)(dtype=result.dtype)
    if fold in ("any", "all"):
        return getattr(values != 0, fold)()
    if fold in ("var", "std"):
        return getattr(values.astype(np.longdouble), fold)() if len(values) else np.nan
    if fold == "mean":
        total = values.sum(dtype=scalar.dtype) if scalar.is_real else sum(map(int, values))
        return result.dtype(total) / result.dtype(len(values))
    if not len(values):
        return -1 if fold.startswith("arg") else _over_nothing(fold, scalar)
    first = (np.argmin if fold.endswith("min") else np.argmax)(values)
    if fold.startswith("arg"):
        return first
    if scalar.is_real and values[first] == 0:
        signs = np.signbit(values[values == 0])
        return -0.0 if (signs.any() if fold == "min" else signs.all()) else 0.0
    return values[first]


def _result_type(fold, scalar):
    if fold.startswith("arg"):
        return I64
    if fold in ("any", "all"):
        return BOOL
    if scalar.is_real or fold in ("min", "max"):
        return scalar
    return F64 if fold in ("mean", "var", "std") else U64 if scalar is U64 else I64


def reduction(rules, axis, fold, argument, scope):
    """`scope` is the argument's shape."""
    text = f"{axis}_{fold}({argument.text})"
    own_type = argument.type
    argument = rules.promote(argument) if argument.is_real else argument
    result = _result_type(fold, argument.type)
    latest = {}

    def table_for(case):
        shape, everywhere = case.shape.within(scope), Places.over(case, scope)
        values = everywhere.spread(argument.at(everywhere), argument.channels)
        if axis == "row":
            groups = np.split(values, shape.starts[1:])[:-1]
        elif axis == "col":
            groups = [values[j :: shape.cols] for j in range(shape.cols)]
        else:
            groups = [values]
        table = [reduce_values(fold, row, own_type, result) for group in groups for row in group.T]
        return np.array(table, result.dtype).reshape(-1, argument.channels)

    def compute(places):
        if latest.get("case") is not places.case:
            latest.update(case=places.case, table=table_for(places.case))
        if axis == "row" and scope.rows:
            return latest["table"][places.i[:, 0]]
        if axis == "col" and scope.cols:
            return latest["table"][places.j[:, 0]]
        return latest["table"]

    return _folded(text, fold, result, compute, [argument])


def scan(rules, axis, fold, argument, scope):
    text = f"{axis}_cum{fold}({argument.text})"
    argument = rules.promote(argument) if argument.is_real else argument
    result = _result_type(fold, argument.type)
    latest = {}

    def table_for(case):
        everywhere, starts = Places.over(case, scope), case.shape.within(scope).starts
        table = everywhere.spread(argument.at(everywhere), argument.channels).astype(result.dtype)
        i, j = everywhere.i[:, 0], everywhere.j[:, 0]
        order = np.lexsort((j, i) if axis == "row" else (i, j))
        line, ordered, distance = (i if axis == "row" else j)[order], table[order], 1
        while distance < len(ordered):  # each round doubles the terms that a value holds
            merged = _STEPS[fold](ordered[:-distance], ordered[distance:])
            in_one_line = (line[distance:] == line[:-distance])[:, None]
            ordered[distance:] = np.where(in_one_line, merged, ordered[distance:])
            distance *= 2
        table[order] = ordered
        return starts, table

    def compute(places):
        if latest.get("case") is not places.case:
            latest.update(case=places.case, found=table_for(places.case))
        starts, table = latest["found"]
        return table[starts[places.i[:, 0] * scope.rows] + places.j[:, 0] * scope.cols]

    return _folded(text, fold, result, compute, [argument])
