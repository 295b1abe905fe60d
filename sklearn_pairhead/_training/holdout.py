"""Choose the rows on which early stopping is judged."""

from typing import Any

import numpy as np
from sklearn.model_selection import check_cv

from .._inputs.identity import by_appearance
from ..model_selection._split import Splitter
from .batches import Examples

# With fewer distinct pairs than this, none can be spared.
LEAST_PAIRS = 10

Split = tuple[np.ndarray, np.ndarray | None]


def split_at_random(
    examples: Examples, pairs: np.ndarray, fraction: float, rng: np.random.Generator
) -> Split:
    """Hold out a share of the distinct pairs, but never all of a class."""
    index = examples.in_use
    pairs = by_appearance(pairs[index])
    n_pairs = int(pairs.max()) + 1
    if n_pairs < LEAST_PAIRS:
        return index, None
    held = np.zeros(n_pairs, dtype=bool)
    held[rng.choice(n_pairs, min(int(np.ceil(fraction * n_pairs)), n_pairs - 1), False)] = True
    if examples.y.ndim == 1:
        labels = examples.y[index]
        in_training = np.bincount(labels[~held[pairs]], minlength=labels.max() + 1)
        held[pairs[in_training[labels] == 0]] = False
    return index[~held[pairs]], index[held[pairs]] if held.any() else None


def split_by_cv(examples: Examples, pairs: np.ndarray, items: np.ndarray, cv: Any, X: Any) -> Split:
    """Take the splitter's first fold, and move reversals of its test pairs to their side."""
    y = examples.y if examples.y.size else None
    if isinstance(cv, Splitter):
        folds = cv.split(None, y, groups=items)
    else:
        folds = check_cv(cv).split(X, y)
    train, valid = next(iter(folds))
    in_train, in_valid = np.zeros((2, len(pairs)), dtype=bool)
    in_train[train] = in_valid[valid] = True
    in_valid |= in_train & np.isin(pairs, pairs[in_valid])
    index = examples.in_use
    train, valid = index[(in_train & ~in_valid)[index]], index[in_valid[index]]
    if not (len(train) and len(valid)):
        raise ValueError(
            f"validation_cv={cv!r} leaves {len(train)} training and {len(valid)} validation rows "
            "once repeats and reversals of a pair are on one side. Use PairKFold or ItemKFold."
        )
    return train, valid
