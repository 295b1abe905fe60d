"""The affine layers, forward and backward, beside a direct einsum of their formulas."""

from collections.abc import Callable, Iterator
from functools import partial

import torch
from harness import extra_memory, print_table, race
from torch import Tensor
from torch.nn import functional as F

from sklearn_pairhead.nn import Biaffine, Triaffine

# Layer, width, outputs, batch, and the length of each input.
CASES: list[tuple[type, int, int, int, tuple[int, ...]]] = [
    (Biaffine, 500, 1, 32, (50, 50)),
    (Biaffine, 100, 40, 32, (50, 50)),
    (Biaffine, 2048, 4, 2, (8, 8)),
    (Biaffine, 500, 1, 32, (200, 4)),
    (Triaffine, 100, 1, 32, (50, 50, 50)),
    (Triaffine, 300, 1, 2, (8, 8, 8)),
    (Triaffine, 100, 1, 32, (50, 50, 4)),
]


def einsum(weight: Tensor, x: Tensor, y: Tensor, z: Tensor | None = None) -> Tensor:
    if z is None:
        x, y = F.pad(x, (0, 1), value=1.0), F.pad(y, (0, 1), value=1.0)
        return torch.einsum("bxi,oij,byj->boxy", x, weight, y).squeeze(1)
    return torch.einsum("bxi,oikj,bzk,byj->bozxy", x, weight, z, y).squeeze(1)


def both_ways(
    forward: Callable[..., Tensor], inputs: list[Tensor], weight: Tensor, gradient: Tensor
) -> None:
    torch.autograd.grad(forward(*inputs), [*inputs, weight], gradient)


def rows(device: str) -> Iterator[dict[str, object]]:
    for kind, width, n_out, batch, lengths in CASES:
        layer = kind(width, n_out, init=torch.nn.init.normal_).to(device)
        inputs = [torch.randn(batch, n, width, device=device, requires_grad=True) for n in lengths]
        plain = partial(einsum, layer.weight)
        with torch.no_grad():
            expected = plain(*inputs)
            assert (layer(*inputs) - expected).abs().max() < 1e-3 * expected.abs().max()
        gradient = torch.randn(expected.shape, device=device)
        sides = {
            name: partial(both_ways, forward, inputs, layer.weight, gradient)
            for name, forward in [("ours", layer), ("einsum", plain)]
        }
        times = race(sides, rounds=15)
        memory = {name: extra_memory(work, device) for name, work in sides.items()}
        yield {
            "layer": f"`{kind.__name__}({width}, {n_out})`",
            "batch": batch,
            "lengths": ", ".join(map(str, lengths)),
            "ms": f"{1000 * times['ours']:.1f}",
            "speed beside einsum": f"{times['einsum'] / times['ours']:.2f}x",
            "MiB": f"{memory['ours']:.0f}",
            "einsum, MiB": f"{memory['einsum']:.0f}",
        }


def main(device: str) -> None:
    print_table("Affine layers, forward and backward", rows(device))
