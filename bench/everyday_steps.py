"""Simulations of many steps in one call. The bytes that they need are those of single steps, so a
score above 1 is past the speed of memory.
"""

import importlib
import math
import os
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any

import torch
from everyday import below, beside, captured, normal, workload
from job import Job
from timing import Call
from torch import Tensor, float32, float64, uint8

GROUP, STEPS = "steps", 96
Fields = tuple[Any, ...]


class OnTorch:
    """What a step needs of its library."""

    @staticmethod
    def padded(grid: Tensor, axes: int, mode: str) -> Tensor:
        mode = {"edge": "replicate", "wrap": "circular"}.get(mode, mode)
        return torch.nn.functional.pad(grid[None], (1, 1) * axes, mode)[0]

    @staticmethod
    def with_source(grid: Tensor, pulse: Tensor) -> Tensor:
        i, j = (torch.arange(size, device=grid.device) == size // 2 for size in grid.shape)
        return grid + pulse * (i[:, None] & j)


class OnJax:
    @staticmethod
    def padded(grid: Any, axes: int, mode: str) -> Any:
        widths = [(0, 0)] * (grid.ndim - axes) + [(1, 1)] * axes
        return grid.__array_namespace__().pad(grid, widths, mode)

    @staticmethod
    def with_source(grid: Any, pulse: Any) -> Any:
        return grid.at[grid.shape[0] // 2, grid.shape[1] // 2].add(pulse)


Step = Callable[..., Fields]  # of a library, the step's pulse, the fields and the coefficients


def around(wide: Any) -> Any:
    return wide[..., :-2, 1:-1] + wide[..., 2:, 1:-1] + wide[..., 1:-1, :-2] + wide[..., 1:-1, 2:]


def heat(library: Any, _: Any, u: Any) -> Fields:
    return (u + 0.2 * (around(library.padded(u, 2, "edge")) - 4 * u),)


def heat_in_volume(library: Any, _: Any, u: Any) -> Fields:
    wide = library.padded(u, 3, "edge")
    across = wide[:-2, 1:-1, 1:-1] + wide[2:, 1:-1, 1:-1]
    return (u + 0.1 * (across + around(wide[1:-1]) - 6 * u),)


def wave(library: Any, pulse: Any, u: Any, old: Any, speed: Any) -> Fields:
    bend = around(library.padded(u, 2, "constant")) - 4 * u
    return library.with_source(2 * u - old + speed * bend, pulse), u


def fdtd(library: Any, pulse: Any, ez: Any, hx: Any, hy: Any, medium: Any) -> Fields:
    wide = partial(library.padded, axes=2, mode="constant")
    hx, hy = hx - 0.5 * (wide(ez)[2:, 1:-1] - ez), hy + 0.5 * (wide(ez)[1:-1, 2:] - ez)
    curl = hy - wide(hy)[1:-1, :-2] - hx + wide(hx)[:-2, 1:-1]
    return library.with_source(ez + medium * curl, pulse), hx, hy


def life(library: Any, _: Any, cells: Any) -> Fields:
    wide = library.padded(cells, 2, "wrap")
    column = wide[:-2] + wide[1:-1] + wide[2:]
    alive = column[:, :-2] + column[:, 1:-1] + column[:, 2:]
    return (cells * 0 + ((alive == 3) | ((alive == 4) & (cells == 1))),)


def repeated(step: Step, pulses: Tensor, *arrays: Tensor) -> Fields:
    for pulse in pulses:
        fields = step(OnTorch, pulse, *arrays)
        arrays = (*fields, *arrays[len(fields) :])
    return fields


def in_a_jax_loop(step: Step, pulses: Tensor, arrays: list[Tensor], count: int) -> Call:
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    jax = importlib.import_module("jax")
    jax.config.update("jax_enable_x64", True)

    def whole(pulse: Any, *given: Any) -> Any:
        def trip(t: Any, fields: Fields) -> Fields:
            return step(OnJax, pulse[t], *fields, *given[count:])

        return jax.lax.fori_loop(0, len(pulse), trip, given[:count])

    call = partial(jax.jit(whole), *map(jax.dlpack.from_dlpack, (pulses, *arrays)))
    return lambda: tuple(map(torch.from_dlpack, jax.block_until_ready(call())))


def simulation(op: str, step: Step, arrays: dict[str, Tensor], fields: str, **others: Any) -> Job:
    steps, given = others.setdefault("steps", STEPS), [*arrays.values()]
    pulses = torch.tensor([math.sin(0.1 * t) for t in range(steps)], device="cuda")
    job = beside(op, partial(repeated, step, pulses), arrays, fields, 1e-3, **others)
    job.extra_bytes = (steps - 1) * job.needed_bytes()
    job.is_only_reference = True
    torch.compiler.reset()
    compiled = torch.compile(step, dynamic=False)
    job.others["torch.compile"] = captured(partial(repeated, compiled, pulses, *given))
    if find_spec("jax"):
        job.others["JAX"] = in_a_jax_loop(step, pulses, given, len(fields.split()))
    return job


def heat_steps(op: str, dtype: torch.dtype, *shape: int, **others: Any) -> Job:
    return simulation(op, heat, {"u": normal(dtype, *shape)}, "u", **others)


for shape in (12000, 12000), (4096, 4096), (3001, 5003), (1000, 1000):
    workload(GROUP, "96 heat steps, float32 {} x {}", *shape)(
        partial(heat_steps, "heat_steps", float32)
    )
workload(GROUP, "96 heat steps, fast, float32 {} x {}", 12000, 12000)(
    partial(heat_steps, "heat_steps.fast", float32)
)
workload(GROUP, "96 heat steps, fast, float64 {} x {}", 8400, 8400)(
    partial(heat_steps, "heat_steps_in_float64", float64)
)
workload(GROUP, "96 heat steps in each of {} float32 planes of {} x {}", 4000, 60, 60)(
    partial(heat_steps, "heat_steps_in_planes.apart", float32)
)
workload(GROUP, "100 heat steps, tested every tenth, float32 {} x {}", 1000, 1000)(
    partial(heat_steps, "heat_steps.settle", float32, steps=100, tolerance=0)
)


@workload(GROUP, "96 heat steps, float32 {} x {} x {}", 512, 512, 512)
def volume_steps(*shape: int) -> Job:
    arrays = {"u": normal(float32, *shape)}
    return simulation("heat_steps_in_planes.volume", heat_in_volume, arrays, "u")


@workload(GROUP, "96 wave steps with a source and speeds, float32 {} x {}", 6000, 6000)
def wave_steps(*shape: int) -> Job:
    u = normal(float32, *shape)
    arrays = {"u": u, "old": u.clone(), "speed": 0.1 + torch.rand_like(u) / 4}
    return simulation("wave_steps", wave, arrays, "u old")


@workload(GROUP, "96 FDTD steps with a source and a medium, float32 {} x {}", 6000, 6000)
def fdtd_steps(*shape: int) -> Job:
    arrays = {name: normal(float32, *shape) for name in ("ez", "hx", "hy")}
    arrays["medium"] = 0.2 + torch.rand_like(arrays["ez"]) / 4
    return simulation("fdtd_steps", fdtd, arrays, "ez hx hy")


@workload(GROUP, "96 steps of Life on a torus, uint8 {} x {}", 16000, 16000)
def life_steps(*shape: int) -> Job:
    return simulation("life_steps", life, {"cells": below(2, uint8, *shape)}, "cells")


def matching_path(op: str, axis: int, *shape: int) -> Job:
    def formula(cost: Tensor) -> Tensor:
        path = [torch.zeros_like(cost.select(axis, 0), dtype=torch.int16)]
        for own in cost.unbind(axis):
            least, wide = (
                path[-1].amin(1, True),
                torch.nn.functional.pad(path[-1], (1, 1), value=9999),
            )
            beside_it = wide[:, :-2].minimum(wide[:, 2:]) + 8
            path.append(own + path[-1].minimum(beside_it).minimum(least + 32) - least)
        return torch.stack(path[1:], axis).view(torch.uint16)

    job = beside(f"matching_path.{op}", formula, {"cost": below(256, uint8, *shape)}, "path")
    job.is_compiled = False  # it would write out each of the steps
    return job


for axis, op in enumerate(["downwards", "rightwards"]):
    workload(GROUP, f"semi-global matching {op}, uint8 {{}} x {{}} x {{}}", 1080, 1920, 64)(
        partial(matching_path, op, axis)
    )
