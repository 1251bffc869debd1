"""The kernels of neural networks."""

import torch
from everyday import below, beside, normal, workload
from job import Job, Tensors
from results import SMALL
from torch import Tensor, bfloat16, float16, float32, int32, int64, uint8

GROUP = "tensors"
functional = torch.nn.functional


@workload(GROUP, "layer norm, float16 {} x {}", 300000, 768)
def layer_norm(rows: int, cols: int) -> Job:
    def formula(x: Tensor, gain: Tensor, bias: Tensor) -> Tensor:
        return functional.layer_norm(x, (cols,), gain, bias)

    x, gain, bias = normal(float16, rows, cols), normal(float16, cols), normal(float16, cols)
    return beside("layer_norm", formula, {"x": x, "gain": gain, "bias": bias}, "y", 4e-3)


@workload(SMALL, "add and RMS norm, {} x {}", 32, 5120)
@workload(GROUP, "add and RMS norm, bfloat16 {} x {}", 30000, 5120)
@workload(GROUP, "add and RMS norm, bfloat16 {} x {}", 1000000, 128)
def add_rms_norm(rows: int, cols: int) -> Job:
    def formula(x: Tensor, residual: Tensor, gain: Tensor) -> Tensors:
        total = x + residual
        return functional.rms_norm(total, (cols,), gain, 1e-6), total

    x, residual = (normal(bfloat16, rows, cols) for _ in range(2))
    inputs = {"x": x, "residual": residual, "gain": normal(bfloat16, cols)}
    return beside("add_rms_norm", formula, inputs, "y residual")


@workload(GROUP, "quantise rows to int8, bfloat16 {} x {}", 50000, 7168)
def quantise(rows: int, cols: int) -> Job:
    def formula(x: Tensor) -> Tensors:
        scale = x.abs().amax(1, keepdim=True).float() / 127
        return (x / scale).round().to(torch.int8), scale

    return beside("quantise", formula, {"x": normal(bfloat16, rows, cols)}, "q scale")


@workload(SMALL, "softmax, {} x {}", 8, 151936)
@workload(GROUP, "softmax, bfloat16 {} x {}", 2000, 151936)
@workload(GROUP, "softmax, bfloat16 {} x {}", 8000, 32000)
@workload(GROUP, "softmax, bfloat16 {} x {}", 60000, 4096)
def softmax(rows: int, cols: int) -> Job:
    return beside("softmax", lambda x: x.softmax(1), {"x": normal(bfloat16, rows, cols)}, "y")


def labelled(rows: int, cols: int) -> dict[str, Tensor]:
    return {"x": normal(bfloat16, rows, cols), "label": below(cols, int64, rows)}


@workload(GROUP, "cross entropy, bfloat16 {} x {}", 4000, 128256)
def cross_entropy(rows: int, cols: int) -> Job:
    def formula(x: Tensor, label: Tensor) -> Tensor:
        return functional.cross_entropy(x.float(), label, reduction="none")

    return beside("cross_entropy", formula, labelled(rows, cols), "loss")


@workload(GROUP, "argmax, bfloat16 {} x {}", 4000, 128256)
def argmax(rows: int, cols: int) -> Job:
    return beside("argmax", lambda x: x.argmax(1), {"x": normal(bfloat16, rows, cols)}, "best")


@workload(GROUP, "SwiGLU, bfloat16 {} x {}", 12000, 28672)
def swiglu(rows: int, cols: int) -> Job:
    def formula(x: Tensor) -> Tensor:
        gate, value = x.chunk(2, 1)
        return functional.silu(gate) * value

    return beside("swiglu", formula, {"x": normal(bfloat16, rows, cols)}, "y")


def rotation(spec: str, x: Tensor, head: tuple[int, int]) -> Job:
    """A head of 128 is taken as 2 x 64 or as 64 x 2, and the dimension of 2 holds the pairs."""
    axis = head.index(2) + 2

    def formula(x: Tensor, cosine: Tensor, sine: Tensor) -> Tensor:
        first, second = x.unflatten(1, (-1, *head)).unbind(axis)
        cosine, sine = cosine[:, None], sine[:, None]
        turned = [first * cosine - second * sine, second * cosine + first * sine]
        return torch.stack(turned, axis).to(x.dtype).flatten(1)

    angle = normal(float32, len(x), 64)
    return beside(spec, formula, {"x": x, "cosine": angle.cos(), "sine": angle.sin()}, "y", 1e-5)


@workload(GROUP, "RoPE, bfloat16 {} x {}", 60000, 4096)
def rope(rows: int, cols: int) -> Job:
    return rotation("rope", normal(bfloat16, rows, cols), (2, 64))


