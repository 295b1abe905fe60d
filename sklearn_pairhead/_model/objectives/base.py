"""The interface of an objective."""

import math
from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from torch import Tensor, nn

from ..._inputs.arrays import as_numbers
from ..blueprint import Blueprint


class Objective(nn.Module):
    """A readout and a loss. Calling it gives each row's loss."""

    name: ClassVar[str]
    # Whether training benefits from noise and dropout.
    noisy: ClassVar[bool] = True
    # Whether only the differences between a row's outputs matter, as under a softmax.
    relative: bool = False

    def __init__(self, blueprint: Blueprint):
        super().__init__()
        self.blueprint = blueprint
        self.n_outputs = math.prod(blueprint.target_shape)

    def make_readout(self) -> nn.Module:
        return nn.Linear(self.blueprint.n_components, self.n_outputs)

    def read(self, y: np.ndarray, classes: np.ndarray | None) -> np.ndarray:
        """Check y, and return it as numbers."""
        y = as_numbers(y, f"y, for loss={self.name!r},").reshape(len(y), -1)
        if y.shape[1] != self.n_outputs:
            raise ValueError(f"y has {y.shape[1]} columns, but the model has {self.n_outputs}.")
        return y

    def row_weights(self, y: np.ndarray) -> np.ndarray | None:
        """Return weights that the objective itself gives to rows, if any."""
        return None

    def calibrate(self, y: Tensor, codes: Sequence[Tensor], weights: Tensor) -> None:
        """Learn the targets' scale from a sample."""

    def targets(self, y: Tensor, codes: Sequence[Tensor]) -> Tensor:
        """Return what the outputs are compared with, from rows of y and their raw codes."""
        return y.float()

    def forward(self, outputs: Tensor, targets: Tensor) -> Tensor:
        raise NotImplementedError

    def predict(self, outputs: Tensor) -> Tensor:
        """Return predictions in the form of `targets`."""
        return outputs

    def unscale(self, outputs: Tensor, columns: int | slice) -> Tensor:
        """Return those columns of the outputs in the units of y."""
        return outputs

    def probabilities(self, outputs: Tensor) -> Tensor:
        raise NotImplementedError(f"loss={self.name!r} gives no probabilities.")
