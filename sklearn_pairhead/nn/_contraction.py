"""Contract a weight of shape (out, d_1, ..., d_S) with one input for each of its last S axes."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

# Reordering a weight and its gradient costs about as much as multiplying it by this many tokens.
TOKENS_PER_COPY = 128


def contract_rows(weight: Tensor, inputs: Sequence[Tensor]) -> Tensor:
    """Score aligned rows: inputs (n, d_s) give (n, out)."""
    *others, last = inputs
    scores = F.linear(last, weight.flatten(0, -2)).unflatten(-1, weight.shape[:-1])
    for rows in reversed(others):
        scores = (scores * rows.view(len(rows), *[1] * (scores.ndim - 2), rows.shape[1])).sum(-1)
    return scores


def contract_grid(weight: Tensor, inputs: Sequence[Tensor]) -> Tensor:
    """Score every combination: inputs (batch, seq_s, d_s) give (batch, out, seq_1, ..., seq_S)."""
    order = _cheapest_order(inputs)
    weight = weight.permute(0, *(1 + axis for axis in reversed(order)))
    # Each step removes the last axis and puts a sequence axis in front, so that every reshape
    # is a view: (batch, seq_b, seq_a, out, ...) after inputs a and b.
    scores = F.linear(inputs[order[0]], weight.flatten(0, -2)).unflatten(-1, weight.shape[:-1])
    for axis in order[1:]:
        step = torch.bmm(scores.flatten(1, -2), inputs[axis].mT).mT
        scores = step.unflatten(-1, scores.shape[1:-1])
    return scores.permute(0, -1, *(len(order) - order.index(axis) for axis in range(len(order))))


def _cheapest_order(inputs: Sequence[Tensor]) -> list[int]:
    """Take short sequences first, unless reordering the weight costs more than that saves."""
    as_stored = list(reversed(range(len(inputs))))
    by_length = sorted(as_stored, key=lambda axis: inputs[axis].shape[1])
    tokens_saved = len(inputs[0]) * (inputs[-1].shape[1] - inputs[by_length[0]].shape[1])
    return by_length if tokens_saved > TOKENS_PER_COPY else as_stored