@workload(GROUP, "interleaved RoPE, float16 {} x {}", 60000, 4096)
def interleaved_rope(rows: int, cols: int) -> Job:
    return rotation("interleaved_rope", normal(float16, rows, cols), (64, 2))


@workload(GROUP, "embedding, bfloat16 {} x {}", 1000000, 256)
def embedding(rows: int, cols: int) -> Job:
    inputs = {"token": below(2 * rows, int32, rows), "table": normal(bfloat16, 2 * rows, cols)}
    job = beside("embedding", functional.embedding, inputs, "y")
    job.extra_bytes = -inputs["table"].nbytes // 2  # as many rows are read as there are tokens
    return job


@workload(GROUP, "Adam step, float32 {} x {}", 8000, 5000)
def adam(rows: int, cols: int) -> Job:
    def formula(weight: Tensor, mean: Tensor, square: Tensor, gradient: Tensor) -> Tensors:
        gradient = gradient.float()
        mean, square = mean.lerp(gradient, 0.1), square.lerp(gradient * gradient, 0.001)
        return weight - 0.01 * mean / (square.sqrt() + 1e-8), mean, square

    inputs = {name: normal(float32, rows, cols) for name in ["weight", "mean"]}
    inputs["square"] = normal(float32, rows, cols).abs() + 0.1
    inputs["gradient"] = normal(bfloat16, rows, cols)
    return beside("adam", formula, inputs, "weight mean square", 1e-5, rate=0.01)


def saved_by_layer_norm(rows: int, cols: int) -> dict[str, Tensor]:
    x, dy = (normal(bfloat16, rows, cols) for _ in range(2))
    variance, mean = torch.var_mean(x.float(), 1, correction=0, keepdim=True)
    return {"x": x, "dy": dy, "mean": mean, "inverse": variance.rsqrt()}


@workload(GROUP, "layer norm backward, bfloat16 {} x {}", 40000, 4096)
def layer_norm_backward(rows: int, cols: int) -> Job:
    def formula(x: Tensor, dy: Tensor, mean: Tensor, inverse: Tensor, gain: Tensor) -> Tensor:
        backward = torch.ops.aten.native_layer_norm_backward
        return backward(dy, x, [cols], mean, inverse, gain, None, [True, False, False])[0]

    inputs = saved_by_layer_norm(rows, cols) | {"gain": normal(bfloat16, cols)}
    return beside("layer_norm_backward", formula, inputs, "dx", 1e-4)


@workload(GROUP, "gain and bias gradients, bfloat16 {} x {}", 60000, 4096)
def gain_gradients(rows: int, cols: int) -> Job:
    def formula(x: Tensor, dy: Tensor, mean: Tensor, inverse: Tensor) -> Tensors:
        return (dy * (x - mean) * inverse).sum(0), dy.sum(0, dtype=float32)

    return beside("gain_gradients", formula, saved_by_layer_norm(rows, cols), "dgain dbias", 2e-3)


@workload(GROUP, "softmax of padded rows, float16 {} x {}", 120000, 2048)
def padded_softmax(rows: int, cols: int) -> Job:
    def formula(x: Tensor, length: Tensor) -> Tensor:
        is_padding = torch.arange(cols, device="cuda") >= length
        return (0.125 * x).masked_fill(is_padding, -torch.inf).softmax(1)

    inputs = {"x": normal(float16, rows, cols), "length": below(cols, int32, rows, 1) + 1}
    return beside("padded_softmax", formula, inputs, "y")


@workload(GROUP, "cross entropy backward, bfloat16 {} x {}", 5000, 50257)
def cross_entropy_backward(rows: int, cols: int) -> Job:
    def formula(x: Tensor, label: Tensor) -> Tensor:
        is_label = torch.arange(cols, device="cuda") == label[:, None]
        return x.softmax(1) - is_label.to(x.dtype)

    return beside("cross_entropy_backward", formula, labelled(rows, cols), "dx")


@workload(GROUP, "int4 to float16 in groups of 128, {} x {}", 28672, 14336)
def dequantise(rows: int, cols: int) -> Job:
    def formula(packed: Tensor, scale: Tensor) -> Tensor:
        codes = torch.stack([packed & 15, packed >> 4], 2).view(rows, -1, 128)
        return ((codes.half() - 8) * scale[..., None]).flatten(1)

    packed, scale = below(256, uint8, rows, cols // 2), normal(float16, rows, cols // 128)
    return beside("dequantise", formula, {"packed": packed, "scale": scale}, "weight")


@workload(GROUP, "3 x 3 max pool of stride 2, float16 {} x {}", 20000, 19200)
def max_pool(rows: int, cols: int) -> Job:
    inputs = {"a": normal(float16, rows, cols)}
    return beside("max_pool", lambda a: functional.max_pool2d(a[None], 3, 2, 1)[0], inputs, "b")
