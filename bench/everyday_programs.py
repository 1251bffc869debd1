"""Work that needs loops, functions or an order: the specs in specs/, and their kin."""

import importlib
from functools import partial
from importlib.util import find_spec
from itertools import product
from pathlib import Path

import torch
from everyday import below, beside, normal, workload
from job import Job, Tensors, as_tuple
from timing import Call
from torch import Tensor, bfloat16, float32, int64, uint8

GROUP = "programs"
functional = torch.nn.functional


def tutorial(name: str, picture: Tensor, *arguments: Tensor | float) -> dict[str, Call]:
    """A kernel of plain_program_kernels.cu, with a thread for each element, if CuPy is there."""
    if not find_spec("cupy"):
        return {}
    cupy = importlib.import_module("cupy")
    kernel = cupy.RawKernel(Path(__file__).with_name("plain_program_kernels.cu").read_text(), name)
    rows, cols = picture.shape
    values = [
        x.data_ptr() if isinstance(x, Tensor) else cupy.float32(x) for x in (picture, *arguments)
    ]
    grid, sizes = (-(-cols // 32), -(-rows // 8)), (cupy.int32(rows), cupy.int32(cols))
    return {"tutorial": partial(kernel, grid, (32, 8), (*sizes, *values))}


def padded(picture: Tensor, reach: int, mode: str) -> Tensor:
    """Of the last two dimensions."""
    return functional.pad(picture[None], (reach,) * 4, mode)[0]


def window(picture: Tensor, side: int) -> list[Tensor]:
    """Each of its elements, for all windows that lie inside."""
    rows, cols = (size - side + 1 for size in picture.shape)
    return [picture[u : u + rows, v : v + cols] for u, v in product(range(side), repeat=2)]


def second_order(op: str, axis: int, rows: int, cols: int) -> Job:
    def formula(x: Tensor) -> Tensor:
        """By its response to an impulse, which has died away after 32 steps."""
        y = torch.zeros_like(x)
        for lag in range(32):
            length = x.shape[axis] - lag
            y.narrow(axis, lag, length).add_(
                x.narrow(axis, 0, length), alpha=(lag + 1) / 2 ** (lag + 2)
            )
        return y

    job = beside(f"second_order.{op}", formula, {"x": normal(float32, rows, cols)}, "y", 1e-5)
    job.is_only_reference = True
    return job


workload(GROUP, "second-order recurrence along j, float32 {} x {}", 16384, 8192)(
    partial(second_order, "along_j", 1)
)
workload(GROUP, "second-order recurrence along i, float32 {} x {}", 16384, 8192)(
    partial(second_order, "along_i", 0)
)


def harris_response(grey: Tensor) -> Tensor:
    nw, n, ne, w, _, e, sw, s, se = window(padded(grey, 2, "replicate"), 3)
    gx, gy = (ne + 2 * e + se - nw - 2 * w - sw) / 8, (sw + 2 * s + se - nw - 2 * n - ne) / 8
    xx, xy, yy = (sum(window(p, 3)) for p in (gx * gx, gx * gy, gy * gy))
    response: Tensor = xx * yy - xy * xy - 0.04 * (xx + yy) ** 2
    return response


def harris(op: str, rows: int, cols: int) -> Job:
    job = beside(op, harris_response, {"grey": normal(float32, rows, cols)}, "result", 1e-4)
    job.strays = 1e-3  # the edge, where temporaries repeat the slopes and not the picture
    return job


workload(GROUP, "Harris corners, float32 {} x {}", 10000, 12000)(partial(harris, "filters.harris"))
workload(GROUP, "Harris corners with temporaries, float32 {} x {}", 10000, 12000)(
    partial(harris, "harris_with_temporaries")
)


@workload(GROUP, "unsharp mask of 7 x 7, RGB {} x {}", 8000, 9600)
def unsharp(rows: int, cols: int) -> Job:
    def formula(photo: Tensor) -> Tensor:
        planes = photo.permute(2, 0, 1).float()
        wide, weights = padded(planes, 3, "reflect"), list(enumerate([1, 6, 15, 20, 15, 6, 1]))
        across: Tensor = sum(w / 64 * wide[:, :, k : k + cols] for k, w in weights)
        blur = sum(w / 64 * across[:, k : k + rows] for k, w in weights)
        return (
            (planes + 0.7 * (planes - blur))
            .round()
            .clamp(0, 255)
            .permute(1, 2, 0)
            .to(uint8)
            .contiguous()
        )

    return beside(
        "filters.unsharp", formula, {"photo": below(256, uint8, rows, cols, 3)}, "sharp", amount=0.7
    )


@workload(GROUP, "bilateral filter of 7 x 7, float32 {} x {}", 6000, 8000)
def bilateral(rows: int, cols: int) -> Job:
    def formula(grey: Tensor) -> Tensor:
        total, weights = torch.zeros_like(grey), torch.zeros_like(grey)
        taps = zip(
            product(range(-3, 4), repeat=2), window(padded(grey, 3, "replicate"), 7), strict=True
        )
        for (u, v), other in taps:
            weight = (-(u * u + v * v) / 8 - 2 * (other - grey) ** 2).exp()
            total, weights = total + weight * other, weights + weight
        return total / weights

    grey = normal(float32, rows, cols)
    job = beside(
        "filters.bilateral", formula, {"grey": grey}, "result", 1e-4, sigma_space=2, sigma_range=0.5
    )
    job.others |= tutorial("bilateral", as_tuple(job.out)[0], grey, 2, 0.5)
    job.is_only_reference = True  # torch.compile needs over a minute to compile its 49 taps
    return job


@workload(GROUP, "Mandelbrot, {} x {} to 256 steps", 4096, 4096)
def mandelbrot(rows: int, cols: int) -> Job:
    left, top, spacing, limit = -2.25, -1.5, 3 / cols, 256

    def formula() -> Tensor:
        x, y = (torch.arange(size, device="cuda") * spacing for size in (cols, rows))
        c = torch.complex(*torch.broadcast_tensors(left + x, top + y[:, None]))
        z, steps = torch.zeros_like(c), torch.zeros_like(c, dtype=torch.int32)
        for step in range(limit):
            steps += (steps == step) & (z.abs() < 2)
            z = z * z + c
        return steps

    job = beside(
        "mandelbrot.draw", formula, {}, "steps", corner=(left, top), spacing=spacing, limit=limit
    )
    job.others |= tutorial("mandelbrot", as_tuple(job.out)[0], left, top, spacing, limit)
    job.is_only_reference = True
    job.strays = 0.01  # near the set's edge, any rounding changes the count
    return job


@workload(GROUP, "quantise rows to float8, bfloat16 {} x {}", 50000, 7168)
def quantise(rows: int, cols: int) -> Job:
    def formula(x: Tensor) -> Tensors:
        scale = x.abs().amax(1, keepdim=True).float() / 448
        return (x / scale).to(torch.float8_e4m3fn), scale

    return beside("quantise_float8", formula, {"x": normal(bfloat16, rows, cols)}, "q scale")


def philox(seed: int, count: int) -> Tensor:
    block, low = torch.arange(count // 4, dtype=int64, device="cuda"), 2**32 - 1
    words = [block, block * 0, block * 0, block * 0]
    for turn in range(10):
        first, second = 0xD2511F53 * words[0], 0xCD9E8D57 * words[2]
        words = [
            (second >> 32 ^ words[1] ^ seed + turn * 0x9E3779B9) & low,
            second & low,
            (first >> 32 ^ words[3] ^ turn * 0xBB67AE85) & low,
            first & low,
        ]
    return (torch.stack(words, 1) >> 8) / 2**24


@workload(GROUP, "dropout, bfloat16 {} x {}", 60000, 4096)
def dropout(rows: int, cols: int) -> Job:
    def formula(x: Tensor) -> Tensor:
        return (x / 0.75).where(philox(7, x.numel()).view(x.shape) >= 0.25, 0)

    x = normal(bfloat16, rows, cols)
    job = beside("dropout", formula, {"x": x}, "y", share=0.25, seed=7)
    job.others["PyTorch"] = partial(functional.dropout, x, 0.25)
    job.others["torch.compile"] = partial(
        torch.compile(lambda x: functional.dropout(x, 0.25), dynamic=False), x
    )
    job.is_only_reference = True
    job.differing = ["PyTorch", "torch.compile"]  # which draw their own
    return job
