"""A vector of counts a row."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from .base import Objective


class Counts(Objective):
    """Multinomial negative log-likelihood per count, above that of a perfect fit."""

    name = "multinomial"
    relative = True

    def read(self, y: np.ndarray, classes: np.ndarray | None) -> np.ndarray:
        y = super().read(y, classes)
        if y.shape[1] < 2:
            raise ValueError("loss='multinomial' needs counts in two or more columns; y has one.")
        for row, column in np.argwhere(y < 0)[:1]:
            raise ValueError(f"Counts cannot be negative; row {row} of y has {y[row, column]}.")
        return y.astype(np.float32, copy=False)

    def row_weights(self, y: np.ndarray) -> np.ndarray:
        return y.sum(axis=1, dtype=np.float64)

    def targets(self, y: Tensor, codes: Sequence[Tensor]) -> Tensor:
        return y / y.sum(dim=1, keepdim=True).clamp_min(1e-30)

    def forward(self, outputs: Tensor, targets: Tensor) -> Tensor:
        return (torch.xlogy(targets, targets) - targets * outputs.log_softmax(dim=1)).sum(dim=1)

    def probabilities(self, outputs: Tensor) -> Tensor:
        return outputs.softmax(dim=1)
