"""Batches, volumes, sequences of vectors, and views with strides."""

import importlib
from collections.abc import Callable
from functools import partial

import everyday_images as images
import everyday_networks as networks
import everyday_science as science
import torch
from everyday import below, beside, normal, random_offsets, workload
from job import Job, as_tuple
from timing import Call
from torch import Tensor, bfloat16, float16, float32, int32
from torch_basic_ops import offsets_up_to

GROUP = "planes"
LONGEST, WIDTH = 200, 128  # of the sequences, and of their items
functional = torch.nn.functional


def stacked(plane: Tensor, count: int) -> Tensor:
    return plane.expand(count, *plane.shape).clone()


def sliced(plane: Tensor, count: int) -> Tensor:
    """The second channel of a batch that has two."""
    return plane.expand(count, 2, *plane.shape).clone()[:, 1]


def in_planes(
    make: Callable[..., Job],
    count: int,
    *sizes: int,
    stack: Callable[[Tensor, int], Tensor] = stacked,
) -> Job:
    """A 2D workload on many planes, with the spec to which CMake has added `planes`."""
    job = make(*sizes)
    flat = job.others["ours"]
    assert isinstance(flat, partial)
    stacks = {id(t): stack(t, count) for t in (*job.inputs, *as_tuple(job.out))}
    module = importlib.import_module(f"{flat.func.__module__}_in_planes")
    arguments = {name: stacks.get(id(value), value) for name, value in flat.keywords.items()}
    return Job(
        [stacks[id(t)] for t in job.inputs],
        (*(stacks[id(t)] for t in as_tuple(job.out)),),
        torch.vmap(job.formula),
        others={"ours": partial(module.run, **arguments)},
        error=job.error,
    )


BATCHES: list[tuple[str, Callable[..., Job], list[int]]] = [
    ("layer norm, float16", networks.layer_norm, [64, 4688, 768]),
    ("softmax, bfloat16", networks.softmax, [64, 938, 4096]),
    ("softmax, bfloat16", networks.softmax, [60000, 64, 64]),
    ("SwiGLU, bfloat16", networks.swiglu, [64, 188, 28672]),
    ("column means and variances, float32", science.column_statistics, [64, 125000, 30]),
    ("wave step of eighth order, float32", science.seismic, [64, 1000, 1248]),
    ("halve, uint8", images.halve, [64, 3000, 3200]),
    ("transpose, uint8", images.transpose, [64, 2400, 2704]),
    ("5 x 5 Gaussian, uint8", images.gauss, [64, 2000, 2400]),
    ("3 x 3 box, RGB", images.box_rgb, [64, 1350, 1200]),
    ("11 x 11 box, radius as a param, uint8", images.box, [64, 1000, 1200]),
    ("Gaussian pyramid's next level, uint8", images.pyramid, [64, 2500, 3200]),
    ("3 x 3 max pool of stride 2, float16", networks.max_pool, [30000, 112, 112]),
    ("5 x 5 convolution, float32", images.convolve, [64, 1250, 1500, 5, 5]),
    ("5 x 5 convolution, float32", images.convolve, [120000, 32, 32, 5, 5]),
    ("9 x 9 convolution, float32", images.convolve, [64, 1250, 1500, 9, 9]),
]
SLICES: list[tuple[str, Callable[..., Job], list[int]]] = [
    ("layer norm of a slice, float16", networks.layer_norm, [64, 4688, 768]),
    ("5 x 5 convolution of a slice, float32", images.convolve, [64, 1250, 1500, 5, 5]),
]
for stack, batches in (stacked, BATCHES), (sliced, SLICES):
    for title, make, sizes in batches:
        workload(GROUP, title + " {} x {} x {}", *sizes)(partial(in_planes, make, stack=stack))


@workload(GROUP, "7-point stencil, float32 {0} x {0} x {0}", 512)
def heat(side: int) -> Job:
    def formula(u: Tensor) -> Tensor:
        index = torch.arange(side, device="cuda")
        neighbours = (index - 1).clamp(min=0), (index + 1).clamp(max=side - 1)
        around = sum(u.index_select(axis, near) for axis in range(3) for near in neighbours)
        return u + 0.1 * (around - 6 * u)

    inputs = {"u": normal(float32, side, side, side)}
    return beside("heat_volume.step", formula, inputs, "next", 1e-5, rate=0.1)


@workload(GROUP, "sum across planes, float32 {} x {} x {}", 2000, 224, 224)
@workload(GROUP, "sum across planes, float32 {} x {} x {}", 64, 1500, 1500)
def add_up(*shape: int) -> Job:
    inputs = {"batch": normal(float32, *shape)}
    return beside("projection.add_up", lambda batch: batch.sum(0), inputs, "total", 1e-3)


@workload(GROUP, "greatest across planes, uint8 {} x {} x {}", 512, 1024, 1024)
def project(*shape: int) -> Job:
    inputs = {"volume": images.noise(*shape)}
    return beside("projection.project", lambda volume: volume.amax(0), inputs, "brightest")


