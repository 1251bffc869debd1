"""Workloads that nobody has tuned: a seed draws their form, types and sizes."""

import math
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any, NamedTuple

import cuda2dgen
import torch
from everyday import Workload, beside_op
from job import DEVICE, Job
from results import SMALL
from torch import Tensor

EACH_FORM = 8
LARGE, MIDDLING = (1 << 26, 1 << 21) if DEVICE == "cuda" else (1 << 22, 1 << 16)  # elements
REALS = [torch.float32, torch.float32, torch.float16, torch.bfloat16]
INDICES = "plane", "i", "j"
functional = torch.nn.functional

Shape = tuple[int, ...]


class Array(NamedTuple):
    type: torch.dtype
    shape: Shape  # planes, rows and columns
    below: int = 200  # of integers

    def tensor(self) -> Tensor:
        if self.type.is_floating_point:
            return torch.randn(self.shape, dtype=self.type, device=DEVICE)
        return torch.randint(self.below, self.shape, dtype=self.type, device=DEVICE)


@dataclass
class Program:
    text: str  # a size that it gives as <8> is a number or a param, as the seed has it
    inputs: dict[str, Array]
    y: Array
    formula: Callable[..., Tensor]  # its result is converted to the type of y
    error: float = 1e-3

    def spec(self, random: Random) -> tuple[dict[str, Any], dict[str, int]]:
        """And its params' values. Sizes that are equal get one name."""
        sizes = sorted({int(size) for size in re.findall(r"<(\d+)>", self.text)})
        params = {f"p{size}": size for size in sizes if random.random() < 0.5}
        text = re.sub(r"<(\d+)>", lambda m: "p" * (f"p{m[1]}" in params) + m[1], self.text)
        arrays = {
            name: {"type": str(array.type).removeprefix("torch."), "border": 0}
            | {
                key: f"n{size}" if size > 1 else 1
                for key, size in zip(("planes", "rows", "cols"), array.shape, strict=True)
            }
            for name, array in (self.inputs | {"y": self.y}).items()
        }
        spec = {"arrays": arrays, "params": dict.fromkeys(params, "int"), "ops": {"run": text}}
        return {key: value for key, value in spec.items() if value}, params

    def job(self, op: Callable[..., object], params: dict[str, int]) -> Job:
        def formula(*inputs: Tensor) -> Tensor:
            return self.formula(*inputs).to(self.y.type).contiguous()

        inputs = {name: array.tensor() for name, array in self.inputs.items()}
        return beside_op(op, formula, inputs, "y", self.error, **params)


def size_up_to(random: Random, most: int) -> int:
    size = round(2 * math.pow(most / 2, random.random()))
    return 1 << size.bit_length() - 1 if random.random() < 0.5 else size


