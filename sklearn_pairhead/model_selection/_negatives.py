"""Draw pairs that are not known."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from .._checks import check_choice, check_flag, check_integer, check_spelling
from .._inputs.identity import numbered
from .._inputs.ids import read_pairs
from ._items import side_by_side


def sample_negatives(
    pairs: Any,
    n_samples: int,
    *,
    strategy: str = "uniform",
    exclude: Any = None,
    ordered: bool = False,
    two_tables: bool = False,
    candidates: Any = None,
    random_state: Any = None,
) -> np.ndarray:
    """Draw distinct pairs of ids that are neither known nor excluded.

    Parameters
    ----------
    pairs : array-like or data frame of shape (n, 2)
        The known pairs. Ids are numbers or strings.
    n_samples : int
        Number of pairs to draw.
    strategy : {"uniform", "degree"}, default="uniform"
        Draw each end uniformly, or in proportion to its number of known pairs. With uniform
        negatives a model scores well by recognising popular items alone.
    exclude : array-like or data frame of shape (m, 2), optional
        More pairs to avoid, such as the known pairs of other folds.
    ordered : bool, default=False
        Treat (a, b) and (b, a) as different pairs, so that the reversal of a known pair may be
        drawn.
    two_tables : bool, default=False
        The columns name different kinds of item. Each end is drawn from its own column's ids,
        and (3, 3) is an ordinary pair.
    candidates : array-like, or two of them if `two_tables`, optional
        The ids to draw on. By default, those in `pairs`.
    random_state : int or RandomState, optional
        Seed of the draw.

    Returns
    -------
    ndarray of shape (n_samples, 2)
        Pairs in random order, with no item paired with itself.

    Examples
    --------
    >>> negatives = sample_negatives([(0, 1), (1, 2), (2, 3)], 3, random_state=0)
    >>> sorted(sorted(pair) for pair in negatives.tolist())
    [[0, 2], [0, 3], [1, 3]]
    """
    check_integer("n_samples", n_samples, 0)
    check_choice("strategy", strategy, ("uniform", "degree"))
    check_flag("ordered", ordered)
    check_flag("two_tables", two_tables)
    rng = np.random.default_rng(check_random_state(random_state).randint(2**31))
    known, excluded = read_pairs(pairs, "pairs"), read_pairs(exclude, "exclude")
    if two_tables:
        if candidates is not None and (len(candidates) != 2 or np.ndim(candidates[0]) != 1):
            raise ValueError("With two_tables=True, candidates must be two lists of ids.")
        left, right = (
            End.read([known[s]], [excluded[s]], None if candidates is None else candidates[s])
            for s in range(2)
        )
    else:
        left = right = End.read(known, excluded, candidates)
    space = Space(left, right, strategy == "degree", unordered=not (ordered or two_tables))
    if n_samples > space.n_free:
        raise ValueError(
            f"Asked for {n_samples} negatives, but at most {space.n_free} exist among these "
            "items. Ask for fewer, or give more `candidates` with strategy='uniform'."
        )
    first, second = np.divmod(space.draw(n_samples, rng), len(right.ids))
    if space.unordered:
        # Otherwise the order of the two ids would give the negatives away.
        flip = rng.random(n_samples) < 0.5
        first, second = np.where(flip, second, first), np.where(flip, first, second)
    return side_by_side([left.ids[first], right.ids[second]])


@dataclass
class End:
    """The items that one end of a pair can be; `avoid` holds their numbers, column by column."""

    ids: np.ndarray
    allowed: np.ndarray
    degree: np.ndarray
    avoid: np.ndarray

    @classmethod
    def read(cls, known: list[np.ndarray], excluded: list[np.ndarray], candidates: Any) -> "End":
        offered = np.asarray([] if candidates is None else candidates)
        if offered.ndim != 1:
            raise ValueError(f"candidates must be a list of ids; got shape {offered.shape}.")
        parts = [part for part in (*known, *excluded, offered) if len(part)]
        if not parts:
            raise ValueError("There are no items to draw on: give some pairs or `candidates`.")
        if len({part.dtype.kind in "OUS" for part in parts}) > 1:
            raise ValueError(
                "Some ids are strings and others numbers, so they would never match. Give them "
                "one type, or two_tables=True if the columns name different kinds of item."
            )
        values = np.concatenate(parts)
        numbers = numbered(values)
        ids = np.empty(numbers.max() + 1, dtype=values.dtype)
        ids[numbers] = values
        if ids.dtype.kind in "OU":
            check_spelling("The ids", ids.tolist())
        sizes = np.cumsum([sum(map(len, known)), sum(map(len, excluded))])
        in_known, in_excluded, in_offered = np.split(numbers, sizes)
        degree = np.bincount(in_known, minlength=len(ids))
        counts = degree if candidates is None else np.bincount(in_offered, minlength=len(ids))
        avoid = np.hstack([part.reshape(len(known), -1) for part in (in_known, in_excluded)])
        return cls(ids, counts > 0, degree, avoid)


class Space:
    """All pairs that may be drawn, each known by the key ``left * n_right + right``."""

    def __init__(self, left: End, right: End, by_degree: bool, unordered: bool):
        self.unordered, self.one_table = unordered, left is right
        self.weights = [end.allowed * (end.degree if by_degree else 1) for end in (left, right)]
        first, second = left.avoid[0], right.avoid[-1]
        drawable = (self.weights[0] > 0)[first] & (self.weights[1] > 0)[second]
        self.taken = _distinct(self._keys(first[drawable], second[drawable]))
        n_left, n_right = (int(np.count_nonzero(weights)) for weights in self.weights)
        self.size = n_left * (n_right - self.one_table) // (1 + unordered)
        self.n_free = self.size - len(self.taken)

    def draw(self, n: int, rng: np.random.Generator) -> np.ndarray:
        """Return n free keys, drawn without replacement."""
        drawn = np.empty(0, dtype=np.int64)
        taken, success = self.taken, 0.9
        urns = [np.repeat(np.arange(len(weights)), weights) for weights in self.weights]
        while (wanted := n - len(drawn)) > 0:
            # Once rejection would cost as much as listing every pair, list them.
            if self.size <= 4 * max(wanted / success, len(taken)):
                return rng.permutation(np.append(drawn, self._from_list(wanted, taken, rng)))
            tries = min(int(wanted / success) + 16, max(2 * n, 2**22))
            keys = _distinct(self._keys(*(rng.choice(urn, tries) for urn in urns)))
            keys = rng.permutation(keys[~_among(keys, taken)])
            success = (len(keys) + 1) / tries * 0.9
            drawn = np.append(drawn, keys[:wanted])
            if len(drawn) < n:
                taken = np.sort(np.append(taken, keys))
        return drawn

    def _from_list(self, n: int, taken: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        first, second = np.meshgrid(*map(np.flatnonzero, self.weights), indexing="ij")
        keys = _distinct(self._keys(first.ravel(), second.ravel()))
        keys = keys[~_among(keys, taken)]
        first, second = np.divmod(keys, len(self.weights[1]))
        # The first arrivals of exponential clocks are a weighted sample without replacement.
        arrival = rng.exponential(size=len(keys)) / self.weights[0][first] / self.weights[1][second]
        return keys[np.argpartition(arrival, n - 1)[:n]]

    def _keys(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        if self.unordered:
            first, second = np.minimum(first, second), np.maximum(first, second)
        keys = first * len(self.weights[1]) + second
        return keys[first != second] if self.one_table else keys


def _distinct(keys: np.ndarray) -> np.ndarray:
    """Sort and drop repeats; on millions of keys np.unique's hashing is many times slower."""
    keys = np.sort(keys)
    return keys[np.diff(keys, prepend=-1) > 0]


def _among(keys: np.ndarray, sorted_keys: np.ndarray) -> np.ndarray:
    return np.append(sorted_keys, -1)[np.searchsorted(sorted_keys, keys)] == keys
