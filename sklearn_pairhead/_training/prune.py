"""Take out of z the directions that would mislead the next step of a pipeline.

That step trains on rows that the head has seen. Some directions of z explain what the readout
leaves of y on those rows, and on no others. Once they are projected out, the best linear model of
the training rows is the readout, rescaled. The model's own loss does not change.
"""

import numpy as np
import torch
from scipy.linalg import orth
from torch import Tensor, nn
from torch.nn import functional as F

from .._inputs.arrays import as_tensor, spans
from .._model.chain import Chain
from .._model.evaluate import encode_items
from .._model.objectives.base import Objective
from .batches import Examples
from .holdout import Split
from .linear import fit_linear

# More rows than this leave a linear model little to overfit.
MOST_ROWS = 2**16
# Each output costs z one direction, and z must keep most of them.
COMPONENTS_PER_OUTPUT = 8


def prune(chain: Chain, examples: Examples, split: Split) -> None:
    (train, held), readout = split, chain.readout
    if held is None or not isinstance(readout, nn.Linear) or not chain.code_weights():
        return
    index = np.concatenate([train, held])
    narrow = readout.in_features < COMPONENTS_PER_OUTPUT * readout.out_features
    if narrow or len(index) > MOST_ROWS:
        return
    weights = np.ones(len(index)) if examples.weights is None else examples.weights[index]
    shares, z = as_tensor(weights / weights.sum()), _codes(chain, examples, index)
    targets = chain.objective.targets(as_tensor(examples.y[index]), [])
    read = readout.weight.detach().double()
    read = read - read.mean(dim=0) if chain.objective.relative else read
    errors = _errors(chain.objective, z @ read.T, targets, shares).numpy()
    centred = (z - shares @ z).numpy()

    def covariance(values: np.ndarray, rows: slice) -> np.ndarray:
        return (centred[rows].T * weights[rows]) @ values[rows] / weights[rows].sum()

    seen, unseen = slice(len(train)), slice(len(train), None)
    step = np.linalg.lstsq(covariance(centred, seen), covariance(errors, seen), rcond=1e-8)[0]
    promised, delivered = (np.vdot(step, covariance(errors, rows)) for rows in (seen, unseen))
    # A step lowers a quadratic loss if it delivers more than half of what it promised.
    if delivered >= promised / 2:
        return
    suspect, used = covariance(errors, slice(None)), orth(read.T.numpy(), rcond=1e-6)
    basis = orth(suspect - used @ (used.T @ suspect), rcond=1e-6)
    projection = torch.from_numpy(np.eye(len(basis)) - basis @ basis.T).float()
    with torch.no_grad():
        for weight in chain.code_weights():
            weight.copy_(torch.tensordot(projection, weight, dims=1))


@torch.no_grad()
def _codes(chain: Chain, examples: Examples, index: np.ndarray) -> Tensor:
    blocks = []
    for span in spans(len(index), chain.working_width):
        raw = [code.float() for code in examples.rows.codes(index[span])]
        hidden, items = zip(*(encode_items(chain, *slot) for slot in enumerate(raw)))
        blocks.append(chain.code(hidden, chain.direct(items, examples.rows.extras(index[span]))))
    return torch.cat(blocks).double()


def _errors(objective: Objective, outputs: Tensor, targets: Tensor, shares: Tensor) -> Tensor:
    """Return the gradient of each row's loss in its outputs, after their best rescaling."""
    rescaled = F.linear(outputs, *fit_linear(objective, outputs, targets, shares))
    loss = objective(rescaled.requires_grad_(), targets).sum()
    return torch.autograd.grad(loss, rescaled)[0]
