"""One or more numbers a row."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor

from ..blueprint import Blueprint
from ..scaler import Scaler
from .base import Objective


class Regression(Objective):
    """Mean squared error of the standardised target."""

    name = "squared_error"

    def __init__(self, blueprint: Blueprint):
        super().__init__(blueprint)
        self.scaler = Scaler(self.n_outputs)

    def read(self, y: np.ndarray, classes: np.ndarray | None) -> np.ndarray:
        return super().read(y, classes).astype(np.float64, copy=False)

    def calibrate(self, y: Tensor, codes: Sequence[Tensor], weights: Tensor) -> None:
        self.scaler.fit_columns(y, weights)

    def targets(self, y: Tensor, codes: Sequence[Tensor]) -> Tensor:
        return self.scaler(y).float()

    def forward(self, outputs: Tensor, targets: Tensor) -> Tensor:
        return (outputs - targets).square().mean(dim=1)

    def unscale(self, outputs: Tensor, columns: int | slice) -> Tensor:
        return outputs.double() / self.scaler.gain[columns] + self.scaler.mean[columns]
