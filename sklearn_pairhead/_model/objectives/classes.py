"""One label a row."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from ..._inputs.targets import class_numbers
from ..blueprint import Blueprint
from .base import Objective


class Classes(Objective):
    """Cross-entropy; two classes share one logit."""

    name = "log_loss"

    def __init__(self, blueprint: Blueprint):
        super().__init__(blueprint)
        if self.n_outputs == 2:
            self.n_outputs = 1
        self.relative = self.n_outputs > 1

    def read(self, y: np.ndarray, classes: np.ndarray | None) -> np.ndarray:
        assert classes is not None
        return class_numbers(y, classes)

    def targets(self, y: Tensor, codes: Sequence[Tensor]) -> Tensor:
        return y

    def forward(self, outputs: Tensor, targets: Tensor) -> Tensor:
        if self.n_outputs > 1:
            return F.cross_entropy(outputs, targets, reduction="none")
        targets = targets.to(outputs.dtype)
        return F.binary_cross_entropy_with_logits(outputs.squeeze(1), targets, reduction="none")

    def predict(self, outputs: Tensor) -> Tensor:
        return outputs.argmax(dim=1) if self.n_outputs > 1 else (outputs[:, 0] > 0).long()

    def probabilities(self, outputs: Tensor) -> Tensor:
        if self.n_outputs > 1:
            return outputs.softmax(dim=1)
        return torch.cat([-outputs, outputs], dim=1).sigmoid_()
