"""The best linear readout of a few fixed features."""

import numpy as np
import torch
from scipy.optimize import minimize
from torch import Tensor
from torch.nn import functional as F

from .._model.objectives.base import Objective

# Keeps the weights finite when the features separate the classes or a class is absent.
RIDGE = 1e-4


def fit_linear(
    objective: Objective, features: Tensor, targets: Tensor, shares: Tensor
) -> tuple[Tensor, Tensor]:
    """Return the weight and bias that minimise the loss. The rows' `shares` sum to one."""
    features = F.pad(features.double(), (0, 1), value=1.0)
    shape = (features.shape[1], objective.n_outputs)

    def loss_and_gradient(values: np.ndarray) -> tuple[float, np.ndarray]:
        line = torch.from_numpy(values).requires_grad_()
        loss = objective(features @ line.view(shape), targets) @ shares
        loss = loss + RIDGE * line.square().mean()
        return loss.item(), torch.autograd.grad(loss, line)[0].numpy()

    zeros = np.zeros(shape).ravel()
    best = minimize(loss_and_gradient, zeros, jac=True, method="L-BFGS-B", options={"maxiter": 30})
    line = torch.from_numpy(best.x).view(shape)
    return line[:-1].T, line[-1]
