"""Filters, warps and conversions of pictures."""

import ctypes
from collections.abc import Callable
from itertools import product

import npp
import torch
from everyday import below, beside, normal, workload
from job import Job, Tensors, as_tuple
from npp import Pair
from results import SMALL
from timing import Call
from torch import Tensor, float32, uint8
from torch_basic_ops import shifted, to_bytes

GROUP = "pictures"
functional = torch.nn.functional
BINOMIAL = {-2: 1, -1: 4, 0: 6, 1: 4, 2: 1}


def noise(*shape: int) -> Tensor:
    return below(256, uint8, *shape)


def filtered(
    spec: str,
    formula: Callable[[Tensor], Tensor],
    a: Tensor,
    with_npp: Callable[[Tensor, Tensor], Call] | None = None,
    error: float = 0,
    **params: object,
) -> Job:
    """From the picture a to the picture b."""
    job = beside(spec, formula, {"a": a}, "b", error, **params)
    if with_npp:
        job.others["NPP"] = with_npp(a, as_tuple(job.out)[0])
    return job


def npp_window(name: str, side: int) -> Callable[[Tensor, Tensor], Call]:
    window = Pair(side, side), Pair(side // 2, side // 2)
    return lambda a, b: npp.bordered_filter(name, a, b, *window)


@workload(GROUP, "halve, uint8 {} x {}", 24000, 25600)
def halve(rows: int, cols: int) -> Job:
    def formula(a: Tensor) -> Tensor:
        total: Tensor = sum(a[u::2, v::2].short() for u, v in product((0, 1), repeat=2))
        return ((total + 2) >> 2).to(uint8)

    return filtered("halve", formula, noise(rows, cols))


@workload(GROUP, "flip, RGB {} x {}", 10800, 12800)
def flip(rows: int, cols: int) -> Job:
    def mirror(a: Tensor, b: Tensor) -> Call:
        return npp.call("g", "Mirror_8u_C3R", a, b, npp.size(a), 1)

    return filtered("flip", lambda a: a.flip(1), noise(rows, cols, 3), mirror)


@workload(GROUP, "transpose, uint8 {} x {}", 19200, 21600)
def transpose(rows: int, cols: int) -> Job:
    def turn(a: Tensor, b: Tensor) -> Call:
        return npp.call("dei", "Transpose_8u_C1R", a, b, npp.size(a))

    return filtered("transpose", lambda a: a.t().contiguous(), noise(rows, cols), turn)


@workload(GROUP, "look-up table, uint8 {} x {}", 19200, 21600)
def look_up(rows: int, cols: int) -> Job:
    inputs = {"a": noise(rows, cols), "table": noise(256)}
    return beside("look_up", lambda a, table: table[a.int()], inputs, "b")


@workload(SMALL, "RGB to normalised planes, {} x {}", 640, 640)
@workload(GROUP, "RGB to normalised float16 planes, {} x {}", 10800, 12800)
def to_planes(rows: int, cols: int) -> Job:
    mean, spread = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], device="cuda")

    def formula(a: Tensor) -> Tensors:
        return (*((a / 255 - mean) / spread).half().movedim(2, 0).contiguous(),)

    return beside("to_planes", formula, {"a": noise(rows, cols, 3)}, "red green blue", 1e-5)


