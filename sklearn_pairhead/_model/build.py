"""Make a chain from its blueprint, without touching torch's global generator."""

from collections.abc import Callable, Mapping

import numpy as np
import torch
from torch import nn

from .affine import AffineChain
from .blueprint import Blueprint
from .chain import Chain
from .symmetric import SymmetricChain

CHAINS: dict[str, Callable[[Blueprint], Chain]] = {
    "symmetric": SymmetricChain,
    "biaffine": AffineChain,
    "triaffine": AffineChain,
}
# Training holds about six copies: weights, gradients, two moments, the average and the best.
MAX_WEIGHT_BYTES = 2**30


def outline(blueprint: Blueprint) -> Chain:
    """Return a chain whose weights have shapes but no memory, unless it would be too large."""
    with torch.device("meta"):
        chain = CHAINS[blueprint.head](blueprint)
    size = 4 * sum(weight.numel() for weight in chain.parameters())
    if size > MAX_WEIGHT_BYTES:
        remedy = "fewer n_experts" if blueprint.symmetric else "decompose=True"
        raise ValueError(
            f"The weights would take {size / 2**30:.1f} GiB, and the limit is "
            f"{MAX_WEIGHT_BYTES / 2**30:.0f} GiB. Use a small encoder_dim (it is "
            f"{blueprint.encoder_dim}), {remedy}, or fewer n_components."
        )
    return chain


@torch.no_grad()
def initialise(chain: Chain, seed: int) -> None:
    """Give an outline its first weights."""
    zeros = {
        name: torch.zeros(weight.shape, dtype=torch.float32, device="cpu")
        for name, weight in chain.named_parameters()
    }
    chain.load_state_dict(zeros, strict=False, assign=True)
    generator = torch.Generator().manual_seed(seed)
    for layer in chain.modules():
        if isinstance(layer, nn.Linear):
            for weight in layer.parameters():
                bound = layer.in_features**-0.5
                weight.uniform_(-bound, bound, generator=generator)
    chain.initialise_head(generator)


def restore(blueprint: Blueprint, weights: Mapping[str, np.ndarray]) -> Chain:
    with torch.inference_mode(False):
        chain = outline(blueprint)
        state = {name: torch.from_numpy(np.array(value)) for name, value in weights.items()}
        chain.load_state_dict(state, assign=True)
    return chain.eval()
