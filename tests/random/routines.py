"""Random whole programs: stores in place, temporaries, lasting locals, calls and repeats.

The evaluator finishes each statement for all elements before the next one. All values are uint32,
whose arithmetic wraps, so that any store which comes too early or too late shows.
"""

from dataclasses import dataclass, field, replace
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
from declarations import Declarations
from places import FULL, PER_ROW, SINGLE, Places, read
from scalars import U32
from stacks import JAGGED_PLANES, STACKED

PARAM = 12345


@dataclass
class State:
    case: object
    names: dict  # the values of the param, and of counters and locals
    before: object = None  # the case as it was when the statement began


class Value(NamedTuple):
    text: str
    at: object  # from a State and Places to a column of uint32


class Code(NamedTuple):
    lines: list
    run: object  # takes a State, and returns whether a `break` was reached


@dataclass
class Body:
    """What one op names."""

    arrays: set = field(default_factory=set)
    takes_param: bool = False


def column(values, places):
    return np.broadcast_to(np.asarray(values).astype(np.uint32), places.i.shape)


def position(case, scope, places):
    starts = case.shape.within(scope).starts
    return (starts[places.i * scope.rows] + places.j * scope.cols)[:, 0]


def in_turn(codes):
    lines = [line for code in codes for line in code.lines]
    return Code(lines, lambda state: any(code.run(state) for code in codes))


def braced(head, code):
    return [f"{head} {{", *(f"    {line}" for line in code.lines), "}"]


def as_statement(code):
    def run(state):
        state.before = replace(state.case, values=dict(state.case.values))
        return code.run(state)

    return Code(code.lines, run)


