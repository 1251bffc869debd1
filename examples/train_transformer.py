"""Trains a small transformer with the ops of transformer.yaml, and again with PyTorch's own.

It learns to count in steps of three. Both models are compiled whole, and print their losses.
"""

from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

WORDS, WIDTH, HEADS, LAYERS, BATCH, LENGTH = 96, 64, 4, 2, 8, 32
EPSILON = 1e-5

# The same three ops, with the same keywords.
PLAIN_OPS = SimpleNamespace(
    rms_norm=lambda x, weight, epsilon: functional.rms_norm(x, weight.shape, weight, epsilon),
    swiglu=lambda x, gate: x * functional.silu(gate),
    cross_entropy=lambda x, label: functional.cross_entropy(x.mT, label, reduction="none"),
)

Weights = dict[str, Tensor]


def new_weights(dtype: torch.dtype, device: str) -> list[Weights]:
    """Those of each layer, and last those around the layers."""
    torch.manual_seed(0)

    def matrix(rows: int, cols: int) -> Tensor:
        return torch.randn(rows, cols) / rows**0.5

    def layer() -> Weights:
        return {
            "attention_gain": torch.ones(WIDTH),
            "queries_keys_values": matrix(WIDTH, 3 * WIDTH),
            "mix": matrix(WIDTH, WIDTH),
            "gain": torch.ones(WIDTH),
            "up": matrix(WIDTH, 8 * WIDTH),
            "down": matrix(4 * WIDTH, WIDTH),
        }

    outer = {
        "words": torch.randn(WORDS, WIDTH),
        "gain": torch.ones(WIDTH),
        "out": matrix(WIDTH, WORDS),
    }
    groups = [*(layer() for _ in range(LAYERS)), outer]
    return [
        {key: w.to(device, dtype).requires_grad_() for key, w in group.items()} for group in groups
    ]


def loss_of(ops: Any, weights: list[Weights], text: Tensor) -> Tensor:
    *layers, outer = weights
    x = functional.embedding(text[:, :-1], outer["words"])
    for layer in layers:
        normal = ops.rms_norm(x=x, weight=layer["attention_gain"], epsilon=EPSILON)
        heads = (normal @ layer["queries_keys_values"]).view(BATCH, LENGTH, 3, HEADS, -1)
        seen = functional.scaled_dot_product_attention(
            *heads.permute(2, 0, 3, 1, 4), is_causal=True
        )
        x = x + seen.transpose(1, 2).flatten(2) @ layer["mix"]
        normal = ops.rms_norm(x=x, weight=layer["gain"], epsilon=EPSILON)
        value, gate = (normal @ layer["up"]).chunk(2, -1)
        x = x + ops.swiglu(x=value, gate=gate) @ layer["down"]
    logits = ops.rms_norm(x=x, weight=outer["gain"], epsilon=EPSILON) @ outer["out"]
    return ops.cross_entropy(x=logits, label=text[:, 1:].contiguous()).float().mean()


def train(
    ops: Any, dtype: torch.dtype, device: str, backend: str = "inductor", steps: int = 12
) -> list[float]:
    weights = new_weights(dtype, device)
    optimiser = torch.optim.SGD([w for group in weights for w in group.values()], lr=0.5)
    torch.compiler.reset()
    compiled = torch.compile(
        lambda text: loss_of(ops, weights, text), fullgraph=True, backend=backend
    )
    losses = []
    for _ in range(steps):
        text = (torch.randint(WORDS, (BATCH, 1)) + 3 * torch.arange(LENGTH + 1)) % WORDS
        loss = compiled(text.to(device))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    return losses


def main() -> None:
    import cuda2dgen

    ours = cuda2dgen.load(Path(__file__).parent.parent / "specs/transformer.yaml")
    device = "cuda" if torch.cuda.is_available() else "cpu"
    for dtype in (torch.float32, torch.bfloat16):
        for name, ops in (("cuda2dgen", ours), ("PyTorch", PLAIN_OPS)):
            print(f"{dtype!s:15} {name:10}", *(f"{loss:.3f}" for loss in train(ops, dtype, device)))


if __name__ == "__main__":
    main()
