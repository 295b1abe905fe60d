"""No y: rebuild the items from their pair's code."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from ..blueprint import Blueprint
from ..scaler import Scaler
from .base import Objective

DECODER_WIDTH = 128


class Reconstruction(Objective):
    """Mean squared error through a nonlinear decoder; a linear one could not beat PCA.

    The scalers are its own, so that the loss does not depend on `standardize`.
    """

    name = "reconstruction"
    noisy = False

    def __init__(self, blueprint: Blueprint):
        super().__init__(blueprint)
        self.n_outputs = sum(blueprint.widths)
        widths = [self.n_outputs] if blueprint.symmetric else blueprint.widths
        self.scalers = nn.ModuleList(Scaler(width) for width in widths)

    def make_readout(self) -> nn.Module:
        width = max(DECODER_WIDTH, 2 * self.blueprint.n_components)
        return nn.Sequential(
            nn.Linear(self.blueprint.n_components, width),
            nn.GELU(),
            nn.Linear(width, self.n_outputs),
        )

    def read(self, y: np.ndarray, classes: np.ndarray | None) -> np.ndarray:
        return np.empty((len(y), 0), dtype=np.float32)

    def calibrate(self, y: Tensor, codes: Sequence[Tensor], weights: Tensor) -> None:
        for scaler, part in zip(self.scalers, self._parts(codes)):
            assert isinstance(scaler, Scaler)
            scaler.fit_jointly(part, weights, mend_units=False)

    def targets(self, y: Tensor, codes: Sequence[Tensor]) -> Tensor:
        parts = [scaler(part) for scaler, part in zip(self.scalers, self._parts(codes))]
        return torch.cat(parts, dim=1).float()

    def forward(self, outputs: Tensor, targets: Tensor) -> Tensor:
        return (outputs - targets).square().mean(dim=1)

    def _parts(self, codes: Sequence[Tensor]) -> Sequence[Tensor]:
        if not self.blueprint.symmetric:
            return codes
        u, v = codes
        return [torch.cat([u + v, (u - v).abs()], dim=1) / 2]
