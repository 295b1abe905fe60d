"""Prepare a new chain from the data: its scalers, and a sensible first readout."""

import numpy as np
import torch
from scipy.optimize import minimize
from torch import Tensor, nn

from .._inputs.arrays import as_tensor
from .._model.chain import Chain
from .batches import Examples

# Statistics come from at most this many values of X, or y, and never fewer rows than below.
SAMPLE_VALUES, LEAST_SAMPLE = 2**20, 2048
# Keeps the first readout finite when the cosine separates the classes or a class is absent.
RIDGE = 1e-4


def start(chain: Chain, examples: Examples) -> None:
    rows, objective = examples.rows, chain.objective
    index = examples.in_use
    width = sum(rows.widths) + rows.extra_dim + objective.n_outputs
    size = max(SAMPLE_VALUES // width, LEAST_SAMPLE)
    if len(index) > size:
        # A fixed sample, so that the scale of `score` depends on the data alone.
        index = np.sort(np.random.default_rng(0).choice(index, size, replace=False))
    codes, extra, y = rows.codes(index), rows.extras(index), as_tensor(examples.y[index])
    weights = as_tensor(
        np.ones(len(index)) if examples.weights is None else examples.weights[index]
    )
    chain.calibrate(codes, extra, weights)
    objective.calibrate(y, codes, weights)
    if isinstance(chain.readout, nn.Linear):
        cosine = weights.new_zeros(len(index), 1)
        if chain.has_cosine:
            direct = chain.direct([chain.describe(*slot) for slot in enumerate(codes)], extra)
            cosine = direct[:, chain.n_derived - 1, None].double()
        _fit_readout(chain, cosine, objective.targets(y, codes), weights / weights.sum())


def _fit_readout(chain: Chain, cosine: Tensor, targets: Tensor, shares: Tensor) -> None:
    """Set the readout to the best linear fit on z[0], the cosine; without one, to a constant."""
    readout = chain.linear_readout

    def loss_and_gradient(values: np.ndarray) -> tuple[float, np.ndarray]:
        line = torch.tensor(values, requires_grad=True)
        slope, bias = line.view(2, -1)
        loss = (
            chain.objective(cosine * slope + bias, targets) @ shares + RIDGE * line.square().mean()
        )
        return loss.item(), torch.autograd.grad(loss, line)[0].numpy()

    zeros = np.zeros(2 * readout.out_features)
    best = minimize(loss_and_gradient, zeros, jac=True, method="L-BFGS-B", options={"maxiter": 30})
    with torch.no_grad():
        readout.weight.zero_()
        readout.weight[:, 0], readout.bias[:] = torch.from_numpy(best.x).view(2, -1)