def shape_of(random: Random, elements: int, axes: int = 3) -> Shape:
    sizes: list[int] = []
    for left in range(axes, 1, -1):
        room = elements / math.prod(sizes)
        sizes.append(size_up_to(random, max(2, round(room ** (1.5 / left)))))
    sizes.append(max(2, elements // math.prod(sizes)))
    random.shuffle(sizes)
    return tuple(sizes)


def resized(shape: Shape, axis: int, size: int) -> Shape:
    return (*shape[:axis], size, *shape[axis + 1 :])


def read_with(axis: int, index: str) -> str:
    return "x" + "".join(f"[{index if k == axis else own}]" for k, own in enumerate(INDICES))


def chain(random: Random, elements: int) -> Program:
    steps: dict[str, Callable[[Tensor], Tensor]] = {
        "tanh({})": torch.tanh,
        "erf({})": torch.erf,
        "exp(-abs({}))": lambda t: (-t.abs()).exp(),
        "sqrt(abs({}) + 1)": lambda t: (t.abs() + 1).sqrt(),
        "clamp({}, -1, 2)": lambda t: t.clamp(-1, 2),
    }
    first, second = random.sample(list(steps), 2)
    x = Array(random.choice(REALS), shape_of(random, elements))
    gain = Array(x.type, tuple(random.choice([1, size]) for size in x.shape))
    text = "y = " + second.format(first.format("x") + " * gain")
    return Program(
        text,
        {"x": x, "gain": gain},
        x,
        lambda x, gain: steps[second](steps[first](x.float()) * gain),
    )


def permutation(random: Random, elements: int) -> Program:
    """Of four axes, of which the source's rows have two, and so have the target's columns."""
    kind, sizes = random.choice([*REALS, torch.uint8]), shape_of(random, elements, 4)
    order = random.sample(range(4), 4)
    moved = [sizes[axis] for axis in order]
    digits = dict(zip(order, ["plane", "i", f"j / <{moved[3]}>", f"j % <{moved[3]}>"], strict=True))
    x = Array(kind, (sizes[0], sizes[1] * sizes[2], sizes[3]))
    y = Array(kind, (moved[0], moved[1], moved[2] * moved[3]))
    text = f"y = x[{digits[0]}][{digits[1]} * <{sizes[2]}> + {digits[2]}][{digits[3]}]"

    def formula(x: Tensor) -> Tensor:
        """It copies, as we do, even where the order leaves the elements in place."""
        return (
            x.view(sizes).permute(order).clone(memory_format=torch.contiguous_format).view(y.shape)
        )

    return Program(text, {"x": x}, y, formula)


def scope_of(random: Random, shape: Shape) -> tuple[Callable[[str, str], str], tuple[int, ...]]:
    """A function that spells a fold of a term, and the axes that it goes along."""
    prefix, axes = random.choice([("row", (2,)), ("col", (1,)), ("plane", (1, 2)), ("", (0,))])

    def spell(fold: str, term: str) -> str:
        across = f"{fold}(k, 0, <{shape[0]}> - 1, {term.format('x[k][i][j]')})"
        return f"{prefix}_{fold}({term.format('x')})" if prefix else across

    return spell, axes


def reduction(random: Random, elements: int) -> Program:
    x = Array(random.choice(REALS), shape_of(random, elements))
    spell, axes = scope_of(random, x.shape)
    y = Array(torch.float32, tuple(1 if k in axes else size for k, size in enumerate(x.shape)))
    if random.random() < 0.5:
        return Program("y = " + spell("max", "{}"), {"x": x}, y, lambda x: x.amax(axes, True))
    text = "y = " + spell("mean", "abs({})")
    return Program(text, {"x": x}, y, lambda x: x.abs().mean(axes, True, dtype=torch.float32))


def norm(random: Random, elements: int) -> Program:
    x = Array(random.choice(REALS), shape_of(random, elements))
    spell, axes = scope_of(random, x.shape)
    text = f"y = x * rsqrt({spell('mean', '{0} * {0}')} + 1e-3)"
    return Program(
        text, {"x": x}, x, lambda x: x * (x.float().square().mean(axes, True) + 1e-3).rsqrt()
    )


def groups(random: Random, elements: int) -> Program:
    size = size_up_to(random, 256)
    planes, rows, count = shape_of(random, elements // size)
    x = Array(random.choice(REALS), (planes, rows, count * size))

    def formula(x: Tensor) -> Tensor:
        parted = x.view(-1, size).float()
        return (parted / (parted.abs().amax(1, True) + 1)).view(x.shape)

    largest = f"max(k, 0, <{size}> - 1, abs(x[i][j / <{size}> * <{size}> + k]))"
    return Program(f"y = x / ({largest} + 1)", {"x": x}, x, formula)


def window(random: Random, elements: int) -> Program:
    axis, stride, taps = random.randrange(3), random.choice([1, 1, 2, 3]), random.randint(2, 9)
    y = Array(random.choice(REALS), shape_of(random, elements // stride))
    x = Array(y.type, resized(y.shape, axis, (y.shape[axis] - 1) * stride + taps))
    fold, reduce = random.choice([("sum", torch.sum), ("max", torch.amax)])
    text = f"y = {fold}(k, 0, <{taps}> - 1, {read_with(axis, f'{stride} * {INDICES[axis]} + k')})"
    return Program(text, {"x": x}, y, lambda x: reduce(x.unfold(axis, taps, stride).float(), 3))


def scan(random: Random, elements: int) -> Program:
    axis, prefix = random.choice([(1, "col"), (2, "row")])
    x = Array(torch.int32, shape_of(random, elements), 9)
    return Program(f"y = {prefix}_cumsum(x)", {"x": x}, x, lambda x: x.cumsum(axis, dtype=x.dtype))


def rows_by_index(random: Random, elements: int) -> Program:
    cols = size_up_to(random, 1024)
    many = Array(torch.float32, (1, elements // cols, cols))
    few = Array(torch.float32, (1, size_up_to(random, many.shape[1]), cols))
    ids = Array(torch.int32, (1, many.shape[1], 1), few.shape[1])
    if random.random() < 0.5:
        inputs = {"x": few, "ids": ids}
        return Program("y = x[ids][j]", inputs, many, lambda x, ids: x.index_select(1, ids.ravel()))

    def formula(x: Tensor, ids: Tensor) -> Tensor:
        return x.new_zeros(few.shape).index_add_(1, ids.ravel(), x)

    return Program("y = 0; y[ids][j] += x", {"x": many, "ids": ids}, few, formula, error=0.5)


def product(random: Random, elements: int) -> Program:
    length, count = size_up_to(random, 4096), random.randint(1, 8)
    x = Array(random.choice(REALS), (1, elements // length, length))
    inputs = {"x": x, "w": Array(x.type, (1, count, length))}
    y = Array(x.type, (1, x.shape[1], count))
    text = f"y = sum(k, 0, <{length}> - 1, x[i][k] * w[j][k])"
    error = 0.02 * math.sqrt(length)  # cuBLAS rounds its partial sums to the type of y
    return Program(text, inputs, y, lambda x, w: functional.linear(x, w[0]), error)


FORMS = [chain, permutation, reduction, norm, groups, window, scan, rows_by_index, product]


def drawn_workloads(seed: int, words: list[str]) -> Iterator[Workload]:
    random, drawn = Random(seed), {}
    for number in range(EACH_FORM * len(FORMS)):
        form, is_large = FORMS[number // EACH_FORM], number % 4 > 0
        program = form(random, LARGE if is_large else MIDDLING)
        spec, params = program.spec(random)
        x = program.inputs["x"]
        source = f"{spec['arrays']['x']['type']} {' x '.join(map(str, x.shape))}"
        name = f"{form.__name__} {number}, {source}: `{spec['ops']['run']}`"
        group = "drawn" if is_large or DEVICE == "cpu" else SMALL
        if not words or any(word in f"{group} {name}" for word in words):
            drawn[group, name] = program, spec, params
    with ThreadPoolExecutor() as compilers:
        modules = list(compilers.map(cuda2dgen.load, [spec for _, spec, _ in drawn.values()]))
    for ((group, name), (program, _, params)), module in zip(drawn.items(), modules, strict=True):
        yield Workload(group, name, partial(program.job, module.run, params))