@workload(GROUP, "{2} x {3} convolution, float32 {0} x {1}", 10000, 12000, 17, 1)
@workload(GROUP, "{2} x {3} convolution, float32 {0} x {1}", 10000, 12000, 1, 17)
@workload(GROUP, "{2} x {3} convolution, float32 {0} x {1}", 10000, 12000, 9, 9)
@workload(GROUP, "{2} x {3} convolution, float32 {0} x {1}", 10000, 12000, 5, 5)
def convolve(rows: int, cols: int, high: int, wide: int) -> Job:
    def formula(a: Tensor, weight: Tensor) -> Tensor:
        margins = (wide // 2, wide // 2, high // 2, high // 2)
        padded = functional.pad(a[None], margins, "replicate")
        return functional.conv2d(padded, weight[None, None])[0]

    a, weight = normal(float32, rows, cols), normal(float32, high, wide)
    weight += weight.flip(0, 1)  # NPP takes the weights in reverse
    job = beside(f"convolve_{high}x{wide}", formula, {"a": a, "weight": weight}, "b", 1e-3)
    name, window = (
        ("Row", [wide, wide // 2])
        if high == 1
        else ("Column", [high, high // 2])
        if wide == 1
        else ("", [Pair(wide, high), Pair(wide // 2, high // 2)])
    )
    job.others["NPP"] = npp.bordered_filter(
        f"Filter{name}Border_32f_C1R", a, as_tuple(job.out)[0], npp.address(weight), *window
    )
    return job


@workload(GROUP, "11 x 11 box, radius as a param, uint8 {} x {}", 8000, 9600)
def box(rows: int, cols: int) -> Job:
    def formula(a: Tensor) -> Tensor:
        padded = functional.pad(a[None].float(), (5, 5, 5, 5), "replicate")
        return to_bytes(functional.avg_pool2d(padded, 11, 1)[0].round())

    with_npp = npp_window("FilterBoxBorder_8u_C1R", 11)
    return filtered("box", formula, noise(rows, cols), with_npp, r=5)


@workload(SMALL, "3 x 3 box, RGB {} x {}", 1080, 1920)
@workload(GROUP, "3 x 3 box, RGB {} x {}", 10800, 9600)
def box_rgb(rows: int, cols: int) -> Job:
    def formula(a: Tensor) -> Tensor:
        at = shifted(a)
        total: Tensor = sum(at(u, v).float() for u, v in product((-1, 0, 1), repeat=2))
        return to_bytes((total / 9).round())

    with_npp = npp_window("FilterBoxBorder_8u_C3R", 3)
    return filtered("box_rgb", formula, noise(rows, cols, 3), with_npp)


def blurred(a: Tensor) -> Tensor:
    at = shifted(a)
    total: Tensor = sum(
        BINOMIAL[u] * BINOMIAL[v] * at(u, v).int() for u, v in product(BINOMIAL, repeat=2)
    )
    return ((total + 128) >> 8).to(uint8)


@workload(SMALL, "5 x 5 Gaussian, uint8 {} x {}", 1080, 1920)
@workload(GROUP, "5 x 5 Gaussian, uint8 {} x {}", 16000, 19200)
def gauss(rows: int, cols: int) -> Job:
    def with_npp(a: Tensor, b: Tensor) -> Call:
        return npp.bordered_filter("FilterGaussBorder_8u_C1R", a, b, 201)  # 5 x 5

    job = filtered("gauss", blurred, noise(rows, cols), with_npp)
    job.differing = ["NPP"]  # whose weights are not binomial
    return job


@workload(GROUP, "Gaussian pyramid's next level, uint8 {} x {}", 20000, 25600)
def pyramid(rows: int, cols: int) -> Job:
    return filtered("pyramid", lambda a: blurred(a)[::2, ::2].contiguous(), noise(rows, cols))


@workload(GROUP, "5 x 5 dilation, uint8 {} x {}", 16000, 19200)
def dilate(rows: int, cols: int) -> Job:
    def formula(a: Tensor) -> Tensor:
        return functional.max_pool2d(a[None].half(), 5, 1, 2)[0].to(uint8)

    return filtered("dilate", formula, noise(rows, cols), npp_window("FilterMaxBorder_8u_C1R", 5))


@workload(GROUP, "3 x 3 median, uint8 {} x {}", 16000, 19200)
def median(rows: int, cols: int) -> Job:
    def formula(a: Tensor) -> Tensor:
        at = shifted(a)
        values = [at(u, v) for u, v in product((-1, 0, 1), repeat=2)]
        for sorted_count in range(5):  # passes of a bubble sort, which the compiler fuses
            for k in range(8 - sorted_count):
                values[k : k + 2] = (
                    values[k].minimum(values[k + 1]),
                    values[k].maximum(values[k + 1]),
                )
        return values[4]

    def with_npp(a: Tensor, b: Tensor) -> Call:
        window = Pair(3, 3), Pair(1, 1)
        return npp.bordered_filter("FilterMedianBorder_8u_C1R", a, b, *window, None)

    return filtered("median", formula, noise(rows, cols), with_npp)


@workload(GROUP, "demosaic, uint16 {} x {}", 10000, 12000)
def demosaic(rows: int, cols: int) -> Job:
    def formula(a: Tensor) -> Tensor:
        padded = functional.pad(a[None].float(), (1, 1, 1, 1), "reflect")[0].int()
        above, level, under = padded[:-2], padded[1:-1], padded[2:]
        own, pair = level[:, 1:-1], above + under
        across, upright = (level[:, :-2] + level[:, 2:]) >> 1, pair[:, 1:-1] >> 1
        cross, corners = (across + upright) >> 1, (pair[:, :-2] + pair[:, 2:]) >> 2
        is_red_row = torch.arange(rows, device="cuda")[:, None] % 2 == 0
        is_even = torch.arange(cols, device="cuda") % 2 == 0
        red = own.where(is_even, across).where(is_red_row, upright.where(is_even, corners))
        blue = corners.where(is_even, upright).where(is_red_row, across.where(is_even, own))
        return torch.stack([red, cross.where(is_red_row == is_even, own), blue], 2).to(a.dtype)

    def with_npp(a: Tensor, b: Tensor) -> Call:
        return npp.call("cc", "CFAToRGB_16u_C1C3R", a, npp.size(a), npp.whole(a), b, 1, 0)

    job = filtered("demosaic", formula, noise(rows, 2 * cols).view(torch.uint16), with_npp)
    job.differing = ["NPP"]  # which follows edges in the green
    return job


@workload(GROUP, "bilinear resize, RGB {0} x {0} to {1} x {1}", 12000, 8000)
def resize(old: int, new: int) -> Job:
    def formula(a: Tensor) -> Tensor:
        resized = functional.interpolate(a.movedim(2, 0)[None].float(), new, mode="bilinear")
        return to_bytes(resized[0].round()).movedim(0, 2)

    def with_npp(a: Tensor, b: Tensor) -> Call:
        pictures = a, npp.size(a), npp.whole(a), b, npp.size(b), npp.whole(b)
        return npp.call("g", "Resize_8u_C3R", *pictures, npp.LINEAR)

    job = filtered("resize", formula, noise(old, old, 3), with_npp)
    job.differing = ["NPP"]  # which puts pixels' centres elsewhere
    return job


@workload(GROUP, "bilinear rotation, float32 {0} x {0}", 10000)
def rotate(side: int) -> Job:
    def formula(a: Tensor) -> Tensor:
        j = torch.arange(side, device="cuda")
        i = j[:, None]
        sources = torch.stack([0.995 * j - 0.0998 * i + 500, 0.0998 * j + 0.995 * i - 500], 2)
        grid = sources[None] * (2 / (side - 1)) - 1
        return functional.grid_sample(a[None, None], grid, align_corners=True)[0, 0]

    def with_npp(a: Tensor, b: Tensor) -> Call:
        source = npp.address(a), npp.size(a), npp.step(a), npp.whole(a)
        matrix = (ctypes.c_double * 6)(0.995, -0.0998, 500, 0.0998, 0.995, -500)
        return npp.call("g", "WarpAffineBack_32f_C1R", *source, b, npp.whole(b), matrix, npp.LINEAR)

    # A coordinate near 10,000 is rounded to a thousandth of a pixel.
    job = filtered("rotate", formula, normal(float32, side, side), with_npp, 3e-2)
    job.differing = ["NPP"]  # which does not blend the edge with the border
    return job
