"""Cross-validation by pair and by item."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np
from sklearn.model_selection import BaseCrossValidator
from sklearn.utils import check_random_state

from .._checks import check_choice, check_flag, check_integer
from .._inputs.identity import by_appearance, pair_numbers
from .._public import public
from ._items import read_items

Split = tuple[np.ndarray, np.ndarray]


class Splitter(BaseCrossValidator):
    """What the two splitters share; a subclass supplies `_split`."""

    __metadata_request__split: ClassVar = {"groups": True}

    def __init__(
        self,
        n_splits: int = 5,
        *,
        shuffle: bool = False,
        random_state: Any = None,
        code_dim: int | tuple[int, ...] | None = None,
        slots: int | tuple[str, ...] | None = None,
    ):
        check_integer("n_splits", n_splits, 2)
        check_flag("shuffle", shuffle)
        if random_state is not None and not shuffle:
            raise ValueError(f"random_state={random_state!r} has no effect without shuffle=True.")
        self.n_splits = n_splits
        self.shuffle = shuffle
        self.random_state = random_state
        self.code_dim = code_dim
        self.slots = slots

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Return the number of folds."""
        return self.n_splits

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[Split]:
        """Yield the training and test rows of each fold.

        X holds ids, stacked codes or flat codes; equal codes are one item. `groups`, if given,
        holds the ids, of shape (n, 2) or (n, 3), and is read in place of X. y is ignored.
        """
        yield from self._split(*read_items(X, groups, self.code_dim, self.slots))

    def fold_sizes(self, X: Any, y: Any = None, groups: Any = None) -> list[dict[str, int]]:
        """Count each fold's ``"train"``, ``"test"`` and ``"left_out"`` rows."""
        items, kinds = read_items(X, groups, self.code_dim, self.slots)
        return [
            {
                "train": len(train),
                "test": len(test),
                "left_out": len(items) - len(train) - len(test),
            }
            for train, test in self._split(items, kinds)
        ]

    def _split(self, items: np.ndarray, kinds: np.ndarray) -> Iterator[Split]:
        raise NotImplementedError

    def _order(self, count: int, what: str) -> np.ndarray:
        """Return the order in which `count` things are dealt to the folds."""
        if count < self.n_splits:
            raise ValueError(
                f"n_splits={self.n_splits} would leave a fold empty: there are only {count} "
                f"distinct {what}, so at most {count} folds are possible."
            )
        if self.shuffle:
            return check_random_state(self.random_state).permutation(count)
        return np.arange(count)


@public("sklearn_pairhead.model_selection")
class PairKFold(Splitter):
    """K folds in which the repeats and reversals of a pair stay on one side.

    Test pairs are new, but their items usually are not; see :class:`ItemKFold`. Distinct pairs
    are dealt to the folds in turn, so rows sorted by label need no shuffling. Triples stay
    together when they hold the same three items.

    Parameters
    ----------
    n_splits : int, default=5
        Number of folds.
    shuffle : bool, default=False
        Deal in random order instead of order of appearance.
    random_state : int or RandomState, optional
        Seed of the shuffle.
    code_dim : int or tuple of int, optional
        Read a 2-D X as flat codes of this width, not as ids.
    slots : int or tuple of str, optional
        The number of items in a row, or the kind of each, such as ``("drug", "target")``: equal
        ids of different kinds are different items. By default all are of one kind, and three
        columns of ids are triples, so give ``slots=2`` if the third is a whole-number feature.

    Examples
    --------
    >>> pairs = [("a", "b"), ("a", "c"), ("b", "a"), ("c", "d")]
    >>> [test.tolist() for _, test in PairKFold(3).split(pairs)]
    [[0, 2], [1], [3]]
    """

    def _split(self, items: np.ndarray, kinds: np.ndarray) -> Iterator[Split]:
        pairs = by_appearance(pair_numbers(items))
        folds = (self._order(pairs.max() + 1, "pairs") % self.n_splits)[pairs]
        for fold in range(self.n_splits):
            yield np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)


@public("sklearn_pairhead.model_selection")
class ItemKFold(Splitter):
    """K folds whose test pairs hold items that are absent from training.

    The items are dealt to the folds. A fold trains on the rows that have none of its items.
    Rows that suit neither side are left out; :meth:`fold_sizes` counts them.

    Parameters
    ----------
    n_splits : int, default=5
        Number of folds.
    unseen : {"both", "one"}, default="both"
        Test on the rows whose items are all absent from training, or on those with exactly one
        such item. Both choices train on the same rows.
    shuffle, random_state, code_dim, slots
        As in :class:`PairKFold`.

    Examples
    --------
    >>> from itertools import combinations
    >>> ItemKFold(3).fold_sizes(list(combinations(range(12), 2)))[0]
    {'train': 28, 'test': 6, 'left_out': 32}
    """

    def __init__(
        self,
        n_splits: int = 5,
        *,
        unseen: str = "both",
        shuffle: bool = False,
        random_state: Any = None,
        code_dim: int | tuple[int, ...] | None = None,
        slots: int | tuple[str, ...] | None = None,
    ):
        super().__init__(
            n_splits, shuffle=shuffle, random_state=random_state, code_dim=code_dim, slots=slots
        )
        check_choice("unseen", unseen, ("both", "one"))
        self.unseen = unseen

    def _split(self, items: np.ndarray, kinds: np.ndarray) -> Iterator[Split]:
        folds = self._deal(items, kinds).astype(np.min_scalar_type(self.n_splits))
        row_folds = [folds[slot] for slot in items.T]
        # Look at every fold before yielding one, so that no model is fitted in vain.
        sides = [self._sides(items, row_folds, fold) for fold in range(self.n_splits)]
        for train, test in sides:
            yield np.flatnonzero(train), np.flatnonzero(test)

    def _deal(self, items: np.ndarray, kinds: np.ndarray) -> np.ndarray:
        """Return each item's fold, spreading every kind of item evenly."""
        order = self._order(len(kinds), "items")
        order = order[np.argsort(kinds[order], kind="stable")]
        # Items that occur once can only ever be unseen with their partner, so rows made of such
        # items go to a fold whole.
        alone = np.bincount(items.ravel()) == 1
        leader = np.arange(len(kinds))
        isolated = items[alone[items].all(axis=1)]
        leader[isolated] = isolated[:, :1]
        order = order[leader[order] == order]
        folds = np.empty(len(kinds), dtype=np.int64)
        folds[order] = np.arange(len(order)) % self.n_splits
        return folds[leader]

    def _sides(self, items: np.ndarray, row_folds: list[np.ndarray], fold: int) -> Split:
        held_out = np.sum([slot == fold for slot in row_folds], axis=0, dtype=np.uint8)
        train = held_out == 0
        if self.unseen == "both":
            test = held_out == len(row_folds)
        else:
            seen = np.zeros(items.max() + 1, dtype=bool)
            for slot in items.T:
                seen[slot[train]] = True
            n_seen = np.sum([seen[slot] for slot in items.T], axis=0, dtype=np.uint8)
            test = (held_out == 1) & (n_seen == len(row_folds) - 1)
        if not (train.any() and test.any()):
            other = "one" if self.unseen == "both" else "both"
            triples = " The rows were read as triples; for pairs, give slots=2."
            raise ValueError(
                f"Fold {fold} has an empty side: {train.sum()} training rows and {test.sum()} "
                f"test rows with unseen={self.unseen!r}. The pairs are too few or too centred on "
                f"a few items for this split. Try another n_splits, shuffle=True, "
                f"unseen={other!r}, or PairKFold.{triples if len(row_folds) == 3 else ''}"
            )
        return train, test
