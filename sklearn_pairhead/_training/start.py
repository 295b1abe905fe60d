"""Prepare a new chain from the data: its scalers, and a sensible first readout."""

import numpy as np
import torch
from torch import nn

from .._inputs.arrays import as_tensor
from .._model.chain import Chain
from .batches import Examples
from .linear import fit_linear

# Statistics come from at most this many values of X, or y, and never fewer rows than below.
SAMPLE_VALUES, LEAST_SAMPLE = 2**20, 2048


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
        targets, readout = objective.targets(y, codes), chain.readout
        slope, bias = fit_linear(objective, cosine, targets, weights / weights.sum())
        # z[0] starts equal to the cosine. Without one, the readout starts as a constant.
        with torch.no_grad():
            readout.weight.zero_()
            readout.weight[:, :1], readout.bias[:] = slope, bias
