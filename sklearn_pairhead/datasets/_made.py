"""Pairs drawn from items that have classes."""

from typing import Any

import numpy as np
from sklearn.datasets import load_digits
from sklearn.utils import Bunch, check_random_state

from .._checks import check_integer
from .._inputs.targets import read_target


def make_pairs(
    labels: Any, n_pairs: int, *, random_state: Any = None
) -> tuple[np.ndarray, np.ndarray]:
    """Draw pairs of different items, half of them from within a class.

    Pairs are drawn with replacement, so split them with
    :class:`~sklearn_pairhead.model_selection.PairKFold` or ``ItemKFold``.

    Parameters
    ----------
    labels : array-like of shape (n_items,)
        Each item's class.
    n_pairs : int
        Number of pairs.
    random_state : int or RandomState, optional
        Seed of the draw.

    Returns
    -------
    pairs : ndarray of shape (n_pairs, 2)
        Positions in `labels`. Use them as ids, or stack a table with ``items[pairs]``.
    y : ndarray of shape (n_pairs,)
        1 where the two classes are the same, else 0.

    Examples
    --------
    >>> pairs, y = make_pairs(["a", "a", "b", "b"], 6, random_state=0)
    >>> pairs.shape, int(y.sum())
    ((6, 2), 3)
    """
    check_integer("n_pairs", n_pairs)
    if np.ndim(labels) != 1:
        raise ValueError(f"labels must hold one class an item; got shape {np.shape(labels)}.")
    _, classes, sizes = np.unique(
        read_target(labels, len(labels)), return_inverse=True, return_counts=True
    )
    if len(sizes) < 2 or sizes.max() < 2:
        raise ValueError(
            "labels must have two classes or more, one of them with two items or more; "
            f"got {len(sizes)} class(es), the largest with {sizes.max()}."
        )
    rng = check_random_state(random_state)
    y = rng.permutation(np.arange(n_pairs) % 2)
    # Work with positions in the items sorted by class, where each class is one run.
    order = np.argsort(classes, kind="stable")
    size, start = sizes[classes[order]], (np.cumsum(sizes) - sizes)[classes[order]]
    first = np.where(
        y, rng.choice(np.flatnonzero(size > 1), n_pairs), rng.choice(len(size), n_pairs)
    )
    size, start = size[first], start[first]
    inside = start + (first - start + rng.randint(1, np.maximum(size, 2))) % size
    outside = (start + rng.randint(size, len(order))) % len(order)
    return order[np.column_stack([first, np.where(y, inside, outside)])], y


def load_digit_pairs(n_train: int = 10000, n_test: int = 4000, *, random_state: Any = 0) -> Bunch:
    """Pair scikit-learn's bundled 8 x 8 digits: do two images show the same digit?

    A third of the images occur only in the test pairs. Nothing is downloaded. The images are
    from the UCI collection (E. Alpaydin and C. Kaynak).

    Parameters
    ----------
    n_train, n_test : int
        Numbers of pairs.
    random_state : int or RandomState, default=0
        Seed of the split and the draw.

    Returns
    -------
    Bunch
        ``X_train`` and ``X_test`` of shape (n, 2, 64), with ``y_train`` and ``y_test``. The same
        pairs as ids are ``pairs_train`` and ``pairs_test``, into ``codes``, whose digits are
        ``labels``.
    """
    images, labels = load_digits(return_X_y=True)
    rng = check_random_state(random_state)
    data = Bunch(codes=images.astype(np.float32), labels=labels)
    test, train = np.split(rng.permutation(len(labels)), [len(labels) // 3])
    for name, chosen, n_pairs in [("train", train, n_train), ("test", test, n_test)]:
        pairs, data[f"y_{name}"] = make_pairs(labels[chosen], n_pairs, random_state=rng)
        data[f"pairs_{name}"], data[f"X_{name}"] = chosen[pairs], data.codes[chosen[pairs]]
    return data
