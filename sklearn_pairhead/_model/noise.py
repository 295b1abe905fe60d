"""The random disturbances of training, from a private generator."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

# Standard deviations of the input noise, in units of sqrt(dropout / (1 - dropout)).
SHARED, OWN = 1.6, 2.0
# Narrower codes have less redundancy to absorb noise, and get less of it.
FULL_NOISE_WIDTH = 64
POOL_MARGIN = 2**17


class Noise:
    """Dropout masks and Gaussian noise, cut at random offsets from pools that are drawn once.

    Drawing fresh numbers for every batch would cost as much as the matrix products.
    """

    def __init__(self, dropout: float, rng: np.random.Generator, device: torch.device):
        self.dropout, self.rng, self.device = dropout, rng, device
        # The share of the input noise that is on, from 0 to 1.
        self.level = 0.0
        self._pools: dict[str, Tensor] = {}

    def mask(self, *shape: int) -> Tensor | None:
        return self._cut("mask", shape) if self.dropout else None

    def disturb(self, codes: Sequence[Tensor], comparable: bool) -> Sequence[Tensor]:
        """Add noise to standardised codes, so that the encoder cannot memorise items."""
        size = self.level * math.sqrt(self.dropout / (1 - self.dropout))
        if not size:
            return codes
        sizes = [size * math.sqrt(min(1, x.shape[1] / FULL_NOISE_WIDTH)) for x in codes]
        if not comparable:
            return [
                x.add(self._cut("normal", x.shape), alpha=OWN * s) for x, s in zip(codes, sizes)
            ]
        # One part moves both items alike, and each item's own part shrinks with their distance,
        # so that near duplicates stay near.
        (u, v), size = codes, sizes[0]
        shared = self._cut("normal", u.shape) * (SHARED * size)
        own = (u - v).norm(dim=1, keepdim=True) * (OWN * size / math.sqrt(2 * u.shape[1]))
        return [(x + shared).addcmul_(self._cut("normal", x.shape), own) for x in codes]

    def _cut(self, kind: str, shape: Sequence[int]) -> Tensor:
        count = math.prod(shape)
        if kind not in self._pools or len(self._pools[kind]) < count + POOL_MARGIN:
            self._pools[kind] = self._draw(kind, count + POOL_MARGIN)
        start = int(self.rng.integers(len(self._pools[kind]) - count))
        return self._pools[kind][start : start + count].view(*shape)

    def _draw(self, kind: str, count: int) -> Tensor:
        values: np.ndarray
        if kind == "normal":
            values = self.rng.standard_normal(count, dtype=np.float32)
        else:
            values = (self.rng.random(count) >= self.dropout) / np.float32(1 - self.dropout)
        return torch.from_numpy(values).to(self.device, non_blocking=True)