@workload(GROUP, "letterbox, {} x {} x {} RGB to {} squared", 256, 720, 1280, 640)
def letterbox(count: int, rows: int, cols: int, side: int) -> Job:
    mean, spread = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], device="cuda")
    high = rows * side // cols

    def formula(pictures: Tensor) -> Tensor:
        fitted = functional.interpolate(
            pictures.movedim(3, 1).float(), (high, side), mode="bilinear"
        )
        framed = functional.pad(fitted, (0, 0, (side - high) // 2, (side - high) // 2), value=114)
        return ((framed / 255 - mean[:, None, None]) / spread[:, None, None]).half()

    pictures, out = images.noise(count, rows, cols, 3), normal(float16, count, 3, side, side)
    channels = dict(zip(["red", "green", "blue"], out.unbind(1), strict=True))
    ours = partial(importlib.import_module("letterbox").fit, pictures=pictures, **channels)
    return Job([pictures], out, formula, others={"ours": ours}, error=2e-3)


def on_sequences(op: str, offsets: Tensor, jagged: str, **arrays: Tensor) -> dict[str, Call]:
    module = importlib.import_module("pooling")
    pair = {jagged: (arrays[jagged], module.Offsets(offsets))}
    return {"ours": partial(getattr(module, op), **(arrays | pair))}


def pool(offsets: Tensor) -> Job:
    def formula(tokens: Tensor, offsets: Tensor) -> Tensor:
        return torch.segment_reduce(tokens.float(), "sum", offsets=offsets, unsafe=True).bfloat16()

    count = len(offsets) - 1
    tokens, pooled = normal(bfloat16, int(offsets[-1]), WIDTH), normal(bfloat16, count, WIDTH)
    others = on_sequences("pool", offsets, "tokens", tokens=tokens, pooled=pooled)
    every = torch.arange(len(tokens), device="cuda")
    others["PyTorch"] = partial(  # which is faster so than by segment_reduce
        functional.embedding_bag, every, tokens, offsets, mode="sum", include_last_offset=True
    )
    return Job([tokens, offsets], pooled, formula, is_only_reference=True, others=others, error=0.1)


@workload(GROUP, "sums of {} sequences of 0..{} x 128, bfloat16", 80, 100000)
@workload(GROUP, "sums of {} sequences of 0..{} x 128, bfloat16", 40000, LONGEST)
def pool_evenly(count: int, longest: int) -> Job:
    return pool(random_offsets(count, longest))


@workload(GROUP, "sums of sequences of Pareto 1.1, {} x 128 in all, bfloat16", 4000000)
def pool_heavy_tailed(total: int) -> Job:
    return pool(offsets_up_to(100000, total))


@workload(GROUP, "{} sequences of 0..200 x 128 to padded, bfloat16", 20000)
def pad(count: int) -> Job:
    def formula(tokens: Tensor, offsets: Tensor) -> Tensor:
        row = offsets[:-1, None] + torch.arange(LONGEST, device="cuda")
        return tokens[row.clamp(max=len(tokens) - 1)].where((row < offsets[1:, None])[..., None], 0)

    offsets = random_offsets(count, LONGEST)
    tokens = normal(bfloat16, int(offsets[-1]), WIDTH)
    padded = normal(bfloat16, count, LONGEST, WIDTH)
    others = on_sequences("pad", offsets, "tokens", tokens=tokens, padded=padded)
    others["nested tensors"] = partial(
        torch.ops.aten._jagged_to_padded_dense_forward, tokens, [offsets], [LONGEST]
    )
    return Job([tokens, offsets], padded, formula, others=others)


@workload(GROUP, "{} embedding bags of 0..200 x 128, bfloat16", 40000)
def embedding_bag(count: int) -> Job:
    def formula(ids: Tensor, offsets: Tensor, table: Tensor) -> Tensor:
        return functional.embedding_bag(ids, table, offsets, mode="sum", include_last_offset=True)

    offsets = random_offsets(count, LONGEST).int()
    total = int(offsets[-1])
    ids, table = below(total, int32, total), normal(bfloat16, total, WIDTH)  # a row for each read
    pooled = normal(bfloat16, count, WIDTH)
    others = on_sequences("embed", offsets, "ids", ids=ids, table=table, pooled=pooled)
    return Job([ids, offsets, table], pooled, formula, is_compiled=False, others=others, error=0.1)


def strided_add(b: Tensor) -> Job:
    return beside("add", torch.add, {"a": normal(float32, *b.shape), "b": b}, "c")


@workload(GROUP, "add with one input transposed, float32 {} x {}", 8192, 10000)
def add_transposed(rows: int, cols: int) -> Job:
    return strided_add(normal(float32, cols, rows).t())


@workload(GROUP, "add with every second column of one input, float32 {} x {}", 8192, 10000)
def add_every_second(rows: int, cols: int) -> Job:
    return strided_add(normal(float32, rows, 2 * cols)[:, ::2])
