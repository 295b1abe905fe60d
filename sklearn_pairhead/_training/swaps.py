"""Notice a target that depends on the order of the two items."""

import numpy as np

from .._inputs.identity import combination_numbers, fingerprints, numbered
from .batches import Examples

LEAST_DISAGREEING = 5
# Shares of the pairs seen in both orders, and of all rows, from which disagreement is no accident.
SHARE_OF_SWAPPED, SHARE_OF_ROWS = 0.25, 0.05


def count_disagreements(
    examples: Examples, pairs: np.ndarray, items: np.ndarray
) -> tuple[int, int] | None:
    """Return how many pairs disagree with their reversal, and of how many, if that is a lot."""
    index, y = examples.in_use, examples.y
    if not y.size or pairs.max() + 1 == len(pairs):
        return None
    if examples.rows.extra_dim:
        pairs = combination_numbers([pairs, numbered(fingerprints(examples.rows.extra))])
    example = np.full((2, pairs.max() + 1), -1)
    example[(items[:, 0] > items[:, 1])[index].astype(np.int8), pairs[index]] = index
    forward, backward = example[:, (example >= 0).all(axis=0)]
    if y.dtype.kind == "f":
        differ = (abs(y[forward] - y[backward]) > y.std(axis=0)).mean(axis=1) >= 0.5
    else:
        differ = (y[forward] != y[backward]).any(axis=tuple(range(1, y.ndim)))
    least = max(LEAST_DISAGREEING, SHARE_OF_SWAPPED * len(differ), SHARE_OF_ROWS * len(index))
    return (int(differ.sum()), len(differ)) if differ.sum() >= least else None
