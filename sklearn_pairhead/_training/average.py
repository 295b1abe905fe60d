"""A moving average of the weights, which predicts better than the last step's."""

from collections.abc import Iterable

import torch
from torch import Tensor

LEAST_RATE = 0.02


class Average:
    """Keeps a second set of weights. `swap` exchanges it with the set in the module."""

    def __init__(self, weights: Iterable[Tensor], n_steps: int = 0):
        self.weights = [weight.detach() for weight in weights]
        self.other = [weight.clone() for weight in self.weights]
        self.n_steps = n_steps

    def update(self) -> None:
        """Move the average toward the module's weights, faster while there are few steps."""
        self.n_steps += 1
        torch._foreach_lerp_(self.other, self.weights, max(LEAST_RATE, 4 / (self.n_steps + 3)))

    def swap(self) -> None:
        for weight, other in zip(self.weights, self.other):
            kept = weight.clone()
            weight.copy_(other)
            other.copy_(kept)