class Routine:
    def __init__(self, random, number):
        self.name, self.random = f"op{number}", random
        self.declarations = declared = Declarations(random, number)
        declared.types = [U32]
        scopes = [FULL, FULL, FULL, PER_ROW, SINGLE, FULL, random.choice([FULL, PER_ROW])]
        self.pool = [declared.add_shaped(scope, 1, has_border=True) for scope in scopes]
        self.temporaries, declared.arrays = declared.arrays[5:], declared.arrays[:5]
        self.param = declared.add_param(U32, PARAM).text
        self.grower = SimpleNamespace(indexed=self.pool)
        self.keys, self.columns, self.inexact, self.callees = {}, {}, set(), []
        self.stackings = [None, STACKED, STACKED, JAGGED_PLANES]
        self.body, self.locals, self.names_made = Body(), [], 0
        self.code = self._sequence(random.randint(3, 6), depth=2, in_repeat=False)
        self.code = in_turn([self.code, as_statement(self._store(FULL, self.pool[0]))])
        self.statements = self.code.lines

    # ---- Values ----

    def _array(self, *scopes):
        array = self.random.choice([array for array in self.pool if array.scope in scopes])
        self.body.arrays.add(array)
        return array

    def _bare(self, scope):
        array = self._array(scope)
        return Value(
            array.name, lambda s, at: s.case.values[array][position(s.case, array.scope, at)]
        )

    def _neighbour(self, scope):
        array = self._array(FULL)
        down, right = self.random.choice([(0, 1), (1, 0), (-1, 0), (1, -2), (-2, 1)])
        row, col = f"i + {down}" if scope.rows else abs(down), f"j + {right}" if scope.cols else 1
        down, right = down if scope.rows else abs(down), right if scope.cols else 1
        return Value(
            f"{array.name}[{row}][{col}]",
            lambda s, at: read(s.before, array, at.i + down, at.j + right),
        )

    def _reduction(self, scope):
        term = self._mixed(self._bare(FULL), self._value(FULL, 0))

        def at(state, places):
            everywhere = Places.over(state.case, FULL)
            results = np.zeros(state.case.shape.within(scope).rows, np.uint32)
            terms = term.at(state, everywhere)[:, 0]
            np.maximum.at(results, everywhere.i[:, 0] * scope.rows, terms)
            return results[places.i * scope.rows]

        return Value(f"{'row' if scope.rows else 'all'}_max({term.text})", at)

    def _named(self, scope):
        scopes = (scope, SINGLE, None) if scope else (None,)  # even a SINGLE may have planes
        known = [(name, own) for name, own, _ in self.locals if own in scopes]
        name, own = self.random.choice([*known, *known, (self.param, None)])
        self.body.takes_param |= name == self.param
        if own is None:
            return Value(f"uint32({name})", lambda s, at: column(s.names[name], at))
        return Value(name, lambda s, at: s.names[name][position(s.case, own, at)])

    def _mixed(self, left, right):
        sign, apply = self.random.choice([("+", np.add), ("^", np.bitwise_xor)])
        return Value(
            f"({left.text} * 5u {sign} {right.text})",
            lambda s, at: apply(left.at(s, at) * np.uint32(5), right.at(s, at)),
        )

    def _value(self, scope, depth, may_reduce=True):
        kinds = [self._bare, self._neighbour, self._neighbour, self._named]
        if depth and self.random.random() < 0.7:
            return self._mixed(*(self._value(scope, depth - 1, may_reduce) for _ in range(2)))
        if depth and may_reduce and self.random.random() < 0.5:
            return self._reduction(self.random.choice([SINGLE, PER_ROW][: 1 + scope.rows]))
        return self.random.choice(kinds)(scope)

    # ---- Statements that run for each element ----

    def _store(self, scope, array=None, mask=None):
        array = array or self._array(scope)
        self.body.arrays.add(array)
        value = self._value(scope, 2, may_reduce=not mask)

        def run(state):
            places = Places.over(state.case, scope)
            new = value.at(state, places)
            state.case.values[array] = (
                np.where(mask(places), new, state.case.values[array]) if mask else new
            )

        return Code([f"{array.name} = {value.text}"], run)

    def _masked(self):
        parity = self.random.randrange(2)
        stores = [
            self._store(FULL, mask=lambda at: (at.i + at.j) % 2 == parity)
            for _ in range(self.random.randint(1, 2))
        ]
        code = in_turn(stores)
        return Code(braced(f"if ((i + j) % 2 == {parity})", code), code.run)

    def _store_elsewhere(self):
        array, sign = self._array(FULL), self.random.choice(["", "+"])
        scope, down, right = self.random.choice([(FULL, 1, 0), (FULL, 0, -1), (PER_ROW, 0, 0)])
        value = self._mixed(self._bare(scope), self._value(scope, 1))
        indices = f"[i + {down}][j + {right}]" if scope.cols else "[i][0]"

        def run(state):
            shape, places = state.case.shape, Places.over(state.case, scope)
            row, col = places.i[:, 0] + down, places.j[:, 0] + right
            lands = (col >= 0) & (col < np.append(shape.lengths, 0)[row])
            at, result = shape.starts[row[lands]] + col[lands], state.case.values[array].copy()
            result[at] = value.at(state, places)[lands] + (result[at] if sign else 0)
            state.case.values[array] = result

        return Code([f"{array.name}{indices} {sign}= {value.text}"], run)

    def _new_name(self):
        self.names_made += 1
        return f"n{self.names_made}"

    def _local(self):
        variables = [(name, scope) for name, scope, word in self.locals if word == "var"]
        assigns = variables and self.random.random() < 0.6
        scopes = [FULL, FULL, PER_ROW, SINGLE]
        name, scope = (
            self.random.choice(variables)
            if assigns
            else (self._new_name(), self.random.choice(scopes))
        )
        value = self._value(scope, 2)
        word = "" if assigns else self.random.choice(["let", "var"])
        if not assigns:
            self.locals.append((name, scope, word))

        def run(state):
            state.names[name] = value.at(state, Places.over(state.case, scope))

        return Code([f"{word} {name} = uint32({value.text})".strip()], run)

    # ---- Statements that the host runs ----

    def _repeat(self, depth):
        counter, trips = self._new_name(), self.random.choice([0, 1, 2, 3, 3, 4])
        self.locals.append((counter, None, "counter"))
        body = self._sequence(self.random.randint(1, 4), depth - 1, in_repeat=True)
        self.locals.pop()

        def run(state):
            for state.names[counter] in range(trips):
                if body.run(state):
                    break

        return Code(braced(f"repeat ({counter}, {trips})", body), run)

    def _uniform(self):
        if self.random.random() < 0.7:
            self.stackings = [None]  # each plane would go its own way
            value = self._value(SINGLE, 1)
        else:
            value = self._named(None)
        return Value(
            value.text, lambda state: value.at(state, Places.over(state.case, SINGLE))[0, 0]
        )

    def _branch(self, depth, in_repeat):
        test = self._uniform()
        jump = Code(["break"], lambda _: True) if in_repeat else self._call()
        body = in_turn([self._sequence(self.random.randrange(2), depth - 1, in_repeat), jump])
        other = self._sequence(self.random.randrange(2), depth - 1, in_repeat)
        lines = braced(f"if ({test.text} % 3u == 0u)", body)
        lines += braced("else", other) if other.lines else []
        return Code(lines, lambda state: (body if test.at(state) % 3 == 0 else other).run(state))

    def _recurrence(self):
        array, keys = self._array(FULL), self.random.choice(["i", "-i", "j", "-j"])
        source, is_along_i = self._bare(FULL), "i" in keys
        back = self.random.choice([1, 2]) * (1 if "-" in keys else -1)
        down, right = (back, 1) if is_along_i else (-1, back)
        line = (
            f"row_max({array.name}[i + {back}][j])"
            if is_along_i
            else f"col_max({array.name}[i][j + {back}])"
        )
        self.stackings = [kind for kind in self.stackings if kind != JAGGED_PLANES]
        self.declarations.longest_side = 140

        def run(state):
            case, everywhere = state.case, Places.over(state.case, FULL)
            turns = (everywhere.i if is_along_i else everywhere.j)[:, 0]
            case.values[array] = case.values[array].copy()
            for turn in sorted(set(turns), reverse=back > 0):
                at = Places(case, everywhere.i[turns == turn], everywhere.j[turns == turn])
                before = read(case, array, at.i + back * is_along_i, at.j + back * (not is_along_i))
                beside = read(case, array, at.i + down, at.j + right)
                case.values[array][turns == turn] = beside + before.max() + source.at(state, at)

        object.__setattr__(array, "border", 7)
        text = f"{array.name} = {array.name}[i + {down}][j + {right}] + {line} + {source.text}"
        return {"along": keys}, Code([text], run)

    def _callee(self):
        outer = self.body, self.locals
        body = self.body = Body()
        self.locals = []
        if not self.declarations.is_jagged and self.random.random() < 0.3:
            keys, code = self._recurrence()
        else:
            keys, code = {}, self._sequence(self.random.randrange(3), depth=0, in_repeat=False)
            code = in_turn([code, as_statement(self._store(FULL))])
        self.body, self.locals = outer
        name = f"{self.name}_{self._new_name()}"
        self.callees.append(SimpleNamespace(name=name, keys=keys, statements=code.lines))
        return name, body, code

    def _call(self):
        name, body, code = self._callee()
        full = [array for array in self.pool if array.scope == FULL]
        given = dict(zip(full, self.random.sample(full, len(full)), strict=True))
        given = {own: given.get(own, own) for own in self.pool if own in body.arrays}
        arguments = [f"{own.name} = {array.name}" for own, array in given.items() if own != array]
        value = self._uniform() if body.takes_param and self.random.random() < 0.5 else None
        arguments += [f"{self.param} = {value.text}"] if value else []
        self.body.arrays |= set(given.values())
        self.body.takes_param |= body.takes_param and not value

        def run(state):
            values = {own: state.case.values[array] for own, array in given.items()}
            param = value.at(state) if value else state.names[self.param]
            code.run(State(replace(state.case, values=values), {self.param: param}))
            state.case.values |= {array: values[own] for own, array in given.items()}

        return as_statement(Code([f"{name}({', '.join(arguments)})"], run))

    def _sequence(self, length, depth, in_repeat):
        kinds = [lambda: self._store(self.random.choice([FULL] * 4 + [PER_ROW, SINGLE]))] * 3
        kinds += [self._masked, self._store_elsewhere, self._local, self._local]
        if depth > 0:
            kinds += [lambda: self._repeat(depth), lambda: self._branch(depth, in_repeat)] * 2
            kinds += [self._call]
        outer = list(self.locals)
        code = in_turn([as_statement(self.random.choice(kinds)()) for _ in range(length)])
        self.locals = outer
        return code

    # ---- What compare.py and write_spec.py ask ----

    def called(self):
        return []

    def mentions(self, name):
        return name == self.param and self.body.takes_param

    def random_case(self, random, *sizes):
        return self.declarations.random_case(random, *sizes)

    def writes(self, _):
        return True

    writes_all_of = writes

    def expected(self, case, array):
        if not hasattr(case, "afterwards"):
            zeros = {
                temporary: np.zeros((temporary.shape_in(case).starts[-1], 1), np.uint32)
                for temporary in self.temporaries
            }
            case.afterwards = replace(case, values=case.values | zeros)
            self.code.run(State(case.afterwards, {self.param: PARAM}))
        return case.afterwards.values[array]
