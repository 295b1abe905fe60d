"""Several yes-or-no labels a row."""

import numpy as np
from torch import Tensor
from torch.nn import functional as F

from .base import Objective


class Multilabel(Objective):
    """The mean of one binary cross-entropy a column."""

    name = "multilabel"

    def read(self, y: np.ndarray, classes: np.ndarray | None) -> np.ndarray:
        y = super().read(y, classes)
        for row, column in np.argwhere((y != 0) & (y != 1))[:1]:
            raise ValueError(
                f"A multilabel y must hold only 0 and 1; row {row} has {y[row, column]}."
            )
        return y.astype(np.uint8)

    def forward(self, outputs: Tensor, targets: Tensor) -> Tensor:
        targets = targets.to(outputs.dtype)
        return F.binary_cross_entropy_with_logits(outputs, targets, reduction="none").mean(dim=1)

    def predict(self, outputs: Tensor) -> Tensor:
        return (outputs > 0).long()

    def probabilities(self, outputs: Tensor) -> Tensor:
        return outputs.sigmoid()
